#include "fuzz/campaign/worker.h"

#include "core/clock.h"
#include "fuzz/campaign/backlog.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/shrink/weight.h"
#include "fuzz/triage.h"

#include <stdlib.h>
#include <sys/socket.h>

struct worker {
    const struct dt_series *series;
    struct dt_triage triage;
    struct dt_tally tally;
    FILE *out;
    volatile uint64_t *place;
    char seed[24];
    struct dt_arena batch, trial;
    double shrinking_seconds;
};

static void send_finding(const struct dt_finding *finding, void *out) {
    dt_message_write(out, (struct dt_message){.kind = DT_MESSAGE_FINDING, .finding = *finding});
    fflush(out);
}

/* One case of a batch, with its answer. */
struct item {
    const struct dt_case *any;
    const struct dt_answer *answer;
    uint64_t place;
    struct dt_match match;
    uint64_t weight; /* if its match is pending */
};

static struct dt_attempt judge(struct worker *worker, const struct item *item) {
    *worker->place = item->place;
    dt_arena_reset(&worker->trial);
    const struct dt_terms *terms = &worker->triage.harness->terms;
    return (struct dt_attempt){*item->answer,
                               dt_judge(item->any, item->answer, terms, &worker->trial)};
}

static struct dt_origin origin_of(const struct worker *worker, const struct item *item) {
    const struct dt_originals *originals = &worker->series->originals;
    const uint64_t number = dt_series_number(worker->series, item->place);
    return (struct dt_origin){worker->seed, (int64_t)number,
                              originals->count > 0 ? dt_original_of(originals, number)->note : ""};
}

static bool count_item(struct worker *worker, struct item *item) {
    struct dt_attempt attempt = judge(worker, item);
    const bool diverges = dt_is_finding(attempt.trial.verdict.outcome);
    const double started = diverges ? dt_now_seconds() : 0;
    const struct dt_origin origin = origin_of(worker, item);
    const bool is_counted = dt_triage(&worker->triage, &attempt, &origin, &item->match);
    if (diverges) worker->shrinking_seconds += dt_now_seconds() - started;
    return is_counted;
}

static int most_urgent_first(const void *left, const void *right) {
    const struct item *a = left, *b = right;
    const enum dt_outcome x = a->match.entry->signature.outcome,
                          y = b->match.entry->signature.outcome;
    if (x != y) return x < y ? -1 : 1;
    if (a->weight != b->weight) return a->weight < b->weight ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Shrinking a real compiler's finding takes seconds. So a batch's findings are all stored first,
 * and then shrunk from the lightest case up, miscompiles before the rest. */
static void finish_pending(struct worker *worker, const struct item *items, size_t count) {
    const double started = dt_now_seconds();
    DT_LIST(struct item) pending = {0, DT_NEW(&worker->batch, struct item, count)};
    for (size_t i = 0; i < count; i++) {
        if (!items[i].match.is_pending) continue;
        pending.at[pending.count] = items[i];
        pending.at[pending.count++].weight = dt_case_weight(items[i].any);
    }
    qsort(pending.at, pending.count, sizeof *pending.at, most_urgent_first);
    for (struct item *item = pending.at; item < pending.at + pending.count; item++) {
        struct dt_attempt attempt = judge(worker, item);
        const struct dt_origin origin = origin_of(worker, item);
        dt_triage_finish(&worker->triage, &attempt, &origin, &item->match);
    }
    worker->shrinking_seconds += dt_now_seconds() - started;
}

/* Adds to `done` the places that are finished with. False if the target cannot run. */
static bool try_batch(struct worker *worker, struct dt_range range, uint64_t *done,
                      struct dt_error *error) {
    struct dt_arena *arena = &worker->batch;
    dt_arena_reset(arena);
    const struct dt_case **cases = dt_arena_take(arena, range.count * sizeof *cases);
    struct dt_answer *answers = dt_arena_take(arena, range.count * sizeof *answers);
    struct item *items = dt_arena_take(arena, range.count * sizeof *items);
    size_t count = 0;
    for (uint64_t place = range.first; place < range.first + range.count; place++) {
        *worker->place = place;
        cases[count] =
            dt_series_case(worker->series, dt_series_number(worker->series, place), arena);
        items[count] = (struct item){cases[count], &answers[count], place};
        count += cases[count] != NULL;
    }
    struct dt_target *target = worker->triage.harness->target;
    if (count > 0 && !dt_ask_target(target, cases, count, answers, arena, error)) return false;
    worker->triage.defers_shrinking = count > 1;
    size_t judged = 0;
    while (judged < count && !dt_stop_requested() && count_item(worker, &items[judged]))
        judged++;
    if (worker->triage.defers_shrinking) finish_pending(worker, items, judged);
    *done += judged < count ? items[judged].place - range.first : range.count;
    return true;
}

static bool try_range(struct worker *worker, struct dt_range range) {
    const struct dt_target *target = worker->triage.harness->target;
    const double started = dt_now_seconds();
    struct dt_message done = {.kind = DT_MESSAGE_DONE};
    struct dt_error error;
    bool can_run = true;
    worker->shrinking_seconds = 0;
    while (can_run && done.count < range.count && !dt_stop_requested()) {
        const struct dt_range batch = {range.first + done.count,
                                       DT_MIN(target->batch, range.count - done.count)};
        can_run = try_batch(worker, batch, &done.count, &error);
    }
    done.busy_seconds = dt_now_seconds() - started - worker->shrinking_seconds;
    done.batch = target->batch;
    if (!can_run)
        dt_message_write(worker->out,
                         (struct dt_message){.kind = DT_MESSAGE_FAILED, .text = error.text});
    dt_counts_write(worker->out, worker->triage.ledger, &worker->tally);
    dt_message_write(worker->out, done);
    return fflush(worker->out) == 0 && can_run;
}

void dt_work(const struct dt_harness *harness, const struct dt_series *series,
             struct dt_ledger *ledger, int socket, volatile uint64_t *place) {
    struct worker worker = {.series = series, .out = dt_allocated(fdopen(socket, "w"))};
    worker.place = place;
    worker.triage = (struct dt_triage){harness, ledger, &worker.tally, send_finding, worker.out};
    if (!series->is_sweep) snprintf(worker.seed, sizeof worker.seed, "%" PRIu64, series->seed);
    for (size_t i = 0; i < ledger->count; i++) {
        ledger->at[i]->hits = 0;
        for (size_t k = 0; k < ledger->at[i]->bugs.count; k++)
            ledger->at[i]->bugs.at[k]->hits = 0;
    }
    struct dt_range range;
    while (recv(socket, &range, sizeof range, MSG_WAITALL) == sizeof range &&
           try_range(&worker, range) && !dt_stop_requested())
        continue;
    fclose(worker.out);
    dt_arena_free(&worker.batch);
    dt_arena_free(&worker.trial);
    dt_tally_free(&worker.tally);
}
