/* A finding is one distinct kind of divergence. It holds bugs, each a condition on the case. */
#ifndef DT_DB_FINDING_H
#define DT_DB_FINDING_H

#include "core/family.h"
#include "oracle/verdict.h"

enum dt_state {
    DT_STATE_NEW,
    DT_STATE_KNOWN,
    DT_STATE_FIXED,
    DT_STATE_REGRESSED,
    DT_STATE_IGNORED,
    DT_STATE_COUNT,
};

/* Ends with NULL. */
extern const char *const dt_state_names[DT_STATE_COUNT + 1];

/* Whether the team has seen it, so that it is only counted. */
static inline bool dt_is_accepted(enum dt_state state) {
    return state == DT_STATE_KNOWN || state == DT_STATE_IGNORED;
}

/* What tells findings apart. */
struct dt_signature {
    const char *family, *target;
    enum dt_outcome outcome;
    const char *cause;
};

/* Twelve hexadecimal digits that come from the signature, and so are the same in every store. */
struct dt_id {
    char text[13];
};

struct dt_id dt_signature_id(const struct dt_signature *signature);

/* The same for a bug; the finding's own if the condition is "". */
struct dt_id dt_bug_id(const struct dt_signature *signature, const char *condition);

/* The record of a finding, or with a condition that of one of its bugs. No text is NULL. Cases and
 * answers are JSON. */
struct dt_finding {
    struct dt_signature signature;
    const char *condition;
    const char *target_spec; /* as --target takes it; never run if it holds a command or a path */
    const char *target_version;
    const char *waived; /* the rules that were waived, with commas */
    int64_t fold_depth; /* that the target promised */

    const char *shrunk_case, *answer, *detail;
    const char *rule; /* its id in the family, or "" */
    int64_t weight;   /* of the shrunk case; the lighter wins */

    const char *first_case, *note;
    const char *seed;    /* "" if the case came from a file */
    int64_t case_number; /* -1 if there is no seed */
    bool is_shrunk;      /* false if the run ended first */

    /* The store fills these in. Times are microseconds since 1970. */
    bool accepts_all; /* it was marked while it had no bugs */
    bool is_flaky;
    enum dt_state state;
    const char *state_note;
    const char *report; /* the same id in all that `mark` has tied together, or "" */
    int64_t count, found_at, seen_at, marked_at;
    DT_LIST(struct dt_finding) bugs; /* none if its cause says all, or nothing was shrunk */
};

static inline struct dt_id dt_finding_id(const struct dt_finding *finding) {
    return dt_bug_id(&finding->signature, finding->condition);
}

/* Whether it waits for someone: it is new or regressed. */
static inline bool dt_is_open(const struct dt_finding *finding) {
    return finding->state == DT_STATE_NEW || finding->state == DT_STATE_REGRESSED;
}

/* One that no bug accounts for, or that is accepted whatever the case, is its own only bug. */
size_t dt_bug_count(const struct dt_finding *finding);
const struct dt_finding *dt_bug_at(const struct dt_finding *finding, size_t index);

bool dt_is_flaky(const struct dt_finding *finding); /* it, or one of its bugs */

/* Where a finding's texts are, for copying or sending them. */
enum { DT_FINDING_TEXT_COUNT = 16 };
struct dt_finding_texts {
    const char **at[DT_FINDING_TEXT_COUNT];
};

struct dt_finding_texts dt_finding_texts(struct dt_finding *finding);

/* The same finding, with its texts and bugs in the arena. */
struct dt_finding dt_finding_copy(struct dt_finding finding, struct dt_arena *arena);

#endif
