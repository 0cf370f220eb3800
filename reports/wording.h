/* Fits a text or a count into a sentence. */
#ifndef DT_REPORTS_WORDING_H
#define DT_REPORTS_WORDING_H

#include "core/arena.h"

/* The text, or its first `max_bytes` and "...". */
const char *dt_clipped(const char *text, size_t max_bytes, struct dt_arena *arena);

static inline const char *dt_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

#endif
