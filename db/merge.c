/* Merging is a union: counts are kept by run, and of two copies of a run the later holds more. */
#include "core/file.h"
#include "db/sql.h"

static const struct table {
    const char *name, *on_conflict;
} tables[] = {
    {"finding_records", dt_sql_join_findings},
    {"bug_records", dt_sql_join_bugs},
    {"places", dt_sql_join_places},
    {"bug_hits", " ON CONFLICT DO UPDATE SET count = max(old.count, excluded.count)"},
    {"hits", " ON CONFLICT DO UPDATE SET count = max(old.count, excluded.count)"},
    {"tallies", " ON CONFLICT DO UPDATE SET count = max(old.count, excluded.count)"},
    {"runs", " ON CONFLICT DO UPDATE SET options = excluded.options, backlog = excluded.backlog,"
             " cases = excluded.cases, seconds = excluded.seconds"
             " WHERE (excluded.cases, excluded.seconds) > (old.cases, old.seconds)"},
};

static sqlite3_stmt *prepare_insert(struct dt_store *store, const struct table *table,
                                    int column_count) {
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendf(text, "INSERT INTO %s AS old VALUES (?", table->name);
    for (int column = 1; column < column_count; column++)
        sqlite3_str_appendall(text, ", ?");
    sqlite3_str_appendf(text, ")%s", table->on_conflict);
    char *sql = sqlite3_str_finish(text);
    sqlite3_stmt *insert = dt_sql_query(store, sql, "");
    sqlite3_free(sql);
    return insert;
}

/* Rows pass through us, not through ATTACH, so that an older store is read as it is migrated. */
static void copy_table(struct dt_store *store, struct dt_store *other, const struct table *table) {
    char *sql = sqlite3_mprintf("SELECT * FROM %s", table->name);
    sqlite3_stmt *row = dt_sql_query(other, sql, "");
    sqlite3_free(sql);
    const int column_count = sqlite3_column_count(row);
    sqlite3_stmt *insert = row != NULL ? prepare_insert(store, table, column_count) : NULL;
    while (dt_sql_next(other, row)) {
        if (store->has_failed) continue;
        for (int column = 0; column < column_count; column++)
            sqlite3_bind_value(insert, column + 1, sqlite3_column_value(row, column));
        if (sqlite3_step(insert) != SQLITE_DONE) dt_sql_note_failure(store);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
}

static void pass_over(const struct dt_finding *finding, void *context) {
    (void)finding;
    (void)context;
}

/* The findings are read first, so that one that we cannot read does not spoil this store too. */
static bool merge_one(struct dt_store *store, const char *path, struct dt_error *error) {
    if (dt_is_same_file(store->path, path)) return true;
    struct dt_store *other = dt_store_open(path, DT_TO_READ, error);
    if (other == NULL) return false;
    dt_sql_script(other, "BEGIN");
    bool is_read = dt_store_each(other, NULL, pass_over, NULL, error);
    for (size_t i = 0; is_read && i < DT_COUNT(tables); i++) {
        copy_table(store, other, &tables[i]);
        is_read = dt_sql_check(other, error);
    }
    dt_store_close(other);
    return is_read;
}

bool dt_store_merge(struct dt_store *store, const char *const *paths, size_t count,
                    struct dt_error *error) {
    dt_sql_script(store, "PRAGMA cache_size = -65536; BEGIN IMMEDIATE");
    for (size_t i = 0; i < count && !store->has_failed; i++)
        if (!merge_one(store, paths[i], &store->failure)) store->has_failed = true;
    dt_sql_script(store, "COMMIT");
    return dt_sql_check(store, error);
}
