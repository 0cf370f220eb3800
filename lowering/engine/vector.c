#include "lowering/engine/vector.h"

#include "lowering/engine/engine.h"

#include <string.h>

/* Each of the source's real dimensions must step through memory as it did before the cast. */
static bool cast_is_broadcast(const struct dt_vector_type *source,
                              const struct dt_vector_type *broadcast,
                              const struct dt_vector_type *result) {
    for (size_t inner = 0; inner < source->rank; inner++)
        if (source->shape[source->rank - 1 - inner] != 1 &&
            dt_vector_count_from(broadcast, broadcast->rank - inner) !=
                dt_vector_count_from(result, result->rank - inner))
            return false;
    return true;
}

static bool transpose_is_cast(const struct dt_vector_op *transpose,
                              const struct dt_vector_op *producer) {
    int32_t last = -1;
    for (size_t d = 0; d < transpose->permutation.count; d++) {
        const int32_t from = transpose->permutation.at[d];
        if (producer->type.shape[from] == 1) continue;
        if (from < last) return false;
        last = from;
    }
    return true;
}

static int32_t pad_start(const struct dt_vector_op *pad, size_t dimension) {
    return pad->low.at[dimension];
}

/* A mask's dimensions are in the order of the memory's, not of the vector's. */
static int32_t mask_element(const struct dt_vector_indices *map, const int32_t *shape,
                            const int32_t *index) {
    int32_t element = 0;
    for (size_t d = 0; d < map->count; d++) {
        int32_t step = map->at[d] >= 0;
        for (size_t other = 0; other < map->count; other++)
            if (map->at[other] > map->at[d]) step *= shape[other];
        element += index[d] * step;
    }
    return element;
}

static int32_t slice_place(int32_t distance, int32_t stride) {
    return distance >= 0 && distance % stride == 0 ? distance / stride : -1;
}

static bool is_splat(const int64_t *picks, size_t count, size_t period) {
    return memcmp(picks, picks + period, (count - period) * sizeof *picks) == 0;
}

static const struct dt_vector_rules right_rules = {
    .cast_is_broadcast = cast_is_broadcast,
    .transpose_is_cast = transpose_is_cast,
    .pad_start = pad_start,
    .mask_element = mask_element,
    .slice_place = slice_place,
    .is_splat = is_splat,
};

/* The values whose bits may reach the result, and the largest unit that none of them splits. */
struct data_flow {
    bool carries_data[DT_VECTOR_MAX_OPS];
    int32_t unit_bits;
};

static int32_t common_divisor(int32_t a, int32_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

static struct data_flow data_flow_of(const struct dt_vector_function *function) {
    struct data_flow flow = {.unit_bits = function->ops[function->count - 1].type.element.bits};
    flow.carries_data[function->count - 1] = true;
    for (size_t value = function->count; value-- > 0;) {
        if (!flow.carries_data[value]) continue;
        const struct dt_vector_op *op = &function->ops[value];
        flow.unit_bits = common_divisor(flow.unit_bits, op->type.element.bits);
        /* A third operand is a mask, except in from_elements. */
        const size_t count = op->kind == DT_VECTOR_FROM_ELEMENTS ? op->operands.count
                                                                 : DT_MIN(op->operands.count, 2);
        for (size_t i = 0; i < count; i++)
            flow.carries_data[dt_vector_numbers(function, op->operands)[i]] = true;
    }
    return flow;
}

static size_t units_in(const struct dt_vector_type *type, int32_t unit_bits) {
    return (size_t)dt_vector_count(type) * (size_t)(type->element.bits / unit_bits);
}

/* The operands of the one shuffle, and where each value of the case starts among their units. */
struct inputs {
    size_t count;
    int64_t operands[DT_VECTOR_MAX_OPS], first_unit[DT_VECTOR_MAX_OPS];
};

/* Every argument is kept, used or not, so that the function's signature stays. */
static struct inputs copy_inputs(const struct dt_vector_function *function,
                                 const struct data_flow *flow, struct dt_vector_function *folded,
                                 struct dt_arena *arena) {
    struct inputs inputs = {0};
    size_t units = 0;
    for (size_t value = 0; value < function->count; value++) {
        const struct dt_vector_op *op = &function->ops[value];
        const bool has_value = op->kind != DT_VECTOR_POISON && op->kind != DT_VECTOR_EMPTY;
        const bool is_input = flow->carries_data[value] && op->operands.count == 0 && has_value;
        if (!is_input && op->kind != DT_VECTOR_ARGUMENT) continue;
        if (is_input) {
            inputs.operands[inputs.count++] = (int64_t)folded->count;
            inputs.first_unit[value] = (int64_t)units;
            units += units_in(&op->type, flow->unit_bits);
        }
        struct dt_vector_op *copy = dt_vector_append(folded, op->kind, arena);
        *copy = *op;
        copy->operands = (struct dt_vector_span){0};
        copy->list =
            dt_vector_store(folded, dt_vector_numbers(function, op->list), op->list.count, arena);
    }
    return inputs;
}

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    const struct dt_vector_rules *rules = book->of[DT_FAMILY_vector];
    const struct dt_vector_function function =
        dt_vector_function_of((const struct dt_vector_case *)any);
    const struct dt_vector_type *result = &function.ops[function.count - 1].type;
    const struct data_flow flow = data_flow_of(&function);
    struct dt_vector_program *program = DT_NEW(arena, struct dt_vector_program, 1);
    const struct inputs inputs = copy_inputs(&function, &flow, &program->function, arena);

    const size_t count = units_in(result, flow.unit_bits);
    int64_t *picks = dt_arena_take(arena, count * sizeof *picks);
    for (size_t unit = 0; unit < count; unit++) {
        const struct dt_vector_bit bit = {(int32_t)function.count - 1,
                                          (int32_t)unit * flow.unit_bits};
        const struct dt_vector_bit origin = dt_vector_trace_back(rules, &function, bit);
        if (origin.value == DT_VECTOR_UNKNOWN_MASK) return dt_refused("a mask that is not known");
        picks[unit] = origin.value == DT_VECTOR_NO_VALUE
                          ? -1
                          : inputs.first_unit[origin.value] + origin.bit / flow.unit_bits;
    }

    const size_t period = (size_t)(result->element.bits / flow.unit_bits);
    struct dt_vector_op *shuffle = dt_vector_append(&program->function, DT_VECTOR_PERMUTE, arena);
    shuffle->type = *result;
    shuffle->unit_bits = (struct dt_vector_indices){.count = 1, .at = {flow.unit_bits}};
    shuffle->operands = dt_vector_store(&program->function, inputs.operands, inputs.count, arena);
    shuffle->list = dt_vector_store(&program->function, picks,
                                    rules->is_splat(picks, count, period) ? period : count, arena);
    return dt_lowered(program);
}

const struct dt_engine dt_vector_engine = {&right_rules, sizeof right_rules, lower};
