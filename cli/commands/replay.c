#include "cli/commands.h"
#include "cli/harness.h"
#include "cli/probe.h"
#include "cli/results.h"
#include "cli/stored.h"
#include "core/case.h"
#include "fuzz/generator.h"
#include "reports/summary.h"

#include <string.h>

static bool is_in_baseline(const struct dt_call *call, struct dt_id id) {
    for (size_t i = 0; i < call->baseline.count; i++)
        if (strcmp(dt_signature_id(&call->baseline.at[i]).text, id.text) == 0) return true;
    return false;
}

/* `is_as_stored` turns false if --passes changes the case. */
static enum dt_exit try_case(struct dt_call *call, const struct dt_finding *finding,
                             const char *text, struct dt_attempt *attempt, bool *is_as_stored,
                             struct dt_arena *arena) {
    struct dt_case *any = dt_stored_case(call, finding, text, arena);
    if (any == NULL) return DT_EXIT_BAD_INPUT;
    char *pipeline = DT_GIVEN(call, PASSES) ? dt_case_pipeline(any) : NULL;
    if (pipeline != NULL && strcmp(pipeline, DT_GIVEN(call, PASSES)) != 0) {
        snprintf(pipeline, DT_MAX_PIPELINE_BYTES, "%s", DT_GIVEN(call, PASSES));
        *is_as_stored = false;
    }
    return dt_attempt(&call->harness, any, attempt, arena, &call->error) ? DT_EXIT_CLEAN
                                                                         : DT_EXIT_CANNOT_RUN;
}

/* A fix that covers only the shrunk case is no fix, so the first case is tried too. */
static enum dt_exit try_finding(struct dt_call *call, const struct dt_finding *finding,
                                struct dt_attempt *attempt, bool *is_own, struct dt_arena *arena) {
    enum dt_exit status = dt_open_target_for(call, finding);
    if (status != DT_EXIT_CLEAN) return status;
    *is_own = strcmp(call->harness.target->name, finding->signature.target) == 0;
    status = try_case(call, finding, finding->shrunk_case, attempt, is_own, arena);
    if (status != DT_EXIT_CLEAN || !*is_own ||
        dt_class_of(attempt->trial.verdict.outcome) != DT_CLASS_PASS ||
        dt_generators[attempt->trial.any->family->id]->name_cause != NULL)
        return status;
    struct dt_attempt first;
    status = try_case(call, finding, finding->first_case, &first, is_own, arena);
    if (status == DT_EXIT_CLEAN && first.trial.verdict.outcome == finding->signature.outcome &&
        strcmp(first.trial.verdict.cause, finding->signature.cause) == 0)
        *attempt = first;
    return status;
}

static enum dt_state state_after(const struct dt_finding *finding,
                                 const struct dt_verdict *verdict) {
    if (finding->state == DT_STATE_IGNORED || verdict->waived != NULL) return finding->state;
    if (dt_class_of(verdict->outcome) == DT_CLASS_PASS) return DT_STATE_FIXED;
    const bool is_back =
        finding->state == DT_STATE_FIXED && verdict->outcome == finding->signature.outcome;
    return is_back ? DT_STATE_REGRESSED : finding->state;
}

static enum dt_exit replay(struct dt_call *call, const struct dt_finding *finding,
                           struct dt_arena *arena) {
    struct dt_attempt attempt;
    bool is_own = false;
    const enum dt_exit status = try_finding(call, finding, &attempt, &is_own, arena);
    if (status != DT_EXIT_CLEAN) return status;
    const struct dt_id id = dt_signature_id(&finding->signature);
    const struct dt_verdict *verdict = &attempt.trial.verdict;
    const enum dt_state state = is_own ? state_after(finding, verdict) : finding->state;
    const bool is_accepted = verdict->outcome == finding->signature.outcome &&
                             (dt_is_accepted(state) || is_in_baseline(call, id));
    const bool is_marked = state == finding->state ||
                           dt_store_mark(call->recorder.store, id, state, NULL, &call->error);
    const struct dt_result result = {
        .place = id.text,
        .attempt = &attempt,
        .note = finding->note,
        .remark = state != finding->state ? dt_arena_printf(arena, "now %s", dt_state_names[state])
                  : is_accepted           ? "known"
                                          : NULL,
        .fails = !is_accepted && dt_fails(call, verdict->outcome),
        .more = json_pack("{ss ss}", "id", id.text, "state", dt_state_names[state]),
    };
    dt_put_result(call, &result);
    dt_tally_trial(&call->recorder.tally, &attempt.trial);
    if (!is_marked) return DT_EXIT_BAD_INPUT;
    return result.fails ? DT_EXIT_FINDINGS : DT_EXIT_CLEAN;
}

enum dt_exit dt_replay_command(struct dt_call *call) {
    if (DT_GIVEN(call, FOR) || DT_GIVEN(call, INPUT)) return dt_probe(call);
    struct dt_findings findings;
    if (!dt_open_store(call, DT_TO_CHANGE) || !dt_named_findings(call, &findings))
        return DT_EXIT_BAD_INPUT;
    enum dt_exit worst = DT_GIVEN(call, TARGET) ? dt_open_given_target(call) : DT_EXIT_CLEAN;
    if (worst != DT_EXIT_CLEAN) return worst;
    struct dt_arena arena = {0};
    for (size_t i = 0; i < findings.count; i++) {
        dt_arena_reset(&arena);
        const enum dt_exit status = replay(call, &findings.at[i], &arena);
        if (status > DT_EXIT_FINDINGS) dt_complain(call);
        worst = DT_MAX(worst, status);
        if (status == DT_EXIT_CANNOT_RUN && DT_GIVEN(call, TARGET)) break;
    }
    dt_arena_free(&arena);
    const struct dt_totals totals = dt_tally_totals(&call->recorder.tally, DT_FAMILY_COUNT);
    if (!DT_GIVEN(call, JSON) && (totals.cases > 0 || findings.count == 0))
        dt_put_totals(stdout, &call->recorder.tally);
    if (!dt_write_junit(call)) return DT_EXIT_BAD_INPUT;
    if (worst != DT_EXIT_CLEAN || totals.judged > 0 || findings.count == 0) return worst;
    dt_error_set(&call->error, "no case was judged: all were unsupported");
    return DT_EXIT_CANNOT_RUN;
}
