/* Lines to and from a child that may die, hang or flood at any moment. */
#ifndef DT_LOWERING_EXEC_DIALOGUE_H
#define DT_LOWERING_EXEC_DIALOGUE_H

#include "lowering/process.h"

/* Starts as {0}. */
struct dt_dialogue {
    struct dt_child child; /* its pid is 0 while none runs */
    bool is_warm;          /* this child has answered, so its start-up is over */
    const char *unsent;
    size_t unsent_bytes;
    struct dt_inbox output, errors;
    size_t used_bytes; /* of the output */
};

enum dt_reply { DT_REPLY_LINE, DT_REPLY_ENDED, DT_REPLY_NEVER_READ, DT_REPLY_LATE, DT_REPLY_FLOOD };

/* How long a child may take before it reads its first case. */
double dt_start_seconds(double answer_seconds);

bool dt_dialogue_start(struct dt_dialogue *dialogue, const char *command, struct dt_error *error);

/* Sends what is unsent while it waits for a line that is not blank. The line lasts until the next
 * call. A stop request counts as late. */
enum dt_reply dt_dialogue_await(struct dt_dialogue *dialogue, double seconds, const char **line,
                                size_t *length);

/* Waits up to `seconds` for a child that is still to read its input. True if it ends instead. */
bool dt_dialogue_leaves_unread(const struct dt_dialogue *dialogue, double seconds);

/* Whether the child has written anything that nobody asked for. */
bool dt_dialogue_has_more(struct dt_dialogue *dialogue);

/* What it wrote to standard error since its last answer, less the middle if that is long. */
const char *dt_dialogue_errors(struct dt_dialogue *dialogue, struct dt_arena *arena);

/* Returns the child's wait status. */
int dt_dialogue_end(struct dt_dialogue *dialogue, double grace_seconds);

#endif
