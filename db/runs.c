/* Runs, and what each counted, into and out of the store. */
#include "db/sql.h"

#include <stdio.h>
#include <string.h>

static const char *new_run_id(struct dt_arena *arena) {
    uint64_t bits[2];
    sqlite3_randomness(sizeof bits, bits);
    return dt_arena_printf(arena, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}

static void save_counters(struct dt_store *store, const char *run_id, size_t family, size_t kind,
                          const struct dt_counters *counters) {
    for (size_t i = 0; i < counters->count; i++)
        dt_sql_finish(store,
                      dt_sql_query(store, "REPLACE INTO tallies VALUES (?, ?, ?, ?, ?)", "tttti",
                                   run_id, dt_families[family]->name, dt_tally_kind_names[kind],
                                   counters->at[i].name, (int64_t)counters->at[i].count));
}

static void save_hit(struct dt_store *store, const char *run_id, const struct dt_hit *hit) {
    const bool is_bug = hit->bug.text[0] != '\0';
    const char *id = is_bug ? hit->bug.text : hit->finding.text;
    dt_sql_finish(store, dt_sql_query(store,
                                      is_bug ? "REPLACE INTO bug_hits VALUES (?, ?, ?)"
                                             : "REPLACE INTO hits VALUES (?, ?, ?)",
                                      "tti", id, run_id, (int64_t)hit->count));
    dt_sql_finish(
        store,
        dt_sql_query(store,
                     is_bug ? "UPDATE bug_records SET seen_at = max(?, seen_at) WHERE id = ?"
                            : "UPDATE finding_records SET seen_at = max(?, seen_at) WHERE id = ?",
                     "it", dt_sql_now_microseconds(), id));
}

bool dt_store_save_run(struct dt_store *store, struct dt_run_record *run,
                       const struct dt_tally *tally, struct dt_hits hits, struct dt_arena *arena,
                       struct dt_error *error) {
    if (run->id == NULL) {
        run->id = new_run_id(arena);
        run->started_at = dt_sql_now_microseconds();
    }
    run->cases = (int64_t)dt_tally_totals(tally, DT_FAMILY_COUNT).cases;
    dt_sql_script(store, "BEGIN IMMEDIATE");
    dt_sql_finish(store,
                  dt_sql_query(store, "REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                               "tttttttiid", run->id, run->command, run->target,
                               run->target_version, run->seed, run->options, run->backlog,
                               run->started_at, run->cases, run->seconds));
    for (size_t family = 0; family < DT_FAMILY_COUNT; family++)
        for (size_t kind = 0; kind < DT_TALLY_KIND_COUNT; kind++)
            save_counters(store, run->id, family, kind, &tally->of[family][kind]);
    for (size_t i = 0; i < hits.count; i++)
        save_hit(store, run->id, &hits.at[i]);
    dt_sql_script(store, "COMMIT");
    return dt_sql_check(store, error);
}

static const char *kept_text(sqlite3_stmt *row, int column, struct dt_arena *arena) {
    const char *text = dt_sql_text(row, column);
    return dt_arena_text(arena, text, strlen(text));
}

bool dt_store_runs(struct dt_store *store, struct dt_run_records *runs, struct dt_arena *arena,
                   struct dt_error *error) {
    *runs = (struct dt_run_records){0};
    sqlite3_stmt *row = dt_sql_query(store, "SELECT * FROM runs ORDER BY started_at DESC, id", "");
    while (dt_sql_next(store, row))
        *DT_APPEND(arena, runs->at, runs->count) = (struct dt_run_record){
            .id = kept_text(row, 0, arena),
            .command = kept_text(row, 1, arena),
            .target = kept_text(row, 2, arena),
            .target_version = kept_text(row, 3, arena),
            .seed = kept_text(row, 4, arena),
            .options = kept_text(row, 5, arena),
            .backlog = kept_text(row, 6, arena),
            .started_at = sqlite3_column_int64(row, 7),
            .cases = sqlite3_column_int64(row, 8),
            .seconds = sqlite3_column_double(row, 9),
        };
    return dt_sql_check(store, error);
}

#define SUM_TALLIES(condition) \
    "SELECT family, kind, name, sum(count) FROM tallies WHERE " condition " GROUP BY 1, 2, 3"

static bool add_tallies(struct dt_store *store, const char *sql, const char *key,
                        struct dt_tally *tally, struct dt_error *error) {
    sqlite3_stmt *row = dt_sql_query(store, sql, "t", key);
    while (dt_sql_next(store, row)) {
        const struct dt_family *family = dt_family_named(dt_sql_text(row, 0), error);
        const size_t kind = dt_sql_choice(store, row, 1, dt_tally_kind_names);
        if (family != NULL)
            dt_tally_add(tally, family->id, (enum dt_tally_kind)kind, dt_sql_text(row, 2),
                         (uint64_t)sqlite3_column_int64(row, 3));
    }
    return dt_sql_check(store, error);
}

bool dt_store_tally(struct dt_store *store, const char *run_id, struct dt_tally *tally,
                    struct dt_error *error) {
    return add_tallies(store, SUM_TALLIES("?1 IS NULL OR run = ?1"), run_id, tally, error);
}

bool dt_store_target_tally(struct dt_store *store, const char *target, struct dt_tally *tally,
                           struct dt_error *error) {
    return add_tallies(store, SUM_TALLIES("run IN (SELECT id FROM runs WHERE target = ?)"), target,
                       tally, error);
}

/* A shard is a run that was not yet half done when the last one began. */
bool dt_store_last_start(struct dt_store *store, const char *target, const char *family,
                         int64_t *started_at, struct dt_error *error) {
    sqlite3_stmt *row = dt_sql_query(
        store,
        "WITH own AS (SELECT started_at, seconds FROM runs WHERE target = ? AND EXISTS"
        " (SELECT 1 FROM tallies WHERE run = id AND family = ?))"
        " SELECT coalesce(min(started_at), (SELECT max(started_at) FROM runs), 0) FROM own"
        " WHERE started_at + seconds * 1e6 / 2 >= (SELECT max(started_at) FROM own)",
        "tt", target, family);
    while (dt_sql_next(store, row))
        *started_at = sqlite3_column_int64(row, 0);
    return dt_sql_check(store, error);
}

bool dt_store_hits(struct dt_store *store, const char *run_id, struct dt_hits *hits,
                   struct dt_arena *arena, struct dt_error *error) {
    *hits = (struct dt_hits){0};
    sqlite3_stmt *row =
        dt_sql_query(store,
                     "SELECT finding, count, '' FROM hits WHERE run = ?1 UNION ALL"
                     " SELECT finding, count, bug FROM bug_hits JOIN bug_records ON id = bug"
                     " WHERE run = ?1",
                     "t", run_id);
    while (dt_sql_next(store, row)) {
        struct dt_hit *hit = DT_APPEND(arena, hits->at, hits->count);
        snprintf(hit->finding.text, sizeof hit->finding.text, "%s", dt_sql_text(row, 0));
        snprintf(hit->bug.text, sizeof hit->bug.text, "%s", dt_sql_text(row, 2));
        hit->count = (uint64_t)sqlite3_column_int64(row, 1);
    }
    return dt_sql_check(store, error);
}
