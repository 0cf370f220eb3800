/* Reading the generic form, its types and attributes, and pipelines. No tool is needed. */
#include "fuzz/choices.h"
#include "ir/affine.h"
#include "ir/attributes.h"
#include "lowering/mlir/families/fold/text.h"
#include "lowering/mlir/pipeline.h"
#include "tests/support/support.h"

#include <string.h>

static const char module[] =
    "\"builtin.module\"() ({\n"
    "  \"func.func\"() <{function_type = (i8, index) -> i8, sym_name = \"f\"}> ({\n"
    "  ^bb0(%arg0: i8, %arg1: index):\n"
    "    %0:2 = \"arith.mulsi_extended\"(%arg0, %arg0) : (i8, i8) -> (i8, i8)\n"
    "    %1 = \"affine.apply\"(%arg1) {map = affine_map<(d0) -> (d0 mod 4)>, odd} : (index) -> "
    "index\n"
    "    %2 = \"arith.constant\"() <{value = dense<[1, 2]> : vector<2xi8>}> : () -> vector<2xi8>\n"
    "    %3 = \"vector.insert\"(%0#1, %2) {position = [1]} : (i8, vector<2xi8>) -> vector<2xi8>\n"
    "    \"func.return\"(%0#1) : (i8) -> ()\n"
    "  }) : () -> ()\n"
    "}) : () -> ()\n";

static const struct dt_ir_op *parse(const char *text) {
    struct dt_error error;
    const struct dt_ir_module *parsed = dt_ir_parse(text, test_arena(), &error);
    if (!parsed) fail_msg("%s", error.text);
    return parsed ? parsed->first : NULL;
}

static const char *parse_error(const char *text) {
    struct dt_error error;
    assert_null(dt_ir_parse(text, test_arena(), &error));
    return dt_arena_printf(test_arena(), "%s", error.text);
}

static void operands_lead_to_their_definitions(void **state) {
    (void)state;
    struct dt_ir_functions functions = dt_ir_functions(parse(module), test_arena());
    assert_int_equal(functions.count, 1);
    assert_string_equal(dt_ir_symbol(functions.at[0], test_arena()), "f");
    assert_int_equal(functions.at[0]->id_count, 7);
    const struct dt_ir_block *body = dt_ir_body(functions.at[0]);
    const struct dt_ir_op *product = body->first, *apply = product->next;
    assert_ptr_equal(apply->operands.at[0], &body->arguments.at[1]);
    assert_ptr_equal(apply->next->next->operands.at[0], &product->results.at[1]);
    assert_string_equal(apply->next->results.at[0].type->text, "vector<2xi8>");
    assert_string_equal(dt_ir_attribute(apply, "map"), "affine_map<(d0) -> (d0 mod 4)>");
    assert_string_equal(dt_ir_attribute(apply, "odd"), "unit");
    assert_null(dt_ir_attribute(apply, "even"));
}

static void a_use_may_precede_its_definition(void **state) {
    (void)state;
    const struct dt_ir_op *op =
        parse("\"a.b\"() ({\n\"a.br\"()[^bb2] : () -> ()\n^bb1:  // pred: ^bb2\n"
              "\"a.use\"(%7) {s = affine_set<(d0) : (d0 >= 0)>, t = \"}>\"} : (i1) -> ()\n"
              "^bb2:\n%7 = \"a.def\"() : () -> i1\n}) : () -> ()");
    const struct dt_ir_block *blocks = op->regions.at[0].blocks.at;
    assert_ptr_equal(blocks[0].first->successors.at[0].block, &blocks[2]);
    assert_ptr_equal(blocks[1].first->operands.at[0]->op, blocks[2].first);
    assert_contains(parse_error("\n\"a.use\"(%7) : (i1) -> ()"),
                    "line 2: expected a value that is");
}

static const char *nested(int depth) {
    const char *text = "";
    for (int i = 0; i < depth; i++)
        text = dt_arena_printf(test_arena(), "\"a.b\"() ({%s}) : () -> ()", text);
    return text;
}

static void nesting_is_limited(void **state) {
    (void)state;
    assert_non_null(parse(nested(64)));
    assert_contains(parse_error(nested(65)), "nested less deeply");
}

static void damaged_text_is_read_or_rejected(void **state) {
    (void)state;
    static const struct dt_fold_op ops[] = {{.type = {.bits = 8}}, {.type = {64, true}}};
    const struct dt_fold_function asked = {ops, 2, (const uint16_t[]){0}, 1};
    struct dt_choices choices = dt_choices_seeded(1, 0);
    struct dt_arena arena = {0};
    size_t rejected = 0, read = 0;
    for (int round = 0; round < 30000; round++, dt_arena_reset(&arena)) {
        char *text = dt_arena_text(&arena, module, sizeof module - 1);
        size_t place = dt_draw(&choices, sizeof module - 1);
        text[place] = module[dt_draw(&choices, sizeof module)];
        struct dt_error error;
        const struct dt_ir_module *parsed = dt_ir_parse(text, &arena, &error);
        if (!parsed) {
            rejected++;
            continue;
        }
        struct dt_ir_functions functions = dt_ir_functions(parsed->first, &arena);
        const char *cause = NULL;
        if (functions.count == 0) continue;
        if (dt_mlir_fold_read_output(functions.at[0], &asked, &arena, &cause))
            read++;
        else
            assert_non_null(cause);
        assert_true(dt_mlir_fold_read_case(functions.at[0], &arena, &cause) || cause);
    }
    dt_arena_free(&arena);
    assert_true(rejected > 1000 && read > 1000);
}

static const struct dt_ir_type *type_of(const char *text) {
    return dt_ir_type_read(text, strlen(text), test_arena());
}

static void shaped_types_are_read(void **state) {
    (void)state;
    const struct dt_ir_type *type = type_of("memref<4x?xf16, strided<[?, 2], offset: 7>, 3>");
    assert_memory_equal(type->shape.at, ((int64_t[]){4, DT_NONE}), 16);
    assert_memory_equal(type->strides.at, ((int64_t[]){DT_NONE, 2}), 16);
    assert_int_equal(type->offset, 7);
    assert_int_equal(type->address_space, 3);
    assert_memory_equal(type_of("memref<0x4x5xi8>")->strides.at, ((int64_t[]){20, 5, 1}), 24);
    type = type_of("memref<2x3xi8, affine_map<(d0, d1)[s0] -> (d0 * s0 + d1 * 2 + 5)>>");
    assert_memory_equal(type->strides.at, ((int64_t[]){DT_NONE, 2}), 16);
    assert_int_equal(type->offset, 5);
    assert_int_equal(type_of("vector<[4]xi8>")->shape.at[0], 4 * DT_IR_VSCALE);
    assert_true(type_of("tensor<*xi8>")->is_unranked);
    assert_int_equal(type_of("!llvm.struct<(ptr<3>, array<2 x i64>)>")->fields.count, 2);
    assert_int_equal(type_of("tensor<8x!tt.ptr<f16>, #a.b<{c = 1}>>")->pointee->element.bits, 16);
    assert_int_equal(type_of("!ttg.memdesc<2x8xi8, #a.b, mutable>")->shape.at[1], 8);
    assert_int_equal(type_of("vector<1x1x1x1x1x1x1x1x1xi8>")->container, DT_IR_UNREAD);
    assert_int_equal(type_of("tensor<2xi256>")->container, DT_IR_UNREAD);
}

static void dense_constants_give_their_bits(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int64_t first, last;
    } rows[] = {
        {"dense<-1> : vector<3xi8>", 255, 255},
        {"dense<[[1, 2], [3, -4]]> : vector<2x2xi4>", 1, 12},
        {"dense<[true, false]> : vector<2xi1>", 1, 0},
        {"dense<\"0x01020304\"> : vector<2xi16>", 0x0201, 0x0403},
        {"dense<\"0x02\"> : vector<2xi1>", 0, 1},
        {"dense<[1.500000e+00, -0.000000e+00]> : vector<2xf32>", 0x3fc00000, 0x80000000},
        {"dense<[5.960460e-08, 6.550400e+04]> : vector<2xf16>", 1, 0x7bff},
        {"dense<[0x7FC0, 1.000000e+00]> : vector<2xbf16>", 0x7fc0, 0x3f80},
    };
    struct dt_ir_numbers elements;
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        assert_true(dt_ir_elements(rows[i].text, &elements, test_arena()));
        assert_int_equal(elements.at[0], rows[i].first);
        assert_int_equal(elements.at[elements.count - 1], rows[i].last);
    }
    assert_false(dt_ir_elements("dense<[1, 2, 3]> : vector<2xi8>", &elements, test_arena()));
}

static void affine_maps_evaluate_as_printed(void **state) {
    (void)state;
    struct dt_ir_affine_map map;
    assert_true(dt_ir_affine_map("affine_map<(d0)[s0] -> (-d0 - s0 * 3 - 4, (-d0) floordiv s0, "
                                 "-(d0 ceildiv s0), (d0 - 9) mod s0, d0 mod (s0 - 3))>",
                                 &map, test_arena()));
    const int64_t operands[] = {7, 3}, expected[] = {-20, -3, -3, 1};
    int64_t value;
    for (size_t i = 0; i < DT_COUNT(expected); i++) {
        assert_true(dt_ir_affine_evaluate(map.results.at[i], operands, &value));
        assert_int_equal(value, expected[i]);
    }
    assert_false(dt_ir_affine_evaluate(map.results.at[4], operands, &value));
    assert_false(dt_ir_affine_map("affine_map<(d0) -> (d1)>", &map, test_arena()));
}

static void unknown_passes_run_only_if_named(void **state) {
    (void)state;
    static const struct dt_mlir_pass known[] = {{"cse"}, {"narrow", "widths depth"}, {NULL}};
    static const struct {
        const char *pipeline, *named;
        bool allowed;
    } rows[] = {
        {"builtin.module(cse, func.func(narrow{widths=8,16 depth=2}))", NULL, true},
        {"cse,save{file=a}", NULL, false},
        {"cse,save{file=a}", "save{file=a}", true},
        {"save{file=b}", "save{file=a}", false},
        {"func.func(save)", "cse", false},
        {"narrow{file=a}", NULL, false},
        {"narrow{widths=8 file=a}", NULL, false},
        {"narrow{widths='8 file=a'}", NULL, false},
        {"cse),builtin.module(cse", NULL, false},
        {"cse --output=a", NULL, false},
        {"narrow{widths=8", NULL, false},
    };
    struct dt_error error;
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        struct dt_table named = {0};
        if (rows[i].named) dt_mlir_name_passes(&named, rows[i].named, test_arena());
        if (dt_mlir_pipeline_allowed(rows[i].pipeline, known, &named, &error) != rows[i].allowed)
            fail_msg("%s", rows[i].pipeline);
    }
}

static void a_pipeline_is_wrapped_once(void **state) {
    (void)state;
    assert_string_equal(dt_mlir_pipeline_argument("cse", test_arena()),
                        "--pass-pipeline=builtin.module(cse)");
    assert_string_equal(dt_mlir_pipeline_argument(" builtin.module(cse)", test_arena()),
                        "--pass-pipeline=builtin.module(cse)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_lead_to_their_definitions),
        cmocka_unit_test(a_use_may_precede_its_definition),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(damaged_text_is_read_or_rejected),
        cmocka_unit_test(shaped_types_are_read),
        cmocka_unit_test(dense_constants_give_their_bits),
        cmocka_unit_test(affine_maps_evaluate_as_printed),
        cmocka_unit_test(unknown_passes_run_only_if_named),
        cmocka_unit_test(a_pipeline_is_wrapped_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
