/* Sums of products, and pools: matmul, and what slides a window over an image. An image is [batch,
 * its spatial dimensions, channel]. */
#include "oracle/interp/dialects/tosa/rules.h"

enum { MAX_SPATIAL = 3 };

/* ---- Sums ---- */

struct factor {
    const struct dt_value *tensor;
    int64_t zero;
};

static struct factor factor_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand,
                               size_t rank, const char *zero_name, size_t zero_operand) {
    const struct factor factor = {dt_tosa_operand(thread, op, operand),
                                  dt_tosa_zero_point(thread, op, zero_name, zero_operand)};
    DT_UNDEFINED_IF(factor.tensor->shape->count != rank, thread, "an operand is of another rank");
    dt_tosa_require(thread, factor.zero == 0 || factor.tensor->type->element.bits == 8,
                    "only i8 has a zero point");
    return factor;
}

struct sum {
    struct dt_thread *thread;
    struct dt_type type;
    const struct dt_meaning *plus, *times; /* NULL for integers */
    struct dt_element total;
};

/* Floats are summed in the result's type: a wider acc_type only comes closer. */
static struct sum empty_sum(struct dt_thread *thread, const struct dt_value *result) {
    struct sum sum = {thread, result->type->element};
    const struct dt_ir_type *stated = dt_ir_op_type(thread->op, "acc_type");
    if (stated && stated->element.bits < sum.type.bits)
        dt_not_modelled(thread, "an acc_type that is narrower than its result");
    if (!dt_type_is_float(sum.type)) return sum;
    sum.plus = dt_tosa_row(thread, "arith.addf");
    sum.times = dt_tosa_row(thread, "arith.mulf");
    return sum;
}

/* An element, less its zero point, in the type of the sum. */
static struct dt_element term_of(const struct sum *sum, struct factor factor,
                                 const int64_t *index) {
    struct dt_thread *thread = sum->thread;
    const struct dt_ir_type *type = factor.tensor->type;
    const int64_t number = dt_number_in(factor.tensor->shape, index);
    if (number == DT_NONE) dt_stop(thread, DT_END_UNDEFINED, "its operands differ in shape");
    if (dt_ir_holds_floats(type) != (sum->plus != NULL) || type->element.bits > sum->type.bits)
        dt_not_modelled(thread, "operands that do not widen to its result");
    const struct dt_element element =
        dt_tosa_flushable(thread, factor.tensor->at[number], type->element);
    if (sum->plus)
        return dt_type_equal(type->element, sum->type)
                   ? element
                   : dt_convert(thread, dt_tosa_row(thread, "arith.extf"), type->element, sum->type,
                                element);
    const dt_wide moved = dt_tosa_integer(thread, element, type) - factor.zero;
    struct dt_element made =
        dt_exact(dt_tosa_fitting(thread, moved, sum->type.bits), sum->type.bits);
    made.mark = element.mark;
    return made;
}

static void add_product(struct sum *sum, struct dt_element a, struct dt_element b) {
    struct dt_thread *thread = sum->thread;
    const unsigned width = sum->type.bits;
    if (sum->plus) {
        thread->reordering++;
        sum->total = dt_tosa_apply(thread, sum->plus, sum->type, sum->total,
                                   dt_tosa_apply(thread, sum->times, sum->type, a, b));
        thread->reordering--;
        return;
    }
    dt_spend(thread, 1);
    const dt_wide total =
        dt_signed(sum->total.bits, width) + dt_signed(a.bits, width) * dt_signed(b.bits, width);
    const uint8_t mark = DT_MAX(a.mark, b.mark);
    sum->total.bits = dt_wrapped((dt_uwide)dt_tosa_fitting(thread, total, width), width);
    sum->total.mark = DT_MAX(sum->total.mark, mark);
}

static void add(struct sum *sum, struct dt_element term) {
    add_product(sum, term, sum->plus ? dt_rounded(1, sum->type) : dt_exact(1, sum->type.bits));
}

static void matmul(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct factor a = factor_of(thread, op, 0, 3, "a_zp", 2);
    const struct factor b = factor_of(thread, op, 1, 3, "b_zp", 3);
    const int64_t *left = a.tensor->shape->at, *right = b.tensor->shape->at;
    DT_UNDEFINED_IF(left[0] != right[0] || left[2] != right[1], thread,
                    "its operands differ in shape");
    const struct dt_ints shape = {3, {left[0], left[1], right[2]}};
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    const struct sum empty = empty_sum(thread, result);
    for (struct dt_place at = dt_first_place(&shape); !at.is_past; dt_next_place(&at)) {
        const int64_t batch = at.index.at[0], row = at.index.at[1], column = at.index.at[2];
        struct sum sum = empty;
        for (int64_t k = 0; k < left[2]; k++)
            add_product(&sum, term_of(&sum, a, (const int64_t[]){batch, row, k}),
                        term_of(&sum, b, (const int64_t[]){batch, k, column}));
        result->at[at.number] = sum.total;
    }
}

/* ---- Windows ---- */

struct window {
    struct dt_ints kernel;
    const struct dt_ints *image;
    int64_t before[MAX_SPATIAL], stride[MAX_SPATIAL], dilation[MAX_SPATIAL];
    struct dt_ints result; /* its shape, with the image's channels */
    bool is_transposed;    /* each pixel is spread over a window of the result */
};

static const int64_t *list_of(struct dt_thread *thread, const char *name, size_t count,
                              int64_t least) {
    const struct dt_ir_numbers *list = dt_needed(thread, dt_ir_op_ints(thread->op, name));
    bool fits = list->count == count;
    for (size_t i = 0; fits && i < count; i++)
        fits = list->at[i] >= least && list->at[i] <= INT32_MAX;
    if (!fits) dt_stop(thread, DT_END_UNDEFINED, "its %s lies outside its range", name);
    return list->at;
}

static struct window window_of(struct dt_thread *thread, const struct dt_value *image,
                               const int64_t *kernel) {
    const size_t count = image->shape->count - 2;
    const int64_t *pad = list_of(thread, "pad", 2 * count, 0);
    const int64_t *stride = list_of(thread, "stride", count, 1);
    const int64_t *dilation =
        dt_ir_attribute(thread->op, "dilation") ? list_of(thread, "dilation", count, 1) : NULL;
    struct window window = {{count}, image->shape, .result = *image->shape};
    for (size_t d = 0; d < count && d < MAX_SPATIAL; d++) {
        window.kernel.at[d] = kernel[d];
        window.before[d] = pad[2 * d];
        window.stride[d] = stride[d];
        window.dilation[d] = dilation ? dilation[d] : 1;
        const dt_wide room = (dt_wide)image->shape->at[d + 1] + pad[2 * d] + pad[2 * d + 1] - 1 -
                             (dt_wide)(kernel[d] - 1) * window.dilation[d];
        DT_UNDEFINED_IF(room < 0, thread, "its window is larger than its image");
        dt_tosa_require(thread, room % stride[d] == 0, "its stride does not divide its image");
        dt_tosa_require(thread, dilation || DT_MAX(pad[2 * d], pad[2 * d + 1]) < kernel[d],
                        "a pool's padding is as large as its window");
        window.result.at[d + 1] = (int64_t)(room / stride[d]) + 1;
    }
    return window;
}

static struct window transposed_window_of(struct dt_thread *thread, const struct dt_value *image,
                                          const int64_t *kernel) {
    const int64_t *pad = list_of(thread, "out_pad", 4, INT32_MIN);
    const int64_t *stride = list_of(thread, "stride", 2, 1);
    struct window window = {{2}, image->shape, .result = *image->shape, .is_transposed = true};
    for (size_t d = 0; d < 2; d++) {
        dt_tosa_require(thread, DT_MIN(pad[2 * d], pad[2 * d + 1]) > -kernel[d],
                        "it crops a whole window");
        window.kernel.at[d] = kernel[d];
        window.before[d] = pad[2 * d];
        window.stride[d] = stride[d];
        const dt_wide extent = (dt_wide)(image->shape->at[d + 1] - 1) * stride[d] + pad[2 * d] +
                               pad[2 * d + 1] + kernel[d];
        window.result.at[d + 1] = (int64_t)DT_MIN(extent, DT_MAX_NUMBER);
    }
    return window;
}

/* The place in the image under one tap of the window at `output`; false in the padding. */
static bool locate(struct dt_thread *thread, const struct window *window,
                   const struct dt_ints *output, const struct dt_ints *tap, struct dt_ints *pixel) {
    dt_spend(thread, 1);
    *pixel = *output;
    for (size_t d = 0; d < tap->count && d < MAX_SPATIAL; d++) {
        int64_t at = output->at[d + 1];
        if (window->is_transposed) {
            at -= window->before[d] + tap->at[d];
            if (at % window->stride[d] != 0) return false;
            at /= window->stride[d];
        } else {
            at = at * window->stride[d] - window->before[d] + tap->at[d] * window->dilation[d];
        }
        if (at < 0 || at >= window->image->at[d + 1]) return false;
        pixel->at[d + 1] = at;
    }
    return true;
}

enum convolution { PLANAR = 1, SOLID, DEPTHWISE, TRANSPOSED };

/* Weights are [output channel, taps, input channel], or depthwise [taps, input channel, copy]. */
static void convolve(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool is_depthwise = dt_plan_of(op)->variant == DEPTHWISE;
    const size_t last = dt_plan_of(op)->variant == SOLID ? 4 : 3;
    const struct factor image = factor_of(thread, op, 0, last + 1, "input_zp", 3);
    const struct factor weights = factor_of(thread, op, 1, last + 1, "weight_zp", 4);
    const struct factor bias = {dt_tosa_operand(thread, op, 2)};
    const int64_t *extents = weights.tensor->shape->at, channels = image.tensor->shape->at[last];
    struct window window = dt_plan_of(op)->variant == TRANSPOSED
                               ? transposed_window_of(thread, image.tensor, extents + 1)
                               : window_of(thread, image.tensor, extents + !is_depthwise);
    const int64_t outputs = window.result.at[last] =
        is_depthwise ? extents[2] * extents[3] : extents[0];
    DT_UNDEFINED_IF(extents[last - is_depthwise] != channels || bias.tensor->shape->count != 1 ||
                        (bias.tensor->count != 1 && bias.tensor->count != outputs),
                    thread, "its operands differ in shape");
    struct dt_value *result = dt_tosa_result(thread, op, &window.result);
    const struct sum empty = empty_sum(thread, result);
    for (struct dt_place at = dt_first_place(&window.result); !at.is_past; dt_next_place(&at)) {
        const int64_t output = at.index.at[last];
        const int64_t first = is_depthwise ? output / extents[3] : 0;
        struct sum sum = empty;
        for (struct dt_place tap = dt_first_place(&window.kernel); !tap.is_past;
             dt_next_place(&tap)) {
            struct dt_ints pixel, weight = {last + 1, {output}};
            const bool is_inside = locate(thread, &window, &at.index, &tap.index, &pixel);
            for (size_t d = 0; d < tap.index.count; d++)
                weight.at[d + !is_depthwise] = tap.index.at[d];
            if (is_depthwise) weight.at[3] = output % extents[3];
            for (int64_t c = first; c < (is_depthwise ? first + 1 : channels); c++) {
                pixel.at[last] = weight.at[last - is_depthwise] = c;
                /* Padding may be multiplied or left out, which an infinite weight would show. A sum
                 * with one is unspecified. */
                add_product(&sum, is_inside ? term_of(&sum, image, pixel.at) : dt_exact(0, 1),
                            term_of(&sum, weights, weight.at));
            }
        }
        add(&sum, term_of(&sum, bias, (const int64_t[]){bias.tensor->count > 1 ? output : 0}));
        result->at[at.number] = sum.total;
    }
}

static void max_pool(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *image = factor_of(thread, op, 0, 4, "input_zp", 1).tensor;
    const struct window window = window_of(thread, image, list_of(thread, "kernel", 2, 1));
    struct dt_value *result = dt_tosa_result(thread, op, &window.result);
    const struct dt_meaning *greater = dt_tosa_extreme(thread, image->type, true);
    for (struct dt_place at = dt_first_place(&window.result); !at.is_past; dt_next_place(&at)) {
        struct dt_element greatest = dt_poison();
        bool has_begun = false;
        for (struct dt_place tap = dt_first_place(&window.kernel); !tap.is_past;
             dt_next_place(&tap)) {
            struct dt_ints pixel;
            if (!locate(thread, &window, &at.index, &tap.index, &pixel)) continue;
            const struct dt_element next = image->at[dt_number_in(image->shape, pixel.at)];
            greatest = dt_tosa_apply(thread, greater, image->type->element,
                                     has_begun ? greatest : next, next);
            has_begun = true;
        }
        if (dt_tosa_is_at_start(greatest, image->type->element, true)) dt_leave_open(&greatest);
        result->at[at.number] = greatest;
    }
}

/* Integers are divided by a multiplier of 31 bits and a shift. */
static struct dt_element mean_of(const struct sum *sum, int64_t count, struct dt_type type,
                                 int64_t zero) {
    struct dt_thread *thread = sum->thread;
    if (sum->plus) {
        thread->reordering++;
        const struct dt_element mean = dt_tosa_apply(thread, dt_tosa_row(thread, "arith.divf"),
                                                     type, sum->total, dt_rounded(count, type));
        thread->reordering--;
        return mean;
    }
    if (count == 0) return dt_poison();
    int64_t count_bits = 0;
    while (INT64_C(1) << count_bits < count)
        count_bits++;
    const dt_wide multiplier = ((((dt_wide)1 << 30) + 1) << count_bits) / count;
    const dt_wide scaled = dt_tosa_scaled(thread, dt_signed(sum->total.bits, sum->type.bits),
                                          multiplier, 30 + count_bits, true, false);
    struct dt_element mean =
        dt_exact(dt_tosa_saturated(scaled + zero, type.bits, false), type.bits);
    mean.mark = sum->total.mark;
    return mean;
}

static void average_pool(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct factor image = factor_of(thread, op, 0, 4, "input_zp", 1);
    const int64_t zero = factor_of(thread, op, 0, 4, "output_zp", 2).zero;
    const struct window window = window_of(thread, image.tensor, list_of(thread, "kernel", 2, 1));
    struct dt_value *result = dt_tosa_result(thread, op, &window.result);
    struct sum empty = empty_sum(thread, result);
    if (!empty.plus) empty.type = (struct dt_type)DT_INT(32);
    for (struct dt_place at = dt_first_place(&window.result); !at.is_past; dt_next_place(&at)) {
        struct sum sum = empty;
        int64_t count = 0;
        for (struct dt_place tap = dt_first_place(&window.kernel); !tap.is_past;
             dt_next_place(&tap)) {
            struct dt_ints pixel;
            if (!locate(thread, &window, &at.index, &tap.index, &pixel)) continue;
            add(&sum, term_of(&sum, image, pixel.at));
            count++;
        }
        result->at[at.number] = mean_of(&sum, count, result->type->element, zero);
    }
}

const struct dt_meaning dt_tosa_window_meanings[] = {
    {"tosa.avg_pool2d", average_pool},
    {"tosa.conv2d", convolve, .variant = PLANAR},
    {"tosa.conv3d", convolve, .variant = SOLID},
    {"tosa.depthwise_conv2d", convolve, .variant = DEPTHWISE},
    {"tosa.matmul", matmul},
    {"tosa.max_pool2d", max_pool},
    {"tosa.transpose_conv2d", convolve, .variant = TRANSPOSED},
    {NULL},
};
