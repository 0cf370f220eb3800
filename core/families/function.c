#include "core/families/function.h"

#include <string.h>

static bool read_arguments(const json_t *json, void *holder, struct dt_arena *arena,
                           struct dt_error *error) {
    return dt_arguments_read(json, &((struct dt_function_case *)holder)->arguments, arena, error);
}

static json_t *write_arguments(const void *holder) {
    return dt_arguments_write(&((const struct dt_function_case *)holder)->arguments);
}

static const struct dt_field case_fields[] = {
    {DT_FIELD(struct dt_function_case, ir, STRING), .flags = DT_REQUIRED},
    {DT_FIELD(struct dt_function_case, entry, STRING), .flags = DT_QUIET},
    {DT_FIELD(struct dt_function_case, passes, TEXT), .max_count = DT_MAX_PIPELINE_BYTES},
    {DT_FIELD(struct dt_function_case, arguments, CUSTOM), .read = read_arguments,
     .write = write_arguments},
};

static const struct dt_field program_fields[] = {
    {DT_FIELD(struct dt_function_program, mlir, STRING), .flags = DT_REQUIRED},
    {DT_FIELD(struct dt_function_program, source, STRING), .flags = DT_QUIET},
    {DT_FIELD(struct dt_function_program, unregistered, STRING), .flags = DT_QUIET},
    {DT_FIELD(struct dt_function_program, release, INT), .flags = DT_QUIET, .max = 999},
};

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_function_case *function = (struct dt_function_case *)any;
    if (function->passes[0] == '\0')
        memcpy(function->passes, DT_FUNCTION_USUAL_PASSES, sizeof DT_FUNCTION_USUAL_PASSES);
    if (function->entry && function->entry[0] == '@') function->entry++;
    return function->ir || DT_FAIL(error, "ir: is missing");
}

const struct dt_family dt_function_family = {
    .id = DT_FAMILY_function,
    .name = "function",
    .summary = "any MLIR function, as it is written, through a pipeline of passes",
    .case_record = DT_RECORD(struct dt_function_case, case_fields),
    .program_record = DT_RECORD(struct dt_function_program, program_fields),
    .complete = complete,
    .usual_target = "mlir",
};
