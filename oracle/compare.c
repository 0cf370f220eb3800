#include "oracle/compare.h"

#include "oracle/oracle.h"

#include <string.h>

struct dt_comparison *dt_comparison_new(const struct dt_trial *trial, int64_t elements,
                                        struct dt_comparison frame) {
    frame.expected = frame.actual = (struct dt_runs){.arena = trial->arena};
    dt_runs_reserve(&frame.expected, elements);
    dt_runs_reserve(&frame.actual, elements);
    return dt_arena_copy(trial->arena, &frame, sizeof frame);
}

/* The lowest destination that is wrong so far, and what it got. */
struct mismatch {
    int64_t destination, source;
};

static void note(struct mismatch *first, int64_t destination, int64_t source) {
    if (destination < first->destination) *first = (struct mismatch){destination, source};
}

static bool may_read(const struct dt_comparison *c, int64_t source) {
    return c->source_first == c->source_end || !dt_is_address(source) ||
           (source >= c->source_first && source < c->source_end);
}

/* Checks the part of a run, from `from` up to `to`, in which nothing is expected. */
static void check_gap(const struct dt_comparison *c, const struct dt_run *run, int64_t from,
                      int64_t to, struct mismatch *first) {
    const int64_t source = dt_run_source(run, from);
    if (!c->gaps_are_free || !may_read(c, source))
        note(first, from, source);
    else if (!may_read(c, dt_run_source(run, to - 1)))
        note(first, from + (c->source_end - source), c->source_end);
}

/* `wanted` is the first expected run that ends after this one starts. */
static void check_run(const struct dt_comparison *c, const struct dt_run *run, size_t wanted,
                      struct mismatch *first) {
    const int64_t end = run->destination + run->length;
    if (run->destination < c->first) note(first, run->destination, run->source);
    if (end > c->end) {
        const int64_t past = DT_MAX(run->destination, c->end);
        note(first, past, dt_run_source(run, past));
    }
    for (int64_t at = run->destination; at < end && at < first->destination; wanted++) {
        const struct dt_run *want = wanted < c->expected.count ? &c->expected.at[wanted] : NULL;
        const int64_t gap_end = want != NULL ? DT_MIN(want->destination, end) : end;
        if (at < gap_end) check_gap(c, run, at, gap_end, first);
        if (want == NULL || gap_end == end) return;
        at = DT_MAX(at, gap_end);
        if (dt_run_source(run, at) != dt_run_source(want, at))
            note(first, at, dt_run_source(run, at));
        at = want->destination + want->length;
    }
}

static void find_wrong_writes(const struct dt_comparison *c, struct mismatch *first) {
    const struct dt_run *wants = c->expected.at;
    size_t wanted = 0;
    for (size_t i = 0; i < c->actual.count; i++) {
        const struct dt_run *run = &c->actual.at[i];
        if (run->destination >= first->destination) return;
        while (wanted < c->expected.count &&
               wants[wanted].destination + wants[wanted].length <= run->destination)
            wanted++;
        if (run->length > 0) check_run(c, run, wanted, first);
    }
}

static void find_missing_writes(const struct dt_comparison *c, struct mismatch *first) {
    const struct dt_run *runs = c->actual.at;
    size_t next = 0;
    int64_t written_to = INT64_MIN;
    for (size_t i = 0; i < c->expected.count; i++) {
        const struct dt_run *want = &c->expected.at[i];
        written_to = DT_MAX(written_to, want->destination);
        for (; next < c->actual.count && runs[next].destination <= written_to; next++)
            written_to = DT_MAX(written_to, runs[next].destination + runs[next].length);
        if (written_to < want->destination + want->length) {
            note(first, written_to, DT_SOURCE_UNTOUCHED);
            return;
        }
    }
}

static const char *describe(const struct dt_trial *trial, int64_t source) {
    const struct dt_comparison *c = trial->comparison;
    if (source == DT_SOURCE_ZERO) return "zero";
    if (source == DT_SOURCE_FILL) return "the padding value";
    if (source == DT_SOURCE_UNDEFINED) return "an undefined value";
    if (source == DT_SOURCE_UNTOUCHED) return "nothing";
    const char *name = c->name_source != NULL ? c->name_source(trial, source) : NULL;
    const char *text =
        source > UINT32_MAX
            ? dt_arena_printf(trial->arena, "%s %#" PRIx64, c->source_place, (uint64_t)source)
            : dt_arena_printf(trial->arena, "%s %" PRId64, c->source_place, source);
    return name != NULL ? dt_arena_printf(trial->arena, "%s (element %s)", text, name) : text;
}

/* Few kinds, since one bug shows as many patterns of wrong data. */
static void conclude(struct dt_trial *trial, struct mismatch first) {
    const struct dt_comparison *c = trial->comparison;
    const int64_t at = first.destination, wanted = dt_runs_source(&c->expected, at);
    const char *got = describe(trial, first.source);
    if (first.source != DT_SOURCE_UNTOUCHED && (at < c->first || at >= c->end))
        dt_conclude(trial, DT_OUT_OF_BOUNDS, "write-outside",
                    "%s %" PRId64 " gets %s, but only %" PRId64 " to %" PRId64 " may be written",
                    c->place, at, got, c->first, c->end - 1);
    else if (!may_read(c, first.source))
        dt_conclude(trial, DT_OUT_OF_BOUNDS, "read-outside",
                    "%s %" PRId64 " gets %s, which is outside the source; it should get %s",
                    c->place, at, got, describe(trial, wanted));
    else
        dt_conclude(
            trial, DT_WRONG_VALUE, dt_is_address(first.source) ? "wrong-data" : "missing-data",
            "%s %" PRId64 " gets %s; it should get %s", c->place, at, got, describe(trial, wanted));
}

/* The usual case: the same runs in the same order, all where they may be. */
static bool is_plainly_right(const struct dt_comparison *c) {
    const size_t count = c->expected.count;
    if (count == 0 || count != c->actual.count) return false;
    const struct dt_run *runs = c->expected.at, *last = &runs[count - 1];
    return runs->destination >= c->first && last->destination + last->length <= c->end &&
           memcmp(runs, c->actual.at, count * sizeof *runs) == 0;
}

bool dt_compare(struct dt_trial *trial, struct dt_comparison *comparison) {
    trial->comparison = comparison;
    dt_runs_sort(&comparison->expected);
    if (is_plainly_right(comparison)) return true;
    dt_runs_sort(&comparison->actual);
    struct mismatch first = {.destination = INT64_MAX};
    find_wrong_writes(comparison, &first);
    find_missing_writes(comparison, &first);
    if (first.destination == INT64_MAX) return true;
    comparison->first_wrong = first.destination;
    conclude(trial, first);
    return false;
}
