/* What the readers' fuzz targets do with each case that they have read. */
#ifndef DT_FUZZ_LIBFUZZER_READERS_ENGINE_CHECK_H
#define DT_FUZZ_LIBFUZZER_READERS_ENGINE_CHECK_H

#include "core/case.h"
#include "core/json.h"
#include "fuzz/harness.h"
#include "lowering/engine/engine.h"

#include <stdlib.h>
#include <string.h>

static inline _Noreturn void dt_check_fails(const char *what, const char *detail,
                                            const char *text) {
    fprintf(stderr, "difftest: %s: %s\n%s\n", what, detail, text);
    abort();
}

/* Aborts unless the case reads back as it is written, and the engine passes it. */
static inline void dt_check_on_engine(const struct dt_case *any, struct dt_arena *arena) {
    struct dt_error error;
    const char *text = dt_json_in_arena(dt_case_write(any), arena);
    const struct dt_case *again = dt_case_parse(text, arena, &error);
    if (again == NULL) dt_check_fails("a written case cannot be read", error.text, text);
    const char *text_again = dt_json_in_arena(dt_case_write(again), arena);
    if (strcmp(text, text_again) != 0) dt_check_fails("a case changes when read", text_again, text);

    struct dt_harness harness = {dt_engine_open(&(struct dt_target_options){0}, NULL),
                                 {.fold_depth = DT_ENGINE_FOLD_DEPTH}};
    struct dt_attempt attempt;
    dt_attempt(&harness, any, &attempt, arena, &error);
    const struct dt_verdict *verdict = &attempt.trial.verdict;
    if (dt_is_finding(verdict->outcome))
        dt_check_fails(dt_outcome_names[verdict->outcome], verdict->detail, text);
    dt_target_close(harness.target);
}

#endif
