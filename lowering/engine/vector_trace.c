/* Each operation, read backwards: which element of which operand an element of its result is. */
#include "lowering/engine/vector.h"

/* One operation on the way back. */
struct step {
    const struct dt_vector_rules *rules;
    const struct dt_vector_function *function;
    const struct dt_vector_op *op;
    int32_t element; /* of its result */
};

struct element {
    int32_t value, number;
};

struct index {
    int32_t at[DT_VECTOR_MAX_RANK];
};

enum { A, B, MASK };

static struct element of_operand(const struct step *step, int32_t operand, int32_t number) {
    return (struct element){(int32_t)dt_vector_numbers(step->function, step->op->operands)[operand],
                            number};
}

static const struct dt_vector_type *type_of(const struct step *step, size_t operand) {
    return dt_vector_operand_type(step->function, step->op, operand);
}

static struct index index_in(const int32_t *shape, size_t rank, int32_t number) {
    struct index index = {{0}};
    for (size_t d = rank; d-- > 0; number /= shape[d])
        index.at[d] = number % shape[d];
    return index;
}

static struct index result_index(const struct step *step) {
    return index_in(step->op->type.shape, step->op->type.rank, step->element);
}

/* -1 if the index is outside the shape. */
static int32_t number_in(const int32_t *shape, size_t rank, const int32_t *index) {
    int32_t number = 0;
    for (size_t d = 0; d < rank; d++) {
        if (index[d] < 0 || index[d] >= shape[d]) return -1;
        number = number * shape[d] + index[d];
    }
    return number;
}

static int32_t number_in_a(const struct step *step, const int32_t *index) {
    return number_in(type_of(step, A)->shape, type_of(step, A)->rank, index);
}

/* An element of a if `number` is one, and otherwise what b has in the result's place. */
static struct element a_or_b(const struct step *step, int32_t number) {
    if (number >= 0) return of_operand(step, A, number);
    return of_operand(step, B, dt_vector_updates(step->op->kind) ? step->element : 0);
}

static int32_t before_broadcast(const struct step *step, const struct dt_vector_type *source) {
    struct index index = result_index(step);
    int32_t *aligned = &index.at[step->op->type.rank - source->rank];
    for (size_t d = 0; d < source->rank; d++)
        if (source->shape[d] == 1) aligned[d] = 0;
    return number_in(source->shape, source->rank, aligned);
}

static bool can_broadcast(const struct dt_vector_type *source,
                          const struct dt_vector_type *result) {
    if (source->rank > result->rank) return false;
    for (size_t d = 1; d <= source->rank; d++) {
        const int32_t extent = source->shape[source->rank - d];
        if (extent != 1 && extent != result->shape[result->rank - d]) return false;
    }
    return true;
}

static const struct dt_vector_op *producer_of(const struct step *step) {
    return &step->function->ops[of_operand(step, A, 0).value];
}

static struct element before_shape_cast(const struct step *step) {
    struct step earlier = *step;
    earlier.op = producer_of(step);
    if (earlier.op->kind == DT_VECTOR_BROADCAST) {
        const struct dt_vector_type *source = type_of(&earlier, A), *result = &step->op->type;
        if (can_broadcast(source, result) &&
            step->rules->cast_is_broadcast(source, &earlier.op->type, result))
            return of_operand(&earlier, A, before_broadcast(step, source));
    }
    return of_operand(step, A, step->element);
}

static int32_t before_transpose(const struct step *step) {
    if (step->rules->transpose_is_cast(step->op, producer_of(step))) return step->element;
    const struct index index = result_index(step);
    struct index source = {{0}};
    for (size_t d = 0; d < step->op->permutation.count; d++)
        source.at[step->op->permutation.at[d]] = index.at[d];
    return number_in_a(step, source.at);
}

static struct element before_shuffle(const struct step *step) {
    const int32_t row_length = dt_vector_count_from(&step->op->type, 1);
    const int64_t row =
        dt_vector_numbers(step->function, step->op->list)[step->element / row_length];
    if (row < 0) return (struct element){.value = DT_VECTOR_NO_VALUE};
    const int32_t joined = (int32_t)row * row_length + step->element % row_length;
    const int32_t a_count = dt_vector_count(type_of(step, A));
    return joined < a_count ? of_operand(step, A, joined) : of_operand(step, B, joined - a_count);
}

static struct element before_extract(const struct step *step) {
    const struct dt_vector_indices *position = &step->op->position;
    const int32_t part = number_in(type_of(step, A)->shape, position->count, position->at);
    return of_operand(step, A, part * dt_vector_count(&step->op->type) + step->element);
}

static struct element before_insert(const struct step *step) {
    const struct dt_vector_indices *position = &step->op->position;
    const int32_t part = number_in(step->op->type.shape, position->count, position->at);
    const int32_t length = dt_vector_count(type_of(step, A));
    return a_or_b(step, step->element / length == part ? step->element % length : -1);
}

static int32_t before_extract_strided(const struct step *step) {
    struct index index = result_index(step);
    for (size_t d = 0; d < step->op->offsets.count; d++)
        index.at[d] += step->op->offsets.at[d];
    return number_in_a(step, index.at);
}

static int32_t before_insert_strided(const struct step *step) {
    const size_t lead = (size_t)(step->op->type.rank - type_of(step, A)->rank);
    struct index index = result_index(step);
    for (size_t d = 0; d < step->op->offsets.count; d++) {
        index.at[d] -= step->op->offsets.at[d];
        if (d < lead && index.at[d] != 0) return -1;
    }
    return number_in_a(step, &index.at[lead]);
}

static int32_t before_extract_slice(const struct step *step) {
    const struct dt_vector_op *op = step->op;
    struct index index = index_in(op->sizes.at, op->sizes.count, step->element);
    for (size_t d = 0; d < op->sizes.count; d++)
        index.at[d] = op->offsets.at[d] + index.at[d] * op->strides.at[d];
    return number_in_a(step, index.at);
}

static int32_t before_insert_slice(const struct step *step) {
    const struct dt_vector_op *op = step->op;
    struct index index = result_index(step);
    for (size_t d = 0; d < op->sizes.count; d++)
        index.at[d] = step->rules->slice_place(index.at[d] - op->offsets.at[d], op->strides.at[d]);
    return number_in(op->sizes.at, op->sizes.count, index.at);
}

static int32_t before_pad(const struct step *step) {
    struct index index = result_index(step);
    for (size_t d = 0; d < step->op->type.rank; d++)
        index.at[d] -= step->rules->pad_start(step->op, d);
    return number_in_a(step, index.at);
}

/* 0, 1, or DT_VECTOR_UNKNOWN_MASK. */
static int32_t known_bit(const struct dt_vector_function *function, struct dt_vector_bit at) {
    if (at.value < 0) return DT_VECTOR_UNKNOWN_MASK;
    const struct dt_vector_op *op = &function->ops[at.value];
    if (op->kind == DT_VECTOR_CONSTANT_MASK || op->kind == DT_VECTOR_CREATE_MASK) {
        const struct index index = index_in(op->type.shape, op->type.rank, at.bit);
        for (size_t d = 0; d < op->type.rank; d++)
            if (index.at[d] >= op->sizes.at[d]) return 0;
        return 1;
    }
    if (op->list.count == 0) return DT_VECTOR_UNKNOWN_MASK;
    const int32_t width = op->type.element.bits;
    const int64_t bits =
        dt_vector_numbers(function, op->list)[op->list.count > 1 ? at.bit / width : 0];
    return (int32_t)((uint64_t)bits >> at.bit % width & 1);
}

/* `number` is the element of a that a transfer moves, unless its mask is off at `index`. */
static struct element if_unmasked(const struct step *step, const struct dt_vector_type *vector,
                                  const struct index *index, int32_t number) {
    if (number < 0 || step->op->operands.count <= MASK) return a_or_b(step, number);
    const struct element mask =
        of_operand(step, MASK, step->rules->mask_element(&step->op->map, vector->shape, index->at));
    const int32_t bit = known_bit(
        step->function, dt_vector_trace_back(step->rules, step->function,
                                             (struct dt_vector_bit){mask.value, mask.number}));
    if (bit == DT_VECTOR_UNKNOWN_MASK) return (struct element){.value = DT_VECTOR_UNKNOWN_MASK};
    return a_or_b(step, bit ? number : -1);
}

static struct element before_read(const struct step *step) {
    const struct dt_vector_op *op = step->op;
    const struct index index = result_index(step);
    struct dt_vector_indices source = op->indices;
    for (size_t d = 0; d < op->map.count; d++)
        if (op->map.at[d] >= 0) source.at[op->map.at[d]] += index.at[d];
    return if_unmasked(step, &op->type, &index, number_in_a(step, source.at));
}

static struct element before_write(const struct step *step) {
    const struct dt_vector_op *op = step->op;
    struct index rest = result_index(step), index = {{0}};
    for (size_t d = 0; d < op->map.count; d++) {
        const int32_t along = op->map.at[d];
        index.at[d] = rest.at[along] - op->indices.at[along];
        rest.at[along] = op->indices.at[along];
    }
    for (size_t d = 0; d < op->indices.count; d++)
        if (rest.at[d] != op->indices.at[d]) return a_or_b(step, -1);
    return if_unmasked(step, type_of(step, A), &index, number_in_a(step, index.at));
}

static struct element step_back(const struct step *step) {
    switch (step->op->kind) {
    case DT_VECTOR_BROADCAST:
    case DT_VECTOR_SPLAT: return of_operand(step, A, before_broadcast(step, type_of(step, A)));
    case DT_VECTOR_SHAPE_CAST: return before_shape_cast(step);
    case DT_VECTOR_TRANSPOSE: return of_operand(step, A, before_transpose(step));
    case DT_VECTOR_SHUFFLE: return before_shuffle(step);
    case DT_VECTOR_INTERLEAVE: return of_operand(step, step->element % 2, step->element / 2);
    case DT_VECTOR_FROM_ELEMENTS: return of_operand(step, step->element, 0);
    case DT_VECTOR_EXTRACT:
    case DT_VECTOR_TENSOR_EXTRACT: return before_extract(step);
    case DT_VECTOR_INSERT: return before_insert(step);
    case DT_VECTOR_EXTRACT_STRIDED_SLICE: return of_operand(step, A, before_extract_strided(step));
    case DT_VECTOR_INSERT_STRIDED_SLICE: return a_or_b(step, before_insert_strided(step));
    case DT_VECTOR_EXTRACT_SLICE: return of_operand(step, A, before_extract_slice(step));
    case DT_VECTOR_INSERT_SLICE: return a_or_b(step, before_insert_slice(step));
    case DT_VECTOR_PAD: return a_or_b(step, before_pad(step));
    case DT_VECTOR_TRANSFER_READ: return before_read(step);
    case DT_VECTOR_TRANSFER_WRITE: return before_write(step);
    /* The casts keep every bit in its place. */
    default: return of_operand(step, A, step->element);
    }
}

struct dt_vector_bit dt_vector_trace_back(const struct dt_vector_rules *rules,
                                          const struct dt_vector_function *function,
                                          struct dt_vector_bit from) {
    while (from.value >= 0) {
        const struct dt_vector_op *op = &function->ops[from.value];
        if (op->kind == DT_VECTOR_POISON || op->kind == DT_VECTOR_EMPTY)
            return (struct dt_vector_bit){.value = DT_VECTOR_NO_VALUE};
        if (op->operands.count == 0) break;
        const int32_t width = op->type.element.bits;
        const struct element earlier =
            step_back(&(struct step){rules, function, op, from.bit / width});
        from = (struct dt_vector_bit){earlier.value, earlier.number * width + from.bit % width};
    }
    return from;
}
