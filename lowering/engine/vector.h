/* Folds a chain of vector and tensor operations into one shuffle of its inputs, or a splat. */
#ifndef DT_LOWERING_ENGINE_VECTOR_H
#define DT_LOWERING_ENGINE_VECTOR_H

#include "core/families/vector.h"

struct dt_vector_rules {
    /* Whether shape_cast(broadcast(source)) is a broadcast of `source` straight to `result`. It is
     * asked only where the types allow that broadcast. */
    bool (*cast_is_broadcast)(const struct dt_vector_type *source,
                              const struct dt_vector_type *broadcast,
                              const struct dt_vector_type *result);
    /* Whether a transpose of what `producer` gives moves no element, and so is a shape_cast. */
    bool (*transpose_is_cast)(const struct dt_vector_op *transpose,
                              const struct dt_vector_op *producer);
    /* Where the padded tensor's own elements start in a dimension. */
    int32_t (*pad_start)(const struct dt_vector_op *pad, size_t dimension);
    /* The element of a transfer's mask that governs `index` of its vector. */
    int32_t (*mask_element)(const struct dt_vector_indices *map, const int32_t *shape,
                            const int32_t *index);
    /* Which of a slice's places in a dimension is `distance` from its first, or -1 for none. */
    int32_t (*slice_place)(int32_t distance, int32_t stride);
    /* Whether `picks` is its first `period` entries over and over. */
    bool (*is_splat)(const int64_t *picks, size_t count, size_t period);
};

/* A bit of a value, counted from the lowest of its first element. */
struct dt_vector_bit {
    int32_t value, bit;
};

/* A `value` that is none: poison, and the outcome of a mask that is not known. */
enum { DT_VECTOR_NO_VALUE = -1, DT_VECTOR_UNKNOWN_MASK = -2 };

/* Follows a bit back through the chain, to the argument, constant or mask that it is a copy of. */
struct dt_vector_bit dt_vector_trace_back(const struct dt_vector_rules *rules,
                                          const struct dt_vector_function *function,
                                          struct dt_vector_bit from);

#endif
