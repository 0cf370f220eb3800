#include "oracle/interp/thread.h"

#include <string.h>

/* A function as a value is the same number on both sides. */
static uint64_t number_of(const char *reference) {
    return dt_hash_bytes(reference, strlen(reference));
}

/* The function that an operation makes a value of; NULL if it is no such operation. */
static const char *referred_by(const struct dt_ir_op *op) {
    if (dt_ir_is(op, "func.constant")) return dt_ir_attribute(op, "value");
    return dt_ir_is(op, "llvm.mlir.addressof") ? dt_ir_attribute(op, "global_name") : NULL;
}

void dt_refer_to_function(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_result(thread, op, 0, NULL)->at[0] =
        (struct dt_element){number_of(dt_needed(thread, referred_by(op)))};
}

static void call_indirect(struct dt_thread *thread, const struct dt_ir_op *op) {
    const uint64_t number = (uint64_t)dt_steer(thread, dt_operand(thread, op, 0)->at[0], 64);
    for (const struct dt_ir_op *other = op->module->first; other; other = dt_ir_walk(other, NULL)) {
        const char *name = referred_by(other);
        const struct dt_ir_op *callee =
            name && number_of(name) == number ? dt_ir_lookup(op, name) : NULL;
        dt_spend(thread, 1);
        if (!callee || !dt_ir_entry(callee, 0)) continue;
        dt_call_named(thread, op, name, 1);
        return;
    }
    dt_not_modelled(thread, "a function from outside");
}

static void call(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (dt_ir_attribute(op, "callee"))
        dt_call(thread, op, "callee", 0);
    else
        call_indirect(thread, op);
}

const struct dt_meaning dt_func_meanings[] = {
    {"func.call", call},
    {"func.call_indirect", call_indirect},
    {"func.constant", dt_refer_to_function},
    {"func.return", dt_return},
    {"llvm.call", call},
    {"llvm.return", dt_return},
    {"util.call", call}, /* IREE's */
    {"util.return", dt_return},
    {NULL},
};
