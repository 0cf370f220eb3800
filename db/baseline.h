/* A baseline is the findings that a team accepts, as text to commit: a line has a finding's id,
 * family, target, verdict and cause. */
#ifndef DT_DB_BASELINE_H
#define DT_DB_BASELINE_H

#include "db/store.h"

#include <stdio.h>

struct dt_baseline {
    size_t count;
    struct dt_signature *at;
};

/* Every finding that is not fixed. */
bool dt_baseline_write(struct dt_store *store, FILE *out, struct dt_error *error);
bool dt_baseline_read(const char *path, struct dt_baseline *baseline, struct dt_arena *arena,
                      struct dt_error *error);

#endif
