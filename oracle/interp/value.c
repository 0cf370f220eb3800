#include "oracle/interp/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t times(int64_t count, const struct dt_ir_type *item) {
    const int64_t each = dt_element_count(item);
    return each == DT_NONE ? DT_NONE : (int64_t)DT_MIN((dt_wide)count * each, DT_MAX_NUMBER);
}

int64_t dt_element_count(const struct dt_ir_type *type) {
    if (type->is_unranked) return DT_NONE;
    int64_t sum = 0;
    switch (type->container) {
    case DT_IR_MEMREF: return 3 + 2 * (int64_t)type->shape.count;
    case DT_IR_STRUCT:
        for (size_t i = 0; i < type->fields.count; i++)
            sum = (int64_t)DT_MIN((dt_wide)sum + DT_MAX(times(1, type->fields.at[i]), 0),
                                  DT_MAX_NUMBER);
        return sum;
    case DT_IR_VECTOR:
    case DT_IR_TENSOR:
    case DT_IR_ARRAY:
        for (size_t d = 0; d < type->shape.count; d++)
            if (type->shape.at[d] == DT_NONE) return DT_NONE;
        return times(dt_ints_product(&type->shape), type->item);
    default: return 1;
    }
}

struct dt_place dt_first_place(const struct dt_ints *shape) {
    struct dt_place place = {*shape, {shape->count}};
    for (size_t d = 0; d < shape->count; d++)
        place.is_past |= shape->at[d] <= 0;
    return place;
}

void dt_next_place(struct dt_place *place) {
    place->number++;
    for (size_t d = place->shape.count; d-- > 0;) {
        if (++place->index.at[d] < place->shape.at[d]) return;
        place->index.at[d] = 0;
    }
    place->is_past = true;
}

int64_t dt_number_in(const struct dt_ints *shape, const int64_t *index) {
    uint64_t number = 0;
    for (size_t d = 0; d < shape->count; d++) {
        if (index[d] < 0 || index[d] >= shape->at[d]) return DT_NONE;
        number = number * (uint64_t)shape->at[d] + (uint64_t)index[d];
    }
    return (int64_t)number;
}

bool dt_same_ints(const struct dt_ints *a, const struct dt_ints *b) {
    return a->count == b->count && memcmp(a->at, b->at, a->count * sizeof *a->at) == 0;
}

/* With as few digits as name it. */
static const char *float_text(uint64_t bits, struct dt_type type, struct dt_arena *arena) {
    const double number = dt_float_value(bits, type);
    if (isnan(number)) return "NaN";
    const char *text = "";
    for (int digits = 6; digits <= 17; digits++) {
        text = dt_arena_printf(arena, "%.*g", digits, number);
        if (dt_float_bits(strtod(text, NULL), type) == bits) break;
    }
    return text;
}

static const char *number_text(dt_uwide bits, const struct dt_ir_type *type,
                               struct dt_arena *arena) {
    const unsigned width = type->element.bits ? type->element.bits : 64;
    bits = dt_wrapped(bits, width);
    if (dt_type_is_float(type->element)) return float_text((uint64_t)bits, type->element, arena);
    const bool is_signed = width > 1 && type->sign != DT_IR_UNSIGNED;
    const bool is_negative = is_signed && dt_signed(bits, width) < 0;
    char digits[48] = {0}, *at = digits + sizeof digits - 1;
    if (is_negative) bits = -(dt_uwide)dt_signed(bits, width);
    do
        *--at = (char)('0' + bits % 10);
    while ((bits /= 10) != 0);
    return dt_arena_printf(arena, "%s%s", is_negative ? "-" : "", at);
}

const char *dt_element_text(struct dt_element element, const struct dt_ir_type *type,
                            struct dt_arena *arena) {
    if (element.mark != DT_EXACT) return element.mark == DT_POISON ? "poison" : "unspecified";
    const char *text = number_text(element.bits, type, arena);
    if (type->scalar != DT_IR_COMPLEX) return text;
    return dt_arena_printf(arena, "(%s, %s)", text,
                           number_text(element.bits >> type->element.bits, type, arena));
}
