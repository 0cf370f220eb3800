/* A short, seeded run of the fuzz targets for difftest's own readers. */
#include "tests/libfuzzer/fuzzers.h"

static void the_readers_survive_mutated_seeds(void **state) {
    static const char *const readers[] = {"cases", "answers", "mlir"};
    test_needs_fuzzers(state);
    test_expect(0, "$SOURCE/fuzz/libfuzzer/make-seeds $BUILD seeds");
    for (size_t i = 0; i < DT_COUNT(readers); i++) {
        const char *name = dt_arena_printf(test_arena(), "difftest-read-%s", readers[i]);
        test_expect(0, "[ $(ls seeds/%s | wc -l) -ge 20 ]", name);
        /* Addresses differ between runs, and would steer the mutations through comparisons. */
        assert_contains(
            test_expect(0,
                        "%s seeds/%s -seed=1 -runs=5000 -use_cmp=0 -print_funcs=0 2>log; "
                        "status=$?; tail -n 40 log; exit $status",
                        name, name),
            "Done 5000 runs");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_readers_survive_mutated_seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
