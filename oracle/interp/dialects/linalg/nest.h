/* A structured operation is a nest of loops, a map from them to each operand, and a body. */
#ifndef DT_ORACLE_INTERP_DIALECTS_LINALG_NEST_H
#define DT_ORACLE_INTERP_DIALECTS_LINALG_NEST_H

#include "oracle/interp/shapes.h"

enum { DT_MAX_NEST_LOOPS = 24, DT_MAX_NEST_OPERANDS = 16 };

/* The index along one dimension of an operand: a loop's counter, unless either of the others is
 * set.
 */
struct dt_subscript {
    const struct dt_ir_affine *expression;
    int64_t stride, dilation; /* for loop * stride + window * dilation */
    uint8_t loop, window;
};

struct dt_nest {
    size_t loop_count;
    size_t input_count;  /* the outputs follow */
    uint32_t reductions; /* a bit for each loop that is not parallel */
    struct dt_subscript subscripts[DT_MAX_NEST_OPERANDS][DT_MAX_RANK];
};

/* 0 for an operand that is no tensor or memref: the body is given all of it. */
size_t dt_nest_rank(const struct dt_ir_op *op, size_t operand);

/* The loops that an operand has a plain subscript for, a bit each. */
uint32_t dt_loops_of(const struct dt_ir_op *op, const struct dt_nest *nest, size_t operand);

void dt_run_nest(struct dt_thread *thread, const struct dt_ir_op *op, const struct dt_nest *nest);

/* The `run` of linalg.index. */
void dt_give_counter(struct dt_thread *thread, const struct dt_ir_op *op);

#endif
