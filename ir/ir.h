/* Operations, regions and values, as MLIR's generic form has them. Nothing here knows what an
 * operation means. Attributes stay text; attributes.h reads them. */
#ifndef DT_IR_IR_H
#define DT_IR_IR_H

#include "core/table.h"
#include "ir/types.h"

struct dt_ir_module;

/* Members under "linked" are set by dt_ir_link. */

struct dt_ir_value {
    const struct dt_ir_type *type;
    /* Linked. */
    const struct dt_ir_op *op;       /* that it is a result of; NULL for a block's argument */
    const struct dt_ir_block *block; /* that it is an argument of; NULL for a result */
    size_t position;                 /* among the results or the arguments */
    size_t id; /* those inside an operation are first_id to first_id + id_count - 1 */
};

/* The text of one without a value is "unit". */
struct dt_ir_attribute {
    const char *name, *text;
    bool is_property;
    /* What attributes.h last made of the text, and with which function. */
    const void *read;
    const void *(*reader)(const char *text, struct dt_ir_module *module);
};

struct dt_ir_block {
    const char *label; /* "^bb1"; "" for an entry block that has none */
    DT_LIST(struct dt_ir_value) arguments;
    struct dt_ir_op *first; /* NULL if it is empty */
    /* Linked. */
    const struct dt_ir_op *owner, *last;
    size_t region; /* which of the owner's */
};

struct dt_ir_region {
    DT_LIST(struct dt_ir_block) blocks;
};

struct dt_ir_successor {
    const char *label;
    const struct dt_ir_block *block; /* linked */
};

struct dt_ir_op {
    const char *name; /* "arith.addi" */
    DT_LIST(const struct dt_ir_value *) operands;
    DT_LIST(struct dt_ir_value) results;
    DT_LIST(struct dt_ir_attribute) attributes;
    const char *other_properties; /* those that are no dictionary, or NULL */
    DT_LIST(struct dt_ir_successor) successors;
    DT_LIST(struct dt_ir_region) regions;
    struct dt_ir_op *next; /* in its block */
    size_t line;           /* see dt_ir_line */
    const void *plan;      /* the interpreter's own note on it */
    /* Linked. */
    struct dt_ir_module *module;
    const struct dt_ir_block *block; /* NULL at the top */
    size_t first_id, id_count;       /* of the values that its regions define, at any depth */
    struct dt_table *symbols;        /* those that its regions define, or NULL */
};

/* One text. What is read of it later, such as attributes, also goes to its arena. */
struct dt_ir_module {
    struct dt_arena *arena;
    struct dt_ir_op *first; /* usually one builtin.module; NULL if there is none */
    const char *resources;  /* `{-# ... #-}`, or "" */
    int64_t lines_before;   /* of standard input, before the text that locations point into */
    unsigned release;       /* of the MLIR that printed it, as 22; 0 unless its reader sets it */
    struct dt_table types;
    struct dt_ir_directory *directory; /* functions.h keeps its answers here */
    /* Linked. */
    struct dt_table *symbols; /* of the operations at the top, or NULL */
    size_t value_count;
};

/* Reads the generic form, with or without aliases and locations. NULL on anything else, and on
 * regions nested past DT_MAX_NESTING. */
struct dt_ir_module *dt_ir_parse(const char *text, struct dt_arena *arena, struct dt_error *error);

/* For a reader of another form: it builds the operations, and then links them. Linking fails if a
 * successor's label is no block of its region. */
struct dt_ir_module *dt_ir_module_new(struct dt_arena *arena);
bool dt_ir_link(struct dt_ir_module *module);

/* The module's one type with this text. */
const struct dt_ir_type *dt_ir_module_type(struct dt_ir_module *module, const char *text,
                                           size_t length);

bool dt_ir_is(const struct dt_ir_op *op, const char *name);

/* An attribute's text, or NULL. */
const char *dt_ir_attribute(const struct dt_ir_op *op, const char *name);

/* Its sym_name without the quotes, or NULL. */
const char *dt_ir_symbol(const struct dt_ir_op *op, struct dt_arena *arena);

/* What `@a` or `@a::@b` names, as seen from an operation; or NULL. */
const struct dt_ir_op *dt_ir_lookup(const struct dt_ir_op *from, const char *reference);

/* The line of the user's text that it comes from, from 1; 0 if its location does not say. */
size_t dt_ir_line(const struct dt_ir_op *op);

static inline const struct dt_ir_op *dt_ir_parent(const struct dt_ir_op *op) {
    return op->block ? op->block->owner : NULL;
}

/* The block of an operation that has one region of one block, or NULL. */
const struct dt_ir_block *dt_ir_body(const struct dt_ir_op *op);

/* The first block of one of its regions; NULL if it has no such region, or that is empty. */
static inline const struct dt_ir_block *dt_ir_entry(const struct dt_ir_op *op, size_t region) {
    return region < op->regions.count ? op->regions.at[region].blocks.at : NULL;
}

/* The operation after `op` in the text, those in its regions first; NULL past the last inside
 * `root`, or past the very last if that is NULL. */
const struct dt_ir_op *dt_ir_walk(const struct dt_ir_op *op, const struct dt_ir_op *root);

struct dt_ir_functions {
    size_t count;
    const struct dt_ir_op **at;
};

/* Every operation with a function_type and a body, from `first` on, in nested modules too. */
struct dt_ir_functions dt_ir_functions(const struct dt_ir_op *first, struct dt_arena *arena);

#endif
