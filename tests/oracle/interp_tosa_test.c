#include "tests/support/interpret.h"

#define T(type) "tensor<" type ">"
#define C(name, value, type) "%" name " = arith.constant dense<" value "> : " T(type) "\n"
#define SHAPE(name, value, rank)                                                              \
    "%" name " = tosa.const_shape {values = dense<" value "> : tensor<" rank "xindex>} : () " \
    "-> !tosa.shape<" rank ">\n"
/* Returns the result of one operation. */
#define OP(name, operands, attributes, from, to)                     \
    "%x = \"tosa." name "\"(" operands ") {" attributes "} : (" from \
    ") -> " T(to) "\n"                                               \
                  "return %x : " T(to)
#define UNARY(name, attributes, a, from, to) C("a", a, from) OP(name, "%a", attributes, T(from), to)
#define BINARY(name, attributes, a, b, from, to) \
    C("a", a, from) C("b", b, from) OP(name, "%a, %b", attributes, T(from) ", " T(from), to)
#define GRID C("g", "[[1, 2, 3], [4, 5, 6]]", "2x3xi8")
#define IGNORE "nan_mode = #tosa.nan_mode<IGNORE>"
#define QUIET "0x7fc00000"
#define RESCALE(rounding, value, shift)                                              \
    C("a", value, "2xi32")                                                           \
    C("m", "1073741824", "1xi32")                                                    \
    C("s", shift, "1xi8")                                                            \
    C("i", "0", "1xi32")                                                             \
    C("o", "100", "1xi8")                                                            \
    OP("rescale", "%a, %m, %s, %i, %o",                                              \
       "scale32 = true, per_channel = false, input_unsigned = false, "               \
       "output_unsigned = false, rounding_mode = #tosa.rounding_mode<" rounding ">", \
       "tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>", "2xi8")

static void elements_follow_the_specification(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID C("b", "[[10], [20]]", "2x1xi8")
             OP("add", "%g, %b", "", "tensor<2x3xi8>, tensor<2x1xi8>", "2x3xi8"),
         "[11, 12, 13, 24, 25, 26]"},
        {BINARY("add", "", "2147483647", "1", "1xi32", "1xi32"), "undefined"},
        {BINARY("add", "", "2147483647", "1", "1xi32", "1xi32"), "[-2147483648]", true},
        {BINARY("intdiv", "", "[-7, 7]", "2", "2xi32", "2xi32"), "[-3, 3]"},
        {BINARY("arithmetic_right_shift", "round = true", "[-5, 6, 7]", "[1, 2, 0]", "3xi8",
                "3xi8"),
         "[-2, 2, 7]"},
        {BINARY("logical_right_shift", "", "-128", "7", "1xi8", "1xi8"), "[1]"},
        {BINARY("logical_left_shift", "", "1", "8", "1xi8", "1xi8"), "undefined"},
        {C("a", "[5, -5]", "2xi32") C("s", "1", "1xi8")
             OP("mul", "%a, %a, %s", "", "tensor<2xi32>, tensor<2xi32>, tensor<1xi8>", "2xi32"),
         "[13, 13]"},
        {C("a", "[-128, 5]", "2xi8") C("i", "1", "1xi8") C("o", "2", "1xi8")
             OP("negate", "%a, %i, %o", "", "tensor<2xi8>, tensor<1xi8>, tensor<1xi8>", "2xi8"),
         "[127, -2]"},
        {UNARY("abs", "", "-2147483648", "1xi32", "1xi32"), "undefined"},
        {UNARY("bitwise_not", "", "5", "1xi8", "1xi8"), "[-6]"},
        {UNARY("clz", "", "[0, 255]", "2xi32", "2xi32"), "[32, 24]"},
        {BINARY("greater_equal", "", "[1.0, 2.0, " QUIET "]", "2.0", "3xf32", "3xi1"), "[0, 1, 0]"},
        {BINARY("maximum", "", "[" QUIET ", 3.0]", "2.0", "2xf32", "2xf32"), "[NaN, 3]"},
        {BINARY("maximum", IGNORE, "[" QUIET ", 3.0]", "2.0", "2xf32", "2xf32"), "[2, 3]"},
        {BINARY("add", "", "[1.0e-40, 1.5]", "1.0", "2xf32", "2xf32"), "[unspecified, 2.5]"},
        {BINARY("pow", "", "-2.0", "2.0", "1xf32", "1xf32"), "undefined"},
        {UNARY("sigmoid", "", "0.0", "1xf32", "1xf32"), "[~0.5]"},
        {UNARY("reciprocal", "", "4.0", "1xf32", "1xf32"), "[~0.25]"},
        {GRID C("p", "[[true], [false]]", "2x1xi1") C("b", "9", "1x1xi8")
             OP("select", "%p, %g, %b", "", "tensor<2x1xi1>, tensor<2x3xi8>, tensor<1x1xi8>",
                "2x3xi8"),
         "[1, 2, 3, 9, 9, 9]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void numbers_are_rounded_and_saturated(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {UNARY("cast", "", "[2.5, -3.5, 1.0e9, 0.6]", "4xf32", "4xi8"), "[2, -4, 127, 1]"},
        {UNARY("cast", "", QUIET, "1xf32", "1xi8"), "undefined"},
        {UNARY("cast", "", "[256, 0]", "2xi32", "2xi1"), "[1, 0]"},
        {UNARY("clamp", "min_val = false, max_val = true", "[false, true]", "2xi1", "2xi1"),
         "[0, 1]"},
        {UNARY("cast", "", "true", "1xi1", "1xi8"), "[1]"},
        {UNARY("cast", "", "[2049, 2051]", "2xi32", "2xf16"), "[2048, 2052]"},
        {UNARY("cast", "", "[2048.5, 2049.5]", "2xf32", "2xf16"), "[2048, ~2050]"},
        {UNARY("clamp", "min_val = -1 : i8, max_val = 5 : i8", "[-9, 3, 9]", "3xi8", "3xi8"),
         "[-1, 3, 5]"},
        {UNARY("clamp", "min_val = 1.0 : f32, max_val = 2.0 : f32, " IGNORE, "[" QUIET ", 7.0]",
               "2xf32", "2xf32"),
         "[1, 2]"},
        /* A quarter of 5 is 1.25, and 1.5 after a first rounding to halves. */
        {RESCALE("SINGLE_ROUND", "[5, 400]", "32"), "[101, 127]"},
        {RESCALE("DOUBLE_ROUND", "[5, -6]", "32"), "[102, 98]"},
        {RESCALE("SINGLE_ROUND", "[5, 8]", "4"), "undefined"},
        {C("a", "[-32768, 64]", "2xi16") C("t", "3", "513xi16")
             OP("table", "%a, %t", "", "tensor<2xi16>, tensor<513xi16>", "2xi32"),
         "[384, 384]"},
        {C("a", "[100, -7]", "2xi32") C("m", "1073741824", "2xi32") C("s", "32", "2xi8")
             OP("apply_scale", "%a, %m, %s", "rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>",
                "tensor<2xi32>, tensor<2xi32>, tensor<2xi8>", "2xi32"),
         "[25, -2]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void elements_are_moved(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID OP("transpose", "%g", "perms = array<i32: 1, 0>", T("2x3xi8"), "3x2xi8"),
         "[1, 4, 2, 5, 3, 6]"},
        {GRID OP("reverse", "%g", "axis = 1 : i32", T("2x3xi8"), "2x3xi8"), "[3, 2, 1, 6, 5, 4]"},
        {GRID OP("concat", "%g, %g", "axis = 1 : i32", "tensor<2x3xi8>, tensor<2x3xi8>", "2x6xi8"),
         "[1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6]"},
        {GRID SHAPE("s", "[-1]", "1")
             OP("reshape", "%g, %s", "", "tensor<2x3xi8>, !tosa.shape<1>", "6xi8"),
         "[1, 2, 3, 4, 5, 6]"},
        {C("a", "7", "1xi8") SHAPE("s", "", "0")
             OP("reshape", "%a, %s", "", "tensor<1xi8>, !tosa.shape<0>", "i8"),
         "[7]"},
        {GRID SHAPE("s", "1", "2") SHAPE("n", "[1, -1]", "2") OP(
             "slice", "%g, %s, %n", "", "tensor<2x3xi8>, !tosa.shape<2>, !tosa.shape<2>", "1x2xi8"),
         "[5, 6]"},
        {GRID SHAPE("s", "[2, 1]", "2")
             OP("tile", "%g, %s", "", "tensor<2x3xi8>, !tosa.shape<2>", "4x3xi8"),
         "[1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6]"},
        {GRID SHAPE("s", "[0, 0, 1, 0]", "4") C("p", "9", "1xi8")
             OP("pad", "%g, %s, %p", "", "tensor<2x3xi8>, !tosa.shape<4>, tensor<1xi8>", "2x4xi8"),
         "[9, 1, 2, 3, 9, 4, 5, 6]"},
        {C("v", "[[[1, 2], [3, 4]]]", "1x2x2xi8") C("i", "1", "1x1xi32")
             OP("gather", "%v, %i", "", "tensor<1x2x2xi8>, tensor<1x1xi32>", "1x1x2xi8"),
         "[3, 4]"},
        {C("v", "[[[1, 2], [3, 4]]]", "1x2x2xi8") C("i", "[[1, 0]]", "1x2xi32")
             OP("scatter", "%v, %i, %v", "", "tensor<1x2x2xi8>, tensor<1x2xi32>, tensor<1x2x2xi8>",
                "1x2x2xi8"),
         "[3, 4, 1, 2]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

#define IMAGE \
    C("g", "[[[[1], [2]], [[3], [5]]]]", "1x2x2x1xi8") C("z", "0", "1xi8") C("o", "1", "1xi8")
#define SLIDING "pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>, "

static void elements_are_combined(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {GRID OP("reduce_sum", "%g", "axis = 0 : i32", T("2x3xi8"), "1x3xi8"), "[5, 7, 9]"},
        {GRID OP("reduce_product", "%g", "axis = 1 : i32", T("2x3xi8"), "2x1xi8"), "[6, 120]"},
        {UNARY("reduce_max", "axis = 0 : i32", "0xff800000", "2xf32", "1xf32"), "[unspecified]"},
        {UNARY("reduce_sum", "axis = 0 : i32", "[100, 100, -100]", "3xi8", "1xi8"), "undefined"},
        {UNARY("reduce_min", "axis = 0 : i32, " IGNORE, "[" QUIET ", 2.0]", "2xf32", "1xf32"),
         "[2]"},
        {UNARY("argmax", "axis = 0 : i32", "[1.0, 3.0, " QUIET ", 3.0]", "4xf32", "i32"), "[2]"},
        {UNARY("argmax", "axis = 0 : i32, " IGNORE, "[" QUIET ", 3.0, 3.0]", "3xf32", "i32"),
         "[1]"},
        {C("a", "[[[1, 2], [3, 4]]]", "1x2x2xi8") C("z", "0", "1xi8") C("o", "1", "1xi8")
             OP("matmul", "%a, %a, %o, %z", "",
                "tensor<1x2x2xi8>, tensor<1x2x2xi8>, tensor<1xi8>, tensor<1xi8>", "1x2x2xi32"),
         "[3, 4, 11, 16]"},
        {IMAGE C("w", "[[[[10], [1]]]]", "1x1x2x1xi8") C("b", "100", "1xi32") OP(
             "conv2d", "%g, %w, %b, %o, %z", SLIDING "dilation = array<i64: 1, 1>, acc_type = i32",
             "tensor<1x2x2x1xi8>, tensor<1x1x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>",
             "1x2x2x1xi32"),
         "[100, 101, 102, 124]"},
        {IMAGE OP("max_pool2d", "%g", SLIDING "kernel = array<i64: 2, 2>", T("1x2x2x1xi8"),
                  "1x1x2x1xi8"),
         "[3, 5]"},
        {IMAGE OP("avg_pool2d", "%g, %z, %o", SLIDING "kernel = array<i64: 2, 2>, acc_type = i32",
                  "tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>", "1x1x2x1xi8"),
         "[3, 4]"},
        {UNARY("reduce_sum", "axis = 0 : i32", "[1.5, 2.0]", "2xf32", "1xf32"), "[~3.5]"},
        {C("g", "[[[[1, 2]]]]", "1x1x1x2xi8") C("w", "[[[[10, 100]]], [[[3, 4]]]]", "2x1x1x2xi8") C(
             "b", "0", "1xi32") C("z", "0", "1xi8")
             OP("conv2d", "%g, %w, %b, %z, %z",
                SLIDING "dilation = array<i64: 1, 1>, acc_type = i32",
                "tensor<1x1x1x2xi8>, tensor<2x1x1x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>",
                "1x1x2x2xi32"),
         "[0, 0, 210, 11]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

#define RESIZE(mode, to)                                                     \
    IMAGE SHAPE("s", "[1, 1, 2, 1]", "4") SHAPE("n", "0", "2")               \
        OP("resize", "%g, %s, %n, %n", "mode = #tosa.resize_mode<" mode ">", \
           "tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>", to)

static void images_are_enlarged(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {RESIZE("NEAREST_NEIGHBOR", "1x2x3x1xi8"), "[1, 2, 2, 3, 5, 5]"},
        {RESIZE("BILINEAR", "1x2x3x1xi32"), "[2, 3, 4, 6, 8, 10]"},
        {IMAGE C("w", "[[[[10], [1]]]]", "1x1x2x1xi8") C("b", "0", "1xi32")
             OP("transpose_conv2d", "%g, %w, %b, %z, %z",
                "out_pad = array<i64: 0, 0, 0, -1>, stride = array<i64: 1, 2>, acc_type = i32",
                "tensor<1x2x2x1xi8>, tensor<1x1x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>",
                "1x2x3x1xi32"),
         "[10, 1, 20, 30, 3, 50]"},
        {C("g", "[[[[1.0], [2.0]]]]", "1x1x2x1xf32") SHAPE("s", "[1, 1, 2, 1]", "4")
             SHAPE("n", "0", "2")
                 OP("resize", "%g, %s, %n, %n", "mode = #tosa.resize_mode<BILINEAR>",
                    "tensor<1x1x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>",
                    "1x1x3x1xf32"),
         "[~1, ~1.5, ~2]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void regions_are_run(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {C("a", "3", "i32")
             C("n", "20",
               "i32") "%w = \"tosa.while_loop\"(%a) ({ ^bb0(%i: tensor<i32>):\n"
                      "%p = tosa.greater %n, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>\n"
                      "tosa.yield %p : tensor<i1> }, { ^bb0(%i: tensor<i32>):\n"
                      "%j = tosa.add %i, %i : (tensor<i32>, tensor<i32>) -> tensor<i32>\n"
                      "tosa.yield %j : tensor<i32> }) : (tensor<i32>) -> tensor<i32>\nreturn %w : "
                      "tensor<i32>",
         "[24]"},
        {C("a", "3", "i32") C("b", "4", "i32")
             C("p", "false", "i1") "%x = \"tosa.cond_if\"(%p, %b) ({ ^bb0(%i: tensor<i32>): "
                                   "tosa.yield %a : tensor<i32> }, "
                                   "{ ^bb0(%i: tensor<i32>): tosa.yield %i : tensor<i32> }) : "
                                   "(tensor<i1>, tensor<i32>) -> tensor<i32>\n"
                                   "return %x : tensor<i32>",
         "[4]"},
    };
    test_interpret("mlir-22", rows, DT_COUNT(rows));
}

static void older_forms_mean_the_same(void **state) {
    (void)state;
    static const struct test_program_row rows[] = {
        {BINARY("mul", "shift = 1 : i32", "5", "-5", "1xi32", "1xi32"), "[-12]"},
        {UNARY("negate", "quantization_info = #tosa.unary_quant<input_zp = 1, output_zp = -2>", "5",
               "1xi8", "1xi8"),
         "[-6]"},
        {UNARY("clamp", "min_int = -1000, max_int = 5, min_fp = 0.0 : f32, max_fp = 0.0 : f32",
               "[-9, 9]", "2xi8", "2xi8"),
         "[-9, 5]"},
        {GRID OP("slice", "%g", "start = array<i64: 0, 2>, size = array<i64: 2, 1>", T("2x3xi8"),
                 "2x1xi8"),
         "[3, 6]"},
        {GRID C("p", "[[0, 0], [0, 1]]", "2x2xi32")
             OP("pad", "%g, %p", "quantization_info = #tosa.pad_quant<input_zp = 7>",
                "tensor<2x3xi8>, tensor<2x2xi32>", "2x4xi8"),
         "[1, 2, 3, 7, 4, 5, 6, 7]"},
        {UNARY("rescale",
               "input_zp = 128 : i32, output_zp = 0 : i32, multiplier = array<i32: 16384, 8192>, "
               "shift = array<i32: 15, 15>, "
               "scale32 = false, double_round = false, per_channel = true",
               "[200, 8]", "2xui8", "2xi8"),
         "[36, -30]"},
    };
    test_interpret("mlir-16", rows, DT_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_follow_the_specification),
        cmocka_unit_test(numbers_are_rounded_and_saturated),
        cmocka_unit_test(elements_are_moved),
        cmocka_unit_test(elements_are_combined),
        cmocka_unit_test(images_are_enlarged),
        cmocka_unit_test(regions_are_run),
        cmocka_unit_test(older_forms_mean_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
