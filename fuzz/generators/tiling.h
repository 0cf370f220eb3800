/* Draws that the families which copy a tile of any rank have in common. */
#ifndef DT_FUZZ_GENERATORS_TILING_H
#define DT_FUZZ_GENERATORS_TILING_H

#include "fuzz/choices.h"

/* What a stretch of cases may have (swarm testing). */
struct dt_tiling_features {
    bool ragged;  /* tiles that overrun the tensor */
    bool strided; /* strides other than row-major */
    bool wide;    /* numbers past 16 and 32 bits */
    bool dynamic;
};

struct dt_tiling_features dt_draw_tiling_features(struct dt_choices *stretch);

/* How many elements to move: mostly a few hundred, so that cases stay cheap. */
int64_t dt_draw_elements(struct dt_choices *choices);

/* Sets the first `count` extents, none above `max_extent`, to hold about `elements`. */
void dt_draw_extents(struct dt_choices *choices, int64_t elements, int64_t max_extent, size_t count,
                     struct dt_ints *tile);

/* Draws a tensor around the window's tile. Its last extent and origin are multiples of
 * `column_step`, and its outer strides of `stride_step`. Extents stay below 2^32, strides below
 * 2^48, and each dimension spans under 2^50 elements. */
void dt_draw_tensor(struct dt_choices *choices, struct dt_tiling_features features,
                    int64_t column_step, int64_t stride_step, struct dt_window *window);

/* Makes a few entries of the window dynamic. */
void dt_draw_dynamic(struct dt_choices *choices, const struct dt_window *window,
                     struct dt_window *divisors);

/* A check may be skipped because another value is dynamic, so a case past a limit has such values
 * too. If the value past the limit is one of them, nothing is judged; this makes all static then.
 */
void dt_keep_judged(const struct dt_case *any, struct dt_window *divisors);

/* The largest divisor of `number` that also divides `of`, which is positive. */
int64_t dt_common_divisor(int64_t number, int64_t of);

#endif
