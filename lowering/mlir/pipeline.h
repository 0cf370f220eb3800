/* Pass pipelines, such as `arith-expand,func.func(cse),canonicalize{top-down=false}`. */
#ifndef DT_LOWERING_MLIR_PIPELINE_H
#define DT_LOWERING_MLIR_PIPELINE_H

#include "lowering/mlir/tool.h"

#include <stdio.h>

/* A pass that is known to touch nothing but its input. */
struct dt_mlir_pass {
    const char *name;
    const char *options; /* the names of those that are as harmless, between spaces; or NULL */
};

/* Fails if the pipeline is malformed or names a pass that the tool lacks. */
bool dt_mlir_pipeline_runs(const struct dt_mlir_tool *tool, const char *pipeline,
                           struct dt_error *error);

/* Some passes write files, and a pipeline may come from a case file or a store. So this fails on a
 * pass or option that is not `known`, unless `named` (--passes, or NULL) has that pass with the
 * very same options. */
bool dt_mlir_pipeline_allowed(const char *pipeline, const struct dt_mlir_pass *known,
                              size_t known_count, const char *named, struct dt_error *error);

/* The one argument that carries a pipeline: `--pass-pipeline=builtin.module(...)`. */
const char *dt_mlir_pipeline_argument(const char *pipeline, struct dt_arena *arena);

/* Writes `// RUN: mlir-opt-22 %s --pass-pipeline='...'`, without ending the line. */
void dt_mlir_write_run_line(const struct dt_mlir_tool *tool, const char *pipeline, FILE *out,
                            struct dt_arena *arena);

#endif
