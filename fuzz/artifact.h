/* An input of a guided fuzzer: a line that names the family, then the generator's choices. */
#ifndef DT_FUZZ_ARTIFACT_H
#define DT_FUZZ_ARTIFACT_H

#include "fuzz/generator.h"

enum { DT_MAX_HEADING_BYTES = 32 };

struct dt_heading {
    char text[DT_MAX_HEADING_BYTES];
    size_t length;
};

struct dt_heading dt_artifact_heading(const struct dt_family *family);
bool dt_artifact_has(const struct dt_heading *heading, const uint8_t *bytes, size_t count);

/* NULL if the bytes start with no family's heading. */
const struct dt_family *dt_artifact_family(const uint8_t *bytes, size_t count);

/* Of bytes that start with the family's heading. NULL if they reach no case inside the scope. */
struct dt_case *dt_artifact_case(const struct dt_family *family, const uint8_t *bytes, size_t count,
                                 const struct dt_scope *scope, struct dt_arena *arena);

#endif
