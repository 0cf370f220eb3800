/* The judge of functions, on outputs that are written out here, right and wrong. */
#include "core/case.h"
#include "core/families/function.h"
#include "lowering/mlir/adapter.h"
#include "lowering/mlir/families/function/reading.h"
#include "tests/support/support.h"

#include <string.h>

struct row {
    const char *why, *source, *output;
    enum dt_outcome outcome;
    const char *detail; /* a part of it, or NULL */
    const char *more;   /* other keys of the case, or NULL */
};

#define F(signature, body) "func.func @f" signature " { " body " }"
#define USE "func.func private @use(i32) -> i32 "
#define C(name, value, type) "%" name " = arith.constant " value " : " type " "
#define CALL(result, operand) "%" result " = func.call @use(%" operand ") : (i32) -> i32 "
#define ROWS "memref<2x2xi8, strided<[3, 1]>>"
#define PUT(index) "memref.store %x, %m[%" index "] : memref<4xi8> "
#define EACH(loop, body) \
    C("lo", "0", "index") C("hi", "4", "index") C("one", "1", "index") loop " { " body "} return"
#define IN_TURN "scf.for %i = %lo to %hi step %one"
#define AT_ONCE "scf.parallel (%i) = (%lo) to (%hi) step (%one)"
#define BACKWARDS C("top", "3", "index") "%j = arith.subi %top, %i : index "

static const struct row rows[] = {
    {"one value in 2^32, which a constant gives away",
     F("(%x: i32) -> i1",
       C("k", "123456", "i32") "%r = arith.cmpi slt, %x, %k : i32 return %r : i1"),
     F("(%x: i32) -> i1",
       C("k", "123456", "i32") "%r = arith.cmpi sle, %x, %k : i32 return %r : i1"),
     DT_WRONG_VALUE, "with %arg0 = 123456, result 0 must be 0 but is 1"},
    {"given arguments are the only input", F("(%x: i8, %y: i8) -> i8", "return %x : i8"),
     F("(%x: i8, %y: i8) -> i8", "return %y : i8"), DT_AGREE, NULL,
     "'arguments':[{'value':-1},{'value':255}]"},
    {"arguments that do not fit", F("(%x: i8)", "return"), F("(%x: i8)", "return"), DT_UNSUPPORTED,
     "does not fit i8", "'arguments':[{'value':256}]"},
    {"an attribute fixes an argument",
     F("(%i: index) -> index attributes {difftest.arg0 = array<i64: 3>}", "return %i : index"),
     F("(%i: index) -> index", C("k", "3", "index") "return %k : index"), DT_AGREE},
    {"the sign of a zero",
     F("(%x: f32) -> f32", C("z", "0.0", "f32") "%r = arith.addf %x, %z : f32 return %r : f32"),
     F("(%x: f32) -> f32", "return %x : f32"), DT_WRONG_VALUE, "must be 0 but is -0"},
    {"which fast math leaves open",
     F("(%x: f32) -> f32",
       C("z", "0.0", "f32") "%r = arith.addf %x, %z fastmath<nsz> : f32 return %r : f32"),
     F("(%x: f32) -> f32", "return %x : f32"), DT_AGREE},
    {"a polynomial that is near enough",
     F("(%x: f32) -> f32", "%r = math.sin %x : f32 return %r : f32"),
     F("(%x: f32) -> f32",
       C("k", "1.001",
         "f32") "%s = math.sin %x : f32 %r = arith.mulf %s, %k : f32 return %r : f32"),
     DT_AGREE, NULL, "'passes':'test-math-polynomial-approximation'"},
    {"and one that is not", F("(%x: f32) -> f32", "%r = math.sin %x : f32 return %r : f32"),
     F("(%x: f32) -> f32", "return %x : f32"), DT_WRONG_VALUE, NULL,
     "'passes':'test-math-polynomial-approximation'"},
    {"a call through a value",
     "func.func @g(%x: i8) -> i8 { %r = arith.addi %x, %x : i8 return %r : i8 } " F(
         "(%x: i8) -> i8", "%p = func.constant @g : (i8) -> i8 %r = func.call_indirect %p(%x) : "
                           "(i8) -> i8 return %r : i8"),
     F("(%x: i8) -> i8", "return %x : i8"), DT_WRONG_VALUE, "must be 2 but is 1", "'entry':'f'"},
    {"new poison", F("(%x: i8) -> i8", "%r = arith.addi %x, %x : i8 return %r : i8"),
     F("(%x: i8) -> i8", "%r = arith.addi %x, %x overflow<nsw> : i8 return %r : i8"),
     DT_NEW_POISON},
    {"new undefined behaviour", F("(%x: i8) -> i8", "return %x : i8"),
     F("(%x: i8) -> i8", "%r = arith.divui %x, %x : i8 return %x : i8"), DT_UNDEFINED,
     "arith.divui"},
    {"a source that is never defined",
     F("(%x: i8) -> i8", C("z", "0", "i8") "%r = arith.divui %x, %z : i8 return %r : i8"),
     F("(%x: i8) -> i8", "return %x : i8"), DT_UNSUPPORTED, "no input is left"},
    {"nothing to compare", F("(%x: i8)", "return"), F("(%x: i8)", C("z", "0", "i8") "return"),
     DT_UNSUPPORTED, "no result"},
    {"a value that becomes unspecified",
     F("(%t: tensor<2xi32>) -> tensor<2xi32>", "return %t : tensor<2xi32>"),
     F("(%t: tensor<2xi32>) -> tensor<2xi32>",
       "%e = tensor.empty() : tensor<2xi32> return %e : tensor<2xi32>"),
     DT_WRONG_VALUE},
    {"another shape",
     F("(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8>",
       C("z", "0", "index") "%n = tensor.dim %a, %z : tensor<?xi8> %e = tensor.empty(%n) : "
                            "tensor<?xi8> return %e : tensor<?xi8>"),
     F("(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8>", "return %b : tensor<?xi8>"),
     DT_WRONG_VALUE, "must have the shape"},
    {"a lost store", F("(%m: memref<4xi8>, %x: i8, %i: index)", PUT("i") "return"),
     F("(%m: memref<4xi8>, %x: i8, %i: index)", "return"), DT_WRONG_VALUE, "%arg0["},
    {"a store between the rows of a view", F("(%m: " ROWS ", %x: i8)", "return"),
     F("(%m: " ROWS ", %x: i8)",
       C("z", "0", "index") C("two", "2", "index") "memref.store %x, %m[%z, %two] : " ROWS
                                                   " return"),
     DT_OUT_OF_BOUNDS, "outside its view"},
    {"packed elements",
     F("(%m: memref<2xi4>) -> i4",
       C("i", "1", "index") "%r = memref.load %m[%i] : memref<2xi4> return %r : i4"),
     F("(%m: memref<1xi8>) -> i4",
       C("i", "0", "index")
           C("k", "4", "i8") "%b = memref.load %m[%i] : memref<1xi8> %h = arith.shrui %b, %k : i8 "
                             "%r = arith.trunci %h : i8 to i4 return %r : i4"),
     DT_AGREE},
    {"effects out of order", USE F("(%x: i32, %y: i32)", CALL("a", "x") CALL("b", "y") "return"),
     USE F("(%x: i32, %y: i32)", CALL("b", "y") CALL("a", "x") "return"), DT_WRONG_VALUE,
     "operand 0 of effect 0 (@use)"},
    {"a lost effect", F("(%x: i32)", "\\\"my.use\\\"(%x) : (i32) -> () return"),
     F("(%x: i32)", "return"), DT_WRONG_VALUE, "does not happen"},
    {"what an effect gives",
     USE F("(%x: i32) -> i32", CALL("a", "x") CALL("b", "x") "return %a : i32"),
     USE F("(%x: i32) -> i32", CALL("a", "x") CALL("b", "x") "return %b : i32"), DT_WRONG_VALUE},
    {"an effect may write its memref",
     F("(%m: memref<i32>) -> i32", "\\\"my.fill\\\"(%m) : (memref<i32>) -> () %r = memref.load "
                                   "%m[] : memref<i32> return %r : i32"),
     F("(%m: memref<i32>) -> i32", "%r = memref.load %m[] : memref<i32> \\\"my.fill\\\"(%m) : "
                                   "(memref<i32>) -> () return %r : i32"),
     DT_WRONG_VALUE},
    {"effects of a parallel loop in any order",
     F("()", EACH(AT_ONCE, "\\\"my.use\\\"(%i) : (index) -> () ")),
     F("()", EACH(IN_TURN, BACKWARDS "\\\"my.use\\\"(%j) : (index) -> () ")), DT_AGREE},
    {"but not those of a loop", F("()", EACH(IN_TURN, "\\\"my.use\\\"(%i) : (index) -> () ")),
     F("()", EACH(IN_TURN, BACKWARDS "\\\"my.use\\\"(%j) : (index) -> () ")), DT_WRONG_VALUE},
    {"a new race",
     F("(%m: memref<4xi8>)", EACH(IN_TURN, "%x = arith.index_cast %i : index to i8 " PUT("lo"))),
     F("(%m: memref<4xi8>)", EACH(AT_ONCE, "%x = arith.index_cast %i : index to i8 " PUT("lo"))),
     DT_UNDEFINED, "race"},
    {"an endless loop", F("() -> i1", "cf.br ^again ^again: cf.br ^again"),
     F("() -> i1", "cf.br ^again ^again: cf.br ^again"), DT_UNSUPPORTED, "too many steps"},
    {"an index that is cut short", F("(%i: index) -> index", "return %i : index"),
     F("(%i: i32) -> i32", "return %i : i32"), DT_WRONG_VALUE},
    {"unless an option says that it fits", F("(%i: index) -> index", "return %i : index"),
     F("(%i: i32) -> i32", "return %i : i32"), DT_AGREE, "breaks what a pass assumes",
     "'passes':'convert-func-to-llvm{index-bitwidth=32}'"},
};

static void outputs_are_judged(void **state) {
    (void)state;
    const struct dt_mlir_target *mlir = (const struct dt_mlir_target *)test_target("mlir-22");
    struct dt_function_reader reader = {&mlir->tool, test_arena()};
    const struct dt_case *cases[DT_COUNT(rows)];
    struct dt_answer answers[DT_COUNT(rows)];
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        cases[i] = test_case(dt_arena_printf(test_arena(), "{'family':'function','ir':'%s'%s%s}",
                                             rows[i].source, rows[i].more ? "," : "",
                                             rows[i].more ? rows[i].more : ""));
        answers[i] =
            test_answer(cases[i], dt_arena_printf(test_arena(), "{'mlir':'%s'}", rows[i].output));
    }
    struct dt_error error;
    assert_true(
        dt_read_function_answers(&reader, cases, answers, DT_COUNT(rows), test_arena(), &error));
    size_t wrong = 0;
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_verdict got =
            dt_judge(cases[i], &answers[i], &(struct dt_terms){0}, test_arena()).verdict;
        if (got.outcome == rows[i].outcome &&
            (!rows[i].detail || strstr(got.detail, rows[i].detail)))
            continue;
        fprintf(stderr, "%s: %s: %s\n", rows[i].why, dt_outcome_names[got.outcome], got.detail);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void arguments_read_back_as_they_were_written(void **state) {
    (void)state;
    static const char arguments[] =
        "[{'value':-3},{'value':'-0x10000000000000000'},{'values':[1.5,-0.0,{'bits':'0x7fc00000'}],"
        "'shape':[1,3],'strides':[4,1],'offset':2},{'elements':64}]";
    json_t *written = dt_case_write(test_case(
        dt_arena_printf(test_arena(), "{'family':'function','ir':'','arguments':%s}", arguments)));
    json_t *expected = json_loads(test_json(arguments), 0, NULL);
    assert_true(json_equal(json_object_get(written, "arguments"), expected));
    json_decref(written);
    json_decref(expected);
    assert_contains(
        test_case_error("{'family':'function','ir':'','arguments':[{'value':1,'elements':2}]}"),
        "entry 0: must have one of value, values and elements");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_are_judged),
        cmocka_unit_test(arguments_read_back_as_they_were_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
