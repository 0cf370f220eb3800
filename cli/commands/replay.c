#include "cli/commands.h"
#include "cli/harness.h"
#include "cli/probe.h"
#include "cli/results.h"
#include "cli/retrial.h"
#include "cli/stored.h"
#include "fuzz/bugs/evidence.h"
#include "fuzz/crash.h"
#include "reports/summary.h"

#include <string.h>

/* One bug, tried again. */
struct outcome {
    const struct dt_finding *bug;
    struct dt_retrial retrial;
    struct dt_mark mark;
    bool is_accepted, is_now_refused, fails;
};

static struct dt_mark mark_after(const struct dt_finding *bug, const struct dt_retrial *retrial) {
    const struct dt_verdict *verdict = &retrial->attempt.trial.verdict;
    struct dt_mark mark = {bug->state, .is_flaky = bug->is_flaky};
    if (!retrial->is_own || bug->state == DT_STATE_IGNORED || verdict->waived != NULL) return mark;
    if (dt_class_of(verdict->outcome) == DT_CLASS_PASS) return (struct dt_mark){DT_STATE_FIXED};
    if (bug->state == DT_STATE_FIXED && verdict->outcome == bug->signature.outcome)
        mark.state = DT_STATE_REGRESSED;
    mark.is_flaky |= retrial->passes > 0;
    return mark;
}

/* By a mark, or by a line of the baseline that no fix has overtaken. */
static bool is_accepted(struct dt_call *call, const struct outcome *outcome) {
    const struct dt_finding *bug = outcome->bug;
    const struct dt_attempt *attempt = &outcome->retrial.attempt;
    const struct dt_entry *entry =
        dt_ledger_find(&call->recorder.ledger, dt_signature_id(&bug->signature));
    if (attempt->trial.verdict.outcome != bug->signature.outcome || entry == NULL ||
        bug->state == DT_STATE_FIXED)
        return false;
    if (entry->accepts_all) return true;
    const struct dt_evidence evidence = dt_evidence_of(attempt);
    const bool has_died = dt_has_died(&attempt->trial.verdict);
    for (size_t i = 0; i < entry->bugs.count; i++) {
        const struct dt_bug *known = entry->bugs.at[i];
        /* Its own case stands for a bug, unless the target now dies of something else. */
        const bool is_same = !has_died && strcmp(known->text, bug->condition) == 0;
        if (dt_is_accepted(known->state) &&
            (is_same || (bug->state != DT_STATE_REGRESSED &&
                         dt_condition_holds(&known->condition, &evidence))))
            return true;
    }
    return false;
}

static void weigh(struct dt_call *call, struct outcome *outcome) {
    const struct dt_finding *bug = outcome->bug;
    const enum dt_outcome verdict = outcome->retrial.attempt.trial.verdict.outcome;
    outcome->mark = mark_after(bug, &outcome->retrial);
    outcome->is_accepted = is_accepted(call, outcome);
    /* It is not marked: a target that refuses everything for one night has fixed nothing. */
    outcome->is_now_refused = outcome->retrial.is_own && verdict == DT_REFUSED_LEGAL &&
                              bug->signature.outcome != DT_REFUSED_LEGAL;
    const bool is_settled = outcome->is_accepted || (outcome->is_now_refused && !dt_is_open(bug));
    outcome->fails = !is_settled && dt_fails(call, verdict);
}

static const char *remark_on(const struct outcome *outcome, const struct dt_finding *finding,
                             enum dt_state state, struct dt_arena *arena) {
    const struct dt_retrial *retrial = &outcome->retrial;
    if (outcome->is_now_refused && outcome->bug->state == DT_STATE_FIXED)
        return "fixed by refusing the case";
    if (outcome->is_now_refused)
        return dt_arena_printf(
            arena,
            "no longer %s: the target now refuses the case, which is legal; "
            "`difftest mark %s fixed` accepts that",
            dt_outcome_names[finding->signature.outcome],
            dt_finding_id(finding->bugs.count > 1 ? outcome->bug : finding).text);
    const char *remark = state != finding->state
                             ? dt_arena_printf(arena, "now %s", dt_state_names[state])
                         : outcome->is_accepted ? "known"
                                                : NULL;
    if (!outcome->mark.is_flaky) return remark;
    return dt_arena_printf(arena, "%s%sflaky: failed %zu of %zu times", remark ? remark : "",
                           remark ? ", " : "", retrial->tries - retrial->passes, retrial->tries);
}

/* The one that speaks for its finding is the highest. */
static int gravity_of(const struct outcome *outcome) {
    const enum dt_outcome verdict = outcome->retrial.attempt.trial.verdict.outcome;
    if (outcome->fails) return 4;
    if (outcome->is_now_refused && outcome->bug->state != DT_STATE_FIXED) return 3;
    return dt_is_finding(verdict) ? 2 : verdict == DT_UNSUPPORTED;
}

static json_t *outcome_json(const struct outcome *outcome) {
    return json_pack("{ss ss ss}", "id", dt_finding_id(outcome->bug).text, "verdict",
                     dt_outcome_names[outcome->retrial.attempt.trial.verdict.outcome], "state",
                     dt_state_names[outcome->mark.state]);
}

static bool store_marks(struct dt_call *call, const struct outcome *outcomes, size_t count) {
    for (const struct outcome *outcome = outcomes; outcome < outcomes + count; outcome++)
        if ((outcome->mark.state != outcome->bug->state ||
             outcome->mark.is_flaky != outcome->bug->is_flaky) &&
            !dt_store_mark(call->recorder.store, outcome->bug, outcome->mark, false, &call->error))
            return false;
    return true;
}

static enum dt_exit tell(struct dt_call *call, const struct dt_finding *finding,
                         const struct outcome *outcomes, size_t count, struct dt_arena *arena) {
    const struct dt_id id = dt_finding_id(finding);
    struct dt_finding after = *finding;
    const bool is_marked =
        store_marks(call, outcomes, count) &&
        dt_store_find(call->recorder.store, id.text, &after, arena, &call->error);
    const struct outcome *gravest = outcomes;
    json_t *bugs = json_array();
    for (size_t i = 0; i < count; i++) {
        if (gravity_of(&outcomes[i]) > gravity_of(gravest)) gravest = &outcomes[i];
        json_array_append_new(bugs, outcome_json(&outcomes[i]));
    }
    const struct dt_result result = {
        .place = id.text,
        .attempt = &gravest->retrial.attempt,
        .note = finding->note,
        .remark = remark_on(gravest, finding, after.state, arena),
        .fails = gravest->fails,
        .more = json_pack("{ss ss sb sb so}", "id", id.text, "state", dt_state_names[after.state],
                          "flaky", gravest->mark.is_flaky, "now_refused", gravest->is_now_refused,
                          "bugs", bugs),
    };
    dt_put_result(call, &result);
    dt_tally_trial(&call->recorder.tally, &gravest->retrial.attempt.trial);
    if (!is_marked) return DT_EXIT_BAD_INPUT;
    return result.fails ? DT_EXIT_FINDINGS : DT_EXIT_CLEAN;
}

static enum dt_exit replay(struct dt_call *call, const struct dt_finding *finding,
                           struct dt_arena *arena) {
    const size_t count = dt_bug_count(finding);
    struct outcome *outcomes = DT_NEW(arena, struct outcome, count);
    for (size_t i = 0; i < count; i++) {
        outcomes[i].bug = dt_bug_at(finding, i);
        const enum dt_exit status =
            dt_retry(call, outcomes[i].bug, i == 0, &outcomes[i].retrial, arena);
        if (status != DT_EXIT_CLEAN) return status;
        weigh(call, &outcomes[i]);
    }
    return tell(call, finding, outcomes, count, arena);
}

enum dt_exit dt_replay_command(struct dt_call *call) {
    if (DT_GIVEN(call, FOR) || DT_GIVEN(call, INPUT)) return dt_probe(call);
    struct dt_findings findings;
    if (!dt_open_store(call, DT_TO_CHANGE) || !dt_named_findings(call, &findings) ||
        !dt_read_baseline(call) ||
        !dt_ledger_load(&call->recorder.ledger, NULL, call->recorder.store, &call->baseline,
                        &call->error))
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
