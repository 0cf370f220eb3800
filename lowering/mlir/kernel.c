#include "lowering/mlir/kernel.h"

#include "core/clock.h"
#include "core/draft.h"
#include "ir/ir.h"
#include "lowering/process.h"

#include <stdio.h>
#include <string.h>

enum { BATCH_KERNELS = 64, TIMEOUT_SECONDS = 60 };

/* Kernels have aliases and symbols of their own, so each is a part of a split file. */
#define SEPARATOR "// -----"

/* This operation has four groups in some releases and five in others. Where it is in generic form,
 * mlir-opt gets it under a name of the same length that it does not know, and so does not verify.
 */
#define UNSTABLE "\"rocdl.tensor.load.to.lds"
#define HIDDEN "\"rocd_.tensor.load.to.lds"

static const char *renamed(const char *text, const char *from, const char *to,
                           struct dt_arena *arena) {
    char *copy = dt_arena_text(arena, text, strlen(text));
    for (char *at = copy; (at = strstr(at, from)) != NULL; at++)
        memcpy(at, to, sizeof UNSTABLE - 1);
    return copy;
}

struct batch {
    const struct dt_kernel_reader *reader;
    struct dt_answer *answers;
    struct dt_arena *arena;
    size_t members[BATCH_KERNELS]; /* places in `answers` */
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
    text = renamed(text, UNSTABLE, HIDDEN, batch->arena);
    return dt_process_run(arguments, text, strlen(text), TIMEOUT_SECONDS, batch->arena, captured,
                          error);
}

/* The attributes of that operation change too, and an old mlir-opt reads no properties at all. */
static bool needs_no_tool(const char *text, struct dt_arena *arena) {
    struct dt_error error;
    return strstr(text, UNSTABLE) != NULL && dt_ir_parse(text, arena, &error) != NULL;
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
        answer->text = renamed(captured.output, HIDDEN, UNSTABLE, batch->arena);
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
            batch->answers[member].text = renamed(parts[i], HIDDEN, UNSTABLE, batch->arena);
        else if (!read_alone(batch, member, error))
            return false;
    }
    batch->count = 0;
    return true;
}

static bool has_kernels(const struct dt_family *family) {
    return family == &dt_tdm_family || family == &dt_gather_family || family == &dt_block_family;
}

bool dt_kernels_read(struct dt_kernel_reader *reader, const struct dt_case *const *cases,
                     struct dt_answer *answers, size_t count, struct dt_arena *arena,
                     struct dt_error *error) {
    struct batch batch = {.reader = reader, .answers = answers, .arena = arena};
    for (size_t i = 0; i < count; i++) {
        if (answers[i].kind != DT_ANSWER_KERNEL || !has_kernels(cases[i]->family) ||
            needs_no_tool(answers[i].text, arena))
            continue;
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
