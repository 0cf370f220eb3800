/* Masks. Rewrites fold them through reshapes, and drop those that are all on or all off. */
#include "fuzz/generators/vector/chain.h"

enum { MAX_LISTED = 32 };

void dt_chain_add_mask(struct dt_chain *chain, const struct dt_vector_type *type) {
    const bool is_created = dt_chance(chain->choices, 1, 2);
    struct dt_vector_op *op = dt_chain_add(
        chain->vector, is_created ? DT_VECTOR_CREATE_MASK : DT_VECTOR_CONSTANT_MASK, type, NULL, 0);
    for (size_t d = 0; d < type->rank; d++) {
        if (is_created) /* it clamps its sizes */
            dt_chain_index(chain, &op->sizes, dt_chain_below(chain, type->shape[d] + 3) - 1);
        else
            op->sizes.at[op->sizes.count++] = 1 + dt_chain_offset(chain, type->shape[d] - 1);
    }
}

static void add_listed(struct dt_chain *chain, enum dt_vector_kind kind,
                       const struct dt_vector_type *type) {
    const bool is_splat = kind == DT_VECTOR_CONSTANT && dt_chance(chain->choices, 1, 4);
    dt_chain_add(chain->vector, kind, type, NULL, 0);
    for (int32_t n = 0; n < (is_splat ? 1 : dt_vector_count(type)); n++)
        dt_chain_list(chain->vector, dt_chain_below(chain, 1 << type->element.bits));
}

/* A mask that is not known leaves no result to compare, so it is rare. */
static int64_t add_plain(struct dt_chain *chain, const struct dt_vector_type *type) {
    enum { SIZED, CONSTANT, PASSED, UNKNOWN, POISON };
    const uint8_t listed = dt_vector_count(type) <= MAX_LISTED ? 32 : 0;
    const bool is_bits = type->element.bits == 1;
    const uint8_t weights[] = {[SIZED] = is_bits && type->rank > 0 ? 64 : 0,
                               [CONSTANT] = listed,
                               [PASSED] = is_bits ? listed : 0,
                               [UNKNOWN] = 1,
                               [POISON] = chain->has_poison};
    switch (dt_weighted(chain->choices, weights, DT_COUNT(weights))) {
    case SIZED: dt_chain_add_mask(chain, type); break;
    case CONSTANT: add_listed(chain, DT_VECTOR_CONSTANT, type); break;
    case PASSED: add_listed(chain, DT_VECTOR_ARGUMENT, type); break;
    case UNKNOWN: dt_chain_add(chain->vector, DT_VECTOR_ARGUMENT, type, NULL, 0); break;
    default: dt_chain_add(chain->vector, DT_VECTOR_POISON, type, NULL, 0); break;
    }
    return (int64_t)chain->vector->count - 1;
}

/* Rewrites that join two transfers ask whether they have one mask. */
static int64_t recall_mask(struct dt_chain *chain, const struct dt_vector_type *type) {
    for (size_t value = chain->vector->count; value-- > 0;) {
        const struct dt_vector_op *op = &chain->vector->ops[value];
        const bool is_known = op->kind == DT_VECTOR_CONSTANT_MASK ||
                              op->kind == DT_VECTOR_CREATE_MASK ||
                              (op->operands.count == 0 && op->list.count > 0);
        if (is_known && op->type.container == DT_IN_VECTOR && op->type.element.bits == 1 &&
            dt_vector_same_shape(&op->type, type) && dt_chance(chain->choices, 3, 4))
            return (int64_t)value;
    }
    return -1;
}

int64_t dt_chain_transfer_mask(struct dt_chain *chain, const struct dt_vector_type *type) {
    static const enum dt_vector_kind reshapes[] = {DT_VECTOR_BROADCAST, DT_VECTOR_SHAPE_CAST,
                                                   DT_VECTOR_TRANSPOSE, DT_VECTOR_BITCAST};
    const int64_t earlier = recall_mask(chain, type);
    if (earlier >= 0) return earlier;
    if (!dt_chance(chain->choices, 1, 4)) return add_plain(chain, type);
    const enum dt_vector_kind kind = DT_PICK(chain->choices, reshapes);
    struct dt_vector_type source = *type;
    struct dt_vector_indices order = {.count = type->rank};
    if (kind == DT_VECTOR_BROADCAST) {
        const size_t d = (size_t)dt_chain_below(chain, type->rank);
        source.shape[d] = 1;
        if (d == 0 && dt_chance(chain->choices, 1, 2)) dt_type_remove_extent(&source, 0);
    } else if (kind == DT_VECTOR_BITCAST) {
        const int32_t row = type->shape[type->rank - 1];
        const int32_t bits = row % 8 == 0 ? 8 : 4;
        if (chain->keeps_element || row % bits != 0) return add_plain(chain, type);
        source.element = (struct dt_type)DT_INT((uint8_t)bits);
        source.shape[type->rank - 1] /= bits;
    } else {
        dt_chain_permute(chain, order.at, type->rank);
        for (size_t d = 0; d < type->rank; d++)
            source.shape[order.at[d]] = type->shape[d];
    }
    const int64_t operand = add_plain(chain, &source);
    struct dt_vector_op *op = dt_chain_add(chain->vector, kind, type, &operand, 1);
    if (kind == DT_VECTOR_TRANSPOSE) op->permutation = order;
    return (int64_t)chain->vector->count - 1;
}
