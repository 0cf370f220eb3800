#include "core/families/vector.h"
#include "oracle/compare.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <string.h>

#define ARGUMENT(type) "{'op':'argument','type':'" type "'},"
#define SHUFFLE(mask) "{'op':'vector.shuffle','of':[0,0],'mask':[" mask "],'type':'vector<2xi8>'}"
#define PAIR ARGUMENT("vector<2xi8>")
#define READ(mask, in_bounds)                     \
    "{'op':'vector.transfer_read','of':[0,1" mask \
    "],'indices':[0],'map':[0],'in_bounds':[" in_bounds "],'type':'vector<3xi8>'}"
#define SHORT_ROW ARGUMENT("tensor<2xi8>") ARGUMENT("i8")
#define FIRST_TWO "{'op':'vector.constant_mask','sizes':[2],'type':'vector<3xi1>'},"
#define JOIN "{'op':'vector.bitcast','of':[0],'type':'vector<1xi16>'}"
#define PERMUTE(units) \
    "{'op':'permute','of':[0],'unit_bits':[4],'units':[" units "],'type':'vector<1xi16>'}"

static struct dt_trial judge(const char *ops, const char *key, const char *program) {
    return test_judge(dt_arena_printf(test_arena(), "{'family':'vector','ops':[%s]}", ops),
                      dt_arena_printf(test_arena(), "{'program':{'%s':[%s]}}", key, program));
}

/* Each note ends with the elements of the result. */
static void the_reference_gives_the_known_answers(void **state) {
    (void)state;
    FILE *file = fopen(DT_SOURCE_FOLDER "/corpus/vector/known-answers.jsonl", "r");
    assert_non_null(file);
    size_t count = 0;
    for (char line[2048]; fgets(line, sizeof line, file); count++) {
        const char *values = strstr(line, "gives ") + strlen("gives ");
        const struct dt_vector_case *vector = (const struct dt_vector_case *)test_case(line);
        const char *answer = dt_arena_printf(
            test_arena(), "{'program':{'ops':[{'op':'arith.constant','values':%.*s,'type':'%s'}]}}",
            (int)strcspn(values, "\""), values,
            dt_vector_type_name(&vector->ops[vector->count - 1].type, false).text);
        const struct dt_trial trial =
            dt_judge(&vector->head, (struct dt_answer[]){test_answer(&vector->head, answer)},
                     &(struct dt_terms){0}, test_arena());
        if (trial.verdict.outcome != DT_AGREE) fail_msg("%s: %s", line, trial.verdict.detail);
    }
    fclose(file);
    assert_int_equal(count, 16);
}

static void programs_are_judged_by_where_each_element_came_from(void **state) {
    (void)state;
    static const struct {
        const char *ops, *program;
        enum dt_outcome outcome;
        const char *detail;
    } rows[] = {
        {PAIR SHUFFLE("1,0"), PAIR SHUFFLE("3,2"), DT_AGREE, ""},
        {PAIR SHUFFLE("1,0"), PAIR SHUFFLE("1,1"), DT_WRONG_VALUE,
         "result[1] is %0[1], and should be %0[0]"},
        {PAIR SHUFFLE("1,-1"), PAIR SHUFFLE("1,0"), DT_AGREE, ""},
        {PAIR SHUFFLE("1,0"), PAIR SHUFFLE("1,-1"), DT_NEW_POISON, "result[1] is undefined"},
        {PAIR SHUFFLE("1,0"), PAIR SHUFFLE("1,4"), DT_UNDEFINED, "past its operands"},
        {PAIR SHUFFLE("1,0"), ARGUMENT("vector<3xi8>") SHUFFLE("1,0"), DT_UNDEFINED,
         "not the case's"},
        {PAIR SHUFFLE("1,0"), "", DT_UNDEFINED, "needs an operation"},
        {PAIR SHUFFLE("0,1"), PAIR JOIN, DT_WRONG_VALUE, "the result is vector<1xi16>"},
        {PAIR JOIN, PAIR PERMUTE("0,1,2,3"), DT_AGREE, ""},
        {PAIR JOIN, PAIR PERMUTE("0,1,3,2"), DT_WRONG_VALUE,
         "is %0[0]:%0[1]<7:4>:%0[1]<3:0>, and should be %0[0]:%0[1]"},
        {PAIR SHUFFLE("0,-1") ",{'op':'vector.bitcast','of':[1],'type':'vector<1xi16>'}",
         PAIR PERMUTE("-1"), DT_AGREE, ""},
        {SHORT_ROW READ("", "0"), SHORT_ROW READ("", "1"), DT_OUT_OF_BOUNDS, "leaves its tensor"},
        {SHORT_ROW READ("", "0"), SHORT_ROW FIRST_TWO READ(",2", "1"), DT_AGREE, ""},
        {SHORT_ROW READ("", "1"), SHORT_ROW READ("", "0"), DT_UNSUPPORTED, "out of bounds"},
        {SHORT_ROW ARGUMENT("vector<3xi1>") READ(",2", "0"), SHORT_ROW READ("", "0"),
         DT_UNSUPPORTED, "mask that is not known"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_verdict verdict = judge(rows[i].ops, "ops", rows[i].program).verdict;
        if (verdict.outcome != rows[i].outcome) fail_msg("row %zu: %s", i, verdict.detail);
        assert_contains(verdict.detail, rows[i].detail);
    }
}

static void only_a_mask_that_is_not_given_excuses_a_refusal(void **state) {
    (void)state;
#define MASKED(mask) "{'family':'vector','ops':[" SHORT_ROW mask READ(",2", "0") "]}"
    const char *refusal = "{'refused':'no'}";
    assert_int_equal(test_judge(MASKED(ARGUMENT("vector<3xi1>")), refusal).verdict.outcome,
                     DT_REFUSED);
    assert_int_equal(test_judge(MASKED(FIRST_TWO), refusal).verdict.outcome, DT_REFUSED_LEGAL);
}

static void a_wrong_lane_leaves_a_picture(void **state) {
    (void)state;
    const struct dt_trial trial = judge(PAIR SHUFFLE("1,0"), "ops", PAIR SHUFFLE("1,1"));
    const struct dt_comparison *picture = trial.comparison;
    assert_int_equal(picture->first_wrong, 1);
    assert_string_equal(picture->name_source(&trial, dt_runs_source(&picture->expected, 1)),
                        "%0[0]");
    assert_string_equal(picture->name_source(&trial, dt_runs_source(&picture->actual, 1)), "%0[1]");
}

static void a_fault_counts_only_if_every_run_shows_it(void **state) {
    (void)state;
#define CONSTANT "{'op':'arith.constant','values':[1,2],'type':'vector<2xi8>'}"
#define RIGHT "{'shape':[2],'elements':[1,2]}"
#define WRONG "{'shape':[2],'elements':[1,3]}"
    assert_int_equal(judge(CONSTANT, "runs", RIGHT "," RIGHT).verdict.outcome, DT_AGREE);
    assert_int_equal(judge(CONSTANT, "runs", RIGHT "," WRONG).verdict.outcome, DT_UNSUPPORTED);
    assert_int_equal(judge(CONSTANT, "runs", WRONG "," RIGHT).verdict.outcome, DT_UNSUPPORTED);
    assert_string_equal(judge(CONSTANT, "runs", WRONG "," WRONG).verdict.detail,
                        "when run, result[1] is 0x3, and should be 0x2");
    assert_string_equal(judge(CONSTANT, "runs", "{'shape':[1],'elements':[1]}").verdict.cause,
                        "shape");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_gives_the_known_answers),
        cmocka_unit_test(programs_are_judged_by_where_each_element_came_from),
        cmocka_unit_test(only_a_mask_that_is_not_given_excuses_a_refusal),
        cmocka_unit_test(a_wrong_lane_leaves_a_picture),
        cmocka_unit_test(a_fault_counts_only_if_every_run_shows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
