/* Where the elements of a strided tensor lie. */
#ifndef DT_ORACLE_REFERENCE_TENSOR_H
#define DT_ORACLE_REFERENCE_TENSOR_H

#include "core/arena.h"
#include "core/list.h"

/* Elements counted from the tensor's first; empty if `first` equals `end`. An offset that is too
 * large for any device is cut short, so that it can still be scaled to bits. */
struct dt_span {
    dt_wide first, end;
};

/* All of the tensor; the part of it that the tile covers; the tile's first element. */
struct dt_span dt_tensor_span(const struct dt_window *window);
struct dt_span dt_covered_span(const struct dt_window *window);
dt_wide dt_origin_offset(const struct dt_window *window);

/* Gives the offset of the tile's element at `coordinate`, or false if it is outside the tensor.
 * The offset is exact if the covered span fits 64 bits. */
static inline bool dt_tile_element(const struct dt_window *window, const int64_t *coordinate,
                                   int64_t *offset) {
    uint64_t sum = 0;
    for (size_t k = 0; k < window->tile.count; k++) {
        const int64_t index = window->origin.at[k] + coordinate[k];
        if (index < 0 || index >= window->shape.at[k]) return false;
        sum += (uint64_t)index * (uint64_t)window->strides.at[k];
    }
    *offset = (int64_t)sum;
    return true;
}

/* Steps through a tile in row-major order. */
static inline void dt_next_coordinate(const struct dt_ints *tile, int64_t *coordinate) {
    for (size_t k = tile->count; k-- > 0;) {
        if (++coordinate[k] < tile->at[k]) return;
        coordinate[k] = 0;
    }
}

/* The element at an offset, such as "[3, 17]"; NULL if none is found there. */
const char *dt_name_element(const struct dt_window *window, dt_wide offset, struct dt_arena *arena);

#endif
