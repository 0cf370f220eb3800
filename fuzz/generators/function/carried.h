/* The values that a loop carries, or that a branch yields. */
#ifndef DT_FUZZ_GENERATORS_FUNCTION_CARRIED_H
#define DT_FUZZ_GENERATORS_FUNCTION_CARRIED_H

#include "fuzz/generators/function/sketch.h"

struct dt_carried {
    struct dt_builts initial, inside, results;
    /* Each is empty if nothing is carried. */
    const char *assignment; /* "%v5, %v6 = " */
    const char *bindings;   /* "%v3 = %v1, %v4 = %v2" */
    const char *iter_args;  /* " iter_args(BINDINGS) -> (TYPES)" */
    const char *types;
};

/* Scalars, and vectors and tensors if the recipe has steps for them. */
struct dt_builts dt_some_to_carry(struct dt_builder *b, int least, int most);
struct dt_carried dt_carry(struct dt_builder *b, struct dt_builts initial);
void dt_admit_all(struct dt_builder *b, const struct dt_builts *values);

/* A value of the same form, changed by a scalar. */
const struct dt_built *dt_changed_by(struct dt_builder *b, const struct dt_built *value,
                                     const struct dt_built *scalar);

/* Writes the terminator. Most values are changed by `scalar`, so that each turn leaves a trace. */
void dt_yield_changed(struct dt_builder *b, const char *terminator, const struct dt_builts *values,
                      const struct dt_built *scalar);
void dt_yield_these(struct dt_builder *b, const char *terminator, const struct dt_builts *values);

/* Mixes a scalar into some element of a memref. */
void dt_leave_trace(struct dt_builder *b, const struct dt_built *scalar);

#endif
