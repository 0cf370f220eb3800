/* The machine on what Triton really emits for the kernels in lds/. */
#include "tests/support/shell.h"
#include "tests/triton/barriers.h"

#include <stdlib.h>

static struct dt_target *triton(void) {
    static struct dt_target *target;
    const char *spec = dt_arena_printf(test_arena(), "triton:%s", test_triton_python());
    return target = target ? target : test_target(spec);
}

/* The arguments are drawn, unless `keys` gives them. */
static struct dt_case *case_of(const char *kernel, const char *device, const char *keys) {
    json_t *ir = json_string(test_expect(0, "cat \"$SOURCE/tests/triton/lds/%s.ttir\"", kernel));
    char *quoted = json_dumps(ir, JSON_ENCODE_ANY);
    struct dt_case *any = test_case(dt_arena_printf(
        test_arena(), "{'family':'kernel','device':'%s','ir':%s%s}", device, quoted, keys));
    free(quoted);
    json_decref(ir);
    return any;
}

static void right_kernels_agree_on_every_device(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"scan", "gfx942", ""},     {"products", "gfx950", ",'options':{'use_async_copy':true}"},
        {"columns", "gfx1250", ""}, {"products", "sm80", ""},
        {"histogram", "sm90", ""},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_verdict verdict =
            test_try(triton(), case_of(rows[i][0], rows[i][1], rows[i][2])).verdict;
        if (verdict.outcome != DT_AGREE)
            fail_msg("%s on %s: %s", rows[i][0], rows[i][1], verdict.detail);
    }
}

/* Each of these kernels needs all its barriers. */
static void a_deleted_barrier_is_a_race(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"scan", "gfx942"}, {"histogram", "gfx1250"}, {"transpose", "gfx950"}, {"sum", "sm80"}};
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = case_of(rows[i][0], rows[i][1], "");
        const struct dt_answer answer = test_lower(triton(), any);
        const struct dt_kernel_program *program = test_program(answer);
        size_t barriers = 0;
        for (const char *line = program->llvm; *line; line = test_next_line(line)) {
            if (!test_is_barrier(line)) continue;
            barriers++;
            assert_contains(test_judge_without(any, answer, line, test_arena()).detail,
                            "with no barrier between");
        }
        assert_true(barriers > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(right_kernels_agree_on_every_device),
        FRESH_TEST(a_deleted_barrier_is_a_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
