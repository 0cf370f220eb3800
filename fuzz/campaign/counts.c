#include "fuzz/campaign/counts.h"

void dt_counts_write(FILE *out, const struct dt_ledger *ledger, struct dt_tally *tally) {
    for (size_t i = 0; i < ledger->count; i++) {
        struct dt_entry *entry = ledger->at[i];
        if (entry->hits == 0) continue;
        struct dt_message hits = {DT_MESSAGE_HITS, entry->hits,
                                  .finding.signature = entry->signature};
        dt_message_write(out, hits);
        for (size_t k = 0; k < entry->bugs.count; k++) {
            hits.count = entry->bugs.at[k]->hits;
            hits.finding.condition = entry->bugs.at[k]->text;
            if (hits.count > 0) dt_message_write(out, hits);
            entry->bugs.at[k]->hits = 0;
        }
        entry->hits = 0;
    }
    struct dt_message message = {.kind = DT_MESSAGE_TALLY};
    for (message.family = 0; message.family < DT_FAMILY_COUNT; message.family++) {
        for (message.tally_kind = 0; message.tally_kind < DT_TALLY_KIND_COUNT;
             message.tally_kind++) {
            const struct dt_counters *counters = &tally->of[message.family][message.tally_kind];
            for (size_t i = 0; i < counters->count; i++) {
                message.text = counters->at[i].name;
                message.count = counters->at[i].count;
                counters->at[i].count = 0;
                if (message.count > 0) dt_message_write(out, message);
            }
        }
    }
}

void dt_counts_add(struct dt_recorder *recorder, const struct dt_message *message) {
    if (message->kind == DT_MESSAGE_HITS) {
        struct dt_ledger *ledger = &recorder->ledger;
        struct dt_entry *entry = dt_ledger_enter(ledger, &message->finding.signature);
        struct dt_bug *bug = dt_ledger_enter_bug(ledger, entry, message->finding.condition);
        *(bug != NULL ? &bug->hits : &entry->hits) += message->count;
        if (bug != NULL) dt_entry_meet_bug(entry, bug);
    }
    if (message->kind == DT_MESSAGE_TALLY)
        dt_tally_add(&recorder->tally, message->family, message->tally_kind, message->text,
                     message->count);
}
