#include "core/families/function.h"
#include "fuzz/generator.h"
#include "fuzz/generators/function/sketch.h"
#include "lowering/mlir/adapter.h"
#include "lowering/mlir/families/function/passes.h"
#include "lowering/mlir/modules.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

static const struct dt_function_case *composed(const struct dt_family_scope *scope,
                                               uint64_t number) {
    struct dt_choices choices = dt_choices_seeded(1, number);
    struct dt_function_case *function = DT_NEW(test_arena(), struct dt_function_case, 1);
    dt_function_generator.compose(&choices, scope, &function->head, test_arena());
    return function;
}

static void every_recipe_runs_only_known_passes(void **state) {
    (void)state;
    struct dt_choices choices = dt_choices_seeded(1, 0);
    struct dt_builder b = {&choices, test_arena()};
    struct dt_error error;
    for (const struct dt_theme *const *theme = dt_themes; *theme; theme++)
        for (const struct dt_recipe *recipe = (*theme)->recipes; recipe->passes; recipe++)
            for (int i = 0; i < 32; i++)
                if (!dt_mlir_pipeline_allowed(dt_phrase(&b, "%s", recipe->passes),
                                              dt_function_known_passes, NULL, &error))
                    fail_msg("%s: %s", recipe->passes, error.text);
}

/* All in one module, since a module of its own costs a program more than reading it. */
static void reads_every_recipe(const char *target) {
    const struct dt_mlir_tool *tool = &((const struct dt_mlir_target *)test_target(target))->tool;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    uint64_t number = 0;
    for (const struct dt_theme *const *theme = dt_themes; *theme; theme++)
        for (const struct dt_recipe *recipe = (*theme)->recipes; recipe->passes; recipe++)
            for (int i = 0; i < 3 && recipe->since <= tool->major; i++) {
                struct dt_choices choices = dt_choices_seeded(1, number++);
                fprintf(out, "module {\n%s}\n",
                        dt_sketch(recipe, tool->major, &(struct dt_family_scope){0}, &choices,
                                  test_arena())
                            ->text);
            }
    struct dt_mlir_module all = {dt_draft_close(&draft, test_arena()), DT_NO_LINES};
    struct dt_error error;
    assert_true(dt_mlir_run_modules(tool, "", 120, &all, 1, test_arena(), &error));
    if (all.ir == NULL) fail_msg("%s: %s", target, all.failure.text);
}

static void release_16_reads_its_programs(void **state) {
    (void)state;
    reads_every_recipe("mlir-16");
}

static void release_19_reads_its_programs(void **state) {
    (void)state;
    reads_every_recipe("mlir-19");
}

static void release_22_reads_its_programs(void **state) {
    (void)state;
    reads_every_recipe("mlir-22");
}

static void a_named_pass_gets_programs_that_it_rewrites(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"func.func(affine-loop-fusion{mode=sibling})", "affine.for"},
        {"cse,scf-for-loop-range-folding", "scf.for"},
        {"linalg-specialize-generic-ops", "linalg.generic"},
        {"transform-interpreter", "transform.named_sequence"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        int count = 0;
        for (uint64_t number = 0; number < 40; number++) {
            const struct dt_function_case *function =
                composed(&(struct dt_family_scope){.pipeline = rows[i][0]}, number);
            assert_string_equal(function->passes, rows[i][0]);
            count += strstr(function->ir, rows[i][1]) != NULL;
        }
        assert_in_range(count, 30, 40);
    }
}

static void only_passes_in_scope_are_used_each_for_a_stretch(void **state) {
    (void)state;
    const char *names[] = {"canonicalize", "lower-affine"};
    const struct dt_family_scope scope = {.passes = {DT_COUNT(names), names}};
    const char *last = "";
    int changes = 0;
    for (uint64_t number = 0; number < 2000; number += 10) {
        const char *passes = composed(&scope, number)->passes;
        assert_true(dt_is_among("canonicalize lower-affine", passes) && !strchr(passes, ','));
        changes += strcmp(passes, last) != 0;
        last = passes;
    }
    assert_in_range(changes, 2, 40);
}

/* Or it would tile a reduction across threads, or fuse into one. The bits are from MLIR's iterator
 * types. */
static void a_script_knows_which_loops_reduce(void **state) {
    (void)state;
    static const struct {
        const char *subject;
        uint32_t reductions;
    } rows[] = {
        {"linalg.matmul {subject", 0x4},
        {"linalg.batch_reduce_matmul {subject", 0x9},
        {"linalg.mmt4d {subject", 0x24},
        {"linalg.batch_mmt4d {subject", 0x48},
    };
    uint32_t seen = 0;
    for (uint64_t number = 0; number < 200; number++)
        for (const struct dt_recipe *recipe = dt_linalg_scripts_theme.recipes; recipe->passes;
             recipe++) {
            struct dt_choices choices = dt_choices_seeded(1, number);
            struct dt_arena arena = {0};
            const struct dt_sketch *sketch =
                dt_sketch(recipe, 22, &(struct dt_family_scope){0}, &choices, &arena);
            const char *sizes = strstr(sketch->text, "structured.fuse %it");
            for (int loop = 0; sizes && loop < sketch->subject.loops; loop++) {
                sizes = strpbrk(sizes, "[,") + 1;
                if (sketch->subject.reductions >> loop & 1)
                    assert_int_equal(strtol(sizes, NULL, 10), 0);
            }
            for (size_t i = 0; i < DT_COUNT(rows); i++) {
                if (!strstr(sketch->text, rows[i].subject)) continue;
                assert_int_equal(sketch->subject.reductions, rows[i].reductions);
                seen |= 1U << i;
            }
            dt_arena_free(&arena);
        }
    assert_int_equal(seen, 0xf);
}

static void a_cause_names_only_what_shapes_the_bug(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"cse", "%0 = arith.addi\n%1 = math.ceil\n", "cse: arith.addi math.ceil"},
        {"cse", "scf.parallel {\n%0 = arith.addi\nmemref.store\nscf.reduce\n}",
         "cse: scf.parallel"},
        {"transform-interpreter",
         "%0 = linalg.fill\n%1 = linalg.dot\n%2 = transform.structured.fuse",
         "transform-interpreter: transform.structured.fuse"},
        {"transform-interpreter", "%0 = linalg.dot\ntransform.structured.vectorize",
         "transform-interpreter: linalg.dot transform.structured.vectorize"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        struct dt_function_case function = {.ir = rows[i][1]};
        snprintf(function.passes, sizeof function.passes, "%s", rows[i][0]);
        const struct dt_trial trial = {.any = &function.head, .arena = test_arena()};
        assert_string_equal(dt_function_generator.name_cause(&trial, NULL), rows[i][2]);
        assert_true(dt_function_generator.resembles(&trial, NULL, rows[i][2]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recipe_runs_only_known_passes),
        cmocka_unit_test(release_16_reads_its_programs),
        cmocka_unit_test(release_19_reads_its_programs),
        cmocka_unit_test(release_22_reads_its_programs),
        cmocka_unit_test(a_named_pass_gets_programs_that_it_rewrites),
        cmocka_unit_test(only_passes_in_scope_are_used_each_for_a_stretch),
        cmocka_unit_test(a_script_knows_which_loops_reduce),
        cmocka_unit_test(a_cause_names_only_what_shapes_the_bug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
