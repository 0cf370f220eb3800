/* Where the fields of a buffer descriptor lie in its words, on each kind of tile. */
#ifndef DT_LOWERING_ENGINE_DMA_WORDS_H
#define DT_LOWERING_ENGINE_DMA_WORDS_H

#include "core/families/dma.h"

/* A field of several dimensions is numbered from that of D0. */
enum dt_pack_field {
    DT_PACK_BASE, /* words */
    DT_PACK_BASE_HIGH,
    DT_PACK_LENGTH,
    DT_PACK_WRAP,
    DT_PACK_STEP = DT_PACK_WRAP + 4,
    DT_PACK_BEFORE = DT_PACK_STEP + 4,
    DT_PACK_AFTER = DT_PACK_BEFORE + 4,
    DT_PACK_ITER_WRAP = DT_PACK_AFTER + 4,
    DT_PACK_ITER_STEP,
    DT_PACK_ITER_CURRENT,
    DT_PACK_NEXT,
    DT_PACK_USE_NEXT,
    DT_PACK_VALID,
    DT_PACK_ACQ_EN,
    DT_PACK_ACQ_ID,
    DT_PACK_ACQ_VALUE,
    DT_PACK_REL_ID,
    DT_PACK_REL_VALUE,
    DT_PACK_PKT_EN,
    DT_PACK_PKT_ID,
    DT_PACK_PKT_TYPE,
    DT_PACK_OOO_ID,
    DT_PACK_TLAST_SUPPRESS,
    DT_PACK_BURST,
    DT_PACK_FIELD_COUNT,
};

/* Cuts each value to its field, and drops those that this kind of tile has no field for. */
void dt_dma_pack(enum dt_dma_tile_kind kind, const uint64_t values[DT_PACK_FIELD_COUNT],
                 struct dt_descriptor *descriptor);

#endif
