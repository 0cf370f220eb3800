/* The smaller modules that one step of shrinking tries. It knows the shape of the IR, not what is
 * valid or defined: the tool and the judge turn the others down. */
#ifndef DT_FUZZ_IR_REDUCE_H
#define DT_FUZZ_IR_REDUCE_H

#include "core/arguments.h"
#include "ir/ir.h"

struct dt_reduction {
    const struct dt_ir_op *function;
    struct dt_arguments arguments; /* if they are given, each smaller module gets its share */
    struct dt_arena *arena;
    void (*offer)(const char *text, struct dt_arguments arguments, void *context);
    void *context;
    /* For a function that can neither take nor return any value, such as a kernel: makes a value
     * visible in another way, just before the terminator `end`. False if it cannot. */
    bool (*expose)(const struct dt_ir_value *value, struct dt_ir_op *end);
};

void dt_reduce(const struct dt_reduction *reduction);

/* Of IR in any form: mostly its lines, each of which weighs as a list's entry does in a case. */
enum { DT_LINE_WEIGHT = 4096 };
uint64_t dt_ir_weight(const char *text);

#endif
