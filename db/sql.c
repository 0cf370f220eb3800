#include "db/sql.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

void dt_sql_fail(struct dt_store *store, const char *format, ...) {
    if (store->has_failed) return;
    store->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(store->failure.text, sizeof store->failure.text, format, arguments);
    va_end(arguments);
    dt_error_prefix(&store->failure, "%s", store->path);
}

void dt_sql_note_failure(struct dt_store *store) {
    const int last = errno, kept = sqlite3_system_errno(store->db); /* a COMMIT keeps none */
    const int detail = sqlite3_extended_errcode(store->db);
    if (store->lacks_locks || detail == SQLITE_IOERR_LOCK || detail == SQLITE_IOERR_RDLOCK)
        dt_sql_fail(store, "its file system gives no locks; keep the store on a local disk");
    switch (sqlite3_errcode(store->db)) {
    case SQLITE_NOTADB: dt_sql_fail(store, "is not a difftest store: not an SQLite file"); break;
    case SQLITE_CORRUPT: dt_sql_fail(store, "the store is damaged or truncated"); break;
    case SQLITE_READONLY: dt_sql_fail(store, "the store or its folder is read-only"); break;
    case SQLITE_BUSY: dt_sql_fail(store, "another program has kept the store locked"); break;
    case SQLITE_FULL: dt_sql_fail(store, "cannot be written: the disk is full"); break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        dt_sql_fail(store, "%s: %s", sqlite3_errmsg(store->db), strerror(kept != 0 ? kept : last));
        break;
    default: dt_sql_fail(store, "%s", sqlite3_errmsg(store->db));
    }
}

bool dt_sql_check(struct dt_store *store, struct dt_error *error) {
    if (!store->has_failed) return true;
    store->has_failed = false;
    *error = store->failure;
    if (store->db != NULL && !sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

void dt_sql_script(struct dt_store *store, const char *sql) {
    if (!store->has_failed && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        dt_sql_note_failure(store);
}

sqlite3_stmt *dt_sql_query(struct dt_store *store, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = NULL;
    if (store->has_failed) return NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK) {
        dt_sql_note_failure(store);
        return NULL;
    }
    va_list values;
    va_start(values, types);
    for (int i = 0; types[i] != '\0'; i++) {
        if (types[i] == 'i') sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
        if (types[i] == 'd') sqlite3_bind_double(statement, i + 1, va_arg(values, double));
        if (types[i] == 't')
            sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, SQLITE_STATIC);
    }
    va_end(values);
    return statement;
}

bool dt_sql_next(struct dt_store *store, sqlite3_stmt *statement) {
    const int result = store->has_failed ? SQLITE_DONE : sqlite3_step(statement);
    if (result == SQLITE_ROW) return true;
    if (result != SQLITE_DONE) dt_sql_note_failure(store);
    sqlite3_finalize(statement);
    return false;
}

void dt_sql_finish(struct dt_store *store, sqlite3_stmt *statement) {
    while (dt_sql_next(store, statement))
        continue;
}

int64_t dt_sql_number(struct dt_store *store, const char *sql) {
    int64_t number = 0;
    for (sqlite3_stmt *row = dt_sql_query(store, sql, ""); dt_sql_next(store, row);)
        number = sqlite3_column_int64(row, 0);
    return number;
}

const char *dt_sql_text(sqlite3_stmt *statement, int column) {
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text != NULL ? (const char *)text : "";
}

size_t dt_sql_choice(struct dt_store *store, sqlite3_stmt *statement, int column,
                     const char *const *names) {
    const char *text = dt_sql_text(statement, column);
    for (size_t i = 0; names[i] != NULL; i++)
        if (strcmp(names[i], text) == 0) return i;
    dt_sql_fail(store, "holds an unknown %s, \"%.40s\"", sqlite3_column_name(statement, column),
                text);
    return 0;
}

int64_t dt_sql_now_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
