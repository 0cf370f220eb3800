/* Joins lowered modules into one, and has mlir-runner compile and run it. */
#include "tests/host/host.h"

#include "core/draft.h"
#include "core/words.h"
#include "ir/print.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_SECONDS = 120 };

struct runner {
    const char *arguments[7];
    struct dt_arena *arena;
    struct dt_error *error;
};

static bool is_declaration(const struct dt_ir_op *op) {
    return dt_ir_is(op, "llvm.func") && dt_ir_entry(op, 0) == NULL;
}

/* Puts the program's number after each name that it defines. */
static void write_renamed(FILE *out, const char *text, const struct dt_table *symbols,
                          size_t number) {
    for (const char *at = text; *at != '\0'; at++) {
        fputc(*at, out);
        if (*at != '@' && !(*at == '"' && at - text > 11 && dt_starts_with(at - 11, "sym_name = ")))
            continue;
        const size_t length = strcspn(at + 1, "\", }>");
        const struct dt_ir_op *named = dt_table_find(symbols, at + 1, length);
        if (named == NULL || is_declaration(named)) continue;
        fprintf(out, "%.*s.%zu", (int)length, at + 1, number);
        at += length;
    }
}

static void write_showing(FILE *out) {
    fputs("llvm.func @printU64(i64)\nllvm.func @printComma()\nllvm.func @printNewline()\n", out);
    for (size_t i = 0; i < DT_COUNT(host_shown_types); i++) {
        const char *type = host_shown_types[i], *bits = strpbrk(type, "136");
        fprintf(out,
                "llvm.func @show_%s(%%x: %s) {\n%%bits = llvm.bitcast %%x : %s to i%s\n"
                "%%wide = llvm.%s %%bits : i%s to i64\nllvm.call @printU64(%%wide) : (i64) -> ()\n"
                "llvm.call @printComma() : () -> ()\nllvm.return\n}\n",
                type, type, type, bits, *bits == '6' ? "bitcast" : "zext", bits);
    }
}

static const char *joined(const struct host_output *outputs, size_t count, struct dt_arena *arena) {
    struct dt_draft draft;
    struct dt_table declared = {0};
    FILE *out = dt_draft_open(&draft);
    write_showing(out);
    for (size_t i = 0; i < count; i++) {
        const struct dt_ir_op *module = outputs[i].lowered;
        for (const struct dt_ir_op *op = module ? dt_ir_body(module)->first : NULL; op;
             op = op->next) {
            const char *name = dt_ir_symbol(op, arena);
            if (name == NULL || dt_starts_with(name, "show_") ||
                dt_table_find(&declared, name, strlen(name)))
                continue;
            if (is_declaration(op)) dt_table_put(&declared, name, op, arena);
            write_renamed(out, dt_ir_print_op(op, arena), module->symbols, i);
            fputc('\n', out);
        }
    }
    fputs("llvm.func @main() {\n", out);
    for (size_t i = 0; i < count; i++) {
        if (outputs[i].lowered) fprintf(out, "llvm.call @main.%zu() : () -> ()\n", i);
        fputs("llvm.call @printNewline() : () -> ()\n", out);
    }
    fputs("llvm.return\n}\n", out);
    return dt_draft_close(&draft, arena);
}

/* A line for each program, with ", " after each number. */
static void read_numbers(const char *text, struct host_output *outputs, size_t count,
                         struct dt_arena *arena) {
    for (size_t i = 0; i < count && *text != '\0'; i++, text += *text != '\0')
        for (char *end; *text >= '0' && *text <= '9'; text = end + strspn(end, ", "))
            *DT_APPEND(arena, outputs[i].numbers.at, outputs[i].numbers.count) =
                strtoull(text, &end, 10);
}

static bool run(const struct runner *runner, struct host_output *outputs, size_t count) {
    const char *text = joined(outputs, count, runner->arena);
    struct dt_captured captured;
    if (!dt_process_run(runner->arguments, text, strlen(text), RUN_SECONDS, runner->arena,
                        &captured, runner->error))
        return false;
    if (captured.ending == DT_EXITED && captured.status == 0)
        read_numbers(captured.output, outputs, count, runner->arena);
    else if (count == 1)
        outputs->failure = dt_arena_printf(runner->arena, "the runner %s: %.*s",
                                           dt_describe_status(captured.status, runner->arena),
                                           (int)strcspn(captured.errors, "\n"), captured.errors);
    else
        return run(runner, outputs, count / 2) &&
               run(runner, outputs + count / 2, count - count / 2);
    return true;
}

bool host_run_compiled(const struct dt_mlir_tool *tool, struct host_output *outputs, size_t count,
                       struct dt_arena *arena, struct dt_error *error) {
    const char *path = dt_mlir_companion(tool, "mlir-runner", arena);
    char real[PATH_MAX];
    glob_t found;
    if (path == NULL || realpath(path, real) == NULL)
        return DT_FAIL(error, "mlir-runner is missing");
    if (glob(dt_arena_printf(arena, "%s/../lib/libmlir_c_runner_utils.so*", dirname(real)), 0, NULL,
             &found) != 0)
        return DT_FAIL(error, "libmlir_c_runner_utils is missing");
    const struct runner runner = {{path, "--O0", "--mattr=-avx512f", "--enable-matrix",
                                   "--entry-point-result=void",
                                   dt_arena_printf(arena, "--shared-libs=%s", found.gl_pathv[0])},
                                  arena,
                                  error};
    globfree(&found);
    return run(&runner, outputs, count);
}
