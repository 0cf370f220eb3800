/* What a store promises across releases. */
#include "db/schema.h"
#include "db/store.h"
#include "tests/support/stores.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>

#define COPY_FORMAT_1 "cp $SOURCE/tests/db/stores/format-1.db s.db && chmod u+w s.db"

static void every_format_has_a_store_here(void **state) {
    (void)state;
    for (size_t version = 1; version <= dt_schema_version; version++) {
        test_expect(0, "cp $SOURCE/tests/db/stores/format-%zu.db %zu.db", version, version);
        test_expect(0, "[ $(sqlite3 %zu.db 'PRAGMA user_version') = %zu ]", version, version);
    }
}

static void format_1_opens_whole(void **state) {
    (void)state;
    static const char listed[] =
        "d347bc1dea7a new 68 block fault:block-01 accepted-illegal L2\n"
        "69238d777f1c fixed 16 dma fault:dma-01 accepted-illegal L15\n"
        "a383fc153db1 ignored 12 gather fault:gather-01 refused-legal refused\n"
        "ae88319fd5a5 known 517 gather fault:gather-01 wasteful allocation\n"
        "7ab6904c05bb regressed 325 splat fault:splat-02 wrong-value wrong-data\n"
        "85f3849cac19 new 216 tdm fault:tdm-02 wrong-value wrong-data\n";
    test_expect(0, COPY_FORMAT_1 " && cp s.db before");
    assert_string_equal(test_expect(0, "difftest list --db s.db | sed 1d | tr -s ' '"), listed);
    const char *shown = test_expect(
        0, "for id in $(difftest list --db s.db | sed 1d | cut -c 1-12); do"
           " difftest show $id --db s.db && difftest promote $id --db s.db || exit; done");
    assert_contains(shown, "difftest replay d347bc1dea7a");
    assert_contains(test_expect(0, "difftest list --json --db s.db"), "a fix is under review");
    test_expect(0, "cmp s.db before && difftest merge s.db --db merged.db");
    assert_string_equal(test_expect(0, "difftest list --db merged.db | sed 1d | tr -s ' '"),
                        listed);
    assert_string_equal(test_query("merged.db", "SELECT count(*), sum(cases) FROM runs"),
                        "7|14000");
    assert_contains(test_expect(1, "difftest replay --db s.db"), "(now regressed)");
    assert_contains(test_expect(1, "difftest fuzz --resume --cases 2100 --db s.db"),
                    "resumed after 2000 cases");
}

static void a_mark_of_format_1_accepts_the_whole_signature(void **state) {
    (void)state;
    test_expect(0, COPY_FORMAT_1 " && difftest mark 85f3 known --db s.db");
    assert_string_equal(test_query("s.db", "PRAGMA user_version"), "2");
    assert_string_equal(test_expect(0, "difftest baseline --db s.db | grep -e when -e wasteful"),
                        "ae88319fd5a5 gather fault:gather-01 wasteful allocation\n");
    test_expect(0, "difftest fuzz --target fault:gather-01 --seed 9 --cases 2000 --db s.db");
    /* Another bug under the same signature. */
    test_expect(0, "difftest fuzz --target fault:tdm-01 --name fault:tdm-02 --seed 9 --cases 50"
                   " --db s.db");
    assert_string_equal(test_query("s.db", "SELECT count(*) FROM bugs"), "0");
}

static void an_open_finding_of_format_1_gains_its_bugs(void **state) {
    (void)state;
    test_expect(0, COPY_FORMAT_1);
    test_expect(1, "difftest fuzz --target fault:tdm-02 --seed 9 --cases 500 --db s.db");
    assert_contains(test_expect(0, "difftest baseline --db s.db"),
                    "85f3849cac19 tdm fault:tdm-02 wrong-value wrong-data when rank >= 2");
}

static void format_2_opens_whole(void **state) {
    (void)state;
    static const char bugs[] = "difftest list --json --db %s | jq -r '.state + \":\","
                               " (.bugs | map(.state + .report[:4]) | unique | join(\" \"))'";
    static const char listed[] = "new:\nknown new\nignored:\nignored1c18\nignored:\nignored1c18\n";
    test_expect(0, "cp $SOURCE/tests/db/stores/format-2.db s.db && difftest merge s.db --db m.db");
    assert_string_equal(test_expect(0, bugs, "s.db"), listed);
    assert_string_equal(test_expect(0, bugs, "m.db"), listed);
    test_expect(0,
                "difftest fuzz --target fault:splat-03 --name cc --seed 2 --cases 500 --db m.db");
}

static int refuse_locks(int descriptor, int command, ...) {
    (void)descriptor;
    errno = ENOLCK;
    return command == F_SETLK || command == F_GETLK ? -1 : 0;
}

static void a_file_system_without_locks_is_named_at_once(void **state) {
    (void)state;
    test_expect(0, COPY_FORMAT_1);
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xSetSystemCall(system, "fcntl", (sqlite3_syscall_ptr)refuse_locks);
    struct dt_error error;
    const struct dt_store *store = dt_store_open("s.db", DT_TO_FILL, &error);
    system->xSetSystemCall(system, "fcntl", NULL);
    assert_null(store);
    assert_contains(error.text, "s.db: its file system gives no locks");
}

static void the_queries_in_the_manual_run(void **state) {
    (void)state;
    assert_contains(test_expect(0, COPY_FORMAT_1 " && sed -n '/^```sql/,/^```$/{/```/!p}'"
                                                 " $SOURCE/docs/store.md | sqlite3 -bail s.db"),
                    "|14000|1154\n");
}

static void check_refused_untouched(const char *cause) {
    static const char *const commands[] = {"list", "replay", "fuzz --cases 1", "mark 4 known",
                                           "baseline"};
    test_expect(0, "cp s.db before");
    for (size_t i = 0; i < DT_COUNT(commands); i++)
        assert_contains(test_expect(2, "difftest %s --db s.db 2>&1", commands[i]), cause);
    assert_contains(test_expect(2, "difftest merge s.db 2>&1"), cause);
    assert_string_equal(test_expect(0, "cmp s.db before && ls"), "before\ns.db\n");
}

static void a_newer_store_is_refused_untouched(void **state) {
    (void)state;
    test_expect(0, COPY_FORMAT_1 " && sqlite3 s.db 'PRAGMA user_version = %zu'",
                dt_schema_version + 1);
    check_refused_untouched("s.db: comes from a newer difftest");
}

/* The last statement of the first step fails, after the others have made their tables. */
static void a_failed_migration_changes_nothing(void **state) {
    (void)state;
    test_expect(0, "sqlite3 s.db 'PRAGMA application_id = %d; CREATE TABLE findings (x)'",
                DT_APPLICATION_ID);
    check_refused_untouched("already exists");
}

static void the_file_of_another_program_is_refused_untouched(void **state) {
    (void)state;
    test_query("s.db", "CREATE TABLE runs (x)");
    check_refused_untouched("is not a difftest store");
    test_write("s.db", "some text\n");
    check_refused_untouched("is not a difftest store");
}

/* The list is far longer than a pipe holds, so it stalls until the second command has ended. */
static void a_long_list_is_whole_and_a_stalled_one_locks_nobody_out(void **state) {
    (void)state;
    test_expect(0, COPY_FORMAT_1);
    test_query("s.db", "CREATE TEMP TABLE copies AS SELECT f.* FROM finding_records f,"
                       " generate_series(1, 1024) WHERE id = '85f3849cac19';"
                       "UPDATE copies SET id = 'x' || rowid, cause = rowid;"
                       "INSERT INTO finding_records SELECT * FROM copies");
    assert_string_equal(
        test_expect(0, "difftest list --json --db s.db | { read -r first;"
                       " difftest mark 85f3 known --db s.db && grep '\"cause\":\"[0-9]' >rest; } &&"
                       " wc -l <rest && sort -u rest | wc -l"),
        "1024\n1024\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_format_has_a_store_here),
        FRESH_TEST(format_1_opens_whole),
        FRESH_TEST(a_mark_of_format_1_accepts_the_whole_signature),
        FRESH_TEST(an_open_finding_of_format_1_gains_its_bugs),
        FRESH_TEST(format_2_opens_whole),
        FRESH_TEST(a_file_system_without_locks_is_named_at_once),
        FRESH_TEST(the_queries_in_the_manual_run),
        FRESH_TEST(a_newer_store_is_refused_untouched),
        FRESH_TEST(a_failed_migration_changes_nothing),
        FRESH_TEST(the_file_of_another_program_is_refused_untouched),
        FRESH_TEST(a_long_list_is_whole_and_a_stalled_one_locks_nobody_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
