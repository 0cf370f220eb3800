/* tdm with operands that MLIR sees only at run time. A function for each rank, element size and
 * padded form is lowered once, compiled for the host with a recorder in place of the load, and
 * called for each case. */
#ifndef DT_LOWERING_MLIR_FAMILIES_TDM_RUN_TIME_H
#define DT_LOWERING_MLIR_FAMILIES_TDM_RUN_TIME_H

#include "lowering/engine/tdm.h"
#include "lowering/mlir/adapter.h"

#define DT_TDM_TO_ROCDL "convert-amdgpu-to-rocdl{chipset=gfx1250}"

enum { DT_TDM_DWORD_BYTES = 4 }; /* padShared counts dwords, whatever the element */

/* The first call compiles. False only if a program cannot be started. */
bool dt_tdm_lower_at_run_time(struct dt_mlir_target *mlir, const struct dt_tdm_case *tdm,
                              const struct dt_tdm_plan *plan, struct dt_answer *answer,
                              struct dt_arena *arena, struct dt_error *error);
void dt_tdm_close_run_time(struct dt_mlir_target *mlir);

/* For a reproducer: as a route's `write`, with the operands of each call in comments. */
const char *dt_tdm_write_run_time(const struct dt_tdm_case *tdm, const struct dt_tdm_plan *plan,
                                  FILE *out, struct dt_answer *answer, struct dt_arena *arena);

#endif
