#include "lowering/exec/reader.h"

bool dt_read_answers(struct dt_answer_reader *reader, const struct dt_case *const *cases,
                     struct dt_answer *answers, size_t count, struct dt_arena *arena,
                     struct dt_error *error) {
    struct dt_kernel_reader *kernels = &reader->kernels;
    if (!dt_kernels_read(kernels, cases, answers, count, arena, error)) return false;
    bool has_function = false;
    for (size_t i = 0; i < count; i++)
        has_function |=
            cases[i]->family == &dt_function_family && answers[i].kind == DT_ANSWER_PROGRAM;
    if (!has_function) return true;
    if (!kernels->tool.path && !dt_mlir_tool_find(0, &kernels->tool, &kernels->arena, error))
        return DT_FAIL_IN(error, "an answer is MLIR");
    reader->functions.tool = &kernels->tool;
    reader->functions.arena = &kernels->arena;
    return dt_read_function_answers(&reader->functions, cases, answers, count, arena, error);
}

void dt_answer_reader_close(struct dt_answer_reader *reader) {
    dt_kernel_reader_close(&reader->kernels);
}
