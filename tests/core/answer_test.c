/* A program that is too large for us is no fault of its compiler's. */
#include "core/answer.h"
#include "core/descriptor.h"
#include "core/draft.h"
#include "core/families/block.h"
#include "tests/support/support.h"

#include <string.h>

/* `front`, `before` so many times, `middle`, `after` as many times, and `back`. */
struct pattern {
    const struct dt_family *family;
    const char *front, *before, *middle, *after, *back;
    size_t most;
};

static enum dt_answer_kind kind_of(const struct pattern *pattern, size_t times) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fprintf(out, "{'program':{%s", pattern->front);
    for (size_t i = 0; i < times; i++)
        fputs(pattern->before, out);
    fputs(pattern->middle, out);
    for (size_t i = 0; i < times; i++)
        fputs(pattern->after, out);
    fprintf(out, "%s}}", pattern->back);
    const char *text = test_json(dt_draft_close(&draft, test_arena()));
    return dt_answer_parse(pattern->family, text, strlen(text), test_arena()).kind;
}

#define LOAD                                                                                      \
    "{'base':0,'width':64,'height':1,'pitch':64,'element_bytes':1,'tile_width':32,'tile_height':" \
    "1}"
#define APPLY "'ops':[{'op':'affine.apply','type':'index','expr':"
#define ZERO "{'op':'arith.constant','value':0,'type':'i8'}"

static void a_program_past_a_limit_is_not_judged(void **state) {
    (void)state;
    static const struct pattern patterns[] = {
        {&dt_dma_family, "'descriptors':[", "{},", "{}", "", "]", DT_MAX_DESCRIPTORS - 1},
        {&dt_block_family, "'loads':[", LOAD ",", LOAD, "", "]", DT_BLOCK_MAX_LOADS - 1},
        {&dt_fold_family, APPLY, "['+',", "1", ",1]", "}]", DT_FOLD_MAX_AFFINE_DEPTH - 1},
        {&dt_fold_family, "'ops':[", ZERO ",", ZERO, "", "]", DT_FOLD_MAX_PROGRAM_OPS - 1},
    };
    for (size_t i = 0; i < DT_COUNT(patterns); i++) {
        assert_int_equal(kind_of(&patterns[i], patterns[i].most), DT_ANSWER_PROGRAM);
        assert_int_equal(kind_of(&patterns[i], patterns[i].most + 1), DT_ANSWER_UNSUPPORTED);
    }
}

static void a_malformed_program_is_still_nonsense(void **state) {
    (void)state;
    static const struct pattern patterns[] = {
        {&dt_dma_family, "'descriptors':", "", "7", "", ""},
        {&dt_fold_family, APPLY, "['?',", "1", ",1]", "}]"},
    };
    for (size_t i = 0; i < DT_COUNT(patterns); i++)
        assert_int_equal(kind_of(&patterns[i], 1), DT_ANSWER_CRASHED);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_program_past_a_limit_is_not_judged),
                                       cmocka_unit_test(a_malformed_program_is_still_nonsense)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
