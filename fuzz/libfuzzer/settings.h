/* A guided fuzzer's own options. They start with two dashes, so libFuzzer passes over them. */
#ifndef DT_FUZZ_LIBFUZZER_SETTINGS_H
#define DT_FUZZ_LIBFUZZER_SETTINGS_H

#include "db/baseline.h"
#include "fuzz/harness.h"

struct dt_settings {
    const struct dt_family *family;
    struct dt_harness harness;
    struct dt_baseline baseline;
    const char *store_path; /* NULL to keep nothing */
    uint64_t cases;
    double seconds;
    bool keeps_going;
    bool is_driven; /* by `difftest fuzz --guided`, which gets messages on standard output */
    bool serves;
    struct dt_arena arena;
};

/* Opens the subject too. Ends the process on --help or bad usage. */
void dt_settings_read(struct dt_settings *settings, int count, char **words);

/* Prints the error and exits with status 2. */
_Noreturn void dt_stop_fuzzer(const struct dt_error *error);

#endif
