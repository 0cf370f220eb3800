#include "lowering/mlir/batch.h"

#include "core/clock.h"
#include "lowering/mlir/parts.h"
#include "lowering/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* A module that fails is cut into this many, all of which the next process tries. */
enum { FAN_OUT = 64 };
/* Some analyses take time that grows with the square of a module's size. Later stages need the
 * pieces in one module; otherwise a process gets many modules of this many. */
enum { PIECES_A_MODULE = FAN_OUT };
#define SECONDS_A_PIECE 0.02

/* Pieces that form one module. */
struct span {
    struct dt_mlir_piece **at;
    size_t count;
};

struct spans {
    size_t count;
    struct span *at;
};

struct batch {
    const struct dt_mlir_target *mlir;
    const struct dt_mlir_stage *later;
    size_t later_count;
    struct dt_arena *arena;
    struct dt_error *error;
};

static double seconds_for(const struct batch *batch, size_t piece_count) {
    return DT_MLIR_START_SECONDS + batch->mlir->base.options.timeout_seconds +
           SECONDS_A_PIECE * (double)(piece_count - 1);
}

static void set_output(struct span span, const char *output) {
    for (size_t i = 0; i < span.count; i++)
        span.at[i]->output = output;
}

static const char *module_text(struct span span, struct dt_arena *arena) {
    size_t bytes = 1;
    for (size_t i = 0; i < span.count; i++)
        bytes += strlen(span.at[i]->text);
    char *text = dt_arena_take(arena, bytes), *end = text;
    for (size_t i = 0; i < span.count; i++)
        end = stpcpy(end, span.at[i]->text);
    return text;
}

/* ---- What a failure means ---- */

/* A pass that declines its input fails with the verifier off too. */
static bool find_verifier_errors(const struct batch *batch, struct span failed) {
    if (failed.count == 0) return true;
    struct dt_mlir_part *parts = DT_NEW(batch->arena, struct dt_mlir_part, failed.count);
    for (size_t i = 0; i < failed.count; i++)
        parts[i].text = failed.at[i]->text;
    const struct dt_mlir_run run = {&batch->mlir->tool, failed.at[0]->pipeline,
                                    seconds_for(batch, failed.count), .skips_verifier = true};
    if (!dt_mlir_decide_parts(&run, parts, failed.count, batch->arena, batch->error)) return false;
    for (size_t i = 0; i < failed.count; i++) {
        struct dt_answer *failure = &failed.at[i]->failure;
        if (parts[i].fate == DT_PART_PRINTED || parts[i].fate == DT_PART_DIED)
            *failure = dt_crashed("verifier", failure->text);
    }
    return true;
}

/* ---- The first stage ---- */

/* Functions nearly always keep their order, so each search starts where the last one ended. */
static bool find_functions(struct span span, const char *output, struct dt_arena *arena,
                           struct dt_error *error) {
    const struct dt_ir_module *module = dt_ir_parse(output, arena, error);
    if (!module) return false;
    struct dt_ir_functions functions = dt_ir_functions(module->first, arena);
    const char **symbols = DT_NEW(arena, const char *, functions.count);
    for (size_t i = 0; i < functions.count; i++)
        symbols[i] = dt_ir_symbol(functions.at[i], arena);
    size_t place = 0;
    for (size_t i = 0; i < span.count; i++) {
        struct dt_mlir_piece *piece = span.at[i];
        for (size_t tried = 0; tried < functions.count && !piece->function; tried++) {
            if (symbols[place] && strcmp(symbols[place], piece->symbol) == 0)
                piece->function = functions.at[place];
            place = (place + 1) % functions.count;
        }
    }
    return true;
}

struct search {
    struct spans next;  /* for the next process */
    struct span failed; /* pieces on which a pass failed, perhaps in the verifier */
};

static void queue(const struct batch *batch, struct search *search, struct span span, size_t size) {
    for (size_t first = 0; first < span.count; first += size)
        *DT_APPEND(batch->arena, search->next.at, search->next.count) =
            (struct span){span.at + first, DT_MIN(size, span.count - first)};
}

static void take_fate(const struct batch *batch, struct search *search, struct span span,
                      const struct dt_mlir_part *part, bool ran_first) {
    struct dt_error unread;
    bool printed = part->fate == DT_PART_PRINTED, timed_out = part->fate == DT_PART_TIMED_OUT;
    struct dt_arena *arena = batch->arena;
    if (printed && (batch->later_count > 0 || find_functions(span, part->result, arena, &unread))) {
        set_output(span, part->result);
    } else if (part->fate == DT_PART_UNDECIDED) {
        queue(batch, search, span, span.count);
    } else if (timed_out && (span.count > 1 || !ran_first)) {
        /* Each try costs the whole wait. Those that ran before may have used up the time. */
        queue(batch, search, span, 1);
    } else if (span.count > 1) {
        queue(batch, search, span, (span.count + FAN_OUT - 1) / FAN_OUT);
    } else if (printed) {
        span.at[0]->failure =
            dt_crashed("nonsense", dt_arena_printf(arena, "unreadable output: %s", unread.text));
    } else {
        span.at[0]->failure = dt_mlir_failure(part, batch->mlir->tool.command, arena);
        if (dt_mlir_may_be_verifier(part))
            *DT_APPEND(arena, search->failed.at, search->failed.count) = span.at[0];
    }
}

static bool try_modules(const struct batch *batch, struct search *search, struct spans modules) {
    struct dt_mlir_part *parts = DT_NEW(batch->arena, struct dt_mlir_part, modules.count);
    size_t piece_count = 0;
    for (size_t i = 0; i < modules.count; i++) {
        struct span span = modules.at[i];
        parts[i].text = span.count == 1 ? span.at[0]->text : module_text(span, batch->arena);
        piece_count += span.count;
    }
    const struct dt_mlir_run run = {&batch->mlir->tool, modules.at[0].at[0]->pipeline,
                                    seconds_for(batch, piece_count)};
    if (!dt_mlir_run_parts(&run, parts, modules.count, batch->arena, batch->error)) return false;
    /* What ended the process goes first in the next, where it takes no other's output with it. */
    for (size_t i = 0; i < modules.count; i++)
        if (parts[i].fate >= DT_PART_DIED)
            take_fate(batch, search, modules.at[i], &parts[i], i == 0);
    for (size_t i = 0; i < modules.count; i++)
        if (parts[i].fate < DT_PART_DIED)
            take_fate(batch, search, modules.at[i], &parts[i], i == 0);
    return true;
}

/* Gives each piece the tool's output, or its failure. */
static bool run_tool(const struct batch *batch, struct span all) {
    struct search search = {0};
    set_output(all, NULL);
    queue(batch, &search, all, batch->later_count > 0 ? all.count : PIECES_A_MODULE);
    while (search.next.count > 0 && !dt_stop_requested()) {
        struct spans modules = search.next;
        search.next = (struct spans){0};
        if (!try_modules(batch, &search, modules)) return false;
    }
    return dt_stop_requested() || find_verifier_errors(batch, search.failed);
}

/* ---- Later stages ---- */

static struct dt_answer stage_failure(const struct dt_captured *captured, const char *program,
                                      struct dt_arena *arena) {
    struct dt_mlir_part part = {.result = dt_mlir_first_error(captured->errors, arena)};
    if (captured->ending == DT_EXITED && WEXITSTATUS(captured->status) == 1 && part.result)
        return dt_refused(part.result);
    dt_mlir_blame(&part, captured, captured->errors, arena);
    return dt_mlir_failure(&part, basename(program), arena);
}

/* Replaces the output that the pieces share; on a failure it becomes NULL. */
static bool run_later_stages(const struct batch *batch, struct span span) {
    const char *text = span.at[0]->output;
    for (size_t i = 0; i < batch->later_count && text; i++) {
        const char *const *arguments = batch->later[i].arguments;
        struct dt_captured captured;
        if (!dt_process_run(arguments, text, strlen(text), seconds_for(batch, span.count),
                            batch->arena, &captured, batch->error))
            return false;
        text = captured.ending == DT_EXITED && captured.status == 0 ? captured.output : NULL;
        if (!text) span.at[0]->failure = stage_failure(&captured, arguments[0], batch->arena);
    }
    set_output(span, text);
    return true;
}

static struct span printed_pieces(struct span span, struct dt_arena *arena) {
    struct span printed = {DT_NEW(arena, struct dt_mlir_piece *, span.count), 0};
    for (size_t i = 0; i < span.count; i++)
        if (span.at[i]->output) printed.at[printed.count++] = span.at[i];
    return printed;
}

/* Later stages take one module a process. So pieces that the tool printed apart are joined again,
 * and a module that fails there is halved. */
static bool run_chain(const struct batch *batch, struct span span) {
    if (!run_tool(batch, span)) return false;
    if (batch->later_count == 0 || dt_stop_requested()) return true;
    struct span printed = printed_pieces(span, batch->arena);
    if (printed.count == 0) return true;
    if (printed.count < span.count) return run_chain(batch, printed);
    if (span.at[0]->output == span.at[span.count - 1]->output) {
        if (!run_later_stages(batch, span)) return false;
        if (span.at[0]->output || span.count == 1) return true;
    }
    size_t half = span.count / 2;
    return run_chain(batch, (struct span){span.at, half}) &&
           run_chain(batch, (struct span){span.at + half, span.count - half});
}

static int by_pipeline(const void *left, const void *right) {
    const struct dt_mlir_piece *a = *(struct dt_mlir_piece *const *)left;
    const struct dt_mlir_piece *b = *(struct dt_mlir_piece *const *)right;
    int order = strcmp(a->pipeline, b->pipeline);
    return order != 0 ? order : (a > b) - (a < b);
}

bool dt_mlir_run_batch(const struct dt_mlir_target *mlir, struct dt_mlir_piece *pieces,
                       size_t count, const struct dt_mlir_stage *later, size_t later_count,
                       struct dt_arena *arena, struct dt_error *error) {
    const struct batch batch = {mlir, later, later_count, arena, error};
    struct span all = {DT_NEW(arena, struct dt_mlir_piece *, count), 0};
    for (struct dt_mlir_piece *piece = pieces; piece < pieces + count; piece++) {
        if (!piece->text) continue;
        piece->output = NULL;
        piece->function = NULL;
        piece->failure = dt_unsupported("the run was stopped");
        all.at[all.count++] = piece;
    }
    qsort((void *)all.at, all.count, sizeof(struct dt_mlir_piece *), by_pipeline);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && strcmp(all.at[end]->pipeline, all.at[first]->pipeline) == 0)
            end++;
        if (!run_chain(&batch, (struct span){all.at + first, end - first})) return false;
    }
    return true;
}
