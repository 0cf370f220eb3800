/* Masks. An operation inside a vector.mask finds the mask on its thread. */
#include "oracle/interp/dialects/vector/lanes.h"

/* A vector of rank 0 has one bound. */
static void fill_box(struct dt_thread *thread, struct dt_value *mask,
                     const struct dt_ints *bounds) {
    dt_expect_shapes(thread, bounds->count == DT_MAX(mask->shape->count, 1U));
    for (struct dt_place at = dt_first_place(mask->shape); !at.is_past; dt_next_place(&at)) {
        bool is_inside = true;
        for (size_t d = 0; d < bounds->count; d++)
            is_inside &= at.index.at[d] < bounds->at[d];
        mask->at[at.number] = dt_exact(is_inside, 1);
    }
}

static void create_mask(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *mask = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < op->operands.count; i++) {
        if (dt_operand(thread, op, i)->at[0].mark != DT_POISON) continue;
        dt_fill(mask, dt_poison());
        return;
    }
    const struct dt_ints bounds = dt_indices(thread, op, 0, op->operands.count);
    fill_box(thread, mask, &bounds);
}

static void constant_mask(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *mask = dt_result(thread, op, 0, NULL);
    size_t next = 0;
    struct dt_ints bounds = dt_mixed_ints(thread, op, "mask_dim_sizes", &next);
    for (size_t d = 0; d < bounds.count; d++)
        if (mask->type->scalable >> d & 1)
            bounds.at[d] = DT_MAX(DT_MIN(bounds.at[d], INT32_MAX), 0) * DT_IR_VSCALE;
    fill_box(thread, mask, &bounds);
}

static bool heeds_mask(const struct dt_ir_op *op) {
    static const char *const names[] = {
        "vector.contract",  "vector.gather",        "vector.multi_reduction", "vector.outerproduct",
        "vector.reduction", "vector.transfer_read", "vector.transfer_write",
    };
    for (size_t i = 0; i < DT_COUNT(names); i++)
        if (dt_ir_is(op, names[i])) return true;
    return false;
}

static void run_masked(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_block *body = dt_ir_body(op);
    if (!body || !body->first) dt_not_modelled(thread, "such a region");
    const bool is_empty = body->first == body->last;
    if (!is_empty && (body->first->next != body->last || !heeds_mask(body->first)))
        dt_not_modelled(thread, "such an operation inside");
    const struct dt_value *mask = dt_operand(thread, op, 0);
    const struct dt_value *passthru = op->operands.count > 1 ? dt_operand(thread, op, 1) : NULL;
    thread->mask = mask;
    thread->passthru = passthru;
    const struct dt_ir_op *yield = dt_evaluate(thread, op, 0);
    thread->mask = thread->passthru = NULL;
    if (!yield) dt_not_modelled(thread, "such a region");
    dt_pass(thread, yield, 0, op->results.at, op->results.count);
    if (!is_empty || !passthru || op->results.count == 0) return;
    struct dt_value *result = dt_slot(thread, op->results.at);
    for (size_t i = 0; i < result->count; i++)
        if (!dt_is_on(thread, mask, i)) result->at[i] = *dt_lane(thread, passthru, (int64_t)i);
}

const struct dt_meaning dt_vector_mask_meanings[] = {
    {"vector.constant_mask", constant_mask},
    {"vector.create_mask", create_mask},
    {"vector.mask", run_masked},
    {"vector.yield", dt_yield},
    {NULL},
};
