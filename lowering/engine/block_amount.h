/* A number of a block case, and how much a lowering can tell of it before it runs. */
#ifndef DT_LOWERING_ENGINE_BLOCK_AMOUNT_H
#define DT_LOWERING_ENGINE_BLOCK_AMOUNT_H

#include "core/families/block.h"
#include "lowering/engine/engine.h"

struct dt_block_amount {
    bool is_known;   /* if not, `value` may go into an operand, and no decision may look at it */
    bool is_guarded; /* not known, but tested at run time, with a fall-back if it is out of range */
    dt_wide value;   /* with an expression: what is added to it */
    dt_wide divisor; /* divides the value. 0, which passes every test, if there is an expression */
    const struct dt_fold_expression *expression; /* one that the folder gave up on, or NULL */
    int64_t expression_bits;                     /* the size of what the expression counts */
};

static inline struct dt_block_amount dt_block_known(dt_wide value) {
    return (struct dt_block_amount){.is_known = true, .value = value, .divisor = value};
}

/* Anything else is trusted to be in range. */
static inline bool dt_block_is_tested(const struct dt_block_amount *amount) {
    return amount->is_known || amount->is_guarded;
}

static inline bool dt_block_at_most(const struct dt_block_amount *amount, dt_wide high) {
    return !dt_block_is_tested(amount) || amount->value <= high;
}

static inline bool dt_block_within(const struct dt_block_amount *amount, dt_wide low,
                                   dt_wide high) {
    return !dt_block_is_tested(amount) || (amount->value >= low && amount->value <= high);
}

/* An entry of one of the case's lists. If it is DT_NONE, `expression` is folded. */
struct dt_block_amount dt_block_amount_of(const struct dt_rulebook *book,
                                          const struct dt_ints *list,
                                          const struct dt_ints *divisors, size_t entry,
                                          const struct dt_fold_expression *expression,
                                          struct dt_arena *arena);

/* From elements to bytes; false unless they are certain to be whole. */
bool dt_block_to_bytes(struct dt_block_amount *amount, int64_t element_bits);

/* Writes an amount as a load's operand; false if its expression grows too long. */
bool dt_block_emit(const struct dt_block_amount *amount, int64_t *number,
                   const struct dt_fold_expression **expression, struct dt_arena *arena);

static inline int64_t dt_block_operand(dt_wide value) {
    return (int64_t)DT_MAX(DT_MIN(value, DT_MAX_NUMBER), -DT_MAX_NUMBER);
}

#endif
