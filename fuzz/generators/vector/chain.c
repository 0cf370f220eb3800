#include "fuzz/generators/vector/chain.h"

#include <string.h>

enum { MAX_LISTED_ELEMENTS = 24 };

struct dt_vector_op *dt_chain_add(struct dt_vector_case *vector, enum dt_vector_kind kind,
                                  const struct dt_vector_type *type, const int64_t *operands,
                                  size_t operand_count) {
    struct dt_vector_op *op = &vector->ops[vector->count++];
    memset(op, 0, sizeof *op);
    op->kind = kind;
    op->type = *type;
    op->operands = (struct dt_vector_span){(uint32_t)vector->number_count, (uint32_t)operand_count};
    for (size_t i = 0; i < operand_count; i++)
        vector->numbers[vector->number_count++] = operands[i];
    op->list.first = (uint32_t)vector->number_count;
    return op;
}

void dt_chain_list(struct dt_vector_case *vector, int64_t number) {
    vector->numbers[vector->number_count++] = number;
    vector->ops[vector->count - 1].list.count++;
}

void dt_chain_index(struct dt_chain *chain, struct dt_vector_indices *indices, int32_t number) {
    const uint8_t bit = (uint8_t)(1 << indices->count);
    if (dt_chance(chain->choices, chain->run_time, 8))
        *(dt_chance(chain->choices, 1, 2) ? &indices->constant : &indices->dynamic) |= bit;
    indices->at[indices->count++] = number;
}

int32_t dt_chain_extent(struct dt_chain *chain) {
    static const int32_t extents[] = {2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 8, 16};
    if (!dt_chance(chain->choices, 8 - chain->unit_extents, 8)) return 1;
    return chain->only_extent > 0 ? chain->only_extent : DT_PICK(chain->choices, extents);
}

void dt_chain_hide_extents(struct dt_chain *chain, struct dt_vector_type *type) {
    type->dynamic = 0;
    for (size_t d = 0; d < type->rank; d++)
        if (dt_chance(chain->choices, chain->run_time, 8)) type->dynamic |= (uint8_t)(1 << d);
}

struct dt_vector_type dt_chain_draw_type(struct dt_chain *chain, struct dt_type element,
                                         enum dt_vector_container container, size_t rank) {
    struct dt_vector_type type = {.element = element, .container = (uint8_t)container};
    while (type.rank < rank) {
        const int32_t extent = dt_chain_extent(chain);
        const bool fits = dt_vector_count(&type) * extent <= chain->max_elements / 2;
        dt_type_insert_extent(&type, 0, fits ? extent : 1);
    }
    if (container >= DT_IN_TENSOR) dt_chain_hide_extents(chain, &type);
    return type;
}

int32_t dt_chain_offset(struct dt_chain *chain, int32_t room) {
    const int32_t way = dt_chain_below(chain, 4);
    return way == 0 ? 0 : way == 1 ? room : dt_chain_below(chain, room + 1);
}

void dt_chain_permute(struct dt_chain *chain, int32_t *order, size_t rank) {
    for (int32_t d = 0; d < (int32_t)rank; d++) {
        const int32_t other = d - dt_chain_below(chain, d + 1);
        order[d] = other == d ? d : order[other];
        order[other] = d;
    }
}

static bool same_type(const struct dt_vector_type *a, const struct dt_vector_type *b) {
    return a->container == b->container && a->dynamic == b->dynamic &&
           dt_type_equal(a->element, b->element) && dt_vector_same_shape(a, b);
}

/* No nibble has its third bit set, so that no bitcast makes a NaN of it. */
static int64_t draw_element(struct dt_chain *chain, unsigned width) {
    if (!dt_chance(chain->choices, 7, 8)) return 0;
    const uint64_t bits = dt_draw_bits(chain->choices) & UINT64_C(0xbbbbbbbbbbbbbbbb);
    return (int64_t)dt_vector_low_bits(bits, width);
}

static void add_constant(struct dt_chain *chain, const struct dt_vector_type *type) {
    const int32_t count = dt_vector_count(type);
    const bool is_listed = count <= MAX_LISTED_ELEMENTS && dt_chance(chain->choices, 1, 2);
    dt_chain_add(chain->vector, DT_VECTOR_CONSTANT, type, NULL, 0);
    for (int32_t n = 0; n < (is_listed ? count : 1); n++)
        dt_chain_list(chain->vector, draw_element(chain, type->element.bits));
}

int64_t dt_chain_operand(struct dt_chain *chain, const struct dt_vector_type *type) {
    struct dt_vector_case *vector = chain->vector;
    for (size_t value = vector->count; value-- > 0;)
        if (same_type(&vector->ops[value].type, type) && dt_chance(chain->choices, 1, 2))
            return (int64_t)value;
    const bool is_vector = type->container == DT_IN_VECTOR;
    const bool is_tensor = type->container == DT_IN_TENSOR;
    const bool may_be_constant = type->container != DT_IN_MEMREF && !type->dynamic;
    const int32_t way = dt_chain_below(chain, 16);
    if (is_vector && type->rank > 0 && type->element.bits == 1 && way >= 6 && way < 13) {
        dt_chain_add_mask(chain, type);
    } else if (may_be_constant && dt_chance(chain->choices, chain->constants, 8)) {
        add_constant(chain, type);
    } else if (way >= 14 && (is_vector || is_tensor)) {
        const int64_t scalar = dt_chain_scalar(chain, type->element);
        dt_chain_add(vector, is_vector ? DT_VECTOR_BROADCAST : DT_VECTOR_SPLAT, type, &scalar, 1);
    } else if (way == 13 && (is_tensor || (is_vector && chain->has_poison)) &&
               /* A chain that starts with no value has little to compare, yet can crash a fold. */
               (vector->count > 0 || dt_chance(chain->choices, 1, 4))) {
        dt_chain_add(vector, is_tensor ? DT_VECTOR_EMPTY : DT_VECTOR_POISON, type, NULL, 0);
    } else {
        dt_chain_add(vector, DT_VECTOR_ARGUMENT, type, NULL, 0);
    }
    return (int64_t)vector->count - 1;
}

int64_t dt_chain_scalar(struct dt_chain *chain, struct dt_type element) {
    return dt_chain_operand(chain, &(struct dt_vector_type){.element = element});
}

const struct dt_vector_op *dt_chain_recall(struct dt_chain *chain, enum dt_vector_kind kind) {
    for (size_t value = chain->vector->count; value-- > 0;)
        if (chain->vector->ops[value].kind == kind && dt_chance(chain->choices, 1, 2))
            return &chain->vector->ops[value];
    return NULL;
}

void dt_type_insert_extent(struct dt_vector_type *type, size_t place, int32_t extent) {
    for (size_t d = type->rank++; d > place; d--)
        type->shape[d] = type->shape[d - 1];
    type->shape[place] = extent;
}

void dt_type_remove_extent(struct dt_vector_type *type, size_t place) {
    type->rank--;
    for (size_t d = place; d < type->rank; d++)
        type->shape[d] = type->shape[d + 1];
    type->dynamic = dt_without_bit(type->dynamic, place);
}
