#include "core/floats.h"

#include "tests/support/support.h"

#include <math.h>
#include <string.h>

static const char *const small_formats[] = {
    "f4E2M1FN",      "f6E2M3FN", "f6E3M2FN",   "f8E3M4",    "f8E4M3", "f8E4M3FN", "f8E4M3FNUZ",
    "f8E4M3B11FNUZ", "f8E5M2",   "f8E5M2FNUZ", "f8E8M0FNU", "f16",    "bf16"};

static struct dt_type type_named(const char *name) {
    struct dt_type type;
    assert_true(dt_type_parse(name, strlen(name), &type));
    return type;
}

static void every_number_of_a_small_format_comes_back(void **state) {
    (void)state;
    for (size_t i = 0; i < DT_COUNT(small_formats); i++) {
        const struct dt_type type = type_named(small_formats[i]);
        for (uint64_t bits = 0; bits >> type.bits == 0; bits++)
            for (enum dt_rounding mode = 0; mode <= DT_TO_NEAREST_AWAY; mode++) {
                const double value = dt_float_value(bits, type);
                const uint64_t back = dt_float_round(value, type, mode);
                if (isnan(value) ? !isnan(dt_float_value(back, type)) : back != bits)
                    fail_msg("%s: %#" PRIx64 " comes back as %#" PRIx64, small_formats[i], bits,
                             back);
            }
    }
}

static void a_tie_goes_where_its_mode_says(void **state) {
    (void)state;
    for (size_t i = 0; i < DT_COUNT(small_formats); i++) {
        const struct dt_type type = type_named(small_formats[i]);
        const bool has_even = dt_float_format(type).fraction_bits > 0;
        for (uint64_t bits = 0; dt_float_value(bits, type) < dt_float_largest(type); bits++) {
            const double tie = (dt_float_value(bits, type) + dt_float_value(bits + 1, type)) / 2;
            assert_int_equal(dt_float_round(tie, type, DT_DOWNWARD), bits);
            assert_int_equal(dt_float_round(tie, type, DT_TOWARD_ZERO), bits);
            assert_int_equal(dt_float_round(tie, type, DT_UPWARD), bits + 1);
            assert_int_equal(dt_float_round(tie, type, DT_TO_NEAREST_AWAY), bits + 1);
            assert_int_equal(dt_float_bits(nextafter(tie, 0), type), bits);
            if (has_even) assert_int_equal(dt_float_bits(tie, type), bits + bits % 2);
        }
    }
}

static void formats_have_their_published_ranges(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double second, largest; /* the value of the bits 1 */
        uint64_t one, overflow;
    } rows[] = {
        {"f4E2M1FN", 0.5, 6, 0x2, 0x7},
        {"f6E2M3FN", 0.125, 7.5, 0x8, 0x1f},
        {"f6E3M2FN", 0.0625, 28, 0xc, 0x1f},
        {"f8E3M4", 0x1p-6, 15.5, 0x30, 0x70},
        {"f8E4M3", 0x1p-9, 240, 0x38, 0x78},
        {"f8E4M3FN", 0x1p-9, 448, 0x38, 0x7f},
        {"f8E4M3FNUZ", 0x1p-10, 240, 0x40, 0x80},
        {"f8E4M3B11FNUZ", 0x1p-13, 30, 0x58, 0x80},
        {"f8E5M2", 0x1p-16, 57344, 0x3c, 0x7c},
        {"f8E5M2FNUZ", 0x1p-17, 57344, 0x40, 0x80},
        {"f8E8M0FNU", 0x1p-126, 0x1p127, 0x7f, 0xff},
        {"f16", 0x1p-24, 65504, 0x3c00, 0x7c00},
        {"bf16", 0x1p-133, 0x1.fep127, 0x3f80, 0x7f80},
        {"f32", 0x1p-149, 0x1.fffffep127, 0x3f800000, 0x7f800000},
        {"f64", 0x1p-1074, 0x1.fffffffffffffp1023, 0x3ff0000000000000, 0x7ff0000000000000},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_type type = type_named(rows[i].name);
        assert_true(dt_float_value(1, type) == rows[i].second);
        assert_true(dt_float_largest(type) == rows[i].largest);
        assert_int_equal(dt_float_bits(1, type), rows[i].one);
        assert_int_equal(dt_float_bits(2.0L * rows[i].largest, type), rows[i].overflow);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_number_of_a_small_format_comes_back),
        cmocka_unit_test(a_tie_goes_where_its_mode_says),
        cmocka_unit_test(formats_have_their_published_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
