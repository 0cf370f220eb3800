#include "oracle/judge/function/draw.h"

#include "ir/functions.h"
#include "ir/scan.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CALL_DEPTH = 2, MAX_ATTRIBUTE_BYTES = 400, LARGEST_EXTENT = 1 << 16, COUNTED = 97 };

/* ---- Landmarks ---- */

#define INSERT(list, count, number)                                                         \
    do {                                                                                    \
        size_t at = 0;                                                                      \
        while (at < (count) && (list)[at] < (number))                                       \
            at++;                                                                           \
        if ((count) == DT_MAX_LANDMARKS || (at < (count) && (list)[at] == (number))) break; \
        memmove(&(list)[at + 1], &(list)[at], ((count)++ - at) * sizeof *(list));           \
        (list)[at] = (number);                                                              \
    } while (false)

static void add_integer(struct dt_landmarks *landmarks, int64_t number) {
    if (number != DT_NONE) INSERT(landmarks->integers, landmarks->integer_count, number);
}

static void add_real(struct dt_landmarks *landmarks, double number) {
    if (isfinite(number)) INSERT(landmarks->reals, landmarks->real_count, number);
}

/* Any number in an attribute may be a bound, whatever the attribute is. */
static void add_numbers_in(struct dt_landmarks *landmarks, const char *text) {
    for (const char *at = text; *at && at < text + MAX_ATTRIBUTE_BYTES;) {
        const char *start = at;
        dt_uwide bits;
        if (*at == ' ' || !dt_scan_bits(&at, &bits)) {
            for (at++; dt_scan_is_word(*start) && dt_scan_is_word(*at);)
                at++;
        } else if (*at == '.') {
            char *end;
            add_real(landmarks, strtod(start, &end));
            at = DT_MAX(end, at + 1);
        } else {
            add_integer(landmarks, (int64_t)(uint64_t)bits);
        }
    }
}

static void add_shape(struct dt_landmarks *landmarks, const struct dt_ints *shape) {
    bool is_telling = false;
    for (size_t d = 0; d < shape->count; d++)
        is_telling |= shape->at[d] != DT_NONE;
    for (size_t i = 0; is_telling && i < landmarks->shape_count; i++)
        is_telling = !dt_same_ints(landmarks->shapes[i], shape);
    if (is_telling && landmarks->shape_count < DT_MAX_LANDMARKS)
        landmarks->shapes[landmarks->shape_count++] = shape;
}

static void add_values(struct dt_landmarks *landmarks, const struct dt_ir_value *values,
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct dt_ir_type *type = values[i].type;
        for (size_t d = 0; d < type->shape.count; d++)
            add_integer(landmarks, type->shape.at[d]);
        if (type->container == DT_IR_TENSOR || type->container == DT_IR_MEMREF)
            add_shape(landmarks, &type->shape);
        if (type->element.bits > 0 && !dt_type_is_float(type->element))
            landmarks->widths |= (dt_uwide)1 << (type->element.bits - 1);
    }
}

struct gatherer {
    struct dt_landmarks *landmarks;
    size_t depth;
};

static void gather(const struct dt_ir_op *function, void *context) {
    const struct gatherer *outer = context;
    struct gatherer gatherer = {outer->landmarks, outer->depth + 1};
    const struct dt_ir_block *entry = dt_ir_entry(function, 0);
    if (!entry) return;
    add_values(gatherer.landmarks, entry->arguments.at, entry->arguments.count);
    for (const struct dt_ir_op *op = function; (op = dt_ir_walk(op, function));) {
        add_values(gatherer.landmarks, op->results.at, op->results.count);
        for (size_t i = 0; i < op->attributes.count; i++)
            if (!strstr(op->attributes.at[i].name, "egment"))
                add_numbers_in(gatherer.landmarks, op->attributes.at[i].text);
        if (outer->depth < MAX_CALL_DEPTH && gatherer.landmarks->integer_count < DT_MAX_LANDMARKS)
            dt_ir_visit_references(op, gather, &gatherer);
    }
}

void dt_gather_landmarks(struct dt_landmarks *landmarks, const struct dt_ir_op *function) {
    add_integer(landmarks, 0);
    add_real(landmarks, 1);
    landmarks->widths |= (dt_uwide)1 << 31; /* compilers keep many things in 32 bits */
    gather(function, &(struct gatherer){landmarks});
}

/* ---- Numbers ---- */

static dt_wide roll_between(struct dt_dice *dice, int64_t low, int64_t high) {
    return low + (dt_wide)dt_roll(dice, (uint64_t)(high - low) + 1);
}

static dt_uwide roll_bits(struct dt_dice *dice) {
    const dt_uwide high = dt_roll(dice, UINT64_MAX);
    return high << 64 | dt_roll(dice, UINT64_MAX);
}

static dt_uwide landmark(struct dt_dice *dice) {
    return (dt_uwide)dice->landmarks->integers[dt_roll(dice, dice->landmarks->integer_count)];
}

/* Where numbers of some width in play change sign, or wrap. */
static dt_uwide edge(struct dt_dice *dice, unsigned width) {
    const dt_uwide widths = dt_wrapped(dice->landmarks->widths | (dt_uwide)1 << (width - 1), width);
    const int count =
        __builtin_popcountll((uint64_t)widths) + __builtin_popcountll((uint64_t)(widths >> 64));
    dt_uwide rest = widths;
    for (uint64_t skipped = dt_roll(dice, (uint64_t)count); skipped > 0; skipped--)
        rest &= rest - 1;
    return (rest & -rest) << dt_roll(dice, 2);
}

static dt_uwide awkward_integer(struct dt_dice *dice, unsigned width) {
    static const int8_t steps[] = {0, 0, 0, 1, -1, -1, 2, -2};
    const dt_uwide step = (dt_uwide)steps[dt_roll(dice, DT_COUNT(steps))];
    const dt_uwide sign = dt_roll(dice, 4) == 0 ? ~(dt_uwide)0 : 1, known = landmark(dice);
    const dt_uwide limit = edge(dice, width);
    switch (dt_roll(dice, 14)) {
    case 0: return step;
    case 1:
    case 2: return sign * dt_roll(dice, 10);
    case 3:
    case 4:
    case 5: return sign * known + step;
    case 6:
    case 7: return sign * limit + step;
    case 8: return limit - sign * known + step;
    case 9: return sign * (limit / DT_MAX(known, 1U)) + step;
    case 10: return known - sign * landmark(dice) + step;
    case 11: return sign * known * dt_roll(dice, 8) + step;
    case 12: return sign * dt_roll(dice, 100);
    default: return sign * dt_wrapped(roll_bits(dice), 1 + (unsigned)(dice->state % width));
    }
}

static dt_uwide awkward_real(struct dt_dice *dice, struct dt_type type) {
    const int fraction_bits = dt_float_format(type).fraction_bits;
    const double sign = dt_roll(dice, 3) == 0 ? -1 : 1, least = dt_float_spacing(0, type);
    const dt_uwide step = (dt_uwide)(dt_roll(dice, 2) ? 0 : roll_between(dice, -1, 1));
    switch (dt_roll(dice, 12)) {
    case 0: return dt_float_bits(NAN, type);
    case 1: return dt_float_bits(sign * INFINITY, type);
    case 2: return dt_float_bits(dt_roll(dice, 2) ? -0.0 : 0.0, type);
    case 3: return dt_float_bits(sign * dt_float_largest(type), type);
    case 4: return dt_float_bits(sign * ldexp(least, dt_roll(dice, 2) ? fraction_bits : 0), type);
    case 5:
    case 6: {
        const double known = dice->landmarks->reals[dt_roll(dice, dice->landmarks->real_count)];
        return dt_float_bits(sign * known, type) + step;
    }
    case 7: return dt_float_bits(sign * (double)edge(dice, 64), type) + step;
    case 8:
        return dt_float_bits(sign * ldexp(1, fraction_bits + (int)dt_roll(dice, 2)), type) + step;
    case 9: return dt_float_bits(sign * (double)dt_roll(dice, 8) / 2, type) + step;
    default: return dt_float_bits(sign * (double)dt_roll(dice, 2000) / 191, type);
    }
}

static dt_uwide draw_part(struct dt_dice *dice, struct dt_type type, enum dt_filling filling,
                          size_t place) {
    const bool is_float = dt_type_is_float(type);
    if (type.bits == 1) return dt_roll(dice, 2);
    if (filling == DT_FILL_RANDOM) return roll_bits(dice);
    if (filling == DT_FILL_AWKWARD)
        return is_float ? awkward_real(dice, type) : awkward_integer(dice, type.bits);
    const dt_wide whole = filling == DT_FILL_COUNTING  ? (dt_wide)(place % COUNTED) + 1
                          : filling == DT_FILL_INDICES ? roll_between(dice, 0, 1)
                                                       : roll_between(dice, -3, 8);
    return is_float ? dt_float_bits((long double)whole, type) : (dt_uwide)whole;
}

dt_uwide dt_draw_bits_of(struct dt_dice *dice, const struct dt_ir_type *leaf,
                         enum dt_filling filling, size_t place) {
    if (leaf->container != DT_IR_SCALAR || leaf->scalar == DT_IR_POINTER)
        return dt_wrapped(roll_bits(dice), dt_leaf_bits(leaf));
    const struct dt_type type = leaf->element;
    const dt_uwide bits = dt_wrapped(draw_part(dice, type, filling, place), type.bits);
    if (leaf->scalar != DT_IR_COMPLEX) return bits;
    return bits | dt_wrapped(draw_part(dice, type, filling, place + 2), type.bits) << type.bits;
}

int64_t dt_draw_extent(struct dt_dice *dice) {
    const dt_uwide known = landmark(dice);
    return (int64_t)(known > 0 && known <= LARGEST_EXTENT ? known : 1 + dt_roll(dice, 6));
}

/* ---- Data ---- */

/* A stride that is left open clears all that lies inside it, so that no two items meet. */
void dt_draw_layout(struct dt_dice *dice, struct dt_datum *datum, bool is_plain) {
    const struct dt_ir_type *type = datum->type;
    if (type->container != DT_IR_MEMREF) return;
    dt_ir_row_major(&datum->shape, &datum->strides);
    if (!type->has_layout) return;
    datum->offset = type->offset != DT_NONE ? type->offset
                    : is_plain              ? 0
                                            : (int64_t)dt_roll(dice, 6);
    dt_wide span = 1;
    for (size_t d = datum->shape.count; d-- > 0;) {
        const dt_wide drawn = span + (is_plain || dt_roll(dice, 2) ? 0 : roll_between(dice, 1, 3));
        const dt_wide stride = type->strides.at[d] != DT_NONE ? type->strides.at[d] : drawn;
        datum->strides.at[d] = (int64_t)stride;
        span = DT_MIN(span + (stride < 0 ? -stride : stride) * DT_MAX(datum->shape.at[d] - 1, 0),
                      DT_MAX_NUMBER);
    }
}

void dt_draw_contents(struct dt_dice *dice, struct dt_datum *datum, enum dt_filling filling,
                      size_t first_place, struct dt_arena *arena) {
    datum->count = (size_t)dt_datum_count(datum->type, &datum->shape);
    datum->at = dt_arena_take(arena, datum->count * sizeof *datum->at);
    const bool is_mixed = datum->type->container >= DT_IR_ARRAY;
    const struct dt_ir_type *leaf = dt_leaf_type(datum->type, 0);
    for (size_t i = 0; i < datum->count; i++)
        datum->at[i] = (struct dt_element){dt_draw_bits_of(
            dice, is_mixed ? dt_leaf_type(datum->type, i) : leaf, filling, first_place + i)};
}
