/* What the two themes of vectors share. */
#ifndef DT_FUZZ_GENERATORS_FUNCTION_THEMES_VECTOR_H
#define DT_FUZZ_GENERATORS_FUNCTION_THEMES_VECTOR_H

#include "fuzz/generators/function/sketch.h"

const struct dt_built *dt_some_mask(struct dt_builder *b, const struct dt_extents *shape);

/* Writes an operation, at times inside a vector.mask. `result` is NULL if it has none. */
const struct dt_built *dt_maybe_masked(struct dt_builder *b, const struct dt_form *result,
                                       const struct dt_extents *lanes, const char *operation);

#endif
