/* Triton's accesses to global memory: through pointers, block pointers and descriptors. */
#include "oracle/interp/layout.h"
#include "oracle/interp/triton/global.h"

enum { PAD_WITH_NAN = 2 };
#define ALL_DIMENSIONS UINT32_MAX

/* ---- Blocks ---- */

/* Its operands are a base and then this many lists: sizes, strides and perhaps an origin. */
static void make_block(struct dt_thread *thread, const struct dt_ir_op *op, size_t lists) {
    const struct dt_ir_type *item = dt_needed(thread, dt_operand(thread, op, 0)->type->pointee);
    const size_t rank = (op->operands.count - 1) / lists;
    const struct dt_block block = {(uint64_t)dt_index(thread, op, 0),
                                   dt_indices(thread, op, 1, rank),
                                   dt_indices(thread, op, 1 + rank, rank),
                                   lists > 2 ? dt_indices(thread, op, 1 + 2 * rank, rank)
                                             : (struct dt_ints){rank},
                                   dt_type_bytes(item),
                                   dt_ir_op_int(op, "padding", 0) == PAD_WITH_NAN};
    /* Hardware reads a descriptor's sizes as unsigned. */
    for (size_t d = 0; lists == 2 && d < rank; d++)
        if (block.sizes.at[d] < 0) dt_open_point(thread, "a size is negative");
    dt_give_handle(thread, op, DT_HANDLE_BLOCK, &block, sizeof block);
}

static void make_descriptor(struct dt_thread *thread, const struct dt_ir_op *op) {
    make_block(thread, op, 2);
}

static void make_block_pointer(struct dt_thread *thread, const struct dt_ir_op *op) {
    make_block(thread, op, 3);
}

static void advance(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_block block = *(const struct dt_block *)dt_handled_by(thread, op, 0, DT_HANDLE_BLOCK);
    const struct dt_ints moves = dt_indices(thread, op, 1, block.origin.count);
    for (size_t d = 0; d < moves.count; d++)
        block.origin.at[d] += (int32_t)moves.at[d];
    dt_give_handle(thread, op, DT_HANDLE_BLOCK, &block, sizeof block);
}

static void load_block(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_block block = dt_descriptor_at(thread, op, 0, 1, op->operands.count - 1);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    dt_load_padded(thread, dt_block_addresses(thread, &block, to->type, ALL_DIMENSIONS),
                   dt_padding_of(&block, to->type->item), to);
}

static void store_block(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 1);
    const struct dt_block block = dt_descriptor_at(thread, op, 0, 2, op->operands.count - 2);
    dt_store_tensor(thread, dt_block_addresses(thread, &block, from->type, ALL_DIMENSIONS), from);
}

/* The operands are the descriptor, a tensor of rows and the first column. */
static struct dt_addresses rows_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                   const struct dt_block *block, const struct dt_value *tile) {
    if (block->sizes.count != 2 || tile->shape->count != 2) dt_not_modelled(thread, "this rank");
    const struct dt_value *rows = dt_operand_of(thread, op, 1, (size_t)tile->shape->at[0]);
    const int64_t column = (int32_t)dt_index(thread, op, 2);
    const struct dt_addresses addresses = dt_new_addresses(thread, tile->count);
    for (struct dt_place at = dt_first_place(tile->shape); !at.is_past; dt_next_place(&at)) {
        const int64_t index[] = {
            dt_steer(thread, rows->at[at.index.at[0]], rows->type->element.bits),
            column + at.index.at[1]};
        addresses.at[at.number] = dt_block_address(block, index, ALL_DIMENSIONS);
    }
    return addresses;
}

static void gather_rows(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_block block = dt_descriptor_at(thread, op, 0, 0, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    dt_load_padded(thread, rows_of(thread, op, &block, to), dt_padding_of(&block, to->type->item),
                   to);
}

static void scatter_rows(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_block block = dt_descriptor_at(thread, op, 0, 0, 0);
    const struct dt_value *from = dt_operand(thread, op, 3);
    dt_store_tensor(thread, rows_of(thread, op, &block, from), from);
}

/* ---- Pointers ---- */

static struct dt_addresses addresses_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                        size_t mask_group) {
    const struct dt_value *pointers = dt_operand(thread, op, 0);
    const struct dt_ir_type *pointee = dt_needed(thread, pointers->type->pointee);
    if (pointee->container != DT_IR_TENSOR)
        return dt_pointed_to(thread, pointers,
                             dt_optional_operand(thread, op, mask_group, pointers->count));
    const struct dt_ir_numbers *dimensions = dt_ir_op_ints(op, "boundaryCheck");
    uint32_t checked = 0;
    for (size_t i = 0; dimensions && i < dimensions->count; i++)
        checked |= 1U << (uint64_t)dimensions->at[i] % DT_MAX_RANK;
    return dt_block_addresses(thread, dt_handled_by(thread, op, 0, DT_HANDLE_BLOCK), pointee,
                              checked);
}

static void load(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const struct dt_addresses addresses = addresses_of(thread, op, 1);
    const int64_t padding = dt_ir_op_int(op, "padding", 0);
    const struct dt_block padded = {.pads_with_nan = padding == PAD_WITH_NAN};
    if (padding != 0)
        dt_load_padded(thread, addresses, dt_padding_of(&padded, to->type->item), to);
    else
        dt_load_tensor(thread, addresses, dt_optional_operand(thread, op, 2, to->count), to);
}

static void store(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_store_tensor(thread, addresses_of(thread, op, 2), dt_operand(thread, op, 1));
}

static void update(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_addresses addresses = addresses_of(thread, op, 2);
    dt_update_tensor(thread, op, addresses, NULL, dt_operand_of(thread, op, 1, addresses.count));
}

static void compare_and_swap(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_addresses addresses = addresses_of(thread, op, 3);
    dt_update_tensor(thread, op, addresses, dt_operand_of(thread, op, 1, addresses.count),
                     dt_operand_of(thread, op, 2, addresses.count));
}

const struct dt_meaning dt_tt_memory_meanings[] = {
    {"tt.advance", advance},
    {"tt.atomic_cas", compare_and_swap},
    {"tt.atomic_load", load},
    {"tt.atomic_rmw", update},
    {"tt.atomic_store", store},
    {"tt.descriptor_gather", gather_rows},
    {"tt.descriptor_load", load_block},
    {"tt.descriptor_scatter", scatter_rows},
    {"tt.descriptor_store", store_block},
    {"tt.load", load},
    {"tt.make_tensor_descriptor", make_descriptor},
    {"tt.make_tensor_ptr", make_block_pointer},
    {"tt.store", store},
    {NULL},
};
