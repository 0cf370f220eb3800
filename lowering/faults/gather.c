#include "lowering/engine/gather.h"

#include "lowering/faults/faults.h"

static int64_t tail_even_when_aligned(int64_t elements, int64_t round_elements) {
    return round_elements - elements % round_elements;
}

static int64_t no_tail(int64_t elements, int64_t round_elements) {
    (void)elements;
    (void)round_elements;
    return 0;
}

static int64_t always_eight_phases(int64_t chunks) {
    return dt_gather_right_rules.phases(chunks) == 0 ? 0 : 8;
}

static int64_t column_without_xor(const struct dt_gather_swizzle *swizzle,
                                  struct dt_gather_place place) {
    (void)swizzle;
    return place.column;
}

/* A dimension is untiled when one tile holds all of it. */
static struct dt_ints raw_outer_extent(const struct dt_window *window) {
    struct dt_ints tile = window->tile;
    if (tile.count > 1 && window->origin.at[0] == 0 && window->shape.at[0] > 0)
        tile.at[0] = DT_MIN(tile.at[0], window->shape.at[0]);
    return tile;
}

static int64_t index_by_source_stride(const struct dt_gather_case *gather,
                                      const struct dt_gather_plan *plan,
                                      struct dt_gather_place place) {
    if (plan->tile.count == 1) return place.column;
    const uint64_t stride = (uint64_t)gather->window.strides.at[plan->tile.count - 2];
    return (uint32_t)((uint64_t)place.row * stride + (uint64_t)place.column);
}

static const struct dt_ints sizes_with_twelve = {3, {4, 12, 16}};

static int64_t twelve_bytes_too(const struct dt_gather_case *gather, int64_t elements) {
    return dt_gather_best_width(gather, elements, &sizes_with_twelve);
}

/* Takes the most whole shares that fit the chosen width, where a share is a thread's part of the
 * tile. */
static int64_t multiple_of_share(const struct dt_gather_case *gather, int64_t elements) {
    const int64_t width = dt_gather_right_rules.lane_elements(gather, elements);
    const int64_t share = (elements + gather->threads - 1) / gather->threads;
    const int64_t shares = width / share * share;
    const bool fits =
        shares != 0 && shares * gather->type.bits % 8 == 0 && dt_gather_rows_divide(gather, shares);
    return fits ? shares : width;
}

static int64_t none_on_equal_waste(const struct dt_gather_case *gather, int64_t elements) {
    const int64_t width = dt_gather_right_rules.lane_elements(gather, elements);
    if (width == 0) return 0;
    const int64_t bits = gather->type.bits;
    const int64_t waste_bits = dt_gather_right_rules.tail(elements, width * gather->threads) * bits;
    for (size_t i = 0; waste_bits != 0 && i < sizes_with_twelve.count; i++) {
        const int64_t size = sizes_with_twelve.at[i];
        if (size * 8 != width * bits && dt_gather_has_load_size(&gather->device, size) &&
            dt_gather_right_rules.tail(elements * bits, size * 8 * gather->threads) == waste_bits)
            return 0;
    }
    return width;
}

static int64_t phases_unchecked(int64_t chunks) {
    return DT_MIN(chunks, 8);
}

static int64_t a_byte_at_least(int64_t index, int64_t element_bits) {
    return dt_gather_right_rules.byte_offset(index, DT_MAX(element_bits, 8));
}

DT_PLANT(gather, 01, tail, tail_even_when_aligned)
DT_PLANT(gather, 02, tail, no_tail)
DT_PLANT(gather, 03, phases, always_eight_phases)
DT_PLANT(gather, 04, source_column, column_without_xor)
DT_PLANT(gather, 05, tile, raw_outer_extent)
DT_PLANT(gather, 07, lds_index, index_by_source_stride)
DT_PLANT(gather, s1, lane_elements, twelve_bytes_too)
DT_PLANT(gather, s2, lane_elements, multiple_of_share)
DT_PLANT(gather, s3, lane_elements, none_on_equal_waste)
DT_PLANT(gather, s4, phases, phases_unchecked)
DT_PLANT(gather, s5, byte_offset, a_byte_at_least)

#define SUSPECTED "iree-org/wave ceaa2b57, inferred from its source"

static const struct dt_fault faults[] = {
    {"gather-01", DT_FAMILY_gather, "iree-org/wave PR 393",
     "a tile that the threads load exactly still gets a tail of one more load", plant_01},
    {"gather-02", DT_FAMILY_gather, "iree-org/wave PR 113",
     "no tail is allocated, so the last wave writes past the tile", plant_02},
    {"gather-03", DT_FAMILY_gather, "iree-org/wave PR 773",
     "the swizzle has eight phases even in a row of fewer chunks", plant_03},
    {"gather-04", DT_FAMILY_gather, "iree-org/wave PR 836",
     "readers apply the swizzle, and the copy does not", plant_04},
    {"gather-05", DT_FAMILY_gather, "iree-org/wave PR 201",
     "a tile that is taller than its tensor is cut short, not masked", plant_05},
    {"gather-07", DT_FAMILY_gather, "llvm/llvm-project PR 142915",
     "the LDS address is worked out with the source's stride", plant_07},
    {"gather-s1", DT_FAMILY_gather, SUSPECTED,
     "12-byte loads are taken to land side by side, though each fills a slot of 16", plant_s1},
    {"gather-s2", DT_FAMILY_gather, SUSPECTED,
     "a small tile gets a load width that the device lacks", plant_s2},
    {"gather-s3", DT_FAMILY_gather, SUSPECTED,
     "a copy is refused when two widths leave equally long tails", plant_s3},
    {"gather-s4", DT_FAMILY_gather, SUSPECTED,
     "the swizzle is applied where it moves chunks out of their row", plant_s4},
    {"gather-s5", DT_FAMILY_gather, "llvm/llvm-project 22.1.8, without narrow-type emulation",
     "addresses count a whole byte for each packed element", plant_s5},
};

const struct dt_faults dt_gather_faults = {faults, DT_COUNT(faults)};
