/* Writes what the kernels of `tdm` and `gather` cases share: TTGIR with one tile, and its inputs.
 */
#ifndef DT_LOWERING_TRITON_TILE_H
#define DT_LOWERING_TRITON_TILE_H

#include "core/draft.h"
#include "core/families/kernel.h"

/* The text may use `#blocked`, `#shared`, `!indices`, `!mask`, `!values`, `!pointers` and `!tile`,
 * the input `%in`, and `%iK`, each element's coordinate K in the tile. */
struct dt_tile_writer {
    /* The caller sets these. */
    struct dt_arena *arena;
    const char *device;
    int64_t waves;
    struct dt_type type;
    const struct dt_window *window, *dynamic;
    int64_t lane_elements; /* side by side in one lane */
    /* dt_tile_begin sets these. */
    struct dt_kernel_case *kernel;
    const char *shape;  /* "4x8x" */
    const char *places; /* the name of each element's number in the tile */
    struct dt_draft parameters, body;
};

/* Returns the cause of an `unsupported`, or NULL. After NULL the caller must call dt_tile_end. */
const char *dt_tile_begin(struct dt_tile_writer *writer);

/* Defines `%shapeK`, `%originK` and `%strideK`: arguments if they are dynamic, else constants. */
void dt_tile_window(struct dt_tile_writer *writer, const char *stride_type);

/* Defines `%tileN`, with no element that the input has, and stores it to an output of its own. */
void dt_tile_allocate(struct dt_tile_writer *writer, int number);
void dt_tile_store(struct dt_tile_writer *writer, int number);

/* The two layouts of LDS. Their numbers count elements. */
const char *dt_tile_swizzled(const struct dt_tile_writer *writer, int64_t unit, int64_t phases);
const char *dt_tile_padded(const struct dt_tile_writer *writer, int64_t interval, int64_t pad);

const struct dt_case *dt_tile_end(struct dt_tile_writer *writer, const char *shared_layout);

static inline bool dt_tile_is_power_of_two(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0;
}

#endif
