#include "oracle/reference/tensor.h"

static dt_wide offset_along(dt_wide index, int64_t stride) {
    const dt_wide far = (dt_wide)1 << 100;
    const dt_wide offset = index * stride;
    return DT_MAX(-far, DT_MIN(offset, far));
}

/* Widens a span by the indices from `first` up to `end` of one dimension. */
static bool sweep(struct dt_span *span, dt_wide first, dt_wide end, int64_t stride) {
    if (first >= end) return false;
    const dt_wide from = offset_along(first, stride);
    const dt_wide to = offset_along(end - 1, stride);
    span->first += DT_MIN(from, to);
    span->end += DT_MAX(from, to);
    return true;
}

struct dt_span dt_tensor_span(const struct dt_window *window) {
    struct dt_span span = {0, 1};
    for (size_t k = 0; k < window->shape.count; k++)
        if (!sweep(&span, 0, window->shape.at[k], window->strides.at[k]))
            return (struct dt_span){0, 0};
    return span;
}

struct dt_span dt_covered_span(const struct dt_window *window) {
    struct dt_span span = {0, 1};
    for (size_t k = 0; k < window->shape.count; k++) {
        const dt_wide origin = window->origin.at[k];
        const dt_wide end = DT_MIN(origin + window->tile.at[k], window->shape.at[k]);
        if (!sweep(&span, DT_MAX(origin, 0), end, window->strides.at[k]))
            return (struct dt_span){0, 0};
    }
    return span;
}

dt_wide dt_origin_offset(const struct dt_window *window) {
    dt_wide offset = 0;
    for (size_t k = 0; k < window->origin.count; k++)
        offset += offset_along(window->origin.at[k], window->strides.at[k]);
    return offset;
}

/* Of the dimensions not yet `placed`, the one with the longest stride. */
static size_t longest_stride(const struct dt_ints *strides, const bool *placed) {
    size_t longest = strides->count;
    for (size_t k = 0; k < strides->count; k++)
        if (!placed[k] && (longest == strides->count || strides->at[k] > strides->at[longest]))
            longest = k;
    return longest;
}

const char *dt_name_element(const struct dt_window *window, dt_wide offset,
                            struct dt_arena *arena) {
    int64_t index[DT_MAX_RANK + 1] = {0};
    bool placed[DT_MAX_RANK + 1] = {0};
    if (offset < 0 || dt_tensor_span(window).end == 0) return NULL;
    for (size_t step = 0; step < window->shape.count; step++) {
        const size_t k = longest_stride(&window->strides, placed);
        const int64_t stride = window->strides.at[k];
        placed[k] = true;
        if (stride > 0) index[k] = (int64_t)DT_MIN(offset / stride, window->shape.at[k] - 1);
        offset -= (dt_wide)index[k] * stride;
    }
    if (offset != 0) return NULL;
    const char *indices = "";
    for (size_t k = 0; k < window->shape.count; k++)
        indices = dt_arena_printf(arena, "%s%s%" PRId64, indices, k > 0 ? ", " : "", index[k]);
    return dt_arena_printf(arena, "[%s]", indices);
}
