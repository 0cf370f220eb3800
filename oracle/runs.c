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

static bool goes_before(const struct dt_run *a, const struct dt_run *b) {
    return a->destination != b->destination ? a->destination < b->destination
                                            : a->source < b->source;
}

/* The end of the stretch that ascends from `first`. */
static size_t ascends_to(const struct dt_runs *runs, size_t first) {
    size_t end = DT_MIN(first + 1, runs->count);
    while (end < runs->count && !goes_before(&runs->at[end], &runs->at[end - 1]))
        end++;
    return end;
}

static bool destinations_ascend(const struct dt_runs *runs) {
    for (size_t i = 1; i < runs->count; i++)
        if (runs->at[i - 1].destination > runs->at[i].destination) return false;
    return true;
}

/* A program's writes come in a few ascending stretches, so neighbouring ones are merged. qsort
 * would not profit from that, and calls malloc. */
void dt_runs_sort(struct dt_runs *runs) {
    if (destinations_ascend(runs)) return;
    struct dt_run *merged = dt_arena_take(runs->arena, runs->count * sizeof *merged);
    while (ascends_to(runs, 0) < runs->count) {
        for (size_t to = 0; to < runs->count;) {
            const size_t middle = ascends_to(runs, to), end = ascends_to(runs, middle);
            for (size_t left = to, right = middle; to < end; to++) {
                const bool takes_right =
                    left == middle ||
                    (right < end && goes_before(&runs->at[right], &runs->at[left]));
                merged[to] = runs->at[takes_right ? right++ : left++];
            }
        }
        memcpy(runs->at, merged, runs->count * sizeof *merged);
    }
}

int64_t dt_runs_source(const struct dt_runs *runs, int64_t destination) {
    for (size_t i = runs->count; i-- > 0;) {
        const struct dt_run *run = &runs->at[i];
        if (destination >= run->destination && destination < run->destination + run->length)
            return dt_run_source(run, destination);
    }
    return DT_SOURCE_UNTOUCHED;
}
