#include "lowering/mlir/source.h"

#include "core/case.h"
#include "ir/scan.h"
#include "lowering/mlir/adapter.h"
#include "lowering/mlir/parts.h"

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

static bool mentions_vectors(const char *cause) {
    return strstr(cause, "vector") || strstr(cause, "memref") || strstr(cause, "tensor");
}

static void offer(const struct reading *reading, const struct dt_ir_op *function,
                  struct dt_mlir_entry *entry) {
    for (size_t family = 0; family < DT_FAMILY_COUNT; family++) {
        const struct dt_mlir_adapter *adapter = dt_mlir_adapters[family];
        if (!adapter || !adapter->read_function || reading->mlir->missing[family]) continue;
        const char *cause = NULL;
        struct dt_case *any = adapter->read_function(function, reading->arena, &cause);
        if (any) {
            struct dt_error error;
            snprintf(dt_case_pipeline(any), DT_MAX_PIPELINE_BYTES, "%s", reading->pipeline);
            if (dt_case_complete(any, &error)) {
                entry->any = any;
                entry->unsupported = NULL;
                return;
            }
            cause = dt_arena_printf(reading->arena, "%s", error.text);
        }
        /* The cause worth counting is that of the family which the function comes nearest to. */
        if (!entry->unsupported || mentions_vectors(entry->unsupported)) entry->unsupported = cause;
    }
    if (!entry->unsupported) entry->unsupported = function->name;
}

static struct dt_mlir_entry *add_entry(const struct reading *reading, size_t line) {
    struct dt_mlir_entry *entry =
        DT_APPEND(reading->arena, reading->entries->at, reading->entries->count);
    *entry = (struct dt_mlir_entry){.line = line};
    return entry;
}

static void read_part(const struct reading *reading, const struct dt_mlir_part *part,
                      size_t first_line) {
    struct dt_arena *arena = reading->arena;
    struct dt_error error;
    if (part->fate != DT_PART_PRINTED) {
        size_t line = first_line + (part->error_line > 0 ? part->error_line - 1 : 0);
        add_entry(reading, line)->error =
            dt_arena_printf(arena, "%s: %s", reading->mlir->tool.command, part->result);
        return;
    }
    const struct dt_ir_module *module = dt_ir_parse(part->result, arena, &error);
    if (!module) {
        add_entry(reading, first_line)->error =
            dt_arena_printf(arena, "its generic form cannot be read: %s", error.text);
        return;
    }
    struct dt_ir_functions functions = dt_ir_functions(module->first, arena);
    struct cursor cursor = {part->text, first_line};
    for (size_t i = 0; i < functions.count; i++) {
        const struct dt_ir_op *function = functions.at[i];
        const char *symbol = dt_ir_symbol(function, arena);
        if (symbol) move_to_function(&cursor, symbol);
        struct dt_mlir_entry *entry = add_entry(reading, cursor.line);
        entry->function = symbol ? symbol : "";
        if (is_written_kind(&reading->mlir->tool, function))
            offer(reading, function, entry);
        else
            entry->unsupported = function->name;
    }
}

bool dt_mlir_read_source(struct dt_target *target, const char *text, size_t length,
                         const char *pipeline, struct dt_mlir_entries *entries,
                         struct dt_arena *arena, struct dt_error *error) {
    const struct reading reading = {(const struct dt_mlir_target *)target,
                                    pipeline ? pipeline : "canonicalize", entries, arena};
    *entries = (struct dt_mlir_entries){0};
    if (length > DT_MAX_MLIR_BYTES)
        return DT_FAIL(error, "an .mlir file has at most %d bytes", DT_MAX_MLIR_BYTES);
    if (memchr(text, '\0', length)) return DT_FAIL(error, "not MLIR text: it holds a NUL byte");
    if (strlen(reading.pipeline) >= DT_MAX_PIPELINE_BYTES)
        return DT_FAIL(error, "a pipeline has fewer than %d bytes", DT_MAX_PIPELINE_BYTES);

    /* A part starts with the newline that ends its separator's line. */
    DT_LIST(struct dt_mlir_part) parts = {0};
    for (char *rest = dt_arena_text(arena, text, length); rest;) {
        *DT_APPEND(arena, parts.at, parts.count) = (struct dt_mlir_part){.text = rest};
        char *separator = strstr(rest, DT_MLIR_SEPARATOR);
        rest = separator ? strchr(separator, '\n') : NULL;
        if (separator) *separator = '\0';
    }
    const struct dt_mlir_run run = {&reading.mlir->tool, "",
                                    DT_MLIR_PROBE_SECONDS + target->options.timeout_seconds,
                                    .takes_any_dialect = true};
    if (!dt_mlir_decide_parts(&run, parts.at, parts.count, arena, error)) return false;
    for (size_t i = 0, line = 1; i < parts.count; i++) {
        read_part(&reading, &parts.at[i], line);
        line += count_newlines(parts.at[i].text, strchr(parts.at[i].text, '\0'));
    }
    return true;
}
