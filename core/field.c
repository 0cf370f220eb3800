#include "core/field.h"

#include <string.h>

#define DIVISORS(member)                                                     \
    {                                                                        \
        DT_FIELD(struct dt_window, member, INTS),                            \
            .flags = DT_NULL_ENTRIES | DT_PER_DIMENSION | DT_QUIET, .min = 1 \
    }

static const struct dt_field dynamic_window_fields[] = {DIVISORS(shape), DIVISORS(strides),
                                                        DIVISORS(origin), DIVISORS(tile)};

const struct dt_record dt_dynamic_window_record =
    DT_RECORD(struct dt_window, dynamic_window_fields);

const struct dt_field *dt_record_find(const struct dt_record *record, const char *name) {
    for (size_t i = 0; i < record->count; i++)
        if (strcmp(record->fields[i].name, name) == 0) return &record->fields[i];
    return NULL;
}

static int64_t default_number(const struct dt_field *field) {
    return field->flags & (DT_NULLABLE | DT_DERIVED) ? DT_NONE : field->fallback;
}

void dt_field_reset(const struct dt_field *field, void *holder) {
    void *value = dt_field_in(field, holder);
    switch (field->kind) {
    case DT_FIELD_INT: *(int64_t *)value = default_number(field); break;
    case DT_FIELD_BOOL: *(bool *)value = field->fallback != 0; break;
    case DT_FIELD_CHOICE: *(uint32_t *)value = 0; break;
    case DT_FIELD_TYPE: *(struct dt_type *)value = (struct dt_type)DT_INT(8); break;
    case DT_FIELD_TEXT: *(char *)value = '\0'; break;
    case DT_FIELD_STRING: *(const char **)value = NULL; break;
    case DT_FIELD_INTS: *(struct dt_ints *)value = (struct dt_ints){0}; break;
    case DT_FIELD_PAIRS: *(struct dt_pairs *)value = (struct dt_pairs){0}; break;
    case DT_FIELD_RECORD: dt_record_reset(field->record, value); break;
    case DT_FIELD_NUMBERS:
    case DT_FIELD_RECORDS: *(size_t *)value = 0; break;
    case DT_FIELD_DEVICE:
    case DT_FIELD_CUSTOM: break;
    }
}

void dt_record_reset(const struct dt_record *record, void *holder) {
    for (size_t i = 0; i < record->count; i++)
        dt_field_reset(&record->fields[i], holder);
}

static bool has_only_nulls(const struct dt_ints *ints) {
    for (size_t i = 0; i < ints->count; i++)
        if (ints->at[i] != DT_NONE) return false;
    return true;
}

static bool record_is_default(const struct dt_record *record, const void *holder) {
    for (size_t i = 0; i < record->count; i++)
        if (!dt_field_is_default(&record->fields[i], holder)) return false;
    return true;
}

bool dt_field_is_default(const struct dt_field *field, const void *holder) {
    const void *value = dt_field_in(field, holder);
    switch (field->kind) {
    case DT_FIELD_INT: return *(const int64_t *)value == default_number(field);
    case DT_FIELD_BOOL: return *(const bool *)value == (field->fallback != 0);
    case DT_FIELD_CHOICE: return *(const uint32_t *)value == 0;
    case DT_FIELD_TEXT: return *(const char *)value == '\0';
    case DT_FIELD_STRING: return *(const char *const *)value == NULL;
    case DT_FIELD_INTS:
        return field->flags & DT_NULL_ENTRIES ? has_only_nulls(value) : *(const size_t *)value == 0;
    case DT_FIELD_PAIRS:
    case DT_FIELD_NUMBERS:
    case DT_FIELD_RECORDS: return *(const size_t *)value == 0;
    case DT_FIELD_RECORD: return record_is_default(field->record, value);
    case DT_FIELD_TYPE:
    case DT_FIELD_DEVICE:
    case DT_FIELD_CUSTOM: break;
    }
    return false;
}

bool dt_field_admits(const struct dt_field *field, int64_t number) {
    return number >= field->min && number <= dt_field_max(field);
}

int64_t *dt_field_numbers(const struct dt_field *field, const void *holder, size_t *count) {
    void *value = dt_field_in(field, holder);
    if (field->kind == DT_FIELD_INTS) {
        *count = ((struct dt_ints *)value)->count;
        return ((struct dt_ints *)value)->at;
    }
    if (field->kind == DT_FIELD_PAIRS) {
        *count = 2 * ((struct dt_pairs *)value)->count;
        return (int64_t *)((struct dt_pairs *)value)->at;
    }
    *count = field->kind == DT_FIELD_INT;
    return *count > 0 ? value : NULL;
}
