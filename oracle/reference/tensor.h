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

/* A row of a tile: the elements that differ in their last coordinate alone. */
struct dt_tile_row {
    int64_t coordinate[DT_MAX_RANK]; /* in the tile; the last is not used */
};

/* Adds the offset of an index along dimension k; false if the index is outside the tensor. The sum
 * is exact if the covered span fits 64 bits. */
static inline bool dt_step_along(const struct dt_window *window, size_t k, int64_t coordinate,
                                 uint64_t *offset) {
    const int64_t index = window->origin.at[k] + coordinate;
    *offset += (uint64_t)index * (uint64_t)window->strides.at[k];
    return index >= 0 && index < window->shape.at[k];
}

/* The same along every dimension but the last. */
static inline bool dt_step_to_row(const struct dt_window *window, const struct dt_tile_row *row,
                                  uint64_t *offset) {
    bool is_inside = true;
    for (size_t k = 0; k + 1 < window->tile.count; k++)
        is_inside &= dt_step_along(window, k, row->coordinate[k], offset);
    return is_inside;
}

/* Steps through a tile's rows in row-major order. */
static inline void dt_next_row(const struct dt_ints *tile, struct dt_tile_row *row) {
    for (size_t k = tile->count - 1; k-- > 0;) {
        if (++row->coordinate[k] < tile->at[k]) return;
        row->coordinate[k] = 0;
    }
}

/* The element at an offset, such as "[3, 17]"; NULL if none is found there. */
const char *dt_name_element(const struct dt_window *window, dt_wide offset, struct dt_arena *arena);

#endif
