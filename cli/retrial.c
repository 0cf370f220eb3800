#include "cli/retrial.h"

#include "cli/stored.h"
#include "core/case.h"
#include "fuzz/bugs/evidence.h"
#include "fuzz/generator.h"

#include <string.h>

enum {
    TRIES_OF_A_FAILURE = 4,
    TRIES_OF_A_FIX = 8, /* a bug that shows one time in two passes them one time in 256 */
    TRIES_OF_A_FLAKY_FIX = 32,
};

/* `is_as_stored` turns false if --passes changes the case. */
static enum dt_exit try_case(struct dt_call *call, const struct dt_finding *bug, const char *text,
                             struct dt_attempt *attempt, bool *is_as_stored,
                             struct dt_arena *arena) {
    struct dt_case *any = dt_stored_case(call, bug, text, arena);
    if (any == NULL) return DT_EXIT_BAD_INPUT;
    char *pipeline = DT_GIVEN(call, PASSES) ? dt_case_pipeline(any) : NULL;
    if (pipeline != NULL && strcmp(pipeline, DT_GIVEN(call, PASSES)) != 0) {
        snprintf(pipeline, DT_MAX_PIPELINE_BYTES, "%s", DT_GIVEN(call, PASSES));
        *is_as_stored = false;
    }
    return dt_attempt_afresh(&call->harness, any, attempt, arena, &call->error)
               ? DT_EXIT_CLEAN
               : DT_EXIT_CANNOT_RUN;
}

static bool passes(const struct dt_attempt *attempt) {
    return dt_class_of(attempt->trial.verdict.outcome) == DT_CLASS_PASS;
}

/* Only answers that could change a state, or show a flaky bug, are worth asking for again. */
static size_t tries_for(const struct dt_call *call, const struct dt_finding *bug,
                        const struct dt_retrial *retrial) {
    const enum dt_outcome outcome = retrial->attempt.trial.verdict.outcome;
    if (!retrial->is_own || call->harness.target->is_built_in || bug->state == DT_STATE_IGNORED)
        return 1;
    if (passes(&retrial->attempt))
        return bug->state == DT_STATE_FIXED ? 1
               : bug->is_flaky              ? TRIES_OF_A_FLAKY_FIX
                                            : TRIES_OF_A_FIX;
    return outcome == bug->signature.outcome && outcome != DT_TIMEOUT && retrial->passes == 0
               ? TRIES_OF_A_FAILURE
               : 1;
}

static bool meets_other_accepted_bug(const struct dt_call *call, const struct dt_finding *bug,
                                     const struct dt_attempt *attempt) {
    const struct dt_entry *entry =
        dt_ledger_find(&call->recorder.ledger, dt_signature_id(&bug->signature));
    const struct dt_evidence evidence = dt_evidence_of(attempt);
    for (size_t i = 0; entry != NULL && bug->condition[0] != '\0' && i < entry->bugs.count; i++) {
        const struct dt_bug *other = entry->bugs.at[i];
        if (dt_is_accepted(other->state) && strcmp(other->text, bug->condition) != 0 &&
            dt_condition_holds(&other->condition, &evidence))
            return !dt_is_accepted(bug->state); /* two accepted ones must not excuse each other */
    }
    return false;
}

/* A fix that covers only the shrunk case is no fix, so the first case is tried too. */
static enum dt_exit try_first_case(struct dt_call *call, const struct dt_finding *bug,
                                   struct dt_retrial *retrial, struct dt_arena *arena) {
    struct dt_attempt first;
    const enum dt_exit status =
        try_case(call, bug, bug->first_case, &first, &retrial->is_own, arena);
    if (status == DT_EXIT_CLEAN && first.trial.verdict.outcome == bug->signature.outcome &&
        strcmp(first.trial.verdict.cause, bug->signature.cause) == 0 &&
        !meets_other_accepted_bug(call, bug, &first))
        *retrial = (struct dt_retrial){first, .tries = 1, .is_own = retrial->is_own};
    return status;
}

enum dt_exit dt_retry(struct dt_call *call, const struct dt_finding *bug, bool doubts_failure,
                      struct dt_retrial *retrial, struct dt_arena *arena) {
    enum dt_exit status = dt_open_target_for(call, bug);
    if (status != DT_EXIT_CLEAN) return status;
    *retrial = (struct dt_retrial){
        .is_own = strcmp(call->harness.target->name, bug->signature.target) == 0};
    do {
        struct dt_attempt attempt;
        status = try_case(call, bug, bug->shrunk_case, &attempt, &retrial->is_own, arena);
        if (status != DT_EXIT_CLEAN) return status;
        if (retrial->tries++ == 0 || !passes(&attempt)) retrial->attempt = attempt;
        retrial->passes += passes(&attempt);
    } while ((doubts_failure || passes(&retrial->attempt)) &&
             retrial->tries < tries_for(call, bug, retrial));
    const struct dt_generator *generator = dt_generators[retrial->attempt.trial.any->family->id];
    return retrial->is_own && passes(&retrial->attempt) && generator->name_cause == NULL
               ? try_first_case(call, bug, retrial, arena)
               : DT_EXIT_CLEAN;
}
