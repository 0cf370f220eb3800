/* Steps on vectors. Each draws among the kinds of shape that rewrites tell apart. */
#include "fuzz/generators/vector/chain.h"

static bool is_vector(const struct dt_vector_type *type, size_t min_rank) {
    return type->container == DT_IN_VECTOR && type->rank >= min_rank;
}

static void add_leading_extents(struct dt_chain *chain, struct dt_vector_type *type,
                                int32_t count) {
    type->container = DT_IN_VECTOR;
    for (; count > 0 && type->rank < chain->max_rank; count--)
        dt_type_insert_extent(type, 0, dt_chain_extent(chain));
}

static bool is_small(const struct dt_chain *chain, const struct dt_vector_type *type) {
    return dt_vector_count(type) <= chain->max_elements;
}

bool dt_step_broadcast(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type type = *dt_chain_type(chain, last);
    if (type.container > DT_IN_VECTOR) return false;
    const int32_t way = dt_chain_below(chain, 3); /* new dimensions, stretched ones, or both */
    for (size_t d = 0; way > 0 && d < type.rank; d++)
        for (int tries = 0; tries < 2 && type.shape[d] == 1; tries++)
            type.shape[d] = dt_chain_extent(chain);
    add_leading_extents(chain, &type, way == 1 ? 0 : 1 + dt_chain_below(chain, 3) / 2);
    dt_chain_add(chain->vector, DT_VECTOR_BROADCAST, &type, &last, 1);
    return true;
}

static void drop_unit_extents(struct dt_chain *chain, struct dt_vector_type *type) {
    for (size_t d = type->rank; d-- > 0;)
        if (type->shape[d] == 1 && dt_chance(chain->choices, 2, 3)) dt_type_remove_extent(type, d);
}

static void add_unit_extents(struct dt_chain *chain, struct dt_vector_type *type) {
    for (int32_t count = 1 + dt_chain_below(chain, 2); count > 0; count--)
        if (type->rank < chain->max_rank)
            dt_type_insert_extent(type, (size_t)dt_chain_offset(chain, type->rank), 1);
}

static void merge_extents(struct dt_chain *chain, struct dt_vector_type *type) {
    while (type->rank > 1) {
        const size_t d = (size_t)dt_chain_below(chain, type->rank - 1);
        type->shape[d] *= type->shape[d + 1];
        dt_type_remove_extent(type, d + 1);
        if (dt_chance(chain->choices, 1, 2)) return;
    }
}

static void split_extent(struct dt_chain *chain, struct dt_vector_type *type) {
    if (type->rank == 0 || type->rank >= chain->max_rank) return;
    const size_t d = (size_t)dt_chain_below(chain, type->rank);
    int32_t factor = 2 + dt_chain_below(chain, 3);
    while (type->shape[d] % factor != 0)
        factor--;
    type->shape[d] /= factor;
    dt_type_insert_extent(type, d + (size_t)dt_chain_below(chain, 2), factor);
}

static void reorder_extents(struct dt_chain *chain, struct dt_vector_type *type, int32_t *order) {
    const struct dt_vector_type before = *type;
    dt_chain_permute(chain, order, type->rank);
    for (size_t d = 0; d < type->rank; d++)
        type->shape[d] = before.shape[order[d]];
}

/* A rewrite that looks through an operation compares that one's operand with the final result. So
 * the result gets the shape of an earlier value, with any elements left over at one end. */
static void take_earlier_shape(struct dt_chain *chain, struct dt_vector_type *type) {
    const int32_t count = dt_vector_count(type), last = (int32_t)chain->vector->count - 1;
    const struct dt_vector_type *earlier =
        dt_chain_type(chain, DT_MAX(last - 1 - dt_chain_below(chain, 3) / 2, 0));
    const int32_t rest = count / dt_vector_count(earlier);
    if (!is_vector(earlier, 0) || !dt_type_equal(earlier->element, type->element) ||
        rest * dt_vector_count(earlier) != count || (rest > 1 && earlier->rank >= chain->max_rank))
        return;
    *type = *earlier;
    if (rest > 1)
        dt_type_insert_extent(type, dt_chance(chain->choices, 1, 3) ? type->rank : 0, rest);
}

bool dt_step_shape_cast(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type type = *dt_chain_type(chain, last);
    if (!is_vector(&type, 0)) return false;
    for (int32_t edits = 1 + dt_chain_below(chain, 2); edits > 0; edits--) {
        int32_t order[DT_VECTOR_MAX_RANK];
        switch (dt_chain_below(chain, 7)) {
        case 0: add_unit_extents(chain, &type); break;
        case 1: drop_unit_extents(chain, &type); break;
        case 2: merge_extents(chain, &type); break;
        case 3: split_extent(chain, &type); break;
        case 4: reorder_extents(chain, &type, order); break;
        default: take_earlier_shape(chain, &type);
        }
    }
    if (dt_vector_same_shape(&type, dt_chain_type(chain, last))) add_unit_extents(chain, &type);
    dt_chain_add(chain->vector, DT_VECTOR_SHAPE_CAST, &type, &last, 1);
    return true;
}

bool dt_step_transpose(struct dt_chain *chain, int64_t last) {
    const struct dt_vector_type *type = dt_chain_type(chain, last);
    if (!is_vector(type, 1) || (type->rank == 1 && !dt_chance(chain->choices, 1, 8))) return false;
    struct dt_vector_op *op = dt_chain_add(chain->vector, DT_VECTOR_TRANSPOSE, type, &last, 1);
    op->permutation.count = type->rank;
    reorder_extents(chain, &op->type, op->permutation.at);
    return true;
}

bool dt_step_bitcast(struct dt_chain *chain, int64_t last) {
    static const struct dt_type elements[] = {DT_INT(8),    DT_INT(1),    DT_INT(4),  DT_INT(16),
                                              DT_FLOAT(16), DT_FLOAT(32), DT_INT(32), DT_INT(64)};
    struct dt_vector_type type = *dt_chain_type(chain, last);
    if (!is_vector(&type, 0) || chain->keeps_element) return false;
    const int32_t row_bits = type.element.bits * (type.rank > 0 ? type.shape[type.rank - 1] : 1);
    const bool may_be_nan = type.element.bits == 1;
    type.element = DT_PICK(chain->choices, elements);
    if (row_bits % type.element.bits != 0 || (type.rank == 0 && row_bits != type.element.bits) ||
        (may_be_nan && dt_type_is_float(type.element)))
        return false;
    if (type.rank > 0) type.shape[type.rank - 1] = row_bits / type.element.bits;
    dt_chain_add(chain->vector, DT_VECTOR_BITCAST, &type, &last, 1);
    return true;
}

/* The last value and another operand, in either order. */
static void draw_pair(struct dt_chain *chain, int64_t last, const struct dt_vector_type *other,
                      int64_t pair[2]) {
    const int32_t side = dt_chain_below(chain, 2);
    pair[side] = last;
    pair[1 - side] = dt_chain_operand(chain, other);
}

static int32_t count_rows(const struct dt_vector_type *type) {
    return type->rank > 0 ? type->shape[0] : 1;
}

bool dt_step_shuffle(struct dt_chain *chain, int64_t last) {
    enum { ANY, RUN, SAME, ALTERNATING, REVERSED, PATTERNS, MAX_ROWS = 16 };
    struct dt_vector_type type = *dt_chain_type(chain, last);
    if (!is_vector(&type, 0)) return false;
    if (type.rank > 0 && dt_chance(chain->choices, 1, 3)) type.shape[0] = dt_chain_extent(chain);
    if (!is_small(chain, &type)) return false;
    int64_t pair[2];
    draw_pair(chain, last, &type, pair);
    const int32_t left = count_rows(dt_chain_type(chain, pair[0]));
    const int32_t both = left + count_rows(dt_chain_type(chain, pair[1]));
    const int32_t lengths[] = {left, both - left, both, dt_chain_extent(chain)};
    const int32_t length = DT_PICK(chain->choices, lengths);
    const int32_t starts[] = {0, left, dt_chain_below(chain, both)};
    const int32_t start = DT_PICK(chain->choices, starts),
                  pattern = dt_chain_below(chain, PATTERNS);
    const bool has_gaps = chain->has_poison && dt_chance(chain->choices, 1, 3);
    type.rank = DT_MAX(type.rank, 1);
    type.shape[0] = DT_MIN(length, MAX_ROWS);
    dt_chain_add(chain->vector, DT_VECTOR_SHUFFLE, &type, pair, 2);
    for (int32_t n = 0; n < type.shape[0]; n++) {
        const int32_t picks[PATTERNS] = {[ANY] = dt_chain_below(chain, both),
                                         [RUN] = start + n,
                                         [SAME] = start,
                                         [ALTERNATING] = n / 2 + n % 2 * left,
                                         [REVERSED] = start + type.shape[0] - 1 - n};
        const bool is_gap = has_gaps && dt_chance(chain->choices, 1, 3);
        dt_chain_list(chain->vector, is_gap ? -1 : picks[pattern] % both);
    }
    return true;
}

bool dt_step_interleave(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type type = *dt_chain_type(chain, last);
    if (!is_vector(&type, 0)) return false;
    int64_t pair[2];
    draw_pair(chain, last, &type, pair);
    if (type.rank == 0) dt_type_insert_extent(&type, 0, 1);
    type.shape[type.rank - 1] *= 2;
    dt_chain_add(chain->vector, DT_VECTOR_INTERLEAVE, &type, pair, 2);
    return true;
}

static int64_t extract_element(struct dt_chain *chain, int64_t source, int32_t element) {
    const struct dt_vector_type *whole = dt_chain_type(chain, source);
    const struct dt_vector_type scalar = {.element = whole->element};
    struct dt_vector_op *op = dt_chain_add(chain->vector, DT_VECTOR_EXTRACT, &scalar, &source, 1);
    for (size_t d = 0; d < whole->rank; d++)
        op->position.at[op->position.count++] =
            element / dt_vector_count_from(whole, d + 1) % whole->shape[d];
    return (int64_t)chain->vector->count - 1;
}

/* Of the last value and other scalars, or of elements of the last value: a run of them or any. */
bool dt_step_from_elements(struct dt_chain *chain, int64_t last) {
    enum { MAX_ELEMENTS = DT_STEP_MAX_OPS - 1 };
    const struct dt_vector_type *source = dt_chain_type(chain, last);
    if (source->container > DT_IN_VECTOR) return false;
    const size_t rank = (size_t)dt_chain_below(chain, 4);
    const struct dt_vector_type type =
        dt_chain_draw_type(chain, source->element, DT_IN_VECTOR, rank);
    const int32_t count = dt_vector_count(&type), available = dt_vector_count(source);
    if (count > MAX_ELEMENTS) return false;
    const bool is_run = dt_chance(chain->choices, 2, 3);
    const int32_t start = dt_chain_offset(chain, DT_MAX(available - count, 0));
    int64_t elements[MAX_ELEMENTS];
    for (int32_t n = 0; n < count; n++) {
        if (source->container == DT_IN_SCALAR)
            elements[n] = n == 0 ? last : dt_chain_scalar(chain, source->element);
        else
            elements[n] = extract_element(
                chain, last, is_run ? (start + n) % available : dt_chain_below(chain, available));
    }
    dt_chain_add(chain->vector, DT_VECTOR_FROM_ELEMENTS, &type, elements, (size_t)count);
    return true;
}

static struct dt_vector_type trailing_part(const struct dt_vector_type *whole, size_t depth) {
    struct dt_vector_type part = *whole;
    while (depth-- > 0)
        dt_type_remove_extent(&part, 0);
    if (part.rank == 0) part.container = DT_IN_SCALAR;
    return part;
}

/* Often where an earlier insert wrote. Only the last index of an element is ever an argument:
 * MLIR has no lowering for another. */
static void draw_position(struct dt_chain *chain, const struct dt_vector_type *whole, size_t depth,
                          struct dt_vector_indices *position) {
    const struct dt_vector_op *earlier = dt_chain_recall(chain, DT_VECTOR_INSERT);
    for (size_t d = 0; d < depth; d++) {
        const bool repeats =
            earlier && &earlier->position != position && d < earlier->position.count;
        dt_chain_index(chain, position,
                       repeats ? earlier->position.at[d] % whole->shape[d]
                               : dt_chain_below(chain, whole->shape[d]));
    }
    if (whole->container == DT_IN_VECTOR) position->dynamic &= (uint8_t)((1U << whole->rank) >> 1);
}

bool dt_step_extract(struct dt_chain *chain, int64_t last) {
    const struct dt_vector_type *whole = dt_chain_type(chain, last);
    const bool is_tensor = whole->container == DT_IN_TENSOR;
    if (!is_tensor && !is_vector(whole, 0)) return false;
    const size_t depth = is_tensor || whole->rank == 0
                             ? whole->rank
                             : 1 + (size_t)dt_chain_below(chain, whole->rank);
    const struct dt_vector_type part = trailing_part(whole, depth);
    struct dt_vector_op *op = dt_chain_add(
        chain->vector, is_tensor ? DT_VECTOR_TENSOR_EXTRACT : DT_VECTOR_EXTRACT, &part, &last, 1);
    draw_position(chain, whole, depth, &op->position);
    return true;
}

/* The last value is the part or the whole. */
bool dt_step_insert(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type whole = *dt_chain_type(chain, last), part = whole;
    int64_t pair[2] = {last, last};
    if (whole.container > DT_IN_VECTOR) return false;
    if (whole.container == DT_IN_SCALAR || (whole.rank > 0 && dt_chance(chain->choices, 1, 2))) {
        add_leading_extents(chain, &whole, 1 + dt_chain_below(chain, 2));
        if (!is_small(chain, &whole)) return false;
        pair[1] = dt_chain_operand(chain, &whole);
    } else {
        part = trailing_part(&whole,
                             whole.rank - (size_t)dt_chain_below(chain, DT_MAX(whole.rank, 1)));
        pair[0] = dt_chain_operand(chain, &part);
    }
    struct dt_vector_op *op = dt_chain_add(chain->vector, DT_VECTOR_INSERT, &whole, pair, 2);
    draw_position(chain, &whole, whole.rank - part.rank, &op->position);
    return true;
}

static void narrow_extents(struct dt_chain *chain, struct dt_vector_type *type, size_t count) {
    for (size_t d = 0; d < count; d++)
        type->shape[d] = 1 + dt_chain_offset(chain, type->shape[d] - 1);
}

static void draw_offsets(struct dt_chain *chain, const struct dt_vector_type *whole,
                         const struct dt_vector_type *part, size_t count,
                         struct dt_vector_indices *offsets) {
    for (size_t d = 0, lead = whole->rank - part->rank; d < count; d++)
        offsets->at[offsets->count++] =
            dt_chain_offset(chain, whole->shape[d] - (d < lead ? 1 : part->shape[d - lead]));
}

bool dt_step_extract_strided(struct dt_chain *chain, int64_t last) {
    const struct dt_vector_type *whole = dt_chain_type(chain, last);
    if (!is_vector(whole, 1)) return false;
    const size_t count = 1 + (size_t)dt_chain_offset(chain, whole->rank - 1);
    struct dt_vector_op *op =
        dt_chain_add(chain->vector, DT_VECTOR_EXTRACT_STRIDED_SLICE, whole, &last, 1);
    narrow_extents(chain, &op->type, count);
    draw_offsets(chain, whole, &op->type, count, &op->offsets);
    return true;
}

bool dt_step_insert_strided(struct dt_chain *chain, int64_t last) {
    struct dt_vector_type whole = *dt_chain_type(chain, last), part = whole;
    int64_t pair[2] = {last, last};
    if (!is_vector(&whole, 1)) return false;
    if (dt_chance(chain->choices, 1, 2)) {
        for (size_t d = 0; d < whole.rank; d++)
            whole.shape[d] += dt_chain_offset(chain, DT_MIN(whole.shape[d], 4));
        add_leading_extents(chain, &whole, dt_chain_below(chain, 2));
        if (!is_small(chain, &whole)) return false;
        pair[1] = dt_chain_operand(chain, &whole);
    } else {
        part = trailing_part(&whole, (size_t)dt_chain_below(chain, whole.rank));
        narrow_extents(chain, &part, part.rank);
        pair[0] = dt_chain_operand(chain, &part);
    }
    struct dt_vector_op *op =
        dt_chain_add(chain->vector, DT_VECTOR_INSERT_STRIDED_SLICE, &whole, pair, 2);
    draw_offsets(chain, &whole, &part, whole.rank, &op->offsets);
    return true;
}
