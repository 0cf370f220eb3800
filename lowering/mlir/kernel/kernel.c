#include "lowering/mlir/kernel/kernel.h"

#include "core/clock.h"
#include "core/draft.h"
#include "lowering/mlir/kernel/launch.h"
#include "lowering/process.h"

#include <stdio.h>
#include <string.h>

enum { BATCH_KERNELS = 64, TIMEOUT_SECONDS = 60 };

/* Kernels have aliases and symbols of their own, so each is a part of a split file. */
#define SEPARATOR "// -----"

/* Finding the kernel */

/* Loads that difftest cannot read. Without them, a kernel with no load is a fall-back. */
static bool is_other_load(const char *name) {
    static const char *const marks[] = {"load.lds", "to.lds", "to_lds", "blockload", "load_nd"};
    for (size_t i = 0; i < DT_COUNT(marks); i++)
        if (strstr(name, marks[i]) != NULL) return true;
    return false;
}

struct survey {
    bool has_load;
    const char *other_load;
};

static void survey_loads(const struct dt_ir_op *op, const struct dt_load_reader *readers,
                         struct survey *survey) {
    if (dt_load_reader_named(readers, op->name) != NULL)
        survey->has_load = true;
    else if (is_other_load(op->name))
        survey->other_load = op->name;
    for (size_t r = 0; r < op->regions.count; r++)
        for (size_t b = 0; b < op->regions.at[r].blocks.count; b++)
            for (const struct dt_ir_op *inner = op->regions.at[r].blocks.at[b].first; inner;
                 inner = inner->next)
                survey_loads(inner, readers, survey);
}

static struct dt_answer evaluate(const struct dt_case *any, const char *generic_form,
                                 struct dt_arena *arena) {
    struct dt_error error;
    const struct dt_ir_module *parsed = dt_ir_parse(generic_form, arena, &error);
    if (!parsed) return dt_unsupported("a kernel whose generic form cannot be read");
    const struct dt_ir_op *module = parsed->first, *kernel = NULL;
    const struct dt_ir_functions functions = dt_ir_functions(module, arena);
    if (functions.count == 0) return dt_crashed("nonsense", "the kernel has no function");
    for (size_t i = 0; i < functions.count; i++) {
        struct survey survey = {0};
        survey_loads(functions.at[i], dt_kernel_family_of(any)->readers, &survey);
        if (survey.other_load != NULL) return dt_unsupported(survey.other_load);
        if (survey.has_load && kernel != NULL) return dt_unsupported("loads in several functions");
        if (survey.has_load) kernel = functions.at[i];
    }
    if (kernel == NULL) return dt_refused("the kernel does without this family's loads");
    struct dt_launch launch;
    dt_launch_describe(&launch, any, kernel, arena);
    launch.module = module;
    dt_launch_run(&launch);
    return dt_launch_finish(&launch);
}

/* Getting the generic form */

struct batch {
    const struct dt_kernel_reader *reader;
    const struct dt_case *const *cases;
    struct dt_answer *answers;
    struct dt_arena *arena;
    size_t members[BATCH_KERNELS]; /* places in `cases` and `answers` */
    size_t count;
};

static bool print_generic(const struct batch *batch, const char *text, bool is_split,
                          struct dt_captured *captured, struct dt_error *error) {
    const char *const arguments[] = {batch->reader->tool.path,
                                     "--allow-unregistered-dialect",
                                     "--mlir-print-op-generic",
                                     "--mlir-print-local-scope",
                                     is_split ? "--split-input-file" : NULL,
                                     NULL};
    return dt_process_run(arguments, text, strlen(text), TIMEOUT_SECONDS, batch->arena, captured,
                          error);
}

static bool read_alone(const struct batch *batch, size_t member, struct dt_error *error) {
    struct dt_answer *answer = &batch->answers[member];
    struct dt_captured captured;
    if (!print_generic(batch, answer->text, false, &captured, error)) return false;
    if (captured.ending != DT_EXITED)
        *answer = dt_unsupported("a kernel that mlir-opt crashes or hangs on");
    else if (captured.status != 0)
        *answer = dt_crashed("verifier", dt_arena_text(batch->arena, captured.errors,
                                                       strcspn(captured.errors, "\n")));
    else
        *answer = evaluate(batch->cases[member], captured.output, batch->arena);
    return true;
}

static char *joined(const struct batch *batch) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (size_t i = 0; i < batch->count; i++)
        fprintf(out, "%s%s\n", i > 0 ? SEPARATOR "\n" : "", batch->answers[batch->members[i]].text);
    return dt_draft_close(&draft, batch->arena);
}

/* Cuts the output into `parts`. False unless there is one for each kernel. */
static bool cut(char *output, size_t count, const char **parts) {
    for (size_t i = 0; i < count; i++) {
        parts[i] = output;
        char *end = strstr(output, SEPARATOR "\n");
        if (end == NULL) return i + 1 == count;
        *end = '\0';
        output = end + sizeof SEPARATOR;
    }
    return false;
}

/* A part with an error prints nothing. It is read again alone, for a message with its own lines. */
static bool read_together(struct batch *batch, struct dt_error *error) {
    const char *parts[BATCH_KERNELS];
    bool is_cut = false;
    if (batch->count > 1) {
        struct dt_captured captured;
        if (!print_generic(batch, joined(batch), true, &captured, error)) return false;
        is_cut = captured.ending == DT_EXITED && cut(captured.output, batch->count, parts);
    }
    for (size_t i = 0; i < batch->count && !dt_stop_requested(); i++) {
        const size_t member = batch->members[i];
        if (is_cut && parts[i][0] == '"')
            batch->answers[member] = evaluate(batch->cases[member], parts[i], batch->arena);
        else if (!read_alone(batch, member, error))
            return false;
    }
    batch->count = 0;
    return true;
}

bool dt_kernels_read(struct dt_kernel_reader *reader, const struct dt_case *const *cases,
                     struct dt_answer *answers, size_t count, struct dt_arena *arena,
                     struct dt_error *error) {
    struct batch batch = {.reader = reader, .cases = cases, .answers = answers, .arena = arena};
    for (size_t i = 0; i < count; i++) {
        if (answers[i].kind != DT_ANSWER_KERNEL) continue;
        if (dt_kernel_family_of(cases[i]) == NULL) {
            answers[i] = dt_unsupported("a kernel for a family that has none");
            continue;
        }
        if (reader->tool.path == NULL &&
            !dt_mlir_tool_find(0, &reader->tool, &reader->arena, error))
            return DT_FAIL_IN(error, "an answer is an MLIR kernel");
        batch.members[batch.count++] = i;
        if (batch.count == BATCH_KERNELS && !read_together(&batch, error)) return false;
    }
    return read_together(&batch, error);
}

void dt_kernel_reader_close(struct dt_kernel_reader *reader) {
    dt_arena_free(&reader->arena);
    *reader = (struct dt_kernel_reader){0};
}
