/* The lowering that a guided fuzzer is linked with: built_in.c or linked.c. */
#ifndef DT_FUZZ_LIBFUZZER_SUBJECT_H
#define DT_FUZZ_LIBFUZZER_SUBJECT_H

#include "lowering/target.h"

/* The family to fuzz unless --family names one, or "". difftest_add_fuzzer defines it too. */
extern const char *difftest_family;

/* `options->spec` is what --target gave, or NULL. NULL on failure. */
struct dt_target *dt_subject_open(const struct dt_target_options *options, struct dt_error *error);

#endif
