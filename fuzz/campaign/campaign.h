/* A campaign hands ranges of a series to its workers and records what they send back. */
#ifndef DT_FUZZ_CAMPAIGN_CAMPAIGN_H
#define DT_FUZZ_CAMPAIGN_CAMPAIGN_H

#include "fuzz/campaign/backlog.h"
#include "fuzz/harness.h"
#include "fuzz/recorder.h"
#include "fuzz/series.h"

enum { DT_MAX_JOBS = 256 };
#define DT_SHRINK_GRACE_SECONDS 1.0 /* after --time, for work in hand */
#define DT_STOP_GRACE_SECONDS 0.5   /* after SIGTERM, before SIGKILL */

struct dt_campaign {
    const struct dt_harness *harness;
    const struct dt_series *series;
    struct dt_recorder *recorder;
    struct dt_backlog backlog;
    size_t jobs;
    double limit_seconds; /* 0 for none */
    /* Gets the seconds since this start, 0 at first, and returns when it is next due. */
    double (*tick)(const struct dt_campaign *campaign, double seconds);
};

/* Runs until the series or the time is used up, a stop is requested, or the recorder fails; the run
 * is then saved. False if the target cannot run. */
bool dt_campaign_run(struct dt_campaign *campaign, struct dt_error *error);

/* Saves the run, with the `count` ranges that are being worked on as untried. */
void dt_campaign_save(const struct dt_campaign *campaign, const struct dt_range *taken,
                      size_t count);

#endif
