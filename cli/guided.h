/* `fuzz --guided`: the families' libFuzzer programs take turns in place of a campaign's workers. */
#ifndef DT_CLI_GUIDED_H
#define DT_CLI_GUIDED_H

#include "cli/call.h"
#include "fuzz/campaign/campaign.h"

/* Whether the open target can be guided, and the programs are beside this one. */
enum dt_exit dt_guided_check(struct dt_call *call, const struct dt_series *series);

/* As dt_campaign_run. The inputs that reached new code stay in the folder STORE.guided. */
bool dt_guided_run(struct dt_call *call, struct dt_campaign *campaign);

#endif
