#include "lowering/engine/vector.h"
#include "lowering/faults/faults.h"

#include <string.h>

static bool whenever_types_allow(const struct dt_vector_type *source,
                                 const struct dt_vector_type *broadcast,
                                 const struct dt_vector_type *result) {
    (void)source, (void)broadcast, (void)result;
    return true;
}

static struct dt_vector_type without_unit_extents(const struct dt_vector_type *type) {
    struct dt_vector_type squeezed = {0};
    for (size_t d = 0; d < type->rank; d++)
        if (type->shape[d] != 1) squeezed.shape[squeezed.rank++] = type->shape[d];
    return squeezed;
}

static bool by_extents_alone(const struct dt_vector_op *transpose,
                             const struct dt_vector_op *producer) {
    const struct dt_vector_type before = without_unit_extents(&producer->type);
    const struct dt_vector_type after = without_unit_extents(&transpose->type);
    return producer->kind == DT_VECTOR_SHAPE_CAST && dt_vector_same_shape(&before, &after);
}

static int32_t after_high_padding(const struct dt_vector_op *pad, size_t dimension) {
    return pad->high.at[dimension];
}

static int32_t in_vector_order(const struct dt_vector_indices *map, const int32_t *shape,
                               const int32_t *index) {
    int32_t element = 0;
    for (size_t d = 0; d < map->count; d++)
        if (map->at[d] >= 0) element = element * shape[d] + index[d];
    return element;
}

static int32_t between_places_too(int32_t distance, int32_t stride) {
    return distance >= 0 ? distance / stride : -1;
}

static bool by_both_ends(const int64_t *picks, size_t count, size_t period) {
    return memcmp(picks, picks + count - period, period * sizeof *picks) == 0;
}

DT_PLANT(vector, 06, cast_is_broadcast, whenever_types_allow)
DT_PLANT(vector, 01, transpose_is_cast, by_extents_alone)
DT_PLANT(vector, 02, pad_start, after_high_padding)
DT_PLANT(vector, 03, mask_element, in_vector_order)
DT_PLANT(vector, 04, slice_place, between_places_too)
DT_PLANT(vector, 05, is_splat, by_both_ends)

#define SLIP "a planted slip, with no upstream report"

static const struct dt_fault faults[] = {
    {"splat-06", DT_FAMILY_vector, "llvm/llvm-project issue 190614, fixed by PR 190230",
     "a shape_cast of a broadcast becomes one broadcast, even if other dimensions then repeat",
     plant_06},
    {"vector-01", DT_FAMILY_vector, "llvm/llvm-project PR 73951, reverted by PR 74579",
     "a transpose of a shape_cast is dropped if it swaps dimensions of equal extent", plant_01},
    {"vector-02", DT_FAMILY_vector, SLIP, "tensor.pad puts its high padding first", plant_02},
    {"vector-03", DT_FAMILY_vector, SLIP,
     "a permuted transfer reads its mask in the vector's order", plant_03},
    {"vector-04", DT_FAMILY_vector, SLIP,
     "a strided insert_slice also overwrites what lies between its elements", plant_04},
    {"vector-05", DT_FAMILY_vector, SLIP,
     "a shuffle becomes a splat if its first and last elements are the same", plant_05},
};

const struct dt_faults dt_vector_faults = {faults, DT_COUNT(faults)};
