/* Lists of names, as typed after an option. */
#ifndef DT_CORE_WORDS_H
#define DT_CORE_WORDS_H

#include "core/arena.h"

struct dt_words {
    size_t count;
    const char **at;
};

/* "a, b," gives a and b. */
struct dt_words dt_split_commas(const char *text, struct dt_arena *arena);

#endif
