/* Keeps a case inside a scope. */
#include "core/scope.h"

#include "core/case.h"

#include <string.h>

/* Rounds down, unless that falls under the minimum. */
static int64_t nearest_allowed(const struct dt_key_scope *key, int64_t number) {
    if (number == DT_NONE) return number;
    dt_wide near = DT_MAX(DT_MIN(number, key->max), key->min);
    near -= near % key->multiple;
    if (near < key->min) near += key->multiple;
    if (key->power_of_two) {
        dt_wide power = 1;
        while (2 * power <= near || power < DT_MAX(key->min, key->multiple))
            power *= 2;
        near = power;
    }
    return (int64_t)DT_MIN(near, DT_MAX_NUMBER);
}

static bool number_is_allowed(const struct dt_key_scope *key, int64_t number) {
    return number == DT_NONE ||
           (number >= key->min && number <= key->max && number % key->multiple == 0 &&
            (!key->power_of_two || (number > 0 && (number & (number - 1)) == 0)) &&
            dt_field_admits(key->field, number));
}

bool dt_key_allows_a_number(const struct dt_key_scope *key) {
    return number_is_allowed(key, nearest_allowed(key, key->min));
}

/* What another list has for entry `i` of a key's `count`, innermost together. */
static int64_t entry_of(const struct dt_field *list, const struct dt_case *any, size_t i,
                        size_t count, int64_t fallback) {
    const struct dt_ints *entries = list ? dt_field_in(list, any) : &(struct dt_ints){0};
    const size_t from_end = count - i;
    return from_end <= entries->count ? DT_MAX(entries->at[entries->count - from_end], 1)
                                      : fallback;
}

/* The nearest number at or under entry `i` that `below` and `multiple_of` allow. */
static int64_t fitted(const struct dt_key_scope *key, const struct dt_case *any, int64_t number,
                      size_t i, size_t count) {
    if (number == DT_NONE) return number;
    number = DT_MIN(number, entry_of(key->below, any, i, count, INT64_MAX) - 1);
    return number - number % entry_of(key->multiple_of, any, i, count, 1);
}

static void round_to_steps(const struct dt_key_scope *key, struct dt_case *any) {
    size_t count = 0;
    int64_t *numbers = dt_field_numbers(key->field, any, &count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = fitted(key, any, numbers[i], i, count);
}

static uint32_t choice_in(const struct dt_field *field, const struct dt_case *any) {
    const void *value = dt_field_in(field, any);
    return field->kind == DT_FIELD_BOOL ? *(const bool *)value : *(const uint32_t *)value;
}

static bool choice_is_allowed(const struct dt_key_scope *key, const struct dt_case *any) {
    return key->choices == 0 || (key->choices >> choice_in(key->field, any) & 1);
}

static bool has_dynamic_value(const struct dt_field *dynamic, const struct dt_case *any) {
    for (size_t i = 0; i < dynamic->record->count; i++) {
        size_t count = 0;
        const int64_t *divisors =
            dt_field_numbers(&dynamic->record->fields[i], dt_field_in(dynamic, any), &count);
        for (size_t k = 0; k < count; k++)
            if (divisors[k] != DT_NONE) return true;
    }
    return false;
}

/* The outermost extent becomes a run-time value of which nothing is known. */
static void hide_first_extent(const struct dt_field *dynamic, struct dt_case *any) {
    const struct dt_field *first = &dynamic->record->fields[0];
    size_t count = 0;
    dt_field_numbers(dt_record_find(&any->family->case_record, first->name), any, &count);
    void *holder = dt_field_in(dynamic, any);
    if (first->kind == DT_FIELD_INTS) ((struct dt_ints *)dt_field_in(first, holder))->count = count;
    int64_t *divisors = dt_field_numbers(first, holder, &count);
    for (size_t i = 0; i < count; i++)
        divisors[i] = i == 0 ? 1 : DT_NONE;
}

static void conform_key(const struct dt_key_scope *key, struct dt_case *any) {
    if (key->or_default && dt_field_is_default(key->field, any)) return;
    if (key->at_default) {
        dt_field_reset(key->field, any);
    } else if (key->has_dynamic_value) {
        if (!has_dynamic_value(key->field, any)) hide_first_extent(key->field, any);
    } else if (!choice_is_allowed(key, any)) {
        void *value = dt_field_in(key->field, any);
        const uint32_t first = (uint32_t)__builtin_ctzll(key->choices);
        if (key->field->kind == DT_FIELD_BOOL)
            *(bool *)value = first != 0;
        else
            *(uint32_t *)value = first;
    } else {
        size_t count = 0;
        int64_t *numbers = dt_field_numbers(key->field, any, &count);
        for (size_t i = 0; i < count; i++)
            numbers[i] = nearest_allowed(key, numbers[i]);
    }
}

static bool leaves_default(const struct dt_family_scope *own, const struct dt_field *field) {
    for (size_t i = 0; i < own->keys.count; i++)
        if (own->keys.at[i].field == field && !own->keys.at[i].or_default) return false;
    return true;
}

void dt_scope_stamp(const struct dt_scope *scope, struct dt_case *any) {
    if (!scope->checks_dynamic) return;
    const struct dt_field *field = dt_record_find(&any->family->case_record, "checks_dynamic");
    if (field != NULL) *(bool *)dt_field_in(field, any) = true;
}

void dt_scope_conform(const struct dt_scope *scope, struct dt_case *any) {
    const struct dt_family_scope *own = &scope->of[any->family->id];
    const struct dt_record *record = &any->family->case_record;
    /* What follows from other fields, as dma's `len` does, goes on following them when they move.
     */
    for (size_t i = 0; own->keys.count > 0 && i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        if ((field->flags & DT_DERIVED) && leaves_default(own, field) &&
            dt_case_is_at_default(any, field))
            dt_field_reset(field, any);
    }
    for (size_t i = 0; i < own->keys.count; i++)
        if (own->keys.at[i].or_default && dt_case_is_at_default(any, own->keys.at[i].field))
            dt_field_reset(own->keys.at[i].field, any);
    for (size_t i = 0; i < own->keys.count; i++)
        conform_key(&own->keys.at[i], any);
    for (size_t i = 0; i < own->keys.count; i++)
        round_to_steps(&own->keys.at[i], any);
}

static bool key_holds(const struct dt_key_scope *key, const struct dt_case *any) {
    if (key->at_default) return dt_case_is_at_default(any, key->field);
    if (key->or_default && dt_case_is_at_default(any, key->field)) return true;
    if (key->has_dynamic_value) return has_dynamic_value(key->field, any);
    size_t count = 0;
    const int64_t *numbers = dt_field_numbers(key->field, any, &count);
    for (size_t i = 0; i < count; i++)
        if (!number_is_allowed(key, numbers[i]) ||
            fitted(key, any, numbers[i], i, count) != numbers[i])
            return false;
    const int64_t entries = (int64_t)(key->field->kind == DT_FIELD_PAIRS ? count / 2 : count);
    return entries >= key->min_entries && (key->max_entries == 0 || entries <= key->max_entries) &&
           choice_is_allowed(key, any);
}

static bool type_holds(const struct dt_family_scope *own, const struct dt_case *any) {
    const struct dt_type *type = own->types.count > 0 ? dt_case_type(any) : NULL;
    for (size_t i = 0; type != NULL && i < own->types.count; i++)
        if (dt_type_equal(own->types.at[i], *type)) return true;
    return type == NULL;
}

bool dt_scope_has_device(const struct dt_scope *scope, const struct dt_family *family,
                         const struct dt_device *device) {
    const struct dt_family_scope *own = &scope->of[family->id];
    for (size_t i = 0; i < own->devices.count; i++)
        if (memcmp(own->devices.at[i], device, family->device_record.bytes) == 0) return true;
    return own->devices.count == 0;
}

bool dt_scope_holds(const struct dt_scope *scope, const struct dt_case *any) {
    const struct dt_family_scope *own = &scope->of[any->family->id];
    for (size_t i = 0; i < own->keys.count; i++)
        if (!key_holds(&own->keys.at[i], any)) return false;
    return type_holds(own, any) && (own->devices.count == 0 ||
                                    dt_scope_has_device(scope, any->family, dt_case_device(any)));
}
