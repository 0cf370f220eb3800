/* For the tests that need the fuzz targets. */
#ifndef DT_TESTS_LIBFUZZER_FUZZERS_H
#define DT_TESTS_LIBFUZZER_FUZZERS_H

#include "tests/support/shell.h"

/* Empties the scratch folder. Without fuzz targets it skips the test, or fails it where CI is set.
 */
static inline void test_needs_fuzzers(void **state) {
    assert_int_equal(test_fresh_folder(state), 0);
    test_need("test -x '" DT_BUILD_FOLDER "/difftest-fuzz-tdm'");
}

#endif
