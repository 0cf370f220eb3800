/* What a worker tells its campaign. Both are one program, so structs travel as they are. */
#ifndef DT_FUZZ_CAMPAIGN_MESSAGE_H
#define DT_FUZZ_CAMPAIGN_MESSAGE_H

#include "db/finding.h"
#include "db/tally.h"

#include <stdio.h>

enum dt_message_kind {
    DT_MESSAGE_FINDING, /* to be stored at once */
    DT_MESSAGE_HITS,    /* `count` more of the finding, or of the bug if it has a condition */
    DT_MESSAGE_TALLY,   /* `count` more of `text` */
    DT_MESSAGE_DONE,    /* `count` places of the range; hits and tallies count only with this */
    DT_MESSAGE_FAILED,  /* the target cannot run; `text` says why */
};

struct dt_message {
    enum dt_message_kind kind;
    uint64_t count;
    double busy_seconds; /* shrinking aside */
    size_t batch;        /* how many cases its target likes at once by now */
    enum dt_family_id family;
    enum dt_tally_kind tally_kind;
    const char *text;
    struct dt_finding finding;
};

/* Texts may be NULL, and arrive empty. */
void dt_message_write(FILE *out, struct dt_message message);

/* The bytes that the first message takes, or 0 if it is not whole yet. Its texts point into them.
 */
size_t dt_message_read(const char *bytes, size_t count, struct dt_message *message);

#endif
