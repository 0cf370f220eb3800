#include "fuzz/shrink/edits.h"

#include "core/case.h"
#include "core/clock.h"
#include "core/device.h"

#include <string.h>

enum { MAX_SPOTS = 96, SMALL_STEP = 4 };

void *dt_candidate(struct dt_candidates *candidates) {
    struct dt_case *copy = dt_case_copy(candidates->from, candidates->arena);
    return *DT_APPEND(candidates->arena, candidates->list.at, candidates->list.count) = copy;
}

struct dt_answer dt_candidates_ask(struct dt_candidates *candidates, const struct dt_case *any) {
    struct dt_answer answer;
    struct dt_error error;
    if (candidates->target->lower(candidates->target, &any, 1, &answer, candidates->arena,
                                  &error) &&
        !dt_stop_requested())
        return answer;
    return dt_unsupported("the target did not run");
}

/* The place in `copy` that `place` has in the case being shrunk. */
static void *twin_of(const struct dt_candidates *candidates, void *copy, const void *place) {
    return (char *)copy + ((const char *)place - (const char *)candidates->from);
}

/* A number that may be lowered. */
struct spot {
    const struct dt_field *field;
    const int64_t *number;
    bool in_device;
};

struct spots {
    size_t count;
    struct spot at[MAX_SPOTS];
};

static void find_spots(const struct dt_record *record, const void *holder, bool in_device,
                       struct spots *spots) {
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        const void *value = dt_field_in(field, holder);
        if (field->kind == DT_FIELD_RECORD) find_spots(field->record, value, in_device, spots);
        if (field->kind == DT_FIELD_DEVICE && ((const struct dt_device *)value)->name[0] == '\0')
            find_spots(&((const struct dt_case *)holder)->family->device_record, value, true,
                       spots);
        size_t count = 0;
        const int64_t *numbers = dt_field_numbers(field, holder, &count);
        for (size_t k = 0; k < count && spots->count < MAX_SPOTS; k++)
            if (numbers[k] != DT_NONE)
                spots->at[spots->count++] = (struct spot){field, &numbers[k], in_device};
    }
}

static void set(const struct dt_candidates *candidates, void *copy, const struct spot *spot,
                int64_t number) {
    if (dt_field_admits(spot->field, number))
        *(int64_t *)twin_of(candidates, copy, spot->number) = number;
}

static void lower_number(struct dt_candidates *candidates, const struct spot *spot) {
    if (*spot->number == 0) { /* lighter only where a 0 is an oddity */
        set(candidates, dt_candidate(candidates), spot, 1);
        return;
    }
    const int64_t sign = *spot->number < 0 ? -1 : 1, magnitude = *spot->number * sign;
    const int64_t top = INT64_C(1) << (63 - __builtin_clzll((uint64_t)magnitude));
    const int64_t lower[] = {
        0,
        1,
        2,
        4,
        16,
        64,
        top,
        top + 1,
        magnitude - top,
        magnitude >> 8,
        magnitude >> 4,
        magnitude / 2,
        magnitude - top / 4,
        magnitude - top / 16,
        magnitude & (magnitude - 1),
        magnitude - 1,
        magnitude - SMALL_STEP,
    };
    for (size_t i = 0; i < DT_COUNT(lower); i++)
        if (lower[i] >= 0 && lower[i] < magnitude)
            set(candidates, dt_candidate(candidates), spot, sign * lower[i]);
    if (sign < 0) set(candidates, dt_candidate(candidates), spot, magnitude);
}

static void drop_entry(const struct dt_field *field, void *holder, size_t entry) {
    size_t *count = dt_field_in(field, holder), number_count = 0;
    int64_t *numbers = dt_field_numbers(field, holder, &number_count);
    if (entry >= *count) return;
    const size_t width = number_count / *count;
    memmove(&numbers[entry * width], &numbers[(entry + 1) * width],
            (number_count - (entry + 1) * width) * sizeof *numbers);
    memset(&numbers[number_count - width], 0, width * sizeof *numbers);
    --*count;
}

static bool is_list(const struct dt_field *field) {
    return field->kind == DT_FIELD_INTS || field->kind == DT_FIELD_PAIRS;
}

/* Counts from the innermost, since lists of one case may differ in their leading dimensions.
 * False if nothing was dropped, or a list would become too short. */
static bool drop_dimension(const struct dt_record *record, void *holder, size_t from_inner) {
    bool dropped = false;
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        if (field->kind == DT_FIELD_RECORD)
            drop_dimension(field->record, dt_field_in(field, holder), from_inner);
        if (!is_list(field) || !(field->flags & DT_PER_DIMENSION)) continue;
        const size_t count = *(size_t *)dt_field_in(field, holder);
        if (from_inner >= count) continue;
        if (count <= field->min_count) return false;
        drop_entry(field, holder, count - 1 - from_inner);
        dropped = true;
    }
    return dropped;
}

static void simplify_type(struct dt_candidates *candidates, const struct dt_type *type,
                          const struct dt_family_scope *scope) {
    const struct dt_type plain[] = {DT_INT(8), DT_INT(16), DT_INT(32), DT_INT(type->bits),
                                    DT_FLOAT(16)};
    const bool is_bounded = scope->types.count > 0;
    for (size_t i = 0; i < (is_bounded ? scope->types.count : DT_COUNT(plain)); i++)
        *(struct dt_type *)twin_of(candidates, dt_candidate(candidates), type) =
            is_bounded ? scope->types.at[i] : plain[i];
}

static void simplify_device(struct dt_candidates *candidates, const struct dt_device *device) {
    const struct dt_family *family = candidates->from->family;
    for (size_t i = 0; i < family->device_count; i++)
        memcpy(twin_of(candidates, dt_candidate(candidates), device), dt_device_built_in(family, i),
               family->device_record.bytes);
}

static void simplify_fields(struct dt_candidates *candidates, const struct dt_record *record,
                            const void *holder, const struct dt_family_scope *scope) {
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        const void *value = dt_field_in(field, holder);
        if (field->kind == DT_FIELD_TYPE) simplify_type(candidates, value, scope);
        if (field->kind == DT_FIELD_DEVICE) simplify_device(candidates, value);
        if (field->kind == DT_FIELD_DEVICE && ((const struct dt_device *)value)->name[0] == '\0')
            simplify_fields(candidates, &candidates->from->family->device_record, value, scope);
        if (field->kind == DT_FIELD_RECORD)
            simplify_fields(candidates, field->record, value, scope);
        if (field->kind == DT_FIELD_TEXT || dt_field_is_default(field, holder)) continue;
        const bool has_default = field->kind == DT_FIELD_INT
                                     ? (field->flags & (DT_NULLABLE | DT_DERIVED)) ||
                                           dt_field_admits(field, field->fallback)
                                     : record != &candidates->from->family->device_record;
        if (has_default && !(field->flags & DT_REQUIRED))
            dt_field_reset(field, twin_of(candidates, dt_candidate(candidates), holder));
        if (!is_list(field) || (field->flags & DT_PER_DIMENSION)) continue;
        const size_t count = *(const size_t *)value;
        for (size_t entry = 0; count > field->min_count && entry < count; entry++)
            drop_entry(field, twin_of(candidates, dt_candidate(candidates), holder), entry);
    }
}

/* Tries each edit from `first` on again, with the fields that followed from others still doing so.
 */
static void derive_again(struct dt_candidates *candidates, size_t first) {
    const struct dt_record *record = &candidates->from->family->case_record;
    const size_t count = candidates->list.count;
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        if (!(field->flags & DT_DERIVED) || !dt_case_is_at_default(candidates->from, field))
            continue;
        for (size_t k = first; candidates->list.count < 2 * count - first; k++)
            memcpy(dt_candidate(candidates), candidates->list.at[k], record->bytes);
        for (size_t k = count; k < candidates->list.count; k++)
            dt_field_reset(field, candidates->list.at[k]);
    }
}

void dt_add_single_edits(struct dt_candidates *candidates, const struct dt_family_scope *scope) {
    const struct dt_record *record = &candidates->from->family->case_record;
    const size_t first = candidates->list.count;
    for (size_t from_inner = 0; from_inner < DT_MAX_RANK; from_inner++)
        if (!drop_dimension(record, dt_candidate(candidates), from_inner)) candidates->list.count--;
    simplify_fields(candidates, record, candidates->from, scope);
    struct spots spots = {0};
    find_spots(record, candidates->from, false, &spots);
    for (size_t i = 0; i < spots.count; i++)
        lower_number(candidates, &spots.at[i]);
    derive_again(candidates, first);
}

static void halve(const struct dt_candidates *candidates, void *copy, const struct spot *spot) {
    set(candidates, copy, spot, *spot->number / 2);
}

static void lower_pair(struct dt_candidates *candidates, const struct spot *a,
                       const struct spot *b) {
    void *halved = dt_candidate(candidates), *less = dt_candidate(candidates);
    halve(candidates, halved, a);
    halve(candidates, halved, b);
    const int64_t step = DT_MAX(DT_MIN(*a->number, *b->number) - 1, 1);
    set(candidates, less, a, *a->number - step);
    set(candidates, less, b, *b->number - step);
}

/* Every number equal to this one becomes `number`, or every one at least as large is halved. */
static void lower_alike(struct dt_candidates *candidates, const struct spots *spots, int64_t old) {
    const int64_t numbers[] = {1, 2, 4, 16, 64, old / 2, old - 1};
    for (size_t k = 0; k < DT_COUNT(numbers); k++) {
        void *copy = dt_candidate(candidates);
        for (size_t i = 0; i < spots->count; i++)
            if (*spots->at[i].number == old) set(candidates, copy, &spots->at[i], numbers[k]);
    }
    void *copy = dt_candidate(candidates);
    for (size_t i = 0; i < spots->count; i++)
        if (*spots->at[i].number >= old && !spots->at[i].in_device)
            halve(candidates, copy, &spots->at[i]);
}

void dt_add_joint_edits(struct dt_candidates *candidates) {
    const size_t first = candidates->list.count;
    struct spots spots = {0};
    find_spots(&candidates->from->family->case_record, candidates->from, false, &spots);
    for (size_t i = 0; i < spots.count; i++) {
        if (*spots.at[i].number <= 1) continue;
        lower_alike(candidates, &spots, *spots.at[i].number);
        for (size_t k = 0; k < spots.count; k++) {
            if (k == i || *spots.at[k].number <= 1 || spots.at[k].in_device) continue;
            if (k > i) lower_pair(candidates, &spots.at[i], &spots.at[k]);
            /* Moves a factor from one number to another, after which a dimension may go. */
            void *moved = dt_candidate(candidates);
            set(candidates, moved, &spots.at[i], 1);
            const dt_wide product = (dt_wide)*spots.at[i].number * *spots.at[k].number;
            set(candidates, moved, &spots.at[k], (int64_t)DT_MIN(product, DT_MAX_NUMBER));
        }
    }
    derive_again(candidates, first);
}
