#include "core/case.h"
#include "core/json.h"
#include "fuzz/series.h"
#include "tests/support/support.h"

#include <string.h>

static void shards_share_out_every_number_once(void **state) {
    (void)state;
    struct dt_series series = dt_series_seeded(&test_target("engine")->scope, 1);
    for (series.total = 1; series.total < 100; series.total++) {
        uint8_t seen[100] = {0};
        for (series.shard = (struct dt_shard){0, 3}; series.shard.index < 3; series.shard.index++)
            for (uint64_t place = 0; place < dt_series_places(&series); place++)
                seen[dt_series_number(&series, place)]++;
        for (size_t number = 0; number < DT_COUNT(seen); number++)
            assert_int_equal(seen[number], number < series.total);
    }
}

static struct dt_series weighed_series(void) {
    static const struct dt_scope scope = {
        .of = {[DT_FAMILY_tdm] = {true}, [DT_FAMILY_gather] = {true}, [DT_FAMILY_fold] = {true}}};
    struct dt_series series = dt_series_seeded(&scope, 1);
    dt_series_weigh(&series, "mlir-22");
    return series;
}

static void shards_of_a_weighed_run_do_too(void **state) {
    (void)state;
    struct dt_series series = weighed_series();
    for (series.total = 1; series.total < 700; series.total += 7) {
        uint8_t seen[700] = {0};
        for (series.shard = (struct dt_shard){0, 4}; series.shard.index < 4; series.shard.index++)
            for (uint64_t place = 0; place < dt_series_places(&series); place++)
                seen[dt_series_number(&series, place)]++;
        for (size_t number = 0; number < DT_COUNT(seen); number++)
            assert_int_equal(seen[number], number < series.total);
    }
}

/* An opening of 50 turns, and two rounds of 83 stretches. */
static void a_weighed_run_gives_each_family_its_own_cases_in_order(void **state) {
    (void)state;
    const struct dt_series series = weighed_series();
    uint64_t counts[DT_FAMILY_COUNT] = {0};
    struct dt_arena arena = {0};
    for (uint64_t number = 0; number < 150 + 2 * 83 * 50; number++, dt_arena_reset(&arena)) {
        const struct dt_case *any = dt_series_case(&series, number, &arena);
        struct dt_choices choices = dt_choices_seeded(1, counts[any->family->id]++);
        const struct dt_case *own = dt_generate(any->family, &choices, series.scope, &arena);
        assert_string_equal(dt_json_in_arena(dt_case_write(any), &arena),
                            dt_json_in_arena(dt_case_write(own), &arena));
    }
    dt_arena_free(&arena);
    assert_int_equal(counts[DT_FAMILY_fold], 8050);
    assert_int_equal(counts[DT_FAMILY_tdm], 250);
    assert_int_equal(counts[DT_FAMILY_gather], 150);
}

/* The store keeps cases as JSON, so a case that came back otherwise would not replay. */
static void generated_cases_and_their_answers_survive_json(void **state) {
    (void)state;
    struct dt_target *engine = test_target("engine");
    const struct dt_series series = dt_series_seeded(&engine->scope, 7);
    const struct dt_terms terms = {.fold_depth = engine->fold_depth};
    struct dt_arena arena = {0};
    for (uint64_t number = 0; number < UINT64_C(1000) * DT_ENGINE_FAMILY_COUNT; number++) {
        dt_arena_reset(&arena);
        const struct dt_case *any = dt_series_case(&series, number, &arena);
        const char *text = dt_json_in_arena(dt_case_write(any), &arena);
        struct dt_error error;
        const struct dt_case *again = dt_case_parse(text, &arena, &error);
        if (again == NULL) fail_msg("%s\nin %s", error.text, text);
        assert_string_equal(dt_json_in_arena(dt_case_write(again), &arena), text);

        const struct dt_answer answer = test_lower(engine, any);
        const char *line = dt_json_in_arena(dt_answer_write(any->family, &answer), &arena);
        const struct dt_answer read = dt_answer_parse(any->family, line, strlen(line), &arena);
        assert_int_equal(dt_judge(again, &read, &terms, &arena).verdict.outcome,
                         dt_judge(any, &answer, &terms, &arena).verdict.outcome);
    }
    dt_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_share_out_every_number_once),
        cmocka_unit_test(shards_of_a_weighed_run_do_too),
        cmocka_unit_test(a_weighed_run_gives_each_family_its_own_cases_in_order),
        cmocka_unit_test(generated_cases_and_their_answers_survive_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
