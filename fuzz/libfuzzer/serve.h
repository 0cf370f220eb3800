/* --serve: the subject as an exec target. */
#ifndef DT_FUZZ_LIBFUZZER_SERVE_H
#define DT_FUZZ_LIBFUZZER_SERVE_H

#include "lowering/target.h"

/* Answers each line of standard input. What the lowering itself prints goes to standard error. */
void dt_serve(struct dt_target *target);

#endif
