/* Hits and tallies on their way from a process that judges to the one that records. */
#ifndef DT_FUZZ_CAMPAIGN_COUNTS_H
#define DT_FUZZ_CAMPAIGN_COUNTS_H

#include "fuzz/campaign/message.h"
#include "fuzz/recorder.h"

/* Writes them as messages, and sets them to 0. */
void dt_counts_write(FILE *out, const struct dt_ledger *ledger, struct dt_tally *tally);

/* Adds such a message to a run, and passes over any other. */
void dt_counts_add(struct dt_recorder *recorder, const struct dt_message *message);

#endif
