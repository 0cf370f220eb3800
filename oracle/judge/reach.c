#include "oracle/judge/reach.h"

bool dt_beyond_reach(struct dt_trial *trial, enum dt_outcome outcome, size_t row,
                     const char *detail) {
    return !dt_breaks(trial, outcome, row, "%s", detail) && dt_cannot_run(trial, detail);
}

bool dt_cannot_run(struct dt_trial *trial, const char *detail) {
    dt_conclude(trial, DT_UNSUPPORTED, "cannot be run without a waived rule", "%s", detail);
    return false;
}

bool dt_too_large(struct dt_trial *trial) {
    dt_conclude(trial, DT_UNSUPPORTED, "too many elements",
                "more than %" PRId64 " elements would be moved", DT_MAX_ELEMENTS);
    return false;
}
