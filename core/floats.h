/* The float formats of up to 64 bits: from bits to numbers and back. */
#ifndef DT_CORE_FLOATS_H
#define DT_CORE_FLOATS_H

#include "core/type.h"

struct dt_float_format {
    int exponent_bits, fraction_bits, bias;
    enum {
        DT_HAS_INFINITIES,       /* as in IEEE 754 */
        DT_NAN_IS_ALL_ONES,      /* FN: no infinity */
        DT_NAN_IS_NEGATIVE_ZERO, /* FNUZ: no infinity, and one zero */
        DT_ALL_FINITE,
        DT_POWERS_OF_TWO, /* f8E8M0FNU: no sign and no zero; all ones is NaN */
    } specials;
};

/* Numbered as in arith.truncf. */
enum dt_rounding { DT_TO_NEAREST_EVEN, DT_DOWNWARD, DT_UPWARD, DT_TOWARD_ZERO, DT_TO_NEAREST_AWAY };

struct dt_float_format dt_float_format(struct dt_type type);

/* Exact. A NaN keeps its sign and loses its payload. */
double dt_float_value(uint64_t bits, struct dt_type type);

/* Rounds once. What the format cannot hold becomes its NaN, or without one its largest number. */
uint64_t dt_float_round(long double value, struct dt_type type, enum dt_rounding rounding);

static inline uint64_t dt_float_bits(long double value, struct dt_type type) {
    return dt_float_round(value, type, DT_TO_NEAREST_EVEN);
}

double dt_float_largest(struct dt_type type);

/* The distance between the format's numbers around a finite value. */
double dt_float_spacing(double value, struct dt_type type);

#endif
