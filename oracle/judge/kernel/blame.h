/* Finds the pass at fault, by running the IR between passes on the input that went wrong. */
#ifndef DT_ORACLE_JUDGE_KERNEL_BLAME_H
#define DT_ORACLE_JUDGE_KERNEL_BLAME_H

#include "oracle/judge/kernel/runs.h"

/* The Triton function of this name; for NULL, the first that is public. NULL if there is none. */
const struct dt_ir_op *dt_triton_kernel(const struct dt_ir_module *module, const char *name);

enum dt_standing { DT_STAGE_RIGHT, DT_STAGE_WRONG, DT_STAGE_UNKNOWN };

/* Whether the IR after a pass does what the source did. `skipped` is as for dt_compare_runs. */
enum dt_standing dt_stage_standing(const char *ir, const struct dt_kernel_run *source,
                                   const bool *skipped, struct dt_arena *arena);

struct dt_blame {
    const char *pass;
    const char *sentence;
};

struct dt_blame dt_blame_pass(const struct dt_kernel_program *program,
                              const struct dt_kernel_run *source, const bool *skipped,
                              struct dt_arena *arena);

#endif
