/* Answers of the form {"mlir": TEXT}: kernels whose load operands are worked out for each thread.
 * docs/kernels.md is the contract with their authors. */
#ifndef DT_LOWERING_MLIR_KERNEL_KERNEL_H
#define DT_LOWERING_MLIR_KERNEL_KERNEL_H

#include "core/answer.h"
#include "lowering/mlir/tool.h"

/* Starts as {0}. The newest mlir-opt is looked for when the first kernel arrives. */
struct dt_kernel_reader {
    struct dt_mlir_tool tool;
    struct dt_arena arena;
};

/* Replaces each DT_ANSWER_KERNEL among `answers` by a program; by a refusal if it has none of the
 * family's loads; by `unsupported`; or by a crash if the text does not parse or verify. Fails only
 * if there is a kernel and no mlir-opt to read it. */
bool dt_kernels_read(struct dt_kernel_reader *reader, const struct dt_case *const *cases,
                     struct dt_answer *answers, size_t count, struct dt_arena *arena,
                     struct dt_error *error);

void dt_kernel_reader_close(struct dt_kernel_reader *reader);

#endif
