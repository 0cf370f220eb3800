#include "oracle/runs.h"

#include <string.h>

/* Two lists of the most likely runs fit the block that an arena keeps. */
enum { FIRST_RUNS = 64, MOST_LIKELY_RUNS = 160000 };

void dt_runs_reserve(struct dt_runs *runs, int64_t likely) {
    const size_t least = (size_t)DT_MAX(DT_MIN(likely, MOST_LIKELY_RUNS), FIRST_RUNS);
    runs->capacity = DT_MAX(2 * runs->capacity, least);
    struct dt_run *larger = dt_arena_take(runs->arena, runs->capacity * sizeof *larger);
    if (runs->count > 0) memcpy(larger, runs->at, runs->count * sizeof *larger);
    runs->at = larger;
}

int64_t dt_runs_source(const struct dt_runs *runs, int64_t destination) {
    for (size_t i = runs->count; i-- > 0;) {
        const struct dt_run *run = &runs->at[i];
        if (destination >= run->destination && destination < run->destination + run->length)
            return dt_run_source(run, destination);
    }
    return DT_SOURCE_UNTOUCHED;
}
