/* The meaning of a fold function. Case and program are both functions, so this one evaluator is the
 * reference and the machine. */
#ifndef DT_ORACLE_REFERENCE_FOLD_H
#define DT_ORACLE_REFERENCE_FOLD_H

#include "core/families/fold.h"

struct dt_fold_value {
    uint64_t bits; /* those above the width are 0, and all are 0 in poison */
    bool is_poison;
};

/* How a run went, from best to worst. */
enum dt_fold_ending {
    DT_FOLD_DEFINED,
    /* It did what the specifications leave open: remsi(MIN, -1), a poison divisor, overflow in an
     * affine expression. It went on with 0, poison and the wrapped value. */
    DT_FOLD_OPEN,
    DT_FOLD_UNDEFINED, /* it stopped there */
};

struct dt_fold_run {
    enum dt_fold_ending ending;
    size_t at; /* the first operation that ended so, unless the run is defined */
};

/* `values` has a place for each operation, and the caller has set those of the arguments. */
struct dt_fold_run dt_fold_evaluate(const struct dt_fold_function *function,
                                    struct dt_fold_value *values);

/* Sets values[at] alone, from the values before it. */
enum dt_fold_ending dt_fold_step(const struct dt_fold_op *ops, size_t at,
                                 struct dt_fold_value *values);

/* The value of an expression, read as signed. False if it is poison or its run is not defined. */
bool dt_fold_expression_value(const struct dt_fold_expression *expression, int64_t *value);

static inline uint64_t dt_fold_mask(unsigned width) {
    return UINT64_MAX >> (64 - width);
}

static inline int64_t dt_fold_signed(uint64_t bits, unsigned width) {
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* One side of a witness. */
struct dt_fold_trace {
    struct dt_fold_function function;
    struct dt_fold_run run;
    const struct dt_fold_value *values; /* one an operation; if undefined, those before run.at */
};

/* What trial->witness points to after wrong-value, new-poison or undefined. The failing assignment
 * is the values of the arguments, which come first in both traces. */
struct dt_fold_witness {
    struct dt_fold_trace expected, actual; /* the case, and the program */
    size_t expected_result, actual_result; /* the places in `results` that differ; 0 if undefined */
};

#endif
