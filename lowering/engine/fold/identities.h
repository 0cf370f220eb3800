/* Rewrites that hold whatever the unknowns are. */
#ifndef DT_LOWERING_ENGINE_FOLD_IDENTITIES_H
#define DT_LOWERING_ENGINE_FOLD_IDENTITIES_H

#include "lowering/engine/fold/folder.h"

void dt_fold_move_constant_right(const struct dt_folder *folder, struct dt_fold_op *op);

/* A simpler value that may stand for the operation, or DT_NO_VALUE. */
dt_value dt_fold_by_identity(struct dt_folder *folder, const struct dt_fold_op *op);

/* The carry or high half, of type `type`, of an *_extended operation. */
dt_value dt_fold_second_result(struct dt_folder *folder, struct dt_fold_op extended,
                               struct dt_fold_type type);

dt_value dt_fold_expand_floor_division(struct dt_folder *folder, dt_value left, dt_value right);

#endif
