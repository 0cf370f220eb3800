/* Compiles and judges one kernel several times, and gives the CPU seconds of the judging. With no
 * rounds, it gives the verdict on the kernel without each of its barriers. */
#include "core/case.h"
#include "tests/bench/drivers/driver.h"
#include "tests/triton/barriers.h"

#include <time.h>

static void delete_barriers(const struct dt_case *any, struct dt_answer answer) {
    const struct dt_kernel_program *program = answer.program;
    struct dt_arena arena = {0};
    for (const char *line = program->llvm; *line; line = test_next_line(line)) {
        if (!test_is_barrier(line)) continue;
        dt_arena_reset(&arena);
        const enum dt_outcome outcome = test_judge_without(any, answer, line, &arena).outcome;
        printf("{\"is_reported\":%d}\n", outcome != DT_AGREE && outcome != DT_UNSUPPORTED);
    }
    dt_arena_free(&arena);
}

int main(int argument_count, char **arguments) {
    require(argument_count == 4, "usage: bench_kernel TARGET CASE ROUNDS");
    const struct dt_harness harness = harness_for(arguments[1]);
    const uint64_t rounds = number_in(arguments[3]);
    struct dt_error error;
    const struct dt_case *any = dt_case_parse(arguments[2], &harness.target->arena, &error);
    require(any != NULL, error.text);
    struct dt_arena arena = {0};
    clock_t judging = 0;
    for (uint64_t round = 0; round < DT_MAX(rounds, 1U); round++) {
        struct dt_answer answer;
        dt_arena_reset(&arena);
        require(harness.target->lower(harness.target, &any, 1, &answer, &arena, &error),
                error.text);
        const clock_t start = clock();
        const struct dt_verdict verdict = dt_judge(any, &answer, &harness.terms, &arena).verdict;
        judging += clock() - start;
        require(verdict.outcome == DT_AGREE, verdict.detail);
        if (rounds == 0) delete_barriers(any, answer);
    }
    if (rounds > 0) printf("{\"judge\":%g}\n", (double)judging / CLOCKS_PER_SEC);
    dt_arena_free(&arena);
    dt_target_close(harness.target);
    return 0;
}
