/* Loads and stores of vectors: plain, masked, compressed and scattered. */
#include "oracle/interp/dialects/vector/lanes.h"

enum { LOADS = 1, STORES };

static bool is_packed_in_vectors(const struct dt_ir_type *item) {
    return item->container == DT_IR_SCALAR && 8 * dt_type_bytes(item) != dt_ir_scalar_bits(item);
}

struct dt_shaped dt_vector_base(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand,
                                const struct dt_value *vector, bool stores) {
    const struct dt_value *value = dt_operand(thread, op, operand);
    if (stores && value->type->container == DT_IR_TENSOR) {
        if (op->results.count == 0) dt_not_modelled(thread, "a tensor and no result");
        value = dt_set(thread, op->results.at, value);
    }
    const struct dt_shaped base = dt_shaped_of(thread, value);
    const struct dt_ints *inner = &base.item->shape, *outer = vector->shape;
    bool fits = base.item->container <= DT_IR_VECTOR && inner->count <= outer->count &&
                dt_type_equal(base.item->element, vector->type->element);
    for (size_t d = 0; fits && d < inner->count; d++)
        fits = inner->at[d] == outer->at[outer->count - inner->count + d];
    if (!fits) dt_not_modelled(thread, "items that are no part of its vector");
    if (!base.at && is_packed_in_vectors(base.item))
        thread->world->deeds |= DT_DID_PACK_NARROW_LANES;
    return base;
}

void dt_move_item(struct dt_thread *thread, const struct dt_shaped *base,
                  const struct dt_ints *index, struct dt_element *lanes, bool stores) {
    if (base->item->container == DT_IR_SCALAR) {
        if (stores)
            dt_write(thread, base, index->at, *lanes);
        else
            *lanes = dt_read(thread, base, index->at);
        return;
    }
    const uint64_t address = dt_memref_address(thread, &base->memref, index->at);
    if (stores)
        dt_store_elements(thread, address, base->item, lanes);
    else
        dt_load_elements(thread, address, base->item, lanes);
}

static void check_alignment(struct dt_thread *thread, const struct dt_ir_op *op,
                            const struct dt_shaped *base, const struct dt_ints *index) {
    const int64_t bytes = dt_ir_op_int(op, "alignment", 1);
    if (bytes <= 1 || base->at) return;
    uint64_t items = (uint64_t)base->memref.offset;
    for (size_t d = 0; d < index->count; d++)
        items += (uint64_t)index->at[d] * (uint64_t)base->memref.strides.at[d];
    const uint64_t address = base->memref.aligned + items * (uint64_t)dt_type_bytes(base->item);
    DT_UNDEFINED_IF(address % (uint64_t)bytes != 0, thread,
                    "its address is not aligned to %" PRId64 " bytes", bytes);
}

/* The offset applies to the last dimensions. Along one that the base lacks, there is only 0. */
static struct dt_ints moved_by(struct dt_thread *thread, struct dt_ints index,
                               const struct dt_ints *offset) {
    for (size_t back = 1; back <= offset->count; back++) {
        const int64_t distance = offset->at[offset->count - back];
        if (back > index.count) {
            if (distance != 0) dt_not_modelled(thread, "a vector of higher rank than its base");
            continue;
        }
        int64_t *at = &index.at[index.count - back];
        *at = (int64_t)((uint64_t)*at + (uint64_t)distance);
    }
    return index;
}

/* ---- Lanes that lie side by side ---- */

/* `mask` may be NULL. Where it compresses, the lanes of a row that are on lie side by side. */
static void move_block(struct dt_thread *thread, const struct dt_ir_op *op, size_t base_operand,
                       const struct dt_value *vector, const struct dt_value *mask,
                       bool compresses) {
    const bool stores = dt_plan_of(op)->variant == STORES;
    const struct dt_shaped base = dt_vector_base(thread, op, base_operand, vector, stores);
    const struct dt_ints start = dt_indices(thread, op, base_operand + 1, base.shape.count);
    struct dt_ints shape = *vector->shape;
    shape.count -= base.item->shape.count;
    const int64_t item_lanes = dt_element_count(base.item);
    const int64_t row = shape.count > 0 ? shape.at[shape.count - 1] : 1;
    if (row > 1 && start.count > 0 && base.memref.strides.at[start.count - 1] != 1)
        dt_open_point(thread, "the lanes of a vector do not lie side by side in its memref");
    if (compresses && row != vector->count) dt_open_point(thread, "it compresses several rows");
    dt_spend(thread, vector->count);
    int64_t moved = 0, moved_in_row = 0;
    for (struct dt_place at = dt_first_place(&shape); !at.is_past; dt_next_place(&at)) {
        if ((int64_t)at.number % row == 0) moved_in_row = 0;
        if (!dt_is_on(thread, mask, at.number)) continue;
        if (moved++ == 0) check_alignment(thread, op, &base, &start);
        struct dt_ints offset = at.index;
        if (compresses && offset.count > 0) offset.at[offset.count - 1] = moved_in_row++;
        const struct dt_ints index = moved_by(thread, start, &offset);
        dt_move_item(thread, &base, &index, vector->at + (int64_t)at.number * item_lanes, stores);
    }
}

static void load(struct dt_thread *thread, const struct dt_ir_op *op) {
    move_block(thread, op, 0, dt_result(thread, op, 0, NULL), NULL, false);
}

static void store(struct dt_thread *thread, const struct dt_ir_op *op) {
    move_block(thread, op, 1, dt_operand(thread, op, 0), NULL, false);
}

/* The last operand is what a store writes, or what a load gives for the lanes that are off. */
static const struct dt_value *lanes_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *last = dt_operand(thread, op, op->operands.count - 1);
    if (dt_plan_of(op)->variant == STORES) return last;
    if (op->results.count == 0) dt_not_modelled(thread, "too few results");
    return dt_set(thread, op->results.at, last);
}

static const struct dt_value *mask_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    return dt_operand(thread, op, op->operands.count - 2);
}

static void move_masked(struct dt_thread *thread, const struct dt_ir_op *op) {
    move_block(thread, op, 0, lanes_of(thread, op), mask_of(thread, op), false);
}

static void move_compressed(struct dt_thread *thread, const struct dt_ir_op *op) {
    move_block(thread, op, 0, lanes_of(thread, op), mask_of(thread, op), true);
}

/* ---- Lanes that lie anywhere ---- */

/* The vectorizer gathers from a tensor with offsets that run on past the end of a row. */
static void carry_into_rows(const struct dt_ints *shape, struct dt_ints *index) {
    for (size_t d = index->count; d-- > 1 && shape->at[d] > 0;) {
        int64_t rows = index->at[d] / shape->at[d];
        index->at[d] %= shape->at[d];
        if (index->at[d] < 0) {
            index->at[d] += shape->at[d];
            rows--;
        }
        index->at[d - 1] = (int64_t)((uint64_t)index->at[d - 1] + (uint64_t)rows);
    }
}

static void check_distinct(struct dt_thread *thread, const struct dt_value *offsets,
                           const struct dt_value *mask, size_t lane) {
    dt_spend(thread, (int64_t)lane / 8);
    for (size_t i = 0; i < lane; i++)
        DT_UNDEFINED_IF(offsets->at[i].bits == offsets->at[lane].bits && dt_is_on(thread, mask, i),
                        thread, "it scatters two lanes to one place");
}

static void move_scattered(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool stores = dt_plan_of(op)->variant == STORES, is_source = thread->world->is_source;
    const struct dt_value *vector = lanes_of(thread, op), *mask = mask_of(thread, op);
    const struct dt_value *offsets = dt_operand(thread, op, op->operands.count - 3);
    const struct dt_shaped base = dt_vector_base(thread, op, 0, vector, stores);
    const struct dt_ints start = dt_indices(thread, op, 1, base.shape.count);
    dt_expect_shapes(thread, offsets->count == vector->count && base.item->shape.count == 0);
    dt_spend(thread, vector->count);
    for (size_t i = 0; i < vector->count; i++) {
        struct dt_element *lane = &vector->at[i];
        if (!dt_is_on(thread, thread->mask, i)) {
            if (thread->passthru)
                *lane = *dt_lane(thread, thread->passthru, (int64_t)i);
            else if (is_source)
                lane->mark = DT_MAX(lane->mark, (uint8_t)DT_UNSPECIFIED);
            continue;
        }
        if (!dt_is_on(thread, mask, i)) continue;
        const struct dt_ints offset = {
            1, {dt_steer(thread, offsets->at[i], offsets->type->element.bits)}};
        if (offset.at[0] < 0 && offsets->type->sign == DT_IR_UNSIGNED)
            dt_open_point(thread, "an unsigned offset has its top bit set");
        struct dt_ints index = moved_by(thread, start, &offset);
        if (is_source) {
            /* It is left open which of the two addresses is aligned. */
            check_alignment(thread, op, &base, &start);
            check_alignment(thread, op, &base, &index);
            if (stores) check_distinct(thread, offsets, mask, i);
        } else if (base.at) {
            carry_into_rows(&base.shape, &index);
        }
        dt_move_item(thread, &base, &index, lane, stores);
    }
}

/* ---- A memref seen as one of vectors ---- */

/* A vector pads its rows to a power of two and packs narrow lanes, and a memref does neither. */
static bool lie_alike(const struct dt_ir_type *scalar, const struct dt_ir_type *vector,
                      int64_t lanes) {
    if (scalar->container != DT_IR_SCALAR || vector->container != DT_IR_VECTOR) return true;
    const int64_t row = vector->shape.count > 0 ? vector->shape.at[vector->shape.count - 1] : 1;
    return !is_packed_in_vectors(scalar) &&
           (row == lanes ||
            dt_type_bytes(vector) == (dt_wide)dt_element_count(vector) * dt_type_bytes(scalar));
}

static void type_cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_memref memref = dt_memref_of(thread, dt_operand(thread, op, 0));
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const struct dt_ir_type *type = result->type;
    dt_expect_shapes(thread, type->container == DT_IR_MEMREF && memref.offset == 0);
    if (!lie_alike(memref.item, type->item, dt_ints_product(&memref.sizes)))
        dt_open_point(thread, "a memref and its vector lie differently in memory");
    memref.sizes = type->shape;
    memref.strides = type->strides;
    memref.item = type->item;
    dt_set_memref(thread, result, type, &memref);
}

const struct dt_meaning dt_vector_access_meanings[] = {
    {"vector.compressstore", move_compressed, .variant = STORES},
    {"vector.expandload", move_compressed, .variant = LOADS},
    {"vector.gather", move_scattered, .variant = LOADS},
    {"vector.load", load, .variant = LOADS},
    {"vector.maskedload", move_masked, .variant = LOADS},
    {"vector.maskedstore", move_masked, .variant = STORES},
    {"vector.scatter", move_scattered, .variant = STORES},
    {"vector.store", store, .variant = STORES},
    {"vector.type_cast", type_cast},
    {NULL},
};
