/* Every dma case inside small bounds. */
#ifndef DT_FUZZ_GENERATORS_DMA_SWEEPS_H
#define DT_FUZZ_GENERATORS_DMA_SWEEPS_H

#include "fuzz/generator.h"

extern dt_sweep *const dt_dma_sweeps[];

#endif
