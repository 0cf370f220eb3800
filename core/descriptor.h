/* A hardware descriptor as a target gives it: words, or fields by name. What the bits and the
 * names mean is known only to an engine and, apart from it, to a machine. */
#ifndef DT_CORE_DESCRIPTOR_H
#define DT_CORE_DESCRIPTOR_H

#include "core/field.h"

enum { DT_MAX_DESCRIPTOR_WORDS = 20, DT_MAX_DESCRIPTORS = 4096 };

struct dt_named_value {
    const char *name;
    int64_t value;
};

struct dt_descriptor {
    size_t word_count; /* 0 if it is given by name */
    uint32_t words[DT_MAX_DESCRIPTOR_WORDS];
    DT_LIST(struct dt_named_value) named;
};

struct dt_descriptors {
    size_t count;
    struct dt_descriptor *at;
};

bool dt_descriptors_read(const json_t *json, struct dt_descriptors *descriptors,
                         struct dt_arena *arena, struct dt_error *error);
json_t *dt_descriptors_write(const struct dt_descriptors *descriptors);

#endif
