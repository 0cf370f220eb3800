/* fold: a small function on integers, and what a folder or a pipeline of passes makes of it.
 *
 * A function is a list of operations. Each gives one value, which is known by the operation's place
 * in the list; operands come before their users. Three things that MLIR writes in other ways are
 * operations here too: an argument, the second result of an *_extended operation, and each term of
 * an affine expression.
 *
 * Every vector is a splat, so one number stands for all its lanes. A target whose vectors differ
 * from lane to lane, as after wide-integer emulation, gives a scalar operation for each lane. */
#ifndef DT_CORE_FAMILIES_FOLD_H
#define DT_CORE_FAMILIES_FOLD_H

#include "core/family.h"

enum {
    DT_FOLD_MAX_ARGUMENTS = 16,
    DT_FOLD_MAX_RESULTS = 16, /* of a case */
    DT_FOLD_MAX_LANES = 1024,
    DT_FOLD_MAX_AFFINE_TERMS = 1024, /* of one expression, written out as a tree */
    DT_FOLD_MAX_AFFINE_DEPTH = 48,
    DT_FOLD_MAX_EXPRESSION_OPS = 24,
    DT_FOLD_MAX_CASE_OPS = 256,
    DT_FOLD_MAX_PROGRAM_OPS = 16384,
};

struct dt_fold_type {
    uint8_t bits;   /* 1 to 64 */
    bool is_index;  /* then `bits` is 64 */
    uint16_t lanes; /* 0 for a scalar */
};

enum dt_fold_code {
    DT_FOLD_ARGUMENT, /* they come first, in order */
    DT_FOLD_CONSTANT,
    DT_FOLD_POISON,
    DT_FOLD_ADD,
    DT_FOLD_SUB,
    DT_FOLD_MUL,
    DT_FOLD_DIVU,
    DT_FOLD_DIVS,
    DT_FOLD_CEILDIVU,
    DT_FOLD_CEILDIVS,
    DT_FOLD_FLOORDIVS,
    DT_FOLD_REMU,
    DT_FOLD_REMS,
    DT_FOLD_SHL,
    DT_FOLD_SHRU,
    DT_FOLD_SHRS,
    DT_FOLD_AND,
    DT_FOLD_OR,
    DT_FOLD_XOR,
    DT_FOLD_MINU,
    DT_FOLD_MAXU,
    DT_FOLD_MINS,
    DT_FOLD_MAXS,
    DT_FOLD_CMP,
    DT_FOLD_SELECT,
    DT_FOLD_ADDU_EXTENDED, /* these three give their first result: the sum, or the low half */
    DT_FOLD_MULU_EXTENDED,
    DT_FOLD_MULS_EXTENDED,
    DT_FOLD_SECOND, /* the carry or high half of its operand, which is one of those three */
    DT_FOLD_TRUNC,
    DT_FOLD_EXTU,
    DT_FOLD_EXTS,
    DT_FOLD_INDEX_CASTU,
    DT_FOLD_INDEX_CASTS,
    DT_FOLD_BITCAST,
    DT_FOLD_BROADCAST, /* from a scalar */
    DT_FOLD_APPLY,     /* affine.apply; its operand is the root term of its expression */
    /* Terms have the type `index`, and only terms and APPLY use them. A term may have many users.
     */
    DT_FOLD_TERM_DIM, /* these two bring in their operand, a value, as a dimension or a symbol */
    DT_FOLD_TERM_SYMBOL,
    DT_FOLD_TERM_CONSTANT,
    DT_FOLD_TERM_ADD,
    DT_FOLD_TERM_SUB,
    DT_FOLD_TERM_MUL,      /* one side holds no dimension */
    DT_FOLD_TERM_FLOORDIV, /* in these three, the divisor holds no dimension */
    DT_FOLD_TERM_CEILDIV,
    DT_FOLD_TERM_MOD,
    DT_FOLD_CODE_COUNT,
};

enum dt_fold_flag { DT_FOLD_NSW = 1 << 0, DT_FOLD_NUW = 1 << 1, DT_FOLD_EXACT = 1 << 2 };

/* Numbered as in MLIR, in both dialects. */
enum dt_fold_predicate {
    DT_FOLD_EQ,
    DT_FOLD_NE,
    DT_FOLD_SLT,
    DT_FOLD_SLE,
    DT_FOLD_SGT,
    DT_FOLD_SGE,
    DT_FOLD_ULT,
    DT_FOLD_ULE,
    DT_FOLD_UGT,
    DT_FOLD_UGE,
    DT_FOLD_PREDICATE_COUNT,
};

/* Members that an operation does not use are 0. */
struct dt_fold_op {
    uint8_t code;             /* an enum dt_fold_code */
    bool in_index_dialect;    /* index.add rather than arith.addi; the meaning is the same */
    uint8_t flags;            /* of enum dt_fold_flag */
    uint8_t predicate;        /* an enum dt_fold_predicate */
    struct dt_fold_type type; /* of the result */
    uint16_t operands[3];
    uint64_t constant; /* the bits above the type's width are 0 */
};

/* How the types of operands and result are related. */
enum dt_fold_form {
    DT_FOLD_FORM_LEAF,
    DT_FOLD_FORM_BINARY, /* all alike; the *_extended operations too */
    DT_FOLD_FORM_COMPARE,
    DT_FOLD_FORM_SELECT,
    DT_FOLD_FORM_SECOND,
    DT_FOLD_FORM_CAST,   /* BROADCAST too */
    DT_FOLD_FORM_AFFINE, /* APPLY and the terms */
};

/* The bits of a scope's `lacks`. */
enum dt_fold_feature {
    DT_FOLD_HAS_WRAP_FLAGS = 1 << 0,  /* nsw and nuw on addi, subi, muli and shli */
    DT_FOLD_HAS_TRUNC_FLAGS = 1 << 1, /* nsw and nuw on trunci */
    DT_FOLD_HAS_EXACT = 1 << 2,
    DT_FOLD_HAS_POISON = 1 << 3, /* ub.poison */
    DT_FOLD_HAS_INDEX = 1 << 4,  /* the type, and with it the index and affine dialects */
    DT_FOLD_HAS_INDEX_DIALECT = 1 << 5,
    DT_FOLD_HAS_AFFINE = 1 << 6,
    DT_FOLD_HAS_VECTORS = 1 << 7,
    DT_FOLD_HAS_EXTENDED = 1 << 8,
    DT_FOLD_HAS_ROUNDED_DIVISION = 1 << 9, /* ceildivui, ceildivsi and floordivsi */
    DT_FOLD_HAS_MIN_MAX = 1 << 10,
    DT_FOLD_HAS_WIDE_SUB = 1 << 11, /* subi in wide-integer emulation */

    DT_FOLD_MLIR_19_LACKS = DT_FOLD_HAS_TRUNC_FLAGS | DT_FOLD_HAS_EXACT | DT_FOLD_HAS_WIDE_SUB,
    DT_FOLD_MLIR_16_LACKS = DT_FOLD_MLIR_19_LACKS | DT_FOLD_HAS_WRAP_FLAGS | DT_FOLD_HAS_POISON,
    DT_FOLD_LLVM_DIALECT_LACKS = DT_FOLD_HAS_INDEX | DT_FOLD_HAS_INDEX_DIALECT |
                                 DT_FOLD_HAS_AFFINE | DT_FOLD_HAS_EXTENDED |
                                 DT_FOLD_HAS_ROUNDED_DIVISION | DT_FOLD_HAS_MIN_MAX,
};

struct dt_fold_kind {
    const char *name;       /* "arith.addi"; for a term, its sign: "+", "floordiv" */
    const char *index_name; /* "index.add", or NULL */
    enum dt_fold_form form;
    uint8_t operand_count;
    uint8_t flags;  /* those that it may have outside the index dialect */
    uint16_t needs; /* of enum dt_fold_feature */
};

extern const struct dt_fold_kind dt_fold_kinds[DT_FOLD_CODE_COUNT];

/* Each ends with NULL. Flag n is bit n. */
extern const char *const dt_fold_flag_names[];
extern const char *const dt_fold_predicate_names[];

/* A view of a case or an expression, and also the family's program. A program takes the case's
 * arguments and gives its results, in order and of the same widths. It may take a vector as one
 * scalar, and may give a vector as a scalar for each lane, side by side. */
struct dt_fold_function {
    const struct dt_fold_op *ops;
    size_t count;
    const uint16_t *results;
    size_t result_count;
};

#define DT_FOLD_USUAL_PASSES "canonicalize"

struct dt_fold_case {
    struct dt_case head;
    char passes[DT_MAX_PIPELINE_BYTES]; /* the usual ones if left out */
    size_t count, result_count;
    uint16_t results[DT_FOLD_MAX_RESULTS];
    struct dt_fold_op ops[DT_FOLD_MAX_CASE_OPS];
};

/* A scalar with no unknown in it, for other families' cases. There is none while `count` is 0. */
struct dt_fold_expression {
    uint16_t count, result;
    struct dt_fold_op ops[DT_FOLD_MAX_EXPRESSION_OPS];
};

static inline struct dt_fold_function dt_fold_case_function(const struct dt_fold_case *fold) {
    return (struct dt_fold_function){fold->ops, fold->count, fold->results, fold->result_count};
}

static inline struct dt_fold_function
dt_fold_expression_function(const struct dt_fold_expression *expression) {
    return (struct dt_fold_function){expression->ops, expression->count, &expression->result, 1};
}

static inline struct dt_fold_type dt_fold_int(unsigned bits) {
    return (struct dt_fold_type){.bits = (uint8_t)bits};
}

static inline struct dt_fold_type dt_fold_index(void) {
    return (struct dt_fold_type){.bits = 64, .is_index = true};
}

static inline bool dt_fold_type_equal(struct dt_fold_type a, struct dt_fold_type b) {
    return a.bits == b.bits && a.is_index == b.is_index && a.lanes == b.lanes;
}

static inline bool dt_fold_is_term(const struct dt_fold_op *op) {
    return op->code >= DT_FOLD_TERM_DIM;
}

static inline bool dt_fold_is_extended(const struct dt_fold_op *op) {
    return op->code >= DT_FOLD_ADDU_EXTENDED && op->code <= DT_FOLD_MULS_EXTENDED;
}

/* "i8", "index", "vector<4xi8>". */
struct dt_fold_type_name {
    char text[24];
};
struct dt_fold_type_name dt_fold_type_name(struct dt_fold_type type);
bool dt_fold_type_parse(const char *name, size_t length, struct dt_fold_type *type);

/* The MLIR name. A constant of the index dialect is index.constant or index.bool.constant. */
const char *dt_fold_op_name(const struct dt_fold_op *op);

/* Sets `code` and `in_index_dialect` from an MLIR name; false if it is none of ours. */
bool dt_fold_op_named(const char *name, size_t length, struct dt_fold_op *op);

/* A constant as MLIR prints it: signed, but 0 or 1 for i1. */
int64_t dt_fold_printed(uint64_t bits, struct dt_fold_type type);

size_t dt_fold_argument_count(const struct dt_fold_function *function);

/* The features that a target needs to take this operation. */
uint64_t dt_fold_needs(const struct dt_fold_op *op);

/* Whether the function is well formed and well typed. Engine and oracle take no other; the JSON
 * readers and the family's `complete` have checked theirs. */
bool dt_fold_check(const struct dt_fold_function *function, struct dt_error *error);

/* An expression is written {"ops": [...]}, as the operations of a case are. */
bool dt_fold_expression_read(const json_t *json, struct dt_fold_expression *expression,
                             struct dt_arena *arena, struct dt_error *error);
json_t *dt_fold_expression_write(const struct dt_fold_expression *expression);

#endif
