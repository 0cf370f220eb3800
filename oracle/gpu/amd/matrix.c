/* AMD: mfma and wmma. A lane holds one line of A and one of B, and in each a run of k. The order of
 * k on the device may be another, which is all one while A and B share it. */
#include "oracle/gpu/matrix.h"
#include "oracle/gpu/amd/amd.h"

#include <stdio.h>
#include <string.h>

/* Only gfx942 has the 8-bit floats with no negative zero. */
static void read_format(struct dt_wave *wave, const char *name, struct dt_matrix_format *format) {
    if (!dt_matrix_format_named(name, format)) dt_wave_not_modelled(wave, "such elements");
    if (strcmp(wave->gpu->launch->device->head.name, "gfx942") != 0) return;
    if (format->type.format == DT_FORMAT_F8E4M3FN) format->type.format = DT_FORMAT_F8E4M3FNUZ;
    if (format->type.format == DT_FORMAT_F8E5M2) format->type.format = DT_FORMAT_F8E5M2FNUZ;
}

/* From a name such as `mfma.f32.32x32x16.fp8.bf8`. Returns the side of D. */
static size_t read_name(struct dt_wave *wave, struct dt_product *product) {
    const char *name = dt_wave_op_name(wave->op) + strlen(AMDGCN("mfma."));
    unsigned rows, columns, depth;
    int length = 0;
    if (sscanf(name, "%*[a-z0-9].%2ux%2ux%3u%n", &rows, &columns, &depth, &length) != 3 ||
        rows != columns || (rows != 16 && rows != 32) || rows * rows < 4 * wave->lane_count ||
        depth > DT_MAX_MATRIX_DEPTH)
        dt_stop(wave->thread, DT_END_UNSUPPORTED, "%s", dt_wave_op_name(wave->op));
    name += length + (name[length] == '.');
    read_format(wave, name, &product->a.format);
    const char *second = strchr(name, '.');
    const bool has_two =
        product->a.format.type.bits == 8 && dt_type_is_float(product->a.format.type);
    read_format(wave, has_two && second ? second + 1 : name, &product->b.format);
    product->depth = depth;
    product->saturates = false;
    return rows;
}

static void read_factor(struct dt_wave *wave, size_t place, size_t side, size_t depth,
                        struct dt_factor *factor) {
    const struct dt_row *row = dt_wave_in(wave, place);
    const size_t bits = row->view.type->element.bits, width = factor->format.type.bits;
    const size_t run = side * depth / wave->lane_count;
    if (bits % width != 0 || row->count * bits * wave->lane_count != side * depth * width)
        dt_wave_not_modelled(wave, "several blocks");
    memset(factor->marks, DT_EXACT, sizeof factor->marks);
    DT_EACH_LANE (lane, wave->active)
        for (size_t i = 0; i < row->count; i++)
            dt_factor_set(factor, lane % side, lane / side * run + i * bits / width,
                          dt_at(row, lane)[i], (unsigned)bits);
}

/* The row of D of a lane's element, where `part` is the lane over the side. */
static size_t row_of(const struct dt_wave *wave, struct dt_type type, size_t side, size_t part,
                     size_t element) {
    if (wave->lane_count == 32) return 8 * part + element;
    if (type.bits == 64) return 4 * element + part;
    return 4 * part + element % 4 + (side == 32 ? 8 * (element / 4) : 0);
}

/* `places` are those of A, B and C. */
static void multiply(struct dt_wave *wave, struct dt_product *product, size_t side,
                     const size_t *places) {
    dt_wave_needs_all_lanes(wave);
    read_factor(wave, places[0], side, product->depth, &product->a);
    read_factor(wave, places[1], side, product->depth, &product->b);
    const struct dt_row *addends = dt_wave_in(wave, places[2]);
    struct dt_row *out = dt_wave_out(wave);
    product->result = out->view.type->element;
    if (out->view.type != addends->view.type ||
        (size_t)out->count * wave->lane_count != side * side ||
        (side == 32 && (wave->lane_count == 32 || product->result.bits == 64)) ||
        dt_type_is_float(product->result) != dt_type_is_float(product->a.format.type))
        dt_wave_not_modelled(wave, "such a result");
    dt_spend(wave->thread, (int64_t)(side * side * (1 + product->depth / 8)));
    DT_EACH_LANE (lane, wave->active)
        for (size_t i = 0; i < out->count; i++)
            dt_at(out, lane)[i] =
                dt_product_at(product, row_of(wave, product->result, side, lane / side, i),
                              lane % side, dt_at(addends, lane)[i]);
}

static void run_mfma(struct dt_wave *wave) {
    struct dt_product product;
    const size_t side = read_name(wave, &product);
    for (size_t place = 3; place < wave->op->operands.count; place++)
        if (dt_wave_number(wave, place) != 0) dt_wave_not_modelled(wave, "modifiers");
    multiply(wave, &product, side, (size_t[]){0, 1, 2});
}

/* Releases differ in the flags around A, B and C. One before an integer factor says that it is
 * signed. Those after C are hints, but for the third of an integer product, which saturates. */
static void run_wmma(struct dt_wave *wave) {
    struct dt_product product;
    const size_t side = read_name(wave, &product);
    const bool is_integer = !dt_type_is_float(product.a.format.type);
    size_t places[3], place = 0;
    for (size_t found = 0; found < 3; place++) {
        if (dt_wave_in(wave, place)->count > 1)
            places[found++] = place;
        else if (is_integer && found < 2)
            (found == 0 ? &product.a : &product.b)->format.is_unsigned =
                !dt_wave_number(wave, place);
        else if (dt_wave_number(wave, place) != 0)
            dt_wave_not_modelled(wave, "modifiers");
    }
    product.saturates = place + 2 < wave->op->operands.count && dt_wave_number(wave, place + 2);
    multiply(wave, &product, side, places);
}

const struct dt_wave_op dt_amd_matrix_wave_ops[] = {
    {AMDGCN("mfma.*"), run_mfma},
    {AMDGCN("wmma.*"), run_wmma},
    {NULL},
};
