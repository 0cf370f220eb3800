/* The function that the folder is building, what it knows of each value, and its rules. */
#ifndef DT_LOWERING_ENGINE_FOLD_FOLDER_H
#define DT_LOWERING_ENGINE_FOLD_FOLDER_H

#include "core/families/fold.h"

/* A place in the function being built. */
typedef int32_t dt_value;
enum { DT_NO_VALUE = -1 };

/* Signed, with both ends included. It says nothing of a run in which the value is poison. */
struct dt_interval {
    int64_t low, high;
};

struct dt_node {
    struct dt_fold_op op;
    struct dt_interval range;      /* a constant's number is its `low` */
    int32_t term_size, term_depth; /* of an affine term, written out as a tree */
};

struct dt_folder {
    const struct dt_fold_rules *rules;
    struct dt_arena *arena;
    DT_LIST(struct dt_node) nodes;
};

/* An unrounded result under both readings of the operands. A negative `as_unsigned` has wrapped. */
struct dt_exact {
    dt_wide as_signed;
    dt_uwide as_unsigned;
};

enum dt_narrowing { DT_STAYS_WIDE, DT_NARROWS_SIGNED, DT_NARROWS_UNSIGNED };

/* Numbers are constants read as signed. */
struct dt_fold_rules {
    /* Whether an operation this many steps from its furthest leaf is looked at. */
    bool (*within_reach)(int32_t steps);
    /* What an operation that is no cast makes of constants; false if that is no value. */
    bool (*evaluate)(const struct dt_fold_op *op, unsigned bits, int64_t left, int64_t right,
                     int64_t *number);
    int64_t (*truncate)(int64_t number, unsigned to_bits);
    int64_t (*zero_extend)(int64_t number, unsigned from_bits);
    /* Whether an index cast there and back changes nothing. */
    bool (*survives_round_trip)(unsigned bits, unsigned middle_bits);
    /* Which of the flags that two operations share still hold once their constants are merged. */
    unsigned (*merged_sum_flags)(unsigned shared, struct dt_exact constant, unsigned bits);
    unsigned (*merged_product_flags)(unsigned shared, struct dt_exact constant, unsigned bits);
    bool (*is_plus_one)(int64_t number, unsigned bits);
    dt_value (*expand_floor_division)(struct dt_folder *folder, dt_value left, dt_value right);
    /* `amount` lies below `bits`. */
    struct dt_interval (*shifted_range)(struct dt_interval value, struct dt_interval amount,
                                        unsigned bits);
    enum dt_narrowing (*narrowing)(bool is_signed, struct dt_interval operands, unsigned bits);
    /* The coefficient of q = e floordiv m in e mod m, given the one that q has in e. */
    dt_wide (*quotient_coefficient)(int64_t in_dividend, int64_t modulus);
};

static inline const struct dt_node *dt_node_of(const struct dt_folder *folder, dt_value value) {
    return &folder->nodes.at[value];
}

static inline bool dt_is_constant(const struct dt_folder *folder, dt_value value) {
    return dt_node_of(folder, value)->op.code == DT_FOLD_CONSTANT;
}

static inline int64_t dt_number_of(const struct dt_folder *folder, dt_value value) {
    return dt_node_of(folder, value)->range.low;
}

/* Adds an operation as it stands; dt_fold_emit simplifies it first. */
dt_value dt_fold_append(struct dt_folder *folder, struct dt_fold_op op);
dt_value dt_fold_emit(struct dt_folder *folder, struct dt_fold_op op);

/* `number` already lies in the type's signed range. */
dt_value dt_emit_constant(struct dt_folder *folder, struct dt_fold_type type, int64_t number);

/* These emit. */
dt_value dt_emit_binary(struct dt_folder *folder, enum dt_fold_code code, dt_value left,
                        dt_value right);
dt_value dt_emit_compare(struct dt_folder *folder, enum dt_fold_predicate predicate, dt_value left,
                         dt_value right);
dt_value dt_emit_select(struct dt_folder *folder, dt_value condition, dt_value chosen,
                        dt_value otherwise);
dt_value dt_emit_cast(struct dt_folder *folder, enum dt_fold_code code, dt_value value,
                      unsigned to_bits);

#endif
