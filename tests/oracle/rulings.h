/* Tables of cases and answers, each with the verdict that it must get. */
#ifndef DT_TESTS_ORACLE_RULINGS_H
#define DT_TESTS_ORACLE_RULINGS_H

#include "tests/support/support.h"

#include <string.h>

#define REFUSAL "{'refused':'no'}"
#define PROGRAM_OF(keys) "{'program':{" keys "}}"

struct ruling {
    const char *keys;    /* of the case, without its family */
    const char *answer;  /* JSON */
    const char *verdict; /* the outcome, then a space and the cause if there is one */
};

static inline struct dt_trial judge_keys(const char *family, const char *keys, const char *answer) {
    return test_judge(test_case_json(family, keys), answer);
}

static inline void check_ruling(const char *family, struct ruling ruling) {
    const struct dt_verdict verdict = judge_keys(family, ruling.keys, ruling.answer).verdict;
    const char *got = dt_arena_printf(test_arena(), "%s%s%s", dt_outcome_names[verdict.outcome],
                                      *verdict.cause ? " " : "", verdict.cause);
    if (strcmp(got, ruling.verdict) != 0)
        fail_msg("%s -> %s: wanted %s, got %s: %s", ruling.keys, ruling.answer, ruling.verdict, got,
                 verdict.detail);
}

#define CHECK_RULINGS(family, rulings)                   \
    for (size_t row = 0; row < DT_COUNT(rulings); row++) \
    check_ruling(family, (rulings)[row])

#define LEGAL "refused-legal refused"
#define MAY_REFUSE "refused may-refuse"
#define NOT_JUDGED "unsupported a dynamic value is outside the device's limits"

#endif
