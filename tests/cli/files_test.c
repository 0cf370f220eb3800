/* The files that a command is given: none is lost, left half written, or waited for without end. */
#include "lowering/process.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define CASE "{\"family\":\"tdm\",\"type\":\"f16\",\"tile\":[4,4]}\n"
#define FIND "difftest fuzz --target fault:tdm-01 --seed 1 --cases 200"

static void a_report_never_takes_the_place_of_an_input(void **state) {
    (void)state;
    test_write("a.jsonl", CASE);
    test_write("b.jsonl", CASE);
    assert_contains(test_expect(2, "difftest run --junit a.jsonl b.jsonl 2>&1"),
                    "a.jsonl is no XML report");
    assert_contains(test_expect(2, "difftest run a.jsonl --junit ./a.jsonl 2>&1"), "is an input");
    test_expect(0, "cmp a.jsonl b.jsonl");
    test_expect(0, "for n in 1 2; do difftest run a.jsonl --junit report || exit; done");
}

static void a_bad_path_is_refused_before_the_run(void **state) {
    (void)state;
    assert_contains(test_expect(2, "difftest fuzz --junit no/r.xml 2>&1"), "No such file");
    assert_contains(test_expect(2, "difftest fuzz --junit . 2>&1"), "Is a directory");
    assert_contains(test_expect(2, "difftest fuzz --junit difftest.db 2>&1"), "is the store");
    assert_string_equal(test_expect(0, "ls -A"), "");
}

static void a_file_is_replaced_whole_or_not_at_all(void **state) {
    (void)state;
    test_expect(1, FIND);
    test_expect(0, "echo old >r.html && chmod 640 r.html && ln -s r.html link");
    assert_contains(test_expect(2, "ulimit -f 2; difftest report --format html -o link 2>&1"),
                    "link: File too large");
    assert_string_equal(test_expect(0, "cat r.html; ls -A"), "old\ndifftest.db\nlink\nr.html\n");
    assert_string_equal(test_expect(0, "difftest report --format html -o link && [ -L link ] &&"
                                       " stat -c %%a r.html && tail -n 1 r.html"),
                        "640\n</body></html>\n");
    assert_contains(test_expect(0, "difftest baseline -o /dev/stdout"), "wrong-data when");
}

static void input_without_end_is_refused(void **state) {
    (void)state;
    assert_contains(test_expect(2, "yes | tr -d '\\n' | difftest run - 2>&1"),
                    "no case starts within the limit");
    test_expect(0, "mkdir cases && mkfifo cases/a.json");
    test_write("cases/b.json", CASE);
    const char *output = test_expect(2, "difftest run cases 2>&1");
    assert_contains(output, "cases/a.json: is not a regular file");
    assert_contains(output, "1 agree");
}

static void a_temporary_folder_goes_even_if_we_are_killed(void **state) {
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        struct dt_scratch scratch;
        setenv("TMPDIR", ".", 1);
        if (dt_scratch_open(&scratch, test_arena()) &&
            symlink("x", dt_arena_printf(test_arena(), "%s/file", scratch.path)) == 0)
            raise(SIGKILL);
        _exit(1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    test_expect(0, AWAIT("[ -z \"$(ls -A)\" ]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_report_never_takes_the_place_of_an_input),
        FRESH_TEST(a_bad_path_is_refused_before_the_run),
        FRESH_TEST(a_file_is_replaced_whole_or_not_at_all),
        FRESH_TEST(input_without_end_is_refused),
        FRESH_TEST(a_temporary_folder_goes_even_if_we_are_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
