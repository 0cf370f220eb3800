#include "core/repository.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How much of the folder's path is that of the root, with no slash at its end. */
static size_t root_length(const char *folder, struct dt_arena *arena) {
    const size_t whole = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    for (size_t length = whole; length > 0; length--)
        if ((length == whole || folder[length] == '/') &&
            access(dt_arena_printf(arena, "%.*s/.git", (int)length, folder), F_OK) == 0)
            return length;
    return whole;
}

const char *dt_path_in_repository(const char *path, struct dt_arena *arena) {
    char here[PATH_MAX], real[PATH_MAX];
    if (realpath(".", here) == NULL || realpath(path, real) == NULL) return NULL;
    const size_t length = root_length(here, arena);
    if (strncmp(real, here, length) != 0) return NULL;
    if (real[length] == '\0') return "";
    return real[length] == '/' ? dt_arena_printf(arena, "%s", real + length + 1) : NULL;
}
