#include "fuzz/libfuzzer/serve.h"

#include "core/case.h"
#include "core/json.h"
#include "fuzz/harness.h"

#include <stdlib.h>
#include <unistd.h>

static json_t *answer_to(struct dt_target *target, const char *line, struct dt_arena *arena) {
    struct dt_error error;
    struct dt_answer answer;
    const struct dt_case *any = dt_case_parse(line, arena, &error);
    if (any == NULL || !dt_ask_target(target, &any, 1, &answer, arena, &error))
        return json_pack("{so}", "unsupported", dt_json_text(error.text));
    return dt_answer_write(any->family, &answer);
}

void dt_serve(struct dt_target *target) {
    FILE *out = dt_allocated(fdopen(dup(STDOUT_FILENO), "w"));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct dt_arena arena = {0};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        if (line[0] == '\n') continue;
        dt_json_print(out, answer_to(target, line, &arena));
        fflush(out);
        dt_arena_reset(&arena);
    }
    free(line);
    dt_arena_free(&arena);
    fclose(out);
}
