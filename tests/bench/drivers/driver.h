/* What the benchmark's programs share. Each prints a JSON object a line. */
#ifndef DT_TESTS_BENCH_DRIVERS_DRIVER_H
#define DT_TESTS_BENCH_DRIVERS_DRIVER_H

#include "fuzz/harness.h"

#include <stdio.h>
#include <stdlib.h>

static inline void require(bool holds, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

static inline uint64_t number_in(const char *argument) {
    return strtoull(argument, NULL, 10);
}

static inline const struct dt_family *family_named(const char *name) {
    struct dt_error error;
    const struct dt_family *family = dt_family_named(name, &error);
    require(family != NULL, error.text);
    return family;
}

static inline struct dt_harness harness_for(const char *spec) {
    const struct dt_target_options options = {.spec = spec, .timeout_seconds = 60};
    struct dt_target *target = NULL;
    struct dt_error error;
    require(dt_target_open(&options, &target, &error) == DT_OPENED, error.text);
    return (struct dt_harness){.target = target, .terms.fold_depth = target->fold_depth};
}

static inline struct dt_attempt attempt_on(const struct dt_harness *harness,
                                           const struct dt_case *any, struct dt_arena *arena) {
    struct dt_attempt attempt;
    struct dt_error error;
    require(dt_attempt(harness, any, &attempt, arena, &error), error.text);
    return attempt;
}

#endif
