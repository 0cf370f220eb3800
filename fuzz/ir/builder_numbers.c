/* The builder's constants, bounded integers and casts. */
#include "fuzz/ir/builder.h"

#include "core/floats.h"
#include "core/words.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED_ELEMENTS = 48 };

static int64_t some_integer(struct dt_builder *b, unsigned bits) {
    const int64_t largest = INT64_MAX >> (64 - DT_MIN(bits, 64));
    int64_t number = dt_between(b->choices, 0, 4);
    if (dt_one_in(b, 3)) number = dt_one_in(b, 2) ? dt_edge(b->choices, largest) : largest;
    number = DT_MIN(number, largest);
    return dt_one_in(b, 3) ? -number - 1 : number;
}

static const char *float_literal(struct dt_builder *b, uint64_t bits, struct dt_type element) {
    const double number = dt_float_value(bits, element);
    if (fabs(number) < 1e6 && number * 64 == floor(number * 64))
        return dt_phrase(b, number == floor(number) ? "%.1f" : "%.13g", number);
    return dt_phrase(b, "0x%0*" PRIX64, (element.bits + 3) / 4, bits);
}

static uint64_t some_float(struct dt_builder *b, struct dt_type element) {
    static const double plain[] = {1, 0, 2, 0.5, 3, 1.5, 4, 0.25, 2.5, 0.75, 7, 0.1};
    const double largest = dt_float_largest(element);
    const double edges[] = {0,
                            INFINITY,
                            NAN,
                            largest,
                            1 / largest,
                            dt_float_spacing(0, element),
                            0.5 - dt_float_spacing(0.25, element),
                            1 / dt_float_spacing(1, element) + 1,
                            128,
                            0x1p31,
                            0x1p63};
    if (dt_one_in(b, 16)) return dt_draw_bits(b->choices) >> (64 - element.bits);
    const double number = dt_one_in(b, 4) ? DT_PICK(b->choices, edges) : DT_PICK(b->choices, plain);
    return dt_float_bits(dt_one_in(b, 3) && !isnan(number) ? -number : number, element);
}

const char *dt_some_literal(struct dt_builder *b, struct dt_type element) {
    if (dt_type_is_float(element)) return float_literal(b, some_float(b, element), element);
    if (element.bits == 1) return dt_phrase(b, "`false|true`");
    return dt_phrase(b, "%" PRId64, some_integer(b, element.bits));
}

static const char *rows_from(struct dt_builder *b, const struct dt_form *form, int dimension) {
    if (dimension == form->shape.rank) return dt_some_literal(b, form->element);
    const char *list = "";
    for (int i = 0; i < form->shape.at[dimension]; i++)
        list = dt_and(b, list, "%s", rows_from(b, form, dimension + 1));
    return dt_phrase(b, "[%s]", list);
}

const char *dt_dense_literal(struct dt_builder *b, const struct dt_form *form) {
    const bool is_listed = !b->has_only_splats &&
                           dt_most_elements(&form->shape) <= MOST_LISTED_ELEMENTS &&
                           !dt_one_in(b, 3);
    return dt_phrase(b, "dense<%s>", rows_from(b, form, is_listed ? 0 : form->shape.rank));
}

static struct dt_built *constant(struct dt_builder *b, const struct dt_form *form,
                                 const char *literal) {
    if (form->container != DT_IR_SCALAR)
        return dt_make(b, form, "arith.constant dense<%s> : %s", literal, form->text);
    if (form->element.bits == 1) return dt_make(b, form, "arith.constant %s", literal);
    return dt_make(b, form, "arith.constant %s : %s", literal, form->text);
}

const struct dt_built *dt_some_constant(struct dt_builder *b, const struct dt_form *form) {
    if (dt_starts_with(form->item, "complex")) {
        const char *real = dt_some_literal(b, form->element);
        const char *imaginary = dt_some_literal(b, form->element);
        const struct dt_type_name part = dt_type_name(form->element);
        return dt_make(b, form, "complex.constant [%s : %s, %s : %s] : %s", real, part.text,
                       imaginary, part.text, form->text);
    }
    if (form->container != DT_IR_SCALAR)
        return dt_make(b, form, "arith.constant %s : %s", dt_dense_literal(b, form), form->text);
    if (dt_type_is_float(form->element))
        return constant(b, form, dt_some_literal(b, form->element));
    return dt_integer(b, form, some_integer(b, form->element.bits));
}

const struct dt_built *dt_integer(struct dt_builder *b, const struct dt_form *form,
                                  int64_t number) {
    if (dt_type_is_float(form->element))
        return constant(b, form, dt_phrase(b, "%" PRId64 ".0", number));
    const unsigned unused = 64U - DT_MIN(form->element.bits, 64U);
    number = (int64_t)((uint64_t)number << unused) >> unused;
    const char *literal = dt_phrase(b, "%" PRId64, number);
    for (size_t i = 0; i < b->pool_count; i++)
        if (b->pool[i]->is_constant && b->pool[i]->low == number &&
            dt_same_form(b->pool[i]->form, form))
            return b->pool[i];
    if (form->element.bits == 1) literal = number ? "true" : "false";
    struct dt_built *made = constant(b, form, literal);
    made->is_constant = true;
    return dt_known_within(made, number, number);
}

const struct dt_built *dt_index_of(struct dt_builder *b, int64_t number) {
    return dt_integer(b, dt_scalar_form(b, (struct dt_type)DT_INDEX), number);
}

struct bounds {
    const struct dt_form *form;
    int64_t low, high;
};

static bool varies_within(const struct dt_built *value, const void *wish) {
    const struct bounds *bounds = wish;
    return value->low < value->high && value->low >= bounds->low && value->high <= bounds->high &&
           dt_same_form(value->form, bounds->form);
}

static const struct dt_built *binary(struct dt_builder *b, const char *name,
                                     const struct dt_built *value, int64_t number, int64_t low,
                                     int64_t high) {
    const struct dt_built *other = dt_integer(b, value->form, number);
    return dt_known_within(
        dt_make(b, value->form, "arith.%s %s, %s", name, value->name, other->typed), low, high);
}

const struct dt_built *dt_unknown_within(struct dt_builder *b, const struct dt_form *form,
                                         int64_t low, int64_t high) {
    /* Near values, such as induction variables, which are never poison; else a new input. */
    const struct bounds near = {form, -4096, 4096};
    const struct dt_built *value = b->depth > 0 ? dt_find_built(b, varies_within, &near) : NULL;
    if (value == NULL || dt_one_in(b, 4)) value = b->input(b, form);
    if (value->low >= near.low && value->high <= near.high &&
        value->high - value->low <= high - low) {
        const int64_t shift = dt_between(b->choices, low - value->low, high - value->high);
        return shift ? binary(b, "addi", value, shift, value->low + shift, value->high + shift)
                     : value;
    }
    if (dt_one_in(b, 4)) {
        value = binary(b, "maxsi", value, low, low, DT_MAX(low, value->high));
        return binary(b, "minsi", value, high, low, high);
    }
    value = binary(b, "remui", value, high - low + 1, 0, high - low);
    return low ? binary(b, "addi", value, low, low, high) : value;
}

const struct dt_built *dt_some_within(struct dt_builder *b, const struct dt_form *form, int64_t low,
                                      int64_t high) {
    const struct dt_built *found =
        dt_find_built(b, varies_within, &(struct bounds){form, low, high});
    if (found && !dt_one_in(b, 3)) return found;
    if (low < high && dt_one_in(b, 2)) return dt_unknown_within(b, form, low, high);
    return dt_integer(b, form, dt_between(b->choices, low, high));
}

const struct dt_built *dt_some_index(struct dt_builder *b, int64_t low, int64_t high) {
    return dt_some_within(b, dt_scalar_form(b, (struct dt_type)DT_INDEX), low, high);
}

static bool is_varying_integer(const struct dt_built *value, const void *unused) {
    (void)unused;
    return value->form->container == DT_IR_SCALAR && !dt_type_is_float(value->form->element) &&
           value->form->item[0] == 'i' && value->low < value->high;
}

const struct dt_built *dt_some_condition(struct dt_builder *b) {
    const struct dt_form *truth = dt_scalar_form(b, (struct dt_type)DT_INT(1));
    const struct dt_built *value = dt_find_built(b, is_varying_integer, NULL);
    if (value == NULL || dt_one_in(b, 4)) return dt_some(b, truth);
    const struct dt_built *other =
        dt_one_in(b, 3) ? dt_some(b, value->form)
                        : dt_integer(b, value->form,
                                     value->high < 4096 && value->low > -4096
                                         ? dt_between(b->choices, value->low, value->high)
                                         : dt_roll(b, -2, 4));
    return dt_make(b, truth, "arith.cmpi `slt|ne|eq|sle|sgt|sge|ult|ule|ugt|uge`, %s, %s",
                   value->name, other->typed);
}

static const struct dt_built *cast(struct dt_builder *b, const char *name,
                                   const struct dt_built *value, struct dt_type element) {
    const struct dt_form *form = dt_with_element(b, value->form, element);
    struct dt_built *made = dt_make(b, form, "arith.%s %s to %s", name, value->typed, form->text);
    const bool keeps_number = !dt_type_is_float(value->form->element) && !strstr(name, "ui") &&
                              value->low >= made->low && value->high <= made->high;
    return keeps_number ? dt_known_within(made, value->low, value->high) : made;
}

const struct dt_built *dt_cast_to(struct dt_builder *b, const struct dt_built *value,
                                  struct dt_type element) {
    const struct dt_type from = value->form->element, i32 = DT_INT(32), f32 = DT_FLOAT(32);
    const bool from_float = dt_type_is_float(from), to_float = dt_type_is_float(element);
    if (dt_type_equal(from, element)) return value;
    if (from_float && to_float && from.bits == element.bits)
        return dt_cast_to(b, cast(b, "extf", value, f32), element);
    if (from_float && to_float)
        return cast(b, from.bits < element.bits ? "extf" : "truncf", value, element);
    if (from_float) {
        const struct dt_form *truth = dt_with_element(b, value->form, (struct dt_type)DT_INT(1));
        const struct dt_built *other = dt_some(b, value->form);
        return dt_cast_to(
            b, dt_make(b, truth, "arith.cmpf `olt|oge|ugt|ule`, %s, %s", value->name, other->typed),
            element);
    }
    if (from.format == DT_FORMAT_INDEX && to_float)
        return dt_cast_to(b, cast(b, "index_cast", value, i32), element);
    if (to_float) return cast(b, "sitofp", value, element);
    if (from.format == DT_FORMAT_INDEX || element.format == DT_FORMAT_INDEX)
        return cast(b, "index_cast", value, element);
    return cast(b, from.bits < element.bits ? "extsi" : "trunci", value, element);
}

const struct dt_built *dt_mix(struct dt_builder *b, const struct dt_built *into,
                              const struct dt_built *other) {
    const struct dt_form *form = into->form;
    other = dt_cast_to(b, other, form->element);
    if (dt_type_is_float(form->element))
        return dt_make(b, form, "arith.subf %s, %s", other->name, into->typed);
    const struct dt_built *scaled = binary(b, "muli", into, 3, INT64_MIN, INT64_MAX);
    return dt_make(b, form, "arith.`addi|addi|subi|xori` %s, %s", scaled->name, other->typed);
}
