/* Frames, and the step from one operation to the next. */
#include "oracle/interp/thread.h"

#include "oracle/interp/library.h"

#include <string.h>

static struct dt_frame *push(struct dt_thread *thread, const struct dt_ir_op *owner) {
    struct dt_frame *outer = thread->frame, *frame = outer ? outer->spare : NULL;
    if (outer && outer->depth == DT_MAX_FRAMES) dt_stop(thread, DT_END_LIMIT, "calls too deep");
    if (!frame) frame = dt_run_memory(thread, sizeof *frame);
    frame->owner = owner;
    frame->turn = 0;
    frame->note = NULL;
    frame->loop_began = frame->iteration_began = 0;
    frame->stack = thread->stack;
    if (outer) {
        outer->spare = frame;
        frame->outer = outer;
        frame->depth = outer->depth + 1;
        frame->function = outer->function;
        frame->slots = outer->slots;
    }
    return thread->frame = frame;
}

static void go_to(struct dt_thread *thread, const struct dt_ir_block *block) {
    if (!block) dt_not_modelled(thread, "an empty region");
    thread->frame->block = block;
    thread->frame->next = block->first;
}

static void enter_function(struct dt_thread *thread, const struct dt_ir_op *call,
                           const struct dt_ir_op *function) {
    struct dt_frame *frame = push(thread, call);
    if (frame->spare_function != function && !thread->lane)
        frame->spare_slots =
            dt_run_memory(thread, (int64_t)(function->id_count * sizeof *frame->slots));
    frame->function = frame->spare_function = function;
    frame->slots = frame->spare_slots;
    go_to(thread, dt_ir_entry(function, 0));
}

void dt_begin(struct dt_thread *thread, const struct dt_ir_op *function) {
    thread->frame = NULL;
    thread->op = function;
    enter_function(thread, NULL, function);
}

struct dt_frame *dt_enter(struct dt_thread *thread, const struct dt_ir_op *op, size_t region) {
    push(thread, op);
    dt_repeat(thread, region);
    return thread->frame;
}

void dt_repeat(struct dt_thread *thread, size_t region) {
    go_to(thread, dt_ir_entry(thread->frame->owner, region));
}

void dt_leave(struct dt_thread *thread) {
    thread->parallel_depth -= thread->frame->loop_began != 0;
    thread->frame = thread->frame->outer;
}

void dt_begin_iteration(struct dt_thread *thread) {
    struct dt_frame *frame = thread->frame;
    frame->iteration_began = ++thread->world->turn;
    if (frame->loop_began != 0) return;
    frame->loop_began = frame->iteration_began;
    thread->parallel_depth++;
}

static void run_effect(struct dt_thread *thread, const struct dt_ir_op *op, const char *name) {
    if (!thread->world->effect || !thread->world->effect(thread, op, name))
        dt_stop(thread, DT_END_UNSUPPORTED, "%s", name);
}

void dt_step(struct dt_thread *thread) {
    const struct dt_ir_op *op = thread->frame->next;
    if (!op) dt_not_modelled(thread, "no terminator after it");
    thread->op = op;
    thread->frame->next = op->next;
    dt_spend(thread, 1);
    const struct dt_plan *plan = dt_plan_of(op);
    if (plan->unread) dt_stop(thread, DT_END_UNSUPPORTED, "%s", plan->unread->text);
    if (!plan->meaning)
        run_effect(thread, op, op->name);
    else if (plan->meaning->run)
        plan->meaning->run(thread, op);
    else
        dt_run_elementwise(thread, op, plan->meaning);
}

void dt_finish(struct dt_thread *thread) {
    while (thread->frame)
        dt_step(thread);
}

void dt_yield(struct dt_thread *thread, const struct dt_ir_op *terminator) {
    const struct dt_ir_op *owner = thread->frame->owner;
    const struct dt_meaning *meaning = owner ? dt_plan_of(owner)->meaning : NULL;
    if (!meaning || !meaning->resume) dt_not_modelled(thread, "nothing to yield to");
    thread->op = owner;
    meaning->resume(thread, owner, terminator);
}

static bool yields(const struct dt_ir_op *op) {
    const struct dt_meaning *meaning = dt_plan_of(op)->meaning;
    return meaning && meaning->run == dt_yield;
}

const struct dt_ir_op *dt_evaluate(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t region) {
    const struct dt_ir_op *running = thread->op;
    const struct dt_frame *frame = dt_enter(thread, op, region);
    dt_spend(thread, 1);
    while (thread->frame != frame || (frame->next && !yields(frame->next))) {
        dt_step(thread);
        if (!thread->frame || thread->frame->depth < frame->depth)
            dt_not_modelled(thread, "a region around it");
    }
    dt_leave(thread);
    thread->op = running;
    return frame->next;
}

static void send(struct dt_thread *thread, const struct dt_ir_op *op, size_t first, size_t count) {
    if (count > thread->passed_capacity) {
        thread->passed_capacity = 2 * count;
        thread->passed.at = dt_run_memory(thread, (int64_t)(2 * count * sizeof *thread->passed.at));
    }
    thread->passed.count = count;
    for (size_t i = 0; i < count; i++) {
        const struct dt_value *value = dt_operand(thread, op, first + i);
        dt_copy_value(thread, &thread->passed.at[i], value->type, value);
    }
}

static void receive(struct dt_thread *thread, const struct dt_ir_value *to, size_t count) {
    if (count != thread->passed.count) dt_not_modelled(thread, "another number of values");
    for (size_t i = 0; i < count; i++)
        dt_set(thread, &to[i], &thread->passed.at[i]);
}

void dt_pass(struct dt_thread *thread, const struct dt_ir_op *op, size_t first,
             const struct dt_ir_value *to, size_t count) {
    if (count == 1) {
        dt_set(thread, to, dt_operand(thread, op, first));
        return;
    }
    send(thread, op, first, count);
    receive(thread, to, count);
}

void dt_jump(struct dt_thread *thread, const struct dt_ir_op *op, size_t successor, size_t first) {
    if (successor >= op->successors.count) dt_not_modelled(thread, "too few successors");
    const struct dt_ir_block *block = op->successors.at[successor].block;
    dt_pass(thread, op, first, block->arguments.at, block->arguments.count);
    go_to(thread, block);
}

void dt_call(struct dt_thread *thread, const struct dt_ir_op *op, const char *callee,
             size_t first) {
    dt_call_named(thread, op, dt_needed(thread, dt_ir_attribute(op, callee)), first);
}

void dt_call_named(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                   size_t first) {
    const struct dt_ir_op *function = dt_ir_lookup(op, name);
    const struct dt_ir_block *entry = function ? dt_ir_entry(function, 0) : NULL;
    if (!entry) {
        if (first > 0 || !dt_call_library(thread, op, name)) run_effect(thread, op, name);
        return;
    }
    send(thread, op, first, entry->arguments.count);
    enter_function(thread, op, function);
    receive(thread, entry->arguments.at, entry->arguments.count);
}

void dt_return(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_frame *frame = thread->frame;
    if (dt_ir_parent(op) != frame->function) dt_not_modelled(thread, "a region around it");
    send(thread, op, 0, op->operands.count);
    dt_unwind_stack(thread, frame->stack);
    dt_leave(thread);
    if (frame->owner) receive(thread, frame->owner->results.at, frame->owner->results.count);
}
