/* The stored findings that a command's operands name, and their own targets. */
#ifndef DT_CLI_STORED_H
#define DT_CLI_STORED_H

#include "cli/call.h"

struct dt_findings {
    size_t count;
    struct dt_finding *at;
};

/* All of the open store's if there is no operand. */
bool dt_named_findings(struct dt_call *call, struct dt_findings *findings);

/* Opens --target or else the finding's own, unless it is open already, with the finding's waivers.
 * A command or a path in the store is never run. */
enum dt_exit dt_open_target_for(struct dt_call *call, const struct dt_finding *finding);

/* One of the finding's cases, from its JSON. */
struct dt_case *dt_stored_case(struct dt_call *call, const struct dt_finding *finding,
                               const char *text, struct dt_arena *arena);

#endif
