#include "oracle/judge/function/calls.h"

#include "oracle/interp/layout.h"

#include <string.h>

#define C_INTERFACE "@_mlir_ciface_"

static const struct dt_ir_type i64 = {"i64", DT_IR_SCALAR, &i64, DT_INT(64)};
static const struct dt_ir_type f16 = {"f16", DT_IR_SCALAR, &f16, DT_FLOAT(16)};
static const struct dt_ir_type bf16 = {"bf16", DT_IR_SCALAR, &bf16, DT_BF16};

/* The 16-bit floats come as integers. */
static const struct printer {
    const char *name;
    bool prints_number;
    const struct dt_ir_type *type;
} printers[] = {
    {"vector.print", true},
    {"@printI64", true},
    {"@printU64", true},
    {"@printF32", true},
    {"@printF64", true},
    {"@printF16", true, &f16},
    {"@printBF16", true, &bf16},
    {"@printOpen"},
    {"@printClose"},
    {"@printComma"},
    {"@printNewline"},
    {"@printString"},
    {"@puts"},
};

/* The lowering widens an integer by its sign, unless it is unsigned or an i1. */
static struct dt_value printed(const struct printer *printer, const struct dt_ir_type *item,
                               struct dt_element *element) {
    const unsigned width = item->element.bits;
    const struct dt_ir_type *type = printer->type ? printer->type : item;
    if (!dt_type_is_float(type->element) && width <= 64) {
        type = &i64;
        if (width > 1 && item->sign != DT_IR_UNSIGNED)
            element->bits = dt_wrapped((dt_uwide)dt_signed(element->bits, width), 64);
    }
    return (struct dt_value){type, &type->shape, element, 1, 1};
}

/* A C interface takes each descriptor by the address of a copy on the stack. */
static struct dt_value *pointee_of(struct dt_thread *thread, const struct dt_ir_value *operand,
                                   struct dt_value *value) {
    const struct dt_ir_type *type =
        dt_ir_is(operand->op, "llvm.alloca") ? dt_ir_op_type(operand->op, "elem_type") : NULL;
    if (!type) return value;
    struct dt_value *pointee =
        dt_define(thread, dt_run_memory(thread, sizeof *pointee), type, NULL);
    dt_load_elements(thread, (uint64_t)value->at[0].bits, type, pointee->at);
    return pointee;
}

void dt_each_outside_call(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                          void (*make)(struct dt_thread *thread,
                                       const struct dt_outside_call *call)) {
    for (const struct printer *printer = printers; printer < printers + DT_COUNT(printers);
         printer++) {
        if (strcmp(printer->name, name) != 0 || op->results.count > 0 || op->operands.count > 1)
            continue;
        const struct dt_value *value =
            printer->prints_number && op->operands.count > 0 ? dt_operand(thread, op, 0) : NULL;
        if (value && (value->type->container > DT_IR_VECTOR || value->type->scalar != DT_IR_NUMBER))
            dt_not_modelled(thread, "an operand of this type");
        for (size_t i = 0; value && i < value->count; i++) {
            struct dt_element element = value->at[i];
            struct dt_value number = printed(printer, value->type->item, &element),
                            *operand = &number;
            make(thread, &(struct dt_outside_call){DT_PRINTING, op, 1, &operand});
        }
        return;
    }
    const bool is_c_interface = dt_starts_with(name, C_INTERFACE);
    const struct dt_outside_call call = {
        is_c_interface ? dt_arena_printf(thread->world->arena, "@%s", name + strlen(C_INTERFACE))
                       : name,
        op, op->operands.count,
        dt_run_memory(thread, (int64_t)(op->operands.count * sizeof *call.operands))};
    for (size_t i = 0; i < call.count; i++) {
        struct dt_value *value = (struct dt_value *)dt_operand(thread, op, i);
        call.operands[i] = is_c_interface ? pointee_of(thread, op->operands.at[i], value) : value;
    }
    make(thread, &call);
}
