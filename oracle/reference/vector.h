/* Runs a vector function with no data: each part of an element is known by where it came from. It
 * is the reference when given a case, and the machine when given a program. */
#ifndef DT_ORACLE_REFERENCE_VECTOR_H
#define DT_ORACLE_REFERENCE_VECTOR_H

#include "core/families/vector.h"

/* A whole element, or a range of its bits where a bitcast may cut it. */
struct dt_vector_piece {
    /* The first is poison; the second has some value, as tensor.empty gives. */
    enum { DT_PIECE_UNDEFINED, DT_PIECE_UNSPECIFIED, DT_PIECE_CONSTANT, DT_PIECE_INPUT } origin;
    uint32_t argument; /* which input, counting arguments only */
    uint64_t bits;     /* a constant's; or where the piece starts in its input */
};

struct dt_vector_value {
    const struct dt_vector_type *type;
    int32_t count;
    int32_t pieces; /* of each element, lowest bits first */
    struct dt_vector_piece *at;
};

enum dt_vector_ending {
    DT_VECTOR_RETURNED,
    DT_VECTOR_LEFT_BOUNDS, /* a transfer broke its promise to stay inside */
    DT_VECTOR_UNKNOWN_MASK,
    DT_VECTOR_TOO_LARGE,
};

struct dt_vector_outcome {
    enum dt_vector_ending ending;
    size_t op;                     /* at which it ended */
    struct dt_vector_value result; /* if it returned */
};

/* The widest piece that no operation of the function cuts, and that divides `grain_bits`. Both are
 * 0 if elements stay whole. Results can be compared only if they were made with one grain. */
unsigned dt_vector_grain_bits(const struct dt_vector_function *function, unsigned grain_bits);

/* The function has passed dt_vector_check. MLIR leaves open what a bitcast makes of an element
 * that is partly poison, so a case loses all of it and a program keeps what it can. */
struct dt_vector_outcome dt_vector_evaluate(const struct dt_vector_function *function, bool is_case,
                                            unsigned grain_bits, struct dt_arena *arena);

static inline struct dt_vector_piece *dt_vector_element(const struct dt_vector_value *value,
                                                        int32_t element) {
    return value->at + (ptrdiff_t)element * value->pieces;
}

#endif
