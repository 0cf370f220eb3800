/* The operations of `tensor` that make one, change its shape, or move single elements. They are
 * pure, so a compiler may hoist them: where a program's leaves its tensor, it gets poison. */
#include "oracle/interp/shapes.h"

#include <string.h>

static void empty(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints sizes = dt_result_sizes(thread, op, 0);
    dt_fill_unspecified(thread, dt_result(thread, op, 0, &sizes));
}

static void splat(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints sizes = dt_result_sizes(thread, op, 1);
    dt_fill(dt_result(thread, op, 0, &sizes), dt_operand(thread, op, 0)->at[0]);
}

static void from_elements(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = dt_operand(thread, op, i)->at[0];
}

static struct dt_element yielded_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                    const struct dt_ints *index) {
    const struct dt_ir_block *body = dt_body_with(thread, op, index->count);
    for (size_t d = 0; d < index->count; d++)
        dt_set_number(thread, &body->arguments.at[d], index->at[d]);
    if (thread->world->is_source) dt_begin_iteration(thread);
    return dt_operand(thread, dt_needed(thread, dt_evaluate(thread, op, 0)), 0)->at[0];
}

static void generate(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints sizes = dt_result_sizes(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, &sizes);
    dt_enter(thread, op, 0);
    for (struct dt_place place = dt_first_place(&sizes); !place.is_past; dt_next_place(&place))
        result->at[place.number] = yielded_at(thread, op, &place.index);
    dt_leave(thread);
}

static void pad(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    size_t next = 1;
    const struct dt_ints low = dt_mixed_ints(thread, op, "static_low", &next);
    const struct dt_ints high = dt_mixed_ints(thread, op, "static_high", &next);
    struct dt_ints sizes = *source->shape, index = sizes;
    for (size_t d = 0; d < sizes.count; d++) {
        if (low.at[d] < 0 || high.at[d] < 0) dt_open_point(thread, "a padding is negative");
        sizes.at[d] = dt_bounded_size(thread, (dt_wide)low.at[d] + sizes.at[d] + high.at[d]);
    }
    struct dt_value *result = dt_result(thread, op, 0, &sizes);
    dt_enter(thread, op, 0);
    for (struct dt_place place = dt_first_place(&sizes); !place.is_past; dt_next_place(&place)) {
        for (size_t d = 0; d < sizes.count; d++)
            index.at[d] = (int64_t)((uint64_t)place.index.at[d] - (uint64_t)low.at[d]);
        const int64_t number = dt_number_in(source->shape, index.at);
        result->at[place.number] =
            number != DT_NONE ? source->at[number] : yielded_at(thread, op, &place.index);
    }
    dt_leave(thread);
}

/* ---- The same elements in another shape ---- */

static void give_in_shape(struct dt_thread *thread, const struct dt_ir_op *op,
                          const struct dt_ints *shape) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, shape);
    DT_UNDEFINED_IF(result->count != source->count, thread, "it changes the number of elements");
    memcpy(result->at, source->at, result->count * sizeof *result->at);
}

static void cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    give_in_shape(thread, op, dt_operand(thread, op, 0)->shape);
}

static void bitcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_run_elementwise(thread, op, dt_needed(thread, dt_meaning_named("arith.bitcast")));
}

static void reshape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints shape =
        dt_shape_in_operand(thread, op, 1, dt_operand(thread, op, 0)->shape);
    give_in_shape(thread, op, &shape);
}

static void collapse_shape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints shape = dt_collapsed(thread, op, dt_operand(thread, op, 0)->shape);
    give_in_shape(thread, op, &shape);
}

static void expand_shape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints shape = dt_expanded(thread, op, dt_operand(thread, op, 0)->shape);
    give_in_shape(thread, op, &shape);
}

/* ---- One element ---- */

/* The number of the element that the operands after a tensor name. DT_NONE only in a program. */
static int64_t number_named(struct dt_thread *thread, const struct dt_ir_op *op, size_t place) {
    const struct dt_ints *shape = dt_operand(thread, op, place)->shape;
    for (size_t d = 0; d < shape->count && !thread->world->is_source; d++)
        if (dt_operand(thread, op, place + 1 + d)->at[0].mark == DT_POISON) return DT_NONE;
    const struct dt_ints index = dt_indices(thread, op, place + 1, shape->count);
    const int64_t number = dt_number_in(shape, index.at);
    if (number == DT_NONE && thread->world->is_source)
        dt_stop(thread, DT_END_OUT_OF_BOUNDS, "its index lies outside the tensor");
    return number;
}

static void extract(struct dt_thread *thread, const struct dt_ir_op *op) {
    const int64_t number = number_named(thread, op, 0);
    dt_fill(dt_result(thread, op, 0, NULL),
            number != DT_NONE ? dt_operand(thread, op, 0)->at[number] : dt_poison());
}

static void insert(struct dt_thread *thread, const struct dt_ir_op *op) {
    const int64_t number = number_named(thread, op, 1);
    struct dt_value *result = dt_result_from(thread, op, 0, 1);
    if (number == DT_NONE)
        dt_fill(result, dt_poison());
    else
        result->at[number] = dt_operand(thread, op, 0)->at[0];
}

const struct dt_meaning dt_tensor_elements_meanings[] = {
    {"tensor.bitcast", bitcast},
    {"tensor.cast", cast},
    {"tensor.collapse_shape", collapse_shape},
    {"tensor.dim", dt_give_dimension},
    {"tensor.empty", empty},
    {"tensor.expand_shape", expand_shape},
    {"tensor.extract", extract},
    {"tensor.from_elements", from_elements},
    {"tensor.generate", generate},
    {"tensor.insert", insert},
    {"tensor.pad", pad},
    {"tensor.rank", dt_give_rank},
    {"tensor.reshape", reshape},
    {"tensor.splat", splat},
    {"tensor.yield", dt_yield},
    {NULL},
};
