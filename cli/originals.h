/* Reads what --from names. */
#ifndef DT_CLI_ORIGINALS_H
#define DT_CLI_ORIGINALS_H

#include "cli/call.h"
#include "fuzz/originals.h"

/* With the given target open. Unless one was named, the first function or kernel chooses it. The
 * target's scope is left with just the families that have an original. */
enum dt_exit dt_read_originals(struct dt_call *call, struct dt_originals *originals);

#endif
