#include "core/families/fold.h"

#include "core/case.h"
#include "core/json.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

#define X8 "{'id':'x','op':'argument','type':'i8'},"
#define XI "{'id':'x','op':'argument','type':'index'},"

static const char *with_ops(const char *ops) {
    return dt_arena_printf(test_arena(), "{'family':'fold','ops':[%s]}", ops);
}

static const char *dumped(json_t *json) {
    char *text = dt_json_dump(json);
    const char *copy = dt_arena_text(test_arena(), text, strlen(text));
    free(text);
    return copy;
}

static void a_case_is_written_as_it_is_read(void **state) {
    (void)state;
    const char *text = test_json(
        "{'family':'fold','passes':'sccp','ops':["
        "{'id':'x0','op':'argument','type':'index'},"
        "{'id':'v1','op':'arith.constant','value':-3,'type':'vector<4xi8>'},"
        "{'id':'v2','op':'arith.addi','flags':['nsw','nuw'],'args':['v1','v1'],"
        "'type':'vector<4xi8>'},"
        "{'id':'v3','op':'arith.addui_extended','args':['v2','v1'],'type':'vector<4xi8>'},"
        "{'id':'v4','op':'affine.apply','expr':['mod',['+',['dim','x0'],-2],['symbol','x0']],"
        "'type':'index'},"
        "{'id':'v5','op':'index.cmp','predicate':'ult','args':['v4','x0'],'type':'i1'},"
        "{'id':'v6','op':'index.bool.constant','value':1,'type':'i1'},"
        "{'op':'func.return','args':['v3#1','v5','v6']}]}");
    json_t *given = json_loads(text, 0, NULL), *written = dt_case_write(test_case(text));
    assert_true(json_equal(given, written));
    json_decref(given);
    json_decref(written);
}

static void the_last_operation_and_canonicalize_are_the_defaults(void **state) {
    (void)state;
    const struct dt_fold_case *fold = (const struct dt_fold_case *)test_case(
        with_ops(X8 "{'op':'arith.constant','value':200,'type':'i8'}"));
    assert_string_equal(fold->passes, "canonicalize");
    assert_int_equal(fold->result_count, 1);
    assert_int_equal(fold->ops[fold->results[0]].constant, 200);
}

static void bad_functions_are_refused_by_name(void **state) {
    (void)state;
    static const struct {
        const char *ops, *error;
    } rows[] = {
        {"", "must be a list of operations"},
        {"{'op':'arith.adi','type':'i8'}", "did you mean \"arith.addi\""},
        {"{'op':'argument','type':'i65'}", "must be i1 to i64"},
        {"{'op':'argument','type':'f32'}", "must be i1 to i64"},
        {"{'op':'argument','type':'vector<1025xi8>'}", "must be i1 to i64"},
        {"{'op':'arith.constant','value':256,'type':'i8'}", "does not fit i8"},
        {"{'op':'arith.constant','value':-129,'type':'i8'}", "does not fit i8"},
        {"{'op':'arith.constant','type':'i8'}", "\"value\" is missing"},
        {"{'op':'ub.poison','type':'i8'},{'op':'argument','type':'i8'}", "must come before"},
        {X8 "{'id':'x','op':'argument','type':'i8'}", "no other operation has"},
        {X8 "{'op':'arith.addi','args':['x','y'],'type':'i8'}", "has the id \"y\""},
        {X8 "{'op':'arith.addi','args':['x'],'type':'i8'}", "must list 2 operands"},
        {X8 "{'op':'arith.addi','args':['x','x'],'type':'i9'}", "operands of its own type"},
        {X8 "{'op':'arith.addi','flags':['exact'],'args':['x','x'],'type':'i8'}", "has a flag"},
        {X8 "{'op':'index.add','args':['x','x'],'type':'i8'}", "works on index only"},
        {X8 "{'op':'arith.cmpi','predicate':'eq','args':['x','x'],'type':'i8'}", "must give an i1"},
        {X8 "{'op':'arith.select','args':['x','x','x'],'type':'i8'}", "as its condition"},
        {X8 "{'op':'arith.trunci','args':['x'],'type':'i8'}", "must narrow"},
        {X8 "{'op':'arith.extsi','args':['x'],'type':'i8'}", "must widen"},
        {X8 "{'op':'arith.extui','args':['x'],'type':'index'}", "does not work on index"},
        {X8 "{'op':'arith.bitcast','args':['x'],'type':'i9'}", "must keep the width"},
        {X8 "{'op':'arith.index_cast','args':['x'],'type':'i64'}", "exactly one side"},
        {X8 "{'op':'func.return','args':['x#1']}", "needs an *_extended operation"},
        {X8 "{'op':'func.return','args':['x']},{'op':'ub.poison','type':'i8'}", "it follows"},
        {X8 "{'op':'affine.apply','expr':['dim','x'],'type':'index'}", "works on index only"},
        {XI "{'op':'affine.apply','expr':['*',['dim','x'],['dim','x']],'type':'index'}",
         "a dimension on both sides"},
        {XI "{'op':'affine.apply','expr':['mod',3,['dim','x']],'type':'index'}",
         "divides by a dimension"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        assert_contains(test_case_error(with_ops(rows[i].ops)), rows[i].error);
}

static const char *repeated(const char *op, size_t count) {
    const char *ops = op;
    for (size_t i = 1; i < count; i++)
        ops = dt_arena_printf(test_arena(), "%s,%s", ops, op);
    return with_ops(ops);
}

static void limits_hold_on_both_sides(void **state) {
    (void)state;
    static const char poison[] = "{'op':'ub.poison','type':'i8'}";
    static const char argument[] = "{'op':'argument','type':'i8'}";
    test_case(repeated(poison, 256));
    assert_contains(test_case_error(repeated(poison, 257)), "more than 256 operations");
    test_case(repeated(argument, 16));
    assert_contains(test_case_error(repeated(argument, 17)), "more than 16 arguments");
}

static bool read_expression(const char *text, struct dt_fold_expression *expression,
                            struct dt_error *error) {
    json_t *json = json_loads(test_json(text), 0, NULL);
    const bool was_read = dt_fold_expression_read(json, expression, test_arena(), error);
    json_decref(json);
    return was_read;
}

static void an_expression_is_one_scalar_with_no_unknown(void **state) {
    (void)state;
    struct dt_fold_expression expression;
    struct dt_error error;
    assert_true(read_expression("{'ops':[{'op':'arith.constant','value':64,'type':'i32'}]}",
                                &expression, &error));
    assert_contains(dumped(dt_fold_expression_write(&expression)), "\"value\":64");
    assert_false(read_expression("{'ops':[{'op':'argument','type':'i32'}]}", &expression, &error));
    assert_contains(error.text, "takes no argument");
    assert_false(
        read_expression("{'ops':[{'op':'ub.poison','type':'vector<2xi8>'}]}", &expression, &error));
    assert_contains(error.text, "one scalar");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_is_written_as_it_is_read),
        cmocka_unit_test(the_last_operation_and_canonicalize_are_the_defaults),
        cmocka_unit_test(bad_functions_are_refused_by_name),
        cmocka_unit_test(limits_hold_on_both_sides),
        cmocka_unit_test(an_expression_is_one_scalar_with_no_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
