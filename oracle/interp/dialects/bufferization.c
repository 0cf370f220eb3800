/* Here a tensor and a buffer are copies of each other, but a compiler may make them one. So a
 * source's buffers are watched for any write that could tell the two apart. */
#include "oracle/interp/dialects/memref/access.h"

/* Whether an operation that may yet run uses a tensor. */
static bool may_yet_use_tensors(struct dt_thread *thread) {
    const struct dt_ir_op *function = thread->frame->function, *first = thread->op;
    if (function->regions.at[0].blocks.count > 1) return true;
    for (const struct dt_frame *frame = thread->frame; frame; frame = frame->outer)
        if (frame->function != function) return true;
    while (dt_ir_parent(first) && dt_ir_parent(first) != function)
        first = dt_ir_parent(first);
    for (const struct dt_ir_op *op = first; op; op = dt_ir_walk(op, function)) {
        dt_spend(thread, 1);
        for (size_t i = 0; i < op->operands.count && (op != first || op != thread->op); i++)
            if (op->operands.at[i]->type->container == DT_IR_TENSOR) return true;
    }
    return false;
}

static void watch_lent(struct dt_thread *thread, struct dt_buffer *buffer, int64_t offset,
                       int64_t bytes, const uint8_t *written) {
    (void)buffer, (void)offset, (void)bytes;
    if (written && may_yet_use_tensors(thread))
        dt_open_point(thread, "a buffer changes while a tensor made of it may be in use");
}

static void watch_borrowed(struct dt_thread *thread, struct dt_buffer *buffer, int64_t offset,
                           int64_t bytes, const uint8_t *written) {
    (void)buffer, (void)offset, (void)bytes;
    if (written) dt_open_point(thread, "a tensor's buffer changes");
}

/* Either of a clone's two buffers may be freed. */
static void watch_cloned(struct dt_thread *thread, struct dt_buffer *buffer, int64_t offset,
                         int64_t bytes, const uint8_t *written) {
    (void)buffer, (void)offset;
    DT_UNDEFINED_IF(written && bytes > 0, thread, "it writes to either side of a clone");
}

static struct dt_buffer *source_buffer(const struct dt_thread *thread,
                                       const struct dt_memref *memref) {
    return thread->world->is_source ? dt_buffer_near(thread->world, memref->allocated) : NULL;
}

/* The compiler may compute in a writable tensor's buffer, which then holds anything. */
static void to_tensor(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_shaped from = dt_shaped_operand(thread, op, 0);
    if (dt_result_type(thread, op)->container != DT_IR_TENSOR) dt_not_modelled(thread, "this type");
    const struct dt_shaped to = dt_shaped_of(thread, dt_result(thread, op, 0, &from.shape));
    dt_copy_shaped(thread, &to, &from);
    struct dt_buffer *buffer = source_buffer(thread, &from.memref);
    if (!buffer) return;
    const bool is_writable = dt_ir_attribute(op, "writable");
    if (buffer->watch && (is_writable || dt_ir_attribute(op, "restrict")))
        dt_open_point(thread, "a restricted buffer has another tensor");
    const unsigned width = dt_ir_scalar_bits(from.item);
    for (struct dt_place place = dt_first_place(&from.shape); is_writable && !place.is_past;
         dt_next_place(&place))
        dt_write(thread, &from, place.index.at, dt_unspecified(thread, width));
    if (!buffer->watch) buffer->watch = watch_lent;
}

static struct dt_buffer *give_copy(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_shaped from = dt_shaped_operand(thread, op, 0);
    const struct dt_ir_type *type = dt_result_type(thread, op);
    if (type->container != DT_IR_MEMREF) dt_not_modelled(thread, "this type");
    const struct dt_memref memref = dt_allocate_memref(thread, type, &from.shape, DT_BUFFER_HEAP);
    dt_copy_shaped(thread, &(struct dt_shaped){from.shape, type->item, NULL, memref}, &from);
    dt_set_memref(thread, dt_slot(thread, op->results.at), type, &memref);
    return source_buffer(thread, &memref);
}

/* In a program, the buffer of a tensor that was made of one is that one. */
static void to_buffer(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_type *type = dt_result_type(thread, op);
    dt_operand(thread, op, 0);
    const struct dt_ir_op *maker = op->operands.at[0]->op;
    if (maker && dt_ir_is(maker, "bufferization.to_tensor")) {
        const struct dt_memref lent = dt_memref_of(thread, dt_operand(thread, maker, 0));
        struct dt_buffer *original = source_buffer(thread, &lent);
        if (original) original->watch = watch_borrowed;
        if (!original && maker->operands.at[0]->type == type) {
            dt_set_memref(thread, dt_slot(thread, op->results.at), type, &lent);
            return;
        }
    }
    struct dt_buffer *buffer = give_copy(thread, op);
    if (buffer) buffer->watch = watch_borrowed;
}

static void clone(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref input = dt_memref_of(thread, dt_operand(thread, op, 0));
    struct dt_buffer *copy = give_copy(thread, op), *original = source_buffer(thread, &input);
    if (copy) copy->watch = watch_cloned;
    if (original && !original->watch) original->watch = watch_cloned;
}

static void alloc_tensor(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_segment copied = dt_ir_op_segment(op, 1);
    if (copied.count > 0) {
        dt_result_from(thread, op, 0, copied.first);
        return;
    }
    if (dt_result_type(thread, op)->rest) dt_not_modelled(thread, "an encoding");
    const struct dt_ints sizes = dt_result_sizes(thread, op, 0);
    dt_fill_unspecified(thread, dt_result(thread, op, 0, &sizes));
}

static void dealloc_tensor(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_operand(thread, op, 0);
    const struct dt_ir_value *tensor = op->operands.at[0];
    if (!thread->world->is_source) return;
    if (!tensor->op || !dt_ir_is(tensor->op, "bufferization.alloc_tensor") ||
        may_yet_use_tensors(thread))
        dt_open_point(thread, "a tensor that is freed may be in use");
}

static void materialize(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_shaped from = dt_shaped_operand(thread, op, 0);
    const struct dt_shaped to = op->results.count > 0
                                    ? dt_shaped_of(thread, dt_result_from(thread, op, 0, 1))
                                    : dt_shaped_operand(thread, op, 1);
    dt_copy_shaped(thread, &to, &from);
}

/* Whether one of the first `count` memrefs that it is to free lies in this buffer. */
static bool owns(struct dt_thread *thread, const struct dt_ir_op *op, size_t count,
                 const struct dt_value *memref) {
    const size_t first_condition = dt_ir_op_segment(op, 1).first;
    dt_spend(thread, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        if (dt_index(thread, op, first_condition + i) != 0 &&
            dt_operand(thread, op, i)->at[0].bits == memref->at[0].bits)
            return true;
    return false;
}

static void dealloc(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t count = dt_ir_op_segment(op, 0).count;
    for (size_t i = 0; i < op->results.count; i++)
        dt_set_number(thread, &op->results.at[i],
                      owns(thread, op, count, dt_operand(thread, op, 2 * count + i)));
    for (size_t i = 0; i < count; i++) {
        const struct dt_value *value = dt_operand(thread, op, i);
        bool is_kept = dt_index(thread, op, count + i) == 0 || owns(thread, op, i, value);
        for (size_t retained = 2 * count; retained < op->operands.count; retained++)
            is_kept |= dt_operand(thread, op, retained)->at[0].bits == value->at[0].bits;
        if (is_kept) continue;
        const struct dt_memref memref = dt_memref_of(thread, value);
        dt_free_memref(thread, &memref);
    }
}

const struct dt_meaning dt_bufferization_meanings[] = {
    {"bufferization.alloc_tensor", alloc_tensor},
    {"bufferization.clone", clone},
    {"bufferization.dealloc", dealloc},
    {"bufferization.dealloc_tensor", dealloc_tensor},
    {"bufferization.materialize_in_destination", materialize},
    {"bufferization.to_buffer", to_buffer},
    {"bufferization.to_memref", to_buffer},
    {"bufferization.to_tensor", to_tensor},
    {NULL},
};
