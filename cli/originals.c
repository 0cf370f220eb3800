#include "cli/originals.h"

#include "cli/harness.h"
#include "cli/inputs.h"
#include "core/clock.h"
#include "core/families/function.h"
#include "core/families/kernel.h"
#include "ir/functions.h"
#include "lowering/mlir/mlir.h"
#include "oracle/interp/meaning.h"
#include "oracle/judge/function/trust.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum left_out { NOT_TAKEN, UNREAD, NOT_MODELLED, TRUSTED, LEFT_OUT_COUNT };

struct gathering {
    struct dt_call *call;
    struct dt_input_reader reader;
    struct dt_originals *originals;
    size_t left_out[LEFT_OUT_COUNT];
    enum dt_exit status;
};

static void complain_of(struct gathering *gathering, const struct dt_input *input,
                        const char *problem) {
    dt_error_set(&gathering->call->error, "%s: %s", dt_input_place(input, gathering->reader.arena),
                 problem);
    dt_complain(gathering->call);
    gathering->left_out[UNREAD]++;
}

/* As the target reads it, which for a kernel takes compiling it. */
static struct dt_ir_module *generic_form(struct gathering *gathering,
                                         const struct dt_input *input) {
    struct dt_target *target = gathering->call->harness.target;
    struct dt_arena *arena = gathering->reader.arena;
    const bool is_kernel = input->any->family == &dt_kernel_family;
    const struct dt_function_case *function = (const struct dt_function_case *)input->any;
    if (!is_kernel && function->generic) return function->generic;
    struct dt_error error;
    struct dt_ir_module *module = dt_ir_parse(
        is_kernel ? ((const struct dt_kernel_case *)input->any)->ir : function->ir, arena, &error);
    if (module) return module;
    struct dt_answer answer;
    if (!target->lower(target, (const struct dt_case *[]){input->any}, 1, &answer, arena,
                       &gathering->call->error)) {
        gathering->status = DT_EXIT_CANNOT_RUN;
        return NULL;
    }
    const char *source = answer.kind != DT_ANSWER_PROGRAM ? NULL
                         : is_kernel ? ((const struct dt_kernel_program *)answer.program)->source
                                     : ((const struct dt_function_program *)answer.program)->source;
    module = source ? dt_ir_parse(source, arena, &error) : NULL;
    if (!module)
        complain_of(gathering, input, answer.kind == DT_ANSWER_PROGRAM ? error.text : answer.text);
    return module;
}

/* No mutant of a function can be judged if it has an operation of the tool's that has no meaning
 * here. One that the tool does not know either is an effect. */
static bool is_modelled(const struct dt_target *target, const struct dt_ir_op *function) {
    for (const struct dt_ir_op *op = function; (op = dt_ir_walk(op, function));)
        if (!dt_meaning_named(op->name) && !dt_starts_with(op->name, "test.") &&
            dt_mlir_has_dialect_of(target, op->name))
            return false;
    return true;
}

static bool is_taken(struct gathering *gathering, const struct dt_family *family) {
    const struct dt_call *call = gathering->call;
    struct dt_scope scope = call->harness.target->scope;
    struct dt_error ignored;
    return (family == &dt_function_family || family == &dt_kernel_family) &&
           (!DT_GIVEN(call, FAMILY) ||
            dt_scope_keep_families(&scope, DT_GIVEN(call, FAMILY), &ignored)) &&
           scope.of[family->id].included;
}

static void add(struct gathering *gathering, const struct dt_input *input,
                struct dt_ir_module *module) {
    struct dt_call *call = gathering->call;
    const struct dt_function_case *asked = (const struct dt_function_case *)input->any;
    const bool is_kernel = input->any->family == &dt_kernel_family;
    const struct dt_ir_op *function =
        is_kernel ? dt_ir_find_function(module, ((const struct dt_kernel_case *)asked)->entry, 0)
                  : dt_ir_find_function(module, asked->entry, asked->place);
    if (!function)
        complain_of(gathering, input, "the entry is no function with a body");
    else if (!is_modelled(call->harness.target, function))
        gathering->left_out[NOT_MODELLED]++;
    else if (!is_kernel && dt_trusts_its_caller(asked->passes, function))
        gathering->left_out[TRUSTED]++;
    else
        dt_originals_add(gathering->originals, input->any, function,
                         dt_input_place(input, gathering->reader.arena), &call->arena);
}

static bool take(const struct dt_input *input, void *context) {
    struct gathering *gathering = context;
    if (input->problem != NULL) {
        complain_of(gathering, input, input->problem);
    } else if (!is_taken(gathering, input->any->family)) {
        gathering->left_out[NOT_TAKEN]++;
    } else {
        if (gathering->reader.turns_to_usual_targets)
            DT_GIVEN(gathering->call, TARGET) = input->any->family->usual_target;
        gathering->reader.turns_to_usual_targets = false;
        struct dt_ir_module *module = generic_form(gathering, input);
        if (module) add(gathering, input, module);
    }
    dt_arena_reset(gathering->reader.arena);
    return gathering->status == DT_EXIT_CLEAN && !dt_stop_requested();
}

static void put_gathered(const struct gathering *gathering, FILE *out) {
    static const char *const why[LEFT_OUT_COUNT] = {
        [NOT_TAKEN] = "of another family or target",
        [UNREAD] = "that cannot be read",
        [NOT_MODELLED] = "with an operation that difftest does not model",
        [TRUSTED] = "under a transform that trusts its caller"};
    fprintf(out, "%zu to mutate", gathering->originals->count);
    const char *separator = "; left out: ";
    for (size_t i = 0; i < LEFT_OUT_COUNT; i++) {
        if (gathering->left_out[i] == 0) continue;
        fprintf(out, "%s%zu %s", separator, gathering->left_out[i], why[i]);
        separator = ", ";
    }
    fputc('\n', out);
}

static bool list_paths(struct dt_call *call, struct dt_words *paths) {
    char *rest = dt_arena_printf(&call->arena, "%s", DT_GIVEN(call, FROM));
    for (const char *path; (path = strsep(&rest, "\n"));) {
        if (access(path, R_OK) != 0) return DT_FAIL(&call->error, "%s: %s", path, strerror(errno));
        *DT_APPEND(&call->arena, paths->at, paths->count) = path;
    }
    struct dt_scope scope = call->harness.target->scope;
    return !DT_GIVEN(call, FAMILY) ||
           dt_scope_keep_families(&scope, DT_GIVEN(call, FAMILY), &call->error);
}

enum dt_exit dt_read_originals(struct dt_call *call, struct dt_originals *originals) {
    struct dt_words paths = {0};
    if (!list_paths(call, &paths)) return DT_EXIT_BAD_INPUT;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        call->harness.target->scope.of[id].included |=
            call->harness.target->scope.of[id].is_on_request;
    struct dt_arena arena = {0};
    struct dt_mlir_skips skips = {0};
    struct gathering gathering = {
        call,
        {call, &arena, false, take, &gathering, NULL, !DT_GIVEN(call, TARGET), &skips},
        originals};
    dt_read_inputs(&gathering.reader, paths.at, paths.count);
    dt_arena_free(&arena);
    if (call->failed_turn != DT_EXIT_CLEAN) return call->failed_turn;
    if (gathering.status != DT_EXIT_CLEAN) return gathering.status;
    if (dt_stop_requested()) {
        dt_error_set(&call->error, "--from: stopped before all was read");
        return DT_EXIT_CANNOT_RUN;
    }
    struct dt_target *target = call->harness.target;
    if (target->restart != NULL) target->restart(target); /* workers are forked next */
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        target->scope.of[id].included = false;
    for (size_t i = 0; i < originals->count; i++)
        target->scope.of[originals->at[i].any->family->id].included = true;
    put_gathered(&gathering, stderr);
    dt_put_skips(call, &skips);
    if (originals->count > 0) return DT_EXIT_CLEAN;
    dt_error_set(&call->error, "--from: there is no function or kernel to mutate");
    return gathering.left_out[UNREAD] > 0 ? DT_EXIT_BAD_INPUT : DT_EXIT_CANNOT_RUN;
}
