#include "fuzz/ledger.h"

#include <stdlib.h>
#include <string.h>

static struct dt_entry **bucket_of(const struct dt_ledger *ledger, struct dt_id id) {
    return &ledger->buckets[strtoull(id.text, NULL, 16) % ledger->bucket_count];
}

struct dt_entry *dt_ledger_find(const struct dt_ledger *ledger, struct dt_id id) {
    struct dt_entry *entry = ledger->count > 0 ? *bucket_of(ledger, id) : NULL;
    while (entry != NULL && strcmp(entry->id.text, id.text) != 0)
        entry = entry->next_in_bucket;
    return entry;
}

static void put_in_bucket(struct dt_ledger *ledger, struct dt_entry *entry) {
    struct dt_entry **bucket = bucket_of(ledger, entry->id);
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static const char *kept(struct dt_ledger *ledger, const char *text) {
    return dt_arena_text(&ledger->arena, text, strlen(text));
}

struct dt_entry *dt_ledger_enter(struct dt_ledger *ledger, const struct dt_signature *signature) {
    const struct dt_id id = dt_signature_id(signature);
    struct dt_entry *entry = dt_ledger_find(ledger, id);
    if (entry != NULL) return entry;
    if (ledger->count == ledger->bucket_count) {
        ledger->bucket_count = 4 * ledger->count + 16;
        ledger->buckets = DT_NEW(&ledger->arena, struct dt_entry *, ledger->bucket_count);
        for (size_t i = 0; i < ledger->count; i++)
            put_in_bucket(ledger, ledger->at[i]);
    }
    entry = DT_NEW(&ledger->arena, struct dt_entry, 1);
    entry->signature =
        (struct dt_signature){kept(ledger, signature->family), kept(ledger, signature->target),
                              signature->outcome, kept(ledger, signature->cause)};
    entry->id = id;
    entry->detail = "";
    put_in_bucket(ledger, entry);
    return *DT_APPEND(&ledger->arena, ledger->at, ledger->count) = entry;
}

static struct dt_bug *find_bug(const struct dt_entry *entry, size_t among, const char *condition) {
    for (size_t i = 0; i < among; i++)
        if (strcmp(entry->bugs.at[i]->text, condition) == 0) return entry->bugs.at[i];
    return NULL;
}

static struct dt_bug *add_bug(struct dt_ledger *ledger, struct dt_entry *entry,
                              const char *condition) {
    struct dt_error error;
    struct dt_bug bug = {.id = dt_bug_id(&entry->signature, condition)};
    const struct dt_family *family = dt_family_named(entry->signature.family, &error);
    if (family == NULL ||
        !dt_condition_read(family, condition, &bug.condition, &ledger->arena, &error))
        return NULL;
    bug.text = kept(ledger, condition);
    return *DT_APPEND(&ledger->arena, entry->bugs.at, entry->bugs.count) =
               dt_arena_copy(&ledger->arena, &bug, sizeof bug);
}

struct dt_bug *dt_ledger_enter_bug(struct dt_ledger *ledger, struct dt_entry *entry,
                                   const char *condition) {
    if (condition[0] == '\0') return NULL;
    struct dt_bug *bug = find_bug(entry, entry->bugs.count, condition);
    return bug != NULL ? bug : add_bug(ledger, entry, condition);
}

void dt_entry_meet_bug(struct dt_entry *entry, const struct dt_bug *bug) {
    const bool is_open = bug->state == DT_STATE_NEW || bug->state == DT_STATE_REGRESSED;
    if (is_open && !entry->accepts_all && entry->state != DT_STATE_REGRESSED)
        entry->state = bug->state;
}

struct dt_entry *dt_ledger_note(struct dt_ledger *ledger, const struct dt_finding *finding) {
    struct dt_entry *entry = dt_ledger_enter(ledger, &finding->signature);
    if (!entry->is_kept || finding->weight < entry->weight) {
        entry->weight = finding->weight;
        entry->detail = kept(ledger, finding->detail);
    }
    if (entry->state == DT_STATE_FIXED) entry->state = DT_STATE_REGRESSED;
    entry->is_stored = entry->is_kept = true;
    entry->is_shrunk |= finding->is_shrunk;
    if (finding->is_shrunk && (entry->least_weight == 0 || finding->weight < entry->least_weight))
        entry->least_weight = finding->weight;
    struct dt_bug *bug = dt_ledger_enter_bug(ledger, entry, finding->condition);
    if (bug == NULL) return entry;
    if (bug->state == DT_STATE_FIXED) bug->state = DT_STATE_REGRESSED;
    bug->is_stored = bug->is_kept = true;
    dt_entry_meet_bug(entry, bug);
    return entry;
}

bool dt_entry_has_accepted_bug(const struct dt_entry *entry) {
    for (size_t i = 0; i < entry->bugs.count; i++)
        if (dt_is_accepted(entry->bugs.at[i]->state)) return true;
    return false;
}

static void add_stored(const struct dt_finding *finding, void *ledger) {
    struct dt_entry *entry = dt_ledger_enter(ledger, &finding->signature);
    entry->state = entry->stored_state = finding->state;
    entry->marked_at = finding->marked_at;
    /* Shrinking a flaky case stops anywhere, so its conditions say little. */
    entry->accepts_all = dt_is_accepted(finding->state) &&
                         (finding->accepts_all || finding->is_flaky || finding->bugs.count == 0);
    entry->is_stored = finding->state != DT_STATE_FIXED;
    entry->is_shrunk = entry->is_stored && finding->is_shrunk;
    entry->least_weight = entry->is_shrunk ? finding->weight : 0;
    entry->detail = kept(ledger, finding->detail);
    for (size_t i = 0; i < finding->bugs.count; i++) {
        const struct dt_finding *stored = &finding->bugs.at[i];
        struct dt_bug *bug = add_bug(ledger, entry, stored->condition);
        if (bug == NULL) continue;
        bug->state = stored->state;
        bug->marked_at = stored->marked_at;
        bug->is_stored = stored->state != DT_STATE_FIXED;
        if (dt_is_accepted(bug->state) && !dt_is_accepted(entry->state)) entry->state = bug->state;
    }
    entry->stored_bug_count = entry->bugs.count;
}

static bool is_fixed_since(enum dt_state state, int64_t marked_at, const struct dt_accepted *line) {
    return state == DT_STATE_FIXED ||
           (state == DT_STATE_REGRESSED && marked_at > line->again_after);
}

static void add_accepted(struct dt_ledger *ledger, const struct dt_accepted *line) {
    struct dt_entry *entry = dt_ledger_enter(ledger, &line->signature);
    struct dt_bug *bug = find_bug(entry, entry->stored_bug_count, line->condition);
    if (bug != NULL ? is_fixed_since(bug->state, bug->marked_at, line)
                    : is_fixed_since(entry->stored_state, entry->marked_at, line))
        return;
    if (bug == NULL && line->condition[0] != '\0') bug = add_bug(ledger, entry, line->condition);
    if (bug != NULL) bug->state = DT_STATE_KNOWN;
    entry->accepts_all |= line->condition[0] == '\0';
    entry->state = DT_STATE_KNOWN;
}

bool dt_ledger_load(struct dt_ledger *ledger, const char *target, struct dt_store *store,
                    const struct dt_baseline *baseline, struct dt_error *error) {
    if (store != NULL && !dt_store_each(store, target, add_stored, ledger, error)) return false;
    for (size_t i = 0; baseline != NULL && i < baseline->count; i++)
        if (target == NULL || strcmp(baseline->at[i].signature.target, target) == 0)
            add_accepted(ledger, &baseline->at[i]);
    return true;
}
