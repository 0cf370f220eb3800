/* Reads the text of types and attributes. Each function is false for NULL and for any other text
 * than it is meant for. */
#ifndef DT_LOWERING_MLIR_IR_VALUES_H
#define DT_LOWERING_MLIR_IR_VALUES_H

#include "core/arena.h"
#include "core/list.h"
#include "core/type.h"

enum dt_ir_container { DT_IR_SCALAR, DT_IR_VECTOR, DT_IR_TENSOR, DT_IR_MEMREF };

/* DT_NONE stands for a `?`, and for a stride that follows from one. */
struct dt_ir_type {
    enum dt_ir_container container;
    struct dt_type element;
    struct dt_ints shape;
    struct dt_ints strides; /* of a memref, in elements; row-major if it has no layout */
    int64_t offset;
    const char *space; /* the rest of a memref's text from its memory space on, or NULL */
};

/* False also for a scalable vector, an unranked type, and a layout that is an affine map. */
bool dt_ir_type(const char *text, struct dt_ir_type *type);

/* `-3 : i8`, `7`, `true`. `bits` wraps to 64 bits, and also takes a float's bits: `1.5 : f32`. */
bool dt_ir_int(const char *text, int64_t *number);
bool dt_ir_bits(const char *text, uint64_t *bits);

struct dt_ir_numbers {
    size_t count;
    int64_t *at;
};

/* `array<i64: 1, 2>`, `[1, 2]`, `[0 : i32]`, `[true]`. MLIR's mark for a dynamic entry is DT_NONE.
 */
bool dt_ir_ints(const char *text, struct dt_ir_numbers *numbers, struct dt_arena *arena);

/* `dense<...> : TYPE` as a splat, a nested list or a hex string: the bits of every element in
 * row-major order, zero-extended. Elements have at most 64 bits; floats are f16, bf16, f32, f64. */
bool dt_ir_dense(const char *text, struct dt_ir_numbers *elements, struct dt_arena *arena);

/* Whether `word` is among those in the brackets of `#arith.overflow<nsw, nuw>` or the like. */
bool dt_ir_has_word(const char *text, const char *word);

#endif
