/* For cases and programs that lie past what a reference or a machine can walk. */
#ifndef DT_ORACLE_JUDGE_REACH_H
#define DT_ORACLE_JUDGE_REACH_H

#include "oracle/oracle.h"

/* All three set the verdict and return false. The first blames a rule; with that rule waived the
 * case is not judged, as after the other two. */
bool dt_beyond_reach(struct dt_trial *trial, enum dt_outcome outcome, size_t row,
                     const char *detail);
bool dt_cannot_run(struct dt_trial *trial, const char *detail);
bool dt_too_large(struct dt_trial *trial);

static inline int64_t dt_within_numbers(dt_wide number) {
    return (int64_t)DT_MAX(-DT_MAX_NUMBER, DT_MIN(number, DT_MAX_NUMBER));
}

#endif
