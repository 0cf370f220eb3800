#include "core/file.h"

#include "core/json.h"
#include "core/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

size_t dt_mark_length(const char *text, size_t length) {
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

char *dt_file_bytes(const char *path, size_t max_bytes, size_t *length, struct dt_arena *arena,
                    struct dt_error *error) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        dt_error_set(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *buffer = dt_allocated(malloc(max_bytes + 1)), *bytes = NULL;
    *length = fread(buffer, 1, max_bytes + 1, file);
    if (ferror(file))
        dt_error_set(error, "%s: %s", path, strerror(errno));
    else if (*length > max_bytes)
        dt_error_set(error, "%s: is past the limit of %zu bytes", path, max_bytes);
    else
        bytes = dt_arena_text(arena, buffer, *length);
    free(buffer);
    fclose(file);
    return bytes;
}

char *dt_file_text(const char *path, size_t max_bytes, struct dt_arena *arena,
                   struct dt_error *error) {
    size_t length = 0;
    char *text = dt_file_bytes(path, max_bytes, &length, arena, error);
    if (text == NULL) return NULL;
    if (strlen(text) == length) return text + dt_mark_length(text, length);
    dt_error_set(error, "%s: " DT_NOT_TEXT, path);
    return NULL;
}

json_t *dt_file_json(const char *path, struct dt_error *error) {
    struct dt_arena arena = {0};
    const char *text = dt_file_text(path, DT_MAX_CASE_BYTES, &arena, error);
    json_t *json = text != NULL ? dt_json_parse(text, strlen(text), error) : NULL;
    if (text != NULL && json == NULL) dt_error_prefix(error, "%s", path);
    dt_arena_free(&arena);
    return json;
}

bool dt_is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
