#include "lowering/engine/block.h"
#include "lowering/faults/faults.h"

static bool no_least_pitch(const struct dt_block_device *device,
                           const struct dt_block_surface *surface) {
    struct dt_block_device lenient = *device;
    lenient.min_width = 1;
    return dt_block_right_rules.is_wide_enough(&lenient, surface);
}

static bool no_least_width(const struct dt_block_device *device,
                           const struct dt_block_surface *surface) {
    struct dt_block_surface unchecked = *surface;
    unchecked.width.is_known = false;
    return no_least_pitch(device, surface) &&
           dt_block_right_rules.is_wide_enough(device, &unchecked);
}

static bool base_passed_on(const struct dt_block_device *device, int64_t base, int64_t unit_bytes,
                           int64_t *bytes) {
    (void)device;
    (void)base;
    (void)unit_bytes;
    *bytes = 0;
    return true;
}

static bool any_base_compensated(const struct dt_block_device *device, int64_t base,
                                 int64_t unit_bytes, int64_t *bytes) {
    (void)unit_bytes;
    return dt_block_right_rules.compensation(device, base, 1, bytes);
}

static bool pitch_multiple_of_8(const struct dt_block_device *device,
                                const struct dt_block_surface *surface, int64_t unit_bytes) {
    struct dt_block_device lenient = *device;
    if (lenient.pitch_multiple % 8 == 0) lenient.pitch_multiple = 8;
    return dt_block_right_rules.is_aligned(&lenient, surface, unit_bytes);
}

static bool no_greatest_pitch(const struct dt_block_device *device,
                              const struct dt_block_surface *surface) {
    struct dt_block_surface unchecked = *surface;
    unchecked.pitch.is_known = false;
    return dt_block_right_rules.is_in_range(device, &unchecked);
}

static void row_not_copied(struct dt_block_program *program) {
    program->repeat_row = false;
}

static void zero_serves_as_nan(const struct dt_block_case *block,
                               struct dt_block_program *program) {
    (void)block;
    program->fill = DT_BLOCK_ZERO;
}

static bool row_bytes_unchecked(const struct dt_block_device *device,
                                const struct dt_block_tile *tile) {
    struct dt_block_tile one_block = *tile;
    if (tile->blocks == 2 || tile->blocks == 4) one_block.blocks = 1;
    return dt_block_device_has(device, tile) ||
           (tile->width * tile->element_bytes * tile->blocks > 64 &&
            dt_block_device_has(device, &one_block));
}

static bool multiples_unchecked(const struct dt_block_device *device,
                                const struct dt_block_surface *surface, int64_t unit_bytes) {
    (void)device;
    (void)surface;
    (void)unit_bytes;
    return true;
}

static bool ranges_unchecked(const struct dt_block_device *device,
                             const struct dt_block_surface *surface) {
    (void)device;
    (void)surface;
    return true;
}

static bool x_unchecked(const struct dt_block_amount *x_bytes, int64_t unit_bytes) {
    (void)x_bytes;
    (void)unit_bytes;
    return true;
}

DT_PLANT(block, 01, is_wide_enough, no_least_pitch)
DT_PLANT(block, 02, is_wide_enough, no_least_width)
DT_PLANT(block, 03, compensation, base_passed_on)
DT_PLANT(block, 04, compensation, any_base_compensated)
DT_PLANT(block, 05, is_aligned, pitch_multiple_of_8)
DT_PLANT(block, 06, is_in_range, no_greatest_pitch)
DT_PLANT(block, 07, finish_broadcast, row_not_copied)
DT_PLANT(block, 08, finish_padding, zero_serves_as_nan)
DT_PLANT(block, 09, is_one_load, row_bytes_unchecked)
DT_PLANT(block, 11, is_aligned, multiples_unchecked)
DT_PLANT(block, 12, is_in_range, ranges_unchecked)
DT_PLANT(block, 13, x_is_aligned, x_unchecked)

#define TRITON "intel/intel-xpu-backend-for-triton "
#define MLIR "llvm/llvm-project, convert-xegpu-to-xevm in MLIR 22"

static const struct dt_fault faults[] = {
    {"block-01", DT_FAMILY_block, TRITON "PRs 4575 and 4829",
     "a pitch under 64 bytes, and the width inside it, are let through", plant_01},
    {"block-02", DT_FAMILY_block, TRITON "PR 5489", "a width under 64 bytes is let through",
     plant_02},
    {"block-03", DT_FAMILY_block, TRITON "PRs 3397 and 4128",
     "the base reaches the load without being aligned", plant_03},
    {"block-04", DT_FAMILY_block, TRITON "issue 3704, PR 3712",
     "aligning the base may leave width and x off a multiple of 4 bytes", plant_04},
    {"block-05", DT_FAMILY_block, TRITON "PR 1834",
     "a pitch that is a multiple of 8 bytes passes on every device", plant_05},
    {"block-06", DT_FAMILY_block, TRITON "PR 7036", "a pitch over 2^24 bytes is let through",
     plant_06},
    {"block-07", DT_FAMILY_block, TRITON "PR 4602",
     "with a row stride of 0, only the tile's first row gets data", plant_07},
    {"block-08", DT_FAMILY_block, TRITON "PR 5144", "padding stays zero where NaN was asked for",
     plant_08},
    {"block-09", DT_FAMILY_block, TRITON "PR 4648",
     "blocks that span more than 64 bytes go into one load", plant_09},
    {"block-11", DT_FAMILY_block, MLIR, "width and pitch are not checked for alignment", plant_11},
    {"block-12", DT_FAMILY_block, MLIR, "a surface may be too large, or have no rows", plant_12},
    {"block-13", DT_FAMILY_block, MLIR, "x need not be a multiple of 4 bytes", plant_13},
};

const struct dt_faults dt_block_faults = {faults, DT_COUNT(faults)};
