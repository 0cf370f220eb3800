/* Integer operations that keep track of their results' bounds. */
#include "fuzz/generators/kernel/sketch.h"

#include "core/words.h"

#include <string.h>

enum { MOST_PROGRAMS = 4 };

dt_val dt_within(struct dt_built *value, dt_wide low, dt_wide high) {
    const bool fits = low >= value->low && high <= value->high;
    return fits ? dt_known_within(value, (int64_t)low, (int64_t)high) : value;
}

dt_val dt_rearranged(struct dt_kernel_sketch *k, const char *name, dt_val value,
                     const char *attributes, const struct dt_form *form) {
    return dt_known_within(dt_make(&k->b, form, "tt.%s %s%s : %s -> %s", name, value->name,
                                   attributes, value->form->text, form->text),
                           value->low, value->high);
}

/* `form`'s shape and layout, around what `value` holds. */
static const struct dt_form *holding(struct dt_kernel_sketch *k, const struct dt_form *form,
                                     dt_val value) {
    struct dt_form changed = *form;
    changed.element = value->form->element;
    changed.item = value->form->item;
    return dt_form_of(&k->b, changed);
}

dt_val dt_spread(struct dt_kernel_sketch *k, dt_val scalar, const struct dt_form *form) {
    if (form->container == DT_IR_SCALAR || scalar->form->container != DT_IR_SCALAR) return scalar;
    return dt_rearranged(k, "splat", scalar, "", holding(k, form, scalar));
}

dt_val dt_repeat_along(struct dt_kernel_sketch *k, dt_val value, const struct dt_form *form,
                       int axis) {
    if (form->shape.rank == 1) return dt_spread(k, value, form);
    form = holding(k, form, value);
    value = dt_rearranged(k, "expand_dims", value, dt_phrase(&k->b, " {axis = %d : i32}", axis),
                          dt_with_extent(k, form, axis, 1));
    return form->shape.at[axis] > 1 ? dt_rearranged(k, "broadcast", value, "", form) : value;
}

dt_val dt_range_along(struct dt_kernel_sketch *k, const struct dt_form *form, int axis, int start) {
    if (form->shape.rank > 1) {
        const int other = axis == 0 ? form->shape.rank - 1 : 0;
        dt_val fewer = dt_range_along(k, dt_without_axis(k, form, other), axis - (axis > 0), start);
        return dt_repeat_along(k, fewer, form, other);
    }
    const int end = start + form->shape.at[0];
    const struct dt_form *own = dt_with_element(&k->b, form, DT_I32);
    return dt_known_within(dt_make(&k->b, own,
                                   "tt.make_range {start = %d : i32, end = %d : i32} : %s", start,
                                   end, own->text),
                           start, end - 1);
}

dt_val dt_places(struct dt_kernel_sketch *k, const struct dt_form *form) {
    static const char mark;
    form = dt_with_element(&k->b, form, DT_I32);
    if (form->container == DT_IR_SCALAR) return dt_integer(&k->b, form, 0);
    for (size_t i = 0; i < k->b.pool_count; i++)
        if (k->b.pool[i]->note == &mark && dt_same_form(k->b.pool[i]->form, form))
            return k->b.pool[i];
    const int last = form->shape.rank - 1;
    dt_val places = dt_range_along(k, form, last, 0);
    if (last > 0) {
        dt_val rows = dt_places(k, dt_without_axis(k, form, last));
        rows = dt_repeat_along(k, dt_arith_by(k, "muli", rows, form->shape.at[last]), form, last);
        places = dt_arith(k, "addi", rows, places);
    }
    ((struct dt_built *)places)->note = &mark;
    return places;
}

static dt_wide at_corner(const char *name, dt_wide a, dt_wide b) {
    if (strcmp(name, "addi") == 0) return a + b;
    if (strcmp(name, "subi") == 0) return a - b;
    if (strcmp(name, "muli") == 0) return a * b;
    if (strcmp(name, "shli") == 0) return a * ((dt_wide)1 << (b & 63));
    if (dt_starts_with(name, "shr")) return a >> (b & 63);
    if (dt_starts_with(name, "div")) return b != 0 ? a / b : a;
    return dt_starts_with(name, "min") ? DT_MIN(a, b) : DT_MAX(a, b);
}

static dt_wide reach_of(dt_val value) {
    return DT_MAX(-(dt_wide)value->low, (dt_wide)value->high);
}

dt_val dt_arith(struct dt_kernel_sketch *k, const char *name, dt_val left, dt_val right) {
    struct dt_built *made =
        dt_make(&k->b, left->form, "arith.%s %s, %s", name, left->name, right->typed);
    const bool has_negative = left->low < 0 || right->low < 0;
    if (strcmp(name, "remsi") == 0)
        return dt_within(made, left->low < 0 ? 1 - reach_of(right) : 0, reach_of(right) - 1);
    if (dt_is_among("remui andi minui", name) && right->low >= 0)
        return dt_within(made, 0, right->high);
    if (dt_is_among("andi ori xori", name)) {
        dt_wide power = 1;
        while (power <= DT_MAX(reach_of(left), reach_of(right)))
            power *= 2;
        return dt_within(made, has_negative ? -power : 0, power - 1);
    }
    if (has_negative && strstr(name, "ui")) return made;
    dt_wide low = at_corner(name, left->low, right->low), high = low;
    for (int corner = 1; corner < 4; corner++) {
        const dt_wide result = at_corner(name, corner & 1 ? left->high : left->low,
                                         corner & 2 ? right->high : right->low);
        low = DT_MIN(low, result);
        high = DT_MAX(high, result);
    }
    return dt_within(made, low, high);
}

dt_val dt_arith_by(struct dt_kernel_sketch *k, const char *name, dt_val left, int64_t right) {
    return dt_arith(k, name, left, dt_integer(&k->b, left->form, right));
}

dt_val dt_cmpi(struct dt_kernel_sketch *k, const char *predicate, dt_val left, dt_val right) {
    return dt_make(&k->b, dt_with_element(&k->b, left->form, DT_I1), "arith.cmpi %s, %s, %s",
                   predicate, left->name, right->typed);
}

dt_val dt_either(struct dt_kernel_sketch *k, dt_val condition, dt_val yes, dt_val no) {
    return dt_known_within(dt_make(&k->b, yes->form, "arith.select %s, %s, %s : %s, %s",
                                   condition->name, yes->name, no->name, condition->form->text,
                                   yes->form->text),
                           DT_MIN(yes->low, no->low), DT_MAX(yes->high, no->high));
}

dt_val dt_program_id(struct dt_kernel_sketch *k) {
    return dt_known_within(
        dt_make(&k->b, dt_scalar_form(&k->b, DT_I32), "tt.get_program_id x : i32"), 0,
        MOST_PROGRAMS - 1);
}

dt_val dt_program_count(struct dt_kernel_sketch *k) {
    return dt_known_within(
        dt_make(&k->b, dt_scalar_form(&k->b, DT_I32), "tt.get_num_programs `x|x|y|z` : i32"), 1,
        MOST_PROGRAMS);
}
