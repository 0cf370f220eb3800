/* Lowers a splat case to operations of the load unit and of the compute unit. */
#ifndef DT_LOWERING_ENGINE_SPLAT_H
#define DT_LOWERING_ENGINE_SPLAT_H

#include "core/families/splat.h"

/* The compute unit's read of the FIFO, before it becomes operations. */
struct dt_fifo_read {
    int64_t lanes;
    bool is_marked; /* first_subsimd_lane_to_each_subsimd: the lanes are yet to be spread */
};

struct dt_splat_rules {
    /* The feature test for `sub_simd_lanes`. */
    bool (*provides_groups)(const struct dt_lane_map *provided, const struct dt_lane_map *required);
    /* Between two accesses of one size: whether the one listed later is taken. */
    bool (*wins_tie)(int64_t alignment, int64_t best_alignment);
    bool (*owes_spread)(int64_t loaded, int64_t count);
    bool (*stays_in_view)(const struct dt_splat_case *splat, int64_t loaded);
    /* The read that replaces a tensor read when its result gets a buffer. */
    struct dt_fifo_read (*read_as_memref)(struct dt_fifo_read read);
};

#endif
