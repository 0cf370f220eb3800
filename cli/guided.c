#include "cli/guided.h"

#include "core/clock.h"
#include "fuzz/campaign/counts.h"
#include "lowering/process.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TURN_SECONDS 60.0 /* each turn starts by running its family's corpus again */
#define SHORTEST_TURN_SECONDS 0.05

enum { KEPT_LOG_BYTES = 64 << 10 };

/* One process of one family's program. */
struct turn {
    struct dt_child child; /* its `pid` is 0 between turns */
    const struct dt_family *family;
    struct dt_inbox messages, log;
    uint64_t cases; /* that it was given, and has not reported yet */
};

struct rota {
    struct dt_call *call;
    struct dt_campaign *campaign;
    const char *folder;
    struct turn turns[DT_MAX_JOBS];
    uint64_t turns_begun, spare_cases;
    double started, stopped_at;
    bool cannot_run;
};

static const char *program_path(const struct dt_family *family, struct dt_arena *arena) {
    char self[PATH_MAX] = "";
    const char *slash = realpath("/proc/self/exe", self) != NULL ? strrchr(self, '/') : self;
    return dt_arena_printf(arena, "%.*s/difftest-fuzz-%s", (int)(slash - self), self, family->name);
}

enum dt_exit dt_guided_check(struct dt_call *call, const struct dt_series *series) {
    if (!call->harness.target->is_built_in) {
        dt_error_set(&call->error,
                     "--guided: takes --target engine or fault:ID; to guide by the "
                     "coverage of your own lowering, link it with libdifftest.a (docs/guided.md)");
        return DT_EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < series->family_count; i++) {
        const char *path = program_path(series->families[i], &call->arena);
        if (access(path, X_OK) == 0) continue;
        dt_error_set(
            &call->error,
            "--guided: %s is missing; install clang and libFuzzer (Debian: clang "
            "libclang-rt-dev), then: cmake -B build && cmake --build build --target fuzzers",
            path);
        return DT_EXIT_CANNOT_RUN;
    }
    return DT_EXIT_CLEAN;
}

static double seconds_left(const struct rota *rota) {
    const double limit = rota->campaign->limit_seconds;
    return limit > 0 ? rota->started + limit - dt_now_seconds() : TURN_SECONDS * DT_FAMILY_COUNT;
}

static bool make_folder(const char *path, struct dt_error *error) {
    return mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST ||
           DT_FAIL(error, "%s: %s", path, strerror(errno));
}

static bool start_program(struct rota *rota, struct turn *turn, double seconds,
                          struct dt_arena *arena) {
    static const enum dt_option passed_on[] = {
        DT_OPTION_TARGET, DT_OPTION_NAME,  DT_OPTION_SCOPE,    DT_OPTION_DEVICE,
        DT_OPTION_PASSES, DT_OPTION_WAIVE, DT_OPTION_BASELINE, DT_OPTION_TIMEOUT};
    struct dt_call *call = rota->call;
    const struct dt_series *series = rota->campaign->series;
    const uint64_t number = rota->turns_begun + rota->campaign->backlog.next;
    struct dt_choices choices =
        dt_choices_seeded(series->seed, number * series->shard.count + series->shard.index);
    const char *corpus = dt_arena_printf(arena, "%s/%s", rota->folder, turn->family->name);
    const char *const fixed[] = {
        program_path(turn->family, arena),
        corpus,
        "--driven",
        dt_arena_printf(arena, "--db=%s", dt_store_path(call)),
        dt_arena_printf(arena, "--cases=%" PRIu64, turn->cases),
        dt_arena_printf(arena, "--time=%f", seconds),
        dt_arena_printf(arena, "-seed=%" PRId64, dt_between(&choices, 1, INT32_MAX)),
        dt_arena_printf(arena, "-artifact_prefix=%s/", rota->folder),
        "-handle_int=0",
        "-handle_term=0",
        "-verbosity=0",
    };
    const char *words[DT_COUNT(fixed) + DT_COUNT(passed_on) + 1] = {0};
    const char **word = words + DT_COUNT(fixed);
    memcpy(words, fixed, sizeof fixed);
    for (size_t i = 0; i < DT_COUNT(passed_on); i++) {
        const char *value = call->arguments.option[passed_on[i]];
        if (value != NULL)
            *word++ = dt_arena_printf(arena, "--%s=%s", dt_option_rows[passed_on[i]].name, value);
    }
    return make_folder(rota->folder, &call->error) && make_folder(corpus, &call->error) &&
           dt_child_start(&turn->child, words, &call->error);
}

/* A round gives every family and every job a turn, and shares out the cases and seconds left. */
static void begin_turn(struct rota *rota, struct turn *turn) {
    const struct dt_series *series = rota->campaign->series;
    const uint64_t jobs = rota->campaign->jobs, round = DT_MAX(series->family_count, jobs);
    const uint64_t turns_left = round - rota->turns_begun % round;
    const uint64_t waves_left = (turns_left + jobs - 1) / jobs;
    const double seconds = DT_MIN(TURN_SECONDS, seconds_left(rota) / (double)waves_left);
    turn->family = series->families[rota->turns_begun++ % series->family_count];
    turn->cases = (rota->spare_cases + turns_left - 1) / turns_left;
    rota->spare_cases -= turn->cases;
    struct dt_arena arena = {0};
    rota->cannot_run |= !start_program(rota, turn, DT_MAX(seconds, SHORTEST_TURN_SECONDS), &arena);
    dt_arena_free(&arena);
}

static void drop_front(struct dt_inbox *inbox, size_t bytes) {
    inbox->count -= bytes;
    memmove(inbox->bytes, inbox->bytes + bytes, inbox->count);
}

static void read_messages(struct rota *rota, struct turn *turn) {
    struct dt_recorder *recorder = rota->campaign->recorder;
    struct dt_message message;
    size_t used = 0, bytes = 0;
    while ((bytes = dt_message_read(turn->messages.bytes + used, turn->messages.count - used,
                                    &message)) > 0) {
        used += bytes;
        if (message.kind == DT_MESSAGE_FINDING) dt_recorder_keep(&message.finding, recorder);
        dt_counts_add(recorder, &message);
        if (message.kind != DT_MESSAGE_TALLY || message.tally_kind != DT_TALLY_VERDICT) continue;
        turn->cases -= DT_MIN(turn->cases, message.count);
        rota->campaign->backlog.next += message.count;
    }
    drop_front(&turn->messages, used);
}

/* A crash inside the lowering has become a finding by now, so any failure is the program's own. */
static void end_turn(struct rota *rota, struct turn *turn) {
    struct dt_call *call = rota->call;
    dt_inbox_fill(&turn->log, turn->child.errors);
    const int status = dt_child_end(&turn->child, DT_STOP_GRACE_SECONDS);
    if (status != 0 && rota->stopped_at == 0 && !rota->cannot_run) {
        fwrite(turn->log.bytes, 1, turn->log.count, stderr);
        dt_error_set(&call->error, "difftest-fuzz-%s %s; its log is above", turn->family->name,
                     dt_describe_status(status, &call->arena));
        rota->cannot_run = true;
    }
    rota->spare_cases += turn->cases;
    free(turn->messages.bytes);
    free(turn->log.bytes);
    *turn = (struct turn){0};
}

static void listen_to_turns(struct rota *rota) {
    struct pollfd streams[DT_MAX_JOBS][2];
    const size_t jobs = rota->campaign->jobs;
    for (size_t job = 0; job < jobs; job++) {
        const struct dt_child *child = &rota->turns[job].child;
        streams[job][0] = (struct pollfd){child->pid != 0 ? child->output : -1, POLLIN, 0};
        streams[job][1] = (struct pollfd){child->pid != 0 ? child->errors : -1, POLLIN, 0};
    }
    if (poll((struct pollfd *)streams, 2 * jobs, DT_POLL_MILLISECONDS) <= 0) return;
    for (size_t job = 0; job < jobs; job++) {
        struct turn *turn = &rota->turns[job];
        if (streams[job][1].revents != 0) dt_inbox_fill(&turn->log, turn->child.errors);
        if (turn->log.count > KEPT_LOG_BYTES)
            drop_front(&turn->log, turn->log.count - KEPT_LOG_BYTES);
        if (streams[job][0].revents == 0) continue;
        if (dt_inbox_fill(&turn->messages, turn->child.output))
            read_messages(rota, turn);
        else
            end_turn(rota, turn);
    }
}

/* Keeps every job busy, or winds them down. False once none is left. */
static bool direct(struct rota *rota) {
    const bool stops_now = rota->stopped_at == 0 && (dt_stop_requested() || rota->cannot_run ||
                                                     rota->campaign->recorder->has_failed ||
                                                     seconds_left(rota) < -DT_SHRINK_GRACE_SECONDS);
    if (stops_now) rota->stopped_at = dt_now_seconds();
    bool anyone = false;
    for (struct turn *turn = rota->turns; turn < rota->turns + rota->campaign->jobs; turn++) {
        const bool has_work = rota->spare_cases > 0 && seconds_left(rota) > 0 && !rota->cannot_run;
        if (turn->child.pid == 0 && rota->stopped_at == 0 && has_work) begin_turn(rota, turn);
        if (turn->child.pid == 0) continue;
        anyone = true;
        if (stops_now) kill(turn->child.pid, SIGTERM);
        if (rota->stopped_at != 0 && dt_now_seconds() > rota->stopped_at + DT_STOP_GRACE_SECONDS)
            kill(-turn->child.guard, SIGKILL);
    }
    return anyone;
}

bool dt_guided_run(struct dt_call *call, struct dt_campaign *campaign) {
    const char *store = dt_store_path(call);
    const uint64_t cases = DT_MIN(dt_series_places(campaign->series), (uint64_t)DT_MAX_NUMBER);
    struct rota *rota = DT_NEW(&call->arena, struct rota, 1);
    *rota = (struct rota){
        .call = call,
        .campaign = campaign,
        /* libFuzzer would take a path that starts with a dash for a flag. */
        .folder = dt_arena_printf(&call->arena, "%s%s.guided", store[0] == '-' ? "./" : "", store),
        .spare_cases = cases - DT_MIN(cases, campaign->backlog.next),
        .started = dt_now_seconds(),
    };
    const double earlier_seconds = campaign->recorder->run.seconds;
    double tick_due = campaign->tick(campaign, 0), save_due = DT_SAVE_EVERY_SECONDS;
    while (direct(rota)) {
        listen_to_turns(rota);
        const double seconds = dt_now_seconds() - rota->started;
        campaign->recorder->run.seconds = earlier_seconds + seconds;
        if (seconds >= tick_due) tick_due = campaign->tick(campaign, seconds);
        if (seconds < save_due) continue;
        dt_campaign_save(campaign, NULL, 0);
        save_due = seconds + DT_SAVE_EVERY_SECONDS;
    }
    dt_campaign_save(campaign, NULL, 0);
    return !rota->cannot_run;
}
