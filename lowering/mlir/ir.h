/* MLIR's generic form, as `--mlir-print-op-generic --mlir-print-local-scope` prints it. Types and
 * attributes stay text; ir_values.h and affine.h read those that matter. */
#ifndef DT_LOWERING_MLIR_IR_H
#define DT_LOWERING_MLIR_IR_H

#include "core/arena.h"
#include "core/list.h"

struct dt_ir_value {
    const char *type;
    const struct dt_ir_op *op; /* that it is a result of; NULL for a block's argument */
    size_t position;           /* among the results or the arguments */
    size_t id; /* those inside an operation are first_id to first_id + id_count - 1 */
};

/* A property or an attribute. The text of one without a value is "unit". */
struct dt_ir_attribute {
    const char *name, *text;
};

struct dt_ir_block {
    const char *label; /* "^bb1"; "" for an entry block that has none */
    DT_LIST(struct dt_ir_value) arguments;
    const struct dt_ir_op *first; /* NULL if it is empty */
};

struct dt_ir_region {
    DT_LIST(struct dt_ir_block) blocks;
};

struct dt_ir_op {
    const char *name; /* "arith.addi" */
    DT_LIST(const struct dt_ir_value *) operands;
    DT_LIST(struct dt_ir_value) results;
    DT_LIST(struct dt_ir_attribute) attributes;
    DT_LIST(const char *) successors; /* labels */
    DT_LIST(struct dt_ir_region) regions;
    size_t first_id, id_count;   /* of the values that its regions define, at any depth */
    const struct dt_ir_op *next; /* in its block */
};

/* The operations of `text`, which ends with NUL: usually one builtin.module. `first` is NULL if
 * there is none. Fails on anything else, and on regions nested past DT_MAX_NESTING. */
bool dt_ir_parse(const char *text, const struct dt_ir_op **first, struct dt_arena *arena,
                 struct dt_error *error);

/* An attribute's text, or NULL. */
const char *dt_ir_attribute(const struct dt_ir_op *op, const char *name);

/* Its sym_name without the quotes, or NULL. */
const char *dt_ir_symbol(const struct dt_ir_op *op, struct dt_arena *arena);

/* The block of an operation that has one region of one block, or NULL. */
const struct dt_ir_block *dt_ir_body(const struct dt_ir_op *op);

struct dt_ir_functions {
    size_t count;
    const struct dt_ir_op **at;
};

/* Every operation with a function_type and a body, from `first` on, in nested modules too. */
struct dt_ir_functions dt_ir_functions(const struct dt_ir_op *first, struct dt_arena *arena);

#endif
