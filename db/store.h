/* The SQLite file that holds findings and runs. docs/store.md describes its tables. Every error
 * starts with the store's path. */
#ifndef DT_DB_STORE_H
#define DT_DB_STORE_H

#include "db/finding.h"
#include "db/tally.h"

struct dt_store;

enum dt_access {
    DT_TO_READ,
    DT_TO_CHANGE, /* it must exist */
    DT_TO_FILL,   /* it is made if it does not */
};

/* NULL, with the file untouched, if it is no store, is damaged, or comes from a newer release. */
struct dt_store *dt_store_open(const char *path, enum dt_access access, struct dt_error *error);
void dt_store_close(struct dt_store *store);

/* Adds a finding, or improves the stored one by a lighter case; and so with its bug, if it has a
 * condition. A fixed one becomes regressed. */
bool dt_store_put(struct dt_store *store, const struct dt_finding *finding, struct dt_error *error);

/* The finding lasts only for the call. */
typedef void dt_finding_visitor(const struct dt_finding *finding, void *context);

/* Every finding, ordered by signature; only those of one target unless `target` is NULL. */
bool dt_store_each(struct dt_store *store, const char *target, dt_finding_visitor *visit,
                   void *context, struct dt_error *error);

/* By its id, or by a start of it that fits no other. If no finding fits, a bug may. */
bool dt_store_find(struct dt_store *store, const char *id, struct dt_finding *finding,
                   struct dt_arena *arena, struct dt_error *error);

struct dt_mark {
    enum dt_state state;
    const char *note;   /* NULL keeps the old one */
    const char *report; /* likewise */
    bool is_flaky;
};

/* Marks one bug, or a finding and the bugs that it was read with. With `follows_ties`, so too all
 * that have one of their reports. */
bool dt_store_mark(struct dt_store *store, const struct dt_finding *finding, struct dt_mark mark,
                   bool follows_ties, struct dt_error *error);

/* How often one run met one finding, or one of its bugs. */
struct dt_hit {
    struct dt_id finding;
    uint64_t count;
    struct dt_id bug; /* empty for the whole finding */
};

struct dt_hits {
    size_t count;
    struct dt_hit *at;
};

struct dt_run_record {
    const char *id; /* NULL until it is first saved */
    const char *command, *target, *target_version, *seed;
    const char *options; /* JSON: what decides its cases and verdicts */
    const char *backlog; /* JSON: the cases that it has yet to try */
    int64_t started_at;  /* microseconds since 1970 */
    int64_t cases;
    double seconds;
};

struct dt_run_records {
    size_t count;
    struct dt_run_record *at;
};

/* Replaces what is stored of the run, in one transaction. `hits` has the totals of the findings
 * seen since it was last saved. A new id lives in the arena. */
bool dt_store_save_run(struct dt_store *store, struct dt_run_record *run,
                       const struct dt_tally *tally, struct dt_hits hits, struct dt_arena *arena,
                       struct dt_error *error);

/* Newest first. */
bool dt_store_runs(struct dt_store *store, struct dt_run_records *runs, struct dt_arena *arena,
                   struct dt_error *error);

/* Adds what one run counted, or all of them if `run_id` is NULL. */
bool dt_store_tally(struct dt_store *store, const char *run_id, struct dt_tally *tally,
                    struct dt_error *error);
bool dt_store_hits(struct dt_store *store, const char *run_id, struct dt_hits *hits,
                   struct dt_arena *arena, struct dt_error *error);

/* Adds what all the runs of one target counted. */
bool dt_store_target_tally(struct dt_store *store, const char *target, struct dt_tally *tally,
                           struct dt_error *error);

/* When the last run began that tried the family on the target, or the first of the shards that ran
 * beside it. Where no run did, the last of all stands in; 0 if there is none. */
bool dt_store_last_start(struct dt_store *store, const char *target, const char *family,
                         int64_t *started_at, struct dt_error *error);

/* Where in the user's repository a finding was met. */
struct dt_file_place {
    const char *file; /* NULL if it was met in no file */
    int64_t line;
};

/* A finding keeps one place: of its latest run, one with an open bug if there is such. */
bool dt_store_put_place(struct dt_store *store, struct dt_id finding, struct dt_file_place place,
                        const struct dt_run_record *run, bool is_open, struct dt_error *error);
bool dt_store_place(struct dt_store *store, struct dt_id finding, struct dt_file_place *place,
                    struct dt_arena *arena, struct dt_error *error);

/* Adds the other stores to this one, all or none. Order and repeats make no difference. */
bool dt_store_merge(struct dt_store *store, const char *const *paths, size_t count,
                    struct dt_error *error);

#endif
