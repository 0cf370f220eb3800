/* A campaign's worker processes: how they start, are reached, and end. */
#ifndef DT_FUZZ_CAMPAIGN_CREW_H
#define DT_FUZZ_CAMPAIGN_CREW_H

#include "fuzz/campaign/campaign.h"
#include "lowering/process.h"

struct dt_post {
    pid_t pid; /* 0 if it has no worker */
    int socket;
    volatile uint64_t *place; /* that its worker is at; the memory is shared */
    struct dt_inbox inbox;
    bool has_news; /* its socket can be read, or has closed */
};

struct dt_crew {
    const struct dt_campaign *campaign;
    struct dt_post posts[DT_MAX_JOBS];
};

/* A post for each job, with no worker yet. */
void dt_crew_open(struct dt_crew *crew, const struct dt_campaign *campaign);

/* Starts the post's worker if it has none. False, with errno set, if that fails. */
bool dt_crew_assign(struct dt_crew *crew, size_t job, struct dt_range range);

/* Waits a moment for news. */
void dt_crew_listen(struct dt_crew *crew);
void dt_crew_signal(const struct dt_crew *crew, int number);

/* Tells the worker that no more ranges will come. */
void dt_post_dismiss(const struct dt_post *post);

/* Once its socket has closed. Returns the worker's wait status. */
int dt_post_vacate(struct dt_post *post);

void dt_crew_close(struct dt_crew *crew);

#endif
