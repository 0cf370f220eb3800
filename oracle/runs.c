#include "oracle/runs.h"

#include <string.h>

enum { FIRST_RUNS = 64 };

void dt_runs_reserve(struct dt_runs *runs) {
    runs->capacity = DT_MAX(2 * runs->capacity, (size_t)FIRST_RUNS);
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
