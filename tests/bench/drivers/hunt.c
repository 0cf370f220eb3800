/* For each seed, the cases that a campaign tries up to its first finding; 0 if it has none.
 * `digest` judges nothing, and gives one number for all the answers. */
#include "core/json.h"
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

static const struct dt_case *case_at(const struct hunt *hunt, uint64_t seed, uint64_t number,
                                     struct dt_arena *arena) {
    dt_arena_reset(arena);
    struct dt_choices choices = dt_choices_seeded(seed, number);
    choices.is_uniform = hunt->is_uniform;
    return dt_generate(hunt->family, &choices, &hunt->harness.target->scope, arena);
}

/* The reason for a refusal is left out: a case may break several rules. Each answer must read back,
 * as it must from `exec:difftest lower -`. */
static void digest_seed(const struct hunt *hunt, uint64_t seed, struct dt_arena *arena) {
    struct dt_target *target = hunt->harness.target;
    uint64_t digest = 0;
    for (uint64_t number = 0; number < hunt->most_cases; number++) {
        const struct dt_case *any = case_at(hunt, seed, number, arena);
        struct dt_answer answer;
        struct dt_error error;
        require(target->lower(target, &any, 1, &answer, arena, &error), error.text);
        const enum dt_answer_kind kind = answer.kind;
        answer.text = "refused";
        const char *text = dt_json_in_arena(dt_answer_write(any->family, &answer), arena);
        answer = dt_answer_parse(any->family, text, strlen(text), arena);
        require(answer.kind == kind, answer.text);
        for (; *text != '\0'; text++)
            digest = digest * DT_PCG_MULTIPLIER + (uint8_t)*text;
    }
    printf("{\"digest\":\"%" PRIx64 "\"}\n", digest);
}

static void try_seed(const struct hunt *hunt, uint64_t seed, struct dt_arena *arena) {
    for (uint64_t number = 0; number < hunt->most_cases; number++) {
        const struct dt_case *any = case_at(hunt, seed, number, arena);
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
    require(count == 6, "usage: bench_hunt TARGET FAMILY SEEDS CASES find|uniform|shrink|digest");
    const struct hunt hunt = {.harness = harness_for(arguments[1]),
                              .family = family_named(arguments[2]),
                              .most_cases = number_in(arguments[4]),
                              .is_uniform = strcmp(arguments[5], "uniform") == 0,
                              .shrinks = strcmp(arguments[5], "shrink") == 0};
    require(hunt.harness.target->scope.of[hunt.family->id].included, "the family is out of scope");
    struct dt_arena arena = {0};
    for (uint64_t seed = 1; seed <= number_in(arguments[3]); seed++)
        (strcmp(arguments[5], "digest") == 0 ? digest_seed : try_seed)(&hunt, seed, &arena);
    dt_arena_free(&arena);
    dt_target_close(hunt.harness.target);
    return 0;
}
