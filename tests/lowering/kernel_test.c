/* Kernels in the style of Wave's and Triton's output: right as written, wrong with a bug planted.
 */
#include "core/families/gather.h"
#include "lowering/mlir/kernel.h"
#include "oracle/loads/loads.h"
#include "tests/support/shell.h"

#include <string.h>

static struct dt_kernel_reader reader;

/* The kernel with each `from` replaced by `to`, and what is then expected. */
struct variant {
    const char *why, *from, *to;
    const char *verdict, *cause; /* a cause of NULL is not compared */
};

static const char *replaced(const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    if (at == NULL) return text;
    return dt_arena_printf(test_arena(), "%.*s%s%s", (int)(at - text), text, to,
                           replaced(at + strlen(from), from, to));
}

static struct dt_answer *read_kernels(const struct dt_case *any, const char *const *texts,
                                      size_t count) {
    test_target("mlir-22");
    const struct dt_case **cases = DT_NEW(test_arena(), const struct dt_case *, count);
    struct dt_answer *answers = DT_NEW(test_arena(), struct dt_answer, count);
    for (size_t i = 0; i < count; i++) {
        cases[i] = any;
        answers[i] = (struct dt_answer){.kind = DT_ANSWER_KERNEL, .text = texts[i]};
    }
    struct dt_error error;
    if (!dt_kernels_read(&reader, cases, answers, count, test_arena(), &error))
        fail_msg("%s", error.text);
    for (size_t i = 0; i < count; i++)
        answers[i] = dt_answer_as_program(any, answers[i], test_arena());
    return answers;
}

static void check_variants(const char *case_json, const char *file, const struct variant *variants,
                           size_t count) {
    const struct dt_case *any = test_case(case_json);
    const char *kernel = test_expect(0, "cat \"$SOURCE\"/tests/lowering/kernels/%s", file);
    const char **texts = DT_NEW(test_arena(), const char *, count);
    for (size_t i = 0; i < count; i++) {
        if (variants[i].from) assert_contains(kernel, variants[i].from);
        texts[i] = variants[i].from ? replaced(kernel, variants[i].from, variants[i].to) : kernel;
    }
    const struct dt_answer *answers = read_kernels(any, texts, count);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const struct dt_terms terms = {.thorough = true};
        const struct dt_verdict got = dt_judge(any, &answers[i], &terms, test_arena()).verdict;
        if (strcmp(dt_outcome_names[got.outcome], variants[i].verdict) == 0 &&
            (variants[i].cause == NULL || strcmp(got.cause, variants[i].cause) == 0))
            continue;
        print_error("%s: %s (%s): %s\n", variants[i].why, dt_outcome_names[got.outcome], got.cause,
                    got.detail);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void tdm_kernel_is_judged(void **state) {
    (void)state;
    static const struct variant variants[] = {
        {"as written", .verdict = "agree"},
        {"the extent is not clamped", "affine.max", "affine.min", "undefined", "field-width"},
        {"the origin is not subtracted", "[%rows, %columns]", "[%rows, %c56]", "wrong-value"},
        {"the descriptor does not pad", " padShared(%pad every %interval)", "", "wrong-value"},
        {"the interval is in elements", "constant 16 : i32", "constant 32 : i32", "wrong-value"},
        {"the interval is no power of two", "constant 16 : i32", "constant 12 : i32", "undefined"},
        {"another workgroup's tile", "i64: 3, 1, 0", "i64: 2, 1, 0", "wrong-value"},
        {"too much is allocated", "1152xi8", "2304xi8", "wasteful", "allocation"},
        {"too little is told", "attributes {", "attributes {difftest.lds_bytes = 1000, ",
         "out-of-bounds"},
        {"the source is a binding", "%tensor = memref.reinterpret_cast %raw",
         "%bound = \"stream.binding.subspan\"(%raw, %c0) : (memref<f16>, index) -> memref<f16>\n"
         "%tensor = memref.reinterpret_cast %bound",
         "agree"},
        {"the tile starts further into the buffer", "%buffer[%c0]", "%buffer[%c32]", "wrong-value"},
        {"the tile's start is told wrongly", "attributes {",
         "attributes {difftest.lds_offset = 8, ", "out-of-bounds"},
        {"the padding is told wrongly", "attributes {", "attributes {difftest.pad = 16, ",
         "wrong-value", "pad-as-asked"},
        {"an operand is not evaluated", "arith.subi %c56, %column : index", "gpu.grid_dim x",
         "unsupported", "gpu.grid_dim"},
        {"LDS is also written otherwise", "amdgpu.lds_barrier",
         "memref.copy %tile, %tile : !tile to !tile", "unsupported", "memref.copy"},
        {"a store in a region", "amdgpu.lds_barrier",
         "scf.execute_region {\n%one = arith.constant 1.0 : f16\n"
         "memref.store %one, %tile[%c0, %c0] : !tile\nscf.yield\n}",
         "unsupported", "memref.store"},
        {"an atomic write", "amdgpu.lds_barrier",
         "%one = arith.constant 1.0 : f16\n"
         "%old = memref.atomic_rmw assign %one, %tile[%c0, %c0] : (f16, !tile) -> f16",
         "unsupported", "memref.atomic_rmw"},
        {"a store through a pointer", "amdgpu.lds_barrier",
         "%lds = llvm.inttoptr %pad : i32 to !llvm.ptr<3>\nllvm.store %pad, %lds : i32, "
         "!llvm.ptr<3>",
         "unsupported", "llvm.store"},
        {"a store to a view that a loop carries", "amdgpu.lds_barrier",
         "%spare = memref.alloc() : !tile\n%one = arith.constant 1.0 : f16\n"
         "scf.for %i = %c0 to %c56 step %c32 iter_args(%to = %spare) -> !tile {\n"
         "memref.store %one, %to[%c0, %c0] : !tile\nscf.yield %tile : !tile\n}",
         "unsupported", "memref.store"},
        {"the tile is read, and other LDS written", "amdgpu.lds_barrier",
         "%spare = memref.alloc() : !tile\n%first = memref.load %tile[%c0, %c0] : !tile\n"
         "memref.store %first, %spare[%c0, %c0] : !tile",
         "agree"},
        {"an operand comes from memory", "%columns = arith.subi %c56, %column : index",
         "%cell = memref.alloca() : memref<index>\nmemref.store %c32, %cell[] : memref<index>\n"
         "%columns = memref.load %cell[] : memref<index>",
         "unsupported"},
        {"a malformed attribute", "i64: 3, 1, 0", "i64: 3", "unsupported", "a malformed attribute"},
        {"no load", "amdgpu.tensor_load_to_lds", "// ", "refused-legal"},
        {"it does not verify", "globalStride [64, 1]", "globalStride [64, 2]", "crash", "verifier"},
        {"it does not parse", "func.func @load", "func.func load", "crash", "verifier"},
    };
    check_variants("{'family':'tdm','type':'f16','shape':[56,56],'strides':[64,1],'origin':[48,32],"
                   "'tile':[16,32],'pad':8,'waves':4,'global_address':4096,'lds_address':1152}",
                   "tdm.mlir", variants, DT_COUNT(variants));
}

static void an_address_that_comes_at_run_time_is_the_callers(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        struct variant variant;
    } rows[] = {
        {"'global_address':'0x1ffffffffff0000'", {"below 2^57", .verdict = "agree"}},
        {"'global_address':'0x200000000000000'", {"past it", .verdict = "unsupported"}},
        {"'global_address':'0x200000000000000','checks_dynamic':true",
         {"past it, and checked", .verdict = "accepted-illegal", "address"}},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        check_variants(
            dt_arena_printf(test_arena(),
                            "{'family':'tdm','type':'f16','shape':[56,56],'strides':[64,1],"
                            "'origin':[48,32],'tile':[16,32],'pad':8,'waves':4,%s}",
                            rows[i].keys),
            "tdm.mlir", &rows[i].variant, 1);
}

#define WORDS_LOAD "\"rocdl.tensor.load.to.lds\"(%0, %1, %2, %2, %3) <{cachePolicy = 0 : i32}> : ("
#define WORDS_CASE "{'family':'tdm','type':'i32','tile':[16],'global_address':4096}"

static void descriptor_words_are_judged_in_each_form(void **state) {
    (void)state;
    static const struct variant variants[] = {
        {"five groups", .verdict = "agree"},
        {"five groups beside an operation in its own form", "\"func.return\"() : () -> ()",
         "func.return", "agree"},
        {"an attribute of a later release", "cachePolicy = 0 : i32", "cachePolicy = #rocdl.new<0>",
         "agree"},
        {"a wrong address", "[1, 0, 4096,", "[1, 0, 4100,", "wrong-value"},
        {"a fifth group in use", "dense<0> : vector<8", "dense<1> : vector<8", "unsupported"},
        {"an intrinsic",
         WORDS_LOAD "vector<4xi32>, vector<8xi32>, vector<4xi32>, vector<4xi32>, vector<8xi32>",
         "%policy = arith.constant 0 : i32\n"
         "llvm.call_intrinsic \"llvm.amdgcn.tensor.load.to.lds\"(%0, %1, %2, %2, %policy) : ("
         "vector<4xi32>, vector<8xi32>, vector<4xi32>, vector<4xi32>, i32",
         "agree"},
        {"an intrinsic with the wrong group",
         WORDS_LOAD "vector<4xi32>, vector<8xi32>, vector<4xi32>, vector<4xi32>, vector<8xi32>",
         "%policy = arith.constant 0 : i32\n"
         "llvm.call_intrinsic \"llvm.amdgcn.tensor.load.to.lds.d2\"(%0, %3, %policy) : ("
         "vector<4xi32>, vector<8xi32>, i32",
         "wrong-value"},
    };
    check_variants(WORDS_CASE, "tdm_words.mlir", variants, DT_COUNT(variants));
}

static void five_groups_in_generic_form_need_no_tool(void **state) {
    (void)state;
    struct dt_kernel_reader unused = {0};
    const struct dt_case *any = test_case(WORDS_CASE);
    struct dt_answer answer = {
        DT_ANSWER_KERNEL,
        .text = test_expect(0, "cat \"$SOURCE\"/tests/lowering/kernels/tdm_words.mlir")};
    struct dt_error error;
    assert_true(dt_kernels_read(&unused, &any, &answer, 1, test_arena(), &error));
    assert_null(unused.tool.path);
    assert_int_equal(dt_judge(any, &answer, &(struct dt_terms){0}, test_arena()).verdict.outcome,
                     DT_AGREE);
}

static void gather_kernel_is_judged(void **state) {
    (void)state;
    static const struct variant variants[] = {
        {"as written", .verdict = "agree"},
        {"the argument is told", "attributes {",
         "attributes {difftest.arguments = array<i64: 20>, ", "agree"},
        {"a separator in the text", "#row = ", "// -----\n#row = ", "agree"},
        {"the xor is dropped", "[%row, %swizzled]", "[%row, %chunk]", "wrong-value"},
        {"the swizzle is not told", "difftest.swizzle", "unrelated.swizzle", "wrong-value"},
        {"each row is told to have a phase", "attributes {",
         "attributes {difftest.rows_per_phase = 1, difftest.swizzle_restarts, ", "agree"},
        {"two rows are told to share one", "attributes {",
         "attributes {difftest.rows_per_phase = 2, ", "wrong-value"},
        {"the mask is off by one", "cmpi slt", "cmpi sle", "out-of-bounds"},
        {"the range is too short", "2147483646 : i64", "1024 : i64", "wrong-value"},
        {"a round is missing", "to %c2 step", "to %c1 step", "wrong-value"},
        {"the pitch is told wrongly", "attributes {", "attributes {difftest.pitch = 64, ",
         "wrong-value"},
        {"the tile is too small", "32x128xi8", "24x128xi8", "out-of-bounds"},
        {"the range ends inside a load", "2147483646 : i64", "136 : i64", "unsupported"},
        {"the source is misnamed", "attributes {", "attributes {difftest.source = 7, ",
         "unsupported", "no load reads the source argument"},
        {"the other tensor lands on the tile", "%other_tile[%wave", "%tile[%wave", "unsupported",
         "amdgpu.gather_to_lds"},
        {"a loop with no end in sight", "to %c2 step", "to %size step", "unsupported",
         "a kernel that runs too long"},
    };
    check_variants(
        "{'family':'gather','type':'i8','shape':[20,256],'origin':[0,128],'tile':[32,128],"
        "'threads':128,'swizzle':true,'dynamic':{'shape':[1,null]}}",
        "gather.mlir", variants, DT_COUNT(variants));
}

static void readers_show_the_layout(void **state) {
    (void)state;
    static const struct variant gathers[] = {
        {"as written", .verdict = "agree"},
        {"the readers drop the xor", "%tile[%row, %swizzled]", "%tile[%row, %plain]",
         "wrong-value"},
        {"the copy drops the xor", "[%tensor_row, %swizzled]", "[%tensor_row, %plain]",
         "wrong-value"},
        {"a wrong word is not taken", "copy = 1",
         "copy = 1, difftest.swizzle = array<i64: 8, 2>, difftest.pitch = 40", "agree"},
        {"the readers are not followed", "difftest.copy", "unrelated.copy", "wrong-value"},
        {"all read one row", "%tile[%row, %swizzled]", "%tile[%c0, %swizzled]", "wrong-value",
         "reader"},
        {"a right layout that cannot be declared", "((s0 floordiv 8) mod 4)",
         "(((s0 floordiv 8) * 3) mod 8)", "unsupported", "readers that follow no one layout"},
        {"a store past the end of a row of rows", "  return",
         "%halves = memref.expand_shape %result [[0, 1], [2]] output_shape [2, 7, 32]\n"
         ": !tensor into memref<2x7x32xf32>\n"
         "vector.store %read, %halves[%c0, %c8, %plain] : memref<2x7x32xf32>, "
         "vector<4xf32>\nreturn",
         "agree"},
        {"some elements are not copied", "%tensor_row, %c14", "%row, %c4", "unsupported",
         "a copy of only part of the tile"},
        {"the data is changed on its way", "%read = vector.load %tile[%row, %swizzled] : !tile, ",
         "%read = arith.constant dense<1.0> : ", "unsupported",
         "a copy of what was not read from the tile"},
    };
    check_variants("{'family':'gather','device':'gfx950','type':'f32','shape':[14,32],"
                   "'origin':[8,0],'tile':[8,32],'swizzle':true}",
                   "gather_readers.mlir", gathers, DT_COUNT(gathers));
}

static void xevm_kernel_is_judged(void **state) {
    (void)state;
    static const struct variant variants[] = {
        {"as written", .verdict = "agree"},
        {"the base is passed on", "blockload2d %aligned", "blockload2d %base", "undefined", "L1"},
        {"x is not compensated", "%pitch, %x,", "%pitch, %c16,", "wrong-value"},
        {"a load goes to the wrong place", "(%lower, %lower_row", "(%lower, %upper_row",
         "wrong-value"},
        {"a subgroup is missing", "i32: 64, 1, 1", "i32: 48, 1, 1", "wrong-value"},
        {"the fill is wrong", "attributes {", "attributes {difftest.fill = \"nan\", ",
         "wrong-value"},
        {"a place is missing", "\"difftest.place\"(%lower", "// ", "unsupported",
         "loads with and without a place"},
        {"lanes differ", "gpu.subgroup_id : index", "gpu.lane_id", "unsupported",
         "a load that differs between lanes"},
    };
    check_variants(
        "{'family':'block','type':'f16','shape':[60,64],'strides':[128,1],'address':4112,"
        "'origin':[8,16],'tile':[64,32],'dynamic':{'shape':[1,null]}}",
        "block_xevm.mlir", variants, DT_COUNT(variants));
}

static void xegpu_kernel_is_judged(void **state) {
    (void)state;
    static const struct variant variants[] = {
        {"as written", .verdict = "agree"},
        {"the offsets are swapped", "[32, %column]", "[%column, 32]", "wrong-value"},
        {"both blocks go to one place", " <{packed}>",
         " <{packed}> {difftest.at = array<i64: 0, 0>}", "wrong-value"},
        {"it is not packed", " <{packed}>", "", "wrong-value"},
        {"the blocks overlap", "16 to 48 step 16", "16 to 32 step 8", "wrong-value"},
    };
    check_variants("{'family':'block','type':'f16','shape':[4,40,64],'address':4096,"
                   "'origin':[2,32,16],'tile':[16,16],'blocks':2,'layout':'transform'}",
                   "block_xegpu.mlir", variants, DT_COUNT(variants));
}

/* Each body defines %v, which lane 5 of the second wave then uses as its index. */
static void operations_give_their_documented_values(void **state) {
    (void)state;
    static const struct {
        const char *body;
        int64_t value;
    } rows[] = {
        {"%v = arith.addi %t, %m : index", 62},
        {"%v = gpu.lane_id", 5},
        {"%v = gpu.subgroup_id : index", 1},
        {"%v = gpu.block_dim x", 128},
        {"%v = arith.divsi %m, %two : index", -3},
        {"%v = arith.floordivsi %m, %two : index", -4},
        {"%v = arith.ceildivsi %m, %two : index", -3},
        {"%v = arith.ceildivui %t, %two : index", 35},
        {"%v = arith.remsi %m, %two : index", -1},
        {"%v = arith.remui %m, %two : index", 1},
        {"%v = index.shrs %m, %two", -2},
        {"%v = index.minu %m, %t", 69},
        {"%b = arith.index_cast %m : index to i8\n%v = arith.index_castui %b : i8 to index", 249},
        {"%b = index.cmp ult(%m, %t)\n%v = arith.select %b, %m, %t : index", 69},
        {"%b = index.cmp sle(%m, %t)\n%v = arith.select %b, %m, %t : index", -7},
        {"%v = affine.apply affine_map<(d0) -> (d0 mod 4)>(%m)", 1},
        {"%p:2 = affine.delinearize_index %t into (16) : index, index\n"
         "%v = affine.linearize_index [%p#1, %p#0] by (16, 100) : index",
         504},
        {"%i = arith.constant 3 : i32\n%v = gpu.subgroup_broadcast %t, specific_lane %i : index",
         67},
        {"%w = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xindex>\n"
         "%v = vector.extract %w[1, 0] : index from vector<2x2xindex>",
         3},
        {"%w = arith.constant dense<[1, 2]> : vector<2xi8>\n"
         "%x = vector.bitcast %w : vector<2xi8> to vector<1xi16>\n"
         "%y = vector.extract %x[0] : i16 from vector<1xi16>\n"
         "%v = arith.index_cast %y : i16 to index",
         513},
        {"%v = scf.for %i = %zero to %t step %two iter_args(%sum = %m) -> index {\n"
         "%next = arith.addi %sum, %two : index\nscf.yield %next : index\n}",
         63},
        {"%low = arith.andi %t, %two : index\n%b = arith.cmpi ne, %low, %zero : index\n"
         "%v = scf.if %b -> index { scf.yield %m : index } else { scf.yield %t : index }",
         69},
        {"%v = memref.dim %source, %zero : memref<?xi8>", 4096},
    };
    const char *texts[DT_COUNT(rows)];
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        texts[i] = dt_arena_printf(
            test_arena(),
            "func.func @f(%%source: memref<?xi8>, %%lds: memref<512xi8, 3>) {\n"
            "%%t = gpu.thread_id x\n%%m = arith.constant -7 : index\n"
            "%%zero = arith.constant 0 : index\n%%two = arith.constant 2 : index\n%s\n"
            "amdgpu.gather_to_lds %%source[%%v], %%lds[%%zero] : vector<4xi8>, memref<?xi8>, "
            "memref<512xi8, 3>\nreturn\n}",
            rows[i].body);
    const struct dt_answer *answers = read_kernels(
        test_case("{'family':'gather','type':'i8','shape':[4096],'tile':[512],'threads':128}"),
        texts, DT_COUNT(rows));
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        if (answers[i].kind != DT_ANSWER_PROGRAM) fail_msg("%s: %s", rows[i].body, answers[i].text);
        const struct dt_gather_program *program = answers[i].program;
        const int64_t got = program->loads.at[1].sources.at[5];
        if (got != rows[i].value) fail_msg("%s: got %" PRId64, rows[i].body, got);
    }
}

static void a_tile_may_share_its_allocation(void **state) {
    (void)state;
    const char *const kernel =
        "gpu.module @m { gpu.func @f(%source: memref<256xi8>) workgroup(%all: memref<1024xi8, "
        "#gpu.address_space<workgroup>>) "
        "attributes {difftest.lds_offset = 512, difftest.lds_bytes = 256} {\n"
        "%start = arith.constant 512 : index\n%t = gpu.thread_id x\n"
        "%i = affine.apply affine_map<(d0) -> (d0 * 4)>(%t)\n"
        "amdgpu.gather_to_lds %source[%i], %all[%start] : i32, memref<256xi8>, "
        "memref<1024xi8, #gpu.address_space<workgroup>>\ngpu.return\n}}";
    const struct dt_case *any = test_case("{'family':'gather','type':'i8','tile':[256]}");
    const struct dt_answer *answer = read_kernels(any, &kernel, 1);
    const struct dt_trial trial = dt_judge(any, answer, &(struct dt_terms){0}, test_arena());
    assert_string_equal(dt_outcome_names[trial.verdict.outcome], "agree");
}

static void other_answers_need_no_tool(void **state) {
    (void)state;
    struct dt_kernel_reader unused = {0};
    const struct dt_case *cases[] = {
        test_case("{'family':'tdm','type':'i8','tile':[4]}"),
        test_case("{'family':'splat','type':'f32','view':32,'lanes':32}")};
    struct dt_answer answers[] = {dt_refused("no"), {.kind = DT_ANSWER_KERNEL, .text = ""}};
    struct dt_error error;
    assert_true(dt_kernels_read(&unused, cases, answers, 2, test_arena(), &error));
    assert_int_equal(answers[0].kind, DT_ANSWER_REFUSED);
    assert_int_equal(dt_answer_as_program(cases[1], answers[1], test_arena()).kind,
                     DT_ANSWER_UNSUPPORTED);
    assert_null(unused.tool.path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tdm_kernel_is_judged),
        cmocka_unit_test(an_address_that_comes_at_run_time_is_the_callers),
        cmocka_unit_test(descriptor_words_are_judged_in_each_form),
        cmocka_unit_test(five_groups_in_generic_form_need_no_tool),
        cmocka_unit_test(gather_kernel_is_judged),
        cmocka_unit_test(readers_show_the_layout),
        cmocka_unit_test(xevm_kernel_is_judged),
        cmocka_unit_test(xegpu_kernel_is_judged),
        cmocka_unit_test(operations_give_their_documented_values),
        cmocka_unit_test(a_tile_may_share_its_allocation),
        cmocka_unit_test(other_answers_need_no_tool),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    dt_kernel_reader_close(&reader);
    return failed;
}
