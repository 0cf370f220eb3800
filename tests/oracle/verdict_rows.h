/* Tables of a case, an answer and the verdict that it must get. */
#ifndef DT_TESTS_ORACLE_VERDICT_ROWS_H
#define DT_TESTS_ORACLE_VERDICT_ROWS_H

#include "tests/support/support.h"

#include <string.h>

/* `keys` and `program` are JSON objects without their braces; no program stands for a refusal. */
struct row {
    const char *keys, *program;
    const char *verdict; /* "agree", or with the cause: "refused: L8" */
};

static inline void check_rows(const char *family, const struct row *rows, size_t count) {
    struct dt_arena *arena = test_arena();
    for (const struct row *row = rows; row < rows + count; row++) {
        const char *asked = dt_arena_printf(arena, "{'family':'%s',%s}", family, row->keys);
        const char *answer = row->program ? dt_arena_printf(arena, "{'program':{%s}}", row->program)
                                          : "{'refused':'no'}";
        const struct dt_verdict verdict = test_judge(asked, answer).verdict;
        const char *got = dt_arena_printf(arena, "%s%s%s", dt_outcome_names[verdict.outcome],
                                          verdict.cause[0] ? ": " : "", verdict.cause);
        if (strcmp(got, row->verdict) != 0)
            fail_msg("%s -> %s: got %s, not %s (%s)", asked, answer, got, row->verdict,
                     verdict.detail);
    }
}

#define CHECK_ROWS(family, rows) check_rows(family, rows, DT_COUNT(rows))

#endif
