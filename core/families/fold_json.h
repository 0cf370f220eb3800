/* A fold function in JSON: a list of operations, as docs/families/fold.md shows. */
#ifndef DT_CORE_FAMILIES_FOLD_JSON_H
#define DT_CORE_FAMILIES_FOLD_JSON_H

#include "core/families/fold.h"
#include "core/json.h"

/* Reads and checks it. `max_ops` counts arguments, second results and affine terms too. */
bool dt_fold_read(const json_t *json, size_t max_ops, struct dt_fold_function *function,
                  struct dt_arena *arena, struct dt_error *error);
json_t *dt_fold_write(const struct dt_fold_function *function);

#endif
