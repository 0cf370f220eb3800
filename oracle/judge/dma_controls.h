/* Holds the fields that move no data against the case: locks, packet, iteration and NEXT. */
#ifndef DT_ORACLE_JUDGE_DMA_CONTROLS_H
#define DT_ORACLE_JUDGE_DMA_CONTROLS_H

#include "oracle/machine/dma.h"
#include "oracle/oracle.h"

/* Where they differ it sets the verdict. Of several descriptors, the first has to acquire and to
 * start the packet, and the last has to release and to name the next. */
bool dt_dma_controls_agree(struct dt_trial *trial, const struct dt_dma_channel *channel,
                           const struct dt_dma_task *task);

#endif
