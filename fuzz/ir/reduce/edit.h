/* What the edits of a reduction share. */
#ifndef DT_FUZZ_IR_REDUCE_EDIT_H
#define DT_FUZZ_IR_REDUCE_EDIT_H

#include "fuzz/ir/reduce.h"

/* One edit of one copy. */
struct dt_ir_edit {
    const struct dt_reduction *reduction;
    struct dt_ir_module *module;
    struct dt_ir_op *function, *op;
    size_t choice; /* which of the edit's ways; they are tried from 0 until there is no more */
};

enum dt_edit_outcome { DT_NO_MORE, DT_NOT_THIS_WAY, DT_EDITED };

static inline struct dt_ir_block *dt_edited_entry(const struct dt_ir_edit *edit) {
    return (struct dt_ir_block *)dt_ir_entry(edit->function, 0);
}

static inline bool dt_is_inside(const struct dt_ir_op *op, const struct dt_ir_op *holder) {
    while (op && op != holder)
        op = dt_ir_parent(op);
    return op != NULL;
}

/* NULL if the type has no such constant. */
const struct dt_ir_value *dt_constant_before(struct dt_ir_op *next, const struct dt_ir_type *type,
                                             int number);

/* control.c */
enum dt_edit_outcome dt_hoist_region(struct dt_ir_edit *edit);
enum dt_edit_outcome dt_take_one_path(struct dt_ir_edit *edit);
enum dt_edit_outcome dt_inline_call(struct dt_ir_edit *edit);
enum dt_edit_outcome dt_drop_result(struct dt_ir_edit *edit);

#endif
