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
#define FRESH_TEST(test) cmocka_unit_test_setup(test, test_fresh_folder)

/* Part of a shell command that waits until another succeeds. */
#define AWAIT(command) "until " command "; do sleep 0.02; done; "

/* Skips the test if the shell command fails, or fails it where CI is set. */
void test_need(const char *command);

/* The Python that has the pinned Triton, as `make test` installs it. Skips as test_need does.
 * Shell commands have it as $TRITON_PYTHON. */
const char *test_triton_python(void);

/* The lines of JSON in `text`, as an array; and the last of them. */
json_t *test_json_lines(const char *text);
json_t *test_last_json(const char *text);

/* What an object has under a key; the test fails if that is missing or of another type. */
const char *test_text(const json_t *object, const char *key);
json_int_t test_number(const json_t *object, const char *key);

#endif
