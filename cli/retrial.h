/* A stored bug's case, put to a target again, and as often as it takes to believe the answer. */
#ifndef DT_CLI_RETRIAL_H
#define DT_CLI_RETRIAL_H

#include "cli/call.h"

struct dt_retrial {
    struct dt_attempt attempt; /* one that did not pass, if there was any */
    size_t tries, passes;
    bool is_own; /* the target has the finding's name, and --passes left the case as it was */
};

/* A pass is always asked for again; a failure only if `doubts_failure`. */
enum dt_exit dt_retry(struct dt_call *call, const struct dt_finding *bug, bool doubts_failure,
                      struct dt_retrial *retrial, struct dt_arena *arena);

#endif
