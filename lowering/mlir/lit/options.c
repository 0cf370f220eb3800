/* A tool does not say which of its options name files. So a number, a switch or one of a list of
 * words is taken, and free text only if its value, its name and its help all look harmless. */
#include "lowering/mlir/lit/options.h"

#include "ir/scan.h"
#include "lowering/mlir/pipeline.h"

#define OPTION_START "\n        --"

static bool speaks_of_the_outside(const char *text) {
    static const char *const signs[] = {
        "file",    "path", "dir",     "folder", "lib",    "plugin", "tool", "cmd",
        "command", "exec", "output",  "out",    "dump",   "log",    "save", "write",
        "read",    "load", "program", "binary", "script", "url",    "host", "socket",
        "cache",   "opts", "spec",    "import", "export"};
    for (size_t i = 0; i < DT_COUNT(signs); i++)
        for (const char *at = text; (at = strcasestr(at, signs[i])); at++)
            if (at == text || !dt_scan_is_word(at[-1]) || at[-1] == '_') return true;
    return false;
}

/* What follows an option's name in --help: "=<string>  - What it does". NULL if it is not there. */
static const char *help_on(const struct dt_mlir_tool *tool, const char *pass, const char *option,
                           struct dt_arena *arena) {
    const char *at = strstr(tool->help, dt_arena_printf(arena, "\n      --%s ", pass));
    const char *next = at ? strstr(at + 1, "\n      --") : NULL;
    const size_t length = strlen(option);
    while (at && (at = strstr(at + 1, OPTION_START)) && (!next || at < next)) {
        const char *name = at + strlen(OPTION_START);
        if (strncmp(name, option, length) == 0 && (name[length] == '=' || name[length] == ' '))
            return dt_arena_text(arena, name + length, strcspn(name + length, "\n"));
    }
    return NULL;
}

/* Words and numbers between commas. A dot is that of a number, or follows a dialect's name. */
static bool is_plain(const struct dt_mlir_tool *tool, const char *value, struct dt_arena *arena) {
    for (const char *at = value, *word = at; *at; at++) {
        if (*at == '$' || (!dt_scan_is_word(*at) && !strchr(",+-:'\"", *at))) return false;
        if (strchr(",'\"", *at)) word = at + 1;
        if (*at == '.' && !(at > word && dt_scan_is_digit(at[-1]) && dt_scan_is_digit(at[1])) &&
            (at == word ||
             !dt_mlir_has_dialect(tool, dt_arena_text(arena, word, strcspn(word, ".")))))
            return false;
    }
    return true;
}

static bool is_harmless(const struct dt_mlir_tool *tool, const char *pass, const char *name,
                        const char *value, struct dt_arena *arena) {
    const char *help = help_on(tool, pass, name, arena);
    if (!is_plain(tool, name, arena) || !is_plain(tool, value, arena)) return false;
    /* The tool will reject an option that it lacks, unless its help only hides it. */
    if (!help) return !speaks_of_the_outside(name);
    return !dt_starts_with(help, "=<string>") ||
           !(speaks_of_the_outside(name) || speaks_of_the_outside(help));
}

static bool has_harmless_options(const struct dt_mlir_tool *tool, const char *step,
                                 struct dt_arena *arena) {
    const char *pass = dt_arena_text(arena, step, strcspn(step, "{")), *at = strchr(step, '{');
    if (!at) return true;
    char *rest = dt_arena_text(arena, at + 1, strlen(at) - 2);
    for (char *name; (name = strsep(&rest, " \t"));) {
        char *value = strchrnul(name, '=');
        if (*value) *value++ = '\0';
        if ((*name || *value) && !is_harmless(tool, pass, name, value, arena)) return false;
    }
    return true;
}

const char *dt_lit_without_outside_names(const struct dt_mlir_tool *tool, const char *pipeline,
                                         struct dt_mlir_skips *skips, struct dt_arena *arena) {
    skips->of[DT_SKIP_LONG_PIPELINE] += strlen(pipeline) >= DT_MAX_PIPELINE_BYTES;
    const struct dt_words steps = dt_mlir_pipeline_steps(pipeline, arena);
    pipeline = dt_mlir_pipeline_part(pipeline, 0, SIZE_MAX, SIZE_MAX, arena);
    for (size_t i = steps.count; i-- > 0;) {
        if (has_harmless_options(tool, steps.at[i], arena)) continue;
        skips->of[DT_SKIP_OUTSIDE_NAME]++;
        pipeline = dt_mlir_pipeline_part(pipeline, 0, SIZE_MAX, i, arena);
    }
    return pipeline;
}
