/* Real bugs of MLIR 22, found through the real commands with no case written for them. */
#include "tests/support/shell.h"

static void finds_that_rank_3_tdm_loads_are_encoded_wrongly(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write(
        "scope.json",
        test_json("{'keys':{'tile':{'max':8},'shape':{'max':64},'strides':null,'dynamic':null}}"));
    test_expect(
        1, "difftest fuzz --family tdm --target mlir-22 --scope scope.json --seed 1 --cases 60");
    const json_t *finding =
        test_last_json(test_expect(0, "difftest list --json | grep missing-data"));
    assert_int_equal(json_array_size(json_object_get(json_object_get(finding, "case"), "tile")), 3);
    assert_contains(test_expect(0, "difftest show %s", test_text(finding, "id")),
                    "LDS byte 0 gets zero; it should get global byte 0");
}

static void a_function_of_another_dialect_costs_only_itself(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("lit.mlir", "func.func @theirs(%x: i8) -> i8 {\n"
                           "  %y = \"their.op\"(%x) ({}) : (i8) -> i8\n  return %y : i8\n}\n"
                           "func.func @ours(%x: i8) -> i8 {\n"
                           "  %y = arith.subi %x, %x : i8\n  return %y : i8\n}\n");
    const char *lines = test_expect(0, "difftest run lit.mlir");
    assert_contains(lines, "lit.mlir:1: @theirs: unsupported: their.op");
    assert_contains(lines, "lit.mlir:5: @ours: agree");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(finds_that_rank_3_tdm_loads_are_encoded_wrongly),
        FRESH_TEST(a_function_of_another_dialect_costs_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
