#include "oracle/interp/thread.h"

static void poison(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL), dt_poison());
}

static void unreachable(struct dt_thread *thread, const struct dt_ir_op *op) {
    (void)op;
    dt_stop(thread, DT_END_UNDEFINED, "it is reached");
}

const struct dt_meaning dt_ub_meanings[] = {
    {"ub.poison", poison},
    {"ub.unreachable", unreachable},
    {"llvm.unreachable", unreachable},
    {"llvm.intr.trap", unreachable},
    {NULL},
};
