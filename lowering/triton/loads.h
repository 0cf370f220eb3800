/* `tdm` and `gather` cases as kernels: each loads its tile into LDS, and stores what arrived. */
#ifndef DT_LOWERING_TRITON_LOADS_H
#define DT_LOWERING_TRITON_LOADS_H

#include "core/scope.h"

/* 306 for Triton 3.6. The spelling of TTGIR changes from one release to the next. */
static inline long dt_triton_release(long major, long minor) {
    return 100 * major + minor;
}

/* Includes the families that this release can express, and keeps their cases to that. */
void dt_triton_scope_loads(struct dt_scope *scope, long release, struct dt_arena *arena);

/* A `kernel` case; or NULL, and `why` is the cause to count. */
const struct dt_case *dt_triton_restate(const struct dt_case *any, long release, const char **why,
                                        struct dt_arena *arena);

#endif
