/* Deletes a barrier from a compiled kernel, to see whether it is missed. */
#ifndef DT_TESTS_TRITON_BARRIERS_H
#define DT_TESTS_TRITON_BARRIERS_H

#include "core/families/kernel.h"
#include "oracle/oracle.h"

#include <string.h>

static inline bool test_line_has(const char *line, const char *part) {
    return memmem(line, strcspn(line, "\n"), part, strlen(part)) != NULL;
}

static inline bool test_is_barrier(const char *line) {
    return test_line_has(line, "call void @llvm.amdgcn.s.barrier()") ||
           test_line_has(line, "call void @llvm.nvvm.barrier");
}

/* The start of the next line, or of the NUL at the end. */
static inline const char *test_next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* The verdict on the answer, once this line of its LLVM IR is a comment. */
static inline struct dt_verdict test_judge_without(const struct dt_case *any,
                                                   struct dt_answer answer, const char *line,
                                                   struct dt_arena *arena) {
    struct dt_kernel_program program = *(const struct dt_kernel_program *)answer.program;
    program.llvm =
        dt_arena_printf(arena, "%.*s;%s", (int)(line - program.llvm), program.llvm, line);
    program.trace = NULL;
    answer.program = &program;
    return dt_judge(any, &answer, &(struct dt_terms){0}, arena).verdict;
}

#endif
