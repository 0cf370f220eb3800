/* What the fuzzer knows of MLIR's passes: which functions each takes and works on. */
#ifndef DT_FUZZ_GENERATORS_FOLD_PASSES_H
#define DT_FUZZ_GENERATORS_FOLD_PASSES_H

#include "core/families/fold.h"
#include "fuzz/choices.h"

/* A set of operations. */
#define DT_FOLD_CODE(name) (UINT64_C(1) << DT_FOLD_##name)
#define DT_FOLD_CODES(first, last) (2 * DT_FOLD_CODE(last) - DT_FOLD_CODE(first))

/* It runs the range analysis that other passes use too, and does little else. */
#define DT_FOLD_RANGE_PASS "int-range-optimizations"

/* A pipeline has the last of these that any of its passes has. */
enum dt_fold_method {
    DT_FOLD_REWRITES,        /* matches patterns of a few operations */
    DT_FOLD_EXPANDS,         /* replaces single operations by simpler ones */
    DT_FOLD_LOWERS_AFFINE,   /* the same, for affine.apply */
    DT_FOLD_INFERS_RANGES,   /* bounds each value, and acts on the bounds */
    DT_FOLD_NARROWS_CASTS,   /* moves operations on extended values to a narrower type */
    DT_FOLD_NARROWS_RANGES,  /* moves operations on bounded values to a narrower type */
    DT_FOLD_SPLITS_INTEGERS, /* works on integers in two halves */
    DT_FOLD_METHOD_COUNT,
};

struct dt_fold_pipeline {
    enum dt_fold_method method;
    bool is_unknown;    /* it has no pass that is known, and is taken to rewrite */
    uint64_t widths;    /* those that its options name, as bit w-1 for the width w */
    unsigned half_bits; /* of the integers that it splits, or 0 */
    uint64_t codes;     /* the operations that it takes */
};

struct dt_fold_pipeline dt_fold_pipeline_of(const char *passes, uint64_t lacks);
bool dt_fold_pipeline_takes_type(const struct dt_fold_pipeline *pipeline, struct dt_fold_type type);

/* Whether the scope and the case's own pipeline take all its operations and types. */
bool dt_fold_is_taken(const struct dt_fold_case *fold, const struct dt_family_scope *scope);

/* The length of the first pass of a pipeline, options included. */
size_t dt_fold_pass_length(const char *passes);

/* The same for hundreds of cases in a row, so that a batch needs few runs of the compiler. */
void dt_fold_draw_passes(struct dt_choices *choices, const struct dt_family_scope *scope,
                         char *passes);

/* Adds a pass to a pipeline, if there is room. */
void dt_fold_add_pass(char *passes, const char *pass, size_t length);

#endif
