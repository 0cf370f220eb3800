/* Only passes are taken from a command. Its other words, such as `-o` and `--load-pass-plugin`, are
 * never passed on. */
#include "lowering/mlir/lit/pipelines.h"

#include "core/draft.h"
#include "ir/scan.h"
#include "lowering/mlir/lit/commands.h"
#include "lowering/mlir/lit/options.h"
#include "lowering/process.h"

#define TOP "builtin.module("

struct reading {
    struct dt_mlir_target *mlir;
    struct dt_lit_test *test;
    struct dt_mlir_skips *skips;
    struct dt_arena *arena;
    struct dt_error *error;
};

/* ---- Passes given as flags ---- */

/* The tool nests a flag's pass under the operation that it is written for, as in `func.func(`, and
 * says so when it prints its pipeline. "" if it does not nest it; NULL if it cannot be started. */
static const char *anchor_of(const struct reading *reading, const char *pass) {
    struct dt_mlir_target *mlir = reading->mlir;
    const char *anchor = dt_table_find(&mlir->anchors, pass, strlen(pass));
    if (anchor) return anchor;
    const char *const arguments[] = {
        mlir->tool.path,           dt_arena_printf(reading->arena, "--%s", pass),
        "--dump-pass-pipeline",    "--mlir-disable-threading",
        "--disable-symbolication", NULL};
    struct dt_captured captured;
    if (!dt_process_run(arguments, "", 0, DT_MLIR_PROBE_SECONDS, reading->arena, &captured,
                        reading->error))
        return NULL;
    const char *top = strstr(captured.errors, TOP), *start = top ? top + strlen(TOP) : "";
    dt_scan_space(&start);
    const char *at = start + strcspn(start, "({,)");
    const size_t length = (size_t)(at - start);
    /* A flag that stands for a whole pipeline may start with a nested pass of another name. */
    const bool is_nested = dt_scan_take(&at, "(") && dt_scan_take(&at, pass) && strchr("{)\n", *at);
    struct dt_arena *lasting = &mlir->base.arena;
    anchor = dt_arena_text(lasting, start, is_nested ? length : 0);
    dt_table_put(&mlir->anchors, dt_arena_text(lasting, pass, strlen(pass)), anchor, lasting);
    return anchor;
}

static bool put_flag(const struct reading *reading, const char *pass, const char *options,
                     FILE *out) {
    const char *step = !*options         ? pass
                       : *options == '{' ? dt_arena_printf(reading->arena, "%s%s", pass, options)
                                         : dt_arena_printf(reading->arena, "%s{%s}", pass, options);
    /* Options that close their own brace would add steps. */
    if (dt_mlir_pipeline_names(step, reading->arena).count != 1) return true;
    const char *anchor = anchor_of(reading, pass);
    if (anchor && *anchor) fprintf(out, ",%s(%s)", anchor, step);
    if (anchor && !*anchor) fprintf(out, ",%s", step);
    return anchor != NULL;
}

static void put_inner(const char *pipeline, FILE *out) {
    const char *at = pipeline, *end = strrchr(pipeline, ')');
    const bool is_wrapped = (dt_scan_take(&at, "builtin.module") || dt_scan_take(&at, "any")) &&
                            dt_scan_take(&at, "(") && end;
    if (is_wrapped)
        fprintf(out, ",%.*s", (int)(end - at), at);
    else
        fprintf(out, ",%s", pipeline);
}

/* Each step goes out after a comma. */
static bool put_passes(const struct reading *reading, struct dt_words command, FILE *out) {
    for (size_t i = 1; i < command.count; i++) {
        if (command.at[i][0] != '-') continue;
        const char *word = command.at[i] + strspn(command.at[i], "-");
        const size_t length = strcspn(word, "=");
        const char *name = dt_arena_text(reading->arena, word, length);
        const char *value = word + length + (word[length] == '=');
        reading->test->splits_input |= strcmp(name, "split-input-file") == 0;
        if (strcmp(name, "pass-pipeline") == 0 || strcmp(name, "p") == 0)
            put_inner(!word[length] && i + 1 < command.count ? command.at[++i] : value, out);
        else if (length > 0 && !strpbrk(name, "{,) \t") &&
                 dt_mlir_has_pass(&reading->mlir->tool, name) &&
                 !put_flag(reading, name, value, out))
            return false;
    }
    return true;
}

/* ---- Commands ---- */

/* mlir-opt, my-opt, mlir-opt-22, %mlir_opt; but not LLVM's own `opt`. */
static bool is_opt(const char *word) {
    const char *name = basename(word), *mark = strstr(name, "-opt");
    if (!mark) mark = strstr(name, "_opt");
    return mark && *word != '-' && (mark[4] == '\0' || strchr("-.}", mark[4]));
}

static bool has_word(struct dt_words command, const char *word) {
    for (size_t i = 0; i < command.count; i++)
        if (strcmp(command.at[i], word) == 0) return true;
    return false;
}

/* From the tool's name on, past `not` or `env A=B`. Empty if it is no *-opt command. */
static struct dt_words tool_words(struct dt_words command) {
    while (command.count > 0 && !is_opt(command.at[0])) {
        const char *word = command.at[0];
        if (strcmp(word, "not") != 0 && strcmp(word, "env") != 0 && !strchr(word, '=') &&
            *word != '-')
            return (struct dt_words){0};
        command = (struct dt_words){command.count - 1, command.at + 1};
    }
    return command;
}

static void add_pipeline(const struct reading *reading, const char *steps) {
    /* Under a second `builtin.module(`, a first nested one would be taken for the top. */
    const char *whole = dt_arena_printf(reading->arena, TOP "%s)", steps);
    const char *pipeline =
        dt_lit_without_outside_names(&reading->mlir->tool, whole, reading->skips, reading->arena);
    if (!pipeline) return;
    const char *inner = pipeline + strlen(TOP);
    if (!dt_starts_with(inner, TOP))
        pipeline = dt_arena_text(reading->arena, inner, strlen(inner) - 1);
    struct dt_words *pipelines = &reading->test->pipelines;
    if (!has_word(*pipelines, pipeline))
        *DT_APPEND(reading->arena, pipelines->at, pipelines->count) = pipeline;
}

/* The *-opt commands in a row that start from the test's own file. */
static bool read_pipe(const struct reading *reading, const struct dt_lit_pipe *pipe) {
    const struct dt_words *commands = pipe->commands.at;
    if (!has_word(commands[0], "%s")) return true;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    bool can_run = true, must_fail = false;
    for (size_t i = strcmp(commands[0].at[0], "cat") == 0;
         can_run && i < pipe->commands.count && tool_words(commands[i]).count > 0; i++) {
        must_fail |= strcmp(commands[i].at[0], "not") == 0;
        can_run = put_passes(reading, tool_words(commands[i]), out);
    }
    const char *steps = dt_draft_close(&draft, reading->arena);
    reading->skips->of[DT_SKIP_FAILING_COMMAND] += must_fail;
    if (*steps && !must_fail) add_pipeline(reading, steps + 1);
    return can_run;
}

bool dt_lit_pipelines(struct dt_mlir_target *mlir, const char *text, struct dt_lit_test *test,
                      struct dt_mlir_skips *skips, struct dt_arena *arena, struct dt_error *error) {
    const struct reading reading = {mlir, test, skips, arena, error};
    const struct dt_lit_pipes pipes = dt_lit_read(text, arena);
    *test = (struct dt_lit_test){0};
    for (size_t i = 0; i < pipes.count; i++)
        if (!read_pipe(&reading, &pipes.at[i])) return false;
    skips->of[DT_SKIP_NO_PIPELINE] += test->pipelines.count == 0;
    return true;
}
