/* The engine and its faults as the subject. It is compiled once a family. */
#include "fuzz/libfuzzer/subject.h"

const char *difftest_family = DT_FUZZED_FAMILY;

struct dt_target *dt_subject_open(const struct dt_target_options *options, struct dt_error *error) {
    struct dt_target_options chosen = *options;
    if (chosen.spec == NULL) chosen.spec = "engine";
    struct dt_target *target = NULL;
    if (dt_target_open(&chosen, &target, error) != DT_OPENED) return NULL;
    if (target->is_built_in) return target;
    dt_target_close(target);
    dt_error_set(error, "--target: coverage can guide only engine or fault:ID");
    return NULL;
}
