#include "fuzz/campaign/campaign.h"

#include "core/clock.h"
#include "fuzz/campaign/message.h"
#include "fuzz/campaign/worker.h"
#include "fuzz/triage.h"
#include "lowering/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAVE_EVERY_SECONDS 2.0
#define SHRINK_GRACE_SECONDS 1.0 /* after --time, for work in hand */
#define STOP_GRACE_SECONDS 0.5   /* after SIGTERM, before SIGKILL */
#define RANGE_SECONDS 0.05       /* for a target that takes a case at a time */
#define BATCH_SECONDS 4.0        /* for one whose start-up a batch must pay for */

enum { FIRST_RANGE = 64 };

struct post {
    pid_t pid; /* 0 if it has no worker */
    int socket;
    struct dt_inbox inbox;
    size_t seen_bytes; /* of the inbox; hits and tallies stay there until their range is done */
    uint64_t range_size;
};

struct crew {
    struct dt_campaign *campaign;
    struct post posts[DT_MAX_JOBS];
    struct dt_range ranges[DT_MAX_JOBS]; /* in hand */
    volatile uint64_t *places;           /* shared with the workers, a cache line each */
    double started, earlier_seconds, saved_at, stopped_at;
    bool cannot_run;
    struct dt_error *error;
};

enum { PLACE_STRIDE = 16, PLACES_BYTES = DT_MAX_JOBS * PLACE_STRIDE * sizeof(uint64_t) };

static double seconds_left(const struct crew *crew) {
    const double limit = crew->campaign->limit_seconds;
    return limit > 0 ? crew->started + limit - dt_now_seconds() : BATCH_SECONDS;
}

static void become_worker(struct crew *crew, size_t job, int socket, pid_t parent) {
    const struct dt_campaign *campaign = crew->campaign;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t other = 0; other < campaign->jobs; other++)
        if (other == job || crew->posts[other].pid != 0) close(crew->posts[other].socket);
    if (getppid() == parent)
        dt_work(campaign->harness, campaign->series, &campaign->recorder->ledger, socket,
                &crew->places[job * PLACE_STRIDE]);
    dt_target_close(campaign->harness->target);
    _exit(0);
}

static bool hire(struct crew *crew, size_t job) {
    struct post *post = &crew->posts[job];
    int sockets[2];
    const pid_t parent = getpid();
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return false;
    post->socket = sockets[0];
    post->pid = fork();
    if (post->pid == 0) become_worker(crew, job, sockets[1], parent);
    post->pid = DT_MAX(post->pid, 0);
    close(sockets[1]);
    if (post->pid == 0) close(sockets[0]);
    return post->pid != 0;
}

static void hand_out(struct crew *crew, size_t job) {
    struct dt_campaign *campaign = crew->campaign;
    struct post *post = &crew->posts[job];
    const struct dt_range range =
        dt_backlog_take(&campaign->backlog, post->range_size, dt_series_places(campaign->series));
    if (range.count == 0) return;
    if (post->pid == 0 && !hire(crew, job)) {
        dt_error_set(crew->error, "cannot start a worker: %s", strerror(errno));
        crew->cannot_run = true;
        dt_backlog_return(&campaign->backlog, range);
        return;
    }
    crew->ranges[job] = range;
    crew->places[job * PLACE_STRIDE] = range.first;
    send(post->socket, &range, sizeof range, MSG_NOSIGNAL);
}

/* Sizes follow the clock, but only the order of work depends on them. */
static uint64_t next_range_size(const struct crew *crew, uint64_t size,
                                const struct dt_message *done) {
    const struct dt_target *target = crew->campaign->harness->target;
    if (target->options.batch > 0) return target->options.batch;
    const bool is_batched = target->batch > 1;
    const double seconds = is_batched ? DT_MIN(BATCH_SECONDS, seconds_left(crew)) : RANGE_SECONDS;
    const double fitting = (double)done->count * seconds / DT_MAX(done->busy_seconds, 1e-6);
    const double most = is_batched ? (double)target->batch : 1e6;
    return (uint64_t)DT_MAX(1.0, DT_MIN(DT_MIN(fitting, 4.0 * (double)size), most));
}

static void count_range(struct crew *crew, size_t job, const struct dt_message *done) {
    struct dt_recorder *recorder = crew->campaign->recorder;
    struct post *post = &crew->posts[job];
    struct dt_message message;
    for (size_t at = 0; at < post->seen_bytes;) {
        at += dt_message_read(post->inbox.bytes + at, post->seen_bytes - at, &message);
        if (message.kind == DT_MESSAGE_HITS)
            dt_ledger_enter(&recorder->ledger, &message.finding.signature)->hits += message.count;
        if (message.kind == DT_MESSAGE_TALLY)
            dt_tally_add(&recorder->tally, message.family, message.tally_kind, message.text,
                         message.count);
    }
    post->inbox.count = post->seen_bytes = 0;
    const struct dt_range range = crew->ranges[job];
    crew->ranges[job].count = 0;
    dt_backlog_return(&crew->campaign->backlog,
                      (struct dt_range){range.first + done->count, range.count - done->count});
    post->range_size = next_range_size(crew, post->range_size, done);
}

static void read_messages(struct crew *crew, size_t job) {
    struct post *post = &crew->posts[job];
    struct dt_message message;
    size_t bytes = 0;
    while ((bytes = dt_message_read(post->inbox.bytes + post->seen_bytes,
                                    post->inbox.count - post->seen_bytes, &message)) > 0) {
        post->seen_bytes += bytes;
        if (message.kind == DT_MESSAGE_FINDING)
            dt_recorder_keep(&message.finding, crew->campaign->recorder);
        if (message.kind == DT_MESSAGE_DONE) count_range(crew, job, &message);
        if (message.kind == DT_MESSAGE_FAILED) {
            dt_error_set(crew->error, "%s", message.text);
            crew->cannot_run = true;
        }
    }
}

static void record_death(struct crew *crew, uint64_t place, int status) {
    const struct dt_campaign *campaign = crew->campaign;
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

/* A worker that dies unasked is a finding on the case in hand; the rest of its range goes back. */
static void bury(struct crew *crew, size_t job) {
    struct post *post = &crew->posts[job];
    int status = 0;
    close(post->socket);
    waitpid(post->pid, &status, 0);
    post->pid = 0;
    post->inbox.count = post->seen_bytes = 0;
    struct dt_range range = crew->ranges[job];
    crew->ranges[job].count = 0;
    if (range.count > 0 && crew->stopped_at == 0 && !dt_stop_requested()) {
        const uint64_t place = crew->places[job * PLACE_STRIDE];
        record_death(crew, place, status);
        dt_backlog_return(&crew->campaign->backlog,
                          (struct dt_range){place + 1, range.first + range.count - place - 1});
        range.count = place - range.first;
    }
    dt_backlog_return(&crew->campaign->backlog, range);
}

static void save(struct crew *crew) {
    struct dt_campaign *campaign = crew->campaign;
    struct dt_run_record *run = &campaign->recorder->run;
    char *backlog = dt_backlog_write(&campaign->backlog, crew->ranges, campaign->jobs);
    run->backlog = backlog;
    dt_recorder_save(campaign->recorder);
    run->backlog = "";
    free(backlog);
    crew->saved_at = dt_now_seconds();
}

static void signal_all(const struct crew *crew, int number) {
    for (size_t job = 0; job < crew->campaign->jobs; job++)
        if (crew->posts[job].pid != 0) kill(crew->posts[job].pid, number);
}

/* Keeps every worker busy, or winds them down. False once none is left. */
static bool direct(struct crew *crew) {
    const struct dt_campaign *campaign = crew->campaign;
    if (crew->stopped_at == 0 &&
        (dt_stop_requested() || crew->cannot_run || campaign->recorder->has_failed ||
         seconds_left(crew) < -SHRINK_GRACE_SECONDS)) {
        crew->stopped_at = dt_now_seconds();
        signal_all(crew, SIGTERM);
    }
    if (crew->stopped_at != 0 && dt_now_seconds() > crew->stopped_at + STOP_GRACE_SECONDS)
        signal_all(crew, SIGKILL);
    bool anyone = false;
    for (size_t job = 0; job < campaign->jobs; job++) {
        const struct post *post = &crew->posts[job];
        if (crew->ranges[job].count == 0 && crew->stopped_at == 0 && seconds_left(crew) > 0)
            hand_out(crew, job);
        if (crew->ranges[job].count == 0 && post->pid != 0) shutdown(post->socket, SHUT_WR);
        anyone |= post->pid != 0;
    }
    return anyone;
}

static void listen_to_workers(struct crew *crew) {
    struct pollfd sockets[DT_MAX_JOBS];
    const size_t jobs = crew->campaign->jobs;
    for (size_t job = 0; job < jobs; job++)
        sockets[job] =
            (struct pollfd){crew->posts[job].pid ? crew->posts[job].socket : -1, POLLIN, 0};
    if (poll(sockets, jobs, DT_POLL_MILLISECONDS) <= 0) return;
    for (size_t job = 0; job < jobs; job++) {
        if (sockets[job].revents == 0) continue;
        if (dt_inbox_fill(&crew->posts[job].inbox, sockets[job].fd))
            read_messages(crew, job);
        else
            bury(crew, job);
    }
}

bool dt_campaign_run(struct dt_campaign *campaign, struct dt_error *error) {
    void *shared =
        mmap(NULL, PLACES_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct crew crew = {
        .campaign = campaign,
        .places = dt_allocated(shared != MAP_FAILED ? shared : NULL),
        .started = dt_now_seconds(),
        .earlier_seconds = campaign->recorder->run.seconds,
        .saved_at = dt_now_seconds(),
        .error = error,
    };
    const size_t batch = campaign->harness->target->options.batch;
    for (size_t job = 0; job < campaign->jobs; job++)
        crew.posts[job].range_size = batch > 0 ? batch : FIRST_RANGE;
    double tick_due = campaign->tick(campaign, 0);
    while (direct(&crew)) {
        listen_to_workers(&crew);
        const double seconds = dt_now_seconds() - crew.started;
        campaign->recorder->run.seconds = crew.earlier_seconds + seconds;
        if (dt_now_seconds() > crew.saved_at + SAVE_EVERY_SECONDS) save(&crew);
        if (seconds >= tick_due) tick_due = campaign->tick(campaign, seconds);
    }
    save(&crew);
    for (size_t job = 0; job < campaign->jobs; job++)
        free(crew.posts[job].inbox.bytes);
    munmap(shared, PLACES_BYTES);
    return !crew.cannot_run;
}
