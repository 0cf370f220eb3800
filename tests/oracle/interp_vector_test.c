#include "tests/support/interpret.h"

#define C(name, value, type) "%" name " = arith.constant dense<" value "> : " type "\n"
#define INDICES                                                        \
    "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n" \
    "%c2 = arith.constant 2 : index\n%c5 = arith.constant 5 : index\n" \
    "%m1 = arith.constant -1 : index\n%pad = arith.constant 9 : i8\n"
#define ROW C("r", "[1, 2, 3, 4]", "vector<4xi8>")
#define MASK C("k", "[true, false, true, false]", "vector<4xi1>")
#define GRID C("g", "[[1, 2, 3], [4, 5, 6]]", "vector<2x3xi8>")
#define TENSOR INDICES C("t", "[[1, 2, 3], [4, 5, 6]]", "tensor<2x3xi8>")
#define BUFFER                                                                \
    INDICES ROW MASK C("p", "7",                                              \
                       "vector<4xi8>") "%b = memref.alloc() : memref<4xi8>\n" \
                                       "vector.store %r, %b[%c0] : memref<4xi8>, vector<4xi8>\n"
#define MATMUL                                                                             \
    "vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, "                  \
    "affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = " \
    "[\"parallel\", \"parallel\", \"reduction\"]} "

static void lanes_are_moved(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID "%x = vector.transpose %g, [1, 0] : vector<2x3xi8> to vector<3x2xi8>\n"
              "return %x : vector<3x2xi8>",
         "[1, 4, 2, 5, 3, 6]"},
        {C("a", "[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]",
           "vector<2x2x2xi8>") "%x = vector.transpose %a, [1, 2, 0] : vector<2x2x2xi8> to "
                               "vector<2x2x2xi8>\n"
                               "return %x : vector<2x2x2xi8>",
         "[1, 5, 2, 6, 3, 7, 4, 8]"},
        {C("a", "[[1], [2]]",
           "vector<2x1xi8>") "%x = vector.broadcast %a : vector<2x1xi8> to vector<2x2x2xi8>\n"
                             "return %x : vector<2x2x2xi8>",
         "[1, 1, 2, 2, 1, 1, 2, 2]"},
        {ROW C(
             "a", "[8, 9]",
             "vector<2xi8>") "%x = vector.shuffle %r, %a [5, -1, 0] : vector<4xi8>, vector<2xi8>\n"
                             "return %x : vector<3xi8>",
         "[9, poison, 1]"},
        {INDICES GRID "%x = vector.extract %g[%c1] : vector<3xi8> from vector<2x3xi8>\n"
                      "%y = vector.insert %pad, %g[1, %c0] : i8 into vector<2x3xi8>\n"
                      "%z = vector.extract %g[0, -1] : i8 from vector<2x3xi8>\n"
                      "return %x, %y, %z : vector<3xi8>, vector<2x3xi8>, i8",
         "[4, 5, 6]; [1, 2, 3, 9, 5, 6]; poison"},
        {INDICES ROW "%x = vector.extract %r[%m1] : i8 from vector<4xi8>\nreturn %x : i8", "open"},
        {INDICES ROW "%x = vector.extract %r[%c5] : i8 from vector<4xi8>\nreturn %x : i8", "open"},
        {INDICES ROW "%x = vector.extract %r[%c5] : i8 from vector<4xi8>\nreturn %x : i8", "poison",
         true},
        {GRID C("a", "[8, 9]", "vector<2xi8>") "%x = vector.extract_strided_slice %g {offsets = "
                                               "[1], sizes = [1], strides = [1]} "
                                               ": vector<2x3xi8> to vector<1x3xi8>\n"
                                               "%y = vector.insert_strided_slice %a, %g {offsets = "
                                               "[1, 1], strides = [1]} "
                                               ": vector<2xi8> into vector<2x3xi8>\n"
                                               "return %x, %y : vector<1x3xi8>, vector<2x3xi8>",
         "[4, 5, 6]; [1, 2, 3, 4, 8, 9]"},
        {ROW "%a, %b = vector.deinterleave %r : vector<4xi8> -> vector<2xi8>\n"
             "%x = vector.interleave %b, %a : vector<2xi8> -> vector<4xi8>\n"
             "%e:2 = vector.to_elements %b : vector<2xi8>\n"
             "%y = vector.from_elements %e#1, %e#0 : vector<2xi8>\n"
             "%z = vector.bitcast %r : vector<4xi8> to vector<2xi16>\n"
             "return %x, %y, %z : vector<4xi8>, vector<2xi8>, vector<2xi16>",
         "[2, 1, 4, 3]; [4, 2]; [513, 1027]"},
        {"%s = vector.step : vector<[2]xindex>\n%v = vector.vscale\n"
         "%x = vector.scalable.extract %s[1] : vector<[1]xindex> from vector<[2]xindex>\n"
         "%y = vector.scalable.insert %x, %s[0] : vector<[1]xindex> into vector<[2]xindex>\n"
         "return %v, %y : index, vector<[2]xindex>",
         "2; [2, 3, 2, 3]"},
        {INDICES "%x = vector.create_mask %c1, %c2 : vector<2x3xi1>\n"
                 "%y = vector.create_mask %m1 : vector<2xi1>\n"
                 "%z = vector.constant_mask [1] : vector<[1]xi1>\n"
                 "return %x, %y, %z : vector<2x3xi1>, vector<2xi1>, vector<[1]xi1>",
         "[1, 1, 0, 0, 0, 0]; [0, 0]; [1, 1]"},
        {GRID "%i = arith.constant 0 : index\n%p = ub.poison : index\n"
              "%x = vector.extract %g[%i, %p] : i8 from vector<2x3xi8>\nreturn %x : i8",
         "open"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void transfers_pad_permute_and_mask(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {TENSOR "%x = vector.transfer_read %t[%c1, %c1], %pad : tensor<2x3xi8>, vector<2x3xi8>\n"
                "return %x : vector<2x3xi8>",
         "[5, 6, 9, 9, 9, 9]"},
        {TENSOR C(
             "k", "[[true, true, false], [false, true, true]]",
             "vector<2x3xi1>") "%x = vector.transfer_read %t[%c0, %c0], %pad, %k {permutation_map "
                               "= "
                               "affine_map<(i, j) -> (j, i)>} : tensor<2x3xi8>, vector<3x2xi8>\n"
                               "return %x : vector<3x2xi8>",
         "[1, 9, 2, 5, 9, 6]"},
        {TENSOR "%x = vector.transfer_read %t[%c0, %c2], %pad {permutation_map = "
                "affine_map<(i, j) -> (i, 0)>} : tensor<2x3xi8>, vector<2x2xi8>\n"
                "return %x : vector<2x2xi8>",
         "[3, 3, 6, 6]"},
        {TENSOR MASK ROW "%x = vector.mask %k, %r { vector.transfer_read %t[%c1, %c1], %pad "
                         ": tensor<2x3xi8>, vector<4xi8> } : vector<4xi1> -> vector<4xi8>\n"
                         "return %x : vector<4xi8>",
         "[5, 2, 9, 4]"},
        {TENSOR MASK ROW "%x = vector.transfer_write %r, %t[%c1, %c0], %k "
                         ": vector<4xi8>, tensor<2x3xi8>\nreturn %x : tensor<2x3xi8>",
         "[1, 2, 3, 1, 5, 3]"},
        {TENSOR "%x = vector.transfer_read %t[%c0, %c1], %pad {in_bounds = [true]} "
                ": tensor<2x3xi8>, vector<3xi8>\nreturn %x : vector<3xi8>",
         "out of bounds"},
        {TENSOR "%x = vector.transfer_read %t[%c2, %c5], %pad : tensor<2x3xi8>, vector<3xi8>\n"
                "return %x : vector<3xi8>",
         "out of bounds"},
        {TENSOR "%x = vector.transfer_read %t[%c0, %m1], %pad : tensor<2x3xi8>, vector<3xi8>\n"
                "return %x : vector<3xi8>",
         "open"},
        {TENSOR C("i", "[2, 77, 0, 77]", "vector<4xi8>") MASK ROW
         "%x = vector.gather %t[%c1, %c0][%i], %k, %r : tensor<2x3xi8>, vector<4xi8>, "
         "vector<4xi1>, vector<4xi8> into vector<4xi8>\nreturn %x : vector<4xi8>",
         "[6, 2, 4, 4]"},
        {TENSOR C("i", "[5, 77, 3, 77]", "vector<4xi8>") MASK ROW
         "%x = vector.gather %t[%c0, %c0][%i], %k, %r : tensor<2x3xi8>, vector<4xi8>, "
         "vector<4xi1>, vector<4xi8> into vector<4xi8>\nreturn %x : vector<4xi8>",
         "[6, 2, 4, 4]", true},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void memory_is_reached_lane_by_lane(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {BUFFER "%x = vector.maskedload %b[%c1], %k, %p : memref<4xi8>, vector<4xi1>, vector<4xi8> "
                "into vector<4xi8>\n"
                "%y = vector.expandload %b[%c1], %k, %p : memref<4xi8>, vector<4xi1>, vector<4xi8> "
                "into vector<4xi8>\nreturn %x, %y : vector<4xi8>, vector<4xi8>",
         "[2, 7, 4, 7]; [2, 7, 3, 7]"},
        {BUFFER "vector.maskedstore %b[%c1], %k, %r : memref<4xi8>, vector<4xi1>, vector<4xi8>\n"
                "return %b : memref<4xi8>",
         "[1, 1, 3, 3]"},
        {BUFFER "vector.compressstore %b[%c2], %k, %r : memref<4xi8>, vector<4xi1>, vector<4xi8>\n"
                "return %b : memref<4xi8>",
         "[1, 2, 1, 3]"},
        {BUFFER "vector.scatter %b[%c0][%r], %k, %p : memref<4xi8>, vector<4xi8>, vector<4xi1>, "
                "vector<4xi8>\nreturn %b : memref<4xi8>",
         "[1, 7, 3, 7]"},
        {BUFFER C("i", "1", "vector<4xi8>") "vector.scatter %b[%c0][%i], %k, %p : memref<4xi8>, "
                                            "vector<4xi8>, vector<4xi1>, "
                                            "vector<4xi8>\nreturn %b : memref<4xi8>",
         "undefined"},
        {BUFFER "%x = vector.load %b[%c1] : memref<4xi8>, vector<4xi8>\nreturn %x : vector<4xi8>",
         "out of bounds", true},
        {BUFFER "%x = vector.load %b[%c1] {alignment = 2} : memref<4xi8>, vector<2xi8>\n"
                "return %x : vector<2xi8>",
         "undefined"},
        {INDICES GRID C("p", "9",
                        "vector<3xi8>") "%b = memref.alloca() : memref<vector<2x3xi8>>\n"
                                        "memref.store %g, %b[] : memref<vector<2x3xi8>>\n"
                                        "%v = vector.type_cast %b : memref<vector<2x3xi8>> to "
                                        "memref<2xvector<3xi8>>\n"
                                        "%x = vector.transfer_read %v[%c1], %p : "
                                        "memref<2xvector<3xi8>>, vector<2x3xi8>\n"
                                        "return %x : vector<2x3xi8>",
         "[4, 5, 6, 9, 9, 9]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void lanes_are_combined(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {INDICES ROW MASK
         "%x = vector.reduction <mul>, %r, %pad : vector<4xi8> into i8\n"
         "%y = vector.mask %k { vector.reduction <maxsi>, %r : vector<4xi8> into i8 } "
         ": vector<4xi1> -> i8\nreturn %x, %y : i8, i8",
         "-40; 3"},
        {C("a", "[1.0, 2.0]",
           "vector<2xf32>") "%x = vector.reduction <add>, %a : vector<2xf32> into f32\n"
                            "%y = vector.reduction <maximumf>, %a : vector<2xf32> into f32\nreturn "
                            "%x, %y : f32, f32",
         "~3; 2"},
        {GRID C("a", "10", "vector<3xi8>") "%x = vector.multi_reduction <add>, %g, %a [0] : "
                                           "vector<2x3xi8> to vector<3xi8>\n"
                                           "return %x : vector<3xi8>",
         "[15, 17, 19]"},
        {GRID "%x = vector.multi_reduction <add>, %g, %g [] : vector<2x3xi8> to vector<2x3xi8>\n"
              "return %x : vector<2x3xi8>",
         "open"},
        {GRID C("a", "[10, 20]", "vector<2xi8>") "%x:2 = vector.scan <add>, %g, %a {inclusive = "
                                                 "false, reduction_dim = 1} "
                                                 ": vector<2x3xi8>, vector<2xi8>\n"
                                                 "%y:2 = vector.scan <add>, %g, %a {inclusive = "
                                                 "true, reduction_dim = 1} "
                                                 ": vector<2x3xi8>, vector<2xi8>\n"
                                                 "return %x#0, %x#1, %y#0 : vector<2x3xi8>, "
                                                 "vector<2xi8>, vector<2x3xi8>",
         "[10, 11, 13, 20, 24, 29]; [13, 29]; [1, 3, 6, 4, 9, 15]"},
        {GRID C("h", "[[-100, 0, 1]]", "vector<1x3xi8>") C(
             "a", "1000",
             "vector<2x1xi32>") "%x = " MATMUL
                                "%g, %h, %a : vector<2x3xi8>, vector<1x3xi8> into vector<2x1xi32>\n"
                                "return %x : vector<2x1xi32>",
         "[903, 606]"},
        {GRID C("a", "0",
                "vector<2x2xi8>") "%k = vector.constant_mask [2, 1, 2] : vector<2x2x3xi1>\n"
                                  "%x = vector.mask %k { " MATMUL
                                  "%g, %g, %a : vector<2x3xi8>, vector<2x3xi8> into "
                                  "vector<2x2xi8> } : vector<2x2x3xi1> -> vector<2x2xi8>\nreturn "
                                  "%x : vector<2x2xi8>",
         "[5, 0, 14, 0]"},
        {GRID C("a", "[1, 2]", "vector<2xi8>")
             C("b", "[3, 1, 2]",
               "vector<3xi8>") "%x = vector.outerproduct %a, %b, %g {kind = #vector.kind<maxsi>} "
                               ": vector<2xi8>, vector<3xi8>\nreturn %x : vector<2x3xi8>",
         "[3, 2, 3, 6, 5, 6]"},
        /* 4097 squared is 2^24 + 8193, which f32 cannot hold. */
        {C("a", "4097.0", "vector<1xf32>")
             C("b", "-16777216.0",
               "vector<1xf32>") "%s = arith.constant 4097.0 : f32\n%x = vector.fma %a, %a, %b : "
                                "vector<1xf32>\n"
                                "%y = vector.outerproduct %a, %s, %b : vector<1xf32>, f32\n"
                                "return %x, %y : vector<1xf32>, vector<1xf32>",
         "[8193]; [8193]", true},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void older_forms_mean_the_same(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {INDICES GRID "%t = vector.transpose %g, [1, 0] : vector<2x3xi8> to vector<3x2xi8>\n"
                      "%x = vector.extract %t[2] : vector<3x2xi8>\n"
                      "%e = vector.extractelement %x[%c1 : index] : vector<2xi8>\n"
                      "%s = vector.splat %pad : vector<2xi8>\n"
                      "%y = vector.insertelement %e, %s[%c0 : index] : vector<2xi8>\n"
                      "return %x, %y : vector<2xi8>, vector<2xi8>",
         "[3, 6]; [6, 9]"},
        {TENSOR "%x = vector.transfer_read %t[%c1, %c2], %pad : tensor<2x3xi8>, vector<2xi8>\n"
                "return %x : vector<2xi8>",
         "[6, 9]"},
        {C("a", "[1, 2, 3, 4, 5, 6]",
           "vector<6xi8>") "%x = vector.flat_transpose %a {rows = 3 : i32, columns = 2 : i32} "
                           ": vector<6xi8> -> vector<6xi8>\n"
                           "%y = vector.matrix_multiply %a, %x {lhs_rows = 2 : i32, lhs_columns = "
                           "3 : i32, "
                           "rhs_columns = 2 : i32} : (vector<6xi8>, vector<6xi8>) -> vector<4xi8>\n"
                           "return %x, %y : vector<6xi8>, vector<4xi8>",
         "[1, 4, 2, 5, 3, 6]; [14, 32, 32, 77]", true},
        {C("a", "[1.0, 0x7fc00000]", "vector<2xf32>") "%x = vector.reduction <minf>, %a : "
                                                      "vector<2xf32> into f32\nreturn %x : f32",
         "unspecified"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_are_moved),
        cmocka_unit_test(transfers_pad_permute_and_mask),
        cmocka_unit_test(memory_is_reached_lane_by_lane),
        cmocka_unit_test(lanes_are_combined),
        cmocka_unit_test(older_forms_mean_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
