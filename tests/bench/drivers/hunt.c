/* For each seed, the cases that a campaign tries up to its first finding; 0 if it has none. */
#include "fuzz/generator.h"
#include "fuzz/shrink/shrink.h"
#include "fuzz/shrink/weight.h"
#include "tests/bench/drivers/driver.h"

#include <string.h>

struct hunt {
    struct dt_harness harness;
    const struct dt_family *family;
    uint64_t most_cases;
    bool is_uniform, shrinks;
};

static void try_seed(const struct hunt *hunt, uint64_t seed, struct dt_arena *arena) {
    for (uint64_t number = 0; number < hunt->most_cases; number++) {
        dt_arena_reset(arena);
        struct dt_choices choices = dt_choices_seeded(seed, number);
        choices.is_uniform = hunt->is_uniform;
        const struct dt_case *any =
            dt_generate(hunt->family, &choices, &hunt->harness.target->scope, arena);
        if (any == NULL) continue;
        struct dt_attempt attempt = attempt_on(&hunt->harness, any, arena);
        if (!dt_is_finding(attempt.trial.verdict.outcome)) continue;
        if (hunt->shrinks) attempt = dt_shrink(&hunt->harness, &attempt);
        printf("{\"cases\":%" PRIu64 ",\"weight\":%" PRIu64 "}\n", number + 1,
               dt_case_weight(attempt.trial.any));
        return;
    }
    puts("{\"cases\":0}");
}

int main(int count, char **arguments) {
    require(count == 6, "usage: bench_hunt TARGET FAMILY SEEDS CASES find|uniform|shrink");
    const struct hunt hunt = {.harness = harness_for(arguments[1]),
                              .family = family_named(arguments[2]),
                              .most_cases = number_in(arguments[4]),
                              .is_uniform = strcmp(arguments[5], "uniform") == 0,
                              .shrinks = strcmp(arguments[5], "shrink") == 0};
    struct dt_arena arena = {0};
    for (uint64_t seed = 1; seed <= number_in(arguments[3]); seed++)
        try_seed(&hunt, seed, &arena);
    dt_arena_free(&arena);
    dt_target_close(hunt.harness.target);
    return 0;
}
