/* The functions of libc, libm and MLIR's runtime that lowerings call. */
#ifndef DT_ORACLE_INTERP_LIBRARY_H
#define DT_ORACLE_INTERP_LIBRARY_H

#include "oracle/interp/layout.h"

/* Runs a call to `@name`, which has no body. False if no function has that name and those types. */
bool dt_call_library(struct dt_thread *thread, const struct dt_ir_op *call, const char *name);

/* The descriptor that LLVM's form of an unranked memref, its rank and a pointer, leads to. */
void dt_load_descriptor(struct dt_thread *thread, struct dt_value *value,
                        const struct dt_ir_type *type, const struct dt_element *unranked);

#endif
