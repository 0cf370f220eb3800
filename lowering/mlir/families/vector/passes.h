/* What pipelines for the vector family are made of. MLIR offers many rewrites only to the transform
 * dialect; `transform-interpreter{entry-point=NAME}` runs one, and its script goes with the case.
 */
#ifndef DT_LOWERING_MLIR_FAMILIES_VECTOR_PASSES_H
#define DT_LOWERING_MLIR_FAMILIES_VECTOR_PASSES_H

#include "core/families/vector.h"
#include "core/scope.h"
#include "lowering/mlir/pipeline.h"

/* Of the versions tested: the first with the family's operations, and the first with poison lanes
 * and with shape casts between any two shapes. */
enum { DT_VECTOR_FIRST_MAJOR = 19, DT_VECTOR_MODERN_MAJOR = 22 };

extern const struct dt_mlir_pass dt_vector_known_passes[];

/* Adds those that the tool has. */
void dt_vector_list_passes(const struct dt_mlir_tool *tool, struct dt_family_scope *scope,
                           struct dt_arena *arena);

/* Whether there is a script for each entry point that the pipeline names. */
bool dt_vector_has_scripts(const struct dt_mlir_tool *tool, const char *pipeline);
void dt_vector_write_scripts(const char *pipeline, FILE *out);

/* The attribute by which the script that vectorizes a tensor.pad knows the vector size to use. */
void dt_vector_write_pad_mark(const char *pipeline, const struct dt_vector_type *padded, FILE *out);

#endif
