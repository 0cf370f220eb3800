/* The machine for whole kernels: it runs a function for every lane of every wave of a grid.
 * docs/gpu.md says what is modelled. */
#ifndef DT_ORACLE_GPU_GPU_H
#define DT_ORACLE_GPU_GPU_H

#include "core/families/kernel.h"
#include "oracle/interp/memory.h"

struct dt_gpu_launch {
    const struct dt_ir_op *kernel;
    const struct dt_kernel_device *device;
    int64_t waves;       /* in a workgroup */
    struct dt_ints grid; /* one to three extents */
    int64_t lds_bytes;   /* allocated */
    /* One element each; a pointer's is the address of a buffer of the world. Any further arguments
     * of the kernel, such as Triton's scratch pointers, are null. */
    const struct dt_element *arguments;
    size_t argument_count;
};

/* Bytes of one global buffer. */
struct dt_gpu_span {
    uint64_t address;
    int64_t bytes;
};

/* What a run saw besides its end. It is whole however the run ended. */
struct dt_gpu_notes {
    /* The end is DT_END_UNDEFINED because of a race in LDS, or a use of bytes in flight; the
     * world's `why` names the two accesses and their waves. */
    bool is_race;
    /* The rule that was broken, in a few fixed words that can serve as a cause: "race", "in
     * flight", "misaligned", "divergent barrier", "descriptor". NULL if it is none of the machine's
     * own. */
    const char *rule;
    /* Global bytes that two threads of a workgroup touched with no barrier between, one of them to
     * write, and not both atomically. Spans may repeat and overlap. */
    DT_LIST(struct dt_gpu_span) contested;
};

/* The function of this name; for NULL, the first that is a kernel by its calling convention. NULL
 * if there is none. */
const struct dt_ir_op *dt_gpu_kernel(const struct dt_ir_module *module, const char *name);

/* Runs the workgroups one after another, under a dt_world_try of its own, and returns `world->end`.
 * The caller has allocated and filled the global buffers. The machine takes over the world's
 * `effect` and `host` and the buffers' `watch` while it runs. A lane's operation costs a step, so a
 * kernel needs many more steps than its source. */
enum dt_end dt_gpu_run(struct dt_world *world, const struct dt_gpu_launch *launch,
                       struct dt_gpu_notes *notes);

#endif
