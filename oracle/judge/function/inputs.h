/* The inputs that a function is tried on. Their order depends only on the two programs.
 *
 * Most functions are defined on few inputs, so the search starts with those that usually fit, and
 * goes on from the ones that did. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_INPUTS_H
#define DT_ORACLE_JUDGE_FUNCTION_INPUTS_H

#include "oracle/judge/function/draw.h"

enum { DT_KEPT_SKETCHES = 16 };

/* One argument, less the elements of a shaped one. */
struct dt_sketched {
    struct dt_ints shape;
    dt_bits bits;  /* of a scalar */
    bool is_plain; /* in layout */
    enum dt_filling filling;
    uint64_t seed;
};

struct dt_inputs {
    const struct dt_ir_op *function;
    size_t count; /* of its arguments */
    struct dt_dice dice;
    uint64_t made, total;
    bool tries_all;
    struct dt_sketched *current;
    size_t kept_count;
    struct dt_sketched *kept[DT_KEPT_SKETCHES];
    int64_t kept_operations[DT_KEPT_SKETCHES];
    struct dt_sketched *furthest; /* while none is kept: the one that ran longest */
    int64_t furthest_operations;
    struct dt_arena *arena;
};

/* Every input if the arguments are scalars of `all_bits` or fewer between them; else `samples`. */
void dt_inputs_start(struct dt_inputs *inputs, const struct dt_ir_op *function,
                     const struct dt_landmarks *landmarks, unsigned all_bits, uint64_t samples,
                     struct dt_arena *arena);

/* Moves to the next input; false once there is none. */
bool dt_inputs_next(struct dt_inputs *inputs);

/* The elements that it has in all; and the input itself. */
int64_t dt_input_elements(const struct dt_inputs *inputs);
struct dt_data dt_input_data(const struct dt_inputs *inputs, struct dt_arena *arena);

/* The source ran this many operations on it. Another count is another path. */
void dt_inputs_learn(struct dt_inputs *inputs, bool was_defined, int64_t operations);

#endif
