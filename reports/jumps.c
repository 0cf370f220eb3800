#include "reports/jumps.h"

#include <math.h>
#include <string.h>

#define LEAST_RISE 0.10      /* of all cases; less counts only if the share has doubled */
#define LEAST_DEVIATIONS 5.0 /* so that two seeds all but never differ by as much */

struct share {
    uint64_t part, cases;
};

static double fraction(struct share share) {
    return (double)share.part / (double)share.cases;
}

static bool has_jumped(struct share before, struct share now) {
    const double rise = fraction(now) - fraction(before);
    const double both = fraction((struct share){before.part + now.part, before.cases + now.cases});
    const double deviation =
        sqrt(both * (1 - both) * (1 / (double)before.cases + 1 / (double)now.cases));
    return rise > LEAST_DEVIATIONS * deviation && rise >= DT_MIN(LEAST_RISE, fraction(before));
}

struct earlier_run {
    struct dt_tally tally;
    struct dt_hits hits;
};

/* The latest other campaign of the same kind on this target that tried the family. */
static bool find_earlier(const struct dt_recorder *recorder, struct dt_run_records runs,
                         enum dt_family_id family, struct earlier_run *earlier,
                         struct dt_arena *arena) {
    const struct dt_run_record *own = &recorder->run;
    struct dt_error error;
    for (const struct dt_run_record *run = runs.at; run != NULL && run < runs.at + runs.count;
         run++) {
        if (strcmp(run->target, own->target) != 0 || strcmp(run->command, own->command) != 0 ||
            strcmp(run->id, own->id) == 0)
            continue;
        dt_tally_free(&earlier->tally);
        if (!dt_store_tally(recorder->store, run->id, &earlier->tally, &error)) return false;
        if (dt_tally_totals(&earlier->tally, family).cases > 0)
            return dt_store_hits(recorder->store, run->id, &earlier->hits, arena, &error);
    }
    return false;
}

static bool is_known_in(const struct dt_entry *entry, enum dt_family_id family) {
    return entry != NULL && dt_is_accepted(entry->state) &&
           entry->signature.outcome != DT_REFUSED_LEGAL &&
           strcmp(entry->signature.family, dt_families[family]->name) == 0;
}

static void compare(const struct dt_recorder *recorder, const struct earlier_run *earlier,
                    enum dt_family_id family, struct dt_words *jumps, struct dt_arena *arena) {
    const struct dt_ledger *ledger = &recorder->ledger;
    const struct dt_totals before = dt_tally_totals(&earlier->tally, family),
                           now = dt_tally_totals(&recorder->tally, family);
    uint64_t known_before = 0, known_now = 0;
    for (size_t i = 0; i < earlier->hits.count; i++) {
        const struct dt_hit *hit = &earlier->hits.at[i];
        if (hit->bug.text[0] == '\0' && is_known_in(dt_ledger_find(ledger, hit->finding), family))
            known_before += hit->count;
    }
    for (size_t i = 0; i < ledger->count; i++)
        known_now += is_known_in(ledger->at[i], family) ? ledger->at[i]->hits : 0;
    const struct {
        const char *what;
        uint64_t before, now;
    } counts[] = {
        {"refusals", before.of[DT_REFUSED] + before.of[DT_REFUSED_LEGAL],
         now.of[DT_REFUSED] + now.of[DT_REFUSED_LEGAL]},
        {"unsupported cases", before.of[DT_UNSUPPORTED], now.of[DT_UNSUPPORTED]},
        {"hits of known bugs", known_before, known_now},
    };
    for (size_t i = 0; i < DT_COUNT(counts); i++) {
        const struct share from = {counts[i].before, before.cases}, to = {counts[i].now, now.cases};
        if (has_jumped(from, to))
            *DT_APPEND(arena, jumps->at, jumps->count) = dt_arena_printf(
                arena, "%s in %s rose from %.1f%% to %.1f%% since the last run on %s",
                counts[i].what, dt_families[family]->name, 100 * fraction(from), 100 * fraction(to),
                recorder->run.target);
    }
}

struct dt_words dt_find_jumps(const struct dt_recorder *recorder, struct dt_arena *arena) {
    struct dt_words jumps = {0};
    struct dt_run_records runs;
    struct dt_error error;
    if (recorder->has_failed || !dt_store_runs(recorder->store, &runs, arena, &error)) return jumps;
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        struct earlier_run earlier = {0};
        if (dt_tally_totals(&recorder->tally, id).cases > 0 &&
            find_earlier(recorder, runs, id, &earlier, arena))
            compare(recorder, &earlier, id, &jumps, arena);
        dt_tally_free(&earlier.tally);
    }
    return jumps;
}
