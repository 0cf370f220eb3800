/* One input of a kernel: a grid, and a scalar or a buffer for each argument. */
#ifndef DT_ORACLE_JUDGE_KERNEL_INPUT_H
#define DT_ORACLE_JUDGE_KERNEL_INPUT_H

#include "core/families/kernel.h"
#include "oracle/interp/memory.h"

struct dt_kernel_argument {
    const struct dt_ir_type *item; /* of the scalar, or of the buffer's elements */
    bool is_buffer;
    int64_t count;  /* 1 for a scalar */
    uint64_t *bits; /* of each element; NULL for a buffer that is not yet written */
};

struct dt_kernel_input {
    struct dt_ints grid;
    size_t count;
    struct dt_kernel_argument *at;
};

/* One with the kernel's types, and no values yet. Fails on a type that a case cannot give. */
bool dt_kernel_input_for(const struct dt_ir_op *kernel, const struct dt_ints *grid,
                         struct dt_kernel_input *input, struct dt_arena *arena,
                         struct dt_error *error);

/* Gives it a case's values. */
bool dt_kernel_input_read(struct dt_kernel_input *input, const struct dt_arguments *arguments,
                          struct dt_arena *arena, struct dt_error *error);

/* They are not given if they would not fit a case file. */
struct dt_arguments dt_kernel_input_write(const struct dt_kernel_input *input,
                                          struct dt_arena *arena);

/* Allocates the buffers, in order, and returns the element to pass for each argument. */
struct dt_element *dt_kernel_input_place(const struct dt_kernel_input *input,
                                         struct dt_thread *thread);

#endif
