#include "fuzz/recorder.h"

#include <string.h>

static bool load_counts(struct dt_recorder *recorder, struct dt_error *error) {
    struct dt_ledger *ledger = &recorder->ledger;
    struct dt_hits hits;
    if (!dt_store_hits(recorder->store, recorder->run.id, &hits, &ledger->arena, error))
        return false;
    for (size_t i = 0; i < hits.count; i++)
        for (size_t k = 0; k < ledger->count; k++)
            if (strcmp(ledger->at[k]->id.text, hits.at[i].finding.text) == 0)
                ledger->at[k]->hits = ledger->at[k]->saved_hits = hits.at[i].count;
    return dt_store_tally(recorder->store, recorder->run.id, &recorder->tally, error);
}

bool dt_recorder_start(struct dt_recorder *recorder, const struct dt_baseline *baseline,
                       struct dt_error *error) {
    if (!dt_ledger_load(&recorder->ledger, recorder->run.target, recorder->store, baseline, error))
        return false;
    if (recorder->run.id != NULL && !load_counts(recorder, error)) return false;
    /* A store that cannot be written should say so now, not at the first finding. */
    return dt_recorder_save(recorder) || DT_FAIL(error, "%s", recorder->failure.text);
}

static void note_failure(struct dt_recorder *recorder, const struct dt_error *error) {
    if (!recorder->has_failed) recorder->failure = *error;
    recorder->has_failed = true;
}

void dt_recorder_keep(const struct dt_finding *finding, void *context) {
    struct dt_recorder *recorder = context;
    struct dt_entry *entry = dt_ledger_enter(&recorder->ledger, &finding->signature);
    const bool is_first = !entry->is_announced;
    if (is_first || finding->weight < entry->weight) {
        entry->weight = finding->weight;
        entry->detail =
            dt_arena_text(&recorder->ledger.arena, finding->detail, strlen(finding->detail));
    }
    if (entry->state == DT_STATE_FIXED) entry->state = DT_STATE_REGRESSED;
    entry->is_stored = entry->is_announced = true;
    entry->is_shrunk |= finding->is_shrunk;
    struct dt_error error;
    if (recorder->store != NULL && !dt_store_put(recorder->store, finding, &error)) {
        note_failure(recorder, &error);
        recorder->rescue(finding, recorder->context);
    } else if (is_first && !dt_is_accepted(entry->state) && recorder->announce != NULL) {
        recorder->announce(finding, entry, recorder->context);
    }
}

bool dt_recorder_save(struct dt_recorder *recorder) {
    if (recorder->store == NULL || recorder->has_failed) return !recorder->has_failed;
    struct dt_arena arena = {0};
    struct dt_hits hits = {0};
    for (size_t i = 0; i < recorder->ledger.count; i++) {
        struct dt_entry *entry = recorder->ledger.at[i];
        if (entry->hits == entry->saved_hits) continue;
        *DT_APPEND(&arena, hits.at, hits.count) = (struct dt_hit){entry->id, entry->hits};
        entry->saved_hits = entry->hits;
    }
    struct dt_error error;
    if (!dt_store_save_run(recorder->store, &recorder->run, &recorder->tally, hits,
                           &recorder->ledger.arena, &error))
        note_failure(recorder, &error);
    dt_arena_free(&arena);
    return !recorder->has_failed;
}

void dt_recorder_free(struct dt_recorder *recorder) {
    dt_store_close(recorder->store);
    dt_arena_free(&recorder->ledger.arena);
    dt_tally_free(&recorder->tally);
}
