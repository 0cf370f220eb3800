/* What makes one case simpler than another. Hits of one bug should shrink to one case, so the order
 * prefers the usual to the small: i8 is lighter than i1, whose only values are special. */
#include "fuzz/generators/fold/edit.h"
#include "fuzz/generators/fold/parts.h"
#include "fuzz/generators/fold/passes.h"

#include <string.h>

enum {
    PASS = 1 << 22,      /* more than any function */
    PASS_RANK = 1 << 14, /* more than a probe */
    OPERATION = 4096,
    STAND_IN = 3840, /* an operation that the shrinker puts in the place of others */
    SYMBOLIC_DIVISOR = 2048,
    RESULT = 1024,
    CONSTANT = 768,
    ARGUMENT = 512,
    ORNAMENT = 256, /* a flag, lanes, the index dialect, a symbol, a second result */
};

static uint64_t type_weight(struct dt_fold_type type) {
    const bool is_usual = type.bits >= 8 && (type.bits & (type.bits - 1)) == 0;
    return (type.lanes != 0 ? ORNAMENT : 0u) + (is_usual ? 0u : 128u) + type.bits +
           (type.is_index ? 16u : 0u);
}

/* By the bits of its magnitude, so that a constant takes few rounds to settle. */
static uint64_t constant_weight(const struct dt_fold_op *op) {
    const int64_t value = dt_fold_signed(op->constant, op->type.bits);
    const uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (magnitude == 0) return 0;
    const bool is_round = (magnitude & (magnitude - 1)) == 0 || (magnitude & (magnitude + 1)) == 0;
    return (64u - (unsigned)__builtin_clzll(magnitude)) * 2 + (value < 0) + (is_round ? 0u : 4u);
}

static uint64_t op_weight(const struct dt_fold_case *fold, const struct dt_fold_op *op) {
    switch (op->code) {
    case DT_FOLD_ARGUMENT: return ARGUMENT;
    case DT_FOLD_CONSTANT: return CONSTANT + constant_weight(op);
    case DT_FOLD_TERM_CONSTANT: return constant_weight(op);
    case DT_FOLD_TERM_DIM: return 0;
    case DT_FOLD_TERM_SYMBOL: return ORNAMENT;
    case DT_FOLD_ADDU_EXTENDED:
    case DT_FOLD_MULU_EXTENDED:
    case DT_FOLD_MULS_EXTENDED: return OPERATION + ORNAMENT;
    case DT_FOLD_SECOND: return RESULT;
    case DT_FOLD_EXTU:
    case DT_FOLD_EXTS:
    case DT_FOLD_MINU:
    case DT_FOLD_MINS: return STAND_IN;
    default: break;
    }
    const bool divides_by_symbol = op->code >= DT_FOLD_TERM_FLOORDIV &&
                                   fold->ops[op->operands[1]].code != DT_FOLD_TERM_CONSTANT;
    return OPERATION + (divides_by_symbol ? SYMBOLIC_DIVISOR : 0u);
}

/* Most passes also fold, and several share one range analysis. Such a bug is shown on the pass that
 * does nothing else. */
static uint64_t pass_rank(const char *passes) {
    if (strcmp(passes, DT_FOLD_USUAL_PASSES) == 0) return 0;
    return strcmp(passes, DT_FOLD_RANGE_PASS) == 0 ? 1 : 2;
}

uint64_t dt_fold_weight(const struct dt_case *any) {
    const struct dt_fold_case *fold = (const struct dt_fold_case *)any;
    uint64_t weight = PASS_RANK * pass_rank(fold->passes) + RESULT * fold->result_count;
    for (const char *pass = fold->passes; *(pass += dt_fold_pass_length(pass)) != '\0'; pass++)
        weight += PASS;
    /* A term counts as often as it is written. */
    uint64_t trees[DT_FOLD_MAX_CASE_OPS];
    for (size_t at = 0; at < fold->count; at++) {
        const struct dt_fold_op *op = &fold->ops[at];
        trees[at] = op_weight(fold, op);
        if (op->code >= DT_FOLD_TERM_ADD)
            trees[at] += trees[op->operands[0]] + trees[op->operands[1]];
        if (op->code == DT_FOLD_APPLY) trees[at] += trees[op->operands[0]];
        if (dt_fold_is_term(op)) continue;
        weight += trees[at] + type_weight(op->type) +
                  ORNAMENT * ((uint64_t)__builtin_popcount(op->flags) + op->in_index_dialect);
    }
    /* A probe only shows the fault of the value under it, so it is the lightest way to do that. */
    const uint16_t result = fold->results[0];
    if (dt_fold_probed(fold, result) != result) weight -= OPERATION - RESULT;
    return weight;
}
