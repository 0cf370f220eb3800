#include "fuzz/campaign/worker.h"

#include "core/clock.h"
#include "fuzz/campaign/backlog.h"
#include "fuzz/campaign/message.h"
#include "fuzz/triage.h"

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

static bool judge(struct worker *worker, const struct dt_case *any, const struct dt_answer *answer,
                  uint64_t place) {
    *worker->place = place;
    dt_arena_reset(&worker->trial);
    struct dt_attempt attempt = {
        *answer, dt_judge(any, answer, &worker->triage.harness->terms, &worker->trial)};
    const bool diverges = dt_is_finding(attempt.trial.verdict.outcome);
    const double started = diverges ? dt_now_seconds() : 0;
    const struct dt_origin origin = {worker->seed, (int64_t)dt_series_number(worker->series, place),
                                     ""};
    struct dt_entry *entry = NULL;
    const bool is_counted = dt_triage(&worker->triage, &attempt, &origin, &entry);
    if (diverges) worker->shrinking_seconds += dt_now_seconds() - started;
    return is_counted;
}

/* Adds to `done` the places that are finished with. False if the target cannot run. */
static bool try_batch(struct worker *worker, struct dt_range range, uint64_t *done,
                      struct dt_error *error) {
    struct dt_arena *arena = &worker->batch;
    dt_arena_reset(arena);
    const struct dt_case **cases = dt_arena_take(arena, range.count * sizeof *cases);
    struct dt_answer *answers = dt_arena_take(arena, range.count * sizeof *answers);
    uint64_t *places = dt_arena_take(arena, range.count * sizeof *places);
    size_t count = 0;
    for (uint64_t place = range.first; place < range.first + range.count; place++) {
        *worker->place = places[count] = place;
        cases[count] =
            dt_series_case(worker->series, dt_series_number(worker->series, place), arena);
        count += cases[count] != NULL;
    }
    struct dt_target *target = worker->triage.harness->target;
    if (count > 0 && !target->lower(target, cases, count, answers, arena, error)) return false;
    size_t judged = 0;
    while (judged < count && !dt_stop_requested() &&
           judge(worker, cases[judged], &answers[judged], places[judged]))
        judged++;
    *done += judged < count ? places[judged] - range.first : range.count;
    return true;
}

static void send_counts(struct worker *worker) {
    const struct dt_ledger *ledger = worker->triage.ledger;
    for (size_t i = 0; i < ledger->count; i++) {
        struct dt_entry *entry = ledger->at[i];
        if (entry->hits == 0) continue;
        dt_message_write(worker->out, (struct dt_message){.kind = DT_MESSAGE_HITS,
                                                          .count = entry->hits,
                                                          .finding.signature = entry->signature});
        entry->hits = 0;
    }
    struct dt_message message = {.kind = DT_MESSAGE_TALLY};
    for (message.family = 0; message.family < DT_FAMILY_COUNT; message.family++) {
        for (message.tally_kind = 0; message.tally_kind < DT_TALLY_KIND_COUNT;
             message.tally_kind++) {
            const struct dt_counters *counters =
                &worker->tally.of[message.family][message.tally_kind];
            for (size_t i = 0; i < counters->count; i++) {
                message.text = counters->at[i].name;
                message.count = counters->at[i].count;
                counters->at[i].count = 0;
                if (message.count > 0) dt_message_write(worker->out, message);
            }
        }
    }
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
    if (!can_run)
        dt_message_write(worker->out,
                         (struct dt_message){.kind = DT_MESSAGE_FAILED, .text = error.text});
    send_counts(worker);
    dt_message_write(worker->out, done);
    return fflush(worker->out) == 0 && can_run;
}

void dt_work(const struct dt_harness *harness, const struct dt_series *series,
             struct dt_ledger *ledger, int socket, volatile uint64_t *place) {
    struct worker worker = {.series = series, .out = dt_allocated(fdopen(socket, "w"))};
    worker.place = place;
    worker.triage = (struct dt_triage){harness, ledger, &worker.tally, send_finding, worker.out};
    if (!series->is_sweep) snprintf(worker.seed, sizeof worker.seed, "%" PRIu64, series->seed);
    for (size_t i = 0; i < ledger->count; i++)
        ledger->at[i]->hits = 0;
    struct dt_range range;
    while (recv(socket, &range, sizeof range, MSG_WAITALL) == sizeof range &&
           try_range(&worker, range) && !dt_stop_requested())
        continue;
    fclose(worker.out);
    dt_arena_free(&worker.batch);
    dt_arena_free(&worker.trial);
    dt_tally_free(&worker.tally);
}
