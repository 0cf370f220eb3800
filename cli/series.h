/* From options to the numbered cases of `fuzz`, `sweep` and `gen`. */
#ifndef DT_CLI_SERIES_H
#define DT_CLI_SERIES_H

#include "cli/call.h"
#include "fuzz/series.h"

/* Opens the given target, and reads what --from names. The seed is then in
 * `call->recorder.run.seed`, as text. */
enum dt_exit dt_open_series(struct dt_call *call, struct dt_series *series);

#endif
