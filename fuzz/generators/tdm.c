/* Builds a case that is meant to be legal, then may move one thing to a limit or past it. */
#include "core/families/tdm.h"

#include "fuzz/generator.h"
#include "fuzz/generators/tiling.h"

static void draw_device(struct dt_choices *choices, struct dt_device *any) {
    struct dt_tdm_device *device = (struct dt_tdm_device *)any;
    if (dt_chance(choices, 2, 3)) device->lds_bytes = dt_magnitude(choices, 1024, 1 << 20);
    if (dt_chance(choices, 1, 3)) device->max_rank = dt_between(choices, 1, 5);
    if (dt_chance(choices, 1, 2)) device->max_tile = dt_magnitude(choices, 32, 1024);
    if (dt_chance(choices, 1, 2)) device->max_pad = dt_magnitude(choices, 0, 512);
    if (dt_chance(choices, 1, 2)) device->max_pad_every = INT64_C(8) << dt_draw(choices, 8);
}

static int64_t element_bytes(const struct dt_tdm_case *tdm) {
    return (tdm->type.bits + 7) / 8;
}

static int64_t row_bytes(const struct dt_tdm_case *tdm) {
    return tdm->window.tile.at[tdm->window.tile.count - 1] * tdm->type.bits / 8;
}

static size_t draw_dimension(struct dt_choices *choices, const struct dt_tdm_case *tdm) {
    return dt_draw(choices, tdm->window.tile.count);
}

static int64_t draw_pad(struct dt_choices *choices, int64_t max_pad) {
    enum { SHORT, ANY_DWORDS, LONGEST, ANY_BYTES, FAR_TOO_LONG };
    static const uint8_t weights[] = {12, 6, 3, 2, 1};
    switch (dt_weighted(choices, weights, DT_COUNT(weights))) {
    case SHORT: return 4 * dt_between(choices, 1, 4);
    case ANY_DWORDS: return 4 * dt_between(choices, 1, max_pad / 4);
    case LONGEST: return dt_near(choices, DT_MAX(max_pad / 4 * 4, 4), 4);
    case ANY_BYTES: return dt_magnitude(choices, 1, max_pad);
    default: return 4 * dt_edge(choices, INT64_C(1) << 33);
    }
}

static int64_t draw_interval(struct dt_choices *choices, int64_t max_pad_every) {
    enum { POWER_OF_TWO, LONGEST, ANY, FAR_TOO_LONG };
    static const uint8_t weights[] = {16, 4, 3, 1};
    switch (dt_weighted(choices, weights, DT_COUNT(weights))) {
    case POWER_OF_TWO: return INT64_C(4) << dt_draw(choices, 9);
    case LONGEST: return max_pad_every << dt_draw(choices, 2);
    case ANY: return dt_magnitude(choices, 0, 2 * max_pad_every);
    default: return max_pad_every << dt_between(choices, 1, 32);
    }
}

static void draw_tile(struct dt_choices *choices, bool is_padded, struct dt_tdm_case *tdm) {
    const struct dt_tdm_device *device = &tdm->device;
    struct dt_ints *tile = &tdm->window.tile;
    const int64_t bytes = element_bytes(tdm);
    const int64_t wanted = dt_draw_elements(choices);
    const int64_t elements = DT_MIN(wanted, device->lds_bytes / bytes * 3 / 4 + 1);
    tile->count = (size_t)dt_between(choices, 1, device->max_rank);
    dt_draw_extents(choices, elements, device->max_tile, tile->count, tile);
    if (!is_padded) return;

    tdm->pad = draw_pad(choices, device->max_pad);
    tdm->pad_every = draw_interval(choices, device->max_pad_every);
    int64_t *row = &tile->at[tile->count - 1];
    const int64_t interval = tdm->pad_every / bytes;
    if (interval > 0 && interval <= DT_MIN(2 * elements, device->max_tile) &&
        dt_chance(choices, 2, 3)) {
        *row = interval;
        dt_draw_extents(choices, (elements + *row - 1) / *row, device->max_tile, tile->count - 1,
                        tile);
    }
    while (*row * bytes % 4 != 0)
        ++*row;
}

/* A count that gives each wave an unbroken piece: all of some outer dimensions, and a part of the
 * next. */
static int64_t draw_waves(struct dt_choices *choices, const struct dt_ints *tile) {
    static const int64_t parts[] = {2, 4, 8, 6, 12, 5};
    const int64_t most = dt_chance(choices, 1, 100) ? 1024 : 16;
    int64_t waves = 1;
    size_t k = 0;
    while (k + 1 < tile->count && waves * tile->at[k] * 2 <= most && dt_chance(choices, 3, 4))
        waves *= tile->at[k++];
    const int64_t more = waves * dt_common_divisor(tile->at[k], DT_PICK(choices, parts));
    return more <= most ? more : waves;
}

/* Nothing says how addresses must be aligned, so they keep to whole elements and to 8 bytes. */
static void set_addresses(struct dt_tdm_case *tdm, int64_t global_address, int64_t lds_address) {
    tdm->global_address = DT_MAX(global_address, 0) / element_bytes(tdm) * element_bytes(tdm);
    tdm->lds_address = DT_MAX(lds_address, 0) / 8 * 8;
}

static void draw_addresses(struct dt_choices *choices, bool is_wide, struct dt_tdm_case *tdm) {
    const int64_t room_bytes =
        tdm->device.lds_bytes - dt_ints_product(&tdm->window.tile) * element_bytes(tdm);
    const int64_t top = is_wide ? INT64_C(15) << 53 : 1 << 16;
    const int64_t global =
        dt_chance(choices, 1, 2) ? dt_between(choices, 0, top) : dt_edge(choices, top);
    set_addresses(tdm, global, dt_magnitude(choices, 0, room_bytes * 7 / 8));
}

/* Each of these moves one thing to a limit or past it. */
typedef void strain(struct dt_choices *choices, struct dt_tdm_case *tdm);

static void strain_waves(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    static const int64_t counts[] = {2, 4, 8, 3, 6, 16};
    tdm->waves = DT_PICK(choices, counts);
    if (dt_chance(choices, 2, 3))
        tdm->waves = dt_common_divisor(dt_ints_product(&tdm->window.tile), tdm->waves);
}

static void strain_rank(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    struct dt_ints *tile = &tdm->window.tile;
    const size_t rank = (size_t)tdm->device.max_rank + 1 + dt_chance(choices, 1, 4);
    while (tile->count < rank)
        tile->at[tile->count++] = dt_between(choices, 1, 2);
    dt_draw_tensor(choices, (struct dt_tiling_features){0}, 1, 1, &tdm->window);
}

static void strain_tile(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    struct dt_ints *tile = &tdm->window.tile;
    const int64_t max = tdm->device.max_tile;
    const bool is_cheap = max <= 1024 || dt_chance(choices, 1, 30);
    for (size_t k = 0; k < tile->count; k++)
        tile->at[k] = 1;
    const size_t k = draw_dimension(choices, tdm);
    tile->at[k] = is_cheap ? dt_near(choices, max, 1) : max + dt_between(choices, 1, 2);
    tdm->waves = 1;
    tdm->lds_address = 0;
    dt_draw_tensor(choices, (struct dt_tiling_features){.ragged = true}, 1, 1, &tdm->window);
}

static void strain_volume(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    struct dt_ints *tile = &tdm->window.tile;
    const size_t k = draw_dimension(choices, tdm);
    const int64_t slice_bytes = dt_ints_product(tile) / tile->at[k] * element_bytes(tdm);
    const int64_t most = tdm->device.lds_bytes / slice_bytes;
    /* A row can be data and then zeros, and a pad can cut it every 8 bytes. */
    const int64_t pieces = 2 * tdm->device.lds_bytes / DT_MAX(row_bytes(tdm), 1) +
                           (tdm->pad > 0 ? tdm->device.lds_bytes / 8 : 0);
    const bool is_cheap =
        tdm->device.lds_bytes <= 4096 || (dt_chance(choices, 1, 50) && pieces <= DT_MOST_PIECES);
    tdm->lds_address = 0;
    if (dt_chance(choices, 1, 4))
        tile->at[k] = 0;
    else if (is_cheap)
        tile->at[k] = most + dt_between(choices, 0, 1);
    else
        tile->at[k] = most + 1 + dt_edge(choices, INT64_C(1) << 33);
}

static void strain_extent(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    const size_t k = draw_dimension(choices, tdm);
    tdm->window.shape.at[k] = dt_near(choices, (INT64_C(1) << 32) - 1, 1);
    if (dt_chance(choices, 1, 4))
        tdm->window.shape.at[k] += dt_magnitude(choices, 2, INT64_C(1) << 33);
}

static void strain_stride(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    static const int64_t innermost[] = {2, 0, -1, 257, (INT64_C(1) << 32) + 1};
    const size_t k = draw_dimension(choices, tdm);
    int64_t *stride = &tdm->window.strides.at[k];
    tdm->window.origin.at[k] = 0;
    if (k + 1 == tdm->window.tile.count)
        *stride = DT_PICK(choices, innermost);
    else if (dt_chance(choices, 1, 4))
        *stride = -dt_magnitude(choices, 1, 16);
    else
        *stride = dt_near(choices, (INT64_C(1) << 48) - 1, 1);
}

static void strain_origin(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    const size_t k = draw_dimension(choices, tdm);
    int64_t *origin = &tdm->window.origin.at[k];
    if (dt_chance(choices, 1, 2))
        *origin = -dt_magnitude(choices, 1, tdm->window.tile.at[k] + 1);
    else
        *origin = (INT64_C(1) << dt_between(choices, 31, 33)) + dt_between(choices, -1, 2);
}

static void strain_lds_address(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    int64_t bytes = dt_ints_product(&tdm->window.tile) * element_bytes(tdm);
    if (tdm->pad_every > 0 && tdm->pad <= tdm->device.max_pad)
        bytes += (bytes + tdm->pad_every - 1) / tdm->pad_every * tdm->pad;
    int64_t address = dt_near(choices, tdm->device.lds_bytes - bytes, 8);
    if (dt_chance(choices, 1, 10)) address = INT64_C(1) << 32;
    set_addresses(tdm, tdm->global_address, address);
}

/* Puts the tile's first element, or the last one inside the tensor, at the end of memory. */
static void strain_global_address(struct dt_choices *choices, struct dt_tdm_case *tdm) {
    const struct dt_window *window = &tdm->window;
    const bool by_first = dt_chance(choices, 1, 4);
    int64_t index = 0;
    for (size_t k = 0; k < window->tile.count; k++) {
        const int64_t end = DT_MIN(window->origin.at[k] + window->tile.at[k], window->shape.at[k]);
        index += (by_first ? window->origin.at[k] : end - 1) * window->strides.at[k];
    }
    const int64_t bytes = element_bytes(tdm);
    set_addresses(tdm, dt_near(choices, (INT64_C(1) << 57) - (index + 1) * bytes, bytes),
                  tdm->lds_address);
}

/* Sources differ on padding rows that are not whole dwords, so such a row asks for one pad a row,
 * which no descriptor can encode. */
static void settle_interval(struct dt_tdm_case *tdm) {
    if (tdm->pad_every == DT_NONE || row_bytes(tdm) % 4 != 0) tdm->pad_every = row_bytes(tdm);
}

static void generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any) {
    static const struct dt_type types[] = {DT_INT(8), DT_FLOAT(16), DT_FLOAT(32), DT_INT(64),
                                           DT_F8,     DT_BF16,      DT_INT(32),   DT_FLOAT(64)};
    static const struct dt_type odd_types[] = {DT_INT(4), DT_INT(1), DT_INT(24), DT_INT(128),
                                               DT_INT(12)};
    static strain *const strains[] = {
        strain_waves,  strain_waves,  strain_rank,   strain_tile,        strain_volume,
        strain_extent, strain_stride, strain_origin, strain_lds_address, strain_global_address,
    };
    struct dt_tdm_case *tdm = (struct dt_tdm_case *)any;
    struct dt_choices storage;
    struct dt_choices *stretch = dt_stretch(choices, 8, &storage);
    const struct dt_tiling_features features = dt_draw_tiling_features(stretch);
    const bool may_pad = dt_chance(stretch, 3, 4);
    const bool may_split = dt_chance(stretch, 3, 4);

    tdm->type = dt_chance(choices, 1, 60)
                    ? dt_draw_type(choices, scope, odd_types, DT_COUNT(odd_types))
                    : dt_draw_type(choices, scope, types, DT_COUNT(types));
    draw_tile(choices, may_pad && dt_chance(choices, 2, 3), tdm);
    dt_draw_tensor(choices, features, 1, 1, &tdm->window);
    if (may_split && dt_chance(choices, 1, 2)) tdm->waves = draw_waves(choices, &tdm->window.tile);
    draw_addresses(choices, features.wide, tdm);
    if (dt_chance(choices, 3, 10)) DT_PICK(choices, strains)(choices, tdm);
    settle_interval(tdm);
    if (!features.dynamic) return;
    dt_draw_dynamic(choices, &tdm->window, &tdm->dynamic);
    dt_keep_judged(any, &tdm->dynamic);
}

/* Every way to lay a small tile on a small tensor of rank 2. */
static bool sweep_placement(struct dt_choices *choices, const struct dt_family_scope *scope,
                            struct dt_case *any) {
    static const struct dt_type types[] = {DT_FLOAT(16)};
    struct dt_tdm_case *tdm = (struct dt_tdm_case *)any;
    struct dt_window *window = &tdm->window;
    tdm->type = dt_draw_type(choices, scope, types, DT_COUNT(types));
    tdm->waves = dt_between(choices, 1, 4);
    window->tile.count = window->shape.count = window->origin.count = 2;
    for (size_t k = 0; k < 2; k++) {
        window->tile.at[k] = dt_between(choices, 1, 4);
        window->shape.at[k] = dt_between(choices, 0, 4);
        window->origin.at[k] = dt_between(choices, -1, 4);
    }
    return true;
}

/* Every tile of ranks 1 to 6 with extents up to 3, split among up to 12 waves. */
static bool sweep_ranks(struct dt_choices *choices, const struct dt_family_scope *scope,
                        struct dt_case *any) {
    static const struct dt_type types[] = {DT_INT(8), DT_INT(64)};
    struct dt_tdm_case *tdm = (struct dt_tdm_case *)any;
    struct dt_ints *tile = &tdm->window.tile;
    tdm->type = dt_draw_type(choices, scope, types, DT_COUNT(types));
    tdm->waves = dt_between(choices, 1, 12);
    bool is_first_spelling = true;
    for (size_t k = 0; k < 6; k++) {
        const int64_t extent = dt_between(choices, 0, 3);
        if (extent != 0) tile->at[tile->count++] = extent;
        if (extent != 0 && tile->count != k + 1) is_first_spelling = false;
    }
    return is_first_spelling && tile->count > 0;
}

/* Pads and intervals on both sides of each limit, over rows of whole dwords. */
static bool sweep_padding(struct dt_choices *choices, const struct dt_family_scope *scope,
                          struct dt_case *any) {
    static const struct dt_type types[] = {DT_INT(8), DT_FLOAT(16), DT_FLOAT(32), DT_INT(64)};
    static const int64_t pads[] = {1, 2, 4, 6, 8, 12, 16, 256, 508, 512, 514, 516};
    static const int64_t intervals[] = {4, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024, 2048};
    struct dt_tdm_case *tdm = (struct dt_tdm_case *)any;
    tdm->type = dt_draw_type(choices, scope, types, DT_COUNT(types));
    tdm->pad = DT_PICK(choices, pads);
    tdm->pad_every = DT_PICK(choices, intervals);
    tdm->waves = dt_between(choices, 1, 4);
    const int64_t rows = dt_between(choices, 1, 4);
    const int64_t bytes = DT_PICK(choices, intervals);
    tdm->window.tile = (struct dt_ints){2, {rows, bytes / element_bytes(tdm)}};
    return bytes % element_bytes(tdm) == 0;
}

static dt_sweep *const sweeps[] = {sweep_placement, sweep_ranks, sweep_padding, NULL};

const struct dt_generator dt_tdm_generator = {
    .draw_device = draw_device,
    .generate = generate,
    .sweeps = sweeps,
};
