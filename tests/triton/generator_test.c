/* Generated kernels on the pinned Triton: they are judged, and a wrong one shrinks to its cause. */
#include "core/case.h"
#include "core/families/kernel.h"
#include "fuzz/generator.h"
#include "fuzz/triage.h"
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
                            "amd_wmma",
                            "nvmma_shared",
                            "shared_linear",
                            "amdg.concat",
                            "amdg.buffer_load_to_local",
                            "tt.get_num_programs",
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

static const char *causes_of(const char *file) {
    test_expect(1, "difftest run %s --target \"triton:$TRITON_PYTHON\" --db k.db", file);
    return test_expect(0, "sqlite3 k.db 'select cause from findings order by 1'");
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
    assert_string_equal(causes_of("k.ttir"), "make_llir: arith.divsi\n");
    const char *kept = test_expect(0, "difftest promote --db k.db $(sqlite3 k.db 'select id from "
                                      "findings') >&2; cat corpus/kernel/*");
    assert_contains(kept, "@k(%arg0: !tt.ptr<i32> {tt.divisibility = 16 : i32})");
    assert_null(strstr(kept, "tt.load"));
    assert_null(strstr(kept, "tensor<1024x"));
}

static void a_branch_a_call_a_layout_and_a_pair_of_casts_are_no_part_of_a_cause(void **state) {
    (void)state;
    test_triton_python();
    test_write(
        "k.ttgir",
        "#b = #ttg.blocked<{sizePerThread = [4], threadsPerWarp = [64], warpsPerCTA = [1], order = "
        "[0]}>\n"
        "!t = tensor<256xi32, #b>\n!s = tensor<256xi16, #b>\n!p = tensor<256x!tt.ptr<i32>, #b>\n"
        "module attributes {\"ttg.num-ctas\" = 1 : i32, \"ttg.num-warps\" = 1 : i32,\n"
        "  ttg.target = \"hip:gfx942\", \"ttg.threads-per-warp\" = 64 : i32} {\n"
        "tt.func public @k(%out: !tt.ptr<i32> {tt.divisibility = 16 : i32}) {\n"
        "%id = tt.get_program_id x : i32\n %c9 = arith.constant 9 : i32\n"
        "%past = arith.cmpi sge, %id, %c9 : i32\n cf.cond_br %past, ^done, ^work(%out : "
        "!tt.ptr<i32>)\n"
        "^done: tt.return\n ^work(%to: !tt.ptr<i32>):\n"
        "tt.call @f(%to) : (!tt.ptr<i32>) -> ()\n tt.return }\n"
        "tt.func private @f(%out: !tt.ptr<i32>) attributes {noinline = true} {\n"
        "%i = tt.make_range {start = 0 : i32, end = 256 : i32} : !t\n"
        "%short = arith.trunci %i : !t to !s\n %long = arith.extsi %short : !s to !t\n"
        "%first = arith.constant dense<-128> : !t\n %width = arith.constant dense<16> : !t\n"
        "%j = arith.addi %long, %first : !t\n %q = arith.divsi %j, %width : !t\n"
        "%outs = tt.splat %out : !tt.ptr<i32> -> !p\n %to = tt.addptr %outs, %i : !p, !t\n"
        "tt.store %to, %q : !p\n tt.return } }\n");
    assert_string_equal(causes_of("k.ttgir"), "make_llir: arith.divsi\n");
    assert_null(strstr(test_expect(0, "sqlite3 k.db 'select shrunk_case from findings'"), "ttg."));
}

/* On NVIDIA, Triton 3.6.0 fills neighbouring bytes with -2, -1, -1, -1. */
static void what_only_passes_a_wrong_value_on_is_no_part_of_a_cause(void **state) {
    (void)state;
    test_triton_python();
    test_write(
        "k.ttir",
        "!t = tensor<1024xi32>\n!b = tensor<1024xi8>\n!p = tensor<1024x!tt.ptr<i8>>\n"
        "tt.func public @k(%in: !tt.ptr<i8> {tt.divisibility = 16 : i32}, %out: !tt.ptr<f32>) {\n"
        "%i = tt.make_range {start = 0 : i32, end = 1024 : i32} : !t\n"
        "%ins = tt.splat %in : !tt.ptr<i8> -> !p\n %from = tt.addptr %ins, %i : !p, !t\n"
        "%end = arith.constant dense<16> : !t\n %mask = arith.cmpi slt, %i, %end : !t\n"
        "%other = arith.constant dense<-2> : !b\n %x = tt.load %from, %mask, %other : !p\n"
        "%f = arith.sitofp %x : !b to tensor<1024xf32>\n"
        "%sum = \"tt.reduce\"(%f) <{axis = 0 : i32}> ({ ^bb0(%a: f32, %b: f32):\n"
        "%c = arith.addf %a, %b : f32\n tt.reduce.return %c : f32 }) : (tensor<1024xf32>) -> f32\n"
        "tt.store %out, %sum : !tt.ptr<f32>\n tt.return }\n");
    assert_string_equal(causes_of("k.ttir --device sm80"),
                        "make_llir: tt.load with other on NVIDIA\n");
}

static struct dt_match triaged(const struct dt_triage *triage, const char *line) {
    struct dt_attempt attempt;
    struct dt_error error;
    struct dt_match match;
    assert_true(dt_attempt(triage->harness, test_case(line), &attempt, test_arena(), &error));
    assert_true(dt_triage(triage, &attempt, &(struct dt_origin){"", -1, ""}, &match));
    assert_non_null(match.entry);
    return match;
}

static struct dt_entry *stored(struct dt_ledger *ledger, const char *cause) {
    struct dt_entry *entry = dt_ledger_enter(
        ledger, &(struct dt_signature){"kernel", triton()->name, DT_WRONG_VALUE, cause});
    entry->is_stored = true;
    return entry;
}

static void forget(const struct dt_finding *finding, void *context) {
    (void)finding;
    (void)context;
}

/* The kernel of the second bug has the operation that names the first, and a more telling one. */
static void a_known_cause_does_not_hide_another_in_a_kernel_that_has_its_operation(void **state) {
    (void)state;
    struct dt_ledger ledger = {0};
    struct dt_tally tally = {0};
    const struct dt_triage triage = {&(struct dt_harness){triton()}, &ledger, &tally, forget};
    struct dt_entry *common = stored(&ledger, "make_llir: tt.addptr");
    common->resembling = 1; /* so the next look-alike is no sample */
    const char *line =
        test_expect(0, "grep -m1 div-negative \"$SOURCE/corpus/kernel/triton.jsonl\"");
    struct dt_entry *rare = triaged(&triage, line).entry;
    assert_string_equal(rare->signature.cause, "make_llir: arith.divsi");
    assert_ptr_equal(triaged(&triage, line).entry, rare);
    assert_int_equal(common->hits, 0);
    dt_tally_free(&tally);
    dt_arena_free(&ledger.arena);
}

/* The histogram would be named too, so only shrinking shows the stored cause.
 * Nothing is kept unless shrinking goes on to the end. */
static void a_kernel_that_turns_out_familiar_is_only_counted(void **state) {
    (void)state;
    struct dt_ledger ledger = {0};
    struct dt_tally tally = {0};
    const struct dt_triage triage = {&(struct dt_harness){triton()}, &ledger, &tally, forget};
    struct dt_entry *known = stored(&ledger, "make_llir: tt.load with a varying other");
    test_write(
        "k.ttir",
        "!t = tensor<1024xi32>\n!p = tensor<1024x!tt.ptr<i32>>\n"
        "tt.func public @k(%in: !tt.ptr<i32>, %out: !tt.ptr<i32> {tt.divisibility = 16 : i32}) {\n"
        "%id = tt.get_program_id x : i32\n %c9 = arith.constant 9 : i32\n"
        "%past = arith.cmpi sge, %id, %c9 : i32\n %none = tt.splat %past : i1 -> tensor<1024xi1>\n"
        "%i = tt.make_range {start = 0 : i32, end = 1024 : i32} : !t\n"
        "%ins = tt.splat %in : !tt.ptr<i32> -> !p\n %x = tt.load %ins, %none, %i : !p\n"
        "%y = arith.muli %x, %x : !t\n %counts = tt.histogram %i : !t -> !t\n"
        "%z = arith.addi %y, %counts : !t\n"
        "%outs = tt.splat %out : !tt.ptr<i32> -> !p\n %to = tt.addptr %outs, %i : !p, !t\n"
        "tt.store %to, %z : !p\n tt.return }\n");
    const char *line = test_expect(0, "jq -cRs '{family: \"kernel\", ir: .}' k.ttir");
    for (uint64_t hits = 1; hits <= 2; hits++) { /* a sample, and one that is none */
        assert_ptr_equal(triaged(&triage, line).entry, known);
        assert_int_equal(known->resembling, hits);
    }
    assert_false(known->is_kept);
    dt_tally_free(&tally);
    dt_arena_free(&ledger.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_kernel_parses_and_nine_in_ten_are_judged),
        FRESH_TEST(every_theme_is_reached),
        FRESH_TEST(a_branch_a_call_a_layout_and_a_pair_of_casts_are_no_part_of_a_cause),
        FRESH_TEST(what_only_passes_a_wrong_value_on_is_no_part_of_a_cause),
        FRESH_TEST(a_known_cause_does_not_hide_another_in_a_kernel_that_has_its_operation),
        FRESH_TEST(a_kernel_that_turns_out_familiar_is_only_counted),
        FRESH_TEST(a_wrong_kernel_shrinks_to_its_cause_and_keeps_the_hint_that_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
