/* Numbers to try: near a program's own constants and bounds, and at the edges of each type. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_DRAW_H
#define DT_ORACLE_JUDGE_FUNCTION_DRAW_H

#include "oracle/judge/function/datum.h"

enum { DT_MAX_LANDMARKS = 48 };

/* Starts as {0}. Each list is ascending, so that the order of operations does not matter. */
struct dt_landmarks {
    size_t integer_count, real_count;
    int64_t integers[DT_MAX_LANDMARKS]; /* constants, extents and attributes */
    double reals[DT_MAX_LANDMARKS];
    size_t shape_count;
    const struct dt_ints *shapes[DT_MAX_LANDMARKS]; /* of tensors and memrefs, as they are met */
    dt_uwide widths;                                /* bit w - 1 for each integer width w in play */
};

/* Adds those of a function, and of the functions that it names. */
void dt_gather_landmarks(struct dt_landmarks *landmarks, const struct dt_ir_op *function);

struct dt_dice {
    const struct dt_landmarks *landmarks;
    uint64_t state;
};

static inline uint64_t dt_roll(struct dt_dice *dice, uint64_t bound) {
    return dt_scramble(dice->state += UINT64_C(0x9e3779b97f4a7c15)) % bound;
}

enum dt_filling {
    DT_FILL_COUNTING, /* small whole numbers that differ from their neighbours */
    DT_FILL_INDICES,  /* 0 or 1, which is inside most things */
    DT_FILL_SMALL,    /* whole numbers around 0 */
    DT_FILL_AWKWARD,  /* landmarks, edges and special floats */
    DT_FILL_RANDOM,
    DT_FILLING_COUNT,
};

/* `place` counts the elements of an input. */
dt_uwide dt_draw_bits_of(struct dt_dice *dice, const struct dt_ir_type *leaf,
                         enum dt_filling filling, size_t place);

/* A landmark that could be an extent, or a small number if there is none. */
int64_t dt_draw_extent(struct dt_dice *dice);

/* For a datum whose type and shape are set. */
void dt_draw_layout(struct dt_dice *dice, struct dt_datum *datum, bool is_plain);
void dt_draw_contents(struct dt_dice *dice, struct dt_datum *datum, enum dt_filling filling,
                      size_t first_place, struct dt_arena *arena);

#endif
