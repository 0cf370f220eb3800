#include "fuzz/campaign/campaign.h"

#include "core/clock.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/crew.h"
#include "fuzz/triage.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define RANGE_SECONDS 0.05 /* for a target that takes a case at a time */
#define BATCH_SECONDS 4.0  /* for one whose start-up a batch must pay for */

enum { FIRST_RANGE = 256 };

/* A campaign from one start to its stop. The arrays go by job. */
struct shift {
    struct dt_campaign *campaign;
    struct dt_crew crew;
    struct dt_range ranges[DT_MAX_JOBS]; /* in hand */
    uint64_t range_sizes[DT_MAX_JOBS];
    size_t seen_bytes[DT_MAX_JOBS]; /* counts stay in the inbox until their range is done */
    double started, earlier_seconds, saved_at, stopped_at;
    bool cannot_run;
    struct dt_error *error;
};

static double seconds_left(const struct shift *shift) {
    const double limit = shift->campaign->limit_seconds;
    return limit > 0 ? shift->started + limit - dt_now_seconds() : BATCH_SECONDS;
}

static void hand_out(struct shift *shift, size_t job) {
    struct dt_campaign *campaign = shift->campaign;
    const struct dt_range range = dt_backlog_take(&campaign->backlog, shift->range_sizes[job],
                                                  dt_series_places(campaign->series));
    if (range.count == 0) return;
    if (dt_crew_assign(&shift->crew, job, range)) {
        shift->ranges[job] = range;
        return;
    }
    dt_error_set(shift->error, "cannot start a worker: %s", strerror(errno));
    shift->cannot_run = true;
    dt_backlog_return(&campaign->backlog, range);
}

/* Nothing is known of an outside target's speed yet, and every job should get a share. */
static uint64_t first_range_size(const struct dt_campaign *campaign) {
    const struct dt_target *target = campaign->harness->target;
    if (target->options.batch > 0) return target->options.batch;
    const uint64_t most = target->is_built_in ? FIRST_RANGE : DT_MIN(target->batch, FIRST_RANGE);
    const uint64_t share = (dt_series_places(campaign->series) - 1) / campaign->jobs + 1;
    return DT_MAX(DT_MIN(most, share), 1);
}

/* Sizes follow the clock, but only the order of work depends on them. */
static uint64_t next_range_size(const struct shift *shift, uint64_t size,
                                const struct dt_message *done) {
    const struct dt_target *target = shift->campaign->harness->target;
    if (target->options.batch > 0) return target->options.batch;
    const bool is_batched = done->batch > 1;
    const double seconds = is_batched ? DT_MIN(BATCH_SECONDS, seconds_left(shift)) : RANGE_SECONDS;
    const double fitting = (double)done->count * seconds / DT_MAX(done->busy_seconds, 1e-6);
    const double most = is_batched ? (double)done->batch : 1e6;
    return (uint64_t)DT_MAX(1.0, DT_MIN(DT_MIN(fitting, 4.0 * (double)size), most));
}

static void count_range(struct shift *shift, size_t job, const struct dt_message *done) {
    struct dt_recorder *recorder = shift->campaign->recorder;
    struct dt_post *post = &shift->crew.posts[job];
    struct dt_message message;
    for (size_t at = 0; at < shift->seen_bytes[job];) {
        at += dt_message_read(post->inbox.bytes + at, shift->seen_bytes[job] - at, &message);
        dt_counts_add(recorder, &message);
    }
    post->inbox.count = shift->seen_bytes[job] = 0;
    const struct dt_range range = shift->ranges[job];
    shift->ranges[job].count = 0;
    dt_backlog_return(&shift->campaign->backlog,
                      (struct dt_range){range.first + done->count, range.count - done->count});
    shift->range_sizes[job] = next_range_size(shift, shift->range_sizes[job], done);
}

static void read_messages(struct shift *shift, size_t job) {
    struct dt_post *post = &shift->crew.posts[job];
    struct dt_message message;
    size_t bytes = 0;
    while ((bytes = dt_message_read(post->inbox.bytes + shift->seen_bytes[job],
                                    post->inbox.count - shift->seen_bytes[job], &message)) > 0) {
        shift->seen_bytes[job] += bytes;
        if (message.kind == DT_MESSAGE_FINDING)
            dt_recorder_keep(&message.finding, shift->campaign->recorder);
        if (message.kind == DT_MESSAGE_DONE) count_range(shift, job, &message);
        if (message.kind == DT_MESSAGE_FAILED) {
            dt_error_set(shift->error, "%s", message.text);
            shift->cannot_run = true;
        }
    }
}

static void record_death(struct shift *shift, uint64_t place, int status) {
    const struct dt_campaign *campaign = shift->campaign;
    struct dt_arena arena = {0};
    const uint64_t number = dt_series_number(campaign->series, place);
    const struct dt_case *any = dt_series_case(campaign->series, number, &arena);
    if (any != NULL) {
        struct dt_attempt attempt = {
            dt_crashed(DT_WORKER_DIED, dt_arena_printf(&arena, "difftest's worker %s",
                                                       dt_describe_status(status, &arena)))};
        attempt.trial = dt_judge(any, &attempt.answer, &campaign->harness->terms, &arena);
        const struct dt_origin origin = {campaign->recorder->run.seed, (int64_t)number, ""};
        const struct dt_finding finding = dt_finding_of(campaign->harness, &attempt, &origin);
        dt_recorder_keep(&finding, campaign->recorder);
        dt_ledger_enter(&campaign->recorder->ledger, &finding.signature)->hits++;
        dt_tally_trial(&campaign->recorder->tally, &attempt.trial);
    }
    dt_arena_free(&arena);
}

/* A worker that dies unasked is a finding on the case in hand; the rest of its range goes back. One
 * that someone else asked to stop exits with 0, and is only replaced. */
static void bury(struct shift *shift, size_t job) {
    struct dt_post *post = &shift->crew.posts[job];
    const int status = dt_post_vacate(post);
    shift->seen_bytes[job] = 0;
    struct dt_range range = shift->ranges[job];
    shift->ranges[job].count = 0;
    if (status != 0 && range.count > 0 && shift->stopped_at == 0 && !dt_stop_requested()) {
        const uint64_t place = *post->place;
        record_death(shift, place, status);
        dt_backlog_return(&shift->campaign->backlog,
                          (struct dt_range){place + 1, range.first + range.count - place - 1});
        range.count = place - range.first;
    }
    dt_backlog_return(&shift->campaign->backlog, range);
}

void dt_campaign_save(const struct dt_campaign *campaign, const struct dt_range *taken,
                      size_t count) {
    struct dt_run_record *run = &campaign->recorder->run;
    char *backlog = dt_backlog_write(&campaign->backlog, taken, count);
    run->backlog = backlog;
    dt_recorder_save(campaign->recorder);
    run->backlog = "";
    free(backlog);
}

static void save(struct shift *shift) {
    dt_campaign_save(shift->campaign, shift->ranges, shift->campaign->jobs);
    shift->saved_at = dt_now_seconds();
}

/* Keeps every worker busy, or winds them down. False once none is left. */
static bool direct(struct shift *shift) {
    const struct dt_campaign *campaign = shift->campaign;
    if (shift->stopped_at == 0 &&
        (dt_stop_requested() || shift->cannot_run || campaign->recorder->has_failed ||
         seconds_left(shift) < -DT_SHRINK_GRACE_SECONDS)) {
        shift->stopped_at = dt_now_seconds();
        dt_crew_signal(&shift->crew, SIGTERM);
    }
    if (shift->stopped_at != 0 && dt_now_seconds() > shift->stopped_at + DT_STOP_GRACE_SECONDS)
        dt_crew_signal(&shift->crew, SIGKILL);
    bool anyone = false;
    for (size_t job = 0; job < campaign->jobs; job++) {
        const struct dt_post *post = &shift->crew.posts[job];
        if (shift->ranges[job].count == 0 && shift->stopped_at == 0 && seconds_left(shift) > 0)
            hand_out(shift, job);
        if (shift->ranges[job].count == 0) dt_post_dismiss(post);
        anyone |= post->pid != 0;
    }
    return anyone;
}

static void listen_to_workers(struct shift *shift) {
    dt_crew_listen(&shift->crew);
    for (size_t job = 0; job < shift->campaign->jobs; job++) {
        struct dt_post *post = &shift->crew.posts[job];
        if (!post->has_news) continue;
        if (dt_inbox_fill(&post->inbox, post->socket))
            read_messages(shift, job);
        else
            bury(shift, job);
    }
}

bool dt_campaign_run(struct dt_campaign *campaign, struct dt_error *error) {
    struct shift shift = {
        .campaign = campaign,
        .started = dt_now_seconds(),
        .earlier_seconds = campaign->recorder->run.seconds,
        .saved_at = dt_now_seconds(),
        .error = error,
    };
    campaign->recorder->ledger.is_timed = campaign->limit_seconds > 0;
    dt_crew_open(&shift.crew, campaign);
    for (size_t job = 0; job < campaign->jobs; job++)
        shift.range_sizes[job] = first_range_size(campaign);
    double tick_due = campaign->tick(campaign, 0);
    while (direct(&shift)) {
        listen_to_workers(&shift);
        const double seconds = dt_now_seconds() - shift.started;
        campaign->recorder->run.seconds = shift.earlier_seconds + seconds;
        if (dt_now_seconds() > shift.saved_at + DT_SAVE_EVERY_SECONDS) save(&shift);
        if (seconds >= tick_due) tick_due = campaign->tick(campaign, seconds);
    }
    save(&shift);
    dt_crew_close(&shift.crew);
    return !shift.cannot_run;
}
