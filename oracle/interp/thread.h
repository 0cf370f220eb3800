/* A thread of control: its frames and its values. Frames are explicit, so that a thread can be left
 * between any two operations and a limit can end any program. */
#ifndef DT_ORACLE_INTERP_THREAD_H
#define DT_ORACLE_INTERP_THREAD_H

#include "oracle/interp/meaning.h"

/* A region that is being run. */
struct dt_frame {
    const struct dt_ir_op *owner;    /* for a function's body, the call; NULL for the outermost */
    const struct dt_ir_op *function; /* that the region lies in */
    const struct dt_ir_block *block;
    const struct dt_ir_op *next;
    struct dt_value *slots; /* the function's values, by id from its first */
    int64_t turn;           /* the owner's own; starts as 0 */
    void *note;             /* the same; starts as NULL */
    /* In a parallel loop, the world's turns at which the loop and this iteration began; else 0. */
    uint32_t loop_began, iteration_began;
    const struct dt_buffer *stack; /* the thread's latest, when this frame began */
    struct dt_frame *outer, *spare;
    struct dt_value *spare_slots; /* of the last call made from here, and of which function */
    const struct dt_ir_op *spare_function;
    size_t depth;
};

/* Starts as {.world = world}. */
struct dt_thread {
    struct dt_world *world;
    struct dt_frame *frame;          /* NULL before dt_begin and after the return */
    const struct dt_ir_op *op;       /* that is running */
    const struct dt_buffer *stack;   /* its latest allocation on the stack */
    const struct dt_value *mask;     /* of the vector.mask around the operation, or NULL */
    const struct dt_value *passthru; /* of the same, or NULL */
    uint32_t reordering;     /* above 0 where float operations may be done in another order */
    uint32_t parallel_depth; /* the parallel loops that it is inside */
    DT_LIST(struct dt_value) passed; /* on their way; after the return, the function's results */
    size_t passed_capacity;
    /* For a lane of a GPU: its wave's record of it, and how to reach the values that the wave keeps
     * for it. Else NULL. */
    void *lane;
    struct dt_value *(*lane_slot)(struct dt_thread *thread, const struct dt_ir_value *value,
                                  bool is_written);
};

/* ---- Values ---- */

struct dt_value *dt_slot(struct dt_thread *thread, const struct dt_ir_value *value);
const struct dt_value *dt_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                  size_t place);

/* Each readies a value to be filled in, and leaves its elements as they were. `shape` is that of a
 * tensor, which must fit its type; NULL stands for the type's own. */
struct dt_value *dt_define(struct dt_thread *thread, struct dt_value *value,
                           const struct dt_ir_type *type, const struct dt_ints *shape);
struct dt_value *dt_result(struct dt_thread *thread, const struct dt_ir_op *op, size_t place,
                           const struct dt_ints *shape);
/* For an opaque type or an unranked memref. */
struct dt_value *dt_define_row(struct dt_thread *thread, struct dt_value *value,
                               const struct dt_ir_type *type, int64_t count);

/* Gives `to` a copy of `from`, as a value of its own type. */
struct dt_value *dt_set(struct dt_thread *thread, const struct dt_ir_value *to,
                        const struct dt_value *from);
void dt_copy_value(struct dt_thread *thread, struct dt_value *to, const struct dt_ir_type *type,
                   const struct dt_value *from);
void dt_set_element(struct dt_thread *thread, const struct dt_ir_value *to,
                    struct dt_element element);
void dt_set_number(struct dt_thread *thread, const struct dt_ir_value *to, int64_t number);
void dt_fill(struct dt_value *value, struct dt_element element);
void dt_fill_unspecified(struct dt_thread *thread, struct dt_value *value);

/* Defines a value from an attribute such as `dense<[1, 2]> : tensor<2xi8>`. */
void dt_set_constant(struct dt_thread *thread, struct dt_value *value,
                     const struct dt_ir_type *type, const struct dt_ir_constant *constant);

/* An element that steers the run, such as an index, a bound or a condition, read as signed. Poison
 * there is undefined behaviour, and an unspecified one is an open point. */
int64_t dt_steer(struct dt_thread *thread, struct dt_element element, unsigned width);
int64_t dt_index(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand);
struct dt_ints dt_indices(struct dt_thread *thread, const struct dt_ir_op *op, size_t first,
                          size_t count);

/* A list attribute whose dynamic entries are the operands from `*next` on, which it moves past. */
struct dt_ints dt_mixed_ints(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                             size_t *next);

/* What dt_ir_op_ints and its kin gave; without it, the operation is not modelled. */
__attribute__((returns_nonnull)) const void *dt_needed(struct dt_thread *thread,
                                                       const void *attribute);

/* ---- Control ---- */

/* Readies a thread to run a function. The caller then defines the entry block's arguments. */
void dt_begin(struct dt_thread *thread, const struct dt_ir_op *function);

/* Runs `thread->frame->next`; and that, until the function returns. Only under dt_world_try. */
void dt_step(struct dt_thread *thread);
void dt_finish(struct dt_thread *thread);

/* For an operation with a `resume`: goes on in one of its regions, whose arguments it then defines.
 * From `resume`, it either repeats a region in the same frame, or leaves. */
struct dt_frame *dt_enter(struct dt_thread *thread, const struct dt_ir_op *op, size_t region);
void dt_repeat(struct dt_thread *thread, size_t region);
void dt_leave(struct dt_thread *thread);

/* The `run` of every terminator that hands control back to the operation around it. */
void dt_yield(struct dt_thread *thread, const struct dt_ir_op *terminator);

/* For a region that only computes, as the body of a linalg.generic does: runs it up to its
 * terminator, which is returned and not run. NULL if its block has none. The caller has defined its
 * arguments. */
const struct dt_ir_op *dt_evaluate(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t region);

/* Copies operands of `op`, from `first` on, to `count` values, all at once. */
void dt_pass(struct dt_thread *thread, const struct dt_ir_op *op, size_t first,
             const struct dt_ir_value *to, size_t count);

/* Branches, passing the operands from `first` on. */
void dt_jump(struct dt_thread *thread, const struct dt_ir_op *op, size_t successor, size_t first);

/* Calls what the attribute `callee` names with the operands from `first` on; and the `run` of a
 * return. A function with no body is an effect. */
void dt_call(struct dt_thread *thread, const struct dt_ir_op *op, const char *callee, size_t first);
void dt_call_named(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                   size_t first);
void dt_return(struct dt_thread *thread, const struct dt_ir_op *op);

/* Defines the result as the function that `op` names, for an indirect call. */
void dt_refer_to_function(struct dt_thread *thread, const struct dt_ir_op *op);

/* For the frame of a parallel loop, before each iteration. Memory then finds the races. */
void dt_begin_iteration(struct dt_thread *thread);

#endif
