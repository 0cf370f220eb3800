#include "lowering/engine/fold.h"
#include "lowering/faults/faults.h"
#include "tests/support/support.h"

#define UNKNOWN(id, type) "{'id':'" #id "','op':'argument','type':'" #type "'},"
#define CONSTANT(id, type, value) \
    "{'id':'" #id "','op':'arith.constant','type':'" #type "','value':" #value "},"
#define CAST(id, name, type, a) \
    "{'id':'" #id "','op':'arith." #name "','type':'" #type "','args':['" #a "']},"
#define BINARY(id, name, type, a, b) \
    "{'id':'" #id "','op':'arith." #name "','type':'" #type "','args':['" #a "','" #b "']},"
#define OF_CONSTANTS(name, type, left, right) \
    CONSTANT(a, type, left) CONSTANT(b, type, right) BINARY(r, name, type, a, b)

static const struct dt_fold_case *fold_case(const char *ops, const char *result) {
    return (const struct dt_fold_case *)test_case(dt_arena_printf(
        test_arena(), "{'family':'fold','ops':[%s{'op':'func.return','args':['%s']}]}", ops,
        result));
}

/* A value in prefix form, with x for an argument. */
static const char *spelt(const struct dt_fold_op *ops, size_t at) {
    const struct dt_fold_op *op = &ops[at];
    if (op->code == DT_FOLD_ARGUMENT) return at == 0 ? "x" : "y";
    if (op->code == DT_FOLD_CONSTANT)
        return dt_arena_printf(test_arena(), "%" PRId64, dt_fold_printed(op->constant, op->type));
    const char *text = dt_fold_op_name(op);
    for (size_t i = 0; i < dt_fold_kinds[op->code].operand_count; i++)
        text = dt_arena_printf(test_arena(), "%s %s", text, spelt(ops, op->operands[i]));
    return text;
}

static void known_answers_come_out(void **state) {
    (void)state;
    static const struct {
        const char *ops, *result, *folded;
    } rows[] = {
        {OF_CONSTANTS(mulsi_extended, i8, 57, -13), "r", "27"},
        {OF_CONSTANTS(mulsi_extended, i8, 57, -13), "r#1", "-3"},
        {OF_CONSTANTS(mului_extended, i8, 57, 133), "r", "-99"},
        {OF_CONSTANTS(mului_extended, i8, 57, 133), "r#1", "29"},
        {OF_CONSTANTS(addui_extended, i32, 4294967295, 1), "r", "0"},
        {OF_CONSTANTS(addui_extended, i32, 4294967295, 1), "r#1", "1"},
        {OF_CONSTANTS(shli, i8, 5, 3), "r", "40"},
        {OF_CONSTANTS(shrui, i8, 160, 3), "r", "20"},
        {OF_CONSTANTS(shrsi, i8, 160, 3), "r", "-12"},
        {OF_CONSTANTS(ceildivsi, i8, 7, -2), "r", "-3"},
        {OF_CONSTANTS(floordivsi, i8, 5, -2), "r", "-3"},
        {OF_CONSTANTS(ceildivui, i16, 6, -2), "r", "1"},
        {OF_CONSTANTS(remui, i16, 6, -2), "r", "6"},
        {OF_CONSTANTS(remsi, i16, 6, -2), "r", "0"},
        {OF_CONSTANTS(divui, i8, 5, 0), "r", "arith.divui 5 0"},
        {OF_CONSTANTS(divsi, i8, -128, -1), "r", "arith.divsi -128 -1"},
        {OF_CONSTANTS(shli, i8, 1, 8), "r", "arith.shli 1 8"},
        {UNKNOWN(x, index) CONSTANT(a, index, 17) CONSTANT(b, index, 42)
             BINARY(d, subi, index, a, x) BINARY(r, addi, index, b, d),
         "r", "arith.subi 59 x"},
        {UNKNOWN(x, i32) CONSTANT(a, i32, -3) CONSTANT(b, i32, 7) BINARY(m, muli, i32, x, a)
             BINARY(r, muli, i32, m, b),
         "r", "arith.muli x -21"},
        {UNKNOWN(x, index) UNKNOWN(y, index) BINARY(s, addi, index, x, y)
             BINARY(r, subi, index, s, y),
         "r", "x"},
        {UNKNOWN(x, i8) CONSTANT(k, i8, 127) BINARY(r, maxsi, i8, x, k), "r", "127"},
        {UNKNOWN(x, i8) CONSTANT(k, i8, -128) BINARY(r, maxsi, i8, x, k), "r", "x"},
        {UNKNOWN(x, i8) CONSTANT(k, i8, 0) BINARY(r, addi, i8, k, x), "r", "x"},
        {UNKNOWN(x, i8) CAST(e, extsi, i64, x) CAST(r, trunci, i32, e), "r", "arith.extsi x"},
    };
    struct dt_target *engine = test_target("engine");
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_fold_function *program =
            test_lower(engine, &fold_case(rows[i].ops, rows[i].result)->head).program;
        assert_string_equal(spelt(program->ops, program->results[0]), rows[i].folded);
    }
}

/* What another engine is told of the value r; DT_NONE for "unknown". `fault` may be NULL. */
static int64_t constant_of(const char *ops, const char *fault) {
    const struct dt_fold_case *fold = fold_case(ops, "r");
    struct dt_fold_expression expression = {(uint16_t)fold->count, fold->results[0]};
    for (size_t i = 0; i < fold->count; i++)
        expression.ops[i] = fold->ops[i];
    void *rules = dt_arena_copy(test_arena(), dt_fold_engine.rules, dt_fold_engine.rules_bytes);
    struct dt_error error;
    if (fault != NULL) dt_fault_named(fault, &error)->plant(rules);
    const struct dt_rulebook book = {.of = {[DT_FAMILY_fold] = rules}};
    int64_t value = 0;
    return dt_fold_to_constant(&book, &expression, test_arena(), &value) ? value : DT_NONE;
}

static void past_bugs_reach_other_engines(void **state) {
    (void)state;
    static const struct {
        const char *fault, *ops;
        int64_t wrong, right;
    } rows[] = {
        {"fold-01", CONSTANT(k, i64, 4294967312) CAST(r, trunci, i32, k), 4294967312, 16},
        {"fold-02", CONSTANT(k, i8, 200) CAST(r, extui, i32, k), -56, 200},
        {"fold-03", OF_CONSTANTS(addi, i32, 2, 3), DT_NONE, 5},
        {"fold-04", CONSTANT(k, i32, 16) CAST(e, extsi, i64, k) CAST(r, trunci, i32, e), DT_NONE,
         16},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        assert_int_equal(constant_of(rows[i].ops, rows[i].fault), rows[i].wrong);
        assert_int_equal(constant_of(rows[i].ops, NULL), rows[i].right);
    }
}

#define DOUBLED(id, half) BINARY(id, addi, i32, half, half)
#define SIX_STEPS       \
    CONSTANT(a, i32, 1) \
    DOUBLED(b, a) DOUBLED(c, b) DOUBLED(d, c) DOUBLED(e, d) DOUBLED(f, e) DOUBLED(g, f)

static void folding_stops_at_eight_steps(void **state) {
    (void)state;
    assert_int_equal(constant_of(SIX_STEPS DOUBLED(r, g), NULL), 128);
    assert_int_equal(constant_of(SIX_STEPS DOUBLED(h, g) DOUBLED(r, h), NULL), DT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers_come_out),
        cmocka_unit_test(past_bugs_reach_other_engines),
        cmocka_unit_test(folding_stops_at_eight_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
