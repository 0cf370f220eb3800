/* What the two readers of functions share. A user's function keeps its vectors, which are splats;
 * a pass's output becomes a scalar operation for each lane. */
#ifndef DT_LOWERING_MLIR_FAMILIES_FOLD_READER_H
#define DT_LOWERING_MLIR_FAMILIES_FOLD_READER_H

#include "ir/attributes.h"
#include "lowering/mlir/families/fold/text.h"

/* The places of the operations that give a value's lanes, in row-major order. */
struct dt_mlir_fold_lanes {
    size_t count; /* 0 for a value that is not known */
    uint16_t *at;
};

struct dt_mlir_fold_reader {
    struct dt_arena *arena;
    const struct dt_ir_op *function;
    bool keeps_vectors; /* then every value has one entry, whatever its lanes */
    const char *unsupported;
    DT_LIST(struct dt_fold_op) ops;
    struct dt_mlir_fold_lanes *values; /* by id, from the function's first */
};

/* Notes the first cause, and is false. */
static inline bool dt_mlir_fold_give_up(struct dt_mlir_fold_reader *reader, const char *cause) {
    if (!reader->unsupported) reader->unsupported = cause;
    return false;
}

/* Appends an operation and returns its place. */
uint16_t dt_mlir_fold_emit(struct dt_mlir_fold_reader *reader, struct dt_fold_op op);

/* Gives a value its entries, and the type of the operations that are to fill them. */
struct dt_mlir_fold_lanes *dt_mlir_fold_define(struct dt_mlir_fold_reader *reader,
                                               const struct dt_ir_value *value,
                                               struct dt_fold_type *type);
struct dt_mlir_fold_lanes dt_mlir_fold_lanes_of(const struct dt_mlir_fold_reader *reader,
                                                const struct dt_ir_value *value);

/* Reads an operation that only moves lanes; false for any other, and for one that is malformed. */
bool dt_mlir_fold_read_move(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op);

/* Reads the operations of a block whose arguments are defined. Returns its `return`, or NULL. */
const struct dt_ir_op *dt_mlir_fold_read_ops(struct dt_mlir_fold_reader *reader,
                                             const struct dt_ir_block *block);

#endif
