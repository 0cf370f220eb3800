#include "fuzz/ir/operations.h"

#include "ir/scan.h"

#include <stdlib.h>
#include <string.h>

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A word with a dot in it, at the start of a line or after the names of its results. */
struct dt_words dt_operations_in(const char *text, struct dt_arena *arena) {
    struct dt_words names = {0};
    for (const char *at = text; *at; at += strcspn(at, "\n{"), at += *at != '\0') {
        at += strspn(at, " \t");
        if (*at == '%') at += strcspn(at, "=\n");
        at += strspn(at, "= \"");
        size_t length = 0;
        while (dt_scan_is_word(at[length]))
            length++;
        const bool is_attribute =
            strncmp(at + length, " =", 2) == 0 || at[length] == '}' || at[length] == ',';
        if (memchr(at, '.', length) && !is_attribute && !dt_scan_is_digit(*at))
            *DT_APPEND(arena, names.at, names.count) = dt_arena_text(arena, at, length);
        if (*at == '/') at += strcspn(at, "\n");
    }
    if (names.count > 0) qsort((void *)names.at, names.count, sizeof *names.at, by_text);
    return names;
}

bool dt_has_operations(const char *text, const char *names) {
    for (const char *name = names; *name++ == ' '; name += strcspn(name, " "))
        if (!memmem(text, strlen(text), name, strcspn(name, " "))) return false;
    return true;
}
