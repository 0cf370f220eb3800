#include "reports/coverage.h"

#include "core/device.h"
#include "lowering/mlir/adapter.h"

#include <stdlib.h>
#include <string.h>

static void add_word(struct dt_words *words, const char *word, struct dt_arena *arena) {
    *DT_APPEND(arena, words->at, words->count) = word;
}

static struct dt_words common_types(const struct dt_family *family, struct dt_arena *arena) {
    return dt_split_commas(dt_record_find(&family->case_record, "type") != NULL
                               ? "i4,i8,i16,i32,i64,f4E2M1FN,f8E4M3FN,f8E5M2,f16,bf16,f32,f64"
                               : "",
                           arena);
}

static struct dt_words ranks(const struct dt_family *family, struct dt_arena *arena) {
    struct dt_words words = {0};
    for (size_t i = 0; i < family->case_record.count && words.count == 0; i++) {
        const struct dt_field *field = &family->case_record.fields[i];
        if (!(field->flags & DT_PER_DIMENSION)) continue;
        const size_t most = field->max_count != 0 ? field->max_count : DT_MAX_RANK;
        for (size_t rank = DT_MAX(field->min_count, 1); rank <= most; rank++)
            add_word(&words, dt_arena_printf(arena, "%zu", rank), arena);
    }
    return words;
}

static struct dt_words devices(const struct dt_family *family, struct dt_arena *arena) {
    struct dt_words words = {0};
    for (size_t i = 0; i < family->device_count; i++)
        add_word(&words, dt_device_built_in(family, i)->name, arena);
    return words;
}

/* Only a device's limits give a reason to refuse. */
static struct dt_words rules(const struct dt_family *family, struct dt_arena *arena) {
    const struct dt_oracle *oracle = dt_oracles[family->id];
    struct dt_words words = {0};
    for (size_t row = 1; family->device_count > 0 && row < oracle->rule_count; row++)
        add_word(&words, oracle->rules[row].id, arena);
    return words;
}

static struct dt_words passes(const struct dt_family *family, struct dt_arena *arena) {
    const struct dt_mlir_adapter *adapter = dt_mlir_adapters[family->id];
    struct dt_words words = {0};
    for (size_t i = 0; adapter && adapter->passes && adapter->passes[i].name; i++)
        add_word(&words, adapter->passes[i].name, arena);
    return words;
}

static const struct {
    const char *name;
    enum dt_tally_kind kind;
    struct dt_words (*known)(const struct dt_family *family, struct dt_arena *arena);
} topics[] = {
    {"types", DT_TALLY_TYPE, common_types},
    {"ranks", DT_TALLY_RANK, ranks},
    {"devices", DT_TALLY_DEVICE, devices},
    {"refusal rules", DT_TALLY_REFUSED, rules},
    {"passes", DT_TALLY_PASS, passes},
    {"not judged", DT_TALLY_UNSUPPORTED},
    {"waived", DT_TALLY_WAIVED},
};

static int by_name(const void *left, const void *right) {
    return strverscmp(((const struct dt_counter *)left)->name,
                      ((const struct dt_counter *)right)->name);
}

struct dt_coverage dt_coverage_of(const struct dt_tally *tally, const struct dt_family *family,
                                  struct dt_arena *arena) {
    struct dt_coverage coverage = {0};
    for (size_t t = 0; t < DT_COUNT(topics); t++) {
        struct dt_topic topic = {topics[t].name, tally->of[family->id][topics[t].kind]};
        topic.is_shortfall =
            topics[t].kind == DT_TALLY_UNSUPPORTED || topics[t].kind == DT_TALLY_WAIVED;
        if (topic.met.count > 0) {
            topic.met.at =
                dt_arena_copy(arena, topic.met.at, topic.met.count * sizeof *topic.met.at);
            qsort(topic.met.at, topic.met.count, sizeof *topic.met.at, by_name);
        }
        const struct dt_words known =
            topics[t].known != NULL ? topics[t].known(family, arena) : (struct dt_words){0};
        for (size_t i = 0; i < known.count; i++)
            if (dt_tally_get(tally, family->id, topics[t].kind, known.at[i]) == 0)
                add_word(&topic.not_met, known.at[i], arena);
        if (topic.met.count + topic.not_met.count > 0)
            *DT_APPEND(arena, coverage.at, coverage.count) = topic;
    }
    return coverage;
}
