/* Where the fields of a buffer descriptor lie in its words, on each kind of tile. */
#ifndef DT_LOWERING_ENGINE_DMA_WORDS_H
#define DT_LOWERING_ENGINE_DMA_WORDS_H

#include "core/families/dma.h"

/* A field of several dimensions is numbered from that of D0. */
enum dt_bd_field {
    DT_BD_BASE, /* words */
    DT_BD_BASE_HIGH,
    DT_BD_LENGTH,
    DT_BD_WRAP,
    DT_BD_STEP = DT_BD_WRAP + 4,
    DT_BD_BEFORE = DT_BD_STEP + 4,
    DT_BD_AFTER = DT_BD_BEFORE + 4,
    DT_BD_ITER_WRAP = DT_BD_AFTER + 4,
    DT_BD_ITER_STEP,
    DT_BD_ITER_CURRENT,
    DT_BD_NEXT,
    DT_BD_USE_NEXT,
    DT_BD_VALID,
    DT_BD_ACQ_EN,
    DT_BD_ACQ_ID,
    DT_BD_ACQ_VALUE,
    DT_BD_REL_ID,
    DT_BD_REL_VALUE,
    DT_BD_PKT_EN,
    DT_BD_PKT_ID,
    DT_BD_PKT_TYPE,
    DT_BD_OOO_ID,
    DT_BD_TLAST_SUPPRESS,
    DT_BD_BURST,
    DT_BD_FIELD_COUNT,
};

/* Cuts each value to its field, and drops those that this kind of tile has no field for. */
void dt_bd_pack(enum dt_dma_tile_kind kind, const uint64_t values[DT_BD_FIELD_COUNT],
                struct dt_descriptor *descriptor);

#endif
