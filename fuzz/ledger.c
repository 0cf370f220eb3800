#include "fuzz/ledger.h"

#include <string.h>

struct dt_entry *dt_ledger_find(const struct dt_ledger *ledger,
                                const struct dt_signature *signature) {
    for (size_t i = ledger->count; i-- > 0;) {
        const struct dt_signature *known = &ledger->at[i]->signature;
        if (known->outcome == signature->outcome && strcmp(known->cause, signature->cause) == 0 &&
            strcmp(known->family, signature->family) == 0)
            return ledger->at[i];
    }
    return NULL;
}

static const char *kept(struct dt_ledger *ledger, const char *text) {
    return dt_arena_text(&ledger->arena, text, strlen(text));
}

static struct dt_entry *add(struct dt_ledger *ledger, const struct dt_signature *signature) {
    struct dt_entry *entry = DT_NEW(&ledger->arena, struct dt_entry, 1);
    entry->signature =
        (struct dt_signature){kept(ledger, signature->family), kept(ledger, signature->target),
                              signature->outcome, kept(ledger, signature->cause)};
    entry->id = dt_signature_id(signature);
    entry->detail = "";
    return *DT_APPEND(&ledger->arena, ledger->at, ledger->count) = entry;
}

struct dt_entry *dt_ledger_enter(struct dt_ledger *ledger, const struct dt_signature *signature) {
    struct dt_entry *entry = dt_ledger_find(ledger, signature);
    return entry != NULL ? entry : add(ledger, signature);
}

static void add_stored(const struct dt_finding *finding, void *ledger) {
    struct dt_entry *entry = add(ledger, &finding->signature);
    entry->state = finding->state;
    entry->is_stored = finding->state != DT_STATE_FIXED;
    entry->is_shrunk = entry->is_stored && finding->is_shrunk;
    entry->least_weight = entry->is_shrunk ? finding->weight : 0;
    entry->detail = kept(ledger, finding->detail);
}

bool dt_ledger_load(struct dt_ledger *ledger, const char *target, struct dt_store *store,
                    const struct dt_baseline *baseline, struct dt_error *error) {
    if (store != NULL && !dt_store_each(store, target, add_stored, ledger, error)) return false;
    for (size_t i = 0; baseline != NULL && i < baseline->count; i++)
        if (strcmp(baseline->at[i].target, target) == 0)
            dt_ledger_enter(ledger, &baseline->at[i])->state = DT_STATE_KNOWN;
    return true;
}
