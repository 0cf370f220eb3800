#include "core/case.h"
#include "fuzz/generator.h"
#include "fuzz/generators/fold/passes.h"
#include "fuzz/shrink/shrink.h"
#include "tests/support/support.h"

#include <string.h>

static const char *passes[] = {
    "canonicalize",
    "lower-affine",
    "int-range-optimizations",
    "arith-int-range-narrowing{int-bitwidths-supported=8,16}",
    "arith-emulate-wide-int{widest-int-supported=8}",
};

static struct dt_fold_case *generated(const struct dt_family_scope *scope, uint64_t seed,
                                      uint64_t number, struct dt_arena *arena) {
    struct dt_choices choices = dt_choices_seeded(seed, number);
    dt_arena_reset(arena);
    struct dt_case *any = dt_case_new(&dt_fold_family, arena);
    struct dt_error error;
    dt_fold_generator.generate(&choices, scope, any);
    if (!dt_case_complete(any, &error)) fail_msg("seed %" PRIu64 ": %s", seed, error.text);
    return (struct dt_fold_case *)any;
}

static uint64_t codes_of(const struct dt_fold_case *fold) {
    uint64_t codes = 0;
    for (size_t at = 0; at < fold->count; at++)
        codes |= UINT64_C(1) << fold->ops[at].code;
    return codes;
}

static void cases_are_well_formed_and_keep_to_the_scope(void **state) {
    (void)state;
    static const uint64_t lacks[] = {0, DT_FOLD_MLIR_16_LACKS, DT_FOLD_LLVM_DIALECT_LACKS};
    struct dt_arena arena = {0};
    uint64_t codes = 0;
    for (uint64_t seed = 0; seed < 30000; seed++) {
        const struct dt_family_scope scope = {.passes = {DT_COUNT(passes), passes},
                                              .lacks = lacks[seed % DT_COUNT(lacks)]};
        const struct dt_fold_case *fold = generated(&scope, seed, 0, &arena);
        if (!dt_fold_is_taken(fold, &scope)) fail_msg("seed %" PRIu64 " leaves the scope", seed);
        codes |= codes_of(fold);
    }
    assert_int_equal(codes, DT_FOLD_CODES(ARGUMENT, TERM_MOD));
    dt_arena_free(&arena);
}

static void neighbouring_cases_share_a_pipeline(void **state) {
    (void)state;
    const struct dt_family_scope scope = {.passes = {DT_COUNT(passes), passes}};
    struct dt_arena arena = {0}, other_arena = {0};
    size_t changes = 0;
    for (uint64_t first = 0; first < 20000; first += 1000) {
        const char *pipeline = generated(&scope, 1, first, &arena)->passes;
        assert_string_equal(generated(&scope, 1, first + 999, &other_arena)->passes, pipeline);
        changes += strcmp(generated(&scope, 1, first + 1000, &other_arena)->passes, pipeline) != 0;
    }
    assert_in_range(changes, 5, 20);
    dt_arena_free(&arena);
    dt_arena_free(&other_arena);
}

static void the_sweep_of_single_operations_reaches_each(void **state) {
    (void)state;
    const struct dt_family_scope scope = {0};
    struct dt_arena arena = {0};
    uint64_t codes = 0;
    for (uint64_t counter = 0, span = 1; counter < span; counter++) {
        struct dt_choices choices = dt_choices_counting(counter);
        struct dt_case *any = dt_case_new(&dt_fold_family, &arena);
        struct dt_error error;
        if (dt_fold_generator.sweeps[0](&choices, &scope, any)) {
            if (!dt_case_complete(any, &error)) fail_msg("%" PRIu64 ": %s", counter, error.text);
            codes |= codes_of((struct dt_fold_case *)any);
        }
        span = choices.span;
        dt_arena_reset(&arena);
    }
    assert_int_equal(codes, DT_FOLD_CODES(ARGUMENT, BITCAST) & ~DT_FOLD_CODE(POISON));
    dt_arena_free(&arena);
}

static void options_do_not_split_a_pipeline(void **state) {
    (void)state;
    assert_int_equal(dt_fold_pass_length("a{b=8,16},c"), 9);
    assert_int_equal(dt_fold_pass_length("func.func(a,b),c"), 14);
    assert_int_equal(dt_fold_pipeline_of(passes[3], 0).widths, 0x8080);
    assert_int_equal(dt_fold_pipeline_of(passes[4], 0).half_bits, 8);
}

/* cmpi(shli nsw (andi(x, 7), 7), 7) */
static struct dt_trial wrong_under(const char *pipeline) {
    const char *text = dt_arena_printf(
        test_arena(),
        "{'family':'fold','passes':'%s','ops':[{'id':'x','op':'argument','type':'i16'},"
        "{'id':'k','op':'arith.constant','value':7,'type':'i16'},"
        "{'id':'m','op':'arith.andi','args':['x','k'],'type':'i16'},"
        "{'id':'s','op':'arith.shli','flags':['nsw'],'args':['m','k'],'type':'i16'},"
        "{'op':'arith.cmpi','predicate':'sgt','args':['s','k'],'type':'i1'}]}",
        pipeline);
    return test_judge(text, "{'program':{'ops':[{'op':'argument','type':'i16'},"
                            "{'op':'arith.constant','value':0,'type':'i1'}]}}");
}

static void the_cause_leaves_out_what_only_bounds_or_probes(void **state) {
    (void)state;
    static const struct {
        const char *pipeline, *cause;
    } rows[] = {
        {"canonicalize", "canonicalize: shli, andi/ori/xori, cmpi, flags"},
        {"int-range-optimizations", "int-range-optimizations: shli, flags"},
        {"arith-int-range-narrowing{int-bitwidths-supported=8}",
         "arith-int-range-narrowing: signed operation"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_trial trial = wrong_under(rows[i].pipeline);
        assert_string_equal(dt_fold_generator.name_cause(&trial, NULL), rows[i].cause);
        assert_true(dt_fold_generator.resembles(&trial, NULL, rows[i].cause));
    }
}

static void another_operation_or_pass_does_not_resemble(void **state) {
    (void)state;
    const struct dt_trial trial = wrong_under("lower-affine,int-range-optimizations");
    assert_true(dt_fold_generator.resembles(&trial, NULL, "int-range-optimizations: shli"));
    assert_false(dt_fold_generator.resembles(&trial, NULL, "int-range-optimizations: shrui"));
    assert_false(dt_fold_generator.resembles(&trial, NULL, "arith-expand: shli"));
}

static struct dt_attempt attempted(const struct dt_harness *harness, const struct dt_case *any,
                                   struct dt_arena *arena) {
    struct dt_attempt attempt;
    struct dt_error error;
    assert_true(dt_attempt(harness, any, &attempt, arena, &error));
    return attempt;
}

static void every_hit_of_one_fault_shrinks_to_one_cause(void **state) {
    (void)state;
    static const struct {
        const char *target, *cause;
        size_t most_ops;
    } rows[] = {
        {"fault:fold-05", "canonicalize: index_cast", 3},
        {"fault:fold-06", "canonicalize: addi/subi, flags", 5},
        {"fault:fold-08", "canonicalize: cmpi, extui/extsi", 4},
        {"fault:fold-11", "canonicalize: mulsi_extended", 4},
    };
    struct dt_arena arena = {0};
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_harness harness = {.target = test_target(rows[i].target)};
        size_t hits = 0;
        for (uint64_t number = 0; hits < 8 && number < 100000; number++) {
            const struct dt_fold_case *fold =
                generated(&harness.target->scope.of[DT_FAMILY_fold], 1, number, &arena);
            const struct dt_attempt attempt = attempted(&harness, &fold->head, &arena);
            if (!dt_is_finding(attempt.trial.verdict.outcome)) continue;
            const struct dt_attempt least = dt_shrink(&harness, &attempt);
            assert_string_equal(dt_fold_generator.name_cause(&least.trial, NULL), rows[i].cause);
            assert_in_range(((const struct dt_fold_case *)least.trial.any)->count, 1,
                            rows[i].most_ops);
            hits++;
        }
        assert_int_equal(hits, 8);
    }
    dt_arena_free(&arena);
}

static void poison_shrinks_to_the_wrong_value_behind_it(void **state) {
    (void)state;
    const struct dt_harness harness = {.target = test_target("fault:fold-05")};
    const struct dt_attempt attempt =
        attempted(&harness,
                  test_case("{'family':'fold','ops':[{'id':'x','op':'argument','type':'index'},"
                            "{'id':'n','op':'arith.index_castui','args':['x'],'type':'i4'},"
                            "{'id':'w','op':'arith.index_castui','args':['n'],'type':'index'},"
                            "{'op':'arith.shli','args':['x','w'],'type':'index'}]}"),
                  test_arena());
    assert_int_equal(attempt.trial.verdict.outcome, DT_NEW_POISON);
    const struct dt_attempt least = dt_shrink(&harness, &attempt);
    assert_int_equal(least.trial.verdict.outcome, DT_WRONG_VALUE);
    assert_string_equal(dt_fold_generator.name_cause(&least.trial, NULL),
                        "canonicalize: index_cast");
}

/* Alone, each pass is right: the first makes a product with nsw, and the second merges it. */
static void a_pipeline_shrinks_through_the_output_of_its_first_pass(void **state) {
    (void)state;
    const struct dt_harness harness = {.target = test_target("mlir-22")};
    const struct dt_attempt attempt = attempted(
        &harness,
        test_case("{'family':'fold','passes':'lower-affine,canonicalize','ops':["
                  "{'id':'x','op':'argument','type':'index'},"
                  "{'id':'k','op':'arith.constant','value':'0x4000000000000000','type':'index'},"
                  "{'id':'a','op':'affine.apply','expr':['*',['dim','x'],2],'type':'index'},"
                  "{'op':'arith.muli','flags':['nsw'],'args':['a','k'],'type':'index'}]}"),
        test_arena());
    const struct dt_attempt least = dt_shrink(&harness, &attempt);
    assert_int_equal(least.trial.verdict.outcome, DT_NEW_POISON);
    assert_string_equal(dt_fold_generator.name_cause(&least.trial, NULL),
                        "canonicalize: muli, flags");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_are_well_formed_and_keep_to_the_scope),
        cmocka_unit_test(neighbouring_cases_share_a_pipeline),
        cmocka_unit_test(the_sweep_of_single_operations_reaches_each),
        cmocka_unit_test(options_do_not_split_a_pipeline),
        cmocka_unit_test(the_cause_leaves_out_what_only_bounds_or_probes),
        cmocka_unit_test(another_operation_or_pass_does_not_resemble),
        cmocka_unit_test(every_hit_of_one_fault_shrinks_to_one_cause),
        cmocka_unit_test(poison_shrinks_to_the_wrong_value_behind_it),
        cmocka_unit_test(a_pipeline_shrinks_through_the_output_of_its_first_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
