/* The signatures that a run knows of on its target, and how often it has met each. */
#ifndef DT_FUZZ_LEDGER_H
#define DT_FUZZ_LEDGER_H

#include "db/baseline.h"

struct dt_entry {
    struct dt_signature signature;
    struct dt_id id;
    enum dt_state state; /* `known` if a baseline has it */
    bool is_stored;      /* with a case that still stands for it */
    bool is_shrunk;
    bool is_announced;
    const char *detail; /* of its smallest case; "" if only a baseline has it */
    int64_t weight;
    int64_t least_weight; /* of a case that was shrunk or is to be; 0 until one has been */
    uint64_t hits, saved_hits;
    uint64_t look_alikes;
};

/* Starts as {0}. */
struct dt_ledger {
    size_t count;
    struct dt_entry **at;
    struct dt_arena arena;
};

/* Finds it, or adds it as new. */
struct dt_entry *dt_ledger_enter(struct dt_ledger *ledger, const struct dt_signature *signature);
struct dt_entry *dt_ledger_find(const struct dt_ledger *ledger,
                                const struct dt_signature *signature);

/* Takes what a store and a baseline, either of which may be NULL, hold for one target. */
bool dt_ledger_load(struct dt_ledger *ledger, const char *target, struct dt_store *store,
                    const struct dt_baseline *baseline, struct dt_error *error);

/* Whether this run has met it. A resumed run forgets what has been fixed since. */
static inline bool dt_entry_is_met(const struct dt_entry *entry) {
    return entry->state != DT_STATE_FIXED && (entry->hits > 0 || entry->is_announced);
}

#endif
