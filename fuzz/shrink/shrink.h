/* The one shrinker. It edits the case itself, so a user's file shrinks as a generated case does. */
#ifndef DT_FUZZ_SHRINK_SHRINK_H
#define DT_FUZZ_SHRINK_SHRINK_H

#include "fuzz/harness.h"

/* The attempt on the lightest case found that keeps the outcome and the cause. Where the cause is
 * known only after shrinking, a smaller case may show the bug by another outcome. It lives in the
 * same arena. Once a stop is requested, the best so far. */
struct dt_attempt dt_shrink(const struct dt_harness *harness, const struct dt_attempt *attempt);

/* The same, by only those edits that could change the cause. */
struct dt_attempt dt_shrink_coarsely(const struct dt_harness *harness,
                                     const struct dt_attempt *attempt);

struct dt_lookout {
    bool (*is_familiar)(const struct dt_attempt *smaller, void *context);
    void *context;
};

/* As dt_shrink, but where each try is costly it gives up, with false, at a smaller case that is
 * familiar. `lookout` may be NULL. */
bool dt_shrink_unless_familiar(const struct dt_harness *harness, struct dt_attempt *attempt,
                               const struct dt_lookout *lookout);

#endif
