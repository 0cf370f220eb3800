/* Changes a module. Edit a clone, then print it: links hold only for what was not edited, and no
 * edit checks that the result is valid. The tool that reads the text does. */
#ifndef DT_IR_EDIT_H
#define DT_IR_EDIT_H

#include "ir/ir.h"

/* A module of its own, in which each value has the id that it has in the original. */
struct dt_ir_module *dt_ir_clone(const struct dt_ir_module *module, struct dt_arena *arena);

/* Only what `function` needs: itself, all that it names, and whatever is no function or global,
 * such as the modules around them and transform scripts. It takes time for no more than it keeps,
 * and for a look at each of the others. */
struct dt_ir_module *dt_ir_slice(const struct dt_ir_op *function, struct dt_arena *arena);

/* The operation that dt_ir_walk reaches after this many steps from the first, or NULL. */
struct dt_ir_op *dt_ir_nth(struct dt_ir_module *module, size_t steps);

size_t dt_ir_use_count(const struct dt_ir_module *module, const struct dt_ir_value *value);
void dt_ir_replace_uses(struct dt_ir_module *module, const struct dt_ir_value *from,
                        const struct dt_ir_value *to);

/* Puts a new operation before `next`. It has one result, or none if `type` is NULL. */
struct dt_ir_op *dt_ir_insert(struct dt_ir_op *next, const char *name,
                              const struct dt_ir_type *type);
void dt_ir_move_before(struct dt_ir_op *op, struct dt_ir_op *next);
void dt_ir_erase(struct dt_ir_op *op);

/* A NULL text removes it. */
void dt_ir_set_attribute(struct dt_ir_op *op, const char *name, const char *text);

/* Each keeps operandSegmentSizes, and the ids of the other values, as they should be. */
void dt_ir_erase_operand(struct dt_ir_op *op, size_t place);
void dt_ir_erase_result(struct dt_ir_op *op, size_t place);
void dt_ir_erase_argument(struct dt_ir_block *block, size_t place);
void dt_ir_set_operands(struct dt_ir_op *op, const struct dt_ir_value *const *values, size_t count);
const struct dt_ir_value *dt_ir_add_argument(struct dt_ir_block *block,
                                             const struct dt_ir_type *type);

/* Makes a function's type fit its entry block and its first return, and drops the attributes of its
 * arguments or results if their number has changed. */
void dt_ir_retype_function(struct dt_ir_op *function);

#endif
