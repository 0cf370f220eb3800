/* What the fuzzer knows of a family. A generator knows devices and limits, never a bug. */
#ifndef DT_FUZZ_GENERATOR_H
#define DT_FUZZ_GENERATOR_H

#include "fuzz/choices.h"
#include "oracle/oracle.h"

/* The pieces of rows, or strided words, of the costliest case. It is past 2^17, the longest
 * transfer of a memory tile, and it sets a worker's memory. */
enum { DT_MOST_PIECES = 140000 };

/* The simpler cases that one round of shrinking will try. */
struct dt_candidates;

/* A copy of the case being shrunk, to edit. The shrinker completes it afterwards, and drops it if
 * it is then ill formed, out of scope or no lighter. */
void *dt_candidate(struct dt_candidates *candidates);

/* What the target under test answers to one case. It may cost a process. */
struct dt_answer dt_candidates_ask(struct dt_candidates *candidates, const struct dt_case *any);

/* Draws the same bounds in the same order every time, so that a counter reaches every point once.
 * Returns false for a point that is no case. The case is completed afterwards. */
typedef bool dt_sweep(struct dt_choices *choices, const struct dt_family_scope *scope,
                      struct dt_case *any);

struct dt_generator {
    /* Makes a random device out of a copy of a built-in one. NULL if the family has no device. */
    void (*draw_device)(struct dt_choices *choices, struct dt_device *device);
    /* Builds a well-formed, complete case. It starts at its defaults, with its device chosen. */
    void (*generate)(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any);
    /* Stands in for `generate` where a case holds text, which goes to the arena. */
    void (*compose)(struct dt_choices *choices, const struct dt_family_scope *scope,
                    struct dt_case *any, struct dt_arena *arena);
    dt_sweep *const *sweeps; /* ends with NULL; each runs on every device in scope */

    /* The rest may be NULL. */

    /* For a case that holds text. Shrinking starts from what `unfold` gives, the same case in the
     * form that edits work on. It ends on the first of `polish`'s candidates that still fails: the
     * case as people would write it, with its witness. */
    const struct dt_case *(*unfold)(struct dt_candidates *candidates);
    void (*polish)(const struct dt_trial *trial, struct dt_candidates *candidates);
    /* Adds the edits that the field table cannot tell the shrinker of. */
    void (*simplify)(const struct dt_case *any, const struct dt_family_scope *scope,
                     struct dt_candidates *candidates);
    /* Of the CUSTOM fields, added to that of the table's. A list entry weighs 4096 there, and a
     * number about 16 for each of its bits. */
    uint64_t (*weight)(const struct dt_case *any);
    /* For a family whose cause is known only after shrinking, which then keeps the outcome alone:
     * the cause of a shrunk case. */
    const char *(*name_cause)(const struct dt_trial *trial, const struct dt_answer *answer);
    /* With `name_cause`: whether a case, not yet shrunk, could be one more hit of that cause. Only
     * some of a finding's look-alikes are shrunk; the others are counted with it. */
    bool (*resembles)(const struct dt_trial *trial, const struct dt_answer *answer,
                      const char *cause);
    /* With `resembles`, or 0: an edit that saves less weight leaves the cause as it is. */
    uint64_t telling_weight;
};

#define DT_DECLARE_GENERATOR(name) extern const struct dt_generator dt_##name##_generator;
DT_FAMILIES(DT_DECLARE_GENERATOR)

extern const struct dt_generator *const dt_generators[DT_FAMILY_COUNT];

/* The cause of a crash that took difftest's own worker with it. */
#define DT_WORKER_DIED "worker-died"

/* Whether a divergence gets its cause from `name_cause`, not from its verdict. */
bool dt_is_named_by_shrinking(const struct dt_trial *trial);

/* The devices in scope, or else the built-in ones; 1 for a family that has none. */
size_t dt_scope_device_count(const struct dt_family *family, const struct dt_scope *scope);
struct dt_case *dt_case_on_device(const struct dt_family *family, const struct dt_scope *scope,
                                  size_t index, struct dt_arena *arena);

/* Moves a case into the scope and completes it. False if that leaves no case. */
bool dt_fit_to_scope(const struct dt_scope *scope, struct dt_case *any);

/* A case inside the scope, or NULL if these choices reach none. */
struct dt_case *dt_generate(const struct dt_family *family, struct dt_choices *choices,
                            const struct dt_scope *scope, struct dt_arena *arena);

#endif
