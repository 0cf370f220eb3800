/* Runs commands as a user would. */
#ifndef DT_TESTS_SUPPORT_SHELL_H
#define DT_TESTS_SUPPORT_SHELL_H

#include "tests/support/support.h"

struct test_result {
    int status;
    const char *output, *errors;
};

/* Runs a shell command in the test program's scratch folder, with the built `difftest` in PATH and
 * $SOURCE naming the checkout. The test fails if it does not exit by itself. */
DT_PRINTF(1) struct test_result test_shell(const char *format, ...);

/* The same, failing the test on any other exit status. Returns standard output. */
DT_PRINTF(2) const char *test_expect(int status, const char *format, ...);

/* Writes a file in the scratch folder. */
void test_write(const char *name, const char *text);

/* A cmocka set-up that empties the scratch folder. */
int test_fresh_folder(void **state);

/* The lines of JSON in `text`, as an array; and the last of them. */
json_t *test_json_lines(const char *text);
json_t *test_last_json(const char *text);

#endif
