#include "core/answer.h"

#include "core/case.h"
#include "core/json.h"

static const char *const keys[] = {
    [DT_ANSWER_PROGRAM] = "program",
    [DT_ANSWER_REFUSED] = "refused",
    [DT_ANSWER_UNSUPPORTED] = "unsupported",
    [DT_ANSWER_CRASHED] = "crashed",
    [DT_ANSWER_TIMED_OUT] = "timed_out",
    [DT_ANSWER_KERNEL] = "mlir",
    NULL,
};

static bool read_program(const struct dt_family *family, const json_t *json,
                         struct dt_answer *answer, struct dt_arena *arena, struct dt_error *error) {
    void *program = dt_arena_zeroed(arena, family->program_record.bytes);
    dt_record_reset(&family->program_record, program);
    answer->program = program;
    return dt_record_read(&family->program_record, json, NULL, program, arena, error);
}

static bool read_answer(const struct dt_family *family, const json_t *json,
                        struct dt_answer *answer, struct dt_arena *arena, struct dt_error *error) {
    if (family->usual_target && json_object_get(json, family->program_record.fields[0].name))
        return read_program(family, json, answer, arena, error);
    const char *first = json_object_iter_key(json_object_iter((json_t *)json));
    if (first != NULL && !family->usual_target && dt_record_find(&family->program_record, first))
        return DT_FAIL(error, "%s: belongs inside {\"program\": {...}}", first);
    if (!dt_json_keys(json, keys, error)) return false;
    if (json_object_size(json) != 1)
        return DT_FAIL(error, "must have one key: program, mlir, refused, unsupported or crashed");
    while (json_object_get(json, keys[answer->kind]) == NULL)
        answer->kind++;
    const json_t *value = json_object_get(json, keys[answer->kind]);
    if (answer->kind != DT_ANSWER_PROGRAM) {
        if (!json_is_string(value))
            return DT_FAIL(error, "%s: must be a string", keys[answer->kind]);
        answer->text = dt_arena_text(arena, json_string_value(value), json_string_length(value));
        answer->cause = "reported";
        return true;
    }
    return read_program(family, value, answer, arena, error) || DT_FAIL_IN(error, "program");
}

/* Takes the key `kernel` out of the answer. */
static bool read_restated(const struct dt_family *family, json_t *json, struct dt_answer *answer,
                          struct dt_arena *arena, struct dt_error *error) {
    const json_t *kernel = family->usual_target ? NULL : json_object_get(json, "kernel");
    if (kernel == NULL) return read_answer(family, json, answer, arena, error);
    answer->restated = dt_case_read(kernel, arena, error);
    if (answer->restated == NULL) return DT_FAIL_IN(error, "kernel");
    if (answer->restated->family != &dt_kernel_family)
        return DT_FAIL(error, "kernel: must be a case of that family");
    json_object_del(json, "kernel");
    return read_answer(&dt_kernel_family, json, answer, arena, error);
}

struct dt_answer dt_answer_parse(const struct dt_family *family, const char *text, size_t length,
                                 struct dt_arena *arena) {
    struct dt_error error;
    struct dt_answer answer = {0};
    json_t *json = dt_json_parse(text, length, &error);
    if (json == NULL || !read_restated(family, json, &answer, arena, &error))
        answer = error.is_past_limit
                     ? dt_unsupported("a program past the limits of an answer")
                     : dt_crashed("nonsense", dt_arena_printf(arena, "no answer: %s", error.text));
    json_decref(json);
    return answer;
}

json_t *dt_answer_write(const struct dt_family *family, const struct dt_answer *answer) {
    if (answer->restated != NULL && family != answer->restated->family) {
        json_t *json = dt_answer_write(answer->restated->family, answer);
        json_object_set_new(json, "kernel", dt_case_write(answer->restated));
        return json;
    }
    json_t *value = answer->kind == DT_ANSWER_PROGRAM
                        ? dt_record_write(&family->program_record, answer->program)
                        : dt_json_text(answer->text);
    if (answer->kind == DT_ANSWER_PROGRAM && family->usual_target) return value;
    return json_pack("{so}", keys[answer->kind], value);
}
