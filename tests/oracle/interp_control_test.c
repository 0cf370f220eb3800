#include "tests/support/interpret.h"

static void loops_carry_values(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {TEST_INDICES
         "%r:2 = scf.for %i = %c1 to %c4 step %c2 iter_args(%a = %c0, %b = %c2) -> (index, "
         "index) {\n"
         "%s = arith.addi %a, %i : index\n"
         "scf.yield %b, %s : index, index }\n"
         "return %r#0, %r#1 : index, index",
         "1; 5"},
        {TEST_INDICES "%r = scf.while (%a = %c1) : (index) -> index {\n"
                      "%go = arith.cmpi slt, %a, %c3 : index\n"
                      "scf.condition(%go) %a : index } do {\n"
                      "^bb0(%b: index):\n"
                      "%d = arith.addi %b, %b : index\n"
                      "scf.yield %d : index }\n"
                      "return %r : index",
         "4"},
        {TEST_INDICES
         "%r = scf.index_switch %c3 -> index case 2 { scf.yield %c0 : index } case 3 { scf.yield"
         " %c1 : index } default { scf.yield %c2 : index }\n"
         "return %r : index",
         "1"},
        {"%x = arith.constant -1 : i8\n"
         "%y = arith.constant 5 : i8\n"
         "cf.switch %x : i8, [default: ^b(%x : i8), 1: ^b(%x : i8), -1: ^b(%y : i8)]\n"
         "^b(%r: i8):\n"
         "return %r : i8",
         "5"},
        {TEST_INDICES "%none = arith.subi %c1, %c1 : index\n"
                      "scf.for %i = %c0 to %c1 step %none { }\n"
                      "return",
         "undefined"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void parallel_iterations_may_not_race(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {TEST_INDICES
         "%r = scf.parallel (%i, %j) = (%c1, %c0) to (%c4, %c2) step (%c2, %c1) init (%c1) -> "
         "index {\n"
         "scf.reduce(%i : index) { ^bb0(%a: index, %b: index):\n"
         "%s = arith.addi %a, %b : index\n"
         "scf.reduce.return %s : index } }\n"
         "return %r : index",
         "9"},
        {TEST_INDICES "%m = memref.alloc() : memref<index>\n"
                      "scf.forall (%i) in (2) { memref.store %i, %m[] : memref<index> }\n"
                      "return",
         "undefined"},
        {"%one = arith.constant 1 : i8\n"
         "%m = memref.alloc() : memref<i8>\n"
         "memref.store %one, %m[] : memref<i8>\n"
         "scf.forall (%i) in (3) { %old = memref.atomic_rmw addi %one, %m[] : (i8, memref<i8>) "
         "-> i8 }\n"
         "return %m : memref<i8>",
         "[4]"},
        {TEST_INDICES "%m = memref.alloc() : memref<2xindex>\n"
                      "scf.for %k = %c0 to %c2 step %c1 { scf.forall (%i) in (2) {\n"
                      "%j = arith.xori %i, %k : index\n"
                      "memref.store %i, %m[%j] : memref<2xindex> } }\n"
                      "return %m : memref<2xindex>",
         "[1, 0]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void calls_have_frames_and_limits(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {"func.func @sum(%n: index) -> index {\n" TEST_INDICES
         "%done = arith.cmpi eq, %n, %c0 : index\n"
         "cf.cond_br %done, ^end(%c0 : index), ^more\n"
         "^more:\n"
         "%less = arith.subi %n, %c1 : index\n"
         "%rest = func.call @sum(%less) : (index) -> index\n"
         "%all = arith.addi %rest, %n : index\n"
         "cf.br ^end(%all : index)\n"
         "^end(%r: index): return %r : index }\n"
         "BODY\n"
         "%n = arith.constant 10 : index\n"
         "%r = func.call @sum(%n) : (index) -> index\n"
         "return %r : index",
         "55"},
        {"func.call @main() : () -> ()\n"
         "return",
         "limit"},
        {"cf.br ^again\n"
         "^again: cf.br ^again\n"
         "^never:\n"
         "return",
         "limit"},
        {"func.func @leak() -> memref<i8> {\n"
         "%m = memref.alloca() : memref<i8>\n"
         "return %m : memref<i8> }\n"
         "BODY\n"
         "%m = func.call @leak() : () -> memref<i8>\n"
         "%x = memref.load %m[] : memref<i8>\n"
         "return %x : i8",
         "undefined"},
        {"func.func @one() -> i8 { %r = arith.constant 1 : i8 return %r : i8 }\n"
         "func.func @two() -> i8 { %r = arith.constant 2 : i8 return %r : i8 }\nBODY\n"
         "%f = func.constant @one : () -> i8\n%g = func.constant @two : () -> i8\n"
         "%a = func.call_indirect %g() : () -> i8\n%b = func.call_indirect %f() : () -> i8\n"
         "return %a, %b : i8, i8",
         "2; 1"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void poison_and_casts(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {"%p = ub.poison : vector<2xi8>\n"
         "return %p : vector<2xi8>",
         "[poison, poison]"},
        {"%p = ub.poison : i1\n"
         "scf.if %p { }\n"
         "return",
         "undefined"},
        {"%no = arith.constant false\n"
         "cf.assert %no, \"never\"\n"
         "return",
         "undefined"},
        {"%x = arith.constant -2 : i32\n"
         "%i = builtin.unrealized_conversion_cast %x : i32 to index\n"
         "%v = builtin.unrealized_conversion_cast %x : i32 to vector<2xi16>\n"
         "return %i, %v : index, vector<2xi16>",
         "-2; [-2, -1]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_carry_values),
        cmocka_unit_test(parallel_iterations_may_not_race),
        cmocka_unit_test(calls_have_frames_and_limits),
        cmocka_unit_test(poison_and_casts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
