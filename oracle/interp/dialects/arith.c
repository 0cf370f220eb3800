#include "oracle/interp/scalars.h"

#include <math.h>

static void constant(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (op->results.count != 1 || op->results.at[0].type->container > DT_IR_TENSOR)
        dt_not_modelled(thread, "such a result");
    struct dt_value *value = dt_slot(thread, op->results.at);
    dt_set_constant(thread, value, op->results.at[0].type, dt_ir_op_constant(op, "value"));
}

static void add_with_carry(struct dt_scalars *scalars) {
    dt_int_add(scalars);
    scalars->out[1].bits = scalars->out[0].bits < scalars->in[0].bits;
}

/* ---- Scaling ---- */

/* The scale, cast to f8E8M0FNU and then to the type in which it is applied. */
static struct dt_element scale_in(const struct dt_scalars *scalars, struct dt_type type) {
    static const struct dt_type power_of_two = {.bits = 8, .format = DT_FORMAT_F8E8M0FNU};
    if (!scalars->op) dt_not_modelled(scalars->thread, "a scale of no known type");
    const double written = dt_real(scalars->in[1], scalars->op->operands.at[1]->type->element);
    struct dt_element scale = dt_real_element(written, type, DT_TO_NEAREST_EVEN);
    if (dt_real_element(written, power_of_two, DT_TO_NEAREST_EVEN).mark != DT_EXACT ||
        scalars->in[1].slack > 0 || (!isnan(written) && dt_real(scale, type) != written))
        dt_leave_open(&scale);
    return scale;
}

static void scale_up(struct dt_scalars *scalars) {
    const struct dt_element scale = scale_in(scalars, scalars->result_type);
    dt_give_real(scalars, dt_real_in(scalars, 0) * dt_real(scale, scalars->result_type));
    if (scale.mark != DT_EXACT) dt_leave_open(scalars->out);
}

/* The description rounds the quotient to the operand's type first; a device need not. */
static void scale_down(struct dt_scalars *scalars) {
    const struct dt_element scale = scale_in(scalars, scalars->type);
    const double exact = dt_real_in(scalars, 0) / dt_real(scale, scalars->type);
    struct dt_scalars narrowing = *scalars;
    narrowing.in[0] = dt_rounded(exact, scalars->type);
    dt_real_resize(&narrowing);
    scalars->out[0] = narrowing.out[0];
    if (scale.mark != DT_EXACT || (!isnan(exact) && dt_real_in(&narrowing, 0) != exact))
        dt_leave_open(scalars->out);
}

enum {
    WRAPS = DT_NSW | DT_NUW,
    FAST = DT_NO_NANS | DT_NO_INFINITIES | DT_NO_SIGNED_ZEROS | DT_MAY_REORDER,
    SIGNED = DT_AS_SIGNED,
    MARKS = DT_SEES_MARKS,
};

const struct dt_meaning dt_arith_meanings[] = {
    {"arith.constant", constant},
    {"arith.select", dt_select_values, dt_select, "bii>i", 0, MARKS},
    {"arith.bitcast", NULL, dt_same_bits, NULL, 0, MARKS},

    {"arith.addi", NULL, dt_int_add, "ii>i", WRAPS},
    {"arith.subi", NULL, dt_int_subtract, "ii>i", WRAPS},
    {"arith.muli", NULL, dt_int_multiply, "ii>i", WRAPS},
    {"arith.addui_extended", NULL, add_with_carry, "nn>nb"},
    {"arith.mului_extended", NULL, dt_int_multiply_extended, "nn>nn"},
    {"arith.mulsi_extended", NULL, dt_int_multiply_extended, "nn>nn", 0, 0, SIGNED},
    {"arith.divui", NULL, dt_int_divide, "ii>i", DT_IS_EXACT, MARKS},
    {"arith.divsi", NULL, dt_int_divide, "ii>i", DT_IS_EXACT, MARKS, SIGNED},
    {"arith.ceildivui", NULL, dt_int_divide, "ii>i", 0, MARKS, DT_CEILING},
    {"arith.ceildivsi", NULL, dt_int_divide, "ii>i", 0, MARKS, SIGNED | DT_CEILING},
    {"arith.floordivsi", NULL, dt_int_divide, "ii>i", 0, MARKS, SIGNED | DT_FLOOR},
    {"arith.remui", NULL, dt_int_divide, "ii>i", 0, MARKS, DT_REMAINDER},
    {"arith.remsi", NULL, dt_int_divide, "ii>i", 0, MARKS, SIGNED | DT_REMAINDER},
    {"arith.andi", NULL, dt_int_and, "ii>i"},
    {"arith.ori", NULL, dt_int_or, "ii>i"},
    {"arith.xori", NULL, dt_int_xor, "ii>i"},
    {"arith.shli", NULL, dt_int_shift_left, "ii>i", WRAPS},
    {"arith.shrui", NULL, dt_int_shift_right, "ii>i", DT_IS_EXACT},
    {"arith.shrsi", NULL, dt_int_shift_right, "ii>i", DT_IS_EXACT, 0, SIGNED},
    {"arith.minui", NULL, dt_int_extreme, "ii>i"},
    {"arith.minsi", NULL, dt_int_extreme, "ii>i", 0, 0, SIGNED},
    {"arith.maxui", NULL, dt_int_extreme, "ii>i", 0, 0, DT_GREATER},
    {"arith.maxsi", NULL, dt_int_extreme, "ii>i", 0, 0, SIGNED | DT_GREATER},
    {"arith.cmpi", NULL, dt_int_compare, "ii>b"},
    {"arith.trunci", NULL, dt_int_resize, "n>s", WRAPS},
    {"arith.extui", NULL, dt_int_resize, "n>w"},
    {"arith.extsi", NULL, dt_int_resize, "n>w", 0, 0, SIGNED},
    {"arith.index_castui", NULL, dt_int_resize, "n>x"},
    {"arith.index_cast", NULL, dt_int_resize, "n>x", 0, 0, SIGNED},

    {"arith.addf", NULL, dt_real_add, "ff>f", FAST, DT_ROUNDS},
    {"arith.subf", NULL, dt_real_subtract, "ff>f", FAST, DT_ROUNDS},
    {"arith.mulf", NULL, dt_real_multiply, "ff>f", FAST, DT_ROUNDS},
    {"arith.divf", NULL, dt_real_divide, "ff>f", FAST, DT_ROUNDS},
    {"arith.remf", NULL, dt_real_remainder, "ff>f", FAST},
    {"arith.negf", NULL, dt_real_negate, "f>f", FAST, DT_MONOTONIC},
    {"arith.minimumf", NULL, dt_real_extreme, "ff>f", FAST, DT_MONOTONIC},
    {"arith.maximumf", NULL, dt_real_extreme, "ff>f", FAST, DT_MONOTONIC, DT_GREATER},
    {"arith.minnumf", NULL, dt_real_extreme, "ff>f", FAST, DT_MONOTONIC, DT_PREFERS_NUMBER},
    {"arith.maxnumf", NULL, dt_real_extreme, "ff>f", FAST, DT_MONOTONIC,
     DT_PREFERS_NUMBER | DT_GREATER},
    {"arith.minf", NULL, dt_real_extreme, NULL, 0, DT_MONOTONIC}, /* MLIR 16 */
    {"arith.maxf", NULL, dt_real_extreme, NULL, 0, DT_MONOTONIC, DT_GREATER},
    {"arith.cmpf", NULL, dt_real_compare, "ff>b", 0, DT_MONOTONIC},
    {"arith.extf", NULL, dt_real_resize, "f>w", 0, DT_MONOTONIC},
    {"arith.truncf", NULL, dt_real_resize, "f>s", 0, DT_ROUNDS},
    {"arith.scaling_extf", NULL, scale_up, NULL, 0, DT_ROUNDS},
    {"arith.scaling_truncf", NULL, scale_down, NULL, 0, DT_ROUNDS},
    {"arith.uitofp", NULL, dt_real_from_int, "n>f"},
    {"arith.sitofp", NULL, dt_real_from_int, "n>f", 0, 0, SIGNED},
    {"arith.fptoui", NULL, dt_real_to_int, "f>n", 0, DT_MONOTONIC},
    {"arith.fptosi", NULL, dt_real_to_int, "f>n", 0, DT_MONOTONIC, SIGNED},
    {NULL},
};
