/* Runs a vector program that is MLIR on the interpreter, for the inputs that dt_vector_input gives.
 */
#ifndef DT_ORACLE_JUDGE_VECTOR_RUN_H
#define DT_ORACLE_JUDGE_VECTOR_RUN_H

#include "core/answer.h"
#include "core/families/vector.h"
#include "oracle/interp/world.h"

struct dt_vector_interpreted {
    enum dt_end end;
    const char *why, *at; /* unless it returned: the reason, and the operation's name */
    struct dt_vector_run run;
    bool *is_poison; /* for each element of the result */
};

struct dt_vector_interpreted dt_vector_interpret(const struct dt_vector_case *vector,
                                                 const struct dt_vector_program *program,
                                                 struct dt_arena *arena);

/* An answer to a vector case as `lower` prints it: what the MLIR returns, in place of its text. Any
 * other answer is left as it is. */
struct dt_answer dt_vector_answer_as_runs(const struct dt_case *any, struct dt_answer answer,
                                          struct dt_arena *arena);

#endif
