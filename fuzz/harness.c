#include "fuzz/harness.h"

#include "core/clock.h"
#include "oracle/loads/loads.h"

bool dt_ask_target(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                   struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    if (!target->lower(target, cases, count, answers, arena, error)) return false;
    for (size_t i = 0; i < count && !dt_stop_requested(); i++)
        answers[i] = dt_answer_as_program(cases[i], answers[i], arena);
    return true;
}

bool dt_attempt(const struct dt_harness *harness, const struct dt_case *any,
                struct dt_attempt *attempt, struct dt_arena *arena, struct dt_error *error) {
    struct dt_target *target = harness->target;
    if (!dt_ask_target(target, &any, 1, &attempt->answer, arena, error)) return false;
    static const struct dt_terms no_promise;
    const bool was_stopped = dt_stop_requested();
    if (was_stopped) attempt->answer = dt_unsupported("stopped");
    attempt->trial =
        dt_judge(any, &attempt->answer, was_stopped ? &no_promise : &harness->terms, arena);
    return true;
}

bool dt_attempt_afresh(const struct dt_harness *harness, const struct dt_case *any,
                       struct dt_attempt *attempt, struct dt_arena *arena, struct dt_error *error) {
    struct dt_target *target = harness->target;
    if (target->refresh != NULL)
        target->refresh(target);
    else if (target->restart != NULL)
        target->restart(target);
    return dt_attempt(harness, any, attempt, arena, error);
}
