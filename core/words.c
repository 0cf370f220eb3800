#include "core/words.h"

#include <string.h>

struct dt_words dt_split_commas(const char *text, struct dt_arena *arena) {
    struct dt_words words = {0};
    for (text += strspn(text, ", "); *text != '\0'; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ",");
        while (text[length - 1] == ' ')
            length--;
        *DT_APPEND(arena, words.at, words.count) = dt_arena_text(arena, text, length);
        text += length;
    }
    return words;
}

bool dt_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool dt_is_among(const char *starts, const char *name) {
    for (size_t length; *starts != '\0'; starts += length + (starts[length] == ' ')) {
        length = strcspn(starts, " ");
        if (strncmp(name, starts, length) == 0) return true;
    }
    return false;
}
