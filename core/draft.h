/* Text that is written to a FILE and then kept in an arena. */
#ifndef DT_CORE_DRAFT_H
#define DT_CORE_DRAFT_H

#include "core/arena.h"

#include <stdio.h>

struct dt_draft {
    FILE *out;
    char *text;
    size_t bytes; /* of the text, once it is closed */
};

FILE *dt_draft_open(struct dt_draft *draft);
char *dt_draft_close(struct dt_draft *draft, struct dt_arena *arena);

#endif
