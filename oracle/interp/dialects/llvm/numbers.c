/* Arithmetic, comparisons and casts. */
#include "oracle/interp/dialects/llvm/llvm.h"

#include <math.h>

/* The variant of a row that may overflow is its sign, '+', '-' or '*', above DT_AS_SIGNED. */
#define CHECKED(operation, sign) ((operation) << 1 | (sign))

static void with_overflow(struct dt_scalars *scalars) {
    const char operation = (char)(scalars->variant >> 1);
    const dt_uwide a = scalars->in[0].bits, b = scalars->in[1].bits;
    dt_give_bits(scalars, operation == '+' ? a + b : operation == '-' ? a - b : a * b);
    scalars->out[1].bits = dt_overflows(scalars, operation, scalars->variant & DT_AS_SIGNED);
}

static dt_uwide end_of_range(unsigned width, bool is_signed, bool is_least) {
    const dt_uwide sign = is_signed ? (dt_uwide)1 << (width - 1) : 0;
    return is_least ? sign : sign - 1;
}

static void saturate(struct dt_scalars *scalars) {
    const bool is_signed = scalars->variant & DT_AS_SIGNED;
    with_overflow(scalars);
    const bool is_least = is_signed ? dt_signed_in(scalars, 0) < 0 : scalars->variant >> 1 == '-';
    if (scalars->out[1].bits)
        dt_give_bits(scalars, end_of_range(scalars->type.bits, is_signed, is_least));
}

static void to_int_saturating(struct dt_scalars *scalars) {
    const double number = dt_real_in(scalars, 0);
    dt_real_to_int(scalars);
    if (scalars->out[0].mark != DT_POISON) return;
    scalars->out[0] = (struct dt_element){0};
    if (!isnan(number))
        dt_give_bits(scalars, end_of_range(scalars->result_type.bits,
                                           scalars->variant & DT_AS_SIGNED, number < 0));
    if (scalars->in[0].slack > 0) dt_leave_open(scalars->out);
}

enum { LEFT = 1, RIGHT };

static void funnel_shift(struct dt_scalars *scalars) {
    const unsigned width = scalars->type.bits, by = (unsigned)(scalars->in[2].bits % width);
    const unsigned left = scalars->variant == LEFT ? by : width - by;
    dt_give_bits(scalars, (left < width ? scalars->in[0].bits << left : 0) |
                              (left > 0 ? scalars->in[1].bits >> (width - left) : 0));
}

/* In groups of as many bits as the variant says. */
static void reverse(struct dt_scalars *scalars) {
    const unsigned group = (unsigned)scalars->variant;
    dt_uwide bits = 0;
    for (unsigned low = 0; low < scalars->type.bits; low += group)
        bits = bits << group | dt_wrapped(scalars->in[0].bits >> low, group);
    dt_give_bits(scalars, bits);
}

static void compare_three_ways(struct dt_scalars *scalars) {
    const dt_uwide flip = end_of_range(scalars->type.bits, scalars->variant & DT_AS_SIGNED, true);
    const dt_uwide a = scalars->in[0].bits ^ flip, b = scalars->in[1].bits ^ flip;
    dt_give_bits(scalars, (dt_uwide)(a > b) - (dt_uwide)(a < b));
}

/* It may be fused or not. */
static void multiply_add(struct dt_scalars *scalars) {
    scalars->flags |= DT_MAY_REORDER;
    dt_real_fused(scalars);
}

/* Its mode sets nothing. It promises the one in force, and that is always to the nearest. */
static void truncate_constrained(struct dt_scalars *scalars) {
    static const enum dt_rounding modes[] = {DT_TOWARD_ZERO, DT_TO_NEAREST_EVEN, DT_UPWARD,
                                             DT_DOWNWARD, DT_TO_NEAREST_AWAY};
    const uint64_t mode = (uint64_t)dt_ir_op_int(scalars->op, "roundingmode", -1);
    if (mode >= DT_COUNT(modes)) dt_not_modelled(scalars->thread, "this rounding");
    const double number = dt_real_in(scalars, 0);
    scalars->out[0] = dt_real_element(number, scalars->result_type, modes[mode]);
    DT_UNDEFINED_IF(!isnan(number) &&
                        scalars->out[0].bits != dt_float_bits(number, scalars->result_type),
                    scalars->thread, "its rounding mode is not the one in force");
}

static void scale_by_power_of_two(struct dt_scalars *scalars) {
    const dt_wide power =
        dt_signed(scalars->in[1].bits, scalars->op->operands.at[1]->type->element.bits);
    dt_give_real(scalars, scalbnl(dt_real_in(scalars, 0), (int)DT_MAX(DT_MIN(power, 4096), -4096)));
}

/* The test's bits: two kinds of NaN, then from minus infinity up to infinity. */
static void is_of_class(struct dt_scalars *scalars) {
    const struct dt_float_format format = dt_float_format(scalars->type);
    const double number = dt_real_in(scalars, 0);
    const uint64_t test = scalars->count > 1 ? (uint64_t)scalars->in[1].bits
                                             : (uint64_t)dt_ir_op_int(scalars->op, "bit", 0);
    const int size = number == 0                     ? 0
                     : !isfinite(number)             ? 3
                     : ilogb(number) <= -format.bias ? 1
                                                     : 2;
    const int kind = isnan(number) ? (int)(scalars->in[0].bits >> (format.fraction_bits - 1) & 1)
                     : signbit(number) ? 5 - size
                                       : 6 + size;
    scalars->out[0].bits = test >> kind & 1;
    if (isnan(number) && scalars->in[0].has_open_sign && (test ^ test >> 1) & 1)
        dt_leave_open(scalars->out);
}

static void freeze(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *value = dt_result(thread, op, 0, NULL);
    dt_copy_value(thread, value, value->type, dt_operand(thread, op, 0));
    for (size_t i = 0; i < value->count; i++)
        if (value->at[i].mark == DT_POISON)
            value->at[i] = dt_unspecified(thread, dt_ir_scalar_bits(value->type));
}

static void bitcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const unsigned from_width = from->type->element.bits, to_width = to->type->element.bits;
    if (to_width == 0 || (size_t)from->count * from_width != (size_t)to->count * to_width)
        dt_not_modelled(thread, "types of different sizes");
    dt_recut(thread, from->at, from->count, from_width, to->at, to_width);
}

static void first_operand(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *value = dt_result(thread, op, 0, NULL);
    dt_copy_value(thread, value, value->type, dt_operand(thread, op, 0));
}

/* Runs the row's `scalar`, whose two results are the fields of a struct. */
static void give_pair(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_plan *plan = dt_plan_of(op);
    const struct dt_value *a = dt_operand(thread, op, 0);
    const struct dt_value *b = dt_operand(thread, op, op->operands.count > 1);
    struct dt_value *pair = dt_result(thread, op, 0, NULL);
    if (pair->count != 2 * a->count || a->count != b->count)
        dt_not_modelled(thread, "such a result");
    struct dt_scalars scalars = {thread,
                                 NULL,
                                 a->type->element,
                                 a->type->element,
                                 plan->flags,
                                 plan->variant,
                                 op->operands.count > 1 ? 2 : 1};
    for (size_t i = 0; i < a->count; i++) {
        scalars.in[0] = a->at[i];
        scalars.in[1] = b->at[i];
        dt_run_scalars(plan->meaning, &scalars);
        pair->at[i] = scalars.out[0];
        pair->at[a->count + i] = scalars.out[1];
    }
}

enum {
    SIGNED = DT_AS_SIGNED,
    MARKS = DT_SEES_MARKS,
    STRICT = DT_AS_IN_LLVM,
    ORDERED = DT_MONOTONIC
};

const struct dt_meaning dt_llvm_numbers_meanings[] = {
    {"llvm.select", dt_select_values, dt_select, NULL, 0, MARKS},
    {"llvm.freeze", freeze},
    {"llvm.bitcast", bitcast},
    {"llvm.intr.expect", first_operand},

    {"llvm.add", NULL, dt_int_add},
    {"llvm.sub", NULL, dt_int_subtract},
    {"llvm.mul", NULL, dt_int_multiply},
    {"llvm.udiv", NULL, dt_int_divide, NULL, 0, MARKS, STRICT},
    {"llvm.sdiv", NULL, dt_int_divide, NULL, 0, MARKS, STRICT | SIGNED},
    {"llvm.urem", NULL, dt_int_divide, NULL, 0, MARKS, STRICT | DT_REMAINDER},
    {"llvm.srem", NULL, dt_int_divide, NULL, 0, MARKS, STRICT | SIGNED | DT_REMAINDER},
    {"llvm.and", NULL, dt_int_and},
    {"llvm.or", NULL, dt_int_or},
    {"llvm.xor", NULL, dt_int_xor},
    {"llvm.shl", NULL, dt_int_shift_left},
    {"llvm.lshr", NULL, dt_int_shift_right},
    {"llvm.ashr", NULL, dt_int_shift_right, .variant = SIGNED},
    {"llvm.icmp", NULL, dt_int_compare},
    {"llvm.trunc", NULL, dt_int_resize},
    {"llvm.zext", NULL, dt_int_resize},
    {"llvm.sext", NULL, dt_int_resize, .variant = SIGNED},
    {"llvm.intr.umin", NULL, dt_int_extreme},
    {"llvm.intr.smin", NULL, dt_int_extreme, .variant = SIGNED},
    {"llvm.intr.umax", NULL, dt_int_extreme, .variant = DT_GREATER},
    {"llvm.intr.smax", NULL, dt_int_extreme, .variant = SIGNED | DT_GREATER},
    {"llvm.intr.ucmp", NULL, compare_three_ways},
    {"llvm.intr.scmp", NULL, compare_three_ways, .variant = SIGNED},
    {"llvm.intr.abs", NULL, dt_int_absolute},
    {"llvm.intr.ctlz", NULL, dt_int_leading_zeros},
    {"llvm.intr.cttz", NULL, dt_int_trailing_zeros},
    {"llvm.intr.ctpop", NULL, dt_int_count_ones},
    {"llvm.intr.bitreverse", NULL, reverse, .variant = 1},
    {"llvm.intr.bswap", NULL, reverse, .variant = 8},
    {"llvm.intr.fshl", NULL, funnel_shift, .variant = LEFT},
    {"llvm.intr.fshr", NULL, funnel_shift, .variant = RIGHT},
    {"llvm.intr.uadd.sat", NULL, saturate, .variant = CHECKED('+', 0)},
    {"llvm.intr.sadd.sat", NULL, saturate, .variant = CHECKED('+', SIGNED)},
    {"llvm.intr.usub.sat", NULL, saturate, .variant = CHECKED('-', 0)},
    {"llvm.intr.ssub.sat", NULL, saturate, .variant = CHECKED('-', SIGNED)},
    {"llvm.intr.uadd.with.overflow", give_pair, with_overflow, .variant = CHECKED('+', 0)},
    {"llvm.intr.sadd.with.overflow", give_pair, with_overflow, .variant = CHECKED('+', SIGNED)},
    {"llvm.intr.usub.with.overflow", give_pair, with_overflow, .variant = CHECKED('-', 0)},
    {"llvm.intr.ssub.with.overflow", give_pair, with_overflow, .variant = CHECKED('-', SIGNED)},
    {"llvm.intr.umul.with.overflow", give_pair, with_overflow, .variant = CHECKED('*', 0)},
    {"llvm.intr.smul.with.overflow", give_pair, with_overflow, .variant = CHECKED('*', SIGNED)},

    {"llvm.fadd", NULL, dt_real_add, NULL, 0, DT_ROUNDS},
    {"llvm.fsub", NULL, dt_real_subtract, NULL, 0, DT_ROUNDS},
    {"llvm.fmul", NULL, dt_real_multiply, NULL, 0, DT_ROUNDS},
    {"llvm.fdiv", NULL, dt_real_divide, NULL, 0, DT_ROUNDS},
    {"llvm.frem", NULL, dt_real_remainder},
    {"llvm.fneg", NULL, dt_real_negate, NULL, 0, ORDERED},
    {"llvm.fcmp", NULL, dt_real_compare, NULL, 0, ORDERED},
    {"llvm.fpext", NULL, dt_real_resize, NULL, 0, ORDERED},
    {"llvm.fptrunc", NULL, dt_real_resize, NULL, 0, DT_ROUNDS},
    {"llvm.uitofp", NULL, dt_real_from_int},
    {"llvm.sitofp", NULL, dt_real_from_int, .variant = SIGNED},
    {"llvm.fptoui", NULL, dt_real_to_int, NULL, 0, ORDERED},
    {"llvm.fptosi", NULL, dt_real_to_int, NULL, 0, ORDERED, SIGNED},
    {"llvm.intr.fptoui.sat", NULL, to_int_saturating},
    {"llvm.intr.fptosi.sat", NULL, to_int_saturating, .variant = SIGNED},
    {"llvm.intr.experimental.constrained.fptrunc", NULL, truncate_constrained, NULL, 0, ORDERED},
    {"llvm.intr.canonicalize", NULL, dt_real_resize, NULL, 0, ORDERED},
    {"llvm.intr.fabs", NULL, dt_real_absolute, NULL, 0, ORDERED},
    {"llvm.intr.copysign", NULL, dt_real_copy_sign},
    {"llvm.intr.fma", NULL, dt_real_fused, NULL, 0, DT_ROUNDS},
    {"llvm.intr.fmuladd", NULL, multiply_add, NULL, 0, DT_ROUNDS},
    {"llvm.intr.ldexp", NULL, scale_by_power_of_two, NULL, 0, ORDERED},
    {"llvm.intr.minimum", NULL, dt_real_extreme, NULL, 0, ORDERED},
    {"llvm.intr.maximum", NULL, dt_real_extreme, NULL, 0, ORDERED, DT_GREATER},
    {"llvm.intr.minnum", NULL, dt_real_extreme, NULL, 0, ORDERED, DT_PREFERS_NUMBER},
    {"llvm.intr.maxnum", NULL, dt_real_extreme, NULL, 0, ORDERED, DT_PREFERS_NUMBER | DT_GREATER},
    {"llvm.intr.is.fpclass", NULL, is_of_class},
    {"llvm.intr.sincos", give_pair, dt_real_sine_and_cosine, NULL, 0, MARKS},
    {NULL},
};
