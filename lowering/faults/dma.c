#include "lowering/engine/dma.h"
#include "lowering/faults/faults.h"

static bool pad_drops_fraction(int64_t pad, size_t dimension, int64_t element_bytes,
                               dt_wide *stored) {
    (void)dt_dma_right_rules.stored_pad(pad, dimension, element_bytes, stored);
    return true;
}

static bool pad_needs_four_words(int64_t pad, size_t dimension, int64_t element_bytes,
                                 dt_wide *stored) {
    return dt_dma_right_rules.stored_pad(pad, dimension, element_bytes, stored) &&
           (dimension > 0 || *stored % 4 == 0);
}

static bool size_drops_fraction(int64_t size, int64_t element_bytes, dt_wide *words) {
    (void)dt_dma_right_rules.inner_wrap(size, element_bytes, words);
    return true;
}

static bool pad_cut_to_8_bits(int64_t pad, size_t dimension, int64_t element_bytes,
                              dt_wide *stored) {
    const bool is_whole =
        dt_dma_right_rules.stored_pad((uint8_t)pad, dimension, element_bytes, stored);
    *stored = (uint8_t)*stored;
    return is_whole;
}

static bool wrap_at_most_512(const struct dt_dma_case *dma, size_t dimension, dt_wide wrap) {
    return wrap <= 512 && dt_dma_right_rules.wrap_fits(dma, dimension, wrap);
}

static bool wrap_one_too_many(const struct dt_dma_case *dma, size_t dimension, dt_wide wrap) {
    return dt_dma_right_rules.wrap_fits(dma, dimension, wrap - 1);
}

static bool pad_unchecked(const struct dt_dma_device *device, size_t dimension, dt_wide stored) {
    return dimension < DT_COUNT(device->max_pad) ||
           dt_dma_right_rules.pad_fits(device, dimension, stored);
}

static bool length_unchecked(const struct dt_dma_tile *tile, dt_wide words) {
    (void)tile;
    (void)words;
    return true;
}

static bool top_pad_accepted(const struct dt_dma_device *device, size_t dimension, dt_wide stored) {
    return (dimension == 3 && stored <= 7) ||
           dt_dma_right_rules.pad_fits(device, dimension, stored);
}

static bool pad_value_ignored(const struct dt_dma_case *dma, struct dt_dma_program *program) {
    (void)dma;
    program->pad_value = 0;
    return true;
}

static bool outermost_unlimited(const struct dt_dma_case *dma, size_t dimension, dt_wide wrap) {
    return dimension + 1 == dma->dims.count || dt_dma_right_rules.wrap_fits(dma, dimension, wrap);
}

static bool step_0_accepted(const struct dt_dma_tile *tile, dt_wide words) {
    return words == 0 || dt_dma_right_rules.step_fits(tile, words);
}

DT_PLANT(dma, 01, stored_pad, pad_drops_fraction)
DT_PLANT(dma, 02, stored_pad, pad_needs_four_words)
DT_PLANT(dma, 03, inner_wrap, size_drops_fraction)
DT_PLANT(dma, 04, stored_pad, pad_cut_to_8_bits)
DT_PLANT(dma, 05, wrap_fits, wrap_at_most_512)
DT_PLANT(dma, 06, wrap_fits, wrap_one_too_many)
DT_PLANT(dma, 07, pad_fits, pad_unchecked)
DT_PLANT(dma, 08, length_fits, length_unchecked)
DT_PLANT(dma, 09, pad_fits, top_pad_accepted)
DT_PLANT(dma, 10, set_pad_value, pad_value_ignored)
DT_PLANT(dma, 11, wrap_fits, outermost_unlimited)
DT_PLANT(dma, 12, step_fits, step_0_accepted)

static const struct dt_fault faults[] = {
    {"dma-01", DT_FAMILY_dma, "nod-ai/iree-amd-aie PR 560, first version",
     "an innermost pad that is not whole words is rounded down", plant_01},
    {"dma-02", DT_FAMILY_dma, "nod-ai/iree-amd-aie PR 560, a withdrawn review comment",
     "an innermost pad must be a multiple of 4 words, where 4 bytes will do", plant_02},
    {"dma-03", DT_FAMILY_dma, "Xilinx/mlir-aie PR 3548",
     "an innermost size that is not whole words is rounded down", plant_03},
    {"dma-04", DT_FAMILY_dma, "nod-ai/iree-amd-aie PR 560",
     "a pad passes through 8 bits before its range is checked", plant_04},
    {"dma-05", DT_FAMILY_dma, "nod-ai/iree-amd-aie PR 958",
     "sizes over 512 are refused, though a wrap holds 1023", plant_05},
    {"dma-06", DT_FAMILY_dma, "Xilinx/aie-rt commit 1983599",
     "a wrap may be one over its limit, and is then stored as 0", plant_06},
    {"dma-07", DT_FAMILY_dma, "Xilinx/aie-rt commit d68e146",
     "a pad that is too long loses its high bits", plant_07},
    {"dma-08", DT_FAMILY_dma, "Xilinx/mlir-aie issue 1097, PR 3398",
     "a transfer that is too long loses the high bits of its length", plant_08},
    {"dma-09", DT_FAMILY_dma, "Xilinx/aie-rt commit e2aca220",
     "padding of the fourth dimension is accepted, though no field holds it", plant_09},
    {"dma-10", DT_FAMILY_dma, "Xilinx/mlir-aie PR 3512",
     "padding is always zero, whatever value was asked for", plant_10},
    {"dma-11", DT_FAMILY_dma, "nod-ai/iree-amd-aie PR 1406",
     "the first size in the list goes unchecked, even where a wrap field has to hold it", plant_11},
    {"dma-12", DT_FAMILY_dma, "Xilinx/aie-rt commits 098c1be and 11afd35",
     "a stride of 0 is stored less one, and becomes the largest step", plant_12},
};

const struct dt_faults dt_dma_faults = {faults, DT_COUNT(faults)};
