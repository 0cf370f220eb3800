/* The findings and bugs that a run knows of on its target, and how often it has met each. */
#ifndef DT_FUZZ_LEDGER_H
#define DT_FUZZ_LEDGER_H

#include "db/baseline.h"

struct dt_bug {
    struct dt_id id;
    const char *text;
    struct dt_condition condition;
    enum dt_state state; /* `known` if a baseline has it */
    bool is_stored;      /* with a case that still stands for it */
    bool is_kept;        /* by this run */
    uint64_t hits, saved_hits;
    uint64_t own_hits, strays; /* that this process gave it: under its own cause, under others */
    int64_t marked_at;
};

/* Hits that fall short of a finding's conditions in the same terms, and where they shrank to. */
struct dt_look_alikes {
    uint64_t unmet_terms; /* a hash */
    uint64_t count;
    struct dt_bug *bug; /* NULL until one has been shrunk */
};

struct dt_entry {
    struct dt_signature signature;
    struct dt_id id;
    /* For this run: accepted if any of its bugs is, until a hit belongs to one that is not. */
    enum dt_state state;
    bool accepts_all; /* whatever the case */
    bool is_stored;   /* with a case that still stands for it */
    bool is_shrunk;
    bool is_kept, is_announced; /* by this run */
    const char *detail;         /* of its smallest case; "" if only a baseline has it */
    int64_t weight;
    int64_t least_weight; /* of a case that was shrunk or is to be; 0 until one has been */
    uint64_t hits, saved_hits;
    DT_LIST(struct dt_bug *) bugs;

    /* What fuzz/bugs/recognise.c remembers. */
    uint64_t resembling, strikes, corners;
    bool is_checked; /* a shrunk hit has shown whether it is the bug that was accepted */
    DT_LIST(struct dt_look_alikes *) look_alikes;

    /* As the store has it. */
    enum dt_state stored_state;
    int64_t marked_at;
    size_t stored_bug_count;
    struct dt_entry *next_in_bucket;
};

/* Starts as {0}. */
struct dt_ledger {
    size_t count, bucket_count;
    struct dt_entry **at, **buckets;
    uint64_t cases, checks; /* that this process has triaged; known hits that it has shrunk */
    uint64_t samples;       /* look-alikes that were shrunk */
    double started_at;      /* when it triaged its first case */
    double shrinking_seconds;
    bool is_timed; /* the run ends by the clock, so shrinking takes time from new cases */
    struct dt_arena arena;
};

/* Finds it, or adds it as new. */
struct dt_entry *dt_ledger_enter(struct dt_ledger *ledger, const struct dt_signature *signature);
struct dt_entry *dt_ledger_find(const struct dt_ledger *ledger, struct dt_id id);

/* The same for a bug. NULL if the condition is "", or none that this release reads. */
struct dt_bug *dt_ledger_enter_bug(struct dt_ledger *ledger, struct dt_entry *entry,
                                   const char *condition);

/* Takes what a store and a baseline, either of which may be NULL, hold for one target, or for all
 * if that is NULL. A baseline does not accept what the store has seen fixed. */
bool dt_ledger_load(struct dt_ledger *ledger, const char *target, struct dt_store *store,
                    const struct dt_baseline *baseline, struct dt_error *error);

/* Takes note of a case that is handed on to be stored. What was fixed has then regressed. */
struct dt_entry *dt_ledger_note(struct dt_ledger *ledger, const struct dt_finding *finding);

/* Opens the finding for this run, unless the bug is accepted. */
void dt_entry_meet_bug(struct dt_entry *entry, const struct dt_bug *bug);

/* Whether this run has met it. A resumed run forgets what has been fixed since. */
static inline bool dt_entry_is_met(const struct dt_entry *entry) {
    return entry->state != DT_STATE_FIXED && (entry->hits > 0 || entry->is_kept);
}

static inline bool dt_bug_is_met(const struct dt_bug *bug) {
    return bug->state != DT_STATE_FIXED && (bug->hits > 0 || bug->is_kept);
}

bool dt_entry_has_accepted_bug(const struct dt_entry *entry);

#endif
