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
        .state_note = "",
    };
}

static void keep(const struct dt_triage *triage, const struct dt_finding *finding,
                 struct dt_entry *entry) {
    entry->is_stored = true;
    entry->is_shrunk = finding->is_shrunk;
    if (finding->is_shrunk && (entry->least_weight == 0 || finding->weight < entry->least_weight))
        entry->least_weight = finding->weight;
    triage->keep(finding, triage->context);
}

static bool can_ask_again(const struct dt_triage *triage) {
    return !triage->harness->target->is_recorded;
}

/* A case can fail through no fault of its own: by its batch, or by a target's earlier state. */
static void confirm(const struct dt_triage *triage, struct dt_attempt *attempt) {
    if (triage->harness->target->is_built_in || !can_ask_again(triage)) return;
    const struct dt_trial first = attempt->trial;
    struct dt_attempt alone;
    struct dt_error error;
    if (!dt_attempt(triage->harness, first.any, &alone, first.arena, &error) || dt_stop_requested())
        return;
    if (!dt_is_finding(alone.trial.verdict.outcome))
        dt_tally_add(triage->tally, first.any->family->id, DT_TALLY_UNCONFIRMED,
                     dt_outcome_names[first.verdict.outcome], 1);
    *attempt = alone;
}

/* The record of the smallest case that fails as the attempt does, alone too. */
static struct dt_finding shrunk(const struct dt_triage *triage, const struct dt_attempt *attempt,
                                const struct dt_origin *origin) {
    const struct dt_finding first = dt_finding_of(triage->harness, attempt, origin);
    if (!can_ask_again(triage)) return first;
    const struct dt_attempt smallest = dt_shrink(triage->harness, attempt);
    struct dt_finding finding = dt_finding_of(triage->harness, &smallest, origin);
    finding.first_case = first.first_case;
    finding.is_shrunk = !dt_stop_requested();
    return finding;
}

bool dt_is_settled(const struct dt_entry *entry) {
    return entry != NULL && entry->is_stored && (entry->is_shrunk || dt_is_accepted(entry->state));
}

/* For a cause that the verdict gives. */
static struct dt_entry *file_by_cause(const struct dt_triage *triage,
                                      const struct dt_attempt *attempt,
                                      const struct dt_origin *origin) {
    const struct dt_signature signature = signature_of(triage->harness, attempt);
    struct dt_entry *entry = dt_ledger_enter(triage->ledger, &signature);
    if (!entry->is_stored) {
        const struct dt_finding first = dt_finding_of(triage->harness, attempt, origin);
        keep(triage, &first, entry);
    }
    if (!dt_is_settled(entry) && !triage->defers_shrinking) {
        const struct dt_finding smallest = shrunk(triage, attempt, origin);
        keep(triage, &smallest, entry);
    }
    return entry;
}

void dt_triage_shrink(const struct dt_triage *triage, struct dt_attempt *attempt,
                      const struct dt_origin *origin, struct dt_entry *entry) {
    confirm(triage, attempt);
    const struct dt_verdict *verdict = &attempt->trial.verdict;
    if (dt_stop_requested() || verdict->outcome != entry->signature.outcome ||
        strcmp(verdict->cause, entry->signature.cause) != 0)
        return;
    const struct dt_finding smallest = shrunk(triage, attempt, origin);
    keep(triage, &smallest, entry);
}

/* Of the findings that the attempt could be one more hit of, the one with the fullest cause. */
static struct dt_entry *look_alike(const struct dt_triage *triage,
                                   const struct dt_attempt *attempt) {
    const struct dt_trial *trial = &attempt->trial;
    struct dt_entry *nearest = NULL;
    for (size_t i = 0; i < triage->ledger->count; i++) {
        struct dt_entry *entry = triage->ledger->at[i];
        const struct dt_signature *known = &entry->signature;
        if (known->outcome != trial->verdict.outcome || !entry->is_stored ||
            strcmp(known->family, trial->any->family->name) != 0 ||
            (nearest != NULL && strlen(known->cause) <= strlen(nearest->signature.cause)))
            continue;
        if (generator_of(attempt)->resembles(trial, &attempt->answer, known->cause))
            nearest = entry;
    }
    return nearest;
}

/* For a cause that only the shrunk case gives. Half shrunk, it would be a finding of its own. */
static struct dt_entry *file_by_shrinking(const struct dt_triage *triage,
                                          const struct dt_attempt *attempt,
                                          const struct dt_origin *origin) {
    const struct dt_finding finding = shrunk(triage, attempt, origin);
    if (dt_stop_requested()) return NULL;
    struct dt_entry *entry = dt_ledger_enter(triage->ledger, &finding.signature);
    if (!entry->is_stored || !dt_is_accepted(entry->state)) keep(triage, &finding, entry);
    return entry;
}

/* Shrinking can end in a corner, most often on a random device when a real one would do. A hit of
 * under half that weight starts it again; the halving keeps such rounds few. */
static void reopen_if_far_lighter(struct dt_entry *entry, const struct dt_case *any) {
    const int64_t weight = (int64_t)dt_case_weight(any);
    if (weight >= entry->least_weight / 2) return;
    entry->least_weight = weight;
    entry->is_shrunk = false;
}

/* The finding to count the attempt with, unless it has to be looked into. */
static struct dt_entry *recognise(const struct dt_triage *triage,
                                  const struct dt_attempt *attempt) {
    if (!dt_is_named_by_shrinking(&attempt->trial)) {
        const struct dt_signature signature = signature_of(triage->harness, attempt);
        struct dt_entry *entry = dt_ledger_find(triage->ledger, &signature);
        if (entry != NULL) reopen_if_far_lighter(entry, attempt->trial.any);
        const bool is_waiting = triage->defers_shrinking && entry != NULL && entry->is_stored;
        return is_waiting || dt_is_settled(entry) ? entry : NULL;
    }
    /* The 1st, 4th, 16th, 64th... look-alike is shrunk, so that a flood cannot hide a second bug
     * for long, nor take up the run. */
    struct dt_entry *entry = triage->harness->terms.thorough ? NULL : look_alike(triage, attempt);
    if (entry == NULL) return NULL;
    const uint64_t number = ++entry->look_alikes;
    const bool is_power_of_four = (number & (number - 1)) == 0 && __builtin_ctzll(number) % 2 == 0;
    return is_power_of_four ? NULL : entry;
}

static bool diverges(const struct dt_attempt *attempt) {
    return dt_is_finding(attempt->trial.verdict.outcome);
}

bool dt_triage(const struct dt_triage *triage, struct dt_attempt *attempt,
               const struct dt_origin *origin, struct dt_entry **entry) {
    *entry = diverges(attempt) ? recognise(triage, attempt) : NULL;
    if (diverges(attempt) && *entry == NULL) {
        confirm(triage, attempt);
        if (dt_stop_requested()) return false;
        if (diverges(attempt)) {
            *entry = dt_is_named_by_shrinking(&attempt->trial)
                         ? file_by_shrinking(triage, attempt, origin)
                         : file_by_cause(triage, attempt, origin);
            if (*entry == NULL) return false;
        }
    }
    if (*entry != NULL) (*entry)->hits++;
    dt_tally_trial(triage->tally, &attempt->trial);
    return true;
}
