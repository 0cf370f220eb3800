/* The value of an affine expression. */
#ifndef DT_ORACLE_INTERP_EXPRESSION_H
#define DT_ORACLE_INTERP_EXPRESSION_H

#include "oracle/interp/thread.h"

/* Overflow is an open point; a compiler may regroup sums, so in a program they wrap. A divisor that
 * is not positive is undefined; a compiler may hoist a division, so a program gets poison. */
struct dt_element dt_expression_value(struct dt_thread *thread,
                                      const struct dt_ir_affine *expression,
                                      const int64_t *operands);

/* One step of the same. */
struct dt_element dt_affine_step(struct dt_thread *thread, enum dt_ir_affine_kind kind,
                                 struct dt_element left, struct dt_element right);

#endif
