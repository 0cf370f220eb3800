/* Affine maps, such as `affine_map<(d0)[s0] -> (d0 floordiv 4 + s0)>`. */
#ifndef DT_IR_AFFINE_H
#define DT_IR_AFFINE_H

#include "core/arena.h"
#include "core/list.h"

enum dt_ir_affine_kind {
    DT_IR_AFFINE_CONSTANT,
    DT_IR_AFFINE_OPERAND, /* `value` counts the dimensions, then the symbols */
    DT_IR_AFFINE_ADD,
    DT_IR_AFFINE_MUL, /* as in MLIR, a - b is a + b * -1 */
    DT_IR_AFFINE_FLOORDIV,
    DT_IR_AFFINE_CEILDIV,
    DT_IR_AFFINE_MOD,
};

struct dt_ir_affine {
    enum dt_ir_affine_kind kind;
    int64_t value;
    const struct dt_ir_affine *left, *right;
};

struct dt_ir_affine_map {
    size_t dimension_count, symbol_count;
    DT_LIST(const struct dt_ir_affine *) results;
};

/* False for NULL, for other text, and for a map of more than 1,024 terms. */
bool dt_ir_affine_map(const char *text, struct dt_ir_affine_map *map, struct dt_arena *arena);

/* `affine_set<(d0) : (d0 - 1 >= 0, d0 == 0)>`. Each result must be 0 or more, or else just 0. */
struct dt_ir_affine_set {
    struct dt_ir_affine_map sides;
    DT_LIST(bool) is_equality;
};

bool dt_ir_affine_set(const char *text, struct dt_ir_affine_set *set, struct dt_arena *arena);

/* False if a divisor is not positive or a step overflows 64 bits. */
bool dt_ir_affine_evaluate(const struct dt_ir_affine *expression, const int64_t *operands,
                           int64_t *result);

#endif
