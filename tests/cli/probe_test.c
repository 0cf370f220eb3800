/* `replay --for`: one signature, and the exit statuses that each tool wants. */
#include "tests/support/shell.h"

static const char *store_one(const char *file, const char *options) {
    const json_t *line =
        test_last_json(test_expect(1, "difftest run %s %s --db difftest.db --json", file, options));
    return test_text(line, "id");
}

static void each_tool_gets_its_own_statuses(void **state) {
    (void)state;
    test_write("bug.json",
               test_json("{'family':'gather','type':'i8','tile':[32,128],'threads':256}"));
    test_write("fine.json", test_json("{'family':'gather','type':'i8','tile':[3,16]}"));
    test_write("broken.json", "{");
    const char *id = store_one("bug.json", "--target fault:gather-01");
    static const struct {
        const char *options;
        int bisect, cvise, reduce;
    } rows[] = {
        {"", 1, 0, 1},
        {"--target engine", 0, 1, 0},
        {"--target 'exec:echo nonsense'", 125, 1, 0},
        {"--target exec:/no/such/compiler", 125, 1, 0},
        {"--input bug.json", 1, 0, 1},
        {"--input fine.json", 0, 1, 0},
        {"--input broken.json", 125, 1, 0},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        test_expect(rows[i].bisect, "difftest replay %s --for bisect %s", id, rows[i].options);
        test_expect(rows[i].cvise, "difftest replay %s --for cvise %s", id, rows[i].options);
        test_expect(rows[i].reduce, "difftest replay %s --for mlir-reduce %s", id, rows[i].options);
    }
    assert_contains(test_expect(0, "difftest list --json"), "\"state\":\"new\"");
}

static void a_reducer_is_not_led_off_to_another_bug(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("cast.mlir", "func.func @f(%x: index, %y: index) -> index {\n"
                            "  %a = arith.index_cast %x : index to i8\n"
                            "  %b = arith.index_cast %a : i8 to index\n"
                            "  %c = arith.xori %b, %y : index\n"
                            "  return %c : index\n}\n");
    test_write("flags.mlir", "func.func @f(%x: i8) -> i8 {\n"
                             "  %k = arith.constant 100 : i8\n"
                             "  %a = arith.addi %x, %k overflow<nsw> : i8\n"
                             "  %b = arith.addi %a, %k overflow<nsw> : i8\n"
                             "  return %b : i8\n}\n");
    const char *id = store_one("cast.mlir", "--target mlir-22");
    test_expect(0, "difftest replay %s --for cvise --input cast.mlir", id);
    assert_contains(test_expect(1, "difftest run flags.mlir --target mlir-22"), "new-poison");
    test_expect(1, "difftest replay %s --for cvise --input flags.mlir", id);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(each_tool_gets_its_own_statuses),
        FRESH_TEST(a_reducer_is_not_led_off_to_another_bug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
