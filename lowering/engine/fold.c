/* Folds a function from its leaves up. It does the same whatever passes a case names. */
#include "lowering/engine/fold.h"

#include "lowering/engine/fold/affine.h"
#include "lowering/engine/fold/arithmetic.h"
#include "lowering/engine/fold/identities.h"
#include "lowering/engine/fold/ranges.h"

static bool within_reach(int32_t steps) {
    return steps < DT_ENGINE_FOLD_DEPTH;
}

static int64_t truncate_to(int64_t number, unsigned to_bits) {
    return dt_wrapped(number, to_bits);
}

static int64_t zero_extend(int64_t number, unsigned from_bits) {
    return (int64_t)dt_as_unsigned(number, from_bits);
}

static bool survives_round_trip(unsigned bits, unsigned middle_bits) {
    return middle_bits >= bits;
}

/* In i1, true is -1. */
static bool is_plus_one(int64_t number, unsigned bits) {
    (void)bits;
    return number == 1;
}

static dt_wide quotient_coefficient(int64_t in_dividend, int64_t modulus) {
    return (dt_wide)in_dividend - modulus;
}

static const struct dt_fold_rules right_rules = {
    .within_reach = within_reach,
    .evaluate = dt_fold_evaluate_constants,
    .truncate = truncate_to,
    .zero_extend = zero_extend,
    .survives_round_trip = survives_round_trip,
    .merged_sum_flags = dt_flags_that_hold,
    .merged_product_flags = dt_flags_that_hold,
    .is_plus_one = is_plus_one,
    .expand_floor_division = dt_fold_expand_floor_division,
    .shifted_range = dt_fold_shifted_range,
    .narrowing = dt_fold_narrowing,
    .quotient_coefficient = quotient_coefficient,
};

/* What became of one operation of the input. */
struct folded {
    dt_value value;           /* for an affine term, its unchanged copy */
    int32_t steps;            /* to its furthest leaf */
    const struct dt_sum *sum; /* of an affine term */
};

/* Terms and second results are parts of an operation, not steps of their own. */
static int32_t steps_to_leaf(const struct dt_fold_op *op, const struct folded *done) {
    const size_t operand_count = dt_fold_kinds[op->code].operand_count;
    int32_t steps = 0;
    for (size_t i = 0; i < operand_count; i++)
        steps = DT_MAX(steps, done[op->operands[i]].steps);
    return steps + (operand_count > 0 && !dt_fold_is_term(op) && op->code != DT_FOLD_SECOND);
}

static struct dt_fold_op on_folded_operands(struct dt_fold_op op, const struct folded *done) {
    for (size_t i = 0; i < dt_fold_kinds[op.code].operand_count; i++)
        op.operands[i] = (uint16_t)done[op.operands[i]].value;
    return op;
}

static const struct dt_sum *flatten(struct dt_folder *folder, const struct dt_fold_op *term,
                                    const struct folded *done) {
    const struct dt_fold_op leaf = on_folded_operands(*term, done);
    const struct dt_sum sum = term->code < DT_FOLD_TERM_ADD
                                  ? dt_flatten_leaf(folder, &leaf)
                                  : dt_flatten_pair(folder, term->code, done[term->operands[0]].sum,
                                                    done[term->operands[1]].sum);
    return dt_arena_copy(folder->arena, &sum, sizeof sum);
}

/* DT_NO_VALUE keeps the operation as it is. */
static dt_value simplify(struct dt_folder *folder, const struct dt_fold_op *ops, size_t at,
                         const struct folded *done) {
    const struct dt_fold_op op = on_folded_operands(ops[at], done);
    const uint16_t first = ops[at].operands[0];
    if (dt_fold_kinds[op.code].form == DT_FOLD_FORM_LEAF || dt_fold_is_term(&op))
        return DT_NO_VALUE;
    if (op.code == DT_FOLD_APPLY) return dt_apply_sum(folder, done[first].sum);
    if (op.code == DT_FOLD_SECOND)
        return dt_fold_second_result(folder, on_folded_operands(ops[first], done), op.type);
    if (dt_fold_is_extended(&op))
        return dt_emit_binary(folder, op.code == DT_FOLD_ADDU_EXTENDED ? DT_FOLD_ADD : DT_FOLD_MUL,
                              op.operands[0], op.operands[1]);
    return dt_fold_emit(folder, op);
}

static const struct folded *fold_function(struct dt_folder *folder,
                                          const struct dt_fold_function *function) {
    struct folded *done = DT_NEW(folder->arena, struct folded, function->count);
    for (size_t at = 0; at < function->count; at++) {
        const struct dt_fold_op *op = &function->ops[at];
        struct folded *folded = &done[at];
        folded->steps = steps_to_leaf(op, done);
        if (dt_fold_is_term(op)) folded->sum = flatten(folder, op, done);
        folded->value = folder->rules->within_reach(folded->steps)
                            ? simplify(folder, function->ops, at, done)
                            : DT_NO_VALUE;
        if (folded->value == DT_NO_VALUE)
            folded->value = dt_fold_append(folder, on_folded_operands(*op, done));
    }
    return done;
}

/* The arguments, and the operations that `results` depend on. It renumbers `results`. */
static struct dt_fold_function live_part(const struct dt_folder *folder, uint16_t *results,
                                         size_t result_count) {
    const size_t node_count = folder->nodes.count;
    bool *is_live = DT_NEW(folder->arena, bool, node_count);
    for (size_t i = 0; i < result_count; i++)
        is_live[results[i]] = true;
    for (size_t at = node_count; at-- > 0;) {
        const struct dt_fold_op *op = &folder->nodes.at[at].op;
        for (size_t i = 0; is_live[at] && i < dt_fold_kinds[op->code].operand_count; i++)
            is_live[op->operands[i]] = true;
    }

    uint16_t *places = DT_NEW(folder->arena, uint16_t, node_count);
    struct dt_fold_op *ops = dt_arena_take(folder->arena, node_count * sizeof *ops);
    size_t count = 0;
    for (size_t at = 0; at < node_count; at++) {
        struct dt_fold_op op = folder->nodes.at[at].op;
        if (!is_live[at] && op.code != DT_FOLD_ARGUMENT) continue;
        for (size_t i = 0; i < dt_fold_kinds[op.code].operand_count; i++)
            op.operands[i] = places[op.operands[i]];
        places[at] = (uint16_t)count;
        ops[count++] = op;
    }
    for (size_t i = 0; i < result_count; i++)
        results[i] = places[results[i]];
    return (struct dt_fold_function){ops, count, results, result_count};
}

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    const struct dt_fold_function input = dt_fold_case_function((const struct dt_fold_case *)any);
    struct dt_folder folder = {.rules = book->of[DT_FAMILY_fold], .arena = arena};
    const struct folded *done = fold_function(&folder, &input);
    uint16_t *results = DT_NEW(arena, uint16_t, input.result_count);
    for (size_t i = 0; i < input.result_count; i++)
        results[i] = (uint16_t)done[input.results[i]].value;
    const struct dt_fold_function output = live_part(&folder, results, input.result_count);
    return dt_lowered(dt_arena_copy(arena, &output, sizeof output));
}

bool dt_fold_to_constant(const struct dt_rulebook *book,
                         const struct dt_fold_expression *expression, struct dt_arena *arena,
                         int64_t *value) {
    const struct dt_fold_function input = dt_fold_expression_function(expression);
    struct dt_folder folder = {.rules = book->of[DT_FAMILY_fold], .arena = arena};
    const dt_value result = fold_function(&folder, &input)[expression->result].value;
    if (!dt_is_constant(&folder, result)) return false;
    *value = dt_number_of(&folder, result);
    return true;
}

const struct dt_engine dt_fold_engine = {
    .rules = &right_rules,
    .rules_bytes = sizeof right_rules,
    .lower = lower,
};
