/* Targets that speak the line protocol of docs/own-compiler.md. */
#ifndef DT_LOWERING_EXEC_EXEC_H
#define DT_LOWERING_EXEC_EXEC_H

#include "lowering/target.h"

/* `exec:COMMAND`: a child that reads a case a line and writes an answer a line. */
enum dt_opening dt_exec_open(const struct dt_target_options *options, struct dt_target **target,
                             struct dt_error *error);

/* `answers:FILE`, which --answers stands for: the lines that such a child wrote earlier. */
enum dt_opening dt_answers_open(const struct dt_target_options *options, struct dt_target **target,
                                struct dt_error *error);

/* Passes over the answer to an input that is not judged. */
void dt_answers_skip(struct dt_target *target);

/* Fails if answers are left over, since they may then have been held against the wrong cases. */
bool dt_answers_end(struct dt_target *target, struct dt_error *error);

#endif
