/* Builds a vector case one operation at a time. Each step takes the last value and adds a new last
 * one, with whatever other operands it needs. */
#ifndef DT_FUZZ_GENERATORS_VECTOR_CHAIN_H
#define DT_FUZZ_GENERATORS_VECTOR_CHAIN_H

#include "core/families/vector.h"
#include "fuzz/choices.h"

/* The most that one step adds. */
enum { DT_STEP_MAX_OPS = 7, DT_STEP_MAX_NUMBERS = 80 };

struct dt_chain {
    struct dt_choices *choices;
    struct dt_vector_case *vector;
    int32_t max_elements;
    uint8_t max_rank;
    int32_t only_extent; /* or 0. Among equal extents, a rewrite that mixes two up is still valid */
    uint32_t unit_extents; /* out of 8: how many extents are 1 */
    uint32_t run_time;     /* out of 8: how many indices and tensor extents are no literals */
    uint32_t constants;    /* out of 8: how many fresh operands are constants */
    uint32_t masks;        /* out of 8: how many transfers have one */
    bool has_poison;
    bool keeps_element; /* the scope names its types */
};

/* Each is false if it does not suit the last value; the caller then drops what it added. */
typedef bool dt_chain_step(struct dt_chain *chain, int64_t last);

dt_chain_step dt_step_broadcast, dt_step_shape_cast, dt_step_transpose, dt_step_bitcast,
    dt_step_shuffle, dt_step_interleave, dt_step_from_elements, dt_step_extract, dt_step_insert,
    dt_step_extract_strided, dt_step_insert_strided;
dt_chain_step dt_step_splat, dt_step_cast, dt_step_pad, dt_step_extract_slice, dt_step_insert_slice,
    dt_step_transfer_read, dt_step_transfer_write;

static inline const struct dt_vector_type *dt_chain_type(const struct dt_chain *chain,
                                                         int64_t value) {
    return &chain->vector->ops[value].type;
}

static inline int32_t dt_chain_below(struct dt_chain *chain, int32_t bound) {
    return (int32_t)dt_draw(chain->choices, (uint64_t)bound);
}

struct dt_vector_op *dt_chain_add(struct dt_vector_case *vector, enum dt_vector_kind kind,
                                  const struct dt_vector_type *type, const int64_t *operands,
                                  size_t operand_count);

/* Adds an entry to the list of the last operation. */
void dt_chain_list(struct dt_vector_case *vector, int64_t number);

/* Adds an entry, which is sometimes a constant or an argument in place of a literal. */
void dt_chain_index(struct dt_chain *chain, struct dt_vector_indices *indices, int32_t number);

int32_t dt_chain_extent(struct dt_chain *chain);

/* A type with that element. A tensor or a memref may have dynamic extents. */
struct dt_vector_type dt_chain_draw_type(struct dt_chain *chain, struct dt_type element,
                                         enum dt_vector_container container, size_t rank);
void dt_chain_hide_extents(struct dt_chain *chain, struct dt_vector_type *type);

/* From 0 to `room`, and often at either end. */
int32_t dt_chain_offset(struct dt_chain *chain, int32_t room);

/* The numbers below `rank`, in a random order. */
void dt_chain_permute(struct dt_chain *chain, int32_t *order, size_t rank);

/* The mask of a transfer; it takes at most two operations. */
int64_t dt_chain_transfer_mask(struct dt_chain *chain, const struct dt_vector_type *type);

/* A constant_mask or a create_mask, of rank 1 or more. */
void dt_chain_add_mask(struct dt_chain *chain, const struct dt_vector_type *type);

/* An operand of that type: an earlier value, an argument, a constant, a mask, a splat or
 * poison. */
int64_t dt_chain_operand(struct dt_chain *chain, const struct dt_vector_type *type);
int64_t dt_chain_scalar(struct dt_chain *chain, struct dt_type element);

/* An earlier operation of that kind, or NULL. Rewrites look for two that share their indices. */
const struct dt_vector_op *dt_chain_recall(struct dt_chain *chain, enum dt_vector_kind kind);

void dt_type_insert_extent(struct dt_vector_type *type, size_t place, int32_t extent);
void dt_type_remove_extent(struct dt_vector_type *type, size_t place);

/* The mask with bit `place` taken out. */
static inline uint8_t dt_without_bit(unsigned mask, size_t place) {
    return (uint8_t)((mask & ((1U << place) - 1)) | (mask >> (place + 1) << place));
}

#endif
