/* What an effect shows to the outside, whatever a lowering has made of it. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_CALLS_H
#define DT_ORACLE_JUDGE_FUNCTION_CALLS_H

#include "oracle/interp/thread.h"

#define DT_PRINTING "printing"

struct dt_outside_call {
    const char *name;
    const struct dt_ir_op *op; /* that gets its results */
    size_t count;
    struct dt_value **operands;
};

/* Calls `make` for each call that the operation comes to: one, except that vector.print and the
 * functions that it is lowered to print each number apart, and their punctuation not at all. */
void dt_each_outside_call(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                          void (*make)(struct dt_thread *thread,
                                       const struct dt_outside_call *call));

#endif
