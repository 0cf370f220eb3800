/* Lowers a dma case to one buffer descriptor, or refuses it. */
#ifndef DT_LOWERING_ENGINE_DMA_H
#define DT_LOWERING_ENGINE_DMA_H

#include "core/families/dma.h"
#include "lowering/engine/engine.h"

enum { DT_DMA_WORD_BYTES = 4 };

/* Dimensions are numbered as the hardware does: 0 is the innermost. False refuses the case. What
 * the rules let through is cut to the width of its field, as a driver's mask does. */
struct dt_dma_rules {
    /* The innermost size, in words. */
    bool (*inner_wrap)(int64_t size, int64_t element_bytes, dt_wide *words);
    /* A pad as it is stored: in words for dimension 0, else as it is given. */
    bool (*stored_pad)(int64_t pad, size_t dimension, int64_t element_bytes, dt_wide *stored);
    bool (*wrap_fits)(const struct dt_dma_case *dma, size_t dimension, dt_wide wrap);
    bool (*step_fits)(const struct dt_dma_tile *tile, dt_wide words);
    bool (*pad_fits)(const struct dt_dma_device *device, size_t dimension, dt_wide stored);
    bool (*length_fits)(const struct dt_dma_tile *tile, dt_wide words);
    bool (*set_pad_value)(const struct dt_dma_case *dma, struct dt_dma_program *program);
};

extern const struct dt_dma_rules dt_dma_right_rules;

#endif
