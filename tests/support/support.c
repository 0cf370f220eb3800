#include "tests/support/support.h"

#include "core/case.h"
#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>

struct dt_arena *test_arena(void) {
    static struct dt_arena arena;
    return &arena;
}

const char *test_json(const char *text) {
    char *json = dt_arena_text(test_arena(), text, strlen(text));
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return json;
}

struct dt_case *test_case(const char *json) {
    struct dt_error error;
    struct dt_case *any = dt_case_parse(test_json(json), test_arena(), &error);
    if (any == NULL) fail_msg("%s\nin %s", error.text, json);
    return dt_allocated(any);
}

const char *test_case_error(const char *json) {
    struct dt_error *error = DT_NEW(test_arena(), struct dt_error, 1);
    if (dt_case_parse(test_json(json), test_arena(), error) != NULL)
        fail_msg("no error in %s", json);
    return error->text;
}

struct dt_answer test_answer(const struct dt_case *any, const char *json) {
    const char *text = test_json(json);
    return dt_answer_parse(any->family, text, strlen(text), test_arena());
}

static struct dt_trial judge(const struct dt_case *any, struct dt_answer answer, int32_t depth) {
    struct dt_terms *terms = DT_NEW(test_arena(), struct dt_terms, 1);
    *terms = (struct dt_terms){.fold_depth = depth, .thorough = true};
    return dt_judge(any, &answer, terms, test_arena());
}

struct dt_trial test_judge(const char *case_json, const char *answer_json) {
    const struct dt_case *any = test_case(case_json);
    return judge(any, test_answer(any, answer_json), 0);
}

struct dt_target *test_target(const char *spec) {
    static DT_LIST(struct dt_target *) opened; /* keeps them reachable, so they are no leak */
    const struct dt_target_options options = {
        .spec = dt_arena_text(test_arena(), spec, strlen(spec)), .timeout_seconds = 30};
    struct dt_target *target = NULL;
    struct dt_error error;
    const enum dt_opening opening = dt_target_open(&options, &target, &error);
    if (opening == DT_TARGET_CANNOT_RUN && getenv("CI") == NULL) skip();
    if (opening != DT_OPENED) fail_msg("%s", error.text);
    *DT_APPEND(test_arena(), opened.at, opened.count) = target;
    return dt_allocated(target);
}

struct dt_answer test_lower(struct dt_target *target, const struct dt_case *any) {
    struct dt_answer answer = {0};
    struct dt_error error;
    if (!dt_ask_target(target, &any, 1, &answer, test_arena(), &error)) fail_msg("%s", error.text);
    return answer;
}

struct dt_trial test_try(struct dt_target *target, const struct dt_case *any) {
    return judge(any, test_lower(target, any), target->fold_depth);
}

void test_contains(const char *text, const char *part, const char *file, int line) {
    if (text != NULL && strstr(text, part) != NULL) return;
    print_error("\"%s\" is not in:\n%s\n", part, text != NULL ? text : "(null)");
    _fail(file, line);
}

const char *test_case_json(const char *family, const char *keys) {
    return dt_arena_printf(test_arena(), "{'family':'%s',%s}", family, keys);
}

const void *test_program(struct dt_answer answer) {
    if (answer.kind != DT_ANSWER_PROGRAM) fail_msg("no program: %s", answer.text);
    return answer.program;
}

size_t test_count(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}
