/* Operations that change a number's type or its range. */
#include "oracle/interp/dialects/tosa/rules.h"

#include <math.h>
#include <string.h>

static dt_wide extended(dt_wide bits, unsigned width, bool is_unsigned) {
    return is_unsigned ? (dt_wide)dt_wrapped((dt_uwide)bits, width)
                       : dt_signed((dt_uwide)bits, width);
}

static struct dt_element marked_like(struct dt_element from, dt_wide number, unsigned width) {
    struct dt_element made = dt_exact(number, width);
    made.mark = from.mark;
    return made;
}

/* ---- cast ---- */

static struct dt_element integer_from_float(struct dt_thread *thread, struct dt_element element,
                                            struct dt_type from, const struct dt_ir_type *to) {
    const unsigned width = to->element.bits;
    const double number = dt_real(element, from);
    if (width == 1) {
        element = dt_tosa_flushable(thread, element, from);
        if (element.slack > 0 && element.slack >= fabs(number)) dt_leave_open(&element);
        return marked_like(element, number != 0, 1);
    }
    dt_tosa_require(thread, !isnan(number), "it casts a NaN to an integer");
    if (isnan(number) || nearbyint(number - element.slack) != nearbyint(number + element.slack))
        dt_leave_open(&element);
    const dt_wide nearest = (dt_wide)fmax(fmin(nearbyint(number), 0x1p64), -0x1p64);
    const dt_wide kept = dt_tosa_saturated(nearest, width, to->sign == DT_IR_UNSIGNED);
    /* The specification has no unsigned result, and so no range for one. */
    if (kept != dt_tosa_saturated(nearest, width, false)) dt_leave_open(&element);
    return marked_like(element, kept, width);
}

/* It may be rounded to nearest or toward zero. */
static struct dt_element float_from_float(struct dt_thread *thread, struct dt_element element,
                                          struct dt_type from, struct dt_type to) {
    const char *name = from.bits < to.bits ? "arith.extf" : "arith.truncf";
    const struct dt_element made = dt_convert(thread, dt_tosa_row(thread, name), from, to,
                                              dt_tosa_flushable(thread, element, from));
    const struct dt_element cut = dt_real_element(dt_real(element, from), to, DT_TOWARD_ZERO);
    return dt_tosa_loosened(thread, made, to, fabs(dt_real(made, to) - dt_real(cut, to)));
}

static struct dt_element cast_element(struct dt_thread *thread, struct dt_element element,
                                      const struct dt_ir_type *from, const struct dt_ir_type *to) {
    const struct dt_type type = to->element;
    if (dt_type_equal(from->element, type)) return element;
    if (dt_ir_holds_floats(from))
        return dt_type_is_float(type) ? float_from_float(thread, element, from->element, type)
                                      : integer_from_float(thread, element, from->element, to);
    const dt_wide number = extended((dt_wide)element.bits, from->element.bits,
                                    from->sign == DT_IR_UNSIGNED || from->element.bits == 1);
    if (!dt_type_is_float(type))
        return marked_like(element, type.bits == 1 ? number != 0 : number, type.bits);
    struct dt_element made = dt_real_element((long double)number, type, DT_TO_NEAREST_EVEN);
    made.mark = DT_MAX(made.mark, element.mark);
    return made;
}

static void cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    struct dt_value *result = dt_tosa_result(thread, op, input->shape);
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = cast_element(thread, input->at[i], input->type, result->type);
}

/* ---- clamp ---- */

/* Before release 22, a bound has a type of its own, and may lie outside the element's. */
static struct dt_element bound_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                  const struct dt_ir_type *type, const char *name,
                                  const char *older_integer, const char *older_float) {
    const bool is_float = dt_ir_holds_floats(type);
    if (!dt_ir_attribute(op, name)) name = is_float ? older_float : older_integer;
    const struct dt_ir_constant *bound = dt_needed(thread, dt_ir_op_constant(op, name));
    const struct dt_type written = bound->type->element, wanted = type->element;
    if (dt_type_is_float(written) != is_float) dt_not_modelled(thread, "such a bound");
    if (dt_type_equal(written, wanted)) return (struct dt_element){bound->at[0]};
    if (is_float) return dt_rounded(dt_float_value((uint64_t)bound->at[0], written), wanted);
    return dt_exact(dt_tosa_saturated(dt_signed(bound->at[0], written.bits), wanted.bits,
                                      type->sign == DT_IR_UNSIGNED),
                    wanted.bits);
}

static void clamp(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    struct dt_value *result = dt_tosa_result(thread, op, input->shape);
    const struct dt_type type = input->type->element;
    const struct dt_element low = bound_of(thread, op, input->type, "min_val", "min_int", "min_fp");
    const struct dt_element high =
        bound_of(thread, op, input->type, "max_val", "max_int", "max_fp");
    const struct dt_meaning *greater = dt_tosa_extreme(thread, input->type, true);
    const struct dt_meaning *lesser = dt_tosa_extreme(thread, input->type, false);
    dt_tosa_require(thread,
                    dt_type_is_float(type)
                        ? dt_real(low, type) <= dt_real(high, type)
                        : dt_apply(thread, greater, type, low, high).bits == high.bits,
                    "its bounds are in the wrong order");
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = dt_tosa_apply(
            thread, lesser, type, dt_tosa_apply(thread, greater, type, input->at[i], low), high);
}

/* ---- table ---- */

/* An i16 has 9 bits that choose an entry, and 7 that say how far it lies toward the next. */
static void table(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const struct dt_value *entries = dt_tosa_operand(thread, op, 1);
    struct dt_value *result = dt_tosa_result(thread, op, input->shape);
    const unsigned width = input->type->element.bits;
    if (width != 8 && width != 16) dt_not_modelled(thread, "elements of this type");
    DT_UNDEFINED_IF(entries->count != (width == 8 ? 256 : 513), thread, "a table of another size");
    for (size_t i = 0; i < result->count; i++) {
        const size_t from_lowest = (size_t)(dt_tosa_integer(thread, input->at[i], input->type) -
                                            dt_tosa_lowest(width, false));
        struct dt_element made = entries->at[width == 8 ? from_lowest : from_lowest / 128];
        if (width == 16) {
            const dt_wide base = dt_tosa_integer(thread, made, entries->type);
            const dt_wide next =
                dt_tosa_integer(thread, entries->at[from_lowest / 128 + 1], entries->type);
            const dt_wide slope = dt_tosa_fitting(thread, next - base, 16);
            made = marked_like(made, base * 128 + slope * (dt_wide)(from_lowest % 128),
                               result->type->element.bits);
        }
        made.mark = DT_MAX(made.mark, input->at[i].mark);
        result->at[i] = made;
    }
}

/* ---- rescale ---- */

dt_wide dt_tosa_scaled(struct dt_thread *thread, dt_wide value, dt_wide multiplier, int64_t shift,
                       bool is_scale32, bool rounds_twice) {
    dt_tosa_require(thread, multiplier >= 0 && shift >= 2 && shift <= 62,
                    "a multiplier or a shift lies outside its range");
    shift &= 63;
    dt_wide half = (dt_wide)1 << shift >> 1;
    dt_tosa_require(thread, !is_scale32 || (value >= -half && value < half),
                    "a value is too large for its shift");
    dt_tosa_fitting(thread, value, 48);
    dt_tosa_fitting(thread, value * multiplier, 64);
    if (rounds_twice && shift > 31) half += value >= 0 ? 1 << 30 : -(1 << 30);
    return dt_tosa_fitting(thread, (value * multiplier + half) >> shift, 32);
}

static bool rounds_twice(struct dt_thread *thread, const struct dt_ir_op *op) {
    const char *mode = dt_ir_attribute(op, "rounding_mode");
    if (!mode) return dt_ir_op_int(op, "double_round", 0) != 0;
    if (strstr(mode, "INEXACT_ROUND")) dt_not_modelled(thread, "inexact rounding");
    return strstr(mode, "DOUBLE_ROUND") != NULL;
}

static void apply_scale(struct dt_scalars *scalars) {
    struct dt_thread *thread = scalars->thread;
    const struct dt_ir_op *op = scalars->op;
    if (!op || scalars->count != 3 || scalars->type.bits > 64)
        dt_not_modelled(thread, "such types");
    const int64_t multiplier =
        dt_steer(thread, scalars->in[1], op->operands.at[1]->type->element.bits);
    const int64_t shift = dt_steer(thread, scalars->in[2], op->operands.at[2]->type->element.bits);
    dt_give_bits(scalars,
                 (dt_uwide)dt_tosa_scaled(thread, dt_signed_in(scalars, 0), multiplier, shift,
                                          scalars->type.bits <= 32, rounds_twice(thread, op)));
}

/* One side of a rescale. */
struct side {
    unsigned width;
    bool is_unsigned;
    dt_wide zero;
};

static struct side side_of(struct dt_thread *thread, const struct dt_ir_op *op,
                           const struct dt_ir_type *type, bool is_input) {
    if (dt_ir_holds_floats(type)) dt_not_modelled(thread, "elements of this type");
    const bool is_flagged = dt_ir_op_int(op, is_input ? "input_unsigned" : "output_unsigned", 0);
    const bool is_typed = type->sign == DT_IR_UNSIGNED, has_operands = op->operands.count > 1;
    const size_t zero_operand = is_input ? 3 : 4;
    const bool has_unsigned_zero =
        has_operands && dt_operand(thread, op, zero_operand)->type->sign == DT_IR_UNSIGNED;
    if (has_operands ? (is_typed || has_unsigned_zero) && !is_flagged : is_flagged && !is_typed)
        dt_open_point(thread, "a type and a flag disagree on a sign");
    struct side side = {type->element.bits, is_flagged || is_typed};
    const int64_t written =
        dt_tosa_zero_point(thread, op, is_input ? "input_zp" : "output_zp", zero_operand);
    side.zero = has_operands ? extended(written, side.width, side.is_unsigned) : written;
    dt_tosa_require(thread,
                    side.zero == 0 || side.width == 8 ||
                        (side.width == 16 && side.is_unsigned && side.zero == 32768),
                    "this type has no such zero point");
    dt_tosa_require(thread, !side.is_unsigned || side.width <= 16, "too wide an unsigned type");
    return side;
}

static void rescale(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    struct dt_value *result = dt_tosa_result(thread, op, input->shape);
    const struct side from = side_of(thread, op, input->type, true);
    const struct side to = side_of(thread, op, result->type, false);
    const struct dt_ir_numbers multipliers = dt_tosa_list(thread, op, "multiplier", 1);
    const struct dt_ir_numbers shifts = dt_tosa_list(thread, op, "shift", 2);
    const bool is_scale32 = dt_ir_op_int(op, "scale32", 0), is_twice = rounds_twice(thread, op);
    const size_t rank = input->shape->count;
    const size_t channels =
        dt_ir_op_int(op, "per_channel", 0) && rank > 0 ? (size_t)input->shape->at[rank - 1] : 1;
    DT_UNDEFINED_IF(multipliers.count != channels || shifts.count != channels, thread,
                    "it has not one scale for each channel");
    dt_tosa_require(thread, is_scale32 ? from.width <= 32 : !is_twice, "it has the wrong scale32");
    for (size_t i = 0; i < result->count; i++) {
        const struct dt_element element = input->at[i];
        if (element.mark != DT_EXACT) dt_open_point(thread, "it computes with no one value");
        const dt_wide value = extended((dt_wide)element.bits, from.width, from.is_unsigned);
        const dt_wide scaled =
            dt_tosa_scaled(thread, value - from.zero, multipliers.at[i % channels],
                           shifts.at[i % channels], is_scale32, is_twice);
        const dt_wide moved = dt_tosa_fitting(thread, scaled + to.zero, 32);
        result->at[i] =
            marked_like(element, dt_tosa_saturated(moved, to.width, to.is_unsigned), to.width);
    }
}

const struct dt_meaning dt_tosa_scaling_meanings[] = {
    {"tosa.apply_scale", NULL, apply_scale},
    {"tosa.cast", cast},
    {"tosa.clamp", clamp},
    {"tosa.rescale", rescale},
    {"tosa.table", table},
    {NULL},
};
