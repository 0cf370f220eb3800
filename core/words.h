/* Names and lists of them, as typed after an option or read from a text. */
#ifndef DT_CORE_WORDS_H
#define DT_CORE_WORDS_H

#include "core/arena.h"

struct dt_words {
    size_t count;
    const char **at;
};

/* "a, b," gives a and b. */
struct dt_words dt_split_commas(const char *text, struct dt_arena *arena);

bool dt_starts_with(const char *text, const char *start);

/* Whether the name starts with one of these, which spaces set apart. */
bool dt_is_among(const char *starts, const char *name);

#endif
