#include "fuzz/bugs/evidence.h"

#include "core/families/tdm.h"
#include "fuzz/crash.h"
#include "fuzz/generator.h"
#include "lowering/engine/engine.h"
#include "oracle/machine/dma_fields.h"
#include "oracle/machine/tdm_fields.h"

#include <string.h>

struct comparison {
    const struct dt_case *any;
    struct dt_words differing;
    struct dt_arena *arena;
};

static void note(struct comparison *comparison, const char *name) {
    struct dt_words *differing = &comparison->differing;
    for (size_t i = 0; i < differing->count; i++)
        if (strcmp(differing->at[i], name) == 0) return;
    *DT_APPEND(comparison->arena, differing->at, differing->count) = name;
}

static void compare_tdm(struct comparison *comparison, const struct dt_descriptor *a,
                        const struct dt_descriptor *b) {
    struct dt_tdm_fields x, y;
    struct dt_error error;
    if (!dt_tdm_decode(a, &x, &error) || !dt_tdm_decode(b, &y, &error)) return;
    for (size_t field = 0; field < DT_TDM_FIELD_COUNT; field++)
        if (x.at[field] != y.at[field]) note(comparison, dt_tdm_read_field(&x, field).name);
}

static void compare_dma(struct comparison *comparison, const struct dt_descriptor *a,
                        const struct dt_descriptor *b) {
    const enum dt_dma_tile_kind kind = ((const struct dt_dma_case *)comparison->any)->tile_kind;
    struct dt_bd x, y;
    struct dt_error error;
    if (dt_bd_decode(kind, a, &x, &error) == DT_BD_NONSENSE ||
        dt_bd_decode(kind, b, &y, &error) == DT_BD_NONSENSE)
        return;
    for (size_t field = 0; field < DT_BD_FIELD_COUNT; field++)
        if (x.field[field] != y.field[field]) note(comparison, dt_bd_field_names[field]);
}

/* Only a machine knows the fields inside descriptor words. */
static void compare_descriptors(struct comparison *comparison, const struct dt_descriptors *a,
                                const struct dt_descriptors *b) {
    const enum dt_family_id id = comparison->any->family->id;
    if (a->count != b->count) note(comparison, "descriptors");
    for (size_t i = 0; a->count == b->count && i < a->count; i++) {
        if (id == DT_FAMILY_tdm) compare_tdm(comparison, &a->at[i], &b->at[i]);
        if (id == DT_FAMILY_dma) compare_dma(comparison, &a->at[i], &b->at[i]);
    }
}

static bool is_same_value(const struct dt_field *field, const void *a, const void *b) {
    const void *x = dt_field_in(field, a), *y = dt_field_in(field, b);
    if (field->kind == DT_FIELD_BOOL) return *(const bool *)x == *(const bool *)y;
    if (field->kind == DT_FIELD_CHOICE) return *(const uint32_t *)x == *(const uint32_t *)y;
    typedef DT_LIST(int64_t) numbers;
    numbers first, second;
    if (field->kind == DT_FIELD_NUMBERS) {
        memcpy(&first, x, sizeof first);
        memcpy(&second, y, sizeof second);
    } else {
        first.at = dt_field_numbers(field, a, &first.count);
        second.at = dt_field_numbers(field, b, &second.count);
    }
    return first.count == second.count &&
           (first.count == 0 || memcmp(first.at, second.at, first.count * sizeof(int64_t)) == 0);
}

static void compare_records(struct comparison *comparison, const struct dt_record *record,
                            const void *a, const void *b) {
    for (const struct dt_field *field = record->fields; field < record->fields + record->count;
         field++) {
        const void *x = dt_field_in(field, a), *y = dt_field_in(field, b);
        if (field->kind == DT_FIELD_RECORD) {
            compare_records(comparison, field->record, x, y);
        } else if (field->kind == DT_FIELD_RECORDS) {
            DT_LIST(const char) first, second;
            memcpy(&first, x, sizeof first);
            memcpy(&second, y, sizeof second);
            if (first.count != second.count) note(comparison, field->name);
            for (size_t i = 0; first.count == second.count && i < first.count; i++)
                compare_records(comparison, field->record, first.at + i * field->record->bytes,
                                second.at + i * field->record->bytes);
        } else if (field->kind == DT_FIELD_CUSTOM && strcmp(field->name, "descriptors") == 0) {
            compare_descriptors(comparison, x, y);
        } else if (!is_same_value(field, a, b)) {
            note(comparison, field->name);
        }
    }
}

/* NULL if it has none. */
static const void *program_of_engine(const struct dt_case *any, struct dt_arena *arena) {
    struct dt_rulebook book;
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++)
        book.of[id] = dt_engines[id]->rules;
    return dt_engines[any->family->id]->lower(&book, any, arena).program;
}

struct dt_evidence dt_evidence_of(const struct dt_attempt *attempt) {
    const struct dt_trial *trial = &attempt->trial;
    const struct dt_answer *answer = &attempt->answer;
    const struct dt_family *family = trial->any->family;
    struct dt_evidence evidence = {.any = trial->any, .said = ""};
    if (dt_has_died(&trial->verdict))
        evidence.said = dt_arena_printf(trial->arena, "%s", dt_last_words(answer->text).text);
    if (dt_generators[family->id]->name_cause != NULL) return evidence;
    if (answer->kind == DT_ANSWER_REFUSED)
        evidence.said = dt_arena_printf(trial->arena, "%s", dt_plain_words(answer->text).text);
    if (family->usual_target != NULL || answer->restated != NULL) return evidence;
    const void *right =
        answer->kind == DT_ANSWER_PROGRAM ? program_of_engine(trial->any, trial->arena) : NULL;
    if (right == NULL) return evidence;
    struct comparison comparison = {.any = trial->any, .arena = trial->arena};
    compare_records(&comparison, &family->program_record, answer->program, right);
    evidence.is_compared = true;
    evidence.differing = comparison.differing;
    return evidence;
}
