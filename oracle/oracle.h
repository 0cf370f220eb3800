/* Judges an answer by running it, never by holding its words against the engine's. */
#ifndef DT_ORACLE_ORACLE_H
#define DT_ORACLE_ORACLE_H

#include "core/answer.h"
#include "oracle/verdict.h"

/* How answers are to be judged; the same for a whole run. */
struct dt_terms {
    dt_rule_set waived[DT_FAMILY_COUNT];
    int32_t fold_depth;  /* how deep the target promises to fold constants; 0 for no promise */
    bool thorough;       /* tries every assignment up to 16 bits, where a campaign samples */
    bool needs_no_cause; /* the outcome will do, so a judge may spare a costly search for blame */
};

/* A target that states a fold depth, as the engine and its faults do, may not fall back in any
 * family: it lowers each feasible case, and takes no poorer program where a better one exists. */
static inline bool dt_forbids_fallback(const struct dt_terms *terms) {
    return terms->fold_depth > 0;
}

/* What the reference says of a case before any program is seen. */
struct dt_legality {
    dt_rule_set broken;     /* none: the case must not be refused */
    bool may_refuse;        /* legal, yet refusing is right too: a dynamic value, an open point */
    bool is_feasible;       /* even so, it is known how to lower it */
    bool is_unwieldy;       /* its program may be past the limits of an answer */
    const char *not_judged; /* or why no answer to it is judged: the cause of an `unsupported` */
};

/* Why a case is not judged: the value is the caller's to check, unless the case says
 * `checks_dynamic`. */
#define DT_DYNAMIC_OUTSIDE_LIMITS "a dynamic value is outside the device's limits"

/* One answer being judged. */
struct dt_trial {
    const struct dt_case *any;
    const struct dt_terms *terms;
    struct dt_arena *arena;
    struct dt_legality legality;
    struct dt_verdict verdict;              /* starts as `agree` */
    const struct dt_comparison *comparison; /* for pictures; NULL if none was made */
    bool is_unchanged;                      /* the program is the case, so nothing was tested */
    const void *witness;                    /* the family's own evidence, for reports */
};

struct dt_oracle {
    const struct dt_rule *rules; /* row 0 is the family's meaning, which wrong data breaks */
    size_t rule_count;
    struct dt_legality (*legality)(const struct dt_case *any, struct dt_arena *arena);
    /* Runs the program and leaves the verdict as for a legal case. It is called for illegal cases
     * too, where a correct program agrees and a miscompile becomes `accepted-illegal`. */
    void (*judge)(struct dt_trial *trial, const void *program);
};

#define DT_DECLARE_ORACLE(name) extern const struct dt_oracle dt_##name##_oracle;
DT_FAMILIES(DT_DECLARE_ORACLE)

extern const struct dt_oracle *const dt_oracles[DT_FAMILY_COUNT];

struct dt_trial dt_judge(const struct dt_case *any, const struct dt_answer *answer,
                         const struct dt_terms *terms, struct dt_arena *arena);

/* For a family's `judge`: sets the verdict. */
DT_PRINTF(4)
void dt_conclude(struct dt_trial *trial, enum dt_outcome outcome, const char *cause,
                 const char *format, ...);

/* The same, where the cause is a row of the family's rules. If that rule is waived it notes the
 * waiver and returns false, and judging goes on. */
DT_PRINTF(4)
bool dt_breaks(struct dt_trial *trial, enum dt_outcome outcome, size_t row, const char *format,
               ...);

/* Adds rules such as "dma.L17,block.L6" to the waived ones. */
bool dt_waive(struct dt_terms *terms, const char *names, struct dt_error *error);

#endif
