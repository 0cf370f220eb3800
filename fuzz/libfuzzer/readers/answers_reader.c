/* An input is a case on one line, then a target's answer to it. */
#include "core/case.h"
#include "fuzz/libfuzzer/hooks.h"
#include "oracle/oracle.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    const char *text = (const char *)bytes, *end = memchr(text, '\n', count);
    if (end == NULL) return 0;
    const size_t case_bytes = (size_t)(end - text);
    struct dt_arena arena = {0};
    struct dt_error error;
    const struct dt_case *any =
        dt_case_parse(dt_arena_text(&arena, text, case_bytes), &arena, &error);
    if (any != NULL) {
        const struct dt_answer answer =
            dt_answer_parse(any->family, end, count - case_bytes, &arena);
        json_decref(dt_answer_write(any->family, &answer));
        dt_judge(any, &answer, &(struct dt_terms){0}, &arena);
    }
    dt_arena_free(&arena);
    return 0;
}
