/* The one shrinker. It edits the case itself, so a user's file shrinks as a generated case does. */
#ifndef DT_FUZZ_SHRINK_SHRINK_H
#define DT_FUZZ_SHRINK_SHRINK_H

#include "fuzz/harness.h"

/* The lightest case found that keeps the attempt's outcome and, in a family whose cause is known
 * before shrinking, its cause. It returns early, with the best so far, once a stop is requested. */
struct dt_case *dt_shrink(const struct dt_harness *harness, const struct dt_attempt *attempt,
                          struct dt_arena *arena);

#endif
