#include "oracle/judge/reach.h"

bool dt_beyond_reach(struct dt_trial *trial, enum dt_outcome outcome, size_t row,
                     const char *detail) {
    if (!dt_breaks(trial, outcome, row, "%s", detail))
        dt_conclude(trial, DT_UNSUPPORTED, "a case that cannot be run", "%s", detail);
    return false;
}

bool dt_too_large(struct dt_trial *trial) {
    dt_conclude(trial, DT_UNSUPPORTED, "too many elements",
                "more than %" PRId64 " elements would be moved", DT_MAX_ELEMENTS);
    return false;
}
