/* Runs global-to-LDS loads, as LLVM's description of AMDGPU DMA operations has them. */
#ifndef DT_ORACLE_MACHINE_GATHER_H
#define DT_ORACLE_MACHINE_GATHER_H

#include "core/families/gather.h"
#include "oracle/runs.h"

enum { DT_GATHER_WIDEST_LANE_BYTES = 16 };

bool dt_gather_device_loads(const struct dt_gather_device *device, int64_t lane_bytes);

/* How far apart neighbouring lanes write. */
int64_t dt_gather_slot_bytes(int64_t lane_bytes);

/* Adds the tensor's byte behind each LDS byte that one wave's instruction writes. */
void dt_gather_run(const struct dt_gather_load *load, int64_t lane_bytes, struct dt_runs *lds);

#endif
