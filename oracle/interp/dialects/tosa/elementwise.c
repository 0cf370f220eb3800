/* The element-wise operations, which broadcast extents of 1. */
#include "oracle/interp/dialects/tosa/rules.h"

#include <math.h>

enum operation {
    ADD = 1,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    NEGATE,
    ABSOLUTE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_SIGNED,
    EQUAL,
    GREATER,
    AT_LEAST,
    MAXIMUM,
    MINIMUM,
    AND,
    OR,
    XOR,
    NOT,
    LEADING_ZEROS,
    POWER,
    CEILING,
    FLOOR,
    RECIPROCAL,
    RSQRT,
    EXP,
    LOG,
    SIN,
    COS,
    TANH,
    ERF,
    SIGMOID,
    OPERATION_COUNT,
};

/* The rows that do the work. Integers that have none go to `on_integers`. */
static const struct {
    size_t arity;
    const char *floats, *integers;
} rows[OPERATION_COUNT] = {
    [ADD] = {2, "arith.addf"},
    [SUBTRACT] = {2, "arith.subf"},
    [MULTIPLY] = {2, "arith.mulf"},
    [DIVIDE] = {2},
    [NEGATE] = {1, "arith.negf"},
    [ABSOLUTE] = {1, "math.absf"},
    [SHIFT_LEFT] = {2},
    [SHIFT_RIGHT] = {2},
    [SHIFT_SIGNED] = {2},
    [EQUAL] = {2, "arith.cmpf"},
    [GREATER] = {2, "arith.cmpf"},
    [AT_LEAST] = {2, "arith.cmpf"},
    [MAXIMUM] = {2},
    [MINIMUM] = {2},
    [AND] = {2, NULL, "arith.andi"},
    [OR] = {2, NULL, "arith.ori"},
    [XOR] = {2, NULL, "arith.xori"},
    [NOT] = {1, NULL, "arith.xori"},
    [LEADING_ZEROS] = {1, NULL, "math.ctlz"},
    [POWER] = {2, "math.powf"},
    [CEILING] = {1, "math.ceil"},
    [FLOOR] = {1, "math.floor"},
    [RECIPROCAL] = {1, "arith.divf"},
    [RSQRT] = {1, "math.rsqrt"},
    [EXP] = {1, "math.exp"},
    [LOG] = {1, "math.log"},
    [SIN] = {1, "math.sin"},
    [COS] = {1, "math.cos"},
    [TANH] = {1, "math.tanh"},
    [ERF] = {1, "math.erf"},
    [SIGMOID] = {1, "math.exp"},
};

struct work {
    struct dt_thread *thread;
    enum operation operation;
    const struct dt_meaning *row; /* may be NULL for integers */
    const struct dt_ir_type *type, *result_type;
    int64_t shift, input_zero, output_zero;
    bool rounds;
};

/* ---- Broadcasting ---- */

/* Older releases let an operand lack the first dimensions. */
static void broadcast_with(struct dt_thread *thread, struct dt_ints *shape,
                           const struct dt_ints *other) {
    const struct dt_ints shorter = shape->count < other->count ? *shape : *other;
    if (shape->count < other->count) *shape = *other;
    for (size_t d = 0; d < shorter.count; d++) {
        int64_t *extent = &shape->at[shape->count - shorter.count + d];
        if (*extent == 1) *extent = shorter.at[d];
        DT_UNDEFINED_IF(shorter.at[d] != 1 && shorter.at[d] != *extent, thread,
                        "its operands do not broadcast");
    }
}

static struct dt_value *broadcast_result(struct dt_thread *thread, const struct dt_ir_op *op,
                                         const struct dt_value **operands, size_t count) {
    struct dt_ints shape = {0};
    for (size_t i = 0; i < count; i++) {
        operands[i] = dt_tosa_operand(thread, op, i);
        broadcast_with(thread, &shape, operands[i]->shape);
    }
    return dt_tosa_result(thread, op, &shape);
}

static struct dt_element element_for(const struct dt_value *operand, const struct dt_ints *index) {
    const struct dt_ints *shape = operand->shape;
    int64_t number = 0;
    for (size_t d = 0; d < shape->count; d++)
        if (shape->at[d] > 1)
            number = number * shape->at[d] + index->at[index->count - shape->count + d];
    return operand->at[number];
}

/* ---- One element ---- */

static dt_wide shifted(const struct work *work, dt_wide a, dt_wide count) {
    const unsigned width = work->type->element.bits;
    dt_tosa_require(work->thread, count >= 0 && count < width, "it shifts too far");
    count &= 63;
    if (work->operation == SHIFT_LEFT) return (dt_wide)((dt_uwide)a << count);
    if (work->operation == SHIFT_RIGHT) return (dt_wide)(dt_wrapped((dt_uwide)a, width) >> count);
    return (a >> count) + (work->rounds && count > 0 ? a >> (count - 1) & 1 : 0);
}

static dt_wide on_integers(const struct work *work, dt_wide a, dt_wide b) {
    struct dt_thread *thread = work->thread;
    const unsigned width = work->result_type->element.bits;
    switch (work->operation) {
    case ADD: return dt_tosa_fitting(thread, a + b, width);
    case SUBTRACT: return dt_tosa_fitting(thread, a - b, width);
    case MULTIPLY:
        if (work->shift == 0) return a * b;
        return dt_tosa_fitting(thread, ((a * b >> (work->shift - 1)) + 1) >> 1, width);
    case DIVIDE:
        DT_UNDEFINED_IF(b == 0, thread, "it divides by zero");
        return dt_tosa_fitting(thread, a / b, width);
    case NEGATE: /* in 32 bits or more */
        a = dt_tosa_fitting(thread, work->input_zero - a, DT_MAX(width, 32U));
        return dt_tosa_saturated(a + work->output_zero, width, false);
    case ABSOLUTE: return dt_tosa_fitting(thread, a < 0 ? -a : a, width);
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
    case SHIFT_SIGNED: return shifted(work, a, b);
    case EQUAL: return a == b;
    case GREATER: return a > b;
    case AT_LEAST: return a >= b;
    default: dt_not_modelled(thread, "elements of this type");
    }
}

/* What the specification allows beyond the slack of the row itself. */
static double further_error(enum operation operation, double x, double result,
                            struct dt_type type) {
    if (!isfinite(x) || !isfinite(result)) return 0;
    const double spacing = dt_float_spacing(fabs(result), type);
    switch (operation) {
    case RECIPROCAL: return spacing;
    case EXP:
    case SIGMOID:
    case TANH: return 16 * fmin(fabs(x), 1024) * spacing;
    case POWER: return result != 0 ? 16 * fabs(log(fabs(result))) * spacing : 0;
    case SIN:
    case COS: return 2 * (1 + fabs(x)) * sqrt(2 * dt_float_spacing(1, type));
    default: return 0;
    }
}

static struct dt_element compared(const struct work *work, struct dt_element a,
                                  struct dt_element b) {
    enum { ORDERED_EQUAL = 1 }; /* arith.cmpf numbers the other two after it, as we do */
    const int32_t predicate = ORDERED_EQUAL + (int32_t)(work->operation - EQUAL);
    struct dt_scalars scalars = {
        work->thread, NULL, work->type->element, DT_INT(1), 0, predicate, 2, {a, b}};
    dt_run_scalars(work->row, &scalars);
    return scalars.out[0];
}

static struct dt_element on_floats(const struct work *work, struct dt_element a,
                                   struct dt_element b) {
    struct dt_thread *thread = work->thread;
    const struct dt_type type = work->type->element;
    const double x = dt_real(a, type), y = dt_real(b, type);
    a = dt_tosa_flushable(thread, a, type);
    b = dt_tosa_flushable(thread, b, type);
    if (work->operation >= EQUAL && work->operation <= AT_LEAST) return compared(work, a, b);
    if (work->operation == POWER)
        dt_tosa_require(thread, isfinite(x) && isfinite(y) && (x > 0 || (x == 0 && y > 0)),
                        "a power lies outside its domain");
    const struct dt_element one = dt_rounded(1, type);
    struct dt_element made;
    if (work->operation == RECIPROCAL) {
        made = dt_apply(thread, work->row, type, one, a);
    } else if (work->operation == SIGMOID) {
        made = dt_apply(thread, dt_tosa_row(thread, "arith.negf"), type, a, a);
        made = dt_apply(thread, work->row, type, made, made);
        made = dt_apply(thread, dt_tosa_row(thread, "arith.addf"), type, one, made);
        made = dt_apply(thread, dt_tosa_row(thread, "arith.divf"), type, one, made);
    } else {
        made = dt_apply(thread, work->row, type, a, b);
    }
    return dt_tosa_loosened(thread, made, type,
                            further_error(work->operation, x, dt_real(made, type), type));
}

static struct dt_element on_elements(const struct work *work, struct dt_element a,
                                     struct dt_element b) {
    struct dt_thread *thread = work->thread;
    const struct dt_type type = work->type->element;
    if (dt_type_is_float(type)) return on_floats(work, a, b);
    if (work->operation == NOT) b = dt_exact(-1, type.bits);
    if (work->row) return dt_apply(thread, work->row, type, a, b);
    if (a.mark == DT_POISON || b.mark == DT_POISON) return dt_poison();
    const dt_wide first = dt_tosa_integer(thread, a, work->type);
    const dt_wide second = dt_tosa_integer(thread, b, work->type);
    struct dt_element made =
        dt_exact(on_integers(work, first, second), work->result_type->element.bits);
    made.mark = DT_MAX(a.mark, b.mark);
    return made;
}

/* ---- Whole tensors ---- */

static void read_parameters(struct work *work, const struct dt_ir_op *op) {
    struct dt_thread *thread = work->thread;
    const struct dt_type type = work->type->element;
    work->rounds = dt_ir_op_int(op, "round", 0) != 0;
    if (work->operation == MULTIPLY) {
        work->shift =
            op->operands.count > 2 ? dt_index(thread, op, 2) : dt_ir_op_int(op, "shift", 0);
        const int64_t most = dt_type_equal(type, (struct dt_type)DT_INT(32)) ? 63 : 0;
        dt_tosa_require(thread, work->shift >= 0 && work->shift <= most, "it shifts too far");
        work->shift &= 63;
    } else if (work->operation == NEGATE) {
        work->input_zero = dt_tosa_zero_point(thread, op, "input_zp", 1);
        work->output_zero = dt_tosa_zero_point(thread, op, "output_zp", 2);
        dt_tosa_require(thread, type.bits == 8 || (work->input_zero | work->output_zero) == 0,
                        "only i8 has a zero point");
    }
}

static void elementwise(struct dt_thread *thread, const struct dt_ir_op *op) {
    const enum operation operation = (enum operation)dt_plan_of(op)->variant;
    const size_t arity = rows[operation].arity == 1 ? 1 : 2;
    const struct dt_value *in[2];
    struct dt_value *result = broadcast_result(thread, op, in, arity);
    struct work work = {thread, operation, NULL, in[0]->type, result->type};
    const bool are_floats = dt_ir_holds_floats(work.type);
    const bool may_widen =
        (operation == MULTIPLY && !are_floats) || (operation >= EQUAL && operation <= AT_LEAST);
    if (!dt_type_equal(work.type->element, in[arity - 1]->type->element) ||
        (!may_widen && !dt_type_equal(work.type->element, result->type->element)))
        dt_not_modelled(thread, "elements of several types");
    if (operation == MAXIMUM || operation == MINIMUM)
        work.row = dt_tosa_extreme(thread, work.type, operation == MAXIMUM);
    else if (are_floats || rows[operation].integers)
        work.row =
            dt_tosa_row(thread, are_floats ? rows[operation].floats : rows[operation].integers);
    read_parameters(&work, op);
    for (struct dt_place at = dt_first_place(result->shape); !at.is_past; dt_next_place(&at))
        result->at[at.number] = on_elements(&work, element_for(in[0], &at.index),
                                            element_for(in[arity - 1], &at.index));
}

static void select_elements(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *in[3];
    struct dt_value *result = broadcast_result(thread, op, in, DT_COUNT(in));
    for (struct dt_place at = dt_first_place(result->shape); !at.is_past; dt_next_place(&at)) {
        struct dt_scalars scalars = {thread, NULL, DT_INT(1), result->type->element, .count = 3};
        for (size_t i = 0; i < DT_COUNT(in); i++)
            scalars.in[i] = element_for(in[i], &at.index);
        dt_select(&scalars);
        result->at[at.number] = scalars.out[0];
    }
}

const struct dt_meaning dt_tosa_elementwise_meanings[] = {
    {"tosa.abs", elementwise, .variant = ABSOLUTE},
    {"tosa.add", elementwise, .variant = ADD},
    {"tosa.arithmetic_right_shift", elementwise, .variant = SHIFT_SIGNED},
    {"tosa.bitwise_and", elementwise, .variant = AND},
    {"tosa.bitwise_not", elementwise, .variant = NOT},
    {"tosa.bitwise_or", elementwise, .variant = OR},
    {"tosa.bitwise_xor", elementwise, .variant = XOR},
    {"tosa.ceil", elementwise, .variant = CEILING},
    {"tosa.clz", elementwise, .variant = LEADING_ZEROS},
    {"tosa.cos", elementwise, .variant = COS},
    {"tosa.div", elementwise, .variant = DIVIDE}, /* MLIR 16 */
    {"tosa.equal", elementwise, .variant = EQUAL},
    {"tosa.erf", elementwise, .variant = ERF},
    {"tosa.exp", elementwise, .variant = EXP},
    {"tosa.floor", elementwise, .variant = FLOOR},
    {"tosa.greater", elementwise, .variant = GREATER},
    {"tosa.greater_equal", elementwise, .variant = AT_LEAST},
    {"tosa.int_div", elementwise, .variant = DIVIDE}, /* MLIR 19 */
    {"tosa.intdiv", elementwise, .variant = DIVIDE},
    {"tosa.log", elementwise, .variant = LOG},
    {"tosa.logical_and", elementwise, .variant = AND},
    {"tosa.logical_left_shift", elementwise, .variant = SHIFT_LEFT},
    {"tosa.logical_not", elementwise, .variant = NOT},
    {"tosa.logical_or", elementwise, .variant = OR},
    {"tosa.logical_right_shift", elementwise, .variant = SHIFT_RIGHT},
    {"tosa.logical_xor", elementwise, .variant = XOR},
    {"tosa.maximum", elementwise, .variant = MAXIMUM},
    {"tosa.minimum", elementwise, .variant = MINIMUM},
    {"tosa.mul", elementwise, .variant = MULTIPLY},
    {"tosa.negate", elementwise, .variant = NEGATE},
    {"tosa.pow", elementwise, .variant = POWER},
    {"tosa.reciprocal", elementwise, .variant = RECIPROCAL},
    {"tosa.rsqrt", elementwise, .variant = RSQRT},
    {"tosa.select", select_elements},
    {"tosa.sigmoid", elementwise, .variant = SIGMOID},
    {"tosa.sin", elementwise, .variant = SIN},
    {"tosa.sub", elementwise, .variant = SUBTRACT},
    {"tosa.tanh", elementwise, .variant = TANH},
    {NULL},
};
