/* Changes to a case that both the generator and the shrinker make. While it is being edited, a case
 * may have unused operations, and operands and arguments in any order. */
#ifndef DT_FUZZ_GENERATORS_FOLD_EDIT_H
#define DT_FUZZ_GENERATORS_FOLD_EDIT_H

#include "oracle/reference/fold.h"

/* The caller sees to it that there is room. */
static inline uint16_t dt_fold_append(struct dt_fold_case *fold, struct dt_fold_op op) {
    fold->ops[fold->count] = op;
    return (uint16_t)fold->count++;
}

static inline struct dt_fold_op dt_fold_constant(struct dt_fold_type type, uint64_t bits) {
    return (struct dt_fold_op){DT_FOLD_CONSTANT, .type = type,
                               .constant = bits & dt_fold_mask(type.bits)};
}

/* An operation on two values; `predicate` is 0 unless it is a comparison. */
struct dt_fold_op dt_fold_pair(const struct dt_fold_case *fold, enum dt_fold_code code,
                               enum dt_fold_predicate predicate, uint16_t left, uint16_t right);
struct dt_fold_op dt_fold_second(const struct dt_fold_case *fold, uint16_t first);

/* The cast that leads from one type to the other; a bitcast if they are the same. */
enum dt_fold_code dt_fold_cast_between(struct dt_fold_type from, struct dt_fold_type to,
                                       bool is_signed);

/* Keeps what the results need, and puts it in order. */
void dt_fold_tidy(struct dt_fold_case *fold);

/* A probe compares a value with the least or greatest that it really takes, signed or unsigned. A
 * compiler whose bounds on the value are too tight folds one of the four the wrong way. */
enum { DT_FOLD_PROBE_COUNT = 4, DT_FOLD_OPS_A_PROBE = 2 };

struct dt_fold_extremes {
    bool has_value;
    uint64_t bits[DT_FOLD_PROBE_COUNT];
};

/* Tries a tidy case on the oracle's assignments. `extremes` has a place for each operation. */
void dt_fold_find_extremes(const struct dt_fold_case *fold, struct dt_fold_extremes *extremes);
uint16_t dt_fold_append_probe(struct dt_fold_case *fold, uint16_t value,
                              const struct dt_fold_extremes *extremes, size_t probe);

/* The value that an operation compares with a constant, or else the operation itself. */
uint16_t dt_fold_probed(const struct dt_fold_case *fold, uint16_t at);

#endif
