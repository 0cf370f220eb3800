/* Memory that lives as long as one case or one batch, and is given back all at once. */
#ifndef DT_CORE_ARENA_H
#define DT_CORE_ARENA_H

#include "core/base.h"

#include <stdarg.h>

/* Starts as {0}. After its first few cases it no longer calls malloc. */
struct dt_arena {
    struct dt_arena_block *block;
    size_t used_bytes;
};

/* Neither fails. `take` leaves the bytes as they are; `zeroed` clears them. */
__attribute__((returns_nonnull)) void *dt_arena_take(struct dt_arena *arena, size_t bytes);
__attribute__((returns_nonnull)) void *dt_arena_zeroed(struct dt_arena *arena, size_t bytes);
#define DT_NEW(arena, type, count) ((type *)dt_arena_zeroed(arena, sizeof(type) * (size_t)(count)))

void *dt_arena_copy(struct dt_arena *arena, const void *from, size_t bytes);
char *dt_arena_text(struct dt_arena *arena, const char *from, size_t length);
DT_PRINTF(2) char *dt_arena_printf(struct dt_arena *arena, const char *format, ...);
char *dt_arena_vprintf(struct dt_arena *arena, const char *format, va_list arguments);

/* Returns `items`, moved if need be, with room for one more than `count`. For an array that starts
 * as NULL and grows only through this call. */
void *dt_arena_grow(struct dt_arena *arena, void *items, size_t count, size_t item_bytes);
#define DT_APPEND(arena, items, count) \
    ((items) = dt_arena_grow(arena, items, count, sizeof *(items)), &(items)[(count)++])

void dt_arena_reset(struct dt_arena *arena);
void dt_arena_free(struct dt_arena *arena);

#endif
