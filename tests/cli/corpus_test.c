#include "tests/support/shell.h"

#include <string.h>

/* A memory error in a compiler does not kill it every time, so a crash gets a few more tries. */
static bool crashes_again(const char *target, const json_t *line) {
    enum { MORE_TRIES = 4 };
    for (int tries = 0; tries < MORE_TRIES; tries++)
        if (test_shell("sed -n %lldp '%s' | difftest run - --expected --target %s",
                       test_number(line, "line"), test_text(line, "file"), target)
                .status == 0)
            return true;
    return false;
}

static void replay_on(const char *target) {
    test_target(target);
    const json_t *lines = test_json_lines(
        test_shell("difftest run \"$SOURCE/corpus\" --expected --json --target %s", target).output);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (!json_is_true(json_object_get(line, "fails"))) continue;
        if (strcmp(test_text(line, "expected"), "crash") != 0 || !crashes_again(target, line))
            fail_msg("%s", json_dumps(line, 0));
    }
    assert_true(json_array_size(lines) >= 30);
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
