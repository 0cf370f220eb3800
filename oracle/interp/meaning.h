/* The meaning of an operation is a row in its dialect's table. To add an operation, write one
 * function in its file under dialects/ and give it a row there. */
#ifndef DT_ORACLE_INTERP_MEANING_H
#define DT_ORACLE_INTERP_MEANING_H

#include "oracle/interp/world.h"

/* From overflowFlags, isExact, isDisjoint, nonNeg, samesign, fastmath and fastmathFlags. */
enum dt_flag {
    DT_NSW = 1 << 0,
    DT_NUW = 1 << 1,
    DT_IS_EXACT = 1 << 2,
    DT_DISJOINT = 1 << 3,
    DT_NOT_NEGATIVE = 1 << 4,
    DT_SAME_SIGN = 1 << 5,
    DT_NO_NANS = 1 << 6,
    DT_NO_INFINITIES = 1 << 7,
    DT_NO_SIGNED_ZEROS = 1 << 8,
    DT_MAY_REORDER = 1 << 9, /* reassoc, contract, arcp or afn */
};

enum dt_trait {
    /* Its function sets the marks and the slack of its results; otherwise they follow from the
     * operands', and the function is not called on poison. */
    DT_SEES_MARKS = 1 << 0,
    DT_ROUNDS = 1 << 1,      /* a float result that regrouping or fusing can change */
    DT_APPROXIMATE = 1 << 2, /* a float result that an implementation may miss by a little */
    DT_MONOTONIC = 1 << 3,   /* in each operand, so that its ends bound a result, even around 0 */
};

enum { DT_MAX_SCALAR_OPERANDS = 4, DT_MAX_SCALAR_RESULTS = 2 };

/* An element-wise operation at one place. The results start as exact zeros. */
struct dt_scalars {
    struct dt_thread *thread;
    const struct dt_ir_op *op;        /* NULL under dt_apply */
    struct dt_type type, result_type; /* the elements' of the first operand and result */
    uint32_t flags;                   /* of enum dt_flag */
    int32_t variant;                  /* the row's, or else the operation's `predicate` */
    size_t count;                     /* of the operands */
    struct dt_element in[DT_MAX_SCALAR_OPERANDS], out[DT_MAX_SCALAR_RESULTS];
};

struct dt_meaning {
    const char *name; /* NULL ends a table. One that ends in `*` serves all names that start so */
    /* A row has one of these two. `scalar` is lifted to vectors and tensors. */
    void (*run)(struct dt_thread *thread, const struct dt_ir_op *op);
    void (*scalar)(struct dt_scalars *scalars);
    /* For the builder, the types of a `scalar` row that needs no attribute but its flags and
     * predicate, as "ii>i". One letter is one type throughout: i an integer or index, n an integer,
     * x an index, b an i1, f a float, c a complex number of f, w a wider n or f than the operand, s
     * a narrower one. NULL if the builder is not to use it. */
    const char *types;
    uint32_t flags;  /* for the builder: those that it may have */
    uint32_t traits; /* of enum dt_trait */
    int32_t variant; /* tells rows apart that share a function */
    /* For one that calls dt_enter: its region has come to a terminator that calls dt_yield. */
    void (*resume)(struct dt_thread *thread, const struct dt_ir_op *op,
                   const struct dt_ir_op *terminator);
};

/* Every table, each of which is dt_NAME_meanings in dialects/. A large dialect has several. */
extern const struct dt_meaning *const dt_dialects[]; /* ends with NULL */

/* NULL if there is none. */
const struct dt_meaning *dt_meaning_named(const char *name);

/* What is worked out once for each operation. */
struct dt_plan {
    const struct dt_meaning *meaning; /* NULL for an effect, or for what is not modelled */
    uint32_t flags;
    int32_t variant;
    const struct dt_ir_type *unread; /* the type of an operand or result that we cannot hold */
};

const struct dt_plan *dt_make_plan(const struct dt_ir_op *op);

static inline const struct dt_plan *dt_plan_of(const struct dt_ir_op *op) {
    return op->plan ? op->plan : dt_make_plan(op);
}

/* Runs a `scalar` row at one place, with all that follows from marks, slack and fast math. */
void dt_run_scalars(const struct dt_meaning *meaning, struct dt_scalars *scalars);

/* The same, for an operation built on others, as a reduction is on arith.addf. A unary row ignores
 * `b`. */
struct dt_element dt_apply(struct dt_thread *thread, const struct dt_meaning *meaning,
                           struct dt_type type, struct dt_element a, struct dt_element b);
struct dt_element dt_convert(struct dt_thread *thread, const struct dt_meaning *cast,
                             struct dt_type from, struct dt_type to, struct dt_element a);

/* Runs an operation as this `scalar` row, on each element. */
void dt_run_elementwise(struct dt_thread *thread, const struct dt_ir_op *op,
                        const struct dt_meaning *meaning);

#endif
