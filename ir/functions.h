/* The functions of a module: their names, their types, and who may call them. */
#ifndef DT_IR_FUNCTIONS_H
#define DT_IR_FUNCTIONS_H

#include "ir/ir.h"

/* One with a body that is no part of a transform script. */
bool dt_ir_is_function(const struct dt_ir_op *op);
bool dt_ir_is_public(const struct dt_ir_op *symbol);

/* "f", or "a::f" for one in a module @a. */
const char *dt_ir_function_name(const struct dt_ir_op *function, struct dt_arena *arena);

struct dt_ir_functions dt_ir_module_functions(struct dt_ir_module *module);

/* The function of that name; modules without a name can hold several, which `place` tells apart: it
 * counts all functions from 1, and is 0 for the first of the name. Without a name, the first public
 * function, or else the first. NULL if there is none. */
const struct dt_ir_op *dt_ir_find_function(struct dt_ir_module *module, const char *name,
                                           size_t place);

/* What became of a function in another module, or NULL if that cannot be told. */
const struct dt_ir_op *dt_ir_counterpart(const struct dt_ir_op *function,
                                         struct dt_ir_module *other);

/* Calls `visit` with each symbol that the operation's own attributes name. */
void dt_ir_visit_references(const struct dt_ir_op *op,
                            void (*visit)(const struct dt_ir_op *symbol, void *context),
                            void *context);

/* Whether another function names it. */
bool dt_ir_has_callers(const struct dt_ir_op *function);

struct dt_ir_types {
    size_t count;
    const struct dt_ir_type **at;
};

/* As its function_type gives them. An llvm.func that returns void has none. */
struct dt_ir_types dt_ir_result_types(const struct dt_ir_op *function);

#endif
