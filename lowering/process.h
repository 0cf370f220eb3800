/* Child processes: each in a process group of its own, which ends when we do, however we end. */
#ifndef DT_LOWERING_PROCESS_H
#define DT_LOWERING_PROCESS_H

#include "core/arena.h"
#include "core/error.h"

#include <sys/types.h>

/* How long a wait may last before it looks again at the clock and the wish to stop. */
enum { DT_POLL_MILLISECONDS = 50 };

struct dt_child {
    pid_t pid, guard;
    int input, output, errors; /* our ends of its standard streams; none blocks */
    int lifeline;              /* the guard ends the group once this closes */
    size_t fed_bytes;          /* written to its input so far */
};

/* `arguments` ends with NULL; its first entry is looked up in PATH. */
bool dt_child_start(struct dt_child *child, const char *const *arguments, struct dt_error *error);

/* Writes what it can without waiting, and returns how much. A child that no longer reads takes
 * everything. */
size_t dt_child_feed(struct dt_child *child, const char *input, size_t bytes);
bool dt_child_has_read(const struct dt_child *child); /* any of its input */
bool dt_child_has_ended(const struct dt_child *child);

/* Gives it `grace_seconds` to end by itself, ends its whole group, and returns its wait status. */
int dt_child_end(struct dt_child *child, double grace_seconds);

/* A temporary folder that goes when it is closed or when we end, however we end. */
struct dt_scratch {
    const char *path;
    pid_t sweeper;
    int lifeline;
};

bool dt_scratch_open(struct dt_scratch *scratch, struct dt_arena *arena);
void dt_scratch_close(struct dt_scratch *scratch);

/* "exited with status 3", "was killed by SIGSEGV". */
const char *dt_describe_status(int status, struct dt_arena *arena);

/* What has been read from a pipe. Starts as {0}; the owner frees `bytes`. */
struct dt_inbox {
    char *bytes;
    size_t count, capacity;
};

/* Reads once. False at the end of the stream. */
bool dt_inbox_fill(struct dt_inbox *inbox, int descriptor);

enum dt_ending { DT_EXITED, DT_SIGNALLED, DT_TIMED_OUT, DT_FLOODED, DT_INTERRUPTED };

struct dt_captured {
    enum dt_ending ending;
    int status;            /* the wait status; 0 for a clean exit */
    char *output, *errors; /* in the arena, each ending with NUL */
    size_t output_bytes, errors_bytes;
};

/* Runs a program to its end on `input`. False only if it cannot be started. */
bool dt_process_run(const char *const *arguments, const char *input, size_t input_bytes,
                    double timeout_seconds, struct dt_arena *arena, struct dt_captured *captured,
                    struct dt_error *error);

#endif
