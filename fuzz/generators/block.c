/* Builds a surface and a tile that the device can load, and in some cases takes one quantity to a
 * limit or past it. The rest is fitted around that one, so that each rule is broken on its own. */
#include "fuzz/generators/block_chains.h"
#include "fuzz/generators/block_sweeps.h"
#include "fuzz/generators/tiling.h"

enum { DWORD_BYTES = 4, LOAD_ROW_BYTES = 64, STRETCH_CASES = 8 };

enum strain {
    NO_STRAIN,
    LEAST_WIDTH,
    GREATEST_WIDTH,
    ODD_WIDTH,
    LEAST_PITCH,
    GREATEST_PITCH,
    ODD_PITCH,
    HEIGHT,
    ODD_X,
    ODD_BASE,
    FAR_X,
    FAR_Y,
    INNER_STRIDE,
    ELEMENT,
    STRAIN_COUNT,
};

static const uint8_t strain_weights[STRAIN_COUNT] = {
    [NO_STRAIN] = 48,   [LEAST_WIDTH] = 6,    [GREATEST_WIDTH] = 2, [ODD_WIDTH] = 2,
    [LEAST_PITCH] = 3,  [GREATEST_PITCH] = 3, [ODD_PITCH] = 3,      [HEIGHT] = 4,
    [ODD_X] = 2,        [ODD_BASE] = 2,       [FAR_X] = 2,          [FAR_Y] = 2,
    [INNER_STRIDE] = 1, [ELEMENT] = 2,
};

/* What a stretch of cases may use: those of enum dt_block_feature, and these. */
enum {
    UNALIGNED_BASES = DT_BLOCK_HAS_BATCHES << 1,
    OFFSETS = UNALIGNED_BASES << 1,
    NEGATIVE_ORIGINS = OFFSETS << 1,
    LARGE_SURFACES = NEGATIVE_ORIGINS << 1,
    FEATURE_SETS = LARGE_SURFACES << 1,
};

struct plan {
    struct dt_choices *choices;
    struct dt_block_case *block;
    uint64_t features;
    enum strain strain;
    size_t along, down;  /* the axis of stride 1, and the other */
    int64_t unit_bytes;  /* that width, x and a base's misalignment must be multiples of */
    int64_t shift_bytes; /* from the aligned base to the real one */
};

static bool uses(const struct plan *plan, uint64_t feature, uint32_t one_in) {
    return (plan->features & feature) != 0 && dt_chance(plan->choices, 1, one_in);
}

static int64_t power_of_two(const struct plan *plan, int64_t low, int64_t high) {
    const int64_t steps = __builtin_ctzll((uint64_t)DT_MAX(high / low, 1));
    const int64_t first = dt_between(plan->choices, 0, steps);
    const int64_t second = dt_between(plan->choices, 0, steps);
    return low << DT_MAX(first, second);
}

static int64_t rounded_up(int64_t number, int64_t multiple) {
    return (number + multiple - 1) / multiple * multiple;
}

static int64_t elements_in(const struct plan *plan, int64_t bytes) {
    return bytes * 8 / plan->block->type.bits;
}

/* The last multiple of `step` inside a limit, one step to a side of it, or far past it with low
 * bits that look legal. */
static int64_t around_limit(const struct plan *plan, int64_t limit, int64_t step) {
    static const uint8_t cuts[] = {24, 31, 32, 32, 40};
    if (dt_chance(plan->choices, 3, 4)) return dt_near(plan->choices, limit / step * step, step);
    const int64_t low_bits = rounded_up(dt_magnitude(plan->choices, 1, 1024), step);
    return (INT64_C(1) << DT_PICK(plan->choices, cuts)) + low_bits;
}

static void draw_element(struct plan *plan, const struct dt_family_scope *scope) {
    static const struct dt_type usual[] = {DT_FLOAT(16), DT_BF16,    DT_INT(16), DT_FLOAT(32),
                                           DT_FLOAT(32), DT_INT(32), DT_INT(8),  DT_F8,
                                           DT_INT(4),    DT_INT(64)};
    static const struct dt_type odd[] = {DT_INT(1),   DT_INT(2), DT_F4,        DT_INT(12),
                                         DT_INT(24),  DT_INT(8), DT_FLOAT(64), DT_INT(32),
                                         DT_INT(128), DT_INT(4)};
    struct dt_block_case *block = plan->block;
    const bool is_odd = plan->strain == ELEMENT;
    block->type = is_odd ? dt_draw_type(plan->choices, scope, odd, DT_COUNT(odd))
                         : dt_draw_type(plan->choices, scope, usual, DT_COUNT(usual));
    const int64_t bits = block->type.bits;
    const bool is_whole = (plan->features & DT_BLOCK_HAS_WHOLE_TILES) != 0;
    const bool transposes = bits >= 32 || (bits == 16 && is_whole);
    block->layout = (enum dt_block_layout)dt_draw(plan->choices, 3);
    if (!is_odd && (block->layout == DT_BLOCK_TRANSPOSE ? !transposes : bits >= 32))
        block->layout = DT_BLOCK_PLAIN;
    /* No document says how rows of elements narrower than a byte are packed. */
    if (block->layout == DT_BLOCK_TRANSFORM && bits < 8) block->layout = DT_BLOCK_PLAIN;
    const bool is_across = (transposes || is_odd) && uses(plan, DT_BLOCK_HAS_WHOLE_TILES, 4);
    plan->along = is_across ? DT_BLOCK_ROWS : DT_BLOCK_COLUMNS;
    plan->down = 1 - plan->along;
    plan->unit_bytes = DT_MAX(bits / 8, DWORD_BYTES);
    if (dt_type_is_float(block->type) && uses(plan, DT_BLOCK_HAS_NAN_PADDING, 3))
        block->padding = DT_BLOCK_NAN;
}

/* Sets a tile that the device has, if it has any of this layout and element. */
static void draw_listed_tile(const struct plan *plan) {
    struct dt_block_case *block = plan->block;
    const int64_t bytes = DT_MAX(block->type.bits / 8, 1);
    const bool is_wide = block->device.tiles == DT_BLOCK_WIDE_TILES;
    int64_t least_row_bytes = DT_MAX(bytes, DWORD_BYTES), row_bytes = LOAD_ROW_BYTES;
    int64_t least_rows = 1, rows = 32, blocks = DT_MAX(8 / least_row_bytes, bytes <= 2 ? 4 : 1);
    if (block->layout == DT_BLOCK_TRANSPOSE) {
        row_bytes = 32;
        blocks = 1;
        if (bytes == 8) least_rows = rows = 8;
        if (!is_wide) {
            least_rows = 16;
            least_row_bytes = 32;
        }
    } else if (block->layout == DT_BLOCK_TRANSFORM) {
        least_rows = DT_MAX((is_wide ? 4 : 32) / bytes, 1);
        if (!is_wide) least_row_bytes = row_bytes = 16 * bytes;
    } else if (!is_wide) {
        least_row_bytes = 32;
        if (bytes < DWORD_BYTES) row_bytes = 32;
    }
    row_bytes = power_of_two(plan, least_row_bytes, row_bytes);
    block->blocks = power_of_two(plan, 1, DT_MIN(blocks, LOAD_ROW_BYTES / row_bytes));
    rows = power_of_two(plan, least_rows, rows);
    if (block->layout == DT_BLOCK_PLAIN && bytes == 1 && block->blocks == 2 && rows >= 8 &&
        row_bytes == 32 && dt_chance(plan->choices, 1, 2)) {
        row_bytes = 16;
        block->blocks = 4;
    }
    block->window.tile = (struct dt_ints){2, {rows, DT_MAX(elements_in(plan, row_bytes), 1)}};
}

/* A step away from a listed tile, or any size at all. */
static void draw_tile(const struct plan *plan) {
    struct dt_block_case *block = plan->block;
    int64_t *tile = block->window.tile.at;
    draw_listed_tile(plan);
    if (!uses(plan, DT_BLOCK_HAS_WHOLE_TILES, 2)) return;
    int64_t *const sizes[] = {&tile[DT_BLOCK_ROWS], &tile[DT_BLOCK_COLUMNS], &block->blocks};
    int64_t *size = DT_PICK(plan->choices, sizes);
    static const uint8_t weights[] = {6, 6, 2, 4};
    switch (dt_weighted(plan->choices, weights, DT_COUNT(weights))) {
    case 0: *size *= 2; break;
    case 1: *size = DT_MAX(*size / 2, 1); break;
    case 2: *size += dt_between(plan->choices, 1, 2); break;
    default:
        block->blocks = 1;
        for (size_t axis = 0; axis < 2; axis++)
            tile[axis] = dt_magnitude(plan->choices, 1, dt_chance(plan->choices, 1, 64) ? 256 : 64);
    }
}

static int64_t draw_width_bytes(const struct plan *plan) {
    const struct dt_block_device *device = &plan->block->device;
    const int64_t unit = plan->unit_bytes, least = rounded_up(device->min_width, unit);
    int64_t most = DT_MIN(device->max_width, device->max_pitch - device->pitch_multiple);
    if (plan->strain == GREATEST_WIDTH) return around_limit(plan, device->max_width, unit);
    if (plan->strain == LEAST_WIDTH)
        return dt_chance(plan->choices, 2, 3) ? dt_near(plan->choices, least, unit)
                                              : dt_between(plan->choices, 0, least / unit) * unit;
    if (!uses(plan, LARGE_SURFACES, 2)) most = DT_MIN(most, least + 512);
    return dt_magnitude(plan->choices, least, DT_MAX(least, most)) / unit * unit;
}

static int64_t draw_pitch_bytes(const struct plan *plan, int64_t width_bytes) {
    const struct dt_block_device *device = &plan->block->device;
    const int64_t step = rounded_up(device->pitch_multiple, DT_MAX(plan->block->type.bits / 8, 1));
    const int64_t least = rounded_up(width_bytes, step);
    if (plan->strain == GREATEST_PITCH) return around_limit(plan, device->max_pitch, step);
    if (plan->strain == LEAST_PITCH && dt_chance(plan->choices, 1, 8)) return -least;
    if (plan->strain == LEAST_PITCH) return DT_MAX(dt_near(plan->choices, least, step), step);
    if (plan->strain != ODD_PITCH && uses(plan, DT_BLOCK_HAS_WHOLE_TILES, 6)) return 0;
    int64_t room = DT_MAX(device->max_pitch - least, 0);
    if (!uses(plan, LARGE_SURFACES, 2)) room = DT_MIN(room, 256);
    return least + dt_magnitude(plan->choices, 0, room / step) * step;
}

/* Fewer elements than make `multiple_bytes`, and most often a power of two. */
static int64_t part_of(const struct plan *plan, int64_t multiple_bytes) {
    const int64_t most = DT_MAX(elements_in(plan, multiple_bytes) - 1, 1);
    return dt_chance(plan->choices, 1, 4) ? dt_between(plan->choices, 1, most)
                                          : power_of_two(plan, 1, DT_MAX((most + 1) / 2, 1));
}

static void draw_surface(struct plan *plan) {
    struct dt_block_case *block = plan->block;
    const struct dt_block_device *device = &block->device;
    int64_t *shape = &block->window.shape.at[dt_block_entry(block, 0)];
    int64_t *strides = &block->window.strides.at[dt_block_entry(block, 0)];
    int64_t width_bytes = draw_width_bytes(plan); /* after compensation */
    if (uses(plan, UNALIGNED_BASES, 2))
        plan->shift_bytes =
            dt_between(plan->choices, 0, DT_MIN(device->base_alignment - 1, width_bytes)) /
            plan->unit_bytes * plan->unit_bytes;
    if (plan->strain != LEAST_WIDTH && width_bytes - plan->shift_bytes < device->min_width)
        width_bytes += plan->shift_bytes;
    const bool may_grow = plan->strain == ODD_WIDTH || plan->strain == ODD_BASE;
    const int64_t pitch_bytes =
        draw_pitch_bytes(plan, width_bytes + (may_grow ? plan->unit_bytes : 0));
    shape[plan->along] = elements_in(plan, width_bytes - plan->shift_bytes);
    strides[plan->down] = elements_in(plan, pitch_bytes);
    strides[plan->along] = 1;
    const int64_t most_rows = uses(plan, LARGE_SURFACES, 2) ? device->max_height : 128;
    shape[plan->down] = dt_magnitude(plan->choices, 1, DT_MIN(most_rows, device->max_height));
    if (shape[plan->down] < 32 && dt_chance(plan->choices, 2, 3))
        shape[plan->down] = DT_MIN(shape[plan->down] + 32, device->max_height);

    if (plan->strain == ODD_WIDTH) shape[plan->along] += part_of(plan, plan->unit_bytes);
    if (plan->strain == ODD_PITCH) strides[plan->down] += part_of(plan, device->pitch_multiple);
    if (plan->strain == HEIGHT)
        shape[plan->down] = dt_chance(plan->choices, 1, 3)
                                ? dt_between(plan->choices, 0, 1)
                                : around_limit(plan, device->max_height, 1);
    static const int64_t other_strides[] = {2, 2, 0, -1, 3, 16, (INT64_C(1) << 32) + 1};
    if (plan->strain == INNER_STRIDE) strides[plan->along] = DT_PICK(plan->choices, other_strides);
}

/* Where a tile of `extent` starts: inside, over the far edge or past it, or over the near edge. */
static int64_t draw_start(const struct plan *plan, int64_t size, int64_t extent, int64_t step,
                          bool may_be_negative) {
    int64_t start = 0;
    if (may_be_negative && uses(plan, NEGATIVE_ORIGINS, 4))
        start = -dt_between(plan->choices, 1, extent + step);
    else if (dt_chance(plan->choices, 1, 3))
        start = DT_MAX(size - dt_between(plan->choices, -step, extent), 0);
    else if (dt_chance(plan->choices, 3, 4))
        start = dt_between(plan->choices, 0, DT_MAX(size - extent, 0));
    return start / step * step;
}

/* So that the tile starts or ends beside an end of a signed 32-bit operand, or where its low 32
 * bits look small. */
static int64_t draw_far_start(const struct plan *plan, int64_t scale, int64_t extent, int64_t step,
                              bool may_be_negative) {
    if (dt_chance(plan->choices, 1, 4))
        return (INT64_C(1) << 32) * scale + dt_between(plan->choices, 0, 4) * step;
    const int64_t end = (INT64_C(1) << 31) * scale;
    if (may_be_negative && dt_chance(plan->choices, 1, 3))
        return dt_near(plan->choices, -end, step);
    const int64_t before = dt_chance(plan->choices, 1, 2) ? rounded_up(extent, step) : step;
    return dt_near(plan->choices, end - before, step);
}

static void draw_origin(const struct plan *plan) {
    struct dt_block_case *block = plan->block;
    const int64_t *shape = &block->window.shape.at[dt_block_entry(block, 0)];
    const int64_t *tile = block->window.tile.at;
    const int64_t extents[] = {tile[DT_BLOCK_ROWS], tile[DT_BLOCK_COLUMNS] * block->blocks};
    int64_t *x = &block->window.origin.at[dt_block_entry(block, plan->along)];
    int64_t *y = &block->window.origin.at[dt_block_entry(block, plan->down)];
    const int64_t step = DT_MAX(elements_in(plan, plan->unit_bytes), 1);
    /* What lies left of a compensated base is an open question. */
    const bool is_aligned = plan->shift_bytes == 0 && plan->strain != ODD_BASE;
    *x = draw_start(plan, shape[plan->along], extents[plan->along], step, is_aligned);
    *y = draw_start(plan, shape[plan->down], extents[plan->down], 1, true);
    if (plan->strain == ODD_X) *x += part_of(plan, plan->unit_bytes);
    if (plan->strain == FAR_X)
        *x = draw_far_start(plan, DT_MAX(elements_in(plan, 1), 1), extents[plan->along], step,
                            is_aligned);
    if (plan->strain == FAR_Y) *y = draw_far_start(plan, 1, extents[plan->down], 1, true);
}

/* At or past the end of a batch dimension, or before its start. */
static int64_t draw_outer_index(const struct plan *plan, int64_t size) {
    const int64_t beyond = dt_magnitude(plan->choices, 0, 8);
    return uses(plan, NEGATIVE_ORIGINS, 2) ? -1 - beyond : size + beyond;
}

/* Offset and batches move the first element; the address then puts it where the plan wants it. */
static void draw_base(const struct plan *plan) {
    struct dt_block_case *block = plan->block;
    struct dt_window *window = &block->window;
    const int64_t alignment = block->device.base_alignment;
    const int64_t step = DT_MAX(elements_in(plan, plan->unit_bytes), 1);
    const int64_t most = uses(plan, LARGE_SURFACES, 2) ? INT64_C(1) << 36 : 4096;
    if (uses(plan, OFFSETS, 2)) block->offset = dt_magnitude(plan->choices, 0, most) * step;
    int64_t elements = block->offset;
    for (size_t i = 0; i < dt_block_entry(block, 0); i++) {
        window->shape.at[i] = dt_between(plan->choices, 1, 4);
        window->origin.at[i] = dt_between(plan->choices, 0, window->shape.at[i] - 1);
        if (dt_chance(plan->choices, 1, 6))
            window->origin.at[i] = draw_outer_index(plan, window->shape.at[i]);
        window->strides.at[i] = dt_magnitude(plan->choices, 0, most) * step;
        if (dt_chance(plan->choices, 1, 16)) window->strides.at[i] *= -1;
        elements += window->origin.at[i] * window->strides.at[i];
    }
    const int64_t moved_bytes = elements * block->type.bits / 8 % alignment;
    block->address = dt_edge(plan->choices, (INT64_C(1) << 48) / alignment) * alignment +
                     (plan->shift_bytes + alignment - moved_bytes) % alignment;
    if (elements < 0 && dt_chance(plan->choices, 1, 8)) block->address %= alignment;
    if (plan->strain != ODD_BASE) return;
    if (block->type.bits < 32 && dt_chance(plan->choices, 2, 3))
        block->offset += part_of(plan, plan->unit_bytes);
    else
        block->address += dt_between(plan->choices, 1, plan->unit_bytes - 1);
}

/* Hides some entries, leaving a power of two that divides each: mostly the largest. */
static void draw_divisors(const struct plan *plan, const struct dt_ints *list,
                          struct dt_ints *divisors) {
    for (size_t i = 0; i < list->count; i++) {
        const int64_t value = list->at[i];
        divisors->at[i] = DT_NONE;
        if (value == DT_NONE || value < 0 || !dt_chance(plan->choices, 1, value == 1 ? 16 : 3))
            continue;
        const int64_t largest = (value | 256) & -(value | 256);
        divisors->at[i] = dt_chance(plan->choices, 1, 4) ? power_of_two(plan, 1, largest) : largest;
        divisors->count = list->count;
    }
    if (divisors->count == 0) *divisors = (struct dt_ints){0};
}

static void draw_dynamic(const struct plan *plan) {
    struct dt_block_case *block = plan->block;
    const bool is_broadcast = block->window.strides.at[dt_block_entry(block, plan->down)] == 0;
    if (!uses(plan, DT_BLOCK_HAS_DYNAMIC, 3)) return;
    draw_divisors(plan, &block->window.shape, &block->dynamic.shape);
    draw_divisors(plan, &block->window.origin, &block->dynamic.origin);
    if (!is_broadcast) draw_divisors(plan, &block->window.strides, &block->dynamic.strides);
    dt_keep_judged(&block->head, &block->dynamic);
}

static void draw_expression(const struct plan *plan, int64_t *entry, const struct dt_ints *divisors,
                            size_t axis, struct dt_fold_expression *expression) {
    if (dt_is_dynamic(divisors, dt_block_entry(plan->block, axis))) return;
    if (!dt_chance(plan->choices, 1, *entry == 1 ? 16 : 2)) return;
    dt_draw_chain(plan->choices, *entry, expression);
    *entry = DT_NONE;
}

static void draw_expressions(const struct plan *plan) {
    struct dt_block_case *block = plan->block;
    if (!uses(plan, DT_BLOCK_HAS_EXPRESSIONS, 3)) return;
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t entry = dt_block_entry(block, axis);
        draw_expression(plan, &block->window.shape.at[entry], &block->dynamic.shape, axis,
                        &block->shape_expressions[axis]);
        draw_expression(plan, &block->window.strides.at[entry], &block->dynamic.strides, axis,
                        &block->stride_expressions[axis]);
    }
}

static void generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any) {
    struct dt_choices storage;
    struct plan plan = {.choices = choices, .block = (struct dt_block_case *)any};
    struct dt_window *window = &plan.block->window;
    plan.features =
        dt_draw(dt_stretch(choices, STRETCH_CASES, &storage), FEATURE_SETS) & ~scope->lacks;
    plan.strain = (enum strain)dt_weighted(choices, strain_weights, STRAIN_COUNT);
    const size_t batches = uses(&plan, DT_BLOCK_HAS_BATCHES, 3) ? 1 + dt_draw(choices, 2) : 0;
    window->shape.count = window->strides.count = window->origin.count = batches + 2;
    draw_element(&plan, scope);
    draw_tile(&plan);
    draw_surface(&plan);
    draw_origin(&plan);
    draw_base(&plan);
    draw_dynamic(&plan);
    draw_expressions(&plan);
}

static void draw_device(struct dt_choices *choices, struct dt_device *any) {
    struct dt_block_device *device = (struct dt_block_device *)any;
    device->base_alignment = INT64_C(4) << dt_draw(choices, 7);
    device->pitch_multiple = INT64_C(4) << dt_draw(choices, 5);
    device->min_width = INT64_C(16) << dt_draw(choices, 4);
    device->tiles = (enum dt_block_tile_set)dt_draw(choices, 2);
    int64_t *const limits[] = {&device->max_width, &device->max_height, &device->max_pitch};
    for (size_t i = 0; i < DT_COUNT(limits); i++)
        if (dt_chance(choices, 1, 2)) *limits[i] = dt_magnitude(choices, 512, *limits[i]);
}

/* An empty matrix or a broadcast has smaller numbers, but is no easier to read. */
static uint64_t weight(const struct dt_case *any) {
    enum { ZERO_WEIGHT = 1024 };
    const struct dt_window *window = &((const struct dt_block_case *)any)->window;
    uint64_t zeros = 0;
    for (size_t i = 0; i < window->shape.count; i++)
        zeros += window->shape.at[i] == 0 || window->strides.at[i] == 0;
    return dt_weigh_chains(any) + zeros * ZERO_WEIGHT;
}

const struct dt_generator dt_block_generator = {
    .draw_device = draw_device,
    .generate = generate,
    .sweeps = dt_block_sweeps,
    .simplify = dt_simplify_chains,
    .weight = weight,
};
