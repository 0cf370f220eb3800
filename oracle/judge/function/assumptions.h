/* What a pass, a transform operation or a data layout declares of its input. That is the caller's
 * part, so an input that breaks it is dropped. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_ASSUMPTIONS_H
#define DT_ORACLE_JUDGE_FUNCTION_ASSUMPTIONS_H

#include "oracle/interp/thread.h"

enum { DT_MAX_VECTORIZATIONS = 8 };

struct dt_assumptions {
    uint32_t deeds; /* of enum dt_deed: those that the source must not do */
    bool reorders_floats, approximates;
    const char *unjudged; /* why the case has no one meaning, or NULL */
    size_t vectorization_count;
    const struct dt_ir_op *vectorizations[DT_MAX_VECTORIZATIONS]; /* that give vector sizes */
};

struct dt_assumptions dt_assumptions_of(const char *pipeline, const struct dt_ir_op *function);

/* As dt_finish, for a source, counting its operations. Breaking an assumption is an open point. */
void dt_run_under(struct dt_thread *thread, const struct dt_assumptions *assumptions,
                  int64_t *operations);

#endif
