/* Lowers a gather case in two steps: plan the copy as the caller of a compiler would, which gives
 * coordinates for each wave and lane, then turn those into addresses. */
#ifndef DT_LOWERING_ENGINE_GATHER_H
#define DT_LOWERING_ENGINE_GATHER_H

#include "core/families/gather.h"

struct dt_gather_plan {
    struct dt_ints tile;
    int64_t elements, columns; /* of the tile */
    int64_t lane_elements, lane_bytes;
    int64_t waves, loads; /* loads of each wave */
    int64_t group_waves;  /* that share a run of the tile: all of them, in the linear order */
    int64_t pitch;        /* elements */
    int64_t lds_bytes;
    struct dt_gather_swizzle swizzle;
};

/* An element of the tile as LDS holds it, with the outer dimensions flattened into rows. */
struct dt_gather_place {
    int64_t row, column;
};

struct dt_gather_rules {
    struct dt_ints (*tile)(const struct dt_window *window);
    /* Elements that a lane loads at once, for a tile of `elements`; 0 if no width will do. */
    int64_t (*lane_elements)(const struct dt_gather_case *gather, int64_t elements);
    /* Elements to allocate after the tile, where all threads together load `round_elements`. */
    int64_t (*tail)(int64_t elements, int64_t round_elements);
    /* For a row of `chunks` swizzle units; under 2 for no swizzle. */
    int64_t (*phases)(int64_t chunks);
    int64_t (*source_column)(const struct dt_gather_swizzle *swizzle, struct dt_gather_place place);
    /* Elements from the allocation's start. */
    int64_t (*lds_index)(const struct dt_gather_case *gather, const struct dt_gather_plan *plan,
                         struct dt_gather_place place);
    int64_t (*byte_offset)(int64_t index, int64_t element_bits);
};

extern const struct dt_gather_rules dt_gather_right_rules;

bool dt_gather_has_load_size(const struct dt_gather_device *device, int64_t lane_bytes);

/* Whether no load of so many elements can straddle a row's end or the tensor's. */
bool dt_gather_rows_divide(const struct dt_gather_case *gather, int64_t lane_elements);

/* Of the sizes, which are in bytes and ascend, the one with the shortest tail, and then the widest,
 * in elements; 0 if none will do. */
int64_t dt_gather_best_width(const struct dt_gather_case *gather, int64_t elements,
                             const struct dt_ints *sizes);

/* Gives the reason to refuse, or NULL. */
const char *dt_gather_make_plan(const struct dt_gather_rules *rules,
                                const struct dt_gather_case *gather, struct dt_gather_plan *plan);

/* What a lane loads. Lane 0's place is also where its wave starts to write. */
struct dt_gather_place dt_gather_lane_place(const struct dt_gather_case *gather,
                                            const struct dt_gather_plan *plan, int64_t load,
                                            int64_t wave, int64_t lane);

/* Sets a row's coordinates in the tensor, all but the last. False if it lies outside. */
bool dt_gather_locate_row(const struct dt_window *window, const struct dt_ints *tile, int64_t row,
                          struct dt_ints *coordinates);

#endif
