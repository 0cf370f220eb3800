#include "fuzz/artifact.h"

#include <stdio.h>
#include <string.h>

#define MARK "#difftest "

struct dt_heading dt_artifact_heading(const struct dt_family *family) {
    struct dt_heading heading;
    heading.length = (size_t)snprintf(heading.text, sizeof heading.text, MARK "%s\n", family->name);
    return heading;
}

bool dt_artifact_has(const struct dt_heading *heading, const uint8_t *bytes, size_t count) {
    return count >= heading->length && memcmp(bytes, heading->text, heading->length) == 0;
}

const struct dt_family *dt_artifact_family(const uint8_t *bytes, size_t count) {
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++) {
        const struct dt_heading heading = dt_artifact_heading(dt_families[id]);
        if (dt_artifact_has(&heading, bytes, count)) return dt_families[id];
    }
    return NULL;
}

struct dt_case *dt_artifact_case(const struct dt_family *family, const uint8_t *bytes, size_t count,
                                 const struct dt_scope *scope, struct dt_arena *arena) {
    const size_t heading_bytes = DT_MIN(count, strlen(MARK) + strlen(family->name) + 1);
    struct dt_choices choices = dt_choices_from_bytes(bytes + heading_bytes, count - heading_bytes);
    return dt_generate(family, &choices, scope, arena);
}
