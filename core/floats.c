#include "core/floats.h"

#include <math.h>
#include <string.h>

struct dt_float_format dt_float_format(struct dt_type type) {
    static const struct dt_float_format formats[] = {
        [DT_FORMAT_IEEE] = {5, 10, 15, DT_HAS_INFINITIES},
        [DT_FORMAT_BRAIN] = {8, 7, 127, DT_HAS_INFINITIES},
        [DT_FORMAT_F8E4M3FN] = {4, 3, 7, DT_NAN_IS_ALL_ONES},
        [DT_FORMAT_F8E4M3FNUZ] = {4, 3, 8, DT_NAN_IS_NEGATIVE_ZERO},
        [DT_FORMAT_F8E4M3] = {4, 3, 7, DT_HAS_INFINITIES},
        [DT_FORMAT_F8E5M2] = {5, 2, 15, DT_HAS_INFINITIES},
        [DT_FORMAT_F8E5M2FNUZ] = {5, 2, 16, DT_NAN_IS_NEGATIVE_ZERO},
        [DT_FORMAT_F8E8M0FNU] = {8, 0, 127, DT_POWERS_OF_TWO},
        [DT_FORMAT_F6E2M3FN] = {2, 3, 1, DT_ALL_FINITE},
        [DT_FORMAT_F6E3M2FN] = {3, 2, 3, DT_ALL_FINITE},
        [DT_FORMAT_F4E2M1FN] = {2, 1, 1, DT_ALL_FINITE},
        [DT_FORMAT_F8E3M4] = {3, 4, 3, DT_HAS_INFINITIES},
        [DT_FORMAT_F8E4M3B11FNUZ] = {4, 3, 11, DT_NAN_IS_NEGATIVE_ZERO},
    };
    if (type.bits == 32) return (struct dt_float_format){8, 23, 127, DT_HAS_INFINITIES};
    if (type.bits >= 64) return (struct dt_float_format){11, 52, 1023, DT_HAS_INFINITIES};
    return formats[DT_MAX(type.format, DT_FORMAT_IEEE)];
}

static uint64_t sign_bit(struct dt_float_format format) {
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

static uint64_t largest_bits(struct dt_float_format format) {
    const uint64_t all_ones = sign_bit(format) - 1;
    if (format.specials == DT_HAS_INFINITIES)
        return all_ones - (UINT64_C(1) << format.fraction_bits);
    return all_ones -
           (format.specials == DT_NAN_IS_ALL_ONES || format.specials == DT_POWERS_OF_TWO);
}

double dt_float_value(uint64_t bits, struct dt_type type) {
    if (type.bits == 32) {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        return single;
    }
    const struct dt_float_format format = dt_float_format(type);
    const uint64_t magnitude = bits & (sign_bit(format) - 1);
    const uint64_t one = UINT64_C(1) << format.fraction_bits;
    const int exponent = (int)(magnitude >> format.fraction_bits);
    const double sign = bits & sign_bit(format) ? -1 : 1;
    if (format.specials == DT_NAN_IS_NEGATIVE_ZERO && bits == sign_bit(format)) return NAN;
    if (format.specials == DT_HAS_INFINITIES && magnitude == largest_bits(format) + 1)
        return sign * INFINITY;
    if (magnitude > largest_bits(format)) return copysign(NAN, sign);
    const bool is_subnormal = exponent == 0 && format.specials != DT_POWERS_OF_TWO;
    return sign * ldexp((double)(magnitude % one + (is_subnormal ? 0 : one)),
                        exponent + is_subnormal - format.bias - format.fraction_bits);
}

static uint64_t nan_bits(struct dt_float_format format, uint64_t sign) {
    if (format.specials == DT_NAN_IS_NEGATIVE_ZERO) return sign_bit(format);
    if (format.specials != DT_HAS_INFINITIES) return sign | (sign_bit(format) - 1);
    return sign | (largest_bits(format) + 1) | (UINT64_C(1) << format.fraction_bits) / 2;
}

static uint64_t overflow_bits(struct dt_float_format format, uint64_t sign) {
    return format.specials == DT_HAS_INFINITIES ? sign | (largest_bits(format) + 1)
                                                : nan_bits(format, sign);
}

static bool goes_inward(enum dt_rounding rounding, bool is_negative) {
    return rounding == DT_TOWARD_ZERO || rounding == (is_negative ? DT_UPWARD : DT_DOWNWARD);
}

static long double round_whole(long double magnitude, enum dt_rounding rounding, bool is_negative) {
    if (rounding == DT_TO_NEAREST_EVEN) return rintl(magnitude);
    if (rounding == DT_TO_NEAREST_AWAY) return roundl(magnitude);
    return goes_inward(rounding, is_negative) ? floorl(magnitude) : ceill(magnitude);
}

uint64_t dt_float_round(long double value, struct dt_type type, enum dt_rounding rounding) {
    if (type.bits == 32 && rounding == DT_TO_NEAREST_EVEN) {
        uint32_t single;
        memcpy(&single, &(float){(float)value}, sizeof single);
        return single;
    }
    const struct dt_float_format format = dt_float_format(type);
    const bool is_negative = signbit(value), has_zero = format.specials != DT_POWERS_OF_TWO;
    const uint64_t sign = is_negative && has_zero ? sign_bit(format) : 0;
    if (isnan(value) || (is_negative && !has_zero)) return nan_bits(format, sign);
    if (isinf(value)) return overflow_bits(format, sign);
    const int least = has_zero - format.bias;
    const int exponent = value == 0 ? least : DT_MAX(ilogbl(value), least);
    const long double significand =
        round_whole(scalbnl(fabsl(value), format.fraction_bits - exponent), rounding, is_negative);
    /* The significand's leading one raises the exponent field to its true value. */
    dt_uwide bits = ((dt_uwide)(exponent - least) << format.fraction_bits) + (uint64_t)significand;
    if (!has_zero && bits > 0) bits--;
    if (bits > largest_bits(format))
        return goes_inward(rounding, is_negative) ? sign | largest_bits(format)
                                                  : overflow_bits(format, sign);
    return bits == 0 && format.specials == DT_NAN_IS_NEGATIVE_ZERO ? 0 : sign | (uint64_t)bits;
}

double dt_float_largest(struct dt_type type) {
    return dt_float_value(largest_bits(dt_float_format(type)), type);
}

double dt_float_spacing(double value, struct dt_type type) {
    const struct dt_float_format format = dt_float_format(type);
    const int least = 1 - format.bias;
    return ldexp(1, (value == 0 ? least : DT_MAX(ilogb(value), least)) - format.fraction_bits);
}
