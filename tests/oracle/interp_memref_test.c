#include "tests/support/interpret.h"

#define GRID                                                                          \
    "memref.global \"private\" @g : memref<2x3xi8> = dense<[[1, 2, 3], [4, 5, 6]]>\n" \
    "BODY\n" TEST_INDICES "%g = memref.get_global @g : memref<2x3xi8>\n"              \
    "%seven = arith.constant 7 : i8\n"

static void views_share_their_buffer(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%v = memref.subview %g[1, 0] [1, 2] [1, 2] : memref<2x3xi8> to memref<2xi8, "
              "strided<[2], offset: 3>>\n"
              "memref.store %seven, %v[%c1] : memref<2xi8, strided<[2], offset: 3>>\n"
              "return %g : memref<2x3xi8>",
         "[1, 2, 3, 4, 5, 7]"},
        {GRID "%t = memref.transpose %g (i, j) -> (j, i) : memref<2x3xi8> to memref<3x2xi8, "
              "strided<[1, 3]>>\n"
              "%a = memref.alloc() : memref<3x2xi8>\n"
              "memref.copy %t, %a : memref<3x2xi8, strided<[1, 3]>> to memref<3x2xi8>\n"
              "%f = memref.collapse_shape %a [[0, 1]] : memref<3x2xi8> into memref<6xi8>\n"
              "return %f : memref<6xi8>",
         "[1, 4, 2, 5, 3, 6]"},
        {GRID
         "%r = memref.reinterpret_cast %g to offset: [%c1], sizes: [2, 2], strides: [%c2, 1] : "
         "memref<2x3xi8> to memref<2x2xi8, strided<[?, 1], offset: ?>>\n"
         "%b, %o, %n:2, %s:2 = memref.extract_strided_metadata %r : memref<2x2xi8, strided<[?, "
         "1], offset: ?>> -> memref<i8>, index, index, index, index, index\n"
         "return %b, %o, %s#0, %r : memref<i8>, index, index, memref<2x2xi8, strided<[?, 1], "
         "offset: ?>>",
         "[1]; 1; 2; [2, 3, 4, 5]"},
        {GRID "%f = memref.collapse_shape %g [[0, 1]] : memref<2x3xi8> into memref<6xi8>\n"
              "%v = memref.view %f[%c2][%c2] : memref<6xi8> to memref<?xi16>\n"
              "return %v : memref<?xi16>",
         "[1027, 1541]"},
        {GRID "%u = memref.cast %g : memref<2x3xi8> to memref<*xi8>\n"
              "%r = memref.rank %u : memref<*xi8>\n"
              "%d = memref.dim %u, %c1 : memref<*xi8>\n"
              "%p = memref.extract_aligned_pointer_as_index %g : memref<2x3xi8> -> index\n"
              "return %r, %d, %p : index, index, index",
         "2; 3; unspecified"},
        {GRID "%s = memref.alloca() : memref<2xindex>\n"
              "memref.store %c3, %s[%c0] : memref<2xindex>\n"
              "memref.store %c2, %s[%c1] : memref<2xindex>\n"
              "%r = memref.reshape %g(%s) : (memref<2x3xi8>, memref<2xindex>) -> memref<?x?xi8>\n"
              "%x = memref.load %r[%c2, %c0] : memref<?x?xi8>\n"
              "return %x : i8",
         "5"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void a_source_keeps_inside_its_views(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%x = memref.load %g[%c0, %c3] : memref<2x3xi8>\n"
              "return %x : i8",
         "out of bounds"},
        {GRID "%x = memref.load %g[%c0, %c3] : memref<2x3xi8>\n"
              "return %x : i8",
         "4", .is_program = true},
        {GRID "%v = memref.subview %g[0, %c2] [2, 2] [1, 1] : memref<2x3xi8> to memref<2x2xi8, "
              "strided<[3, 1], offset: ?>>\n"
              "return",
         "out of bounds"},
        {GRID "%d = memref.cast %g : memref<2x3xi8> to memref<?x?xi8>\n"
              "%e = memref.cast %d : memref<?x?xi8> to memref<3x2xi8>\n"
              "return",
         "undefined"},
        {GRID "%v = memref.subview %g[0, 0] [2, %c2] [1, 1] : memref<2x3xi8> to memref<2x?xi8, "
              "strided<[3, 1]>>\n"
              "%f = memref.collapse_shape %v [[0, 1]] : memref<2x?xi8, strided<[3, 1]>> into "
              "memref<?xi8, strided<[?]>>\n"
              "return",
         "undefined"},
        {GRID "%v = memref.subview %g[0, 1] [2, %c1] [1, 1] : memref<2x3xi8> to memref<2x?xi8, "
              "strided<[3, 1], offset: 1>>\n"
              "%f = memref.collapse_shape %v [[0, 1]] : memref<2x?xi8, strided<[3, 1], offset: 1>> "
              "into memref<?xi8, strided<[?], offset: 1>>\n"
              "return %f : memref<?xi8, strided<[?], offset: 1>>",
         "[2, 5]"},
        {GRID
         "%e = memref.expand_shape %g [[0], [1, 2]] output_shape [2, 3, 1] : memref<2x3xi8> into"
         " memref<2x3x1xi8>\n"
         "%x = memref.load %e[%c1, %c1, %c0] : memref<2x3x1xi8>\n"
         "return %x : i8",
         "5"},
        {GRID
         "%a = memref.subview %g[0, 0] [2, 2] [1, 1] : memref<2x3xi8> to memref<2x2xi8, "
         "strided<[3, 1]>>\n"
         "%b = memref.subview %g[0, 1] [2, 2] [1, 1] : memref<2x3xi8> to memref<2x2xi8, "
         "strided<[3, 1], offset: 1>>\n"
         "memref.copy %a, %b : memref<2x2xi8, strided<[3, 1]>> to memref<2x2xi8, strided<[3, 1],"
         " offset: 1>>\n"
         "return",
         "open"},
        {GRID "%a = memref.subview %g[0, 0] [2, 2] [1, 1] : memref<2x3xi8> to memref<2x2xi8, "
              "strided<[3, 1]>>\n"
              "%b = memref.subview %g[0, 1] [2, 2] [1, 1] : memref<2x3xi8> to memref<2x2xi8, "
              "strided<[3, 1], offset: 1>>\n"
              "memref.copy %a, %b : memref<2x2xi8, strided<[3, 1]>> to memref<2x2xi8, strided<[3, "
              "1], offset: 1>>\n"
              "return %g : memref<2x3xi8>",
         "[1, 1, 2, 4, 4, 5]", true},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void buffers_live_and_die(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%a = memref.alloc() : memref<3xi8, affine_map<(i) -> (i floordiv 2, i mod 2)>>\n"
              "memref.store %seven, %a[%c2] : memref<3xi8, affine_map<(i) -> (i floordiv 2, i mod "
              "2)>>\n"
              "return %a : memref<3xi8, affine_map<(i) -> (i floordiv 2, i mod 2)>>",
         "[unspecified, unspecified, 7]"},
        {"%a = memref.alloc() : memref<3xi8, affine_map<(i) -> (i mod 2)>>\n"
         "return",
         "open"},
        {GRID "%a = memref.alloc(%c1) : memref<?xi8>\n"
              "memref.store %seven, %a[%c0] : memref<?xi8>\n"
              "%b = memref.realloc %a : memref<?xi8> to memref<2xi8>\n"
              "return %b : memref<2xi8>",
         "[7, unspecified]"},
        {"%a = memref.alloc() : memref<i8>\n"
         "memref.dealloc %a : memref<i8>\n"
         "%x = memref.load %a[] : memref<i8>\n"
         "return %x : i8",
         "undefined"},
        {"%a = memref.alloca_scope -> memref<i8> {\n"
         "%s = memref.alloca() : memref<i8>\n"
         "memref.alloca_scope.return %s : memref<i8> }\n"
         "%x = memref.load %a[] : memref<i8>\n"
         "return %x : i8",
         "undefined"},
        {"memref.global constant @k : memref<i8> = dense<1>\n"
         "BODY\n"
         "%k = memref.get_global @k : memref<i8>\n"
         "%x = memref.load %k[] : memref<i8>\n"
         "memref.store %x, %k[] : memref<i8>\n"
         "return",
         "undefined"},
        {"%a = memref.alloc() : memref<1000000x1000000xi8>\n"
         "return",
         "limit"},
        {TEST_INDICES "%a = memref.alloc() : memref<2xvector<3xi4>>\n"
                      "%v = arith.constant dense<[1, -2, 3]> : vector<3xi4>\n"
                      "memref.store %v, %a[%c1] : memref<2xvector<3xi4>>\n"
                      "%x = memref.load %a[%c1] : memref<2xvector<3xi4>>\n"
                      "return %x : vector<3xi4>",
         "[1, -2, 3]"},
        {GRID "%a = memref.alloc() : memref<4xi8, 1>\n"
              "%tag = memref.alloc() : memref<1xi32>\n"
              "memref.dma_start %g[%c0, %c1], %a[%c0], %c4, %tag[%c0], %c3, %c2 : memref<2x3xi8>, "
              "memref<4xi8, 1>, memref<1xi32>\n"
              "memref.dma_wait %tag[%c0], %c4 : memref<1xi32>\n"
              "return %a : memref<4xi8, 1>",
         "[2, 3, 5, 6]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void atomic_kinds_are_read_by_their_release(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%a = memref.atomic_rmw muli %seven, %g[%c0, %c1] : (i8, memref<2x3xi8>) -> i8\n"
              "%b = memref.atomic_rmw assign %seven, %g[%c0, %c0] : (i8, memref<2x3xi8>) -> i8\n"
              "%c = memref.atomic_rmw minu %a, %g[%c1, %c0] : (i8, memref<2x3xi8>) -> i8\n"
              "%d = memref.atomic_rmw andi %a, %g[%c1, %c2] : (i8, memref<2x3xi8>) -> i8\n"
              "%e = memref.generic_atomic_rmw %g[%c1, %c1] : memref<2x3xi8> {\n"
              "^bb0(%old: i8):\n"
              "%new = arith.subi %old, %seven : i8\n"
              "memref.atomic_yield %new : i8 }\n"
              "return %a, %g : i8, memref<2x3xi8>",
         "2; [7, 14, 3, 2, -2, 2]"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
    test_interpret("mlir-19", rows, DT_COUNT(rows));
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_share_their_buffer),
        cmocka_unit_test(a_source_keeps_inside_its_views),
        cmocka_unit_test(buffers_live_and_die),
        cmocka_unit_test(atomic_kinds_are_read_by_their_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
