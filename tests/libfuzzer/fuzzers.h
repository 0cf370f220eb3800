/* For the tests that need the fuzz targets. */
#ifndef DT_TESTS_LIBFUZZER_FUZZERS_H
#define DT_TESTS_LIBFUZZER_FUZZERS_H

#include "tests/support/shell.h"

#include <stdlib.h>
#include <unistd.h>

/* Empties the scratch folder. Without fuzz targets it skips the test, or fails it where CI is set.
 */
static inline void test_needs_fuzzers(void **state) {
    assert_int_equal(test_fresh_folder(state), 0);
    if (access(DT_BUILD_FOLDER "/difftest-fuzz-tdm", X_OK) == 0) return;
    if (getenv("CI") != NULL) fail_msg("the target `fuzzers` was not built");
    skip();
}

static inline json_int_t test_number(const json_t *json, const char *key) {
    assert_true(json_is_integer(json_object_get(json, key)));
    return json_integer_value(json_object_get(json, key));
}

#endif
