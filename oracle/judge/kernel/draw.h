/* Draws inputs for a kernel that comes with none. Scalars and the kinds of contents are drawn
 * first. The source then runs on buffers that grow as it reaches into them, and each is cut to what
 * it touched. If the source is undefined, only the arguments behind the trouble are drawn again. */
#ifndef DT_ORACLE_JUDGE_KERNEL_DRAW_H
#define DT_ORACLE_JUDGE_KERNEL_DRAW_H

#include "oracle/judge/kernel/roles.h"
#include "oracle/judge/kernel/runs.h"

struct dt_kernel_drawer {
    const struct dt_ir_op *kernel;
    struct dt_kernel_input blank; /* the types, and the case's grid */
    struct dt_kernel_roles roles;
    struct dt_choice *choices,
        *good;         /* for each argument and then the grid: now, and last defined */
    uint64_t culprits; /* of the latest input, if it was dropped */
    struct dt_dice dice;
    size_t defined, failures; /* inputs so far; those dropped since the last that was not */
};

struct dt_kernel_drawer dt_kernel_drawer_for(const struct dt_ir_op *kernel,
                                             const struct dt_kernel_input *blank,
                                             struct dt_arena *arena);

/* Whether inputs can differ in more than the contents of their buffers. */
bool dt_kernel_has_knobs(const struct dt_kernel_drawer *drawer);

/* The source's run on growing buffers. If it returned, `*input` fits it. */
const struct dt_kernel_run *dt_kernel_draw(struct dt_kernel_drawer *drawer,
                                           struct dt_kernel_input *input, struct dt_arena *arena);

#endif
