/* What one lane holds in one SSA value. Only what can reach a load's operands is worked out. */
#ifndef DT_LOWERING_MLIR_KERNEL_VALUE_H
#define DT_LOWERING_MLIR_KERNEL_VALUE_H

#include "ir/ir.h"

enum dt_value_kind {
    DT_VALUE_UNKNOWN,    /* harmless until a load or a branch depends on it */
    DT_VALUE_FOREIGN,    /* comes from a tensor other than the source; its loads are passed over */
    DT_VALUE_NUMBER,     /* an integer, sign-extended from its width, or an address */
    DT_VALUE_VECTOR,     /* row-major */
    DT_VALUE_VIEW,       /* a memref */
    DT_VALUE_DESCRIPTOR, /* an operation and its operands, kept for the load that uses them */
};

/* What an address points into, unless that is plain global memory. */
struct dt_memory {
    bool is_lds;   /* an allocation; otherwise the range that a buffer descriptor lets through */
    int64_t first; /* address */
    int64_t bytes;
};

struct dt_view {
    int64_t address; /* the aligned pointer */
    const struct dt_memory *memory;
    int64_t element_bits;
    int64_t offset; /* elements */
    struct dt_ints sizes, strides;
    int64_t pitch_bits; /* of the nearest view with rows that this one comes from; 0 if none */
};

struct dt_value {
    enum dt_value_kind kind;
    int64_t
        number; /* for a vector, its length; for unknown data, which block load gave it, from 1 */
    union {
        const char *cause; /* why it is unknown or foreign */
        const struct dt_memory *memory;
        const struct dt_value *items;
        const struct dt_view *view;
        const struct dt_kept_operation *descriptor;
    };
};

struct dt_kept_operation {
    const struct dt_ir_op *op;
    const struct dt_value *operands;
};

static inline struct dt_value dt_unknown_value(const char *cause) {
    return (struct dt_value){.kind = DT_VALUE_UNKNOWN, .cause = cause};
}

static inline struct dt_value dt_number_value(int64_t number) {
    return (struct dt_value){.kind = DT_VALUE_NUMBER, .number = number};
}

static inline struct dt_value dt_view_value(const struct dt_view *view) {
    return (struct dt_value){.kind = DT_VALUE_VIEW, .view = view};
}

static inline bool dt_value_is_known(const struct dt_value *value) {
    return value->kind > DT_VALUE_FOREIGN;
}

/* The low `bits` of a number, from 1 to 64, read as unsigned and as signed. */
static inline uint64_t dt_low_bits(int64_t number, unsigned bits) {
    return bits < 64 ? (uint64_t)number & ((UINT64_C(1) << bits) - 1) : (uint64_t)number;
}

static inline int64_t dt_low_bits_signed(uint64_t number, unsigned bits) {
    const unsigned spare_bits = (64 - bits) % 64;
    return (int64_t)(number << spare_bits) >> spare_bits;
}

/* a + b * c, wrapping as `index` does. */
static inline int64_t dt_add_product(int64_t a, int64_t b, int64_t c) {
    return (int64_t)((uint64_t)a + (uint64_t)b * (uint64_t)c);
}

#endif
