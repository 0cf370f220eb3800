/* The lists that cases and programs are made of. Dimensions go outermost first. */
#ifndef DT_CORE_LIST_H
#define DT_CORE_LIST_H

#include "core/error.h"
#include "core/limits.h"

struct dt_ints {
    size_t count;
    int64_t at[DT_MAX_RANK];
};

struct dt_pairs {
    size_t count;
    int64_t at[DT_MAX_RANK][2];
};

/* A list of any length in an arena, for programs. A case holds no pointer to one. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DT_LIST(type) \
    struct {          \
        size_t count; \
        type *at;     \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The product of the entries, none of them negative; DT_MAX_NUMBER if it is that or more. */
int64_t dt_ints_product(const struct dt_ints *ints);

/* Where a tile lies in a tensor, in elements. */
struct dt_window {
    struct dt_ints shape, strides, origin, tile;
};

/* Fills in what was left out: the shape is the tile, strides are row-major, the origin is 0. Fails
 * if the lists differ in length. */
bool dt_window_complete(struct dt_window *window, struct dt_error *error);

/* For a list under a case's `dynamic` key: whether the lowering sees this entry only at run time.
 * The entry is then the divisor that is known of it. */
static inline bool dt_is_dynamic(const struct dt_ints *divisors, size_t entry) {
    return entry < divisors->count && divisors->at[entry] != DT_NONE;
}

#endif
