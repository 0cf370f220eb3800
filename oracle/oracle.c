#include "oracle/oracle.h"

#include "core/spelling.h"
#include "core/words.h"
#include "oracle/loads/loads.h"

#include <strings.h>

#define ROW(name) &dt_##name##_oracle,
const struct dt_oracle *const dt_oracles[DT_FAMILY_COUNT] = {DT_FAMILIES(ROW)};

static const struct dt_rule *rules_of(const struct dt_trial *trial) {
    return dt_oracles[trial->any->family->id]->rules;
}

static const struct dt_rule *first_of(const struct dt_trial *trial, dt_rule_set set) {
    return &rules_of(trial)[__builtin_ctzll(set)];
}

static dt_rule_set waived_in(const struct dt_trial *trial) {
    return trial->terms->waived[trial->any->family->id];
}

static void settle(struct dt_trial *trial, enum dt_outcome outcome, const char *cause,
                   const char *detail, const struct dt_rule *rule) {
    trial->verdict = (struct dt_verdict){outcome, cause, detail, rule, trial->verdict.waived};
}

void dt_conclude(struct dt_trial *trial, enum dt_outcome outcome, const char *cause,
                 const char *format, ...) {
    const bool breaks_meaning = dt_class_of(outcome) == DT_CLASS_MISCOMPILE;
    va_list arguments;
    va_start(arguments, format);
    settle(trial, outcome, cause, dt_arena_vprintf(trial->arena, format, arguments),
           breaks_meaning ? rules_of(trial) : NULL);
    va_end(arguments);
}

bool dt_breaks(struct dt_trial *trial, enum dt_outcome outcome, size_t row, const char *format,
               ...) {
    const struct dt_rule *rule = &rules_of(trial)[row];
    if (waived_in(trial) & DT_RULE(row)) {
        trial->verdict.waived = rule;
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    settle(trial, outcome, rule->id, dt_arena_vprintf(trial->arena, format, arguments), rule);
    va_end(arguments);
    return true;
}

static void judge_refusal(struct dt_trial *trial, const char *why) {
    const dt_rule_set broken = trial->legality.broken;
    if (broken != 0)
        settle(trial, DT_REFUSED, first_of(trial, broken)->id, why, first_of(trial, broken));
    else if (trial->legality.may_refuse &&
             !(trial->legality.is_feasible && dt_forbids_fallback(trial->terms)))
        settle(trial, DT_REFUSED, "may-refuse", why, NULL);
    else
        dt_conclude(trial, DT_REFUSED_LEGAL, "refused", "the case breaks no rule, yet: %s", why);
}

/* Any target may be unable to express a case, except one that may not fall back. */
static void judge_declining(struct dt_trial *trial, const char *why) {
    if (dt_forbids_fallback(trial->terms) && !trial->any->family->usual_target) {
        trial->legality = dt_oracles[trial->any->family->id]->legality(trial->any, trial->arena);
        if (trial->legality.not_judged == NULL && !trial->legality.is_unwieldy) {
            dt_conclude(trial, DT_REFUSED_LEGAL, "declined",
                        "the case is neither lowered nor refused: %s", why);
            return;
        }
    }
    settle(trial, DT_UNSUPPORTED, why, why, NULL);
}

/* A program that goes wrong on an illegal case shows a missing check, not a miscompile. */
static void blame_illegal_case(struct dt_trial *trial) {
    const dt_rule_set broken = trial->legality.broken, waived = broken & waived_in(trial);
    const enum dt_class class = dt_class_of(trial->verdict.outcome);
    if (class != DT_CLASS_MISCOMPILE && class != DT_CLASS_UNCHECKED) return;
    if (waived != 0) {
        trial->verdict.waived = first_of(trial, waived);
        settle(trial, DT_UNSUPPORTED, "breaks a waived rule", trial->verdict.detail, NULL);
    } else if (class == DT_CLASS_MISCOMPILE) {
        /* Of several broken rules, the one that the machine itself met is the cause. */
        const struct dt_rule *rule = trial->verdict.rule;
        if (rule == NULL || !(broken & DT_RULE(rule - rules_of(trial))))
            rule = first_of(trial, broken);
        settle(trial, DT_ACCEPTED_ILLEGAL, rule->id,
               dt_arena_printf(trial->arena, "should have been refused under %s.%s; as lowered, %s",
                               trial->any->family->name, rule->id, trial->verdict.detail),
               rule);
    }
}

static void judge_answer(struct dt_trial *trial, const struct dt_answer *answer) {
    const struct dt_oracle *oracle = dt_oracles[trial->any->family->id];
    trial->legality = oracle->legality(trial->any, trial->arena);
    const char *not_judged = trial->legality.not_judged;
    if (not_judged != NULL) {
        settle(trial, DT_UNSUPPORTED, not_judged, not_judged, NULL);
    } else if (answer->kind == DT_ANSWER_REFUSED) {
        judge_refusal(trial, answer->text);
    } else {
        oracle->judge(trial, answer->program);
        if (trial->legality.broken != 0) blame_illegal_case(trial);
    }
}

struct dt_trial dt_judge(const struct dt_case *any, const struct dt_answer *answer,
                         const struct dt_terms *terms, struct dt_arena *arena) {
    const struct dt_answer read = dt_answer_as_program(any, *answer, arena);
    answer = &read;
    struct dt_trial trial = {.any = answer->restated != NULL ? answer->restated : any,
                             .terms = terms,
                             .arena = arena,
                             .verdict = {DT_AGREE, "", ""}};
    switch (answer->kind) {
    case DT_ANSWER_PROGRAM:
    case DT_ANSWER_REFUSED: judge_answer(&trial, answer); break;
    case DT_ANSWER_KERNEL:
    case DT_ANSWER_UNSUPPORTED: judge_declining(&trial, answer->text); break;
    case DT_ANSWER_CRASHED: settle(&trial, DT_CRASH, answer->cause, answer->text, NULL); break;
    case DT_ANSWER_TIMED_OUT: settle(&trial, DT_TIMEOUT, "no-answer", answer->text, NULL); break;
    }
    trial.any = any;
    return trial;
}

static bool waive_one(struct dt_terms *terms, const char *name, struct dt_arena *arena,
                      struct dt_error *error) {
    struct dt_guess guess = {.typed = name};
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        /* Row 0 is the meaning, without which nothing is judged. */
        for (size_t row = 1; row < dt_oracles[id]->rule_count; row++) {
            const char *known = dt_arena_printf(arena, "%s.%s", dt_families[id]->name,
                                                dt_oracles[id]->rules[row].id);
            dt_guess_offer(&guess, known);
            if (strcasecmp(known, name) != 0) continue;
            terms->waived[id] |= DT_RULE(row);
            return true;
        }
    }
    return DT_FAIL_UNKNOWN(&guess, "rule", error);
}

bool dt_waive(struct dt_terms *terms, const char *names, struct dt_error *error) {
    struct dt_arena arena = {0};
    const struct dt_words words = dt_split_commas(names, &arena);
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++)
        ok = waive_one(terms, words.at[i], &arena, error);
    dt_arena_free(&arena);
    return ok;
}
