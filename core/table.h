/* A hash table from names to pointers, in an arena. */
#ifndef DT_CORE_TABLE_H
#define DT_CORE_TABLE_H

#include "core/arena.h"

/* Starts as {0}. */
struct dt_table {
    size_t count, capacity;
    struct dt_table_slot *rows;
};

/* NULL if it has no such name. */
const void *dt_table_find(const struct dt_table *table, const char *name, size_t length);

/* Replaces what the name had. The table keeps `name` itself, not a copy. */
void dt_table_put(struct dt_table *table, const char *name, const void *item,
                  struct dt_arena *arena);

uint64_t dt_hash_bytes(const void *bytes, size_t count);

/* Numbers that look unrelated, for any two that differ. */
static inline uint64_t dt_scramble(uint64_t number) {
    number = (number ^ number >> 32) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    number = (number ^ number >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return number ^ number >> 32;
}

#endif
