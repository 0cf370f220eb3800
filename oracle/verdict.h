/* What the oracle says of one answer. */
#ifndef DT_ORACLE_VERDICT_H
#define DT_ORACLE_VERDICT_H

#include "core/error.h"

enum dt_outcome {
    DT_AGREE,
    DT_REFUSED,
    DT_UNSUPPORTED,
    DT_WRONG_VALUE,
    DT_OUT_OF_BOUNDS,
    DT_NEW_POISON,
    DT_UNDEFINED,
    DT_ACCEPTED_ILLEGAL,
    DT_REFUSED_LEGAL,
    DT_WASTEFUL,
    DT_CRASH,
    DT_TIMEOUT,
    DT_OUTCOME_COUNT,
};

/* The last four are findings. */
enum dt_class {
    DT_CLASS_PASS,
    DT_CLASS_NOT_JUDGED,
    DT_CLASS_MISCOMPILE,
    DT_CLASS_UNCHECKED,
    DT_CLASS_MISSED,
    DT_CLASS_BROKEN,
    DT_CLASS_COUNT,
};

/* How far a rule can be trusted. */
enum dt_basis { DT_BASIS_VENDOR, DT_BASIS_INFERRED, DT_BASIS_OURS };

struct dt_rule {
    const char *id; /* "L8"; users write it after its family, as dma.L8 */
    enum dt_basis basis;
    const char *text; /* what must hold, as a sentence */
};

/* Bit n stands for row n of a family's table of rules. */
typedef uint64_t dt_rule_set;
#define DT_RULE(row) ((dt_rule_set)1 << (row))

/* Its texts are literals or live in the trial's arena; none is NULL. */
struct dt_verdict {
    enum dt_outcome outcome;
    const char *cause; /* part of the signature: from a fixed list, with no number of the case */
    const char *detail;
    const struct dt_rule *rule;   /* the one broken, or NULL */
    const struct dt_rule *waived; /* the one whose waiver let this case through, or NULL */
};

/* Each ends with NULL. */
extern const char *const dt_outcome_names[DT_OUTCOME_COUNT + 1];
extern const char *const dt_class_names[DT_CLASS_COUNT + 1];
extern const char *const dt_basis_names[];

enum dt_class dt_class_of(enum dt_outcome outcome);

static inline bool dt_is_finding(enum dt_outcome outcome) {
    return outcome > DT_UNSUPPORTED;
}

#endif
