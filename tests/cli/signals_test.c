/* Long runs: watched, stopped, resumed, and losing a worker. */
#include "tests/support/stores.h"

#include <stdlib.h>
#include <string.h>

#define FUZZ "difftest fuzz --seed 1 --target fault:tdm-03"
#define SLOW " --target 'exec:difftest lower - --target fault:tdm-03'"
#define HAS_FOUND AWAIT("grep -qs wrong-value out")
#define WORKER "$(cut -d ' ' -f 1 /proc/$!/task/$!/children)"

static long long number(const char *store, const char *sql) {
    return strtoll(test_query(store, sql), NULL, 10);
}

static void a_signal_stops_the_run_with_everything_stored(void **state) {
    (void)state;
    static const char *const signals[] = {"INT", "TERM"};
    for (size_t i = 0; i < DT_COUNT(signals); i++) {
        test_expect(1,
                    "rm -f out s.db; " FUZZ " --json --jobs 2 --db s.db >out & " HAS_FOUND
                    "kill -s %s $!; wait $!",
                    signals[i]);
        const json_t *summary = test_last_json(test_expect(0, "cat out"));
        assert_int_equal(test_number(summary, "cases"),
                         number("s.db", "SELECT sum(count) FROM tallies WHERE kind = 'verdict'"));
        assert_int_equal(test_number(summary, "findings"),
                         number("s.db", "SELECT count(*) FROM findings"));
    }
}

static void a_signal_stops_a_run_whose_target_hangs(void **state) {
    (void)state;
    test_expect(
        125,
        "difftest fuzz --family tdm --timeout 900 --target 'exec:touch up; sleep 900' & " AWAIT(
            "[ -e up ]") "kill $!; wait $!");
    assert_string_equal(test_expect(0, "difftest list"), "no findings\n");
}

/* The run has no end until it is resumed, so the signal cannot come too late. */
static void a_resumed_run_has_the_totals_of_an_unbroken_one(void **state) {
    (void)state;
    static const char *const waits[][2] = {
        {"TERM", HAS_FOUND},
        {"KILL", HAS_FOUND},
        {"KILL", HAS_FOUND AWAIT("sqlite3 s.db 'SELECT cases FROM runs' | grep -q '^[1-9]'")},
    };
    for (size_t i = 0; i < DT_COUNT(waits); i++) {
        test_shell(
            "rm -f out *.db; difftest fuzz --seed 1 --family tdm --jobs 2 --db s.db --name x" SLOW
            " >out & %s"
            "kill -s %s $!; wait $!",
            waits[i][1], waits[i][0]);
        const long long cases =
            number("s.db",
                   "SELECT coalesce(json_extract(nullif(backlog, ''), '$.next'), 0) FROM runs") +
            1000;
        assert_contains(test_expect(2, "difftest fuzz --resume --db s.db 2>&1"),
                        "give --target again");
        test_expect(1, "difftest fuzz --resume --cases %lld --db s.db" SLOW, cases);
        test_expect(1,
                    "difftest fuzz --seed 1 --family tdm --name x --cases %lld --db whole.db" SLOW,
                    cases);
        assert_int_equal(number("s.db", "SELECT count(*) FROM runs"), 1);
        assert_string_equal(test_counts("s.db"), test_counts("whole.db"));
    }
}

static void resume_starts_a_run_if_none_fits_and_forgets_what_was_fixed(void **state) {
    (void)state;
#define RESUME "difftest fuzz --resume --cases 1000 --target fault:tdm-02 2>&1 --seed "
    assert_contains(test_expect(1, RESUME "1"), "has no run to resume; starting one");
    assert_contains(test_expect(1, RESUME "2"), "has no run to resume; starting one");
    assert_contains(test_expect(1, RESUME "1"), "resumed after 1000 cases");
    test_expect(0, "difftest mark 85f3849cac19 fixed && " RESUME "1");
    assert_string_equal(test_query("difftest.db", "SELECT cases FROM runs"), "1000 1000");
}

/* The worker is signalled while it waits for its target, which then answers as the engine. */
static void signal_worker(const char *name, int status) {
    test_write("slow.sh", "[ -e up ] || { touch up; exec sleep 900; }; exec difftest lower -");
    test_expect(status,
                "difftest fuzz --family tdm --seed 1 --cases 500 --timeout 900"
                " --target 'exec:sh slow.sh' & " AWAIT("[ -e up ]") "kill -s %s " WORKER
                                                                    "; wait $!",
                name);
    assert_int_equal(number("difftest.db", "SELECT cases FROM runs"), 500);
}

static void a_killed_worker_is_a_finding_and_the_run_goes_on(void **state) {
    (void)state;
    signal_worker("KILL", 1);
    assert_string_equal(
        test_query("difftest.db", "SELECT verdict, count, case_number FROM findings"), "crash|1|0");
    assert_contains(test_expect(0, "difftest list --json"), "worker was killed by SIGKILL");
}

static void a_worker_that_is_asked_to_stop_is_replaced(void **state) {
    (void)state;
    signal_worker("TERM", 0);
}

static void a_terminal_shows_progress_and_a_log_has_no_escapes(void **state) {
    (void)state;
    const char *screen =
        test_expect(0, "script -qfc 'echo $$ >pid; exec " FUZZ
                       " --time 7200' screen >/dev/null </dev/null & " AWAIT(
                           "grep -qs ' left' screen") "kill $(cat pid); wait; cat screen");
    static const char *const parts[] = {"\r\033[K",        "/s, ",     "% agree, ", "% refused, ",
                                        "% unsupported, ", " finding", ", 1:59:",   " cases in "};
    for (size_t i = 0; i < DT_COUNT(parts); i++)
        assert_contains(screen, parts[i]);
    assert_null(strpbrk(test_expect(1, FUZZ " --cases 2000 2>&1"), "\r\033"));
}

static void the_store_does_not_grow_with_cases(void **state) {
    (void)state;
    test_expect(1, "difftest fuzz --seed 1 --target fault:tdm-02 --cases 2000 --db few.db");
    test_expect(1, "difftest fuzz --seed 1 --target fault:tdm-02 --cases 100000 --db many.db");
    assert_true(number("many.db", "SELECT sum(count) FROM findings") > 1000);
    assert_true(number("many.db", "PRAGMA page_count") <=
                number("few.db", "PRAGMA page_count") + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_signal_stops_the_run_with_everything_stored),
        FRESH_TEST(a_signal_stops_a_run_whose_target_hangs),
        FRESH_TEST(a_resumed_run_has_the_totals_of_an_unbroken_one),
        FRESH_TEST(resume_starts_a_run_if_none_fits_and_forgets_what_was_fixed),
        FRESH_TEST(a_killed_worker_is_a_finding_and_the_run_goes_on),
        FRESH_TEST(a_worker_that_is_asked_to_stop_is_replaced),
        FRESH_TEST(a_terminal_shows_progress_and_a_log_has_no_escapes),
        FRESH_TEST(the_store_does_not_grow_with_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
