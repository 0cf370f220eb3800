/* What a dma case means, and whether one descriptor has to be able to do it. */
#ifndef DT_ORACLE_REFERENCE_DMA_H
#define DT_ORACLE_REFERENCE_DMA_H

#include "core/families/dma.h"
#include "oracle/oracle.h"
#include "oracle/runs.h"

/* The rows of the family's rules. Only a program can break those after L20. */
enum dt_dma_rule {
    DT_DMA_MEANING,
    DT_DMA_L1,
    DT_DMA_L2,
    DT_DMA_L3,
    DT_DMA_L4,
    DT_DMA_L5,
    DT_DMA_L6,
    DT_DMA_L7,
    DT_DMA_L8,
    DT_DMA_L9,
    DT_DMA_L10,
    DT_DMA_L11,
    DT_DMA_L12,
    DT_DMA_L13,
    DT_DMA_L14,
    DT_DMA_L15,
    DT_DMA_L16,
    DT_DMA_L17,
    DT_DMA_L18,
    DT_DMA_L19,
    DT_DMA_L20,
    DT_DMA_RULE_FITS,
    DT_DMA_RULE_RESERVED,
    DT_DMA_RULE_VALID,
    DT_DMA_RULE_UNREACHED_PAD,
    DT_DMA_RULE_COUNT,
};

struct dt_legality dt_dma_legality(const struct dt_case *any, struct dt_arena *arena);

/* The elements that `dims` and `pads` describe, or `len` if there are no `dims`. A count that no
 * `len` can reach is given as DT_MAX_NUMBER + 1. */
int64_t dt_dma_pattern_elements(const struct dt_dma_case *dma);

/* The first `elements` of that pattern. A destination is a byte of the stream, in either direction,
 * and a source is a byte of the tile's own memory. */
void dt_dma_expect(const struct dt_dma_case *dma, int64_t elements, struct dt_runs *stream);

#endif
