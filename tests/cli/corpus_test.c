#include "tests/support/shell.h"

static void replay_on(const char *target) {
    test_target(target);
    const char *lines =
        test_expect(0, "difftest run \"$SOURCE/corpus\" --expected --target %s", target);
    assert_contains(lines, "(as expected)");
}

static void every_case_passes_on_the_engine(void **state) {
    (void)state;
    assert_contains(test_expect(0, "difftest run \"$SOURCE/corpus\""), "(as expected)");
}

static void mlir_16_does_as_expected(void **state) {
    (void)state;
    replay_on("mlir-16");
}

static void mlir_19_does_as_expected(void **state) {
    (void)state;
    replay_on("mlir-19");
}

static void mlir_22_does_as_expected(void **state) {
    (void)state;
    replay_on("mlir-22");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_passes_on_the_engine),
        cmocka_unit_test(mlir_16_does_as_expected),
        cmocka_unit_test(mlir_19_does_as_expected),
        cmocka_unit_test(mlir_22_does_as_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
