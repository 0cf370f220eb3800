#include "lowering/process.h"

#include "core/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { INPUT, OUTPUT, ERRORS, LIFELINE, PIPE_COUNT };
enum { MAX_CAPTURE_BYTES = 256 << 20, READ_BYTES = 64 << 10 };

/* The guard leads the child's group and waits on a pipe that only we hold. The kernel closes that
 * pipe even if we are killed outright, and the guard then kills the group, itself included. */
static const char *const guard_arguments[] = {
    "/bin/sh", "-c", "trap '' INT TERM HUP; read -r line; kill -s KILL 0", NULL};

/* Returns 0 or an errno. A `group` of 0 starts a new one. */
static int spawn(pid_t *pid, const char *const *arguments, pid_t group, const int streams[3]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; stream++) {
        if (streams[stream] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
        else
            posix_spawn_file_actions_addclose(&actions, stream);
    }
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    const int cause =
        posix_spawnp(pid, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static int without_blocking(int descriptor) {
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    return descriptor;
}

bool dt_child_start(struct dt_child *child, const char *const *arguments, struct dt_error *error) {
    signal(SIGPIPE, SIG_IGN); /* a child that has died must fail our write, not end us */
    int pipes[PIPE_COUNT][2] = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
    int cause = 0;
    for (size_t i = 0; i < PIPE_COUNT && cause == 0; i++)
        if (pipe2(pipes[i], O_CLOEXEC) != 0) cause = errno;
    *child = (struct dt_child){.input = without_blocking(pipes[INPUT][WRITE_END]),
                               .output = without_blocking(pipes[OUTPUT][READ_END]),
                               .errors = without_blocking(pipes[ERRORS][READ_END]),
                               .lifeline = pipes[LIFELINE][WRITE_END]};
    const int theirs[] = {pipes[INPUT][READ_END], pipes[OUTPUT][WRITE_END],
                          pipes[ERRORS][WRITE_END], pipes[LIFELINE][READ_END]};
    if (cause == 0)
        cause = spawn(&child->guard, guard_arguments, 0, (const int[]){theirs[LIFELINE], -1, -1});
    if (cause == 0) cause = spawn(&child->pid, arguments, child->guard, theirs);
    for (size_t i = 0; i < PIPE_COUNT; i++)
        close(theirs[i]);
    if (cause == 0) return true;
    child->pid = 0;
    dt_child_end(child, 0);
    return DT_FAIL(error, "cannot start %s: %s", arguments[0], strerror(cause));
}

static void close_input(struct dt_child *child) {
    if (child->input >= 0) close(child->input);
    child->input = -1;
}

bool dt_child_has_ended(const struct dt_child *child) {
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)child->pid, &state, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           state.si_pid != 0;
}

/* Reaches those that have left the group, as `timeout` does. Each is stopped first, so that it
 * neither starts nor reaps a child while we read its list. */
static void kill_with_descendants(pid_t pid) {
    kill(pid, SIGSTOP);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", pid, pid);
    FILE *children = fopen(path, "re");
    if (children != NULL) {
        for (char word[16]; fscanf(children, "%15s", word) == 1;) {
            const long child = strtol(word, NULL, 10);
            if (child > 1) kill_with_descendants((pid_t)child);
        }
        fclose(children);
    }
    kill(pid, SIGKILL);
}

int dt_child_end(struct dt_child *child, double grace_seconds) {
    close_input(child);
    const double deadline = dt_now_seconds() + grace_seconds;
    while (child->pid > 0 && !dt_child_has_ended(child) && dt_now_seconds() < deadline &&
           !dt_stop_requested())
        usleep(500);
    int status = 0;
    if (child->pid > 0) kill_with_descendants(child->pid);
    if (child->guard > 0) kill(-child->guard, SIGKILL);
    if (child->pid > 0) waitpid(child->pid, &status, 0);
    if (child->guard > 0) waitpid(child->guard, NULL, 0);
    close(child->output);
    close(child->errors);
    close(child->lifeline);
    *child = (struct dt_child){0};
    return status;
}

bool dt_scratch_open(struct dt_scratch *scratch, struct dt_arena *arena) {
    /* A child that is being killed may write one more file, so it tries twice. */
    static const char sweep[] = "trap '' INT TERM HUP; read -r line; PATH=/bin:/usr/bin:$PATH;"
                                " rm -rf -- \"$0\" || { sleep 1; rm -rf -- \"$0\"; }";
    const char *temporary = getenv("TMPDIR");
    char *path = dt_arena_printf(arena, "%s/difftest-XXXXXX", temporary ? temporary : "/tmp");
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0) return false;
    *scratch = (struct dt_scratch){path, .lifeline = lifeline[WRITE_END]};
    const bool is_made = mkdtemp(path) != NULL;
    const bool is_watched =
        is_made &&
        spawn(&scratch->sweeper, (const char *const[]){"/bin/sh", "-c", sweep, path, NULL}, 0,
              (const int[]){lifeline[READ_END], -1, -1}) == 0;
    close(lifeline[READ_END]);
    if (!is_watched) close(lifeline[WRITE_END]);
    if (!is_watched && is_made) rmdir(path);
    return is_watched;
}

void dt_scratch_close(struct dt_scratch *scratch) {
    close(scratch->lifeline);
    waitpid(scratch->sweeper, NULL, 0);
}

const char *dt_describe_status(int status, struct dt_arena *arena) {
    if (!WIFSIGNALED(status))
        return dt_arena_printf(arena, "exited with status %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return name != NULL ? dt_arena_printf(arena, "was killed by SIG%s", name)
                        : dt_arena_printf(arena, "was killed by signal %d", WTERMSIG(status));
}

bool dt_inbox_fill(struct dt_inbox *inbox, int descriptor) {
    if (inbox->capacity - inbox->count < READ_BYTES) {
        inbox->capacity = 2 * inbox->capacity + READ_BYTES;
        inbox->bytes = dt_allocated(realloc(inbox->bytes, inbox->capacity));
    }
    const ssize_t got = read(descriptor, inbox->bytes + inbox->count, READ_BYTES);
    if (got > 0) inbox->count += (size_t)got;
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

size_t dt_child_feed(struct dt_child *child, const char *input, size_t bytes) {
    const ssize_t put = write(child->input, input, bytes);
    if (put < 0) return errno == EAGAIN || errno == EINTR ? 0 : bytes;
    child->fed_bytes += (size_t)put;
    return (size_t)put;
}

bool dt_child_has_read(const struct dt_child *child) {
    int unread_bytes = 0;
    return ioctl(child->input, FIONREAD, &unread_bytes) != 0 ||
           (size_t)unread_bytes != child->fed_bytes;
}

static enum dt_ending exchange(struct dt_child *child, const char *input, size_t input_bytes,
                               double deadline, struct dt_inbox inboxes[2]) {
    struct pollfd streams[] = {
        {child->output, POLLIN, 0}, {child->errors, POLLIN, 0}, {child->input, POLLOUT, 0}};
    size_t fed_bytes = 0;
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        if (fed_bytes == input_bytes) close_input(child);
        streams[2].fd = child->input;
        const bool had_ended = dt_child_has_ended(child);
        const int ready = poll(streams, DT_COUNT(streams), had_ended ? 0 : DT_POLL_MILLISECONDS);
        if (dt_stop_requested()) return DT_INTERRUPTED;
        if (ready == 0 && had_ended) break; /* something that it started holds the pipes */
        if (dt_now_seconds() > deadline) return DT_TIMED_OUT;
        if (ready <= 0) continue;
        for (size_t i = 0; i < 2; i++)
            if (streams[i].revents && !dt_inbox_fill(&inboxes[i], streams[i].fd))
                streams[i].fd = -1;
        if (inboxes[0].count + inboxes[1].count > MAX_CAPTURE_BYTES) return DT_FLOODED;
        if (streams[2].revents)
            fed_bytes += dt_child_feed(child, input + fed_bytes, input_bytes - fed_bytes);
    }
    return DT_EXITED;
}

bool dt_process_run(const char *const *arguments, const char *input, size_t input_bytes,
                    double timeout_seconds, struct dt_arena *arena, struct dt_captured *captured,
                    struct dt_error *error) {
    struct dt_child child;
    if (!dt_child_start(&child, arguments, error)) return false;
    const double deadline = dt_now_seconds() + timeout_seconds;
    struct dt_inbox inboxes[2] = {{0}};
    enum dt_ending ending = exchange(&child, input, input_bytes, deadline, inboxes);
    const int status = dt_child_end(&child, ending == DT_EXITED ? deadline - dt_now_seconds() : 0);
    if (ending == DT_EXITED && WIFSIGNALED(status)) {
        ending = dt_now_seconds() >= deadline ? DT_TIMED_OUT : DT_SIGNALLED;
        if (dt_stop_requested()) ending = DT_INTERRUPTED;
    }
    *captured = (struct dt_captured){
        .ending = ending,
        .status = status,
        .output = dt_arena_text(arena, inboxes[0].bytes, inboxes[0].count),
        .errors = dt_arena_text(arena, inboxes[1].bytes, inboxes[1].count),
        .output_bytes = inboxes[0].count,
        .errors_bytes = inboxes[1].count,
    };
    free(inboxes[0].bytes);
    free(inboxes[1].bytes);
    return true;
}
