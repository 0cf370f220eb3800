/* Simplifies affine expressions by flattening each into a sum. */
#ifndef DT_LOWERING_ENGINE_FOLD_AFFINE_H
#define DT_LOWERING_ENGINE_FOLD_AFFINE_H

#include "lowering/engine/fold/folder.h"

enum { DT_MAX_ADDENDS = 6 };

/* A constant plus multiples of terms that cannot be taken apart: dimensions, symbols, quotients. */
struct dt_sum {
    int64_t constant;
    size_t count;
    struct dt_addend {
        dt_value term;
        int64_t coefficient; /* never 0 */
    } addends[DT_MAX_ADDENDS];
};

/* A dimension, a symbol or a constant, whose operand is a value of the folder's. */
struct dt_sum dt_flatten_leaf(struct dt_folder *folder, const struct dt_fold_op *term);
struct dt_sum dt_flatten_pair(struct dt_folder *folder, enum dt_fold_code code,
                              const struct dt_sum *left, const struct dt_sum *right);

/* The value of an affine.apply; DT_NO_VALUE if the sum is too large to be written as one. */
dt_value dt_apply_sum(struct dt_folder *folder, const struct dt_sum *sum);

#endif
