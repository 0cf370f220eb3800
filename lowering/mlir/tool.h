/* One mlir-opt, or a downstream tool built like it, and what it was found to have. */
#ifndef DT_LOWERING_MLIR_TOOL_H
#define DT_LOWERING_MLIR_TOOL_H

#include "core/arena.h"
#include "core/error.h"

/* What a tool may take to start, on top of the time that its work is given. */
enum { DT_MLIR_START_SECONDS = 2, DT_MLIR_PROBE_SECONDS = 30 };

struct dt_mlir_tool {
    const char *path;
    const char *command; /* the last part of the path, for RUN: lines */
    const char *version; /* of the LLVM that it is built on: "22.1.8" */
    int major;
    const char *help; /* what --help printed from its list of dialects on; the passes follow */
};

/* Finds the newest mlir-opt, or that of one major version if `major` is not 0, and probes it. The
 * error says what to install. */
bool dt_mlir_tool_find(int major, struct dt_mlir_tool *tool, struct dt_arena *arena,
                       struct dt_error *error);
bool dt_mlir_tool_probe(const char *path, struct dt_mlir_tool *tool, struct dt_arena *arena,
                        struct dt_error *error);

/* These start no process. A pass may be given with its {options}. */
bool dt_mlir_has_dialect(const struct dt_mlir_tool *tool, const char *dialect);
bool dt_mlir_has_pass(const struct dt_mlir_tool *tool, const char *pass);

/* Whether the tool parses and verifies `text`. It starts a process, so ask once, in `scope`. */
bool dt_mlir_accepts(const struct dt_mlir_tool *tool, const char *text, struct dt_arena *arena);

/* The path of "mlir-translate", "opt", "llc", "lli" or "mlir-runner" (once mlir-cpu-runner) of the
 * tool's version, or NULL. */
const char *dt_mlir_companion(const struct dt_mlir_tool *tool, const char *name,
                              struct dt_arena *arena);

#endif
