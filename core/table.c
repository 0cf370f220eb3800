#include "core/table.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

struct dt_table_slot {
    const char *name; /* NULL in a free row */
    size_t length;
    const void *item;
};

uint64_t dt_hash_bytes(const void *bytes, size_t count) {
    uint64_t hash = count;
    for (size_t at = 0; at < count; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, DT_MIN(sizeof word, count - at));
        hash = dt_scramble(hash ^ word);
    }
    return hash;
}

static struct dt_table_slot *row_of(const struct dt_table *table, const char *name, size_t length) {
    for (uint64_t place = dt_hash_bytes(name, length);; place++) {
        struct dt_table_slot *row = &table->rows[place & (table->capacity - 1)];
        if (!row->name || (row->length == length && memcmp(row->name, name, length) == 0))
            return row;
    }
}

const void *dt_table_find(const struct dt_table *table, const char *name, size_t length) {
    return table->capacity > 0 ? row_of(table, name, length)->item : NULL;
}

static void grow(struct dt_table *table, struct dt_arena *arena) {
    const struct dt_table old = *table;
    table->capacity = DT_MAX(2 * old.capacity, (size_t)FIRST_CAPACITY);
    table->rows = DT_NEW(arena, struct dt_table_slot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.rows[i].name) *row_of(table, old.rows[i].name, old.rows[i].length) = old.rows[i];
}

void dt_table_put(struct dt_table *table, const char *name, const void *item,
                  struct dt_arena *arena) {
    if (2 * table->count >= table->capacity) grow(table, arena);
    struct dt_table_slot *row = row_of(table, name, strlen(name));
    table->count += !row->name;
    *row = (struct dt_table_slot){name, strlen(name), item};
}
