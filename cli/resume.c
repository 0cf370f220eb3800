#include "cli/resume.h"

#include "core/json.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const enum dt_option lasting[] = {
    DT_OPTION_FAMILY, DT_OPTION_DEVICE, DT_OPTION_SCOPE, DT_OPTION_SEED,      DT_OPTION_CASES,
    DT_OPTION_SHARD,  DT_OPTION_TARGET, DT_OPTION_NAME,  DT_OPTION_PASSES,    DT_OPTION_BATCH,
    DT_OPTION_WAIVE,  DT_OPTION_GUIDED, DT_OPTION_FROM,  DT_OPTION_RUN_LINES,
};

const char *dt_lasting_options(struct dt_call *call) {
    json_t *json = json_object();
    for (size_t i = 0; i < DT_COUNT(lasting); i++) {
        const char *value = call->arguments.option[lasting[i]];
        if (lasting[i] == DT_OPTION_TARGET && value == NULL) value = "engine";
        if (lasting[i] == DT_OPTION_SEED && value == NULL) value = call->recorder.run.seed;
        if (value != NULL)
            json_object_set_new(json, dt_option_rows[lasting[i]].name, dt_json_text(value));
    }
    return dt_json_in_arena(json, &call->arena);
}

static const char *stored_value(const json_t *stored, enum dt_option option) {
    return json_string_value(json_object_get(stored, dt_option_rows[option].name));
}

/* --cases may differ, to make a run longer. */
static bool agrees(const struct dt_call *call, const json_t *stored) {
    for (size_t i = 0; i < DT_COUNT(lasting); i++) {
        const char *given = call->arguments.option[lasting[i]];
        const char *value = stored_value(stored, lasting[i]);
        if (given != NULL && lasting[i] != DT_OPTION_CASES && (!value || strcmp(given, value) != 0))
            return false;
    }
    return true;
}

static bool adopt(struct dt_call *call, const json_t *stored) {
    for (size_t i = 0; i < DT_COUNT(lasting); i++) {
        const char *value = stored_value(stored, lasting[i]);
        if (value == NULL || call->arguments.option[lasting[i]] != NULL) continue;
        if (lasting[i] == DT_OPTION_RUN_LINES)
            return DT_FAIL(&call->error,
                           "--resume: nothing is run on a store's word; give --run-lines again");
        if (lasting[i] == DT_OPTION_PASSES ||
            (lasting[i] == DT_OPTION_TARGET && dt_spec_names_program(value)))
            return DT_FAIL(&call->error,
                           "--resume: nothing is run on a store's word; give --%s again, as: %s",
                           dt_option_rows[lasting[i]].name, value);
        call->arguments.option[lasting[i]] = dt_arena_text(&call->arena, value, strlen(value));
    }
    return true;
}

bool dt_resume_run(struct dt_call *call) {
    struct dt_run_records runs = {0};
    if (access(dt_store_path(call), F_OK) == 0 &&
        (!dt_open_store(call, DT_TO_FILL) ||
         !dt_store_runs(call->recorder.store, &runs, &call->arena, &call->error)))
        return false;
    for (size_t i = 0; i < runs.count; i++) {
        json_t *stored = json_loads(runs.at[i].options, 0, NULL);
        const bool fits = strcmp(runs.at[i].command, call->command) == 0 && agrees(call, stored);
        const bool ok = fits && adopt(call, stored);
        json_decref(stored);
        if (ok) call->recorder.run = runs.at[i];
        if (fits) return ok;
    }
    dt_error_set(&call->error, "%s: has no run to resume; starting one", dt_store_path(call));
    dt_complain(call);
    return true;
}
