/* Waves: what lanes pass to each other, where they part and meet, and the reader of their IR. */
#include "tests/oracle/gpu.h"

#define AMD(name) "call i32 @llvm.amdgcn." name
#define DPP(result, old, from, control, rows)                                                    \
    "%d" result " = " AMD("update.dpp.i32(i32 " old ", i32 " from ", i32 " control ", i32 " rows \
                          ", i32 15, i1 true)\n") "%" result " = add i32 %d" result ", " from "\n"
#define K1_OPERANDS                                                         \
    "%a = extractelement <4 x i32> <i32 0, i32 0, i32 12, i32 4>, i32 %t\n" \
    "%v = add i32 %t, 10\n"
#define K1_PERMUTE AMD("ds.bpermute(i32 %a, i32 %v)")

/* From AMD's ISA guide, LLVM's folding of `perm`, and Triton's sum over a wave. */
static void amd_lanes_give_the_known_answers(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"gfx942", K1_OPERANDS "%r = " K1_PERMUTE}, 4, {{0, 10}, {1, 10}, {2, 13}, {3, 11}}},
        {{"gfx942",
          K1_OPERANDS "%is = icmp ult i32 %t, 4\n%to = select i1 %is, i32 %a, i32 16\n%r = " AMD(
              "ds.permute(i32 %to, i32 %v)")},
         4,
         {{0, 11}, {1, 13}, {2, 0}, {3, 12}}},
        {{"gfx942",
          K1_OPERANDS "switch i32 %t, label %end [\n i32 1, label %on\n i32 3, label %on\n]\n"
                      "on:\n%p = " K1_PERMUTE "\nbr label %end\n"
                      "end:\n%r = phi i32 [ 7, %entry ], [ %p, %on ]"},
         4,
         {{0, 7}, {1, 0}, {2, 7}, {3, 11}}},
        {{"gfx942", "%r = " AMD("perm(i32 421542475, i32 1550679695, i32 100730112)")},
         1,
         {{0, 0x207e3a8f}}},
        {{"gfx942", "%r = " AMD("perm(i32 421542475, i32 1550679695, i32 118292748)")},
         1,
         {{0, 0x19ff7e00}}},
        {{"gfx942", "%r = " AMD("ds.swizzle(i32 %t, i32 16415)")},
         4,
         {{0, 16}, {1, 17}, {16, 0}, {32, 48}}},
        {{"gfx942", "%r = " AMD("ds.swizzle(i32 %t, i32 7199)")},
         4,
         {{0, 7}, {1, 6}, {16, 23}, {32, 39}}},
        {{"gfx942", DPP("a", "poison", "%t", "280", "15") DPP("b", "poison", "%a", "276", "15") DPP(
                        "c", "poison", "%b", "274", "15") DPP("e", "poison", "%c", "273", "15")
                        DPP("f", "%e", "%e", "322", "10") DPP("r", "poison", "%f", "323", "15")},
         1,
         {{63, 2016}}},
        {{"gfx942",
          "%r = " AMD("update.dpp.i32(i32 -5, i32 %t, i32 257, i32 13, i32 14, i1 false)")},
         4,
         {{0, -5}, {4, 5}, {15, -5}, {20, -5}}},
        {{"gfx1250",
          "%r = " AMD("permlanex16.i32(i32 0, i32 %t, i32 33, i32 15, i1 true, i1 false)")},
         4,
         {{0, 17}, {1, 18}, {8, 31}, {17, 2}}},
        {{"gfx950",
          "%b = add i32 %t, 100\n"
          "%p = call { i32, i32 } @llvm.amdgcn.permlane32.swap(i32 %t, i32 %b, i1 0, i1 0)\n"
          "%r = extractvalue { i32, i32 } %p, 1"},
         2,
         {{1, 33}, {33, 133}}},
        {{"gfx1250", "%r = " AMD("readlane.i32(i32 %t, i32 3)"), 2}, 2, {{0, 3}, {40, 35}}},
        {{"gfx942",
          "%r = " AMD("update.dpp.i32(i32 -5, i32 %t, i32 274, i32 15, i32 15, i1 false)")},
         3,
         {{2, 0}, {17, -5}, {18, 16}}},
        {{"gfx1250", "%d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8.v8i32.v8i32(i1 true, "
                     "<8 x i32> splat (i32 1), "
                     "i1 true, <8 x i32> splat (i32 1), <8 x i32> splat (i32 2147483640), i1 "
                     "false, i1 false, i1 true)\n"
                     "%r = extractelement <8 x i32> %d, i32 0"},
         1,
         {{0, INT32_MAX}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

#define SHUFFLE(mode, operands) \
    "%r = call i32 @llvm.nvvm.shfl.sync." mode ".i32(i32 -1, i32 %t, " operands ")"

static void nvidia_lanes_follow_ptx(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"sm80", SHUFFLE("bfly", "i32 5, i32 31")}, 2, {{0, 5}, {30, 27}}},
        {{"sm80", SHUFFLE("up", "i32 2, i32 0")}, 2, {{1, 1}, {2, 0}}},
        {{"sm80", SHUFFLE("down", "i32 2, i32 31")}, 2, {{29, 31}, {30, 30}}},
        {{"sm80", SHUFFLE("idx", "i32 3, i32 6175")}, 2, {{1, 3}, {9, 11}}},
        {{"sm80", "%r = call i32 @llvm.nvvm.redux.sync.add(i32 %t, i32 -1)"}, 1, {{7, 496}}},
        {{"sm80", "%r = call i32 @llvm.nvvm.prmt(i32 -2144268015, i32 1717986918, i32 46081)"},
         1,
         {{0, 0xFF661111}}},
        {{"sm80",
          "%c = icmp ult i32 %t, 2\n"
          "%r = call i32 asm \"mov.u32 $0, 0x7;\\0A\\09@$2 ld.global.b32 { $0 }, [ $1 + 4 ];\", "
          "\"=r,l,b\"(" GLOBAL " %gi, i1 %c)"},
         2,
         {{1, 102}, {2, 7}}},
        {{"sm80",
          "%r = call i32 asm \"atom.global.gpu.add.u32 $0, [ $1 + 0 ], 2;\", \"=r,l\"(" GLOBAL
          " %in)"},
         2,
         {{0, 100}, {31, 162}}},
        {{"sm80", "%p = call { i32, i32 } asm \"{ mad.lo.cc.u32 $0, $2, $2, $2; madc.hi.u32 $1, "
                  "$2, $2, 0; }\", "
                  "\"=r,=r,r\"(i32 -1)\n%r = extractvalue { i32, i32 } %p, 1"},
         1,
         {{0, 0xFFFFFFFF}}},
        {{"sm80",
          "store i32 %t, " LDS " %s\n%p = getelementptr [16 x i8], " LDS " @lds, i32 %t\n"
          "%r = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.trans.b16.p3(" LDS " %p)"},
         3,
         {{0, 4 << 16}, {9, 9 | 13 << 16}, {4, 0}}},
        {{"sm90", "%e = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)\n%l = extractvalue { i32, "
                  "i1 } %e, 0\n"
                  "%c = extractvalue { i32, i1 } %e, 1\n%r = select i1 %c, i32 7, i32 %l"},
         2,
         {{0, 7}, {5, 0}}},
        {{"sm80", "%f = call float @llvm.nvvm.d2f.rn(double 1.0e-1)\n%r = bitcast float %f to i32"},
         1,
         {{0, 0x3DCCCCCD}}},
        /* Only word 1 holds 101. */
        {{"sm80",
          "%o = call i32 asm \"atom.global.gpu.cas.b32 $0, [ $1 + 0 ], 101, 7;\", \"=r,l\"(" GLOBAL
          " %gi)\n%r = load i32, " GLOBAL " %gi"},
         3,
         {{0, 100}, {1, 7}, {2, 102}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

#define ONLY_IN(name, lane, type, vector)      \
    "%is" name " = icmp eq i32 %t, " lane "\n" \
    "%" name " = select i1 %is" name ", " type " " vector ", " type " zeroinitializer\n"

/* The first is from AMD's matrix instruction calculator. In each, one element of D is 6. */
static void matrix_instructions_put_a_product_in_its_place(void **state) {
    (void)state;
    static const struct {
        struct test_kernel kernel;
        size_t lane;
    } rows[] = {
        {{"gfx942",
          ONLY_IN("a", "37", "<4 x half>", "<half 0.0, half 0.0, half 2.0, half 0.0>") ONLY_IN(
              "b", "37", "<4 x half>",
              "<half 0.0, half 0.0, half 3.0, half 0.0>") "%d = call <16 x float> "
                                                          "@llvm.amdgcn.mfma.f32.32x32x8f16(<4 x "
                                                          "half> %a, <4 x half> %b, "
                                                          "<16 x float> zeroinitializer, i32 0, "
                                                          "i32 0, i32 0)\n"
                                                          "%e = extractelement <16 x float> %d, "
                                                          "i32 1\n%r = fptosi float %e to i32"},
         37},
        /* A[9][2] * B[2][3] */
        {{"gfx1250", ONLY_IN("a", "25", "<2 x float>", "<float 2.0, float 0.0>")
                         ONLY_IN("b", "19", "<2 x float>",
                                 "<float 3.0, float 0.0>") "%d = call <8 x float> "
                                                           "@llvm.amdgcn.wmma.f32.16x16x4.f32."
                                                           "v8f32.v2f32(<2 x float> %a, "
                                                           "<2 x float> %b, i16 0, <8 x float> "
                                                           "zeroinitializer, i1 false, i1 false)\n"
                                                           "%e = extractelement <8 x float> %d, "
                                                           "i32 1\n%r = fptosi float %e to i32"},
         19},
        /* A[9][3] * B[3][5] */
        {{"sm80", ONLY_IN("a", "5", "<2 x half>", "<half 0.0, half 2.0>") ONLY_IN(
                      "b", "21", "<2 x half>",
                      "<half 0.0, half 3.0>") "%d = call { float, float, float, float } asm "
                                              "\"mma.sync.aligned.m16n8k16.row.col.f32.f16."
                                              "f16.f32 {$0,$1,$2,$3}, {$6,$4,$6,$6}, {$5,$6}, "
                                              "{$6,$6,$6,$6};\", \"=f,=f,=f,=f,r,r,r\"("
                                              "<2 x half> %a, <2 x half> %b, i32 0)\n"
                                              "%e = extractvalue { float, float, float, float } "
                                              "%d, 3\n%r = fptosi float %e to i32"},
         6},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct test_outcome outcome = test_run(rows[i].kernel);
        assert_string_equal(outcome.why, "");
        for (size_t lane = 0; lane < (i == 0 ? 64 : 32); lane++)
            assert_int_equal(outcome.out[lane], lane == rows[i].lane ? 6 : 0);
    }
}

/* With a swizzle of 32 bytes, B[3][5] lies at byte 5 * 32 + 2 * 3 + 16. A[9][3] is as above. */
static void wgmma_reads_a_factor_by_its_descriptor(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"sm90", "store i32 0, " LDS " %s\n%h = getelementptr i8, " LDS " %s, i32 128\n"
                  "store i32 0, " LDS " %h\nstore half 3.0, " LDS " getelementptr (i8, " LDS
                  " @lds, i32 182)\n" ONLY_IN(
                      "a", "5", "<2 x half>",
                      "<half 0.0, half 2.0>") "%d = call { float, float, float, float } asm "
                                              "\"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 "
                                              "{$0,$1,$2,$3}, {0,$4,0,0}, $5, 0, 1, 1, 0;\", "
                                              "\"=f,=f,=f,=f,r,l\"(<2 x half> %a, i64 "
                                              "-4611686018427387904)\n"
                                              "%e = extractvalue { float, float, float, float } "
                                              "%d, 3\n%r = fptosi float %e to i32"},
         3,
         {{5, 0}, {6, 6}, {7, 0}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

#define TO_BYTES(first) \
    "%r = " AMD("cvt.pk.fp8.f32(float " first ", float -2.0, i32 4660, i1 true)")

/* 1 is 0x38 in f8E4M3FN, and 0x40 in gfx942's format. */
static void eight_bit_floats_are_those_of_the_device(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"gfx950", TO_BYTES("1.0")}, 1, {{0, 0xC0381234}}},
        {{"gfx942", TO_BYTES("1.0")}, 1, {{0, 0xC8401234}}},
        {{"gfx950", "call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)\n" TO_BYTES("1000.0")},
         1,
         {{0, 0xC07E1234}}},
        {{"gfx950", "%h = call <2 x half> @llvm.amdgcn.cvt.scalef32.pk.f16.fp8(i32 1077411840, "
                    "float 1.0, i1 true)\n"
                    "%r = bitcast <2 x half> %h to i32"},
         1,
         {{0, 0x40003C00}}},
        {{"sm90", "%h = call i16 asm \"cvt.rn.satfinite.e4m3x2.f32 $0, $1, $2;\", \"=h,f,f\"(float "
                  "1000.0, float 1.0)\n"
                  "%r = zext i16 %h to i32"},
         1,
         {{0, 0x7E38}}},
        {{"gfx950", TO_BYTES("1000.0")}, 1, {{0, 0xC07F1234}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

#define DOT_OF(name, type)                                                      \
    "%d = call float @llvm.amdgcn." name "(<2 x " type "> <" type " 2.0, " type \
    " -3.0>, <2 x " type "> <" type " 5.0, " type                               \
    " 7.0>, float 100.0, i1 false)\n%r = fptosi float %d to i32"
#define ON_WORD(text) "%r = call i32 asm \"" text ";\", \"=r,r\"(i32 -252645136)"

/* The word is 0xF0F0F0F0. With 0xCC and 0xAA it gives lop3's table back, as PTX's manual says. */
static void packed_products_and_words_give_the_known_answers(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"gfx942", DOT_OF("fdot2", "half")}, 1, {{0, 89}}},
        {{"gfx950", DOT_OF("fdot2.f32.bf16", "bfloat")}, 1, {{0, 89}}},
        /* The bytes are -1, 2, 0, 1 and the lane, 0, 0, 0. */
        {{"gfx942", "%r = " AMD("sdot4(i32 16777983, i32 %t, i32 10, i1 false)")},
         2,
         {{0, 10}, {63, -53}}},
        {{"gfx942", "%r = " AMD("sdot4(i32 -1, i32 -1, i32 2147483645, i1 true)")},
         1,
         {{0, INT32_MAX}}},
        {{"sm80", ON_WORD("lop3.b32 $0, $1, 0xCCCCCCCC, 0xAAAAAAAA, 0x1A")}, 1, {{0, 0x1A1A1A1A}}},
        {{"gfx942", "%r = fptosi double 0x7FF8000000000000 to i32"}, 1, {{0, 0}}},
        {{"gfx942", "%r = fptosi double 1.0e20 to i32"}, 1, {{0, INT32_MAX}}},
        {{"sm80", ON_WORD("shr.b32 $0, $1, 4")}, 1, {{0, 0x0F0F0F0F}}},
        {{"sm80", ON_WORD("shl.b32 $0, $1, 3")}, 1, {{0, 0x87878780}}},
        {{"sm80", ON_WORD("shl.b32 $0, $1, 64")}, 1, {{0, 0}}},
        {{"sm80", ON_WORD("min.u32 $0, $1, 7")}, 1, {{0, 7}}},
        {{"sm80", ON_WORD("set.nan.f16x2.f16x2 $0, $1, 0x7E007C00")}, 1, {{0, 0x3C000000}}},
        {{"sm80", ON_WORD("min.f16x2 $0, $1, 0x7E00FC00")}, 1, {{0, 0xF0F0FC00}}},
        {{"sm80", ON_WORD("max.u32 $0, $1, 7")}, 1, {{0, 0xF0F0F0F0}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

#define COUNT_ACTIVE(result)                                                                   \
    "%m" result " = " AMD("ballot.i32(i1 true)\n") "%" result                                  \
                                                   " = call i32 @llvm.ctpop.i32(i32 %m" result \
                                                   ")\n"
#define IF_BELOW(bound) \
    "%c = icmp ult i32 %t, " bound "\nbr i1 %c, label %then, label %end\nthen:\n"

static void lanes_part_and_meet_again(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        /* The block where they meet comes before one side in the text. */
        {{"gfx1250",
          "%c = icmp ult i32 %t, 5\nbr i1 %c, label %a, label %b\n"
          "a:\n" COUNT_ACTIVE("x") "br label %join\n"
                                   "join:\n%p = phi i32 [ %x, %a ], [ %y, %b ]\n" COUNT_ACTIVE(
                                       "z") "br label %end\n"
                                            "b:\n" COUNT_ACTIVE("y") "br label %join\n"
                                                                     "end:\n%r = mul i32 %p, %z"},
         2,
         {{4, 160}, {5, 864}}},
        /* A lane that leaves a loop keeps the value that it had then, though the others share
           theirs. */
        {{"gfx1250",
          "br label %loop\nloop:\n%i = phi i32 [ 0, %entry ], [ %n, %loop ]\n"
          "%n = add i32 %i, 1\n%f = " AMD(
              "readfirstlane.i32(i32 %n)\n") "%c = icmp ult i32 %i, %t\nbr i1 %c, label %loop, "
                                             "label %end\n"
                                             "end:\n" COUNT_ACTIVE("z") "%r = mul i32 %f, %z"},
         3,
         {{0, 32}, {9, 320}, {31, 1024}}},
        {{"gfx1250", "%v = call i32 @f(i32 %t)\n" COUNT_ACTIVE("z") "%r = add i32 %v, %z",
          .others = "define i32 @f(i32 %t) {\n" IF_BELOW("3") "ret i32 100\nend:\nret i32 200\n}"},
         2,
         {{2, 132}, {3, 232}}},
        /* A way to `unreachable` does not keep them apart. */
        {{"gfx1250",
          IF_BELOW("3") "%bad = icmp eq i32 %t, 99\nbr i1 %bad, label %fail, label %end\n"
                        "fail:\nunreachable\nend:\n" COUNT_ACTIVE("r")},
         2,
         {{0, 32}, {9, 32}}},
        {{"gfx942",
          "%g = " AMD(
              "workgroup.id.x()\n") "%a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"
                                    "%n = load i32, ptr addrspace(4) %a\n%p = getelementptr "
                                    "i32, " GLOBAL " %out, i32 %g\n"
                                    "store i32 %n, " GLOBAL " %p",
          .programs = 3},
         3,
         {{0, 3}, {2, 3}, {3, TEST_UNTOUCHED}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

/* Lane t goes t times round a loop, and adds in each turn how many lanes still do. */
static void lanes_part_and_meet_in_regions_too(void **state) {
    (void)state;
    static const char text[] =
        "'func.func'() <{sym_name = 'k', function_type = (!llvm.ptr<1>, !llvm.ptr<1>) -> ()}> ({\n"
        "^bb0(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>):\n"
        "%t = 'func.call'() <{callee = @llvm.amdgcn.workitem.id.x}> : () -> i32\n"
        "%0 = 'arith.constant'() <{value = 0 : i32}> : () -> i32\n"
        "%1 = 'arith.constant'() <{value = 1 : i32}> : () -> i32\n"
        "%y = 'arith.constant'() <{value = true}> : () -> i1\n"
        "%sum = 'scf.for'(%0, %t, %1, %0) ({\n^bb0(%i: i32, %a: i32):\n"
        "  %m = 'func.call'(%y) <{callee = @llvm.amdgcn.ballot.i32}> : (i1) -> i32\n"
        "  %n = 'math.ctpop'(%m) : (i32) -> i32\n"
        "  %b = 'arith.addi'(%a, %n) : (i32, i32) -> i32\n"
        "  'scf.yield'(%b) : (i32) -> ()\n}) : (i32, i32, i32, i32) -> i32\n"
        "%c = 'arith.cmpi'(%t, %1) <{predicate = 0 : i64}> : (i32, i32) -> i1\n"
        "%r = 'scf.if'(%c) ({\n'scf.yield'(%1) : (i32) -> ()\n}, {\n"
        "'scf.yield'(%sum) : (i32) -> ()\n}) : (i1) -> i32\n"
        "'func.call'() <{callee = @llvm.amdgcn.s.barrier}> : () -> ()\n"
        "%p = 'llvm.getelementptr'(%out, %t) <{elem_type = i32, rawConstantIndices = "
        "array<i32: -2147483648>}> : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>\n"
        "'llvm.store'(%r, %p) : (i32, !llvm.ptr<1>) -> ()\n'func.return'() : () -> ()\n}) : () -> "
        "()";
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse(test_json(text), test_arena(), &error);
    assert_non_null(module);
    const struct test_outcome outcome = test_launch(module, (struct test_kernel){"gfx1250"});
    assert_string_equal(outcome.why, "");
    assert_memory_equal(outcome.out, ((int32_t[]){0, 1, 31 + 30, 31 + 30 + 29}), 16);
}

static void constants_flags_and_promises_keep_their_meaning(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"gfx942", "%r = bitcast float 0x3FF8000000000000 to i32"}, 1, {{0, 0x3FC00000}}},
        {{"gfx942", "%r = bitcast float f0x3FC00001 to i32"}, 1, {{0, 0x3FC00001}}},
        {{"gfx942", "%r = bitcast float 0xFFF8000020000000 to i32"}, 1, {{0, 0xFFC00001}}},
        {{"gfx942", "%r = bitcast <2 x bfloat> <bfloat 0xR3F80, bfloat +nan(0x3F)> to i32"},
         1,
         {{0, 0x7FFF3F80}}},
        {{"gfx942", "%r = bitcast <2 x half> splat (half -inf) to i32"}, 1, {{0, 0xFC00FC00}}},
        {{"gfx942", "%r = extractelement <2 x i32> <i32 poison, i32 -3>, i32 %t"},
         2,
         {{0, TEST_POISON}, {1, -3}}},
        {{"gfx942", "%r = add i32 ptrtoint (" LDS " getelementptr inbounds nuw (i8, " LDS
                    " @lds, i32 40) to i32), 2"},
         1,
         {{0, 42}}},
        {{"gfx942",
          "%p = getelementptr %pair, " GLOBAL " %in, i32 1, i32 1\n%r = load i32, " GLOBAL " %p",
          .others = "%pair = type { i8, i64 }"},
         1,
         {{0, 106}}},
        {{"gfx942", "%r = load i32, ptr @text, align 1",
          .others = "@text = private constant [4 x i8] c\"a\\0A\\\\b\""},
         1,
         {{0, 0x625C0A61}}},
        {{"gfx942",
          "%r = shl nuw i32 %t, 31, !dbg !7 ; why\n  #dbg_value(i32 %r, !1, !DIExpression(), !2)"},
         2,
         {{1, INT32_MIN}, {2, TEST_POISON}}},
        {{"gfx942", "%r = or disjoint i32 %t, /* one */ 1"}, 2, {{2, 3}, {3, TEST_POISON}}},
        {{"gfx942", "%r = tail call range(i32 0, 2) i32 @llvm.ctpop.i32(i32 %t) #3"},
         2,
         {{2, 1}, {3, TEST_POISON}}},
        {{"gfx942", "%r = load i32, " GLOBAL " %gi, align 4, !range !0",
          .others = "!0 = !{i32 0, i32 101, i32 102, i32 -5}"},
         3,
         {{0, 100}, {1, TEST_POISON}, {2, 102}}},
        {{"gfx942", "%r = call i32 @llvm.ctlz.i32(i32 %t, i1 true)"},
         2,
         {{0, TEST_POISON}, {1, 31}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

static void what_is_wrong_or_unknown_ends_the_run(void **state) {
    (void)state;
    static const struct test_ending rows[] = {
        {{"gfx942", IF_BELOW("3") "call void @llvm.amdgcn.s.barrier()\nbr label %end\nend:"},
         DT_END_UNDEFINED,
         "only 3 lanes of wave 0 reach a barrier"},
        {{"gfx942", IF_BELOW("64") "call void @llvm.amdgcn.s.barrier()\nbr label %end\nend:", 2},
         DT_END_RETURNED},
        {{"gfx942", "br i1 poison, label %end, label %end\nend:"}, DT_END_UNDEFINED, "poison"},
        {{"gfx942", "%r = call noundef i32 @llvm.ctlz.i32(i32 %t, i1 true)"},
         DT_END_UNDEFINED,
         "noundef"},
        {{"gfx942", "call void @llvm.amdgcn.novel.i32(i32 1)"},
         DT_END_UNSUPPORTED,
         "llvm.amdgcn.novel.i32"},
        {{"gfx942", "%r = " AMD("raw.ptr.buffer.load.format.i32(i32 1)")},
         DT_END_UNSUPPORTED,
         "load.format"},
        {{"gfx942", "%r = va_arg ptr null, i32"}, DT_END_UNSUPPORTED, "llvm.va_arg"},
        {{"gfx942", IF_BELOW("0") "%x = va_arg ptr null, i32\nbr label %end\nend:"},
         DT_END_RETURNED},
        {{"gfx942", "call void asm \"v_nop\", \"\"()"}, DT_END_UNSUPPORTED, "the assembly v_nop"},
        {{"sm90", "call void asm \"mbarrier.init.b64 [$0], 1;\", \"r\"(i32 0)"},
         DT_END_UNSUPPORTED,
         "the PTX mbarrier.init"},
        {{"gfx942", "call void @f()", .others = "define void @f() {\ncall void @f()\nret void\n}"},
         DT_END_UNSUPPORTED,
         "recursion"},
        {{"gfx942", "br label %loop\nloop:\nbr label %loop\nend:"}, DT_END_LIMIT, "steps"},
    };
    test_check_endings(rows, DT_COUNT(rows));
}

static void text_that_is_no_llvm_ir_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"module {\n}", "line 2: expected a definition or a declaration"},
        {"\nhello", "line 2: expected a definition or a declaration"},
        {"define void @k() {\n %a = add i32 %b, 1\n ret void\n}",
         "line 2: expected a value that is defined"},
        {"define void @k(i8 %b) {\n %a = add i32 %b, 1\n ret void\n}",
         "line 2: expected a value of the type"},
        {"define void @k() {\n br label %x\n}", "expected a block for each label"},
        {"define void @k() {\n br label %x\nx:\n %p = phi i32 [ 1, %x ]\n ret void\n}",
         "line 4: expected a value for each block"},
        {"define void @k() {\n ret void\n", "line 3: expected"},
        {"%a = type { %a }\n@g = global %a undef", "less nesting"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        struct dt_error error;
        assert_null(dt_ir_parse_llvm(rows[i][0], test_arena(), &error));
        assert_contains(error.text, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amd_lanes_give_the_known_answers),
        cmocka_unit_test(nvidia_lanes_follow_ptx),
        cmocka_unit_test(matrix_instructions_put_a_product_in_its_place),
        cmocka_unit_test(wgmma_reads_a_factor_by_its_descriptor),
        cmocka_unit_test(eight_bit_floats_are_those_of_the_device),
        cmocka_unit_test(packed_products_and_words_give_the_known_answers),
        cmocka_unit_test(lanes_part_and_meet_again),
        cmocka_unit_test(lanes_part_and_meet_in_regions_too),
        cmocka_unit_test(constants_flags_and_promises_keep_their_meaning),
        cmocka_unit_test(what_is_wrong_or_unknown_ends_the_run),
        cmocka_unit_test(text_that_is_no_llvm_ir_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
