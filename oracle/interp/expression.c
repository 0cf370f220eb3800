#include "oracle/interp/expression.h"

static struct dt_element noted(struct dt_thread *thread, dt_wide number, uint8_t mark) {
    if (number < INT32_MIN || number > INT32_MAX) thread->world->deeds |= DT_DID_USE_WIDE_INDEX;
    if (number < INT64_MIN || number > INT64_MAX)
        dt_open_point(thread, "an affine expression overflows");
    return (struct dt_element){(uint64_t)number, .mark = mark};
}

struct dt_element dt_affine_step(struct dt_thread *thread, enum dt_ir_affine_kind kind,
                                 struct dt_element left, struct dt_element right) {
    const uint8_t mark = DT_MAX(left.mark, right.mark);
    const int64_t a = (int64_t)left.bits, b = (int64_t)right.bits;
    dt_spend(thread, 1);
    noted(thread, a, mark);
    noted(thread, b, mark);
    if (kind == DT_IR_AFFINE_ADD) return noted(thread, (dt_wide)a + b, mark);
    if (kind == DT_IR_AFFINE_MUL) return noted(thread, (dt_wide)a * b, mark);
    DT_UNDEFINED_IF(b <= 0 && thread->world->is_source, thread, "a divisor is not positive");
    if (b <= 0) return dt_poison();
    if (kind == DT_IR_AFFINE_FLOORDIV) return noted(thread, a / b - (a % b < 0), mark);
    if (kind == DT_IR_AFFINE_CEILDIV) return noted(thread, a / b + (a % b > 0), mark);
    return noted(thread, a % b + (a % b < 0 ? b : 0), mark);
}

struct dt_element dt_expression_value(struct dt_thread *thread,
                                      const struct dt_ir_affine *expression,
                                      const int64_t *operands) {
    if (expression->kind == DT_IR_AFFINE_CONSTANT)
        return noted(thread, expression->value, DT_EXACT);
    if (expression->kind == DT_IR_AFFINE_OPERAND)
        return noted(thread, operands[expression->value], DT_EXACT);
    const struct dt_element left = dt_expression_value(thread, expression->left, operands);
    return dt_affine_step(thread, expression->kind, left,
                          dt_expression_value(thread, expression->right, operands));
}
