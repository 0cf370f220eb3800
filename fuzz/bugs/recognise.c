#include "fuzz/bugs/recognise.h"

#include "core/clock.h"
#include "fuzz/bugs/evidence.h"
#include "fuzz/bugs/needs.h"
#include "fuzz/crash.h"
#include "fuzz/generator.h"
#include "fuzz/shrink/weight.h"

#include <string.h>

enum {
    OWN_HITS_A_STRAY = 16, /* a cause that comes more often would have shown beside the bug */
    FREE_STRAYS = 2,       /* before the hits of a finding make room for any */
    STRIKES = 6,           /* fewer may be shrinking that ended in a corner */
    CASES_A_CHECK = 500,   /* on an outside target, where shrinking takes seconds */
    CASES_A_SAMPLE = 300,  /* where each try of shrinking is a compile of its own */
};

/* Of the finding's bugs that are not fixed, one whose condition holds: an accepted one first. */
static struct dt_bug *bug_met(const struct dt_entry *entry, const struct dt_evidence *evidence) {
    struct dt_bug *open = NULL;
    for (size_t i = 0; i < entry->bugs.count; i++) {
        struct dt_bug *bug = entry->bugs.at[i];
        const bool is_accepted = dt_is_accepted(bug->state);
        if (bug->state == DT_STATE_FIXED || (open != NULL && !is_accepted) ||
            !dt_condition_holds(&bug->condition, evidence))
            continue;
        if (is_accepted) return bug;
        open = bug;
    }
    return open;
}

static bool is_of_family(const struct dt_entry *entry, const struct dt_case *any) {
    return strcmp(entry->signature.family, any->family->name) == 0;
}

/* The 1st, 4th, 16th, 64th... look-alike is shrunk, so that a flood cannot hide a second bug for
 * long, nor take up the run. */
static bool is_sampled(uint64_t number) {
    return (number & (number - 1)) == 0 && __builtin_ctzll(number) % 2 == 0;
}

/* Shrinking that can wait stops once shrinking has had half of a timed run. */
static bool is_short_of_time(const struct dt_ledger *ledger) {
    return ledger->is_timed &&
           2 * ledger->shrinking_seconds > dt_now_seconds() - ledger->started_at;
}

/* ---- Under another cause ---- */

static bool is_about_a_program(enum dt_outcome outcome) {
    return outcome != DT_REFUSED_LEGAL && dt_class_of(outcome) != DT_CLASS_BROKEN;
}

/* The same fields come out wrong. Where the engine has no program to tell by, the case must do. */
static bool goes_wrong_alike(const struct dt_condition *condition,
                             const struct dt_evidence *evidence) {
    size_t fields = 0;
    for (size_t i = 0; i < condition->terms.count; i++) {
        const struct dt_term *term = &condition->terms.at[i];
        const bool is_field = term->kind == DT_TERM_DIFFERS;
        fields += is_field;
        if ((evidence->is_compared || !is_field) && !dt_term_holds(term, evidence)) return false;
    }
    return fields > 0 && (evidence->is_compared || fields < condition->terms.count);
}

/* How many hits that meet no condition of their own can still be called rare. */
static uint64_t allowance(uint64_t own_hits) {
    return FREE_STRAYS + own_hits / OWN_HITS_A_STRAY;
}

static bool can_take_stray(const struct dt_bug *bug) {
    return dt_is_accepted(bug->state) && bug->own_hits > 0 &&
           bug->strays < allowance(bug->own_hits);
}

/* Which byte goes wrong first is chance, so a bug shows under a rare cause now and then. */
static bool match_stray(const struct dt_ledger *ledger, enum dt_outcome outcome,
                        const struct dt_evidence *evidence, struct dt_match *match) {
    for (size_t i = 0; i < ledger->count && is_about_a_program(outcome); i++) {
        struct dt_entry *entry = ledger->at[i];
        if (entry == match->entry || !is_about_a_program(entry->signature.outcome) ||
            !is_of_family(entry, evidence->any))
            continue;
        for (size_t k = 0; k < entry->bugs.count; k++) {
            struct dt_bug *bug = entry->bugs.at[k];
            if (!can_take_stray(bug) || !goes_wrong_alike(&bug->condition, evidence)) continue;
            bug->strays++;
            *match = (struct dt_match){entry, bug};
            return true;
        }
    }
    return false;
}

/* ---- Where the verdict gives the cause ---- */

static struct dt_look_alikes *look_alikes_of(struct dt_ledger *ledger, struct dt_entry *entry,
                                             const struct dt_evidence *evidence) {
    uint64_t hash = 0;
    for (size_t i = 0; i < entry->bugs.count; i++) {
        const struct dt_condition *condition = &entry->bugs.at[i]->condition;
        for (size_t k = 0; k < condition->terms.count; k++)
            hash = hash * 3 + 1 + dt_term_holds(&condition->terms.at[k], evidence);
    }
    for (const char *at = evidence->said; *at != '\0'; at++)
        hash = hash * 257 + (unsigned char)*at;
    for (size_t i = 0; i < entry->look_alikes.count; i++)
        if (entry->look_alikes.at[i]->unmet_terms == hash) return entry->look_alikes.at[i];
    struct dt_look_alikes *added = DT_NEW(&ledger->arena, struct dt_look_alikes, 1);
    added->unmet_terms = hash;
    return *DT_APPEND(&ledger->arena, entry->look_alikes.at, entry->look_alikes.count) = added;
}

/* Shrinking can end in a corner, most often on a random device when a real one would do. A hit of
 * under half that weight starts it again; the halving keeps such rounds few. */
static void reopen_if_far_lighter(struct dt_entry *entry, const struct dt_case *any) {
    const int64_t weight = (int64_t)dt_case_weight(any);
    if (weight >= entry->least_weight / 2) return;
    entry->least_weight = weight;
    entry->is_shrunk = false;
}

static bool has_room_for_check(const struct dt_ledger *ledger, const struct dt_target *target) {
    return target->is_built_in ||
           (ledger->checks < STRIKES + ledger->cases / CASES_A_CHECK && !is_short_of_time(ledger));
}

/* It goes wrong in the same fields or words, or has all that the case needs but for sizes. */
static bool is_nearly_met(const struct dt_condition *condition,
                          const struct dt_evidence *evidence) {
    bool has_symptom = false, has_needs = true;
    for (size_t i = 0; i < condition->terms.count; i++) {
        const struct dt_term *term = &condition->terms.at[i];
        const bool is_symptom = term->kind == DT_TERM_DIFFERS || term->kind == DT_TERM_SAYS;
        const bool holds = dt_term_holds(term, evidence);
        if (is_symptom && !holds) return false;
        has_symptom |= is_symptom;
        has_needs &= holds || dt_is_about_size(term);
    }
    /* Every silent death has the same words, and a condition that a person wrote means itself. */
    return condition->needs_nothing_else &&
           (has_needs || (has_symptom && !dt_starts_with(evidence->said, "killed by") &&
                          !dt_starts_with(evidence->said, "exited with")));
}

static struct dt_bug *bug_nearly_met(const struct dt_entry *entry,
                                     const struct dt_evidence *evidence) {
    for (size_t i = 0; i < entry->bugs.count; i++)
        if (dt_is_accepted(entry->bugs.at[i]->state) &&
            is_nearly_met(&entry->bugs.at[i]->condition, evidence))
            return entry->bugs.at[i];
    return NULL;
}

/* A narrower bug meets the condition of a wider one that has gone. Only shrinking shows that.
 * For a bug that is still open, the check makes sure that it was not learnt from a corner. */
static bool wants_check(const struct dt_ledger *ledger, const struct dt_target *target,
                        const struct dt_match *match) {
    return match->bug->condition.needs_nothing_else && !match->entry->is_checked &&
           !target->is_recorded && has_room_for_check(ledger, target);
}

static enum dt_next_step step_for_bug(struct dt_ledger *ledger, const struct dt_target *target,
                                      bool is_first_look, const struct dt_match *match) {
    if (!dt_is_accepted(match->bug->state) && !match->entry->is_shrunk)
        return DT_CONFIRM_AND_SHRINK;
    if (wants_check(ledger, target, match)) {
        ledger->checks += !is_first_look;
        return DT_CONFIRM_AND_SHRINK;
    }
    return match->bug->is_stored ? DT_ONLY_COUNT : DT_CONFIRM_AND_STORE;
}

static enum dt_next_step by_cause(struct dt_ledger *ledger, const struct dt_harness *harness,
                                  const struct dt_attempt *attempt, bool is_first_look,
                                  struct dt_match *match) {
    const struct dt_trial *trial = &attempt->trial;
    const struct dt_signature signature = {trial->any->family->name, harness->target->name,
                                           trial->verdict.outcome, trial->verdict.cause};
    struct dt_entry *entry = match->entry = dt_ledger_find(ledger, dt_signature_id(&signature));
    if (entry != NULL && entry->accepts_all)
        return entry->is_stored ? DT_ONLY_COUNT : DT_CONFIRM_AND_STORE;
    if (entry != NULL) reopen_if_far_lighter(entry, trial->any);
    if (entry != NULL && entry->bugs.count == 0)
        return entry->is_shrunk && !dt_has_needs(trial) ? DT_ONLY_COUNT : DT_CONFIRM_AND_SHRINK;
    const struct dt_evidence evidence = dt_evidence_of(attempt);
    match->bug = entry != NULL ? bug_met(entry, &evidence) : NULL;
    if (match->bug != NULL) {
        match->bug->own_hits++;
        return step_for_bug(ledger, harness->target, is_first_look, match);
    }
    if (entry == NULL && match_stray(ledger, signature.outcome, &evidence, match))
        return DT_ONLY_COUNT;
    if (entry == NULL || is_first_look || harness->terms.thorough) return DT_CONFIRM_AND_SHRINK;
    struct dt_look_alikes *alike = look_alikes_of(ledger, entry, &evidence);
    if (!is_sampled(++alike->count) && alike->bug != NULL) {
        match->bug = alike->bug;
        return DT_ONLY_COUNT;
    }
    struct dt_bug *nearest = bug_nearly_met(entry, &evidence);
    if (nearest != NULL && !has_room_for_check(ledger, harness->target)) {
        match->bug = nearest;
        return entry->is_stored ? DT_ONLY_COUNT : DT_CONFIRM_AND_STORE;
    }
    ledger->checks += nearest != NULL;
    const bool can_wait = dt_entry_has_accepted_bug(entry)
                              ? dt_class_of(signature.outcome) == DT_CLASS_MISSED
                              : entry->is_shrunk;
    if (can_wait && !harness->target->is_built_in && is_short_of_time(ledger)) return DT_ONLY_COUNT;
    match->look_alikes = alike;
    return DT_CONFIRM_AND_SHRINK;
}

/* ---- Where only shrinking gives the cause ---- */

/* Of the findings that the attempt could be one more hit of, the one with the fullest cause. */
static enum dt_next_step by_resemblance(struct dt_ledger *ledger, const struct dt_harness *harness,
                                        const struct dt_attempt *attempt, struct dt_match *match) {
    const struct dt_trial *trial = &attempt->trial;
    const struct dt_generator *generator = dt_generators[trial->any->family->id];
    const struct dt_evidence evidence = dt_evidence_of(attempt);
    const bool is_telling =
        dt_has_died(&trial->verdict) && dt_last_words(trial->verdict.detail).is_telling;
    struct dt_match nearest = {0};
    for (size_t i = 0; i < ledger->count; i++) {
        struct dt_entry *entry = ledger->at[i];
        const struct dt_signature *known = &entry->signature;
        if (known->outcome != trial->verdict.outcome || !is_of_family(entry, trial->any)) continue;
        struct dt_bug *bug = bug_met(entry, &evidence);
        if (is_telling && bug != NULL && dt_is_accepted(bug->state)) {
            *match = (struct dt_match){entry, bug}; /* one assertion, whatever leads to it */
            return bug->is_stored ? DT_ONLY_COUNT : DT_CONFIRM_AND_STORE;
        }
        if (!entry->is_stored || harness->terms.thorough ||
            (bug == NULL && entry->bugs.count > 0 && !entry->accepts_all) ||
            (nearest.entry && strlen(known->cause) <= strlen(nearest.entry->signature.cause)))
            continue;
        if (generator->resembles(trial, &attempt->answer, known->cause))
            nearest = (struct dt_match){entry, bug};
    }
    if (nearest.entry == NULL) return DT_CONFIRM_AND_SHRINK;
    /* The run fails already for a finding that is open, so its look-alikes can wait. */
    const bool is_over_budget = generator->telling_weight > 0 &&
                                ledger->samples >= STRIKES + ledger->cases / CASES_A_SAMPLE;
    const bool can_wait = !dt_is_accepted(dt_match_state(&nearest)) &&
                          !harness->target->is_built_in &&
                          (is_over_budget || is_short_of_time(ledger));
    match->is_sample = !can_wait && is_sampled(++nearest.entry->resembling);
    ledger->samples += match->is_sample;
    if (match->is_sample) return DT_CONFIRM_AND_SHRINK;
    *match = nearest;
    return DT_ONLY_COUNT;
}

enum dt_next_step dt_recognise(struct dt_ledger *ledger, const struct dt_harness *harness,
                               const struct dt_attempt *attempt, bool is_first_look,
                               struct dt_match *match) {
    *match = (struct dt_match){0};
    return dt_is_named_by_shrinking(&attempt->trial)
               ? by_resemblance(ledger, harness, attempt, match)
               : by_cause(ledger, harness, attempt, is_first_look, match);
}

/* ---- Once it is shrunk ---- */

static bool says_all(const struct dt_condition *condition, const struct dt_condition *needed) {
    for (size_t i = 0; i < needed->terms.count; i++)
        if (!dt_condition_implies(condition, &needed->terms.at[i])) return false;
    return true;
}

/* Of the finding's bugs, fixed ones too, one whose condition holds and says all that is needed. */
static struct dt_bug *bug_fitting(const struct dt_entry *entry, const struct dt_evidence *evidence,
                                  const struct dt_condition *needed) {
    struct dt_bug *fitting = NULL;
    for (size_t i = 0; i < entry->bugs.count; i++) {
        struct dt_bug *bug = entry->bugs.at[i];
        const struct dt_condition *condition = &bug->condition;
        if (dt_condition_holds(condition, evidence) &&
            (!condition->needs_nothing_else || says_all(condition, needed)) &&
            (fitting == NULL || dt_is_accepted(bug->state)))
            fitting = bug;
    }
    return fitting;
}

static bool is_needed_already(const struct dt_entry *entry, const struct dt_term *term) {
    for (size_t i = 0; i < entry->bugs.count; i++)
        if (dt_is_accepted(entry->bugs.at[i]->state) &&
            dt_condition_implies(&entry->bugs.at[i]->condition, term))
            return true;
    return false;
}

/* Whether the finding's accepted conditions, between them, have every term that matters. */
static bool is_nothing_new(const struct dt_entry *entry, const struct dt_condition *needed) {
    for (size_t i = 0; i < needed->terms.count; i++)
        if (!is_needed_already(entry, &needed->terms.at[i]) &&
            !dt_is_about_size(&needed->terms.at[i]))
            return false;
    return needed->needs_nothing_else;
}

/* Shrinking ends in a corner now and then, which meets none of its finding's accepted conditions.
 * If it needs nothing new, or meets that of another cause, and such corners are rare, this gives
 * the accepted bug to count it with. */
static struct dt_bug *bug_nearby(const struct dt_ledger *ledger, struct dt_entry *entry,
                                 const struct dt_evidence *evidence,
                                 const struct dt_condition *needed) {
    struct dt_bug *busiest = NULL;
    uint64_t own_hits = 0;
    for (size_t i = 0; i < entry->bugs.count; i++) {
        struct dt_bug *bug = entry->bugs.at[i];
        if (!dt_is_accepted(bug->state) || !bug->condition.needs_nothing_else) continue;
        own_hits += bug->own_hits;
        if (busiest == NULL || bug->own_hits > busiest->own_hits) busiest = bug;
    }
    if (busiest == NULL) return NULL;
    if (is_nothing_new(entry, needed) && entry->corners++ < allowance(own_hits)) return busiest;
    struct dt_match elsewhere = {entry};
    return match_stray(ledger, entry->signature.outcome, evidence, &elsewhere) ? busiest : NULL;
}

/* A hit has met the bug's condition, but needs more. Returns whether it is a bug of its own. */
static bool stands_apart(struct dt_entry *entry, const struct dt_bug *bug) {
    if (entry->is_checked) return false;
    entry->is_checked = ++entry->strikes >= STRIKES;
    return entry->is_checked || !dt_is_accepted(bug->state);
}

void dt_recognise_shrunk(struct dt_ledger *ledger, const struct dt_attempt *shrunk,
                         struct dt_match *match) {
    struct dt_entry *entry = match->entry;
    const char *needs = dt_needs_of(shrunk);
    const struct dt_evidence evidence = dt_evidence_of(shrunk);
    struct dt_condition needed;
    struct dt_error error;
    if (entry->accepts_all ||
        !dt_condition_read(evidence.any->family, needs, &needed, shrunk->trial.arena, &error)) {
        match->bug = NULL;
        return;
    }
    struct dt_bug *bug = bug_fitting(entry, &evidence, &needed);
    entry->is_checked |= bug != NULL;
    if (bug == NULL) bug = bug_met(entry, &evidence);
    if (bug == NULL && match->bug != NULL && dt_is_accepted(match->bug->state)) bug = match->bug;
    if (bug != NULL) {
        if (stands_apart(entry, bug)) bug = NULL;
    } else if (!shrunk->trial.terms->thorough) {
        bug = bug_nearby(ledger, entry, &evidence, &needed);
        if (bug != NULL) match->look_alikes = NULL; /* each of them has to be counted as rare */
    }
    match->bug = bug != NULL ? bug : dt_ledger_enter_bug(ledger, entry, needs);
    if (match->look_alikes != NULL) match->look_alikes->bug = match->bug;
}
