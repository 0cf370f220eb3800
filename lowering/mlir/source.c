#include "lowering/mlir/source.h"

#include "core/case.h"
#include "core/families/function.h"
#include "ir/functions.h"
#include "ir/scan.h"
#include "lowering/mlir/adapter.h"
#include "lowering/mlir/lit/pipelines.h"
#include "lowering/mlir/modules.h"

struct reading {
    const struct dt_mlir_target *mlir;
    const char *pipeline;
    struct dt_mlir_entries *entries;
    struct dt_arena *arena;
};

static size_t count_newlines(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

/* The tool keeps no line of a function that has a location of its own, so the text is searched. */
struct cursor {
    const char *at;
    size_t line;
};

static bool defines(const char *line_start, const char *name) {
    size_t length = (size_t)(name - line_start);
    if (memmem(line_start, length, "//", 2)) return false;
    const char *function = memmem(line_start, length, "func ", 5);
    const char *call = memmem(line_start, length, "call ", 5);
    return (function && !call) || memmem(line_start, length, "sym_name", 8);
}

static void move_to_function(struct cursor *cursor, const char *symbol) {
    size_t length = strlen(symbol);
    for (const char *name = cursor->at; *name && (name = strstr(name + 1, symbol));) {
        if ((name[-1] != '@' && name[-1] != '"') || dt_scan_is_word(name[length])) continue;
        const char *line_start = name;
        while (line_start > cursor->at && line_start[-1] != '\n')
            line_start--;
        if (!defines(line_start, name)) continue;
        cursor->line += count_newlines(cursor->at, name);
        cursor->at = name;
        return;
    }
}

/* Cases are written out again in the tool's kind of function, so one of another kind would not be
 * judged as the user wrote it. */
static bool is_written_kind(const struct dt_mlir_tool *tool, const struct dt_ir_op *function) {
    bool has_func = dt_mlir_has_dialect(tool, "func");
    return strcmp(function->name, has_func ? "func.func" : "llvm.func") == 0;
}

static bool give_pipeline(const struct reading *reading, struct dt_case *any) {
    struct dt_error ignored;
    snprintf(dt_case_pipeline(any), DT_MAX_PIPELINE_BYTES, "%s", reading->pipeline);
    return dt_case_complete(any, &ignored);
}

static struct dt_case *plain_case(const struct reading *reading, const struct dt_ir_op *function) {
    if (!is_written_kind(&reading->mlir->tool, function)) return NULL;
    for (size_t family = 0; family < DT_FAMILY_COUNT; family++) {
        const struct dt_mlir_adapter *adapter = dt_mlir_adapters[family];
        if (!adapter || !adapter->read_function || reading->mlir->missing[family]) continue;
        const char *cause = NULL;
        struct dt_case *any = adapter->read_function(function, reading->arena, &cause);
        if (any && give_pipeline(reading, any)) return any;
    }
    return NULL;
}

static struct dt_mlir_entry *add_entry(const struct reading *reading, size_t line) {
    struct dt_mlir_entry *entry =
        DT_APPEND(reading->arena, reading->entries->at, reading->entries->count);
    *entry = (struct dt_mlir_entry){.line = line};
    return entry;
}

static void read_part(const struct reading *reading, const struct dt_mlir_module *part) {
    struct dt_arena *arena = reading->arena;
    if (!part->ir) {
        const char *command = reading->mlir->tool.command, *why = part->failure.text;
        add_entry(reading, part->lines_before + DT_MAX(part->error_line, 1U))->error =
            dt_starts_with(why, command) ? why : dt_arena_printf(arena, "%s: %s", command, why);
        return;
    }
    const struct dt_ir_functions functions = dt_ir_module_functions(part->ir);
    struct cursor cursor = {part->text, part->lines_before + 1};
    for (size_t i = 0; i < functions.count; i++) {
        const struct dt_ir_op *function = functions.at[i];
        const char *symbol = dt_ir_symbol(function, arena);
        if (symbol) move_to_function(&cursor, symbol);
        struct dt_case *plain = plain_case(reading, function);
        if (!plain && !dt_ir_is_public(function) && dt_ir_has_callers(function)) continue;
        struct dt_function_case whole = {{&dt_function_family},
                                         part->text,
                                         dt_ir_function_name(function, arena),
                                         .lines_before = part->lines_before,
                                         .place = i + 1,
                                         .generic = part->ir};
        give_pipeline(reading, &whole.head);
        *add_entry(reading, 0) = (struct dt_mlir_entry){cursor.line, symbol ? symbol : "",
                                                        dt_case_copy(&whole.head, arena), plain};
    }
}

struct parts {
    size_t count;
    struct dt_mlir_module *at;
};

/* A part starts with the newline that ends its separator's line. */
static struct parts split(char *text, struct dt_arena *arena) {
    struct parts parts = {0};
    size_t lines = 0;
    for (char *rest = text; rest;) {
        *DT_APPEND(arena, parts.at, parts.count) = (struct dt_mlir_module){rest, lines};
        char *separator = strstr(rest, DT_MLIR_SEPARATOR);
        if (separator) lines += count_newlines(rest, separator);
        rest = separator ? strchr(separator, '\n') : NULL;
        if (separator) *separator = '\0';
    }
    return parts;
}

static bool read_parts(struct reading reading, struct parts parts, struct dt_words pipelines,
                       struct dt_error *error) {
    if (!dt_mlir_run_modules(&reading.mlir->tool, "",
                             DT_MLIR_PROBE_SECONDS + reading.mlir->base.options.timeout_seconds,
                             parts.at, parts.count, reading.arena, error))
        return false;
    for (size_t k = 0; k < pipelines.count; k++) {
        reading.pipeline = pipelines.at[k];
        for (size_t i = 0; i < parts.count; i++)
            if (parts.at[i].text && (parts.at[i].ir || k == 0)) read_part(&reading, &parts.at[i]);
    }
    return true;
}

bool dt_mlir_read_source(struct dt_target *target, const char *text, size_t length,
                         const char *pipeline, struct dt_mlir_entries *entries,
                         struct dt_arena *arena, struct dt_error *error) {
    const struct reading reading = {(const struct dt_mlir_target *)target, NULL, entries, arena};
    *entries = (struct dt_mlir_entries){0};
    if (!pipeline) pipeline = DT_FUNCTION_USUAL_PASSES;
    if (length > DT_MAX_MLIR_BYTES)
        return DT_FAIL(error, "an .mlir file has at most %d bytes", DT_MAX_MLIR_BYTES);
    if (memchr(text, '\0', length)) return DT_FAIL(error, "not MLIR text: it holds a NUL byte");
    if (strlen(pipeline) >= DT_MAX_PIPELINE_BYTES)
        return DT_FAIL(error, "a pipeline has fewer than %d bytes", DT_MAX_PIPELINE_BYTES);
    return read_parts(reading, split(dt_arena_text(arena, text, length), arena),
                      (struct dt_words){1, &pipeline}, error);
}

bool dt_mlir_read_test(struct dt_target *target, const char *text, struct dt_mlir_entries *entries,
                       struct dt_mlir_skips *skips, struct dt_arena *arena,
                       struct dt_error *error) {
    struct dt_mlir_target *mlir = (struct dt_mlir_target *)target;
    struct dt_lit_test test;
    *entries = (struct dt_mlir_entries){0};
    if (!dt_lit_pipelines(mlir, text, &test, skips, arena, error)) return false;
    if (test.pipelines.count == 0) return true;
    for (size_t k = 0; k < test.pipelines.count; k++)
        dt_mlir_name_passes(&mlir->named, test.pipelines.at[k], &target->arena);
    char *copy = dt_arena_text(arena, text, strlen(text));
    /* To a command that does not split its input, a separator is a comment like any other. */
    for (char *at = copy; !test.splits_input && (at = strstr(at, DT_MLIR_SEPARATOR));)
        at[strlen("// ")] = '=';
    const struct parts parts = split(copy, arena);
    for (size_t i = 0; i < parts.count; i++) {
        if (!strstr(parts.at[i].text, "expected-error") &&
            !strstr(parts.at[i].text, "expected-warning"))
            continue;
        skips->of[DT_SKIP_FAILING_PART]++;
        parts.at[i].text = NULL;
    }
    return read_parts((struct reading){mlir, NULL, entries, arena}, parts, test.pipelines, error);
}
