/* Draws the parts of a function. Each call appends operations and returns the place of a value. */
#ifndef DT_FUZZ_GENERATORS_FOLD_BUILDER_H
#define DT_FUZZ_GENERATORS_FOLD_BUILDER_H

#include "fuzz/generators/fold/edit.h"
#include "fuzz/generators/fold/passes.h"

struct dt_fold_builder {
    struct dt_choices *choices;
    const struct dt_family_scope *scope;
    struct dt_fold_case *fold;
    struct dt_fold_pipeline pipeline;
    uint64_t codes;  /* the operations that the target takes */
    uint64_t widths; /* those in play, as in a pipeline */

    /* The manner of this case. */
    struct dt_fold_type type; /* most values have it */
    unsigned unknowns_left;
    unsigned flags;         /* that most operations get, if they take them */
    unsigned constant_bits; /* most constants fit in so many; 0 for no such bound */
    bool has_constant_partners;
    bool is_signed;          /* most extensions are, and those of bounded constants */
    bool uses_index_dialect; /* wherever it can */
};

/* Draws the pipeline and the manner. */
struct dt_fold_builder dt_fold_builder_start(struct dt_choices *choices,
                                             const struct dt_family_scope *scope,
                                             struct dt_fold_case *fold);

static inline struct dt_fold_type dt_fold_type_at(const struct dt_fold_builder *builder,
                                                  uint16_t value) {
    return builder->fold->ops[value].type;
}

/* One of `codes` that the target takes; an addition if there is none. */
enum dt_fold_code dt_fold_draw_code(struct dt_fold_builder *builder, uint64_t codes);
struct dt_fold_type dt_fold_draw_type(struct dt_fold_builder *builder);

/* An integer type below `type`, where there is one. */
struct dt_fold_type dt_fold_draw_narrower(struct dt_fold_builder *builder,
                                          struct dt_fold_type type);
uint64_t dt_fold_draw_bits(struct dt_fold_builder *builder, unsigned width);

/* Gives it flags and a dialect in the case's manner. */
uint16_t dt_fold_put(struct dt_fold_builder *builder, struct dt_fold_op op);
uint16_t dt_fold_put_constant(struct dt_fold_builder *builder, struct dt_fold_type type);

/* A new argument while some are left, else an earlier value or a constant. */
uint16_t dt_fold_put_unknown(struct dt_fold_builder *builder, struct dt_fold_type type);

/* A constant, an earlier value or an unknown, to be the other operand of `code`. */
uint16_t dt_fold_put_partner(struct dt_fold_builder *builder, enum dt_fold_code code,
                             struct dt_fold_type type);
uint16_t dt_fold_put_cast(struct dt_fold_builder *builder, uint16_t value, struct dt_fold_type to);

/* An operation on two values of one type. Of two results, it returns either. */
uint16_t dt_fold_put_pair(struct dt_fold_builder *builder, enum dt_fold_code code, uint16_t left,
                          uint16_t right);

/* An operation on `value`, with whatever else it needs. Any cast stands for all casts. */
uint16_t dt_fold_put_user(struct dt_fold_builder *builder, enum dt_fold_code code, uint16_t value);

/* An affine.apply of these `index` scalars. */
enum { DT_FOLD_AFFINE_OPERANDS = 3 };
uint16_t dt_fold_put_affine(struct dt_fold_builder *builder, const uint16_t *operands);

#endif
