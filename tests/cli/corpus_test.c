#include "tests/support/shell.h"

#include <string.h>

/* A memory error in a compiler does not kill it every time, so a few crashes may stay away. */
static void replay_on(const char *target) {
    test_target(target);
    const json_t *lines = test_json_lines(
        test_shell("difftest run \"$SOURCE/corpus\" --expected --json --target %s", target).output);
    size_t missing_crashes = 0;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (!json_is_true(json_object_get(line, "fails"))) continue;
        if (strcmp(json_string_value(json_object_get(line, "expected")), "crash") != 0)
            fail_msg("%s", json_dumps(line, 0));
        missing_crashes++;
    }
    assert_true(json_array_size(lines) >= 30);
    assert_in_range(missing_crashes, 0, 2);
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
