/* D = A * B + C over a whole wave, for every vendor's matrix instructions. */
#ifndef DT_ORACLE_GPU_MATRIX_H
#define DT_ORACLE_GPU_MATRIX_H

#include "oracle/gpu/wave.h"

enum { DT_MAX_MATRIX_SIDE = 32, DT_MAX_MATRIX_DEPTH = 128 };

/* How an instruction reads the elements of a matrix. */
struct dt_matrix_format {
    struct dt_type type;
    bool is_unsigned;
    bool is_shortened; /* an f32 of which only ten bits of the fraction count: tf32, xf32 */
};

/* A has a line for each row of D, and B one for each column. */
struct dt_factor {
    struct dt_matrix_format format;
    double at[DT_MAX_MATRIX_SIDE][DT_MAX_MATRIX_DEPTH];
    uint8_t marks[DT_MAX_MATRIX_SIDE]; /* the latest in each line */
};

struct dt_product {
    struct dt_factor a, b;
    size_t depth;
    struct dt_type result;
    bool saturates;
};

/* From a name such as `f16`, `bf16`, `s8` or `e4m3`, which ends at a dot. False if it is none. */
bool dt_matrix_format_named(const char *name, struct dt_matrix_format *format);

/* Sets the elements that `bits` of a register hold, lowest first, from place `k` of a line on. */
void dt_factor_set(struct dt_factor *factor, size_t line, size_t k, struct dt_element packed,
                   unsigned bits);

/* The sum is taken in doubles and rounded once, which no device promises. */
struct dt_element dt_product_at(const struct dt_product *product, size_t row, size_t column,
                                struct dt_element addend);

#endif
