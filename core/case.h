/* A case is what is asked for: plain data that never holds the answer. */
#ifndef DT_CORE_CASE_H
#define DT_CORE_CASE_H

#include "core/family.h"

/* A case with every field at its default and the family's first device. */
struct dt_case *dt_case_new(const struct dt_family *family, struct dt_arena *arena);
struct dt_case *dt_case_copy(const struct dt_case *any, struct dt_arena *arena);

/* A copy that has its own texts and arguments. */
struct dt_case *dt_case_keep(const struct dt_case *any, struct dt_arena *arena);

/* The family's `complete`, and that each divisor under `dynamic` fits its value. */
bool dt_case_complete(struct dt_case *any, struct dt_error *error);

/* Whether a field holds what the case would get if it were left out. */
bool dt_case_is_at_default(const struct dt_case *any, const struct dt_field *field);

/* NULL on bad input. `note` and `expect` are passed over: no target or oracle sees them. */
struct dt_case *dt_case_read(const json_t *json, struct dt_arena *arena, struct dt_error *error);
struct dt_case *dt_case_parse(const char *text, struct dt_arena *arena, struct dt_error *error);
json_t *dt_case_write(const struct dt_case *any);

/* These are NULL for a family that has no such key. A pipeline has DT_MAX_PIPELINE_BYTES. */
struct dt_device *dt_case_device(const struct dt_case *any);
struct dt_type *dt_case_type(const struct dt_case *any);
char *dt_case_pipeline(const struct dt_case *any);

#endif
