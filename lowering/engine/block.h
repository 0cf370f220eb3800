/* Lowers a block case to 2D block loads. A refusal stands for falling back to gathers. */
#ifndef DT_LOWERING_ENGINE_BLOCK_H
#define DT_LOWERING_ENGINE_BLOCK_H

#include "lowering/engine/block_amount.h"
#include "lowering/engine/block_tiles.h"

/* The whole matrix as the hardware sees it: its rows run along the dimension of stride 1. */
struct dt_block_surface {
    struct dt_block_amount width, pitch; /* bytes */
    struct dt_block_amount height;       /* rows */
};

/* False refuses the case. `unit_bytes` is the larger of 4 and the load's element. */
struct dt_block_rules {
    /* How many bytes the base moves back, to be aligned. Width and x grow by as much. */
    bool (*compensation)(const struct dt_block_device *device, int64_t base, int64_t unit_bytes,
                         int64_t *bytes);
    bool (*is_wide_enough)(const struct dt_block_device *device,
                           const struct dt_block_surface *surface);
    bool (*is_in_range)(const struct dt_block_device *device,
                        const struct dt_block_surface *surface);
    /* Of the width before compensation, and of the pitch. */
    bool (*is_aligned)(const struct dt_block_device *device, const struct dt_block_surface *surface,
                       int64_t unit_bytes);
    bool (*x_is_aligned)(const struct dt_block_amount *x_bytes, int64_t unit_bytes);
    bool (*is_one_load)(const struct dt_block_device *device, const struct dt_block_tile *tile);
    /* After loading the one row of a source whose row stride is 0. */
    void (*finish_broadcast)(struct dt_block_program *program);
    void (*finish_padding)(const struct dt_block_case *block, struct dt_block_program *program);
};

extern const struct dt_block_rules dt_block_right_rules;

#endif
