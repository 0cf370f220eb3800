#include "tests/host/host.h"

#include "lowering/mlir/adapter.h"
#include "tests/support/support.h"

enum { PROGRAMS = 300 };

static void the_host_shows_what_the_interpreter_does(void **state) {
    (void)state;
    const struct dt_mlir_target *mlir = (const struct dt_mlir_target *)test_target("mlir-22");
    struct host_tally tally = {0};
    struct dt_error error;
    if (!host_check(&mlir->tool, 1, 0, PROGRAMS, &tally, stderr, &error))
        fail_msg("%s", error.text);
    dt_arena_free(&tally.arena);
    assert_int_equal(tally.disagreements, 0);
    assert_in_range(tally.programs, PROGRAMS * 8 / 10, PROGRAMS);
    assert_in_range(tally.reached.count, 200, SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_host_shows_what_the_interpreter_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
