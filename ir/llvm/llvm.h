/* The reader of LLVM IR. */
#ifndef DT_IR_LLVM_LLVM_H
#define DT_IR_LLVM_LLVM_H

#include "ir/ir.h"

/* Gives operations of the `llvm` dialect, with MLIR 22's names and attributes, at the top of the
 * module. The dt_ir_line of each is its line in the text. An instruction or a constant that is not
 * known becomes an operation with no meaning, so that only a run that reaches it is unsupported.
 * NULL if the text is not LLVM IR. */
struct dt_ir_module *dt_ir_parse_llvm(const char *text, struct dt_arena *arena,
                                      struct dt_error *error);

/* The length of an intrinsic's name without the suffixes that name types, such as `.v4f32.p3`. */
size_t dt_llvm_untyped_length(const char *name);

#endif
