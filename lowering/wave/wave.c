#include "lowering/wave/wave.h"

#include "core/case.h"
#include "core/clock.h"
#include "core/device.h"
#include "core/families/gather.h"
#include "core/families/tdm.h"
#include "lowering/exec/python.h"

#define IMPORT_SECONDS 60.0 /* a new driver imports PyTorch before it answers */
#define SLOWNESS 6.0        /* Wave takes seconds over a large tile, whose loads it unrolls */

enum { TDM_LANES = 32 };

extern const char dt_wave_driver[];

/* What the driver can write as a kernel, and Wave compiles in about a second. */
static const char scope_json[] =
    "{\"families\": [\"tdm\", \"gather\"], \"devices\": [\"gfx1250\", \"gfx942\", \"gfx950\"],"
    " \"types\": [\"i8\", \"f8E4M3FN\", \"f16\", \"bf16\", \"f32\"],"
    " \"keys\": {\"tile\": {\"min\": 1, \"max\": 256, \"min_entries\": 2, \"max_entries\": 3},"
    " \"shape\": {\"min\": 1, \"max\": 1024}, \"origin\": {\"min\": 0, \"multiple_of\": \"tile\", "
    "\"below\": \"shape\"},"
    " \"pad\": {\"multiple\": 4}, \"strides\": null, \"pad_every\": null, \"wave_tile\": null,"
    " \"lds_address\": null}}";

/* The case, with what the driver must know of its device. NULL if that is not built in. */
static json_t *request_for(const struct dt_case *any) {
    const struct dt_tdm_device *tdm = &((const struct dt_tdm_case *)any)->device;
    const struct dt_gather_device *gather = &((const struct dt_gather_case *)any)->device;
    const bool is_tdm = any->family == &dt_tdm_family;
    json_t *request = dt_case_write(any);
    if (!json_is_string(json_object_get(request, "device"))) {
        json_decref(request);
        return NULL;
    }
    json_object_set_new(request, "lanes", json_integer(is_tdm ? TDM_LANES : gather->lanes));
    json_object_set_new(request, "lds_bytes",
                        json_integer(is_tdm ? tdm->lds_bytes : gather->lds_bytes));
    return request;
}

/* The driver answers in generic form, which IREE has verified. */
static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    struct dt_python_target *wave = (struct dt_python_target *)target;
    for (size_t i = 0; i < count && !dt_stop_requested(); i++) {
        const struct dt_family *family = cases[i]->family;
        const bool is_taken = family == &dt_tdm_family || family == &dt_gather_family;
        json_t *request = is_taken ? request_for(cases[i]) : NULL;
        answers[i] = dt_unsupported(is_taken ? "a device that is not built in"
                                             : "a family other than tdm and gather");
        const double seconds = target->options.timeout_seconds * SLOWNESS +
                               (wave->dialogue.child.pid == 0 ? IMPORT_SECONDS : 0);
        if (request && !dt_python_ask(wave, request, seconds, family, &answers[i], arena, error))
            return false;
    }
    return true;
}

enum dt_opening dt_wave_open(const struct dt_target_options *options, struct dt_target **target,
                             struct dt_error *error) {
    static const struct dt_python_compiler compiler = {"wave", "wave-lang torch", dt_wave_driver};
    const enum dt_opening opening =
        dt_python_open(&compiler, options, sizeof(struct dt_python_target), target, error);
    if (opening != DT_OPENED) return opening;
    struct dt_target *wave = *target;
    wave->lower = lower;
    wave->scope.of[DT_FAMILY_tdm].included = wave->scope.of[DT_FAMILY_gather].included = true;
    json_t *scope = json_loads(scope_json, 0, NULL);
    const bool is_read = dt_scope_read(&wave->scope, scope, &wave->arena, error);
    json_decref(scope);
    if (!is_read) dt_target_close(wave);
    return is_read ? DT_OPENED : DT_TARGET_CANNOT_RUN;
}
