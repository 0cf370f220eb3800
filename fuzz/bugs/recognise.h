/* Which known bug a hit belongs to, and whether it must be shrunk to tell. docs/continuous.md
 * gives the rules. */
#ifndef DT_FUZZ_BUGS_RECOGNISE_H
#define DT_FUZZ_BUGS_RECOGNISE_H

#include "fuzz/harness.h"
#include "fuzz/ledger.h"

struct dt_match {
    struct dt_entry *entry;             /* NULL if there is no finding */
    struct dt_bug *bug;                 /* NULL if the finding has none for it */
    struct dt_look_alikes *look_alikes; /* that it is shrunk for, or NULL */
    bool is_pending;                    /* it is counted with the finding, but has no bug yet */
    bool is_sample; /* a look-alike that is shrunk all the same, in case it is another bug */
};

static inline enum dt_state dt_match_state(const struct dt_match *match) {
    return match->bug != NULL && !match->entry->accepts_all ? match->bug->state
                                                            : match->entry->state;
}

enum dt_next_step { DT_ONLY_COUNT, DT_CONFIRM_AND_STORE, DT_CONFIRM_AND_SHRINK };

/* Looks at a divergence as it was found. A first look leaves every hit that it cannot place by a
 * condition to a second. */
enum dt_next_step dt_recognise(struct dt_ledger *ledger, const struct dt_harness *harness,
                               const struct dt_attempt *attempt, bool is_first_look,
                               struct dt_match *match);

/* Gives the match the bug of its shrunk case: one of its finding's, or a new one. */
void dt_recognise_shrunk(struct dt_ledger *ledger, const struct dt_attempt *shrunk,
                         struct dt_match *match);

#endif
