/* Operations that make memrefs, pointers and descriptors. */
#include "lowering/mlir/kernel/operations/operation.h"
#include "lowering/mlir/kernel/view.h"

#include <string.h>

static const struct dt_view *source_of(const struct dt_step *step) {
    return step->in[0].kind == DT_VALUE_VIEW ? step->in[0].view : NULL;
}

static struct dt_operands operands_from(const struct dt_step *step, size_t first) {
    return (struct dt_operands){step->in + first, step->in + step->op->operands.count};
}

static bool give(struct dt_step *step, struct dt_view view) {
    if (!dt_view_complete(&view)) return false;
    struct dt_view *kept = dt_step_take(step, sizeof *kept);
    *kept = view;
    step->out[0] = dt_view_value(kept);
    return true;
}

static struct dt_value pointer(int64_t address, const struct dt_memory *memory) {
    return (struct dt_value){.kind = DT_VALUE_NUMBER, .number = address, .memory = memory};
}

/* A view of the result's type, whose dynamic sizes are the operands from `first` on. */
static bool shaped_by_operands(struct dt_step *step, size_t first, struct dt_view *view) {
    struct dt_operands operands = operands_from(step, first);
    const struct dt_ir_numbers shape = {step->type.shape.count, step->type.shape.at};
    *view = dt_view_of_type(&step->type);
    return step->type.container == DT_IR_MEMREF && dt_mixed_list(shape, &operands, &view->sizes) &&
           dt_view_complete(view);
}

/* All threads of the workgroup share one allocation. */
static bool allocate(struct dt_step *step) {
    struct dt_view view;
    if (!dt_type_is_in_lds(&step->type) || !shaped_by_operands(step, 0, &view)) return false;
    if (step->memo == NULL) {
        struct dt_memory *memory = dt_step_take(step, sizeof *memory);
        *memory = (struct dt_memory){true, step->wave->lds_address, dt_view_bytes(&view)};
        step->memo = memory;
    }
    view.address = step->wave->lds_address;
    view.memory = step->memo;
    return give(step, view);
}

/* memref.view starts at an offset in bytes, as does IREE's view of a binding. */
static bool view_bytes(struct dt_step *step) {
    const struct dt_view *source = source_of(step);
    struct dt_view view;
    if (!shaped_by_operands(step, 2, &view) || !dt_are_numbers(&step->in[1], 1) ||
        (source == NULL && !dt_are_numbers(step->in, 1)))
        return false;
    view.memory = source ? source->memory : NULL;
    view.address =
        dt_add_product(source ? source->address : step->in[0].number, step->in[1].number, 1);
    return give(step, view);
}

struct slice {
    struct dt_ints offsets, sizes, strides;
};

static bool read_slice(struct dt_step *step, struct slice *slice) {
    struct dt_operands operands = operands_from(step, 1);
    return source_of(step) != NULL &&
           dt_mixed_list(dt_step_numbers(step, "static_offsets"), &operands, &slice->offsets) &&
           dt_mixed_list(dt_step_numbers(step, "static_sizes"), &operands, &slice->sizes) &&
           dt_mixed_list(dt_step_numbers(step, "static_strides"), &operands, &slice->strides) &&
           slice->sizes.count == slice->strides.count;
}

static bool reinterpret(struct dt_step *step) {
    struct slice slice;
    if (!read_slice(step, &slice) || slice.offsets.count != 1) return false;
    struct dt_view view = *source_of(step);
    view.offset = slice.offsets.at[0];
    view.sizes = slice.sizes;
    view.strides = slice.strides;
    return give(step, view);
}

static bool agrees(int64_t in_type, int64_t number) {
    return in_type == DT_NONE || in_type == number;
}

static bool subview(struct dt_step *step) {
    struct slice slice;
    if (!read_slice(step, &slice)) return false;
    const struct dt_view *source = source_of(step);
    const size_t rank = source->sizes.count;
    if (slice.offsets.count != rank || slice.sizes.count != rank) return false;
    const struct dt_ir_numbers static_sizes = dt_step_numbers(step, "static_sizes");
    struct dt_view view = *source;
    size_t kept = 0;
    for (size_t k = 0; k < rank; k++) {
        const int64_t stride = dt_add_product(0, source->strides.at[k], slice.strides.at[k]);
        view.offset = dt_add_product(view.offset, slice.offsets.at[k], source->strides.at[k]);
        /* A dimension that the result's type has no place for was dropped. */
        if (kept == step->type.shape.count || step->type.shape.at[kept] != static_sizes.at[k] ||
            !agrees(step->type.strides.at[kept], stride))
            continue;
        view.sizes.at[kept] = slice.sizes.at[k];
        view.strides.at[kept++] = stride;
    }
    view.sizes.count = view.strides.count = kept;
    return kept == step->type.shape.count && give(step, view);
}

/* The result's type must spell out its sizes and strides. */
static bool reshape(struct dt_step *step) {
    if (source_of(step) == NULL) return false;
    struct dt_view view = *source_of(step);
    view.sizes = step->type.shape;
    view.strides = step->type.strides;
    for (size_t k = 0; k < view.strides.count; k++)
        if (view.strides.at[k] == DT_NONE) return false;
    return give(step, view);
}

/* Also between a memref and its descriptor, which llvm.extractvalue can read either way. */
static bool pass_on(struct dt_step *step) {
    step->out[0] = step->in[0];
    return step->op->operands.count == 1 && step->op->results.count == 1;
}

static bool give_entry(struct dt_step *step, const struct dt_ints *list, int64_t index) {
    if (index < 0 || index >= (int64_t)list->count) return false;
    step->out[0] = dt_number_value(list->at[index]);
    return true;
}

static bool dimension(struct dt_step *step) {
    return source_of(step) && dt_are_numbers(&step->in[1], 1) &&
           give_entry(step, &source_of(step)->sizes, step->in[1].number);
}

static bool metadata(struct dt_step *step) {
    const struct dt_view *source = source_of(step);
    if (source == NULL || step->op->results.count != 2 + 2 * source->sizes.count) return false;
    const size_t rank = source->sizes.count;
    step->out[1] = dt_number_value(source->offset);
    for (size_t k = 0; k < rank; k++) {
        step->out[2 + k] = dt_number_value(source->sizes.at[k]);
        step->out[2 + rank + k] = dt_number_value(source->strides.at[k]);
    }
    struct dt_view base = *source;
    base.offset = 0;
    base.sizes.count = base.strides.count = 0;
    return give(step, base);
}

static bool aligned_pointer(struct dt_step *step) {
    if (source_of(step) == NULL) return false;
    step->out[0] = pointer(source_of(step)->address, source_of(step)->memory);
    return true;
}

static bool descriptor_field(struct dt_step *step) {
    enum { ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES };
    const struct dt_view *source = source_of(step);
    const struct dt_ir_numbers position = dt_step_numbers(step, "position");
    if (source == NULL || position.count == 0) return false;
    if (position.at[0] <= ALIGNED) return aligned_pointer(step);
    if (position.at[0] == OFFSET)
        return give_entry(step, &(struct dt_ints){1, {source->offset}}, 0);
    return position.count == 2 &&
           give_entry(step, position.at[0] == SIZES ? &source->sizes : &source->strides,
                      position.at[1]);
}

static bool buffer_cast(struct dt_step *step) {
    const struct dt_ir_numbers segments = dt_step_numbers(step, "operandSegmentSizes");
    const struct dt_ir_numbers checks = dt_step_numbers(step, "boundsCheck");
    if (source_of(step) == NULL || segments.count < 2 || (checks.count == 1 && checks.at[0] == 0))
        return false;
    struct dt_view view = *source_of(step);
    if (dt_ir_attribute(step->op, "resetOffset")) {
        if (!dt_view_address(source_of(step), NULL, 0, &view.address)) return false;
        view.offset = 0;
    }
    struct dt_view unshifted = view;
    unshifted.offset = 0;
    const bool is_told = segments.at[1] == 1 && step->op->operands.count > 1;
    const int64_t valid_bytes = is_told ? step->in[1].number : dt_view_bytes(&unshifted);
    struct dt_memory *range = dt_step_take(step, sizeof *range);
    *range = (struct dt_memory){false, view.address, (int64_t)dt_low_bits(valid_bytes, 32)};
    view.memory = range;
    return give(step, view);
}

/* LLVM gives an element the next power of two of bytes. */
static bool element_pointer(struct dt_step *step) {
    const struct dt_ir_numbers indices = dt_step_numbers(step, "rawConstantIndices");
    const size_t count = step->op->operands.count;
    const struct dt_ir_type *element = dt_ir_op_type(step->op, "elem_type");
    if (indices.count != 1 || !dt_are_numbers(step->in, count) || !element ||
        !dt_ir_is_plain(element) || element->container != DT_IR_SCALAR)
        return false;
    int64_t bytes = 1;
    while (bytes * 8 < element->element.bits)
        bytes *= 2;
    const int64_t index = count > 1 ? step->in[1].number : indices.at[0];
    step->out[0] = pointer(dt_add_product(step->in[0].number, index, bytes), step->in[0].memory);
    return true;
}

static bool keep(struct dt_step *step) {
    const size_t bytes = step->op->operands.count * sizeof *step->in;
    struct dt_kept_operation *kept = dt_step_take(step, sizeof *kept);
    *kept =
        (struct dt_kept_operation){step->op, memcpy(dt_step_take(step, bytes), step->in, bytes)};
    step->out[0] = (struct dt_value){.kind = DT_VALUE_DESCRIPTOR, .descriptor = kept};
    return true;
}

const struct dt_operation dt_memory_operations[] = {
    {" memref.alloc memref.alloca memref.get_global ", allocate},
    {" memref.view stream.binding.subspan ", view_bytes, 2},
    {" memref.reinterpret_cast ", reinterpret, 1},
    {" memref.subview ", subview, 1},
    {" memref.collapse_shape memref.expand_shape ", reshape, 1},
    {" memref.cast memref.memory_space_cast memref.assume_alignment llvm.addrspacecast "
     "builtin.unrealized_conversion_cast ",
     pass_on, 1},
    {" memref.dim ", dimension, 2},
    {" memref.extract_strided_metadata ", metadata, 1},
    {" memref.extract_aligned_pointer_as_index ", aligned_pointer, 1},
    {" llvm.extractvalue ", descriptor_field, 1},
    {" llvm.getelementptr ", element_pointer, 1},
    {" amdgpu.fat_raw_buffer_cast ", buffer_cast, 1},
    {" amdgpu.make_dma_base amdgpu.make_dma_descriptor xegpu.create_nd_tdesc ", keep, 1},
    {NULL},
};
