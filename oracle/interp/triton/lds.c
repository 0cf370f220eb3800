#include "oracle/interp/triton/lds.h"

#include "ir/attributes.h"
#include "ir/edit.h"

static void await(struct dt_thread *thread, struct dt_allocation *allocation, bool is_awaited) {
    dt_launch_of(thread)->awaited_buffers += (size_t)is_awaited - allocation->is_awaited;
    allocation->is_awaited = is_awaited;
}

const struct dt_view *dt_view_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                 size_t operand) {
    const struct dt_view *view = dt_handled_by(thread, op, operand, DT_HANDLE_VIEW);
    /* A load whose result is unused goes before Triton allocates. */
    if (view->allocation->is_awaited &&
        (op->results.count == 0 || dt_ir_use_count(op->module, op->results.at) > 0))
        await(thread, view->allocation, false);
    return view;
}

struct dt_view dt_give_view(struct dt_thread *thread, const struct dt_ir_op *op,
                            struct dt_allocation *allocation) {
    const struct dt_ir_type *type = dt_result(thread, op, 0, NULL)->type;
    if (type->item->container != DT_IR_SCALAR) dt_not_modelled(thread, "such a result");
    const int64_t count = dt_ints_product(&type->shape);
    dt_spend(thread, count);
    const struct dt_view view = {allocation, type, (size_t)count,
                                 dt_run_memory(thread, count * (int64_t)sizeof *view.cells)};
    dt_give_handle(thread, op, DT_HANDLE_VIEW, &view, sizeof view);
    return view;
}

static struct dt_cell *cell_of(struct dt_thread *thread, const struct dt_view *view, size_t number,
                               bool writes) {
    DT_UNDEFINED_IF(view->allocation->is_dead && thread->world->is_source, thread,
                    "its LDS has been freed");
    struct dt_cell *cell = &view->allocation->cells[view->cells[number]];
    DT_UNDEFINED_IF(cell->queue && cell->copy > cell->queue->finished &&
                        (writes ? thread->world->is_source : !cell->is_copied_out),
                    thread, "it uses LDS that a copy is still in flight for");
    return cell;
}

struct dt_element dt_read_cell(struct dt_thread *thread, const struct dt_view *view,
                               size_t number) {
    return cell_of(thread, view, number, false)->element;
}

void dt_write_cell(struct dt_thread *thread, const struct dt_view *view, size_t number,
                   struct dt_element element) {
    *cell_of(thread, view, number, true) = (struct dt_cell){element};
}

struct dt_value *dt_staging_for(struct dt_thread *thread, const struct dt_view *view) {
    return dt_define_row(thread, &dt_launch_of(thread)->staging, view->type, (int64_t)view->count);
}

static void give_token(struct dt_thread *thread, const struct dt_ir_op *op, uint32_t copy) {
    if (op->results.count > 0) dt_fill(dt_result(thread, op, 0, NULL), dt_exact(copy, 32));
}

void dt_start_copy(struct dt_thread *thread, const struct dt_ir_op *op, struct dt_copy_queue *queue,
                   const struct dt_view *view, const struct dt_value *data) {
    queue->started++;
    for (size_t i = 0; view && i < view->count; i++) {
        struct dt_cell *cell = cell_of(thread, view, i, data != NULL);
        *cell = (struct dt_cell){data ? data->at[i] : cell->element, queue, queue->started, !data};
    }
    const bool ends_at_once = !data && op->next && dt_ir_op_int(op->next, "num", 1) == 0;
    if (view && !ends_at_once) await(thread, view->allocation, true);
    give_token(thread, op, queue->started);
}

void dt_finish_copies(struct dt_thread *thread, const struct dt_ir_op *op,
                      struct dt_copy_queue *queue, int64_t last) {
    for (size_t i = 0; !thread->world->is_source && i < op->operands.count; i++)
        last = DT_MAX(last, (int64_t)dt_operand(thread, op, i)->at[0].bits);
    last = DT_MIN(last, (int64_t)queue->started);
    queue->finished = (uint32_t)DT_MAX(last, (int64_t)queue->finished);
    give_token(thread, op, queue->finished);
}
