#include "lowering/triton/triton.h"

#include "core/case.h"
#include "core/clock.h"
#include "core/families/kernel.h"
#include "core/json.h"
#include "lowering/exec/python.h"
#include "lowering/triton/loads.h"

#include <string.h>

#define TRACE_TIMEOUTS 10.0 /* a trace may take this many times the limit for a case */

extern const char dt_triton_driver[];

struct triton {
    struct dt_python_target head;
    bool wants_fresh_process;
};

/* A program that can ask for its stages. */
struct traceable {
    struct dt_kernel_program program;
    struct dt_python_target *triton;
    const struct dt_case *kernel;
    struct dt_arena *arena;
};

static json_t *request_for(const struct dt_case *any) {
    struct dt_kernel_case kernel = *(const struct dt_kernel_case *)any;
    kernel.arguments = (struct dt_arguments){0};
    return dt_case_write(&kernel.head);
}

static struct dt_answer ask_again(struct dt_python_target *triton, const struct dt_case *kernel,
                                  const char *mode, struct dt_arena *arena) {
    json_t *request = request_for(kernel);
    json_object_set_new(request, mode, json_true());
    struct dt_answer answer = dt_unsupported("");
    struct dt_error error;
    dt_python_ask(triton, request, triton->head.options.timeout_seconds * TRACE_TIMEOUTS,
                  &dt_kernel_family, &answer, arena, &error);
    return answer;
}

static void trace(struct dt_kernel_program *program) {
    const struct traceable *own = (const struct traceable *)program;
    program->trace = NULL;
    const struct dt_answer answer = ask_again(own->triton, own->kernel, "trace", own->arena);
    if (answer.kind == DT_ANSWER_PROGRAM)
        program->stages = ((const struct dt_kernel_program *)answer.program)->stages;
}

/* A signal leaves no words, so the kernel is compiled again with each pass logged. */
static void name_the_pass(struct dt_python_target *triton, const struct dt_case *kernel,
                          struct dt_answer *crash, struct dt_arena *arena) {
    const struct dt_answer again = ask_again(triton, kernel, "dump", arena);
    if (again.kind == DT_ANSWER_CRASHED) *crash = again;
}

/* The driver forks one, which spares the import of Triton. */
static void refresh(struct dt_target *target) {
    ((struct triton *)target)->wants_fresh_process = true;
}

static bool compile(struct dt_python_target *triton, const struct dt_case *any,
                    struct dt_answer *answer, struct dt_arena *arena, struct dt_error *error) {
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)any;
    struct triton *own = (struct triton *)triton;
    json_t *request = request_for(any);
    if (own->wants_fresh_process) json_object_set_new(request, "fresh", json_true());
    own->wants_fresh_process = false;
    if (!dt_python_ask(triton, request, triton->head.options.timeout_seconds, &dt_kernel_family,
                       answer, arena, error))
        return false;
    if (answer->kind == DT_ANSWER_CRASHED && strstr(answer->text, "; it said: ") == NULL)
        name_the_pass(triton, any, answer, arena);
    if (answer->kind != DT_ANSWER_PROGRAM) return true;
    const struct dt_kernel_program *program = answer->program;
    if (program->lds_bytes > kernel->device.lds_bytes) { /* as Triton's launcher would */
        *answer = dt_refused(dt_arena_printf(
            arena, "the kernel needs %" PRId64 " bytes of LDS, and %s has %" PRId64,
            program->lds_bytes, kernel->device.head.name, kernel->device.lds_bytes));
    } else if (!dt_kernel_is_ttgir(kernel->ir)) {
        struct traceable *traceable = DT_NEW(arena, struct traceable, 1);
        *traceable = (struct traceable){*program, triton, dt_case_copy(any, arena), arena};
        traceable->program.trace = trace;
        answer->program = &traceable->program;
    }
    return true;
}

static bool lower_one(struct dt_python_target *triton, const struct dt_case *any,
                      struct dt_answer *answer, struct dt_arena *arena, struct dt_error *error) {
    if (any->family == &dt_kernel_family) return compile(triton, any, answer, arena, error);
    const char *why = NULL;
    const struct dt_case *kernel =
        dt_triton_restate(any, dt_triton_release(triton->major, triton->minor), &why, arena);
    *answer = dt_unsupported(why);
    if (kernel != NULL && !compile(triton, kernel, answer, arena, error)) return false;
    answer->restated = answer->kind != DT_ANSWER_UNSUPPORTED ? kernel : NULL;
    return true;
}

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    for (size_t i = 0; i < count && !dt_stop_requested(); i++)
        if (!lower_one((struct dt_python_target *)target, cases[i], &answers[i], arena, error))
            return false;
    return true;
}

static const char *in_form(struct dt_target *target, const char *form, const char *text,
                           struct dt_arena *arena) {
    /* The device only decides which dialects are loaded. */
    const char *device = strstr(text, "\"cuda:") != NULL ? "sm80" : "gfx942";
    struct dt_answer answer;
    struct dt_error error;
    if (!dt_python_ask(
            (struct dt_python_target *)target,
            json_pack("{ss ss so}", "form", form, "device", device, "ir", dt_json_text(text)),
            target->options.timeout_seconds, &dt_kernel_family, &answer, arena, &error) ||
        answer.kind != DT_ANSWER_PROGRAM)
        return NULL;
    return ((const struct dt_kernel_program *)answer.program)->source;
}

static const char *respell(struct dt_target *target, const char *text, struct dt_arena *arena) {
    return in_form(target, "custom", text, arena);
}

static const char *spell_out(struct dt_target *target, const char *text, struct dt_arena *arena) {
    return in_form(target, "generic", text, arena);
}

enum dt_opening dt_triton_open(const struct dt_target_options *options, struct dt_target **target,
                               struct dt_error *error) {
    static const struct dt_python_compiler compiler = {"triton", "triton", dt_triton_driver};
    const enum dt_opening opening =
        dt_python_open(&compiler, options, sizeof(struct triton), target, error);
    if (opening != DT_OPENED) return opening;
    struct dt_python_target *triton = (struct dt_python_target *)*target;
    triton->head.lower = lower;
    triton->head.refresh = refresh;
    triton->head.respell = respell;
    triton->head.spell_out = spell_out;
    const long release = dt_triton_release(triton->major, triton->minor);
    triton->head.scope.of[DT_FAMILY_kernel].included = true;
    triton->head.scope.of[DT_FAMILY_kernel].lacks = (release < 306 ? DT_KERNEL_HAS_3_6 : 0) |
                                                    (release < 307 ? DT_KERNEL_HAS_3_7 : 0) |
                                                    (release < 308 ? DT_KERNEL_HAS_3_8 : 0);
    dt_triton_scope_loads(&triton->head.scope, release, &triton->head.arena);
    return DT_OPENED;
}
