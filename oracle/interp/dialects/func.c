#include "oracle/interp/thread.h"

static void call(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_call(thread, op, "callee", 0);
}

const struct dt_meaning dt_func_meanings[] = {
    {"func.call", call},
    {"func.return", dt_return},
    {"llvm.call", call},
    {"llvm.return", dt_return},
    {NULL},
};
