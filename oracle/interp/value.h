/* What an SSA value holds while a function runs: a row of elements, whatever its type. */
#ifndef DT_ORACLE_INTERP_VALUE_H
#define DT_ORACLE_INTERP_VALUE_H

#include "core/floats.h"
#include "ir/attributes.h"

__extension__ typedef unsigned __int128 dt_bits __attribute__((aligned(8)));

/* A later mark wins where two meet. */
enum dt_certainty {
    DT_EXACT,
    /* Some value, but no one value: tensor.empty, memory never written. The element still has bits,
     * which are one right answer. A source's are not relied on; a program is run on them. */
    DT_UNSPECIFIED,
    DT_POISON,
};

/* One number, complex number or pointer. */
struct dt_element {
    dt_bits bits;       /* those above its width are 0. A complex number has its real part lowest */
    float slack;        /* of a float in a source: how far from this a right answer may be */
    uint8_t mark;       /* an enum dt_certainty */
    bool has_open_sign; /* in a source: a zero of either sign, or a NaN of any bits, is right */
};

/* type        elements
 * scalar      one
 * vector      all, row-major
 * tensor      all, row-major; `shape` is its own
 * array, struct   those of its members, one after another
 * memref      its descriptor, as in LLVM: two pointers, the offset, the sizes and the strides
 * opaque      one, unless the operation that makes it asks for more
 * So a cast between a type and its LLVM form only copies. Each value owns its elements. */
struct dt_value {
    const struct dt_ir_type *type; /* NULL until it is defined */
    const struct dt_ints *shape;   /* of a scalar, a vector or a tensor */
    struct dt_element *at;
    uint32_t count, capacity;
};

static inline dt_uwide dt_wrapped(dt_uwide bits, unsigned width) {
    return width < 128 ? bits & (((dt_uwide)1 << width) - 1) : bits;
}

static inline dt_wide dt_signed(dt_uwide bits, unsigned width) {
    return (dt_wide)(bits << (128 - width)) >> (128 - width);
}

static inline struct dt_element dt_exact(dt_wide number, unsigned width) {
    return (struct dt_element){dt_wrapped((dt_uwide)number, width)};
}

static inline struct dt_element dt_poison(void) {
    return (struct dt_element){.mark = DT_POISON};
}

static inline double dt_real(struct dt_element element, struct dt_type type) {
    return dt_float_value((uint64_t)element.bits, type);
}

/* The nearest of the type's numbers. */
static inline struct dt_element dt_rounded(long double number, struct dt_type type) {
    return (struct dt_element){dt_float_bits(number, type)};
}

/* How many elements a value of the type has, up to DT_MAX_NUMBER; DT_NONE if only the value knows.
 */
int64_t dt_element_count(const struct dt_ir_type *type);

/* Walks a shape in row-major order:
 *     for (struct dt_place place = dt_first_place(shape); !place.is_past; dt_next_place(&place)) */
struct dt_place {
    struct dt_ints shape, index;
    size_t number; /* how many came before it */
    bool is_past;
};

struct dt_place dt_first_place(const struct dt_ints *shape);
void dt_next_place(struct dt_place *place);

/* The row-major number of an index, or DT_NONE if it lies outside the shape. */
int64_t dt_number_in(const struct dt_ints *shape, const int64_t *index);

bool dt_same_ints(const struct dt_ints *a, const struct dt_ints *b);

/* "-3", "1.5", "poison", "(1, 2)"; an unspecified element is "unspecified". */
const char *dt_element_text(struct dt_element element, const struct dt_ir_type *type,
                            struct dt_arena *arena);

#endif
