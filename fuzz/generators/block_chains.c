#include "fuzz/generators/block_chains.h"

#include "lowering/engine/engine.h"
#include "oracle/reference/fold.h"

enum { MAX_DEPTH = DT_ENGINE_FOLD_DEPTH - 1, OP_WEIGHT = 4096, BIT_WEIGHT = 16 };

/* A chain is built backwards: an operation is drawn, then the operand that makes it give `bits`. */
struct chain {
    struct dt_choices *choices;
    struct dt_fold_expression *expression;
};

static uint64_t cut(uint64_t bits, struct dt_fold_type type) {
    return bits & dt_fold_mask(type.bits);
}

static uint64_t sign_extended(uint64_t bits, struct dt_fold_type type) {
    return (uint64_t)dt_fold_signed(bits, type.bits);
}

static uint16_t append(const struct chain *chain, struct dt_fold_op op) {
    chain->expression->ops[chain->expression->count] = op;
    return chain->expression->count++;
}

static uint16_t constant(const struct chain *chain, struct dt_fold_type type, uint64_t bits) {
    return append(chain, (struct dt_fold_op){
                             .code = DT_FOLD_CONSTANT, .type = type, .constant = cut(bits, type)});
}

static struct dt_fold_type draw_type(struct dt_choices *choices) {
    static const uint8_t widths[] = {64, 32, 32, 16, 8};
    return dt_chance(choices, 1, 6) ? dt_fold_index() : dt_fold_int(DT_PICK(choices, widths));
}

static uint16_t build(const struct chain *chain, struct dt_fold_type type, uint64_t bits,
                      int depth);

/* Where no cast from the type drawn can give `bits`, the chain is one shorter. */
static uint16_t build_cast(const struct chain *chain, struct dt_fold_type type, uint64_t bits,
                           int depth) {
    const struct dt_fold_type from = draw_type(chain->choices);
    const bool is_signed = dt_chance(chain->choices, 1, 2);
    const uint64_t widened = is_signed ? sign_extended(bits, from) : cut(bits, from);
    if (cut(widened, type) != bits || (from.bits == type.bits && from.is_index == type.is_index))
        return build(chain, type, bits, depth - 1);
    enum dt_fold_code code = is_signed ? DT_FOLD_EXTS : DT_FOLD_EXTU;
    if (from.bits > type.bits) {
        code = DT_FOLD_TRUNC;
        bits |= dt_draw(chain->choices, 3) << type.bits;
    }
    if (from.is_index || type.is_index)
        code = is_signed ? DT_FOLD_INDEX_CASTS : DT_FOLD_INDEX_CASTU;
    const uint16_t operand = build(chain, from, cut(bits, from), depth - 1);
    return append(chain,
                  (struct dt_fold_op){.code = (uint8_t)code, .type = type, .operands = {operand}});
}

static uint16_t build_binary(const struct chain *chain, struct dt_fold_type type, uint64_t bits,
                             int depth) {
    static const uint8_t codes[] = {DT_FOLD_ADD, DT_FOLD_SUB,  DT_FOLD_MUL, DT_FOLD_SHL,
                                    DT_FOLD_XOR, DT_FOLD_DIVU, DT_FOLD_MINU};
    const uint8_t code = DT_PICK(chain->choices, codes);
    uint64_t right = dt_draw(chain->choices, 8), left = 0;
    switch (code) {
    case DT_FOLD_ADD: left = bits - right; break;
    case DT_FOLD_SUB: left = bits + right; break;
    case DT_FOLD_XOR: left = bits ^ right; break;
    case DT_FOLD_MUL:
        if (right == 0 || bits % right != 0) right = 1;
        left = bits / right;
        break;
    case DT_FOLD_SHL:
        if (bits >> right << right != bits) right = 0;
        left = bits >> right;
        break;
    case DT_FOLD_DIVU:
        if (right == 0 || bits > cut(UINT64_MAX, type) / right) right = 1;
        left = bits * right;
        break;
    default:
        left = bits;
        right = DT_MAX(bits, cut(bits + right, type));
        break;
    }
    const uint16_t first = build(chain, type, cut(left, type), depth - 1);
    const uint16_t second = constant(chain, type, right);
    const bool commutes = code != DT_FOLD_SUB && code != DT_FOLD_SHL && code != DT_FOLD_DIVU;
    const bool swaps = commutes && dt_chance(chain->choices, 1, 2);
    return append(
        chain, (struct dt_fold_op){.code = code,
                                   .type = type,
                                   .operands = {swaps ? second : first, swaps ? first : second}});
}

static uint16_t build(const struct chain *chain, struct dt_fold_type type, uint64_t bits,
                      int depth) {
    if (depth == 0) return constant(chain, type, bits);
    return dt_chance(chain->choices, 1, 3) ? build_binary(chain, type, bits, depth)
                                           : build_cast(chain, type, bits, depth);
}

void dt_draw_chain(struct dt_choices *choices, int64_t value,
                   struct dt_fold_expression *expression) {
    const struct chain chain = {choices, expression};
    struct dt_fold_type type = draw_type(choices);
    if (sign_extended((uint64_t)value, type) != (uint64_t)value) type = dt_fold_int(64);
    const int depth = (int)dt_between(choices, 1, MAX_DEPTH);
    expression->count = 0;
    expression->result = build(&chain, type, cut((uint64_t)value, type), depth);
}

/* Chains 0 and 1 are those of the shape, 2 and 3 those of the strides. */
enum { CHAIN_COUNT = 4 };

static const struct dt_fold_expression *chain_of(const struct dt_block_case *block, size_t which) {
    return &(which < 2 ? block->shape_expressions : block->stride_expressions)[which % 2];
}

static struct dt_fold_expression *candidate_chain(struct dt_candidates *candidates, size_t which) {
    return (struct dt_fold_expression *)chain_of(dt_candidate(candidates), which);
}

/* Takes out the operations that the result does not depend on. */
static void prune(struct dt_fold_expression *expression) {
    bool is_used[DT_FOLD_MAX_EXPRESSION_OPS] = {false};
    uint16_t moved_to[DT_FOLD_MAX_EXPRESSION_OPS] = {0}, kept = 0;
    is_used[expression->result] = true;
    for (size_t i = expression->count; i-- > 0;) {
        const struct dt_fold_op *op = &expression->ops[i];
        for (size_t k = 0; is_used[i] && k < dt_fold_kinds[op->code].operand_count; k++)
            is_used[op->operands[k]] = true;
    }
    for (size_t i = 0; i < expression->count; i++) {
        if (!is_used[i]) continue;
        struct dt_fold_op op = expression->ops[i];
        for (size_t k = 0; k < dt_fold_kinds[op.code].operand_count; k++)
            op.operands[k] = moved_to[op.operands[k]];
        moved_to[i] = kept;
        expression->ops[kept++] = op;
    }
    expression->count = kept;
    expression->result = moved_to[expression->result];
}

/* The chain ends at this operation; the operation becomes its value; a constant is halved. */
static void simplify_op(const struct dt_fold_expression *chain, size_t which, uint16_t at,
                        struct dt_candidates *candidates) {
    const struct dt_fold_op *op = &chain->ops[at];
    struct dt_fold_expression head = *chain;
    head.result = at;
    int64_t value = 0;
    if (dt_fold_is_term(op) || dt_fold_is_extended(op) || op->type.lanes != 0) return;
    prune(&head);
    *candidate_chain(candidates, which) = head;
    if (!dt_fold_expression_value(&head, &value)) return;
    struct dt_fold_expression *edited = candidate_chain(candidates, which);
    const uint64_t bits = cut((uint64_t)value, op->type);
    edited->ops[at] =
        (struct dt_fold_op){.code = DT_FOLD_CONSTANT,
                            .type = op->type,
                            .constant = op->code == DT_FOLD_CONSTANT ? bits / 2 : bits};
    prune(edited);
}

void dt_simplify_chains(const struct dt_case *any, const struct dt_family_scope *scope,
                        struct dt_candidates *candidates) {
    (void)scope;
    const struct dt_block_case *block = (const struct dt_block_case *)any;
    for (size_t which = 0; which < CHAIN_COUNT; which++) {
        const struct dt_fold_expression *chain = chain_of(block, which);
        int64_t value = 0;
        if (chain->count != 0 && dt_fold_expression_value(chain, &value) &&
            value >= (which < 2 ? 0 : -DT_MAX_NUMBER) && value <= DT_MAX_NUMBER) {
            struct dt_window *window = &((struct dt_block_case *)dt_candidate(candidates))->window;
            (which < 2 ? window->shape.at : window->strides.at)[dt_block_entry(block, which % 2)] =
                value;
        }
        for (uint16_t at = 0; at < chain->count; at++)
            simplify_op(chain, which, at, candidates);
    }
}

uint64_t dt_weigh_chains(const struct dt_case *any) {
    uint64_t weight = 0;
    for (size_t which = 0; which < CHAIN_COUNT; which++) {
        const struct dt_fold_expression *chain = chain_of((const struct dt_block_case *)any, which);
        for (size_t i = 0; i < chain->count; i++) {
            weight += OP_WEIGHT;
            for (uint64_t bits = chain->ops[i].constant; bits != 0; bits >>= 1)
                weight += BIT_WEIGHT;
        }
    }
    return weight;
}
