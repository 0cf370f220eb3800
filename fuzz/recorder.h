/* The one writer of a run: it puts findings in the store before it tells anyone of them. */
#ifndef DT_FUZZ_RECORDER_H
#define DT_FUZZ_RECORDER_H

#include "fuzz/ledger.h"

#define DT_SAVE_EVERY_SECONDS 2.0

/* A run that waits while its command is busy with another target. */
struct dt_resting_run {
    struct dt_run_record run;
    struct dt_tally tally;
};

struct dt_recorder {
    struct dt_store *store; /* NULL to keep nothing */
    struct dt_run_record run;
    struct dt_ledger ledger;
    struct dt_tally tally;
    DT_LIST(struct dt_resting_run) resting;
    /* Called once for each finding that the run stores and the team has not accepted. */
    void (*announce)(const struct dt_finding *finding, const struct dt_entry *entry, void *context);
    /* Called with each finding that the store could not take. */
    void (*rescue)(const struct dt_finding *finding, void *context);
    void *context;
    bool has_failed;
    struct dt_error failure; /* the store's first */
};

/* Loads what is known of the run's target and, if the run has an id, what it has counted so far. */
bool dt_recorder_start(struct dt_recorder *recorder, const struct dt_baseline *baseline,
                       struct dt_error *error);

/* A command that uses several targets stores a run for each. What follows is counted for this one.
 */
void dt_recorder_turn(struct dt_recorder *recorder, const char *target, const char *version);

/* Adds what was counted, for all those targets. */
void dt_recorder_sum(const struct dt_recorder *recorder, struct dt_tally *sum);

/* Has the form of a triage's `keep`; `context` is the recorder. */
void dt_recorder_keep(const struct dt_finding *finding, void *context);

/* Notes that a finding was met in a file of the user's repository. */
void dt_recorder_place(struct dt_recorder *recorder, struct dt_id finding,
                       struct dt_file_place place, bool is_open);

/* Stores the totals. False if this or any earlier write failed. */
bool dt_recorder_save(struct dt_recorder *recorder);

/* Closes the store too. */
void dt_recorder_free(struct dt_recorder *recorder);

#endif
