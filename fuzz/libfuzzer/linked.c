/* A user's difftest_lower as the subject. Its findings are those of `exec:PROGRAM --serve`. */
#include "core/case.h"
#include "core/draft.h"
#include "core/json.h"
#include "fuzz/libfuzzer/subject.h"
#include "include/difftest.h"
#include "lowering/mlir/kernel.h"

#include <errno.h>

__attribute__((weak)) const char *difftest_family = "";

struct linked_target {
    struct dt_target head;
    struct dt_kernel_reader kernels;
};

static struct dt_answer ask(const struct dt_case *any, struct dt_arena *arena) {
    struct dt_draft draft;
    difftest_lower(dt_json_in_arena(dt_case_write(any), arena), dt_draft_open(&draft));
    const char *text = dt_draft_close(&draft, arena);
    return dt_answer_parse(any->family, text, draft.bytes, arena);
}

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    for (size_t i = 0; i < count; i++)
        answers[i] = ask(cases[i], arena);
    return dt_kernels_read(&((struct linked_target *)target)->kernels, cases, answers, count, arena,
                           error);
}

static void close_linked(struct dt_target *target) {
    dt_kernel_reader_close(&((struct linked_target *)target)->kernels);
}

struct dt_target *dt_subject_open(const struct dt_target_options *options, struct dt_error *error) {
    if (options->spec != NULL) {
        dt_error_set(error, "takes no --target: the lowering that is linked in is the target");
        return NULL;
    }
    struct dt_target *target = dt_target_new(options, sizeof(struct linked_target));
    target->options.spec =
        dt_arena_printf(&target->arena, "exec:%s --serve", program_invocation_name);
    target->name = options->name != NULL ? options->name : "exec";
    target->lower = lower;
    target->close = close_linked;
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++)
        target->scope.of[id].included = true;
    return target;
}
