/* The terms are coarse on purpose: one bug shrinks to many cases, and should have few conditions.
 */
#include "fuzz/bugs/needs.h"

#include "core/case.h"
#include "core/device.h"
#include "fuzz/bugs/evidence.h"
#include "fuzz/crash.h"
#include "fuzz/generator.h"

#include <string.h>

enum { MAX_DIFFERING = 8, SMALLEST_POWER = 8 };

struct needs {
    struct dt_evidence evidence;
    const char *text;
    struct dt_arena *arena;
};

/* Adds a term if the family has its keys and it holds. */
DT_PRINTF(2) static bool offer(struct needs *needs, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *term = dt_arena_vprintf(needs->arena, format, arguments);
    va_end(arguments);
    struct dt_condition condition;
    struct dt_error error;
    if (!dt_condition_read(needs->evidence.any->family, term, &condition, needs->arena, &error) ||
        !dt_condition_holds(&condition, &needs->evidence))
        return false;
    needs->text = dt_arena_printf(needs->arena, "%s%s%s", needs->text,
                                  needs->text[0] != '\0' ? " and " : "", term);
    return true;
}

static void offer_numbers(struct needs *needs, const char *key, bool is_zero_odd) {
    static const int powers[] = {31, 16, SMALLEST_POWER};
    offer(needs, "%s < 0", key);
    if (is_zero_odd) offer(needs, "%s = 0", key);
    for (size_t i = 0; i < DT_COUNT(powers); i++)
        if (offer(needs, "%s >= 2^%d", key, powers[i])) return;
}

/* Shrinking takes a number below the default that other keys give it, though nothing needs that. */
static bool is_below_default(const struct needs *needs, const struct dt_field *field) {
    if (field->kind != DT_FIELD_INT || !(field->flags & DT_DERIVED)) return false;
    struct dt_case *plain = dt_case_copy(needs->evidence.any, needs->arena);
    struct dt_error error;
    dt_field_reset(field, plain);
    return plain->family->complete(plain, &error) &&
           *(const int64_t *)dt_field_in(field, needs->evidence.any) <
               *(const int64_t *)dt_field_in(field, plain);
}

static void offer_field(struct needs *needs, const struct dt_field *field) {
    const struct dt_case *any = needs->evidence.any;
    const void *value = dt_field_in(field, any);
    const char *key = field->name;
    const bool is_always_there = field->flags & (DT_REQUIRED | DT_DERIVED);
    switch (field->kind) {
    case DT_FIELD_DEVICE: {
        const char *name = ((const struct dt_device *)value)->name;
        if (strcmp(name, dt_device_built_in(any->family, 0)->name) != 0)
            offer(needs, "%s is %s", key, name[0] != '\0' ? name : "custom");
        return;
    }
    case DT_FIELD_TYPE: offer(needs, "bits < 8"); return;
    case DT_FIELD_CHOICE:
        if (!dt_field_is_default(field, any))
            offer(needs, "%s is %s", key, field->choices[*(const uint32_t *)value]);
        return;
    case DT_FIELD_TEXT:
    case DT_FIELD_CUSTOM: return;
    default: break;
    }
    if (!(field->flags & DT_REQUIRED) && !is_below_default(needs, field))
        offer(needs, "%s is set", key);
    if (field->flags & DT_NULL_ENTRIES) offer(needs, "%s is computed", key);
    if (field->kind == DT_FIELD_PAIRS) {
        offer_numbers(needs, dt_arena_printf(needs->arena, "%s.first", key), false);
        offer_numbers(needs, dt_arena_printf(needs->arena, "%s.second", key), false);
    } else {
        offer_numbers(needs, key, is_always_there && field->kind == DT_FIELD_INTS);
    }
}

static void offer_case(struct needs *needs) {
    const struct dt_record *record = &needs->evidence.any->family->case_record;
    size_t least_rank = 1;
    for (size_t i = 0; i < record->count; i++)
        if (record->fields[i].flags & DT_REQUIRED)
            least_rank = DT_MAX(least_rank, record->fields[i].min_count);
    for (size_t rank = DT_MAX_RANK; rank > least_rank; rank--)
        if (offer(needs, "rank >= %zu", rank)) break;
    for (size_t i = 0; i < record->count; i++)
        offer_field(needs, &record->fields[i]);
    offer(needs, "origin + tile > shape");
    offer(needs, "origin > shape");
}

bool dt_has_needs(const struct dt_trial *trial) {
    const struct dt_verdict *verdict = &trial->verdict;
    if (dt_has_died(verdict)) return true;
    /* A hang costs too much to shrink, and nonsense is seldom due to the case. */
    return dt_generators[trial->any->family->id]->name_cause == NULL &&
           (dt_class_of(verdict->outcome) != DT_CLASS_BROKEN ||
            strcmp(verdict->cause, "verifier") == 0);
}

const char *dt_needs_of(const struct dt_attempt *shrunk) {
    const struct dt_trial *trial = &shrunk->trial;
    if (!dt_has_needs(trial)) return "";
    struct needs needs = {dt_evidence_of(shrunk), "", trial->arena};
    const struct dt_evidence *evidence = &needs.evidence;
    const bool has_died = dt_has_died(&trial->verdict);
    if (evidence->said[0] != '\0') offer(&needs, "it says \"%s\"", evidence->said);
    if (dt_generators[trial->any->family->id]->name_cause != NULL ||
        (has_died && dt_last_words(trial->verdict.detail).is_telling))
        return needs.text;
    offer_case(&needs);
    for (size_t i = 0; i < DT_MIN(evidence->differing.count, (size_t)MAX_DIFFERING); i++)
        offer(&needs, "%s differs", evidence->differing.at[i]);
    offer(&needs, DT_NOTHING_ELSE);
    return needs.text;
}

bool dt_is_about_size(const struct dt_term *term) {
    const struct dt_operand *key = &term->left.at[0];
    if (term->kind == DT_TERM_IS)
        return key->field->kind == DT_FIELD_DEVICE || (key->field->flags & DT_DERIVED);
    return term->kind == DT_TERM_COMPARES && term->orders == (DT_GREATER | DT_EQUAL) &&
           term->right.at[0].number <= 1 << SMALLEST_POWER;
}
