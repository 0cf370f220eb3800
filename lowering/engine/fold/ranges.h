/* Bounds on values, and the rewrites that they allow. */
#ifndef DT_LOWERING_ENGINE_FOLD_RANGES_H
#define DT_LOWERING_ENGINE_FOLD_RANGES_H

#include "lowering/engine/fold/folder.h"

struct dt_interval dt_fold_range_of(const struct dt_folder *folder, const struct dt_fold_op *op);

/* A comparison that the ranges decide, or the operation in a narrower type; else DT_NO_VALUE. */
dt_value dt_fold_by_range(struct dt_folder *folder, const struct dt_fold_op *op);

struct dt_interval dt_fold_shifted_range(struct dt_interval value, struct dt_interval amount,
                                         unsigned bits);
enum dt_narrowing dt_fold_narrowing(bool is_signed, struct dt_interval operands, unsigned bits);

#endif
