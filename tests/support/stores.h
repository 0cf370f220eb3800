/* Looks into stores from outside, as a user with `sqlite3` would. */
#ifndef DT_TESTS_SUPPORT_STORES_H
#define DT_TESTS_SUPPORT_STORES_H

#include "tests/support/shell.h"

#define FRESH_TEST(test) cmocka_unit_test_setup(test, test_fresh_folder)

/* Part of a shell command that waits until another succeeds. */
#define AWAIT(command) "until " command "; do sleep 0.02; done; "

/* Rows are joined by blanks, and columns by |. The SQL holds no double quote. */
const char *test_query(const char *store, const char *sql);

/* Each finding with its count, and each tally summed over the runs. */
const char *test_counts(const char *store);

/* Skips the test if the shell command fails, or fails it where CI is set. */
void test_need(const char *command);

#endif
