#include "db/baseline.h"

#include "core/file.h"
#include "core/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r"
#define AGAIN "# accepted again; its fix was marked at "
#define HEX_DIGITS "0123456789abcdef"

/* What would break the line up, or be trimmed off it, is written as \xNN. */
static void put_word(FILE *out, const char *text, const char *after) {
    for (const char *at = text; *at != '\0'; at++) {
        const bool is_lost = *at == ' ' && (*after == ' ' || at == text || at[1] == '\0');
        if ((unsigned char)*at < ' ' || *at == '\\' || is_lost)
            fprintf(out, "\\x%02x", (unsigned)*at);
        else
            fputc(*at, out);
    }
    fputs(after, out);
}

static const char *unescaped(char *text) {
    char *to = text;
    for (const char *from = text; *from != '\0'; to++) {
        const bool is_escape = dt_starts_with(from, "\\x") && strspn(from + 2, HEX_DIGITS) >= 2;
        *to = *from;
        if (is_escape) *to = (char)strtol((const char[]){from[2], from[3], '\0'}, NULL, 16);
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return text;
}

/* The reader tells a cause from what follows it by the id. */
static void write_line(const struct dt_finding *bug, int64_t finding_marked_at, FILE *out) {
    const struct dt_signature *signature = &bug->signature;
    if (bug->state == DT_STATE_REGRESSED)
        fprintf(out, AGAIN "%" PRId64 "\n", DT_MAX(bug->marked_at, finding_marked_at));
    put_word(out, dt_signature_id(signature).text, " ");
    put_word(out, signature->family, " ");
    put_word(out, signature->target, " ");
    put_word(out, dt_outcome_names[signature->outcome], " ");
    put_word(out, signature->cause, "");
    if (bug->condition[0] != '\0') fputs(" when ", out);
    put_word(out, bug->condition, "");
    fputc('\n', out);
}

static int by_condition(const void *left, const void *right) {
    const struct dt_finding *const *a = left, *const *b = right;
    return strcmp((*a)->condition, (*b)->condition);
}

static void write_lines(const struct dt_finding *finding, void *out) {
    if (finding->state != DT_STATE_FIXED && dt_is_flaky(finding)) {
        write_line(finding, finding->marked_at, out);
        return;
    }
    const size_t count = dt_bug_count(finding);
    const struct dt_finding **bugs = dt_allocated(calloc(count, sizeof(void *)));
    size_t live = 0;
    for (size_t i = 0; i < count; i++)
        if (dt_bug_at(finding, i)->state != DT_STATE_FIXED) bugs[live++] = dt_bug_at(finding, i);
    qsort(bugs, live, sizeof(void *), by_condition);
    for (size_t i = 0; i < live; i++)
        write_line(bugs[i], finding->marked_at, out);
    free(bugs);
}

bool dt_baseline_write(struct dt_store *store, FILE *out, struct dt_error *error) {
    return dt_store_each(store, NULL, write_lines, out, error);
}

static char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]) != NULL)
        text[--length] = '\0';
    return text;
}

/* The next `when` that stands as a word of its own, or the end. */
static const char *next_when(const char *text, const char *from) {
    for (const char *at = from; (at = strcasestr(at, "when")) != NULL; at++)
        if ((at == text || strchr(BLANKS, at[-1])) && strchr(BLANKS, at[strlen("when")])) return at;
    return from + strlen(from);
}

/* A cause may hold the word too, so it ends where the id fits. Returns what follows, or NULL. */
static const char *read_cause(const char *id, const char *text, struct dt_signature *signature,
                              struct dt_arena *arena) {
    enum { MAX_TRIES = 8 };
    const char *end = next_when(text, text);
    for (size_t tries = 0; tries < MAX_TRIES; tries++, end = next_when(text, end + 1)) {
        signature->cause = unescaped(trimmed(dt_arena_text(arena, text, (size_t)(end - text))));
        if (strcasecmp(dt_signature_id(signature).text, id) == 0) return end;
        if (*end == '\0') break;
    }
    return NULL;
}

static bool read_condition(const char *text, struct dt_accepted *accepted, struct dt_arena *arena,
                           struct dt_error *error) {
    accepted->condition = unescaped(trimmed(dt_arena_text(arena, text, strlen(text))));
    const struct dt_family *family = dt_family_named(accepted->signature.family, error);
    struct dt_arena scratch = {0};
    struct dt_condition condition;
    const bool ok = family != NULL &&
                    dt_condition_read(family, accepted->condition, &condition, &scratch, error);
    dt_arena_free(&scratch);
    return ok || DT_FAIL_IN(error, "when");
}

static bool read_line(char *line, struct dt_accepted *accepted, struct dt_arena *arena,
                      struct dt_error *error) {
    struct dt_signature *signature = &accepted->signature;
    char *rest = NULL;
    const char *id = strtok_r(line, BLANKS, &rest);
    signature->family = strtok_r(NULL, BLANKS, &rest);
    char *target = strtok_r(NULL, BLANKS, &rest);
    const char *verdict = strtok_r(NULL, BLANKS, &rest);
    if (verdict == NULL) return DT_FAIL(error, "must be: id, family, target, verdict and cause");
    signature->target = unescaped(target);
    for (signature->outcome = 0; strcmp(dt_outcome_names[signature->outcome], verdict) != 0;)
        if (++signature->outcome == DT_OUTCOME_COUNT)
            return DT_FAIL(error, "unknown verdict \"%.40s\"", verdict);
    const char *when = read_cause(id, rest, signature, arena);
    if (when == NULL)
        return DT_FAIL(error, "the id does not fit the rest of the line; write it again with "
                              "`difftest baseline`");
    return *when == '\0' || read_condition(when + strlen("when"), accepted, arena, error);
}

bool dt_baseline_read(const char *path, struct dt_baseline *baseline, struct dt_arena *arena,
                      struct dt_error *error) {
    *baseline = (struct dt_baseline){0};
    char *text = dt_file_text(path, DT_MAX_BASELINE_BYTES, arena, error);
    if (text == NULL) return false;
    int64_t again_after = 0;
    for (size_t number = 1; text != NULL; number++) {
        char *line = trimmed(strsep(&text, "\n"));
        if (dt_starts_with(line, AGAIN)) again_after = strtoll(line + strlen(AGAIN), NULL, 10);
        if (line[0] == '\0' || line[0] == '#') continue;
        struct dt_accepted *accepted = DT_APPEND(arena, baseline->at, baseline->count);
        *accepted = (struct dt_accepted){.condition = "", .again_after = again_after};
        again_after = 0;
        if (!read_line(line, accepted, arena, error))
            return DT_FAIL_IN(error, "%s:%zu", path, number);
    }
    return true;
}
