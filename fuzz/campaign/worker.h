/* A worker is a forked process that tries the ranges it is sent: generate, lower, judge, triage. */
#ifndef DT_FUZZ_CAMPAIGN_WORKER_H
#define DT_FUZZ_CAMPAIGN_WORKER_H

#include "fuzz/harness.h"
#include "fuzz/ledger.h"
#include "fuzz/series.h"

/* Reads ranges from `socket` and answers on it, until it closes or a stop is requested. It keeps
 * the place at hand in `place`, which is shared, so that its death can be laid to one case. */
void dt_work(const struct dt_harness *harness, const struct dt_series *series,
             struct dt_ledger *ledger, int socket, volatile uint64_t *place);

#endif
