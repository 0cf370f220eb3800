#include "lowering/target.h"

#include "core/words.h"
#include "lowering/engine/engine.h"
#include "lowering/exec/exec.h"
#include "lowering/faults/faults.h"
#include "lowering/mlir/mlir.h"
#include "lowering/triton/triton.h"
#include "lowering/wave/wave.h"

#include <stdlib.h>
#include <string.h>

void *dt_target_new(const struct dt_target_options *options, size_t bytes) {
    struct dt_target *target = dt_allocated(calloc(1, bytes));
    target->options = *options;
    target->version = "";
    target->batch = 1;
    return target;
}

static enum dt_opening open_engine(const struct dt_target_options *options,
                                   struct dt_target **target, struct dt_error *error) {
    (void)error;
    *target = dt_engine_open(options, NULL);
    return DT_OPENED;
}

static enum dt_opening open_fault(const struct dt_target_options *options,
                                  struct dt_target **target, struct dt_error *error) {
    const struct dt_fault *fault = dt_fault_named(options->spec + strlen("fault:"), error);
    if (fault == NULL) return DT_NO_SUCH_TARGET;
    *target = dt_engine_open(options, fault);
    return DT_OPENED;
}

static const struct {
    const char *start;
    bool has_more;
    enum dt_opening (*open)(const struct dt_target_options *options, struct dt_target **target,
                            struct dt_error *error);
} kinds[] = {
    {"engine", false, open_engine},      {"fault:", true, open_fault},
    {"mlir", false, dt_mlir_open},       {"mlir-", true, dt_mlir_open},
    {"mlir:", true, dt_mlir_open},       {"exec:", true, dt_exec_open},
    {"answers:", true, dt_answers_open}, {"triton", false, dt_triton_open},
    {"triton-", true, dt_triton_open},   {"triton:", true, dt_triton_open},
    {"wave", false, dt_wave_open},       {"wave-", true, dt_wave_open},
    {"wave:", true, dt_wave_open},
};

enum dt_opening dt_target_open(const struct dt_target_options *options, struct dt_target **target,
                               struct dt_error *error) {
    for (size_t i = 0; i < DT_COUNT(kinds); i++) {
        const size_t length = strlen(kinds[i].start);
        if (strncmp(options->spec, kinds[i].start, length) != 0) continue;
        if (kinds[i].has_more != (options->spec[length] != '\0')) continue;
        struct dt_target_options unnamed = *options;
        unnamed.name = NULL;
        const enum dt_opening opening = kinds[i].open(&unnamed, target, error);
        if (opening != DT_OPENED) return opening;
        /* "mlir" is whichever is newest; a finding must remember which that was. */
        if (!dt_spec_names_program(options->spec)) (*target)->options.spec = (*target)->name;
        if (options->name != NULL) (*target)->name = options->name;
        return opening;
    }
    dt_error_set(
        error,
        "unknown target \"%.64s\"; it is engine, fault:ID, mlir, mlir-MAJOR, mlir:PATH, triton, "
        "triton:PYTHON, wave, wave:PYTHON or exec:COMMAND",
        options->spec);
    return DT_NO_SUCH_TARGET;
}

bool dt_spec_names_program(const char *spec) {
    return strchr(spec, ':') != NULL && !dt_starts_with(spec, "fault:");
}

void dt_target_close(struct dt_target *target) {
    if (target == NULL) return;
    if (target->close != NULL) target->close(target);
    dt_arena_free(&target->arena);
    free(target);
}
