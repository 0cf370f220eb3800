/* Integers of 1 to 128 bits. */
#include "oracle/interp/scalars.h"

static dt_uwide sign_bit(const struct dt_scalars *scalars) {
    return (dt_uwide)1 << (scalars->type.bits - 1);
}

/* An index of 32 bits would give another answer, though every number here may fit it. */
static void note_index_width(const struct dt_scalars *scalars, bool matters) {
    if (matters && scalars->type.format == DT_FORMAT_INDEX)
        scalars->thread->world->deeds |= DT_DID_USE_WIDE_INDEX;
}

bool dt_overflows(const struct dt_scalars *scalars, char operation, bool is_signed) {
    const unsigned width = scalars->type.bits;
    if (is_signed) {
        const dt_wide a = dt_signed_in(scalars, 0), b = dt_signed_in(scalars, 1);
        dt_wide exact;
        return (operation == '+'   ? __builtin_add_overflow(a, b, &exact)
                : operation == '-' ? __builtin_sub_overflow(a, b, &exact)
                                   : __builtin_mul_overflow(a, b, &exact)) ||
               dt_signed((dt_uwide)exact, width) != exact;
    }
    const dt_uwide a = scalars->in[0].bits, b = scalars->in[1].bits;
    dt_uwide exact;
    return (operation == '+'   ? __builtin_add_overflow(a, b, &exact)
            : operation == '-' ? __builtin_sub_overflow(a, b, &exact)
                               : __builtin_mul_overflow(a, b, &exact)) ||
           dt_wrapped(exact, width) != exact;
}

static inline void give_checked(struct dt_scalars *scalars, char operation, dt_uwide bits) {
    dt_give_bits(scalars, bits);
    dt_poison_if(scalars,
                 ((scalars->flags & DT_NSW) && dt_overflows(scalars, operation, true)) ||
                     ((scalars->flags & DT_NUW) && dt_overflows(scalars, operation, false)));
}

void dt_int_add(struct dt_scalars *scalars) {
    give_checked(scalars, '+', scalars->in[0].bits + scalars->in[1].bits);
}

void dt_int_subtract(struct dt_scalars *scalars) {
    give_checked(scalars, '-', scalars->in[0].bits - scalars->in[1].bits);
}

void dt_int_multiply(struct dt_scalars *scalars) {
    give_checked(scalars, '*', scalars->in[0].bits * scalars->in[1].bits);
}

static dt_uwide upper_128_bits(dt_uwide a, dt_uwide b) {
    const dt_uwide a0 = (uint64_t)a, a1 = a >> 64, b0 = (uint64_t)b, b1 = b >> 64;
    const dt_uwide middle = a1 * b0 + (a0 * b0 >> 64);
    return a1 * b1 + (middle >> 64) + ((a0 * b1 + (uint64_t)middle) >> 64);
}

void dt_int_multiply_extended(struct dt_scalars *scalars) {
    const unsigned width = scalars->type.bits;
    const dt_uwide a = scalars->in[0].bits, b = scalars->in[1].bits;
    dt_uwide high = upper_128_bits(a << (128 - width), b);
    if (scalars->variant & DT_AS_SIGNED)
        high -= (a & sign_bit(scalars) ? b : 0) + (b & sign_bit(scalars) ? a : 0);
    note_index_width(scalars, true);
    dt_give_bits(scalars, a * b);
    scalars->out[1].bits = dt_wrapped(high, width);
}

static void doubt_division(const struct dt_scalars *scalars, const char *why) {
    DT_UNDEFINED_IF(scalars->variant & DT_AS_IN_LLVM, scalars->thread, "%s", why);
    dt_open_point(scalars->thread, why);
}

static bool divides_safely(const struct dt_scalars *scalars) {
    const struct dt_element a = scalars->in[0], b = scalars->in[1];
    if (b.mark == DT_POISON) {
        doubt_division(scalars, "it divides by poison");
        return false;
    }
    if (b.mark == DT_UNSPECIFIED)
        dt_open_point(scalars->thread, "it divides by an unspecified value");
    DT_UNDEFINED_IF(b.bits == 0, scalars->thread, "it divides by zero");
    if (!(scalars->variant & DT_AS_SIGNED) || dt_signed_in(scalars, 1) != -1) return true;
    if (a.mark != DT_EXACT) dt_open_point(scalars->thread, "it divides an unknown value by -1");
    if (a.mark == DT_POISON || a.bits != sign_bit(scalars)) return true;
    DT_UNDEFINED_IF(!(scalars->variant & DT_REMAINDER), scalars->thread, "its quotient overflows");
    doubt_division(scalars, "it takes the remainder of the least number by -1");
    return true;
}

void dt_int_divide(struct dt_scalars *scalars) {
    const int32_t variant = scalars->variant;
    scalars->out[0].mark = DT_MAX(scalars->in[0].mark, scalars->in[1].mark);
    if (!divides_safely(scalars) || scalars->out[0].mark == DT_POISON) return;
    dt_uwide a = scalars->in[0].bits, b = scalars->in[1].bits;
    const bool a_is_negative = (variant & DT_AS_SIGNED) && (a & sign_bit(scalars));
    const bool b_is_negative = (variant & DT_AS_SIGNED) && (b & sign_bit(scalars));
    if (a_is_negative) a = -(dt_uwide)dt_signed_in(scalars, 0);
    if (b_is_negative) b = -(dt_uwide)dt_signed_in(scalars, 1);
    note_index_width(scalars, (a | b) > INT32_MAX);
    const bool is_negative = a_is_negative != b_is_negative;
    dt_uwide quotient = a / b;
    const dt_uwide remainder = a - quotient * b;
    quotient += remainder != 0 && (variant & (is_negative ? DT_FLOOR : DT_CEILING));
    if (variant & DT_REMAINDER)
        dt_give_bits(scalars, a_is_negative ? -remainder : remainder);
    else
        dt_give_bits(scalars, is_negative ? -quotient : quotient);
    dt_poison_if(scalars, (scalars->flags & DT_IS_EXACT) &&
                              (remainder != 0 || dt_may_be_anything(scalars, 0)));
}

void dt_int_and(struct dt_scalars *scalars) {
    scalars->out[0].bits = scalars->in[0].bits & scalars->in[1].bits;
}

void dt_int_or(struct dt_scalars *scalars) {
    const dt_uwide a = scalars->in[0].bits, b = scalars->in[1].bits;
    scalars->out[0].bits = a | b;
    dt_poison_if(scalars, (scalars->flags & DT_DISJOINT) && (a & b));
}

void dt_int_xor(struct dt_scalars *scalars) {
    scalars->out[0].bits = scalars->in[0].bits ^ scalars->in[1].bits;
}

static bool shifts_too_far(struct dt_scalars *scalars) {
    const bool is_far = scalars->in[1].bits >= scalars->type.bits || dt_may_be_anything(scalars, 1);
    note_index_width(scalars, scalars->in[1].bits >= 32);
    dt_poison_if(scalars, is_far);
    return is_far;
}

void dt_int_shift_left(struct dt_scalars *scalars) {
    if (shifts_too_far(scalars)) return;
    const unsigned by = (unsigned)scalars->in[1].bits;
    dt_give_bits(scalars, scalars->in[0].bits << by);
    const dt_uwide bits = scalars->out[0].bits;
    dt_poison_if(scalars, (scalars->flags & DT_NUW) && bits >> by != scalars->in[0].bits);
    dt_poison_if(scalars, (scalars->flags & DT_NSW) && dt_signed(bits, scalars->type.bits) >> by !=
                                                           dt_signed_in(scalars, 0));
}

void dt_int_shift_right(struct dt_scalars *scalars) {
    if (shifts_too_far(scalars)) return;
    const unsigned by = (unsigned)scalars->in[1].bits;
    const dt_uwide bits = scalars->in[0].bits;
    const bool is_signed = scalars->variant & DT_AS_SIGNED;
    note_index_width(scalars, !is_signed && bits > INT32_MAX);
    dt_give_bits(scalars, is_signed ? (dt_uwide)(dt_signed_in(scalars, 0) >> by) : bits >> by);
    dt_poison_if(scalars, (scalars->flags & DT_IS_EXACT) && dt_wrapped(bits, by) != 0);
}

static bool is_less(const struct dt_scalars *scalars, bool is_signed) {
    const dt_uwide flip = is_signed ? sign_bit(scalars) : 0;
    return (scalars->in[0].bits ^ flip) < (scalars->in[1].bits ^ flip);
}

void dt_int_extreme(struct dt_scalars *scalars) {
    const bool wants_greater = scalars->variant & DT_GREATER;
    scalars->out[0].bits =
        scalars->in[is_less(scalars, scalars->variant & DT_AS_SIGNED) == wants_greater].bits;
}

void dt_int_compare(struct dt_scalars *scalars) {
    enum { LESS = 1, EQUAL = 2, MORE = 4, FIRST_UNSIGNED = 6 };
    static const uint8_t holds[] = {EQUAL, LESS | MORE,  LESS, LESS | EQUAL, MORE, MORE | EQUAL,
                                    LESS,  LESS | EQUAL, MORE, MORE | EQUAL};
    const uint32_t predicate = (uint32_t)scalars->variant;
    if (predicate >= DT_COUNT(holds)) dt_not_modelled(scalars->thread, "this predicate");
    const dt_uwide difference = scalars->in[0].bits ^ scalars->in[1].bits;
    const int order = difference == 0                                ? EQUAL
                      : is_less(scalars, predicate < FIRST_UNSIGNED) ? LESS
                                                                     : MORE;
    scalars->out[0].bits = (holds[predicate] & order) != 0;
    dt_poison_if(scalars, (scalars->flags & DT_SAME_SIGN) && (difference & sign_bit(scalars)));
}

void dt_int_resize(struct dt_scalars *scalars) {
    const dt_wide number = dt_signed_in(scalars, 0);
    const bool is_signed = scalars->variant & DT_AS_SIGNED;
    note_index_width(scalars, !is_signed && number < 0 && scalars->result_type.bits > 32);
    dt_give_bits(scalars, is_signed ? (dt_uwide)number : scalars->in[0].bits);
    if (!is_signed && scalars->result_type.format == DT_FORMAT_INDEX &&
        scalars->out[0].bits > INT32_MAX)
        scalars->thread->world->deeds |= DT_DID_USE_WIDE_INDEX;
    if (!scalars->flags) return;
    const dt_uwide bits = scalars->out[0].bits;
    dt_poison_if(scalars, (scalars->flags & DT_NOT_NEGATIVE) && number < 0);
    dt_poison_if(scalars, (scalars->flags & DT_NUW) && bits != scalars->in[0].bits);
    dt_poison_if(scalars,
                 (scalars->flags & DT_NSW) && dt_signed(bits, scalars->result_type.bits) != number);
}

static void poison_edge(struct dt_scalars *scalars, dt_uwide edge, const char *flag) {
    if (scalars->in[0].bits != edge && !dt_may_be_anything(scalars, 0)) return;
    dt_poison_if(scalars, scalars->count > 1 ? scalars->in[1].bits != 0
                                             : scalars->op && dt_ir_op_int(scalars->op, flag, 0));
}

void dt_int_absolute(struct dt_scalars *scalars) {
    const dt_uwide bits = scalars->in[0].bits;
    dt_give_bits(scalars, bits & sign_bit(scalars) ? -bits : bits);
    poison_edge(scalars, sign_bit(scalars), "is_int_min_poison");
}

void dt_int_leading_zeros(struct dt_scalars *scalars) {
    unsigned zeros = scalars->type.bits;
    for (dt_uwide bits = scalars->in[0].bits; bits != 0; bits >>= 1)
        zeros--;
    note_index_width(scalars, true);
    dt_give_bits(scalars, zeros);
    poison_edge(scalars, 0, "is_zero_poison");
}

void dt_int_trailing_zeros(struct dt_scalars *scalars) {
    unsigned zeros = 0;
    while (zeros < scalars->type.bits && !(scalars->in[0].bits >> zeros & 1))
        zeros++;
    note_index_width(scalars, zeros >= 32);
    dt_give_bits(scalars, zeros);
    poison_edge(scalars, 0, "is_zero_poison");
}

void dt_int_count_ones(struct dt_scalars *scalars) {
    const dt_uwide bits = scalars->in[0].bits;
    note_index_width(scalars, bits > INT32_MAX);
    dt_give_bits(scalars, (unsigned)(__builtin_popcountll((uint64_t)bits) +
                                     __builtin_popcountll((uint64_t)(bits >> 64))));
}

void dt_same_bits(struct dt_scalars *scalars) {
    const struct dt_element in = scalars->in[0];
    scalars->out[0] = in;
    if (dt_type_equal(scalars->type, scalars->result_type)) return;
    scalars->out[0] = (struct dt_element){in.bits, .mark = in.mark};
    if (in.slack > 0 || in.has_open_sign) dt_leave_open(scalars->out);
}

void dt_select(struct dt_scalars *scalars) {
    const struct dt_element *in = scalars->in;
    scalars->out[0] = in[in[0].bits ? 1 : 2];
    scalars->out[0].mark = DT_MAX(scalars->out[0].mark, in[0].mark);
    dt_poison_if(scalars, dt_may_be_anything(scalars, 0) &&
                              (in[1].mark == DT_POISON || in[2].mark == DT_POISON));
}

void dt_select_values(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *condition = dt_operand(thread, op, 0);
    const struct dt_ir_type *type = dt_operand(thread, op, 1)->type;
    if (type->container <= DT_IR_VECTOR || condition->type->container != DT_IR_SCALAR) {
        dt_run_elementwise(thread, op, dt_plan_of(op)->meaning);
        return;
    }
    if (op->results.count != 1) dt_not_modelled(thread, "another number of results");
    const struct dt_element choice = condition->at[0];
    if (choice.mark != DT_EXACT) dt_open_point(thread, "an unknown condition picks a whole value");
    struct dt_value *result =
        dt_set(thread, op->results.at, dt_operand(thread, op, choice.bits ? 1 : 2));
    for (size_t i = 0; i < result->count; i++)
        result->at[i].mark = DT_MAX(result->at[i].mark, choice.mark);
}
