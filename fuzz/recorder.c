#include "fuzz/recorder.h"

#include <string.h>

static void load_hit(struct dt_entry *entry, const struct dt_hit *hit) {
    if (hit->bug.text[0] == '\0') entry->hits = entry->saved_hits = hit->count;
    for (size_t i = 0; i < entry->bugs.count; i++) {
        struct dt_bug *bug = entry->bugs.at[i];
        if (strcmp(bug->id.text, hit->bug.text) != 0) continue;
        bug->hits = bug->saved_hits = hit->count;
        dt_entry_meet_bug(entry, bug);
    }
}

static bool load_counts(struct dt_recorder *recorder, struct dt_error *error) {
    struct dt_ledger *ledger = &recorder->ledger;
    struct dt_hits hits;
    if (!dt_store_hits(recorder->store, recorder->run.id, &hits, &ledger->arena, error))
        return false;
    for (size_t i = 0; i < hits.count; i++) {
        struct dt_entry *entry = dt_ledger_find(ledger, hits.at[i].finding);
        if (entry != NULL) load_hit(entry, &hits.at[i]);
    }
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

void dt_recorder_turn(struct dt_recorder *recorder, const char *target, const char *version) {
    if (strcmp(recorder->run.target, target) == 0) return;
    dt_recorder_save(recorder);
    size_t i = 0;
    while (i < recorder->resting.count && strcmp(recorder->resting.at[i].run.target, target) != 0)
        i++;
    if (i == recorder->resting.count) {
        struct dt_resting_run fresh = {recorder->run};
        fresh.run.id = NULL;
        fresh.run.target = target;
        fresh.run.target_version = version;
        *DT_APPEND(&recorder->ledger.arena, recorder->resting.at, recorder->resting.count) = fresh;
    }
    const struct dt_resting_run next = recorder->resting.at[i];
    recorder->resting.at[i] = (struct dt_resting_run){recorder->run, recorder->tally};
    recorder->run = next.run;
    recorder->tally = next.tally;
    if (next.run.id == NULL) dt_recorder_save(recorder); /* it begins before its findings */
}

static void add_tally(struct dt_tally *sum, const struct dt_tally *part) {
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        for (enum dt_tally_kind kind = 0; kind < DT_TALLY_KIND_COUNT; kind++) {
            const struct dt_counters counters = part->of[id][kind];
            for (size_t i = 0; i < counters.count; i++)
                dt_tally_add(sum, id, kind, counters.at[i].name, counters.at[i].count);
        }
    }
}

void dt_recorder_sum(const struct dt_recorder *recorder, struct dt_tally *sum) {
    for (size_t i = 0; i < recorder->resting.count; i++)
        add_tally(sum, &recorder->resting.at[i].tally);
    add_tally(sum, &recorder->tally);
}

static void note_failure(struct dt_recorder *recorder, const struct dt_error *error) {
    if (!recorder->has_failed) recorder->failure = *error;
    recorder->has_failed = true;
}

void dt_recorder_keep(const struct dt_finding *finding, void *context) {
    struct dt_recorder *recorder = context;
    struct dt_entry *entry = dt_ledger_note(&recorder->ledger, finding);
    struct dt_error error;
    if (recorder->store != NULL && !dt_store_put(recorder->store, finding, &error)) {
        note_failure(recorder, &error);
        recorder->rescue(finding, recorder->context);
    } else if (!entry->is_announced && !dt_is_accepted(entry->state) && recorder->announce) {
        entry->is_announced = true;
        recorder->announce(finding, entry, recorder->context);
    }
}

void dt_recorder_place(struct dt_recorder *recorder, struct dt_id finding,
                       struct dt_file_place place, bool is_open) {
    struct dt_error error;
    if (recorder->store != NULL && !recorder->has_failed &&
        !dt_store_put_place(recorder->store, finding, place, &recorder->run, is_open, &error))
        note_failure(recorder, &error);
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
        for (size_t k = 0; k < entry->bugs.count; k++) {
            struct dt_bug *bug = entry->bugs.at[k];
            if (bug->hits == bug->saved_hits) continue;
            *DT_APPEND(&arena, hits.at, hits.count) =
                (struct dt_hit){entry->id, bug->hits, bug->id};
            bug->saved_hits = bug->hits;
        }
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
    for (size_t i = 0; i < recorder->resting.count; i++)
        dt_tally_free(&recorder->resting.at[i].tally);
    dt_arena_free(&recorder->ledger.arena);
    dt_tally_free(&recorder->tally);
}
