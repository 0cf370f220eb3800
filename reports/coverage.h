/* What the judged cases of a family covered, and what they left out. */
#ifndef DT_REPORTS_COVERAGE_H
#define DT_REPORTS_COVERAGE_H

#include "core/words.h"
#include "db/tally.h"

struct dt_topic {
    const char *name; /* "types" */
    struct dt_counters met;
    struct dt_words not_met;
    bool is_shortfall; /* what was met is a reason why cases were not judged in full */
};

struct dt_coverage {
    size_t count;
    struct dt_topic *at;
};

/* Leaves out a topic that the family does not have. */
struct dt_coverage dt_coverage_of(const struct dt_tally *tally, const struct dt_family *family,
                                  struct dt_arena *arena);

#define DT_COVERAGE_CAVEAT                                                                        \
    "Counts are of judged cases, over all the runs of a target. A rule that binds only programs " \
    "is "                                                                                         \
    "never the reason for a refusal, and a device need not take every type or rank."

#endif
