#include "lowering/mlir/pipeline.h"

#include "core/limits.h"
#include "ir/scan.h"

/* `name{options}` in a pipeline's text. */
struct step {
    const char *text;
    size_t name_length, length;
};

struct steps {
    size_t count;
    struct step at[DT_MAX_PIPELINE_BYTES / 2];
};

/* Only braces count here, as in MLIR's own reading of a pipeline. */
static bool skip_options(const char **at) {
    size_t depth = 0;
    do {
        if (!**at) return false;
        if (**at == '{') depth++;
        if (**at == '}') depth--;
        ++*at;
    } while (depth > 0);
    return true;
}

/* A name before `(` is that of an operation to run on, and is no step. */
static bool list_steps(const char *at, struct steps *steps) {
    size_t depth = 0;
    steps->count = 0;
    if (strlen(at) >= DT_MAX_PIPELINE_BYTES) return false;
    for (;;) {
        dt_scan_space(&at);
        struct step step = {.text = at};
        while (dt_scan_is_word(*at) || *at == '-')
            at++;
        step.name_length = (size_t)(at - step.text);
        if (step.name_length > 0 && dt_scan_take(&at, "(")) {
            depth++;
            continue;
        }
        if (step.name_length > 0) {
            step.length = step.name_length;
            if (*at == '{') {
                if (!skip_options(&at)) return false;
                step.length = (size_t)(at - step.text);
            }
            steps->at[steps->count++] = step;
        }
        while (depth > 0 && dt_scan_take(&at, ")"))
            depth--;
        if (!dt_scan_take(&at, ",")) return !*at && depth == 0;
    }
}

static bool read_steps(const char *pipeline, struct steps *steps, struct dt_error *error) {
    return list_steps(pipeline, steps) || DT_FAIL(error, "the pipeline is malformed");
}

bool dt_mlir_pipeline_runs(const struct dt_mlir_tool *tool, const char *pipeline,
                           struct dt_error *error) {
    struct steps steps;
    if (!read_steps(pipeline, &steps, error)) return false;
    for (const struct step *step = steps.at; step < steps.at + steps.count; step++)
        if (!dt_mlir_has_pass(tool, step->text))
            return DT_FAIL(error, "the tool has no pass %.*s", (int)step->name_length, step->text);
    return true;
}

static bool is_listed(const char *words, const char *word, size_t length) {
    while (words && *words) {
        size_t listed_length = strcspn(words, " ");
        if (listed_length == length && memcmp(words, word, length) == 0) return true;
        words += listed_length;
        dt_scan_space(&words);
    }
    return false;
}

/* Values are plain words and lists, so that no quote or brace can hide another option. */
static bool has_known_options(const struct step *step, const struct dt_mlir_pass *pass) {
    if (step->length == step->name_length) return true;
    const char *at = step->text + step->name_length;
    dt_scan_take(&at, "{");
    while (!dt_scan_take(&at, "}")) {
        size_t length = strcspn(at, "= }");
        if (!is_listed(pass->options, at, length)) return false;
        at += length;
        while (dt_scan_is_word(*at) || *at == '=' || *at == ',' || *at == '-')
            at++;
        if (*at != ' ' && *at != '}') return false;
    }
    return true;
}

static bool is_known(const struct step *step, const struct dt_mlir_pass *known) {
    for (size_t i = 0; known[i].name; i++)
        if (is_listed(known[i].name, step->text, step->name_length))
            return has_known_options(step, &known[i]);
    return false;
}

void dt_mlir_name_passes(struct dt_table *named, const char *pipeline, struct dt_arena *arena) {
    struct steps steps;
    for (size_t i = 0, count = list_steps(pipeline, &steps) ? steps.count : 0; i < count; i++)
        if (!dt_table_find(named, steps.at[i].text, steps.at[i].length))
            dt_table_put(named, dt_arena_text(arena, steps.at[i].text, steps.at[i].length), named,
                         arena);
}

bool dt_mlir_pipeline_allowed(const char *pipeline, const struct dt_mlir_pass *known,
                              const struct dt_table *named, struct dt_error *error) {
    struct steps steps;
    if (!read_steps(pipeline, &steps, error)) return false;
    for (const struct step *step = steps.at; step < steps.at + steps.count; step++)
        if (!is_known(step, known) && !dt_table_find(named, step->text, step->length))
            return DT_FAIL(error, "%.*s runs only if --passes names it", (int)step->length,
                           step->text);
    return true;
}

/* Where a step is gone, its comma goes too, and then an operation that has nothing left to run. */
static void tidy(char *text) {
    for (char *at = text; *at;) {
        const char *skipped = at;
        char *start = at;
        if (*at == '{' && skip_options(&skipped)) {
            at += skipped - at;
            continue;
        }
        size_t length = *at == ',' && (at == text || strchr("(,", at[-1]) || strchr(")", at[1]));
        if (*at == ' ') length = 1;
        if (at[0] == '(' && at[1] == ')') {
            while (start > text && dt_scan_is_word(start[-1]))
                start--;
            length = (size_t)(at - start) + 2;
        }
        memmove(start, start + length, strlen(start + length) + 1);
        at = length > 0 ? text : at + 1;
    }
}

const char *dt_mlir_pipeline_part(const char *pipeline, size_t first, size_t end, size_t skipped,
                                  struct dt_arena *arena) {
    struct steps steps;
    if (!list_steps(pipeline, &steps)) return NULL;
    char *part = dt_arena_text(arena, pipeline, strlen(pipeline));
    for (size_t i = 0; i < steps.count; i++)
        if (i < first || i >= end || i == skipped)
            memset(part + (steps.at[i].text - pipeline), ' ', steps.at[i].length);
    tidy(part);
    return *part ? part : NULL;
}

struct dt_words dt_mlir_pipeline_steps(const char *pipeline, struct dt_arena *arena) {
    struct steps steps;
    struct dt_words texts = {0};
    for (size_t i = 0, count = list_steps(pipeline, &steps) ? steps.count : 0; i < count; i++)
        *DT_APPEND(arena, texts.at, texts.count) =
            dt_arena_text(arena, steps.at[i].text, steps.at[i].length);
    return texts;
}

struct dt_words dt_mlir_pipeline_names(const char *pipeline, struct dt_arena *arena) {
    const struct dt_words names = dt_mlir_pipeline_steps(pipeline, arena);
    for (size_t i = 0; i < names.count; i++)
        names.at[i] = dt_arena_text(arena, names.at[i], strcspn(names.at[i], "{"));
    return names;
}

static const char *wrapped(const char *pipeline, struct dt_arena *arena) {
    dt_scan_space(&pipeline);
    const char *at = pipeline;
    if (dt_scan_take(&at, "builtin.module") && dt_scan_take(&at, "(")) return pipeline;
    return dt_arena_printf(arena, "builtin.module(%s)", pipeline);
}

const char *dt_mlir_pipeline_argument(const char *pipeline, struct dt_arena *arena) {
    return dt_arena_printf(arena, "--pass-pipeline=%s", wrapped(pipeline, arena));
}

void dt_mlir_write_run_line(const struct dt_mlir_tool *tool, const char *pipeline, FILE *out,
                            struct dt_arena *arena) {
    fprintf(out, "// RUN: %s %%s --pass-pipeline='", tool->command);
    for (const char *at = wrapped(pipeline, arena); *at; at++) {
        if (*at == '\'')
            fputs("'\\''", out);
        else
            fputc(*at == '\n' || *at == '\r' ? ' ' : *at, out);
    }
    fputc('\'', out);
}
