/* vector.transfer_read and vector.transfer_write. */
#include "oracle/interp/dialects/vector/lanes.h"

enum { BROADCAST = -1 };

struct transfer {
    struct dt_shaped base;
    struct dt_ints start;
    struct dt_ints shape; /* of the vector, in items of the base */
    int64_t item_lanes;
    int64_t along[DT_MAX_RANK];   /* for each dimension of `shape`, the base's, or BROADCAST */
    bool is_walked[DT_MAX_RANK];  /* for each dimension of the base: the vector lies along it */
    bool is_checked[DT_MAX_RANK]; /* the same, and it is not stated to be in bounds */
    /* In the order of the base: 1 where the vector does not lie. A mask has this shape, less those.
     */
    struct dt_ints window;
    const struct dt_value *mask; /* its own, or NULL */
};

static void read_map(struct dt_thread *thread, const struct dt_ir_op *op,
                     struct transfer *transfer) {
    const struct dt_ir_affine_map *map = dt_needed(thread, dt_ir_op_map(op, "permutation_map"));
    const struct dt_ir_numbers *in_bounds =
        dt_ir_attribute(op, "in_bounds") ? dt_needed(thread, dt_ir_op_ints(op, "in_bounds")) : NULL;
    const size_t rank = transfer->shape.count;
    dt_expect_shapes(thread,
                     map->results.count == rank && (!in_bounds || in_bounds->count >= rank));
    transfer->window.count = transfer->start.count;
    for (size_t d = 0; d < transfer->window.count; d++)
        transfer->window.at[d] = 1;
    for (size_t v = 0; v < rank; v++) {
        const struct dt_ir_affine *result = map->results.at[v];
        transfer->along[v] = BROADCAST;
        if (result->kind == DT_IR_AFFINE_CONSTANT && result->value == 0) continue;
        if (result->kind != DT_IR_AFFINE_OPERAND || result->value >= (int64_t)transfer->start.count)
            dt_not_modelled(thread, "such a permutation map");
        transfer->along[v] = result->value;
        transfer->is_walked[result->value] = true;
        transfer->is_checked[result->value] = !in_bounds || in_bounds->at[v] == 0;
        transfer->window.at[result->value] = transfer->shape.at[v];
    }
}

static void check_mask(struct dt_thread *thread, const struct transfer *transfer,
                       const struct dt_value *mask) {
    if (!mask) return;
    struct dt_ints shape = {0};
    for (size_t d = 0; d < transfer->window.count; d++)
        if (transfer->is_walked[d]) shape.at[shape.count++] = transfer->window.at[d];
    if (shape.count == 0 ? mask->count != 1 : !dt_same_ints(&shape, mask->shape))
        dt_not_modelled(thread, "a mask in another order than its base");
}

static void check_start(struct dt_thread *thread, const struct transfer *transfer) {
    for (size_t d = 0; d < transfer->start.count; d++) {
        const int64_t start = transfer->start.at[d];
        if (start != (int32_t)start) thread->world->deeds |= DT_DID_TRANSFER_FAR;
        if (start < 0) dt_open_point(thread, "a transfer starts at a negative index");
        if (start > INT64_MAX - transfer->window.at[d])
            dt_open_point(thread, "the indices of a transfer overflow");
        if (thread->world->is_source && !transfer->is_walked[d] &&
            start >= transfer->base.shape.at[d])
            dt_stop(thread, DT_END_OUT_OF_BOUNDS, "a transfer starts outside dimension %zu", d);
    }
}

/* A read's operands are base, start, padding and mask; a write's are vector, base, start and mask.
 */
static struct transfer transfer_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                   const struct dt_value *vector, bool stores) {
    const size_t base = stores ? 1 : 0;
    struct transfer transfer = {dt_vector_base(thread, op, base, vector, stores)};
    const size_t rank = transfer.base.shape.count;
    transfer.start = dt_indices(thread, op, base + 1, rank);
    transfer.shape = *vector->shape;
    transfer.shape.count -= transfer.base.item->shape.count;
    transfer.item_lanes = dt_element_count(transfer.base.item);
    if (op->operands.count > rank + 2) transfer.mask = dt_operand(thread, op, rank + 2);
    read_map(thread, op, &transfer);
    check_mask(thread, &transfer, transfer.mask);
    check_mask(thread, &transfer, thread->mask);
    check_start(thread, &transfer);
    return transfer;
}

enum reach { REACHED, PADDED, MASKED_FROM_OUTSIDE };

/* Where in the base an item of the vector lies, if it is moved at all. */
static enum reach locate(struct dt_thread *thread, const struct transfer *transfer,
                         const struct dt_ints *place, struct dt_ints *index) {
    struct dt_ints offset = {transfer->start.count};
    for (size_t v = 0; v < place->count; v++)
        if (transfer->along[v] != BROADCAST) offset.at[transfer->along[v]] = place->at[v];
    const size_t bit = (size_t)dt_number_in(&transfer->window, offset.at);
    if (!dt_is_on(thread, thread->mask, bit)) return MASKED_FROM_OUTSIDE;
    if (!dt_is_on(thread, transfer->mask, bit)) return PADDED;
    index->count = offset.count;
    for (size_t d = 0; d < offset.count; d++) {
        const dt_wide at = (dt_wide)transfer->start.at[d] + offset.at[d];
        if (transfer->is_checked[d] && (at < 0 || at >= transfer->base.shape.at[d])) return PADDED;
        index->at[d] = (int64_t)DT_MIN(at, INT64_MAX);
    }
    return REACHED;
}

static void transfer_read(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const struct transfer transfer = transfer_of(thread, op, result, false);
    const struct dt_value *padding = dt_operand(thread, op, 1 + transfer.start.count);
    for (struct dt_place at = dt_first_place(&transfer.shape); !at.is_past; dt_next_place(&at)) {
        const int64_t first = (int64_t)at.number * transfer.item_lanes;
        struct dt_ints index;
        const enum reach reach = locate(thread, &transfer, &at.index, &index);
        if (reach == REACHED)
            dt_move_item(thread, &transfer.base, &index, result->at + first, false);
        for (int64_t i = 0; reach != REACHED && i < transfer.item_lanes; i++)
            result->at[first + i] = reach == MASKED_FROM_OUTSIDE && thread->passthru
                                        ? *dt_lane(thread, thread->passthru, first + i)
                                        : *dt_lane(thread, padding, i);
    }
}

static void transfer_write(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *vector = dt_operand(thread, op, 0);
    const struct transfer transfer = transfer_of(thread, op, vector, true);
    dt_spend(thread, vector->count);
    for (struct dt_place at = dt_first_place(&transfer.shape); !at.is_past; dt_next_place(&at)) {
        struct dt_ints index;
        if (locate(thread, &transfer, &at.index, &index) == REACHED)
            dt_move_item(thread, &transfer.base, &index,
                         vector->at + (int64_t)at.number * transfer.item_lanes, true);
    }
}

const struct dt_meaning dt_vector_transfer_meanings[] = {
    {"vector.transfer_read", transfer_read},
    {"vector.transfer_write", transfer_write},
    {NULL},
};
