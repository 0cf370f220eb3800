#include "tests/support/interpret.h"

#define GRID                                                               \
    TEST_INDICES                                                           \
    "%t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>\n" \
    "%nine = arith.constant 9 : i8\n"

static void elements_and_slices_move(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%e = tensor.empty(%c2) : tensor<?xi8>\n"
              "%r = tensor.insert %nine into %e[%c1] : tensor<?xi8>\n"
              "%d = tensor.dim %r, %c0 : tensor<?xi8>\n"
              "return %r, %d : tensor<?xi8>, index",
         "[unspecified, 9]; 2"},
        {GRID
         "%s = tensor.extract_slice %t[1, 0] [1, %c2] [1, 2] : tensor<2x3xi8> to tensor<?xi8>\n"
         "%r = tensor.insert_slice %s into %t[0, 1] [%c2, 1] [1, 1] : tensor<?xi8> into "
         "tensor<2x3xi8>\n"
         "return %s, %r : tensor<?xi8>, tensor<2x3xi8>",
         "[4, 6]; [1, 4, 3, 4, 6, 6]"},
        {GRID "%r = tensor.pad %t low[0, %c1] high[1, 0] {\n"
              "^bb0(%i: index, %j: index):\n"
              "tensor.yield %nine : i8 } : tensor<2x3xi8> to tensor<3x?xi8>\n"
              "return %r : tensor<3x?xi8>",
         "[9, 1, 2, 3, 9, 4, 5, 6, 9, 9, 9, 9]"},
        {GRID "%r = tensor.generate %c2 {\n"
              "^bb0(%i: index, %j: index):\n"
              "%x = tensor.extract %t[%j, %i] : tensor<2x3xi8>\n"
              "tensor.yield %x : i8 } : tensor<3x?xi8>\n"
              "return %r : tensor<3x?xi8>",
         "[1, 4, 2, 5, 3, 6]"},
        {GRID "%s = tensor.from_elements %c3, %c2 : tensor<2xindex>\n"
              "%r = tensor.reshape %t(%s) : (tensor<2x3xi8>, tensor<2xindex>) -> tensor<?x?xi8>\n"
              "%x = tensor.extract %r[%c1, %c1] : tensor<?x?xi8>\n"
              "return %x : i8",
         "4"},
        {GRID "%i = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>\n"
              "%g = tensor.gather %t[%i] gather_dims([1]) : (tensor<2x3xi8>, tensor<2x1xindex>) -> "
              "tensor<2x2xi8>\n"
              "%j = arith.constant dense<[[0], [1]]> : tensor<2x1xindex>\n"
              "%s = tensor.scatter %g into %t[%j] scatter_dims([1]) unique : (tensor<2x2xi8>, "
              "tensor<2x3xi8>, tensor<2x1xindex>) -> tensor<2x3xi8>\n"
              "return %g, %s : tensor<2x2xi8>, tensor<2x3xi8>",
         "[3, 6, 1, 4]; [3, 1, 3, 6, 4, 6]"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void older_releases_infer_sizes_and_pack_here(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%d = tensor.cast %t : tensor<2x3xi8> to tensor<?x?xi8>\n"
              "%f = tensor.collapse_shape %d [[0, 1]] : tensor<?x?xi8> into tensor<?xi8>\n"
              "%e = tensor.expand_shape %f [[0, 1]] : tensor<?xi8> into tensor<?x2xi8>\n"
              "%n = tensor.dim %e, %c0 : tensor<?x2xi8>\n"
              "return %n : index",
         "3"},
        {GRID
         "%e = tensor.empty() : tensor<2x2x2xi8>\n"
         "%p = tensor.pack %t padding_value(%nine : i8) inner_dims_pos = [1] inner_tiles = [2] "
         "into %e : tensor<2x3xi8> -> tensor<2x2x2xi8>\n"
         "return %p : tensor<2x2x2xi8>",
         "[1, 2, 3, 9, 4, 5, 6, 9]"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
}

static void shapes_must_fit(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {"%n = arith.constant 9223372036854775807 : index\n"
         "%e = tensor.empty(%n) : tensor<0x?xi8>\n"
         "return",
         "limit"},
        {GRID "%s = tensor.splat %nine[%c1] : tensor<2x?xi8>\n"
              "%r = tensor.concat dim(1) %s, %t : (tensor<2x?xi8>, tensor<2x3xi8>) -> "
              "tensor<2x?xi8>\n"
              "return %r : tensor<2x?xi8>",
         "[9, 1, 2, 3, 9, 4, 5, 6]"},
        {GRID "%x = tensor.extract %t[%c2, %c0] : tensor<2x3xi8>\n"
              "return %x : i8",
         "out of bounds"},
        {GRID "%x = tensor.extract %t[%c2, %c0] : tensor<2x3xi8>\n"
              "return %x : i8",
         "poison", .is_program = true},
        {GRID
         "%d = tensor.cast %t : tensor<2x3xi8> to tensor<2x?xi8>\n"
         "%e = tensor.expand_shape %d [[0], [1, 2]] output_shape [2, %c2, %c2] : tensor<2x?xi8> "
         "into tensor<2x?x?xi8>\n"
         "return",
         "undefined"},
        {GRID "%s = tensor.splat %nine[%c1] : tensor<?xi8>\n"
              "%r = tensor.insert_slice %s into %t[0, 0] [1, %c2] [1, 1] : tensor<?xi8> into "
              "tensor<2x3xi8>\n"
              "return",
         "undefined"},
        {GRID "%s = tensor.splat %nine : tensor<1xi8>\n"
              "%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi8> { "
              "scf.forall.in_parallel {\n"
              "tensor.parallel_insert_slice %s into %o[%i, %i] [1, 1] [1, 1] : tensor<1xi8> into "
              "tensor<2x3xi8> } }\n"
              "return %r : tensor<2x3xi8>",
         "[9, 2, 3, 4, 9, 6]"},
        {GRID "%s = tensor.splat %nine : tensor<1xi8>\n"
              "%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi8> { "
              "scf.forall.in_parallel {\n"
              "tensor.parallel_insert_slice %s into %o[0, 0] [1, 1] [1, 1] : tensor<1xi8> into "
              "tensor<2x3xi8> } }\n"
              "return %r : tensor<2x3xi8>",
         "undefined"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_and_slices_move),
        cmocka_unit_test(older_releases_infer_sizes_and_pack_here),
        cmocka_unit_test(shapes_must_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
