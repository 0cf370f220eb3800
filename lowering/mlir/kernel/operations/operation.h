/* The operations that are evaluated: a table for each group. Any other gives unknown results. */
#ifndef DT_LOWERING_MLIR_KERNEL_OPERATIONS_OPERATION_H
#define DT_LOWERING_MLIR_KERNEL_OPERATIONS_OPERATION_H

#include "ir/affine.h"
#include "ir/attributes.h"
#include "lowering/mlir/kernel/wave.h"

/* One operation of the function. What its text says is read once, for all lanes. */
struct dt_step {
    struct dt_wave *wave;
    const struct dt_ir_op *op;
    const struct dt_operation *row;
    struct dt_ir_type type;         /* of the first result; a pointer counts as an i64 */
    struct dt_ir_type operand_type; /* of the first operand */
    DT_LIST(struct dt_read_attribute) attributes;
    const void *memo; /* the row's own */

    size_t lane;
    const struct dt_value *in; /* all known, unless the row is DT_TAKES_UNKNOWNS */
    struct dt_value *out;
};

enum dt_operation_flag {
    DT_ELEMENTWISE = 1 << 0, /* `evaluate` sees one element of each vector */
    DT_TAKES_UNKNOWNS = 1 << 1,
};

struct dt_operation {
    const char *names; /* each between spaces; NULL ends a table */
    /* False if the results cannot be worked out. */
    bool (*evaluate)(struct dt_step *step);
    size_t min_operands;
    unsigned flags;
    int variant;
};

extern const struct dt_operation dt_integer_operations[], dt_affine_operations[],
    dt_vector_operations[], dt_memory_operations[], dt_thread_operations[];

/* NULL for an operation that is not evaluated. */
struct dt_step *dt_step_prepare(struct dt_wave *wave, const struct dt_ir_op *op);

/* Sets the results of every active lane. */
void dt_step_run(struct dt_step *step);

/* An attribute that is a list of numbers or one number; empty if it is absent. */
struct dt_ir_numbers dt_step_numbers(struct dt_step *step, const char *attribute);

/* Scratch memory, which is counted as steps. */
void *dt_step_take(struct dt_step *step, size_t bytes);

/* Whether all of `count` values are numbers. */
bool dt_are_numbers(const struct dt_value *values, size_t count);

/* Operands being dealt out, in order. */
struct dt_operands {
    const struct dt_value *next, *end;
};

/* A list whose dynamic entries, DT_NONE in `fixed`, are the next operands. */
bool dt_mixed_list(struct dt_ir_numbers fixed, struct dt_operands *operands, struct dt_ints *list);

/* The results of a map of at most DT_MAX_RANK, on as many operands as it has. */
bool dt_apply_map(const struct dt_ir_affine_map *map, const struct dt_value *operands, size_t count,
                  struct dt_ints *results);

/* Runs `op` if it is a loop or a branch that is evaluated; false if it is none. */
bool dt_run_control(struct dt_wave *wave, const struct dt_ir_op *op);

#endif
