/* Floats. A double has over twice the digits of each narrower format, so a sum, product or quotient
 * that passes through one comes out as if it had been rounded once. */
#include "oracle/interp/scalars.h"

#include <math.h>

/* Past the end of a format with no infinity, MLIR's folder gives NaN and devices saturate. To a
 * power of two, the folder rounds and the expansion truncates. */
static bool has_no_agreed_answer(long double number, double rounded, struct dt_type type) {
    switch (dt_float_format(type).specials) {
    case DT_HAS_INFINITIES: return false;
    case DT_ALL_FINITE: return isnan(number);
    case DT_POWERS_OF_TWO: return !isnan(number) && rounded != number;
    default: return !isnan(number) && isnan(rounded);
    }
}

struct dt_element dt_real_element(long double number, struct dt_type type,
                                  enum dt_rounding rounding) {
    struct dt_element element = {dt_float_round(number, type, rounding)};
    if (type.bits <= 8 && has_no_agreed_answer(number, dt_real(element, type), type))
        dt_leave_open(&element);
    return element;
}

void dt_give_real(struct dt_scalars *scalars, long double number) {
    scalars->out[0] = dt_real_element(number, scalars->result_type, DT_TO_NEAREST_EVEN);
}

void dt_real_add(struct dt_scalars *scalars) {
    dt_give_real(scalars, dt_real_in(scalars, 0) + dt_real_in(scalars, 1));
}

void dt_real_subtract(struct dt_scalars *scalars) {
    dt_give_real(scalars, dt_real_in(scalars, 0) - dt_real_in(scalars, 1));
}

void dt_real_multiply(struct dt_scalars *scalars) {
    dt_give_real(scalars, dt_real_in(scalars, 0) * dt_real_in(scalars, 1));
}

void dt_real_divide(struct dt_scalars *scalars) {
    const double divisor = dt_real_in(scalars, 1), slack = scalars->in[1].slack;
    dt_give_real(scalars, dt_real_in(scalars, 0) / divisor);
    if (slack > 0 && 2 * slack >= fabs(divisor)) dt_leave_open(scalars->out);
}

void dt_real_remainder(struct dt_scalars *scalars) {
    dt_give_real(scalars, fmod(dt_real_in(scalars, 0), dt_real_in(scalars, 1)));
    if (scalars->in[0].slack > 0 || scalars->in[1].slack > 0) dt_leave_open(scalars->out);
}

/* In a narrower format the product is exact. What the sum lost then only has to break a tie. */
void dt_real_fused(struct dt_scalars *scalars) {
    const double a = dt_real_in(scalars, 0), b = dt_real_in(scalars, 1), c = dt_real_in(scalars, 2);
    const double sum = fma(a, b, c), from_c = sum - a * b;
    const double lost = (a * b - (sum - from_c)) + (c - from_c);
    const bool is_final = scalars->type.bits == 64 || !isfinite(sum) || lost == 0;
    dt_give_real(scalars, is_final ? sum : nextafterl(sum, copysign(INFINITY, lost)));
}

static void give_with_sign(struct dt_scalars *scalars, bool is_negative) {
    const struct dt_type type = scalars->type;
    const dt_uwide sign = (dt_uwide)1 << (type.bits - 1);
    const int specials = (int)dt_float_format(type).specials;
    if (specials == DT_NAN_IS_NEGATIVE_ZERO || specials == DT_POWERS_OF_TWO)
        dt_give_real(scalars, copysign(dt_real_in(scalars, 0), is_negative ? -1 : 1));
    else
        scalars->out[0].bits = (scalars->in[0].bits & ~sign) | (is_negative ? sign : 0);
}

void dt_real_negate(struct dt_scalars *scalars) {
    give_with_sign(scalars, !signbit(dt_real_in(scalars, 0)));
}

void dt_real_absolute(struct dt_scalars *scalars) {
    give_with_sign(scalars, false);
}

void dt_real_copy_sign(struct dt_scalars *scalars) {
    const double from = dt_real_in(scalars, 1);
    give_with_sign(scalars, signbit(from));
    if (isnan(from) && scalars->in[1].has_open_sign) dt_leave_open(scalars->out);
}

static bool may_signal(const struct dt_scalars *scalars, size_t place) {
    const struct dt_float_format format = dt_float_format(scalars->type);
    return isnan(dt_real_in(scalars, place)) && format.specials == DT_HAS_INFINITIES &&
           !(scalars->in[place].bits >> (format.fraction_bits - 1) & 1);
}

/* LLVM's maxnum may answer a signalling NaN with a NaN. */
void dt_real_extreme(struct dt_scalars *scalars) {
    const double a = dt_real_in(scalars, 0), b = dt_real_in(scalars, 1);
    const bool prefers_number = scalars->variant & DT_PREFERS_NUMBER;
    const bool is_less = a < b || (a == b && signbit(a));
    const bool takes_b = isnan(a) || isnan(b) ? (isnan(a) != 0) == prefers_number
                                              : is_less == ((scalars->variant & DT_GREATER) != 0);
    scalars->out[0].bits = scalars->in[takes_b].bits;
    if (!prefers_number || !scalars->thread->world->is_source) return;
    scalars->out[0].has_open_sign = a == b && scalars->in[0].bits != scalars->in[1].bits;
    if (may_signal(scalars, 0) || may_signal(scalars, 1)) dt_leave_open(scalars->out);
}

void dt_real_compare(struct dt_scalars *scalars) {
    enum { EQUAL = 1, MORE = 2, LESS = 4, UNORDERED = 8 };
    /* A bit for each outcome, as in LLVM's own numbering. MLIR has `uno` last but one. */
    static const uint8_t holds[] = {0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 8, 15};
    const uint32_t predicate = (uint32_t)scalars->variant;
    if (predicate >= DT_COUNT(holds)) dt_not_modelled(scalars->thread, "this predicate");
    const double a = dt_real_in(scalars, 0), b = dt_real_in(scalars, 1);
    const double slack = (double)scalars->in[0].slack + scalars->in[1].slack;
    const int order = a == b ? EQUAL : a > b ? MORE : a < b ? LESS : UNORDERED;
    scalars->out[0].bits = (holds[predicate] & order) != 0;
    if (slack > 0 && fabs(a - b) <= slack) dt_leave_open(scalars->out);
}

void dt_real_resize(struct dt_scalars *scalars) {
    const int64_t mode = scalars->op ? dt_ir_op_int(scalars->op, "roundingmode", 0) : 0;
    if (mode < 0 || mode > DT_TO_NEAREST_AWAY) dt_not_modelled(scalars->thread, "this rounding");
    scalars->out[0] =
        dt_real_element(dt_real_in(scalars, 0), scalars->result_type, (enum dt_rounding)mode);
}

/* Bits that a long double cannot hold are kept as one, which is enough to break a tie. */
void dt_real_from_int(struct dt_scalars *scalars) {
    const bool has_sign_bit = dt_signed_in(scalars, 0) < 0;
    const bool is_negative = has_sign_bit && (scalars->variant & DT_AS_SIGNED);
    dt_uwide size = is_negative ? -(dt_uwide)dt_signed_in(scalars, 0) : scalars->in[0].bits;
    int exponent = 0;
    for (; size > UINT64_MAX; exponent++)
        size = size >> 1 | (size & 1);
    const long double number = scalbnl((uint64_t)size, exponent);
    dt_give_real(scalars, is_negative ? -number : number);
    dt_poison_if(scalars, (scalars->flags & DT_NOT_NEGATIVE) && has_sign_bit);
}

/* `arith` does not say what comes of a number out of range; its lowering makes poison. */
void dt_real_to_int(struct dt_scalars *scalars) {
    const bool is_signed = scalars->variant & DT_AS_SIGNED;
    const double number = dt_real_in(scalars, 0), slack = scalars->in[0].slack;
    const double end = ldexp(1, (int)scalars->result_type.bits - is_signed);
    const bool fits =
        trunc(number + slack) < end && trunc(number - slack) >= (is_signed ? -end : 0);
    dt_poison_if(scalars, !fits || dt_may_be_anything(scalars, 0));
    if (fits) dt_give_bits(scalars, number < 0 ? -(dt_uwide)-number : (dt_uwide)number);
}
