/* The tiles that one 2D block load can have, and the best of them to cover a larger area. */
#ifndef DT_LOWERING_ENGINE_BLOCK_TILES_H
#define DT_LOWERING_ENGINE_BLOCK_TILES_H

#include "core/families/block.h"

struct dt_block_tile {
    enum dt_block_layout layout;
    int64_t element_bytes, width, height, blocks;
};

bool dt_block_device_has(const struct dt_block_device *device, const struct dt_block_tile *tile);

/* Given its layout and element, sizes `tile` to cover `rows` rows of `row_bytes` in the fewest
 * loads. False if the device has no load of that layout and element. */
bool dt_block_choose_tile(const struct dt_block_device *device, int64_t rows, int64_t row_bytes,
                          struct dt_block_tile *tile);

static inline int64_t dt_block_pieces(int64_t length, int64_t piece) {
    return (length + piece - 1) / piece;
}

#endif
