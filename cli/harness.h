/* From options to the target, its scope and the terms that it is judged on. */
#ifndef DT_CLI_HARNESS_H
#define DT_CLI_HARNESS_H

#include "cli/call.h"

/* Opens a target in place of any open one, with the options that bear on it and on judging it.
 * `name` may be NULL. */
enum dt_exit dt_open_target(struct dt_call *call, const char *spec, const char *name);

/* The same for --target and --name. */
enum dt_exit dt_open_given_target(struct dt_call *call);

/* Makes a family's usual target the open one, or for NULL the one that was opened first. Those that
 * are left stay open. If it fails, `call->failed_turn` is the exit status. */
bool dt_turn_to(struct dt_call *call, const char *usual);
bool dt_is_turned_to(const struct dt_call *call, const char *usual);

/* Narrows the open target's scope by --family and --device, for a command that generates. */
enum dt_exit dt_choose_families(struct dt_call *call);

bool dt_fails(const struct dt_call *call, enum dt_outcome outcome);

/* What --seed gives, or else a drawn one. */
bool dt_choose_seed(struct dt_call *call, uint64_t *seed);

#endif
