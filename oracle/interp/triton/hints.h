/* tt.contiguity, tt.constancy and tt.divisibility are promises: a source that breaks one is
 * undefined. */
#ifndef DT_ORACLE_INTERP_TRITON_HINTS_H
#define DT_ORACLE_INTERP_TRITON_HINTS_H

#include "oracle/interp/thread.h"

/* Those on an operation that has just ended. */
void dt_check_result_hints(struct dt_thread *thread, const struct dt_ir_op *op);

/* Those that a function or a loop gives for the arguments of a block that has just begun. */
void dt_check_argument_hints(struct dt_thread *thread, const struct dt_ir_block *block);

/* The text of a hint on a function's argument, or NULL. */
const char *dt_argument_hint(const struct dt_ir_op *function, size_t argument, const char *name);

/* Whether each aligned run of this length along the dimension goes up by `step`. */
bool dt_has_runs(const struct dt_value *value, size_t dimension, int64_t length, int64_t step);

#endif
