/* The folder's own arithmetic. A constant is held as its signed reading. */
#ifndef DT_LOWERING_ENGINE_FOLD_ARITHMETIC_H
#define DT_LOWERING_ENGINE_FOLD_ARITHMETIC_H

#include "lowering/engine/fold/folder.h"

static inline uint64_t dt_as_unsigned(int64_t number, unsigned bits) {
    return (uint64_t)number << (64 - bits) >> (64 - bits);
}

/* The signed reading of the low bits. */
static inline int64_t dt_wrapped(dt_wide number, unsigned bits) {
    return (int64_t)((uint64_t)number << (64 - bits)) >> (64 - bits);
}

static inline struct dt_interval dt_full_range(unsigned bits) {
    return (struct dt_interval){INT64_MIN >> (64 - bits), INT64_MAX >> (64 - bits)};
}

static inline bool dt_is_signed_predicate(unsigned predicate) {
    return predicate >= DT_FOLD_SLT && predicate <= DT_FOLD_SGE;
}

/* Those of nsw and nuw among `flags` that a result of this size does not break. */
unsigned dt_flags_that_hold(unsigned flags, struct dt_exact exact, unsigned bits);

/* `code` is ADD, SUB or MUL. */
struct dt_exact dt_exactly(enum dt_fold_code code, struct dt_exact left, struct dt_exact right);

/* Whether the predicate holds of a left operand that is below (< 0), at or above the right one. */
bool dt_predicate_holds(unsigned predicate, int order);

dt_wide dt_floor_quotient(dt_wide dividend, dt_wide divisor);

/* A binary operation or a comparison. An *_extended one gives its second result. */
bool dt_fold_evaluate_constants(const struct dt_fold_op *op, unsigned bits, int64_t left,
                                int64_t right, int64_t *number);

#endif
