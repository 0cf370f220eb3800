/* tosa.cond_if and tosa.while_loop. A loop keeps its values in its results. */
#include "oracle/interp/dialects/tosa/rules.h"

enum { CONDITION, BODY };

static bool holds(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *condition = dt_tosa_operand(thread, op, 0);
    DT_UNDEFINED_IF(condition->count != 1, thread, "its condition is not one element");
    return dt_steer(thread, condition->at[0], 1) != 0;
}

static void cond_if(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_block *block = dt_enter(thread, op, holds(thread, op) ? 0 : 1)->block;
    dt_pass(thread, op, 1, block->arguments.at, block->arguments.count);
}

static void end_branch(struct dt_thread *thread, const struct dt_ir_op *op,
                       const struct dt_ir_op *yield) {
    dt_pass(thread, yield, 0, op->results.at, op->results.count);
    dt_leave(thread);
}

static void take_values(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_block *block = thread->frame->block;
    if (block->arguments.count != op->results.count) dt_not_modelled(thread, "such a region");
    for (size_t i = 0; i < op->results.count; i++)
        dt_set(thread, &block->arguments.at[i], dt_slot(thread, &op->results.at[i]));
}

static void while_loop(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_pass(thread, op, 0, op->results.at, op->results.count);
    dt_enter(thread, op, CONDITION);
    take_values(thread, op);
}

static void go_round(struct dt_thread *thread, const struct dt_ir_op *op,
                     const struct dt_ir_op *yield) {
    const bool has_run_body = yield->block->region == BODY;
    if (has_run_body) {
        dt_pass(thread, yield, 0, op->results.at, op->results.count);
    } else if (!holds(thread, yield)) {
        dt_leave(thread);
        return;
    }
    dt_repeat(thread, has_run_body ? CONDITION : BODY);
    take_values(thread, op);
}

const struct dt_meaning dt_tosa_control_meanings[] = {
    {"tosa.cond_if", cond_if, .resume = end_branch},
    {"tosa.while_loop", while_loop, .resume = go_round},
    {"tosa.yield", dt_yield},
    {NULL},
};
