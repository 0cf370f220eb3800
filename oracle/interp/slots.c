/* Reading and defining a thread's values. */
#include "oracle/interp/thread.h"

#include <string.h>

enum { MAX_VALUE_ELEMENTS = 1 << 22 };

struct dt_value *dt_slot(struct dt_thread *thread, const struct dt_ir_value *value) {
    if (thread->lane) return thread->lane_slot(thread, value, true);
    const struct dt_frame *frame = thread->frame;
    const size_t place = value->id - frame->function->first_id;
    if (place >= frame->function->id_count) dt_not_modelled(thread, "a value from outside");
    return &frame->slots[place];
}

const struct dt_value *dt_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                  size_t place) {
    if (place >= op->operands.count) dt_not_modelled(thread, "too few operands");
    const struct dt_value *value = thread->lane
                                       ? thread->lane_slot(thread, op->operands.at[place], false)
                                       : dt_slot(thread, op->operands.at[place]);
    if (!value->type) dt_not_modelled(thread, "an operand that is not yet defined");
    return value;
}

struct dt_value *dt_define_row(struct dt_thread *thread, struct dt_value *value,
                               const struct dt_ir_type *type, int64_t count) {
    if (count > MAX_VALUE_ELEMENTS) dt_stop(thread, DT_END_LIMIT, "too large a value");
    if (count > 1) dt_spend(thread, count);
    if (count > value->capacity || !value->at) {
        value->capacity = (uint32_t)DT_MAX(DT_MAX(count, 1), 2 * (int64_t)value->capacity);
        value->at = dt_run_memory(thread, value->capacity * (int64_t)sizeof *value->at);
    }
    if (value->type != type) value->shape = &type->shape;
    value->type = type;
    value->count = (uint32_t)count;
    return value;
}

static void check_shape(struct dt_thread *thread, const struct dt_ir_type *type,
                        const struct dt_ints *shape) {
    bool fits = type->is_unranked || shape->count == type->shape.count;
    for (size_t d = 0; fits && d < shape->count; d++)
        fits = shape->at[d] >= 0 && (type->is_unranked || type->shape.at[d] == DT_NONE ||
                                     type->shape.at[d] == shape->at[d]);
    DT_UNDEFINED_IF(!fits, thread, "the shape at run time is not that of a %s", type->text);
}

struct dt_value *dt_define(struct dt_thread *thread, struct dt_value *value,
                           const struct dt_ir_type *type, const struct dt_ints *shape) {
    if (type->container == DT_IR_SCALAR) return dt_define_row(thread, value, type, 1);
    if (type->container == DT_IR_UNREAD) dt_stop(thread, DT_END_UNSUPPORTED, "%s", type->text);
    if (type->container == DT_IR_TENSOR && dt_element_count(type->item) != 1)
        dt_stop(thread, DT_END_UNSUPPORTED, "a tensor of vectors");
    if (type->container == DT_IR_TENSOR && shape) check_shape(thread, type, shape);
    const int64_t count = dt_element_count(type);
    if (count != DT_NONE) return dt_define_row(thread, value, type, count);
    if (!shape) dt_not_modelled(thread, "a dynamic shape");
    const struct dt_ints wanted = *shape; /* it may be this value's own */
    dt_define_row(thread, value, type, dt_ints_product(&wanted));
    if (value->shape == &type->shape) value->shape = dt_run_memory(thread, sizeof wanted);
    *(struct dt_ints *)value->shape = wanted;
    return value;
}

struct dt_value *dt_result(struct dt_thread *thread, const struct dt_ir_op *op, size_t place,
                           const struct dt_ints *shape) {
    if (place >= op->results.count) dt_not_modelled(thread, "too few results");
    const struct dt_ir_value *result = &op->results.at[place];
    return dt_define(thread, dt_slot(thread, result), result->type, shape);
}

void dt_copy_value(struct dt_thread *thread, struct dt_value *to, const struct dt_ir_type *type,
                   const struct dt_value *from) {
    if (type->container == DT_IR_OPAQUE || (type->container == DT_IR_MEMREF && type->is_unranked))
        dt_define_row(thread, to, type, from->count);
    else
        dt_define(thread, to, type, from->shape);
    if (to->count != from->count) dt_not_modelled(thread, "values of different sizes");
    memmove(to->at, from->at, from->count * sizeof *to->at);
}

struct dt_value *dt_set(struct dt_thread *thread, const struct dt_ir_value *to,
                        const struct dt_value *from) {
    struct dt_value *value = dt_slot(thread, to);
    dt_copy_value(thread, value, to->type, from);
    return value;
}

void dt_fill(struct dt_value *value, struct dt_element element) {
    for (size_t i = 0; i < value->count; i++)
        value->at[i] = element;
}

void dt_fill_unspecified(struct dt_thread *thread, struct dt_value *value) {
    const unsigned width = dt_ir_scalar_bits(value->type);
    for (size_t i = 0; i < value->count; i++)
        value->at[i] = dt_unspecified(thread, width);
}

void dt_set_element(struct dt_thread *thread, const struct dt_ir_value *to,
                    struct dt_element element) {
    dt_fill(dt_define(thread, dt_slot(thread, to), to->type, NULL), element);
}

void dt_set_number(struct dt_thread *thread, const struct dt_ir_value *to, int64_t number) {
    dt_set_element(thread, to, dt_exact(number, to->type->element.bits));
}

void dt_set_constant(struct dt_thread *thread, struct dt_value *value,
                     const struct dt_ir_type *type, const struct dt_ir_constant *constant) {
    if (!constant) dt_not_modelled(thread, "a constant of this kind");
    dt_define(thread, value, type, &constant->type->shape);
    if (constant->count != 1 && constant->count != value->count)
        dt_not_modelled(thread, "a constant of another size");
    const unsigned width = dt_ir_scalar_bits(type), written = dt_ir_scalar_bits(constant->type);
    for (size_t i = 0; i < value->count; i++)
        value->at[i] =
            dt_exact(dt_signed(constant->at[constant->count > 1 ? i : 0], written), width);
}

int64_t dt_steer(struct dt_thread *thread, struct dt_element element, unsigned width) {
    DT_UNDEFINED_IF(element.mark == DT_POISON, thread, "it depends on poison");
    if (element.mark == DT_UNSPECIFIED) dt_open_point(thread, "it depends on an unspecified value");
    const dt_wide number = dt_signed(element.bits, DT_MAX(width, 1U));
    return (int64_t)DT_MAX(DT_MIN(number, INT64_MAX), INT64_MIN);
}

int64_t dt_index(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand) {
    const struct dt_value *value = dt_operand(thread, op, operand);
    return dt_steer(thread, value->at[0], value->type->element.bits);
}

struct dt_ints dt_indices(struct dt_thread *thread, const struct dt_ir_op *op, size_t first,
                          size_t count) {
    if (count > DT_MAX_RANK) dt_not_modelled(thread, "too high a rank");
    struct dt_ints indices = {count};
    for (size_t d = 0; d < count; d++)
        indices.at[d] = dt_index(thread, op, first + d);
    return indices;
}

struct dt_ints dt_mixed_ints(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                             size_t *next) {
    const struct dt_ir_numbers *written = dt_needed(thread, dt_ir_op_ints(op, name));
    if (written->count > DT_MAX_RANK) dt_not_modelled(thread, "too high a rank");
    struct dt_ints ints = {written->count};
    for (size_t d = 0; d < ints.count; d++)
        ints.at[d] = written->at[d] == DT_NONE ? dt_index(thread, op, (*next)++) : written->at[d];
    return ints;
}

const void *dt_needed(struct dt_thread *thread, const void *attribute) {
    if (!attribute) dt_not_modelled(thread, "an attribute that is absent or not read");
    return attribute;
}
