/* Night after night with a baseline: green means tested, and red means that something changed. */
#include "tests/support/stores.h"

#include <string.h>

#define TDM "difftest fuzz --family tdm --cases 300 --name cc "
#define SPLAT "difftest fuzz --family splat --cases 600 --name cc "
#define CC " --target 'exec:exec sh cc' "
#define ACCEPT "difftest baseline -o accepted && rm difftest.db"
#define ASSERTS "echo \"cc: /src/$$/tdm.c:$$: f: Assertion \\`n < $$' failed.\" >&2; kill -ABRT $$"
#define ONE_CASE "{'family':'splat','type':'i32','view':4,'lanes':4}\n"

/* The engine, but for what it does on the cases that fit a pattern of the shell. */
static void write_compiler(const char *pattern, const char *mischief) {
    test_write("cc", dt_arena_printf(test_arena(),
                                     "ulimit -c 0\n"
                                     "while read -r line; do case $line in\n"
                                     "  %s) %s; exit ;; *) echo \"$line\" ;;\n"
                                     "esac; done | difftest lower -\n",
                                     pattern, mischief));
}

static void write_answering(const char *answer) {
    test_write("cc", test_json(dt_arena_printf(test_arena(),
                                               "while read -r line; do echo %s; done\n", answer)));
}

static void an_accepted_assertion_hides_no_other_crash(void **state) {
    (void)state;
    write_compiler("*'\"waves\":8,'*", ASSERTS);
    test_expect(1, TDM "--seed 1" CC);
    assert_contains(test_expect(0, ACCEPT " && cat accepted"),
                    " tdm cc crash died when it says \"Assertion `n < #' failed.\"\n");
    test_expect(0, TDM "--seed 2 --baseline accepted --db same.db" CC);

    write_compiler("*'\"waves\":4,'*", "kill -SEGV $$");
    assert_contains(test_expect(1, TDM "--seed 2 --baseline accepted --db other.db" CC),
                    "when it says \"killed by SIGSEGV\" and waves is set");

    write_compiler("*", ASSERTS);
    assert_contains(test_expect(125, "difftest fuzz --family tdm --cases 20 --name cc --seed 2"
                                     " --baseline accepted" CC "2>&1"),
                    "20 crashed the target");
}

static void a_crash_in_a_family_without_keys_is_told_by_its_message(void **state) {
    (void)state;
    test_write("case", test_json("{'family':'fold','ops':[{'id':'x','op':'argument','type':'i8'},"
                                 "{'id':'r','op':'arith.addi','type':'i8','args':['x','x']}]}"));
    write_compiler("*addi*", ASSERTS);
    test_expect(1, "difftest run case --db difftest.db" CC);
    test_expect(0, ACCEPT " && difftest run case --baseline accepted" CC);
    write_compiler("*addi*", "echo 'LLVM ERROR: no room' >&2; kill -ABRT $$");
    test_expect(1, "difftest run case --baseline accepted" CC);
}

static void a_run_that_compares_next_to_nothing_is_not_green(void **state) {
    (void)state;
    write_answering("{\\'refused\\':\\'never\\'}");
    const char *output = test_expect(125, TDM "--seed 1 --junit r.xml" CC "2>&1");
    assert_contains(output, "too little was judged: 0 of the 300 cases of tdm");
    assert_contains(output, " were refused, as in: the case breaks no rule, yet: never");
    assert_contains(test_expect(0, "cat r.xml"), "errors=\"1\"");
    test_expect(125, ACCEPT " && " TDM "--seed 1 --baseline accepted --fail-on none" CC);
    test_expect(0, TDM "--seed 1 --min-judged 0" CC);

    test_write("cc", "n=0; while read -r line; do n=$((n + 1)); if [ $((n % 100)) = 0 ];\n"
                     "then echo \"$line\" | difftest lower -\n"
                     "else echo '{\"unsupported\":\"not yet\"}'; fi; done\n");
    assert_contains(test_expect(125, TDM "--seed 1" CC "2>&1"),
                    "297 were unsupported, as in: not yet");
    test_expect(0, TDM "--seed 1 --min-judged 0.3%%" CC);
    test_expect(125, TDM "--seed 1 --min-judged 99");
    assert_contains(test_expect(2, TDM "--min-judged 101 2>&1"), "from 0 to 100");
}

static void the_floor_holds_in_each_family_that_is_named(void **state) {
    (void)state;
    test_write("cc", "while read -r line; do case $line in\n"
                     "  *'\"tdm\"'*) echo \"$line\" | difftest lower - ;;\n"
                     "  *) echo '{\"unsupported\":\"no\"}' ;; esac; done\n");
    test_write("scope", test_json("{'families':['tdm','dma']}"));
    test_expect(0, "difftest fuzz --seed 1 --cases 70" CC);
    assert_contains(
        test_expect(125, "difftest fuzz --seed 1 --cases 20 --family tdm,dma" CC "2>&1"),
        "cases of dma");
    test_expect(125, "difftest fuzz --seed 1 --cases 20 --scope scope" CC);
}

static void a_misspelt_pass_is_not_green(void **state) {
    (void)state;
    test_target("mlir-22");
    assert_contains(test_expect(125, "difftest fuzz --target mlir-22 --passes canonicalise --seed 1"
                                     " --cases 10 --fail-on none 2>&1"),
                    "canonicalise");
}

static void a_jump_in_refusals_or_known_hits_is_warned_of(void **state) {
    (void)state;
    static const char dma[] = "difftest fuzz --family dma --cases 4000 --name cc --fail-on none";
    test_expect(0, "%s --seed 1", dma);
    assert_string_equal(test_shell("%s --seed 2", dma).errors, "");
    write_answering("{\\'refused\\':\\'never\\'}");
    assert_contains(test_shell("%s --seed 3" CC, dma).errors, "warning: refusals in dma rose from");

    test_expect(1, TDM "--seed 1 --target fault:tdm-02 --db t.db");
    test_expect(0, "difftest baseline --db t.db | sed 's/ when .*//' >whole");
    const json_t *summary = test_last_json(
        test_shell(TDM "--seed 1 --target fault:tdm-01 --db t.db --baseline whole --json").output);
    assert_contains(json_string_value(json_array_get(json_object_get(summary, "warnings"), 0)),
                    "hits of known bugs in tdm rose from");
}

static void a_baseline_does_not_accept_what_was_fixed_and_came_back(void **state) {
    (void)state;
    static const char *const forms[] = {"cat", "sed 's/ when .*//'"};
    for (size_t i = 0; i < DT_COUNT(forms); i++) {
        test_expect(1, "rm -f difftest.db; " SPLAT "--seed 1 --target fault:splat-02");
        test_expect(0, "difftest baseline | %s >accepted && rm difftest.db", forms[i]);
        test_expect(0, SPLAT "--seed 1 --target fault:splat-02 --baseline accepted");
        assert_contains(test_expect(0, "difftest replay --name cc --target engine"), "now fixed");
        assert_contains(
            test_expect(1, SPLAT "--seed 2 --target fault:splat-02 --baseline accepted"),
            "regressed finding");
        assert_string_equal(test_query("difftest.db", "SELECT state FROM findings"), "regressed");
        test_expect(1, SPLAT "--seed 3 --target fault:splat-02 --baseline accepted");
        test_expect(1, "difftest replay --baseline accepted");
        test_expect(0, "difftest baseline -o again && difftest replay --baseline again && " SPLAT
                       "--seed 3 --target fault:splat-02 --baseline again");
    }
}

static void wrong_code_that_is_now_refused_can_be_accepted(void **state) {
    (void)state;
    static const char replay[] = "difftest replay --name cc --fail-on missed,miscompile" CC;
    test_expect(1, SPLAT "--seed 1 --target fault:splat-02");
    write_answering("{\\'refused\\':\\'never\\'}");
    assert_contains(test_expect(1, replay), "no longer wrong-value: the target now refuses the "
                                            "case, which is legal; `difftest mark 130c58ccba02 "
                                            "fixed` accepts that");
    test_expect(0, "difftest mark 130c58ccba02 fixed");
    assert_contains(test_expect(0, replay), "(fixed by refusing the case)");
    assert_contains(test_expect(1, "difftest replay"), "(now regressed)");
}

static void a_target_that_goes_wrong_only_when_warm_gives_no_miscompile(void **state) {
    (void)state;
    test_write("cc", "n=0; while [ $((n += 1)) -le 5 ]; do read -r line || exit\n"
                     "  echo \"$line\" | difftest lower -; done\n"
                     "exec difftest lower - --target fault:tdm-01\n");
    const json_t *summary =
        test_last_json(test_expect(0, "difftest fuzz --family tdm --cases 40 --seed 1 --json" CC));
    assert_int_equal(test_number(summary, "findings"), 0);
    assert_true(test_number(json_object_get(summary, "unconfirmed"), "tdm.wrong-value") > 0);
    assert_contains(test_expect(0, "difftest gen --family tdm --cases 40 --seed 1 |"
                                   " difftest run -" CC),
                    "diverged once, but not when run alone");
}

static void a_finding_that_comes_and_goes_is_flaky(void **state) {
    (void)state;
    test_write("case", test_json(ONE_CASE));
    test_expect(1, "difftest run case --target fault:splat-02 --name cc --db difftest.db");
    test_write("cc", "if [ -e odd ]; then rm odd; exec difftest lower - --target fault:splat-02\n"
                     "else touch odd; exec difftest lower -; fi\n");
    for (int round = 0; round < 2; round++) {
        assert_contains(test_expect(1, "difftest replay --name cc" CC), "(flaky: failed ");
        test_expect(0, "difftest list | grep 'new .*(flaky)'");
    }
    assert_null(strstr(test_expect(0, "difftest baseline"), " when "));
    test_expect(0, "difftest mark 130c known && difftest replay --name cc" CC);
    test_expect(0, "difftest list --json | jq -e '.flaky and .state == \"known\"'");
    assert_contains(test_expect(0, "difftest replay --name cc --target 'exec:difftest lower -'"),
                    "(now fixed)");
    test_expect(0, "difftest list --json | jq -e '.flaky | not'");
}

static void resuming_a_finished_run_says_so(void **state) {
    (void)state;
    assert_null(strstr(test_expect(0, TDM "--seed 1 --resume"), "nothing more"));
    assert_contains(test_expect(0, TDM "--resume"), "nothing more was tested");
    assert_int_equal(
        test_number(test_last_json(test_expect(0, TDM "--resume --json")), "new_cases"), 0);
    assert_null(strstr(test_expect(0, "difftest fuzz --resume --cases 301"), "nothing more"));
}

/* No process answers before all four have a case, and the run is ended by a case that hangs. */
static void every_job_of_a_slow_target_gets_cases_and_they_are_counted(void **state) {
    (void)state;
    test_write(
        "cc",
        "while read -r line; do echo >>asked.$$\n"
        "  " AWAIT(
            "[ $(ls asked.* | wc -l) -ge 4 ]") "\n"
                                               "  [ $(cat asked.* | wc -l) -lt 40 ] || sleep 100\n"
                                               "  sleep 0.06; echo '{\"unsupported\":\"slow\"}'; "
                                               "done\n");
    test_expect(
        0,
        "difftest fuzz --family tdm --seed 1 --cases 60 --jobs 4 --timeout 100" CC "& " AWAIT(
            "[ \"$(sqlite3 difftest.db 'SELECT cases >= 30 FROM runs')\" = 1 ]") "kill $!; wait");
}

/* Each process answers four cases and then hangs, so shrinking never ends. */
static void a_hit_that_no_run_has_time_to_shrink_is_not_green(void **state) {
    (void)state;
    static const char gather[] = "difftest fuzz --family gather --name cc --seed 1";
    test_expect(1, "%s --cases 4 --target fault:gather-02", gather);
    test_expect(0, "difftest baseline | sed 's/ when .*/ when rank > 8/' >accepted");
    test_write("cc",
               "{ for n in 1 2 3 4; do read -r line || exit; echo \"$line\"; done; sleep 100; } |"
               " difftest lower - --target fault:gather-02\n");
    assert_contains(
        test_expect(1, "%s --time 2 --timeout 100 --baseline accepted --db b.db" CC, gather),
        "new bug ");
}

static void time_covers_a_slow_start(void **state) {
    (void)state;
    test_write("slow-opt", "#!/bin/sh\nsleep 1000\n");
    assert_contains(test_expect(125, "chmod +x slow-opt && difftest fuzz --time 0.1"
                                     " --target mlir:./slow-opt 2>&1"),
                    "did not start within --time");
    assert_contains(test_expect(125, "difftest fuzz --time 0.1 --target exec:./slow-opt 2>&1"),
                    "gave no answer within --time");
    assert_contains(test_expect(125,
                                "echo '{}' > all.json && difftest fuzz --time 0.1 --scope all.json"
                                " --target exec:./slow-opt 2>&1"),
                    "gave no answer within --time");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(an_accepted_assertion_hides_no_other_crash),
        FRESH_TEST(a_crash_in_a_family_without_keys_is_told_by_its_message),
        FRESH_TEST(a_run_that_compares_next_to_nothing_is_not_green),
        FRESH_TEST(the_floor_holds_in_each_family_that_is_named),
        FRESH_TEST(a_misspelt_pass_is_not_green),
        FRESH_TEST(a_jump_in_refusals_or_known_hits_is_warned_of),
        FRESH_TEST(a_baseline_does_not_accept_what_was_fixed_and_came_back),
        FRESH_TEST(wrong_code_that_is_now_refused_can_be_accepted),
        FRESH_TEST(a_target_that_goes_wrong_only_when_warm_gives_no_miscompile),
        FRESH_TEST(a_finding_that_comes_and_goes_is_flaky),
        FRESH_TEST(resuming_a_finished_run_says_so),
        FRESH_TEST(every_job_of_a_slow_target_gets_cases_and_they_are_counted),
        FRESH_TEST(a_hit_that_no_run_has_time_to_shrink_is_not_green),
        FRESH_TEST(time_covers_a_slow_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
