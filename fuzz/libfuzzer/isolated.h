/* The subject in a process of its own, which may die once for each case that shrinking tries. */
#ifndef DT_FUZZ_LIBFUZZER_ISOLATED_H
#define DT_FUZZ_LIBFUZZER_ISOLATED_H

#include "lowering/target.h"

/* A target with the subject's name and scope, that runs this program again with --serve. */
struct dt_target *dt_isolate(const struct dt_target *subject);

#endif
