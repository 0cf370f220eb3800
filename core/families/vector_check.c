/* The type checker of vector functions. Each check returns what is wrong, or NULL. */
#include "core/families/vector.h"

/* An operation, its result type and the types of its first three operands. */
struct site {
    const struct dt_vector_function *function;
    const struct dt_vector_op *op;
    const struct dt_vector_type *r, *a, *b, *c;
    bool is_case;
};

/* Whether a's extents from `a_first` on are b's from `b_first` on. */
static bool same_tail(const struct dt_vector_type *a, size_t a_first,
                      const struct dt_vector_type *b, size_t b_first) {
    if (a_first > a->rank || a->rank + b_first != b->rank + a_first) return false;
    for (size_t d = 0; a_first + d < a->rank; d++)
        if (a->shape[a_first + d] != b->shape[b_first + d]) return false;
    return true;
}

bool dt_vector_same_shape(const struct dt_vector_type *a, const struct dt_vector_type *b) {
    return same_tail(a, 0, b, 0);
}

static bool is_computed(const struct dt_vector_indices *indices, size_t entry) {
    return (indices->constant | indices->dynamic) >> entry & 1;
}

static const char *check_type(const struct dt_vector_type *type) {
    if (type->element.bits > 64) return "an element has at most 64 bits";
    if (type->dynamic && type->container < DT_IN_TENSOR) return "a vector has no dynamic extent";
    int64_t count = 1;
    for (size_t d = 0; d < type->rank; d++) {
        count *= type->shape[d];
        if (count < 1 || count > DT_VECTOR_MAX_ELEMENTS) return "a value has 1 to 4096 elements";
    }
    return NULL;
}

static const char *check_values(const struct site *at) {
    const uint32_t count = at->op->list.count;
    if (count == 0 && at->op->kind == DT_VECTOR_ARGUMENT) return NULL;
    if (at->is_case && at->r->dynamic) return "its shape must be static";
    if (count == 1 || count == (uint32_t)dt_vector_count(at->r)) return NULL;
    return "it needs one value, or one for each element";
}

static const char *check_mask(const struct site *at) {
    const struct dt_vector_indices *sizes = &at->op->sizes;
    if (at->r->element.bits != 1 || at->r->rank == 0 || sizes->count != at->r->rank)
        return "it needs a size for each dimension of a vector of i1";
    if (at->op->kind == DT_VECTOR_CREATE_MASK) return NULL;
    size_t zeros = 0;
    for (size_t d = 0; d < sizes->count; d++) {
        if (sizes->at[d] < 0 || sizes->at[d] > at->r->shape[d]) return "a size is past its extent";
        zeros += sizes->at[d] == 0;
    }
    return zeros == 0 || zeros == sizes->count ? NULL : "if one size is 0, all must be";
}

static const char *check_broadcast(const struct site *at) {
    if (at->a->rank > at->r->rank) return "the result has too few dimensions";
    for (size_t d = 0, lead = at->r->rank - at->a->rank; d < at->a->rank; d++)
        if (at->a->shape[d] != 1 && at->a->shape[d] != at->r->shape[lead + d])
            return "only an extent of 1 can repeat";
    return NULL;
}

static const char *check_bitcast(const struct site *at) {
    if (at->a->rank != at->r->rank) return "the rank must not change";
    for (size_t d = 0; d + 1 < at->a->rank; d++)
        if (at->a->shape[d] != at->r->shape[d]) return "only the last extent may change";
    return dt_vector_count(at->a) * at->a->element.bits ==
                   dt_vector_count(at->r) * at->r->element.bits
               ? NULL
               : "the number of bits must not change";
}

static const char *check_transpose(const struct site *at) {
    const struct dt_vector_indices *order = &at->op->permutation;
    if (order->count != at->a->rank || order->count != at->r->rank) return "the ranks differ";
    unsigned seen = 0;
    for (size_t d = 0; d < order->count; d++) {
        const int32_t from = order->at[d];
        if (from < 0 || from >= order->count || seen >> from & 1) return "that is no permutation";
        if (at->r->shape[d] != at->a->shape[from]) return "the result has the wrong shape";
        seen |= 1U << from;
    }
    return NULL;
}

static const char *check_picks(const struct site *at, int64_t choices) {
    const int64_t *picks = dt_vector_numbers(at->function, at->op->list);
    for (size_t i = 0; i < at->op->list.count; i++)
        if (picks[i] < -1 || picks[i] >= choices) return "an entry is past its operands";
    return NULL;
}

static const char *check_shuffle(const struct site *at) {
    const bool is_flat = at->a->rank == 0;
    const bool rows_match = is_flat
                                ? at->b->rank == 0 && at->r->rank == 1
                                : same_tail(at->a, 1, at->b, 1) && same_tail(at->a, 1, at->r, 1);
    if (!rows_match) return "the shapes may differ only in the first extent";
    if (at->op->list.count != (uint32_t)at->r->shape[0]) return "the mask has the wrong length";
    return check_picks(at, is_flat ? 2 : at->a->shape[0] + at->b->shape[0]);
}

static const char *check_interleave(const struct site *at) {
    struct dt_vector_type doubled = *at->a;
    if (doubled.rank == 0) doubled.shape[doubled.rank++] = 1;
    doubled.shape[doubled.rank - 1] *= 2;
    return dt_vector_same_shape(at->a, at->b) && dt_vector_same_shape(&doubled, at->r)
               ? NULL
               : "it doubles the last extent of two operands of one shape";
}

static const char *check_position(const struct site *at, const struct dt_vector_type *whole,
                                  const struct dt_vector_type *part) {
    const struct dt_vector_indices *position = &at->op->position;
    if (!same_tail(whole, position->count, part, 0)) return "the part has the wrong shape";
    if (at->is_case && part->rank == 0 && part->container != DT_IN_SCALAR)
        return "a single element must be a scalar";
    for (size_t d = 0; d < position->count; d++)
        if (position->at[d] < 0 || position->at[d] >= whole->shape[d])
            return "the position is out of bounds";
    return NULL;
}

static const char *check_strided(const struct site *at, const struct dt_vector_type *whole,
                                 const struct dt_vector_type *part) {
    const struct dt_vector_indices *offsets = &at->op->offsets;
    const bool inserts = at->op->kind == DT_VECTOR_INSERT_STRIDED_SLICE;
    const bool ranks_fit = inserts ? offsets->count == whole->rank && part->rank <= whole->rank
                                   : part->rank == whole->rank &&
                                         same_tail(whole, offsets->count, part, offsets->count);
    if (!ranks_fit || (at->is_case && (part->rank == 0 || offsets->count == 0)))
        return "the offsets do not fit the shapes";
    for (size_t d = 0, lead = whole->rank - part->rank; d < offsets->count; d++) {
        const int32_t size = d < lead ? 1 : part->shape[d - lead];
        if (offsets->at[d] < 0 || offsets->at[d] + size > whole->shape[d])
            return "the slice is out of bounds";
    }
    return NULL;
}

static const char *check_slice(const struct site *at, const struct dt_vector_type *whole,
                               const struct dt_vector_type *part) {
    const struct dt_vector_op *op = at->op;
    size_t kept = 0;
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++)
        if (op->attributes[i].count != whole->rank)
            return "it needs an offset, a size and a stride for each dimension";
    for (size_t d = 0; d < whole->rank; d++) {
        const int32_t size = op->sizes.at[d], first = op->offsets.at[d];
        if (size < 1 || op->strides.at[d] < 1) return "sizes and strides must be positive";
        if (first < 0 || first + (size - 1) * op->strides.at[d] >= whole->shape[d])
            return "the slice is out of bounds";
        const bool is_dynamic = at->is_case && is_computed(&op->sizes, d);
        if (kept < part->rank && part->shape[kept] == size &&
            (!at->is_case || (part->dynamic >> kept & 1) == is_dynamic))
            kept++;
        else if (size != 1 || is_dynamic)
            return "the sizes are not the slice's shape";
    }
    return kept == part->rank ? NULL : "the sizes are not the slice's shape";
}

static const char *check_pad(const struct site *at) {
    const struct dt_vector_op *op = at->op;
    const size_t rank = at->a->rank;
    if (at->r->rank != rank || op->low.count != rank || op->high.count != rank || at->b->rank > 0)
        return "it needs a scalar, and a low and a high for each dimension";
    for (size_t d = 0; d < rank; d++) {
        if (op->low.at[d] < 0 || op->high.at[d] < 0) return "padding must not be negative";
        if (op->low.at[d] + at->a->shape[d] + op->high.at[d] != at->r->shape[d])
            return "the result has the wrong shape";
        const bool is_static =
            !(at->a->dynamic >> d & 1) && !is_computed(&op->low, d) && !is_computed(&op->high, d);
        if (at->is_case && is_static && at->r->dynamic >> d & 1)
            return "an extent of the result must be static";
    }
    return NULL;
}

struct dt_vector_type dt_vector_mask_type(const struct dt_vector_type *vector,
                                          const struct dt_vector_indices *map) {
    struct dt_vector_type mask = {.element = DT_INT(1), .container = DT_IN_VECTOR};
    for (int32_t along = 0; along < DT_VECTOR_MAX_RANK; along++)
        for (size_t d = 0; d < map->count; d++)
            if (map->at[d] == along) mask.shape[mask.rank++] = vector->shape[d];
    return mask;
}

static const char *check_transfer(const struct site *at, const struct dt_vector_type *memory,
                                  const struct dt_vector_type *vector) {
    const struct dt_vector_op *op = at->op;
    if (op->indices.count != memory->rank) return "it needs an index for each dimension";
    if (op->map.count != vector->rank || op->in_bounds.count != vector->rank)
        return "map and in_bounds need an entry for each dimension of the vector";
    unsigned seen = 0;
    for (size_t d = 0; d < vector->rank; d++) {
        const int32_t along = op->map.at[d], in_bounds = op->in_bounds.at[d];
        if (in_bounds != 0 && in_bounds != 1) return "an entry of in_bounds is 0 or 1";
        if (along == -1 && op->kind == DT_VECTOR_TRANSFER_READ) {
            if (at->is_case && !in_bounds) return "a dimension that repeats is in bounds";
            continue;
        }
        if (along < 0 || along >= memory->rank || seen >> along & 1)
            return "the map must name different dimensions";
        seen |= 1U << along;
    }
    for (size_t d = 0; d < memory->rank; d++)
        if (op->indices.at[d] < 0) return "an index is negative";
    if (!at->c) return NULL;
    const struct dt_vector_type mask = dt_vector_mask_type(vector, &op->map);
    const bool fits = mask.rank > 0 ? dt_vector_same_shape(&mask, at->c)
                                    : !at->is_case && dt_vector_count(at->c) == 1;
    return fits && at->c->element.bits == 1 ? NULL : "the mask has the wrong type";
}

static const char *check_permute(const struct site *at) {
    const int32_t unit = at->op->unit_bits.count == 1 ? at->op->unit_bits.at[0] : 0;
    if (unit < 1 || at->r->element.bits % unit != 0 || at->op->list.count == 0)
        return "it needs units, and one unit_bits that divides the element";
    int64_t units = 0;
    for (size_t i = 0; i < at->op->operands.count; i++) {
        const struct dt_vector_type *type = dt_vector_operand_type(at->function, at->op, i);
        if (type->element.bits % unit != 0) return "unit_bits must divide each operand's element";
        units += (int64_t)dt_vector_count(type) * (type->element.bits / unit);
    }
    return check_picks(at, units);
}

static const char *unless(bool holds, const char *wrong) {
    return holds ? NULL : wrong;
}

static const char *check_shapes(const struct site *at) {
    static const char *const wrong = "the shapes do not fit";
    switch (at->op->kind) {
    case DT_VECTOR_ARGUMENT:
    case DT_VECTOR_CONSTANT: return check_values(at);
    case DT_VECTOR_CONSTANT_MASK:
    case DT_VECTOR_CREATE_MASK: return check_mask(at);
    case DT_VECTOR_BROADCAST: return check_broadcast(at);
    case DT_VECTOR_SPLAT: return unless(at->a->rank == 0, wrong);
    case DT_VECTOR_SHAPE_CAST:
        return unless(dt_vector_count(at->a) == dt_vector_count(at->r), wrong);
    case DT_VECTOR_CAST: return unless(dt_vector_same_shape(at->a, at->r), wrong);
    case DT_VECTOR_BITCAST: return check_bitcast(at);
    case DT_VECTOR_TRANSPOSE: return check_transpose(at);
    case DT_VECTOR_SHUFFLE: return check_shuffle(at);
    case DT_VECTOR_INTERLEAVE: return check_interleave(at);
    case DT_VECTOR_FROM_ELEMENTS:
        return unless(at->op->operands.count == (uint32_t)dt_vector_count(at->r), wrong);
    case DT_VECTOR_EXTRACT:
    case DT_VECTOR_TENSOR_EXTRACT: return check_position(at, at->a, at->r);
    case DT_VECTOR_INSERT: return check_position(at, at->b, at->a);
    case DT_VECTOR_EXTRACT_STRIDED_SLICE: return check_strided(at, at->a, at->r);
    case DT_VECTOR_INSERT_STRIDED_SLICE: return check_strided(at, at->b, at->a);
    case DT_VECTOR_EXTRACT_SLICE: return check_slice(at, at->a, at->r);
    case DT_VECTOR_INSERT_SLICE: return check_slice(at, at->b, at->a);
    case DT_VECTOR_PAD: return check_pad(at);
    case DT_VECTOR_TRANSFER_READ:
        return at->b->rank > 0 ? "the padding is a scalar" : check_transfer(at, at->a, at->r);
    case DT_VECTOR_TRANSFER_WRITE: return check_transfer(at, at->b, at->a);
    case DT_VECTOR_PERMUTE: return check_permute(at);
    default: return NULL;
    }
}

static bool may_be_operand(enum dt_vector_kind kind, size_t operand, uint8_t container) {
    switch (kind) {
    case DT_VECTOR_SPLAT:
    case DT_VECTOR_FROM_ELEMENTS: return container == DT_IN_SCALAR;
    case DT_VECTOR_BROADCAST: return container <= DT_IN_VECTOR;
    case DT_VECTOR_INSERT:
        return operand == 0 ? container <= DT_IN_VECTOR : container == DT_IN_VECTOR;
    case DT_VECTOR_CAST:
    case DT_VECTOR_TENSOR_EXTRACT:
    case DT_VECTOR_EXTRACT_SLICE:
    case DT_VECTOR_INSERT_SLICE: return container == DT_IN_TENSOR;
    case DT_VECTOR_PAD: return container == (operand == 0 ? DT_IN_TENSOR : DT_IN_SCALAR);
    case DT_VECTOR_TRANSFER_READ:
        if (operand == 0) return container >= DT_IN_TENSOR;
        return container == (operand == 1 ? DT_IN_SCALAR : DT_IN_VECTOR);
    case DT_VECTOR_TRANSFER_WRITE: return container == (operand == 1 ? DT_IN_TENSOR : DT_IN_VECTOR);
    default: return container == DT_IN_VECTOR;
    }
}

static const char *check_operand(const struct site *at, size_t operand, size_t earlier) {
    const enum dt_vector_kind kind = at->op->kind;
    const int64_t value = dt_vector_numbers(at->function, at->op->operands)[operand];
    if (value < 0 || (uint64_t)value >= earlier) return "an operand is no earlier value";
    const struct dt_vector_type *type = &at->function->ops[value].type;
    if (at->is_case && !may_be_operand(kind, operand, type->container))
        return "an operand is the wrong kind of value";
    if (kind == DT_VECTOR_FROM_ELEMENTS && type->rank > 0) return "an operand is no scalar";
    const bool is_mask = operand == 2 && kind != DT_VECTOR_FROM_ELEMENTS;
    if (is_mask || kind == DT_VECTOR_BITCAST || kind == DT_VECTOR_PERMUTE) return NULL;
    return unless(dt_type_equal(type->element, at->r->element), "the element types differ");
}

static const char *check_form(const struct site *at) {
    const struct dt_vector_form *form = &dt_vector_forms[at->op->kind];
    if (at->op->operands.count < form->min_operands || at->op->operands.count > form->max_operands)
        return "it has the wrong number of operands";
    if (at->is_case && !(form->containers >> at->r->container & 1))
        return "in a case it cannot give this kind of value";
    if (at->is_case && at->r->element.format == DT_FORMAT_INDEX)
        return "elements of type index have no fixed width";
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++) {
        const struct dt_vector_indices *indices = &at->op->attributes[i];
        if ((indices->constant | indices->dynamic) && !(form->computed >> i & 1))
            return "it takes only literals there";
    }
    return check_type(at->r);
}

static const char *check_op(const struct dt_vector_function *function, size_t value, bool is_case) {
    const struct dt_vector_op *op = &function->ops[value];
    struct site at = {.function = function, .op = op, .r = &op->type, .is_case = is_case};
    const char *wrong = check_form(&at);
    for (size_t i = 0; !wrong && i < op->operands.count; i++)
        wrong = check_operand(&at, i, value);
    if (wrong) return wrong;
    at.a = op->operands.count > 0 ? dt_vector_operand_type(function, op, 0) : at.r;
    at.b = op->operands.count > 1 ? dt_vector_operand_type(function, op, 1) : at.r;
    at.c = op->operands.count > 2 ? dt_vector_operand_type(function, op, 2) : NULL;
    if (dt_vector_updates(op->kind) &&
        (!dt_vector_same_shape(at.b, at.r) || (is_case && at.b->dynamic != at.r->dynamic)))
        return "the result must have the destination's type";
    return check_shapes(&at);
}

bool dt_vector_check(const struct dt_vector_function *function, bool is_case,
                     struct dt_error *error) {
    if (function->count == 0) return DT_FAIL(error, "a function needs an operation");
    for (size_t value = 0; value < function->count; value++) {
        const char *wrong = check_op(function, value, is_case);
        if (wrong)
            return DT_FAIL(error, "operation %zu (%s): %s", value,
                           dt_vector_forms[function->ops[value].kind].name, wrong);
    }
    if (is_case && function->ops[function->count - 1].type.container == DT_IN_MEMREF)
        return DT_FAIL(error, "a function cannot return a memref");
    return true;
}
