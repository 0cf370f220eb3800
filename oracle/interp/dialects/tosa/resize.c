/* tosa.resize, of the height and the width of [batch, height, width, channel]. */
#include "oracle/interp/dialects/tosa/rules.h"

#include <math.h>
#include <string.h>

enum { MAX_EXTENT = 16383, MAX_NUMERATOR = 2048, MAX_REACH = 16 };
static const double relative_error = 0.006; /* of the largest element */

/* Pixel i of the result lies at (i * step + offset) / unit in the image. */
struct axis {
    int64_t unit, step, offset, image_extent, result_extent;
};

/* The two pixels around a place, and how many units it lies past the first. */
struct between {
    int64_t pixels[2], past;
};

static struct axis axis_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t d,
                           int64_t extent) {
    const struct dt_ir_numbers scale = dt_tosa_list(thread, op, "scale", 1);
    const struct dt_ir_numbers offsets = dt_tosa_list(thread, op, "offset", 2);
    const struct dt_ir_numbers borders = dt_tosa_list(thread, op, "border", 3);
    if (scale.count != 4 || offsets.count != 2 || borders.count != 2)
        dt_not_modelled(thread, "lists of other lengths");
    const int64_t unit = scale.at[2 * d], step = scale.at[2 * d + 1];
    const int64_t offset = offsets.at[d], border = borders.at[d];
    if (extent < 1 || extent > MAX_EXTENT || unit < 1 || unit > MAX_NUMERATOR || step < 1 ||
        step >= MAX_REACH * unit || offset < -unit || offset >= MAX_REACH * unit ||
        border < -MAX_REACH * unit || border >= unit)
        dt_stop(thread, DT_END_UNDEFINED, "a scale, an offset or a border lies outside its range");
    const int64_t span = (extent - 1) * unit - offset + border;
    dt_tosa_require(thread, span % step == 0 && span / step < MAX_EXTENT,
                    "its scale does not fit its image");
    return (struct axis){unit, step, offset, extent, span / step + 1};
}

static struct between between_pixels(const struct axis *axis, int64_t pixel) {
    const int64_t place = pixel * axis->step + axis->offset;
    const int64_t before = place < 0 ? -1 : place / axis->unit, last = axis->image_extent - 1;
    return (struct between){{DT_MIN(DT_MAX(before, 0), last), DT_MIN(before + 1, last)},
                            place - before * axis->unit};
}

/* An integer result is not divided by the units. */
static struct dt_element blended(struct dt_thread *thread, const struct dt_element *corners,
                                 const int64_t *weights, const struct dt_ir_type *from,
                                 struct dt_type to) {
    long double total = 0, units = 0;
    struct dt_element worst = {0};
    for (size_t i = 0; i < 4; i++) {
        const long double number = dt_ir_holds_floats(from)
                                       ? dt_real(corners[i], from->element)
                                       : (long double)dt_tosa_integer(thread, corners[i], from);
        total += number * weights[i];
        units += weights[i];
        worst.mark = DT_MAX(worst.mark, corners[i].mark);
        worst.slack = fmaxf(worst.slack, corners[i].slack);
    }
    if (dt_ir_holds_floats(from) != dt_type_is_float(to))
        dt_not_modelled(thread, "elements of several types");
    worst.bits = dt_type_is_float(to)
                     ? dt_rounded(total / units, to).bits
                     : dt_exact(dt_tosa_fitting(thread, (dt_wide)total, to.bits), to.bits).bits;
    return worst;
}

static double allowed_error(const struct dt_value *image) {
    const struct dt_type type = image->type->element;
    if (!dt_type_is_float(type)) return 0;
    double largest = 0;
    for (size_t i = 0; i < image->count; i++) {
        const double number = fabs(dt_real(image->at[i], type));
        if (!isfinite(number)) return INFINITY;
        largest = fmax(largest, number);
    }
    return fmax(relative_error * largest, 40 * dt_float_spacing(largest, type));
}

static void resize(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *image = dt_tosa_operand(thread, op, 0);
    struct dt_ints shape = *image->shape;
    if (shape.count != 4) dt_not_modelled(thread, "an image of another rank");
    const struct axis down = axis_of(thread, op, 0, shape.at[1]);
    const struct axis across = axis_of(thread, op, 1, shape.at[2]);
    const bool is_bilinear = strstr(dt_needed(thread, dt_ir_attribute(op, "mode")), "BILINEAR");
    shape.at[1] = down.result_extent;
    shape.at[2] = across.result_extent;
    struct dt_value *result = dt_tosa_result(thread, op, &shape);
    const struct dt_type type = result->type->element;
    if (!is_bilinear && !dt_type_equal(type, image->type->element))
        dt_not_modelled(thread, "elements of several types");
    dt_spend(thread, image->count);
    const double error = is_bilinear && thread->world->is_source ? allowed_error(image) : 0;
    for (struct dt_place at = dt_first_place(&shape); !at.is_past; dt_next_place(&at)) {
        const struct between y = between_pixels(&down, at.index.at[1]);
        const struct between x = between_pixels(&across, at.index.at[2]);
        struct dt_element corners[4];
        int64_t weights[4];
        for (size_t i = 0; i < 4; i++) {
            const int64_t index[] = {at.index.at[0], y.pixels[i / 2], x.pixels[i % 2],
                                     at.index.at[3]};
            corners[i] = image->at[dt_number_in(image->shape, index)];
            weights[i] =
                (i / 2 ? y.past : down.unit - y.past) * (i % 2 ? x.past : across.unit - x.past);
        }
        struct dt_element made =
            is_bilinear ? blended(thread, corners, weights, image->type, type)
                        : corners[2 * (2 * y.past >= down.unit) + (2 * x.past >= across.unit)];
        if (isinf(error)) dt_leave_open(&made);
        result->at[at.number] = dt_tosa_loosened(thread, made, type, error);
    }
}

const struct dt_meaning dt_tosa_resize_meanings[] = {
    {"tosa.resize", resize},
    {NULL},
};
