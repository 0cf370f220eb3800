#include "fuzz/generators/tiling.h"

#include "fuzz/generator.h"

#include <stdlib.h>

#define MAX_EXTENT ((INT64_C(1) << 32) - 1)
#define MAX_STRIDE ((INT64_C(1) << 48) - 1)
#define MAX_SPAN (INT64_C(1) << 50)

struct dt_tiling_features dt_draw_tiling_features(struct dt_choices *stretch) {
    struct dt_tiling_features features;
    features.ragged = dt_chance(stretch, 2, 3);
    features.strided = dt_chance(stretch, 2, 3);
    features.wide = dt_chance(stretch, 1, 2);
    features.dynamic = dt_chance(stretch, 2, 5);
    return features;
}

int64_t dt_draw_elements(struct dt_choices *choices) {
    static const struct {
        uint64_t per_mille;
        int64_t low, high;
    } bands[] = {{280, 1, 63},     {685, 64, 255},   {16, 256, 4095},
                 {16, 4096, 6000}, {2, 6001, 16384}, {1, 16385, DT_MOST_PIECES}};
    uint64_t drawn = dt_draw(choices, 1000);
    size_t band = 0;
    while (drawn >= bands[band].per_mille)
        drawn -= bands[band++].per_mille;
    return dt_magnitude(choices, bands[band].low, bands[band].high);
}

void dt_draw_extents(struct dt_choices *choices, int64_t elements, int64_t max_extent, size_t count,
                     struct dt_ints *tile) {
    if (count == 0) return;
    const size_t longest = dt_chance(choices, 1, 2) ? dt_draw(choices, count) : count - 1;
    for (size_t k = 0; k < count; k++) {
        if (k == longest) continue;
        const int64_t most = dt_chance(choices, 1, 3) ? elements : DT_MIN(elements, 4);
        tile->at[k] = dt_magnitude(choices, 1, DT_MIN(most, max_extent));
        elements = (elements + tile->at[k] - 1) / tile->at[k];
    }
    if (dt_chance(choices, 1, 2)) elements += elements % 2;
    tile->at[longest] = DT_MIN(elements, max_extent);
}

/* Places a tile of `tile` steps along one dimension of at most `max` steps. */
static void draw_dimension(struct dt_choices *choices, struct dt_tiling_features features,
                           int64_t tile, int64_t max, int64_t *origin, int64_t *size) {
    enum { FLUSH, INSIDE, OVERRUN, OUTSIDE };
    const uint8_t weights[] = {16, 16, features.ragged ? 15 : 0, features.ragged ? 1 : 0};
    const bool is_far = features.wide && dt_chance(choices, 1, 4);
    *origin = 0;
    if (dt_chance(choices, 1, 2))
        *origin = is_far ? dt_edge(choices, max - tile) : dt_magnitude(choices, 1, 2 * tile + 2);
    const int64_t end = *origin + tile;
    switch (dt_weighted(choices, weights, DT_COUNT(weights))) {
    case FLUSH: *size = end; break;
    case INSIDE:
        *size = end + (is_far ? dt_edge(choices, max) : dt_magnitude(choices, 1, 64));
        break;
    case OVERRUN: *size = end - dt_magnitude(choices, 1, tile - 1); break;
    default: *size = *origin - dt_magnitude(choices, 0, *origin); break;
    }
    *size = DT_MIN(*size, max);
}

static int64_t draw_stride(struct dt_choices *choices, struct dt_tiling_features features,
                           int64_t packed, int64_t max) {
    enum { PACKED, SPACED, OVERLAPPING, WIDE };
    const uint8_t weights[] = {6, 4, 1, features.wide ? 5 : 0};
    if (!features.strided) return packed;
    switch (dt_weighted(choices, weights, DT_COUNT(weights))) {
    case PACKED: return packed;
    case SPACED: return packed + dt_magnitude(choices, 1, 64);
    case OVERLAPPING: return dt_magnitude(choices, 0, packed);
    default: return dt_chance(choices, 1, 2) ? dt_between(choices, 0, max) : dt_edge(choices, max);
    }
}

void dt_draw_tensor(struct dt_choices *choices, struct dt_tiling_features features,
                    int64_t column_step, int64_t stride_step, struct dt_window *window) {
    const size_t rank = window->tile.count;
    window->shape.count = window->strides.count = window->origin.count = rank;
    int64_t packed = 1;
    for (size_t k = rank; k-- > 0;) {
        const bool is_last = k + 1 == rank;
        const int64_t step = is_last ? column_step : 1;
        int64_t origin = 0;
        int64_t size = 0;
        draw_dimension(choices, features, (window->tile.at[k] + step - 1) / step, MAX_EXTENT / step,
                       &origin, &size);
        window->origin.at[k] = origin * step;
        window->shape.at[k] = size * step;

        const int64_t reach = DT_MAX(size * step, origin * step + window->tile.at[k]);
        const int64_t max = DT_MIN(MAX_SPAN / reach, MAX_STRIDE);
        const int64_t drawn = is_last ? 1 : draw_stride(choices, features, packed, max);
        const int64_t stride = DT_MIN(drawn, max);
        window->strides.at[k] = is_last ? 1 : stride - stride % stride_step;
        packed = DT_MAX(window->strides.at[k] * window->shape.at[k], 1);
    }
}

int64_t dt_common_divisor(int64_t number, int64_t of) {
    return number % of == 0 ? of : dt_common_divisor(of, number % of);
}

static void draw_divisor(struct dt_choices *choices, const struct dt_ints *values,
                         struct dt_ints *divisors) {
    static const int64_t hints[] = {1, 2, 4, 8, 16, 32, 48, 256};
    if (values->count == 0 || !dt_chance(choices, 2, 5)) return;
    divisors->count = values->count;
    for (size_t k = 0; k < values->count; k++)
        divisors->at[k] = DT_NONE;
    for (int64_t left = dt_between(choices, 1, 2); left > 0; left--) {
        const size_t k = dt_draw(choices, values->count);
        divisors->at[k] = dt_common_divisor(llabs(values->at[k]), DT_PICK(choices, hints));
    }
}

void dt_draw_dynamic(struct dt_choices *choices, const struct dt_window *window,
                     struct dt_window *divisors) {
    draw_divisor(choices, &window->shape, &divisors->shape);
    draw_divisor(choices, &window->origin, &divisors->origin);
    if (dt_chance(choices, 1, 2)) draw_divisor(choices, &window->strides, &divisors->strides);
    if (dt_chance(choices, 1, 2)) draw_divisor(choices, &window->tile, &divisors->tile);
}

void dt_keep_judged(const struct dt_case *any, struct dt_window *divisors) {
    struct dt_arena arena = {0};
    if (dt_oracles[any->family->id]->legality(any, &arena).not_judged != NULL)
        *divisors = (struct dt_window){0};
    dt_arena_free(&arena);
}
