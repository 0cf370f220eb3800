#include "fuzz/generators/fold/parts.h"

static dt_sweep *const sweeps[] = {dt_fold_sweep_singles, dt_fold_sweep_pairs, NULL};

const struct dt_generator dt_fold_generator = {
    .generate = dt_fold_generate,
    .sweeps = sweeps,
    .simplify = dt_fold_simplify,
    .weight = dt_fold_weight,
    .name_cause = dt_fold_name_cause,
    .resembles = dt_fold_resembles,
};
