#include "oracle/interp/triton/launch.h"

#include "oracle/interp/triton/arithmetic.h"
#include "oracle/interp/triton/hints.h"

#include <string.h>

enum { GRID_RANK = 3, KEPT_TREATMENTS = 256 };

struct dt_launch *dt_launch_of(struct dt_thread *thread) {
    if (!thread->world->launch) dt_not_modelled(thread, "no grid to run on");
    return thread->world->launch;
}

void *dt_launch_room(struct dt_thread *thread, size_t bytes) {
    struct dt_launch *launch = dt_launch_of(thread);
    if (bytes > launch->room_bytes) {
        launch->room = dt_run_memory(thread, (int64_t)bytes);
        launch->room_bytes = bytes;
    }
    return launch->room;
}

/* ---- Steps ---- */

/* How a kernel treats an operation otherwise than a function would. */
struct dt_treatment {
    const struct dt_ir_op *op;
    const struct dt_meaning *arithmetic;
    bool is_barrier, is_inert;
};

/* Barriers, orders to the scheduler and printing change no value. */
static struct dt_treatment treatment_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    static const char *const barriers[] = {"gpu.barrier", "ttg.barrier", "rocdl.barrier"};
    static const char *const inert_starts[] = {"rocdl.sched.",
                                               "rocdl.s.setprio",
                                               "rocdl.s.barrier",
                                               "rocdl.s.wait",
                                               "rocdl.iglp.opt",
                                               "ttg.local_barrier",
                                               "amdg.cond_barrier",
                                               "amdgpu.cond_barrier",
                                               "amdg.instruction_sched_hint",
                                               "amdgpu.instruction_sched_hint",
                                               "amdg.memory_counter_wait",
                                               "ttng.fence_async_shared",
                                               "tt.print"};
    struct dt_treatment treatment = {op, dt_kernel_arithmetic(thread, op)};
    if (op->results.count > 0) return treatment;
    for (size_t i = 0; i < DT_COUNT(barriers); i++)
        treatment.is_barrier |= dt_ir_is(op, barriers[i]);
    for (size_t i = 0; i < DT_COUNT(inert_starts); i++)
        treatment.is_inert |= dt_starts_with(op->name, inert_starts[i]);
    return treatment;
}

static void step(struct dt_thread *thread) {
    struct dt_launch *launch = thread->world->launch;
    const struct dt_ir_op *op = thread->frame->next;
    struct dt_treatment *kept = &launch->treatments[dt_scramble((uintptr_t)op) % KEPT_TREATMENTS];
    if (op && kept->op != op) *kept = treatment_of(thread, op);
    if (!op || !(kept->arithmetic || kept->is_barrier || kept->is_inert)) {
        dt_step(thread);
        return;
    }
    thread->op = op;
    thread->frame->next = op->next;
    dt_spend(thread, 1);
    if (kept->is_barrier) launch->barrier_passed = launch->access;
    if (kept->arithmetic) dt_run_elementwise(thread, op, kept->arithmetic);
}

const struct dt_ir_op *dt_evaluate_in_launch(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_launch_of(thread);
    const struct dt_frame *frame = dt_enter(thread, op, 0);
    while (thread->frame != frame || !frame->next || frame->next->next ||
           frame->next->successors.count > 0)
        step(thread);
    dt_leave(thread);
    thread->op = op;
    return frame->next;
}

/* A source's hints are checked as soon as the values that they speak of exist. */
static void step_and_check(struct dt_thread *thread) {
    const struct dt_frame *before = thread->frame;
    const struct dt_ir_op *op = before->next;
    step(thread);
    const struct dt_frame *after = thread->frame;
    if (!after || !thread->world->is_source) return;
    if (after == before->outer)
        dt_check_result_hints(thread, before->owner);
    else if (after->next == after->block->first)
        dt_check_argument_hints(thread, after->block);
    else
        dt_check_result_hints(thread, op);
}

static void run_program(struct dt_thread *thread, struct dt_launch *launch, bool is_first) {
    const struct dt_ir_block *entry = thread->frame->block;
    launch->program_began = launch->barrier_passed = launch->access;
    launch->copies = launch->tdm_copies = (struct dt_copy_queue){0};
    for (size_t i = 0; i < entry->arguments.count; i++)
        dt_set_element(thread, &entry->arguments.at[i], launch->arguments[i]);
    if (thread->world->is_source && is_first) dt_check_argument_hints(thread, entry);
    while (thread->frame)
        step_and_check(thread);
}

void dt_run_launch(struct dt_thread *thread, struct dt_launch *launch) {
    struct dt_world *world = thread->world;
    world->launch = launch;
    launch->treatments = DT_NEW(world->arena, struct dt_treatment, KEPT_TREATMENTS);
    launch->traffic = DT_NEW(world->arena, struct dt_traffic, world->buffers.count + 1);
    while (launch->grid.count < GRID_RANK)
        launch->grid.at[launch->grid.count++] = 1;
    dt_begin(thread, launch->kernel);
    struct dt_frame *frame = thread->frame;
    const struct dt_ir_block *entry = frame->block;
    for (struct dt_place place = dt_first_place(&launch->grid); !place.is_past;
         dt_next_place(&place)) {
        /* Each program takes over the frame, and with it the room for its values. */
        thread->frame = frame;
        frame->block = entry;
        frame->next = entry->first;
        launch->program = place.index;
        run_program(thread, launch, place.number == 0);
    }
}

/* ---- Operands ---- */

const struct dt_value *dt_operand_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                     size_t place, size_t count) {
    const struct dt_value *value = dt_operand(thread, op, place);
    if (value->count != count) dt_not_modelled(thread, "operands of different sizes");
    return value;
}

const struct dt_value *dt_optional_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                           size_t group, size_t count) {
    const struct dt_ir_segment segment =
        dt_ir_attribute(op, "operandSegmentSizes")
            ? dt_ir_op_segment(op, group)
            : (struct dt_ir_segment){group, group < op->operands.count};
    return segment.count > 0 ? dt_operand_of(thread, op, segment.first, count) : NULL;
}

void dt_give_handle(struct dt_thread *thread, const struct dt_ir_op *op, enum dt_handle_kind kind,
                    const void *content, size_t bytes) {
    struct dt_launch *launch = dt_launch_of(thread);
    *DT_APPEND(thread->world->arena, launch->handles.at, launch->handles.count) =
        (struct dt_handle){kind, memcpy(dt_run_memory(thread, (int64_t)bytes), content, bytes)};
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(launch->handles.count, 64));
}

const void *dt_handled_by(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand,
                          enum dt_handle_kind kind) {
    const struct dt_launch *launch = dt_launch_of(thread);
    const uint64_t number = (uint64_t)dt_steer(thread, dt_operand(thread, op, operand)->at[0], 64);
    if (number - 1 >= launch->handles.count || launch->handles.at[number - 1].kind != kind)
        dt_not_modelled(thread, "an operand that was made outside the kernel");
    return launch->handles.at[number - 1].content;
}

/* ---- Shapes ---- */

size_t dt_transposed_from(struct dt_thread *thread, const struct dt_ir_op *op,
                          const struct dt_ints *shape, const struct dt_ints *index) {
    const struct dt_ir_numbers *order = dt_needed(thread, dt_ir_op_ints(op, "order"));
    if (order->count != shape->count) dt_not_modelled(thread, "such an order");
    int64_t from[DT_MAX_RANK] = {0};
    for (size_t d = 0; d < order->count; d++)
        from[(size_t)order->at[d] % DT_MAX_RANK] = index->at[d];
    const int64_t number = dt_number_in(shape, from);
    if (number == DT_NONE) dt_not_modelled(thread, "such an order");
    return (size_t)number;
}

size_t dt_sliced_from(struct dt_thread *thread, const struct dt_ints *shape,
                      const struct dt_ints *offsets, const struct dt_ints *index) {
    if (offsets->count != shape->count || index->count > shape->count)
        dt_not_modelled(thread, "such offsets");
    struct dt_ints from = *offsets;
    for (size_t d = 0; d < index->count; d++) {
        int64_t *at = &from.at[shape->count - index->count + d];
        *at = DT_MIN(*at, DT_MAX_NUMBER) + index->at[d];
    }
    const int64_t number = dt_number_in(shape, from.at);
    if (number == DT_NONE) dt_stop(thread, DT_END_OUT_OF_BOUNDS, "its part lies outside the whole");
    return (size_t)number;
}
