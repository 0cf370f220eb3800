/* One judged case, explained for a reader. */
#ifndef DT_REPORTS_EXPLAIN_H
#define DT_REPORTS_EXPLAIN_H

#include "fuzz/harness.h"

#include <stdio.h>

/* `note` may be "". */
void dt_explain(FILE *out, const struct dt_attempt *attempt, const char *note);

#endif
