#include "tests/support/rows.h"

#define CALL(name, operands, types, result) \
    GIVE("\"llvm.intr." name "\"(" operands ") : (" types ") -> " result, result)
#define ON_I8(name, a, b) LET("a", a, "i8") LET("b", b, "i8") CALL(name, "%a, %b", "i8, i8", "i8")
#define CHECKED(name, a, b)                                                                    \
    LET("a", a, "i8")                                                                          \
    LET("b", b, "i8")                                                                          \
    "%p = \"llvm.intr." name ".with.overflow\"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>\n" \
    "%v = llvm.extractvalue %p[0] : !llvm.struct<(i8, i1)>\n%o = "                             \
    "llvm.extractvalue %p[1] : !llvm.struct<(i8, i1)>\nreturn %v, %o : i8, i1"
#define FUNNEL(name, by)   \
    LET("a", "0x12", "i8") \
    LET("b", "0x34", "i8") LET("c", by, "i8") CALL(name, "%a, %b, %c", "i8, i8, i8", "i8")
#define OF_CLASS(a, bit) \
    LET("a", a, "f32")   \
    GIVE("\"llvm.intr.is.fpclass\"(%a) <{bit = " bit " : i32}> : (f32) -> i1", "i1")

static void numbers_follow_the_language_reference(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {FLAGGED("llvm.add", "127", "1", "overflow<nsw>", "i8"), "poison"},
        {BINARY("llvm.or disjoint", "3", "1", "i8"), "poison"},
        {BINARY("llvm.srem", "-128", "-1", "i8"), "undefined", true},
        {BINARY("llvm.ashr", "-8", "1", "i8"), "-4"},
        {CAST("llvm.zext nneg", "-1", "i8", "i16"), "poison"},
        {CAST("llvm.bitcast", "dense<[1, 2]>", "vector<2xi8>", "i16"), "513"},
        {ON_I8("sadd.sat", "100", "100"), "127"},
        {ON_I8("ssub.sat", "-100", "100"), "-128"},
        {ON_I8("uadd.sat", "200", "100"), "-1"},
        {ON_I8("usub.sat", "1", "2"), "0"},
        {ON_I8("scmp", "-1", "1"), "-1"},
        {ON_I8("ucmp", "-1", "1"), "1"},
        {CHECKED("uadd", "200", "100"), "44; 1"},
        {CHECKED("smul", "-64", "2"), "-128; 0"},
        {FUNNEL("fshl", "12"), "35"},
        {FUNNEL("fshr", "8"), "52"},
        {LET("a", "0x0102", "i16") CALL("bswap", "%a", "i16", "i16"), "513"},
        {LET("a", "6", "i8") CALL("bitreverse", "%a", "i8", "i8"), "96"},
        {LET("a", "0", "i8")
             GIVE("\"llvm.intr.ctlz\"(%a) <{is_zero_poison = true}> : (i8) -> i8", "i8"),
         "poison"},
        {OF_CLASS("-0.0", "32"), "1"},
        {OF_CLASS("1.0", "256"), "1"},
        {OF_CLASS(F32_NAN, "1"), "0"},
        {LET("a", "2049.0", "f32") GIVE(
             "llvm.intr.experimental.constrained.fptrunc %a upward ignore : f32 to f16", "f16"),
         "undefined"},
        {LET("a", "2049.0", "f32") GIVE(
             "llvm.intr.experimental.constrained.fptrunc %a tonearest ignore : f32 to f16", "f16"),
         "2048"},
        {GIVE("llvm.mlir.undef : i8", "i8"), "unspecified"},
        {"%p = llvm.mlir.poison : i8\n" GIVE("llvm.freeze %p : i8", "i8"), "unspecified"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

#define V "vector<4xi8>"
#define VECTOR                          \
    LET("v", "dense<[1, 2, 3, -4]>", V) \
    LET("m", "dense<[false, true, false, true]>", "vector<4xi1>")

static void vectors_are_cut_joined_and_reduced(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {VECTOR GIVE("llvm.shufflevector %v, %v [7, -1, 0, 1] : " V, V), "[-4, poison, 1, 2]"},
        {VECTOR LET("i", "4", "i32") GIVE("llvm.extractelement %v[%i : i32] : " V, "i8"), "poison"},
        {VECTOR LET("i", "2", "i8") GIVE("llvm.insertelement %i, %v[%i : i8] : " V, V),
         "[1, 2, 2, -4]"},
        {VECTOR GIVE("llvm.intr.vector.extract %v[2] : vector<2xi8> from " V, "vector<2xi8>"),
         "[3, -4]"},
        {VECTOR LET("w", "dense<9>", "vector<2xi8>")
             GIVE("llvm.intr.vector.insert %w, %v[2] : vector<2xi8> into " V, V),
         "[1, 2, 9, 9]"},
        {VECTOR LET("w", "dense<0>", V)
             CALL("vector.interleave2", "%v, %w", V ", " V, "vector<8xi8>"),
         "[1, 0, 2, 0, 3, 0, -4, 0]"},
        {VECTOR CALL("vector.reduce.mul", "%v", V, "i8"), "-24"},
        {VECTOR CALL("vector.reduce.umax", "%v", V, "i8"), "-4"},
        {VECTOR LET("s", "10", "i8") LET("n", "3", "i32")
             CALL("vp.reduce.add", "%s, %v, %m, %n", "i8, " V ", vector<4xi1>, i32", "i8"),
         "12"},
        {GIVE("llvm.intr.stepvector : vector<[2]xi8>", "vector<[2]xi8>"), "[0, 1, 2, 3]"},
        {LET("v", "dense<[1, 2, 3, 4, 5, 6]>", "vector<6xi8>")
             GIVE("llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 3 : i32} : "
                  "vector<6xi8> into vector<6xi8>",
                  "vector<6xi8>"),
         "[1, 3, 5, 2, 4, 6]"},
        {VECTOR GIVE("llvm.intr.matrix.multiply %v, %v {lhs_rows = 2 : i32, lhs_columns = 2 : i32, "
                     "rhs_columns = 2 : i32} : (" V ", " V ") -> " V,
                     V),
         "[7, -6, -9, 22]"},
        {CALL("vscale", "", "", "i64"), "2"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

/* %p leads to the four bytes of %v. */
#define STORED                                                                                \
    VECTOR LET("n", "4",                                                                      \
               "i64") "%p = llvm.alloca %n x i8 : (i64) -> !llvm.ptr\nllvm.store %v, %p : " V \
                      ", !llvm.ptr\n"
#define STEP(flags, by) \
    "%q = llvm.getelementptr " flags " %p[" by "] : (!llvm.ptr) -> !llvm.ptr, i8\n"
#define LOAD(from, type) GIVE("llvm.load " from " : !llvm.ptr -> " type, type)
#define HEAP                                                                       \
    "llvm.func @malloc(i64) -> !llvm.ptr\nllvm.func @free(!llvm.ptr)\nBODY\n" LET( \
        "n", "4", "i64") "%p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr\n"
#define ADDRESS "\nBODY\n%p = llvm.mlir.addressof @g : !llvm.ptr\n"

static void memory_has_bounds_alignment_and_lifetimes(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {STORED STEP("inbounds", "3") LOAD("%q", "i8"), "-4"},
        {STORED STEP("inbounds", "4") LOAD("%q", "i8"), "out of bounds"},
        {STORED STEP("inbounds", "5") "return %q : !llvm.ptr", "poison"},
        {STORED STEP("", "1")
             GIVE("llvm.getelementptr nuw %q[-1] : (!llvm.ptr) -> !llvm.ptr, i8", "!llvm.ptr"),
         "poison"},
        {STORED STEP("", "1") LOAD("%q {alignment = 2}", "vector<2xi8>"), "undefined"},
        {STORED STEP("", "2") LOAD("%q {alignment = 2}", "vector<2xi8>"), "[3, -4]"},
        {"%p = llvm.mlir.zero : !llvm.ptr\n%q = llvm.getelementptr %p[1, 1] : (!llvm.ptr) -> "
         "!llvm.ptr, !llvm.struct<(i8, i32)>\n" GIVE("llvm.ptrtoint %q : !llvm.ptr to i64", "i64"),
         "12"},
        {STORED LET("w", "dense<0>", V) GIVE(
             "llvm.intr.masked.load %p, %m, %w {alignment = 1 : i32} : (!llvm.ptr, vector<4xi1>, " V
             ") -> " V,
             V),
         "[0, 2, 0, -4]"},
        {STORED LET("w", "dense<0>", V)
             CALL("masked.expandload", "%p, %m, %w", "!llvm.ptr, vector<4xi1>, " V, V),
         "[0, 1, 0, 2]"},
        {STORED "\"llvm.intr.masked.compressstore\"(%v, %p, %m) : (" V
                ", !llvm.ptr, vector<4xi1>) -> ()\n" LOAD("%p", V),
         "[2, -4, 3, -4]"},
        {STORED LET("a", "3",
                    "i8") "%o = llvm.atomicrmw nand %p, %a monotonic : !llvm.ptr, i8\n" LOAD("%p",
                                                                                             "i8"),
         "-2"},
        {STORED LET("a", "1", "i8") LET(
             "b", "7",
             "i8") "%o = llvm.cmpxchg %p, %a, %b monotonic monotonic : !llvm.ptr, i8\n" LOAD("%p",
                                                                                             "i8"),
         "7"},
        {STORED STEP("", "1")
             LET("k", "2", "i64") "\"llvm.intr.memcpy\"(%q, %p, %k) <{isVolatile = false}> : "
                                  "(!llvm.ptr, !llvm.ptr, i64) -> ()\n" LOAD("%p", V),
         "undefined"},
        {STORED STEP("", "1")
             LET("k", "2", "i64") "\"llvm.intr.memmove\"(%q, %p, %k) <{isVolatile = false}> : "
                                  "(!llvm.ptr, !llvm.ptr, i64) -> ()\n" LOAD("%p", V),
         "[1, 1, 2, -4]"},
        {"%s = llvm.intr.stacksave : !llvm.ptr\n" STORED
         "llvm.intr.stackrestore %s : !llvm.ptr\n" LOAD("%p", "i8"),
         "undefined"},
        {HEAP LOAD("%p", "i32"), "unspecified"},
        {"llvm.func @memrefCopy(i32, !llvm.ptr, !llvm.ptr)\n" HEAP LET(
             "k", "4", "i32") "llvm.call @memrefCopy(%k, %p, %p) : (i32, !llvm.ptr, !llvm.ptr) -> "
                              "()\n" LOAD("%p", "i32"),
         "unsupported: llvm.call with a runtime whose index is not 64 bits"},
        {HEAP LET("t", "1", "i1") "llvm.intr.assume %t [\"separate_storage\"(%p, %p : !llvm.ptr, "
                                  "!llvm.ptr)] : i1\n" LOAD("%p", "i32"),
         "undefined"},
        {LET("n", "3", "i64")
             LET("z", "0", "i64") "%p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr\n" GIVE(
                 "builtin.unrealized_conversion_cast %z, %p : i64, !llvm.ptr to memref<*xi8>",
                 "memref<*xi8>"),
         "unsupported: builtin.unrealized_conversion_cast with a descriptor not yet filled"},
        {HEAP "llvm.call @free(%p) : (!llvm.ptr) -> ()\n" LOAD("%p", "i32"), "undefined"},
        {"llvm.mlir.global private constant @g(\"a\\0A\")" ADDRESS LOAD("%p", "vector<2xi8>"),
         "[97, 10]"},
        {"llvm.mlir.global private constant @g(dense<[1, 2]> : tensor<2xi8>) : !llvm.array<2 x "
         "i8>" ADDRESS LOAD("%p", "i16"),
         "513"},
        {"llvm.mlir.global private @g() : i8 {\n%c = llvm.mlir.constant(5 : i8) : i8\nllvm.return "
         "%c : i8\n}" ADDRESS LOAD("%p", "i8"),
         "5"},
        {"%m = memref.alloca() : memref<2x3xi8>\n%u = memref.cast %m : memref<2x3xi8> to "
         "memref<*xi8>\n"
         "%s = builtin.unrealized_conversion_cast %u : memref<*xi8> to !llvm.struct<(i64, ptr)>\n"
         "%p = llvm.extractvalue %s[1] : !llvm.struct<(i64, ptr)>\n" STEP("", "24")
             LOAD("%q", "vector<4xi64>"),
         "[2, 3, 3, 1]"},
        {STORED STEP("", "2")
             LET("k", "2", "i64") "\"llvm.intr.memcpy\"(%p, %q, %k) <{isVolatile = false}> : "
                                  "(!llvm.ptr, !llvm.ptr, i64) -> ()\n" LOAD("%p", V),
         "[3, -4, 3, -4]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
    static const struct test_program_row typed_pointers[] = {
        {"%p = llvm.mlir.null : !llvm.ptr<f32>\n" LET(
             "i", "dense<[1, -3]>",
             "vector<2xi32>") "%q = llvm.getelementptr %p[%i] : (!llvm.ptr<f32>, vector<2xi32>) -> "
                              "!llvm.vec<2 x ptr<f32>>\n" GIVE("llvm.ptrtoint %q : !llvm.vec<2 x "
                                                               "ptr<f32>> to vector<2xi64>",
                                                               "vector<2xi64>"),
         "[4, -12]"},
    };
    test_interpret("mlir-16", typed_pointers, DT_COUNT(typed_pointers));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_follow_the_language_reference),
        cmocka_unit_test(vectors_are_cut_joined_and_reduced),
        cmocka_unit_test(memory_has_bounds_alignment_and_lifetimes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
