/* A compiler that is driven from Python, by a shipped driver that speaks the line protocol. */
#ifndef DT_LOWERING_EXEC_PYTHON_H
#define DT_LOWERING_EXEC_PYTHON_H

#include "core/answer.h"
#include "lowering/exec/dialogue.h"
#include "lowering/target.h"

struct dt_python_compiler {
    const char *name;    /* as in --target: "triton" */
    const char *package; /* as pip knows it */
    const char *driver;  /* its text; with --version it prints the compiler's version and ends */
};

/* The first member of such a target's own struct. */
struct dt_python_target {
    struct dt_target head;
    const struct dt_python_compiler *compiler;
    const char *python;
    long major, minor;
    struct dt_dialogue dialogue;
};

/* Opens NAME, NAME:PYTHON or NAME-MAJOR.MINOR as a cleared struct of `bytes`. The caller sets its
 * `lower` and its scope. */
enum dt_opening dt_python_open(const struct dt_python_compiler *compiler,
                               const struct dt_target_options *options, size_t bytes,
                               struct dt_target **target, struct dt_error *error);

/* Sends one request, which it releases, and reads the answer as one to a case of `family`. False
 * if the driver cannot be started. */
bool dt_python_ask(struct dt_python_target *target, json_t *request, double seconds,
                   const struct dt_family *family, struct dt_answer *answer, struct dt_arena *arena,
                   struct dt_error *error);

#endif
