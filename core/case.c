#include "core/case.h"

#include "core/json.h"

#include <alloca.h>
#include <string.h>

static void *first_of_kind(const struct dt_case *any, enum dt_field_kind kind) {
    const struct dt_record *record = &any->family->case_record;
    for (size_t i = 0; i < record->count; i++)
        if (record->fields[i].kind == kind) return dt_field_in(&record->fields[i], any);
    return NULL;
}

struct dt_device *dt_case_device(const struct dt_case *any) {
    return first_of_kind(any, DT_FIELD_DEVICE);
}

struct dt_type *dt_case_type(const struct dt_case *any) {
    return first_of_kind(any, DT_FIELD_TYPE);
}

char *dt_case_pipeline(const struct dt_case *any) {
    const struct dt_field *field = dt_record_find(&any->family->case_record, "passes");
    return field != NULL ? dt_field_in(field, any) : NULL;
}

struct dt_case *dt_case_new(const struct dt_family *family, struct dt_arena *arena) {
    struct dt_case *any = dt_arena_zeroed(arena, family->case_record.bytes);
    any->family = family;
    dt_record_reset(&family->case_record, any);
    struct dt_device *device = dt_case_device(any);
    if (device != NULL) memcpy(device, family->devices, family->device_record.bytes);
    return any;
}

struct dt_case *dt_case_copy(const struct dt_case *any, struct dt_arena *arena) {
    return dt_arena_copy(arena, any, any->family->case_record.bytes);
}

static bool divisors_fit(const struct dt_case *any, const struct dt_field *field,
                         const void *dynamic, struct dt_error *error) {
    const struct dt_field *twin = dt_record_find(&any->family->case_record, field->name);
    if (twin == NULL || twin->kind != field->kind) return true;
    size_t count = 0, value_count = 0;
    const int64_t *divisors = dt_field_numbers(field, dynamic, &count);
    const int64_t *values = dt_field_numbers(twin, any, &value_count);
    if (count != 0 && count != value_count)
        return DT_FAIL(error, "has %zu entries, and %s has %zu", count, twin->name, value_count);
    for (size_t i = 0; i < count; i++)
        if (divisors[i] > 0 && values[i] != DT_NONE && values[i] % divisors[i] != 0)
            return DT_FAIL(error, "%" PRId64 " does not divide %" PRId64, divisors[i], values[i]);
    return true;
}

bool dt_case_complete(struct dt_case *any, struct dt_error *error) {
    if (!any->family->complete(any, error)) return false;
    const struct dt_field *dynamic = dt_record_find(&any->family->case_record, "dynamic");
    for (size_t i = 0; dynamic && dynamic->record && i < dynamic->record->count; i++) {
        const struct dt_field *field = &dynamic->record->fields[i];
        if (!divisors_fit(any, field, dt_field_in(dynamic, any), error))
            return DT_FAIL_IN(error, "dynamic: %s", field->name);
    }
    return true;
}

bool dt_case_is_at_default(const struct dt_case *any, const struct dt_field *field) {
    if (dt_field_is_default(field, any)) return true;
    const size_t bytes = any->family->case_record.bytes;
    struct dt_case *copy = memcpy(alloca(bytes), any, bytes);
    dt_field_reset(field, copy);
    struct dt_error error;
    if (!any->family->complete(copy, &error)) return false;
    if (field->kind == DT_FIELD_TEXT)
        return strcmp(dt_field_in(field, any), dt_field_in(field, copy)) == 0;
    size_t count = 0, derived_count = 0;
    const int64_t *numbers = dt_field_numbers(field, any, &count);
    const int64_t *derived = dt_field_numbers(field, copy, &derived_count);
    return count > 0 && count == derived_count &&
           memcmp(numbers, derived, count * sizeof *numbers) == 0;
}

static const struct dt_family *family_of(const json_t *json, struct dt_error *error) {
    const char *name = json_string_value(json_object_get(json, "family"));
    if (name != NULL) return dt_family_named(name, error);
    dt_error_set(error, json_is_object(json) ? "family: is missing; it is a name such as \"tdm\""
                                             : "a case must be a JSON object");
    return NULL;
}

/* A null where a number belongs is more likely a lost value than a wish for 0. */
static bool has_no_lost_number(const struct dt_record *record, const json_t *json,
                               struct dt_error *error) {
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        if (field->kind == DT_FIELD_INT && !(field->flags & (DT_NULLABLE | DT_DERIVED)) &&
            json_is_null(json_object_get(json, field->name)))
            return DT_FAIL(error, "%s: is null; give a number, or leave the key out", field->name);
    }
    return true;
}

struct dt_case *dt_case_read(const json_t *json, struct dt_arena *arena, struct dt_error *error) {
    static const char *const common_keys[] = {"family", "note", "expect", NULL};
    const struct dt_family *family = family_of(json, error);
    if (family == NULL || !has_no_lost_number(&family->case_record, json, error)) return NULL;
    struct dt_case *any = dt_case_new(family, arena);
    if (!dt_record_read(&family->case_record, json, common_keys, any, arena, error)) return NULL;
    return dt_case_complete(any, error) ? any : NULL;
}

struct dt_case *dt_case_parse(const char *text, struct dt_arena *arena, struct dt_error *error) {
    json_t *json = dt_json_parse(text, strlen(text), error);
    struct dt_case *any = json != NULL ? dt_case_read(json, arena, error) : NULL;
    json_decref(json);
    return any;
}

struct dt_case *dt_case_keep(const struct dt_case *any, struct dt_arena *arena) {
    struct dt_error error;
    json_t *json = dt_case_write(any);
    struct dt_case *kept = dt_case_read(json, arena, &error);
    json_decref(json);
    return dt_allocated(kept);
}

json_t *dt_case_write(const struct dt_case *any) {
    json_t *json = json_pack("{ss}", "family", any->family->name);
    json_object_update_new(json, dt_record_write(&any->family->case_record, any));
    return json;
}
