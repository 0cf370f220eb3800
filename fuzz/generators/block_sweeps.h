/* Every block case inside small bounds. */
#ifndef DT_FUZZ_GENERATORS_BLOCK_SWEEPS_H
#define DT_FUZZ_GENERATORS_BLOCK_SWEEPS_H

#include "fuzz/generator.h"

extern dt_sweep *const dt_block_sweeps[];

#endif
