#include "oracle/interp/thread.h"

static void branch(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_jump(thread, op, 0, 0);
}

static void branch_if(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t successor = dt_index(thread, op, 0) == 0;
    dt_jump(thread, op, successor, dt_ir_op_segment(op, 1 + successor).first);
}

/* The operands of each successor follow those of the one before it; the first is the default. */
static void switch_on(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_constant *cases = dt_ir_op_constant(op, "case_values");
    dt_index(thread, op, 0);
    const dt_uwide flag = dt_operand(thread, op, 0)->at[0].bits;
    size_t first = 1;
    for (size_t i = 1; i < op->successors.count; i++) {
        first += op->successors.at[i - 1].block->arguments.count;
        if (!cases || (cases->count != 1 && i > cases->count))
            dt_not_modelled(thread, "such cases");
        if (cases->at[cases->count > 1 ? i - 1 : 0] != flag) continue;
        dt_jump(thread, op, i, first);
        return;
    }
    dt_jump(thread, op, 0, 1);
}

/* A program that fails an assertion has aborted, which no defined run of its source does. */
static void check(struct dt_thread *thread, const struct dt_ir_op *op) {
    DT_UNDEFINED_IF(dt_index(thread, op, 0) == 0, thread, "the assertion fails");
}

const struct dt_meaning dt_cf_meanings[] = {
    {"cf.assert", check},       {"cf.br", branch},
    {"cf.cond_br", branch_if},  {"cf.switch", switch_on},
    {"llvm.br", branch},        {"llvm.cond_br", branch_if},
    {"llvm.switch", switch_on}, {NULL},
};
