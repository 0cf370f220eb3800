/* A baseline is the bugs that a team accepts, as text to commit: a line has a finding's id, family,
 * target, verdict and cause, and may end in `when` and a condition. */
#ifndef DT_DB_BASELINE_H
#define DT_DB_BASELINE_H

#include "db/condition.h"
#include "db/store.h"

#include <stdio.h>

struct dt_accepted {
    struct dt_signature signature;
    const char *condition; /* "" for the whole signature */
    int64_t again_after;   /* it was accepted again after the fix marked at this time, or 0 */
};

struct dt_baseline {
    size_t count;
    struct dt_accepted *at;
};

/* Every bug that is not fixed. */
bool dt_baseline_write(struct dt_store *store, FILE *out, struct dt_error *error);
bool dt_baseline_read(const char *path, struct dt_baseline *baseline, struct dt_arena *arena,
                      struct dt_error *error);

#endif
