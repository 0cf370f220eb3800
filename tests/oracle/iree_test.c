/* IREE writes its functions in a dialect of its own. */
#include "core/families/function.h"
#include "tests/support/support.h"

#define MODULE(operation)                                                                     \
    "\"builtin.module\"() ({\n"                                                               \
    "\"util.func\"() <{function_type = (i8) -> i8, sym_name = \"f\"}> ({\n^bb0(%x: i8):\n"    \
    "%y = \"util.call\"(%x) <{callee = @g}> : (i8) -> i8\n\"util.return\"(%y) : (i8) -> ()\n" \
    "}) : () -> ()\n"                                                                         \
    "\"util.func\"() <{function_type = (i8) -> i8, sym_name = \"g\"}> ({\n^bb0(%a: i8):\n"    \
    "%b = \"arith." operation "\"(%a, %a) : (i8, i8) -> i8\n"                                 \
    "\"util.return\"(%b) : (i8) -> ()\n}) : () -> ()\n}) : () -> ()\n"

static enum dt_outcome outcome_of(const char *output) {
    static const struct dt_function_case asked = {
        {&dt_function_family}, MODULE("andi"), "f", "cse"};
    const struct dt_function_program program = {output, asked.ir};
    const struct dt_answer answer = dt_lowered(&program);
    return dt_judge(&asked.head, &answer, &(struct dt_terms){0}, test_arena()).verdict.outcome;
}

static void calls_and_returns_of_util_are_followed(void **state) {
    (void)state;
    assert_int_equal(outcome_of(MODULE("ori")), DT_AGREE);
    assert_int_equal(outcome_of(MODULE("xori")), DT_WRONG_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_and_returns_of_util_are_followed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
