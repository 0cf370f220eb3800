#include "fuzz/harness.h"

#include "core/clock.h"

bool dt_attempt(const struct dt_harness *harness, const struct dt_case *any,
                struct dt_attempt *attempt, struct dt_arena *arena, struct dt_error *error) {
    struct dt_target *target = harness->target;
    if (!target->lower(target, &any, 1, &attempt->answer, arena, error)) return false;
    if (dt_stop_requested()) attempt->answer = dt_unsupported("stopped");
    attempt->trial = dt_judge(any, &attempt->answer, &harness->terms, arena);
    return true;
}
