#include "fuzz/shrink/shrink.h"

#include "core/case.h"
#include "core/clock.h"
#include "fuzz/crash.h"
#include "fuzz/ir/reduce.h"
#include "fuzz/shrink/edits.h"
#include "fuzz/shrink/weight.h"

#include <stdlib.h>
#include <string.h>

/* Budgets are counts of cases tried, never seconds, so that a run can be repeated. */
enum {
    BUDGET_BUILT_IN = 40000,
    BUDGET_OUTSIDE = 10000,
    BUDGET_CRASH = 2000, /* each that crashes costs the target a restart */
    BUDGET_TIMEOUT = 6,  /* each costs the whole time limit */
    BUDGET_TEXT = 2400,  /* each is read, compiled and interpreted */
    BUDGET_COSTLY = 400, /* each is compiled alone, in a tenth of a second */
    BUDGET_COSTLY_CRASH = 80,
    MAX_BATCH = 600,
    FIRST_TEXT_BATCH = 32,
    RETRIED_TEXTS = 8,
    FIRST_CRASH_BATCH = 8,
};

struct shrinker {
    const struct dt_harness *harness;
    struct dt_trial wanted;
    struct dt_verdict first; /* tries do not look for the pass, so its cause stands for theirs */
    struct dt_terms terms;
    const struct dt_scope *scope;
    struct dt_case *best;
    size_t budget;
    uint64_t least_saving;            /* of weight; smaller edits are not tried */
    const struct dt_lookout *lookout; /* or NULL */
    bool is_familiar;
    uint64_t last_saving; /* of weight, by the latest edit of a text; 0 before the first */
    struct dt_arena round, trial;
};

struct weighed {
    struct dt_case *any;
    uint64_t weight;
    size_t order;
};

static int lightest_first(const void *left, const void *right) {
    const struct weighed *a = left, *b = right;
    if (a->weight != b->weight) return a->weight < b->weight ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool is_among(const struct weighed *sorted, size_t count, const struct weighed *one) {
    for (size_t i = count; i-- > 0 && sorted[i].weight == one->weight;)
        if (memcmp(sorted[i].any, one->any, one->any->family->case_record.bytes) == 0) return true;
    return false;
}

/* Leaves the candidates that are worth a try, lightest first, each once. */
static void sift(struct shrinker *shrinker, struct dt_candidates *candidates) {
    const uint64_t limit = dt_case_weight(shrinker->best);
    struct weighed *kept = DT_NEW(&shrinker->round, struct weighed, candidates->list.count);
    size_t count = 0;
    for (size_t i = 0; i < candidates->list.count; i++) {
        struct dt_case *any = candidates->list.at[i];
        struct dt_error error;
        if (!dt_case_complete(any, &error) || !dt_scope_holds(shrinker->scope, any)) continue;
        kept[count] = (struct weighed){any, dt_case_weight(any), i};
        count += kept[count].weight + shrinker->least_saving < limit;
    }
    qsort(kept, count, sizeof *kept, lightest_first);
    candidates->list.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_among(kept, i, &kept[i]))
            candidates->list.at[candidates->list.count++] = kept[i].any;
}

static bool fails_alike(const struct dt_trial *trial, const struct dt_trial *wanted) {
    if (trial->verdict.outcome != wanted->verdict.outcome) return false;
    if (dt_has_died(&wanted->verdict) && !dt_died_alike(&trial->verdict, &wanted->verdict))
        return false;
    return dt_is_named_by_shrinking(wanted)
               ? dt_is_named_by_shrinking(trial) && trial->verdict.rule == wanted->verdict.rule
               : strcmp(trial->verdict.cause, wanted->verdict.cause) == 0;
}

/* One bug shows in several ways: output that fails its verifier is also wrong where it is used, and
 * a wrong value makes poison of a shift. The higher the rank, the nearer to the bug; 0 is apart. */
static int rank_of(const struct dt_trial *trial) {
    const struct dt_verdict *verdict = &trial->verdict;
    if (!dt_is_finding(verdict->outcome) || !dt_is_named_by_shrinking(trial)) return 0;
    /* An edit of text can meet any other bug of the pass, which must not hide a miscompile. */
    if (verdict->outcome == DT_CRASH)
        return strcmp(verdict->cause, "verifier") == 0 && !trial->any->family->usual_target ? 3 : 0;
    if (verdict->outcome == DT_WRONG_VALUE) return 2;
    return dt_class_of(verdict->outcome) == DT_CLASS_MISCOMPILE;
}

/* Whether the trial is of a case with fewer operations, whose failure could cause the wanted one.
 */
static bool explains(const struct shrinker *shrinker, const struct dt_trial *trial) {
    const int wanted_rank = rank_of(&shrinker->wanted);
    const bool is_same_rule = trial->verdict.rule == shrinker->wanted.verdict.rule;
    return wanted_rank > 0 && rank_of(trial) + is_same_rule > wanted_rank &&
           dt_case_weight(trial->any) + DT_LINE_WEIGHT <= dt_case_weight(shrinker->best);
}

/* The lightest failing case of a round may change what is wanted. */
static bool still_fails(struct shrinker *shrinker, const struct dt_case *any,
                        const struct dt_answer *answer, bool is_lightest) {
    dt_arena_reset(&shrinker->trial);
    struct dt_trial trial = dt_judge(any, answer, &shrinker->terms, &shrinker->trial);
    if (is_lightest && explains(shrinker, &trial)) {
        shrinker->wanted.verdict.outcome = trial.verdict.outcome;
        shrinker->wanted.verdict.rule = trial.verdict.rule;
        shrinker->wanted.verdict.cause =
            dt_arena_printf(shrinker->wanted.arena, "%s", trial.verdict.cause);
    }
    if (!fails_alike(&trial, &shrinker->wanted)) return false;
    const struct dt_lookout *lookout = shrinker->lookout;
    if (trial.verdict.outcome != shrinker->first.outcome ||
        trial.verdict.rule != shrinker->first.rule)
        return true;
    trial.verdict.cause = shrinker->first.cause;
    if (lookout && lookout->is_familiar(&(struct dt_attempt){*answer, trial}, lookout->context)) {
        shrinker->is_familiar = true;
        shrinker->budget = 0;
    }
    return true;
}

/* Edits of text cannot be merged, so only the lightest that fails is of use. */
static bool holds_text(const struct shrinker *shrinker) {
    return shrinker->best->family->usual_target != NULL;
}

/* A case that crashes or hangs takes its batch with it, so those batches start small. */
static size_t batch_after(const struct shrinker *shrinker, size_t tried) {
    const enum dt_outcome outcome = shrinker->wanted.verdict.outcome;
    const size_t most = DT_MIN(shrinker->harness->target->batch, (size_t)MAX_BATCH);
    if (outcome == DT_TIMEOUT) return 1;
    if (outcome == DT_CRASH) return DT_MIN(most, FIRST_CRASH_BATCH + tried);
    return holds_text(shrinker) ? DT_MIN(most, FIRST_TEXT_BATCH + tried) : most;
}

/* Tries a batch at a time until one holds a case that still fails, and leaves those that do. */
static void keep_failing(struct shrinker *shrinker, struct dt_candidates *candidates) {
    struct dt_target *target = shrinker->harness->target;
    struct dt_case **cases = candidates->list.at;
    struct dt_arena arena = {0};
    size_t failing = 0, next = 0;
    while (failing == 0 && next < candidates->list.count && shrinker->budget > 0) {
        const size_t batch = batch_after(shrinker, next);
        const size_t count = DT_MIN(DT_MIN(batch, shrinker->budget), candidates->list.count - next);
        struct dt_answer *answers = DT_NEW(&arena, struct dt_answer, count);
        struct dt_error error;
        shrinker->budget -= count;
        if (!target->lower(target, (const struct dt_case *const *)&cases[next], count, answers,
                           &arena, &error) ||
            dt_stop_requested()) {
            shrinker->budget = 0;
            break;
        }
        for (size_t i = 0; i < count && !(failing > 0 && holds_text(shrinker)); i++)
            if (still_fails(shrinker, cases[next + i], &answers[i], failing == 0))
                cases[failing++] = cases[next + i];
        next += count;
        dt_arena_reset(&arena);
    }
    candidates->list.count = failing;
    dt_arena_free(&arena);
}

/* Copies the numbers that `edited` changed, unless `merged` has its own change there. */
static void merge_edit(const struct dt_case *from, const struct dt_case *edited,
                       struct dt_case *merged) {
    const struct dt_record *record = &from->family->case_record;
    for (size_t i = 0; i < record->count; i++) {
        size_t count = 0, edited_count = 0, merged_count = 0;
        const int64_t *old = dt_field_numbers(&record->fields[i], from, &count);
        const int64_t *new = dt_field_numbers(&record->fields[i], edited, &edited_count);
        int64_t *into = dt_field_numbers(&record->fields[i], merged, &merged_count);
        for (size_t k = 0; count == edited_count && count == merged_count && k < count; k++)
            if (into[k] == old[k] && old[k] != DT_NONE && new[k] != DT_NONE) into[k] = new[k];
    }
}

/* Edits that work alone often work together, which saves a slow target many rounds. */
static struct dt_case *best_of(struct shrinker *shrinker, const struct dt_candidates *failing) {
    struct dt_candidates merges = {.from = failing->list.at[0], .arena = &shrinker->round};
    for (size_t i = 1; i < failing->list.count; i++) {
        struct dt_case *merged = dt_candidate(&merges);
        merge_edit(shrinker->best, failing->list.at[i], merged);
        if (memcmp(merged, merges.from, merged->family->case_record.bytes) == 0)
            merges.list.count--;
        merges.from = merged;
    }
    sift(shrinker, &merges);
    keep_failing(shrinker, &merges);
    return merges.list.count > 0 ? merges.list.at[0] : failing->list.at[0];
}

static bool is_costly(const struct dt_target *target, const struct dt_case *any) {
    return any->family->usual_target != NULL && target->batch == 1;
}

/* Edits that save more than the last one did have mostly been tried and will fail again, so they
 * wait until the others have had their turn. */
static void put_untried_first(struct shrinker *shrinker, struct dt_candidates *candidates) {
    const uint64_t weight = dt_case_weight(shrinker->best);
    const size_t count = candidates->list.count;
    struct dt_case **sorted =
        dt_arena_copy(&shrinker->round, (void *)candidates->list.at, count * sizeof *sorted);
    size_t tried = 0;
    while (shrinker->last_saving > 0 && tried < count &&
           weight - dt_case_weight(sorted[tried]) > shrinker->last_saving)
        tried++;
    if (!is_costly(candidates->target, shrinker->best))
        tried -= DT_MIN(tried, (size_t)RETRIED_TEXTS);
    for (size_t i = 0; i < count; i++)
        candidates->list.at[i] = sorted[(tried + i) % count];
}

static bool improve(struct shrinker *shrinker, bool jointly) {
    const struct dt_family *family = shrinker->best->family;
    const struct dt_generator *generator = dt_generators[family->id];
    const struct dt_family_scope *scope = &shrinker->scope->of[family->id];
    dt_arena_reset(&shrinker->round);
    struct dt_candidates candidates = {
        .from = shrinker->best, .target = shrinker->harness->target, .arena = &shrinker->round};
    if (jointly) {
        dt_add_joint_edits(&candidates);
    } else {
        dt_add_single_edits(&candidates, scope);
        if (generator->simplify != NULL) generator->simplify(shrinker->best, scope, &candidates);
    }
    sift(shrinker, &candidates);
    if (holds_text(shrinker)) put_untried_first(shrinker, &candidates);
    keep_failing(shrinker, &candidates);
    if (candidates.list.count == 0) return false;
    const struct dt_case *best = best_of(shrinker, &candidates);
    shrinker->last_saving = dt_case_weight(shrinker->best) - dt_case_weight(best);
    shrinker->best = holds_text(shrinker) ? dt_case_keep(best, shrinker->wanted.arena)
                                          : memcpy(shrinker->best, best, family->case_record.bytes);
    return true;
}

static struct dt_attempt polished(const struct shrinker *shrinker, struct dt_attempt attempt) {
    const struct dt_generator *generator = dt_generators[attempt.trial.any->family->id];
    struct dt_candidates candidates = {attempt.trial.any, shrinker->harness->target,
                                       attempt.trial.arena};
    if (generator->polish != NULL) generator->polish(&attempt.trial, &candidates);
    for (size_t i = 0; i < candidates.list.count; i++) {
        struct dt_attempt again;
        struct dt_error error;
        if (dt_attempt(shrinker->harness, candidates.list.at[i], &again, candidates.arena,
                       &error) &&
            fails_alike(&again.trial, &attempt.trial))
            return again;
    }
    return attempt;
}

static size_t budget_for(const struct dt_target *target, const struct dt_trial *trial) {
    const enum dt_outcome outcome = trial->verdict.outcome;
    if (outcome == DT_TIMEOUT) return BUDGET_TIMEOUT;
    if (target->is_built_in) return BUDGET_BUILT_IN;
    if (is_costly(target, trial->any))
        return outcome == DT_CRASH ? BUDGET_COSTLY_CRASH : BUDGET_COSTLY;
    if (outcome == DT_CRASH) return BUDGET_CRASH;
    return trial->any->family->usual_target != NULL ? BUDGET_TEXT : BUDGET_OUTSIDE;
}

static bool shrink(const struct dt_harness *harness, struct dt_attempt *attempt,
                   const struct dt_lookout *lookout, uint64_t least_saving) {
    static const struct dt_scope anything;
    const struct dt_target *target = harness->target;
    const struct dt_trial *trial = &attempt->trial;
    struct shrinker shrinker = {
        .harness = harness,
        .wanted = *trial,
        .first = trial->verdict,
        .terms = harness->terms,
        .scope = dt_scope_holds(&target->scope, trial->any) ? &target->scope : &anything,
        .best = dt_case_copy(trial->any, trial->arena),
        .budget = budget_for(target, trial),
        .least_saving = least_saving,
    };
    /* Sampled assignments are far cheaper, and will do if they show the divergence. */
    shrinker.terms.thorough = false;
    shrinker.terms.needs_no_cause = dt_is_named_by_shrinking(trial);
    shrinker.terms.thorough = !still_fails(&shrinker, trial->any, &attempt->answer, false);
    const struct dt_generator *generator = dt_generators[trial->any->family->id];
    if (generator->unfold != NULL) {
        struct dt_candidates first = {trial->any, harness->target, trial->arena};
        shrinker.best = dt_case_copy(generator->unfold(&first), trial->arena);
    }
    if (is_costly(target, trial->any)) shrinker.lookout = lookout;
    bool is_smaller = false;
    while (shrinker.budget > 0 && (improve(&shrinker, false) || improve(&shrinker, true)))
        is_smaller = true;
    dt_arena_free(&shrinker.round);
    dt_arena_free(&shrinker.trial);
    if (shrinker.is_familiar) return false;
    struct dt_attempt alone;
    struct dt_error error;
    const bool holds = is_smaller &&
                       dt_attempt(harness, shrinker.best, &alone, trial->arena, &error) &&
                       fails_alike(&alone.trial, &shrinker.wanted);
    if (holds) *attempt = alone;
    if (least_saving == 0) *attempt = polished(&shrinker, *attempt);
    return true;
}

bool dt_shrink_unless_familiar(const struct dt_harness *harness, struct dt_attempt *attempt,
                               const struct dt_lookout *lookout) {
    return shrink(harness, attempt, lookout, 0);
}

struct dt_attempt dt_shrink_coarsely(const struct dt_harness *harness,
                                     const struct dt_attempt *attempt) {
    struct dt_attempt smaller = *attempt;
    shrink(harness, &smaller, NULL, dt_generators[attempt->trial.any->family->id]->telling_weight);
    return smaller;
}

struct dt_attempt dt_shrink(const struct dt_harness *harness, const struct dt_attempt *attempt) {
    struct dt_attempt smallest = *attempt;
    shrink(harness, &smallest, NULL, 0);
    return smallest;
}
