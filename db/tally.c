#include "db/tally.h"

#include "core/case.h"

#include <string.h>

enum { MAX_NAMES = 200, MAX_NAME_BYTES = 120 };

const char *const dt_tally_kind_names[DT_TALLY_KIND_COUNT + 1] = {
    [DT_TALLY_VERDICT] = "verdict",
    [DT_TALLY_UNSUPPORTED] = "unsupported",
    [DT_TALLY_REFUSED] = "refused",
    [DT_TALLY_WAIVED] = "waived",
    [DT_TALLY_UNCONFIRMED] = "unconfirmed",
    [DT_TALLY_UNPLACED] = "unplaced",
    [DT_TALLY_UNCHANGED] = "unchanged",
    [DT_TALLY_TYPE] = "type",
    [DT_TALLY_RANK] = "rank",
    [DT_TALLY_DEVICE] = "device",
    [DT_TALLY_PASS] = "pass",
};

static struct dt_counter *find(const struct dt_counters *counters, const char *name,
                               size_t length) {
    for (size_t i = 0; i < counters->count; i++) {
        const char *known = counters->at[i].name;
        if (strncmp(known, name, length) == 0 && known[length] == '\0') return &counters->at[i];
    }
    return NULL;
}

static void add(struct dt_tally *tally, struct dt_counters *counters, const char *name,
                size_t length, uint64_t count) {
    struct dt_counter *counter = find(counters, name, length);
    if (counter == NULL && counters->count >= MAX_NAMES) {
        name = "other";
        length = strlen(name);
        counter = find(counters, name, length);
    }
    if (counter == NULL) {
        counter = DT_APPEND(&tally->arena, counters->at, counters->count);
        *counter = (struct dt_counter){dt_arena_text(&tally->arena, name, length), 0};
    }
    counter->count += count;
}

void dt_tally_add(struct dt_tally *tally, enum dt_family_id family, enum dt_tally_kind kind,
                  const char *name, uint64_t count) {
    add(tally, &tally->of[family][kind], name, strnlen(name, MAX_NAME_BYTES), count);
}

/* Counts each pass by its name, without its options. */
static void count_passes(struct dt_tally *tally, struct dt_counters *counters, const char *text) {
    while (*text != '\0') {
        const size_t length = strcspn(text, ",{()= ");
        if (length > 0 && text[length] != '(') add(tally, counters, text, length, 1);
        text += length;
        if (*text == '{') text += strcspn(text, "}");
        if (*text == '}') text++;
        if (*text == '=') text += strcspn(text, ",");
        text += *text != '\0';
    }
}

static void count_coverage(struct dt_tally *tally, const struct dt_case *any) {
    const enum dt_family_id id = any->family->id;
    const struct dt_record *record = &any->family->case_record;
    size_t rank = SIZE_MAX;
    for (size_t i = 0; i < record->count; i++) {
        const struct dt_field *field = &record->fields[i];
        const void *value = dt_field_in(field, any);
        if (field->kind == DT_FIELD_TYPE) {
            dt_tally_add(tally, id, DT_TALLY_TYPE, dt_type_name(*(struct dt_type *)value).text, 1);
        } else if (field->kind == DT_FIELD_DEVICE) {
            const char *name = ((const struct dt_device *)value)->name;
            dt_tally_add(tally, id, DT_TALLY_DEVICE, name[0] != '\0' ? name : "random", 1);
        } else if (field->kind == DT_FIELD_TEXT && value == dt_case_pipeline(any)) {
            count_passes(tally, &tally->of[id][DT_TALLY_PASS], value);
        } else if ((field->flags & DT_PER_DIMENSION) && rank == SIZE_MAX) {
            rank = *(const size_t *)value;
            dt_tally_add(tally, id, DT_TALLY_RANK, (const char[]){(char)('0' + rank), '\0'}, 1);
        }
    }
}

void dt_tally_trial(struct dt_tally *tally, const struct dt_trial *trial) {
    const enum dt_family_id id = trial->any->family->id;
    const struct dt_verdict *verdict = &trial->verdict;
    dt_tally_add(tally, id, DT_TALLY_VERDICT, dt_outcome_names[verdict->outcome], 1);
    if (verdict->waived != NULL && !dt_is_finding(verdict->outcome))
        dt_tally_add(tally, id, DT_TALLY_WAIVED, verdict->waived->id, 1);
    if (verdict->outcome == DT_AGREE && trial->is_unchanged)
        dt_tally_add(tally, id, DT_TALLY_UNCHANGED, dt_outcome_names[DT_AGREE], 1);
    if (verdict->outcome == DT_REFUSED)
        dt_tally_add(tally, id, DT_TALLY_REFUSED, verdict->cause, 1);
    if (verdict->outcome == DT_UNSUPPORTED)
        dt_tally_add(tally, id, DT_TALLY_UNSUPPORTED, verdict->cause, 1);
    else
        count_coverage(tally, trial->any);
}

uint64_t dt_tally_get(const struct dt_tally *tally, enum dt_family_id family,
                      enum dt_tally_kind kind, const char *name) {
    const struct dt_counter *counter = find(&tally->of[family][kind], name, strlen(name));
    return counter != NULL ? counter->count : 0;
}

struct dt_totals dt_tally_totals(const struct dt_tally *tally, enum dt_family_id family) {
    struct dt_totals totals = {0};
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        if (family != DT_FAMILY_COUNT && family != id) continue;
        totals.unchanged += dt_tally_get(tally, id, DT_TALLY_UNCHANGED, dt_outcome_names[DT_AGREE]);
        for (enum dt_outcome outcome = 0; outcome < DT_OUTCOME_COUNT; outcome++) {
            const uint64_t count =
                dt_tally_get(tally, id, DT_TALLY_VERDICT, dt_outcome_names[outcome]);
            totals.of[outcome] += count;
            totals.cases += count;
            totals.divergent += dt_is_finding(outcome) ? count : 0;
        }
    }
    totals.judged = totals.cases - totals.of[DT_UNSUPPORTED];
    totals.compared = totals.judged - totals.of[DT_REFUSED] - totals.of[DT_REFUSED_LEGAL] -
                      totals.of[DT_CRASH] - totals.of[DT_TIMEOUT];
    return totals;
}

void dt_tally_free(struct dt_tally *tally) {
    dt_arena_free(&tally->arena);
    *tally = (struct dt_tally){0};
}
