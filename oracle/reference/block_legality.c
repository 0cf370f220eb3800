#include "oracle/reference/block.h"

#include "oracle/reference/dynamic.h"

/* The matrix as the one surface that describes it, before compensation. Elements narrower than a
 * byte are seen as bytes. */
struct surface {
    size_t along, across; /* the axis that the width runs along, and the other */
    int64_t element_bytes;
    int64_t misalignment;       /* bytes from the aligned address below the base */
    dt_wide width, pitch, left; /* bytes */
    bool is_broadcast, is_whole_bytes;
};

static dt_rule_set broken_if(bool is_broken, enum dt_block_rule rule) {
    return is_broken ? DT_RULE(rule) : 0;
}

static bool is_dynamic(const struct dt_block_case *block, const struct dt_ints *divisors,
                       size_t axis) {
    return dt_is_dynamic(divisors, dt_block_entry(block, axis));
}

static struct surface surface_of(const struct dt_block_matrix *matrix) {
    const struct dt_block_case *block = matrix->block;
    /* Of two strides of 1, a lowering takes the one that it can see. */
    const bool sees_rows_alone = is_dynamic(block, &block->dynamic.strides, DT_BLOCK_COLUMNS) &&
                                 !is_dynamic(block, &block->dynamic.strides, DT_BLOCK_ROWS);
    const bool is_column_major = matrix->strides[DT_BLOCK_ROWS] == 1 &&
                                 (matrix->strides[DT_BLOCK_COLUMNS] != 1 || sees_rows_alone);
    const size_t along = is_column_major ? DT_BLOCK_ROWS : DT_BLOCK_COLUMNS, across = 1 - along;
    const dt_wide bits = block->type.bits,
                  base_bits = matrix->first_unit * (8 / matrix->byte_units);
    const dt_wide width_bits = matrix->shape[along] * bits,
                  pitch_bits = matrix->strides[across] * bits;
    const dt_wide left_bits = matrix->origin[along] * bits;
    const dt_wide tile_bits = block->window.tile.at[along] * bits;
    return (struct surface){
        .along = along,
        .across = across,
        .element_bytes = DT_MAX(block->type.bits / 8, 1),
        .misalignment = (int64_t)(base_bits / 8 % block->device.base_alignment),
        .width = width_bits / 8,
        .pitch = pitch_bits / 8,
        .left = left_bits / 8,
        .is_broadcast = pitch_bits == 0 && !is_dynamic(block, &block->dynamic.strides, across),
        .is_whole_bytes = (base_bits | width_bits | pitch_bits | left_bits | tile_bits) % 8 == 0,
    };
}

static bool is_power_of_two_in(int64_t number, int64_t lowest, int64_t highest) {
    return number >= lowest && number <= highest && __builtin_popcountll((uint64_t)number) == 1;
}

static bool opencl_lists(enum dt_block_layout layout, int64_t bytes, int64_t width, int64_t height,
                         int64_t blocks) {
    if (layout == DT_BLOCK_TRANSPOSE)
        return bytes == 4 && width == 8 && height >= 16 && blocks == 1;
    if (layout == DT_BLOCK_TRANSFORM) return width == 16 && bytes <= 2 && height * bytes >= 32;
    if (bytes == 1 && width == 16) return height >= 8 && blocks == 4;
    return bytes <= 4 && (width * bytes == 32 || (bytes == 4 && width == 16));
}

static bool triton_allows(enum dt_block_layout layout, int64_t bytes, int64_t width, int64_t height,
                          int64_t blocks) {
    if (layout == DT_BLOCK_TRANSPOSE)
        return blocks == 1 && width * bytes <= 32 && (bytes == 4 || (bytes == 8 && height == 8));
    if (layout == DT_BLOCK_TRANSFORM) return bytes <= 2 && height * bytes >= 4;
    return blocks * bytes <= 8;
}

static bool is_one_load(const struct dt_block_case *block, const struct surface *surface) {
    const int64_t bytes = surface->element_bytes, height = block->window.tile.at[DT_BLOCK_ROWS];
    const int64_t row_bytes = block->window.tile.at[DT_BLOCK_COLUMNS] * block->type.bits / 8;
    if (surface->along != DT_BLOCK_COLUMNS || !is_power_of_two_in(bytes, 1, 8) ||
        !is_power_of_two_in(height, 1, 32) || !is_power_of_two_in(block->blocks, 1, 4) ||
        !is_power_of_two_in(row_bytes, 4, 64 / block->blocks))
        return false;
    return (block->device.tiles == DT_BLOCK_OPENCL_TILES ? opencl_lists : triton_allows)(
        block->layout, bytes, row_bytes / bytes, height, block->blocks);
}

/* Whether no way of splitting the tile leads to loads that exist. */
static bool has_no_load(const struct dt_block_case *block, const struct surface *surface) {
    if (!is_power_of_two_in(block->type.bits, 4, 64)) return true;
    if (block->layout == DT_BLOCK_TRANSFORM) return surface->element_bytes > 2;
    return block->layout == DT_BLOCK_TRANSPOSE && surface->along == DT_BLOCK_COLUMNS &&
           surface->element_bytes == 1;
}

static bool fits_32_bits(dt_wide coordinate) {
    return coordinate >= INT32_MIN && coordinate <= INT32_MAX;
}

static dt_rule_set broken_rules(const struct dt_block_matrix *matrix,
                                const struct surface *surface) {
    const struct dt_block_device *device = &matrix->block->device;
    const int64_t word_bytes = DT_MAX(surface->element_bytes, 4);
    const int64_t height = matrix->shape[surface->across];
    const dt_wide compensated = surface->width + surface->misalignment;
    const dt_wide x = (surface->left + surface->misalignment) / surface->element_bytes;
    return broken_if(matrix->strides[surface->along] != 1, DT_BLOCK_RULE_UNIT_STRIDE) |
           broken_if(!surface->is_whole_bytes, DT_BLOCK_RULE_WHOLE_BYTES) |
           broken_if(surface->misalignment % word_bytes != 0, DT_BLOCK_L1) |
           broken_if(surface->width < device->min_width || compensated > device->max_width,
                     DT_BLOCK_L2) |
           broken_if(surface->width % word_bytes != 0, DT_BLOCK_L3) |
           broken_if(height < 1 || height > device->max_height, DT_BLOCK_L4) |
           broken_if(surface->pitch < compensated && !surface->is_broadcast, DT_BLOCK_L5) |
           broken_if(surface->pitch % device->pitch_multiple != 0, DT_BLOCK_L6) |
           broken_if(surface->pitch > device->max_pitch, DT_BLOCK_L7) |
           broken_if(surface->left % 4 != 0, DT_BLOCK_L8) |
           broken_if(has_no_load(matrix->block, surface), DT_BLOCK_L9) |
           broken_if(matrix->first_unit < 0 || !fits_32_bits(x) ||
                         !fits_32_bits(matrix->origin[surface->across]),
                     DT_BLOCK_RULE_FITS);
}

static bool has_dynamic_base(const struct dt_block_case *block) {
    for (size_t batch = 0; batch + 2 < block->window.shape.count; batch++)
        if (dt_is_dynamic(&block->dynamic.origin, batch) ||
            dt_is_dynamic(&block->dynamic.strides, batch))
            return true;
    return false;
}

/* The rules that a lowering cannot check, for want of a value that comes at run time. */
static dt_rule_set callers_rules(const struct dt_block_case *block, const struct surface *surface) {
    const struct dt_window *dynamic = &block->dynamic;
    const bool base = has_dynamic_base(block), shift = base && surface->misalignment != 0;
    const bool width = is_dynamic(block, &dynamic->shape, surface->along);
    const bool pitch = is_dynamic(block, &dynamic->strides, surface->across);
    const bool x = is_dynamic(block, &dynamic->origin, surface->along);
    const bool y = is_dynamic(block, &dynamic->origin, surface->across);
    return broken_if(is_dynamic(block, &dynamic->strides, surface->along),
                     DT_BLOCK_RULE_UNIT_STRIDE) |
           broken_if(base || width || pitch || x, DT_BLOCK_RULE_WHOLE_BYTES) |
           broken_if(base, DT_BLOCK_L1) | broken_if(width || shift, DT_BLOCK_L2) |
           broken_if(width, DT_BLOCK_L3) |
           broken_if(is_dynamic(block, &dynamic->shape, surface->across), DT_BLOCK_L4) |
           broken_if(width || pitch || shift, DT_BLOCK_L5) | broken_if(pitch, DT_BLOCK_L6) |
           broken_if(pitch, DT_BLOCK_L7) | broken_if(x, DT_BLOCK_L8) |
           broken_if(base || x || y, DT_BLOCK_RULE_FITS);
}

/* Whether the known divisors show that the base, the width, the pitch and x are aligned. */
static bool is_provably_aligned(const struct dt_block_case *block, const struct surface *surface) {
    const struct dt_window *values = &block->window, *divisors = &block->dynamic;
    const size_t along = dt_block_entry(block, surface->along);
    const size_t across = dt_block_entry(block, surface->across);
    const dt_wide bits = block->type.bits, word_bits = DT_MAX(bits, 32);
    const dt_wide pitch_bits = (dt_wide)block->device.pitch_multiple * 8;
    for (size_t k = 0; k + 2 < values->shape.count; k++) {
        const dt_wide step = (dt_wide)dt_known(&values->origin, &divisors->origin, k) *
                             dt_known(&values->strides, &divisors->strides, k);
        if (step % word_bits * bits % word_bits != 0) return false;
    }
    return !dt_is_dynamic(&divisors->strides, along) &&
           (surface->misalignment == 0 || !dt_is_dynamic(&divisors->origin, along)) &&
           dt_divisor(&divisors->shape, along) * bits % word_bits == 0 &&
           dt_divisor(&divisors->origin, along) * bits % word_bits == 0 &&
           dt_divisor(&divisors->strides, across) * bits % pitch_bits == 0;
}

/* The rules that a legal case's loads may yet have to break: a later load starts past the 32-bit
 * coordinates, or no pitch that the device has holds a broadcast's row. */
static dt_rule_set broken_by_loads(const struct dt_block_matrix *matrix,
                                   const struct surface *surface) {
    const struct dt_block_case *block = matrix->block;
    const struct dt_block_device *device = &block->device;
    const int64_t extents[] = {matrix->tile_rows, matrix->tile_row_units / matrix->element_units};
    const dt_wide right =
        surface->left + surface->misalignment + extents[surface->along] * block->type.bits / 8;
    const dt_wide bottom = (dt_wide)matrix->origin[surface->across] + extents[surface->across];
    const int64_t longest_pitch =
        device->max_pitch / device->pitch_multiple * device->pitch_multiple;
    return broken_if(!fits_32_bits((right - 1) / surface->element_bytes) ||
                         !fits_32_bits(bottom - 1),
                     DT_BLOCK_RULE_FITS) |
           broken_if(surface->is_broadcast &&
                         surface->width + surface->misalignment > longest_pitch,
                     DT_BLOCK_L5);
}

/* Whether the device has loads to cover a tile of any size with. */
static bool can_be_covered(const struct dt_block_case *block, const struct surface *surface) {
    const int64_t bits = block->type.bits;
    const bool is_column_major = surface->along == DT_BLOCK_ROWS;
    const bool turns = is_column_major != (block->layout == DT_BLOCK_TRANSPOSE);
    if (surface->is_broadcast &&
        block->window.shape.at[dt_block_entry(block, surface->across)] == DT_NONE)
        return false;
    return bits >= (turns             ? 16
                    : is_column_major ? 8
                                      : 4) &&
           (bits < 64 || block->device.tiles == DT_BLOCK_WIDE_TILES);
}

/* It may need a load for each element, or an operand that scales a long expression. */
static bool is_unwieldy(const struct dt_block_case *block) {
    bool has_long_expression = false;
    for (size_t axis = 0; axis < 2; axis++)
        has_long_expression |=
            DT_MAX(block->shape_expressions[axis].count, block->stride_expressions[axis].count) >
            2 * DT_FOLD_MAX_EXPRESSION_OPS / 3;
    return has_long_expression ||
           dt_ints_product(&block->window.tile) > DT_BLOCK_MAX_LOADS / block->blocks;
}

bool dt_block_takes_one_load(const struct dt_block_matrix *matrix) {
    const struct surface surface = surface_of(matrix);
    return !surface.is_broadcast && is_one_load(matrix->block, &surface);
}

struct dt_legality dt_block_legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)arena;
    const struct dt_block_case *block = (const struct dt_block_case *)any;
    struct dt_block_matrix matrix;
    if (!dt_block_matrix_of(block, &matrix))
        return (struct dt_legality){.not_judged = "an expression gives no shape or stride"};
    if (matrix.first_unit > DT_MAX_NUMBER)
        return (struct dt_legality){.not_judged = "the matrix lies past the largest address"};

    const struct surface surface = surface_of(&matrix);
    const dt_rule_set broken = broken_rules(&matrix, &surface),
                      callers = callers_rules(block, &surface);
    /* Compensation puts real bytes where a negative x should find padding. */
    const bool moves_left_edge = surface.misalignment != 0 && surface.left < 0;
    const bool edge_is_callers =
        moves_left_edge && (callers & (DT_RULE(DT_BLOCK_L1) | DT_RULE(DT_BLOCK_L8)));
    const dt_rule_set by_loads = broken_by_loads(&matrix, &surface);
    if (!block->checks_dynamic && (((broken | by_loads) & callers) != 0 || edge_is_callers))
        return (struct dt_legality){.not_judged = DT_DYNAMIC_OUTSIDE_LIMITS};
    return (struct dt_legality){
        .broken = broken,
        .may_refuse = callers != 0 || moves_left_edge || block->padding == DT_BLOCK_NAN ||
                      !matrix.is_in_batch || !dt_block_takes_one_load(&matrix),
        .is_feasible = !moves_left_edge && is_provably_aligned(block, &surface) && by_loads == 0 &&
                       can_be_covered(block, &surface),
        .is_unwieldy = is_unwieldy(block),
    };
}
