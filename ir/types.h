/* Types, read from their text. */
#ifndef DT_IR_TYPES_H
#define DT_IR_TYPES_H

#include "core/arena.h"
#include "core/list.h"
#include "core/type.h"
#include "ir/affine.h"

/* A scalable extent, `[4]`, is read as this many times its number. */
enum { DT_IR_VSCALE = 2 };

enum dt_ir_container {
    DT_IR_SCALAR, /* a number, a complex number or a pointer */
    DT_IR_VECTOR,
    DT_IR_TENSOR,
    DT_IR_MEMREF,
    DT_IR_ARRAY,  /* !llvm.array: shape.at[0] of `item` */
    DT_IR_STRUCT, /* !llvm.struct */
    DT_IR_OPAQUE, /* any other type of a dialect. `!a.b<2x4xf32, REST>` has a shape and an item */
    DT_IR_UNREAD, /* past our limits, as i256 and f80 are, or holding such a type */
};

enum dt_ir_scalar { DT_IR_NUMBER, DT_IR_COMPLEX, DT_IR_POINTER };
enum dt_ir_sign { DT_IR_SIGNLESS, DT_IR_SIGNED, DT_IR_UNSIGNED };

/* DT_NONE stands for a `?`, and for a stride that follows from one. */
struct dt_ir_type {
    const char *text;
    enum dt_ir_container container;
    const struct dt_ir_type *item; /* what it holds; a scalar holds itself */

    /* Of the innermost item. A complex number has its parts' type, and a pointer an integer's. */
    struct dt_type element;
    enum dt_ir_scalar scalar;
    enum dt_ir_sign sign;
    const struct dt_ir_type *pointee; /* of !tt.ptr, or NULL */

    struct dt_ints shape;
    bool is_unranked;
    uint32_t scalable;      /* bit d: extent d was written in brackets */
    struct dt_ints strides; /* of a memref, in items; row-major if it has no layout */
    int64_t offset;
    bool has_layout;
    /* A layout that strides cannot express, or NULL. The strides are then all `?`. */
    const struct dt_ir_affine_map *layout_map;
    const char *rest;      /* a memory space or an encoding, up to the closing bracket; or NULL */
    int64_t address_space; /* of a pointer, or of a memref that gives a number */

    DT_LIST(const struct dt_ir_type *) fields; /* of a struct */
    bool is_packed;
};

/* Never NULL. */
const struct dt_ir_type *dt_ir_type_read(const char *text, size_t length, struct dt_arena *arena);

/* A signless number, or a ranked vector, tensor or memref of such that is not scalable or encoded.
 */
bool dt_ir_is_plain(const struct dt_ir_type *type);

/* The bits of one innermost item: both parts of a complex number. */
static inline unsigned dt_ir_scalar_bits(const struct dt_ir_type *type) {
    return type->element.bits * (type->scalar == DT_IR_COMPLEX ? 2U : 1U);
}

static inline bool dt_ir_holds_floats(const struct dt_ir_type *type) {
    return type->scalar == DT_IR_NUMBER && dt_type_is_float(type->element);
}

/* Row-major strides for a shape, in which DT_NONE spreads outward. False if one overflows. */
bool dt_ir_row_major(const struct dt_ints *shape, struct dt_ints *strides);

#endif
