/* .clusterfuzzlite/build.sh, run as ClusterFuzzLite runs it, though outside its image. */
#include "tests/libfuzzer/fuzzers.h"

static void check_target(const char *kind, const char *name) {
    const char *target = dt_arena_printf(test_arena(), "out/difftest-%s-%s", kind, name);
    test_expect(0,
                "rm -rf seeds && mkdir seeds && cmake -E chdir seeds cmake -E tar xf "
                "../%s_seed_corpus.zip && "
                "[ $(ls seeds | wc -l) -ge 10 ] && %s seeds -runs=0 && ! ldd %s | grep -e jansson "
                "-e sqlite",
                target, target, target);
}

static void build_sh_leaves_targets_and_seeds(void **state) {
    test_needs_fuzzers(state);
    test_expect(
        0,
        "export OUT=$PWD/out && cd $SOURCE && CC=clang CFLAGS='-fsanitize=address,fuzzer-no-link' "
        "LIB_FUZZING_ENGINE='-fsanitize=fuzzer -Wl,--defsym=given_engine=0' "
        ".clusterfuzzlite/build.sh");
    test_expect(0, "nm out/difftest-fuzz-tdm >symbols && grep -q given_engine symbols && grep -q "
                   "__asan_init symbols");
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++)
        check_target("fuzz", dt_families[id]->name);
    check_target("read", "cases");
    check_target("read", "answers");
    check_target("read", "mlir");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(build_sh_leaves_targets_and_seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
