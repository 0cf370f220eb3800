/* Where findings were met in the user's files, into and out of the store. */
#include "db/sql.h"

#include <string.h>

#define JOIN                                                                   \
    " ON CONFLICT DO UPDATE SET file = excluded.file, line = excluded.line,"   \
    " run_started_at = excluded.run_started_at, is_open = excluded.is_open"    \
    " WHERE (excluded.run_started_at, excluded.is_open, old.file, old.line) >" \
    " (old.run_started_at, old.is_open, excluded.file, excluded.line)"

const char dt_sql_join_places[] = JOIN;

bool dt_store_put_place(struct dt_store *store, struct dt_id finding, struct dt_file_place place,
                        const struct dt_run_record *run, bool is_open, struct dt_error *error) {
    dt_sql_finish(store,
                  dt_sql_query(store, "INSERT INTO places AS old VALUES (?, ?, ?, ?, ?)" JOIN,
                               "ttiii", finding.text, place.file, place.line, run->started_at,
                               (int64_t)is_open));
    return dt_sql_check(store, error);
}

bool dt_store_place(struct dt_store *store, struct dt_id finding, struct dt_file_place *place,
                    struct dt_arena *arena, struct dt_error *error) {
    *place = (struct dt_file_place){0};
    sqlite3_stmt *row =
        dt_sql_query(store, "SELECT file, line FROM places WHERE finding = ?", "t", finding.text);
    while (dt_sql_next(store, row)) {
        const char *file = dt_sql_text(row, 0);
        *place = (struct dt_file_place){dt_arena_text(arena, file, strlen(file)),
                                        sqlite3_column_int64(row, 1)};
    }
    return dt_sql_check(store, error);
}
