/* What a gather case means, and whether its device allows it. */
#ifndef DT_ORACLE_REFERENCE_GATHER_H
#define DT_ORACLE_REFERENCE_GATHER_H

#include "core/families/gather.h"
#include "oracle/oracle.h"
#include "oracle/runs.h"

enum dt_gather_rule {
    DT_GATHER_RULE_MEANING,
    DT_GATHER_RULE_ELEMENT,
    DT_GATHER_RULE_ROW,
    DT_GATHER_RULE_BOUND,
    DT_GATHER_RULE_ORIGIN,
    DT_GATHER_RULE_INNER_STRIDE,
    DT_GATHER_RULE_PACKING,
    DT_GATHER_RULE_LDS,
    /* Only a program can break the rest. */
    DT_GATHER_RULE_WIDTH,
    DT_GATHER_RULE_PAD_AS_ASKED,
    DT_GATHER_RULE_SWIZZLE_AS_ASKED,
    DT_GATHER_RULE_SWIZZLE_IN_ROW,
    DT_GATHER_RULE_PAD_KEPT,
    DT_GATHER_RULE_ALLOCATION,
    /* These bind only a target that promises its best. */
    DT_GATHER_RULE_BEST_WIDTH,
    DT_GATHER_RULE_SWIZZLE_KEPT,
    DT_GATHER_RULE_WAVE_TILE,
    DT_GATHER_RULE_COUNT,
};

/* How the tile lies in LDS, as its readers are told. */
struct dt_gather_layout {
    int64_t pitch; /* elements */
    struct dt_gather_swizzle swizzle;
};

struct dt_legality dt_gather_legality(const struct dt_case *any, struct dt_arena *arena);

static inline int64_t dt_gather_columns(const struct dt_gather_case *gather) {
    return gather->window.tile.at[gather->window.tile.count - 1];
}

static inline int64_t dt_gather_rows(const struct dt_gather_case *gather) {
    return dt_ints_product(&gather->window.tile) / dt_gather_columns(gather);
}

/* Memory is counted in grains: bytes, or the largest part of one that divides an element. */
static inline int64_t dt_gather_grain_bits(struct dt_type type) {
    return INT64_C(1) << __builtin_ctz(type.bits | 8U);
}

/* The pitch with the padding that the case asks for; without it, if that is not whole elements. */
dt_wide dt_gather_padded_pitch(const struct dt_gather_case *gather);

/* The rest are for a tile of at most DT_MAX_ELEMENTS. */

/* Whether any row has a phase other than 0. */
bool dt_gather_swizzle_moves(const struct dt_gather_case *gather, struct dt_gather_swizzle swizzle);

/* Whether dropping the padding is a waste, for a program whose lanes load `lane_bytes`. */
bool dt_gather_must_keep_padding(const struct dt_gather_case *gather, int64_t lane_bytes);

/* Of a legal case: the width that leaves the shorter tail, or the wider if they tie. */
int64_t dt_gather_best_lane_bytes(const struct dt_gather_case *gather);

/* The most phases, up to 8, of a swizzle that turns every chunk of a row; 0 if there is none. */
int64_t dt_gather_best_phases(const struct dt_gather_case *gather, int64_t lane_bytes);

/* How many waves share each wave tile, or 0 unless they can load it with no lane left over. */
int64_t dt_gather_waves_a_wave_tile(const struct dt_gather_case *gather, int64_t lane_bytes);

/* Every row at `pitch`, and the tail that the surplus lanes of the last load write. */
dt_wide dt_gather_allocation_bytes(const struct dt_gather_case *gather, dt_wide pitch,
                                   int64_t lane_bytes);

/* The tensor's grain behind each grain of LDS. Returns the first row whose elements the swizzle
 * would move out of it, or DT_NONE. The pitch must hold a row, and neither the tensor nor the rows
 * may pass DT_MAX_NUMBER grains. */
int64_t dt_gather_reference(const struct dt_gather_case *gather, struct dt_gather_layout layout,
                            struct dt_runs *lds);

#endif
