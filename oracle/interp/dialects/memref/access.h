/* The accesses that the affine dialect makes too, once it has worked out their indices. */
#ifndef DT_ORACLE_INTERP_DIALECTS_MEMREF_ACCESS_H
#define DT_ORACLE_INTERP_DIALECTS_MEMREF_ACCESS_H

#include "oracle/interp/shapes.h"

struct dt_access {
    struct dt_memref memref;
    struct dt_ints index;
};

/* To the operation's result, and from its first operand. */
void dt_load_item(struct dt_thread *thread, const struct dt_ir_op *op,
                  const struct dt_access *access);
void dt_store_item(struct dt_thread *thread, const struct dt_ir_op *op,
                   const struct dt_access *access);

/* Copies at once. A stride and a number of items for each are the operands from `first` on, if the
 * operation has them. */
void dt_start_dma(struct dt_thread *thread, const struct dt_ir_op *op, const struct dt_access *from,
                  const struct dt_access *to, int64_t count, size_t first);

/* The `run` of a hint or a wait. */
void dt_do_nothing(struct dt_thread *thread, const struct dt_ir_op *op);

/* Frees a memref's buffer, whose `watch` sees that as a write of no bytes. */
void dt_free_memref(struct dt_thread *thread, const struct dt_memref *memref);

#endif
