#include "fuzz/generators/fold/edit.h"

#include "oracle/reference/fold_assignments.h"

#include <string.h>

struct dt_fold_op dt_fold_pair(const struct dt_fold_case *fold, enum dt_fold_code code,
                               enum dt_fold_predicate predicate, uint16_t left, uint16_t right) {
    struct dt_fold_op op = {(uint8_t)code, .predicate = (uint8_t)predicate,
                            .type = fold->ops[left].type, .operands = {left, right}};
    if (code == DT_FOLD_CMP) op.type = (struct dt_fold_type){.bits = 1, .lanes = op.type.lanes};
    return op;
}

struct dt_fold_op dt_fold_second(const struct dt_fold_case *fold, uint16_t first) {
    struct dt_fold_op op = {DT_FOLD_SECOND, .type = fold->ops[first].type, .operands = {first}};
    if (fold->ops[first].code == DT_FOLD_ADDU_EXTENDED)
        op.type = (struct dt_fold_type){.bits = 1, .lanes = op.type.lanes};
    return op;
}

enum dt_fold_code dt_fold_cast_between(struct dt_fold_type from, struct dt_fold_type to,
                                       bool is_signed) {
    if (from.is_index != to.is_index) return is_signed ? DT_FOLD_INDEX_CASTS : DT_FOLD_INDEX_CASTU;
    if (from.bits == to.bits) return DT_FOLD_BITCAST;
    if (from.bits > to.bits) return DT_FOLD_TRUNC;
    return is_signed ? DT_FOLD_EXTS : DT_FOLD_EXTU;
}

/* The operations that are needed, each after its operands. */
struct order {
    size_t count;
    uint16_t at[DT_FOLD_MAX_CASE_OPS];
    bool is_listed[DT_FOLD_MAX_CASE_OPS];
};

static void list(const struct dt_fold_op *ops, uint16_t at, struct order *order) {
    if (order->is_listed[at]) return;
    order->is_listed[at] = true;
    for (size_t i = 0; i < dt_fold_kinds[ops[at].code].operand_count; i++)
        list(ops, ops[at].operands[i], order);
    order->at[order->count++] = at;
}

void dt_fold_tidy(struct dt_fold_case *fold) {
    struct dt_fold_op old[DT_FOLD_MAX_CASE_OPS];
    uint16_t places[DT_FOLD_MAX_CASE_OPS];
    struct order order = {0};
    memcpy(old, fold->ops, fold->count * sizeof *old);
    memset(fold->ops, 0, fold->count * sizeof *old); /* so that equal cases have equal bytes */
    for (size_t i = 0; i < fold->result_count; i++)
        list(old, fold->results[i], &order);
    fold->count = 0;
    for (size_t i = 0; i < order.count; i++)
        if (old[order.at[i]].code == DT_FOLD_ARGUMENT)
            places[order.at[i]] = dt_fold_append(fold, old[order.at[i]]);
    for (size_t i = 0; i < order.count; i++) {
        struct dt_fold_op op = old[order.at[i]];
        for (size_t k = 0; k < dt_fold_kinds[op.code].operand_count; k++)
            op.operands[k] = places[op.operands[k]];
        if (op.code != DT_FOLD_ARGUMENT) places[order.at[i]] = dt_fold_append(fold, op);
    }
    for (size_t i = 0; i < fold->result_count; i++)
        fold->results[i] = places[fold->results[i]];
}

enum { LEAST_SIGNED, GREATEST_SIGNED, LEAST_UNSIGNED, GREATEST_UNSIGNED };

static void widen(struct dt_fold_extremes *extremes, uint64_t bits, unsigned width) {
    const uint64_t sign = UINT64_C(1) << (width - 1); /* flipping it makes signed order unsigned */
    uint64_t *known = extremes->bits;
    if (!extremes->has_value) *extremes = (struct dt_fold_extremes){true, {bits, bits, bits, bits}};
    if ((bits ^ sign) < (known[LEAST_SIGNED] ^ sign)) known[LEAST_SIGNED] = bits;
    if ((bits ^ sign) > (known[GREATEST_SIGNED] ^ sign)) known[GREATEST_SIGNED] = bits;
    known[LEAST_UNSIGNED] = DT_MIN(known[LEAST_UNSIGNED], bits);
    known[GREATEST_UNSIGNED] = DT_MAX(known[GREATEST_UNSIGNED], bits);
}

void dt_fold_find_extremes(const struct dt_fold_case *fold, struct dt_fold_extremes *extremes) {
    const struct dt_fold_function function = dt_fold_case_function(fold);
    struct dt_fold_value values[DT_FOLD_MAX_CASE_OPS];
    struct dt_fold_assignments assignments;
    memset(extremes, 0, fold->count * sizeof *extremes);
    dt_fold_assignments_start(&assignments, &function, &function, false);
    while (dt_fold_assignments_next(&assignments, values)) {
        if (dt_fold_evaluate(&function, values).ending != DT_FOLD_DEFINED) continue;
        for (size_t at = 0; at < fold->count; at++)
            if (!values[at].is_poison)
                widen(&extremes[at], values[at].bits, fold->ops[at].type.bits);
    }
}

uint16_t dt_fold_append_probe(struct dt_fold_case *fold, uint16_t value,
                              const struct dt_fold_extremes *extremes, size_t probe) {
    static const enum dt_fold_predicate beyond[DT_FOLD_PROBE_COUNT] = {
        [LEAST_SIGNED] = DT_FOLD_SGT,
        [GREATEST_SIGNED] = DT_FOLD_SLT,
        [LEAST_UNSIGNED] = DT_FOLD_UGT,
        [GREATEST_UNSIGNED] = DT_FOLD_ULT,
    };
    const uint16_t bound =
        dt_fold_append(fold, dt_fold_constant(fold->ops[value].type, extremes->bits[probe]));
    return dt_fold_append(fold, dt_fold_pair(fold, DT_FOLD_CMP, beyond[probe], value, bound));
}

uint16_t dt_fold_probed(const struct dt_fold_case *fold, uint16_t at) {
    const struct dt_fold_op *op = &fold->ops[at];
    if (op->code != DT_FOLD_CMP || fold->ops[op->operands[1]].code != DT_FOLD_CONSTANT) return at;
    return dt_fold_kinds[fold->ops[op->operands[0]].code].operand_count > 0 ? op->operands[0] : at;
}
