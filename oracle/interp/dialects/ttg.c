/* TritonGPU. A layout never changes a value, so what is left is LDS and the copies into it. */
#include "oracle/interp/triton/global.h"
#include "oracle/interp/triton/lds.h"

#include <string.h>

static void convert_layout(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_pass(thread, op, 0, op->results.at, op->results.count);
}

/* ---- LDS ---- */

static void write_view(struct dt_thread *thread, const struct dt_ir_op *op,
                       const struct dt_view *view) {
    const struct dt_value *from = dt_operand_of(thread, op, 0, view->count);
    dt_spend(thread, from->count);
    for (size_t i = 0; i < view->count; i++)
        dt_write_cell(thread, view, i, from->at[i]);
}

static void allocate(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_allocation *allocation = dt_run_memory(thread, sizeof *allocation);
    const struct dt_view view = dt_give_view(thread, op, allocation);
    allocation->cells = dt_run_memory(thread, (int64_t)(view.count * sizeof *allocation->cells));
    for (uint32_t i = 0; i < view.count; i++) {
        view.cells[i] = i;
        allocation->cells[i].element = dt_unspecified(thread, view.type->element.bits);
    }
    if (op->operands.count > 0) write_view(thread, op, &view);
}

static void deallocate(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *view = dt_view_at(thread, op, 0);
    /* Its cells go to the next buffer, into which a copy that is still in flight would write. */
    for (size_t i = 0; thread->world->is_source && i < view->count; i++)
        dt_write_cell(thread, view, i, (struct dt_element){0});
    view->allocation->is_dead = true;
}

static void load(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *view = dt_view_at(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    if (to->count != view->count) dt_not_modelled(thread, "a result of another size");
    for (size_t i = 0; i < view->count; i++)
        to->at[i] = dt_read_cell(thread, view, i);
}

static void store(struct dt_thread *thread, const struct dt_ir_op *op) {
    write_view(thread, op, dt_view_at(thread, op, 1));
}

/* As tt.gather. */
static void gather(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *view = dt_view_at(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const struct dt_value *indices = dt_operand_of(thread, op, 1, to->count);
    const size_t axis = (size_t)dt_ir_op_int(op, "axis", 0) % DT_MAX_RANK;
    const struct dt_ints none = {0};
    for (struct dt_place place = dt_first_place(to->shape); !place.is_past; dt_next_place(&place)) {
        struct dt_ints index = place.index;
        index.at[axis] = dt_steer(thread, indices->at[place.number], indices->type->element.bits);
        to->at[place.number] =
            dt_read_cell(thread, view, dt_sliced_from(thread, &view->type->shape, &index, &none));
    }
}

/* ---- Views ---- */

static void take_box(struct dt_thread *thread, const struct dt_ir_op *op,
                     const struct dt_ints *offsets) {
    const struct dt_view *whole = dt_view_at(thread, op, 0);
    const struct dt_view part = dt_give_view(thread, op, whole->allocation);
    for (struct dt_place at = dt_first_place(&part.type->shape); !at.is_past; dt_next_place(&at))
        part.cells[at.number] =
            whole->cells[dt_sliced_from(thread, &whole->type->shape, offsets, &at.index)];
}

static void take_entry(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t rank = dt_view_at(thread, op, 0)->type->shape.count;
    take_box(thread, op, &(struct dt_ints){rank, {dt_index(thread, op, 1)}});
}

static void take_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    size_t next = 1;
    const struct dt_ints offsets = dt_mixed_ints(thread, op, "offsets", &next);
    take_box(thread, op, &offsets);
}

/* Up to Triton 3.4, for both of those. */
static void take_subview(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ints offsets = dt_indices(thread, op, 1, op->operands.count - 1);
    take_box(thread, op, &offsets);
}

static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *from = dt_view_at(thread, op, 0);
    const struct dt_view to = dt_give_view(thread, op, from->allocation);
    for (struct dt_place at = dt_first_place(&to.type->shape); !at.is_past; dt_next_place(&at))
        to.cells[at.number] =
            from->cells[dt_transposed_from(thread, op, &from->type->shape, &at.index)];
}

static void reshape(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *from = dt_view_at(thread, op, 0);
    const struct dt_view to = dt_give_view(thread, op, from->allocation);
    if (to.count != from->count) dt_not_modelled(thread, "a result of another size");
    memcpy(to.cells, from->cells, to.count * sizeof *to.cells);
}

/* ---- Copies ---- */

static void copy_in(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_view *view = dt_view_at(thread, op, 1);
    const struct dt_value *pointers = dt_operand_of(thread, op, 0, view->count);
    const struct dt_value *mask = dt_optional_operand(thread, op, 2, view->count);
    dt_check_contiguity(thread, op, pointers, mask);
    struct dt_value *data = dt_staging_for(thread, view);
    dt_load_tensor(thread, dt_pointed_to(thread, pointers, mask),
                   dt_optional_operand(thread, op, 3, view->count), data);
    dt_start_copy(thread, op, &dt_launch_of(thread)->copies, view, data);
}

static void commit_group(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_copy_queue *queue = &dt_launch_of(thread)->copies;
    *DT_APPEND(thread->world->arena, queue->groups.at, queue->groups.count) = queue->started;
    dt_start_copy(thread, op, queue, NULL, NULL);
}

static void await_groups(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_copy_queue *queue = &dt_launch_of(thread)->copies;
    const size_t left = (size_t)dt_ir_op_int(op, "num", 0), count = queue->groups.count;
    dt_finish_copies(thread, op, queue, left < count ? queue->groups.at[count - 1 - left] : 0);
}

const struct dt_meaning dt_ttg_meanings[] = {
    {"ttg.async_commit_group", commit_group},
    {"ttg.async_copy_global_to_local", copy_in},
    {"ttg.async_wait", await_groups},
    {"ttg.convert_layout", convert_layout},
    {"ttg.local_alloc", allocate},
    {"ttg.local_dealloc", deallocate},
    {"ttg.local_gather", gather},
    {"ttg.local_load", load},
    {"ttg.local_store", store},
    {"ttg.memdesc_index", take_entry},
    {"ttg.memdesc_reshape", reshape},
    {"ttg.memdesc_subslice", take_slice},
    {"ttg.memdesc_subview", take_subview},
    {"ttg.memdesc_trans", transpose},
    {NULL},
};
