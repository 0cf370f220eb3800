/* What trial->witness points to, wherever the interpreter has found a program wrong. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_EVIDENCE_H
#define DT_ORACLE_JUDGE_FUNCTION_EVIDENCE_H

#include "oracle/judge/function/run.h"

struct dt_function_evidence {
    const struct dt_ir_op *source, *program;
    struct dt_data input;
    struct dt_difference difference; /* its `what` is NULL if the program is undefined */
    const struct dt_ir_op *at;       /* where it is, or NULL */
    uint64_t round;
};

/* The input, as a case holds it. */
struct dt_arguments dt_evidence_arguments(const struct dt_function_evidence *evidence,
                                          struct dt_arena *arena);

#endif
