/* AMD: conversions to and from the 8-bit floats, where they do not scale. */
#include "oracle/gpu/amd/amd.h"
#include "oracle/interp/layout.h"

#include <math.h>
#include <string.h>

enum { MAX_BYTES = 8 };

static _Noreturn void refuse(struct dt_wave *wave) {
    dt_stop(wave->thread, DT_END_UNSUPPORTED, "%s", dt_wave_op_name(wave->op));
}

/* The bytes of an integer operand; returns how many. */
static size_t bytes_of(struct dt_wave *wave, const struct dt_row *row, unsigned lane,
                       struct dt_element *bytes) {
    const unsigned width = row->view.type->element.bits;
    if (width % 8 != 0 || row->count * width > 8 * MAX_BYTES) refuse(wave);
    dt_recut(wave->thread, dt_at(row, lane), row->count, width, bytes, 8);
    return row->count * width / 8;
}

/* A scale is a float, or a byte that holds only an exponent. */
static void check_scale(struct dt_wave *wave, size_t place) {
    DT_EACH_LANE (lane, wave->active) {
        const bool is_float = dt_type_is_float(dt_wave_in(wave, place)->view.type->element);
        if (dt_lane_number(wave, place, lane) != (is_float ? 127U << 23 : 127))
            dt_wave_not_modelled(wave, "a scale that is not 1");
    }
}

/* The operands are the bytes, any scale, and which of them it takes. */
static void widen(struct dt_wave *wave, struct dt_type from, bool scales) {
    struct dt_row *out = dt_wave_out(wave);
    const struct dt_type to = out->view.type->element;
    const uint64_t first = (uint32_t)dt_wave_number(wave, 1U + scales) * (uint64_t)out->count;
    if (scales) check_scale(wave, 1);
    DT_EACH_LANE (lane, wave->active) {
        struct dt_element bytes[MAX_BYTES];
        if (first + out->count > bytes_of(wave, dt_wave_in(wave, 0), lane, bytes) ||
            !dt_type_is_float(to))
            refuse(wave);
        for (size_t i = 0; i < out->count; i++) {
            dt_at(out, lane)[i] = dt_rounded(dt_real(bytes[first + i], from), to);
            dt_at(out, lane)[i].mark = bytes[first + i].mark;
        }
    }
}

static struct dt_element narrowed(const struct dt_wave *wave, struct dt_element element,
                                  struct dt_type from, struct dt_type to) {
    const double number = dt_real(element, from), largest = dt_float_largest(to);
    const bool saturates = wave->saturates_floats && isfinite(number) && fabs(number) > largest;
    element.bits = dt_float_bits(saturates ? copysign(largest, number) : number, to);
    return element;
}

/* In some order, the operands are the numbers, any scale as the last float, and, if it makes only a
 * pair, the old bytes and an i1 for the half of them that it replaces. */
static void narrow(struct dt_wave *wave, struct dt_type to, bool scales) {
    size_t count = wave->op->operands.count, first = 0;
    if (count > 0 && dt_wave_in(wave, count - 1)->view.type->element.bits == 1)
        first = 2 * dt_wave_number(wave, --count);
    if (scales) check_scale(wave, --count);
    struct dt_row *out = dt_wave_out(wave);
    const unsigned width = out->view.type->element.bits;
    if (width % 8 != 0 || out->count * width > 8 * MAX_BYTES) refuse(wave);
    DT_EACH_LANE (lane, wave->active) {
        struct dt_element bytes[MAX_BYTES] = {{0}};
        for (size_t place = 0; place < count; place++)
            if (!dt_type_is_float(dt_wave_in(wave, place)->view.type->element))
                bytes_of(wave, dt_wave_in(wave, place), lane, bytes);
        for (size_t place = 0, next = first; place < count; place++) {
            const struct dt_row *in = dt_wave_in(wave, place);
            const struct dt_type from = in->view.type->element;
            for (size_t i = 0; dt_type_is_float(from) && i < in->count && next < MAX_BYTES; i++)
                bytes[next++] = narrowed(wave, dt_at(in, lane)[i], from, to);
        }
        dt_recut(wave->thread, bytes, out->count * width / 8, 8, dt_at(out, lane), width);
    }
}

/* The name ends in the two formats, the result's first. */
static void convert(struct dt_wave *wave) {
    const char *name = dt_wave_op_name(wave->op), *last = strrchr(name, '.');
    const char *before = memrchr(name, '.', (size_t)(last - name));
    struct dt_matrix_format to, from;
    if (!dt_amd_format_named(wave, before + 1, &to) ||
        !dt_amd_format_named(wave, last + 1, &from) || !dt_type_is_float(to.type) ||
        !dt_type_is_float(from.type) || (to.type.bits == 8) == (from.type.bits == 8) ||
        strstr(name, ".sr."))
        refuse(wave);
    if (to.type.bits == 8)
        narrow(wave, to.type, strstr(name, ".scale") != NULL);
    else
        widen(wave, from.type, strstr(name, ".scale") != NULL);
}

/* Only the bit of the mode that makes a narrow float saturate. */
static void set_register(struct dt_wave *wave) {
    enum { MODE = 1, SATURATING_BIT = 23 };
    if (dt_wave_number(wave, 0) != (MODE | SATURATING_BIT << 6))
        dt_wave_not_modelled(wave, "such bits");
    wave->saturates_floats = dt_wave_number(wave, 1) & 1;
}

const struct dt_wave_op dt_amd_bytes_wave_ops[] = {
    {AMDGCN("cvt.f32.*"), convert},
    {AMDGCN("cvt.pk.*"), convert},
    {AMDGCN("cvt.scale*"), convert},
    {AMDGCN("s.setreg"), set_register},
    {NULL},
};
