/* Runs on the host what a pipeline made, where that can no longer be read back. */
#ifndef DT_LOWERING_MLIR_FAMILIES_VECTOR_HOST_H
#define DT_LOWERING_MLIR_FAMILIES_VECTOR_HOST_H

#include "core/families/vector.h"
#include "lowering/mlir/batch.h"

/* `pieces` are as their pipelines left them. Answers each that has a `function`. */
bool dt_vector_run_on_host(const struct dt_mlir_target *mlir, const struct dt_case *const *cases,
                           const struct dt_mlir_piece *pieces, size_t count,
                           struct dt_answer *answers, struct dt_arena *arena,
                           struct dt_error *error);

#endif
