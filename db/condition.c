/* Whether a condition holds. */
#include "db/condition.h"

#include "core/case.h"

#include <string.h>
#include <strings.h>

static const void *holder_of(const struct dt_operand *key, const struct dt_case *any) {
    return (const char *)any + key->holder_offset;
}

static int64_t rank_of(const struct dt_case *any) {
    const struct dt_record *record = &any->family->case_record;
    for (size_t i = 0; i < record->count; i++)
        if (record->fields[i].flags & DT_PER_DIMENSION)
            return (int64_t) * (const size_t *)dt_field_in(&record->fields[i], any);
    return DT_NONE;
}

/* Its number in one dimension, counted from the innermost; DT_NONE if it has none there. */
static int64_t value_of(const struct dt_operand *operand, const struct dt_case *any,
                        int64_t from_inner) {
    if (operand->kind == DT_OPERAND_NUMBER) return operand->number;
    if (operand->kind == DT_OPERAND_RANK) return rank_of(any);
    if (operand->kind == DT_OPERAND_BITS)
        return dt_case_type(any) != NULL ? dt_case_type(any)->bits : DT_NONE;
    size_t count = 0;
    const int64_t *numbers = dt_field_numbers(operand->field, holder_of(operand, any), &count);
    if (operand->field->kind == DT_FIELD_INT) return numbers[0];
    const size_t width = operand->field->kind == DT_FIELD_PAIRS ? 2 : 1;
    const int64_t entries = (int64_t)(count / width);
    int64_t entry = operand->entry != DT_NONE ? operand->entry : -1 - from_inner;
    if (entry < 0) entry += entries;
    return entry >= 0 && entry < entries ? numbers[(size_t)entry * width + operand->column]
                                         : DT_NONE;
}

static bool add_up(const struct dt_sum *sum, const struct dt_case *any, int64_t from_inner,
                   dt_wide *total) {
    for (size_t i = 0; i < sum->count; i++) {
        const int64_t value = value_of(&sum->at[i], any, from_inner);
        if (value == DT_NONE) return false;
        *total += value;
    }
    return true;
}

static bool compares(const struct dt_term *term, const struct dt_case *any) {
    for (int64_t k = 0; k < DT_MAX_RANK; k++) {
        dt_wide left = 0, right = 0;
        if (add_up(&term->left, any, k, &left) && add_up(&term->right, any, k, &right) &&
            (term->orders & (left < right    ? DT_LESS
                             : left == right ? DT_EQUAL
                                             : DT_GREATER)))
            return true;
    }
    return false;
}

/* An entry is null where an expression stands for it. */
static bool is_computed(const struct dt_field *field, const void *holder) {
    size_t count = 0;
    const int64_t *numbers = dt_field_numbers(field, holder, &count);
    for (size_t k = 0; k < count; k++)
        if (numbers[k] == DT_NONE) return true;
    return false;
}

static const char *word_for(const struct dt_field *field, const void *value) {
    if (field->kind == DT_FIELD_BOOL) return *(const bool *)value ? "true" : "false";
    if (field->kind == DT_FIELD_CHOICE) return field->choices[*(const uint32_t *)value];
    const char *name = ((const struct dt_device *)value)->name;
    return name[0] != '\0' ? name : "custom";
}

/* Only its JSON shows whether a custom field is empty. */
static bool holds_something(const struct dt_field *field, const void *holder) {
    if (field->kind == DT_FIELD_CUSTOM) {
        json_t *json = field->write(holder);
        const bool is_empty = json == NULL || (json_is_object(json) && json_object_size(json) == 0);
        json_decref(json);
        return !is_empty;
    }
    if (field->kind != DT_FIELD_RECORD) return !dt_field_is_default(field, holder);
    for (size_t i = 0; i < field->record->count; i++)
        if (holds_something(&field->record->fields[i], dt_field_in(field, holder))) return true;
    return false;
}

static bool is(const struct dt_operand *key, const char *word, const struct dt_case *any) {
    const struct dt_field *field = key->field;
    const void *holder = holder_of(key, any), *value = dt_field_in(field, holder);
    struct dt_type type;
    if (strcasecmp(word, "set") == 0)
        return holds_something(field, holder) &&
               (holder != any || !dt_case_is_at_default(any, field));
    switch (field->kind) {
    case DT_FIELD_TYPE:
        return dt_type_parse(word, strlen(word), &type) &&
               dt_type_equal(type, *(const struct dt_type *)value);
    case DT_FIELD_BOOL:
    case DT_FIELD_CHOICE:
    case DT_FIELD_DEVICE: return strcasecmp(word, word_for(field, value)) == 0;
    default: return is_computed(field, holder);
    }
}

bool dt_term_holds(const struct dt_term *term, const struct dt_evidence *evidence) {
    switch (term->kind) {
    case DT_TERM_COMPARES: return compares(term, evidence->any);
    case DT_TERM_IS: return is(&term->left.at[0], term->word, evidence->any);
    case DT_TERM_SAYS: return strstr(evidence->said, term->word) != NULL;
    case DT_TERM_DIFFERS: break;
    }
    for (size_t i = 0; i < evidence->differing.count; i++)
        if (strcasecmp(evidence->differing.at[i], term->word) == 0) return true;
    return false;
}

bool dt_condition_holds(const struct dt_condition *condition, const struct dt_evidence *evidence) {
    for (size_t i = 0; i < condition->terms.count; i++)
        if (!dt_term_holds(&condition->terms.at[i], evidence)) return false;
    return true;
}

static bool is_same_sum(const struct dt_sum *a, const struct dt_sum *b) {
    for (size_t i = 0; i < a->count; i++) {
        const struct dt_operand *x = &a->at[i], *y = &b->at[i];
        if (x->kind != y->kind || x->number != y->number || x->field != y->field ||
            x->holder_offset != y->holder_offset || x->column != y->column || x->entry != y->entry)
            return false;
    }
    return a->count == b->count;
}

static bool is_lower_bound(const struct dt_term *term) {
    return term->orders == (DT_GREATER | DT_EQUAL) && term->right.count == 1 &&
           term->right.at[0].kind == DT_OPERAND_NUMBER;
}

static bool implies(const struct dt_term *term, const struct dt_term *other) {
    if (term->kind != other->kind || term->orders != other->orders ||
        !is_same_sum(&term->left, &other->left))
        return false;
    if (term->kind == DT_TERM_SAYS) return strstr(other->word, term->word) != NULL; /* cut short */
    if (is_lower_bound(term) && is_lower_bound(other))
        return term->right.at[0].number >= other->right.at[0].number;
    return is_same_sum(&term->right, &other->right) && strcasecmp(term->word, other->word) == 0;
}

bool dt_condition_implies(const struct dt_condition *condition, const struct dt_term *term) {
    for (size_t i = 0; i < condition->terms.count; i++)
        if (implies(&condition->terms.at[i], term)) return true;
    return false;
}
