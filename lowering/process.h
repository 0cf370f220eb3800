/* Child processes: each in a process group of its own, which ends when we do, however we end. */
#ifndef DT_LOWERING_PROCESS_H
#define DT_LOWERING_PROCESS_H

#include "core/arena.h"
#include "core/error.h"

#include <sys/types.h>

struct dt_child {
    pid_t pid, guard;
    int input, output, errors; /* our ends of its standard streams; none blocks */
    int lifeline;              /* the guard ends the group once this closes */
};

/* `arguments` ends with NULL; its first entry is looked up in PATH. */
bool dt_child_start(struct dt_child *child, const char *const *arguments, struct dt_error *error);

/* Gives it `grace_seconds` to end by itself, ends its whole group, and returns its wait status. */
int dt_child_end(struct dt_child *child, double grace_seconds);

/* "exited with status 3", "was killed by SIGSEGV". */
const char *dt_describe_status(int status, struct dt_arena *arena);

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
