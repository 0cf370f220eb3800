#include "tests/support/rows.h"

#define FUSED(a, b, c, type) \
    LET("a", a, type) LET("b", b, type) LET("c", c, type) GIVE("math.fma %a, %b, %c : " type, type)
#define CLASS(op, a) LET("a", a, "f16") GIVE(op " %a : f16", "i1")
#define F(op, a) UNARY("math." op, a, "f32")

static void exact_functions_have_no_slack(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {UNARY("math.absi", "-128", "i8"), "-128"},
        {UNARY("math.ctlz", "0", "i8"), "8"},
        {UNARY("math.ctlz", "1", "i128"), "127"},
        {UNARY("math.cttz", "24", "i8"), "3"},
        {UNARY("math.ctpop", "-1", "i100"), "100"},
        {BINARY("math.ipowi", "3", "5", "i8"), "-13"},
        {BINARY("math.ipowi", "-1", "-3", "i8"), "-1"},
        {BINARY("math.ipowi", "2", "-1", "i8"), "0"},
        {BINARY("math.ipowi", "0", "-1", "i8"), "open"},
        {F("absf", "-0.0"), "0"},
        {F("ceil", "-0.5"), "-0"},
        {F("floor", "-0.5"), "-1"},
        {F("round", "2.5"), "3"},
        {F("roundeven", "2.5"), "2"},
        {F("trunc", "-2.7"), "-2"},
        {F("sqrt", "2.0"), "1.4142135"},
        {BINARY("math.copysign", "2.0", "-0.0", "f32"), "-2"},
        {FUSED("4097.0", "4097.0", "-16785408.0", "f32"), "~1"},
        /* 17 * 17 lies at a tie, which an addend far below a double's last digit breaks. */
        {FUSED("17.0", "17.0", "1.0e-30", "bf16"), "~290"},
        {FUSED("17.0", "17.0", "0.0", "bf16"), "288"},
        {CLASS("math.isnormal", "0x03FF"), "0"},
        {CLASS("math.isnormal", "0x0400"), "1"},
        {CLASS("math.isinf", "0xFC00"), "1"},
        {CLASS("math.isnan", "0xFC00"), "0"},
        {CLASS("math.isfinite", "0xFC00"), "0"},
        {UNARY("math.absi", "-5", "i8"), "5"},
        {UNARY("math.absi", "5", "i8"), "5"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void other_functions_are_near_libm(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {F("acos", "0.5"), "~1.0471976"},
        {F("asin", "0.5"), "~0.5235988"},
        {F("atan", "1.0"), "~0.7853982"},
        {F("acosh", "1.0"), "~0"},
        {F("cbrt", "-27.0"), "~-3"},
        {F("cos", "1.0"), "~0.5403023"},
        {F("erf", "1.0"), "~0.8427008"},
        {F("exp", "1.0"), "~2.7182817"},
        {F("exp", "1.0"), "2.7182817", true},
        {F("exp", "200.0"), "inf"},
        {F("exp2", "3.0"), "~8"},
        {F("log", "0.0"), "-inf"},
        {F("log10", "1000.0"), "~3"},
        {F("log1p", "-2.0"), "NaN"},
        {F("log2", "8.0"), "~3"},
        {F("rsqrt", "4.0"), "~0.5"},
        {F("sin", "1.0e10"), "unspecified"},
        {F("tan", "1.5707964"), "unspecified"},
        {F("tanh", "100.0"), "~1"},
        {BINARY("math.atan2", "1.0", "-1.0", "f32"), "~2.3561945"},
        {BINARY("math.powf", "-2.0", "3.0", "f32"), "~-8"},
        {LET("a", "2.0", "f32") LET("b", "-2", "i8") GIVE("math.fpowi %a, %b : f32, i8", "f32"),
         "~0.25"},
        {LET("a", "0.0", "f32") "%s, %c = math.sincos %a : f32\nreturn %s, %c : f32, f32",
         "~0; ~1"},
        {"func.func private @log2f(f32) -> f32\nBODY\n" LET("a", "8.0", "f32")
             GIVE("call @log2f(%a) : (f32) -> f32", "f32"),
         "~3"},
        {"func.func private @log2(f32) -> f32\nBODY\n" LET("a", "8.0", "f32")
             GIVE("call @log2(%a) : (f32) -> f32", "f32"),
         "unsupported: @log2"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

/* %e is 2, give or take a little. */
#define NEAR_TWO LET("one", "1.0", "f32") LET("two", "2.0", "f32") "%e = math.exp2 %one : f32\n"
#define ZEROS LET("z", "0.0", "f32") LET("n", "-0.0", "f32") "%m = arith.maxnumf %z, %n : f32\n"

static void slack_spreads_or_leaves_a_result_open(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {NEAR_TWO GIVE("arith.mulf %e, %two : f32", "f32"), "~4"},
        {NEAR_TWO GIVE("arith.minimumf %e, %one : f32", "f32"), "1"},
        {NEAR_TWO GIVE("arith.cmpf ogt, %e, %one : f32", "i1"), "1"},
        {NEAR_TWO GIVE("arith.cmpf oeq, %e, %two : f32", "i1"), "unspecified"},
        {NEAR_TWO GIVE("arith.fptosi %e : f32 to i8", "i8"), "unspecified"},
        {NEAR_TWO GIVE("arith.bitcast %e : f32 to i32", "i32"), "unspecified"},
        {NEAR_TWO GIVE("arith.remf %e, %one : f32", "f32"), "unspecified"},
        {NEAR_TWO GIVE("math.floor %e : f32", "f32"), "~2"},
        {NEAR_TWO "%d = arith.subf %e, %two : f32\n" GIVE("arith.divf %one, %d : f32", "f32"),
         "unspecified"},
        {ZEROS GIVE("arith.bitcast %m : f32 to i32", "i32"), "unspecified"},
        {ZEROS LET("a", "1.0", "f32") GIVE("arith.divf %a, %m : f32", "f32"), "unspecified"},
        {ZEROS LET("a", "1.0", "f32") GIVE("arith.addf %a, %m : f32", "f32"), "1"},
        {FLAGGED("arith.addf", "1.0", "2.0", "fastmath<reassoc>", "f32"), "~3"},
        {FLAGGED("arith.addf", "1.0", "2.0", "fastmath<reassoc>", "f32"), "3", true},
        {FLAGGED("arith.mulf", "1.0e30", "2.0", "fastmath<reassoc>", "f32"), "unspecified"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

#define C "complex<f32>"
#define COMPLEX(line, type)                                \
    "%a = complex.constant [3.0 : f32, 4.0 : f32] : " C    \
    "\n%b = complex.constant [1.0 : f32, -2.0 : f32] : " C \
    "\n" GIVE("complex." line " : " C, type)
#define AT(re, im, op)  \
    LET("x", re, "f32") \
    LET("y", im, "f32") "%a = complex.create %x, %y : " C "\n" GIVE("complex." op " : " C, C)

static void complex_numbers_have_two_parts(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {COMPLEX("re %a", "f32"), "3"},
        {COMPLEX("im %a", "f32"), "4"},
        {COMPLEX("add %a, %b", C), "(4, 2)"},
        {COMPLEX("sub %a, %b", C), "(2, 6)"},
        {COMPLEX("mul %a, %b", C), "(11, -2)"},
        {COMPLEX("div %a, %b", C), "~(-1, 2)"},
        {COMPLEX("neg %b", C), "(-1, 2)"},
        {COMPLEX("conj %b", C), "(1, 2)"},
        {COMPLEX("eq %a, %a", "i1"), "1"},
        {COMPLEX("neq %a, %b", "i1"), "1"},
        {COMPLEX("abs %a", "f32"), "~5"},
        {COMPLEX("sqrt %a", C), "~(2, 1)"},
        {COMPLEX("rsqrt %a", C), "~(0.4, -0.2)"},
        {COMPLEX("sign %a", C), "~(0.6, 0.8)"},
        {AT("0.0", "0.0", "exp %a"), "~(1, 0)"},
        {AT("0.0", "1.0", "log %a"), "~(0, 1.5707964)"},
        {AT("0.0", "0.0", "log %a"), "unspecified"},
        {AT("-1.0", "1.0e-38", "log1p %a"), "unspecified"},
        {AT(F32_INFINITY, "0.0", "mul %a, %a"), "unspecified"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_functions_have_no_slack),
        cmocka_unit_test(other_functions_are_near_libm),
        cmocka_unit_test(slack_spreads_or_leaves_a_result_open),
        cmocka_unit_test(complex_numbers_have_two_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
