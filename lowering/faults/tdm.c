#include "lowering/engine/tdm.h"

#include "lowering/faults/faults.h"

static int64_t stride_of_own_dimension(const struct dt_ints *strides, size_t k) {
    return dt_tdm_inner(strides, k);
}

static int64_t stride_in_32_bits(const struct dt_ints *strides, size_t k) {
    return (uint32_t)dt_tdm_right_rules.stride_field(strides, k);
}

static bool any_interval(const struct dt_tdm_device *device, int64_t pad_every) {
    (void)device;
    (void)pad_every;
    return true;
}

static int64_t whole_extent(int64_t size, int64_t origin) {
    (void)origin;
    return size;
}

/* The subtraction that follows is done in 32 bits, so no origin lies further down. */
static bool negative_origin_too(int64_t origin) {
    return origin >= INT32_MIN;
}

static int64_t tile_cut_in_two_dimensions(const struct dt_tdm_plan *plan, size_t k) {
    const bool is_cut = k + 2 >= plan->tile.count;
    return dt_tdm_inner(&plan->tile, k) * (is_cut ? 1 : dt_tdm_inner(&plan->cuts, k));
}

static int64_t third_extent_twice(const struct dt_tdm_plan *plan, size_t k) {
    return dt_tdm_inner(&plan->tile, k == 3 ? 2 : k);
}

static int64_t extent_that_wraps(int64_t size, int64_t origin) {
    return (uint32_t)(size - origin);
}

static bool any_piece(const struct dt_tdm_plan *plan) {
    (void)plan;
    return true;
}

DT_PLANT(tdm, 01, stride_field, stride_of_own_dimension)
DT_PLANT(tdm, 02, stride_field, stride_in_32_bits)
DT_PLANT(tdm, 03, takes_interval, any_interval)
DT_PLANT(tdm, 04, extent_left, whole_extent)
DT_PLANT(tdm, 05, takes_origin, negative_origin_too)
DT_PLANT(tdm, 06, tile_field, tile_cut_in_two_dimensions)
DT_PLANT(tdm, 08, tile_field, third_extent_twice)
DT_PLANT(tdm, 09, extent_left, extent_that_wraps)
DT_PLANT(tdm, 10, is_unbroken, any_piece)

static const struct dt_fault faults[] = {
    {"tdm-01", DT_FAMILY_tdm, "llvm/llvm-project PR 174008",
     "each stride field gets the stride of the dimension inside it", plant_01},
    {"tdm-02", DT_FAMILY_tdm, "triton-lang/triton PR 10287", "strides lose all but 32 bits",
     plant_02},
    {"tdm-03", DT_FAMILY_tdm, "triton-lang/triton PR 10097",
     "a pad interval that is too long is encoded, and spills into the pad amount", plant_03},
    {"tdm-04", DT_FAMILY_tdm, "iree-org/wave PR 399",
     "the origin is not taken off the tensor's extents", plant_04},
    {"tdm-05", DT_FAMILY_tdm, "triton-lang/triton PR 10310",
     "a negative origin is lowered like any other, and reads before the tensor", plant_05},
    {"tdm-06", DT_FAMILY_tdm, "triton-lang/triton PR 8994",
     "a wave's tile shrinks in the two outermost dimensions only", plant_06},
    {"tdm-08", DT_FAMILY_tdm, "llvm/llvm-project, release 22.1.8",
     "tile_dim3 repeats tile_dim2, even at rank 3", plant_08},
    {"tdm-09", DT_FAMILY_tdm, "iree-org/wave ceaa2b57, inferred from its source",
     "an origin past the tensor's end wraps the extent to a huge one", plant_09},
    {"tdm-10", DT_FAMILY_tdm, "iree-org/wave PR 497, inferred from its source",
     "a wave's piece may take a part of each of several rows", plant_10},
};

const struct dt_faults dt_tdm_faults = {faults, DT_COUNT(faults)};
