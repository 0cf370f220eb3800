/* Small files, read whole. Every error starts with the file's path. */
#ifndef DT_CORE_FILE_H
#define DT_CORE_FILE_H

#include "core/arena.h"
#include "core/error.h"

#include <jansson.h>

/* The length of the UTF-8 byte-order mark that starts `text`, or 0. */
size_t dt_mark_length(const char *text, size_t length);

/* The bytes, with a NUL after them; NULL if there are more than `max_bytes`. */
char *dt_file_bytes(const char *path, size_t max_bytes, size_t *length, struct dt_arena *arena,
                    struct dt_error *error);

/* UTF-8 text, less its byte-order mark. */
char *dt_file_text(const char *path, size_t max_bytes, struct dt_arena *arena,
                   struct dt_error *error);

json_t *dt_file_json(const char *path, struct dt_error *error);

bool dt_is_same_file(const char *a, const char *b);

#define DT_NOT_TEXT "holds a NUL byte, so it is not UTF-8 text; save it as UTF-8"

#endif
