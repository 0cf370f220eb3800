/* Memory is never materialised. A source byte is known by its address, so what a reference wants
 * and what a machine did are both lists of runs. Families that move lanes count lanes, not bytes.
 */
#ifndef DT_ORACLE_RUNS_H
#define DT_ORACLE_RUNS_H

#include "core/arena.h"

/* Sources that are no address. Every real one, negative ones too, lies above them. */
#define DT_SOURCE_ZERO INT64_MIN
#define DT_SOURCE_FILL (INT64_MIN + 1)      /* a padding value other than zero */
#define DT_SOURCE_UNDEFINED (INT64_MIN + 2) /* written, with no defined value */
#define DT_SOURCE_UNTOUCHED (INT64_MIN + 3) /* never in a run; what lies between them */

static inline bool dt_is_address(int64_t source) {
    return source > DT_SOURCE_UNTOUCHED;
}

/* `source + length` and `destination + length` must not overflow. */
struct dt_run {
    int64_t destination, source, length;
};

/* The source of one of a run's destinations. */
static inline int64_t dt_run_source(const struct dt_run *run, int64_t destination) {
    return run->source + (dt_is_address(run->source) ? destination - run->destination : 0);
}

/* Starts as {.arena = arena}. */
struct dt_runs {
    struct dt_arena *arena;
    struct dt_run *at;
    size_t count, capacity;
};

/* Makes room for at least one more run, and for `likely` in all unless that is very many. Room that
 * stays unused costs no memory, whereas growing leaves copies behind. */
void dt_runs_reserve(struct dt_runs *runs, int64_t likely);

static inline void dt_runs_append(struct dt_runs *runs, struct dt_run run) {
    if (runs->count == runs->capacity) dt_runs_reserve(runs, 0);
    runs->at[runs->count++] = run;
}

/* Adds a run, or lengthens the last one if this continues it. */
static inline void dt_runs_add(struct dt_runs *runs, int64_t destination, int64_t source,
                               int64_t length) {
    if (runs->count > 0) {
        struct dt_run *last = &runs->at[runs->count - 1];
        const int64_t next = last->source + (dt_is_address(last->source) ? last->length : 0);
        if (last->destination + last->length == destination && next == source) {
            last->length += length;
            return;
        }
    }
    dt_runs_append(runs, (struct dt_run){destination, source, length});
}

/* The same for a loop that adds an element at a time: the run being drawn stays in the loop's own
 * variables until the pen is lifted. Starts as {runs}. */
struct dt_pen {
    struct dt_runs *runs;
    int64_t first, source; /* of that run */
    int64_t end, next_source;
};

static inline void dt_pen_lift(struct dt_pen *pen) {
    if (pen->end != pen->first)
        dt_runs_append(pen->runs, (struct dt_run){pen->first, pen->source, pen->end - pen->first});
    pen->first = pen->end;
}

static inline void dt_pen_add(struct dt_pen *pen, int64_t destination, int64_t source,
                              int64_t length) {
    if (destination != pen->end || source != pen->next_source) {
        dt_pen_lift(pen);
        pen->first = destination;
        pen->source = source;
    }
    pen->end = destination + length;
    pen->next_source = dt_is_address(source) ? source + length : source;
}

/* Unless the destinations ascend already: by destination, then by source. That order picks which of
 * two wrong writes to one place names the finding. */
void dt_runs_sort(struct dt_runs *runs);

/* The source of the last run that covers `destination`. A linear search, for reports and tests. */
int64_t dt_runs_source(const struct dt_runs *runs, int64_t destination);

#endif
