/* The passes that a function case may name without --passes naming them too. */
#ifndef DT_LOWERING_MLIR_FAMILIES_FUNCTION_PASSES_H
#define DT_LOWERING_MLIR_FAMILIES_FUNCTION_PASSES_H

#include "ir/ir.h"
#include "lowering/mlir/pipeline.h"

extern const struct dt_mlir_pass dt_function_known_passes[];

/* Fails if a transform script in the module applies a pass that could not stand in the pipeline. */
bool dt_function_scripts_allowed(const struct dt_ir_module *module, const struct dt_table *named,
                                 struct dt_arena *arena, struct dt_error *error);

#endif
