/* Builds a case whose rows divide by one of the device's load widths, then may move one thing to a
 * limit or past it. */
#include "core/families/gather.h"

#include "fuzz/generator.h"
#include "fuzz/generators/tiling.h"

enum { MAX_THREADS = 1024 };

static void draw_device(struct dt_choices *choices, struct dt_device *any) {
    static const int64_t lanes[] = {64, 32, 16, 8, 4, 32, 16, 1, 3, 24, 128};
    static const struct {
        int64_t bytes;
        uint32_t in_eight;
    } sizes[] = {{1, 4}, {2, 4}, {4, 7}, {12, 4}, {16, 6}};
    struct dt_gather_device *device = (struct dt_gather_device *)any;
    device->lanes = DT_PICK(choices, lanes);
    struct dt_ints drawn = {0};
    for (size_t i = 0; i < DT_COUNT(sizes); i++)
        if (dt_chance(choices, sizes[i].in_eight, 8)) drawn.at[drawn.count++] = sizes[i].bytes;
    if (drawn.count > 0) device->lane_bytes = drawn;
    if (dt_chance(choices, 1, 2))
        device->lds_bytes = dt_near(choices, INT64_C(1024) << dt_draw(choices, 7), 1);
    else if (dt_chance(choices, 1, 2))
        device->lds_bytes = dt_magnitude(choices, 1024, 1 << 18);
}

static int64_t draw_threads(struct dt_choices *choices, int64_t lanes) {
    static const int64_t waves[] = {1, 1, 1, 1, 1, 2, 2, 3, 4};
    return lanes * (dt_chance(choices, 1, 60) ? dt_between(choices, 1, MAX_THREADS / lanes)
                                              : DT_PICK(choices, waves));
}

/* The fewest elements that fill whole loads of one of the device's sizes, a dword at least. */
static int64_t draw_column_step(struct dt_choices *choices, const struct dt_gather_case *gather) {
    const struct dt_ints *sizes = &gather->device.lane_bytes;
    const size_t at = dt_chance(choices, 1, 3) ? sizes->count - 1 : dt_draw(choices, sizes->count);
    const int64_t bits = 8 * DT_MAX(sizes->at[at], gather->type.bits > 32 ? 16 : 4);
    return bits / dt_common_divisor(gather->type.bits, bits);
}

static int64_t *last_of(struct dt_ints *list) {
    return &list->at[list->count - 1];
}

static int64_t count_rows(struct dt_gather_case *gather) {
    return dt_ints_product(&gather->window.tile) / *last_of(&gather->window.tile);
}

/* Tails, pads and swizzles turn on how a row and the tile divide among the threads. */
static void draw_tile(struct dt_choices *choices, int64_t column_step,
                      struct dt_gather_case *gather) {
    enum { POWER_OF_TWO, ANY, WHOLE_ROUNDS };
    static const uint8_t rank_weights[] = {3, 12, 3, 1, 1};
    struct dt_ints *tile = &gather->window.tile;
    const int64_t wanted = dt_draw_elements(choices);
    const int64_t fitting = gather->device.lds_bytes * 6 / gather->type.bits;
    const int64_t steps = DT_MIN(wanted, fitting) / column_step + 1;
    const bool round_is_cheap = gather->threads * column_step <= DT_MAX(wanted, 1024);
    const uint8_t weights[] = {4, 4, !round_is_cheap ? 0 : gather->pad > 0 ? 4 : 1};
    tile->count = 1 + dt_weighted(choices, rank_weights, DT_COUNT(rank_weights));

    int64_t row_steps = tile->count == 1 ? steps : dt_magnitude(choices, 1, steps);
    const size_t kind = dt_weighted(choices, weights, DT_COUNT(weights));
    if (kind == POWER_OF_TWO)
        while ((row_steps & (row_steps - 1)) != 0)
            row_steps &= row_steps - 1;
    if (kind == WHOLE_ROUNDS) row_steps = (row_steps / gather->threads + 1) * gather->threads;
    *last_of(tile) = row_steps * column_step;

    int64_t rows = (steps + row_steps - 1) / row_steps;
    if (kind == WHOLE_ROUNDS || gather->swizzle)
        rows += dt_magnitude(choices, 0, row_steps > 16 ? 2 : 9);
    if (round_is_cheap && dt_chance(choices, 1, 4)) {
        const int64_t period = gather->threads / dt_common_divisor(row_steps, gather->threads);
        if (period * row_steps <= 2 * DT_MAX(steps, gather->threads))
            rows = (rows + period - 1) / period * period;
    }
    dt_draw_extents(choices, rows, DT_MAX_NUMBER, tile->count - 1, tile);
}

static int64_t draw_pad(struct dt_choices *choices) {
    static const int64_t usual[] = {8, 16, 4, 32};
    return dt_chance(choices, 1, 3) ? dt_edge(choices, 300) : DT_PICK(choices, usual);
}

/* Mostly an even share of the tile for each group of waves. */
static int64_t draw_wave_tile(struct dt_choices *choices, const struct dt_gather_case *gather) {
    const int64_t groups = dt_between(choices, 1, gather->threads / gather->device.lanes + 1);
    return dt_ints_product(&gather->window.tile) / groups;
}

/* Each of these moves one thing to a limit or past it. */
typedef void strain(struct dt_choices *choices, struct dt_gather_case *gather);

static void strain_row(struct dt_choices *choices, struct dt_gather_case *gather) {
    struct dt_ints *lists[] = {&gather->window.tile, &gather->window.shape, &gather->window.origin};
    int64_t *columns = last_of(DT_PICK(choices, lists));
    *columns += INT64_C(1) << dt_draw(choices, 4);
}

static void strain_stride(struct dt_choices *choices, struct dt_gather_case *gather) {
    static const int64_t innermost[] = {2, 0, 257, 65537};
    struct dt_ints *strides = &gather->window.strides;
    const size_t k = dt_draw(choices, strides->count);
    strides->at[k] = k + 1 == strides->count ? DT_PICK(choices, innermost) : strides->at[k] + 1;
}

static void strain_volume(struct dt_choices *choices, struct dt_gather_case *gather) {
    struct dt_ints *tile = &gather->window.tile;
    const int64_t fitting = gather->device.lds_bytes * 8 / gather->type.bits;
    const int64_t slice = tile->count == 1 ? tile->at[0] : dt_ints_product(tile) / tile->at[0];
    int64_t slices = fitting / slice;
    if (fitting <= 2048 || dt_chance(choices, 1, 40))
        slices = dt_near(choices, slices, 1);
    else
        slices += dt_chance(choices, 1, 2) ? 1 : 1 + dt_edge(choices, INT64_C(1) << 33);
    tile->at[0] = DT_MAX(slices, 1) * (tile->count == 1 ? slice : 1);
}

static void strain_pad(struct dt_choices *choices, struct dt_gather_case *gather) {
    const int64_t tile_bytes = dt_ints_product(&gather->window.tile) * gather->type.bits / 8;
    const int64_t longest = (gather->device.lds_bytes - tile_bytes) / count_rows(gather);
    const int64_t pad = dt_chance(choices, 1, 8)
                            ? dt_edge(choices, INT64_C(1) << 33)
                            : dt_near(choices, longest, (gather->type.bits + 7) / 8);
    gather->pad = DT_MAX(pad, 0);
}

static void generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any) {
    static const struct dt_type types[] = {
        DT_INT(8), DT_FLOAT(16), DT_FLOAT(32), DT_F8, DT_BF16,    DT_INT(32),
        DT_INT(4), DT_FLOAT(16), DT_FLOAT(32), DT_F4, DT_INT(64),
    };
    static const struct dt_type odd_types[] = {DT_INT(1),  DT_INT(2),  DT_INT(6),
                                               DT_INT(24), DT_INT(48), DT_INT(128)};
    static const int64_t read_elements[] = {4, 8, 16, 32, 2, 6, 12};
    static strain *const strains[] = {strain_row, strain_row, strain_stride, strain_volume,
                                      strain_pad};
    struct dt_gather_case *gather = (struct dt_gather_case *)any;
    struct dt_choices storage;
    struct dt_choices *stretch = dt_stretch(choices, 8, &storage);
    const struct dt_tiling_features features = dt_draw_tiling_features(stretch);
    const bool may_pad = dt_chance(stretch, 2, 3);
    const bool may_swizzle = dt_chance(stretch, 3, 4);

    gather->type = dt_chance(choices, 1, 30)
                       ? dt_draw_type(choices, scope, odd_types, DT_COUNT(odd_types))
                       : dt_draw_type(choices, scope, types, DT_COUNT(types));
    gather->threads = draw_threads(choices, gather->device.lanes);
    if (may_pad && dt_chance(choices, 1, 2)) gather->pad = draw_pad(choices);
    gather->swizzle = may_swizzle && dt_chance(choices, 3, 5);
    if (gather->swizzle && dt_chance(choices, 1, 4))
        gather->read_elements = DT_PICK(choices, read_elements);

    const int64_t column_step = draw_column_step(choices, gather);
    draw_tile(choices, column_step, gather);
    dt_draw_tensor(choices, features, column_step, 8 / dt_common_divisor(gather->type.bits, 8),
                   &gather->window);
    if (dt_chance(choices, 1, 6)) gather->wave_tile = draw_wave_tile(choices, gather);
    if (dt_chance(choices, 1, 5)) DT_PICK(choices, strains)(choices, gather);
    if (!features.dynamic) return;
    dt_draw_dynamic(choices, &gather->window, &gather->dynamic);
    dt_keep_judged(any, &gather->dynamic);
}

static const struct dt_type sweep_types[] = {DT_INT(8), DT_FLOAT(16), DT_FLOAT(32), DT_INT(4),
                                             DT_INT(64)};

/* Every tile of up to 12 rows and 64 columns, with and without a pad and a swizzle. */
static bool sweep_tiles(struct dt_choices *choices, const struct dt_family_scope *scope,
                        struct dt_case *any) {
    struct dt_gather_case *gather = (struct dt_gather_case *)any;
    gather->type = dt_draw_type(choices, scope, sweep_types, DT_COUNT(sweep_types));
    gather->threads = gather->device.lanes * dt_between(choices, 1, 2);
    gather->pad = 8 * dt_between(choices, 0, 1);
    gather->swizzle = dt_chance(choices, 1, 2);
    const int64_t rows = dt_between(choices, 1, 12);
    gather->window.tile = (struct dt_ints){2, {rows, dt_between(choices, 1, 64)}};
    return true;
}

/* Every way to lay a small tile on a small tensor, with columns in steps of two. */
static bool sweep_placement(struct dt_choices *choices, const struct dt_family_scope *scope,
                            struct dt_case *any) {
    struct dt_gather_case *gather = (struct dt_gather_case *)any;
    struct dt_window *window = &gather->window;
    gather->type = dt_draw_type(choices, scope, sweep_types, 3);
    gather->swizzle = dt_chance(choices, 1, 2);
    window->tile.count = window->shape.count = window->origin.count = 2;
    for (size_t k = 0; k < 2; k++) {
        const int64_t step = k == 0 ? 1 : 2;
        window->tile.at[k] = step * dt_between(choices, 1, 4);
        window->shape.at[k] = step * dt_between(choices, 0, 4);
        window->origin.at[k] = step * dt_between(choices, 0, 3);
    }
    return true;
}

static dt_sweep *const sweeps[] = {sweep_tiles, sweep_placement, NULL};

const struct dt_generator dt_gather_generator = {
    .draw_device = draw_device,
    .generate = generate,
    .sweeps = sweeps,
};
