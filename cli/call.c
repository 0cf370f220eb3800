#include "cli/call.h"

#include "core/json.h"
#include "reports/finding.h"
#include "reports/text.h"

void dt_complain(struct dt_call *call) {
    fflush(stdout);
    fputs("difftest: ", stderr);
    dt_put_text(stderr, call->error.text);
    fputc('\n', stderr);
    call->error.text[0] = '\0';
}

const char *dt_store_path(const struct dt_call *call) {
    return DT_GIVEN(call, DB) != NULL ? DT_GIVEN(call, DB) : DT_DEFAULT_STORE;
}

bool dt_open_store(struct dt_call *call, enum dt_access access) {
    if (call->recorder.store == NULL)
        call->recorder.store = dt_store_open(dt_store_path(call), access, &call->error);
    return call->recorder.store != NULL;
}

bool dt_read_baseline(struct dt_call *call) {
    return !DT_GIVEN(call, BASELINE) || call->baseline.count > 0 ||
           dt_baseline_read(DT_GIVEN(call, BASELINE), &call->baseline, &call->arena, &call->error);
}

static void print_unstored(const struct dt_finding *finding, void *context) {
    const struct dt_call *call = context;
    if (!DT_GIVEN(call, JSON)) fputs("could not store this finding: ", stdout);
    dt_json_print(stdout, dt_finding_json(finding, true));
    fflush(stdout);
}

bool dt_start_recording(struct dt_call *call) {
    struct dt_recorder *recorder = &call->recorder;
    struct dt_run_record *run = &recorder->run;
    run->command = call->command;
    run->target = call->harness.target->name;
    run->target_version = call->harness.target->version;
    if (run->seed == NULL) run->seed = "";
    if (run->options == NULL) run->options = "{}";
    if (run->backlog == NULL) run->backlog = "";
    recorder->rescue = print_unstored;
    recorder->context = call;
    return dt_recorder_start(recorder, &call->baseline, &call->error);
}

void dt_call_close(struct dt_call *call) {
    dt_junit_free(&call->junit);
    dt_recorder_free(&call->recorder);
    for (size_t i = 0; i < call->turns.count; i++)
        if (call->turns.at[i].harness.target != call->harness.target)
            dt_target_close(call->turns.at[i].harness.target);
    dt_target_close(call->harness.target);
    dt_arena_free(&call->arena);
}
