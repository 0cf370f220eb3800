/* Reads the text of attributes. */
#ifndef DT_IR_ATTRIBUTES_H
#define DT_IR_ATTRIBUTES_H

#include "core/words.h"
#include "ir/affine.h"
#include "ir/ir.h"

/* ---- From text. Each is false for NULL, and for any other text than it is meant for. ---- */

/* `-3 : i8`, `7`, `true`. */
bool dt_ir_int(const char *text, int64_t *number);

struct dt_ir_numbers {
    size_t count;
    int64_t *at;
};

/* `array<i64: 1, 2>`, `[1, 2]`, `[0 : i32]`, `[true]`, `dense<[1, 2]> : tensor<2xi64>`. MLIR's mark
 * for a dynamic entry is DT_NONE. */
bool dt_ir_ints(const char *text, struct dt_ir_numbers *numbers, struct dt_arena *arena);

/* The bits of a number, or of each element in row-major order, zero-extended. A complex number has
 * its real part in the lower half. */
struct dt_ir_constant {
    const struct dt_ir_type *type; /* as written; i64, f64 or i1 if it is left out */
    size_t count;                  /* 1 for a splat */
    dt_uwide *at;
};

/* `1.5 : f32`, `true`, `[1.0 : f32, 2.0 : f32]` as one complex number, or `dense<...> : TYPE` as a
 * splat, a nested list or a hex string. */
bool dt_ir_constant(const char *text, struct dt_ir_constant *constant, struct dt_arena *arena);

/* The same, for elements of up to 64 bits, with a splat written out. */
bool dt_ir_elements(const char *text, struct dt_ir_numbers *elements, struct dt_arena *arena);

/* The texts of the entries of `[a, b]`, `(a, b)` or `{a = 1, b}`. */
bool dt_ir_list(const char *text, struct dt_words *entries, struct dt_arena *arena);

/* The text under a name in `{a = 1, b}`, or NULL. */
const char *dt_ir_entry_named(const char *text, const char *name, struct dt_arena *arena);

/* Whether `word` is among those in the brackets of `#arith.overflow<nsw, nuw>` or the like. */
bool dt_ir_has_word(const char *text, const char *word);

/* ---- From an operation, which keeps what was read. Each is NULL if the attribute is absent or of
 * another kind. ---- */

struct dt_ir_affine_maps {
    size_t count;
    struct dt_ir_affine_map *at;
};

const struct dt_ir_numbers *dt_ir_op_ints(const struct dt_ir_op *op, const char *name);
const struct dt_ir_constant *dt_ir_op_constant(const struct dt_ir_op *op, const char *name);
const struct dt_words *dt_ir_op_list(const struct dt_ir_op *op, const char *name);
const struct dt_ir_type *dt_ir_op_type(const struct dt_ir_op *op, const char *name);
const struct dt_ir_affine_map *dt_ir_op_map(const struct dt_ir_op *op, const char *name);
const struct dt_ir_affine_maps *dt_ir_op_maps(const struct dt_ir_op *op, const char *name);
const struct dt_ir_affine_set *dt_ir_op_set(const struct dt_ir_op *op, const char *name);

/* For a kind that only one caller knows: `read` is called once. */
const void *dt_ir_op_read(const struct dt_ir_op *op, const char *name,
                          const void *(*read)(const char *text, struct dt_ir_module *module));

int64_t dt_ir_op_int(const struct dt_ir_op *op, const char *name, int64_t fallback);

/* The operands of one group of `operandSegmentSizes`; none if there is no such group. */
struct dt_ir_segment {
    size_t first, count;
};
struct dt_ir_segment dt_ir_op_segment(const struct dt_ir_op *op, size_t group);

#endif
