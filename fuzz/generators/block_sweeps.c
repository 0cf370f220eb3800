#include "fuzz/generators/block_sweeps.h"

#include "core/families/block.h"

static const struct dt_type types[] = {DT_INT(4), DT_INT(8), DT_FLOAT(16), DT_FLOAT(32),
                                       DT_INT(64)};

static void set_matrix(struct dt_block_case *block, int64_t rows, int64_t columns, int64_t stride) {
    block->window.shape = (struct dt_ints){2, {rows, columns}};
    block->window.strides = (struct dt_ints){2, {stride, 1}};
}

/* Every width, pitch and base near the least surface, under a tile that all devices have. */
static bool sweep_surfaces(struct dt_choices *choices, const struct dt_family_scope *scope,
                           struct dt_case *any) {
    (void)scope;
    struct dt_block_case *block = (struct dt_block_case *)any;
    const int64_t bytes = INT64_C(1) << dt_draw(choices, 3);
    const int64_t width_bytes = dt_between(choices, 56, 72);
    const int64_t pitch_bytes = dt_between(choices, 28, 48) * 2;
    const int64_t x = dt_between(choices, 0, 4);
    block->address = dt_between(choices, 0, 16);
    block->type = (struct dt_type)DT_INT(8 * bytes);
    set_matrix(block, 2, width_bytes / bytes, pitch_bytes / bytes);
    block->window.origin = (struct dt_ints){2, {1, 40 / bytes + x}};
    block->window.tile = (struct dt_ints){2, {2, 32 / bytes}};
    return width_bytes % bytes == 0 && pitch_bytes % bytes == 0;
}

/* Every element, layout and tile, over a corner of a row-major, column-major or broadcast source.
 */
static bool sweep_tiles(struct dt_choices *choices, const struct dt_family_scope *scope,
                        struct dt_case *any) {
    static const int64_t sizes[] = {1, 2, 3, 4, 8, 16, 32, 64};
    static const int64_t strides[][2] = {{256, 1}, {1, 256}, {0, 1}};
    struct dt_block_case *block = (struct dt_block_case *)any;
    block->type = DT_PICK(choices, types);
    block->layout = (enum dt_block_layout)dt_draw(choices, 3);
    const int64_t rows = DT_PICK(choices, sizes);
    const int64_t columns = DT_PICK(choices, sizes);
    block->blocks = dt_between(choices, 1, 4);
    const int64_t *stride = DT_PICK(choices, strides);
    block->window.tile = (struct dt_ints){2, {rows, columns}};
    block->window.shape = (struct dt_ints){2, {128, 128}};
    block->window.strides = (struct dt_ints){2, {stride[0], stride[1]}};
    block->window.origin = (struct dt_ints){2, {120, 112}};
    return (scope->lacks & DT_BLOCK_HAS_WHOLE_TILES) == 0 &&
           (block->layout != DT_BLOCK_TRANSFORM || block->type.bits >= 8);
}

/* One tile at every place on and around a small surface. */
static bool sweep_origins(struct dt_choices *choices, const struct dt_family_scope *scope,
                          struct dt_case *any) {
    struct dt_block_case *block = (struct dt_block_case *)any;
    const int64_t y = dt_between(choices, -5, 6);
    const int64_t x = dt_between(choices, -18, 34);
    const int64_t stride = dt_between(choices, 0, 1) * 40;
    block->padding = (enum dt_block_padding)dt_draw(choices, 2);
    block->type = (struct dt_type)DT_FLOAT(16);
    set_matrix(block, 5, 32, stride);
    block->window.origin = (struct dt_ints){2, {y, x}};
    block->window.tile = (struct dt_ints){2, {4, 16}};
    const uint64_t needs = (stride == 0 ? DT_BLOCK_HAS_WHOLE_TILES : 0) |
                           (block->padding == DT_BLOCK_NAN ? DT_BLOCK_HAS_NAN_PADDING : 0);
    return (scope->lacks & needs) == 0;
}

dt_sweep *const dt_block_sweeps[] = {sweep_surfaces, sweep_tiles, sweep_origins, NULL};
