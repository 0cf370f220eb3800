#include "core/draft.h"

#include "core/error.h"

#include <stdlib.h>

FILE *dt_draft_open(struct dt_draft *draft) {
    return draft->out = dt_allocated(open_memstream(&draft->text, &draft->bytes));
}

char *dt_draft_close(struct dt_draft *draft, struct dt_arena *arena) {
    fclose(draft->out);
    char *text = dt_arena_text(arena, draft->text, draft->bytes);
    free(draft->text);
    return text;
}
