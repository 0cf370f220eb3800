/* SQLite, as the files of this folder use it. Values are always bound, never written into SQL. */
#ifndef DT_DB_SQL_H
#define DT_DB_SQL_H

#include "db/store.h"

#include <sqlite3.h>

/* After the first failure every call does nothing, so a caller checks once, by dt_sql_check. */
struct dt_store {
    sqlite3 *db;
    char *path;
    bool has_failed, lacks_locks;
    struct dt_error failure;
};

DT_PRINTF(2) void dt_sql_fail(struct dt_store *store, const char *format, ...);

/* Fails with the cause that SQLite gave last. */
void dt_sql_note_failure(struct dt_store *store);

/* Whether all went well since the last check. If not, it rolls back. */
bool dt_sql_check(struct dt_store *store, struct dt_error *error);

/* Statements with no parameter and no result. */
void dt_sql_script(struct dt_store *store, const char *sql);

/* `types` has a letter for each parameter: t for text or NULL, i for int64_t, d for double. */
sqlite3_stmt *dt_sql_query(struct dt_store *store, const char *sql, const char *types, ...);

/* True while there is a row. After the last, or a failure, the statement is released. */
bool dt_sql_next(struct dt_store *store, sqlite3_stmt *statement);
void dt_sql_finish(struct dt_store *store, sqlite3_stmt *statement);
int64_t dt_sql_number(struct dt_store *store, const char *sql);

/* "" for NULL. It lasts until the next row. */
const char *dt_sql_text(sqlite3_stmt *statement, int column);

/* The place of a column's text in `names`, which ends with NULL. Another text is a failure. */
size_t dt_sql_choice(struct dt_store *store, sqlite3_stmt *statement, int column,
                     const char *const *names);

int64_t dt_sql_now_microseconds(void);

/* The clauses that settle an INSERT of a finding, a bug or a place that is there already. */
extern const char dt_sql_join_findings[], dt_sql_join_bugs[], dt_sql_join_places[];

#endif
