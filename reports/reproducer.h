/* A finding as a standalone .mlir file, for an upstream report. */
#ifndef DT_REPORTS_REPRODUCER_H
#define DT_REPORTS_REPRODUCER_H

#include "db/finding.h"
#include "lowering/target.h"

#include <stdio.h>

/* Starts the line that holds the case as JSON, where it cannot be read back from the MLIR. */
#define DT_CASE_COMMENT "// difftest-case: "

/* Each line as an MLIR comment that no tool acts on. It cuts up the text. */
void dt_put_comments(FILE *out, char *text);

/* `any` is the finding's shrunk case. Writes nothing and fails if `mlir` cannot express it. */
bool dt_put_reproducer(FILE *out, const struct dt_finding *finding, const struct dt_case *any,
                       const struct dt_target *mlir, struct dt_arena *arena,
                       struct dt_error *error);

#endif
