/* Looks into stores from outside, as a user with `sqlite3` would. */
#ifndef DT_TESTS_SUPPORT_STORES_H
#define DT_TESTS_SUPPORT_STORES_H

#include "tests/support/shell.h"

/* Rows are joined by blanks, and columns by |. The SQL holds no double quote. */
const char *test_query(const char *store, const char *sql);

/* Each finding with its count, and each tally summed over the runs. */
const char *test_counts(const char *store);

#endif
