#include "tests/reports/findings.h"

static void a_miscompile_is_read_again(void **state) {
    (void)state;
    test_need("command -v mlir-opt-22");
    test_write("case.json",
               test_json("{'family':'vector','ops':[{'op':'argument','type':'vector<2x1xi8>'},"
                         "{'op':'vector.broadcast','of':[0],'type':'vector<2x2x1xi8>'},"
                         "{'op':'vector.shape_cast','of':[1],'type':'vector<2x2xi8>'}]}"));
    test_expect(1, "difftest run case.json --target mlir-22 --db difftest.db");
    const char *text = test_expect(
        0, "difftest show " ID_OF("vector") " --reproducer -o bug.mlir"
                                            " && mlir-opt-22 bug.mlir >/dev/null && cat bug.mlir");
    assert_ptr_equal(
        strstr(text, "// RUN: mlir-opt-22 %s --pass-pipeline='builtin.module(canonicalize)'\n"),
        text);
    assert_contains(text, "%0[0,0]   %0[1,0]  |  %0[0,0]   %0[0,0]*\n");
    assert_contains(test_expect(1, "difftest run bug.mlir --target mlir-22"), "wrong-value");
}

static void stored_text_adds_no_directive_and_no_stored_path_runs(void **state) {
    (void)state;
    test_need("command -v mlir-opt-22");
    store_fold_finding();
    make_texts_hostile();
    test_write("tool", "#!/bin/sh\ntouch ran\n");
    test_query("difftest.db", "UPDATE finding_records SET target_spec = 'mlir:./tool'");
    const char *text = test_expect(
        0, "chmod +x tool; difftest show " ID_OF(
               "fold") " --reproducer >bug.mlir && "
                       "mlir-opt-22 bug.mlir >/dev/null && test ! -e ran && cat bug.mlir");
    assert_int_equal(test_count(text, "RUN:"), 1);
    assert_null(strstr(text, "---"));
    assert_null(strpbrk(text, "\033\r"));
    assert_contains(text, "// expected result 0: ");
    assert_contains(text, "// actual result 0: ");
    assert_contains(test_expect(1, "difftest run bug.mlir --target fault:fold-02"),
                    "1 case: 1 wrong");
}

static void a_hardware_case_travels_as_a_comment(void **state) {
    (void)state;
    test_need("command -v mlir-opt-22");
    test_write("case.json", test_json("{'family':'tdm','type':'i8','tile':[65536]}"));
    test_expect(1, "difftest run case.json --target mlir-22 --db difftest.db");
    const char *text = test_expect(
        0, "difftest show " ID_OF("tdm") " --reproducer -o bug.mlir"
                                         " && mlir-opt-22 bug.mlir >/dev/null && cat bug.mlir");
    assert_contains(text, "\n// difftest-case: {\"family\":\"tdm\",");
    assert_contains(text, "amdgpu.tensor_load_to_lds");
    assert_contains(test_expect(1, "difftest run bug.mlir --target mlir-22"), "accepted-illegal");
}

static void what_mlir_cannot_express_is_an_error(void **state) {
    (void)state;
    test_need("command -v mlir-opt-22");
    store_answer(DMA_CASE, DMA_ANSWER);
    const struct test_result result =
        test_shell("difftest show " ID_OF("dma") " --reproducer -o bug.mlir");
    assert_int_equal(result.status, 2);
    assert_contains(result.errors, "no reproducer: MLIR has no lowering for this family");
    test_expect(1, "test -e bug.mlir");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_miscompile_is_read_again),
        FRESH_TEST(stored_text_adds_no_directive_and_no_stored_path_runs),
        FRESH_TEST(a_hardware_case_travels_as_a_comment),
        FRESH_TEST(what_mlir_cannot_express_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
