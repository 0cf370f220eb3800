#include "tests/support/rows.h"

#define PAIR(op, a, b, type, types, results) \
    LET("a", a, type)                        \
    LET("b", b, type) "%r:2 = " op " %a, %b : " types "\nreturn %r#0, %r#1 : " results
#define COMPARE(op, a, b, type) \
    LET("a", a, type) LET("b", b, type) GIVE(op ", %a, %b : " type, "i1")
#define POISON "%p = ub.poison : i8\n"
#define UNKNOWN(type) \
    "%t = tensor.empty() : tensor<" type ">\n%u = tensor.extract %t[] : tensor<" type ">\n"

static void integers_wrap_and_flags_make_poison(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {BINARY("arith.addi", "127", "1", "i8"), "-128"},
        {FLAGGED("arith.addi", "127", "1", "overflow<nsw>", "i8"), "poison"},
        {FLAGGED("arith.addi", "127", "1", "overflow<nuw>", "i8"), "-128"},
        {FLAGGED("arith.addi", "-1", "1", "overflow<nuw>", "i128"), "poison"},
        {FLAGGED("arith.subi", "0", "1", "overflow<nuw>", "i8"), "poison"},
        {FLAGGED("arith.subi", "-1", "127", "overflow<nsw>", "i8"), "-128"},
        {FLAGGED("arith.muli", "-64", "2", "overflow<nsw>", "i8"), "-128"},
        {FLAGGED("arith.muli", "64", "2", "overflow<nsw>", "i8"), "poison"},
        {BINARY("arith.muli", "18446744073709551616", "3", "i128"), "55340232221128654848"},
        {BINARY("arith.shli", "5", "3", "i8"), "40"},
        {BINARY("arith.shli", "1", "8", "i8"), "poison"},
        {FLAGGED("arith.shli", "1", "7", "overflow<nsw>", "i8"), "poison"},
        {FLAGGED("arith.shli", "1", "7", "overflow<nuw>", "i8"), "-128"},
        {FLAGGED("arith.shli", "2", "7", "overflow<nuw>", "i8"), "poison"},
        {BINARY("arith.shrui", "160", "3", "i8"), "20"},
        {BINARY("arith.shrsi", "160", "3", "i8"), "-12"},
        {FLAGGED("arith.shrui", "5", "1", "exact", "i8"), "poison"},
        {BINARY("arith.andi", "12", "10", "i8"), "8"},
        {BINARY("arith.ori", "12", "10", "i8"), "14"},
        {BINARY("arith.xori", "12", "10", "i8"), "6"},
        {BINARY("arith.minui", "-1", "1", "i8"), "1"},
        {BINARY("arith.minsi", "-1", "1", "i8"), "-1"},
        {BINARY("arith.maxui", "-1", "1", "i8"), "-1"},
        {BINARY("arith.maxsi", "-1", "1", "i8"), "1"},
        {COMPARE("arith.cmpi slt", "-1", "1", "i8"), "1"},
        {COMPARE("arith.cmpi ule", "-1", "1", "i8"), "0"},
        {COMPARE("arith.cmpi sge", "1", "1", "i8"), "1"},
        {PAIR("arith.mulsi_extended", "57", "-13", "i8", "i8", "i8, i8"), "27; -3"},
        {PAIR("arith.mului_extended", "57", "133", "i8", "i8", "i8, i8"), "-99; 29"},
        {PAIR("arith.mului_extended", "-1", "-1", "i128", "i128", "i128, i128"), "1; -2"},
        {PAIR("arith.mulsi_extended", "-1", "-1", "i128", "i128", "i128, i128"), "1; 0"},
        {PAIR("arith.addui_extended", "-1", "1", "i32", "i32, i1", "i32, i1"), "0; 1"},
        {CAST("arith.extsi", "-56", "i8", "i32"), "-56"},
        {CAST("arith.extui", "-56", "i8", "i32"), "200"},
        {CAST("arith.index_cast", "300", "index", "i8"), "44"},
        {CAST("arith.index_castui", "-1", "i8", "index"), "255"},
        {LET("a", "200", "i16") GIVE("arith.trunci %a overflow<nuw> : i16 to i8", "i8"), "-56"},
        {LET("a", "200", "i16") GIVE("arith.trunci %a overflow<nsw> : i16 to i8", "i8"), "poison"},
        {FLAGGED("arith.addi", "dense<[1, 127]>", "dense<1>", "overflow<nsw>", "vector<2xi8>"),
         "[2, poison]"},
        {POISON LET("a", "3", "i8") LET("c", "0", "i1") GIVE("arith.select %c, %p, %a : i8", "i8"),
         "3"},
        {POISON LET("a", "0", "i8") GIVE("arith.andi %p, %a : i8", "i8"), "poison"},
        {UNKNOWN("i8") GIVE("arith.addi %u, %u : i8", "i8"), "unspecified"},
        {UNKNOWN("i8") GIVE("arith.addi %u, %u overflow<nsw> : i8", "i8"), "poison"},
        {FLAGGED("arith.muli", "18446744073709551616", "18446744073709551616", "overflow<nsw>",
                 "i128"),
         "poison"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void division_rounds_and_is_undefined_as_described(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {BINARY("arith.divsi", "7", "-2", "i8"), "-3"},
        {BINARY("arith.divui", "-2", "3", "i8"), "84"},
        {BINARY("arith.ceildivsi", "7", "-2", "i8"), "-3"},
        {BINARY("arith.ceildivsi", "-128", "-3", "i8"), "43"},
        {BINARY("arith.floordivsi", "5", "-2", "i8"), "-3"},
        {BINARY("arith.floordivsi", "-5", "-2", "i8"), "2"},
        {BINARY("arith.ceildivui", "6", "-2", "i16"), "1"},
        {BINARY("arith.remui", "6", "-2", "i16"), "6"},
        {BINARY("arith.remsi", "-7", "2", "i16"), "-1"},
        {FLAGGED("arith.divui", "7", "2", "exact", "i8"), "poison"},
        {BINARY("arith.divui", "5", "0", "i8"), "undefined"},
        {BINARY("arith.floordivsi", "-128", "-1", "i8"), "undefined"},
        {BINARY("arith.remsi", "-128", "-1", "i8"), "open"},
        {BINARY("arith.remsi", "-128", "-1", "i8"), "0", true},
        {POISON LET("a", "3", "i8") GIVE("arith.divui %a, %p : i8", "i8"), "open"},
        {POISON LET("a", "3", "i8") GIVE("arith.divui %a, %p : i8", "i8"), "poison", true},
        {POISON LET("a", "0", "i8") GIVE("arith.divui %p, %a : i8", "i8"), "undefined"},
        {FLAGGED("arith.divsi", "-6", "3", "exact", "i8"), "-2"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

#define ROUNDED(a, mode) LET("a", a, "f32") GIVE("arith.truncf %a " mode " : f32 to f16", "f16")
#define SCALED(op, a, from, scale, to) \
    LET("a", a, from)                  \
    LET("s", scale, "f8E8M0FNU") GIVE(op " %a, %s : " from ", f8E8M0FNU to " to, to)
#define COMPUTED_NAN LET("z", "0.0", "f32") "%n = arith.divf %z, %z : f32\n"

static void floats_are_rounded_once(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {BINARY("arith.addf", "2048.0", "1.0", "f16"), "2048"},
        {BINARY("arith.addf", "2048.0", "3.0", "f16"), "2052"},
        {BINARY("arith.addf", "0.1", "0.2", "f64"), "0.30000000000000004"},
        {BINARY("arith.subf", "1.0", "1.0", "bf16"), "0"},
        {BINARY("arith.mulf", "256.0", "256.0", "f16"), "inf"},
        {BINARY("arith.mulf", "256.0", "2.0", "f8E4M3FN"), "unspecified"},
        {BINARY("arith.mulf", "4.0", "2.0", "f4E2M1FN"), "6"},
        {BINARY("arith.divf", "1.0", "-0.0", "f32"), "-inf"},
        {BINARY("arith.remf", "-5.5", "2.0", "f32"), "-1.5"},
        {UNARY("arith.negf", "0.0", "f32"), "-0"},
        {UNARY("arith.negf", "0.0", "f8E5M2FNUZ"), "0"},
        {BINARY("arith.maximumf", "-0.0", "0.0", "f32"), "0"},
        {BINARY("arith.minimumf", "0.0", "-0.0", "f32"), "-0"},
        {BINARY("arith.minimumf", "1.0", F32_NAN, "f32"), "NaN"},
        {BINARY("arith.maxnumf", F32_NAN, "1.0", "f32"), "1"},
        {BINARY("arith.minnumf", "2.0", "1.0", "f32"), "1"},
        {BINARY("arith.maxnumf", "0x7F800001", "1.0", "f32"), "unspecified"},
        {FLAGGED("arith.addf", F32_INFINITY, "1.0", "fastmath<ninf>", "f32"), "poison"},
        {FLAGGED("arith.divf", "0.0", "0.0", "fastmath<nnan>", "f32"), "poison"},
        {COMPARE("arith.cmpf one", F32_NAN, "1.0", "f32"), "0"},
        {COMPARE("arith.cmpf ult", F32_NAN, "1.0", "f32"), "1"},
        {COMPARE("arith.cmpf uno", "2.0", "1.0", "f32"), "0"},
        {COMPARE("arith.cmpf oge", "-0.0", "0.0", "f32"), "1"},
        {COMPARE("arith.cmpf olt", "1.0", "2.0", "f32"), "1"},
        {ROUNDED("2049.0", ""), "2048"},
        {ROUNDED("2049.0", "to_nearest_away"), "2050"},
        {ROUNDED("-2049.0", "downward"), "-2050"},
        {ROUNDED("-2049.0", "upward"), "-2048"},
        {ROUNDED("1.0e9", "toward_zero"), "65504"},
        {CAST("arith.truncf", "2049.0000001", "f64", "f16"), "2050"},
        {CAST("arith.truncf", "3.0", "f32", "f8E8M0FNU"), "unspecified"},
        {CAST("arith.extf", "1.5", "f4E2M1FN", "f32"), "1.5"},
        {CAST("arith.sitofp", "-1", "i1", "f32"), "-1"},
        {CAST("arith.uitofp", "-1", "i8", "f32"), "255"},
        /* 2^100 + 2^76 + 1 lies just past a tie. */
        {CAST("arith.uitofp", "0x10000010000000000000000001", "i128", "f32"), "1.2676508e+30"},
        {CAST("arith.fptosi", "-128.9", "f32", "i8"), "-128"},
        {CAST("arith.fptosi", "128.0", "f32", "i8"), "poison"},
        {CAST("arith.fptoui", "-0.9", "f32", "i8"), "0"},
        {CAST("arith.fptoui", F32_NAN, "f32", "i8"), "poison"},
        {CAST("arith.bitcast", "0x7F800001", "f32", "i32"), "2139095041"},
        {COMPUTED_NAN GIVE("arith.bitcast %n : f32 to i32", "i32"), "unspecified"},
        {COMPUTED_NAN GIVE("math.copysign %z, %n : f32", "f32"), "unspecified"},
        {SCALED("arith.scaling_extf", "1.5", "f4E2M1FN", "4.0", "f32"), "6"},
        {SCALED("arith.scaling_truncf", "11.0", "f32", "4.0", "f4E2M1FN"), "3"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
    static const struct test_program_row old_names[] = {
        {BINARY("arith.maxf", "1.0", F32_NAN, "f32"), "NaN"},
        {BINARY("arith.minf", "0.0", "-0.0", "f32"), "-0"},
    };
    test_interpret("mlir-16", old_names, DT_COUNT(old_names));
}

#define INDEX(line, type) "%a = index.constant -7\n%b = index.constant 2\n" GIVE(line, type)

static void an_index_has_64_bits(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {INDEX("index.sub %a, %b", "index"), "-9"},
        {INDEX("index.divs %a, %b", "index"), "-3"},
        {INDEX("index.divu %a, %b", "index"), "9223372036854775804"},
        {INDEX("index.ceildivs %a, %b", "index"), "-3"},
        {INDEX("index.floordivs %a, %b", "index"), "-4"},
        {INDEX("index.rems %a, %b", "index"), "-1"},
        {INDEX("index.remu %a, %b", "index"), "1"},
        {INDEX("index.maxu %a, %b", "index"), "-7"},
        {INDEX("index.shrs %a, %b", "index"), "-2"},
        {INDEX("index.shl %b, %a", "index"), "poison"},
        {INDEX("index.cmp slt(%a, %b)", "i1"), "1"},
        {INDEX("index.cmp ult(%a, %b)", "i1"), "0"},
        {INDEX("index.castu %a : index to i128", "i128"), "18446744073709551609"},
        {INDEX("index.sizeof", "index"), "64"},
        {INDEX("index.bool.constant true", "i1"), "1"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_wrap_and_flags_make_poison),
        cmocka_unit_test(division_rounds_and_is_undefined_as_described),
        cmocka_unit_test(floats_are_rounded_once),
        cmocka_unit_test(an_index_has_64_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
