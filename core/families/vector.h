/* vector: a small function that pads, splats and reshapes with MLIR's vector and tensor operations.
 * Elements are copied bit for bit and numbered in row-major order. Value n is the result of
 * operation n, and a function returns its last value. */
#ifndef DT_CORE_FAMILIES_VECTOR_H
#define DT_CORE_FAMILIES_VECTOR_H

#include "core/family.h"

enum {
    DT_VECTOR_MAX_RANK = 6,
    DT_VECTOR_MAX_ELEMENTS = 4096, /* of one value; also the most that an index may be */
    DT_VECTOR_MAX_OPS = 16,        /* of a case */
    DT_VECTOR_MAX_NUMBERS = 192,   /* of a case: operands, constants and shuffle masks together */
    DT_VECTOR_MAX_PROGRAM_OPS = 8192,
    DT_VECTOR_MAX_ROUNDS = 64,
};

/* Bits of a scope's `lacks`. */
enum { DT_VECTOR_LACKS_POISON = 1 };

/* A memref is only ever an argument that vector.transfer_read reads. */
enum dt_vector_container { DT_IN_SCALAR, DT_IN_VECTOR, DT_IN_TENSOR, DT_IN_MEMREF };

/* A case fixes every number, even one that MLIR is told only at run time. `dynamic` and `constant`
 * say how a number is written in MLIR, and never change what a function means. */
struct dt_vector_type {
    struct dt_type element;            /* at most 64 bits */
    uint8_t container;                 /* an enum dt_vector_container */
    uint8_t rank;                      /* 0 for a scalar */
    uint8_t dynamic;                   /* bit d: extent d is written `?` */
    int32_t shape[DT_VECTOR_MAX_RANK]; /* each 1 or more */
};

struct dt_vector_indices {
    uint8_t count;
    uint8_t constant; /* bit n: entry n is an arith.constant, where a literal would do */
    uint8_t dynamic;  /* bit n: entry n is an argument of type index */
    int32_t at[DT_VECTOR_MAX_RANK];
};

/* A stretch of the function's `numbers`. */
struct dt_vector_span {
    uint32_t first, count;
};

/* Operands are called a, b and c, in order; r is the result; i is the index of an element. */
enum dt_vector_kind {
    /* An input. Arguments are numbered in the order of their operations, and a program's must have
     * the case's element types and counts. With a `list`, as for a constant, the caller always
     * passes those values: a mask that is not known until run time. */
    DT_VECTOR_ARGUMENT,
    /* `list` has the bits of each element, or one entry for them all. */
    DT_VECTOR_CONSTANT,
    /* Poison, and unspecified elements. Where a case's result has either, any value is right. */
    DT_VECTOR_POISON,
    DT_VECTOR_EMPTY,
    /* r[i] is 1 if i[d] < sizes[d] for every d, else 0. */
    DT_VECTOR_CONSTANT_MASK,
    DT_VECTOR_CREATE_MASK,
    /* Shapes align at the right; a's missing dimensions and its extents of 1 repeat. */
    DT_VECTOR_BROADCAST,
    DT_VECTOR_SPLAT, /* of a scalar */
    /* The same elements in the same order. */
    DT_VECTOR_SHAPE_CAST,
    DT_VECTOR_CAST,
    /* The same bits in the same order, lowest first; only the last extent changes. */
    DT_VECTOR_BITCAST,
    /* Dimension d of r is dimension permutation[d] of a. */
    DT_VECTOR_TRANSPOSE,
    /* r[n] is entry list[n] of a and b joined along dimension 0, or poison for -1. An operand of
     * rank 0 counts as one of shape [1]. */
    DT_VECTOR_SHUFFLE,
    /* Element 2n of r is element n of a, and element 2n + 1 is element n of b. */
    DT_VECTOR_INTERLEAVE,
    /* Element n of r is operand n, a scalar. */
    DT_VECTOR_FROM_ELEMENTS,
    /* r is a[position], where `position` indexes the leading dimensions. */
    DT_VECTOR_EXTRACT,
    DT_VECTOR_TENSOR_EXTRACT,
    /* r is b, with a in place of b[position]. */
    DT_VECTOR_INSERT,
    /* r[i] = a[offsets + i]; `offsets` may cover only the leading dimensions. */
    DT_VECTOR_EXTRACT_STRIDED_SLICE,
    /* r is b, but r[offsets + i] = a[i]; a's shape aligns at the right. */
    DT_VECTOR_INSERT_STRIDED_SLICE,
    /* r has a[offsets + i * strides] for i below `sizes`. Its shape may leave out sizes of 1. */
    DT_VECTOR_EXTRACT_SLICE,
    /* r is b, with a's elements at offsets + i * strides for i below `sizes`. */
    DT_VECTOR_INSERT_SLICE,
    /* r[i] is a[i - low] if that is inside a, else the scalar b. */
    DT_VECTOR_PAD,
    /* Dimension d of r runs along dimension map[d] of a, from `indices`, or repeats if map[d] is
     * -1. An element is the scalar b where it lies outside a, or where the optional mask c is 0.
     * The mask has r's extents in the order of a's dimensions, less those that repeat; it must not
     * depend on an input. An element that is not masked off is undefined behaviour if it lies
     * outside along a dimension d with in_bounds[d] = 1, or along one that `map` does not name. */
    DT_VECTOR_TRANSFER_READ,
    /* r is the tensor b, with the vector a written where a read would take it from. Elements that
     * are outside or masked off by c are dropped. No dimension repeats. */
    DT_VECTOR_TRANSFER_WRITE,
    /* Only in programs: any data movement in one step. The bits of all operands are joined and cut
     * into units of unit_bits[0], which divides the element width of each and of r. Unit n of r
     * is unit list[n % count], or poison for -1; so a list of one element's units is a splat. */
    DT_VECTOR_PERMUTE,
    DT_VECTOR_KIND_COUNT,
};

enum { DT_VECTOR_ATTRIBUTES = 3 };

struct dt_vector_op {
    enum dt_vector_kind kind;
    struct dt_vector_type type;           /* of the result */
    struct dt_vector_span operands, list; /* operands are the numbers of earlier values */
    union {
        struct dt_vector_indices attributes[DT_VECTOR_ATTRIBUTES];
        struct {
            struct dt_vector_indices offsets, sizes, strides;
        };
        struct {
            struct dt_vector_indices indices, map, in_bounds;
        };
        struct {
            struct dt_vector_indices low, high;
        };
        struct dt_vector_indices position, permutation, unit_bits;
    };
};

/* How an operation is written. */
struct dt_vector_form {
    const char *name;
    uint32_t min_operands, max_operands;
    const char *list;                             /* its JSON key, or NULL */
    const char *attributes[DT_VECTOR_ATTRIBUTES]; /* likewise */
    uint8_t computed;   /* bit n: entries of attribute n may be `constant` or `dynamic` */
    uint8_t containers; /* in a case: a bit for each that the result may have */
};

extern const struct dt_vector_form dt_vector_forms[DT_VECTOR_KIND_COUNT];

/* Whether the result is operand b with a part replaced. */
static inline bool dt_vector_updates(enum dt_vector_kind kind) {
    return kind == DT_VECTOR_INSERT || kind == DT_VECTOR_INSERT_STRIDED_SLICE ||
           kind == DT_VECTOR_INSERT_SLICE || kind == DT_VECTOR_TRANSFER_WRITE;
}

struct dt_vector_function {
    size_t count, number_count;
    struct dt_vector_op *ops;
    int64_t *numbers;
};

struct dt_vector_case {
    struct dt_case head;
    char passes[DT_MAX_PIPELINE_BYTES];
    size_t count, number_count;
    struct dt_vector_op ops[DT_VECTOR_MAX_OPS];
    int64_t numbers[DT_VECTOR_MAX_NUMBERS];
};

/* What a compiled function returned, for the inputs that dt_vector_input gives. */
struct dt_vector_run {
    struct dt_ints shape;
    int64_t rounds;
    DT_LIST(int64_t) elements; /* the bits of each, one round after another */
};

/* A function; or MLIR that is no such function; or else runs. Runs may differ in the passes that
 * were added to make the code executable, so a fault that only some show is not the pipeline's. */
struct dt_vector_program {
    struct dt_vector_function function;
    DT_LIST(struct dt_vector_run) runs;
    const char *mlir;         /* in generic form */
    DT_LIST(int64_t) indices; /* its arguments of type index, which follow the case's own */
};

static inline struct dt_vector_function dt_vector_function_of(const struct dt_vector_case *vector) {
    return (struct dt_vector_function){vector->count, vector->number_count,
                                       (struct dt_vector_op *)vector->ops,
                                       (int64_t *)vector->numbers};
}

static inline int64_t *dt_vector_numbers(const struct dt_vector_function *function,
                                         struct dt_vector_span span) {
    return function->numbers + span.first;
}

static inline const struct dt_vector_type *
dt_vector_operand_type(const struct dt_vector_function *function, const struct dt_vector_op *op,
                       size_t operand) {
    return &function->ops[dt_vector_numbers(function, op->operands)[operand]].type;
}

/* The product of the extents from dimension `first` on, in a type that has been checked. */
static inline int32_t dt_vector_count_from(const struct dt_vector_type *type, size_t first) {
    int32_t count = 1;
    for (size_t d = first; d < type->rank; d++)
        count *= type->shape[d];
    return count;
}

static inline int32_t dt_vector_count(const struct dt_vector_type *type) {
    return dt_vector_count_from(type, 0);
}

static inline uint64_t dt_vector_low_bits(uint64_t bits, unsigned width) {
    return width < 64 ? bits & ((UINT64_C(1) << width) - 1) : bits;
}

/* Both grow a function that started as {0}. The new operation is cleared, and moves at the next
 * call. */
struct dt_vector_op *dt_vector_append(struct dt_vector_function *function, enum dt_vector_kind kind,
                                      struct dt_arena *arena);
struct dt_vector_span dt_vector_store(struct dt_vector_function *function, const int64_t *numbers,
                                      size_t count, struct dt_arena *arena);

/* Copies a function into a case, if it fits. */
bool dt_vector_adopt(struct dt_vector_case *vector, const struct dt_vector_function *function,
                     struct dt_error *error);

/* Whether types and indices fit together, so that only a transfer can still leave its operands.
 * A case must also be valid MLIR; a program may mix containers, such as to reshape a tensor. */
bool dt_vector_check(const struct dt_vector_function *function, bool is_case,
                     struct dt_error *error);

bool dt_vector_same_shape(const struct dt_vector_type *a, const struct dt_vector_type *b);

/* The type of the mask of a transfer of `vector`, whose `map` has been checked. */
struct dt_vector_type dt_vector_mask_type(const struct dt_vector_type *vector,
                                          const struct dt_vector_indices *map);

/* As in MLIR. In a case, `?5` is a dynamic extent that is 5; `for_mlir` leaves the number out. */
struct dt_vector_type_name {
    char text[96];
};
struct dt_vector_type_name dt_vector_type_name(const struct dt_vector_type *type, bool for_mlir);

/* The inputs of a run: the bits of an element of the argument that is operation `value`. Over
 * dt_vector_rounds rounds, two elements of any width are all but sure to differ. */
uint64_t dt_vector_input(const struct dt_vector_function *function, size_t value, int32_t element,
                         int64_t round);
int64_t dt_vector_rounds(const struct dt_vector_function *function);

/* The list under a case's or a program's `ops` key. */
bool dt_vector_function_read(const json_t *json, struct dt_vector_function *function,
                             struct dt_arena *arena, struct dt_error *error);
json_t *dt_vector_function_write(const struct dt_vector_function *function);

#endif
