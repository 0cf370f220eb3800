/* Whatever happens to a campaign or to its disk, no finding is lost and no store is damaged. */
#include "tests/support/stores.h"

#include "core/clock.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FUZZ "difftest fuzz --seed 1 --cases 2000 --target fault:tdm-01"

enum { KILLS = 100, PATIENCE_SECONDS = 30 };

static pid_t start(const char *command) {
    test_write("printed", "");
    const pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid > 0) return pid;
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

static bool has_printed(void) {
    struct stat file;
    return stat("printed", &file) == 0 && file.st_size > 0;
}

static bool has_no_descendant(void) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended < 0;
}

static bool comes_true(bool (*condition)(void)) {
    const double deadline = dt_now_seconds() + PATIENCE_SECONDS;
    while (!condition() && dt_now_seconds() < deadline)
        usleep(200);
    return condition();
}

static size_t check_printed_are_stored(void) {
    const json_t *printed = test_json_lines(test_expect(0, "grep '}$' printed || true"));
    const char *stored = test_expect(0, "[ ! -e s.db ] || difftest list --db s.db");
    for (size_t i = 0; i < json_array_size(printed); i++)
        assert_contains(stored, test_text(json_array_get(printed, i), "id"));
    assert_string_equal(test_query("s.db", "PRAGMA integrity_check"), "ok");
    return json_array_size(printed);
}

/* Half the kills come at any time from the start, and half just after a finding is printed. Every
 * other campaign has an exec target with a child that would outlive it. */
static void kill_9_loses_no_printed_finding_and_leaves_no_child(void **state) {
    (void)state;
    static const char *const faults[] = {"tdm-03", "gather-02", "dma-02", "splat-02", "block-01"};
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0); /* orphans become ours */
    unsigned seed = 1;
    size_t printed = 0;
    for (size_t round = 0; round < KILLS; round++) {
        const char *fault = faults[round % DT_COUNT(faults)];
        const bool waits_for_finding = round % 4 >= 2;
        if (round % 10 == 0) test_expect(0, "rm -f s.db*");
        const pid_t campaign = start(dt_arena_printf(
            test_arena(),
            "exec difftest fuzz --json --db s.db --jobs 2 --seed %zu --name n%zu --family %.*s"
            " --target '%sfault:%s' >printed",
            round, round, (int)strcspn(fault, "-"), fault,
            round % 2 ? "exec:sleep 90 & difftest lower - --target " : "", fault));
        const bool is_ready = !waits_for_finding || comes_true(has_printed);
        usleep((unsigned)rand_r(&seed) % (waits_for_finding ? 10000 : 60000));
        assert_int_equal(kill(campaign, SIGKILL), 0);
        int status = 0;
        assert_int_equal(waitpid(campaign, &status, 0), campaign);
        assert_true(is_ready && WIFSIGNALED(status));
        if (!comes_true(has_no_descendant)) fail_msg("round %zu left a child running", round);
        printed += check_printed_are_stored();
    }
    assert_true(printed >= KILLS / 2);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

/* s.db has room for a run, but not for a finding with a long note. */
static void check_full_disk(const char *limited, const char *cause) {
    test_expect(1, FUZZ " --db s.db");
    const char *before = test_query("s.db", "SELECT * FROM findings");
    test_expect(
        0, "printf '{\"family\":\"tdm\",\"type\":\"f16\",\"tile\":[4,4],\"note\":\"%%0200000d\"}' 0"
           " >long.json");
    test_write("crash.sh", "while read -r case; do printf '{\"crashed\":\"%0300d\"}\\n' 7; done");
    test_write("try.sh", "difftest run long.json --json --db \"$1\" --target 'exec:sh crash.sh'");
    const struct test_result result = test_shell("%s", limited);
    assert_int_equal(result.status, 2);
    assert_contains(result.errors, cause);
    const json_t *rescued = json_array_get(test_json_lines(result.output), 0);
    assert_int_equal(json_string_length(json_object_get(rescued, "note")), 200000);
    assert_true(json_is_object(json_object_get(rescued, "case")));
    assert_true(json_is_object(json_object_get(rescued, "answer")));
    assert_string_equal(test_query("s.db", "PRAGMA integrity_check"), "ok");
    assert_string_equal(test_query("s.db", "SELECT * FROM findings"), before);
}

static void a_limit_on_file_size_is_named_and_the_finding_printed(void **state) {
    (void)state;
    check_full_disk("prlimit --fsize=150000 sh try.sh s.db", "File too large");
}

static void a_full_disk_is_named_and_the_finding_printed(void **state) {
    (void)state;
    test_need("mkdir small && unshare --mount mount -t tmpfs none small");
    check_full_disk("unshare --mount sh -c 'mount -t tmpfs -o size=160k none small; cp s.db small;"
                    " sh try.sh small/s.db; status=$?; cp small/* .; exit $status'",
                    "small/s.db: cannot be written: the disk is full");
}

/* The target's first start leaves the store no room to grow. */
static void a_campaign_stops_when_its_store_fails_and_prints_what_it_found(void **state) {
    (void)state;
    const struct test_result result =
        test_shell("sh -c 'exec difftest fuzz --family tdm --seed 1 --db s.db --target"
                   " \"exec:prlimit --pid $$ --fsize=1; difftest lower - --target fault:tdm-02\"'");
    assert_int_equal(result.status, 2);
    assert_contains(result.errors, "File too large");
    assert_contains(result.output, "could not store this finding: {\"id\":");
    assert_contains(result.output, "\"first_case\":{\"family\":\"tdm\"");
    assert_null(strstr(result.output, "new finding"));
    assert_string_equal(test_query("s.db", "PRAGMA integrity_check; SELECT count(*) FROM findings"),
                        "ok 0");
}

static void check_writers_refuse(const char *prefix, const char *cause) {
    static const char *const writers[] = {FUZZ, "difftest mark 3080 known",
                                          "difftest merge good.db"};
    test_expect(0, "cp s.db before");
    for (size_t i = 0; i < DT_COUNT(writers); i++)
        assert_contains(test_expect(2, "%s%s --db s.db 2>&1", prefix, writers[i]), cause);
    test_expect(0, "cmp s.db before && [ ! -e s.db-journal ]");
}

static void a_read_only_store_can_be_read_and_refuses_writers(void **state) {
    (void)state;
    /* Root may write anywhere. The copy is for a user who cannot reach the build. */
    const char *as_user =
        geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups ./" : "./";
    test_expect(0, FUZZ " --db s.db; cp s.db good.db; cp $BUILD/difftest .; chmod a+rx . *");
    test_expect(0, "chmod a-w s.db");
    check_writers_refuse(as_user, "s.db: the store or its folder is read-only");
    assert_contains(test_expect(0, "%sdifftest list --db s.db", as_user), "30804f57ddbd");
    test_expect(0, "chmod a+w s.db; chmod a-w .");
    const struct test_result result = test_shell("%s" FUZZ " --db s.db", as_user);
    test_expect(0, "chmod u+w . && cmp s.db before");
    assert_int_equal(result.status, 2);
    assert_contains(result.errors, "read-only");
}

static void a_truncated_store_is_refused_untouched(void **state) {
    (void)state;
    static const char *const sizes[] = {"-1", "-4096", "8192", "4096", "1000", "100"};
    test_expect(1, FUZZ " --db good.db");
    const char *counts = test_counts("good.db");
    for (size_t i = 0; i < DT_COUNT(sizes); i++) {
        test_expect(0, "cp good.db s.db; truncate -s %s s.db", sizes[i]);
        check_writers_refuse("", "truncated");
        assert_contains(test_expect(2, "difftest list --db s.db 2>&1"), "truncated");
        assert_contains(test_expect(2, "difftest merge s.db --db good.db 2>&1"), "truncated");
    }
    assert_string_equal(test_counts("good.db"), counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(kill_9_loses_no_printed_finding_and_leaves_no_child),
        FRESH_TEST(a_limit_on_file_size_is_named_and_the_finding_printed),
        FRESH_TEST(a_full_disk_is_named_and_the_finding_printed),
        FRESH_TEST(a_campaign_stops_when_its_store_fails_and_prints_what_it_found),
        FRESH_TEST(a_read_only_store_can_be_read_and_refuses_writers),
        FRESH_TEST(a_truncated_store_is_refused_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
