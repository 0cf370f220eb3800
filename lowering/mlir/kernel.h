/* Answers of the form {"mlir": TEXT}: mlir-opt verifies each, and prints it in generic form. */
#ifndef DT_LOWERING_MLIR_KERNEL_H
#define DT_LOWERING_MLIR_KERNEL_H

#include "core/answer.h"
#include "lowering/mlir/tool.h"

/* Starts as {0}. The newest mlir-opt is looked for when the first kernel arrives. */
struct dt_kernel_reader {
    struct dt_mlir_tool tool;
    struct dt_arena arena;
};

/* Replaces the text of each DT_ANSWER_KERNEL among `answers`; the answer becomes a crash if it does
 * not parse or verify. Fails only if there is a kernel and no mlir-opt to read it. */
bool dt_kernels_read(struct dt_kernel_reader *reader, const struct dt_case *const *cases,
                     struct dt_answer *answers, size_t count, struct dt_arena *arena,
                     struct dt_error *error);

void dt_kernel_reader_close(struct dt_kernel_reader *reader);

#endif
