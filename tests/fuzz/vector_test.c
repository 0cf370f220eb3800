#include "core/case.h"
#include "fuzz/generators/vector/parts.h"
#include "tests/support/shell.h"

#include <string.h>

static struct dt_vector_case *generate(const struct dt_family_scope *scope, uint64_t number,
                                       struct dt_arena *arena) {
    struct dt_choices choices = dt_choices_seeded(1, number);
    struct dt_case *any = dt_case_new(&dt_vector_family, arena);
    dt_vector_generator.generate(&choices, scope, any);
    return (struct dt_vector_case *)any;
}

static void cases_are_well_formed_defined_and_use_every_operation(void **state) {
    (void)state;
    struct dt_arena arena = {0};
    uint32_t kinds = 0, unknown_masks = 0;
    for (uint64_t number = 0; number < 20000; number++) {
        dt_arena_reset(&arena);
        struct dt_vector_case *vector = generate(&(struct dt_family_scope){0}, number, &arena);
        struct dt_error error;
        if (!dt_case_complete(&vector->head, &error))
            fail_msg("case %d: %s", (int)number, error.text);
        const struct dt_vector_program itself = {dt_vector_function_of(vector)};
        const struct dt_answer answer = dt_lowered(&itself);
        const struct dt_trial trial =
            dt_judge(&vector->head, &answer, &(struct dt_terms){0}, &arena);
        if (strcmp(trial.verdict.cause, "a mask that is not known") == 0)
            unknown_masks++;
        else if (trial.verdict.outcome != DT_AGREE)
            fail_msg("case %d: %s", (int)number, trial.verdict.detail);
        for (size_t value = 0; value < vector->count; value++)
            kinds |= UINT32_C(1) << vector->ops[value].kind;
    }
    dt_arena_free(&arena);
    assert_int_equal(kinds, (UINT32_C(1) << DT_VECTOR_PERMUTE) - 1);
    assert_in_range(unknown_masks, 1, 100);
}

static void pipelines_are_mixed_and_shared_by_neighbours(void **state) {
    (void)state;
    const char *passes[] = {"one", "two"};
    struct dt_family_scope scope = {.passes = {DT_COUNT(passes), passes}};
    size_t changes = 0;
    const char *last = "";
    for (uint64_t number = 0; number < 5120; number++) {
        const char *pipeline = generate(&scope, number, test_arena())->passes;
        changes += strcmp(pipeline, last) != 0;
        last = pipeline;
    }
    assert_in_range(changes, 4, 21);
    scope.pipeline = "fixed";
    assert_string_equal(generate(&scope, 0, test_arena())->passes, "fixed");
}

static void assert_types(struct dt_vector_case *vector, const char *expected) {
    struct dt_error error;
    if (!dt_case_complete(&vector->head, &error)) fail_msg("%s", error.text);
    const char *types = "";
    for (size_t value = 0; value < vector->count; value++)
        types = dt_arena_printf(test_arena(), "%s%s", types,
                                dt_vector_type_name(&vector->ops[value].type, false).text);
    assert_string_equal(types, expected);
}

static void a_dimension_shrinks_throughout_a_function(void **state) {
    (void)state;
    struct dt_vector_case *vector = (struct dt_vector_case *)test_case(
        "{'family':'vector','ops':[{'op':'argument','type':'vector<3x1x5xi8>'},"
        "{'op':'vector.transpose','of':[0],'permutation':[2,1,0],'type':'vector<5x1x3xi8>'},"
        "{'op':'vector.shape_cast','of':[1],'type':'vector<15xi8>'}]}");
    dt_vector_lower_extent(vector, 0, 2, 2);
    assert_types(vector, "vector<3x1x2xi8>vector<2x1x3xi8>vector<6xi8>");
    dt_vector_drop_dimension(vector, 1, 1);
    assert_types(vector, "vector<3x2xi8>vector<2x3xi8>vector<6xi8>");
}

static void a_planted_bug_shrinks_to_two_operations(void **state) {
    (void)state;
    test_expect(1, "difftest fuzz --family vector --target fault:splat-06 --seed 1 --cases 50000");
    json_t *findings = test_json_lines(test_expect(0, "difftest list --json"));
    assert_in_range(json_array_size(findings), 1, 3);
    const json_t *shrunk = json_object_get(json_array_get(findings, 0), "case");
    struct dt_error error;
    const struct dt_vector_case *vector =
        (const struct dt_vector_case *)dt_case_read(shrunk, test_arena(), &error);
    assert_int_equal(vector->count, 3);
    assert_in_range(dt_vector_count(&vector->ops[2].type), 1, 8);
}

static void a_mask_that_is_worked_out_leaves_no_trace_in_the_cause(void **state) {
    (void)state;
    test_expect(1, "difftest fuzz --target fault:vector-03 --seed 1 --cases 100000");
    test_expect(0, "difftest list >found && grep -q transfer_ found &&"
                   " ! grep <found -E 'broadcast|bitcast|shape_cast|transpose'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_are_well_formed_defined_and_use_every_operation),
        cmocka_unit_test(pipelines_are_mixed_and_shared_by_neighbours),
        cmocka_unit_test(a_dimension_shrinks_throughout_a_function),
        cmocka_unit_test_setup(a_planted_bug_shrinks_to_two_operations, test_fresh_folder),
        cmocka_unit_test_setup(a_mask_that_is_worked_out_leaves_no_trace_in_the_cause,
                               test_fresh_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
