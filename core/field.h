/* A table of fields describes a struct once. The JSON reader and writer, the shrinker and scopes
 * all work from it. */
#ifndef DT_CORE_FIELD_H
#define DT_CORE_FIELD_H

#include "core/arena.h"
#include "core/error.h"
#include "core/list.h"
#include "core/type.h"

#include <jansson.h>

enum dt_field_kind {
    DT_FIELD_INT,     /* int64_t */
    DT_FIELD_BOOL,    /* bool */
    DT_FIELD_CHOICE,  /* an enum, written as one of `choices`; the first is the default */
    DT_FIELD_TYPE,    /* struct dt_type */
    DT_FIELD_TEXT,    /* char[max_count] */
    DT_FIELD_STRING,  /* const char *, in an arena; NULL by default */
    DT_FIELD_INTS,    /* struct dt_ints */
    DT_FIELD_PAIRS,   /* struct dt_pairs */
    DT_FIELD_RECORD,  /* a struct that `record` describes */
    DT_FIELD_DEVICE,  /* the family's device; see core/device.h */
    DT_FIELD_NUMBERS, /* DT_LIST(int64_t); programs only */
    DT_FIELD_RECORDS, /* DT_LIST of a struct that `record` describes; programs only */
    DT_FIELD_CUSTOM,  /* only `read` and `write` know it */
};

enum dt_field_flag {
    DT_REQUIRED = 1 << 0,
    DT_NULLABLE = 1 << 1,      /* null when off: DT_NONE, an empty list, a record of defaults */
    DT_NULL_ENTRIES = 1 << 2,  /* an entry of the list may be null, held as DT_NONE */
    DT_DERIVED = 1 << 3,       /* left out, it is DT_NONE or empty until `complete` fills it */
    DT_QUIET = 1 << 4,         /* not written while it is at its default */
    DT_HEX = 1 << 5,           /* written as "0x..." */
    DT_PER_DIMENSION = 1 << 6, /* the shrinker drops a dimension from all such lists at once */
};

struct dt_record;

struct dt_field {
    const char *name;
    enum dt_field_kind kind;
    unsigned flags;
    size_t offset;
    int64_t min, max;            /* of each number; a max of 0 stands for DT_MAX_NUMBER */
    int64_t fallback;            /* the default of an INT or a BOOL */
    size_t min_count, max_count; /* of a list; a max of 0 stands for all that it can hold */
    const char *const *choices;  /* ends with NULL */
    const struct dt_record *record;
    /* These replace the kind's own JSON form. Both get the whole struct that holds the field.
     * `write` may return NULL to leave the key out. */
    bool (*read)(const json_t *json, void *holder, struct dt_arena *arena, struct dt_error *error);
    json_t *(*write)(const void *holder);
};

struct dt_record {
    const struct dt_field *fields;
    size_t count;
    size_t bytes;
};

/* The start of a row whose key is the member's name, and of one whose key differs. */
#define DT_FIELD(type, member, field_kind) DT_KEY(#member, type, member, field_kind)
#define DT_KEY(key, type, member, field_kind) \
    .name = (key), .kind = DT_FIELD_##field_kind, .offset = offsetof(type, member)
// clang-format off
#define DT_RECORD(type, table) {(table), DT_COUNT(table), sizeof(type)}
// clang-format on

#define DT_ANY_SIGN (-DT_MAX_NUMBER) /* a `min` */

static inline void *dt_field_in(const struct dt_field *field, const void *holder) {
    return (char *)holder + field->offset;
}

static inline int64_t dt_field_max(const struct dt_field *field) {
    return field->max != 0 ? field->max : DT_MAX_NUMBER;
}

/* The `dynamic` key of a case that has a window: a struct dt_window of divisors. */
extern const struct dt_record dt_dynamic_window_record;

const struct dt_field *dt_record_find(const struct dt_record *record, const char *name);
void dt_record_reset(const struct dt_record *record, void *holder);
void dt_field_reset(const struct dt_field *field, void *holder);
bool dt_field_is_default(const struct dt_field *field, const void *holder);
bool dt_field_admits(const struct dt_field *field, int64_t number);

/* The numbers of an INT, INTS or PAIRS field, side by side; none for another kind. */
int64_t *dt_field_numbers(const struct dt_field *field, const void *holder, size_t *count);

/* Reads an object over what `holder` has already. Keys in `ignored`, which ends with NULL or is
 * NULL, are the caller's; any other unknown key is an error that names the nearest known one. */
bool dt_record_read(const struct dt_record *record, const json_t *json, const char *const *ignored,
                    void *holder, struct dt_arena *arena, struct dt_error *error);
json_t *dt_record_write(const struct dt_record *record, const void *holder);

#endif
