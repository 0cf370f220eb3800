/* The target behind --answers: it reads lines that were written elsewhere. */
#include "core/file.h"
#include "lowering/exec/exec.h"
#include "lowering/exec/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { ANSWERS_AT_ONCE = 256, LINE_BYTES = DT_MAX_ANSWER_BYTES + 2 };

struct answers_target {
    struct dt_target head;
    const char *path;
    FILE *file;
    char *line;
    size_t line_number;
    struct dt_answer_reader reader;
};

/* The next line that is not blank, or NULL with the cause. */
static const char *next_line(struct answers_target *answers, struct dt_error *error) {
    while (fgets(answers->line, LINE_BYTES, answers->file) != NULL) {
        answers->line_number++;
        const size_t length = strlen(answers->line);
        if ((length == 0 || answers->line[length - 1] != '\n') && !feof(answers->file)) {
            dt_error_set(error, "%s:%zu: is past the limit of %d bytes, or " DT_NOT_TEXT,
                         answers->path, answers->line_number, DT_MAX_ANSWER_BYTES);
            return NULL;
        }
        const char *text = answers->line + dt_mark_length(answers->line, length);
        if (text[strspn(text, " \t\r\n")] != '\0') return text;
    }
    dt_error_set(error, "%s: %s", answers->path,
                 ferror(answers->file) ? strerror(errno)
                                       : "has fewer answers than there are cases");
    return NULL;
}

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    struct answers_target *recorded = (struct answers_target *)target;
    for (size_t i = 0; i < count; i++) {
        const char *text = next_line(recorded, error);
        if (text == NULL) return false;
        answers[i] = dt_answer_parse(cases[i]->family, text, strlen(text), arena);
    }
    return dt_read_answers(&recorded->reader, cases, answers, count, arena, error);
}

void dt_answers_skip(struct dt_target *target) {
    struct dt_error error;
    next_line((struct answers_target *)target, &error);
}

bool dt_answers_end(struct dt_target *target, struct dt_error *error) {
    struct answers_target *answers = (struct answers_target *)target;
    struct dt_error ending;
    return next_line(answers, &ending) == NULL ||
           DT_FAIL(error, "%s:%zu: has more answers than there are cases", answers->path,
                   answers->line_number);
}

static void close_answers(struct dt_target *target) {
    struct answers_target *answers = (struct answers_target *)target;
    fclose(answers->file);
    dt_answer_reader_close(&answers->reader);
}

enum dt_opening dt_answers_open(const struct dt_target_options *options, struct dt_target **target,
                                struct dt_error *error) {
    const char *path = options->spec + strlen("answers:");
    FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "re");
    if (file == NULL) {
        dt_error_set(error, "%s: %s", path, strerror(errno));
        return DT_NO_SUCH_TARGET;
    }
    struct answers_target *answers = dt_target_new(options, sizeof *answers);
    answers->path = path;
    answers->file = file;
    answers->line = dt_arena_take(&answers->head.arena, LINE_BYTES);
    answers->head.name = "exec";
    answers->head.batch = ANSWERS_AT_ONCE;
    answers->head.is_recorded = true;
    answers->head.lower = lower;
    answers->head.close = close_answers;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        answers->head.scope.of[id].included = true;
    *target = &answers->head;
    return DT_OPENED;
}
