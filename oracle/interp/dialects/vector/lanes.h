/* What the files of the vector dialect share. A lane is one element of a vector. */
#ifndef DT_ORACLE_INTERP_DIALECTS_VECTOR_LANES_H
#define DT_ORACLE_INTERP_DIALECTS_VECTOR_LANES_H

#include "oracle/interp/layout.h"

/* The verifier sees to most of what is asked this way, but a tool's output need not be valid. */
static inline void dt_expect_shapes(struct dt_thread *thread, bool do_fit) {
    if (!do_fit) dt_not_modelled(thread, "shapes that do not fit");
}

static inline struct dt_element *dt_lane(struct dt_thread *thread, const struct dt_value *vector,
                                         int64_t number) {
    dt_expect_shapes(thread, number >= 0 && number < vector->count);
    return &vector->at[number];
}

static inline struct dt_element *dt_lane_at(struct dt_thread *thread, const struct dt_value *vector,
                                            const struct dt_ints *index) {
    dt_expect_shapes(thread, index->count == vector->shape->count);
    return dt_lane(thread, vector, dt_number_in(vector->shape, index->at));
}

/* Without a mask, every lane is on. */
static inline bool dt_is_on(struct dt_thread *thread, const struct dt_value *mask, size_t number) {
    return !mask || dt_steer(thread, *dt_lane(thread, mask, (int64_t)number), 1) != 0;
}

/* The memref or tensor that a vector moves to or from. A write to a tensor goes to the result. */
struct dt_shaped dt_vector_base(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand,
                                const struct dt_value *vector, bool stores);

/* One item of the base, which is one lane or, in a memref of vectors, several. */
void dt_move_item(struct dt_thread *thread, const struct dt_shaped *base,
                  const struct dt_ints *index, struct dt_element *lanes, bool stores);

#endif
