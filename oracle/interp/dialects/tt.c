/* Triton's tensors: the grid, shapes, pointers and element-wise operations. */
#include "oracle/interp/layout.h"
#include "oracle/interp/triton/launch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- The grid, calls and checks ---- */

static size_t grid_axis(const struct dt_ir_op *op) {
    return (size_t)dt_ir_op_int(op, "axis", 0) % 3;
}

static void program_id(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL),
            dt_exact(dt_launch_of(thread)->program.at[grid_axis(op)], 32));
}

static void num_programs(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL),
            dt_exact(dt_launch_of(thread)->grid.at[grid_axis(op)], 32));
}

static void call(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_call(thread, op, "callee", 0);
}

static void check(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *condition = dt_operand(thread, op, 0);
    for (size_t i = 0; i < condition->count; i++)
        DT_UNDEFINED_IF(dt_steer(thread, condition->at[i], 1) == 0, thread, "the assertion fails");
}

/* ---- Shapes ---- */

static void make_range(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *range = dt_result(thread, op, 0, NULL);
    const dt_wide start = dt_ir_op_int(op, "start", 0);
    for (size_t i = 0; i < range->count; i++)
        range->at[i] = dt_exact(start + (dt_wide)i, range->type->element.bits);
}

static void splat(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL), dt_operand_of(thread, op, 0, 1)->at[0]);
}

static struct dt_value *keep_elements(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    memcpy(to->at, dt_operand_of(thread, op, 0, to->count)->at, to->count * sizeof *to->at);
    return to;
}

static void take_any_order(struct dt_thread *thread, struct dt_value *value) {
    struct dt_launch *launch = dt_launch_of(thread);
    launch->chose_order = true;
    for (size_t left = value->count; launch->shuffle != 0 && left > 1; left--) {
        launch->shuffle = dt_scramble(launch->shuffle) | 1;
        struct dt_element *picked = &value->at[(launch->shuffle >> 1) % left];
        const struct dt_element last = value->at[left - 1];
        value->at[left - 1] = *picked;
        *picked = last;
    }
}

static void reshape(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = keep_elements(thread, op);
    if (dt_ir_attribute(op, "allow_reorder")) take_any_order(thread, to);
}

static void cat(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const size_t half = to->count / 2;
    for (size_t side = 0; side < 2; side++)
        memcpy(to->at + side * half, dt_operand_of(thread, op, side, half)->at,
               half * sizeof *to->at);
    take_any_order(thread, to);
}

static void broadcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const struct dt_ints *shape = from->shape;
    if (from->count == 0 || shape->count != to->shape->count) dt_not_modelled(thread, "this shape");
    for (struct dt_place place = dt_first_place(to->shape); !place.is_past; dt_next_place(&place)) {
        int64_t number = 0;
        for (size_t d = 0; d < shape->count; d++)
            number = number * shape->at[d] + DT_MIN(place.index.at[d], shape->at[d] - 1);
        to->at[place.number] = from->at[number];
    }
}

static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    for (struct dt_place place = dt_first_place(to->shape); !place.is_past; dt_next_place(&place))
        to->at[place.number] = from->at[dt_transposed_from(thread, op, from->shape, &place.index)];
}

static void join(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    for (size_t side = 0; side < 2; side++) {
        const struct dt_value *from = dt_operand_of(thread, op, side, to->count / 2);
        for (size_t i = 0; i < from->count; i++)
            to->at[2 * i + side] = from->at[i];
    }
}

static void split(struct dt_thread *thread, const struct dt_ir_op *op) {
    for (size_t side = 0; side < 2; side++) {
        struct dt_value *to = dt_result(thread, op, side, NULL);
        const struct dt_value *from = dt_operand_of(thread, op, 0, 2 * (size_t)to->count);
        for (size_t i = 0; i < to->count; i++)
            to->at[i] = from->at[2 * i + side];
    }
}

static void gather(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const struct dt_value *indices = dt_operand_of(thread, op, 1, to->count);
    const size_t axis = (size_t)dt_ir_op_int(op, "axis", 0) % DT_MAX_RANK;
    const struct dt_shaped table = dt_shaped_of(thread, from);
    for (struct dt_place place = dt_first_place(to->shape); !place.is_past; dt_next_place(&place)) {
        struct dt_ints index = place.index;
        index.at[axis] = dt_steer(thread, indices->at[place.number], indices->type->element.bits);
        to->at[place.number] = dt_read(thread, &table, index.at);
    }
}

/* ---- Element by element ---- */

static void add_pointer(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = keep_elements(thread, op);
    const struct dt_value *offsets = dt_operand_of(thread, op, 1, to->count);
    const dt_wide bytes = dt_type_bytes(dt_needed(thread, to->type->pointee));
    const unsigned width = DT_MIN(offsets->type->element.bits, 64U);
    for (size_t i = 0; i < to->count; i++) {
        const struct dt_element offset = offsets->at[i];
        to->at[i].bits =
            dt_wrapped(to->at[i].bits + (dt_uwide)(dt_signed(offset.bits, width) * bytes), 64);
        to->at[i].mark = DT_MAX(to->at[i].mark, offset.mark);
    }
}

static void keep_bits(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const struct dt_value *from = dt_operand_of(thread, op, 0, to->count);
    const unsigned width = to->type->element.bits;
    if (from->type->element.bits != width) dt_not_modelled(thread, "another width");
    dt_recut(thread, from->at, from->count, width, to->at, width);
}

static void multiply_high(struct dt_scalars *scalars) {
    if (scalars->type.bits > 64) dt_not_modelled(scalars->thread, "so wide a type");
    scalars->out[0].bits = scalars->in[0].bits * scalars->in[1].bits >> scalars->type.bits;
}

static double real_at(const struct dt_scalars *scalars, size_t operand) {
    return dt_real(scalars->in[operand], scalars->type);
}

/* The devices differ on whether what the narrow format cannot hold saturates. */
static void convert_float(struct dt_scalars *scalars) {
    const double number = real_at(scalars, 0);
    const bool truncates = dt_ir_op_int(scalars->op, "rounding", 1) == 0;
    scalars->out[0].bits = dt_float_round(number, scalars->result_type,
                                          truncates ? DT_TOWARD_ZERO : DT_TO_NEAREST_EVEN);
    if (scalars->result_type.bits <= 8 && scalars->thread->world->is_source &&
        fabs(number) > dt_float_largest(scalars->result_type))
        scalars->out[0].mark = DT_UNSPECIFIED;
}

static void clamp(struct dt_scalars *scalars) {
    const double number = real_at(scalars, 0), low = real_at(scalars, 1),
                 high = real_at(scalars, 2);
    const bool keeps_nan = isnan(number) && dt_ir_op_int(scalars->op, "propagateNan", 0) != 0;
    scalars->out[0] = dt_rounded(keeps_nan ? number : fmin(fmax(number, low), high), scalars->type);
    scalars->out[0].has_open_sign = true;
    if (!(low <= high) || (isnan(number) && !keeps_nan)) scalars->out[0].mark = DT_UNSPECIFIED;
}

static void divide(struct dt_scalars *scalars) {
    scalars->out[0] = dt_rounded(real_at(scalars, 0) / real_at(scalars, 1), scalars->type);
}

/* AMD's lowering is built to flush subnormals, and below 2^-96 its error term is one. */
static void square_root(struct dt_scalars *scalars) {
    const double number = real_at(scalars, 0);
    scalars->out[0] = dt_rounded(sqrt(number), scalars->type);
    if (scalars->type.bits == 32 && number != 0 && fabs(number) < 0x1p-96)
        scalars->out[0].mark = DT_UNSPECIFIED;
}

/* `__nv_tanhf` and `__ocml_tanh_f32` are math.tanh. */
static void call_library(struct dt_thread *thread, const struct dt_ir_op *op) {
    static const char *const functions[] = {
        "acos",  "acosh", "asin",  "asinh", "atan", "atan2", "atanh", "cbrt", "ceil",
        "cos",   "cosh",  "erf",   "exp",   "exp2", "expm1", "floor", "log",  "log10",
        "log1p", "log2",  "rsqrt", "sin",   "sinh", "tan",   "tanh",  "trunc"};
    static const char *const spellings[][2] = {
        {"__nv_", "f"}, {"__nv_", ""}, {"__ocml_", "_f32"}, {"__ocml_", "_f64"}};
    const char *symbol = dt_needed(thread, dt_ir_attribute(op, "symbol"));
    for (size_t i = 0; i < DT_COUNT(functions) * DT_COUNT(spellings); i++) {
        const char *function = functions[i / DT_COUNT(spellings)];
        const char *const *spelling = spellings[i % DT_COUNT(spellings)];
        char name[32];
        snprintf(name, sizeof name, "\"%s%s%s\"", spelling[0], function, spelling[1]);
        if (strcmp(name, symbol) != 0) continue;
        snprintf(name, sizeof name, "math.%s", function);
        dt_run_elementwise(thread, op, dt_needed(thread, dt_meaning_named(name)));
        return;
    }
    dt_not_modelled(thread, symbol);
}

static void map_elements(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_block *body = dt_needed(thread, dt_ir_entry(op, 0));
    if (dt_ir_op_int(op, "pack", 1) != 1 || body->arguments.count != op->operands.count)
        dt_not_modelled(thread, "packed elements");
    const size_t count = dt_operand(thread, op, 0)->count;
    for (size_t r = 0; r < op->results.count; r++)
        if (dt_result(thread, op, r, NULL)->count != count)
            dt_not_modelled(thread, "such a result");
    for (size_t i = 0; i < count; i++) {
        for (size_t a = 0; a < op->operands.count; a++)
            dt_set_element(thread, &body->arguments.at[a],
                           dt_operand_of(thread, op, a, count)->at[i]);
        const struct dt_ir_op *end = dt_evaluate_in_launch(thread, op);
        for (size_t r = 0; r < op->results.count; r++)
            dt_slot(thread, &op->results.at[r])->at[i] = dt_operand(thread, end, r)->at[0];
    }
}

const struct dt_meaning dt_tt_meanings[] = {
    {"tt.addptr", add_pointer},
    {"tt.approx_divf", .scalar = divide, .traits = DT_APPROXIMATE},
    {"tt.assert", check},
    {"tt.bitcast", keep_bits},
    {"tt.broadcast", broadcast},
    {"tt.call", call},
    {"tt.cat", cat},
    {"tt.clampf", .scalar = clamp},
    {"tt.expand_dims", reshape},
    {"tt.extern_elementwise", call_library},
    {"tt.fp_to_fp", .scalar = convert_float},
    {"tt.gather", gather},
    {"tt.get_num_programs", num_programs},
    {"tt.get_program_id", program_id},
    {"tt.int_to_ptr", keep_bits},
    {"tt.join", join},
    {"tt.make_range", make_range},
    {"tt.map_elementwise", map_elements},
    {"tt.mulhiui", .scalar = multiply_high},
    {"tt.precise_divf", .scalar = divide},
    {"tt.precise_sqrt", .scalar = square_root},
    {"tt.ptr_to_int", keep_bits},
    {"tt.reshape", reshape},
    {"tt.return", dt_return},
    {"tt.splat", splat},
    {"tt.split", split},
    {"tt.trans", transpose},
    {"tt.unsplat", splat},
    {NULL},
};
