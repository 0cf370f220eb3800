/* Triton's dialect for AMD. Up to Triton 3.5 its name is `amdgpu`, which MLIR uses too; the rows
 * under that name are only those that MLIR's dialect lacks. */
#include "oracle/interp/layout.h"
#include "oracle/interp/triton/global.h"
#include "oracle/interp/triton/lds.h"

/* The size that Triton gives a buffer resource. */
enum { RESOURCE_BYTES = 2147483646 };

/* ---- Buffer operations ---- */

/* The base is the operand at `first`, and the offsets follow it. The hardware reads an offset as
 * unsigned, and passes over what lies beyond the resource. */
static struct dt_addresses buffer_addresses(struct dt_thread *thread, const struct dt_ir_op *op,
                                            size_t first, size_t mask_group) {
    const struct dt_ir_type *item = dt_needed(thread, dt_operand(thread, op, first)->type->pointee);
    const struct dt_value *offsets = dt_operand(thread, op, first + 1);
    const struct dt_value *mask = dt_optional_operand(thread, op, mask_group, offsets->count);
    dt_check_contiguity(thread, op, offsets, mask);
    const struct dt_addresses addresses = dt_new_addresses(thread, offsets->count);
    for (size_t i = 0; i < addresses.count; i++) {
        addresses.at[i] = DT_MASKED_OFF;
        if (dt_is_masked_off(thread, mask, i)) continue;
        const int64_t bytes = dt_steer(thread, offsets->at[i], 32) * dt_type_bytes(item);
        if (bytes < 0 || bytes >= RESOURCE_BYTES)
            dt_open_point(thread, "an offset is negative, or 2 GiB or more");
        if ((uint32_t)bytes < RESOURCE_BYTES)
            addresses.at[i] = (uint64_t)dt_index(thread, op, first) + (uint32_t)bytes;
    }
    return addresses;
}

static void load(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    dt_load_tensor(thread, buffer_addresses(thread, op, 0, 3),
                   dt_optional_operand(thread, op, 4, to->count), to);
}

static void store(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_store_tensor(thread, buffer_addresses(thread, op, 1, 4), dt_operand(thread, op, 0));
}

static void update(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_addresses addresses = buffer_addresses(thread, op, 0, 4);
    dt_update_tensor(thread, op, addresses, NULL, dt_operand_of(thread, op, 2, addresses.count));
}

static void compare_and_swap(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_addresses addresses = buffer_addresses(thread, op, 0, 5);
    dt_update_tensor(thread, op, addresses, dt_operand_of(thread, op, 2, addresses.count),
                     dt_operand_of(thread, op, 3, addresses.count));
}

static void load_to_local(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *view = dt_view_at(thread, op, 0);
    struct dt_value *data = dt_staging_for(thread, view);
    dt_load_tensor(thread, buffer_addresses(thread, op, 1, 3),
                   dt_optional_operand(thread, op, 4, view->count), data);
    dt_start_copy(thread, op, &dt_launch_of(thread)->copies, view, data);
}

/* It counts instructions, of which a copy has as many as its layout makes. */
static void await_instructions(struct dt_thread *thread, const struct dt_ir_op *op,
                               struct dt_copy_queue *queue, const char *count) {
    if (thread->world->is_source && dt_ir_op_int(op, count, 0) != 0)
        dt_not_modelled(thread, "a count of instructions");
    dt_finish_copies(thread, op, queue, queue->started);
}

static void await_copies(struct dt_thread *thread, const struct dt_ir_op *op) {
    await_instructions(thread, op, &dt_launch_of(thread)->copies, "num_inst");
}

/* ---- TDM ---- */

/* The operands are a descriptor, perhaps an origin, the view, and perhaps a predicate. */
static const struct dt_view *tdm_operands(struct dt_thread *thread, const struct dt_ir_op *op,
                                          struct dt_block *block) {
    size_t place = 1;
    while (dt_operand(thread, op, place)->type->container == DT_IR_SCALAR)
        place++;
    *block = dt_descriptor_at(thread, op, 0, 1, place - 1);
    for (size_t d = 0; d < block->origin.count; d++)
        if (block->origin.at[d] < 0) dt_open_point(thread, "an origin is negative");
    const size_t rank = block->strides.count;
    if (rank > 0 && block->strides.at[rank - 1] != 1)
        dt_open_point(thread, "its last stride is not 1");
    for (size_t i = place + 1; i < op->operands.count; i++) {
        if (op->operands.at[i]->type->container != DT_IR_SCALAR)
            dt_not_modelled(thread, "an mbarrier");
        block->is_switched_off |= dt_index(thread, op, i) == 0;
    }
    return block->is_switched_off ? NULL : dt_view_at(thread, op, place);
}

static void tdm_load(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_block block;
    const struct dt_view *view = tdm_operands(thread, op, &block);
    struct dt_value *data = view ? dt_staging_for(thread, view) : NULL;
    if (view)
        dt_load_padded(thread, dt_block_addresses(thread, &block, view->type, UINT32_MAX),
                       dt_padding_of(&block, view->type->item), data);
    dt_start_copy(thread, op, &dt_launch_of(thread)->tdm_copies, view, data);
}

static void tdm_store(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_block block;
    const struct dt_view *view = tdm_operands(thread, op, &block);
    if (view) {
        struct dt_value *data = dt_staging_for(thread, view);
        for (size_t i = 0; i < view->count; i++)
            data->at[i] = dt_read_cell(thread, view, i);
        dt_store_tensor(thread, dt_block_addresses(thread, &block, view->type, UINT32_MAX), data);
    }
    dt_start_copy(thread, op, &dt_launch_of(thread)->tdm_copies, view, NULL);
}

static void await_tdm(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_copy_queue *queue = &dt_launch_of(thread)->tdm_copies;
    dt_finish_copies(thread, op, queue, queue->started - DT_MAX(dt_ir_op_int(op, "num", 0), 0));
}

static void await_tdm_instructions(struct dt_thread *thread, const struct dt_ir_op *op) {
    await_instructions(thread, op, &dt_launch_of(thread)->tdm_copies, "count");
}

/* Its bounds count from the origin, and move with it unless they are clamped. */
static void update_descriptor(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_segment moves = dt_ir_op_segment(op, 1), bounds = dt_ir_op_segment(op, 2),
                               predicate = dt_ir_op_segment(op, 3);
    struct dt_block block = dt_descriptor_at(thread, op, 0, moves.first, moves.count);
    const char *clamps = dt_ir_attribute(op, "clamp_bounds");
    for (size_t d = 0; (!clamps || dt_starts_with(clamps, "false")) && d < moves.count; d++)
        block.sizes.at[d] += (int32_t)dt_index(thread, op, moves.first + d);
    const struct dt_ints extents = dt_indices(thread, op, bounds.first, bounds.count);
    for (size_t d = 0; d < extents.count; d++) {
        if (extents.at[d] < 0) dt_open_point(thread, "a size is negative");
        block.sizes.at[d] = block.origin.at[d] + (int32_t)extents.at[d];
    }
    if (predicate.count > 0) block.is_switched_off = dt_index(thread, op, predicate.first) == 0;
    dt_give_handle(thread, op, DT_HANDLE_BLOCK, &block, sizeof block);
}

/* ---- Tensors ---- */

static void keep_tensor(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_pass(thread, op, 0, op->results.at, op->results.count);
}

static void extract_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    size_t next = 1;
    const struct dt_ints offsets = dt_mixed_ints(thread, op, "static_offsets", &next);
    const struct dt_value *from = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    for (struct dt_place place = dt_first_place(to->shape); !place.is_past; dt_next_place(&place))
        to->at[place.number] =
            from->at[dt_sliced_from(thread, from->shape, &offsets, &place.index)];
}

/* The operands tile the result in row-major order. */
static void concatenate(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *first = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    if (first->count == 0 || first->shape->count != to->shape->count)
        dt_not_modelled(thread, "such operands");
    for (struct dt_place place = dt_first_place(to->shape); !place.is_past; dt_next_place(&place)) {
        int64_t tile = 0, within = 0;
        for (size_t d = 0; d < to->shape->count; d++) {
            const int64_t extent = first->shape->at[d];
            tile = tile * (to->shape->at[d] / extent) + place.index.at[d] / extent;
            within = within * extent + place.index.at[d] % extent;
        }
        to->at[place.number] = dt_operand_of(thread, op, (size_t)tile, first->count)->at[within];
    }
}

#define BOTH_NAMES(name, function) \
    {"amdg." name, function}, {    \
        "amdgpu." name, function   \
    }

const struct dt_meaning dt_amdg_meanings[] = {
    BOTH_NAMES("buffer_atomic_cas", compare_and_swap),
    BOTH_NAMES("buffer_atomic_rmw", update),
    BOTH_NAMES("buffer_load", load),
    BOTH_NAMES("buffer_load_to_local", load_to_local),
    BOTH_NAMES("buffer_store", store),
    BOTH_NAMES("concat", concatenate),
    BOTH_NAMES("extract_slice", extract_slice),
    BOTH_NAMES("in_thread_transpose", keep_tensor),
    {"amdg.async_tdm_copy_global_to_local", tdm_load},
    {"amdg.async_tdm_copy_local_to_global", tdm_store},
    {"amdg.async_tdm_intrinsic_wait", await_tdm_instructions},
    {"amdg.async_tdm_wait", await_tdm},
    {"amdg.async_wait", await_copies},
    {"amdg.update_tensor_descriptor", update_descriptor},
    {NULL},
};
