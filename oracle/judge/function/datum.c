#include "oracle/judge/function/datum.h"

#include "core/draft.h"

#include <math.h>

enum { MAX_SHOWN_ELEMENTS = 16 };

const struct dt_ir_type *dt_leaf_type(const struct dt_ir_type *type, size_t element) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const size_t count = (size_t)dt_element_count(type->fields.at[i]);
        if (element < count) return dt_leaf_type(type->fields.at[i], element);
        element -= count;
    }
    if (type->item == type || type->container == DT_IR_OPAQUE) return type;
    return dt_leaf_type(type->item, element % (size_t)DT_MAX(dt_element_count(type->item), 1));
}

unsigned dt_leaf_bits(const struct dt_ir_type *leaf) {
    if (leaf->scalar == DT_IR_POINTER) return 8;
    return leaf->container == DT_IR_SCALAR ? dt_ir_scalar_bits(leaf) : 64;
}

int64_t dt_datum_count(const struct dt_ir_type *type, const struct dt_ints *shape) {
    if (type->container == DT_IR_SCALAR && type->scalar == DT_IR_POINTER) return DT_POINTEE_BYTES;
    if (type->container != DT_IR_TENSOR && type->container != DT_IR_MEMREF)
        return dt_element_count(type);
    const dt_wide count = (dt_wide)dt_ints_product(shape) * DT_MAX(dt_element_count(type->item), 0);
    return (int64_t)DT_MIN(count, DT_MAX_NUMBER);
}

/* ---- Refinement ---- */

static bool is_near(struct dt_element expected, dt_uwide wanted_bits, dt_uwide given_bits,
                    struct dt_type type) {
    const double wanted = dt_float_value((uint64_t)dt_wrapped(wanted_bits, type.bits), type);
    const double given = dt_float_value((uint64_t)dt_wrapped(given_bits, type.bits), type);
    if (isnan(wanted)) return isnan(given);
    if (wanted == given)
        return signbit(wanted) == signbit(given) || expected.has_open_sign || expected.slack > 0;
    return fabs(wanted - given) <= expected.slack;
}

enum dt_refinement dt_refinement(struct dt_element expected, struct dt_element actual,
                                 const struct dt_ir_type *leaf) {
    if (expected.mark != DT_EXACT) return DT_NOT_COMPARED;
    if (actual.mark == DT_POISON) return DT_MADE_POISON;
    if (expected.bits == actual.bits) return DT_REFINES;
    const struct dt_type type = leaf->element;
    if (leaf->container != DT_IR_SCALAR || !dt_type_is_float(type)) return DT_OTHER_VALUE;
    return is_near(expected, expected.bits, actual.bits, type) &&
                   is_near(expected, expected.bits >> type.bits, actual.bits >> type.bits, type)
               ? DT_REFINES
               : DT_OTHER_VALUE;
}

enum dt_refinement dt_compare_data(const struct dt_datum *expected, const struct dt_datum *actual,
                                   size_t *element) {
    enum dt_refinement gravest = DT_NOT_COMPARED;
    const bool is_mixed = expected->type->container >= DT_IR_ARRAY;
    const struct dt_ir_type *leaf = dt_leaf_type(expected->type, 0);
    for (size_t i = 0; i < expected->count; i++) {
        const enum dt_refinement one = dt_refinement(
            expected->at[i], actual->at[i], is_mixed ? dt_leaf_type(expected->type, i) : leaf);
        if (one <= gravest) continue;
        gravest = one;
        *element = i;
        if (one == DT_OTHER_VALUE) break;
    }
    return gravest;
}

/* ---- Text ---- */

const char *dt_shape_text(const struct dt_ints *shape, struct dt_arena *arena) {
    const char *text = "";
    for (size_t d = 0; d < shape->count; d++)
        text = dt_arena_printf(arena, "%s%s%" PRId64, text, d > 0 ? "x" : "", shape->at[d]);
    return text;
}

const char *dt_datum_text(const struct dt_datum *datum, struct dt_arena *arena) {
    const bool is_single = datum->count == 1 && datum->type->item == datum->type;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    if (datum->shape.count > 1) fprintf(out, "%s ", dt_shape_text(&datum->shape, arena));
    fputs(is_single ? "" : "[", out);
    for (size_t i = 0; i < DT_MIN(datum->count, (size_t)MAX_SHOWN_ELEMENTS); i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "",
                dt_element_text(datum->at[i], dt_leaf_type(datum->type, i), arena));
    fputs(is_single ? "" : datum->count > MAX_SHOWN_ELEMENTS ? ", ...]" : "]", out);
    return dt_draft_close(&draft, arena);
}

const char *dt_datum_place(const struct dt_datum *datum, size_t element, struct dt_arena *arena) {
    if (datum->count != (size_t)dt_ints_product(&datum->shape))
        return dt_arena_printf(arena, ", element %zu,", element);
    const char *text = datum->shape.count > 0 ? "]" : "";
    for (size_t d = datum->shape.count; d-- > 0; element /= (size_t)datum->shape.at[d])
        text = dt_arena_printf(arena, "%s%zu%s", d > 0 ? ", " : "[",
                               element % (size_t)datum->shape.at[d], text);
    return text;
}

/* ---- As a case writes it ---- */

static bool fits_type(const struct dt_ints *written, const struct dt_ints *given) {
    for (size_t d = 0; written->count == given->count && d < given->count; d++)
        if (written->at[d] != DT_NONE && written->at[d] != given->at[d]) return false;
    return written->count == given->count;
}

/* One `?` follows from the number of elements. */
static bool read_shape(const struct dt_argument *argument, int64_t count, struct dt_datum *datum,
                       struct dt_error *error) {
    const struct dt_ir_type *type = datum->type;
    datum->shape = argument->shape.count > 0 ? argument->shape : type->shape;
    if (!type->is_unranked && !fits_type(&type->shape, &datum->shape))
        return DT_FAIL(error, "shape: does not fit %s", type->text);
    int64_t *open = NULL;
    for (size_t d = 0; d < datum->shape.count; d++) {
        if (datum->shape.at[d] != DT_NONE) continue;
        if (open) return DT_FAIL(error, "shape: is needed for %s", type->text);
        *(open = &datum->shape.at[d]) = 1;
    }
    const int64_t without_open = dt_datum_count(type, &datum->shape);
    if (open) *open = without_open > 0 ? count / without_open : count;
    const int64_t wanted = dt_datum_count(type, &datum->shape);
    return wanted == count ||
           DT_FAIL(error, "has %" PRId64 " elements, and needs %" PRId64, count, wanted);
}

static bool read_layout(const struct dt_argument *argument, struct dt_datum *datum,
                        struct dt_error *error) {
    const struct dt_ir_type *type = datum->type;
    if (type->container != DT_IR_MEMREF) return true;
    dt_ir_row_major(&datum->shape, &datum->strides);
    struct dt_ints written = type->has_layout ? type->strides : datum->strides;
    for (size_t d = 0; d < written.count; d++)
        if (written.at[d] != DT_NONE) datum->strides.at[d] = written.at[d];
    for (size_t d = 0; type->is_unranked && d < written.count; d++)
        written.at[d] = DT_NONE;
    if (argument->strides.count > 0) datum->strides = argument->strides;
    const int64_t offset = type->is_unranked ? DT_NONE : type->offset;
    datum->offset = argument->offset != DT_NONE ? argument->offset : offset != DT_NONE ? offset : 0;
    return (fits_type(&written, &datum->strides) &&
            (offset == DT_NONE || offset == datum->offset)) ||
           DT_FAIL(error, "its strides or offset do not fit %s", type->text);
}

bool dt_datum_read(const struct dt_argument *argument, const struct dt_ir_type *type,
                   struct dt_datum *datum, struct dt_arena *arena, struct dt_error *error) {
    const bool is_unwritten = argument->kind == DT_ARGUMENT_ELEMENTS;
    *datum = (struct dt_datum){type, .count = is_unwritten ? (size_t)argument->elements
                                                           : argument->values.count};
    if (!read_shape(argument, (int64_t)datum->count, datum, error) ||
        !read_layout(argument, datum, error))
        return false;
    datum->at = DT_NEW(arena, struct dt_element, datum->count);
    for (size_t i = 0; i < datum->count; i++) {
        const struct dt_ir_type *leaf = dt_leaf_type(type, i);
        dt_uwide bits = dt_wrapped(dt_scramble(i), dt_leaf_bits(leaf));
        if (!is_unwritten && !dt_literal_bits(&argument->values.at[i], leaf->element,
                                              dt_leaf_bits(leaf), &bits, error))
            return false;
        datum->at[i] = (struct dt_element){bits, .mark = is_unwritten ? DT_UNSPECIFIED : DT_EXACT};
    }
    return true;
}

struct dt_argument dt_datum_write(const struct dt_datum *datum, struct dt_arena *arena) {
    const struct dt_ir_type *type = datum->type;
    struct dt_argument argument = {datum->count == 1 && type->item == type ? DT_ARGUMENT_VALUE
                                                                           : DT_ARGUMENT_VALUES,
                                   {datum->count, DT_NEW(arena, struct dt_literal, datum->count)},
                                   .offset = DT_NONE};
    if (!dt_same_ints(&datum->shape, &type->shape)) argument.shape = datum->shape;
    if ((type->has_layout || type->is_unranked) && !dt_same_ints(&datum->strides, &type->strides))
        argument.strides = datum->strides;
    if (datum->offset != 0 && datum->offset != type->offset) argument.offset = datum->offset;
    for (size_t i = 0; i < datum->count; i++) {
        const struct dt_ir_type *leaf = dt_leaf_type(type, i);
        argument.values.at[i] = dt_literal_of(datum->at[i].bits, leaf->element, dt_leaf_bits(leaf));
    }
    return argument;
}
