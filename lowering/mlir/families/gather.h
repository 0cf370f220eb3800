/* Where a lane loads from: what the gather adapter passes to the function that MLIR lowered. */
#ifndef DT_LOWERING_MLIR_FAMILIES_GATHER_H
#define DT_LOWERING_MLIR_FAMILIES_GATHER_H

#include "lowering/engine/gather.h"

/* The coordinates in the tensor that a place is loaded from. False if it is masked. */
bool dt_gather_source(const struct dt_window *window, const struct dt_gather_plan *plan,
                      struct dt_gather_place place, struct dt_ints *coordinates);

#endif
