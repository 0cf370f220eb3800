/* The named fields of a descriptor or a program, beside the engine's. */
#ifndef DT_REPORTS_READINGS_H
#define DT_REPORTS_READINGS_H

#include "core/family.h"
#include "reports/page.h"

struct dt_reading {
    const char *name;
    const char *unit; /* may be empty */
    const char *text;
    int64_t value; /* of a descriptor's field */
    bool is_blank; /* 0, or the default of a key that is seldom given */
};

struct dt_readings {
    size_t count;
    struct dt_reading *at;
};

void dt_read_number(struct dt_readings *readings, const char *name, int64_t value, const char *unit,
                    struct dt_arena *arena);

/* The keys of a struct that `wanted` names with their units; it ends with a NULL name. */
struct dt_readings dt_read_record(const struct dt_record *record, const void *holder,
                                  const struct dt_reading *wanted, struct dt_arena *arena);

/* Adds rows to the page's last section. `engine` may be empty. A field that is blank on both sides
 * is left out. */
void dt_add_readings(struct dt_page *page, struct dt_readings readings, struct dt_readings engine);

/* One of the things that a program lists, such as its descriptors. */
struct dt_parts {
    const char *label, *noun;
    size_t (*count)(const void *program);
    struct dt_readings (*read)(const struct dt_case *any, const void *program, size_t part,
                               struct dt_arena *arena);
};

/* A section on the first part that differs from the engine's, or else on the first of all.
 * `engine` is its program, or NULL. */
void dt_add_part(struct dt_page *page, const struct dt_parts *parts, const struct dt_case *any,
                 const void *program, const void *engine);

/* A section on the keys of the program itself. */
void dt_add_program_keys(struct dt_page *page, const struct dt_case *any, const void *program,
                         const void *engine, const struct dt_reading *wanted);

#endif
