/* A user's .mlir file as cases: one for each function, less the private ones that others call. */
#ifndef DT_LOWERING_MLIR_SOURCE_H
#define DT_LOWERING_MLIR_SOURCE_H

#include "lowering/target.h"

/* Either `any` or `error` is set. */
struct dt_mlir_entry {
    size_t line;           /* in the file, from 1 */
    const char *function;  /* its name; NULL with `error` */
    struct dt_case *any;   /* complete, and with its pipeline */
    struct dt_case *plain; /* the same function as a case of fold or vector, if it is one */
    const char *error;     /* why the tool rejects one part between `// -----` lines */
};

struct dt_mlir_entries {
    size_t count;
    struct dt_mlir_entry *at;
};

/* `target` is an MLIR target, whose tool reads `text`. A `pipeline` of NULL is "canonicalize".
 * Fails if the tool cannot be started, or the text or the pipeline is past its limit. */
bool dt_mlir_read_source(struct dt_target *target, const char *text, size_t length,
                         const char *pipeline, struct dt_mlir_entries *entries,
                         struct dt_arena *arena, struct dt_error *error);

enum dt_mlir_skip {
    DT_SKIP_FAILING_PART,
    DT_SKIP_FAILING_COMMAND,
    DT_SKIP_NO_PIPELINE,
    DT_SKIP_OUTSIDE_NAME,
    DT_SKIP_LONG_PIPELINE,
    DT_SKIP_COUNT,
};

struct dt_mlir_skips {
    size_t of[DT_SKIP_COUNT];
};

/* The same for a lit test: each function under each pipeline of its RUN lines, whose passes the
 * target then takes as named. Adds to `skips` what it leaves out. */
bool dt_mlir_read_test(struct dt_target *target, const char *text, struct dt_mlir_entries *entries,
                       struct dt_mlir_skips *skips, struct dt_arena *arena, struct dt_error *error);

#endif
