/* The engine is clean, and every past bug is found, through the real commands. */
#include "lowering/faults/faults.h"
#include "tests/support/shell.h"

static json_int_t count_of(const json_t *verdicts, const char *name) {
    return json_integer_value(json_object_get(verdicts, name));
}

static void the_engine_agrees_with_the_oracle(void **state) {
    (void)state;
    const json_t *summary = test_last_json(
        test_expect(0, "difftest fuzz --seed 1 --cases %d --json", 20000 * DT_ENGINE_FAMILY_COUNT));
    assert_int_equal(count_of(summary, "findings"), 0);
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++) {
        const struct dt_family *family = dt_families[id];
        const json_t *verdicts =
            json_object_get(json_object_get(summary, "families"), family->name);
        assert_true(count_of(verdicts, "agree") >= 10000);
        assert_true(family->device_count == 0 || count_of(verdicts, "refused") >= 1000);
    }
}

/* --resume lengthens the run only as far as the fault needs. */
static void find_within_100000_cases(const char *id) {
    for (int cases = 100; cases <= 100000; cases *= 10)
        if (test_shell("difftest fuzz --target fault:%s --seed 2 --cases %d --resume --db %s.db",
                       id, cases, id)
                .status == 1)
            return;
    fail_msg("%s was not found", id);
}

static void every_fault_is_found_stored_and_replayed(void **state) {
    (void)state;
    size_t count = 0;
    for (const struct dt_fault *fault = NULL; (fault = dt_fault_at(count)) != NULL; count++) {
        find_within_100000_cases(fault->id);
        test_expect(1, "difftest replay --db %s.db", fault->id);
        test_expect(0, "difftest replay --target engine --db %s.db", fault->id);
        /* The corpus has a case for it, which fails as that case says. */
        test_expect(0,
                    "difftest run \"$SOURCE/corpus\" --expected --json --target fault:%s > lines &&"
                    " grep -E '\"class\":\"(miscompile|unchecked|missed|broken)\"' lines",
                    fault->id);
    }
    assert_true(count >= 45);
}

static void a_wasted_tail_shrinks_to_a_single_load(void **state) {
    (void)state;
    test_expect(1, "difftest fuzz --target fault:gather-01 --seed 3 --cases 2000");
    const json_t *found =
        test_json_lines(test_expect(0, "difftest list --json | grep '\"wasteful\"'"));
    assert_int_equal(json_array_size(found), 1);
    const char *id = test_text(json_array_get(found, 0), "id");
    test_expect(0, "difftest promote %s", id);
    const json_t *answer =
        test_last_json(test_expect(0, "difftest lower corpus/gather/%s.json", id));
    assert_int_equal(json_array_size(json_object_get(json_object_get(answer, "program"), "loads")),
                     1);
    assert_contains(test_expect(0, "difftest run corpus --target fault:gather-01"),
                    "wasteful (as expected)");
}

static void a_folder_that_gives_up_shows_as_an_illegal_load(void **state) {
    (void)state;
    assert_contains(
        test_expect(1, "difftest fuzz --target fault:fold-04 --family block --seed 1 --cases 3000"),
        "accepted-illegal (L2)");
}

static void gen_prints_the_cases_that_fuzz_tries(void **state) {
    (void)state;
    const json_t *summary = test_last_json(
        test_expect(1, "difftest fuzz --target fault:tdm-04 --seed 5 --cases 500 --json"));
    const json_t *lines = test_json_lines(
        test_expect(0, "difftest gen --family tdm --seed 5 --cases 500 |"
                       " difftest run - --target fault:tdm-04 --json | grep '\"agree\"'"));
    assert_int_equal(json_array_size(lines),
                     count_of(json_object_get(summary, "verdicts"), "agree"));
}

static void each_device_can_be_given_back_as_a_file(void **state) {
    (void)state;
    const char *cases =
        test_expect(0, "difftest devices --json | grep -vw kernel | while read -r device; do"
                       " echo \"$device\" > device.json;"
                       " difftest gen --device device.json --seed 1 --cases 1 || exit; done");
    assert_contains(cases, "{\"family\":\"dma\",\"device\":\"npu2\"");
    assert_contains(cases, "{\"family\":\"splat\",\"device\":\"spyre\"");
}

static void a_case_on_a_random_device_gives_way_to_one_on_a_real_device(void **state) {
    (void)state;
    test_expect(0,
                "echo '{\"family\":\"dma\",\"device\":{\"base\":\"npu1\",\"mem\":{\"max_wrap\":2}},"
                "\"type\":\"i32\",\"elements\":3,\"dims\":[[3,1]]}' > random.json");
    test_expect(1, "difftest run random.json --target fault:dma-06 --db difftest.db");
    test_expect(0, "difftest list --json | jq -e '.case.device | type == \"object\"'");
    test_expect(1, "difftest fuzz --target fault:dma-06 --seed 1 --cases 20000");
    test_expect(0, "difftest list --json | jq -se 'map(.case.device) == [\"npu1\"]'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(the_engine_agrees_with_the_oracle),
        FRESH_TEST(every_fault_is_found_stored_and_replayed),
        FRESH_TEST(a_wasted_tail_shrinks_to_a_single_load),
        FRESH_TEST(a_folder_that_gives_up_shows_as_an_illegal_load),
        FRESH_TEST(a_case_on_a_random_device_gives_way_to_one_on_a_real_device),
        FRESH_TEST(gen_prints_the_cases_that_fuzz_tries),
        FRESH_TEST(each_device_can_be_given_back_as_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
