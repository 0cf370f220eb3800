/* The targets `mlir`, `mlir-MAJOR` and `mlir:PATH`: a real mlir-opt, run as a child process. */
#ifndef DT_LOWERING_MLIR_MLIR_H
#define DT_LOWERING_MLIR_MLIR_H

#include "lowering/target.h"

#include <stdio.h>

/* DT_NO_SUCH_TARGET if the spec has none of the three forms. */
enum dt_opening dt_mlir_open(const struct dt_target_options *options, struct dt_target **target,
                             struct dt_error *error);

bool dt_target_is_mlir(const struct dt_target *target);

/* Whether the target is MLIR, and has the dialect of an operation such as "gpu.launch". */
bool dt_mlir_has_dialect_of(const struct dt_target *target, const char *operation);

struct dt_mlir_installation {
    const char *spec; /* "mlir-22" */
    const char *path;
    const char *version; /* "22.1.8" */
    int major;
};

struct dt_mlir_installations {
    size_t count;
    struct dt_mlir_installation *at;
};

/* Each major version of mlir-opt in PATH, newest first. */
struct dt_mlir_installations dt_mlir_installed(struct dt_arena *arena);

/* Writes a case as a standalone .mlir file that starts with its RUN: line. Writes nothing and
 * fails if the target is not MLIR or cannot express the case. */
bool dt_mlir_write_reproducer(const struct dt_target *target, const struct dt_case *any, FILE *out,
                              struct dt_arena *arena, struct dt_error *error);

#endif
