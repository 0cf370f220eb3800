/* A generator that strains a limit must still stay inside what a case may say. */
#include "core/case.h"
#include "fuzz/series.h"
#include "tests/support/support.h"

static void assert_cases_read_back(const struct dt_scope *scope, uint64_t count) {
    const struct dt_series series = dt_series_seeded(scope, 1);
    struct dt_arena arena = {0};
    for (uint64_t number = 0; number < count; number++) {
        dt_arena_reset(&arena);
        json_t *json = dt_case_write(dt_series_case(&series, number, &arena));
        struct dt_error error;
        if (dt_case_read(json, &arena, &error) == NULL)
            fail_msg("case %" PRIu64 ": %s", number, error.text);
        json_decref(json);
    }
    dt_arena_free(&arena);
}

static void strained_cases_read_back(void **state) {
    (void)state;
    assert_cases_read_back(&test_target("engine")->scope, UINT64_C(10000) * DT_ENGINE_FAMILY_COUNT);
}

static void strained_dma_cases_read_back(void **state) {
    (void)state;
    struct dt_scope scope = test_target("engine")->scope;
    struct dt_error error;
    assert_true(dt_scope_keep_families(&scope, "dma", &error));
    assert_true(dt_scope_keep_devices(&scope, "npu1,npu2", test_arena(), &error));
    assert_cases_read_back(&scope, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strained_cases_read_back),
        cmocka_unit_test(strained_dma_cases_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
