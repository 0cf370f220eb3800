#include "cli/floor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_PERCENT 5.0

bool dt_read_floor(struct dt_call *call, double *percent) {
    const char *text = DT_GIVEN(call, MIN_JUDGED);
    char *end = NULL;
    *percent = text != NULL ? strtod(text, &end) : DEFAULT_PERCENT;
    if (text == NULL || (end != text && (*end == '\0' || strcmp(end, "%") == 0) && *percent >= 0 &&
                         *percent <= 100))
        return true;
    return DT_FAIL(&call->error, "--min-judged: \"%.40s\" is not a number from 0 to 100", text);
}

static const char *commonest_cause(const struct dt_tally *tally, enum dt_family_id family) {
    const struct dt_counter *commonest = &(struct dt_counter){"", 0};
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_counters *causes = &tally->of[id][DT_TALLY_UNSUPPORTED];
        for (size_t i = 0; (family == id || family == DT_FAMILY_COUNT) && i < causes->count; i++)
            if (causes->at[i].count > commonest->count) commonest = &causes->at[i];
    }
    return commonest->name;
}

/* What the target said in the finding of that verdict which was met most. */
static const char *commonest_detail(const struct dt_ledger *ledger, enum dt_family_id family,
                                    enum dt_outcome outcome) {
    const struct dt_entry *commonest = &(struct dt_entry){.detail = ""};
    for (size_t i = 0; i < ledger->count; i++) {
        const struct dt_entry *entry = ledger->at[i];
        if (entry->signature.outcome == outcome && entry->hits > commonest->hits &&
            (family == DT_FAMILY_COUNT ||
             strcmp(entry->signature.family, dt_families[family]->name) == 0))
            commonest = entry;
    }
    return commonest->detail;
}

/* What became of most of the cases that were not compared. */
static const char *reason(struct dt_call *call, enum dt_family_id family, struct dt_totals totals) {
    const uint64_t refused = totals.of[DT_REFUSED] + totals.of[DT_REFUSED_LEGAL];
    const struct {
        enum dt_outcome outcome;
        uint64_t count;
        const char *words;
    } ways[] = {{DT_UNSUPPORTED, totals.of[DT_UNSUPPORTED], "were unsupported"},
                {DT_REFUSED_LEGAL, refused, "were refused"},
                {DT_CRASH, totals.of[DT_CRASH], "crashed the target"},
                {DT_TIMEOUT, totals.of[DT_TIMEOUT], "timed out"}},
      *most = ways;
    for (size_t i = 1; i < DT_COUNT(ways); i++)
        if (ways[i].count > most->count) most = &ways[i];
    const char *example = most->outcome == DT_UNSUPPORTED
                              ? commonest_cause(&call->recorder.tally, family)
                              : commonest_detail(&call->recorder.ledger, family, most->outcome);
    return dt_arena_printf(&call->arena, "%" PRIu64 " %s%s%.300s", most->count, most->words,
                           example[0] != '\0' ? ", as in: " : "", example);
}

static bool reaches(struct dt_call *call, enum dt_family_id family, double percent) {
    const struct dt_totals totals = dt_tally_totals(&call->recorder.tally, family);
    const char *name = family < DT_FAMILY_COUNT ? dt_families[family]->name : "the run";
    if (totals.cases == 0) return DT_FAIL(&call->error, "no case of %s was tried", name);
    if (100.0 * (double)totals.compared >= percent * (double)totals.cases) return true;
    return DT_FAIL(&call->error,
                   "too little was judged: %" PRIu64 " of the %" PRIu64
                   " cases of %s (%g%%, and --min-judged is %g); %s",
                   totals.compared, totals.cases, name,
                   floor(1000.0 * (double)totals.compared / (double)totals.cases) / 10, percent,
                   reason(call, family, totals));
}

/* --passes asks for the families that have a pipeline. */
static bool is_asked_for(const struct dt_call *call, const struct dt_family *family) {
    return DT_GIVEN(call, FAMILY) || call->scope_names_families ||
           (DT_GIVEN(call, PASSES) && dt_record_find(&family->case_record, "passes") != NULL);
}

bool dt_reaches_floor(struct dt_call *call, const struct dt_series *series, double percent) {
    /* A sweep takes one family after another, and a few cases do not go round. */
    const bool reaches_each =
        !series->is_sweep && series->shard.count <= 1 && series->total >= 2 * series->family_count;
    for (enum dt_family_id id = 0; percent > 0 && id < DT_FAMILY_COUNT; id++) {
        const bool is_due = reaches_each || dt_tally_totals(&call->recorder.tally, id).cases > 0;
        if (series->scope->of[id].included && is_asked_for(call, dt_families[id]) && is_due &&
            !reaches(call, id, percent))
            return false;
    }
    return reaches(call, DT_FAMILY_COUNT, percent);
}
