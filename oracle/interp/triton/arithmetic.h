/* How far a kernel's floats may stray. A GPU compiler fuses products into sums, adds in any order
 * and uses approximate instructions, but an operation whose result is exact has only that result.
 */
#ifndef DT_ORACLE_INTERP_TRITON_ARITHMETIC_H
#define DT_ORACLE_INTERP_TRITON_ARITHMETIC_H

#include "oracle/interp/thread.h"

/* The row that stands in for the operation's own in a source kernel, or NULL. */
const struct dt_meaning *dt_kernel_arithmetic(struct dt_thread *thread, const struct dt_ir_op *op);

/* A float, or a product of two, as a sum sees it. */
struct dt_term {
    double number, slack;
    int lowest_bit; /* it is a multiple of 2 to this power */
    uint8_t mark;
};

struct dt_term dt_term_of(struct dt_element element, struct dt_type type);
struct dt_term dt_term_times(struct dt_term a, struct dt_term b);

/* A sum that may be taken in any order. Starts as {0}. */
struct dt_sum {
    struct dt_term total;
    double magnitude; /* of its finite terms */
    size_t count;
};

void dt_sum_add(struct dt_sum *sum, struct dt_term term);

/* Exact if no order of the terms rounds. */
struct dt_element dt_sum_result(const struct dt_sum *sum, struct dt_type type);

/* One step of a float sum whose other terms are not known. */
struct dt_element dt_add_unordered(struct dt_thread *thread, struct dt_type type,
                                   struct dt_element a, struct dt_element b);

#endif
