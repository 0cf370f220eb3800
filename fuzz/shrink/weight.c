#include "fuzz/shrink/weight.h"

#include "core/case.h"
#include "core/device.h"
#include "fuzz/generator.h"

#include <string.h>

enum { ENTRY = 4096, BIT = 16, CUSTOM_DEVICE = 64 * ENTRY, ODDITY = 12 * BIT };

/* Grows with the logarithm, to a sixteenth of a bit; of two near numbers the rounder is lighter. */
static uint64_t number_weight(int64_t number) {
    if (number == 0 || number == DT_NONE) return 0;
    const uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    const uint32_t spare_bits = (uint32_t)__builtin_clzll(magnitude);
    const uint64_t sixteenths = magnitude << spare_bits >> 59 & 15;
    const uint64_t low_ones = (uint64_t)__builtin_popcountll(magnitude << spare_bits << 5);
    return BIT * (uint64_t)(64 - spare_bits) + sixteenths + DT_MIN(low_ones, 1) +
           (number < 0 ? BIT : 0);
}

static uint64_t record_weight(const struct dt_record *record, const void *holder);

static uint64_t device_weight(const struct dt_family *family, const struct dt_device *device) {
    for (size_t i = 0; i < family->device_count; i++)
        if (strcmp(dt_device_built_in(family, i)->name, device->name) == 0) return i;
    return CUSTOM_DEVICE + record_weight(&family->device_record, device);
}

static uint64_t field_weight(const struct dt_field *field, const void *holder) {
    const void *value = dt_field_in(field, holder);
    if (field->kind == DT_FIELD_DEVICE)
        return device_weight(((const struct dt_case *)holder)->family, value);
    if (field->kind == DT_FIELD_RECORD) return record_weight(field->record, value);
    if (field->kind == DT_FIELD_TYPE) {
        const struct dt_type *type = value;
        return number_weight(type->bits) + type->format + (type->bits < 8 ? 4 * BIT : 0);
    }
    if (field->kind == DT_FIELD_CUSTOM || field->kind == DT_FIELD_STRING ||
        dt_field_is_default(field, holder))
        return 0;
    if (field->kind == DT_FIELD_TEXT) return strlen(value);
    if (field->kind == DT_FIELD_CHOICE) return ENTRY + *(const uint32_t *)value;
    size_t count = 0;
    const int64_t *numbers = dt_field_numbers(field, holder, &count);
    const bool is_always_there = field->kind == DT_FIELD_INT && !(field->flags & DT_NULLABLE);
    uint64_t weight = is_always_there ? 1 : ENTRY * DT_MAX(count, (size_t)1);
    for (size_t i = 0; i < count; i++)
        weight += number_weight(numbers[i]);
    return weight;
}

static uint64_t record_weight(const struct dt_record *record, const void *holder) {
    uint64_t weight = 0;
    for (size_t i = 0; i < record->count; i++)
        weight += field_weight(&record->fields[i], holder);
    return weight;
}

/* A reader takes in row-major strides or a tensor that is its tile at a glance, and stumbles over
 * an extent or a stride of 0. Such things stay only where the finding needs them. */
static uint64_t oddity_weight(const struct dt_case *any) {
    const struct dt_record *record = &any->family->case_record;
    uint64_t weight = 0;
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        if (field->kind != DT_FIELD_INTS || !(field->flags & (DT_DERIVED | DT_REQUIRED))) continue;
        const struct dt_ints *ints = dt_field_in(field, any);
        for (size_t k = 0; k < ints->count; k++)
            weight += ints->at[k] == 0 ? ODDITY : 0;
        if ((field->flags & DT_DERIVED) && !dt_case_is_at_default(any, field)) weight += ODDITY;
    }
    return weight;
}

uint64_t dt_case_weight(const struct dt_case *any) {
    const struct dt_generator *generator = dt_generators[any->family->id];
    return record_weight(&any->family->case_record, any) + oddity_weight(any) +
           (generator->weight != NULL ? generator->weight(any) : 0);
}
