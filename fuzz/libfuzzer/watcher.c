#include "fuzz/libfuzzer/watcher.h"

#include "core/clock.h"
#include "fuzz/libfuzzer/isolated.h"
#include "fuzz/libfuzzer/session.h"

#include <errno.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WAIT_MICROSECONDS = 5000, EXIT_SIGNALLED = 128 };

/* Shared by parent and child. A case is flat, and its family is at one address in both. */
struct in_hand {
    bool is_lowering;
    alignas(max_align_t) unsigned char any[];
};

struct watched_target {
    struct dt_target head;
    struct dt_target *subject;
    struct in_hand *in_hand;
};

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    const struct watched_target *watched = (struct watched_target *)target;
    bool can_run = true;
    for (size_t i = 0; can_run && i < count; i++) {
        memcpy(watched->in_hand->any, cases[i], cases[i]->family->case_record.bytes);
        watched->in_hand->is_lowering = true;
        can_run = dt_ask_target(watched->subject, &cases[i], 1, &answers[i], arena, error);
        watched->in_hand->is_lowering = false;
    }
    return can_run;
}

static void look_into(const struct dt_settings *settings, const struct dt_case *any) {
    struct dt_arena arena = {0};
    struct dt_harness harness = settings->harness;
    harness.target = dt_isolate(harness.target);
    struct dt_session session;
    dt_session_start(&session, settings);
    session.is_after_crash = true;
    dt_session_try(&session, &harness, any, &arena);
    dt_session_save(&session);
    dt_target_close(harness.target);
}

static int wait_for(pid_t child) {
    int status = 0;
    for (bool is_told = false; waitpid(child, &status, WNOHANG) == 0; usleep(WAIT_MICROSECONDS))
        if (!is_told && dt_stop_requested()) is_told = kill(child, SIGTERM) == 0;
    return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

struct dt_target *dt_watch(const struct dt_settings *settings) {
    struct dt_target *subject = settings->harness.target;
    struct in_hand *in_hand = mmap(NULL, sizeof *in_hand + settings->family->case_record.bytes,
                                   PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = in_hand != MAP_FAILED ? fork() : -1;
    if (child < 0) {
        struct dt_error error;
        dt_error_set(&error, "cannot start the fuzzer's process: %s", strerror(errno));
        dt_stop_fuzzer(&error);
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        struct watched_target *watched = dt_target_new(&subject->options, sizeof *watched);
        *watched = (struct watched_target){*subject, subject, in_hand};
        watched->head.lower = lower;
        return &watched->head;
    }
    dt_stop_on_signals();
    const int status = wait_for(child);
    if (!in_hand->is_lowering || dt_stop_requested()) _exit(status);
    look_into(settings, (const struct dt_case *)in_hand->any);
    _exit(settings->is_driven ? 0 : status);
}
