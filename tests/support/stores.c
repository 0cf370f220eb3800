#include "tests/support/stores.h"

#include <string.h>

const char *test_query(const char *store, const char *sql) {
    const char *rows = test_expect(0, "sqlite3 -newline ' ' %s \"%s\"", store, sql);
    return dt_arena_text(test_arena(), rows, strlen(rows) - (rows[0] != '\0'));
}

const char *test_counts(const char *store) {
    return test_query(store, "SELECT id, count FROM findings ORDER BY id;"
                             "SELECT family, kind, name, sum(count) FROM tallies GROUP BY 1, 2, 3");
}
