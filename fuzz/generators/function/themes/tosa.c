/* TOSA, as release 22 spells it: its folds, and its conversion to linalg. */
#include "fuzz/generators/function/carried.h"

#include <string.h>

static const struct dt_type i8 = DT_INT(8), i32 = DT_INT(32), f32 = DT_FLOAT(32), truth = DT_INT(1);

static const struct dt_form *tensor_of(struct dt_builder *b, struct dt_type element,
                                       struct dt_extents shape) {
    return dt_shaped_form(b, DT_IR_TENSOR, element, &shape);
}

static const struct dt_built *constant(struct dt_builder *b, const struct dt_form *form,
                                       const char *dense) {
    return dt_make(b, form, "\"tosa.const\"() <{values = %s : %s}> : () -> %s", dense, form->text,
                   form->text);
}

static const struct dt_built *one_number(struct dt_builder *b, struct dt_type element,
                                         const char *number) {
    return constant(b, tensor_of(b, element, (struct dt_extents){1, {1}}),
                    dt_phrase(b, "dense<%s%s>", number, dt_type_is_float(element) ? ".0" : ""));
}

/* Only i8 may have one that is not 0. */
static const struct dt_built *zero_point(struct dt_builder *b, struct dt_type element) {
    return one_number(b, element, dt_type_equal(element, i8) ? "`0|0|1|-3|127|-128`" : "0");
}

static const struct dt_built *shape_of(struct dt_builder *b, const int *numbers, int count) {
    const struct dt_form *form = dt_form_of(
        b, (struct dt_form){.element = DT_INDEX, .item = dt_phrase(b, "!tosa.shape<%d>", count)});
    const struct dt_built *shape = dt_name_value(b, form);
    dt_say(b, "%s = tosa.const_shape {values = dense<[%s]> : tensor<%dxindex>} : () -> %s",
           shape->name, dt_int_list(b, numbers, count), count, form->text);
    return shape;
}

static const struct dt_built *operand(struct dt_builder *b, const struct dt_form *form) {
    return dt_one_in(b, 4) ? constant(b, form, dt_dense_literal(b, form)) : dt_some(b, form);
}

static const struct dt_built *some_tensor(struct dt_builder *b, uint32_t needs) {
    const struct dt_built *found = dt_some_shaped(b, DT_IR_TENSOR, 1, 4, needs | DT_STATIC);
    return dt_one_in(b, 6) ? constant(b, found->form, dt_dense_literal(b, found->form)) : found;
}

/* `in` ends with NULL. */
static const struct dt_built *operate(struct dt_builder *b, const char *name,
                                      const struct dt_built *const *in, const char *attributes,
                                      const struct dt_form *result) {
    struct dt_builts operands = {0};
    while (*in)
        dt_add_built(b, &operands, *in++);
    return dt_make(b, result, "tosa.%s %s%s : (%s) -> %s", name, dt_names_of(b, &operands),
                   *attributes ? dt_phrase(b, " {%s}", attributes) : "", dt_types_of(b, &operands),
                   result->text);
}

#define IN(...) ((const struct dt_built *const[]){__VA_ARGS__, NULL})

static const struct dt_form *broadcastable(struct dt_builder *b, const struct dt_form *form) {
    struct dt_extents shape = form->shape;
    for (int d = 0; d < shape.rank; d++)
        if (dt_one_in(b, 4)) shape.at[d] = 1;
    return dt_with_shape(b, form, &shape);
}

static const char *nan_mode(const struct dt_form *form) {
    return dt_type_is_float(form->element) ? "nan_mode = `PROPAGATE|IGNORE`"
                                           : "nan_mode = PROPAGATE";
}

static void unary(struct dt_builder *b) {
    const struct dt_built *in = some_tensor(b, 0);
    const struct dt_type element = in->form->element;
    if (dt_one_in(b, 5)) {
        const struct dt_built *before = zero_point(b, element), *after = zero_point(b, element);
        operate(b, "negate", IN(in, before, after), "", in->form);
    } else {
        operate(b,
                dt_type_is_float(element)
                    ? "`abs|ceil|floor|cos|sin|erf|exp|log|reciprocal|rsqrt|sigmoid|tanh|identity`"
                    : "`abs|bitwise_not|clz|identity`",
                IN(in), "", in->form);
    }
}

static void binary(struct dt_builder *b) {
    const struct dt_built *left = some_tensor(b, 0);
    const struct dt_form *form = left->form, *narrow = broadcastable(b, form);
    const bool is_float = dt_type_is_float(form->element),
               is_i32 = dt_type_equal(form->element, i32);
    const char *name = dt_phrase(
        b, is_float ? "`add|sub|mul|maximum|minimum|pow`"
                    : "`add|sub|mul|maximum|minimum|bitwise_and|bitwise_or|bitwise_xor|logical_"
                      "left_shift|logical_right_shift|arithmetic_right_shift|intdiv`");
    if (!is_i32 && strcmp(name, "intdiv") == 0) name = "maximum";
    const struct dt_built *right = strstr(name, "shift") ? constant(b, narrow, "dense<`0|1|2|7`>")
                                   : strcmp(name, "intdiv") == 0
                                       ? constant(b, narrow, "dense<`1|2|-3|7`>")
                                       : operand(b, narrow);
    if (strcmp(name, "mul") == 0) {
        const struct dt_built *shift = one_number(b, i8, is_i32 ? "`0|0|1|4|31`" : "0");
        operate(b, name, IN(left, right, shift), "",
                is_float ? form : dt_with_element(b, form, i32));
    } else {
        operate(b, name, IN(left, right),
                name[0] == 'm'               ? nan_mode(form)
                : strstr(name, "arithmetic") ? "round = `true|false`"
                                             : "",
                form);
    }
}

static const struct dt_built *comparison(struct dt_builder *b, const struct dt_built *left) {
    const struct dt_built *right = operand(b, broadcastable(b, left->form));
    return operate(b, "`equal|greater|greater_equal`", IN(left, right), "",
                   dt_with_element(b, left->form, truth));
}

static const struct dt_built *reduced(struct dt_builder *b, const char *name,
                                      const struct dt_built *in) {
    struct dt_extents shape = in->form->shape;
    const int axis = dt_roll(b, 0, shape.rank - 1);
    const char *attributes = dt_phrase(b, "axis = %d : i32", axis);
    if (strstr(name, "_m") || strstr(name, "max"))
        attributes = dt_and(b, attributes, "%s", nan_mode(in->form));
    shape.at[axis] = 1;
    if (strcmp(name, "argmax") != 0)
        return operate(b, name, IN(in), attributes, dt_with_shape(b, in->form, &shape));
    memmove(&shape.at[axis], &shape.at[axis + 1],
            sizeof shape.at[0] * (size_t)(--shape.rank - axis));
    return operate(b, name, IN(in), attributes, tensor_of(b, i32, shape));
}

static void logic(struct dt_builder *b) {
    const struct dt_built *value = some_tensor(b, 0), *holds = comparison(b, value);
    if (dt_one_in(b, 3)) holds = operate(b, "logical_not", IN(holds), "", holds->form);
    if (dt_one_in(b, 2)) {
        const struct dt_built *other = comparison(b, value);
        holds = operate(b, "logical_`and|or|xor`", IN(holds, other), "", holds->form);
    }
    if (dt_one_in(b, 3)) holds = reduced(b, "reduce_`all|any`", holds);
    const struct dt_built *other = operand(b, broadcastable(b, value->form));
    operate(b, "select", IN(holds, value, other), "", value->form);
}

static void reduction(struct dt_builder *b) {
    const struct dt_built *in = some_tensor(b, 0);
    reduced(b, dt_phrase(b, "`reduce_sum|reduce_product|reduce_max|reduce_min|argmax`"), in);
}

static void clamp(struct dt_builder *b) {
    const struct dt_built *in = some_tensor(b, 0);
    const char *type = in->form->item, *point = dt_type_is_float(in->form->element) ? ".0" : "";
    for (int left = dt_roll(b, 1, 2); left > 0; left--) {
        const int low = dt_one_in(b, 4) ? -128 : dt_roll(b, -6, 6),
                  high = dt_one_in(b, 4) ? 127 : low + dt_roll(b, 0, 6);
        in = operate(b, "clamp", IN(in),
                     dt_phrase(b, "min_val = %d%s : %s, max_val = %d%s : %s, %s", low, point, type,
                               high, point, type, nan_mode(in->form)),
                     in->form);
    }
}

static void cast(struct dt_builder *b) {
    static const struct dt_type types[] = {DT_INT(32), DT_INT(8), DT_INT(16), DT_FLOAT(32),
                                           DT_FLOAT(16)};
    const struct dt_built *in = some_tensor(b, 0);
    for (int left = dt_roll(b, 1, 2); left > 0; left--)
        in = operate(b, "cast", IN(in), "",
                     dt_with_element(b, in->form, DT_PICK(b->choices, types)));
}

static void rescale(struct dt_builder *b) {
    const struct dt_built *in = operand(b, tensor_of(b, i8, dt_some_extents(b, 2, false)));
    const struct dt_type out = dt_one_in(b, 2) ? i8 : i32;
    const bool is_wide = !dt_one_in(b, 3);
    const struct dt_built *factor =
        is_wide ? one_number(b, i32, "`1073741824|1518500250|2147483647`")
                : one_number(b, (struct dt_type)DT_INT(16), "`16384|23170|32767`");
    const struct dt_built *shift = one_number(b, i8, is_wide ? "`29|30|31|33`" : "`13|15|16`");
    const struct dt_built *before = zero_point(b, i8), *after = zero_point(b, out);
    operate(b, "rescale", IN(in, factor, shift, before, after),
            is_wide ? "scale32 = true, rounding_mode = `SINGLE|DOUBLE`_ROUND, per_channel = false, "
                      "input_unsigned = false, output_unsigned = false"
                    : "scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, "
                      "input_unsigned = false, output_unsigned = false",
            dt_with_element(b, in->form, out));
}

static void apply_scale(struct dt_builder *b) {
    const struct dt_form *form = dt_scalar_form(b, i32);
    const struct dt_built *value = dt_some_within(b, form, -500, 500),
                          *factor = dt_some_within(b, form, 1 << 29, 1 << 30);
    const struct dt_built *shift = dt_some_within(b, dt_scalar_form(b, i8), 20, 40);
    operate(b, "apply_scale", IN(value, factor, shift), "rounding_mode = `SINGLE|DOUBLE`_ROUND",
            form);
}

static void table(struct dt_builder *b) {
    const struct dt_built *in = operand(b, tensor_of(b, i8, dt_some_extents(b, 1, false)));
    const struct dt_built *entries =
        dt_new_input(b, tensor_of(b, i8, (struct dt_extents){1, {256}}));
    operate(b, "table", IN(in, entries), "", in->form);
}

static void transpose(struct dt_builder *b) {
    const struct dt_built *in = some_tensor(b, 0);
    int order[DT_MAX_BUILT_RANK];
    dt_some_order(b, order, in->form->shape.rank);
    const struct dt_extents shape = dt_in_order(&in->form->shape, order);
    operate(b, "transpose", IN(in),
            dt_phrase(b, "perms = array<i32: %s>", dt_int_list(b, order, shape.rank)),
            dt_with_shape(b, in->form, &shape));
}

static void slice(struct dt_builder *b) {
    const struct dt_built *in = some_tensor(b, 0);
    struct dt_extents shape = in->form->shape;
    int start[DT_MAX_BUILT_RANK];
    for (int d = 0; d < shape.rank; d++) {
        start[d] = dt_one_in(b, 2) ? 0 : dt_roll(b, 0, shape.at[d] - 1);
        shape.at[d] =
            dt_one_in(b, 2) ? shape.at[d] - start[d] : dt_roll(b, 1, shape.at[d] - start[d]);
    }
    const struct dt_built *from = shape_of(b, start, shape.rank),
                          *size = shape_of(b, shape.at, shape.rank);
    operate(b, "slice", IN(in, from, size), "", dt_with_shape(b, in->form, &shape));
}

static const struct dt_built *padded(struct dt_builder *b, const struct dt_built *in, int first,
                                     int count) {
    struct dt_extents shape = in->form->shape;
    int sides[2 * DT_MAX_BUILT_RANK] = {0};
    for (int i = 2 * first; i < 2 * (first + count); i++)
        shape.at[i / 2] += sides[i] = dt_one_in(b, 2) ? dt_roll(b, 1, 2) : 0;
    const struct dt_built *amounts = shape_of(b, sides, 2 * shape.rank),
                          *value = one_number(b, in->form->element, "`0|0|1|-128`");
    return operate(b, "pad", IN(in, amounts, value), "", dt_with_shape(b, in->form, &shape));
}

static void rearrange(struct dt_builder *b) {
    const struct dt_built *in = some_tensor(b, 0);
    struct dt_extents shape = in->form->shape;
    const int axis = dt_roll(b, 0, shape.rank - 1);
    const char *along = dt_phrase(b, "axis = %d : i32", axis);
    int multiples[] = {1, 1, 1, 1};
    switch (dt_roll(b, 0, 4)) {
    case 0: operate(b, "reverse", IN(in), along, in->form); break;
    case 1: padded(b, in, 0, shape.rank); break;
    case 2:
        shape.at[axis] *= multiples[axis] = dt_roll(b, 1, 3);
        operate(b, "tile", IN(in, shape_of(b, multiples, shape.rank)), "",
                dt_with_shape(b, in->form, &shape));
        break;
    case 3:
        shape = (struct dt_extents){dt_roll(b, 2, 3),
                                    {shape.at[axis], dt_most_elements(&shape) / shape.at[axis], 1}};
        operate(b, "reshape", IN(in, shape_of(b, shape.at, shape.rank)), "",
                dt_with_shape(b, in->form, &shape));
        break;
    default:
        shape.at[axis] *= 2;
        operate(b, "concat", IN(in, operand(b, in->form)), along,
                dt_with_shape(b, in->form, &shape));
    }
}

static void gather_or_scatter(struct dt_builder *b) {
    const int channels = dt_roll(b, 1, 3);
    const struct dt_built *values =
        operand(b, tensor_of(b, dt_some_element(b), (struct dt_extents){3, {1, 4, channels}}));
    const struct dt_built *indices =
        constant(b, tensor_of(b, i32, (struct dt_extents){2, {1, 2}}), "dense<[[`0|3`, `1|2`]]>");
    const struct dt_form *part =
        tensor_of(b, values->form->element, (struct dt_extents){3, {1, 2, channels}});
    if (dt_one_in(b, 2))
        operate(b, "gather", IN(values, indices), "", part);
    else
        operate(b, "scatter", IN(values, indices, operand(b, part)), "", values->form);
}

static void matmul(struct dt_builder *b) {
    const struct dt_extents sizes = dt_some_extents(b, 4, false);
    const int *n = sizes.at;
    const struct dt_type element = dt_one_in(b, 2) ? i8 : f32;
    const struct dt_built *left =
        operand(b, tensor_of(b, element, (struct dt_extents){3, {n[3], n[0], n[1]}}));
    const struct dt_built *right =
        operand(b, tensor_of(b, element, (struct dt_extents){3, {n[3], n[1], n[2]}}));
    const struct dt_built *left_zero = zero_point(b, element), *right_zero = zero_point(b, element);
    operate(
        b, "matmul", IN(left, right, left_zero, right_zero), "",
        tensor_of(b, element.bits == 8 ? i32 : f32, (struct dt_extents){3, {n[3], n[0], n[2]}}));
}

/* The spatial extents lie between a batch of 1 and the channels. */
struct window {
    struct dt_extents in, out, kernel;
    int pads[6], strides[3], dilations[3];
};

static struct window some_window(struct dt_builder *b, int count, bool dilates) {
    struct window window = {{count + 2, {1}}, {count + 2, {1}}, {count + 2, {1}}};
    for (int d = 0; d < count; d++) {
        const int kernel = window.kernel.at[d + 1] = dt_roll(b, 1, count > 2 ? 2 : 3),
                  out = window.out.at[d + 1] = dt_roll(b, 1, 3);
        window.strides[d] = dt_roll(b, 1, 2);
        window.dilations[d] = 1 + (dilates && dt_one_in(b, 3));
        int extent = (out - 1) * window.strides[d] + (kernel - 1) * window.dilations[d] + 1;
        for (int side = 2 * d; side < 2 * d + 2; side++)
            extent -= window.pads[side] = dt_roll(b, 0, DT_MIN(kernel, extent) - 1);
        window.in.at[d + 1] = extent;
    }
    window.in.at[count + 1] = window.out.at[count + 1] = window.kernel.at[count + 1] =
        dt_roll(b, 1, 2);
    return window;
}

static const char *steps_of(struct dt_builder *b, const struct window *window) {
    const int count = window->in.rank - 2;
    return dt_phrase(b, "pad = array<i64: %s>, stride = array<i64: %s>",
                     dt_int_list(b, window->pads, 2 * count),
                     dt_int_list(b, window->strides, count));
}

/* At times the result of a pad, which can fold into the window's own. */
static const struct dt_built *image(struct dt_builder *b, struct dt_type element,
                                    struct dt_extents shape) {
    if (shape.at[1] == 1 || !dt_one_in(b, 3)) return operand(b, tensor_of(b, element, shape));
    const struct dt_form *form = tensor_of(b, element, shape);
    int sides[2 * DT_MAX_BUILT_RANK] = {0};
    sides[dt_roll(b, 2, 3)] = 1;
    shape.at[1]--;
    const struct dt_built *in = operand(b, tensor_of(b, element, shape)),
                          *amounts = shape_of(b, sides, 2 * shape.rank);
    return operate(b, "pad", IN(in, amounts, one_number(b, element, "`0|0|1|-128`")), "", form);
}

static void pool(struct dt_builder *b) {
    const struct window window = some_window(b, 2, false);
    const struct dt_type element = dt_one_in(b, 2) ? i8 : f32;
    const struct dt_built *in = image(b, element, window.in);
    const struct dt_form *form = tensor_of(b, element, window.out);
    const char *attributes = dt_and(b, steps_of(b, &window), "kernel = array<i64: %s>",
                                    dt_int_list(b, &window.kernel.at[1], 2));
    if (dt_one_in(b, 2)) {
        operate(b, "max_pool2d", IN(in), dt_and(b, attributes, "%s", nan_mode(form)), form);
        return;
    }
    const struct dt_built *before = zero_point(b, element), *after = zero_point(b, element);
    operate(b, "avg_pool2d", IN(in, before, after),
            dt_and(b, attributes, "acc_type = %s", element.bits == 8 ? "i32" : "f32"), form);
}

static void convolution(struct dt_builder *b) {
    const char *name = dt_phrase(b, "`conv2d|conv2d|depthwise_conv2d|conv3d|transpose_conv2d`");
    const int count = strchr(name, '3') ? 3 : 2, filters = dt_roll(b, 1, 2);
    const struct dt_type element = dt_one_in(b, 2) ? i8 : f32, sum = element.bits == 8 ? i32 : f32;
    struct window window = some_window(b, count, true);
    const char *attributes = dt_and(b, steps_of(b, &window), "dilation = array<i64: %s>",
                                    dt_int_list(b, window.dilations, count));
    int *channels = &window.out.at[count + 1];
    if (name[0] == 'd') {
        window.kernel =
            (struct dt_extents){4, {window.kernel.at[1], window.kernel.at[2], *channels, filters}};
        *channels *= filters;
    } else {
        *channels = window.kernel.at[0] = filters;
    }
    if (name[0] == 't') {
        for (int d = 0; d < count; d++)
            window.out.at[d + 1] =
                (window.in.at[d + 1] - 1) * window.strides[d] + window.kernel.at[d + 1];
        attributes = dt_phrase(b, "out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: %s>",
                               dt_int_list(b, window.strides, count));
    }
    const struct dt_built *in = image(b, element, window.in),
                          *weights = operand(b, tensor_of(b, element, window.kernel));
    const struct dt_built *bias =
        operand(b, tensor_of(b, sum, (struct dt_extents){1, {*channels}}));
    const struct dt_built *in_zero = zero_point(b, element), *weight_zero = zero_point(b, element);
    operate(b, name, IN(in, weights, bias, in_zero, weight_zero),
            dt_and(b, attributes, "acc_type = %s", bias->form->item),
            tensor_of(b, sum, window.out));
}

static void resize(struct dt_builder *b) {
    const struct dt_type element = dt_one_in(b, 2) ? i8 : f32;
    const bool is_bilinear = dt_one_in(b, 2);
    struct dt_extents in = {4, {1, 1, 1, dt_roll(b, 1, 2)}}, out = in;
    int scale[4], offset[2], border[2];
    for (size_t d = 0; d < 2; d++) {
        in.at[d + 1] = dt_roll(b, 1, 3);
        const int up = scale[2 * d] = 1 << dt_roll(b, 0, 2),
                  down = scale[2 * d + 1] = dt_roll(b, 1, 2);
        offset[d] = dt_roll(b, 1 - up, 0);
        const int span = (in.at[d + 1] - 1) * up - offset[d];
        border[d] = -(span % down);
        out.at[d + 1] = span / down + 1;
    }
    const struct dt_built *from = operand(b, tensor_of(b, element, in)),
                          *scales = shape_of(b, scale, 4);
    const struct dt_built *offsets = shape_of(b, offset, 2), *borders = shape_of(b, border, 2);
    operate(b, "resize", IN(from, scales, offsets, borders),
            is_bilinear ? "mode = BILINEAR" : "mode = NEAREST_NEIGHBOR",
            tensor_of(b, is_bilinear && element.bits == 8 ? i32 : element, out));
}

static void control(struct dt_builder *b) {
    const struct dt_form *form = tensor_of(b, i32, (struct dt_extents){0}),
                         *test = dt_with_element(b, form, truth);
    const struct dt_built *start = constant(b, form, "dense<`0|1|5`>"),
                          *step = constant(b, form, "dense<`1|2`>");
    const struct dt_built *result = dt_name_value(b, form), *before = dt_name_value(b, form),
                          *after = dt_name_value(b, form);
    if (dt_one_in(b, 2)) {
        const struct dt_built *holds = comparison(b, dt_some(b, form));
        dt_open_region(b, "%s = tosa.cond_if %s -> %s {", result->name, holds->typed, form->text);
        dt_say(b, "tosa.yield %s", start->typed);
        dt_next_region(b, "} else {");
        dt_say(b, "tosa.yield %s", step->typed);
    } else {
        dt_open_region(b, "%s = tosa.while_loop (%s = %s) : (%s) -> %s {", result->name,
                       before->name, start->name, form->text, form->text);
        dt_say(b, "tosa.yield %s",
               operate(b, "greater", IN(constant(b, form, "dense<4>"), before), "", test)->typed);
        dt_next_region(b, "} do {");
        dt_say(b, "^body(%s):", after->typed);
        dt_say(b, "tosa.yield %s", operate(b, "add", IN(after, step), "", form)->typed);
    }
    dt_close_region(b, "}");
    dt_admit(b, result);
}

static const struct dt_step steps[] = {
    {"tosa.each/unary", unary, 22},
    {"tosa.each/binary", binary, 22},
    {"tosa.each/logic", logic, 22},
    {"tosa.each/clamp", clamp, 22},
    {"tosa.each/cast", cast, 22},
    {"tosa.each/rescale", rescale, 22},
    {"tosa.each/table", table, 22},
    {"tosa.apply_scale", apply_scale, 22},
    {"tosa.reduce", reduction, 22},
    {"tosa.move/transpose", transpose, 22},
    {"tosa.move/slice", slice, 22},
    {"tosa.move/rearrange", rearrange, 22},
    {"tosa.gather", gather_or_scatter, 22},
    {"tosa.resize", resize, 22},
    {"tosa.window/matmul", matmul, 22},
    {"tosa.window/pool", pool, 22},
    {"tosa.window/convolution", convolution, 22},
    {"tosa.control", control, 22},
    {NULL},
};

#define TYPES .types = "`i32|f32|f32|i8|i16` `i32|f32`"
#define PLAIN "tosa.each tosa.reduce tosa.move"

static const struct dt_recipe recipes[] = {
    {"canonicalize", PLAIN,
     "`tosa.each/binary tosa.each/unary|tosa.each/clamp tosa.each/cast "
     "tosa.each/logic|tosa.move|tosa.window tosa.resize`",
     22, 4, TYPES},
    {DT_ON_FUNCTIONS("`tosa-layerwise-constant-fold|tosa-reduce-transposes`"), PLAIN,
     "tosa.move/transpose tosa.reduce", 22, 2, TYPES},
    {DT_ON_FUNCTIONS("tosa-to-linalg"), PLAIN " tosa.gather tosa.resize",
     "`tosa.each/binary tosa.each/unary|tosa.each|tosa.reduce tosa.resize`", 22, 5, TYPES},
    {DT_ON_FUNCTIONS("`tosa-to-linalg-named|tosa-optional-decompositions`"), "tosa.move",
     "tosa.window", 22, 3, TYPES},
    {DT_ON_FUNCTIONS(
         "tosa-to-scf,tosa-to-tensor,tosa-to-arith{include-apply-rescale`| use-32-bit`}"),
     "tosa.move tosa.gather tosa.control", "tosa.move tosa.apply", 22, 2, TYPES},
    {NULL},
};

const struct dt_theme dt_tosa_theme = {steps, recipes};
