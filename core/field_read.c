/* JSON into a struct, by its table of fields. */
#include "core/device.h"
#include "core/json.h"

#include <string.h>

enum { MAX_KEYS = 48, MAX_PROGRAM_ENTRIES = 1 << 20 };

static bool read_entry(const struct dt_field *field, const json_t *json, int64_t *number,
                       struct dt_error *error) {
    *number = DT_NONE;
    if (json_is_null(json) && (field->flags & DT_NULL_ENTRIES)) return true;
    return dt_json_int(json, field->min, dt_field_max(field), number, error);
}

static bool read_entries(const struct dt_field *field, const json_t *json, int64_t *numbers,
                         struct dt_error *error) {
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!read_entry(field, json_array_get(json, i), &numbers[i], error))
            return DT_FAIL_IN(error, "entry %zu", i);
    return true;
}

static bool read_count(const struct dt_field *field, const json_t *json, size_t capacity,
                       size_t *count, struct dt_error *error) {
    if (!json_is_array(json)) return DT_FAIL(error, "must be a list");
    const size_t size = json_array_size(json);
    const size_t most = field->max_count != 0 ? field->max_count : capacity;
    if (size != most && field->min_count == most)
        return DT_FAIL(error, "must have %zu entries, not %zu", most, size);
    if (size < field->min_count)
        return DT_FAIL(error, "has %zu entries, and needs %zu or more", size, field->min_count);
    if (size > most)
        return DT_FAIL_LIMIT(error, "has %zu entries, past the limit of %zu", size, most);
    *count = size;
    return true;
}

static bool read_ints(const struct dt_field *field, const json_t *json, struct dt_ints *ints,
                      struct dt_error *error) {
    return read_count(field, json, DT_MAX_RANK, &ints->count, error) &&
           read_entries(field, json, ints->at, error);
}

static bool read_pairs(const struct dt_field *field, const json_t *json, struct dt_pairs *pairs,
                       struct dt_error *error) {
    if (!read_count(field, json, DT_MAX_RANK, &pairs->count, error)) return false;
    for (size_t i = 0; i < pairs->count; i++) {
        const json_t *pair = json_array_get(json, i);
        if (json_array_size(pair) != 2)
            return DT_FAIL(error, "entry %zu: must be a list of two integers", i);
        if (!read_entries(field, pair, pairs->at[i], error))
            return DT_FAIL_IN(error, "pair %zu", i);
    }
    return true;
}

/* A DT_LIST of numbers or of records. */
static bool read_list(const struct dt_field *field, const json_t *json, void *value,
                      struct dt_arena *arena, struct dt_error *error) {
    const struct dt_record *record = field->record;
    DT_LIST(void) list;
    if (!read_count(field, json, MAX_PROGRAM_ENTRIES, &list.count, error)) return false;
    list.at = dt_arena_zeroed(arena, list.count * (record ? record->bytes : sizeof(int64_t)));
    memcpy(value, &list, sizeof list);
    if (record == NULL) return read_entries(field, json, list.at, error);
    for (size_t i = 0; i < list.count; i++) {
        void *item = (char *)list.at + i * record->bytes;
        dt_record_reset(record, item);
        if (!dt_record_read(record, json_array_get(json, i), NULL, item, arena, error))
            return DT_FAIL_IN(error, "entry %zu", i);
    }
    return true;
}

static bool read_bool(const json_t *json, bool *flag, struct dt_error *error) {
    *flag = json_is_true(json);
    return json_is_boolean(json) || DT_FAIL(error, "must be true or false");
}

static bool read_choice(const struct dt_field *field, const json_t *json, uint32_t *choice,
                        struct dt_error *error) {
    size_t index = 0;
    if (!dt_json_choice(json, field->choices, &index, error)) return false;
    *choice = (uint32_t)index;
    return true;
}

static bool read_text(const struct dt_field *field, const json_t *json, char *text,
                      struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "must be a string");
    if (json_string_length(json) >= field->max_count)
        return DT_FAIL(error, "is past the limit of %zu bytes", field->max_count - 1);
    memcpy(text, json_string_value(json), json_string_length(json) + 1);
    return true;
}

static bool read_string(const json_t *json, const char **text, struct dt_arena *arena,
                        struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "must be a string");
    *text = dt_arena_text(arena, json_string_value(json), json_string_length(json));
    return true;
}

static bool read_field(const struct dt_field *field, const json_t *json, void *holder,
                       struct dt_arena *arena, struct dt_error *error) {
    if (field->read != NULL) return field->read(json, holder, arena, error);
    void *value = dt_field_in(field, holder);
    switch (field->kind) {
    case DT_FIELD_INT: return dt_json_int(json, field->min, dt_field_max(field), value, error);
    case DT_FIELD_BOOL: return read_bool(json, value, error);
    case DT_FIELD_CHOICE: return read_choice(field, json, value, error);
    case DT_FIELD_TYPE: return dt_json_type(json, value, error);
    case DT_FIELD_TEXT: return read_text(field, json, value, error);
    case DT_FIELD_STRING: return read_string(json, value, arena, error);
    case DT_FIELD_INTS: return read_ints(field, json, value, error);
    case DT_FIELD_PAIRS: return read_pairs(field, json, value, error);
    case DT_FIELD_RECORD: return dt_record_read(field->record, json, NULL, value, arena, error);
    case DT_FIELD_DEVICE:
        return dt_device_read(((struct dt_case *)holder)->family, json, value, error);
    case DT_FIELD_NUMBERS:
    case DT_FIELD_RECORDS: return read_list(field, json, value, arena, error);
    case DT_FIELD_CUSTOM: break;
    }
    return DT_FAIL(error, "cannot be given");
}

static bool has_known_keys(const struct dt_record *record, const json_t *json,
                           const char *const *ignored, struct dt_error *error) {
    const char *names[MAX_KEYS] = {NULL};
    size_t count = 0;
    for (; count < record->count; count++)
        names[count] = record->fields[count].name;
    for (; ignored != NULL && *ignored != NULL; ignored++)
        names[count++] = *ignored;
    return dt_json_keys(json, names, error);
}

bool dt_record_read(const struct dt_record *record, const json_t *json, const char *const *ignored,
                    void *holder, struct dt_arena *arena, struct dt_error *error) {
    if (!has_known_keys(record, json, ignored, error)) return false;
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        const json_t *value = json_object_get(json, field->name);
        if (value != NULL && !json_is_null(value)) {
            if (!read_field(field, value, holder, arena, error))
                return DT_FAIL_IN(error, "%s", field->name);
        } else if (field->flags & DT_REQUIRED) {
            return DT_FAIL(error, "%s: is missing", field->name);
        } else if (value != NULL && (field->flags & DT_NULLABLE)) {
            dt_field_reset(field, holder);
        }
    }
    return true;
}
