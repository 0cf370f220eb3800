#include "fuzz/triage.h"

#include "core/case.h"
#include "core/clock.h"
#include "core/json.h"
#include "fuzz/generator.h"
#include "fuzz/shrink/shrink.h"
#include "fuzz/shrink/weight.h"

#include <string.h>

static const struct dt_generator *generator_of(const struct dt_attempt *attempt) {
    return dt_generators[attempt->trial.any->family->id];
}

static struct dt_signature signature_of(const struct dt_harness *harness,
                                        const struct dt_attempt *attempt) {
    const struct dt_trial *trial = &attempt->trial;
    const struct dt_generator *generator = generator_of(attempt);
    return (struct dt_signature){
        trial->any->family->name, harness->target->name, trial->verdict.outcome,
        dt_is_named_by_shrinking(trial) ? generator->name_cause(trial, &attempt->answer)
                                        : trial->verdict.cause};
}

struct dt_finding dt_finding_of(const struct dt_harness *harness, const struct dt_attempt *attempt,
                                const struct dt_origin *origin) {
    const struct dt_trial *trial = &attempt->trial;
    const char *text = dt_json_in_arena(dt_case_write(trial->any), trial->arena);
    return (struct dt_finding){
        .signature = signature_of(harness, attempt),
        .target_spec = harness->target->options.spec,
        .target_version = harness->target->version,
        .waived = harness->waived != NULL ? harness->waived : "",
        .fold_depth = harness->terms.fold_depth,
        .shrunk_case = text,
        .answer =
            dt_json_in_arena(dt_answer_write(trial->any->family, &attempt->answer), trial->arena),
        .detail = trial->verdict.detail,
        .rule = trial->verdict.rule != NULL ? trial->verdict.rule->id : "",
        .weight = (int64_t)dt_case_weight(trial->any),
        .first_case = text,
        .note = origin->note,
        .seed = origin->seed,
        .case_number = origin->case_number,
        .condition = "",
        .state_note = "",
        .report = "",
    };
}

static bool diverges(const struct dt_attempt *attempt) {
    return dt_is_finding(attempt->trial.verdict.outcome);
}

static bool is_alike(const struct dt_attempt *a, const struct dt_attempt *b) {
    const struct dt_verdict *x = &a->trial.verdict, *y = &b->trial.verdict;
    return x->outcome == y->outcome && strcmp(x->cause, y->cause) == 0;
}

/* A case can fail through no fault of its own: by its batch, or by a target's earlier state.
 * Returns whether it fails as before. */
static bool confirm(const struct dt_triage *triage, struct dt_attempt *attempt) {
    const struct dt_target *target = triage->harness->target;
    const struct dt_attempt first = *attempt;
    struct dt_attempt alone;
    struct dt_error error;
    if (target->is_built_in || target->is_recorded ||
        !dt_attempt_afresh(triage->harness, first.trial.any, &alone, first.trial.arena, &error) ||
        dt_stop_requested())
        return true;
    if (!diverges(&alone))
        dt_tally_add(triage->tally, first.trial.any->family->id, DT_TALLY_UNCONFIRMED,
                     dt_outcome_names[first.trial.verdict.outcome], 1);
    *attempt = alone;
    return is_alike(&alone, &first);
}

struct watch {
    const struct dt_triage *triage;
    struct dt_match *match;
};

static bool is_familiar(const struct dt_attempt *smaller, void *context) {
    const struct watch *watch = context;
    return dt_is_named_by_shrinking(&smaller->trial) &&
           (dt_recognise(watch->triage->ledger, watch->triage->harness, smaller, false,
                         watch->match) == DT_ONLY_COUNT ||
            watch->match->is_sample);
}

/* False if the look-alike has a stored cause after all, which `match` then holds. */
static bool shrink_sample(const struct dt_triage *triage, struct dt_attempt *attempt,
                          struct dt_match *match) {
    if (generator_of(attempt)->telling_weight > 0) {
        *attempt = dt_shrink_coarsely(triage->harness, attempt);
        const struct dt_signature signature = signature_of(triage->harness, attempt);
        struct dt_entry *entry = dt_ledger_find(triage->ledger, dt_signature_id(&signature));
        if (entry != NULL && entry->is_stored && entry->bugs.count == 0) {
            *match = (struct dt_match){entry};
            return false;
        }
    }
    *attempt = dt_shrink(triage->harness, attempt);
    return true;
}

/* Leaves the smallest case that fails as the attempt does, in a fresh process too. False if it
 * turned out on the way to be one more hit of what `match` then holds. */
static bool shrink(const struct dt_triage *triage, struct dt_attempt *attempt,
                   struct dt_match *match) {
    const struct dt_harness *harness = triage->harness;
    const struct dt_attempt first = *attempt;
    if (harness->target->is_recorded) return true;
    const struct dt_lookout lookout = {is_familiar, &(struct watch){triage, match}};
    const bool is_new = !match->is_sample && dt_shrink_unless_familiar(harness, attempt, &lookout);
    if (!is_new && !(match->is_sample && shrink_sample(triage, attempt, match))) return false;
    struct dt_attempt alone;
    struct dt_error error;
    if (harness->target->restart != NULL && attempt->trial.any != first.trial.any &&
        dt_attempt_afresh(harness, attempt->trial.any, &alone, attempt->trial.arena, &error) &&
        !dt_stop_requested())
        *attempt = is_alike(&alone, attempt) ? alone : first;
    return true;
}

/* Hands on a case for what it was matched with. */
static void keep(const struct dt_triage *triage, struct dt_finding finding,
                 const struct dt_match *match) {
    finding.signature = match->entry->signature;
    finding.condition = match->bug != NULL ? match->bug->text : "";
    dt_ledger_note(triage->ledger, &finding);
    triage->keep(&finding, triage->context);
}

/* A stop leaves a hit unplaced, which is fair unless runs of this length could never place it. */
static bool took_most_of_the_run(const struct dt_ledger *ledger, double started_at) {
    return dt_now_seconds() - started_at > started_at - ledger->started_at;
}

/* Shrinks a confirmed divergence, and finds its bug. False if a stop came first. */
static bool shrink_and_file(const struct dt_triage *triage, const struct dt_attempt *attempt,
                            const struct dt_origin *origin, struct dt_match *match) {
    const double started_at = dt_now_seconds();
    struct dt_attempt smallest = *attempt;
    const bool is_shrunk = shrink(triage, &smallest, match);
    triage->ledger->shrinking_seconds += dt_now_seconds() - started_at;
    if (!is_shrunk) return true;
    const bool is_stopped = dt_stop_requested();
    /* Half shrunk, it would be a finding of its own. */
    if (is_stopped && dt_is_named_by_shrinking(&attempt->trial)) return false;
    struct dt_finding finding = dt_finding_of(triage->harness, &smallest, origin);
    finding.first_case = dt_finding_of(triage->harness, attempt, origin).first_case;
    finding.is_shrunk = !is_stopped && !triage->harness->target->is_recorded;
    struct dt_entry *entry = match->entry = dt_ledger_enter(triage->ledger, &finding.signature);
    const bool is_accepted = dt_is_accepted(entry->state);
    if (is_stopped && is_accepted &&
        (match->bug != NULL || !took_most_of_the_run(triage->ledger, started_at)))
        return match->bug != NULL;
    if (finding.is_shrunk || is_accepted) dt_recognise_shrunk(triage->ledger, &smallest, match);
    if (!dt_is_accepted(dt_match_state(match)) ||
        !(match->bug != NULL ? match->bug->is_stored : entry->is_stored))
        keep(triage, finding, match);
    return true;
}

/* Takes the step for a confirmed divergence. False if a stop came first. */
static bool file(const struct dt_triage *triage, const struct dt_attempt *attempt,
                 const struct dt_origin *origin, enum dt_next_step step, struct dt_match *match) {
    if (step == DT_CONFIRM_AND_STORE)
        keep(triage, dt_finding_of(triage->harness, attempt, origin), match);
    if (step != DT_CONFIRM_AND_SHRINK) return true;
    if (dt_is_named_by_shrinking(&attempt->trial))
        return shrink_and_file(triage, attempt, origin, match);
    const struct dt_finding first = dt_finding_of(triage->harness, attempt, origin);
    struct dt_entry *entry = match->entry = dt_ledger_enter(triage->ledger, &first.signature);
    if (!entry->is_stored && !dt_is_accepted(entry->state))
        keep(triage, first, &(struct dt_match){entry});
    match->is_pending = triage->defers_shrinking;
    return match->is_pending || shrink_and_file(triage, attempt, origin, match);
}

static void count_with_bug(struct dt_match *match) {
    if (match->bug == NULL || match->is_pending) return;
    match->bug->hits++;
    dt_entry_meet_bug(match->entry, match->bug);
}

/* A hit that will be shrunk later is confirmed then, unless it brings a finding to be told now. */
static bool can_wait(const struct dt_triage *triage, const struct dt_match *match) {
    return triage->defers_shrinking && match->entry != NULL &&
           (match->entry->is_stored || dt_is_accepted(match->entry->state));
}

static struct dt_triage without_delay(const struct dt_triage *triage) {
    struct dt_triage at_once = *triage;
    at_once.defers_shrinking = false;
    return at_once;
}

static bool place(const struct dt_triage *triage, struct dt_attempt *attempt,
                  const struct dt_origin *origin, struct dt_match *match) {
    struct dt_ledger *ledger = triage->ledger;
    enum dt_next_step step =
        dt_recognise(ledger, triage->harness, attempt, triage->defers_shrinking, match);
    match->is_pending = step == DT_CONFIRM_AND_SHRINK && can_wait(triage, match);
    if (step == DT_ONLY_COUNT || match->is_pending) return true;
    const bool is_as_before = confirm(triage, attempt);
    if (dt_stop_requested()) return false;
    if (!diverges(attempt)) {
        *match = (struct dt_match){0};
        return true;
    }
    if (is_as_before) return file(triage, attempt, origin, step, match);
    /* The caller holds only the first answer, so this one cannot wait. */
    const struct dt_triage at_once = without_delay(triage);
    return file(&at_once, attempt, origin,
                dt_recognise(ledger, triage->harness, attempt, false, match), match);
}

bool dt_triage(const struct dt_triage *triage, struct dt_attempt *attempt,
               const struct dt_origin *origin, struct dt_match *match) {
    *match = (struct dt_match){0};
    if (triage->ledger->cases++ == 0) triage->ledger->started_at = dt_now_seconds();
    if (diverges(attempt) && !place(triage, attempt, origin, match)) return false;
    if (match->entry != NULL) match->entry->hits++;
    count_with_bug(match);
    dt_tally_trial(triage->tally, &attempt->trial);
    return true;
}

void dt_triage_finish(const struct dt_triage *triage, struct dt_attempt *attempt,
                      const struct dt_origin *origin, struct dt_match *match) {
    const struct dt_triage at_once = without_delay(triage);
    const enum dt_next_step step =
        dt_recognise(triage->ledger, triage->harness, attempt, false, match);
    const bool is_placed = step == DT_ONLY_COUNT ||
                           (!dt_stop_requested() && confirm(triage, attempt) &&
                            !dt_stop_requested() && file(&at_once, attempt, origin, step, match));
    match->is_pending = false;
    if (!is_placed && dt_stop_requested() && match->bug == NULL &&
        dt_is_accepted(match->entry->state))
        dt_tally_add(triage->tally, attempt->trial.any->family->id, DT_TALLY_UNPLACED,
                     dt_outcome_names[match->entry->signature.outcome], 1);
    count_with_bug(match);
}

void dt_triage_lightly(const struct dt_triage *triage, struct dt_attempt *attempt) {
    const struct dt_trial *trial = &attempt->trial;
    const struct dt_target *target = triage->harness->target;
    /* A target that dies or hangs is broken, whatever came before. */
    if (diverges(attempt) && target->restart != NULL &&
        dt_class_of(trial->verdict.outcome) != DT_CLASS_BROKEN) {
        const struct dt_signature kind = {trial->any->family->name, target->name,
                                          trial->verdict.outcome, trial->verdict.cause};
        struct dt_entry *entry = dt_ledger_enter(triage->ledger, &kind);
        entry->is_checked = entry->is_checked || confirm(triage, attempt);
    }
    dt_tally_trial(triage->tally, trial);
}
