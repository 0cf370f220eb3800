/* From a divergence to a bug: recognise it, or else confirm it, hand it on and shrink it. */
#ifndef DT_FUZZ_TRIAGE_H
#define DT_FUZZ_TRIAGE_H

#include "fuzz/bugs/recognise.h"

struct dt_triage {
    const struct dt_harness *harness;
    struct dt_ledger *ledger;
    struct dt_tally *tally;
    /* Gets each new finding at once, and again with the condition of each bug that is shrunk. */
    void (*keep)(const struct dt_finding *finding, void *context);
    void *context;
    /* Leaves to dt_triage_finish each hit whose cause is known without shrinking. */
    bool defers_shrinking;
};

/* Where a case came from. */
struct dt_origin {
    const char *seed; /* "" if none */
    int64_t case_number;
    const char *note;
};

/* Counts an attempt, and says what it was counted with. A divergence that does not come again
 * when its case runs alone is replaced by that second attempt. Once a stop is requested, it may
 * count nothing and return false. */
bool dt_triage(const struct dt_triage *triage, struct dt_attempt *attempt,
               const struct dt_origin *origin, struct dt_match *match);

/* Finds the bug of an attempt whose match is pending. */
void dt_triage_finish(const struct dt_triage *triage, struct dt_attempt *attempt,
                      const struct dt_origin *origin, struct dt_match *match);

/* For a caller that keeps no findings: counts an attempt, and confirms the first of each kind. */
void dt_triage_lightly(const struct dt_triage *triage, struct dt_attempt *attempt);

/* The record of an attempt, as its own first and smallest case. It lives in the trial's arena. */
struct dt_finding dt_finding_of(const struct dt_harness *harness, const struct dt_attempt *attempt,
                                const struct dt_origin *origin);

#endif
