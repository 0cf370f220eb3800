#include "tests/support/interpret.h"

#define ROW                                                               \
    "memref.global \"private\" @g : memref<4xi8> = dense<[1, 2, 3, 4]>\n" \
    "BODY\n" TEST_INDICES "%g = memref.get_global @g : memref<4xi8>\n"

static void expressions_round_as_they_say(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {"%x = arith.constant -7 : index\n"
         "%a = affine.apply affine_map<(d) -> (d floordiv 2)>(%x)\n"
         "%b = affine.apply affine_map<(d) -> (d ceildiv 2)>(%x)\n"
         "%c = affine.apply affine_map<(d) -> (d mod 3)>(%x)\n"
         "%d = affine.min affine_map<(d) -> (1, d, -d)>(%x)\n"
         "%e = affine.max affine_map<(d) -> (1, -d, d)>(%x)\n"
         "return %a, %b, %c, %d, %e : index, index, index, index, index",
         "-4; -3; 2; -7; 7"},
        {"%x = arith.constant 9223372036854775807 : index\n"
         "%a = affine.apply affine_map<(d) -> (d + 1)>(%x)\n"
         "return %a : index",
         "open"},
        {"%x = arith.constant 9223372036854775807 : index\n"
         "%a = affine.apply affine_map<(d) -> (d + 1)>(%x)\n"
         "return %a : index",
         "-9223372036854775808", .is_program = true},
        {TEST_INDICES "%a = affine.apply affine_map<(d)[s] -> (d mod s)>(%c1)[%c0]\n"
                      "return %a : index",
         "undefined"},
        {TEST_INDICES "%a = affine.apply affine_map<(d)[s] -> (d mod s)>(%c1)[%c0]\n"
                      "return %a : index",
         "poison", .is_program = true},
        {TEST_INDICES
         "%x = arith.constant -7 : index\n"
         "%d:3 = affine.delinearize_index %x into (2, %c3) : index, index, index\n"
         "%l = affine.linearize_index disjoint [%d#0, %d#1, %d#2] by (2, %c3) : index\n"
         "return %d#0, %d#1, %d#2, %l : index, index, index, index",
         "-2; 1; 2; -7"},
        {TEST_INDICES "%d:2 = affine.delinearize_index %c4 into (2, 2) : index, index\n"
                      "return",
         "open"},
        {TEST_INDICES "%l = affine.linearize_index disjoint [%c1, %c3] by (3) : index\n"
                      "return",
         "open"},
        {TEST_INDICES "%l = affine.linearize_index [%c1, %c4] by (3) : index\n"
                      "return %l : index",
         "7"},
        {"%p = ub.poison : index\n%k = arith.constant 3 : index\n"
         "%a = affine.apply affine_map<(i, j) -> (j + 1)>(%p, %k)\n"
         "%b = affine.apply affine_map<(i, j) -> (i + j)>(%p, %k)\n"
         "return %a, %b : index, index",
         "4; poison", true},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void loops_visit_their_bounds(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {ROW
         "%r:2 = affine.for %i = max affine_map<() -> (0, 1)>() to min affine_map<(d) -> (d + 2,"
         " 9)>(%c4) step 2 iter_args(%s = %c0, %l = %c0) -> (index, index) {\n"
         "%t = arith.addi %s, %i : index\n"
         "affine.yield %t, %i : index, index }\n"
         "return %r#0, %r#1 : index, index",
         "9; 5"},
        {ROW "affine.for %i = 0 to 4 { affine.if affine_set<(d) : (d - 1 >= 0, d mod 2 == 0)>(%i) "
             "{\n"
             "%x = affine.load %g[%i - 2] : memref<4xi8>\n"
             "affine.store %x, %g[%i + 1] : memref<4xi8> } }\n"
             "%v = affine.vector_load %g[2] : memref<4xi8>, vector<2xi8>\n"
             "affine.vector_store %v, %g[0] : memref<4xi8>, vector<2xi8>\n"
             "return %g : memref<4xi8>",
         "[3, 1, 3, 1]"},
        {ROW "%r:2 = affine.parallel (%i, %j) = (0, 0) to (4, min(2, 3)) step (2, 1) reduce "
             "(\"muli\", \"addi\") -> (i8, i8) {\n"
             "%x = affine.load %g[%i + %j] : memref<4xi8>\n"
             "affine.yield %x, %x : i8, i8 }\n"
             "return %r#0, %r#1 : i8, i8",
         "24; 10"},
        {ROW "%r = affine.parallel (%i) = (0) to (0) reduce (\"andi\") -> i8 {\n"
             "%x = affine.load %g[%i] : memref<4xi8>\n"
             "affine.yield %x : i8 }\n"
             "return %r : i8",
         "-1"},
        {ROW "affine.parallel (%i) = (0) to (3) {\n"
             "%x = affine.load %g[%i + 1] : memref<4xi8>\n"
             "affine.store %x, %g[%i] : memref<4xi8> }\n"
             "return",
         "undefined"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
    test_interpret("mlir-19", rows, DT_COUNT(rows));
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_round_as_they_say),
        cmocka_unit_test(loops_visit_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
