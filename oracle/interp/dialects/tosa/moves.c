/* Constants, and operations that only move elements. A !tosa.shape is a row of its extents. */
#include "oracle/interp/dialects/tosa/rules.h"

static const struct dt_ir_constant *values_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (op->results.count != 1) dt_not_modelled(thread, "too few results");
    return dt_ir_op_constant(op, dt_ir_attribute(op, "values") ? "values" : "value");
}

static void constant(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_constant *values = values_of(thread, op);
    if (op->results.at->type->item->container != DT_IR_SCALAR)
        dt_not_modelled(thread, "elements of this type");
    dt_set_constant(thread, dt_slot(thread, op->results.at), op->results.at->type, values);
}

static void const_shape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_constant *values = dt_needed(thread, values_of(thread, op));
    struct dt_value *shape = dt_define_row(thread, dt_slot(thread, op->results.at),
                                           op->results.at->type, dt_element_count(values->type));
    for (size_t d = 0; d < shape->count; d++)
        shape->at[d] = (struct dt_element){values->at[values->count > 1 ? d : 0]};
}

static void copy_in_order(struct dt_thread *thread, const struct dt_ir_op *op,
                          const struct dt_value *input, const struct dt_ints *shape) {
    struct dt_value *result = dt_tosa_result(thread, op, shape);
    DT_UNDEFINED_IF(result->count != input->count, thread, "it changes the number of elements");
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = input->at[i];
}

static void identity(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    copy_in_order(thread, op, input, input->shape);
}

static void reshape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const struct dt_ir_numbers written = dt_tosa_list(thread, op, "new_shape", 1);
    if (written.count > DT_MAX_RANK) dt_not_modelled(thread, "too high a rank");
    struct dt_ints shape = {written.count};
    int64_t *inferred = NULL;
    for (size_t d = 0; d < shape.count; d++) {
        shape.at[d] = written.at[d];
        if (shape.at[d] >= 0) continue;
        if (inferred) dt_not_modelled(thread, "several extents to infer");
        inferred = &shape.at[d];
        *inferred = 1;
    }
    const int64_t known = dt_ints_product(&shape);
    if (inferred) *inferred = input->count / DT_MAX(known, 1);
    copy_in_order(thread, op, input, &shape);
}

/* A list with `each` entries for each dimension of the input. */
static const int64_t *per_dimension(struct dt_thread *thread, const struct dt_ir_op *op,
                                    const char *name, size_t operand, size_t each) {
    const struct dt_ir_numbers list = dt_tosa_list(thread, op, name, operand);
    DT_UNDEFINED_IF(list.count != each * dt_operand(thread, op, 0)->shape->count, thread,
                    "its %s is of another rank than its input", name);
    for (size_t i = 0; i < list.count; i++)
        if (list.at[i] != (int32_t)list.at[i]) dt_stop(thread, DT_END_LIMIT, "too large a value");
    return list.at;
}

static struct dt_element element_at(struct dt_thread *thread, const struct dt_value *tensor,
                                    const int64_t *index) {
    const int64_t number = dt_number_in(tensor->shape, index);
    if (number == DT_NONE) dt_stop(thread, DT_END_OUT_OF_BOUNDS, "it reads outside a tensor");
    return tensor->at[number];
}

static void slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const int64_t *start = per_dimension(thread, op, "start", 1, 1);
    const int64_t *size = per_dimension(thread, op, "size", 2, 1);
    struct dt_ints shape = *input->shape;
    for (size_t d = 0; d < shape.count; d++)
        shape.at[d] = size[d] == -1 ? shape.at[d] - start[d] : size[d];
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    for (struct dt_place to = dt_first_place(&shape); !to.is_past; dt_next_place(&to)) {
        struct dt_ints from = to.index;
        for (size_t d = 0; d < shape.count; d++)
            from.at[d] += start[d];
        result->at[to.number] = element_at(thread, input, from.at);
    }
}

static void tile(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const int64_t *multiples = per_dimension(thread, op, "multiples", 1, 1);
    struct dt_ints shape = *input->shape;
    for (size_t d = 0; d < shape.count; d++) {
        if (multiples[d] == -1) dt_not_modelled(thread, "a multiple that is not known");
        shape.at[d] = (int64_t)DT_MIN((dt_wide)shape.at[d] * multiples[d], DT_MAX_NUMBER);
    }
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    for (struct dt_place to = dt_first_place(&shape); !to.is_past; dt_next_place(&to)) {
        struct dt_ints from = to.index;
        for (size_t d = 0; d < shape.count; d++)
            from.at[d] %= input->shape->at[d];
        result->at[to.number] = element_at(thread, input, from.at);
    }
}

static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const int64_t *order = per_dimension(thread, op, "perms", 1, 1);
    struct dt_ints shape = *input->shape;
    bool is_taken[DT_MAX_RANK] = {false};
    for (size_t d = 0; d < shape.count; d++) {
        if ((uint64_t)order[d] >= shape.count || is_taken[order[d]])
            dt_stop(thread, DT_END_UNDEFINED, "its perms are no permutation");
        is_taken[order[d]] = true;
        shape.at[d] = input->shape->at[order[d]];
    }
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    for (struct dt_place to = dt_first_place(&shape); !to.is_past; dt_next_place(&to)) {
        struct dt_ints from = to.index;
        for (size_t d = 0; d < shape.count; d++)
            from.at[order[d]] = to.index.at[d];
        result->at[to.number] = element_at(thread, input, from.at);
    }
}

static void reverse(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const size_t axis = dt_tosa_axis(thread, op, input->shape->count);
    struct dt_value *result = dt_tosa_result(thread, op, input->shape);
    for (struct dt_place to = dt_first_place(input->shape); !to.is_past; dt_next_place(&to)) {
        struct dt_ints from = to.index;
        from.at[axis] = to.shape.at[axis] - 1 - from.at[axis];
        result->at[to.number] = element_at(thread, input, from.at);
    }
}

/* What falls outside the result is left out. */
static void paste(const struct dt_value *result, const struct dt_value *part,
                  const struct dt_ints *origin) {
    for (struct dt_place from = dt_first_place(part->shape); !from.is_past; dt_next_place(&from)) {
        struct dt_ints to = from.index;
        for (size_t d = 0; d < to.count; d++)
            to.at[d] += origin->at[d];
        const int64_t number = dt_number_in(result->shape, to.at);
        if (number != DT_NONE) result->at[number] = part->at[from.number];
    }
}

static void concat(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_ints shape = *dt_tosa_operand(thread, op, 0)->shape, origin = {shape.count};
    const size_t axis = dt_tosa_axis(thread, op, shape.count);
    for (size_t i = 1; i < op->operands.count; i++) {
        struct dt_ints other = *dt_tosa_operand(thread, op, i)->shape;
        shape.at[axis] += other.at[axis];
        other.at[axis] = shape.at[axis];
        DT_UNDEFINED_IF(!dt_same_ints(&shape, &other), thread, "its operands differ in shape");
    }
    const struct dt_value *result = dt_tosa_result(thread, op, &shape);
    for (size_t i = 0; i < op->operands.count; i++) {
        const struct dt_value *part = dt_operand(thread, op, i);
        paste(result, part, &origin);
        origin.at[axis] += part->shape->at[axis];
    }
}

static void pad(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *input = dt_tosa_operand(thread, op, 0);
    const int64_t *padding = per_dimension(thread, op, "padding", 1, 2);
    struct dt_ints shape = *input->shape, origin = {shape.count};
    for (size_t d = 0; d < shape.count; d++) {
        const int64_t before = padding[2 * d], after = padding[2 * d + 1];
        dt_tosa_require(thread, before >= 0 && after >= 0, "its padding is negative");
        origin.at[d] = before;
        shape.at[d] += before + after;
    }
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    dt_fill(result, op->operands.count > 2 ? dt_tosa_operand(thread, op, 2)->at[0]
                                           : dt_exact(dt_tosa_zero_point(thread, op, "input_zp", 2),
                                                      result->type->element.bits));
    dt_spend(thread, input->count);
    paste(result, input, &origin);
}

/* Values are [batch, row, channel], and indices name rows: [batch, n]. Gives [batch, n, channel].
 */
static struct dt_ints picked_shape(struct dt_thread *thread, const struct dt_value *values,
                                   const struct dt_value *indices) {
    DT_UNDEFINED_IF(values->shape->count != 3 || indices->shape->count != 2 ||
                        values->shape->at[0] != indices->shape->at[0],
                    thread, "its operands differ in shape");
    return (struct dt_ints){3, {values->shape->at[0], indices->shape->at[1], values->shape->at[2]}};
}

static int64_t picked_number(struct dt_thread *thread, const struct dt_value *values,
                             const struct dt_value *indices, struct dt_ints index) {
    index.at[1] =
        dt_steer(thread, element_at(thread, indices, index.at), indices->type->element.bits);
    const int64_t number = dt_number_in(values->shape, index.at);
    if (number == DT_NONE) dt_stop(thread, DT_END_OUT_OF_BOUNDS, "an index names no row");
    return number;
}

static void gather(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *values = dt_tosa_operand(thread, op, 0);
    const struct dt_value *indices = dt_tosa_operand(thread, op, 1);
    const struct dt_ints shape = picked_shape(thread, values, indices);
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    for (struct dt_place at = dt_first_place(&shape); !at.is_past; dt_next_place(&at))
        result->at[at.number] = values->at[picked_number(thread, values, indices, at.index)];
}

static void scatter(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *indices = dt_tosa_operand(thread, op, 1);
    const struct dt_value *updates = dt_tosa_operand(thread, op, 2);
    identity(thread, op);
    struct dt_value *result = dt_slot(thread, op->results.at);
    const struct dt_ints shape = picked_shape(thread, result, indices);
    DT_UNDEFINED_IF(!dt_same_ints(&shape, updates->shape), thread, "its operands differ in shape");
    bool *is_written = dt_run_memory(thread, result->count);
    dt_spend(thread, updates->count);
    for (struct dt_place at = dt_first_place(&shape); !at.is_past; dt_next_place(&at)) {
        const int64_t number = picked_number(thread, result, indices, at.index);
        dt_tosa_require(thread, !is_written[number], "it scatters two rows to one place");
        is_written[number] = true;
        result->at[number] = updates->at[at.number];
    }
}

const struct dt_meaning dt_tosa_move_meanings[] = {
    {"tosa.concat", concat},
    {"tosa.const", constant},
    {"tosa.const_shape", const_shape},
    {"tosa.gather", gather},
    {"tosa.identity", identity},
    {"tosa.pad", pad},
    {"tosa.reshape", reshape},
    {"tosa.reverse", reverse},
    {"tosa.scatter", scatter},
    {"tosa.slice", slice},
    {"tosa.tile", tile},
    {"tosa.transpose", transpose},
    {NULL},
};
