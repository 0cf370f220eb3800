#include "core/draft.h"
#include "reports/summary.h"
#include "tests/support/support.h"

static const char *totals_of(struct dt_tally *tally) {
    struct dt_draft draft;
    dt_put_totals(dt_draft_open(&draft), tally);
    dt_tally_free(tally);
    return dt_draft_close(&draft, test_arena());
}

static void rare_causes_share_a_line(void **state) {
    (void)state;
    struct dt_tally tally = {0};
    for (uint64_t i = 1; i <= 23; i++)
        dt_tally_add(&tally, DT_FAMILY_function, DT_TALLY_UNSUPPORTED,
                     dt_arena_printf(test_arena(), "cause %" PRIu64, i), i);
    const char *text = totals_of(&tally);
    assert_int_equal(test_count(text, "function: cause"), 20);
    assert_contains(text, " 4  function: cause 4\n");
    assert_contains(text, " 6  function: 3 rarer ones");
}

#define ARGUMENT "{'op':'argument','type':'vector<2x2xi8>'}"
#define TRANSPOSE ",{'op':'vector.transpose','of':[0],'permutation':[1,0],'type':'vector<2x2xi8>'}"
#define TWICE ",{'op':'vector.transpose','of':[1],'permutation':[1,0],'type':'vector<2x2xi8>'}"

static void an_unchanged_vector_case_is_counted_apart(void **state) {
    (void)state;
    struct dt_target *mlir = test_target("mlir-22");
    struct dt_tally tally = {0};
    static const char *const cases[] = {"'ops':[" ARGUMENT TRANSPOSE "]",
                                        "'ops':[" ARGUMENT TRANSPOSE TWICE "]"};
    for (size_t i = 0; i < DT_COUNT(cases); i++) {
        const struct dt_trial trial = test_try(mlir, test_case(test_case_json("vector", cases[i])));
        assert_int_equal(trial.is_unchanged, i == 0);
        dt_tally_trial(&tally, &trial);
    }
    assert_string_equal(totals_of(&tally), "2 cases: 2 agree\n"
                                           "agree, but were left unchanged and so tested nothing:\n"
                                           "         1  vector\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rare_causes_share_a_line),
        cmocka_unit_test(an_unchanged_vector_case_is_counted_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
