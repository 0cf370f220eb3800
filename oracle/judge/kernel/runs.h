/* Runs of a kernel on one input, and how their buffers compare. */
#ifndef DT_ORACLE_JUDGE_KERNEL_RUNS_H
#define DT_ORACLE_JUDGE_KERNEL_RUNS_H

#include "oracle/gpu/gpu.h"
#include "oracle/interp/triton/launch.h"
#include "oracle/judge/kernel/input.h"

struct dt_kernel_run {
    const struct dt_kernel_input *input;
    struct dt_world world;
    struct dt_launch launch;   /* of Triton's IR */
    struct dt_gpu_notes notes; /* of the machine */
    int64_t steps;             /* that it took */
};

/* `how` gives the kernel, and may give `shuffle` and `extend`. `terms` gives the arena, `is_source`
 * and `steps_left`, and may give a `host`. */
struct dt_kernel_run *dt_run_tensors(const struct dt_kernel_input *input, struct dt_launch how,
                                     const struct dt_world *terms);

/* `how` gives all but the grid and the arguments. */
struct dt_kernel_run *dt_run_lanes(const struct dt_kernel_input *input, struct dt_gpu_launch how,
                                   struct dt_arena *arena);

struct dt_kernel_difference {
    int64_t compared; /* elements that the source wrote and did not leave open */
    int64_t open, wrong;
    /* The first that is wrong. */
    size_t argument;
    int64_t element;
    struct dt_element expected, actual;
    bool is_stray; /* the source does not write it */
};

/* Both runs have returned. `skipped` has a flag for each argument, or is NULL. */
struct dt_kernel_difference dt_compare_runs(const struct dt_kernel_run *source,
                                            const struct dt_kernel_run *program,
                                            const bool *skipped);

/* Flags each buffer that two runs of the source leave unlike. */
void dt_flag_unlike(const struct dt_kernel_run *a, const struct dt_kernel_run *b, bool *flags);

/* Whether the machine gave two threads a byte that the source itself uses twice with no barrier. */
bool dt_depends_on_threads(const struct dt_kernel_run *source, const struct dt_kernel_run *machine);

#endif
