/* fold functions as MLIR text, and back. */
#ifndef DT_LOWERING_MLIR_FAMILIES_FOLD_TEXT_H
#define DT_LOWERING_MLIR_FAMILIES_FOLD_TEXT_H

#include "core/families/fold.h"
#include "ir/ir.h"

#include <stdio.h>

/* An operation's name in the LLVM dialect, or NULL. */
extern const char *const dt_mlir_fold_llvm_names[DT_FOLD_CODE_COUNT];

/* Writes a func.func, or an llvm.func with the LLVM dialect's operations. */
void dt_mlir_fold_write(const struct dt_fold_function *function, const char *symbol, bool as_llvm,
                        FILE *out);

/* What passes made of `asked`, as a program of scalars. On failure `unsupported` is the cause. */
const struct dt_fold_function *dt_mlir_fold_read_output(const struct dt_ir_op *function,
                                                        const struct dt_fold_function *asked,
                                                        struct dt_arena *arena,
                                                        const char **unsupported);

/* A user's function, if dt_mlir_fold_write would give the same operations again. */
struct dt_case *dt_mlir_fold_read_case(const struct dt_ir_op *function, struct dt_arena *arena,
                                       const char **unsupported);

#endif
