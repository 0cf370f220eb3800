/* Operations that only make lanes or move them between vectors. */
#include "oracle/interp/dialects/vector/lanes.h"

#include <string.h>

/* Release 16 has other names for some lists. */
static struct dt_ints list_named(struct dt_thread *thread, const struct dt_ir_op *op,
                                 const char *name, const char *older_name) {
    size_t next = op->operands.count;
    return dt_mixed_ints(thread, op, dt_ir_attribute(op, name) ? name : older_name, &next);
}

static void copy_lanes(struct dt_thread *thread, const struct dt_value *to, int64_t to_first,
                       const struct dt_value *from, int64_t from_first, int64_t count) {
    dt_expect_shapes(thread, to_first >= 0 && to_first <= to->count - count && from_first >= 0 &&
                                 from_first <= from->count - count);
    memcpy(to->at + to_first, from->at + from_first, (size_t)count * sizeof *to->at);
}

static struct dt_value *result_from(struct dt_thread *thread, const struct dt_ir_op *op,
                                    size_t operand) {
    const struct dt_value *from = dt_operand(thread, op, operand);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    dt_expect_shapes(thread, result->count == from->count);
    copy_lanes(thread, result, 0, from, 0, from->count);
    return result;
}

/* ---- Making and taking apart ---- */

static void vscale(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(DT_IR_VSCALE, 64));
}

static void step(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = dt_exact(i, result->type->element.bits);
}

static void from_elements(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = dt_operand(thread, op, i)->at[0];
}

static void to_elements(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    for (size_t i = 0; i < op->results.count; i++)
        dt_set_element(thread, &op->results.at[i], *dt_lane(thread, source, (int64_t)i));
}

static void print(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (!thread->world->effect || !thread->world->effect(thread, op, op->name))
        dt_stop(thread, DT_END_UNSUPPORTED, "%s", op->name);
}

/* ---- Whole vectors ---- */

static void shape_cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    result_from(thread, op, 0);
}

static void bitcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const size_t from = dt_ir_scalar_bits(source->type), to = dt_ir_scalar_bits(result->type);
    dt_expect_shapes(thread, to > 0 && source->count * from == result->count * to);
    dt_recut(thread, source->at, source->count, (unsigned)from, result->at, (unsigned)to);
}

static void broadcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    dt_expect_shapes(thread, source->shape->count <= result->shape->count);
    const size_t added = result->shape->count - source->shape->count;
    for (struct dt_place to = dt_first_place(result->shape); !to.is_past; dt_next_place(&to)) {
        struct dt_ints from = {source->shape->count};
        for (size_t d = 0; d < from.count; d++)
            from.at[d] = source->shape->at[d] == 1 ? 0 : to.index.at[added + d];
        result->at[to.number] = *dt_lane_at(thread, source, &from);
    }
}

static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const struct dt_ints order = list_named(thread, op, "permutation", "transp");
    for (size_t d = 0; d < order.count; d++)
        dt_expect_shapes(thread, (uint64_t)order.at[d] < order.count);
    for (struct dt_place to = dt_first_place(result->shape); !to.is_past; dt_next_place(&to)) {
        struct dt_ints from = {order.count};
        for (size_t d = 0; d < order.count; d++)
            from.at[order.at[d]] = to.index.at[d];
        result->at[to.number] = *dt_lane_at(thread, source, &from);
    }
}

/* Column-major, as in LLVM. */
static void flat_transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const int64_t rows = dt_ir_op_int(op, "rows", 0), columns = dt_ir_op_int(op, "columns", 0);
    dt_expect_shapes(thread, rows > 0 && (dt_wide)rows * columns == result->count);
    for (int64_t i = 0; i < result->count; i++)
        result->at[i] = *dt_lane(thread, source, i % columns * rows + i / columns);
}

static void shuffle(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *first = dt_operand(thread, op, 0), *second = dt_operand(thread, op, 1);
    const struct dt_ir_numbers *picks = dt_needed(thread, dt_ir_op_ints(op, "mask"));
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    dt_expect_shapes(thread, picks->count > 0 && result->count % picks->count == 0);
    const int64_t each = (int64_t)(result->count / picks->count);
    dt_fill(result, dt_poison());
    for (int64_t i = 0; i < (int64_t)picks->count; i++) {
        if (picks->at[i] == -1) continue;
        dt_expect_shapes(thread, picks->at[i] >= 0 && picks->at[i] <= INT32_MAX);
        const int64_t from = picks->at[i] * each;
        if (from < first->count)
            copy_lanes(thread, result, i * each, first, from, each);
        else
            copy_lanes(thread, result, i * each, second, from - first->count, each);
    }
}

static void interleave(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t half = 0; half < 2; half++) {
        const struct dt_value *source = dt_operand(thread, op, half);
        for (size_t i = half; i < result->count; i += 2)
            result->at[i] = *dt_lane(thread, source, (int64_t)i / 2);
    }
}

static void deinterleave(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    for (size_t half = 0; half < 2; half++) {
        struct dt_value *result = dt_result(thread, op, half, NULL);
        for (size_t i = 0; i < result->count; i++)
            result->at[i] = *dt_lane(thread, source, (int64_t)(2 * i + half));
    }
}

/* ---- Parts at a position ---- */

/* The first lane at the position, or DT_NONE if that makes the result poison. The dynamic entries
 * are the operands from `next` on. A -1 among those may be poison, or as wrong as any other. */
static int64_t first_lane(struct dt_thread *thread, const struct dt_ir_op *op,
                          const struct dt_value *vector, size_t next) {
    const char *name = dt_ir_attribute(op, "static_position") ? "static_position" : "position";
    const struct dt_ir_numbers *written = dt_ir_op_ints(op, name);
    for (size_t d = 0; written && d < written->count; d++)
        if (written->at[d] == -1) return DT_NONE;
    for (size_t i = next; i < op->operands.count; i++) {
        if (dt_operand(thread, op, i)->at[0].mark != DT_POISON) continue;
        dt_open_point(thread, "a position is poison");
        return DT_NONE;
    }
    const struct dt_ints position = dt_ir_attribute(op, name)
                                        ? dt_mixed_ints(thread, op, name, &next)
                                        : dt_indices(thread, op, next, op->operands.count - next);
    dt_expect_shapes(thread, position.count <= vector->shape->count);
    const int64_t number = dt_number_in(vector->shape, position.at);
    if (number == DT_NONE) dt_open_point(thread, "a position lies outside its vector");
    return number;
}

static void extract(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    const int64_t first = first_lane(thread, op, source, 1);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    if (first == DT_NONE)
        dt_fill(result, dt_poison());
    else
        copy_lanes(thread, result, 0, source, first, result->count);
}

static void insert(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *part = dt_operand(thread, op, 0);
    struct dt_value *result = result_from(thread, op, 1);
    const int64_t first = first_lane(thread, op, result, 2);
    if (first == DT_NONE)
        dt_fill(result, dt_poison());
    else
        copy_lanes(thread, result, first, part, 0, part->count);
}

static int64_t scaled_position(struct dt_thread *thread, const struct dt_ir_op *op,
                               const struct dt_value *part, const struct dt_value *whole) {
    const dt_wide first =
        (dt_wide)dt_ir_op_int(op, "pos", -1) * (part->type->scalable ? DT_IR_VSCALE : 1);
    DT_UNDEFINED_IF(first < 0 || first + part->count > whole->count, thread,
                    "the part does not fit the scalable vector");
    return (int64_t)first;
}

static void scalable_extract(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    struct dt_value *part = dt_result(thread, op, 0, NULL);
    copy_lanes(thread, part, 0, source, scaled_position(thread, op, part, source), part->count);
}

static void scalable_insert(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *part = dt_operand(thread, op, 0);
    struct dt_value *result = result_from(thread, op, 1);
    copy_lanes(thread, result, scaled_position(thread, op, part, result), part, 0, part->count);
}

/* A part of lower rank lies along the last dimensions. */
static void move_slice(struct dt_thread *thread, const struct dt_ir_op *op,
                       const struct dt_value *part, const struct dt_value *whole, bool inserts) {
    size_t next = op->operands.count;
    struct dt_ints origin = dt_mixed_ints(thread, op, "offsets", &next);
    const struct dt_ints strides = dt_mixed_ints(thread, op, "strides", &next);
    for (size_t d = 0; d < strides.count; d++)
        if (strides.at[d] != 1) dt_not_modelled(thread, "a stride other than 1");
    origin.count = whole->shape->count;
    dt_expect_shapes(thread, part->shape->count <= origin.count &&
                                 dt_number_in(whole->shape, origin.at) != DT_NONE);
    for (struct dt_place at = dt_first_place(part->shape); !at.is_past; dt_next_place(&at)) {
        struct dt_ints index = origin;
        for (size_t d = 0; d < at.index.count; d++)
            index.at[origin.count - at.index.count + d] += at.index.at[d];
        struct dt_element *lane = dt_lane_at(thread, whole, &index);
        if (inserts)
            *lane = part->at[at.number];
        else
            part->at[at.number] = *lane;
    }
}

static void extract_strided_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    move_slice(thread, op, dt_result(thread, op, 0, NULL), dt_operand(thread, op, 0), false);
}

static void insert_strided_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    move_slice(thread, op, dt_operand(thread, op, 0), result_from(thread, op, 1), true);
}

const struct dt_meaning dt_vector_move_meanings[] = {
    {"vector.bitcast", bitcast},
    {"vector.broadcast", broadcast},
    {"vector.deinterleave", deinterleave},
    {"vector.extract", extract},
    {"vector.extract_strided_slice", extract_strided_slice},
    {"vector.extractelement", extract},
    {"vector.flat_transpose", flat_transpose},
    {"vector.from_elements", from_elements},
    {"vector.insert", insert},
    {"vector.insert_strided_slice", insert_strided_slice},
    {"vector.insertelement", insert},
    {"vector.interleave", interleave},
    {"vector.print", print},
    {"vector.scalable.extract", scalable_extract},
    {"vector.scalable.insert", scalable_insert},
    {"vector.shape_cast", shape_cast},
    {"vector.shuffle", shuffle},
    {"vector.splat", broadcast},
    {"vector.step", step},
    {"vector.to_elements", to_elements},
    {"vector.transpose", transpose},
    {"vector.vscale", vscale},
    {NULL},
};
