/* A struct into JSON, by its table of fields. */
#include "core/device.h"
#include "core/json.h"

#include <string.h>

static json_t *write_number(const struct dt_field *field, int64_t number) {
    if (number == DT_NONE) return json_null();
    if ((field->flags & DT_HEX) && number > 0) return json_sprintf("0x%" PRIx64, (uint64_t)number);
    return dt_json_number(number);
}

static json_t *write_numbers(const struct dt_field *field, const int64_t *numbers, size_t count) {
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, write_number(field, numbers[i]));
    return json;
}

static json_t *write_pairs(const struct dt_field *field, const struct dt_pairs *pairs) {
    json_t *json = json_array();
    for (size_t i = 0; i < pairs->count; i++)
        json_array_append_new(json, write_numbers(field, pairs->at[i], 2));
    return json;
}

/* A DT_LIST of numbers or of records. */
static json_t *write_list(const struct dt_field *field, const void *value) {
    const struct dt_record *record = field->record;
    DT_LIST(const void) list;
    memcpy(&list, value, sizeof list);
    if (record == NULL) return write_numbers(field, list.at, list.count);
    json_t *json = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(json,
                              dt_record_write(record, (const char *)list.at + i * record->bytes));
    return json;
}

static json_t *write_field(const struct dt_field *field, const void *holder) {
    if (field->write != NULL) return field->write(holder);
    if ((field->flags & (DT_QUIET | DT_NULLABLE)) && dt_field_is_default(field, holder))
        return field->flags & DT_QUIET ? NULL : json_null();
    const void *value = dt_field_in(field, holder);
    const struct dt_ints *ints = value;
    switch (field->kind) {
    case DT_FIELD_INT: return write_number(field, *(const int64_t *)value);
    case DT_FIELD_BOOL: return json_boolean(*(const bool *)value);
    case DT_FIELD_CHOICE: return json_string(field->choices[*(const uint32_t *)value]);
    case DT_FIELD_TYPE: return json_string(dt_type_name(*(const struct dt_type *)value).text);
    case DT_FIELD_TEXT: return dt_json_text(value);
    case DT_FIELD_STRING: return dt_json_text(*(const char *const *)value);
    case DT_FIELD_INTS: return write_numbers(field, ints->at, ints->count);
    case DT_FIELD_PAIRS: return write_pairs(field, value);
    case DT_FIELD_RECORD: return dt_record_write(field->record, value);
    case DT_FIELD_DEVICE: return dt_device_write(((const struct dt_case *)holder)->family, value);
    case DT_FIELD_NUMBERS:
    case DT_FIELD_RECORDS: return write_list(field, value);
    case DT_FIELD_CUSTOM: break;
    }
    return NULL;
}

json_t *dt_record_write(const struct dt_record *record, const void *holder) {
    json_t *json = json_object();
    for (size_t i = 0; i < record->count; i++) {
        json_t *value = write_field(&record->fields[i], holder);
        if (value != NULL) json_object_set_new_nocheck(json, record->fields[i].name, value);
    }
    return json;
}
