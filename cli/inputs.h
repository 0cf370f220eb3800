/* The cases in the files and folders that a user names. */
#ifndef DT_CLI_INPUTS_H
#define DT_CLI_INPUTS_H

#include "cli/call.h"
#include "lowering/mlir/source.h"

/* Either `any` or `problem` is set. */
struct dt_input {
    const char *path;
    size_t line;          /* from 1; 0 for a whole file */
    const char *function; /* its name, in a .mlir file; else NULL */
    struct dt_case *any;
    struct dt_case
        *plain;           /* a function of a .mlir file as a case of fold or vector, if it is one */
    const char *problem;  /* what is wrong with the input */
    const char *note;     /* "" if none */
    bool has_expectation; /* for the open target */
    enum dt_outcome expected;
};

struct dt_input_reader {
    struct dt_call *call;   /* with its target open */
    struct dt_arena *arena; /* holds each input; `take` may reset it */
    bool is_dialogue;       /* see struct dt_case_file */
    /* Returning false ends the reading. */
    bool (*take)(const struct dt_input *input, void *context);
    void *context;
    /* Given by a command that keeps inputs past `take`: it must be done with them now. */
    bool (*drain)(void *context);
    /* Unless a target was named, a case that holds IR goes to the usual target of its family. */
    bool turns_to_usual_targets;
    struct dt_mlir_skips *skips; /* counts what --run-lines leaves out */
};

/* A folder gives its .json, .jsonl, .mlir, .ttir and .ttgir files, in order of name. False if
 * `take` said so. */
bool dt_read_inputs(const struct dt_input_reader *reader, const char *const *paths, size_t count);

/* One line, if anything was left out; to standard error under --json or --from. */
void dt_put_skips(const struct dt_call *call, const struct dt_mlir_skips *skips);

bool dt_is_mlir_path(const char *path);

/* "FILE:LINE" */
const char *dt_input_place(const struct dt_input *input, struct dt_arena *arena);

#endif
