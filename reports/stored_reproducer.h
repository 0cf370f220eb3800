/* The files that show a finding again, made from the store alone: no compiler is needed. */
#ifndef DT_REPORTS_STORED_REPRODUCER_H
#define DT_REPORTS_STORED_REPRODUCER_H

#include "db/finding.h"

struct dt_stored_file {
    const char *name; /* the finding's id and an ending: no text of the store */
    const char *text;
};

/* The IR first, where the case has any; the case as JSON last. */
struct dt_stored_reproducer {
    size_t count;
    struct dt_stored_file files[2];
    const char *command; /* judges the case again; only ever printed */
};

struct dt_stored_reproducer dt_stored_reproducer(const struct dt_finding *finding,
                                                 struct dt_arena *arena);

#endif
