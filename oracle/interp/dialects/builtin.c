/* A cast that a conversion has left between a type and what it made of it. */
#include "oracle/interp/library.h"

static bool is_number(const struct dt_ir_type *type) {
    return type->container <= DT_IR_TENSOR && type->scalar == DT_IR_NUMBER;
}

static const struct dt_ir_type *innermost(const struct dt_ir_type *type) {
    while (type->container == DT_IR_ARRAY)
        type = type->item;
    return type;
}

/* The lowering gives an index the width that it is told to. */
static bool converts_index(const struct dt_ir_type *from, const struct dt_ir_type *to) {
    return from->element.format == DT_FORMAT_INDEX
               ? to->element.format == DT_FORMAT_INTEGER
               : from->element.format == DT_FORMAT_INTEGER && to->element.format == DT_FORMAT_INDEX;
}

static bool is_descriptor(const struct dt_ir_type *type) {
    return !type->is_unranked &&
           (type->container == DT_IR_MEMREF ||
            (type->container == DT_IR_STRUCT && type->fields.count >= 3 &&
             type->fields.at[0]->scalar == DT_IR_POINTER && type->fields.at[2]->element.bits > 0));
}

static unsigned index_bits(const struct dt_ir_type *descriptor) {
    return descriptor->container == DT_IR_MEMREF ? 64 : descriptor->fields.at[2]->element.bits;
}

static struct dt_element resized(struct dt_element element, unsigned from_width,
                                 unsigned to_width) {
    element.bits = dt_wrapped((dt_uwide)dt_signed(element.bits, DT_MAX(from_width, 1U)), to_width);
    return element;
}

static void cast_descriptor(const struct dt_ir_type *from, struct dt_value *to) {
    for (size_t i = 2; i < to->count; i++)
        to->at[i] = resized(to->at[i], index_bits(from), index_bits(to->type));
}

/* An unranked memref's LLVM form is its rank and a pointer to its descriptor. */
static bool lowers_unranked(const struct dt_ir_type *memref, const struct dt_ir_type *structure) {
    return memref->container == DT_IR_MEMREF && memref->is_unranked &&
           structure->fields.count == 2 && structure->fields.at[0]->container == DT_IR_SCALAR &&
           structure->fields.at[0]->element.bits == 64 &&
           structure->fields.at[1]->container == DT_IR_SCALAR &&
           structure->fields.at[1]->scalar == DT_IR_POINTER;
}

static void store_descriptor(struct dt_thread *thread, const struct dt_value *from,
                             struct dt_value *to) {
    const uint64_t address =
        dt_allocate(thread, 8 * (int64_t)from->count, DT_BUFFER_GLOBAL)->address;
    for (size_t i = 0; i < from->count; i++)
        dt_store(thread, address + 8 * i, 64, from->at[i]);
    to->at[0] = dt_exact((from->count - 3) / 2, 64);
    to->at[1] = dt_exact(address, 64);
}

static bool holds_parts(const struct dt_ir_type *structure, const struct dt_ir_type *complex) {
    return complex->container == DT_IR_SCALAR && complex->scalar == DT_IR_COMPLEX &&
           structure->fields.count == 2 && structure->fields.at[0]->container == DT_IR_SCALAR &&
           structure->fields.at[1]->container == DT_IR_SCALAR &&
           dt_type_equal(structure->fields.at[0]->element, complex->element);
}

static void cast_numbers(struct dt_thread *thread, const struct dt_value *from,
                         struct dt_value *to) {
    const unsigned from_width = from->type->element.bits, to_width = to->type->element.bits;
    const bool keeps_lanes = from_width == to_width || converts_index(from->type, to->type);
    if (keeps_lanes ? from->count != to->count
                    : (size_t)from->count * from_width != (size_t)to->count * to_width)
        dt_not_modelled(thread, "these types");
    if (!keeps_lanes) dt_recut(thread, from->at, from->count, from_width, to->at, to_width);
    for (size_t i = 0; keeps_lanes && i < to->count; i++)
        to->at[i] = resized(from->at[i], from_width, to_width);
}

/* A conversion puts its cast right after the pair is made, which may be before the stores. */
static void load_descriptor(struct dt_thread *thread, const struct dt_ir_value *to,
                            const struct dt_element *pair) {
    struct dt_value *value = dt_slot(thread, to);
    dt_load_descriptor(thread, value, to->type, pair);
    if (value->at[1].mark == DT_UNSPECIFIED) dt_not_modelled(thread, "a descriptor not yet filled");
}

/* A descriptor may come in pieces, as a lowered function takes it. */
static void join(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_type *type = op->results.at[0].type;
    if (type->container == DT_IR_MEMREF && type->is_unranked && op->operands.count == 2) {
        const struct dt_element pair[] = {dt_operand(thread, op, 0)->at[0],
                                          dt_operand(thread, op, 1)->at[0]};
        load_descriptor(thread, op->results.at, pair);
        return;
    }
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    if (!is_descriptor(to->type) || to->count != op->operands.count)
        dt_not_modelled(thread, "several operands");
    for (size_t i = 0; i < to->count; i++) {
        const struct dt_value *piece = dt_operand(thread, op, i);
        to->at[i] = resized(piece->at[0], piece->type->element.bits, i < 2 ? 64 : index_bits(type));
    }
}

/* A chain of casts that comes back to a type gives the value that had it, whatever lies between. */
static bool undoes_earlier_cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_op *earlier = op->operands.at[0]->op;
    if (!dt_ir_is(earlier, op->name) || earlier->operands.count != 1 ||
        earlier->operands.at[0]->type != op->results.at[0].type)
        return false;
    dt_set(thread, op->results.at, dt_operand(thread, earlier, 0));
    return true;
}

static void cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (op->results.count != 1) dt_not_modelled(thread, "several results");
    if (op->operands.count != 1) {
        join(thread, op);
        return;
    }
    if (undoes_earlier_cast(thread, op)) return;
    const struct dt_value *from = dt_operand(thread, op, 0);
    const struct dt_ir_type *type = op->results.at[0].type;
    const bool keeps_items = from->type->container != type->container ||
                             dt_ir_scalar_bits(from->type) == dt_ir_scalar_bits(type);
    if (from->type == type)
        dt_set(thread, op->results.at, from);
    else if (is_descriptor(from->type) && is_descriptor(type) && keeps_items)
        cast_descriptor(from->type, dt_set(thread, op->results.at, from));
    else if (lowers_unranked(from->type, type))
        store_descriptor(thread, from, dt_result(thread, op, 0, NULL));
    else if (lowers_unranked(type, from->type))
        load_descriptor(thread, op->results.at, from->at);
    else if (holds_parts(type, from->type))
        dt_recut(thread, from->at, 1, dt_ir_scalar_bits(from->type),
                 dt_result(thread, op, 0, NULL)->at, from->type->element.bits);
    else if (holds_parts(from->type, type))
        dt_recut(thread, from->at, 2, type->element.bits, dt_result(thread, op, 0, NULL)->at,
                 dt_ir_scalar_bits(type));
    else if (is_number(innermost(from->type)) && is_number(innermost(type)))
        cast_numbers(thread, from, dt_result(thread, op, 0, from->shape));
    else
        dt_not_modelled(thread, "these types");
}

const struct dt_meaning dt_builtin_meanings[] = {
    {"builtin.unrealized_conversion_cast", cast},
    {NULL},
};
