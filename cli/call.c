#include "cli/call.h"

#include "core/draft.h"
#include "core/file.h"
#include "core/json.h"
#include "reports/finding.h"
#include "reports/text.h"

#include <errno.h>
#include <string.h>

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

static bool write_file(const char *path, const char *text, size_t bytes, struct dt_error *error) {
    FILE *file = fopen(path, "we");
    if (file == NULL) return DT_FAIL(error, "%s: %s", path, strerror(errno));
    const bool is_written = fwrite(text, 1, bytes, file) == bytes;
    return (fclose(file) == 0 && is_written) || DT_FAIL(error, "%s: %s", path, strerror(errno));
}

bool dt_write_output(struct dt_call *call, const char *path, dt_writer *write) {
    if (path == NULL || strcmp(path, "-") == 0) return write(call, stdout);
    if (dt_is_same_file(path, dt_store_path(call)))
        return DT_FAIL(&call->error, "%s: is the store, which would be lost", path);
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    const bool is_made = write(call, out);
    const char *text = dt_draft_close(&draft, &call->arena);
    return is_made && write_file(path, text, draft.bytes, &call->error);
}

static bool put_junit(struct dt_call *call, FILE *out) {
    dt_junit_write(&call->junit, out);
    return true;
}

bool dt_write_junit(struct dt_call *call) {
    return !DT_GIVEN(call, JUNIT) || dt_write_output(call, DT_GIVEN(call, JUNIT), put_junit);
}

void dt_call_close(struct dt_call *call) {
    dt_junit_free(&call->junit);
    dt_recorder_free(&call->recorder);
    dt_target_close(call->harness.target);
    dt_arena_free(&call->arena);
}
