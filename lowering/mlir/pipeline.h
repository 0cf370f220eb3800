/* Pass pipelines, such as `arith-expand,func.func(cse),canonicalize{top-down=false}`. */
#ifndef DT_LOWERING_MLIR_PIPELINE_H
#define DT_LOWERING_MLIR_PIPELINE_H

#include "core/table.h"
#include "core/words.h"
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

/* Adds its passes, each with its options, to those that the user has named. */
void dt_mlir_name_passes(struct dt_table *named, const char *pipeline, struct dt_arena *arena);

/* Some passes write files, and a pipeline may come from a case file or a store. So this fails on a
 * pass or option that is not `known` (a table that ends with NULL), unless `named`
 * has that pass with the very same options. */
bool dt_mlir_pipeline_allowed(const char *pipeline, const struct dt_mlir_pass *known,
                              const struct dt_table *named, struct dt_error *error);

/* The pipeline's steps from `first` up to `end`, less the one at `skipped`, each under the
 * operations that it ran on. NULL if that leaves none. */
const char *dt_mlir_pipeline_part(const char *pipeline, size_t first, size_t end, size_t skipped,
                                  struct dt_arena *arena);

/* Its passes in order, with their options and without. None if it is malformed. */
struct dt_words dt_mlir_pipeline_steps(const char *pipeline, struct dt_arena *arena);
struct dt_words dt_mlir_pipeline_names(const char *pipeline, struct dt_arena *arena);

/* The one argument that carries a pipeline: `--pass-pipeline=builtin.module(...)`. */
const char *dt_mlir_pipeline_argument(const char *pipeline, struct dt_arena *arena);

/* Writes `// RUN: mlir-opt-22 %s --pass-pipeline='...'`, without ending the line. */
void dt_mlir_write_run_line(const struct dt_mlir_tool *tool, const char *pipeline, FILE *out,
                            struct dt_arena *arena);

#endif
