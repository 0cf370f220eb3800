/* The operations of `memref` that only make or read a descriptor. Their arithmetic wraps, as the
 * lowering's does: an access through a wild view is what ends a run. */
#include "oracle/interp/shapes.h"

static struct dt_memref source_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    return dt_memref_of(thread, dt_operand(thread, op, 0));
}

static void give(struct dt_thread *thread, const struct dt_ir_op *op,
                 const struct dt_memref *memref) {
    const struct dt_ir_type *type = dt_result_type(thread, op);
    dt_set_memref(thread, dt_slot(thread, op->results.at), type, memref);
}

static int64_t times(struct dt_thread *thread, int64_t a, int64_t b) {
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product)) dt_open_point(thread, "a stride overflows");
    return product;
}

static void make_row_major(struct dt_thread *thread, struct dt_memref *memref) {
    if (!dt_ir_row_major(&memref->sizes, &memref->strides))
        dt_stop(thread, DT_END_LIMIT, "too much memory");
}

/* A compiler may take the type's word even for a stride or an offset that leads nowhere. */
static void give_exactly(struct dt_thread *thread, const struct dt_ir_op *op,
                         const struct dt_memref *memref) {
    give(thread, op, memref);
    const struct dt_memref typed = dt_memref_of(thread, dt_slot(thread, op->results.at));
    if (typed.offset != memref->offset || !dt_same_ints(&typed.strides, &memref->strides))
        dt_open_point(thread, "a cast changes a stride or an offset that leads nowhere");
}

static void cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref memref = source_of(thread, op);
    give_exactly(thread, op, &memref);
}

static void assume_alignment(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref memref = source_of(thread, op);
    const uint64_t alignment_bytes = (uint64_t)DT_MAX(dt_ir_op_int(op, "alignment", 1), 1);
    const uint64_t offset_bytes = (uint64_t)memref.offset * (uint64_t)dt_type_bytes(memref.item);
    if (memref.aligned % alignment_bytes != 0 || offset_bytes % alignment_bytes != 0)
        dt_open_point(thread, "a memref is not aligned as is assumed");
    if (op->results.count > 0) give(thread, op, &memref);
}

static void distinct_objects(struct dt_thread *thread, const struct dt_ir_op *op) {
    for (size_t i = 0; i < op->operands.count; i++) {
        dt_spend(thread, (int64_t)i);
        for (size_t other = 0; other < i; other++)
            if (dt_operand(thread, op, i)->at[0].bits == dt_operand(thread, op, other)->at[0].bits)
                dt_open_point(thread, "distinct objects share a buffer");
    }
    dt_pass(thread, op, 0, op->results.at, op->results.count);
}

static void subview(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_memref memref = source_of(thread, op);
    const struct dt_slice slice = dt_slice_of(thread, op, 1);
    dt_check_slice(thread, &slice, &memref.sizes);
    for (size_t d = 0; d < slice.sizes.count; d++) {
        const int64_t skipped = times(thread, slice.offsets.at[d], memref.strides.at[d]);
        memref.offset = (int64_t)((uint64_t)memref.offset + (uint64_t)skipped);
        memref.strides.at[d] = times(thread, memref.strides.at[d], slice.strides.at[d]);
    }
    memref.sizes = dt_kept_entries(thread, op, dt_result_type(thread, op), &slice.sizes);
    memref.strides = dt_kept_entries(thread, op, dt_result_type(thread, op), &memref.strides);
    give(thread, op, &memref);
}

/* A view that reaches outside its buffer may be one that a compiler takes to be all readable. */
static void check_inside_buffer(struct dt_thread *thread, const struct dt_memref *memref) {
    const struct dt_buffer *buffer = dt_buffer_near(thread->world, memref->aligned);
    if (!thread->world->is_source || !buffer || dt_ints_product(&memref->sizes) == 0) return;
    long double lowest = memref->offset, highest = lowest;
    for (size_t d = 0; d < memref->sizes.count; d++)
        *(memref->strides.at[d] < 0 ? &lowest : &highest) +=
            (long double)memref->strides.at[d] * (memref->sizes.at[d] - 1);
    const int64_t start = (int64_t)(memref->aligned - buffer->address);
    const int64_t item_bytes = dt_type_bytes(memref->item);
    if (start + lowest * item_bytes < 0 || start + (highest + 1) * item_bytes > buffer->bytes)
        dt_open_point(thread, "a view reaches outside its buffer");
}

static void reinterpret_cast(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_memref memref = source_of(thread, op);
    const struct dt_slice slice = dt_slice_of(thread, op, 1);
    memref.offset = slice.offsets.at[0];
    memref.sizes = slice.sizes;
    memref.strides = slice.strides;
    give_exactly(thread, op, &memref);
    check_inside_buffer(thread, &memref);
}

static void view(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_memref memref = source_of(thread, op);
    const int64_t shift_bytes = dt_index(thread, op, 1), room_bytes = memref.sizes.at[0];
    memref.item = dt_result_type(thread, op)->item;
    memref.sizes = dt_result_sizes(thread, op, 2);
    memref.aligned += (uint64_t)shift_bytes;
    make_row_major(thread, &memref);
    const dt_wide bytes = (dt_wide)dt_ints_product(&memref.sizes) * dt_type_bytes(memref.item);
    if (thread->world->is_source && (shift_bytes < 0 || shift_bytes + bytes > room_bytes))
        dt_stop(thread, DT_END_OUT_OF_BOUNDS, "its view leaves its source");
    if (dt_ir_scalar_bits(memref.item) % 8 != 0)
        dt_open_point(thread, "bytes are viewed as narrower elements");
    give(thread, op, &memref);
}

static void reshape(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_memref memref = source_of(thread, op);
    struct dt_ints strides;
    if (!dt_ir_row_major(&memref.sizes, &strides) || !dt_same_ints(&strides, &memref.strides) ||
        memref.offset != 0)
        dt_open_point(thread, "it reshapes a memref with a layout");
    memref.sizes = dt_shape_in_operand(thread, op, 1, &memref.sizes);
    make_row_major(thread, &memref);
    give(thread, op, &memref);
}

static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref source = source_of(thread, op);
    const struct dt_ir_affine_map *map = dt_needed(thread, dt_ir_op_map(op, "permutation"));
    struct dt_memref memref = source;
    if (map->results.count != source.sizes.count) dt_not_modelled(thread, "such a map");
    for (size_t d = 0; d < map->results.count; d++) {
        const struct dt_ir_affine *from = map->results.at[d];
        if (from->kind != DT_IR_AFFINE_OPERAND || from->value >= (int64_t)source.sizes.count)
            dt_not_modelled(thread, "such a map");
        memref.sizes.at[d] = source.sizes.at[from->value];
        memref.strides.at[d] = source.strides.at[from->value];
    }
    give(thread, op, &memref);
}

/* A group has the stride of its innermost dimension of more than one item. */
static void collapse_shape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref source = source_of(thread, op);
    const struct dt_ints *groups = dt_groups(thread, op, source.sizes.count);
    struct dt_memref memref = source;
    memref.sizes = dt_collapsed(thread, op, &source.sizes);
    memref.strides.count = groups->count;
    for (size_t g = groups->count, d = source.sizes.count; g-- > 0;) {
        int64_t inner_items = 1;
        memref.strides.at[g] = source.strides.at[d - 1];
        for (int64_t member = 0; member < groups->at[g]; member++) {
            if (source.sizes.at[--d] <= 1) continue;
            if (inner_items == 1) memref.strides.at[g] = source.strides.at[d];
            DT_UNDEFINED_IF(source.strides.at[d] != (dt_wide)memref.strides.at[g] * inner_items &&
                                dt_ints_product(&memref.sizes) > 0,
                            thread, "it collapses dimensions that are not contiguous");
            inner_items = times(thread, inner_items, source.sizes.at[d]);
        }
    }
    give(thread, op, &memref);
}

static void expand_shape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref source = source_of(thread, op);
    struct dt_memref memref = source;
    memref.sizes = dt_expanded(thread, op, &source.sizes);
    const struct dt_ints *groups = dt_groups(thread, op, memref.sizes.count);
    make_row_major(thread, &memref);
    for (size_t g = groups->count, d = memref.sizes.count; g-- > 0;) {
        memref.strides.at[--d] = source.strides.at[g];
        for (int64_t member = 1; member < groups->at[g]; member++, d--)
            memref.strides.at[d - 1] = times(thread, memref.strides.at[d], memref.sizes.at[d]);
    }
    give(thread, op, &memref);
}

static void give_number(struct dt_thread *thread, const struct dt_ir_op *op, size_t place,
                        int64_t number, bool is_open) {
    struct dt_element element = dt_exact(number, 64);
    if (is_open && thread->world->is_source) element.mark = DT_UNSPECIFIED;
    dt_fill(dt_result(thread, op, place, NULL), element);
}

/* No document says which stride a view has along one item, or along none, if its type does not. */
static void extract_metadata(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref memref = source_of(thread, op);
    const struct dt_ir_type *type = op->operands.at[0]->type;
    const size_t rank = memref.sizes.count;
    const bool is_empty = dt_ints_product(&memref.sizes) == 0;
    give(thread, op, &(struct dt_memref){memref.allocated, memref.aligned, .item = memref.item});
    give_number(thread, op, 1, memref.offset, is_empty && type->offset == DT_NONE);
    for (size_t d = 0; d < rank; d++) {
        give_number(thread, op, 2 + d, memref.sizes.at[d], false);
        give_number(thread, op, 2 + rank + d, memref.strides.at[d],
                    (is_empty || memref.sizes.at[d] == 1) && type->strides.at[d] == DT_NONE);
    }
}

static void extract_pointer(struct dt_thread *thread, const struct dt_ir_op *op) {
    give_number(thread, op, 0, (int64_t)source_of(thread, op).aligned, true);
}

const struct dt_meaning dt_memref_views_meanings[] = {
    {"memref.assume_alignment", assume_alignment},
    {"memref.cast", cast},
    {"memref.collapse_shape", collapse_shape},
    {"memref.dim", dt_give_dimension},
    {"memref.distinct_objects", distinct_objects},
    {"memref.expand_shape", expand_shape},
    {"memref.extract_aligned_pointer_as_index", extract_pointer},
    {"memref.extract_strided_metadata", extract_metadata},
    {"memref.memory_space_cast", cast},
    {"memref.rank", dt_give_rank},
    {"memref.reinterpret_cast", reinterpret_cast},
    {"memref.reshape", reshape},
    {"memref.subview", subview},
    {"memref.transpose", transpose},
    {"memref.view", view},
    {NULL},
};
