#include "oracle/interp/shapes.h"

const struct dt_ir_type *dt_result_type(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (op->results.count == 0) dt_not_modelled(thread, "no result");
    return op->results.at[0].type;
}

struct dt_value *dt_result_from(struct dt_thread *thread, const struct dt_ir_op *op, size_t place,
                                size_t operand) {
    if (place >= op->results.count) dt_not_modelled(thread, "too few results");
    return dt_set(thread, &op->results.at[place], dt_operand(thread, op, operand));
}

const struct dt_ir_block *dt_body_with(struct dt_thread *thread, const struct dt_ir_op *op,
                                       size_t least_arguments) {
    const struct dt_ir_block *body = dt_ir_entry(op, 0);
    if (!body || body->arguments.count < least_arguments) dt_not_modelled(thread, "such a region");
    return body;
}

struct dt_shaped dt_shaped_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t place) {
    const struct dt_value *value = dt_operand(thread, op, place);
    if (value->type->container > DT_IR_MEMREF) dt_not_modelled(thread, "such an operand");
    return dt_shaped_of(thread, value);
}

void dt_foresee(struct dt_thread *thread, dt_wide least_steps) {
    if (thread->world->is_source && least_steps > thread->world->steps_left)
        dt_stop(thread, DT_END_LIMIT, "too many steps");
}

int64_t dt_bounded_size(struct dt_thread *thread, dt_wide size) {
    DT_UNDEFINED_IF(size < 0, thread, "a size is negative");
    if (size > (thread->world->is_source ? INT32_MAX : DT_MAX_NUMBER))
        dt_stop(thread, DT_END_LIMIT, "too large a shape");
    return (int64_t)size;
}

struct dt_ints dt_result_sizes(struct dt_thread *thread, const struct dt_ir_op *op, size_t first) {
    struct dt_ints sizes = dt_result_type(thread, op)->shape;
    for (size_t d = 0; d < sizes.count; d++) {
        if (sizes.at[d] == DT_NONE) sizes.at[d] = dt_index(thread, op, first++);
        dt_bounded_size(thread, sizes.at[d]);
    }
    return sizes;
}

struct dt_ints dt_dimensions(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                             size_t rank) {
    struct dt_ints dimensions = {0};
    if (!dt_ir_attribute(op, name)) return dimensions;
    const struct dt_ir_numbers *written = dt_needed(thread, dt_ir_op_ints(op, name));
    uint32_t seen = 0;
    for (size_t i = 0; i < written->count; i++) {
        const int64_t d = written->at[i];
        if (d < 0 || d >= (int64_t)DT_MIN(rank, (size_t)DT_MAX_RANK) || (seen >> d & 1))
            dt_not_modelled(thread, "such dimensions");
        seen |= 1U << d;
        dimensions.at[dimensions.count++] = d;
    }
    return dimensions;
}

struct dt_ints dt_shape_in_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t place, const struct dt_ints *old) {
    const struct dt_shaped list = dt_shaped_operand(thread, op, place);
    if (list.shape.count != 1) dt_not_modelled(thread, "such a shape");
    if (list.shape.at[0] > DT_MAX_RANK) dt_stop(thread, DT_END_LIMIT, "too high a rank");
    struct dt_ints shape = {0};
    for (int64_t d = 0; d < list.shape.at[0]; d++) {
        const int64_t size = dt_steer(thread, dt_read(thread, &list, &d), list.item->element.bits);
        DT_UNDEFINED_IF(size < 0, thread, "a size is negative");
        shape.at[shape.count++] = size;
    }
    DT_UNDEFINED_IF(dt_ints_product(&shape) != dt_ints_product(old), thread,
                    "it changes the number of elements");
    return shape;
}

void dt_give_dimension(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints shape = dt_shaped_operand(thread, op, 0).shape;
    const int64_t d = dt_index(thread, op, 1);
    DT_UNDEFINED_IF(d < 0 || d >= (int64_t)shape.count, thread, "there is no such dimension");
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(shape.at[d], 64));
}

void dt_give_rank(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t rank = dt_shaped_operand(thread, op, 0).shape.count;
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(rank, 64));
}

/* ---- Slices ---- */

struct dt_slice dt_slice_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t first) {
    struct dt_slice slice;
    slice.offsets = dt_mixed_ints(thread, op, "static_offsets", &first);
    slice.sizes = dt_mixed_ints(thread, op, "static_sizes", &first);
    slice.strides = dt_mixed_ints(thread, op, "static_strides", &first);
    if (slice.strides.count != slice.sizes.count) dt_not_modelled(thread, "too few strides");
    return slice;
}

void dt_check_slice(struct dt_thread *thread, const struct dt_slice *slice,
                    const struct dt_ints *shape) {
    if (slice->offsets.count != shape->count || slice->sizes.count != shape->count)
        dt_not_modelled(thread, "a slice of another rank");
    for (size_t d = 0; thread->world->is_source && d < shape->count; d++) {
        const int64_t first = slice->offsets.at[d], size = slice->sizes.at[d];
        DT_UNDEFINED_IF(size < 0, thread, "a size is negative");
        const dt_wide last = first + (dt_wide)DT_MAX(size - 1, 0) * slice->strides.at[d];
        if (DT_MIN(first, last) < 0 || DT_MAX(first, last) >= (dt_wide)shape->at[d] + (size == 0))
            dt_stop(thread, DT_END_OUT_OF_BOUNDS, "its slice leaves dimension %zu", d);
        if (slice->strides.at[d] == 0) dt_open_point(thread, "a slice has a stride of 0");
    }
}

struct dt_ints dt_kept_entries(struct dt_thread *thread, const struct dt_ir_op *op,
                               const struct dt_ir_type *reduced, const struct dt_ints *entries) {
    const struct dt_ir_numbers *sizes = dt_needed(thread, dt_ir_op_ints(op, "static_sizes"));
    const struct dt_ints *shape = &reduced->shape;
    struct dt_ints kept = {0};
    for (size_t d = 0; d < entries->count; d++) {
        const bool may_drop = sizes->at[d] == 1 && entries->count - d > shape->count - kept.count;
        if (!may_drop || (kept.count < shape->count && shape->at[kept.count] == 1))
            kept.at[kept.count++] = entries->at[d];
    }
    if (kept.count != shape->count) dt_not_modelled(thread, "such a reduction of rank");
    return kept;
}

/* ---- Regrouping ---- */

static const void *read_groups(const char *text, struct dt_ir_module *module) {
    struct dt_words entries;
    if (!dt_ir_list(text, &entries, module->arena) || entries.count > DT_MAX_RANK) return NULL;
    struct dt_ints *groups = DT_NEW(module->arena, struct dt_ints, 1);
    for (size_t i = 0; i < entries.count; i++) {
        struct dt_ir_numbers members;
        if (!dt_ir_ints(entries.at[i], &members, module->arena) || members.count == 0) return NULL;
        groups->at[groups->count++] = (int64_t)members.count;
    }
    return groups;
}

const struct dt_ints *dt_groups(struct dt_thread *thread, const struct dt_ir_op *op, size_t rank) {
    const struct dt_ints *groups =
        dt_needed(thread, dt_ir_op_read(op, "reassociation", read_groups));
    int64_t total = 0;
    for (size_t g = 0; g < groups->count; g++)
        total += groups->at[g];
    if (groups->count > 0 && total != (int64_t)rank) dt_not_modelled(thread, "such groups");
    return groups;
}

struct dt_ints dt_collapsed(struct dt_thread *thread, const struct dt_ir_op *op,
                            const struct dt_ints *sizes) {
    const struct dt_ints *groups = dt_groups(thread, op, sizes->count);
    struct dt_ints collapsed = {groups->count}, filled = *sizes;
    for (size_t d = 0; d < filled.count; d++)
        filled.at[d] = DT_MAX(filled.at[d], 1);
    if (dt_ints_product(&filled) == DT_MAX_NUMBER)
        dt_stop(thread, DT_END_LIMIT, "too large a shape");
    for (size_t g = 0, d = 0; g < groups->count; g++) {
        struct dt_ints members = {0};
        while ((int64_t)members.count < groups->at[g]) {
            DT_UNDEFINED_IF(sizes->at[d] < 0, thread, "a size is negative");
            members.at[members.count++] = sizes->at[d++];
        }
        collapsed.at[g] = dt_ints_product(&members);
    }
    DT_UNDEFINED_IF(groups->count == 0 && dt_ints_product(sizes) != 1, thread,
                    "it changes the number of elements");
    return collapsed;
}

/* Before MLIR 19 a group has one `?` at most, which takes what the others leave. */
static struct dt_ints inferred(struct dt_thread *thread, const struct dt_ir_op *op,
                               const struct dt_ints *sizes) {
    const struct dt_ints *written = &dt_result_type(thread, op)->shape;
    struct dt_ints shape = *written;
    for (size_t d = 0; d < shape.count; d++)
        if (shape.at[d] == DT_NONE) shape.at[d] = 1;
    const struct dt_ints known = dt_collapsed(thread, op, &shape);
    const struct dt_ints *groups = dt_groups(thread, op, shape.count);
    for (size_t g = 0, d = 0; g < groups->count; g++)
        for (int64_t member = 0; member < groups->at[g]; member++, d++)
            if (written->at[d] == DT_NONE) shape.at[d] = sizes->at[g] / DT_MAX(known.at[g], 1);
    return shape;
}

struct dt_ints dt_expanded(struct dt_thread *thread, const struct dt_ir_op *op,
                           const struct dt_ints *sizes) {
    size_t next = 1;
    const struct dt_ints shape = dt_ir_attribute(op, "static_output_shape")
                                     ? dt_mixed_ints(thread, op, "static_output_shape", &next)
                                     : inferred(thread, op, sizes);
    const struct dt_ints back = dt_collapsed(thread, op, &shape);
    DT_UNDEFINED_IF(!dt_same_ints(&back, sizes), thread,
                    "its sizes do not multiply to the source's");
    return shape;
}

void dt_copy_shaped(struct dt_thread *thread, const struct dt_shaped *to,
                    const struct dt_shaped *from) {
    DT_UNDEFINED_IF(!dt_same_ints(&to->shape, &from->shape), thread,
                    "its operands differ in shape");
    for (struct dt_place place = dt_first_place(&to->shape); !place.is_past;
         dt_next_place(&place)) {
        if (to->at || from->at) {
            dt_write(thread, to, place.index.at, dt_read(thread, from, place.index.at));
            continue;
        }
        dt_spend(thread, 1);
        dt_copy_bytes(thread, dt_memref_address(thread, &to->memref, place.index.at),
                      dt_memref_address(thread, &from->memref, place.index.at),
                      dt_type_bytes(to->item));
    }
}
