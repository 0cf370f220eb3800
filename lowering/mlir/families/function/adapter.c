/* function through MLIR: the tool gets the case's own text, once to read it and once to compile it.
 */
#include "lowering/mlir/adapter.h"

#include "ir/edit.h"
#include "ir/functions.h"
#include "ir/print.h"
#include "lowering/mlir/families/function/passes.h"
#include "lowering/mlir/families/function/reading.h"

#include <string.h>

/* Cases in a row that have one text and one pipeline. */
struct group {
    const struct dt_function_case *const *cases;
    struct dt_answer *answers;
    size_t count;
};

/* The arrays go by group. */
struct batch {
    struct dt_mlir_target *mlir;
    DT_LIST(struct group) groups;
    struct dt_mlir_module *sources, *outputs;
    struct dt_arena *arena;
    struct dt_error *error;
};

static const char *set_scope(struct dt_mlir_target *mlir, struct dt_family_scope *scope) {
    struct dt_arena *arena = &mlir->base.arena;
    const struct dt_function_reader reader = {&mlir->tool, arena};
    mlir->state[DT_FAMILY_function] = dt_arena_copy(arena, &reader, sizeof reader);
    if (mlir->tool.major < 19) scope->lacks |= DT_FUNCTION_HAS_19;
    if (mlir->tool.major < 22) scope->lacks |= DT_FUNCTION_HAS_22;
    for (const struct dt_mlir_pass *pass = dt_function_known_passes; pass->name; pass++)
        if (dt_mlir_has_pass(&mlir->tool, pass->name))
            *DT_APPEND(arena, scope->passes.at, scope->passes.count) = pass->name;
    return NULL;
}

static void answer_group(struct group group, struct dt_answer answer) {
    for (size_t i = 0; i < group.count; i++)
        group.answers[i] = answer;
}

static bool run(const struct batch *batch, const char *pipeline, struct dt_mlir_module *modules) {
    return dt_mlir_run_modules(&batch->mlir->tool, pipeline,
                               batch->mlir->base.options.timeout_seconds, modules,
                               batch->groups.count, batch->arena, batch->error);
}

/* Leaves a text in `outputs` for each group that may be compiled. */
static bool read_sources(const struct batch *batch) {
    for (size_t i = 0; i < batch->groups.count; i++) {
        const struct dt_function_case *first = batch->groups.at[i].cases[0];
        batch->sources[i] = (struct dt_mlir_module){first->generic ? NULL : first->ir,
                                                    first->lines_before, first->generic};
        if (first->generic) batch->sources[i].generic = dt_ir_print(first->generic, batch->arena);
    }
    if (!run(batch, "", batch->sources)) return false;
    for (size_t i = 0; i < batch->groups.count; i++) {
        const struct dt_mlir_module *source = &batch->sources[i];
        const struct dt_function_case *first = batch->groups.at[i].cases[0];
        struct dt_error why;
        if (!source->ir)
            dt_error_set(&why, "the tool rejects the input: %s", source->failure.text);
        else if (dt_function_scripts_allowed(source->ir, &batch->mlir->named, batch->arena, &why))
            batch->outputs[i] = (struct dt_mlir_module){first->ir, first->lines_before};
        if (!batch->outputs[i].text)
            answer_group(batch->groups.at[i],
                         dt_unsupported(dt_arena_printf(batch->arena, "%s", why.text)));
    }
    return true;
}

static bool compile(const struct batch *batch) {
    const size_t count = batch->groups.count;
    bool *is_done = DT_NEW(batch->arena, bool, count);
    struct dt_mlir_module *together = DT_NEW(batch->arena, struct dt_mlir_module, count);
    for (size_t first = 0; first < count; first++) {
        if (is_done[first]) continue;
        const char *pipeline = batch->groups.at[first].cases[0]->passes;
        for (size_t i = 0; i < count; i++) {
            const bool joins =
                !is_done[i] && strcmp(batch->groups.at[i].cases[0]->passes, pipeline) == 0;
            together[i] = joins ? batch->outputs[i] : (struct dt_mlir_module){0};
            is_done[i] |= joins;
        }
        if (!run(batch, pipeline, together)) return false;
        for (size_t i = first; i < count; i++)
            if (together[i].text) batch->outputs[i] = together[i];
    }
    return true;
}

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error);

/* One function can fail a whole module. Each is then tried with only what it needs, and if none
 * fails so, the first keeps the failure. */
static bool try_apart(const struct batch *batch, struct group group, struct dt_ir_module *source,
                      struct dt_answer failure) {
    const struct dt_case **apart = DT_NEW(batch->arena, const struct dt_case *, group.count);
    struct dt_arena scratch = {0};
    for (size_t i = 0; i < group.count; i++, dt_arena_reset(&scratch)) {
        struct dt_function_case *own = dt_arena_copy(batch->arena, group.cases[i], sizeof *own);
        const struct dt_ir_op *function = dt_ir_find_function(source, own->entry, own->place);
        if (function) own->ir = dt_ir_print(dt_ir_slice(function, &scratch), batch->arena);
        own->generic = NULL;
        own->lines_before = DT_NO_LINES;
        apart[i] = &own->head;
    }
    dt_arena_free(&scratch);
    if (!lower(batch->mlir, apart, group.count, group.answers, batch->arena, batch->error))
        return false;
    for (size_t i = 0; i < group.count; i++)
        if (group.answers[i].kind != DT_ANSWER_PROGRAM) return true;
    if (failure.kind != DT_ANSWER_REFUSED) group.answers[0] = failure;
    return true;
}

/* No pass promises to take every function. The cause is its message, less the types in it. */
static struct dt_answer declined(struct dt_answer failure, struct dt_arena *arena) {
    if (failure.kind != DT_ANSWER_REFUSED) return failure;
    /* MLIR says so of a pass that takes any kind of function, and does not say what to write. */
    const bool needs_nesting = strstr(failure.text, "unable to schedule pass") != NULL;
    return dt_unsupported(dt_arena_printf(
        arena, "a pass declines: %.*s%s", (int)strcspn(failure.text, "<"), failure.text,
        needs_nesting ? " Nest it, as in --passes 'func.func(PASS)'" : ""));
}

static bool take_outputs(const struct batch *batch) {
    struct dt_arena *arena = batch->arena;
    struct dt_function_program **programs =
        DT_NEW(arena, struct dt_function_program *, batch->groups.count);
    for (size_t i = 0; i < batch->groups.count; i++) {
        const struct dt_mlir_module *source = &batch->sources[i], *output = &batch->outputs[i];
        const struct group group = batch->groups.at[i];
        if (!output->text) continue;
        if (output->ir) {
            const struct dt_function_program program = {
                output->generic,         source->generic, NULL,
                batch->mlir->tool.major, source->ir,      output->ir};
            answer_group(group,
                         dt_lowered(programs[i] = dt_arena_copy(arena, &program, sizeof program)));
        } else if (group.count == 1 || group.cases[0]->lines_before == DT_NO_LINES) {
            answer_group(group, declined(output->failure, arena));
        } else if (!try_apart(batch, group, source->ir, output->failure)) {
            return false;
        }
    }
    return dt_find_unregistered(batch->mlir->state[DT_FAMILY_function], programs,
                                batch->groups.count, arena, batch->error);
}

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    const struct dt_function_case *const *asked = (const struct dt_function_case *const *)cases;
    struct batch batch = {mlir, .arena = arena, .error = error};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || asked[i]->ir != asked[i - 1]->ir ||
            strcmp(asked[i]->passes, asked[i - 1]->passes) != 0)
            *DT_APPEND(arena, batch.groups.at, batch.groups.count) =
                (struct group){asked + i, answers + i};
        batch.groups.at[batch.groups.count - 1].count++;
    }
    batch.sources = DT_NEW(arena, struct dt_mlir_module, batch.groups.count);
    batch.outputs = DT_NEW(arena, struct dt_mlir_module, batch.groups.count);
    return read_sources(&batch) && compile(&batch) && take_outputs(&batch);
}

static bool write_reproducer(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error) {
    const struct dt_function_case *function = (const struct dt_function_case *)any;
    struct dt_mlir_module plain = {function->ir};
    const struct dt_mlir_run strict = {&mlir->tool, "", DT_MLIR_PROBE_SECONDS};
    struct dt_mlir_part part = {function->ir};
    if (!dt_mlir_run_modules(&mlir->tool, "", DT_MLIR_PROBE_SECONDS, &plain, 1, arena, error) ||
        !dt_mlir_run_parts(&strict, &part, 1, arena, error))
        return false;
    if (!plain.ir)
        return DT_FAIL(error, "%s cannot take the case: %s", mlir->tool.command,
                       plain.failure.text);
    dt_mlir_write_run_line(&mlir->tool, function->passes, out, arena);
    fprintf(out, "%s\n\n%s", part.fate == DT_PART_PRINTED ? "" : " --allow-unregistered-dialect",
            function->ir);
    return true;
}

const struct dt_mlir_adapter dt_function_mlir = {
    .passes = dt_function_known_passes,
    .scope = set_scope,
    .lower = lower,
    .write_reproducer = write_reproducer,
};
