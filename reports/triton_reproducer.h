/* A finding as a Python file that needs only Triton, for an upstream report. */
#ifndef DT_REPORTS_TRITON_REPRODUCER_H
#define DT_REPORTS_TRITON_REPRODUCER_H

#include "db/finding.h"

#include <stdio.h>

/* Whether its case is a kernel, or was restated as one. */
bool dt_is_kernel_finding(const struct dt_finding *finding, struct dt_arena *arena);

void dt_put_triton_reproducer(FILE *out, const struct dt_finding *finding, struct dt_arena *arena);

#endif
