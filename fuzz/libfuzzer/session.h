/* The cases that one process of a guided fuzzer judges, and where their findings go: to the store,
 * or to the driver, which then is the store's one writer. */
#ifndef DT_FUZZ_LIBFUZZER_SESSION_H
#define DT_FUZZ_LIBFUZZER_SESSION_H

#include "fuzz/libfuzzer/settings.h"
#include "fuzz/recorder.h"

struct dt_session {
    const struct dt_settings *settings;
    struct dt_recorder recorder;
    uint64_t cases;
    bool is_after_crash; /* it has just the case that ended another session */
    double started_at, saved_at;
    bool
        has_failing_finding; /* one that is neither accepted nor a fall-back of a user's lowering */
};

/* Each ends the process if the store or the target cannot be used. */
void dt_session_start(struct dt_session *session, const struct dt_settings *settings);
void dt_session_try(struct dt_session *session, const struct dt_harness *harness,
                    const struct dt_case *any, struct dt_arena *arena);
void dt_session_save(struct dt_session *session);

#endif
