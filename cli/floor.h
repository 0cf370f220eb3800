/* --min-judged: a run in which next to nothing was compared is not green. */
#ifndef DT_CLI_FLOOR_H
#define DT_CLI_FLOOR_H

#include "cli/call.h"
#include "fuzz/series.h"

bool dt_read_floor(struct dt_call *call, double *percent);

/* False, with the reason as the call's error, if the run or a family that was asked for by name
 * stays below it. */
bool dt_reaches_floor(struct dt_call *call, const struct dt_series *series, double percent);

#endif
