/* However the cases are dealt out, the findings and counts are the same. */
#include "tests/support/stores.h"

#define FUZZ "difftest fuzz --fail-on none --target fault:tdm-03"
#define EVERYTHING                                                        \
    "SELECT * FROM findings ORDER BY id; SELECT * FROM runs ORDER BY id;" \
    "SELECT * FROM hits; SELECT * FROM tallies"

static void one_job_two_jobs_and_four_shards_agree(void **state) {
    (void)state;
    static const char *const faults[] = {"tdm-03", "gather-02", "dma-01", "splat-02", "block-01"};
    for (size_t i = 0; i < DT_COUNT(faults); i++) {
        const char *fuzz = dt_arena_printf(
            test_arena(), "difftest fuzz --seed 5 --cases 3001 --target fault:%s", faults[i]);
        test_expect(1, "rm -f *.db; %s --db one.db", fuzz);
        test_expect(1, "%s --db two.db --jobs 2", fuzz);
        for (int shard = 0; shard < 4; shard++)
            test_expect(0, "%s --fail-on none --shard %d/4 --db %d.db", fuzz, shard, shard);
        test_expect(0, "difftest merge [0-3].db --db four.db");
        assert_string_equal(test_query("four.db", "SELECT sum(cases) FROM runs"), "3001");
        assert_string_equal(test_counts("two.db"), test_counts("one.db"));
        assert_string_equal(test_counts("four.db"), test_counts("one.db"));
    }
}

static void eight_campaigns_share_one_new_store(void **state) {
    (void)state;
    test_expect(0, FUZZ " --seed 1 --cases 8000 --db alone.db");
    for (int round = 0; round < 3; round++) {
        test_expect(0, "rm -f s.db; seq 0 7 | xargs -P 8 -I @ " FUZZ
                       " --seed 1 --cases 8000 --shard @/8 --db s.db");
        assert_string_equal(
            test_query("s.db", "PRAGMA integrity_check; SELECT count(*), sum(cases) FROM runs"),
            "ok 8|8000");
        assert_string_equal(test_counts("s.db"), test_counts("alone.db"));
    }
}

static void merging_is_the_same_in_any_order_and_any_number_of_times(void **state) {
    (void)state;
    test_expect(0, FUZZ " --seed 1 --cases 2000 --db a.db && cp a.db b.db");
    test_expect(0, FUZZ " --resume --cases 3000 --db b.db && " FUZZ
                        " --seed 2 --cases 2000 --db c.db");
    test_expect(0, "difftest mark 0921 ignored first --db c.db &&"
                   "difftest mark 0921 known later --db a.db");
    test_expect(0, "difftest merge a.db b.db c.db --db all.db");
    assert_string_equal(test_query("all.db", "SELECT sum(cases) FROM runs; SELECT state, state_note"
                                             " FROM findings WHERE id LIKE '0921%'"),
                        "5000 known|later");
    static const char *const orders[] = {"a c b", "b a c", "b c a", "c a b", "c b a a b s all c"};
    for (size_t i = 0; i < DT_COUNT(orders); i++) {
        test_expect(0, "rm -f s.db; for x in %s; do difftest merge $x.db --db s.db || exit; done",
                    orders[i]);
        assert_string_equal(test_query("s.db", EVERYTHING), test_query("all.db", EVERYTHING));
    }
}

static void the_smaller_case_wins_unless_it_was_fixed(void **state) {
    (void)state;
#define CASE "SELECT state, weight > 1e15, is_shrunk FROM findings WHERE id LIKE '0921%'"
    test_expect(0, FUZZ " --seed 1 --cases 2000 --db small.db && cp small.db fixed.db &&"
                        "difftest mark 0921 fixed --db fixed.db && " FUZZ
                        " --seed 2 --cases 2000 --db large.db");
    test_query("large.db", "UPDATE finding_records SET shrunk_case = first_case,"
                           " weight = 2e15, is_shrunk = 0");
    test_expect(0, "difftest merge large.db small.db --db a.db &&"
                   "difftest merge small.db large.db --db b.db &&"
                   "difftest merge large.db fixed.db --db c.db &&"
                   "difftest merge fixed.db large.db --db d.db");
    assert_string_equal(test_query("a.db", CASE), "new|0|1");
    assert_string_equal(test_query("b.db", CASE), "new|0|1");
    assert_string_equal(test_query("c.db", CASE), "regressed|1|0");
    assert_string_equal(test_query("d.db", CASE), "regressed|1|0");
}

static void a_merge_with_one_bad_store_changes_nothing(void **state) {
    (void)state;
    test_expect(0,
                FUZZ " --cases 2000 --seed 1 --db s.db && cp s.db before && cp s.db bad.db &&" FUZZ
                     " --cases 2000 --seed 2 --db good.db");
    test_query("bad.db", "UPDATE finding_records SET id = 'x' || id, verdict = 'odd'");
    assert_contains(test_expect(2, "difftest merge good.db bad.db --db s.db 2>&1"),
                    "bad.db: holds an unknown verdict, \"odd\"");
    test_expect(2, "difftest merge good.db absent.db --db new.db");
    test_expect(0, "cmp s.db before && [ ! -e new.db ]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(one_job_two_jobs_and_four_shards_agree),
        FRESH_TEST(eight_campaigns_share_one_new_store),
        FRESH_TEST(merging_is_the_same_in_any_order_and_any_number_of_times),
        FRESH_TEST(the_smaller_case_wins_unless_it_was_fixed),
        FRESH_TEST(a_merge_with_one_bad_store_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
