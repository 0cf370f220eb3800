#include "lowering/engine/block_amount.h"

#include "lowering/engine/fold.h"

enum { SCALING_OPS = 7 }; /* a cast, and three operations with a constant each */

struct dt_block_amount dt_block_amount_of(const struct dt_rulebook *book,
                                          const struct dt_ints *list,
                                          const struct dt_ints *divisors, size_t entry,
                                          const struct dt_fold_expression *expression,
                                          struct dt_arena *arena) {
    int64_t value = list->at[entry];
    if (value == DT_NONE && !dt_fold_to_constant(book, expression, arena, &value))
        return (struct dt_block_amount){.expression = expression, .expression_bits = 8};
    if (dt_is_dynamic(divisors, entry))
        return (struct dt_block_amount){.value = value, .divisor = divisors->at[entry]};
    return dt_block_known(value);
}

bool dt_block_to_bytes(struct dt_block_amount *amount, int64_t element_bits) {
    if (amount->divisor * element_bits % 8 != 0) return false;
    amount->value = amount->value * element_bits / 8;
    amount->divisor = amount->divisor * element_bits / 8;
    amount->expression_bits = element_bits;
    return true;
}

static void apply(struct dt_fold_expression *expression, enum dt_fold_code code, uint16_t right) {
    expression->ops[expression->count] = (struct dt_fold_op){
        .code = (uint8_t)code, .type = dt_fold_int(64), .operands = {expression->result, right}};
    expression->result = expression->count++;
}

static void apply_constant(struct dt_fold_expression *expression, enum dt_fold_code code,
                           int64_t constant) {
    expression->ops[expression->count] = (struct dt_fold_op){
        .code = DT_FOLD_CONSTANT, .type = dt_fold_int(64), .constant = (uint64_t)constant};
    apply(expression, code, expression->count++);
}

bool dt_block_emit(const struct dt_block_amount *amount, int64_t *number,
                   const struct dt_fold_expression **expression, struct dt_arena *arena) {
    *number = amount->expression ? DT_NONE : dt_block_operand(amount->value);
    if (!amount->expression) return true;
    if (amount->expression->count + SCALING_OPS > DT_FOLD_MAX_EXPRESSION_OPS) return false;
    struct dt_fold_expression *scaled = dt_arena_copy(arena, amount->expression, sizeof *scaled);
    const struct dt_fold_type type = scaled->ops[scaled->result].type;
    if (type.is_index) apply(scaled, DT_FOLD_INDEX_CASTS, 0);
    if (type.bits < 64) apply(scaled, DT_FOLD_EXTS, 0);
    apply_constant(scaled, DT_FOLD_MUL, amount->expression_bits);
    apply_constant(scaled, DT_FOLD_DIVS, 8);
    apply_constant(scaled, DT_FOLD_ADD, (int64_t)amount->value);
    *expression = scaled;
    return true;
}
