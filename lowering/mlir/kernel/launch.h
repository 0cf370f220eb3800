/* One function, run for the workgroup of one case: its arguments bound, its loads collected. */
#ifndef DT_LOWERING_MLIR_KERNEL_LAUNCH_H
#define DT_LOWERING_MLIR_KERNEL_LAUNCH_H

#include "core/answer.h"
#include "ir/attributes.h"
#include "lowering/mlir/kernel/view.h"
#include "lowering/mlir/kernel/wave.h"

struct dt_launch {
    const struct dt_case *any;
    const struct dt_kernel_family *family;
    const struct dt_ir_op *module; /* may be NULL */
    struct dt_arena *arena;        /* for the program */
    struct dt_wave wave;

    /* What the case says, in the same words for every family. */
    const struct dt_window *window, *dynamic;
    struct dt_type type;
    int64_t address; /* bytes */
    int64_t offset;  /* elements from there to the tensor's first */
    int64_t threads;

    void *program;              /* the family's, as far as it has been read */
    struct dt_view destination; /* its `memory` is NULL until a load has named one */
    bool saw_foreign_load;
};

/* How one family's loads become its program. They are in loads/. */
struct dt_kernel_family {
    const struct dt_load_reader *readers;
    /* Fills in what the case says, and the wave's `lanes` and `lds_address`. */
    void (*describe)(struct dt_launch *launch);
    /* Adds to the program what is not in the loads. Returns how many of those there are. */
    size_t (*finish)(struct dt_launch *launch);
};

extern const struct dt_kernel_family dt_tdm_kernels, dt_gather_kernels, dt_block_kernels;

/* NULL for a family that has no kernels. */
const struct dt_kernel_family *dt_kernel_family_of(const struct dt_case *any);

/* The steps, in order. Between them a caller may change the launch or run the wave itself. */
void dt_launch_describe(struct dt_launch *launch, const struct dt_case *any,
                        const struct dt_ir_op *function, struct dt_arena *arena);
bool dt_launch_bind(struct dt_launch *launch);
void dt_launch_run(struct dt_launch *launch);
struct dt_answer dt_launch_finish(struct dt_launch *launch);

/* An attribute of the function, or else of the module: its text, or NULL. */
const char *dt_launch_attribute(const struct dt_launch *launch, const char *name);

/* Reads such an attribute, or `text`, into `count` numbers. False if it is absent, which leaves
 * them as they are; a malformed one also gives up. */
bool dt_launch_told(struct dt_launch *launch, const char *name, int64_t *numbers, size_t count);
bool dt_launch_numbers(struct dt_launch *launch, const char *text, int64_t *numbers, size_t count);

/* Whether a load whose source is `value` is part of the copy, and can be read. */
bool dt_launch_reads_source(struct dt_launch *launch, const struct dt_value *value,
                            enum dt_value_kind kind);

/* Notes the LDS that a load writes; all must write one allocation. */
bool dt_launch_writes(struct dt_launch *launch, const struct dt_view *view);

/* What the destination's allocation takes, unless the kernel tells otherwise. */
int64_t dt_launch_lds_bytes(struct dt_launch *launch);

/* The operands of amdgpu's copies are a source memref, its indices, an LDS memref and its indices.
 * This gives the address of each side, and notes the destination. */
struct dt_copy_ends {
    int64_t source, lds;
};
bool dt_launch_copy_ends(struct dt_launch *launch, const struct dt_value *operands, size_t count,
                         struct dt_copy_ends *ends);

/* Brings an address or a size into the range that a program may hold. It stays as wrong. */
static inline int64_t dt_program_number(int64_t number) {
    return DT_MAX(DT_MIN(number, DT_MAX_NUMBER), -DT_MAX_NUMBER);
}

#endif
