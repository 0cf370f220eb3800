#include "lowering/engine/block_tiles.h"

enum { MAX_ROW_BYTES = 64 }; /* over all the blocks of a load */

/* Sizes are powers of two, and bounds are inclusive. */
struct tile_range {
    enum dt_block_layout layout;
    int64_t element_bytes;
    struct {
        int64_t min, max;
    } width, height, blocks;
};

static const struct tile_range opencl_tiles[] = {
    {DT_BLOCK_PLAIN, 1, .width = {32, 32}, .height = {1, 32}, .blocks = {1, 2}},
    {DT_BLOCK_PLAIN, 1, .width = {16, 16}, .height = {8, 32}, .blocks = {4, 4}},
    {DT_BLOCK_PLAIN, 2, .width = {16, 16}, .height = {1, 32}, .blocks = {1, 2}},
    {DT_BLOCK_PLAIN, 4, .width = {8, 16}, .height = {1, 32}, .blocks = {1, 2}},
    {DT_BLOCK_TRANSFORM, 1, .width = {16, 16}, .height = {32, 32}, .blocks = {1, 4}},
    {DT_BLOCK_TRANSFORM, 2, .width = {16, 16}, .height = {16, 32}, .blocks = {1, 2}},
    {DT_BLOCK_TRANSPOSE, 4, .width = {8, 8}, .height = {16, 32}, .blocks = {1, 1}},
};

static const struct tile_range wide_tiles[] = {
    {DT_BLOCK_PLAIN, 1, .width = {4, 64}, .height = {1, 32}, .blocks = {1, 4}},
    {DT_BLOCK_PLAIN, 2, .width = {2, 32}, .height = {1, 32}, .blocks = {1, 4}},
    {DT_BLOCK_PLAIN, 4, .width = {1, 16}, .height = {1, 32}, .blocks = {1, 2}},
    {DT_BLOCK_PLAIN, 8, .width = {1, 8}, .height = {1, 32}, .blocks = {1, 1}},
    {DT_BLOCK_TRANSFORM, 1, .width = {4, 64}, .height = {4, 32}, .blocks = {1, 4}},
    {DT_BLOCK_TRANSFORM, 2, .width = {2, 32}, .height = {2, 32}, .blocks = {1, 4}},
    {DT_BLOCK_TRANSPOSE, 4, .width = {1, 8}, .height = {1, 32}, .blocks = {1, 1}},
    {DT_BLOCK_TRANSPOSE, 8, .width = {1, 4}, .height = {8, 8}, .blocks = {1, 1}},
};

static const struct tile_set {
    const struct tile_range *ranges;
    size_t count;
} tile_sets[] = {
    [DT_BLOCK_OPENCL_TILES] = {opencl_tiles, DT_COUNT(opencl_tiles)},
    [DT_BLOCK_WIDE_TILES] = {wide_tiles, DT_COUNT(wide_tiles)},
};

static bool is_of_kind(const struct tile_range *range, const struct dt_block_tile *tile) {
    return range->layout == tile->layout && range->element_bytes == tile->element_bytes;
}

static bool is_size(int64_t size, int64_t min, int64_t max) {
    return size >= min && size <= max && (size & (size - 1)) == 0;
}

bool dt_block_device_has(const struct dt_block_device *device, const struct dt_block_tile *tile) {
    const struct tile_set *set = &tile_sets[device->tiles];
    for (const struct tile_range *range = set->ranges; range < set->ranges + set->count; range++)
        if (is_of_kind(range, tile) && is_size(tile->width, range->width.min, range->width.max) &&
            is_size(tile->height, range->height.min, range->height.max) &&
            is_size(tile->blocks, range->blocks.min, range->blocks.max))
            return tile->width * tile->element_bytes * tile->blocks <= MAX_ROW_BYTES;
    return false;
}

/* The smallest size that holds `wanted`, or else the largest. */
static int64_t size_for(int64_t wanted, int64_t min, int64_t max) {
    int64_t size = min;
    while (size < wanted && size < max)
        size *= 2;
    return size;
}

/* The first range of each kind reaches its widest and its tallest load. */
bool dt_block_choose_tile(const struct dt_block_device *device, int64_t rows, int64_t row_bytes,
                          struct dt_block_tile *tile) {
    const struct tile_set *set = &tile_sets[device->tiles];
    for (const struct tile_range *range = set->ranges; range < set->ranges + set->count; range++) {
        if (!is_of_kind(range, tile)) continue;
        const int64_t columns =
            dt_block_pieces(DT_MIN(row_bytes, MAX_ROW_BYTES), tile->element_bytes);
        tile->width = size_for(columns, range->width.min, range->width.max);
        tile->height = size_for(rows, range->height.min, range->height.max);
        tile->blocks =
            size_for(dt_block_pieces(columns, tile->width), range->blocks.min, range->blocks.max);
        return true;
    }
    return false;
}
