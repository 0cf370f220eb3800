/* A run keeps the options that decide its cases and verdicts, so that --resume can go on with it.
 */
#ifndef DT_CLI_RESUME_H
#define DT_CLI_RESUME_H

#include "cli/call.h"

/* Takes up the store's latest run that agrees with the options given, and fills in those left out.
 * If there is none, the call starts a new run. */
bool dt_resume_run(struct dt_call *call);

/* For the run's record, once its target is open and its seed chosen. */
const char *dt_lasting_options(struct dt_call *call);

#endif
