#include "tests/host/host.h"

#include "core/words.h"
#include "oracle/interp/meaning.h"
#include "oracle/judge/function/datum.h"

#include <string.h>

enum { PROGRAMS_A_BATCH = 250 };

struct program {
    uint64_t number;
    const char *text;
    struct host_run written, lowered;
};

/* NULL if the host showed what the run allows. */
static const char *difference(const struct host_run *run, const struct host_output *output,
                              uint64_t *compared, struct dt_arena *arena) {
    if (run->shown.count != output->numbers.count)
        return dt_arena_printf(arena, "shows %zu numbers, and the host %zu", run->shown.count,
                               output->numbers.count);
    for (size_t i = 0; i < run->shown.count; i++) {
        const struct host_shown *shown = &run->shown.at[i];
        const struct dt_element actual = {output->numbers.at[i]};
        const enum dt_refinement found = dt_refinement(shown->element, actual, shown->type);
        *compared += found == DT_REFINES;
        if (found > DT_REFINES)
            return dt_arena_printf(arena, "shows %s as number %zu, and the host %s",
                                   dt_element_text(shown->element, shown->type, arena), i,
                                   dt_element_text(actual, shown->type, arena));
    }
    return NULL;
}

static void add_rows(struct host_tally *tally, const struct host_run *run) {
    for (const struct dt_meaning *const *table = dt_dialects; *table; table++)
        for (const struct dt_meaning *row = *table; row->name; row++)
            if (dt_table_find(&run->rows, row->name, strlen(row->name)))
                dt_table_put(&tally->reached, row->name, row, &tally->arena);
}

static void compare(const struct program *program, const struct host_output *output,
                    struct host_tally *tally, FILE *log, struct dt_arena *arena) {
    const struct host_run *lowered = &program->lowered;
    uint64_t numbers = 0, again = 0;
    const char *written_differs = difference(&program->written, output, &numbers, arena);
    const char *lowered_differs = lowered->end == DT_END_RETURNED
                                      ? difference(lowered, output, &again, arena)
                                  : lowered->end == DT_END_UNSUPPORTED
                                      ? dt_arena_printf(arena, "is unsupported: %s", lowered->why)
                                      : NULL;
    if (lowered->end != DT_END_RETURNED)
        fprintf(log, "program %" PRIu64 " stops once lowered: %s\n", program->number, lowered->why);
    if (written_differs && !lowered_differs && host_known_fault(program->text)) {
        tally->miscompiled++;
        fprintf(log, "program %" PRIu64 " is miscompiled: %s\n", program->number,
                host_known_fault(program->text));
    } else if (written_differs || lowered_differs) {
        tally->disagreements++;
        fprintf(log, "program %" PRIu64 " disagrees: as written it %s; lowered it %s\n",
                program->number, written_differs ? written_differs : "agrees",
                lowered_differs                   ? lowered_differs
                : lowered->end == DT_END_RETURNED ? "agrees"
                                                  : lowered->why);
    } else if (numbers == 0) {
        tally->undefined++;
    } else {
        tally->programs++;
        tally->numbers += numbers;
        add_rows(tally, &program->written);
        if (again > 0) add_rows(tally, lowered);
    }
}

/* The first operation that is not of the llvm dialect, or NULL. */
static const char *left_over(const struct dt_ir_op *module) {
    for (const struct dt_ir_op *op = dt_ir_walk(module, module); op; op = dt_ir_walk(op, module))
        if (!dt_starts_with(op->name, "llvm.")) return op->name;
    return NULL;
}

static void pass_over(const struct program *program, const char *why, struct host_tally *tally,
                      FILE *log) {
    tally->not_run++;
    fprintf(log, "program %" PRIu64 " was not run: %s\n", program->number, why);
}

static bool check_batch(const struct dt_mlir_tool *tool, struct program *programs, size_t count,
                        struct host_tally *tally, FILE *log, struct dt_arena *arena,
                        struct dt_error *error) {
    struct host_module modules[PROGRAMS_A_BATCH] = {0};
    struct host_output outputs[PROGRAMS_A_BATCH] = {0};
    for (size_t i = 0; i < count; i++)
        modules[i].text = programs[i].text;
    if (!host_read(tool, modules, count, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        struct host_run *run = &programs[i].written;
        const char *obstacle =
            modules[i].op ? host_never_lowered(programs[i].text, arena) : modules[i].failure;
        *run = obstacle ? (struct host_run){DT_END_UNSUPPORTED, obstacle}
                        : host_interpret(modules[i].op, arena);
        if (run->end == DT_END_UNSUPPORTED) pass_over(&programs[i], run->why, tally, log);
        tally->undefined += run->end != DT_END_RETURNED && run->end != DT_END_UNSUPPORTED;
        modules[i] = (struct host_module){run->end == DT_END_RETURNED ? programs[i].text : NULL};
    }
    if (!host_lower(tool, modules, count, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        const char *failure = modules[i].op ? left_over(modules[i].op) : modules[i].failure;
        if (failure)
            pass_over(&programs[i], dt_arena_printf(arena, "not lowered: %s", failure), tally, log);
        if (failure || !modules[i].op) continue;
        programs[i].lowered = host_interpret(modules[i].op, arena);
        /* What a lowering has made endless would hold up its whole batch. */
        if (programs[i].lowered.end == DT_END_LIMIT)
            pass_over(&programs[i], programs[i].lowered.why, tally, log);
        else
            outputs[i].lowered = modules[i].op;
    }
    if (!host_run_compiled(tool, outputs, count, arena, error)) return false;
    for (size_t i = 0; i < count; i++)
        if (outputs[i].lowered && outputs[i].failure)
            pass_over(&programs[i], outputs[i].failure, tally, log);
        else if (outputs[i].lowered)
            compare(&programs[i], &outputs[i], tally, log, arena);
    return true;
}

bool host_check(const struct dt_mlir_tool *tool, uint64_t seed, uint64_t first, size_t count,
                struct host_tally *tally, FILE *log, struct dt_error *error) {
    struct dt_arena arena = {0};
    bool has_run = true;
    for (size_t done = 0; has_run && done < count;
         done += PROGRAMS_A_BATCH, dt_arena_reset(&arena)) {
        struct program programs[PROGRAMS_A_BATCH];
        const size_t size = DT_MIN(count - done, (size_t)PROGRAMS_A_BATCH);
        for (size_t i = 0; i < size; i++)
            programs[i] =
                (struct program){first + done + i, host_program(seed, first + done + i, &arena)};
        has_run = check_batch(tool, programs, size, tally, log, &arena, error);
    }
    dt_arena_free(&arena);
    return has_run;
}
