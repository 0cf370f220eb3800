/* A target is the lowering under test. */
#ifndef DT_LOWERING_TARGET_H
#define DT_LOWERING_TARGET_H

#include "core/answer.h"
#include "core/scope.h"

struct dt_target_options {
    const char *spec;       /* as typed after --target */
    const char *name;       /* --name, or NULL */
    const char *pipeline;   /* --passes, or NULL. Only it may name a pass that is not known */
    double timeout_seconds; /* for one case, start-up aside */
    size_t batch;           /* --batch, or 0 */
};

/* Each kind of target has this as the first member of its own struct. Opening one leaves no child
 * running, so that a campaign can fork its workers afterwards. */
struct dt_target {
    struct dt_target_options options;
    const char *name;    /* in signatures: "engine", "fault:ID", "mlir-22", "exec"; never a path */
    const char *version; /* stored with each finding */
    struct dt_scope scope;
    const struct dt_family *home; /* the one to fuzz unless told otherwise, or NULL for all */
    size_t batch;                 /* how many cases it likes at once */
    int32_t fold_depth;           /* how deep it promises to fold constants; 0 for no promise */
    bool is_built_in;      /* the engine, with or without a fault: it runs in our own process */
    struct dt_arena arena; /* holds all of the above; freed on closing */
    bool is_recorded;      /* its answers were made elsewhere, so it cannot be asked again */
    /* Gives every case an answer; the cases may be of any families and any number. False means
     * that the target cannot run at all. Once dt_stop_requested(), the answers mean nothing. */
    bool (*lower)(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error);
    /* May be NULL. IR in the form that people write it in, or NULL if the target cannot say. */
    const char *(*respell)(struct dt_target *target, const char *text, struct dt_arena *arena);
    /* May be NULL. The reverse: IR in generic form, even if compiling it would crash. */
    const char *(*spell_out)(struct dt_target *target, const char *text, struct dt_arena *arena);
    /* Ends a process that it keeps between calls, so that the next case meets a fresh one. NULL if
     * it keeps none. */
    void (*restart)(struct dt_target *target);
    /* May be NULL. Does as much for the next case as `restart`, at less cost. */
    void (*refresh)(struct dt_target *target);
    void (*close)(struct dt_target *target); /* may be NULL */
};

enum dt_opening { DT_OPENED, DT_NO_SUCH_TARGET, DT_TARGET_CANNOT_RUN };

enum dt_opening dt_target_open(const struct dt_target_options *options, struct dt_target **target,
                               struct dt_error *error);
void dt_target_close(struct dt_target *target);

/* Whether a spec holds a command or a path. One that came from a store is then never opened. */
bool dt_spec_names_program(const char *spec);

/* For each kind's opener: a cleared struct of `bytes` that starts with a target. */
void *dt_target_new(const struct dt_target_options *options, size_t bytes);

#endif
