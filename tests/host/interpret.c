#include "tests/host/host.h"

#include "core/words.h"
#include "oracle/interp/thread.h"

#include <string.h>

struct running {
    struct dt_thread thread;
    const struct dt_ir_op *main;
    struct host_run run;
};

static bool show(struct dt_thread *thread, const struct dt_ir_op *call, const char *name) {
    struct host_run *run = &((struct running *)thread->world->host)->run;
    if (!dt_starts_with(name, "@show_")) return false;
    const struct dt_value *value = dt_operand(thread, call, 0);
    *DT_APPEND(thread->world->arena, run->shown.at, run->shown.count) =
        (struct host_shown){value->at[0], value->type};
    return true;
}

static void note_row(struct running *running, const struct dt_ir_op *op) {
    const struct dt_meaning *row = dt_plan_of(op)->meaning;
    if (row) dt_table_put(&running->run.rows, row->name, row, running->thread.world->arena);
}

/* A terminator is not always run: the operation around it may read it, and what it holds. */
static void note(struct running *running, const struct dt_ir_op *op) {
    note_row(running, op);
    const struct dt_meaning *row = dt_plan_of(op)->meaning;
    if (op->regions.count == 0 || (row && row->resume && op->next)) return;
    for (const struct dt_ir_op *inner = dt_ir_walk(op, op); inner; inner = dt_ir_walk(inner, op))
        if (!inner->next) note_row(running, inner);
}

/* Nor is a body that only computes run step by step; what it defined shows that it ran. */
static void note_body(struct running *running, const struct dt_ir_op *op) {
    const struct dt_meaning *row = dt_plan_of(op)->meaning;
    if (op->regions.count == 0 || !row || row->resume) return;
    for (const struct dt_ir_op *inner = dt_ir_walk(op, op); inner; inner = dt_ir_walk(inner, op))
        if (inner->results.count > 0 && dt_slot(&running->thread, inner->results.at)->type)
            note_row(running, inner);
}

static void run_main(void *context) {
    struct running *running = context;
    dt_begin(&running->thread, running->main);
    while (running->thread.frame) {
        const struct dt_ir_op *op = running->thread.frame->next;
        dt_step(&running->thread);
        note(running, op);
        note_body(running, op);
    }
}

struct host_run host_interpret(const struct dt_ir_op *module, struct dt_arena *arena) {
    struct running running = {.main = dt_table_find(module->symbols, "main", strlen("main"))};
    struct dt_world world = {
        arena, true, .steps_left = DT_MAX_STEPS / 4, .effect = show, .host = &running, .why = ""};
    running.thread.world = &world;
    running.run.end = dt_world_try(&world, run_main, &running);
    running.run.why = world.at && world.end != DT_END_RETURNED
                          ? dt_arena_printf(arena, "%s: %s", world.at->name, world.why)
                          : world.why;
    return running.run;
}
