/* A kernel's memrefs lie at the case's addresses, with no buffer of the world behind them. That of
 * a buffer descriptor has RANGE_MARK plus the number of its range as its allocated pointer. */
#include "oracle/interp/shapes.h"
#include "oracle/loads/reading.h"

#include <string.h>

enum { LDS_SPACE = 3 };
#define RANGE_MARK (UINT64_C(1) << 63)

bool dt_is_in_lds(const struct dt_ir_type *type) {
    return type->address_space == LDS_SPACE ||
           (type->container == DT_IR_MEMREF && type->rest && strstr(type->rest, "workgroup"));
}

static int64_t wrapping(int64_t start, int64_t count, int64_t step) {
    return (int64_t)((uint64_t)start + (uint64_t)count * (uint64_t)step);
}

/* What the type says. Sizes that it leaves open are `sizes`, and such strides are row-major. */
static struct dt_memref memref_of_type(struct dt_thread *thread, const struct dt_ir_type *type,
                                       struct dt_ints sizes, struct dt_ints strides) {
    if (type->container != DT_IR_MEMREF || !dt_ir_is_plain(type) || type->layout_map)
        dt_give_up(dt_reading_of(thread), "an operand of an unexpected type");
    int64_t dense_stride = 1;
    for (size_t k = sizes.count; k-- > 0;) {
        if (sizes.at[k] == DT_NONE)
            dt_give_up(dt_reading_of(thread), "an argument of unknown size");
        if (strides.at[k] == DT_NONE) strides.at[k] = dense_stride;
        dense_stride = wrapping(0, strides.at[k], sizes.at[k]);
    }
    return (struct dt_memref){0,     0,       type->offset == DT_NONE ? 0 : type->offset,
                              sizes, strides, type->item};
}

static void give(struct dt_thread *thread, const struct dt_ir_value *to,
                 const struct dt_memref *memref) {
    dt_set_memref(thread, dt_slot(thread, to), to->type, memref);
}

static int64_t allocation_bytes(const struct dt_memref *memref, int64_t offset) {
    dt_wide elements = 1;
    for (size_t k = 0; k < memref->sizes.count; k++)
        elements = DT_MAX(elements, (dt_wide)memref->sizes.at[k] * memref->strides.at[k]);
    const dt_wide bits = (DT_MIN(elements, DT_MAX_NUMBER) + offset) * memref->item->element.bits;
    return dt_program_number(DT_MAX((bits + 7) / 8, 0));
}

/* What the type leaves open comes from the case. A memref starts at the tensor's first element.
 * The copy is row-major, at address 0. */
void dt_define_source(struct dt_thread *thread, const struct dt_ir_value *value) {
    struct dt_reading *reading = dt_reading_of(thread);
    const struct dt_ir_type *type = value->type;
    const bool is_copy = reading->facts[value->id].origins & DT_FROM_COPY;
    const int64_t address = is_copy ? 0 : reading->address;
    if (type->container != DT_IR_MEMREF) {
        const unsigned width = type->container == DT_IR_OPAQUE ? 64 : type->element.bits;
        dt_set_element(thread, value, dt_exact(address, width));
        return;
    }
    struct dt_ints sizes = type->shape, strides = type->strides;
    const bool is_alike =
        sizes.count == reading->window->shape.count && type->element.bits == reading->type.bits;
    for (size_t k = 0; is_alike && k < sizes.count; k++) {
        if (sizes.at[k] == DT_NONE) sizes.at[k] = reading->window->shape.at[k];
        if (strides.at[k] == DT_NONE && !is_copy) strides.at[k] = reading->window->strides.at[k];
    }
    struct dt_memref memref = memref_of_type(thread, type, sizes, strides);
    const dt_wide offset_bits = (dt_wide)reading->offset * reading->type.bits;
    if (type->offset == DT_NONE) memref.offset = (int64_t)(offset_bits / type->element.bits);
    const dt_wide shift_bits = offset_bits - (dt_wide)memref.offset * type->element.bits;
    if (shift_bits % 8 != 0) dt_give_up(reading, "a source that does not start a byte");
    memref.allocated = memref.aligned = (uint64_t)(address + shift_bits / 8);
    give(thread, value, &memref);
}

/* All threads of the workgroup share one allocation. */
void dt_define_lds(struct dt_thread *thread, const struct dt_ir_value *value) {
    struct dt_reading *reading = dt_reading_of(thread);
    const struct dt_ir_type *type = value->type;
    const struct dt_ints sizes = value->op ? dt_result_sizes(thread, value->op, 0) : type->shape;
    struct dt_memref memref = memref_of_type(thread, type, sizes, type->strides);
    memref.allocated = memref.aligned = (uint64_t)reading->lds_address;
    if (reading->facts[value->id].origins & reading->destination)
        reading->lds_bytes = allocation_bytes(&memref, memref.offset);
    give(thread, value, &memref);
}

/* IREE's view of a binding starts at an offset in bytes. */
void dt_view_binding(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_type *type = dt_result_type(thread, op);
    struct dt_memref memref =
        memref_of_type(thread, type, dt_result_sizes(thread, op, 2), type->strides);
    const struct dt_value *binding = dt_operand(thread, op, 0);
    const int64_t start = dt_known(thread, binding, binding->type->container == DT_IR_MEMREF);
    memref.allocated = memref.aligned =
        (uint64_t)wrapping(start, dt_known_operand(thread, op, 1), 1);
    give(thread, op->results.at, &memref);
}

int64_t dt_element_address(struct dt_thread *thread, const struct dt_ir_op *op, size_t memref,
                           size_t count) {
    const struct dt_memref view = dt_memref_of(thread, dt_operand(thread, op, memref));
    if (count > view.strides.count) dt_not_modelled(thread, "too many indices");
    int64_t element = view.offset;
    for (size_t k = 0; k < count; k++)
        element =
            wrapping(element, dt_known_operand(thread, op, memref + 1 + k), view.strides.at[k]);
    const dt_wide bits = (dt_wide)element * view.item->element.bits * dt_element_count(view.item);
    if (bits % 8 != 0) dt_give_up(dt_reading_of(thread), "an element that does not start a byte");
    return (int64_t)(view.aligned + (uint64_t)(bits / 8));
}

void dt_cast_to_buffer(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_reading *reading = dt_reading_of(thread);
    struct dt_memref memref = dt_memref_of(thread, dt_operand(thread, op, 0));
    if (dt_result_type(thread, op)->container != DT_IR_MEMREF ||
        !dt_ir_op_int(op, "boundsCheck", 1))
        dt_give_up(reading, op->name);
    if (dt_ir_attribute(op, "resetOffset")) {
        memref.aligned = (uint64_t)dt_element_address(thread, op, 0, 0);
        memref.offset = 0;
    }
    const int64_t valid_bytes = dt_ir_op_segment(op, 1).count == 1 ? dt_known_operand(thread, op, 1)
                                                                   : allocation_bytes(&memref, 0);
    *DT_APPEND(thread->world->arena, reading->ranges.at, reading->ranges.count) =
        (struct dt_buffer_range){(int64_t)memref.aligned, (uint32_t)valid_bytes};
    memref.allocated = RANGE_MARK + reading->ranges.count - 1;
    give(thread, op->results.at, &memref);
}

int64_t dt_pitch_bits(struct dt_thread *thread, const struct dt_ir_value *value) {
    for (; value->type->container == DT_IR_MEMREF; value = value->op->operands.at[0]) {
        dt_spend(thread, 1);
        const struct dt_memref memref = dt_memref_of(thread, dt_lane_slot(thread, value, false));
        if (memref.sizes.count >= 2)
            return wrapping(0, memref.strides.at[memref.sizes.count - 2],
                            memref.item->element.bits);
        if (!value->op || value->op->operands.count == 0 || dt_ir_is(value->op, "memref.view"))
            break;
    }
    return 0;
}

struct dt_copy_ends dt_copy_ends_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_reading *reading = dt_reading_of(thread);
    size_t lds = 1;
    while (lds < op->operands.count && op->operands.at[lds]->type->container != DT_IR_MEMREF)
        lds++;
    if (lds >= op->operands.count) dt_give_up(reading, "a copy that is not between two memrefs");
    if (reading->destination == 0) dt_give_up(reading, "a destination of unknown origin");
    struct dt_copy_ends ends = {
        dt_element_address(thread, op, 0, lds - 1),
        wrapping(dt_element_address(thread, op, lds, op->operands.count - lds - 1),
                 reading->lds_offset, -1)};
    if (reading->pitch_bits == 0) reading->pitch_bits = dt_pitch_bits(thread, op->operands.at[lds]);
    const uint64_t allocated = (uint64_t)dt_known_operand(thread, op, 0);
    if (allocated >= RANGE_MARK && allocated - RANGE_MARK < reading->ranges.count)
        ends.range = &reading->ranges.at[allocated - RANGE_MARK];
    return ends;
}
