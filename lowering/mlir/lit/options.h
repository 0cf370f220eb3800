/* Which options of a pass may be taken on a test's word. */
#ifndef DT_LOWERING_MLIR_LIT_OPTIONS_H
#define DT_LOWERING_MLIR_LIT_OPTIONS_H

#include "lowering/mlir/source.h"
#include "lowering/mlir/tool.h"

/* The pipeline less each pass with an option that may name a file, a plugin or a tool. NULL if that
 * leaves none, or if it is malformed or too long. Adds to `skips` what it leaves out. */
const char *dt_lit_without_outside_names(const struct dt_mlir_tool *tool, const char *pipeline,
                                         struct dt_mlir_skips *skips, struct dt_arena *arena);

#endif
