/* examples/linked, built against an installed difftest: as it is, and with bugs planted. */
#include "tests/libfuzzer/fuzzers.h"

#define FUZZ "own/build/tile_loads_fuzzer --scope=own/scope.json --db=own.db -seed=1 -verbosity=0 "
#define SERVER "--target 'exec:own/build/tile_loads_fuzzer --serve' --scope own/scope.json "
#define BUILD_IT                                                                            \
    "CC=clang CXX=clang++ cmake -S own -B own/build -DCMAKE_PREFIX_PATH=$PWD/usr && cmake " \
    "--build own/build"

static void copy_example(void **state) {
    test_needs_fuzzers(state);
    test_expect(
        0, "cmake --install $BUILD --prefix usr && cp -r usr/share/difftest/examples/linked own");
}

static void build_with(void **state, const char *edit) {
    copy_example(state);
    test_expect(0, "sed -i '%s' own/lowering.c && " BUILD_IT, edit);
}

static void the_example_is_right(void **state) {
    build_with(state, "");
    assert_contains(test_expect(0, FUZZ "--cases=5000 2>&1"), " 0 divergent");
    const json_t *summary =
        test_last_json(test_expect(0, "difftest fuzz " SERVER "--seed 1 --cases 1000 --json"));
    assert_true(test_number(json_object_get(summary, "verdicts"), "agree") > 100);
}

static void a_planted_miscompile_is_found(void **state) {
    build_with(state, "s|column + slack / ELEMENT_BYTES|column|");
    test_expect(0, "! " FUZZ "--cases=20000");
    assert_contains(test_expect(0, "difftest list --db own.db"), "tile-loads");
    test_expect(1, "difftest replay --db own.db " SERVER);
    test_expect(1, "difftest run crash-* " SERVER);
    test_expect(0, "difftest run crash-* --scope own/scope.json");
}

static void a_sanitizer_report_is_a_shrunk_crash(void **state) {
    build_with(state, "s|.*const json_int_t x = .*|& char few[8] = {0}; char *volatile at = few; "
                      "at[request->rows > 20 ? 8 : 0] = 1;|");
    test_expect(0, "! " FUZZ "--cases=20000");
    const char *finding = test_expect(
        0, "difftest show $(difftest list --db own.db --json | cut -d'\"' -f4) --db own.db --json");
    assert_contains(finding, "\"verdict\":\"crash\"");
    assert_contains(finding, "\"shape\":[21,1]");
    assert_contains(finding, "AddressSanitizer: stack-buffer-overflow");
    assert_contains(finding, "lowering.c:");
    test_expect(1, "difftest replay --db own.db " SERVER);

    /* The engine has no crash to find, so this program stands in for its fuzz target. */
    const json_t *summary = test_last_json(test_expect(
        1, "cp $BUILD/difftest . && cp own/build/tile_loads_fuzzer difftest-fuzz-block && "
           "./difftest fuzz --guided --family block --scope own/scope.json --name tile-loads --db "
           "own.db --seed 1 --cases 30 --json"));
    assert_int_equal(test_number(summary, "cases"), 30);
    assert_true(test_number(json_object_get(summary, "verdicts"), "crash") > 1);
}

static void a_hang_is_a_timeout(void **state) {
    build_with(state, "s|.*const json_int_t x = .*|& for (volatile bool spins = true; spins;) {}|");
    test_expect(0, "! " FUZZ "--cases=20000 --timeout=0.2");
    assert_contains(test_expect(0, "difftest list --db own.db"), "timeout");
}

static void a_lowering_may_be_cxx(void **state) {
    copy_example(state);
    test_write("own/lowering.cpp",
               "#include <difftest.h>\n#include <string>\n"
               "void difftest_lower(const char *, FILE *answer) {\n"
               "    fputs(std::string(R\"({\"program\":{\"loads\":[]}})\").c_str(), answer);\n}\n");
    test_expect(0, "sed -i 's/ C)/ CXX)/; s/lowering.c/&pp/' own/CMakeLists.txt && " BUILD_IT);
    assert_contains(test_expect(1, FUZZ "--cases=50 --keep-going 2>&1"), ": block tile-loads ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_is_right),
        cmocka_unit_test(a_planted_miscompile_is_found),
        cmocka_unit_test(a_sanitizer_report_is_a_shrunk_crash),
        cmocka_unit_test(a_hang_is_a_timeout),
        cmocka_unit_test(a_lowering_may_be_cxx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
