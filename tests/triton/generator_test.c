/* Generated kernels on the pinned Triton: they are judged, and a wrong one shrinks to its cause. */
#include "core/case.h"
#include "core/families/kernel.h"
#include "fuzz/generator.h"
#include "tests/support/shell.h"

#include <string.h>

enum { COMPILED = 80, WRITTEN = 3000 };

static struct dt_target *triton(void) {
    static struct dt_target *target;
    const char *spec = dt_arena_printf(test_arena(), "triton:%s", test_triton_python());
    return target = target ? target : test_target(spec);
}

static const struct dt_case *generated(const struct dt_scope *scope, uint64_t number,
                                       struct dt_arena *arena) {
    struct dt_choices choices = dt_choices_seeded(1, number);
    struct dt_case *any = dt_generate(&dt_kernel_family, &choices, scope, arena);
    struct dt_error error;
    assert_non_null(any);
    if (!dt_case_complete(any, &error)) fail_msg("case %" PRIu64 ": %s", number, error.text);
    return any;
}

static void every_kernel_parses_and_nine_in_ten_are_judged(void **state) {
    (void)state;
    static const struct dt_terms terms = {.needs_no_cause = true};
    struct dt_target *target = triton();
    size_t judged = 0;
    for (uint64_t number = 0; number < COMPILED; number++) {
        /* One from each stretch. */
        const struct dt_case *any = generated(&target->scope, 8 * number, test_arena());
        const char *ir = ((const struct dt_kernel_case *)any)->ir;
        const struct dt_answer answer = test_lower(target, any);
        if (answer.kind != DT_ANSWER_PROGRAM && !target->spell_out(target, ir, test_arena()))
            fail_msg("%s\n%s", answer.text, ir);
        const enum dt_outcome outcome =
            dt_judge(any, &answer, &terms, test_arena()).verdict.outcome;
        judged += outcome == DT_AGREE || dt_class_of(outcome) == DT_CLASS_MISCOMPILE;
    }
    assert_in_range(judged, COMPILED * 9 / 10, COMPILED);
}

static void every_theme_is_reached(void **state) {
    (void)state;
    const char *wanted[] = {"tt.contiguity",
                            "llvm.intr.assume",
                            "tt.int_to_ptr",
                            "tt.scan",
                            "tt.histogram",
                            "tt.split",
                            "scf.while",
                            "tt.flatten",
                            "tt.call",
                            "cf.cond_br",
                            "tt.atomic_cas",
                            "tt.dot",
                            "ttg.linear",
                            "ttg.amd_mfma",
                            "ttg.memdesc_subslice",
                            "ttg.async_wait",
                            "amdg.async_tdm_wait",
                            "tt.descriptor_store",
                            "tt.fp_to_fp",
                            "tt.clampf"};
    struct dt_scope scope = {0};
    struct dt_arena arena = {0};
    scope.of[DT_FAMILY_kernel].included = true;
    for (uint64_t number = 0; number < WRITTEN; number++) {
        const char *ir = ((const struct dt_kernel_case *)generated(&scope, number, &arena))->ir;
        for (size_t i = 0; i < DT_COUNT(wanted); i++)
            if (wanted[i] && strstr(ir, wanted[i])) wanted[i] = NULL;
        dt_arena_reset(&arena);
    }
    dt_arena_free(&arena);
    for (size_t i = 0; i < DT_COUNT(wanted); i++)
        if (wanted[i]) fail_msg("no kernel has %s", wanted[i]);
}

/* Triton 3.6.0 takes the quotients of -128, -127, ... by 16 to be equal in runs of 16. */
static void a_wrong_kernel_shrinks_to_its_cause_and_keeps_the_hint_that_it_needs(void **state) {
    (void)state;
    test_triton_python();
    test_write("k.ttir",
               "!t = tensor<1024xi32>\n!p = tensor<1024x!tt.ptr<i32>>\n"
               "tt.func public @k(%in: !tt.ptr<i32>, %copy: !tt.ptr<i32>,\n"
               "                  %out: !tt.ptr<i32> {tt.divisibility = 16 : i32}) {\n"
               "%i = tt.make_range {start = 0 : i32, end = 1024 : i32} : !t\n"
               "%ins = tt.splat %in : !tt.ptr<i32> -> !p\n %from = tt.addptr %ins, %i : !p, !t\n"
               "%x = tt.load %from : !p\n %y = arith.shrui %x, %i : !t\n"
               "%copies = tt.splat %copy : !tt.ptr<i32> -> !p\n"
               "%there = tt.addptr %copies, %i : !p, !t\n tt.store %there, %y : !p\n"
               "%first = arith.constant dense<-128> : !t\n %width = arith.constant dense<16> : !t\n"
               "%j = arith.addi %i, %first : !t\n %q = arith.divsi %j, %width : !t\n"
               "%outs = tt.splat %out : !tt.ptr<i32> -> !p\n %to = tt.addptr %outs, %i : !p, !t\n"
               "tt.store %to, %q : !p\n tt.return }\n");
    test_expect(1, "difftest run k.ttir --target \"triton:$TRITON_PYTHON\" --db k.db");
    assert_contains(test_expect(0, "difftest list --db k.db"), "make_llir: arith.divsi");
    const char *kept = test_expect(0, "difftest promote --db k.db $(sqlite3 k.db 'select id from "
                                      "findings') >&2; cat corpus/kernel/*");
    assert_contains(kept, "@k(%arg0: !tt.ptr<i32> {tt.divisibility = 16 : i32})");
    assert_null(strstr(kept, "tt.load"));
    assert_null(strstr(kept, "tensor<1024x"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_kernel_parses_and_nine_in_ten_are_judged),
        FRESH_TEST(every_theme_is_reached),
        FRESH_TEST(a_wrong_kernel_shrinks_to_its_cause_and_keeps_the_hint_that_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
