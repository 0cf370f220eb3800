/* `replay --for TOOL`: asks whether one finding is still there, for a bisection or a reducer. */
#ifndef DT_CLI_PROBE_H
#define DT_CLI_PROBE_H

#include "cli/call.h"

/* Returns the exit status that the tool wants. It changes nothing in the store. */
enum dt_exit dt_probe(struct dt_call *call);

#endif
