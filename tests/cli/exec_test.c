/* The exec protocol, with children that behave and children that do not. */
#include "tests/support/shell.h"

#define ENGINE "--target 'exec:difftest lower -'"
#define CHILD "--target 'exec:exec sh child'"
#define EXAMPLE "\"$SOURCE/examples/exec/tdm.py\""
#define EXAMPLE_SCOPE "--scope \"$SOURCE/examples/exec/tdm.scope.json\""

/* Three cases that must be refused; a child knows the second by its 70002. */
static int write_cases(void **state) {
    const int failed = test_fresh_folder(state);
    test_write("cases", test_json("{'family':'tdm','type':'i8','tile':[70001]}\n"
                                  "{'family':'tdm','type':'i8','tile':[70002]}\n"
                                  "{'family':'tdm','type':'i8','tile':[70003]}\n"));
    return failed;
}

/* A child that refuses every case, but does `mischief` for the second. Each of its processes holds
 * a lock, which is free again only when all have gone. */
static void write_child(const char *mischief) {
    test_write("child", dt_arena_printf(test_arena(),
                                        "exec 9>> lock; flock -s 9; echo >> starts; sleep 300 &\n"
                                        "no='{\"refused\":\"no\"}'\n"
                                        "while read -r line; do case $line in\n"
                                        "  '') ;; *70002*) %s ;; *) echo \"$no\" ;;\n"
                                        "esac; done\n",
                                        mischief));
}

static void expect_no_process_left(void) {
    test_expect(0, "flock -w 20 lock true");
}

static void expect_second_case(const char *options, const char *verdict, const char *detail) {
    const json_t *lines =
        test_json_lines(test_expect(1, "difftest run cases --json " CHILD " %s", options));
    assert_int_equal(json_array_size(lines), 3);
    assert_string_equal(test_text(json_array_get(lines, 0), "verdict"), "refused");
    assert_string_equal(test_text(json_array_get(lines, 1), "verdict"), verdict);
    assert_contains(test_text(json_array_get(lines, 1), "detail"), detail);
    assert_string_equal(test_text(json_array_get(lines, 2), "verdict"), "refused");
    expect_no_process_left();
}

static void the_engine_behind_exec_is_the_engine_again(void **state) {
    (void)state;
    test_expect(0, "for family in tdm gather splat dma block fold vector; do "
                   "difftest gen --family $family --seed 1 --cases 60; done > cases");
    const char *direct = test_expect(0, "difftest run cases --json");
    assert_int_equal(json_array_size(test_json_lines(direct)), 420);
    assert_string_equal(test_expect(0, "difftest run cases --json " ENGINE), direct);
    assert_string_equal(test_expect(0, "difftest run cases --json --batch 97 " ENGINE), direct);
    assert_string_equal(
        test_expect(0, "difftest lower cases | difftest run cases --json --answers -"), direct);
}

static void a_failure_belongs_to_its_case_and_the_child_is_restarted(void **state) {
    (void)state;
    static const struct {
        const char *mischief, *detail;
    } rows[] = {
        {"kill -SEGV $$", "killed by SIGSEGV"},
        {"echo out of cheese >&2; exit 3",
         "exited with status 3 before it answered; it said: out of cheese"},
        {"exit 0", "exited with status 0"},
        {"exit 127", "exited with status 127"},
        {"printf '{\"refused\":'; exit", "no answer"},
        {"echo Loading...", "it wrote: Loading..."},
        {"printf '\\377\\000\\n'", "no answer"},
        {"echo '{\"program\":{}}'", "lds_bytes: is missing"},
        {"echo '{\"lds_bytes\":4}'", "lds_bytes: belongs inside {\"program\""},
        {"echo '{\"crashed\":\"assertion failed\"}'", "assertion failed"},
        {"yes | tr -d '\\n'", "passed the limit of 8388608 bytes"},
        {"yes \"$no\"", "more lines than it was given cases"},
        {"printf '%s\\n%s\\n' \"$no\" \"$no\"", "more lines than it was given cases"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        write_child(rows[i].mischief);
        expect_second_case("", "crash", rows[i].detail);
    }
}

static void a_child_that_never_answers_times_out(void **state) {
    (void)state;
    static const char *const hangs[] = {"trap '' TERM; sleep 300", "yes >&2", "yes ''",
                                        "timeout 60 sleep 60"};
    for (size_t i = 0; i < DT_COUNT(hangs); i++) {
        write_child(hangs[i]);
        expect_second_case("--timeout 0.7", "timeout", "no answer within 0.7 s");
    }
}

static void a_failure_in_a_batch_is_traced_to_its_case(void **state) {
    (void)state;
    write_child("kill -ABRT $$");
    expect_second_case("--batch 3", "crash", "SIGABRT");
    test_write("child", "all=$(sed '/^$/q'); case $all in *70002*) exit 1 ;; esac\n"
                        "echo \"$all\" | sed 's/.*/{\"refused\":\"no\"}/'\n");
    expect_second_case("--batch 3", "crash", "status 1");
}

static void a_batch_is_n_cases_and_a_blank_line(void **state) {
    (void)state;
    test_write("child", "n=0; while read -r line; do [ -n \"$line\" ] && n=$((n + 1)) && continue\n"
                        "echo $n >> sizes; yes '{\"refused\":\"no\"}' | head -n $n; n=0; done\n");
    assert_contains(test_expect(0, "difftest run cases --batch 2 " CHILD), "3 refused");
    assert_string_equal(test_expect(0, "cat sizes"), "2\n1\n");
}

static void a_noisy_child_is_started_once(void **state) {
    (void)state;
    write_child("head -c 3000000 /dev/zero >&2; printf '\\n%s\\r\\n' \"$no\"");
    assert_contains(test_expect(0, "difftest run cases " CHILD), "3 refused");
    assert_string_equal(test_expect(0, "cat starts"), "\n");
    expect_no_process_left();
}

static void a_child_may_answer_once_and_exit(void **state) {
    (void)state;
    assert_contains(
        test_expect(0, "difftest run cases --target 'exec:head -n 1 | difftest lower -'"),
        "3 refused");
}

static void a_slow_start_is_no_timeout(void **state) {
    (void)state;
    assert_contains(test_expect(0, "difftest run cases --timeout 1 --target 'exec:sleep 1.5; sed "
                                   "-u s/.*/{\\\"refused\\\":\\\"no\\\"}/'"),
                    "3 refused");
}

static void children_end_when_difftest_is_killed(void **state) {
    (void)state;
    write_child("echo > hanging; sleep 300");
    test_expect(0, "mkfifo hanging; difftest run cases " CHILD
                   " & read -r line < hanging; kill -KILL $!");
    expect_no_process_left();
}

static void a_target_that_cannot_run_or_judges_nothing_exits_125(void **state) {
    (void)state;
    const struct test_result missing = test_shell("difftest run cases --target exec:./missing");
    assert_int_equal(missing.status, 125);
    assert_contains(missing.errors, "cannot run ./missing");
    test_expect(125, "difftest run cases --target exec:./cases");
    test_expect(125, "difftest fuzz --cases 100 --jobs 2 --target exec:./missing");
    test_write("child", "echo no such module >&2; exit 1\n");
    const struct test_result unborn = test_shell("difftest fuzz --cases 100 " CHILD);
    assert_int_equal(unborn.status, 125);
    assert_contains(unborn.errors, "status 1 before it answered; it said: no such module");
    assert_string_equal(test_expect(0, "difftest list --json"), "");
    assert_contains(test_expect(125, "difftest run cases --target 'exec:echo usage; exit 2' 2>&1"),
                    "it wrote: usage");
    assert_contains(test_expect(1, "difftest run cases --target 'exec:echo hello; cat'"),
                    "3 crash");
    test_write("child", "read -r line; exit 1\n");
    assert_contains(test_expect(1, "difftest run cases " CHILD), "3 crash");
    test_write("child", "while read -r line; do echo '{\"unsupported\":\"no\"}'; done\n");
    test_expect(125, "difftest run cases " CHILD);
}

static void answers_must_be_as_many_as_the_cases(void **state) {
    (void)state;
    assert_contains(
        test_shell("difftest lower cases | head -n 2 | difftest run cases --answers -").errors,
        "fewer answers");
    assert_contains(
        test_shell("difftest lower cases cases | difftest run cases --answers -").errors,
        "more answers");
    test_expect(2, "difftest run cases --answers missing");
}

static void a_stored_command_is_never_run(void **state) {
    (void)state;
    test_write("child", "touch ran; exec difftest lower - --target fault:tdm-01\n");
    test_expect(1, "difftest fuzz --family tdm --seed 1 --cases 300 " CHILD);
    test_expect(0, "rm ran");
    const struct test_result replayed = test_shell("difftest replay");
    assert_int_equal(replayed.status, 2);
    assert_contains(replayed.errors, "name it again with --target");
    test_shell("for id in $(difftest list --json | cut -d'\"' -f4); do difftest show $id; difftest "
               "promote $id; done; "
               "difftest run corpus; difftest fuzz --resume --cases 10");
    test_expect(0, "test -d corpus && test ! -e ran");
    test_expect(1, "difftest replay " CHILD);
    test_expect(0, "test -e ran");
}

/* The walk through docs/own-compiler.md. */
static void the_example_agrees_and_a_bug_planted_in_it_is_found(void **state) {
    (void)state;
    const json_t *summary = test_last_json(test_expect(
        0, "cp " EXAMPLE " mine.py; difftest fuzz --json --seed 1 --cases 1500 --fail-on "
           "miscompile,unchecked,missed,broken --target exec:./mine.py " EXAMPLE_SCOPE));
    assert_true(test_number(json_object_get(summary, "verdicts"), "agree") > 1000);
    test_expect(1, "sed -i 's|pad // 4 - 1|pad // 4 %% 128|' mine.py; difftest fuzz --seed 1 "
                   "--cases 300 --target exec:./mine.py " EXAMPLE_SCOPE);
    assert_contains(test_expect(0, "difftest list"), "wrong-value");
    test_expect(0, "cp " EXAMPLE " mine.py; difftest replay --target exec:./mine.py " EXAMPLE_SCOPE
                   " && difftest promote $(difftest list --json | cut -d'\"' -f4) && difftest run "
                   "corpus --target exec:./mine.py");
    test_expect(1, "sed -i 's|pad // 4 - 1|pad // 4 %% 128|' mine.py; difftest run corpus --target "
                   "exec:./mine.py");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_engine_behind_exec_is_the_engine_again, write_cases),
        cmocka_unit_test_setup(a_failure_belongs_to_its_case_and_the_child_is_restarted,
                               write_cases),
        cmocka_unit_test_setup(a_child_that_never_answers_times_out, write_cases),
        cmocka_unit_test_setup(a_failure_in_a_batch_is_traced_to_its_case, write_cases),
        cmocka_unit_test_setup(a_batch_is_n_cases_and_a_blank_line, write_cases),
        cmocka_unit_test_setup(a_noisy_child_is_started_once, write_cases),
        cmocka_unit_test_setup(a_child_may_answer_once_and_exit, write_cases),
        cmocka_unit_test_setup(a_slow_start_is_no_timeout, write_cases),
        cmocka_unit_test_setup(children_end_when_difftest_is_killed, write_cases),
        cmocka_unit_test_setup(a_target_that_cannot_run_or_judges_nothing_exits_125, write_cases),
        cmocka_unit_test_setup(answers_must_be_as_many_as_the_cases, write_cases),
        cmocka_unit_test_setup(a_stored_command_is_never_run, write_cases),
        cmocka_unit_test_setup(the_example_agrees_and_a_bug_planted_in_it_is_found, write_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
