/* What the tables of the `llvm` dialect share. Its branches are rows of cf.c, its calls of func.c,
 * and its intrinsics for libm's functions of math.c. */
#ifndef DT_ORACLE_INTERP_DIALECTS_LLVM_LLVM_H
#define DT_ORACLE_INTERP_DIALECTS_LLVM_LLVM_H

#include "oracle/interp/layout.h"
#include "oracle/interp/scalars.h"

/* On a GPU, a pointer to shared memory has 32 bits. */
static inline unsigned dt_llvm_pointer_bits(const struct dt_thread *thread,
                                            const struct dt_ir_type *pointer) {
    return thread->lane && pointer->address_space == 3 ? 32 : 64;
}

/* Where one lane of a pointer leads in the world's memory. Every access goes through here. */
uint64_t dt_llvm_address(struct dt_thread *thread, const struct dt_value *pointer, size_t lane);

/* Defines a value from an attribute of a constant or a global. */
void dt_llvm_set_constant(struct dt_thread *thread, struct dt_value *value,
                          const struct dt_ir_type *type, const struct dt_ir_op *holder);

/* What an llvm.atomicrmw leaves in memory. */
struct dt_element dt_llvm_updated(struct dt_thread *thread, const struct dt_ir_op *op,
                                  struct dt_type type, struct dt_element old,
                                  struct dt_element given);

#endif
