/* The simpler cases that a family's field table suggests. */
#ifndef DT_FUZZ_SHRINK_EDITS_H
#define DT_FUZZ_SHRINK_EDITS_H

#include "fuzz/generator.h"
#include "lowering/target.h"

struct dt_candidates {
    const struct dt_case *from;
    struct dt_target *target;
    struct dt_arena *arena;
    DT_LIST(struct dt_case *) list;
};

/* Edits of one thing: a dimension or an entry dropped, a default restored, a number lowered. */
void dt_add_single_edits(struct dt_candidates *candidates, const struct dt_family_scope *scope);

/* Edits of two or three numbers at once, for when each holds the others up, as a tile does its
 * shape and stride. */
void dt_add_joint_edits(struct dt_candidates *candidates);

#endif
