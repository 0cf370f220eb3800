/* Reductions along one axis. */
#include "oracle/interp/dialects/tosa/rules.h"

#include <math.h>

enum reduction { ALL = 1, ANY, SUM, PRODUCT, MAXIMUM, MINIMUM };

/* The elements that make one result. */
struct line {
    const struct dt_element *first;
    int64_t length, stride;
};

static struct line line_of(const struct dt_value *input, size_t axis, int64_t number) {
    struct line line = {NULL, input->shape->at[axis], 1};
    for (size_t d = axis + 1; d < input->shape->count; d++)
        line.stride *= input->shape->at[d];
    line.first =
        input->at + number / line.stride * line.length * line.stride + number % line.stride;
    return line;
}

static const struct dt_value *input_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    if (input->count == 0) dt_not_modelled(thread, "an empty tensor");
    dt_spend(thread, input->count);
    return input;
}

static const struct dt_meaning *row_for(struct dt_thread *thread, enum reduction reduction,
                                        const struct dt_ir_type *type) {
    const bool is_float = dt_ir_holds_floats(type);
    switch (reduction) {
    case ALL: return dt_tosa_row(thread, "arith.andi");
    case ANY: return dt_tosa_row(thread, "arith.ori");
    case SUM: return dt_tosa_row(thread, is_float ? "arith.addf" : "arith.addi");
    case PRODUCT: return dt_tosa_row(thread, is_float ? "arith.mulf" : "arith.muli");
    default: return dt_tosa_extreme(thread, type, reduction == MAXIMUM);
    }
}

static void reduce(struct dt_thread *thread, const struct dt_ir_op *op) {
    const enum reduction reduction = (enum reduction)dt_plan_of(op)->variant;
    const struct dt_value *input = input_of(thread, op);
    const struct dt_type type = input->type->element;
    struct dt_ints shape = *input->shape;
    const size_t axis = dt_tosa_axis(thread, op, shape.count);
    shape.at[axis] = 1;
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    if (!dt_type_equal(type, result->type->element))
        dt_not_modelled(thread, "elements of several types");
    const struct dt_meaning *row = row_for(thread, reduction, input->type);
    thread->reordering++;
    for (int64_t i = 0; i < result->count; i++) {
        const struct line line = line_of(input, axis, i);
        struct dt_element total = dt_tosa_loosened(thread, line.first[0], type, 0);
        for (int64_t k = 1; k < line.length; k++) {
            const struct dt_element next = line.first[k * line.stride];
            if (reduction == SUM && !dt_type_is_float(type))
                dt_tosa_fitting(thread,
                                dt_tosa_integer(thread, total, input->type) +
                                    dt_tosa_integer(thread, next, input->type),
                                type.bits);
            total = dt_tosa_apply(thread, row, type, total, next);
        }
        if (reduction >= MAXIMUM && dt_tosa_is_at_start(total, type, reduction == MAXIMUM))
            dt_leave_open(&total);
        result->at[i] = total;
    }
    thread->reordering--;
}

/* The first of the greatest. A NaN is greater than any number, unless it is ignored. */
static struct dt_element place_of_greatest(struct dt_thread *thread, struct line line,
                                           const struct dt_ir_type *type) {
    const bool ignores_nan = dt_tosa_ignores_nan(thread->op);
    struct dt_element place = {0};
    long double greatest = 0;
    for (int64_t k = 0; k < line.length; k++) {
        const struct dt_element next =
            dt_tosa_flushable(thread, line.first[k * line.stride], type->element);
        const long double number = dt_ir_holds_floats(type)
                                       ? dt_real(next, type->element)
                                       : (long double)dt_tosa_integer(thread, next, type);
        place.mark = DT_MAX(place.mark, next.mark);
        /* Before nan_mode, the specification was silent on NaN. */
        if (next.slack > 0 || (isnan(number) && !dt_ir_attribute(thread->op, "nan_mode")))
            dt_leave_open(&place);
        const bool wins = isnan(number) != isnan(greatest) ? (isnan(number) != 0) != ignores_nan
                                                           : number > greatest;
        if (k > 0 && !wins) continue;
        greatest = number;
        place.bits = (dt_uwide)k;
    }
    if (dt_tosa_is_at_start(line.first[(int64_t)place.bits * line.stride], type->element, true))
        dt_leave_open(&place);
    return place;
}

static void argmax(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = input_of(thread, op);
    const size_t axis = dt_tosa_axis(thread, op, input->shape->count);
    struct dt_ints shape = {0};
    for (size_t d = 0; d < input->shape->count; d++)
        if (d != axis) shape.at[shape.count++] = input->shape->at[d];
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    const unsigned width = result->type->element.bits;
    for (int64_t i = 0; i < result->count; i++) {
        struct dt_element place = place_of_greatest(thread, line_of(input, axis, i), input->type);
        place.bits =
            dt_wrapped((dt_uwide)dt_tosa_fitting(thread, (dt_wide)place.bits, width), width);
        result->at[i] = place;
    }
}

const struct dt_meaning dt_tosa_reduction_meanings[] = {
    {"tosa.argmax", argmax},
    {"tosa.reduce_all", reduce, .variant = ALL},
    {"tosa.reduce_any", reduce, .variant = ANY},
    {"tosa.reduce_max", reduce, .variant = MAXIMUM},
    {"tosa.reduce_min", reduce, .variant = MINIMUM},
    {"tosa.reduce_prod", reduce, .variant = PRODUCT}, /* MLIR 16 and 19 */
    {"tosa.reduce_product", reduce, .variant = PRODUCT},
    {"tosa.reduce_sum", reduce, .variant = SUM},
    {NULL},
};
