/* Whole modules through mlir-opt, each apart from the others, and back as IR. */
#ifndef DT_LOWERING_MLIR_MODULES_H
#define DT_LOWERING_MLIR_MODULES_H

#include "core/answer.h"
#include "ir/ir.h"
#include "lowering/mlir/parts.h"

/* For a text whose lines are not the user's. */
#define DT_NO_LINES SIZE_MAX

struct dt_mlir_module {
    const char *text;    /* NULL to be passed over */
    size_t lines_before; /* of its file, for the lines of its operations */
    /* Filled in. Without `ir`, `failure` is as for a piece of a batch. */
    struct dt_ir_module *ir;
    const char *generic; /* without locations */
    struct dt_answer failure;
    size_t error_line;
};

/* An empty pipeline only parses and verifies. Fails only if the tool cannot be started. */
bool dt_mlir_run_modules(const struct dt_mlir_tool *tool, const char *pipeline, double seconds_each,
                         struct dt_mlir_module *modules, size_t count, struct dt_arena *arena,
                         struct dt_error *error);

/* The text as people write it, or NULL if the tool cannot say. */
const char *dt_mlir_custom_form(const struct dt_mlir_tool *tool, const char *text,
                                struct dt_arena *arena);

#endif
