#include "lowering/mlir/lit/commands.h"

#include "core/draft.h"
#include "core/table.h"

#include <string.h>

enum { MAX_DEPTH = 8, MAX_EXPANSIONS = 1024 };

struct script {
    struct dt_table definitions; /* by "%{name}" */
    size_t expansions;           /* of the line in hand: definitions can multiply */
    struct dt_lit_pipes pipes;
    struct dt_arena *arena;
};

static void put_expanded(struct script *script, const char *at, size_t depth, FILE *out) {
    while (*at) {
        const size_t length = at[0] == '%' && at[1] == '{' ? strcspn(at, "} ") + 1 : 0;
        const char *value = length > 0 && at[length - 1] == '}'
                                ? dt_table_find(&script->definitions, at, length)
                                : NULL;
        if (value && depth < MAX_DEPTH && script->expansions++ < MAX_EXPANSIONS) {
            put_expanded(script, value, depth + 1, out);
            at += length;
        } else {
            fputc(*at++, out);
        }
    }
}

/* Moves past one word, which it writes over the start of its own text. */
static const char *take_word(char **rest, struct dt_arena *arena) {
    char *start = *rest, *at = start, *end = start, quote = '\0';
    for (; *at && (quote || !strchr(" \t|;&<>", *at)); at++) {
        if (*at == '\\' && at[1] && quote != '\'')
            *end++ = *++at;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? '\0' : *at);
        else
            *end++ = *at;
    }
    if (at == start) end = at += strspn(at, "<>&");
    *rest = at;
    return dt_arena_text(arena, start, (size_t)(end - start));
}

static void add_pipes(struct script *script, char *at) {
    struct dt_arena *arena = script->arena;
    struct dt_lit_pipe *pipe = NULL;
    struct dt_words *command = NULL;
    while (*(at += strspn(at, " \t"))) {
        const size_t stop = strspn(at, "|;&");
        if (stop > 0) {
            if (stop > 1 || *at != '|') pipe = NULL;
            command = NULL;
            at += stop;
            continue;
        }
        if (!pipe)
            *(pipe = DT_APPEND(arena, script->pipes.at, script->pipes.count)) =
                (struct dt_lit_pipe){0};
        if (!command)
            *(command = DT_APPEND(arena, pipe->commands.at, pipe->commands.count)) =
                (struct dt_words){0};
        *DT_APPEND(arena, command->at, command->count) = take_word(&at, arena);
    }
}

static void take_directive(struct script *script, bool is_run, const char *text) {
    if (is_run) {
        struct dt_draft draft;
        script->expansions = 0;
        put_expanded(script, text, 0, dt_draft_open(&draft));
        add_pipes(script, dt_draft_close(&draft, script->arena));
        return;
    }
    const char *name = text + strspn(text, " \t"), *equals = strchr(name, '=');
    if (equals)
        dt_table_put(&script->definitions,
                     dt_arena_text(script->arena, name, strcspn(name, " \t=")),
                     equals + 1 + strspn(equals + 1, " \t"), script->arena);
}

/* What follows the colon, if the line is a comment that starts with a directive. */
static const char *directive_in(const char *line, bool *is_run) {
    const char *at = line + strspn(line, " \t");
    if (!dt_starts_with(at, "//")) return NULL;
    at += strspn(at, "/ \t");
    *is_run = dt_starts_with(at, "RUN:");
    return *is_run || dt_starts_with(at, "DEFINE:") || dt_starts_with(at, "REDEFINE:")
               ? strchr(at, ':') + 1
               : NULL;
}

struct dt_lit_pipes dt_lit_read(const char *text, struct dt_arena *arena) {
    struct script script = {.arena = arena};
    struct dt_draft draft;
    FILE *out = NULL;
    bool is_run = false, continues_run = false;
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        const char *start = directive_in(line, &is_run);
        if (!start) continue;
        size_t length = strcspn(start, "\n");
        while (length > 0 && strchr(" \t\r", start[length - 1]))
            length--;
        const bool goes_on = length > 0 && start[length - 1] == '\\';
        if (!out) out = dt_draft_open(&draft);
        fwrite(start, 1, length - goes_on, out);
        continues_run = is_run;
        if (goes_on) continue;
        take_directive(&script, is_run, dt_draft_close(&draft, arena));
        out = NULL;
    }
    if (out) take_directive(&script, continues_run, dt_draft_close(&draft, arena));
    return script.pipes;
}
