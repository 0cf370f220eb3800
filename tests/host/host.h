/* Checks the interpreter from outside. A generated program shows numbers. The interpreter runs it
 * as written and as lowered to the llvm dialect, and the host runs it compiled. They must agree
 * wherever the interpreter says that a number is defined. */
#ifndef DT_TESTS_HOST_HOST_H
#define DT_TESTS_HOST_HOST_H

#include "lowering/mlir/modules.h"
#include "oracle/interp/world.h"

#include <stdio.h>

/* ---- programs.c ---- */

/* A module whose @main calls a generated function, and passes all that it gives and leaves to
 * @show_i64, @show_f32 and their kin, which have no body. */
const char *host_program(uint64_t seed, uint64_t number, struct dt_arena *arena);

static const char *const host_shown_types[] = {"i64", "f64", "f32", "f16", "bf16"};

/* ---- lower.c ---- */

struct host_module {
    const char *text; /* NULL to be passed over */
    /* One of these is filled in. */
    const struct dt_ir_op *op;
    const char *failure;
};

/* What takes a program to the llvm dialect, once a script has lowered what no pass does. */
extern const char host_pipeline[];

bool host_read(const struct dt_mlir_tool *tool, struct host_module *programs, size_t count,
               struct dt_arena *arena, struct dt_error *error);
bool host_lower(const struct dt_mlir_tool *tool, struct host_module *programs, size_t count,
                struct dt_arena *arena, struct dt_error *error);

/* ---- interpret.c ---- */

struct host_shown {
    struct dt_element element;
    const struct dt_ir_type *type;
};

struct host_run {
    enum dt_end end;
    const char *why;
    DT_LIST(struct host_shown) shown;
    struct dt_table rows; /* the names of those that ran */
};

struct host_run host_interpret(const struct dt_ir_op *module, struct dt_arena *arena);

/* ---- compiled.c ---- */

struct host_output {
    const struct dt_ir_op *lowered; /* NULL to be passed over */
    /* Filled in. */
    const char *failure; /* NULL if it ran to its end */
    DT_LIST(uint64_t) numbers;
};

/* All in one process, unless that fails. False if the runner cannot be started. */
bool host_run_compiled(const struct dt_mlir_tool *tool, struct host_output *outputs, size_t count,
                       struct dt_arena *arena, struct dt_error *error);

/* ---- check.c ---- */

/* Starts as {0}, and is freed with its arena. */
struct host_tally {
    struct dt_arena arena;
    uint64_t programs, numbers; /* that were compared, and agreed */
    uint64_t undefined;         /* the interpreter says so, or that it meets an open point */
    uint64_t not_run;           /* the interpreter does not model it, or MLIR does not compile it */
    uint64_t miscompiled;       /* by a known fault of MLIR's */
    uint64_t disagreements;
    struct dt_table reached; /* the rows that ran in a program that agreed */
};

/* Tells `log` of each program that disagreed or was not run. */
bool host_check(const struct dt_mlir_tool *tool, uint64_t seed, uint64_t first, size_t count,
                struct host_tally *tally, FILE *log, struct dt_error *error);

/* ---- excuses.c ---- */

/* Why no program can run a row on the host; NULL if one should. */
const char *host_why_unreachable(const char *row);

/* An operation of the program that MLIR 22 has no lowering of, or NULL. */
const char *host_never_lowered(const char *program, struct dt_arena *arena);

/* The fault of MLIR 22's that a program may meet on its way to the host, or NULL. */
const char *host_known_fault(const char *program);

#endif
