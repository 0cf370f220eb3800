/* Steps on tensors, and the transfers between tensors and vectors. */
#include "fuzz/generators/vector/chain.h"

static bool is_tensor(const struct dt_vector_type *type, size_t min_rank) {
    return type->container == DT_IN_TENSOR && type->rank >= min_rank;
}

static bool is_computed(const struct dt_vector_indices *indices, size_t entry) {
    return (indices->constant | indices->dynamic) >> entry & 1;
}

bool dt_step_splat(struct dt_chain *chain, int64_t last) {
    const struct dt_vector_type *scalar = dt_chain_type(chain, last);
    if (scalar->container != DT_IN_SCALAR) return false;
    const size_t rank = (size_t)dt_chain_below(chain, 4);
    const struct dt_vector_type type =
        dt_chain_draw_type(chain, scalar->element, DT_IN_TENSOR, rank);
    dt_chain_add(chain->vector, DT_VECTOR_SPLAT, &type, &last, 1);
    return true;
}

bool dt_step_cast(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type type = *dt_chain_type(chain, last);
    if (!is_tensor(&type, 1)) return false;
    type.dynamic = (uint8_t)dt_chain_below(chain, 1 << type.rank);
    dt_chain_add(chain->vector, DT_VECTOR_CAST, &type, &last, 1);
    return true;
}

bool dt_step_pad(struct dt_chain *chain, int64_t last) {
    const struct dt_vector_type *source = dt_chain_type(chain, last);
    if (!is_tensor(source, 1)) return false;
    const int64_t operands[] = {last, dt_chain_scalar(chain, source->element)};
    struct dt_vector_op *op = dt_chain_add(chain->vector, DT_VECTOR_PAD, source, operands, 2);
    const bool is_high_only = !dt_chance(chain->choices, 1, 2);
    for (size_t d = 0; d < source->rank; d++) {
        const int32_t most = dt_chance(chain->choices, 2, 3) ? 3 : 0;
        if (is_high_only)
            op->low.count++;
        else
            dt_chain_index(chain, &op->low, dt_chain_below(chain, most + 1));
        dt_chain_index(chain, &op->high, dt_chain_below(chain, most + 1));
        op->type.shape[d] += op->low.at[d] + op->high.at[d];
        if (is_computed(&op->low, d) || is_computed(&op->high, d))
            op->type.dynamic |= (uint8_t)(1 << d);
    }
    if (dt_chance(chain->choices, 1, 2)) op->type.dynamic = 0;
    return true;
}

/* Fills in a slice of `whole`, and returns its type, from which some sizes of 1 may be left out. */
static struct dt_vector_type draw_slice(struct dt_chain *chain, const struct dt_vector_type *whole,
                                        struct dt_vector_op *slice) {
    struct dt_vector_type part = *whole;
    const bool is_strided = dt_chance(chain->choices, 1, 4);
    const bool reduces_rank = dt_chance(chain->choices, 1, 2);
    for (size_t d = 0; d < whole->rank; d++) {
        const int32_t stride = is_strided ? 1 + dt_chain_below(chain, 3) : 1;
        const int32_t steps = dt_chain_offset(chain, (whole->shape[d] - 1) / stride);
        dt_chain_index(chain, &slice->offsets,
                       dt_chain_offset(chain, whole->shape[d] - 1 - steps * stride));
        dt_chain_index(chain, &slice->sizes, part.shape[d] = steps + 1);
        if (is_strided)
            dt_chain_index(chain, &slice->strides, stride);
        else
            slice->strides.at[slice->strides.count++] = 1;
    }
    part.dynamic = slice->sizes.constant | slice->sizes.dynamic;
    for (size_t d = whole->rank; reduces_rank && d-- > 0;)
        if (part.shape[d] == 1 && !is_computed(&slice->sizes, d) && dt_chance(chain->choices, 2, 3))
            dt_type_remove_extent(&part, d);
    return part;
}

static void add_slice(struct dt_chain *chain, enum dt_vector_kind kind,
                      const struct dt_vector_type *type, const int64_t *operands,
                      const struct dt_vector_op *slice) {
    struct dt_vector_op *op =
        dt_chain_add(chain->vector, kind, type, operands, dt_vector_forms[kind].min_operands);
    op->offsets = slice->offsets;
    op->sizes = slice->sizes;
    op->strides = slice->strides;
}

/* The slice that an earlier insert wrote into a tensor of this shape, or else any. */
static struct dt_vector_type recall_slice(struct dt_chain *chain,
                                          const struct dt_vector_type *whole,
                                          struct dt_vector_op *slice) {
    const struct dt_vector_op *earlier = dt_chain_recall(chain, DT_VECTOR_INSERT_SLICE);
    if (!earlier || !dt_vector_same_shape(&earlier->type, whole) ||
        !dt_type_equal(earlier->type.element, whole->element))
        return draw_slice(chain, whole, slice);
    *slice = *earlier;
    return *dt_chain_type(chain, chain->vector->numbers[earlier->operands.first]);
}

bool dt_step_extract_slice(struct dt_chain *chain, int64_t last) {
    if (!is_tensor(dt_chain_type(chain, last), 1)) return false;
    struct dt_vector_op slice = {0};
    const struct dt_vector_type part = recall_slice(chain, dt_chain_type(chain, last), &slice);
    add_slice(chain, DT_VECTOR_EXTRACT_SLICE, &part, &last, &slice);
    return true;
}

/* Fills in a slice whose type is `part`, and returns a tensor that holds it. */
static struct dt_vector_type draw_around(struct dt_chain *chain, const struct dt_vector_type *part,
                                         struct dt_vector_op *slice) {
    struct dt_vector_type whole = *part;
    size_t added = DT_VECTOR_MAX_RANK;
    if (part->rank == 0 || (part->rank < chain->max_rank && dt_chance(chain->choices, 1, 2))) {
        added = (size_t)dt_chain_below(chain, part->rank + 1);
        dt_type_insert_extent(&whole, added, 1);
    }
    const bool is_strided = dt_chance(chain->choices, 1, 4);
    for (size_t d = 0; d < whole.rank; d++) {
        const int32_t stride = is_strided ? 1 + dt_chain_below(chain, 2) : 1;
        const int32_t room = dt_chain_offset(chain, 2);
        if (d != added && part->dynamic >> (d - (d > added)) & 1)
            *(dt_chance(chain->choices, 1, 2) ? &slice->sizes.constant : &slice->sizes.dynamic) |=
                (uint8_t)(1 << d);
        slice->sizes.at[slice->sizes.count++] = whole.shape[d];
        slice->strides.at[slice->strides.count++] = stride;
        dt_chain_index(chain, &slice->offsets, dt_chain_offset(chain, room));
        whole.shape[d] = (whole.shape[d] - 1) * stride + 1 + room;
    }
    dt_chain_hide_extents(chain, &whole);
    return whole;
}

/* The last value is the part or the whole; or it goes back where it was taken from. */
bool dt_step_insert_slice(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type whole = *dt_chain_type(chain, last);
    if (!is_tensor(&whole, 0)) return false;
    struct dt_vector_op slice = {0};
    int64_t pair[2] = {last, last};
    const struct dt_vector_op *taken = dt_chain_recall(chain, DT_VECTOR_EXTRACT_SLICE);
    if (taken && dt_vector_same_shape(&taken->type, &whole) &&
        taken->type.dynamic == whole.dynamic && dt_type_equal(taken->type.element, whole.element)) {
        slice = *taken;
        whole = *dt_chain_type(chain, chain->vector->numbers[taken->operands.first]);
        pair[1] = dt_chain_operand(chain, &whole);
        if (dt_chance(chain->choices, 1, 2)) slice.offsets = (struct dt_vector_indices){whole.rank};
    } else if (whole.rank == 0 || dt_chance(chain->choices, 2, 3)) {
        whole = draw_around(chain, dt_chain_type(chain, last), &slice);
        if (dt_vector_count(&whole) > chain->max_elements) return false;
        pair[1] = dt_chain_operand(chain, &whole);
    } else {
        const struct dt_vector_type part = recall_slice(chain, &whole, &slice);
        pair[0] = dt_chain_operand(chain, &part);
    }
    add_slice(chain, DT_VECTOR_INSERT_SLICE, &whole, pair, &slice);
    return true;
}

/* The innermost dimensions in order, or any; a read may also repeat along some. */
static void draw_map(struct dt_chain *chain, size_t memory_rank, size_t vector_rank, bool reads,
                     struct dt_vector_indices *map) {
    int32_t order[DT_VECTOR_MAX_RANK] = {0, 1, 2, 3, 4, 5};
    if (dt_chance(chain->choices, 2, 5)) dt_chain_permute(chain, order, memory_rank);
    const bool repeats = reads && dt_chance(chain->choices, 1, 4);
    size_t left = memory_rank;
    map->count = (uint8_t)vector_rank;
    for (size_t d = vector_rank; d-- > 0;)
        map->at[d] = left == 0 || (repeats && dt_chance(chain->choices, 1, 3)) ? -1 : order[--left];
}

/* Mostly where the vector fits, if it can; only rarely does it start outside. */
static void draw_indices(struct dt_chain *chain, const struct dt_vector_type *memory,
                         const struct dt_vector_type *vector, struct dt_vector_op *transfer) {
    const bool is_at_origin = !dt_chance(chain->choices, 2, 3);
    for (int32_t along = 0; along < memory->rank; along++) {
        int32_t room = memory->shape[along] - 1;
        for (size_t d = 0; d < vector->rank; d++) {
            if (transfer->map.at[d] != along) continue;
            const int32_t way = dt_chain_below(chain, 16);
            if (way < 10) room = DT_MAX(memory->shape[along] - vector->shape[d], 0);
            if (way == 15) room += 2;
        }
        dt_chain_index(chain, &transfer->indices, is_at_origin ? 0 : dt_chain_offset(chain, room));
    }
    transfer->indices.constant = 0; /* an index of a transfer is never a literal anyway */
}

static void add_transfer(struct dt_chain *chain, struct dt_vector_op *transfer, int64_t operands[3],
                         const struct dt_vector_type *memory, const struct dt_vector_type *vector) {
    const uint32_t promises = (uint32_t)dt_chain_below(chain, 3); /* none, some or all that hold */
    transfer->in_bounds.count = vector->rank;
    for (size_t d = 0; d < vector->rank; d++) {
        const int32_t along = transfer->map.at[d];
        transfer->in_bounds.at[d] =
            along < 0 || (transfer->indices.at[along] + vector->shape[d] <= memory->shape[along] &&
                          dt_chance(chain->choices, promises, 2));
    }
    const struct dt_vector_type mask = dt_vector_mask_type(vector, &transfer->map);
    const bool is_masked = mask.rank > 0 && dt_chance(chain->choices, chain->masks, 8);
    if (is_masked) operands[2] = dt_chain_transfer_mask(chain, &mask);
    struct dt_vector_op *op = dt_chain_add(
        chain->vector, transfer->kind, transfer->kind == DT_VECTOR_TRANSFER_READ ? vector : memory,
        operands, 2U + is_masked);
    op->indices = transfer->indices;
    op->map = transfer->map;
    op->in_bounds = transfer->in_bounds;
}

/* Takes the place and the vector of an earlier write to a tensor of this shape, if there is one;
 * sometimes with the vector's dimensions in another order. */
static bool recall_write(struct dt_chain *chain, const struct dt_vector_type *memory,
                         struct dt_vector_type *vector, struct dt_vector_op *transfer) {
    const struct dt_vector_op *write = dt_chain_recall(chain, DT_VECTOR_TRANSFER_WRITE);
    if (!write || !dt_vector_same_shape(&write->type, memory)) return false;
    const struct dt_vector_type *written =
        dt_chain_type(chain, chain->vector->numbers[write->operands.first]);
    int32_t order[DT_VECTOR_MAX_RANK] = {0, 1, 2, 3, 4, 5};
    if (dt_chance(chain->choices, 1, 3)) dt_chain_permute(chain, order, written->rank);
    transfer->indices = write->indices;
    transfer->map.count = vector->rank = written->rank;
    for (size_t d = 0; d < written->rank; d++) {
        vector->shape[d] = written->shape[order[d]];
        transfer->map.at[d] = write->map.at[order[d]];
    }
    if (transfer->kind == DT_VECTOR_TRANSFER_READ && vector->rank < chain->max_rank &&
        dt_chance(chain->choices, 1, 3)) {
        const size_t place = (size_t)dt_chain_below(chain, vector->rank + 1);
        dt_type_insert_extent(vector, place, dt_chain_extent(chain));
        for (size_t d = transfer->map.count++; d > place; d--)
            transfer->map.at[d] = transfer->map.at[d - 1];
        transfer->map.at[place] = -1;
    }
    return true;
}

/* Fills in a transfer on `memory`, and returns its vector's type. */
static struct dt_vector_type draw_vector(struct dt_chain *chain,
                                         const struct dt_vector_type *memory,
                                         struct dt_vector_op *transfer) {
    const bool reads = transfer->kind == DT_VECTOR_TRANSFER_READ;
    struct dt_vector_type vector = {.element = memory->element, .container = DT_IN_VECTOR};
    if (recall_write(chain, memory, &vector, transfer)) return vector;
    vector.rank =
        dt_chance(chain->choices, 1, 2)
            ? (uint8_t)dt_chain_below(chain, DT_MIN(memory->rank + reads, chain->max_rank) + 1)
            : memory->rank;
    draw_map(chain, memory->rank, vector.rank, reads, &transfer->map);
    for (size_t d = 0; d < vector.rank; d++) {
        const int32_t along = transfer->map.at[d];
        const bool is_whole = along >= 0 && dt_chance(chain->choices, 1, 2);
        vector.shape[d] = is_whole ? memory->shape[along] : dt_chain_extent(chain);
    }
    draw_indices(chain, memory, &vector, transfer);
    return vector;
}

bool dt_step_transfer_read(struct dt_chain *chain, int64_t last) {
    const struct dt_vector_type *memory = dt_chain_type(chain, last);
    if (memory->container < DT_IN_TENSOR) return false;
    struct dt_vector_op transfer = {.kind = DT_VECTOR_TRANSFER_READ};
    const struct dt_vector_type vector = draw_vector(chain, memory, &transfer);
    int64_t operands[3] = {last, dt_chain_scalar(chain, memory->element)};
    add_transfer(chain, &transfer, operands, memory, &vector);
    return true;
}

/* Fills in a write of `vector`, and returns a tensor that is about as large. */
static struct dt_vector_type draw_tensor(struct dt_chain *chain,
                                         const struct dt_vector_type *vector,
                                         struct dt_vector_op *transfer) {
    const size_t rank = vector->rank + (size_t)dt_chance(chain->choices, 1, 3);
    struct dt_vector_type memory =
        dt_chain_draw_type(chain, vector->element, DT_IN_TENSOR, DT_MIN(rank, chain->max_rank));
    draw_map(chain, memory.rank, vector->rank, false, &transfer->map);
    for (size_t d = 0; d < vector->rank; d++) {
        static const int32_t slacks[] = {0, 0, 0, 0, 1, 2, -1};
        const int32_t extent = vector->shape[d] + DT_PICK(chain->choices, slacks);
        memory.shape[transfer->map.at[d]] = DT_MAX(extent, 1);
    }
    draw_indices(chain, &memory, vector, transfer);
    return memory;
}

/* The last value is the vector or the tensor. */
bool dt_step_transfer_write(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type memory = *dt_chain_type(chain, last), vector = memory;
    struct dt_vector_op transfer = {.kind = DT_VECTOR_TRANSFER_WRITE};
    const bool is_destination = memory.container == DT_IN_TENSOR;
    if (is_destination)
        vector = draw_vector(chain, &memory, &transfer);
    else if (vector.container == DT_IN_VECTOR)
        memory = draw_tensor(chain, &vector, &transfer);
    else
        return false;
    const struct dt_vector_type *other = is_destination ? &vector : &memory;
    if (dt_vector_count(other) > chain->max_elements) return false;
    int64_t operands[3] = {last, last};
    operands[!is_destination] = dt_chain_operand(chain, other);
    add_transfer(chain, &transfer, operands, &memory, &vector);
    return true;
}
