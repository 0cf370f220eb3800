/* From a divergence to a finding: sign it, and if it is new, confirm, hand it on and shrink it. */
#ifndef DT_FUZZ_TRIAGE_H
#define DT_FUZZ_TRIAGE_H

#include "fuzz/harness.h"
#include "fuzz/ledger.h"

struct dt_triage {
    const struct dt_harness *harness;
    struct dt_ledger *ledger;
    struct dt_tally *tally;
    /* Gets each new finding at once, and again when it is shrunk. */
    void (*keep)(const struct dt_finding *finding, void *context);
    void *context;
    /* Leaves to dt_triage_shrink each finding whose cause is known without shrinking. */
    bool defers_shrinking;
};

/* Where a case came from. */
struct dt_origin {
    const char *seed; /* "" if none */
    int64_t case_number;
    const char *note;
};

/* Counts an attempt, and gives its finding if it has one. A divergence that does not come again
 * when its case runs alone is replaced by that second attempt. Once a stop is requested, it may
 * count nothing and return false. */
bool dt_triage(const struct dt_triage *triage, struct dt_attempt *attempt,
               const struct dt_origin *origin, struct dt_entry **entry);

/* Whether a finding needs no more shrinking. */
bool dt_is_settled(const struct dt_entry *entry);

/* Shrinks an attempt that was counted with `entry`, and hands on the result. */
void dt_triage_shrink(const struct dt_triage *triage, struct dt_attempt *attempt,
                      const struct dt_origin *origin, struct dt_entry *entry);

/* The record of an attempt, as its own first and smallest case. It lives in the trial's arena. */
struct dt_finding dt_finding_of(const struct dt_harness *harness, const struct dt_attempt *attempt,
                                const struct dt_origin *origin);

#endif
