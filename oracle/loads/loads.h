/* Runs an MLIR kernel for one workgroup, and makes a tdm, gather or block program of its loads.
 * docs/mlir-answers.md is the contract with the kernel's author. */
#ifndef DT_ORACLE_LOADS_LOADS_H
#define DT_ORACLE_LOADS_LOADS_H

#include "core/answer.h"

/* For a DT_ANSWER_KERNEL in generic form: its program; a refusal if it has none of the family's
 * loads; or `unsupported`. Any other answer is left as it is. */
struct dt_answer dt_answer_as_program(const struct dt_case *any, struct dt_answer answer,
                                      struct dt_arena *arena);

#endif
