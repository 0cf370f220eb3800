#include "oracle/reference/vector.h"

#include <string.h>

enum { MAX_PIECES = 1 << 20 }; /* of all the values of one function */

/* One operation being run: its result and its first three operands. */
struct step {
    const struct dt_vector_function *function;
    const struct dt_vector_op *op;
    const struct dt_vector_value *values, *r, *a, *b, *c;
};

struct index {
    int32_t at[DT_VECTOR_MAX_RANK];
};

/* Moves to the next index in row-major order. */
static void advance(struct index *index, const int32_t *shape, size_t rank) {
    for (size_t d = rank; d-- > 0 && ++index->at[d] == shape[d];)
        index->at[d] = 0;
}

#define FOR_EACH_ELEMENT(n, index, value)     \
    for (int32_t n = 0; (n) < (value)->count; \
         (n)++, advance(&(index), (value)->type->shape, (value)->type->rank))

static int32_t element_at(const struct dt_vector_value *value, const struct index *index) {
    int32_t element = 0;
    for (size_t d = 0; d < value->type->rank; d++)
        element = element * value->type->shape[d] + index->at[d];
    return element;
}

static void copy(const struct dt_vector_value *to, int32_t to_element,
                 const struct dt_vector_value *from, int32_t from_element) {
    for (int32_t piece = 0; piece < to->pieces; piece++)
        dt_vector_element(to, to_element)[piece] = dt_vector_element(from, from_element)[piece];
}

static void copy_all(const struct dt_vector_value *to, const struct dt_vector_value *from) {
    memcpy(to->at, from->at, (size_t)to->count * (size_t)to->pieces * sizeof *to->at);
}

static const struct dt_vector_value *operand(const struct step *step, size_t which) {
    return &step->values[dt_vector_numbers(step->function, step->op->operands)[which]];
}

static void set_constant(const struct dt_vector_value *value, int32_t element, uint64_t bits) {
    const unsigned width = value->type->element.bits / (unsigned)value->pieces;
    for (unsigned piece = 0; piece < (unsigned)value->pieces; piece++)
        dt_vector_element(value, element)[piece] = (struct dt_vector_piece){
            DT_PIECE_CONSTANT, .bits = dt_vector_low_bits(bits >> piece * width, width)};
}

static void run_constant(const struct step *step) {
    const int64_t *list = dt_vector_numbers(step->function, step->op->list);
    for (int32_t n = 0; n < step->r->count; n++)
        set_constant(step->r, n, (uint64_t)list[step->op->list.count == 1 ? 0 : n]);
}

static void run_input(const struct dt_vector_value *value, uint32_t argument) {
    const uint64_t width = value->type->element.bits / (unsigned)value->pieces;
    for (int32_t n = 0; n < value->count * value->pieces; n++)
        value->at[n] = (struct dt_vector_piece){DT_PIECE_INPUT, argument, (uint64_t)n * width};
}

static void run_mask(const struct step *step) {
    struct index i = {{0}};
    FOR_EACH_ELEMENT(n, i, step->r) {
        bool is_set = true;
        for (size_t d = 0; d < step->r->type->rank; d++)
            is_set = is_set && i.at[d] < step->op->sizes.at[d];
        set_constant(step->r, n, is_set);
    }
}

static void run_broadcast(const struct step *step) {
    const struct dt_vector_type *source = step->a->type;
    const size_t lead = step->r->type->rank - source->rank;
    struct index i = {{0}}, from = {{0}};
    FOR_EACH_ELEMENT(n, i, step->r) {
        for (size_t d = 0; d < source->rank; d++)
            from.at[d] = source->shape[d] == 1 ? 0 : i.at[lead + d];
        copy(step->r, n, step->a, element_at(step->a, &from));
    }
}

static void run_transpose(const struct step *step) {
    struct index i = {{0}}, from = {{0}};
    FOR_EACH_ELEMENT(n, i, step->r) {
        for (size_t d = 0; d < step->r->type->rank; d++)
            from.at[step->op->permutation.at[d]] = i.at[d];
        copy(step->r, n, step->a, element_at(step->a, &from));
    }
}

static void run_shuffle(const struct step *step) {
    const int64_t *mask = dt_vector_numbers(step->function, step->op->list);
    const int32_t row = dt_vector_count_from(step->r->type, 1);
    for (int32_t n = 0; n < step->r->count; n++) {
        if (mask[n / row] == -1) continue;
        const int32_t from = (int32_t)mask[n / row] * row + n % row;
        if (from < step->a->count)
            copy(step->r, n, step->a, from);
        else
            copy(step->r, n, step->b, from - step->a->count);
    }
}

/* Moves `part` out of or into `whole`, of which it is a block with these offsets and steps. */
static void move_block(const struct step *step, const struct dt_vector_value *whole,
                       const struct dt_vector_value *part, const int32_t *sizes) {
    const struct dt_vector_op *op = step->op;
    struct index i = {{0}}, place = {{0}};
    for (int32_t n = 0; n < part->count; n++, advance(&i, sizes, whole->type->rank)) {
        for (size_t d = 0; d < whole->type->rank; d++)
            place.at[d] = (d < op->offsets.count ? op->offsets.at[d] : 0) +
                          i.at[d] * (d < op->strides.count ? op->strides.at[d] : 1);
        if (part == step->r)
            copy(part, n, whole, element_at(whole, &place));
        else
            copy(whole, element_at(whole, &place), part, n);
    }
}

/* Every extract and insert. Those with no `sizes` align the part's shape at the right. */
static void run_slice(const struct step *step) {
    const bool inserts = dt_vector_updates(step->op->kind);
    const struct dt_vector_value *whole = inserts ? step->r : step->a;
    const struct dt_vector_value *part = inserts ? step->a : step->r;
    int32_t sizes[DT_VECTOR_MAX_RANK] = {0};
    for (size_t d = 0; d < whole->type->rank; d++) {
        const size_t from_right = whole->type->rank - d;
        if (d < step->op->sizes.count)
            sizes[d] = step->op->sizes.at[d];
        else
            sizes[d] = from_right > part->type->rank
                           ? 1
                           : part->type->shape[part->type->rank - from_right];
    }
    move_block(step, whole, part, sizes);
}

static bool is_inside(const struct dt_vector_value *value, const struct index *index) {
    for (size_t d = 0; d < value->type->rank; d++)
        if (index->at[d] < 0 || index->at[d] >= value->type->shape[d]) return false;
    return true;
}

static void run_pad(const struct step *step) {
    struct index i = {{0}}, from = {{0}};
    FOR_EACH_ELEMENT(n, i, step->r) {
        for (size_t d = 0; d < step->r->type->rank; d++)
            from.at[d] = i.at[d] - step->op->low.at[d];
        if (is_inside(step->a, &from))
            copy(step->r, n, step->a, element_at(step->a, &from));
        else
            copy(step->r, n, step->b, 0);
    }
}

/* Where one element of a transfer's vector lies. */
struct lane {
    struct index place;
    int32_t mask_element;
    bool breaks_promise;
};

static struct lane locate(const struct dt_vector_op *op, const struct dt_vector_type *memory,
                          const struct dt_vector_type *vector, const struct index *i) {
    struct lane lane = {.mask_element = 0};
    for (int32_t along = 0; along < memory->rank; along++) {
        bool is_promised = true;
        lane.place.at[along] = op->indices.at[along];
        for (size_t d = 0; d < vector->rank; d++) {
            if (op->map.at[d] != along) continue;
            lane.place.at[along] += i->at[d];
            lane.mask_element = lane.mask_element * vector->shape[d] + i->at[d];
            is_promised = op->in_bounds.at[d];
        }
        if (is_promised && lane.place.at[along] >= memory->shape[along]) lane.breaks_promise = true;
    }
    return lane;
}

static enum dt_vector_ending run_transfer(const struct step *step) {
    const bool reads = step->op->kind == DT_VECTOR_TRANSFER_READ;
    const struct dt_vector_value *memory = reads ? step->a : step->r;
    const struct dt_vector_value *vector = reads ? step->r : step->a;
    struct index i = {{0}};
    FOR_EACH_ELEMENT(n, i, vector) {
        const struct lane lane = locate(step->op, memory->type, vector->type, &i);
        const struct dt_vector_piece *mask = step->c ? &step->c->at[lane.mask_element] : NULL;
        if (mask && mask->origin != DT_PIECE_CONSTANT) return DT_VECTOR_UNKNOWN_MASK;
        const bool is_on = !mask || mask->bits == 1;
        if (is_on && lane.breaks_promise) return DT_VECTOR_LEFT_BOUNDS;
        const bool moves = is_on && is_inside(memory, &lane.place);
        if (reads && moves) copy(vector, n, memory, element_at(memory, &lane.place));
        if (reads && !moves) copy(vector, n, step->b, 0);
        if (!reads && moves) copy(memory, element_at(memory, &lane.place), vector, n);
    }
    return DT_VECTOR_RETURNED;
}

static void run_permute(const struct step *step) {
    const int64_t *units = dt_vector_numbers(step->function, step->op->list);
    const int32_t unit = step->r->pieces * step->op->unit_bits.at[0] / step->r->type->element.bits;
    int64_t first = 0; /* the operand's first piece, among those of all operands */
    for (size_t which = 0; which < step->op->operands.count; which++) {
        const struct dt_vector_value *source = operand(step, which);
        const int64_t length = (int64_t)source->count * source->pieces;
        for (int32_t n = 0; n < step->r->count * step->r->pieces; n++) {
            const int64_t picked = units[(uint32_t)(n / unit) % step->op->list.count];
            const int64_t from = picked * unit + n % unit - first;
            if (from >= 0 && from < length) step->r->at[n] = source->at[from];
        }
        first += length;
    }
}

static void spread_poison(const struct dt_vector_value *value) {
    for (int32_t n = 0; n < value->count; n++) {
        struct dt_vector_piece *element = dt_vector_element(value, n);
        for (int32_t piece = 0; piece < value->pieces; piece++)
            if (element[piece].origin == DT_PIECE_UNDEFINED)
                memset(element, 0, (size_t)value->pieces * sizeof *element);
    }
}

/* The result starts as undefined. */
static enum dt_vector_ending run(const struct step *step) {
    if (dt_vector_updates(step->op->kind)) copy_all(step->r, step->b);
    switch (step->op->kind) {
    case DT_VECTOR_EMPTY:
        for (int32_t n = 0; n < step->r->count * step->r->pieces; n++)
            step->r->at[n].origin = DT_PIECE_UNSPECIFIED;
        break;
    case DT_VECTOR_ARGUMENT:
    case DT_VECTOR_CONSTANT:
        if (step->op->list.count > 0) run_constant(step);
        break;
    case DT_VECTOR_CONSTANT_MASK:
    case DT_VECTOR_CREATE_MASK: run_mask(step); break;
    case DT_VECTOR_BROADCAST:
    case DT_VECTOR_SPLAT: run_broadcast(step); break;
    case DT_VECTOR_SHAPE_CAST:
    case DT_VECTOR_CAST:
    case DT_VECTOR_BITCAST: copy_all(step->r, step->a); break;
    case DT_VECTOR_TRANSPOSE: run_transpose(step); break;
    case DT_VECTOR_SHUFFLE: run_shuffle(step); break;
    case DT_VECTOR_INTERLEAVE:
        for (int32_t n = 0; n < step->r->count; n++)
            copy(step->r, n, n % 2 == 0 ? step->a : step->b, n / 2);
        break;
    case DT_VECTOR_FROM_ELEMENTS:
        for (int32_t n = 0; n < step->r->count; n++)
            copy(step->r, n, operand(step, (size_t)n), 0);
        break;
    case DT_VECTOR_EXTRACT:
    case DT_VECTOR_TENSOR_EXTRACT:
    case DT_VECTOR_INSERT:
    case DT_VECTOR_EXTRACT_STRIDED_SLICE:
    case DT_VECTOR_INSERT_STRIDED_SLICE:
    case DT_VECTOR_EXTRACT_SLICE:
    case DT_VECTOR_INSERT_SLICE: run_slice(step); break;
    case DT_VECTOR_PAD: run_pad(step); break;
    case DT_VECTOR_TRANSFER_READ:
    case DT_VECTOR_TRANSFER_WRITE: return run_transfer(step);
    case DT_VECTOR_PERMUTE: run_permute(step); break;
    default: break;
    }
    return DT_VECTOR_RETURNED;
}

static unsigned common_divisor(unsigned a, unsigned b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

unsigned dt_vector_grain_bits(const struct dt_vector_function *function, unsigned grain_bits) {
    for (size_t value = 0; value < function->count; value++) {
        const struct dt_vector_op *op = &function->ops[value];
        if (op->kind == DT_VECTOR_PERMUTE)
            grain_bits = common_divisor(grain_bits, (unsigned)op->unit_bits.at[0]);
        if (op->kind != DT_VECTOR_BITCAST) continue;
        grain_bits = common_divisor(grain_bits, op->type.element.bits);
        grain_bits =
            common_divisor(grain_bits, dt_vector_operand_type(function, op, 0)->element.bits);
    }
    return grain_bits;
}

struct dt_vector_outcome dt_vector_evaluate(const struct dt_vector_function *function, bool is_case,
                                            unsigned grain_bits, struct dt_arena *arena) {
    struct dt_vector_value *values = dt_arena_take(arena, function->count * sizeof *values);
    int64_t work = 0;
    uint32_t arguments = 0;
    for (size_t n = 0; n < function->count; n++) {
        const struct dt_vector_op *op = &function->ops[n];
        const unsigned width = op->type.element.bits;
        struct dt_vector_value *r = &values[n];
        r->type = &op->type;
        r->count = dt_vector_count(&op->type);
        r->pieces = grain_bits > 0 && width % grain_bits == 0 ? (int32_t)(width / grain_bits) : 1;
        const int64_t passes = op->kind == DT_VECTOR_PERMUTE ? op->operands.count + 1 : 1;
        work += passes * r->count * r->pieces;
        if (work > MAX_PIECES) return (struct dt_vector_outcome){DT_VECTOR_TOO_LARGE, n};
        r->at = DT_NEW(arena, struct dt_vector_piece, r->count * r->pieces);
        if (op->kind == DT_VECTOR_ARGUMENT) run_input(r, arguments++);

        struct step step = {.function = function, .op = op, .values = values, .r = r};
        step.a = op->operands.count > 0 ? operand(&step, 0) : r;
        step.b = op->operands.count > 1 ? operand(&step, 1) : r;
        step.c = op->operands.count > 2 ? operand(&step, 2) : NULL;
        const enum dt_vector_ending ending = run(&step);
        if (ending != DT_VECTOR_RETURNED) return (struct dt_vector_outcome){ending, n};
        if (is_case && op->kind == DT_VECTOR_BITCAST) spread_poison(r);
    }
    return (struct dt_vector_outcome){.result = values[function->count - 1]};
}
