#include "core/arena.h"

#include "core/error.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT_BYTES = 16,
    FIRST_BLOCK_BYTES = 64 << 10,
    KEPT_BLOCK_BYTES = 8 << 20, /* one huge case must not hold its memory for a whole run */
    FIRST_ITEMS = 4,
};

struct dt_arena_block {
    struct dt_arena_block *older;
    size_t capacity_bytes;
    alignas(ALIGNMENT_BYTES) unsigned char bytes[];
};

static void add_block(struct dt_arena *arena, size_t bytes) {
    const size_t last_bytes = arena->block ? arena->block->capacity_bytes : FIRST_BLOCK_BYTES / 2;
    const size_t capacity_bytes = DT_MAX(bytes, DT_MIN(2 * last_bytes, (size_t)KEPT_BLOCK_BYTES));
    struct dt_arena_block *block = dt_allocated(malloc(sizeof *block + capacity_bytes));
    block->older = arena->block;
    block->capacity_bytes = capacity_bytes;
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity_bytes);
    *arena = (struct dt_arena){.block = block};
}

void *dt_arena_take(struct dt_arena *arena, size_t bytes) {
    /* Always a little more than was asked for, so that ASan sees an overrun. */
    const size_t room_bytes = (bytes + ALIGNMENT_BYTES) / ALIGNMENT_BYTES * ALIGNMENT_BYTES;
    if (!arena->block || room_bytes > arena->block->capacity_bytes - arena->used_bytes)
        add_block(arena, room_bytes);
    void *memory = arena->block->bytes + arena->used_bytes;
    arena->used_bytes += room_bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *dt_arena_zeroed(struct dt_arena *arena, size_t bytes) {
    return memset(dt_arena_take(arena, bytes), 0, bytes);
}

void *dt_arena_copy(struct dt_arena *arena, const void *from, size_t bytes) {
    void *copy = dt_arena_take(arena, bytes);
    return bytes > 0 ? memcpy(copy, from, bytes) : copy;
}

char *dt_arena_text(struct dt_arena *arena, const char *from, size_t length) {
    char *text = dt_arena_take(arena, length + 1);
    if (length > 0) memcpy(text, from, length);
    text[length] = '\0';
    return text;
}

char *dt_arena_vprintf(struct dt_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    const size_t bytes = (size_t)DT_MAX(length, 0) + 1;
    char *text = dt_arena_zeroed(arena, bytes);
    vsnprintf(text, bytes, format, arguments);
    return text;
}

char *dt_arena_printf(struct dt_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = dt_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *dt_arena_grow(struct dt_arena *arena, void *items, size_t count, size_t item_bytes) {
    const bool is_full = count >= FIRST_ITEMS && (count & (count - 1)) == 0;
    if (items != NULL && !is_full) return items;
    void *larger = dt_arena_take(arena, DT_MAX(2 * count, (size_t)FIRST_ITEMS) * item_bytes);
    return items != NULL ? memcpy(larger, items, count * item_bytes) : larger;
}

static void free_blocks(struct dt_arena_block *block) {
    while (block != NULL) {
        struct dt_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void dt_arena_reset(struct dt_arena *arena) {
    if (arena->block == NULL) return;
    if (arena->block->capacity_bytes > KEPT_BLOCK_BYTES) {
        dt_arena_free(arena);
        return;
    }
    free_blocks(arena->block->older);
    arena->block->older = NULL;
    ASAN_POISON_MEMORY_REGION(arena->block->bytes, arena->used_bytes);
    arena->used_bytes = 0;
}

void dt_arena_free(struct dt_arena *arena) {
    free_blocks(arena->block);
    *arena = (struct dt_arena){0};
}
