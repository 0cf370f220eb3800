#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dt_error_set(struct dt_error *error, const char *format, ...) {
    struct dt_error fresh; /* an argument may be the old text */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    fresh.is_past_limit = false;
    *error = fresh;
}

void dt_error_prefix(struct dt_error *error, const char *format, ...) {
    char place[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const bool is_past_limit = error->is_past_limit;
    dt_error_set(error, "%s: %s", place, error->text);
    error->is_past_limit = is_past_limit;
}

void *dt_allocated(void *memory) {
    if (memory != NULL) return memory;
    fputs("difftest: out of memory\n", stderr);
    _Exit(2);
}
