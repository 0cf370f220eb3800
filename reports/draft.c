#include "reports/draft.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

FILE *dt_draft_open(struct dt_draft *draft) {
    return draft->out = dt_allocated(open_memstream(&draft->text, &draft->bytes));
}

char *dt_draft_close(struct dt_draft *draft, struct dt_arena *arena) {
    fclose(draft->out);
    char *text = dt_arena_text(arena, draft->text, draft->bytes);
    free(draft->text);
    return text;
}

const char *dt_clipped(const char *text, size_t max_bytes, struct dt_arena *arena) {
    if (strnlen(text, max_bytes + 1) <= max_bytes) return text;
    while (max_bytes > 0 && ((unsigned char)text[max_bytes] & 0xc0) == 0x80)
        max_bytes--;
    return dt_arena_printf(arena, "%.*s...", (int)max_bytes, text);
}
