/* Operations that combine lanes. Each is built on rows of arith, and may take them in any order. */
#include "oracle/interp/dialects/vector/lanes.h"

#include <math.h>

enum neutral { ZERO, ONE, ALL_ONES, HIGHEST, LOWEST, NOT_A_NUMBER };

static const struct kind {
    const char *word, *on_integers, *on_floats;
    enum neutral neutral;
    bool is_loose; /* release 16 does not say what comes of a NaN, or of zeros of both signs */
} kinds[] = {
    {"add", "arith.addi", "arith.addf", ZERO},
    {"mul", "arith.muli", "arith.mulf", ONE},
    {"and", "arith.andi", NULL, ALL_ONES},
    {"or", "arith.ori", NULL, ZERO},
    {"xor", "arith.xori", NULL, ZERO},
    {"minui", "arith.minui", NULL, ALL_ONES},
    {"maxui", "arith.maxui", NULL, ZERO},
    {"minsi", "arith.minsi", NULL, HIGHEST},
    {"maxsi", "arith.maxsi", NULL, LOWEST},
    {"minnumf", NULL, "arith.minnumf", NOT_A_NUMBER},
    {"maxnumf", NULL, "arith.maxnumf", NOT_A_NUMBER},
    {"minimumf", NULL, "arith.minimumf", HIGHEST},
    {"maximumf", NULL, "arith.maximumf", LOWEST},
    {"minf", NULL, "arith.minimumf", HIGHEST, true},
    {"maxf", NULL, "arith.maximumf", LOWEST, true},
};
static const struct kind *const adding = &kinds[0], *const multiplying = &kinds[1];

struct combiner {
    struct dt_thread *thread;
    const struct kind *kind;
    const struct dt_meaning *row;
    struct dt_type type;
};

static const struct dt_meaning *row_named(struct dt_thread *thread, const char *name) {
    const struct dt_meaning *row = name ? dt_meaning_named(name) : NULL;
    if (!row || !row->scalar) dt_not_modelled(thread, "such a kind for its elements");
    return row;
}

static struct combiner combiner_for(struct dt_thread *thread, const struct kind *kind,
                                    const struct dt_value *result) {
    const struct dt_type type = result->type->element;
    const char *name = dt_type_is_float(type) ? kind->on_floats : kind->on_integers;
    return (struct combiner){thread, kind, row_named(thread, name), type};
}

static struct combiner combiner_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                   const struct dt_value *result) {
    const char *text = dt_ir_attribute(op, "kind");
    for (size_t i = 0; i < DT_COUNT(kinds); i++)
        if (!text || dt_ir_has_word(text, kinds[i].word))
            return combiner_for(thread, &kinds[i], result);
    dt_not_modelled(thread, "such a kind");
}

static struct dt_element combine(const struct combiner *combiner, struct dt_element a,
                                 struct dt_element b) {
    struct dt_thread *thread = combiner->thread;
    const struct dt_type type = combiner->type;
    struct dt_scalars scalars = {
        thread, NULL, type, type, dt_plan_of(thread->op)->flags, combiner->row->variant, 2, {a, b}};
    dt_spend(thread, 1);
    dt_run_scalars(combiner->row, &scalars);
    struct dt_element made = scalars.out[0];
    if (combiner->kind->is_loose && thread->world->is_source) {
        if (isnan(dt_real(made, type))) made.mark = DT_MAX(made.mark, (uint8_t)DT_UNSPECIFIED);
        made.has_open_sign |= dt_real(made, type) == 0;
    }
    return made;
}

static struct dt_element neutral_of(const struct combiner *combiner) {
    static const float floats[] = {
        [ONE] = 1, [HIGHEST] = INFINITY, [LOWEST] = -INFINITY, [NOT_A_NUMBER] = NAN};
    const enum neutral neutral = combiner->kind->neutral;
    if (dt_type_is_float(combiner->type)) return dt_rounded(floats[neutral], combiner->type);
    const dt_uwide sign = (dt_uwide)1 << (combiner->type.bits - 1);
    const dt_uwide integers[NOT_A_NUMBER + 1] = {
        [ONE] = 1, [ALL_ONES] = ~(dt_uwide)0, [HIGHEST] = sign - 1, [LOWEST] = sign};
    return dt_exact((dt_wide)integers[neutral], combiner->type.bits);
}

static struct dt_value *accumulator(struct dt_thread *thread, const struct dt_ir_op *op,
                                    size_t operand) {
    if (op->results.count == 0) dt_not_modelled(thread, "too few results");
    return dt_set(thread, op->results.at, dt_operand(thread, op, operand));
}

/* ---- Reductions ---- */

/* Without an accumulator, a lowering may or may not start from the neutral value. */
static void reduction(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const struct combiner combiner = combiner_of(thread, op, result);
    const bool is_source = thread->world->is_source;
    bool has_begun = op->operands.count > 1;
    struct dt_element total = has_begun ? dt_operand(thread, op, 1)->at[0] : neutral_of(&combiner);
    dt_spend(thread, source->count);
    thread->reordering++;
    for (size_t i = 0; i < source->count; i++) {
        if (!dt_is_on(thread, thread->mask, i)) continue;
        total = has_begun ? combine(&combiner, total, source->at[i]) : source->at[i];
        has_begun = true;
    }
    thread->reordering--;
    if (is_source && !has_begun) total.mark = DT_UNSPECIFIED;
    if (is_source && combiner.kind == adding && dt_type_is_float(combiner.type))
        total.has_open_sign |= dt_real(total, combiner.type) == 0;
    result->at[0] = total;
}

static void multi_reduction(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0), *result = accumulator(thread, op, 1);
    const struct dt_ir_numbers *dims = dt_needed(thread, dt_ir_op_ints(op, "reduction_dims"));
    const struct combiner combiner = combiner_of(thread, op, result);
    /* The description would combine the accumulator, and MLIR's folder drops it on purpose. */
    if (dims->count == 0) dt_open_point(thread, "a reduction over no dimension");
    bool is_reduced[DT_MAX_RANK] = {false};
    for (size_t i = 0; i < dims->count; i++) {
        dt_expect_shapes(thread, (uint64_t)dims->at[i] < source->shape->count);
        is_reduced[dims->at[i]] = true;
    }
    dt_spend(thread, source->count);
    thread->reordering++;
    for (struct dt_place at = dt_first_place(source->shape); !at.is_past; dt_next_place(&at)) {
        if (!dt_is_on(thread, thread->mask, at.number)) continue;
        struct dt_ints kept = {0};
        for (size_t d = 0; d < at.index.count; d++)
            if (!is_reduced[d]) kept.at[kept.count++] = at.index.at[d];
        struct dt_element *total = dt_lane_at(thread, result, &kept);
        *total = combine(&combiner, *total, source->at[at.number]);
    }
    thread->reordering--;
}

/* An inclusive scan makes no use of the initial value. The second result is the first's last slice.
 */
static void scan(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0), *initial = dt_operand(thread, op, 1);
    struct dt_value *result = accumulator(thread, op, 0), *last = dt_result(thread, op, 1, NULL);
    const struct combiner combiner = combiner_of(thread, op, result);
    const int64_t dim = dt_ir_op_int(op, "reduction_dim", -1);
    const bool is_inclusive = dt_ir_op_int(op, "inclusive", 0) != 0;
    dt_expect_shapes(thread, (uint64_t)dim < source->shape->count);
    const int64_t length = source->shape->at[dim];
    int64_t stride = 1;
    for (size_t d = (size_t)dim + 1; d < source->shape->count; d++)
        stride *= source->shape->at[d];
    thread->reordering++;
    for (int64_t i = 0; i < source->count; i++) {
        const int64_t line = i / stride / length * stride + i % stride;
        if (i / stride % length > 0)
            result->at[i] = combine(&combiner, result->at[i - stride],
                                    source->at[is_inclusive ? i : i - stride]);
        else if (!is_inclusive)
            result->at[i] = *dt_lane(thread, initial, line);
        *dt_lane(thread, last, line) = result->at[i];
    }
    thread->reordering--;
}

/* ---- Products ---- */

static void fused_multiply_add(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_run_elementwise(thread, op, row_named(thread, "math.fma"));
}

static void outerproduct(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *left = dt_operand(thread, op, 0), *right = dt_operand(thread, op, 1);
    const bool accumulates = op->operands.count > 2;
    struct dt_value *result =
        accumulates ? accumulator(thread, op, 2) : dt_result(thread, op, 0, NULL);
    const struct combiner times = combiner_for(thread, multiplying, result);
    const struct combiner plus = accumulates ? combiner_of(thread, op, result) : times;
    const struct dt_meaning *fused =
        plus.kind == adding && dt_type_is_float(plus.type) ? row_named(thread, "math.fma") : NULL;
    dt_expect_shapes(thread, result->count == (uint64_t)left->count * right->count);
    for (size_t i = 0; i < result->count; i++) {
        const struct dt_element a = left->at[i / right->count], b = right->at[i % right->count];
        const bool is_on = dt_is_on(thread, thread->mask, i);
        struct dt_element *lane = &result->at[i];
        if (!accumulates) {
            *lane = combine(&times, a, b);
            if (!is_on && thread->world->is_source)
                lane->mark = DT_MAX(lane->mark, (uint8_t)DT_UNSPECIFIED);
        } else if (is_on && fused) {
            struct dt_scalars scalars = {thread, NULL,           plus.type, plus.type,
                                         0,      fused->variant, 3,         {a, b, *lane}};
            dt_run_scalars(fused, &scalars);
            *lane = scalars.out[0];
        } else if (is_on) {
            *lane = combine(&plus, combine(&times, a, b), *lane);
        }
    }
}

/* The row that widens an operand's elements to the result's, or NULL if they are the same. */
static const struct dt_meaning *promotion(struct dt_thread *thread, const struct dt_ir_type *from,
                                          struct dt_type to) {
    if (dt_type_equal(from->element, to)) return NULL;
    if (from->element.bits >= to.bits || from->sign == DT_IR_UNSIGNED ||
        dt_type_is_float(from->element) != dt_type_is_float(to))
        dt_not_modelled(thread, "operands that do not widen to its result");
    return row_named(thread, dt_type_is_float(to) ? "arith.extf" : "arith.extsi");
}

/* Sets the extents of the loops that run along a value. */
static void measure_loops(struct dt_thread *thread, const struct dt_ir_affine_map *map,
                          const struct dt_value *value, struct dt_ints *loops) {
    dt_expect_shapes(thread, map->results.count == value->shape->count);
    for (size_t d = 0; d < map->results.count; d++) {
        const struct dt_ir_affine *result = map->results.at[d];
        if (result->kind != DT_IR_AFFINE_OPERAND || result->value >= (int64_t)loops->count)
            dt_not_modelled(thread, "such an indexing map");
        loops->at[result->value] = value->shape->at[d];
    }
}

static struct dt_element *lane_in_loops(struct dt_thread *thread,
                                        const struct dt_ir_affine_map *map,
                                        const struct dt_value *value, const struct dt_ints *turns) {
    int64_t index[DT_MAX_RANK];
    for (size_t d = 0; d < map->results.count; d++)
        index[d] = turns->at[map->results.at[d]->value];
    return dt_lane(thread, value, dt_number_in(value->shape, index));
}

static void contract(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_affine_maps *maps = dt_needed(thread, dt_ir_op_maps(op, "indexing_maps"));
    if (op->operands.count != 3 || maps->count != 3) dt_not_modelled(thread, "masks as operands");
    if (maps->at[0].dimension_count > DT_MAX_RANK) dt_not_modelled(thread, "too high a rank");
    const struct dt_value *values[] = {dt_operand(thread, op, 0), dt_operand(thread, op, 1),
                                       accumulator(thread, op, 2)};
    const struct combiner times = combiner_for(thread, multiplying, values[2]);
    const struct combiner plus = combiner_of(thread, op, values[2]);
    const struct dt_meaning *widen[] = {promotion(thread, values[0]->type, plus.type),
                                        promotion(thread, values[1]->type, plus.type)};
    struct dt_ints loops = {maps->at[0].dimension_count};
    for (size_t i = 0; i < DT_COUNT(values); i++)
        measure_loops(thread, &maps->at[i], values[i], &loops);
    dt_expect_shapes(thread, dt_ints_product(&loops) > 0 &&
                                 (!thread->mask || dt_same_ints(thread->mask->shape, &loops)));
    thread->reordering++;
    for (struct dt_place at = dt_first_place(&loops); !at.is_past; dt_next_place(&at)) {
        dt_spend(thread, 1);
        if (!dt_is_on(thread, thread->mask, at.number)) continue;
        struct dt_element factors[2];
        for (size_t i = 0; i < 2; i++) {
            factors[i] = *lane_in_loops(thread, &maps->at[i], values[i], &at.index);
            if (widen[i])
                factors[i] =
                    dt_convert(thread, widen[i], values[i]->type->element, plus.type, factors[i]);
        }
        struct dt_element *total = lane_in_loops(thread, &maps->at[2], values[2], &at.index);
        *total = combine(&plus, *total, combine(&times, factors[0], factors[1]));
    }
    thread->reordering--;
}

/* An option of LLVM chooses the layout. The lowering of vector.contract takes it to be row-major.
 */
static void matrix_multiply(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *left = dt_operand(thread, op, 0), *right = dt_operand(thread, op, 1);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const int64_t rows = dt_ir_op_int(op, "lhs_rows", 0),
                  depth = dt_ir_op_int(op, "lhs_columns", 0),
                  columns = dt_ir_op_int(op, "rhs_columns", 0);
    dt_expect_shapes(thread, rows > 0 && (dt_wide)rows * depth == left->count &&
                                 (dt_wide)depth * columns == right->count &&
                                 (dt_wide)rows * columns == result->count);
    if (!dt_type_equal(left->type->element, result->type->element))
        dt_not_modelled(thread, "a result of another type");
    if ((rows > 1) + (depth > 1) + (columns > 1) > 1)
        dt_open_point(thread, "a flat matrix may be row-major or column-major");
    const struct combiner times = combiner_for(thread, multiplying, result);
    const struct combiner plus = combiner_for(thread, adding, result);
    thread->reordering++;
    for (int64_t i = 0; i < result->count; i++)
        for (int64_t k = 0; k < depth; k++) {
            const struct dt_element product = combine(&times, left->at[i / columns * depth + k],
                                                      right->at[k * columns + i % columns]);
            result->at[i] = k > 0 ? combine(&plus, result->at[i], product) : product;
        }
    thread->reordering--;
}

const struct dt_meaning dt_vector_reduction_meanings[] = {
    {"vector.contract", contract},
    {"vector.fma", fused_multiply_add},
    {"vector.matrix_multiply", matrix_multiply},
    {"vector.multi_reduction", multi_reduction},
    {"vector.outerproduct", outerproduct},
    {"vector.reduction", reduction},
    {"vector.scan", scan},
    {NULL},
};
