#include "tests/support/interpret.h"

#define GRID                                                                \
    TEST_INDICES                                                            \
    "%t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>\n" \
    "%pair = arith.constant dense<[10, 20]> : tensor<2xi32>\n"              \
    "%square = arith.constant dense<100> : tensor<2x2xi32>\n"               \
    "%tall = tensor.empty() : tensor<3x2xi32>\n"                            \
    "%nine = arith.constant 9 : i32\n"

static void named_operations_have_their_maps(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%u = linalg.transpose ins(%t : tensor<2x3xi32>) outs(%tall : tensor<3x2xi32>) "
              "permutation = [1, 0]\n"
              "%m = linalg.matmul ins(%t, %u : tensor<2x3xi32>, tensor<3x2xi32>) outs(%square : "
              "tensor<2x2xi32>) -> tensor<2x2xi32>\n"
              "return %u, %m : tensor<3x2xi32>, tensor<2x2xi32>",
         "[1, 4, 2, 5, 3, 6]; [114, 132, 132, 177]"},
        {"%t = arith.constant dense<[[[1, 2, 3]], [[4, 5, 6]]]> : tensor<2x1x3xi8>\n"
         "%e = tensor.empty() : tensor<3x2x1xi8>\n"
         "%u = linalg.transpose ins(%t : tensor<2x1x3xi8>) outs(%e : tensor<3x2x1xi8>) "
         "permutation = [2, 0, 1]\n"
         "return %u : tensor<3x2x1xi8>",
         "[1, 4, 2, 5, 3, 6]"},
        {GRID
         "%b = linalg.broadcast ins(%pair : tensor<2xi32>) outs(%t : tensor<2x3xi32>) dimensions"
         " = [1]\n"
         "%s = linalg.map { arith.subi } ins(%b, %t : tensor<2x3xi32>, tensor<2x3xi32>) outs(%t "
         ": tensor<2x3xi32>)\n"
         "%r = linalg.reduce { arith.addi } ins(%s : tensor<2x3xi32>) outs(%pair : "
         "tensor<2xi32>) dimensions = [1]\n"
         "return %s, %r : tensor<2x3xi32>, tensor<2xi32>",
         "[9, 8, 7, 16, 15, 14]; [34, 65]"},
        {"%in = arith.constant dense<[[[1], [2], [3], [4], [5], [6]]]> : tensor<1x6x1xi32>\n"
         "%f = arith.constant dense<[[[1, 0]], [[10, 1]]]> : tensor<2x1x2xi32>\n"
         "%o = arith.constant dense<0> : tensor<1x2x2xi32>\n"
         "%r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> "
         ": tensor<1xi64>} ins(%in, %f : tensor<1x6x1xi32>, tensor<2x1x2xi32>) outs(%o : "
         "tensor<1x2x2xi32>) -> tensor<1x2x2xi32>\n"
         "return %r : tensor<1x2x2xi32>",
         "[41, 4, 63, 6]"},
        {"%in = arith.constant dense<[[[[1, 8, 3], [4, 5, 6], [7, 2, 9]]]]> : "
         "tensor<1x1x3x3xi32>\n"
         "%w = tensor.empty() : tensor<1x2xi32>\n"
         "%o = arith.constant dense<0> : tensor<1x1x2x2xi32>\n"
         "%r = linalg.pooling_nchw_max {strides = dense<[2, 1]> : tensor<2xi64>} ins(%in, %w : "
         "tensor<1x1x3x3xi32>, tensor<1x2xi32>) outs(%o : tensor<1x1x2x2xi32>) -> "
         "tensor<1x1x2x2xi32>\n"
         "return %r : tensor<1x1x2x2xi32>",
         "[8, 8, 7, 9]"},
        {GRID "%m = memref.alloc(%c2) : memref<?xi32>\n"
              "%s = memref.alloc() : memref<i32>\n"
              "linalg.fill ins(%nine : i32) outs(%m : memref<?xi32>)\n"
              "linalg.fill ins(%nine : i32) outs(%s : memref<i32>)\n"
              "linalg.dot ins(%m, %m : memref<?xi32>, memref<?xi32>) outs(%s : memref<i32>)\n"
              "return %s : memref<i32>",
         "[171]"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
    test_interpret("mlir-19", rows, DT_COUNT(rows));
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void own_maps_and_packing(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID
         "%m = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n,"
         " k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %t : tensor<2x3xi32>, "
         "tensor<2x3xi32>) outs(%square : tensor<2x2xi32>) -> tensor<2x2xi32>\n"
         "return %m : tensor<2x2xi32>",
         "[114, 132, 132, 177]"},
        {GRID "%e = tensor.empty() : tensor<2xindex>\n"
              "%r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (1 - i, i * 2)>, "
              "affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} "
              "ins(%t : tensor<2x3xi32>) outs(%pair, %e : tensor<2xi32>, tensor<2xindex>) {\n"
              "^bb0(%x: i32, %y: i32, %z: index):\n"
              "%i = linalg.index 0 : index\n"
              "linalg.yield %x, %i : i32, index } -> (tensor<2xi32>, tensor<2xindex>)\n"
              "return %r#0, %r#1 : tensor<2xi32>, tensor<2xindex>",
         "[4, 3]; [0, 1]"},
        {GRID
         "%e = tensor.empty() : tensor<2x2x2xi32>\n"
         "%p = linalg.pack %t padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos"
         " = [1] inner_tiles = [2] into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>\n"
         "%f = tensor.empty() : tensor<2x3xi32>\n"
         "%u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] "
         "into %f : tensor<2x2x2xi32> -> tensor<2x3xi32>\n"
         "return %p, %u : tensor<2x2x2xi32>, tensor<2x3xi32>",
         "[1, 2, 4, 5, 3, 9, 6, 9]; [1, 2, 3, 4, 5, 6]"},
        {"%t = arith.constant dense<[[3.0, 5.0], [3.0, 5.0]]> : tensor<2x2xf32>\n"
         "%r = linalg.softmax dimension(0) ins(%t : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) "
         "-> tensor<2x2xf32>\n"
         "return %r : tensor<2x2xf32>",
         "[~0.5, ~0.5, ~0.5, ~0.5]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void a_source_may_not_depend_on_the_order(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID
         "%r = linalg.reduce ins(%t : tensor<2x3xi32>) outs(%pair : tensor<2xi32>) dimensions = "
         "[1] (%x: i32, %total: i32) {\n"
         "%d = arith.subi %total, %x : i32\n"
         "linalg.yield %d : i32 }\n"
         "return %r : tensor<2xi32>",
         "[4, 5]"},
        {GRID
         "%r = linalg.reduce ins(%t : tensor<2x3xi32>) outs(%pair : tensor<2xi32>) dimensions = "
         "[1] (%x: i32, %total: i32) {\n"
         "linalg.yield %x : i32 }\n"
         "return %r : tensor<2xi32>",
         "open"},
        {GRID
         "%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) "
         "-> (i)>], iterator_types = [\"parallel\", \"parallel\"]} ins(%t : tensor<2x3xi32>) "
         "outs(%pair : tensor<2xi32>) {\n"
         "^bb0(%x: i32, %y: i32):\n"
         "linalg.yield %x : i32 } -> tensor<2xi32>\n"
         "return %r : tensor<2xi32>",
         "open"},
        {"%m = memref.alloc() : memref<2x2xi8>\n"
         "linalg.transpose ins(%m : memref<2x2xi8>) outs(%m : memref<2x2xi8>) permutation = [1, "
         "0]\n"
         "return",
         "undefined"},
        {GRID "%e = tensor.empty(%c3) : tensor<?xi32>\n"
              "%r = linalg.copy ins(%pair : tensor<2xi32>) outs(%e : tensor<?xi32>) -> "
              "tensor<?xi32>\n"
              "return",
         "undefined"},
        {"%m = memref.alloc() : memref<4096x4096xi8, strided<[0, 0]>>\n"
         "%x = arith.constant 1 : i8\n"
         "linalg.fill ins(%x : i8) outs(%m : memref<4096x4096xi8, strided<[0, 0]>>)\n"
         "return",
         "limit", .is_program = true},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_operations_have_their_maps),
        cmocka_unit_test(own_maps_and_packing),
        cmocka_unit_test(a_source_may_not_depend_on_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
