/* `fuzz --from` on a kernel, which Triton has to put in generic form first. */
#include "tests/support/shell.h"

static void mutants_of_a_kernel_are_compiled_and_judged(void **state) {
    (void)state;
    test_triton_python();
    test_write("fill.ttir",
               "module {\n  tt.func public @fill(%out: !tt.ptr<i32>, %n: i32) {\n"
               "    %i = tt.make_range {start = 0 : i32, end = 64 : i32} : tensor<64xi32>\n"
               "    %ns = tt.splat %n : i32 -> tensor<64xi32>\n"
               "    %x = arith.xori %i, %ns : tensor<64xi32>\n"
               "    %outs = tt.splat %out : !tt.ptr<i32> -> tensor<64x!tt.ptr<i32>>\n"
               "    %to = tt.addptr %outs, %i : tensor<64x!tt.ptr<i32>>, tensor<64xi32>\n"
               "    tt.store %to, %x : tensor<64x!tt.ptr<i32>>\n    tt.return\n  }\n}\n");
    const char *mutants = test_expect(
        0, "difftest gen --from fill.ttir --target triton:$TRITON_PYTHON --seed 1 --cases 100");
    assert_contains(mutants, "tensor<128xi32>");
    assert_contains(mutants, "arith.andi");
    const json_t *summary = test_last_json(
        test_expect(0, "PATH=$(dirname $TRITON_PYTHON):$PATH "
                       "difftest fuzz --from . --seed 1 --cases 12 --jobs 2 --json"));
    assert_string_equal(test_text(summary, "target"), "triton-3.6");
    assert_in_range(test_number(summary, "judged"), 7, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {FRESH_TEST(mutants_of_a_kernel_are_compiled_and_judged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
