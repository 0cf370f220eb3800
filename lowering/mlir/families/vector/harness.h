/* The code that calls compiled functions on the host. It is written in the LLVM dialect and added
 * after all passes have run, so that no pass under test can break it. */
#ifndef DT_LOWERING_MLIR_FAMILIES_VECTOR_HARNESS_H
#define DT_LOWERING_MLIR_FAMILIES_VECTOR_HARNESS_H

#include "core/families/vector.h"

#include <stdio.h>

struct dt_vector_call {
    const struct dt_vector_case *vector;
    const char *symbol;
};

/* NULL, or why the host cannot tell what the function does. */
const char *dt_vector_why_not_run(const struct dt_vector_case *vector);

/* Writes a `main` that prints one byte, and then each call's results as raw bytes. */
void dt_vector_write_harness(const struct dt_vector_call *calls, size_t count, FILE *out,
                             struct dt_arena *arena);

size_t dt_vector_printed_bytes(const struct dt_vector_case *vector);

/* False if a tensor came back in a layout that the harness does not follow. */
bool dt_vector_read_printed(const struct dt_vector_case *vector, const char *printed,
                            struct dt_vector_run *run, struct dt_arena *arena);

#endif
