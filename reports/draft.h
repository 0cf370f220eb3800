/* Text that is written to a FILE and then kept in an arena. */
#ifndef DT_REPORTS_DRAFT_H
#define DT_REPORTS_DRAFT_H

#include "core/arena.h"

#include <stdio.h>

struct dt_draft {
    FILE *out;
    char *text;
    size_t bytes;
};

FILE *dt_draft_open(struct dt_draft *draft);
char *dt_draft_close(struct dt_draft *draft, struct dt_arena *arena);

/* The text, or its first `max_bytes` and "...". */
const char *dt_clipped(const char *text, size_t max_bytes, struct dt_arena *arena);

static inline const char *dt_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

#endif
