/* Keeps a case inside a scope. */
#include "core/scope.h"

#include "core/case.h"

#include <stdlib.h>
#include <string.h>

/* Rounds down, unless that falls under the minimum. */
static int64_t nearest_allowed(const struct dt_key_scope *key, int64_t number) {
    if (number == DT_NONE) return number;
    dt_wide near = DT_MAX(DT_MIN(number, key->max), key->min);
    near -= near % key->multiple;
    if (near < key->min) near += key->multiple;
    if (key->power_of_two) {
        dt_wide power = 1;
        while (2 * power <= near || power < key->min)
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

static uint32_t choice_in(const struct dt_field *field, const struct dt_case *any) {
    const void *value = dt_field_in(field, any);
    return field->kind == DT_FIELD_BOOL ? *(const bool *)value : *(const uint32_t *)value;
}

static bool choice_is_allowed(const struct dt_key_scope *key, const struct dt_case *any) {
    return key->choices == 0 || (key->choices >> choice_in(key->field, any) & 1);
}

static void conform_key(const struct dt_key_scope *key, struct dt_case *any) {
    if (key->at_default) {
        dt_field_reset(key->field, any);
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

void dt_scope_conform(const struct dt_scope *scope, struct dt_case *any) {
    const struct dt_family_scope *own = &scope->of[any->family->id];
    for (size_t i = 0; i < own->keys.count; i++)
        conform_key(&own->keys.at[i], any);
}

/* A default may depend on other fields, as row-major strides do. */
static bool is_as_derived(const struct dt_field *field, const struct dt_case *any) {
    size_t count = 0, derived_count = 0;
    const int64_t *numbers = dt_field_numbers(field, any, &count);
    if (count == 0) return false;
    struct dt_case *copy = dt_allocated(malloc(any->family->case_record.bytes));
    memcpy(copy, any, any->family->case_record.bytes);
    dt_field_reset(field, copy);
    struct dt_error error;
    const bool is_complete = dt_case_complete(copy, &error);
    const int64_t *derived = dt_field_numbers(field, copy, &derived_count);
    const bool same = is_complete && count == derived_count &&
                      memcmp(numbers, derived, count * sizeof *numbers) == 0;
    free(copy);
    return same;
}

static bool key_holds(const struct dt_key_scope *key, const struct dt_case *any) {
    if (key->at_default)
        return dt_field_is_default(key->field, any) || is_as_derived(key->field, any);
    size_t count = 0;
    const int64_t *numbers = dt_field_numbers(key->field, any, &count);
    for (size_t i = 0; i < count; i++)
        if (!number_is_allowed(key, numbers[i])) return false;
    return choice_is_allowed(key, any);
}

static bool type_holds(const struct dt_family_scope *own, const struct dt_case *any) {
    const struct dt_type *type = own->types.count > 0 ? dt_case_type(any) : NULL;
    for (size_t i = 0; type != NULL && i < own->types.count; i++)
        if (dt_type_equal(own->types.at[i], *type)) return true;
    return type == NULL;
}

static bool device_holds(const struct dt_family_scope *own, const struct dt_case *any) {
    const struct dt_device *device = own->devices.count > 0 ? dt_case_device(any) : NULL;
    for (size_t i = 0; device != NULL && i < own->devices.count; i++)
        if (memcmp(own->devices.at[i], device, any->family->device_record.bytes) == 0) return true;
    return device == NULL;
}

bool dt_scope_holds(const struct dt_scope *scope, const struct dt_case *any) {
    const struct dt_family_scope *own = &scope->of[any->family->id];
    for (size_t i = 0; i < own->keys.count; i++)
        if (!key_holds(&own->keys.at[i], any)) return false;
    return type_holds(own, any) && device_holds(own, any);
}
