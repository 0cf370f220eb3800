/* Bugs as conditions: what accepting one covers, and what it does not. */
#include "tests/support/stores.h"

#include <string.h>

#define SPLAT_ID "130c58ccba02"

static const char *fuzz(int status, const char *fault, int seed, int cases, const char *options) {
    return test_expect(status, "difftest fuzz --name cc --target fault:%s --seed %d --cases %d %s",
                       fault, seed, cases, options);
}

static void accept_fault(const char *fault, int cases) {
    test_expect(0, "rm -f *.db");
    fuzz(1, fault, 1, cases, "--db learnt.db");
    test_expect(0, "difftest baseline --db learnt.db -o accepted");
}

static void one_accepted_bug_hides_no_other_of_its_signature(void **state) {
    (void)state;
    static const struct {
        const char *accepted, *other, *told;
    } pairs[] = {
        {"gather-07", "gather-04", "swizzle is set"},     /* other keys, other fields */
        {"dma-02", "dma-05", "it says \"a size is past"}, /* another refusal */
        {"splat-03", "splat-02", "operations differs"},   /* a wider bug */
        {"splat-02", "splat-03", "read is memref"},       /* a narrower one */
        {"tdm-01", "tdm-02", "strides >= 2^31"},
    };
    for (size_t i = 0; i < DT_COUNT(pairs); i++) {
        accept_fault(pairs[i].accepted, 3000);
        fuzz(0, pairs[i].accepted, 2, 600, "--baseline accepted --db same.db");
        const char *output = fuzz(1, pairs[i].other, 2, 600, "--baseline accepted --db other.db");
        assert_contains(output, "new bug ");
        assert_contains(output, pairs[i].told);
        test_expect(0, "sed 's/ when .*//' accepted >released");
        fuzz(0, pairs[i].other, 2, 600, "--baseline released --db whole.db");
    }
}

static void a_second_bug_shows_while_the_first_is_still_there(void **state) {
    (void)state;
    accept_fault("gather-07", 3000);
    test_write("cc", "while read -r line; do case $line in\n"
                     "  *'\"swizzle\":true'*) fault=04 ;; *) fault=07 ;; esac\n"
                     "  echo \"$line\" | difftest lower - --target fault:gather-$fault; done\n");
    test_write("cases", test_json("{'family':'gather','type':'i32','shape':[1,1],'tile':[2,33]}\n"
                                  "{'family':'gather','type':'i16','tile':[2,4],'swizzle':true}"));
    const json_t *lines = test_json_lines(test_expect(
        1, "difftest run cases --name cc --target 'exec:sh cc' --baseline accepted --json"));
    const json_t *first = json_array_get(lines, 0), *second = json_array_get(lines, 1);
    assert_string_equal(test_text(first, "id"), test_text(second, "id"));
    assert_true(json_is_false(json_object_get(first, "fails")));
    assert_true(json_is_true(json_object_get(second, "fails")));
}

static void a_rare_cause_of_an_accepted_bug_is_counted_with_it(void **state) {
    (void)state;
    /* With this seed, the rare hits have the same fields wrong as the common ones. */
    fuzz(1, "tdm-01", 2, 3000, "--db rare.db");
    test_expect(0, "difftest baseline --db rare.db -o accepted && grep -q read-outside accepted &&"
                   " grep -v read-outside accepted >less");
    fuzz(0, "tdm-01", 2, 3000, "--baseline less");
    /* A cause that comes often is heard of again. */
    accept_fault("tdm-04", 3000);
    test_expect(0, "grep -v read-outside accepted >less");
    assert_contains(fuzz(1, "tdm-04", 1, 3000, "--baseline less"), "out-of-bounds (read-outside)");
}

static void a_real_compiler_stays_green_with_the_next_seed(void **state) {
    (void)state;
    static const char gather[] = "difftest fuzz --target mlir-22 --family gather";
    test_target("mlir-22");
    test_expect(1, "%s --seed 1 --cases 400", gather);
    test_expect(0, "difftest baseline -o accepted && %s --seed 3 --cases 100 --baseline accepted",
                gather);
}

static void a_person_can_write_the_condition(void **state) {
    (void)state;
    static const struct {
        const char *when;
        int status;
    } rows[] = {{"when read is memref", 0},
                {"WHEN  count>=1\tAND read IS MemRef \r", 0},
                {"when read is tensor", 1},
                {"when read is memref and bits = 16", 1}};
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        test_write("accepted",
                   dt_arena_printf(test_arena(), SPLAT_ID " splat cc wrong-value wrong-data %s\n",
                                   rows[i].when));
        test_expect(0, "rm -f difftest.db");
        fuzz(rows[i].status, "splat-03", 1, 1000, "--baseline accepted");
    }
    test_write("accepted", "\n" SPLAT_ID " splat cc wrong-value wrong-data when strid > 1\n");
    assert_contains(fuzz(2, "splat-03", 1, 10, "--baseline accepted 2>&1"),
                    "accepted:2: when: unknown key \"strid\"");
}

static const char *bug_states(void) {
    return test_query("difftest.db", "SELECT DISTINCT condition LIKE '%memref%', state FROM bugs"
                                     " ORDER BY 1");
}

static void each_bug_of_a_finding_has_a_life_of_its_own(void **state) {
    (void)state;
    fuzz(1, "splat-03", 1, 1000, "");
    test_expect(0, "difftest mark " SPLAT_ID " known");
    fuzz(1, "splat-02", 1, 1000, "--jobs 2");
    assert_string_equal(bug_states(), "0|new 1|known");
    test_expect(0, "difftest show " SPLAT_ID " --json | jq -e '.state == \"new\" and"
                   " .case.read == \"tensor\"'");
    test_expect(0, "difftest replay --name cc --target fault:splat-03");
    assert_string_equal(bug_states(), "0|fixed 1|known");
    fuzz(0, "splat-03", 2, 1000, "");
    assert_contains(fuzz(1, "splat-02", 1, 1000, ""), "regressed bug ");
    test_expect(0, "for id in $(difftest list --json | jq -r '.bugs[] |"
                   " select(.state != \"known\").id'); do difftest mark $id ignored; done");
    assert_string_equal(bug_states(), "0|ignored 1|known");
    fuzz(0, "splat-02", 1, 1000, "");
}

static void tied_findings_are_one_bug_and_are_marked_together(void **state) {
    (void)state;
    static const char totals[] = "difftest report --format markdown | grep 'findings from'";
    static const char ids[] = "set -- $(difftest list | sed 1d | cut -c 1-12); ";
    fuzz(1, "tdm-06", 1, 2000, "");
    test_expect(
        0, "%s [ $# = 3 ] && difftest mark $2 --same-as $1 && difftest mark $3 --same-as $2", ids);
    assert_contains(test_expect(0, totals), "1 bug is not fixed, 1 of them new");
    test_expect(0, "%s difftest mark $3 known 'see the tracker'", ids);
    assert_contains(test_expect(0, totals), "1 bug is not fixed, 0 of them new");
    assert_string_equal(
        test_query("difftest.db", "SELECT DISTINCT state, state_note FROM findings"),
        "known|see the tracker");
    fuzz(0, "tdm-06", 1, 2000, "");
    test_expect(0, "%s difftest mark $3 --same-as $3 && difftest mark $3 new", ids);
    assert_string_equal(
        test_query("difftest.db", "SELECT count(*) FROM findings WHERE state = 'new'"), "1");
    test_expect(0, "%s for id; do difftest mark $id known https://example.org/1; done", ids);
    assert_contains(test_expect(0, totals), "1 bug is not fixed, 0 of them new");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(one_accepted_bug_hides_no_other_of_its_signature),
        FRESH_TEST(a_second_bug_shows_while_the_first_is_still_there),
        FRESH_TEST(a_rare_cause_of_an_accepted_bug_is_counted_with_it),
        FRESH_TEST(a_real_compiler_stays_green_with_the_next_seed),
        FRESH_TEST(a_person_can_write_the_condition),
        FRESH_TEST(each_bug_of_a_finding_has_a_life_of_its_own),
        FRESH_TEST(tied_findings_are_one_bug_and_are_marked_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
