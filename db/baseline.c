#include "db/baseline.h"

#include "core/file.h"
#include "core/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r"
#define HEX_DIGITS "0123456789abcdef"

/* What would break the line up, or be trimmed off it, is written as \xNN. */
static void put_word(FILE *out, const char *text, char after) {
    for (const char *at = text; *at != '\0'; at++) {
        const bool is_lost = *at == ' ' && (after == ' ' || at == text || at[1] == '\0');
        if ((unsigned char)*at < ' ' || *at == '\\' || is_lost)
            fprintf(out, "\\x%02x", (unsigned)*at);
        else
            fputc(*at, out);
    }
    fputc(after, out);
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

static void write_line(const struct dt_finding *finding, void *out) {
    const struct dt_signature *signature = &finding->signature;
    if (finding->state == DT_STATE_FIXED) return;
    put_word(out, dt_signature_id(signature).text, ' ');
    put_word(out, signature->family, ' ');
    put_word(out, signature->target, ' ');
    put_word(out, dt_outcome_names[signature->outcome], ' ');
    put_word(out, signature->cause, '\n');
}

bool dt_baseline_write(struct dt_store *store, FILE *out, struct dt_error *error) {
    return dt_store_each(store, NULL, write_line, out, error);
}

static char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]) != NULL)
        text[--length] = '\0';
    return text;
}

static bool read_line(char *line, struct dt_signature *signature, struct dt_error *error) {
    char *rest = NULL;
    const char *id = strtok_r(line, BLANKS, &rest);
    signature->family = strtok_r(NULL, BLANKS, &rest);
    char *target = strtok_r(NULL, BLANKS, &rest);
    const char *verdict = strtok_r(NULL, BLANKS, &rest);
    if (verdict == NULL) return DT_FAIL(error, "must be: id, family, target, verdict and cause");
    signature->target = unescaped(target);
    signature->cause = unescaped(trimmed(rest));
    for (signature->outcome = 0; strcmp(dt_outcome_names[signature->outcome], verdict) != 0;)
        if (++signature->outcome == DT_OUTCOME_COUNT)
            return DT_FAIL(error, "unknown verdict \"%.40s\"", verdict);
    if (strcasecmp(dt_signature_id(signature).text, id) == 0) return true;
    return DT_FAIL(error, "the id does not fit the rest of the line; write it again with "
                          "`difftest baseline`");
}

bool dt_baseline_read(const char *path, struct dt_baseline *baseline, struct dt_arena *arena,
                      struct dt_error *error) {
    *baseline = (struct dt_baseline){0};
    char *text = dt_file_text(path, DT_MAX_BASELINE_BYTES, arena, error);
    if (text == NULL) return false;
    for (size_t number = 1; text != NULL; number++) {
        char *line = trimmed(strsep(&text, "\n"));
        if (line[0] == '\0' || line[0] == '#') continue;
        if (!read_line(line, DT_APPEND(arena, baseline->at, baseline->count), error))
            return DT_FAIL_IN(error, "%s:%zu", path, number);
    }
    return true;
}
