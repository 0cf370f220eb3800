#include "fuzz/libfuzzer/session.h"

#include "core/clock.h"
#include "core/json.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/triage.h"

#define SEND_EVERY_SECONDS 0.2

static void print_case(const struct dt_finding *finding, void *context) {
    (void)context;
    fprintf(stderr, "difftest: %s case of %s: %s\n", finding->is_shrunk ? "shrunk" : "first",
            dt_signature_id(&finding->signature).text, finding->shrunk_case);
}

static void keep(const struct dt_finding *finding, void *context) {
    struct dt_session *session = context;
    if (session->settings->is_driven) {
        dt_message_write(stdout,
                         (struct dt_message){.kind = DT_MESSAGE_FINDING, .finding = *finding});
        fflush(stdout);
        return;
    }
    const struct dt_entry *entry = dt_ledger_enter(&session->recorder.ledger, &finding->signature);
    if (finding->is_shrunk && !dt_is_accepted(entry->state) && !entry->is_announced)
        print_case(finding, NULL);
    dt_recorder_keep(finding, &session->recorder);
}

void dt_session_start(struct dt_session *session, const struct dt_settings *settings) {
    const struct dt_target *target = settings->harness.target;
    *session = (struct dt_session){
        .settings = settings,
        .recorder = {.run = {.command = "libfuzzer",
                             .target = target->name,
                             .target_version = target->version,
                             .seed = "",
                             .options = "{}",
                             .backlog = ""},
                     .rescue = print_case},
        .started_at = dt_now_seconds(),
        .saved_at = dt_now_seconds(),
    };
    struct dt_recorder *recorder = &session->recorder;
    struct dt_error error;
    if (settings->store_path != NULL) {
        recorder->store = dt_store_open(settings->store_path,
                                        settings->is_driven ? DT_TO_READ : DT_TO_FILL, &error);
        if (recorder->store == NULL) dt_stop_fuzzer(&error);
    }
    if (!dt_ledger_load(&recorder->ledger, target->name, recorder->store, &settings->baseline,
                        &error))
        dt_stop_fuzzer(&error);
}

void dt_session_save(struct dt_session *session) {
    struct dt_recorder *recorder = &session->recorder;
    session->saved_at = dt_now_seconds();
    recorder->run.seconds = session->saved_at - session->started_at;
    if (session->settings->is_driven) {
        dt_counts_write(stdout, &recorder->ledger, &recorder->tally);
        fflush(stdout);
    } else if (!dt_recorder_save(recorder)) {
        dt_stop_fuzzer(&recorder->failure);
    }
}

/* As with `difftest fuzz`, a real lowering may fall back by design. */
static bool fails(const struct dt_entry *entry, const struct dt_target *target) {
    return !dt_is_accepted(entry->state) &&
           (target->is_built_in || dt_class_of(entry->signature.outcome) != DT_CLASS_MISSED);
}

static void tell(struct dt_session *session, const struct dt_entry *entry) {
    const struct dt_signature *signature = &entry->signature;
    fprintf(stderr, "difftest: finding %s", entry->id.text);
    if (!session->is_after_crash) fprintf(stderr, " at case %" PRIu64, session->cases);
    fprintf(stderr, ": %s %s %s (%s): ", signature->family, signature->target,
            dt_outcome_names[signature->outcome], signature->cause);
    json_t *detail = dt_json_text(entry->detail); /* quoted, as it may hold a target's own text */
    json_dumpf(detail, stderr, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(detail);
    fputc('\n', stderr);
    session->has_failing_finding |= fails(entry, session->settings->harness.target);
}

void dt_session_try(struct dt_session *session, const struct dt_harness *harness,
                    const struct dt_case *any, struct dt_arena *arena) {
    struct dt_recorder *recorder = &session->recorder;
    const struct dt_triage triage = {harness, &recorder->ledger, &recorder->tally, keep, session};
    const bool is_driven = session->settings->is_driven;
    struct dt_attempt attempt;
    struct dt_error error;
    struct dt_match match;
    if (!dt_attempt(harness, any, &attempt, arena, &error)) dt_stop_fuzzer(&error);
    if (dt_stop_requested() ||
        !dt_triage(&triage, &attempt, &(struct dt_origin){"", -1, ""}, &match))
        return;
    session->cases++;
    const bool is_first = !is_driven && match.entry != NULL &&
                          (match.bug != NULL ? match.bug->hits : match.entry->hits) == 1;
    if (is_first && !dt_is_accepted(dt_match_state(&match)) && !match.entry->is_announced) {
        match.entry->is_announced = true;
        tell(session, match.entry);
    }
    if (is_first || dt_now_seconds() > session->saved_at +
                                           (is_driven ? SEND_EVERY_SECONDS : DT_SAVE_EVERY_SECONDS))
        dt_session_save(session);
}
