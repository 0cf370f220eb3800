/* Writes the generic form, without aliases or locations. Two modules that differ only in the names
 * of their values print alike. */
#ifndef DT_IR_PRINT_H
#define DT_IR_PRINT_H

#include "ir/ir.h"

const char *dt_ir_print(const struct dt_ir_module *module, struct dt_arena *arena);

/* One operation with all that it holds. */
const char *dt_ir_print_op(const struct dt_ir_op *op, struct dt_arena *arena);

#endif
