/* Reads a function in MLIR's generic form: a user's, or what a pipeline made of a case. */
#ifndef DT_LOWERING_MLIR_FAMILIES_VECTOR_READ_H
#define DT_LOWERING_MLIR_FAMILIES_VECTOR_READ_H

#include "core/families/vector.h"
#include "ir/ir.h"

/* Returns NULL, or what lies outside the family. Arithmetic on indices is carried out, as their
 * values are known; where no attribute says otherwise, an index is 1 and a dynamic extent is 5. */
const char *dt_vector_read_mlir(const struct dt_ir_op *source, struct dt_vector_function *function,
                                struct dt_arena *arena);

#endif
