/* Starting a compiler costs as much as a thousand small functions, so many share a module. When a
 * module errs, crashes or hangs, the pieces at fault are found and the others still answered. */
#ifndef DT_LOWERING_MLIR_BATCH_H
#define DT_LOWERING_MLIR_BATCH_H

#include "lowering/mlir/adapter.h"

/* One case's part of a module. */
struct dt_mlir_piece {
    const char *text;     /* top-level operations, ending with a newline; NULL to be passed over */
    const char *symbol;   /* its function's name, without the @; no two pieces have the same */
    const char *pipeline; /* pieces with the same one run together; "" only parses and verifies */

    /* Filled in. If `output` is NULL, `failure` is the answer:
     *   refused      a pass or a later stage gave an error, or a verifier rejected `text` itself
     *   unsupported  the tool cannot parse `text`, or rejects the pipeline
     *   crashed      "died", "verifier" (of what a pass made) or "nonsense" (unreadable output)
     *   timed out */
    const char *output; /* all that the last stage printed; other pieces may share it */
    const struct dt_ir_op *function; /* with no later stage: `symbol` in the output, or NULL */
    struct dt_answer failure;
};

/* A program that reads what the stage before it printed. */
struct dt_mlir_stage {
    const char *const *arguments; /* ends with NULL */
};

/* Runs each piece through the tool, which prints the generic form, and then through `later`. Fails
 * only if a program cannot be started. */
bool dt_mlir_run_batch(const struct dt_mlir_target *mlir, struct dt_mlir_piece *pieces,
                       size_t count, const struct dt_mlir_stage *later, size_t later_count,
                       struct dt_arena *arena, struct dt_error *error);

#endif
