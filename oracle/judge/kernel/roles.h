/* What a kernel's text says of its arguments: which are sizes, strides and indices, and which
 * numbers matter to it. It only steers the drawing of inputs, so a wrong guess costs a try. */
#ifndef DT_ORACLE_JUDGE_KERNEL_ROLES_H
#define DT_ORACLE_JUDGE_KERNEL_ROLES_H

#include "oracle/judge/function/draw.h"

/* A set of arguments. Those from the 64th on share a bit. */
static inline uint64_t dt_argument_bit(size_t argument) {
    return UINT64_C(1) << DT_MIN(argument, 63U);
}

struct dt_kernel_roles {
    uint64_t strides; /* scalars that scale an offset and bound nothing */
    uint64_t indices; /* buffers whose contents lead to an address, a bin or a loop's bound */
    uint64_t *served; /* for each argument: the pointers whose offsets it goes into */
    bool uses_axis[3];
    struct dt_ir_numbers extents; /* of its tensors, above 1; never none */
    struct dt_landmarks landmarks;
    struct dt_sources *sources; /* for each value, by its id */
};

struct dt_kernel_roles dt_kernel_roles_of(const struct dt_ir_op *kernel, struct dt_arena *arena);

/* The scalars and the buffers whose values reach an operation's operands. */
uint64_t dt_arguments_behind(const struct dt_kernel_roles *roles, const struct dt_ir_op *op);

#endif
