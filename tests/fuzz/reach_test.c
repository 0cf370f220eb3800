/* Kinds of case that a kind of bug needs, whichever field or rule it is in. */
#include "core/case.h"
#include "core/families/fold.h"
#include "fuzz/generator.h"
#include "tests/support/support.h"

enum { CASES = 30000 };

typedef bool trait(const struct dt_case *any, const void *detail, struct dt_arena *arena);

static size_t count_cases(const struct dt_family *family, trait *has, const void *detail) {
    const struct dt_scope scope = test_target("engine")->scope;
    struct dt_arena arena = {0};
    size_t count = 0;
    for (uint64_t number = 0; number < CASES; number++) {
        dt_arena_reset(&arena);
        struct dt_choices choices = dt_choices_seeded(1, number);
        count += has(dt_generate(family, &choices, &scope, &arena), detail, &arena);
    }
    dt_arena_free(&arena);
    return count;
}

static bool looks_small_in_32_bits(const struct dt_case *any, const void *key,
                                   struct dt_arena *arena) {
    (void)arena;
    size_t count = 0;
    const int64_t *numbers =
        dt_field_numbers(dt_record_find(&any->family->case_record, key), any, &count);
    for (size_t i = 0; i < count; i++)
        if (numbers[i] >> 32 == 1 && (uint32_t)numbers[i] >= 8 && (uint32_t)numbers[i] <= 1024)
            return true;
    return false;
}

static void numbers_have_aliases_past_32_bits(void **state) {
    (void)state;
    assert_true(count_cases(&dt_tdm_family, looks_small_in_32_bits, "pad_every") >= 5);
    assert_true(count_cases(&dt_tdm_family, looks_small_in_32_bits, "lds_address") >= 5);
    assert_true(count_cases(&dt_gather_family, looks_small_in_32_bits, "pad") >= 5);
    assert_true(count_cases(&dt_dma_family, looks_small_in_32_bits, "offset") >= 5);
}

static bool is_dynamic_and_illegal(const struct dt_case *any, const void *detail,
                                   struct dt_arena *arena) {
    (void)detail;
    const struct dt_legality legality = dt_oracles[any->family->id]->legality(any, arena);
    return legality.broken != 0 && legality.not_judged == NULL &&
           !dt_field_is_default(dt_record_find(&any->family->case_record, "dynamic"), any);
}

static void a_static_value_passes_a_limit_beside_a_dynamic_one(void **state) {
    (void)state;
    const struct dt_family *families[] = {&dt_tdm_family, &dt_gather_family, &dt_splat_family,
                                          &dt_block_family};
    for (size_t i = 0; i < DT_COUNT(families); i++)
        assert_in_range(count_cases(families[i], is_dynamic_and_illegal, NULL), CASES / 50, CASES);
}

static bool returns_probes(const struct dt_case *any, const void *detail, struct dt_arena *arena) {
    (void)detail;
    (void)arena;
    const struct dt_fold_case *fold = (const struct dt_fold_case *)any;
    size_t comparisons = 0;
    for (size_t i = 0; i < fold->result_count; i++)
        comparisons += fold->ops[fold->results[i]].code == DT_FOLD_CMP;
    return comparisons >= 4;
}

static void a_target_that_names_no_pass_has_its_ranges_probed(void **state) {
    (void)state;
    assert_in_range(count_cases(&dt_fold_family, returns_probes, NULL), CASES / 6, CASES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_aliases_past_32_bits),
        cmocka_unit_test(a_static_value_passes_a_limit_beside_a_dynamic_one),
        cmocka_unit_test(a_target_that_names_no_pass_has_its_ranges_probed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
