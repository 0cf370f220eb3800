#include "oracle/interp/dialects/tosa/rules.h"

#include "ir/scan.h"

#include <float.h>
#include <math.h>

dt_wide dt_tosa_fitting(struct dt_thread *thread, dt_wide number, unsigned width) {
    dt_tosa_require(thread, number == dt_signed((dt_uwide)number, width), "an integer overflows");
    return number;
}

static void check_tensor(struct dt_thread *thread, const struct dt_value *value) {
    const struct dt_ir_type *type = value->type;
    if (type->container > DT_IR_TENSOR || type->item->container != DT_IR_SCALAR ||
        type->scalar != DT_IR_NUMBER || type->element.bits == 0 || type->element.bits > 64)
        dt_not_modelled(thread, "elements of this type");
    dt_tosa_require(thread, value->count > 0, "a tensor is empty");
}

const struct dt_value *dt_tosa_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                       size_t place) {
    const struct dt_value *value = dt_operand(thread, op, place);
    check_tensor(thread, value);
    return value;
}

struct dt_value *dt_tosa_result(struct dt_thread *thread, const struct dt_ir_op *op,
                                const struct dt_ints *shape) {
    struct dt_value *result = dt_result(thread, op, 0, shape);
    if (!dt_same_ints(result->shape, shape)) dt_not_modelled(thread, "such a result");
    check_tensor(thread, result);
    return result;
}

dt_wide dt_tosa_integer(struct dt_thread *thread, struct dt_element element,
                        const struct dt_ir_type *type) {
    if (element.mark != DT_EXACT) dt_open_point(thread, "it computes with no one value");
    const dt_wide number = dt_signed(element.bits, type->element.bits);
    if (number >= 0 || type->sign != DT_IR_UNSIGNED) return number;
    dt_open_point(thread, "a signed operation meets a large unsigned number");
    return number;
}

struct dt_ir_numbers dt_tosa_list(struct dt_thread *thread, const struct dt_ir_op *op,
                                  const char *name, size_t operand) {
    if (dt_ir_attribute(op, name))
        return *(const struct dt_ir_numbers *)dt_needed(thread, dt_ir_op_ints(op, name));
    const struct dt_value *value = dt_operand(thread, op, operand);
    const unsigned width = value->type->container == DT_IR_OPAQUE ? 64 : value->type->element.bits;
    dt_spend(thread, value->count);
    const struct dt_ir_numbers list = {
        value->count, dt_run_memory(thread, (int64_t)(value->count * sizeof(int64_t)))};
    for (size_t i = 0; i < list.count; i++)
        list.at[i] = dt_steer(thread, value->at[i], width);
    return list;
}

int64_t dt_tosa_zero_point(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                           size_t operand) {
    if (operand < op->operands.count) {
        const struct dt_value *value = dt_tosa_operand(thread, op, operand);
        if (!dt_ir_holds_floats(value->type)) return dt_index(thread, op, operand);
        dt_tosa_require(thread, dt_real(value->at[0], value->type->element) == 0,
                        "floats have a zero point");
        return 0;
    }
    const char *info = dt_ir_attribute(op, "quantization_info");
    const char *at = info ? strstr(info, name) : NULL;
    if (!at) return dt_ir_op_int(op, name, 0);
    at += strlen(name);
    dt_wide number;
    if (!dt_scan_take(&at, "=") || !dt_scan_number(&at, &number))
        dt_not_modelled(thread, "such a quantization_info");
    return (int64_t)number;
}

size_t dt_tosa_axis(struct dt_thread *thread, const struct dt_ir_op *op, size_t rank) {
    const int64_t axis = dt_ir_op_int(op, "axis", -1);
    if ((uint64_t)axis >= rank) dt_not_modelled(thread, "an axis outside its rank");
    return (size_t)axis;
}

/* ---- Floats ---- */

bool dt_tosa_ignores_nan(const struct dt_ir_op *op) {
    const char *mode = dt_ir_attribute(op, "nan_mode");
    return mode && strstr(mode, "IGNORE");
}

const struct dt_meaning *dt_tosa_row(struct dt_thread *thread, const char *name) {
    const struct dt_meaning *row = name ? dt_meaning_named(name) : NULL;
    if (!row || !row->scalar) dt_not_modelled(thread, "elements of this type");
    return row;
}

/* The 8-bit formats must keep their subnormals. */
static bool may_be_flushed(struct dt_element element, struct dt_type type) {
    if (!dt_type_is_float(type) || type.bits <= 8) return false;
    const double number = dt_real(element, type);
    return number != 0 && isfinite(number) && ilogb(number) <= -dt_float_format(type).bias;
}

struct dt_element dt_tosa_flushable(struct dt_thread *thread, struct dt_element element,
                                    struct dt_type type) {
    if (thread->world->is_source && may_be_flushed(element, type)) dt_leave_open(&element);
    return element;
}

struct dt_element dt_tosa_loosened(struct dt_thread *thread, struct dt_element element,
                                   struct dt_type type, double slack) {
    if (!thread->world->is_source || !dt_type_is_float(type)) return element;
    const double number = fabs(dt_real(element, type));
    if (!isfinite(number)) return element;
    element.has_open_sign |= number == 0;
    if (may_be_flushed(element, type)) slack += number;
    if (slack == 0) return element;
    slack += element.slack;
    if (slack < FLT_MAX && number + slack <= dt_float_largest(type))
        element.slack = nextafterf((float)slack, INFINITY);
    else
        dt_leave_open(&element);
    return element;
}

struct dt_element dt_tosa_apply(struct dt_thread *thread, const struct dt_meaning *row,
                                struct dt_type type, struct dt_element a, struct dt_element b) {
    const struct dt_element made = dt_apply(thread, row, type, dt_tosa_flushable(thread, a, type),
                                            dt_tosa_flushable(thread, b, type));
    return dt_tosa_loosened(thread, made, type, 0);
}

bool dt_tosa_is_at_start(struct dt_element element, struct dt_type type, bool is_greater) {
    return dt_type_is_float(type) &&
           (is_greater ? -1 : 1) * dt_real(element, type) >= dt_float_largest(type);
}

const struct dt_meaning *dt_tosa_extreme(struct dt_thread *thread, const struct dt_ir_type *type,
                                         bool is_greater) {
    if (type->sign == DT_IR_UNSIGNED ||
        (type->element.bits == 1 && dt_ir_is(thread->op, "tosa.clamp")))
        return dt_tosa_row(thread, is_greater ? "arith.maxui" : "arith.minui");
    if (!dt_ir_holds_floats(type))
        return dt_tosa_row(thread, is_greater ? "arith.maxsi" : "arith.minsi");
    if (dt_tosa_ignores_nan(thread->op))
        return dt_tosa_row(thread, is_greater ? "arith.maxnumf" : "arith.minnumf");
    return dt_tosa_row(thread, is_greater ? "arith.maximumf" : "arith.minimumf");
}
