#include "cli/harness.h"

#include "cli/commands.h"
#include "core/file.h"
#include "core/words.h"

#include <ctype.h>
#include <string.h>
#include <sys/random.h>

#define DEFAULT_TIMEOUT_SECONDS 10.0
enum { MAX_BATCH = 100000, MAX_NAME_BYTES = 63 };

/* A name stands as one word in a baseline. */
static bool check_name(const char *name, struct dt_error *error) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("._:+-", name[length])))
        length++;
    if (name[length] == '\0' && length > 0 && length <= MAX_NAME_BYTES) return true;
    return DT_FAIL(error, "the name \"%.64s\" must be 1 to %d letters, digits or . _ : + -", name,
                   MAX_NAME_BYTES);
}

static bool read_target_options(struct dt_call *call, struct dt_target_options *options) {
    uint64_t batch = 0;
    options->pipeline = DT_GIVEN(call, PASSES);
    options->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    if (options->pipeline != NULL && strlen(options->pipeline) >= DT_MAX_PIPELINE_BYTES)
        return DT_FAIL(&call->error, "--passes: is past the limit of %d bytes",
                       DT_MAX_PIPELINE_BYTES - 1);
    const bool ok =
        dt_option_seconds(&call->arguments, DT_OPTION_TIMEOUT, &options->timeout_seconds,
                          &call->error) &&
        dt_option_count(&call->arguments, DT_OPTION_BATCH, 1, MAX_BATCH, &batch, &call->error);
    options->batch = batch;
    return ok;
}

static bool read_scope(struct dt_call *call, bool is_named) {
    struct dt_target *target = call->harness.target;
    for (size_t id = 0; DT_GIVEN(call, PASSES) && id < DT_FAMILY_COUNT; id++)
        target->scope.of[id].pipeline = DT_GIVEN(call, PASSES);
    const char *path = DT_GIVEN(call, SCOPE);
    if (path == NULL) return true;
    json_t *json = dt_file_json(path, &call->error);
    if (json == NULL) return false;
    const bool ok = dt_scope_read(&target->scope, json, &target->arena, &call->error) &&
                    (target->scope.name == NULL || check_name(target->scope.name, &call->error));
    call->scope_names_families = json_is_array(json_object_get(json, "families"));
    json_decref(json);
    /* The engine and its faults keep the names that corpus cases know them by. */
    if (ok && !is_named && !target->is_built_in && target->scope.name != NULL)
        target->name = target->scope.name;
    return ok || DT_FAIL_IN(&call->error, "%s", path);
}

static bool read_failing_classes(struct dt_call *call) {
    static const char *const names[] = {"miscompile", "unchecked", "missed",
                                        "broken",     "none",      NULL};
    uint32_t set = UINT32_MAX;
    if (DT_GIVEN(call, FAIL_ON) &&
        !dt_parse_names(DT_GIVEN(call, FAIL_ON), names, "class", &set, &call->error))
        return DT_FAIL_IN(&call->error, "--fail-on");
    call->failing_classes = set << DT_CLASS_MISCOMPILE;
    /* Real compilers fall back by design. */
    if (!DT_GIVEN(call, FAIL_ON) && !call->harness.target->is_built_in)
        call->failing_classes &= ~(UINT32_C(1) << DT_CLASS_MISSED);
    return true;
}

static bool read_terms(struct dt_call *call) {
    struct dt_harness *harness = &call->harness;
    harness->terms = (struct dt_terms){.fold_depth = harness->target->fold_depth};
    harness->waived = DT_GIVEN(call, WAIVE);
    if (harness->waived != NULL && !dt_waive(&harness->terms, harness->waived, &call->error))
        return DT_FAIL_IN(&call->error, "--waive");
    return dt_read_baseline(call);
}

enum dt_exit dt_open_target(struct dt_call *call, const char *spec, const char *name) {
    dt_target_close(call->harness.target);
    call->harness.target = NULL;
    struct dt_target_options options = {.spec = spec, .name = name};
    if (!read_target_options(call, &options) || (name != NULL && !check_name(name, &call->error)))
        return DT_EXIT_BAD_INPUT;
    struct dt_target *target = NULL;
    const enum dt_opening opening = dt_target_open(&options, &target, &call->error);
    if (opening != DT_OPENED)
        return opening == DT_NO_SUCH_TARGET ? DT_EXIT_BAD_INPUT : DT_EXIT_CANNOT_RUN;
    call->harness.target = target;
    return read_scope(call, name != NULL) && read_failing_classes(call) && read_terms(call)
               ? DT_EXIT_CLEAN
               : DT_EXIT_BAD_INPUT;
}

enum dt_exit dt_open_given_target(struct dt_call *call) {
    return dt_open_target(call, DT_GIVEN(call, TARGET) ? DT_GIVEN(call, TARGET) : "engine",
                          DT_GIVEN(call, NAME));
}

/* The first target may be a family's usual one too. */
static const struct dt_turn *turn_for(const struct dt_call *call, const char *usual) {
    if (usual == NULL || dt_starts_with(call->turns.at[0].harness.target->options.spec, usual))
        return call->turns.at;
    for (size_t i = 1; i < call->turns.count; i++)
        if (strcmp(call->turns.at[i].usual, usual) == 0) return &call->turns.at[i];
    return NULL;
}

bool dt_is_turned_to(const struct dt_call *call, const char *usual) {
    if (call->turns.count == 0)
        return usual == NULL || dt_starts_with(call->harness.target->options.spec, usual);
    const struct dt_turn *turn = turn_for(call, usual);
    return turn != NULL && turn->harness.target == call->harness.target;
}

static void keep_turn(struct dt_call *call, const char *usual) {
    *DT_APPEND(&call->arena, call->turns.at, call->turns.count) =
        (struct dt_turn){usual, call->harness, call->failing_classes};
}

bool dt_turn_to(struct dt_call *call, const char *usual) {
    if (call->turns.count == 0) keep_turn(call, NULL);
    const struct dt_turn *turn = turn_for(call, usual);
    if (turn != NULL) {
        call->harness = turn->harness;
        call->failing_classes = turn->failing_classes;
        return true;
    }
    const bool thorough = call->harness.terms.thorough;
    call->harness.target = NULL;
    call->failed_turn = dt_open_target(call, usual, NULL);
    call->harness.terms.thorough = thorough;
    if (call->harness.target == NULL) return false;
    keep_turn(call, usual);
    struct dt_recorder *recorder = &call->recorder;
    if (call->failed_turn == DT_EXIT_CLEAN && recorder->run.target != NULL)
        call->failed_turn =
            dt_exit_if(dt_ledger_load(&recorder->ledger, call->harness.target->name,
                                      recorder->store, &call->baseline, &call->error));
    return call->failed_turn == DT_EXIT_CLEAN;
}

static size_t count_included(const struct dt_scope *scope) {
    size_t count = 0;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        count += scope->of[id].included;
    return count;
}

/* Without --family: a fault's own family, and with --device none that has no device. */
static void choose_by_default(const struct dt_call *call, struct dt_scope *scope) {
    const struct dt_family *home = call->harness.target->home;
    const bool stays_home = home != NULL && scope->of[home->id].included;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        if (!scope->of[id].included) continue;
        if (stays_home ? id != home->id
                       : DT_GIVEN(call, DEVICE) && dt_families[id]->device_count == 0)
            scope->of[id].included = false;
    }
}

enum dt_exit dt_choose_families(struct dt_call *call) {
    struct dt_target *target = call->harness.target;
    const char *families = DT_GIVEN(call, FAMILY), *devices = DT_GIVEN(call, DEVICE);
    if (families != NULL && !dt_scope_keep_families(&target->scope, families, &call->error))
        return DT_EXIT_BAD_INPUT;
    if (count_included(&target->scope) == 0) {
        dt_error_set(&call->error, "%s takes no case of %s; see `difftest targets`", target->name,
                     families != NULL ? families : "any family in scope");
        return DT_EXIT_CANNOT_RUN;
    }
    if (devices != NULL &&
        !dt_scope_keep_devices(&target->scope, devices, &target->arena, &call->error))
        return DT_EXIT_BAD_INPUT;
    if (families == NULL) choose_by_default(call, &target->scope);
    if (count_included(&target->scope) > 0) return DT_EXIT_CLEAN;
    dt_error_set(&call->error, "--device: none of the families in scope has %s", devices);
    return DT_EXIT_BAD_INPUT;
}

bool dt_fails(const struct dt_call *call, enum dt_outcome outcome) {
    return dt_is_finding(outcome) && (call->failing_classes >> dt_class_of(outcome) & 1);
}

bool dt_choose_seed(struct dt_call *call, uint64_t *seed) {
    uint32_t drawn = 0; /* short enough to type again */
    if (!DT_GIVEN(call, SEED) && getrandom(&drawn, sizeof drawn, 0) != sizeof drawn)
        return DT_FAIL(&call->error, "cannot draw a seed; give one with --seed");
    *seed = drawn;
    return dt_option_count(&call->arguments, DT_OPTION_SEED, 0, UINT64_MAX, seed, &call->error);
}
