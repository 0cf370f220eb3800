/* Why something could not be done, as one line for the user. */
#ifndef DT_CORE_ERROR_H
#define DT_CORE_ERROR_H

#include "core/base.h"

struct dt_error {
    char text[1024];
    bool is_past_limit; /* the input may be well formed, but is larger than we take */
};

DT_PRINTF(2) void dt_error_set(struct dt_error *error, const char *format, ...);

/* Puts a place, such as a key or a file name, and ": " before the text. */
DT_PRINTF(2) void dt_error_prefix(struct dt_error *error, const char *format, ...);

/* All are false, so that a failure is one `return`. */
#define DT_FAIL(error, ...) (dt_error_set(error, __VA_ARGS__), false)
#define DT_FAIL_IN(error, ...) (dt_error_prefix(error, __VA_ARGS__), false)
#define DT_FAIL_LIMIT(error, ...) \
    (dt_error_set(error, __VA_ARGS__), (error)->is_past_limit = true, false)

/* Returns `memory`, or ends the process if an allocator gave NULL. */
__attribute__((returns_nonnull)) void *dt_allocated(void *memory);

#endif
