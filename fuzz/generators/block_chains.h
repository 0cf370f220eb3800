/* Constant chains: expressions that stand for a number of a block case. */
#ifndef DT_FUZZ_GENERATORS_BLOCK_CHAINS_H
#define DT_FUZZ_GENERATORS_BLOCK_CHAINS_H

#include "core/families/block.h"
#include "fuzz/generator.h"

/* Casts and arithmetic on constants that come to `value`, a few operations deep. */
void dt_draw_chain(struct dt_choices *choices, int64_t value,
                   struct dt_fold_expression *expression);

/* For the shrinker. */
void dt_simplify_chains(const struct dt_case *any, const struct dt_family_scope *scope,
                        struct dt_candidates *candidates);
uint64_t dt_weigh_chains(const struct dt_case *any);

#endif
