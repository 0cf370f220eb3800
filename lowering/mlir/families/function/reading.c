#include "lowering/mlir/families/function/reading.h"

#include "core/words.h"

#include <string.h>

/* The one upstream dialect that takes operations which it does not know. */
#define OPEN_DIALECT "test."

static const char *verdict_on(const struct dt_function_reader *reader, const char *name) {
    return dt_table_find(&reader->registered, name, strlen(name));
}

static bool is_plain_name(const char *name) {
    return strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$") ==
           strlen(name);
}

/* The name alone is no valid operation, but the error says whether it is known. */
static bool learn_names(struct dt_function_reader *reader, struct dt_function_program **programs,
                        size_t count, struct dt_arena *arena, struct dt_error *error) {
    DT_LIST(struct dt_mlir_part) probes = {0};
    for (size_t i = 0; i < count; i++) {
        if (!programs[i]) continue;
        for (const struct dt_ir_op *op = programs[i]->before->first; op;
             op = dt_ir_walk(op, NULL)) {
            if (verdict_on(reader, op->name)) continue;
            const char *name = dt_arena_text(reader->arena, op->name, strlen(op->name));
            const bool has_dialect =
                dt_mlir_has_dialect(reader->tool, dt_arena_text(arena, name, strcspn(name, ".")));
            const bool is_open = dt_starts_with(name, OPEN_DIALECT);
            dt_table_put(&reader->registered, name,
                         has_dialect && strchr(name, '.') && !is_open ? "yes" : "no",
                         reader->arena);
            if (has_dialect && is_open && is_plain_name(name))
                *DT_APPEND(arena, probes.at, probes.count) = (struct dt_mlir_part){name};
        }
    }
    const struct dt_mlir_run run = {reader->tool, "", DT_MLIR_PROBE_SECONDS};
    if (!dt_mlir_decide_parts(&run, probes.at, probes.count, arena, error)) return false;
    for (size_t i = 0; i < probes.count; i++)
        if (!strstr(probes.at[i].result, "is unknown"))
            dt_table_put(&reader->registered, probes.at[i].text, "yes", reader->arena);
    return true;
}

bool dt_find_unregistered(struct dt_function_reader *reader, struct dt_function_program **programs,
                          size_t count, struct dt_arena *arena, struct dt_error *error) {
    if (!learn_names(reader, programs, count, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        struct dt_function_program *program = programs[i];
        struct dt_table listed = {0};
        for (const struct dt_ir_op *op = program ? program->before->first : NULL; op;
             op = dt_ir_walk(op, NULL)) {
            if (strcmp(verdict_on(reader, op->name), "yes") == 0 ||
                dt_table_find(&listed, op->name, strlen(op->name)))
                continue;
            program->unregistered =
                listed.count > 0 ? dt_arena_printf(arena, "%s,%s", program->unregistered, op->name)
                                 : op->name;
            dt_table_put(&listed, op->name, op, arena);
        }
    }
    return true;
}

bool dt_read_function_answers(struct dt_function_reader *reader, const struct dt_case *const *cases,
                              struct dt_answer *answers, size_t count, struct dt_arena *arena,
                              struct dt_error *error) {
    struct dt_mlir_module *sources = DT_NEW(arena, struct dt_mlir_module, 2 * count);
    struct dt_mlir_module *outputs = sources + count;
    struct dt_function_program **programs = DT_NEW(arena, struct dt_function_program *, count);
    for (size_t i = 0; i < count; i++) {
        if (cases[i]->family != &dt_function_family || answers[i].kind != DT_ANSWER_PROGRAM)
            continue;
        const struct dt_function_case *asked = (const struct dt_function_case *)cases[i];
        const struct dt_function_program *given = answers[i].program;
        sources[i] =
            (struct dt_mlir_module){given->source ? given->source : asked->ir, asked->lines_before};
        outputs[i] = (struct dt_mlir_module){given->mlir, DT_NO_LINES};
    }
    if (!dt_mlir_run_modules(reader->tool, "", DT_MLIR_PROBE_SECONDS, sources, 2 * count, arena,
                             error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!sources[i].text) continue;
        const struct dt_answer failure = (sources[i].ir ? outputs : sources)[i].failure;
        if (sources[i].ir && outputs[i].ir) {
            const struct dt_function_program read = {
                outputs[i].generic,  sources[i].generic, NULL,
                reader->tool->major, sources[i].ir,      outputs[i].ir};
            answers[i].program = programs[i] = dt_arena_copy(arena, &read, sizeof read);
        } else if (sources[i].ir && failure.kind == DT_ANSWER_REFUSED) {
            answers[i] = dt_crashed("verifier", failure.text);
        } else {
            answers[i] = dt_unsupported(
                dt_arena_printf(arena, "%s cannot read the %s: %s", reader->tool->command,
                                sources[i].ir ? "output" : "input", failure.text));
        }
    }
    return dt_find_unregistered(reader, programs, count, arena, error);
}
