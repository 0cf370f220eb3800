/* JUnit XML: one suite of test cases. */
#ifndef DT_REPORTS_JUNIT_H
#define DT_REPORTS_JUNIT_H

#include "core/base.h"

#include <stdio.h>

enum dt_junit_result { DT_JUNIT_PASSED, DT_JUNIT_FAILED, DT_JUNIT_SKIPPED, DT_JUNIT_ERROR };

struct dt_junit_case {
    const char *group, *name;
    enum dt_junit_result result;
    const char *type, *message, *body; /* unless it passed */
};

/* Starts as {0}. Cases wait here, since the counts come first in the file. */
struct dt_junit {
    FILE *cases;
    char *text;
    size_t bytes;
    size_t counts[DT_JUNIT_ERROR + 1];
};

void dt_junit_add(struct dt_junit *junit, struct dt_junit_case test);
void dt_junit_write(struct dt_junit *junit, FILE *out);
void dt_junit_free(struct dt_junit *junit);

#endif
