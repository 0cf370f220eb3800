#include "oracle/reference/gather.h"

#include "oracle/reference/dynamic.h"
#include "oracle/reference/tensor.h"

/* It is its own inverse, so it also gives the column that is stored at a place. */
static int64_t swizzled(int64_t unit, int64_t phase, int64_t column) {
    const dt_wide moved = (dt_wide)((column / unit) ^ phase) * unit + column % unit;
    return (int64_t)DT_MIN(moved, DT_MAX_NUMBER);
}

/* The rows that a swizzle counts through before it starts again. */
static int64_t counted_rows(const struct dt_gather_case *gather, struct dt_gather_swizzle swizzle) {
    const struct dt_ints *tile = &gather->window.tile;
    return swizzle.restarts && tile->count > 1 ? tile->at[tile->count - 2] : dt_gather_rows(gather);
}

bool dt_gather_swizzle_moves(const struct dt_gather_case *gather,
                             struct dt_gather_swizzle swizzle) {
    return swizzle.phases > 1 && counted_rows(gather, swizzle) > DT_MAX(swizzle.rows_per_phase, 1);
}

int64_t dt_gather_reference(const struct dt_gather_case *gather, struct dt_gather_layout layout,
                            struct dt_runs *lds) {
    const int64_t grains = gather->type.bits / dt_gather_grain_bits(gather->type);
    const int64_t rows = dt_gather_rows(gather);
    const int64_t columns = dt_gather_columns(gather);
    const struct dt_window window = gather->window;
    const int64_t period = counted_rows(gather, layout.swizzle);
    const int64_t rows_per_phase = DT_MAX(layout.swizzle.rows_per_phase, 1);
    struct dt_pen pen = {lds};
    struct dt_tile_row at = {{0}};
    for (int64_t row = 0; row < rows; row++, dt_next_row(&window.tile, &at)) {
        uint64_t row_offset = 0;
        const bool row_is_inside = dt_step_to_row(&window, &at, &row_offset);
        const int64_t phase = row % period / rows_per_phase % DT_MAX(layout.swizzle.phases, 1);
        for (int64_t place = 0; place < columns; place++) {
            const int64_t column = phase == 0 ? place : swizzled(layout.swizzle.unit, phase, place);
            if (column >= columns) return row;
            uint64_t offset = row_offset;
            const bool is_inside =
                row_is_inside && dt_step_along(&window, window.tile.count - 1, column, &offset);
            dt_pen_add(&pen, (row * layout.pitch + place) * grains,
                       is_inside ? (int64_t)offset * grains : DT_SOURCE_ZERO, grains);
        }
    }
    dt_pen_lift(&pen);
    return DT_NONE;
}

dt_wide dt_gather_padded_pitch(const struct dt_gather_case *gather) {
    const dt_wide pad_bits = (dt_wide)gather->pad * 8;
    if (pad_bits == 0 || pad_bits % gather->type.bits != 0) return dt_gather_columns(gather);
    return dt_gather_columns(gather) + pad_bits / gather->type.bits;
}

dt_wide dt_gather_allocation_bytes(const struct dt_gather_case *gather, dt_wide pitch,
                                   int64_t lane_bytes) {
    const int64_t tile_bits = dt_ints_product(&gather->window.tile) * gather->type.bits;
    const int64_t load_bits = gather->threads * lane_bytes * 8;
    const int64_t tail_bits = (load_bits - tile_bits % load_bits) % load_bits;
    return (dt_gather_rows(gather) * pitch * gather->type.bits + tail_bits + 7) >> 3;
}

bool dt_gather_must_keep_padding(const struct dt_gather_case *gather, int64_t lane_bytes) {
    const dt_wide pitch = dt_gather_padded_pitch(gather);
    const int64_t row_bits = dt_gather_columns(gather) * gather->type.bits;
    return pitch > dt_gather_columns(gather) && !dt_any_dynamic(&gather->dynamic.tile) &&
           row_bits % (gather->threads * lane_bytes * 8) == 0 &&
           dt_gather_allocation_bytes(gather, pitch, lane_bytes) <= gather->device.lds_bytes;
}

static bool has_width(const struct dt_gather_device *device, int64_t lane_bytes) {
    for (size_t i = 0; i < device->lane_bytes.count; i++)
        if (device->lane_bytes.at[i] == lane_bytes) return true;
    return false;
}

/* The first rule that stands in the way of loads of one width, or the meaning if none does. */
static enum dt_gather_rule obstacle(const struct dt_gather_case *gather,
                                    const struct dt_window *dynamic, int64_t lane_bytes) {
    const struct dt_window *window = &gather->window;
    const size_t last = window->tile.count - 1;
    const int64_t bits = gather->type.bits;
    if (!has_width(&gather->device, lane_bytes) || lane_bytes * 8 % bits != 0)
        return DT_GATHER_RULE_ELEMENT;
    const int64_t elements = lane_bytes * 8 / bits;
    if (window->tile.at[last] % elements != 0) return DT_GATHER_RULE_ROW;
    if (dt_known(&window->shape, &dynamic->shape, last) % elements != 0)
        return DT_GATHER_RULE_BOUND;
    if (dt_known(&window->origin, &dynamic->origin, last) % elements != 0)
        return DT_GATHER_RULE_ORIGIN;
    if (window->strides.at[last] != 1 || dt_is_dynamic(&dynamic->strides, last))
        return DT_GATHER_RULE_INNER_STRIDE;
    for (size_t k = 0; k < last; k++)
        if (dt_known(&window->strides, &dynamic->strides, k) % 8 * bits % 8 != 0)
            return DT_GATHER_RULE_PACKING;
    if (dt_ints_product(&window->tile) > DT_MAX_ELEMENTS ||
        dt_gather_allocation_bytes(gather, window->tile.at[last], lane_bytes) >
            gather->device.lds_bytes)
        return DT_GATHER_RULE_LDS;
    return DT_GATHER_RULE_MEANING;
}

int64_t dt_gather_best_lane_bytes(const struct dt_gather_case *gather) {
    const int64_t columns = dt_gather_columns(gather);
    if (obstacle(gather, &gather->dynamic, 16) != DT_GATHER_RULE_MEANING) return 4;
    if (obstacle(gather, &gather->dynamic, 4) != DT_GATHER_RULE_MEANING) return 16;
    const dt_wide narrow_bytes = dt_gather_allocation_bytes(gather, columns, 4);
    return narrow_bytes < dt_gather_allocation_bytes(gather, columns, 16) ? 4 : 16;
}

int64_t dt_gather_best_phases(const struct dt_gather_case *gather, int64_t lane_bytes) {
    const int64_t columns = dt_gather_columns(gather);
    const int64_t lane_elements = lane_bytes * 8 / gather->type.bits;
    const int64_t unit = DT_MAX(lane_elements, gather->read_elements);
    if (!gather->swizzle || gather->window.tile.count == 1 || unit % lane_elements != 0 ||
        columns % unit != 0)
        return 0;
    const int64_t chunks = columns / unit, phases = DT_MIN(chunks, 8);
    return phases > 1 && 8 % phases == 0 && chunks % phases == 0 ? phases : 0;
}

int64_t dt_gather_waves_a_wave_tile(const struct dt_gather_case *gather, int64_t lane_bytes) {
    const int64_t elements = dt_ints_product(&gather->window.tile);
    const dt_wide share = (dt_wide)gather->threads / gather->device.lanes * gather->wave_tile;
    if (gather->wave_tile == 0 || elements % gather->wave_tile != 0 || share % elements != 0 ||
        elements * gather->type.bits % (gather->threads * lane_bytes * 8) != 0)
        return 0;
    return (int64_t)(share / elements);
}

/* Only lanes of 4 and 16 bytes fill their slots. A case breaks the rule that stops the width which
 * gets furthest. */
static dt_rule_set broken_rule(const struct dt_gather_case *gather,
                               const struct dt_window *dynamic) {
    const enum dt_gather_rule narrow = obstacle(gather, dynamic, 4);
    if (narrow == DT_GATHER_RULE_MEANING) return 0;
    const enum dt_gather_rule wide = obstacle(gather, dynamic, 16);
    return wide == DT_GATHER_RULE_MEANING ? 0 : DT_RULE(DT_MAX(narrow, wide));
}

struct dt_legality dt_gather_legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)arena;
    static const struct dt_window all_static;
    const struct dt_gather_case *gather = (const struct dt_gather_case *)any;
    const struct dt_window *dynamic = &gather->dynamic;
    const bool dynamic_tile = dt_any_dynamic(&dynamic->tile);
    const bool dynamic_step = dt_is_dynamic(&dynamic->strides, gather->window.tile.count - 1);
    struct dt_legality legality = {.broken = broken_rule(gather, &all_static)};
    legality.may_refuse = legality.broken == 0 && (dynamic_tile || broken_rule(gather, dynamic));
    if (gather->checks_dynamic) return legality;
    if ((dynamic_tile && legality.broken == DT_RULE(DT_GATHER_RULE_LDS)) ||
        (dynamic_step && legality.broken == DT_RULE(DT_GATHER_RULE_INNER_STRIDE)))
        legality.not_judged = DT_DYNAMIC_OUTSIDE_LIMITS;
    return legality;
}
