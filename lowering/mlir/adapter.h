/* An adapter puts one family's cases to MLIR and reads the answers. They are in families/. */
#ifndef DT_LOWERING_MLIR_ADAPTER_H
#define DT_LOWERING_MLIR_ADAPTER_H

#include "ir/ir.h"
#include "lowering/mlir/pipeline.h"
#include "lowering/mlir/tool.h"
#include "lowering/target.h"

#include <stdio.h>

struct dt_mlir_target {
    struct dt_target base;
    struct dt_mlir_tool tool;
    struct dt_table named;   /* the passes of --passes, and of the RUN lines that were asked for */
    struct dt_table anchors; /* the operation that the tool nests a flag's pass under, once asked */
    const char *missing[DT_FAMILY_COUNT]; /* why the tool cannot take a family, or NULL */
    void *state[DT_FAMILY_COUNT];         /* each adapter's own; starts as NULL */
};

struct dt_mlir_adapter {
    /* For a family whose cases hold a pipeline: the passes that run without --passes naming them.
     * `lower` and `write_reproducer` see no case with another, or with one that the tool lacks. */
    const struct dt_mlir_pass *passes;
    /* Narrows `scope` to what the tool takes, in the target's arena. Returns NULL, or what the
     * tool lacks for the whole family, whose cases are then unsupported. */
    const char *(*scope)(struct dt_mlir_target *mlir, struct dt_family_scope *scope);
    /* As a target's `lower`, for one or more cases of this family alone. */
    bool (*lower)(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error);
    /* May be NULL. A user's function as a case of this family, whose pipeline the caller sets
     * before completing it; or NULL, and why not. */
    struct dt_case *(*read_function)(const struct dt_ir_op *function, struct dt_arena *arena,
                                     const char **unsupported);
    /* As dt_mlir_write_reproducer. */
    bool (*write_reproducer)(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error);
    void (*close)(struct dt_mlir_target *mlir); /* may be NULL */
};

extern const struct dt_mlir_adapter dt_tdm_mlir, dt_gather_mlir, dt_block_mlir, dt_fold_mlir,
    dt_vector_mlir, dt_function_mlir;

/* NULL for a family that MLIR has no lowering of. */
extern const struct dt_mlir_adapter *const dt_mlir_adapters[DT_FAMILY_COUNT];

#endif
