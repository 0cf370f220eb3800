#include "fuzz/choices.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static void gives_the_published_sequence(void **state) {
    (void)state;
    static const uint32_t wanted[] = {0xa15c02b7, 0x7b47f409, 0xba1d3330,
                                      0x83d2f293, 0xbfa4784b, 0xcbed606e};
    struct dt_pcg pcg = dt_pcg_seeded(42, 54);
    for (size_t i = 0; i < DT_COUNT(wanted); i++)
        assert_int_equal(dt_pcg_next(&pcg), wanted[i]);
}

/* Bounds past 2^31 discard up to half of all outputs. */
static void agrees_with_the_authors_library(void **state) {
    (void)state;
    test_write("theirs.cpp", "#include <cstdio>\n#include <pcg_random.hpp>\n"
                             "int main() {\n"
                             "    for (uint64_t i = 0; i < 200; i++) {\n"
                             "        pcg32 pcg(i * 0x9e3779b97f4a7c15u, i * i);\n"
                             "        for (uint32_t bound : {1u, 6u, 1000u, 0x80000001u, ~0u})\n"
                             "            printf(\"%u\\n\", pcg(bound));\n"
                             "    }\n"
                             "}\n");
    char *text = (char *)test_expect(0, "c++ theirs.cpp -o theirs && ./theirs");
    static const uint32_t bounds[] = {1, 6, 1000, 0x80000001, UINT32_MAX};
    for (uint64_t i = 0; i < 200; i++) {
        struct dt_pcg pcg = dt_pcg_seeded(i * UINT64_C(0x9e3779b97f4a7c15), i * i);
        for (size_t k = 0; k < DT_COUNT(bounds); k++)
            assert_int_equal(dt_pcg_below(&pcg, bounds[k]), strtoul(text, &text, 10));
    }
}

static void a_counter_reaches_every_point_once(void **state) {
    (void)state;
    uint32_t seen = 0;
    for (uint64_t counter = 0; counter < 12; counter++) {
        struct dt_choices choices = dt_choices_counting(counter);
        const uint64_t row = dt_draw(&choices, 3);
        seen |= UINT32_C(1) << (row * 4 + dt_draw(&choices, 4));
        assert_int_equal(choices.span, 12);
    }
    assert_int_equal(seen, 0xfff);
}

static void bytes_run_out_as_zeros(void **state) {
    (void)state;
    struct dt_choices choices = dt_choices_from_bytes((const uint8_t[]){7, 0x34, 0x12}, 3);
    assert_int_equal(dt_draw(&choices, 5), 2);
    assert_int_equal(dt_draw(&choices, 1), 0);
    assert_int_equal(dt_draw(&choices, 65536), 0x1234);
    assert_int_equal(dt_between(&choices, 9, 99), 9);
    assert_false(dt_chance(&choices, 9, 10));
}

static uint64_t stretch_bits(uint64_t number) {
    struct dt_choices choices = dt_choices_seeded(5, number), storage;
    return dt_draw_bits(dt_stretch(&choices, 8, &storage));
}

static void a_stretch_holds_for_its_length(void **state) {
    (void)state;
    assert_int_equal(stretch_bits(8), stretch_bits(15));
    assert_int_not_equal(stretch_bits(15), stretch_bits(16));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_published_sequence),
        cmocka_unit_test(agrees_with_the_authors_library),
        cmocka_unit_test(a_counter_reaches_every_point_once),
        cmocka_unit_test(bytes_run_out_as_zeros),
        cmocka_unit_test(a_stretch_holds_for_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
