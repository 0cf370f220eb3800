/* The `scalar` functions that several dialects share. A row picks among the cases of one with its
 * variant. */
#ifndef DT_ORACLE_INTERP_SCALARS_H
#define DT_ORACLE_INTERP_SCALARS_H

#include "oracle/interp/thread.h"

/* Variants, which combine. */
enum {
    DT_AS_SIGNED = 1 << 0,
    DT_GREATER = 1 << 1,        /* of two, the maximum */
    DT_PREFERS_NUMBER = 1 << 2, /* of a NaN and a number, the number */
    DT_REMAINDER = 1 << 3,
    DT_CEILING = 1 << 4,
    DT_FLOOR = 1 << 5,
    DT_AS_IN_LLVM = 1 << 6, /* a division is undefined where `arith` leaves it open */
};

static inline dt_wide dt_signed_in(const struct dt_scalars *scalars, size_t place) {
    return dt_signed(scalars->in[place].bits, scalars->type.bits);
}

static inline void dt_give_bits(struct dt_scalars *scalars, dt_uwide bits) {
    scalars->out[0].bits = dt_wrapped(bits, scalars->result_type.bits);
}

static inline void dt_poison_if(struct dt_scalars *scalars, bool condition) {
    if (condition) scalars->out[0].mark = DT_POISON;
}

/* For an operand that could make poison: a source must reckon with the worst that it may hold. */
static inline bool dt_may_be_anything(const struct dt_scalars *scalars, size_t place) {
    return scalars->in[place].mark == DT_UNSPECIFIED && scalars->thread->world->is_source;
}

/* The result is one right answer of several. */
static inline void dt_leave_open(struct dt_element *element) {
    element->mark = DT_MAX(element->mark, (uint8_t)DT_UNSPECIFIED);
}

/* How far from a result of this size libraries and MLIR's own expansions may be. */
double dt_approximation_slack(double size, struct dt_type type);

/* Adds to a float's slack. Too much leaves it open. */
void dt_widen(struct dt_element *element, double slack);

/* ---- integers.c ---- */

/* Whether the exact `a OP b` of the first two operands, OP one of + - *, does not fit. */
bool dt_overflows(const struct dt_scalars *scalars, char operation, bool is_signed);

void dt_int_add(struct dt_scalars *scalars);
void dt_int_subtract(struct dt_scalars *scalars);
void dt_int_multiply(struct dt_scalars *scalars);
void dt_int_multiply_extended(struct dt_scalars *scalars);
void dt_int_divide(struct dt_scalars *scalars); /* DT_SEES_MARKS */
void dt_int_and(struct dt_scalars *scalars);
void dt_int_or(struct dt_scalars *scalars);
void dt_int_xor(struct dt_scalars *scalars);
void dt_int_shift_left(struct dt_scalars *scalars);
void dt_int_shift_right(struct dt_scalars *scalars);
void dt_int_extreme(struct dt_scalars *scalars);
void dt_int_compare(struct dt_scalars *scalars); /* the variant is arith.cmpi's predicate */
void dt_int_resize(struct dt_scalars *scalars);
/* LLVM's flag that makes poison of the edge may be an attribute or a second operand. */
void dt_int_absolute(struct dt_scalars *scalars);
void dt_int_leading_zeros(struct dt_scalars *scalars);
void dt_int_trailing_zeros(struct dt_scalars *scalars);
void dt_int_count_ones(struct dt_scalars *scalars);

/* Of any type. Both are DT_SEES_MARKS. */
void dt_same_bits(struct dt_scalars *scalars);
void dt_select(struct dt_scalars *scalars);
/* The `run` beside dt_select: one condition may choose between whole values. */
void dt_select_values(struct dt_thread *thread, const struct dt_ir_op *op);

/* ---- reals.c ---- */

static inline double dt_real_in(const struct dt_scalars *scalars, size_t place) {
    return dt_real(scalars->in[place], scalars->type);
}

/* Rounds to nearest. The result is unspecified where its format has no agreed answer. */
void dt_give_real(struct dt_scalars *scalars, long double number);
struct dt_element dt_real_element(long double number, struct dt_type type,
                                  enum dt_rounding rounding);

void dt_real_add(struct dt_scalars *scalars);
void dt_real_subtract(struct dt_scalars *scalars);
void dt_real_multiply(struct dt_scalars *scalars);
void dt_real_divide(struct dt_scalars *scalars);
void dt_real_remainder(struct dt_scalars *scalars);
void dt_real_fused(struct dt_scalars *scalars);
void dt_real_negate(struct dt_scalars *scalars);
void dt_real_absolute(struct dt_scalars *scalars);
void dt_real_copy_sign(struct dt_scalars *scalars);
void dt_real_extreme(struct dt_scalars *scalars);
void dt_real_compare(struct dt_scalars *scalars); /* the variant is arith.cmpf's predicate */
void dt_real_resize(struct dt_scalars *scalars);  /* by the operation's `roundingmode`, if any */
void dt_real_from_int(struct dt_scalars *scalars);
void dt_real_to_int(struct dt_scalars *scalars);

/* In dialects/math.c. DT_SEES_MARKS. */
void dt_real_sine_and_cosine(struct dt_scalars *scalars);

#endif
