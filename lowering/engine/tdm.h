/* Lowers a tdm case in three steps: check the device's limits, plan the copy as the caller of a
 * compiler would, and encode a descriptor for each wave's piece. */
#ifndef DT_LOWERING_ENGINE_TDM_H
#define DT_LOWERING_ENGINE_TDM_H

#include "core/families/tdm.h"

/* What all waves share. */
struct dt_tdm_plan {
    int64_t element_bytes;
    int64_t pad, pad_every; /* bytes, as kept; 0 and 0 if none */
    int64_t lds_bytes;
    struct dt_ints cuts; /* into how many pieces each dimension is split */
    struct dt_ints tile; /* of one piece */
};

/* What one wave loads. */
struct dt_tdm_piece {
    struct dt_ints origin;   /* in the tensor */
    struct dt_ints extents;  /* what is left of the tensor from there */
    uint64_t global_address; /* of its first element, modulo 2^64 */
    int64_t lds_address;
};

struct dt_tdm_rules {
    bool (*takes_origin)(int64_t origin);
    bool (*takes_interval)(const struct dt_tdm_device *device, int64_t pad_every);
    bool (*is_unbroken)(const struct dt_tdm_plan *plan);
    int64_t (*extent_left)(int64_t size, int64_t origin);
    /* The descriptor's tile_dim k and tensor_dim k _stride, where k is 0 for the innermost. */
    int64_t (*tile_field)(const struct dt_tdm_plan *plan, size_t k);
    int64_t (*stride_field)(const struct dt_ints *strides, size_t k);
};

extern const struct dt_tdm_rules dt_tdm_right_rules;

/* Entry k from the innermost; 0 past the rank, as the descriptor has it. */
static inline int64_t dt_tdm_inner(const struct dt_ints *list, size_t k) {
    return k < list->count ? list->at[list->count - 1 - k] : 0;
}

/* Whether the tile's first address and the last byte that it reads fit 57 bits. Takes any case. */
bool dt_tdm_is_addressable(const struct dt_tdm_case *tdm);

/* Each gives the reason to refuse, or NULL. Either takes any case. */
const char *dt_tdm_check_limits(const struct dt_tdm_case *tdm);
const char *dt_tdm_make_plan(const struct dt_tdm_rules *rules, const struct dt_tdm_case *tdm,
                             struct dt_tdm_plan *plan);

void dt_tdm_cut_piece(const struct dt_tdm_rules *rules, const struct dt_tdm_case *tdm,
                      const struct dt_tdm_plan *plan, int64_t wave, struct dt_tdm_piece *piece);

#endif
