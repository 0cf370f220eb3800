/* The kinds of memref.atomic_rmw, which are also those of affine.parallel's reductions. */
#ifndef DT_ORACLE_INTERP_COMBINER_H
#define DT_ORACLE_INTERP_COMBINER_H

#include "oracle/interp/thread.h"

struct dt_combiner {
    const struct dt_meaning *meaning; /* NULL for `assign` */
    struct dt_element identity;
};

/* The generic form gives a kind as a number, and MLIR 22 numbers them anew. */
struct dt_combiner dt_combiner_numbered(struct dt_thread *thread, const struct dt_ir_op *op,
                                        int64_t number, struct dt_type type);

/* Whether it is such an operation: one that gives the same total in any order. */
bool dt_is_combiner(const struct dt_ir_op *op);

#endif
