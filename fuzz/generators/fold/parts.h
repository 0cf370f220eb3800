/* The rows of dt_fold_generator. */
#ifndef DT_FUZZ_GENERATORS_FOLD_PARTS_H
#define DT_FUZZ_GENERATORS_FOLD_PARTS_H

#include "fuzz/generator.h"

/* shapes.c */
void dt_fold_generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                      struct dt_case *any);

/* sweeps.c */
dt_sweep dt_fold_sweep_singles, dt_fold_sweep_pairs;

/* simplify.c */
void dt_fold_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                      struct dt_candidates *candidates);

/* weight.c */
uint64_t dt_fold_weight(const struct dt_case *any);

/* cause.c */
const char *dt_fold_name_cause(const struct dt_trial *trial, const struct dt_answer *answer);
bool dt_fold_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                       const char *cause);

#endif
