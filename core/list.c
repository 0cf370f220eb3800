#include "core/list.h"

static int64_t capped_product(int64_t a, int64_t b) {
    return (int64_t)DT_MIN((dt_wide)a * b, DT_MAX_NUMBER);
}

int64_t dt_ints_product(const struct dt_ints *ints) {
    int64_t product = 1;
    for (size_t i = 0; i < ints->count; i++)
        product = capped_product(product, ints->at[i]);
    return product;
}

static bool has_rank(const struct dt_ints *list, const char *name, size_t rank,
                     struct dt_error *error) {
    if (list->count == rank) return true;
    return DT_FAIL(error, "%s: has %zu entries, and tile has %zu", name, list->count, rank);
}

bool dt_window_complete(struct dt_window *window, struct dt_error *error) {
    const size_t rank = window->tile.count;
    if (window->shape.count == 0) window->shape = window->tile;
    if (window->origin.count == 0) window->origin = (struct dt_ints){.count = rank};
    if (!has_rank(&window->shape, "shape", rank, error)) return false;
    if (window->strides.count == 0) {
        window->strides.count = rank;
        int64_t stride = 1;
        for (size_t k = rank; k-- > 0;) {
            window->strides.at[k] = stride;
            stride = capped_product(stride, window->shape.at[k]);
        }
    }
    return has_rank(&window->strides, "strides", rank, error) &&
           has_rank(&window->origin, "origin", rank, error);
}
