/* The places in a series that are yet to be tried. Kept in the store, it lets a run resume. */
#ifndef DT_FUZZ_CAMPAIGN_BACKLOG_H
#define DT_FUZZ_CAMPAIGN_BACKLOG_H

#include "core/arena.h"
#include "core/error.h"

struct dt_range {
    uint64_t first, count;
};

/* Starts as {0}. Everything from `next` on is untried, and so are the ranges that came back. */
struct dt_backlog {
    uint64_t next;
    size_t count;
    struct dt_range *returned;
};

/* At most `most` places, all below `end`; none if there are no more. */
struct dt_range dt_backlog_take(struct dt_backlog *backlog, uint64_t most, uint64_t end);
bool dt_backlog_is_done(const struct dt_backlog *backlog, uint64_t end);
void dt_backlog_return(struct dt_backlog *backlog, struct dt_range range);

/* As JSON, with the ranges that are being worked on counted as untried. The caller frees it. */
char *dt_backlog_write(const struct dt_backlog *backlog, const struct dt_range *taken,
                       size_t count);
bool dt_backlog_read(const char *text, struct dt_backlog *backlog, struct dt_error *error);

void dt_backlog_free(struct dt_backlog *backlog);

#endif
