/* What the operations on tensors and on memrefs have in common: sizes, slices and regrouping. */
#ifndef DT_ORACLE_INTERP_SHAPES_H
#define DT_ORACLE_INTERP_SHAPES_H

#include "oracle/interp/layout.h"

const struct dt_ir_type *dt_result_type(struct dt_thread *thread, const struct dt_ir_op *op);

/* Gives a result a copy of an operand, to be written to. */
struct dt_value *dt_result_from(struct dt_thread *thread, const struct dt_ir_op *op, size_t place,
                                size_t operand);

/* The block of an operation's first region, which has at least this many arguments. */
const struct dt_ir_block *dt_body_with(struct dt_thread *thread, const struct dt_ir_op *op,
                                       size_t least_arguments);

struct dt_shaped dt_shaped_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t place);

/* Ends a source at once if it has not the steps for a loop that it is about to begin. */
void dt_foresee(struct dt_thread *thread, dt_wide least_steps);

/* Ends a source at a size that only an empty shape could have, and whose sums could overflow. */
int64_t dt_bounded_size(struct dt_thread *thread, dt_wide size);

/* The shape of the result's type, whose `?` are the operands from `first` on. */
struct dt_ints dt_result_sizes(struct dt_thread *thread, const struct dt_ir_op *op, size_t first);

/* A list attribute of dimensions, each below `rank` and named once. Empty if it is absent. */
struct dt_ints dt_dimensions(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                             size_t rank);

/* The shape that an operand of one dimension holds, for as many elements as `old` has. */
struct dt_ints dt_shape_in_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t place, const struct dt_ints *old);

/* The `run` of `dim` and of `rank`. */
void dt_give_dimension(struct dt_thread *thread, const struct dt_ir_op *op);
void dt_give_rank(struct dt_thread *thread, const struct dt_ir_op *op);

struct dt_slice {
    struct dt_ints offsets, sizes, strides;
};

/* From static_offsets, static_sizes and static_strides, and the operands from `first` on. */
struct dt_slice dt_slice_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t first);

/* A source's slice must lie inside the shape; a program's need only have its rank. */
void dt_check_slice(struct dt_thread *thread, const struct dt_slice *slice,
                    const struct dt_ints *shape);

/* Of a list with an entry for each of the slice's sizes, those that `reduced` has not dropped. */
struct dt_ints dt_kept_entries(struct dt_thread *thread, const struct dt_ir_op *op,
                               const struct dt_ir_type *reduced, const struct dt_ints *entries);

/* For collapse_shape and expand_shape: how many dimensions each group has. They add up to `rank`,
 * unless there is no group. */
const struct dt_ints *dt_groups(struct dt_thread *thread, const struct dt_ir_op *op, size_t rank);
struct dt_ints dt_collapsed(struct dt_thread *thread, const struct dt_ir_op *op,
                            const struct dt_ints *sizes);
struct dt_ints dt_expanded(struct dt_thread *thread, const struct dt_ir_op *op,
                           const struct dt_ints *sizes);

/* Element by element, between shapes that must be the same and do not overlap. */
void dt_copy_shaped(struct dt_thread *thread, const struct dt_shaped *to,
                    const struct dt_shaped *from);

#endif
