#include "reports/wording.h"

#include <string.h>

const char *dt_clipped(const char *text, size_t max_bytes, struct dt_arena *arena) {
    if (strnlen(text, max_bytes + 1) <= max_bytes) return text;
    while (max_bytes > 0 && ((unsigned char)text[max_bytes] & 0xc0) == 0x80)
        max_bytes--;
    return dt_arena_printf(arena, "%.*s...", (int)max_bytes, text);
}
