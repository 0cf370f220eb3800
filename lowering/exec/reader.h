/* Answers that hold MLIR in any form, and so go through mlir-opt before they are judged. */
#ifndef DT_LOWERING_EXEC_READER_H
#define DT_LOWERING_EXEC_READER_H

#include "lowering/mlir/families/function/reading.h"
#include "lowering/mlir/kernel.h"

/* Starts as {0}. The newest mlir-opt is looked for when the first such answer arrives. */
struct dt_answer_reader {
    struct dt_kernel_reader kernels;
    struct dt_function_reader functions;
};

/* Fails only if there is such an answer and no mlir-opt to read it. */
bool dt_read_answers(struct dt_answer_reader *reader, const struct dt_case *const *cases,
                     struct dt_answer *answers, size_t count, struct dt_arena *arena,
                     struct dt_error *error);

void dt_answer_reader_close(struct dt_answer_reader *reader);

#endif
