/* A finding's life, on a compiler named "ours" whose bugs come and go. */
#include "tests/support/stores.h"

#include <string.h>

/* Both faults are of one family; the first gives one finding, and the second gives others. */
#define OURS(target) " --name ours --target 'exec:difftest lower - --target " target "' "
#define FIRST_BUG OURS("fault:splat-02")
#define SECOND_BUG OURS("fault:splat-01")
#define NO_BUG OURS("engine")
#define FUZZ "difftest fuzz --family splat --seed 1 --cases 1000"
#define FIRST_ID "7e69f692a8b3"
#define ONE_CASE "{\"family\":\"tdm\",\"type\":\"f16\",\"tile\":[4,4]}"

static const char *stored_state(void) {
    return test_query("difftest.db", "SELECT state FROM findings WHERE id = '" FIRST_ID "'");
}

static long long count(void) {
    return test_number(test_last_json(test_expect(0, "difftest list --json")), "count");
}

static void a_finding_is_new_then_known_fixed_regressed_and_ignored(void **state) {
    (void)state;
    assert_contains(test_expect(1, FUZZ FIRST_BUG), "new finding " FIRST_ID);
    const long long hits = count();
    test_expect(1, "difftest replay" FIRST_BUG);
    assert_string_equal(stored_state(), "new");

    test_expect(0, "difftest mark " FIRST_ID " known 'https://example.org/1?a=\"b\"'");
    assert_null(strstr(test_expect(0, FUZZ FIRST_BUG), "new finding"));
    assert_int_equal(count(), 2 * hits);
    test_expect(0, "difftest replay" FIRST_BUG);

    assert_contains(test_expect(0, "difftest replay" NO_BUG), "now fixed");
    assert_string_equal(stored_state(), "fixed");
    assert_contains(test_expect(1, FUZZ FIRST_BUG), "regressed finding " FIRST_ID);
    assert_string_equal(stored_state(), "regressed");

    test_expect(0, "difftest replay" NO_BUG);
    assert_contains(test_expect(1, "difftest replay" FIRST_BUG), "now regressed");

    test_expect(0, "difftest mark " FIRST_ID " ignored");
    test_expect(0, FUZZ FIRST_BUG "&& difftest replay" NO_BUG);
    assert_string_equal(test_query("difftest.db", "SELECT state, state_note FROM findings"),
                        "ignored|https://example.org/1?a=\"b\"");
}

static void a_known_finding_does_not_hide_a_second_bug(void **state) {
    (void)state;
    test_expect(1, FUZZ FIRST_BUG);
    test_expect(0, "difftest mark " FIRST_ID " known");
    /* A case meets one bug or the other, by the length of its line. */
    test_write("both.sh",
               "mkfifo $$.1 $$.2\n"
               "for n in 1 2; do difftest lower - --target fault:splat-0$n <$$.$n & done\n"
               "exec 3>$$.1 4>$$.2\n"
               "while read -r line; do\n"
               "  echo \"$line\" >&$((3 + ${#line} % 2))\n"
               "done\n");
    const char *output = test_expect(1, FUZZ " --name ours --target 'exec:sh both.sh'");
    assert_contains(output, FIRST_ID " known");
    assert_contains(output, "splat ours accepted-illegal (requires)");
    assert_contains(output, "2 findings, 1 new");
}

static void a_known_bug_is_shrunk_once_a_run_and_a_whole_signature_never(void **state) {
    (void)state;
    static const char logged[] =
        " --name ours --target 'exec:tee -a asked | difftest lower - --target fault:splat-02'";
    test_expect(1, FUZZ FIRST_BUG);
    test_expect(0, "difftest mark " FIRST_ID " known");
    test_query("difftest.db", "UPDATE finding_records SET is_shrunk = 0");
    assert_true(count() > 50);
    test_expect(0, FUZZ "%s && [ $(wc -l <asked) -lt 2000 ] && rm asked", logged);
    test_write("whole", FIRST_ID " splat ours wrong-value wrong-data\n");
    test_expect(0, FUZZ "%s --baseline whole", logged);
    test_expect(0, "difftest gen --family splat --seed 1 --cases 1000 | cmp - asked");
}

static void replay_on_another_target_marks_nothing(void **state) {
    (void)state;
    test_expect(1, FUZZ FIRST_BUG);
    assert_contains(test_expect(0, "difftest replay --target engine"), "1 agree");
    assert_contains(test_expect(2, "difftest replay 2>&1"), "name it again with --target");
    assert_string_equal(stored_state(), "new");
}

static void mark_and_list_refuse_what_they_do_not_know(void **state) {
    (void)state;
    assert_contains(test_expect(2, "difftest mark 0 known 2>&1"), "no such store");
    test_expect(1, FUZZ FIRST_BUG);
    assert_contains(test_expect(2, "difftest mark 0000 known 2>&1"), "has no finding \"0000\"");
    assert_contains(test_expect(2, "difftest mark " FIRST_ID " gone 2>&1"), "unknown state");
    test_expect(0, "difftest mark %.4s known", FIRST_ID);
    assert_contains(test_expect(0, "difftest list --state known --target ours"), FIRST_ID);
    assert_contains(test_expect(0, "difftest list --target "
                                   "'exec:difftest lower - --target fault:splat-02'"),
                    FIRST_ID);
    assert_string_equal(test_expect(0, "difftest list --state new; difftest list --family tdm;"
                                       "difftest list --target engine"),
                        "no findings\nno findings\nno findings\n");
}

static void fail_on_picks_the_classes_that_fail(void **state) {
    (void)state;
    test_expect(1, FUZZ " --target fault:splat-02 --fail-on miscompile");
    test_expect(0, FUZZ " --target fault:splat-02 --fail-on unchecked,missed,broken");
    test_expect(1, FUZZ " --target fault:splat-01 --fail-on unchecked");
    test_expect(0, "difftest replay --fail-on none");
    test_expect(2, "difftest replay --fail-on typo");
#define MISSED "difftest fuzz --family dma --seed 1 --cases 1000"
    test_expect(1, MISSED " --target fault:dma-02");
    test_expect(0, MISSED OURS("fault:dma-02"));
    test_expect(1, MISSED OURS("fault:dma-02") "--fail-on missed");
}

static void a_baseline_stands_in_for_the_store(void **state) {
    (void)state;
    test_expect(1, FUZZ FIRST_BUG);
    assert_string_equal(
        test_expect(0, "difftest baseline -o plain && sed 's/when .*/when/' plain | uniq"),
        FIRST_ID " splat ours wrong-value wrong-data when\n");
    test_expect(0, "printf '\\357\\273\\277' >dos; sed 's/$/\\r\\n\\r\\n# why\\r/' plain >>dos");
    test_expect(0, FUZZ FIRST_BUG "--db a.db --baseline plain");
    test_expect(0, FUZZ FIRST_BUG "--db b.db --baseline dos");
    test_expect(0, "difftest replay --db b.db --baseline dos" FIRST_BUG);
    test_expect(0, "difftest gen --family splat --seed 1 --cases 300 |"
                   "difftest run - --baseline plain" FIRST_BUG);
    test_expect(1, FUZZ SECOND_BUG "--db c.db --baseline plain");
    test_expect(0, "sed s/wrong-data/other/ plain >edited");
    assert_contains(test_expect(2, FUZZ " --baseline edited 2>&1"),
                    "edited:1: the id does not fit");
    assert_string_equal(test_expect(0, "difftest mark " FIRST_ID " fixed; difftest baseline"), "");
}

static void a_baseline_holds_any_cause(void **state) {
    (void)state;
    test_expect(1, FUZZ FIRST_BUG);
    test_query("difftest.db", "UPDATE finding_records SET target = 'a b',"
                              " cause = ' x' || char(10, 92) || 'x41 y '");
    assert_contains(test_expect(0, "difftest baseline | tee odd"),
                    " splat a\\x20b wrong-value \\x20x\\x0a\\x5cx41 y\\x20\n");
    test_expect(0, "echo '" ONE_CASE "' | difftest run - --baseline odd");
}

static void a_promoted_failure_that_starts_to_pass_is_reported(void **state) {
    (void)state;
    test_expect(1, FUZZ FIRST_BUG);
    assert_string_equal(test_expect(0, "difftest promote " FIRST_ID),
                        "corpus/splat/" FIRST_ID ".json\n");
    assert_contains(test_expect(0, "difftest run corpus" FIRST_BUG), "(as expected)");
    assert_contains(test_expect(1, "difftest run corpus" NO_BUG),
                    "agree (but wrong-value was expected)");
    assert_contains(test_expect(0, "difftest promote " FIRST_ID), "is left as it is");
    assert_contains(test_shell("difftest promote " FIRST_ID " --corpus open").errors,
                    "is not fixed, so its case expects wrong-value");

    test_expect(0, "difftest replay" NO_BUG "&& difftest promote " FIRST_ID " --corpus fixed");
    test_expect(0, "difftest run fixed" NO_BUG);
    test_expect(1, "difftest run fixed" FIRST_BUG);
}

/* Tests, failures and skips, as counted in the XML; the suite's own counts must say the same. */
static const char *junit_counts(int status, const char *command) {
    test_expect(status, "%s --junit out.xml", command);
    const char *counted = test_expect(
        0,
        "xmllint --xpath 'concat(count(//testcase), count(//failure), count(//skipped))' out.xml");
    assert_string_equal(
        test_expect(0, "xmllint --xpath 'concat(//@tests, //@failures, //@skipped)' out.xml"),
        counted);
    return counted;
}

static void fuzz_replay_and_run_write_junit(void **state) {
    (void)state;
    assert_string_equal(junit_counts(1, FUZZ FIRST_BUG), "210\n");
    assert_string_equal(junit_counts(1, "difftest replay" FIRST_BUG), "110\n");
    test_expect(0, "difftest mark " FIRST_ID " known");
    assert_string_equal(junit_counts(0, FUZZ FIRST_BUG), "201\n");
    test_write("<&>.jsonl", ONE_CASE "\n");
    test_write("crash", "{\"crashed\":\"]]> \\u0001 <&\\\"\"}\n");
    assert_string_equal(junit_counts(0, "difftest run *.jsonl"), "100\n");
    assert_string_equal(junit_counts(1, "difftest run *.jsonl --answers crash"), "110\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_finding_is_new_then_known_fixed_regressed_and_ignored),
        FRESH_TEST(a_known_finding_does_not_hide_a_second_bug),
        FRESH_TEST(a_known_bug_is_shrunk_once_a_run_and_a_whole_signature_never),
        FRESH_TEST(replay_on_another_target_marks_nothing),
        FRESH_TEST(mark_and_list_refuse_what_they_do_not_know),
        FRESH_TEST(fail_on_picks_the_classes_that_fail),
        FRESH_TEST(a_baseline_stands_in_for_the_store),
        FRESH_TEST(a_baseline_holds_any_cause),
        FRESH_TEST(a_promoted_failure_that_starts_to_pass_is_reported),
        FRESH_TEST(fuzz_replay_and_run_write_junit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
