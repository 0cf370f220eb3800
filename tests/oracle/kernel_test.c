/* The judge of kernels. Triton compiles them; a wrong program is the right one of another kernel.
 */
#include "oracle/judge/kernel/blame.h"
#include "oracle/judge/kernel/draw.h"
#include "oracle/judge/kernel/kernel.h"
#include "tests/support/shell.h"

#include <string.h>

/* In a body, $T is a tensor of 64 i32, $P one of pointers, $B of i1 and $F of f32. It starts with
 * %i, a range; %ns, the splat of %n; %from and %to, which point into %in and %out; and %zero and
 * %one. */
static const char *const start =
    "module { tt.func public @k(%in: !tt.ptr<i32>, %n: i32, %out: !tt.ptr<i32>) {\n"
    "%i = tt.make_range {start = 0 : i32, end = 64 : i32} : $T\n"
    "%zero = arith.constant dense<0> : $T\n %one = arith.constant dense<1> : $T\n"
    "%ns = tt.splat %n : i32 -> $T\n %inside = arith.cmpi slt, %i, %ns : $T\n"
    "%ins = tt.splat %in : !tt.ptr<i32> -> $P\n %from = tt.addptr %ins, %i : $P, $T\n"
    "%outs = tt.splat %out : !tt.ptr<i32> -> $P\n %to = tt.addptr %outs, %i : $P, $T\n";

static const char *expanded(const char *text) {
    static const char *const types[] = {
        ['T'] = "tensor<64xi32>",
        ['P'] = "tensor<64x!tt.ptr<i32>>",
        ['B'] = "tensor<64xi1>",
        ['F'] = "tensor<64xf32>",
        ['L'] = "tensor<64xi32, #line>",
        ['Q'] = "tensor<64x!tt.ptr<i32>, #line>",
        ['S'] = "tensor<8x8xi32, #square>",
        ['V'] = "!ttg.memdesc<64xi32, #flat, #ttg.shared_memory, mutable>",
        ['W'] = "!ttg.memdesc<2x64xi32, #flat, #ttg.shared_memory, mutable>",
        ['M'] = "!ttg.memdesc<8x8xi32, #rows, #ttg.shared_memory, mutable>"};
    const char *mark = strchr(text, '$');
    return mark ? dt_arena_printf(test_arena(), "%.*s%s%s", (int)(mark - text), text,
                                  types[(size_t)mark[1]], expanded(mark + 2))
                : text;
}

static struct dt_case *case_of_ir(const char *ir, const char *keys) {
    json_t *json = json_loads(test_json(test_case_json("kernel", keys)), 0, NULL);
    json_object_set_new(json, "ir", json_string(expanded(ir)));
    char *text = json_dumps(json, 0);
    struct dt_case *any = test_case(text);
    free(text);
    json_decref(json);
    return any;
}

static struct dt_case *case_of(const char *body, const char *keys) {
    return case_of_ir(dt_arena_printf(test_arena(), "%s%s\ntt.return } }", start, body), keys);
}

static struct dt_answer compiled(const struct dt_case *any) {
    static struct dt_target *triton;
    if (!triton)
        triton = test_target(dt_arena_printf(test_arena(), "triton:%s", test_triton_python()));
    const struct dt_answer answer = test_lower(triton, any);
    if (answer.kind != DT_ANSWER_PROGRAM) fail_msg("%s", answer.text);
    return answer;
}

static struct dt_trial judged(const struct dt_case *any, const struct dt_case *other) {
    static const struct dt_terms terms = {.thorough = true};
    struct dt_answer answer = compiled(other);
    struct dt_kernel_program program = *(const struct dt_kernel_program *)answer.program;
    if (other != any)
        program.source = ((const struct dt_kernel_program *)compiled(any).program)->source;
    program.trace = NULL;
    answer.program = &program;
    return dt_judge(any, &answer, &terms, test_arena());
}

static void expect_verdict(struct dt_trial trial, enum dt_outcome outcome, const char *part) {
    if (trial.verdict.outcome != outcome || !strstr(trial.verdict.detail, part))
        fail_msg("wanted %s with `%s`, got %s: %s", dt_outcome_names[outcome], part,
                 dt_outcome_names[trial.verdict.outcome], trial.verdict.detail);
}

#define ZEROS "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"
#define GIVEN                                                      \
    "'arguments':[{'values':[" ZEROS "," ZEROS "," ZEROS "," ZEROS \
    "]},{'value':40},{'elements':64}]"
#define COPY "%v = tt.load %from, %inside : $P\n tt.store %to, %v, %inside : $P"
#define STORE_V "\ntt.store %to, %v : $P"
#define FOLD(op, combine, type)                                                                    \
    "\"tt." op "\"(%x) <{axis = 0 : i32, reverse = false}> ({ ^bb0(%a: " type ", %b: " type "):\n" \
    "%c = arith." combine " %a, %b : " type "\n tt." op ".return %c : " type " })"

static void what_has_no_one_meaning_is_not_judged(void **state) {
    (void)state;
    static const struct {
        const char *body, *keys, *why;
    } rows[] = {
        {"%v = arith.addi %i, %ns {tt.divisibility = dense<16> : tensor<1xi32>} : $T" STORE_V,
         GIVEN, "tt.divisibility is false"},
        {"%v = arith.muli %i, %ns {tt.divisibility = dense<16> : tensor<1xi32>} : $T" STORE_V,
         GIVEN, "tt.divisibility is false"},
        {"%v = arith.remsi %i, %ns {tt.contiguity = dense<16> : tensor<1xi32>} : $T" STORE_V, GIVEN,
         "tt.contiguity is false"},
        {"%v = arith.divsi %i, %ns {tt.constancy = dense<16> : tensor<1xi32>} : $T" STORE_V, GIVEN,
         "tt.constancy is false"},
        {"%c = arith.constant 9 : i32\n %is = arith.cmpi slt, %n, %c : i32\n"
         "llvm.intr.assume %is : i1\n" COPY,
         GIVEN, "llvm.intr.assume"},
        {"%p = tt.addptr %from, %one : $P, $T\n %v = tt.load %p : $P" STORE_V, GIVEN,
         "past the end"},
        {"%v = tt.load %to : $P" STORE_V, "'grid':[2]," GIVEN, "two programs race"},
        {"%j = tt.load %from, %inside : $P\n %p = tt.addptr %outs, %j : $P, $T\n tt.store %p, %i : "
         "$P",
         GIVEN, "unspecified value"},
        {"tt.store %outs, %i : $P", GIVEN, "all that the source writes is open"},
        {"%x = arith.addi %i, %ns : $T\n %v = " FOLD("scan", "subi", "i32") " : ($T) -> $T" STORE_V,
         GIVEN, "all that the source writes is open"},
        /* The region keeps its right side, and the first and last elements are equal. */
        {"%k = arith.constant dense<9> : $T\n %x = arith.remsi %i, %k : $T\n"
         "%r = \"tt.reduce\"(%x) <{axis = 0 : i32}> ({ ^bb0(%a: i32, %b: i32):\n"
         "tt.reduce.return %b : i32 }) : ($T) -> i32\n %v = tt.splat %r : i32 -> $T" STORE_V,
         GIVEN, "all that the source writes is open"},
        {"%v = tt.gather %i[%ns] {axis = 0 : i32} : ($T, $T) -> $T" STORE_V,
         "'arguments':[{'elements':1},{'value':64},{'elements':64}]", "outside dimension 0"},
        {"%v = tt.elementwise_inline_asm \"s_nop 0\" {constraints = \"=v,v\", packed_element "
         "= 1 : i32, pure = true} %i : $T -> $T" STORE_V,
         GIVEN, "tt.elementwise_inline_asm in the source"},
        {COPY, "'arguments':[{'value':1},{'value':1},{'value':1}]", "argument 0: it is a pointer"},
        {COPY, "'arguments':[{'value':1}]", "the kernel takes 3"},
        {"%v = arith.subi %i, %one : $T\n %p = tt.addptr %outs, %v : $P, $T\n tt.store %p, %i : $P",
         "'waves':1", "no input was found"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = case_of(rows[i].body, rows[i].keys);
        expect_verdict(judged(any, any), DT_UNSUPPORTED, rows[i].why);
    }
}

static void only_what_is_open_goes_uncompared(void **state) {
    (void)state;
    static const struct {
        const char *body, *keys, *count;
    } rows[] = {
        {"%v = tt.load %from, %inside : $P" STORE_V, GIVEN, ": 40,"},
        {"%v = tt.load %from, %inside, %one : $P" STORE_V, GIVEN, ": 64,"},
        {"%x = tt.load %from, %inside : $P\n %is = arith.cmpi eq, %x, %zero : $T\n"
         "%both = arith.andi %is, %inside : $B\n tt.store %to, %i, %both : $P",
         GIVEN, ": 40,"},
        {"tt.store %to, %i : $P", "'grid':[3]," GIVEN, ": 64,"},
        {"%v = arith.addi %i, %ns {tt.divisibility = dense<8> : tensor<1xi32>} : $T" STORE_V, GIVEN,
         ": 64,"},
        /* 24 of the cells have two rivals, so 48 old values are open; all 40 sums are not. */
        {"%j = arith.remsi %i, %ns : $T\n %p = tt.addptr %ins, %j : $P, $T\n"
         "%v = tt.atomic_rmw add, relaxed, gpu, %p, %i : ($P, $T) -> $T" STORE_V,
         GIVEN, ": 56,"},
        {"%j = arith.remsi %i, %ns : $T\n %p = tt.addptr %ins, %j : $P, $T\n"
         "%v = tt.atomic_rmw exch, relaxed, gpu, %p, %i : ($P, $T) -> $T" STORE_V,
         GIVEN, ": 32,"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = case_of(rows[i].body, rows[i].keys);
        expect_verdict(judged(any, any), DT_AGREE, rows[i].count);
    }
}

#define CAT(a, b)                                                                             \
    "%low = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>\n"               \
    "%high = tt.make_range {start = 32 : i32, end = 64 : i32} : tensor<32xi32>\n"             \
    "%x = tt.cat " a ", " b " : tensor<32xi32> -> $T\n tt.store %to, %x : $P\n %sum = " FOLD( \
        "reduce", "addi", "i32") " : ($T) -> i32\n tt.store %in, %sum : !tt.ptr<i32>"
#define REVERSE(barrier)                                                                          \
    "tt.store %to, %i : $P\n" barrier "%last = arith.constant dense<63> : $T\n"                   \
    "%j = arith.subi %last, %i : $T\n %p = tt.addptr %outs, %j : $P, $T\n %v = tt.load %p : $P\n" \
    "tt.store %from, %v : $P"
#define COUNT_UP(stages, barrier)                                         \
    "%c0 = arith.constant 0 : i32\n %c1 = arith.constant 1 : i32\n"       \
    "scf.for %k = %c0 to %n step %c1 : i32 {\n %x = tt.load %from : $P\n" \
    "%y = arith.addi %x, %one : $T\n tt.store %from, %y : $P\n" barrier   \
    "} {tt.num_stages = " stages " : i32}"
#define SUM_IN_STAGES                                                                \
    "%c0 = arith.constant 0 : i32\n %c1 = arith.constant 1 : i32\n"                  \
    "%v = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %zero) -> ($T) : i32 {\n" \
    "%x = tt.load %from : $P\n %y = arith.addi %x, %sum : $T\n scf.yield %y : $T\n"  \
    "} {tt.num_stages = 2 : i32}" STORE_V
#define ROW_ABOVE                                                                                  \
    "%c0 = arith.constant 0 : i32\n %c8 = arith.constant 8 : i32\n %up = arith.constant -1 : "     \
    "i32\n"                                                                                        \
    "%pitch = arith.constant 8 : i64\n %unit = arith.constant 1 : i64\n"                           \
    "%d = tt.make_tensor_descriptor %in, [%c8, %c8], [%pitch, %unit] : <i32>, <tensor<8x8xi32>>\n" \
    "%x = tt.descriptor_load %d[%up, %c0] : !tt.tensordesc<tensor<8x8xi32>> -> tensor<8x8xi32>\n"  \
    "%v = tt.reshape %x : tensor<8x8xi32> -> $T" STORE_V

static void wrong_programs_are_told_from_right_ones(void **state) {
    (void)state;
    static const struct {
        const char *body, *other, *keys;
        enum dt_outcome outcome;
        const char *part;
    } rows[] = {
        {"tt.store %to, %i : $P", "%v = arith.minsi %i, %ns : $T" STORE_V, GIVEN, DT_WRONG_VALUE,
         "argument 2[41] should be 41, but is 40, and 22 more"},
        {COPY, "%v = tt.load %from : $P" STORE_V, GIVEN, DT_WRONG_VALUE,
         "2[40] should stay unwritten"},
        {"%v = arith.muli %ns, %ns : $T" STORE_V, "tt.store %to, %i : $P",
         "'arguments':[{'elements':1},{'value':65536},{'elements':64}]", DT_WRONG_VALUE,
         "a 32-bit arith.muli of the source wraps"},
        /* Drawn buffers end where the source stops. */
        {COPY, "%v = tt.load %from, %inside : $P" STORE_V, "'waves':1", DT_OUT_OF_BOUNDS, "writes"},
        /* Only a negative size shows it. */
        {COPY,
         "%v = tt.load %from, %inside : $P\n %m = arith.cmpi ult, %i, %ns : $T\n"
         "tt.store %to, %v, %m : $P",
         "'waves':1", DT_OUT_OF_BOUNDS, "argument 1 = -"},
        {CAT("%low", "%high"), CAT("%high", "%low"), GIVEN, DT_AGREE, "compared: 1,"},
        {CAT("%low", "%high"), CAT("%low", "%low"), GIVEN, DT_WRONG_VALUE, "0[0] should be 2016"},
        {REVERSE(""), REVERSE(""), "'device':'sm80','waves':2," GIVEN, DT_UNSUPPORTED,
         "races with itself"},
        {REVERSE("gpu.barrier\n"), REVERSE("gpu.barrier\n"), "'device':'sm80','waves':2," GIVEN,
         DT_AGREE, ""},
        {REVERSE("gpu.barrier\n"), REVERSE(""), "'device':'sm80','waves':2," GIVEN, DT_WRONG_VALUE,
         "should be 63"},
        {ROW_ABOVE, "tt.store %to, %zero : $P", "'device':'gfx1250'", DT_AGREE,
         "a negative origin"},
        {ROW_ABOVE, "tt.store %to, %zero : $P", "'device':'gfx950'", DT_WRONG_VALUE, "but is 0"},
        {COUNT_UP("3", ""), COUNT_UP("3", ""), "'waves':1," GIVEN, DT_UNSUPPORTED,
         "a pipelined loop loads what was stored"},
        {"tt.store %from, %i : $P\n" SUM_IN_STAGES, SUM_IN_STAGES, "'waves':1," GIVEN,
         DT_UNSUPPORTED, "a pipelined loop loads"},
        {COUNT_UP("1", ""), COUNT_UP("3", ""), "'waves':1," GIVEN, DT_WRONG_VALUE, "argument 0[0]"},
        {COUNT_UP("3", "gpu.barrier\n"), COUNT_UP("3", ""), "'waves':1," GIVEN, DT_WRONG_VALUE,
         "argument 0[0]"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        expect_verdict(
            judged(case_of(rows[i].body, rows[i].keys), case_of(rows[i].other, rows[i].keys)),
            rows[i].outcome, rows[i].part);
}

#define AS_BITS "\n%v = tt.bitcast %y : $F -> $T" STORE_V
#define THROUGH(type)                                                   \
    "%x = arith.sitofp %i : $T to $F\n"                                 \
    "%b = tt.fp_to_fp %x, rounding = rtz : $F -> tensor<64x" type ">\n" \
    "%y = tt.fp_to_fp %b : tensor<64x" type "> -> $F" AS_BITS
#define FROM_BYTES(wide)                                               \
    "%b = arith.trunci %ns : $T to tensor<64xi8>\n"                    \
    "%e = tt.bitcast %b : tensor<64xi8> -> tensor<64xf8E5M2>\n"        \
    "%h = tt.fp_to_fp %e : tensor<64xf8E5M2> -> tensor<64x" wide ">\n" \
    "%y = arith.extf %h : tensor<64x" wide "> to $F" AS_BITS
#define TO_BF16                                       \
    "%h = arith.sitofp %ns : $T to tensor<64xbf16>\n" \
    "%y = arith.extf %h : tensor<64xbf16> to $F" AS_BITS
#define WITH_N(n) "'arguments':[{'elements':1},{'value':" n "},{'elements':64}]"

static void casts_are_held_to_the_edges_of_their_types(void **state) {
    (void)state;
    static const struct {
        const char *body, *keys;
        enum dt_outcome outcome;
        const char *part;
    } rows[] = {
        /* A thread has one element of the four that are converted at once; three are undef. */
        {THROUGH("f8E5M2"), "'device':'sm80','waves':2," GIVEN, DT_AGREE, ": 64,"},
        /* 124 is the infinity, which Triton 3.6 loses on the way to bf16. */
        {FROM_BYTES("f16"), "'device':'sm80'," WITH_N("124"), DT_AGREE, ": 64,"},
        {FROM_BYTES("bf16"), "'device':'sm80'," WITH_N("123"), DT_AGREE, ": 64,"},
        {FROM_BYTES("bf16"), "'device':'sm80'," WITH_N("124"), DT_WRONG_VALUE, "be 2139095040"},
        /* 2^30 + 2^22 + 1 is past a tie of bf16, and as f32 it is the tie. */
        {TO_BF16, WITH_N("1077936129"), DT_UNSUPPORTED, "is open"},
        {TO_BF16, WITH_N("-1077936385"), DT_AGREE, ": 64,"},
        {"%x = tt.bitcast %ns : $T -> $F\n %y = tt.precise_sqrt %x : $F" AS_BITS, WITH_N("9000000"),
         DT_UNSUPPORTED, "is open"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = case_of(rows[i].body, rows[i].keys);
        expect_verdict(judged(any, any), rows[i].outcome, rows[i].part);
    }
}

#define PRODUCT(start, rest)                                                                 \
    "%a = arith.constant dense<1> : tensor<8x32xi8>\n"                                       \
    "%b = arith.constant dense<1> : tensor<32x8xi8>\n"                                       \
    "%none = arith.constant dense<0> : tensor<8x8xi32>\n"                                    \
    "%c = tt.reshape %ns : $T -> tensor<8x8xi32>\n"                                          \
    "%d = tt.dot %a, %b, " start " : tensor<8x32xi8> * tensor<32x8xi8> -> tensor<8x8xi32>\n" \
    "%e = arith.addi %d, " rest " : tensor<8x8xi32>\n"                                       \
    "%v = tt.reshape %e : tensor<8x8xi32> -> $T" STORE_V

static void an_integer_product_is_exact_until_it_could_saturate(void **state) {
    (void)state;
    static const char *const bodies[] = {PRODUCT("%c", "%none"), PRODUCT("%none", "%c")};
    for (size_t i = 0; i < DT_COUNT(bodies); i++) {
        const struct dt_case *large = case_of(bodies[i], "'device':'sm80'," WITH_N("1000000001"));
        const struct dt_case *last = case_of(bodies[i], "'device':'sm80'," WITH_N("2147483640"));
        expect_verdict(judged(large, large), DT_AGREE, ": 64,");
        expect_verdict(judged(last, last), DT_UNSUPPORTED, "is open");
    }
}

/* 257 * 257 has a term of the two low parts, which bf16x3 leaves out. */
static void a_factor_that_is_cut_into_parts_has_slack(void **state) {
    (void)state;
    const struct dt_case *any =
        case_of_ir("!m = tensor<16x16xf32>\n"
                   "module { tt.func public @k(%x: f32, %out: !tt.ptr<f32>) {\n"
                   "%a = tt.splat %x : f32 -> !m\n %none = arith.constant dense<0.0> : !m\n"
                   "%d = tt.dot %a, %a, %none, inputPrecision = bf16x3 : !m * !m -> !m\n"
                   "%to = tt.splat %out : !tt.ptr<f32> -> tensor<16x16x!tt.ptr<f32>>\n"
                   "tt.store %to, %d : tensor<16x16x!tt.ptr<f32>>\n tt.return } }",
                   "'waves':1,'arguments':[{'value':257.0},{'elements':1}]");
    expect_verdict(judged(any, any), DT_AGREE, "");
}

/* In one process, Triton would give the second device the conversions of the first. */
static void a_program_does_not_depend_on_the_device_before(void **state) {
    (void)state;
    const struct dt_answer first = compiled(case_of(FROM_BYTES("f16"), "'device':'sm80'"));
    const struct dt_answer second = compiled(case_of(FROM_BYTES("f16"), "'device':'sm90'"));
    assert_null(strstr(((const struct dt_kernel_program *)first.program)->llvm, "e5m2x2"));
    assert_contains(((const struct dt_kernel_program *)second.program)->llvm, "e5m2x2");
}

static struct dt_case *running_sums(const char *scale) {
    return case_of_ir(
        dt_arena_printf(test_arena(),
                        "module { tt.func public @k(%%out: !tt.ptr<f32>) {\n"
                        "%%i = tt.make_range {start = 0 : i32, end = 64 : i32} : $T\n"
                        "%%j = tt.make_range {start = 3 : i32, end = 67 : i32} : $T\n"
                        "%%f = arith.sitofp %%j : $T to $F\n %%k = arith.constant dense<%s> : $F\n"
                        "%%x = arith.mulf %%f, %%k : $F\n %%sums = %s : ($F) -> $F\n"
                        "%%p = tt.splat %%out : !tt.ptr<f32> -> tensor<64x!tt.ptr<f32>>\n"
                        "%%q = tt.addptr %%p, %%i : tensor<64x!tt.ptr<f32>>, $T\n"
                        "tt.store %%q, %%sums : tensor<64x!tt.ptr<f32>>\n tt.return } }",
                        scale, FOLD("scan", "addf", "f32")),
        "'waves':1");
}

static void floats_stray_only_where_they_round(void **state) {
    (void)state;
    expect_verdict(judged(running_sums("0.33333334"), running_sums("0.33333337")), DT_AGREE, "");
    expect_verdict(judged(running_sums("0.33333334"), running_sums("0.33334")), DT_WRONG_VALUE,
                   "within");
    expect_verdict(judged(running_sums("0.25"), running_sums("0.25000003")), DT_WRONG_VALUE,
                   "0[0] should be 0.75, but");
}

static void drawn_inputs_meet_assumptions_and_index_in_bounds(void **state) {
    (void)state;
    const struct dt_case *any =
        case_of("%c = arith.constant 1000 : i32\n %is = arith.cmpi eq, %n, %c : i32\n"
                "llvm.intr.assume %is : i1\n %j = tt.load %from : $P\n"
                "%v = tt.gather %i[%j] {axis = 0 : i32} : ($T, $T) -> $T" STORE_V,
                "'waves':1");
    expect_verdict(judged(any, any), DT_AGREE, "dropped because the source is undefined");
    any = case_of("%j = tt.load %from {tt.contiguity = dense<4> : tensor<1xi32>, "
                  "tt.divisibility = dense<4> : tensor<1xi32>} : $P\n"
                  "%p = tt.addptr %ins, %j : $P, $T\n %v = tt.load %p : $P" STORE_V,
                  "'waves':1");
    expect_verdict(judged(any, any), DT_AGREE, "on 32 inputs");
}

static void the_witness_shows_the_same_again(void **state) {
    (void)state;
    const struct dt_case *other = case_of("tt.store %to, %i : $P", "'waves':1");
    const struct dt_trial drawn =
        judged(case_of("%id = tt.get_num_programs y : i32\n %ids = tt.splat %id : i32 -> $T\n"
                       "%v = arith.muli %i, %ids : $T" STORE_V,
                       "'waves':1"),
               other);
    expect_verdict(drawn, DT_WRONG_VALUE, "argument 2[1]");
    const struct dt_kernel_witness *witness = drawn.witness;
    assert_true(witness->any.arguments.are_given);
    assert_true(witness->any.grid.count == 2 && witness->any.grid.at[1] > 1);
    assert_string_equal(judged(&witness->any.head, other).verdict.detail, drawn.verdict.detail);
}

/* ---- TTGIR ---- */

/* Here $L is a line of 64 i32, $Q one of pointers and $S a square. $V and $M are their views of
 * LDS, and $W one of two lines. %a and %b are the lines of %both, and %x is what %in holds. */
static struct dt_case *case_with_layouts(const char *body) {
    static const char *const around =
        "#line = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [2], "
        "order = [0]}>\n"
        "#square = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = "
        "[2, 1], order = [1, 0]}>\n"
        "#flat = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>\n"
        "#rows = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>\n"
        "#columns = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0, 1]}>\n"
        "module attributes {\"ttg.num-ctas\" = 1 : i32, \"ttg.num-warps\" = 2 : i32, "
        "ttg.target = \"hip:gfx1250\", \"ttg.threads-per-warp\" = 32 : i32} {\n"
        "tt.func public @k(%in: !tt.ptr<i32>, %out: !tt.ptr<i32>) {\n"
        "%c0 = arith.constant 0 : i32\n %c1 = arith.constant 1 : i32\n"
        "%i = tt.make_range {start = 0 : i32, end = 64 : i32} : $L\n"
        "%ins = tt.splat %in : !tt.ptr<i32> -> $Q\n %from = tt.addptr %ins, %i : $Q, $L\n"
        "%x = amdg.buffer_load %in[%i] : $L\n %both = ttg.local_alloc : () -> $W\n"
        "%a = ttg.memdesc_index %both[%c0] : $W -> $V\n %b = ttg.memdesc_index %both[%c1] : $W -> "
        "$V\n";
    return case_of_ir(dt_arena_printf(test_arena(), "%s%s\ntt.return } }", around, body),
                      "'device':'gfx1250'");
}

#define OUT "\namdg.buffer_store %v, %out[%i] : $L"
#define READ(view) "%v = ttg.local_load " view " : $V -> $L" OUT
#define TWO_COPIES                                                                              \
    "%s = ttg.async_copy_global_to_local %from, %a : $Q -> $V\n ttg.async_commit_group tokens " \
    "%s\n"                                                                                      \
    "%t = ttg.async_copy_global_to_local %from, %b : $Q -> $V\n ttg.async_commit_group tokens " \
    "%t\n"                                                                                      \
    "ttg.async_wait {num = 1 : i32}\n"
#define ONE "tensor<1xi32, #line>"
#define ONE_VIEW "!ttg.memdesc<1xi32, #flat, #ttg.shared_memory, mutable>"
#define SQUARE "%y = tt.reshape %x : $L -> $S\n %m = ttg.local_alloc %y : ($S) -> $M\n"
#define TDM_STORE                                                                       \
    SQUARE "%c5 = arith.constant 5 : i32\n %pitch = arith.constant 8 : i64\n %unit = "  \
           "arith.constant 1 : i64\n"                                                   \
           "%d = tt.make_tensor_descriptor %out, [%c5, %c5], [%pitch, %unit] : <i32>, " \
           "<tensor<8x8xi32, #rows>>\n"                                                 \
           "amdg.async_tdm_copy_local_to_global %d[%c1, %c0] from %m : $M -> "          \
           "!tt.tensordesc<tensor<8x8xi32, #rows>>\n"

static void views_and_copies_mean_what_the_machine_finds(void **state) {
    (void)state;
    static const struct {
        const char *body;
        enum dt_outcome outcome;
        const char *part;
    } rows[] = {
        {"ttg.local_store %x, %b : $L -> $V\n" READ("%b"), DT_AGREE, ""},
        {"ttg.local_store %x, %b : $L -> $V\n" READ("%a"), DT_UNSUPPORTED, "is open"},
        {"ttg.local_store %x, %b : $L -> $V\n ttg.local_dealloc %both : $W\n" READ("%b"),
         DT_UNSUPPORTED, "has been freed"},
        {TWO_COPIES READ("%a"), DT_AGREE, ""},
        {TWO_COPIES READ("%b"), DT_UNSUPPORTED, "still in flight"},
        {"ttg.async_copy_global_to_local %from, %a : $Q -> $V\n"
         "%c = ttg.local_alloc %x : ($L) -> $V\n" READ("%c"),
         DT_UNSUPPORTED, "lets go of LDS"},
        {TDM_STORE "%c = ttg.local_alloc : () -> $M\n"
                   "%e = tt.make_tensor_descriptor %in, [%c5, %c5], [%pitch, %unit] : <i32>, "
                   "<tensor<8x8xi32, #rows>>\n"
                   "%yes = arith.constant true\n"
                   "%t = amdg.async_tdm_copy_global_to_local %e[%c1, %c1] into %c, %yes : "
                   "!tt.tensordesc<tensor<8x8xi32, #rows>> -> $M\n"
                   "amdg.async_tdm_wait {num = 0 : i32}\n %z = ttg.local_load %c : $M -> $S\n"
                   "%v = tt.reshape %z : $S -> $L" OUT,
         DT_AGREE, "dropped because the source lets go of LDS"},
        /* Both waves load one address, and the first has overwritten it for the second. */
        {"%y = tt.load %in : !tt.ptr<i32>\n %more = arith.addi %y, %c1 : i32\n"
         "tt.store %in, %more : !tt.ptr<i32>\n %z = tt.splat %y : i32 -> " ONE "\n"
         "%c = ttg.local_alloc %z : (" ONE ") -> " ONE_VIEW "\n"
         "%w = ttg.local_load %c : " ONE_VIEW " -> " ONE "\n"
         "%v = tt.broadcast %w : " ONE " -> $L" OUT,
         DT_UNSUPPORTED, "races with itself"},
        {SQUARE "%t = ttg.memdesc_trans %m {order = array<i32: 1, 0>} : $M -> "
                "!ttg.memdesc<8x8xi32, #columns, #ttg.shared_memory, mutable>\n"
                "%z = ttg.local_load %t : !ttg.memdesc<8x8xi32, #columns, #ttg.shared_memory, "
                "mutable> -> $S\n"
                "%v = tt.reshape %z : $S -> $L" OUT,
         DT_AGREE, ""},
        {SQUARE "%k = arith.constant dense<-1> : tensor<4x4xi32, #square>\n"
                "%t = ttg.memdesc_subslice %m[4, 0] : $M -> !ttg.memdesc<4x4xi32, #rows, "
                "#ttg.shared_memory, mutable, 8x8>\n"
                "ttg.local_store %k, %t : tensor<4x4xi32, #square> -> !ttg.memdesc<4x4xi32, #rows, "
                "#ttg.shared_memory, mutable, 8x8>\n"
                "%z = ttg.local_load %m : $M -> $S\n %v = tt.reshape %z : $S -> $L" OUT,
         DT_AGREE, ""},
        {"%y = amdg.concat %i, %x : $L, $L -> tensor<128xi32, #line>\n"
         "%v = amdg.extract_slice %y [64] : tensor<128xi32, #line> to $L" OUT,
         DT_AGREE, ""},
        {"%v = amdg.buffer_atomic_rmw add, relaxed, gpu, %x, %out[%i] : $L\n"
         "%w = amdg.buffer_atomic_cas relaxed, gpu, %x, %v, %in[%i] : $L",
         DT_AGREE, ""},
        {"%k = arith.constant dense<1> : $L\n %j = arith.subi %i, %k : $L\n"
         "%p = tt.addptr %in, %c1 : !tt.ptr<i32>, i32\n %v = amdg.buffer_load %p[%j] : $L" OUT,
         DT_UNSUPPORTED, "an offset is negative"},
        {TDM_STORE "amdg.async_tdm_wait {num = 0 : i32}", DT_AGREE, "160, on 8 inputs"},
        {TDM_STORE "ttg.local_store %y, %m : $S -> $M", DT_UNSUPPORTED, "still in flight"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = case_with_layouts(rows[i].body);
        expect_verdict(judged(any, any), rows[i].outcome, rows[i].part);
    }
}

/* ---- Between passes ---- */

static void expect_every_stage_right(const char *keys, const char *landmark) {
    const struct dt_case *any =
        case_of("%c0 = arith.constant 0 : i32\n %c1 = arith.constant 1 : i32\n"
                "%v, %last = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %zero, %p = %from) "
                "-> ($T, $P) : i32 {\n"
                "%x = tt.load %p, %inside, %one : $P\n %more = arith.addi %sum, %x : $T\n"
                "%next = tt.addptr %p, %one : $P, $T\n scf.yield %more, %next : $T, $P\n"
                "} {tt.num_stages = 3 : i32}" STORE_V,
                keys);
    const struct dt_kernel_program *program = compiled(any).program;
    struct dt_arena *arena = test_arena();
    struct dt_error error;
    struct dt_kernel_input blank, input;
    const struct dt_ir_op *kernel =
        dt_triton_kernel(dt_ir_parse(program->source, arena, &error), NULL);
    assert_true(dt_kernel_input_for(kernel, &(struct dt_ints){1, {1}}, &blank, arena, &error));
    struct dt_kernel_drawer drawer = dt_kernel_drawer_for(kernel, &blank, arena);
    assert_int_equal(dt_kernel_draw(&drawer, &input, arena)->world.end, DT_END_RETURNED);
    const struct dt_kernel_run *source =
        dt_run_tensors(&input, (struct dt_launch){kernel},
                       &(struct dt_world){arena, .is_source = true, .steps_left = DT_MAX_STEPS});
    const struct dt_kernel_stages stages = dt_kernel_stages(program);
    assert_contains(stages.items[stages.count - 1].ir, landmark);
    for (size_t i = 0; i < stages.count; i++)
        assert_int_equal(dt_stage_standing(stages.items[i].ir, source, NULL, arena),
                         DT_STAGE_RIGHT);
}

static void a_pipelined_loop_is_right_after_every_pass(void **state) {
    (void)state;
    expect_every_stage_right("'device':'sm80','waves':2", "ttg.async_wait");
    expect_every_stage_right("'device':'gfx942','waves':1", "tt.load");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_has_no_one_meaning_is_not_judged),
        cmocka_unit_test(only_what_is_open_goes_uncompared),
        cmocka_unit_test(wrong_programs_are_told_from_right_ones),
        cmocka_unit_test(casts_are_held_to_the_edges_of_their_types),
        cmocka_unit_test(an_integer_product_is_exact_until_it_could_saturate),
        cmocka_unit_test(a_factor_that_is_cut_into_parts_has_slack),
        cmocka_unit_test(a_program_does_not_depend_on_the_device_before),
        cmocka_unit_test(floats_stray_only_where_they_round),
        cmocka_unit_test(drawn_inputs_meet_assumptions_and_index_in_bounds),
        cmocka_unit_test(the_witness_shows_the_same_again),
        cmocka_unit_test(views_and_copies_mean_what_the_machine_finds),
        cmocka_unit_test(a_pipelined_loop_is_right_after_every_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
