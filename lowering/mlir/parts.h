/* One process of mlir-opt on several modules, which --split-input-file keeps apart. */
#ifndef DT_LOWERING_MLIR_PARTS_H
#define DT_LOWERING_MLIR_PARTS_H

#include "core/answer.h"
#include "lowering/mlir/tool.h"
#include "lowering/process.h"

/* Where the tool splits its input. No part may hold it. */
#define DT_MLIR_SEPARATOR "// -----"

enum dt_mlir_fate {
    DT_PART_UNDECIDED, /* the process ended before this part's turn, or before printing it */
    DT_PART_PRINTED,
    DT_PART_NOT_READ, /* it does not parse or verify, or the pipeline is rejected */
    DT_PART_FAILED,   /* a pass gave an error, or made what does not verify */
    DT_PART_DIED,
    DT_PART_FLOODED,
    DT_PART_TIMED_OUT,
};

struct dt_mlir_part {
    const char *text;
    /* Filled in. */
    enum dt_mlir_fate fate;
    const char *result;  /* the generic form if it was printed; else one line that says why not */
    size_t error_line;   /* in `text`, from 1; 0 if the tool names none */
    size_t lines_before; /* of the process's input */
};

struct dt_mlir_run {
    const struct dt_mlir_tool *tool;
    const char *pipeline;
    double seconds;
    bool skips_verifier;    /* after each pass */
    bool takes_any_dialect; /* as a user's lit tests often need */
    bool keeps_lines;       /* prints locations */
};

/* At least one part is decided. Fails only if the tool cannot be started. */
bool dt_mlir_run_parts(const struct dt_mlir_run *run, struct dt_mlir_part *parts, size_t count,
                       struct dt_arena *arena, struct dt_error *error);

/* The same, with as many processes as it takes to decide every part. */
bool dt_mlir_decide_parts(const struct dt_mlir_run *run, struct dt_mlir_part *parts, size_t count,
                          struct dt_arena *arena, struct dt_error *error);

/* The first error among a program's diagnostics, without its place; NULL if there is none. */
const char *dt_mlir_first_error(const char *diagnostics, struct dt_arena *arena);

/* Sets the fate of the part that a process was working on when it died or was ended. */
void dt_mlir_blame(struct dt_mlir_part *part, const struct dt_captured *captured,
                   const char *diagnostics, struct dt_arena *arena);

/* The answer for a part that was not printed; see struct dt_mlir_piece. */
struct dt_answer dt_mlir_failure(const struct dt_mlir_part *part, const char *command,
                                 struct dt_arena *arena);

/* Whether it takes a run without the verifier to tell a pass that declines from invalid output. */
bool dt_mlir_may_be_verifier(const struct dt_mlir_part *part);

#endif
