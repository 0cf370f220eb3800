/* Kinds of case that a kind of bug needs, whichever field or rule it is in. */
#include "core/case.h"
#include "core/families/fold.h"
#include "fuzz/generator.h"
#include "oracle/reference/block.h"
#include "oracle/reference/dma.h"
#include "oracle/reference/gather.h"
#include "oracle/reference/tdm.h"
#include "tests/support/support.h"

#include <string.h>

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

static bool breaks_only(const struct dt_case *any, const void *rule, struct dt_arena *arena) {
    const struct dt_legality legality = dt_oracles[any->family->id]->legality(any, arena);
    return legality.broken == DT_RULE(*(const int *)rule) && legality.not_judged == NULL;
}

static bool has_pitch_of_8_bytes(const struct dt_case *any, const void *detail,
                                 struct dt_arena *arena) {
    (void)detail;
    const struct dt_block_case *block = (const struct dt_block_case *)any;
    const int64_t stride = block->window.strides.at[dt_block_entry(block, DT_BLOCK_ROWS)];
    return strcmp(block->device.head.name, "pvc") == 0 &&
           stride % 128 * block->type.bits % 128 == 64 &&
           breaks_only(any, &(int){DT_BLOCK_L6}, arena);
}

static bool leaves_its_batch(const struct dt_case *any, const void *detail,
                             struct dt_arena *arena) {
    (void)detail;
    struct dt_block_matrix matrix;
    return dt_block_matrix_of((const struct dt_block_case *)any, &matrix) && !matrix.is_in_batch &&
           dt_block_legality(any, arena).broken == 0;
}

/* Its flattened rows and its last row index give different phases. */
static bool swizzles_odd_matrices(const struct dt_case *any, const void *detail,
                                  struct dt_arena *arena) {
    (void)detail;
    const struct dt_gather_case *gather = (const struct dt_gather_case *)any;
    const struct dt_ints *tile = &gather->window.tile;
    const struct dt_legality legality = dt_gather_legality(any, arena);
    if (tile->count < 3 || tile->at[0] < 2 || legality.broken != 0 || legality.may_refuse)
        return false;
    const int64_t phases = dt_gather_best_phases(gather, dt_gather_best_lane_bytes(gather));
    return phases > 0 && tile->at[tile->count - 2] % phases != 0;
}

static void the_edges_of_the_hardware_families_are_reached(void **state) {
    (void)state;
    assert_in_range(count_cases(&dt_block_family, has_pitch_of_8_bytes, NULL), 20, CASES);
    assert_in_range(count_cases(&dt_block_family, leaves_its_batch, NULL), 200, CASES);
    assert_in_range(count_cases(&dt_dma_family, breaks_only, &(int){DT_DMA_L8}), 200, CASES);
    assert_in_range(count_cases(&dt_gather_family, swizzles_odd_matrices, NULL), 50, CASES);
    assert_in_range(count_cases(&dt_tdm_family, breaks_only, &(int){DT_TDM_RULE_ADDRESS}), 50,
                    CASES);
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
        cmocka_unit_test(the_edges_of_the_hardware_families_are_reached),
        cmocka_unit_test(a_target_that_names_no_pass_has_its_ranges_probed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
