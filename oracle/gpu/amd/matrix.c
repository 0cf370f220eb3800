/* AMD: mfma, wmma and dot. A lane holds one line of A and one of B, and in each a run of k. The
 * order of k on the device may be another, which is all one while A and B share it. */

#include "oracle/gpu/amd/amd.h"

#include <stdio.h>
#include <string.h>

bool dt_amd_format_named(const struct dt_wave *wave, const char *name,
                         struct dt_matrix_format *format) {
    if (!dt_matrix_format_named(name, format)) return false;
    if (strcmp(wave->gpu->launch->device->head.name, "gfx942") != 0) return true;
    if (format->type.format == DT_FORMAT_F8E4M3FN) format->type.format = DT_FORMAT_F8E4M3FNUZ;
    if (format->type.format == DT_FORMAT_F8E5M2) format->type.format = DT_FORMAT_F8E5M2FNUZ;
    return true;
}

static void read_format(struct dt_wave *wave, const char *name, struct dt_matrix_format *format) {
    if (!dt_amd_format_named(wave, name, format)) dt_wave_not_modelled(wave, "such elements");
}

/* From the shape in a name such as `mfma.f32.32x32x16.fp8.bf8`. Returns the side of D, and leaves
 * the rest of the name in `*formats`. */
static size_t read_shape(struct dt_wave *wave, struct dt_product *product, const char **formats) {
    const char *name = dt_wave_op_name(wave->op) + strlen(AMDGCN("mfma."));
    unsigned rows, columns, depth;
    int length = 0;
    if (dt_starts_with(name, "scale.")) name += strlen("scale.");
    if (sscanf(name, "%*[a-z0-9].%2ux%2ux%3u%n", &rows, &columns, &depth, &length) != 3 ||
        rows != columns || (rows != 4 && rows != 16 && rows != 32) || depth > DT_MAX_MATRIX_DEPTH)
        dt_stop(wave->thread, DT_END_UNSUPPORTED, "%s", dt_wave_op_name(wave->op));
    *formats = name + length + (name[length] == '.');
    product->depth = depth;
    product->saturates = false;
    dt_wave_needs_all_lanes(wave);
    return rows;
}

/* An 8-bit float is named for each factor. */
static size_t read_name(struct dt_wave *wave, struct dt_product *product) {
    const char *name;
    const size_t side = read_shape(wave, product, &name);
    read_format(wave, name, &product->a.format);
    const char *second = strchr(name, '.');
    const bool has_two =
        product->a.format.type.bits == 8 && dt_type_is_float(product->a.format.type);
    read_format(wave, has_two && second ? second + 1 : name, &product->b.format);
    return side;
}

/* The lines are in `lanes` lanes, from `first_lane` on. */
static void read_factor(struct dt_wave *wave, size_t place, size_t side, size_t depth,
                        unsigned first_lane, unsigned lanes, struct dt_factor *factor) {
    const struct dt_row *row = dt_wave_in(wave, place);
    const size_t bits = row->view.type->element.bits, width = factor->format.type.bits;
    const size_t run = side * depth / lanes;
    if (bits % width != 0 || row->count * bits * lanes != side * depth * width)
        dt_wave_not_modelled(wave, "several blocks");
    memset(factor->marks, DT_EXACT, sizeof factor->marks);
    for (unsigned lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < row->count; i++)
            dt_factor_set(factor, lane % side, lane / side * run + i * bits / width,
                          dt_at(row, first_lane + lane)[i], (unsigned)bits);
}

/* The row of D of a lane's element, where `part` is the lane over the side. */
static size_t row_of(const struct dt_wave *wave, struct dt_type type, size_t side, size_t part,
                     size_t element) {
    if (wave->lane_count == 32) return 8 * part + element;
    if (type.bits == 64) return 4 * element + part;
    return 4 * part + element % 4 + (side == 32 ? 8 * (element / 4) : 0);
}

/* One product, in `lanes` lanes. */
struct block {
    size_t side;
    unsigned first_lane, lanes;
    unsigned first_lane_of_a;
};

/* `places` are those of A, B and C. */
static void multiply(struct dt_wave *wave, struct dt_product *product, struct block block,
                     const size_t *places) {
    const size_t side = block.side;
    read_factor(wave, places[0], side, product->depth, block.first_lane_of_a, block.lanes,
                &product->a);
    read_factor(wave, places[1], side, product->depth, block.first_lane, block.lanes, &product->b);
    const struct dt_row *addends = dt_wave_in(wave, places[2]);
    struct dt_row *out = dt_wave_out(wave);
    product->result = out->view.type->element;
    if (out->view.type != addends->view.type || (size_t)out->count * block.lanes != side * side ||
        (side != 16 && (wave->lane_count == 32 || product->result.bits == 64)) ||
        dt_type_is_float(product->result) != dt_type_is_float(product->a.format.type))
        dt_wave_not_modelled(wave, "such a result");
    dt_spend(wave->thread, (int64_t)(side * side * (1 + product->depth / 8)));
    for (unsigned lane = 0; lane < block.lanes; lane++)
        for (size_t i = 0; i < out->count; i++)
            dt_at(out, block.first_lane + lane)[i] =
                dt_product_at(product, row_of(wave, product->result, side, lane / side, i),
                              lane % side, dt_at(addends, block.first_lane + lane)[i]);
}

/* Of 4x4 there are sixteen blocks. The first two modifiers make groups of them share one's A. */
static void run_mfma(struct dt_wave *wave) {
    struct dt_product product;
    const size_t side = read_name(wave, &product);
    const unsigned lanes = side == 4 ? 4 : wave->lane_count;
    const uint64_t group_lanes = (uint64_t)lanes << DT_MIN(dt_wave_number(wave, 3), 8U);
    const uint64_t shared = lanes * (uint64_t)(uint32_t)dt_wave_number(wave, 4);
    if (group_lanes > wave->lane_count || shared >= group_lanes || dt_wave_number(wave, 5) != 0)
        dt_wave_not_modelled(wave, "such modifiers");
    for (unsigned first = 0; first < wave->lane_count; first += lanes)
        multiply(wave, &product,
                 (struct block){side, first, lanes, (unsigned)((first & -group_lanes) + shared)},
                 (size_t[]){0, 1, 2});
}

/* The formats follow C. Scales that are the constant 0 ask for the form that has none. */
static void run_unscaled_mfma(struct dt_wave *wave) {
    struct dt_product product;
    const char *rest;
    const size_t side = read_shape(wave, &product, &rest);
    for (size_t i = 0; i < 2; i++) {
        const uint64_t format = dt_wave_number(wave, 3 + i);
        if (format > 1 || dt_wave_number(wave, 6 + 2 * i) != 0 ||
            !dt_ir_is(wave->op->operands.at[6 + 2 * i]->op, "llvm.mlir.constant"))
            dt_wave_not_modelled(wave, "scales, or elements of under 8 bits");
        read_format(wave, format == 0 ? "fp8" : "bf8", &(i == 0 ? &product.a : &product.b)->format);
    }
    multiply(wave, &product, (struct block){side, 0, wave->lane_count}, (size_t[]){0, 1, 2});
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
    multiply(wave, &product, (struct block){side, 0, wave->lane_count}, places);
}

/* In each lane, the products of two or four pairs and an addend. The last operand asks for a
 * clamp. */
static void run_dot(struct dt_wave *wave) {
    const struct dt_type given = dt_wave_in(wave, 0)->view.type->element;
    const struct dt_type factor = dt_type_is_float(given) ? given : (struct dt_type)DT_INT(8);
    struct dt_row *out = dt_wave_out(wave);
    struct dt_product product;
    product.a.format = product.b.format = (struct dt_matrix_format){factor};
    product.depth = 32U / factor.bits;
    product.result = out->view.type->element;
    product.saturates = dt_wave_number(wave, 3) != 0;
    if (out->count != 1 || product.result.bits != 32 || factor.bits > 16 ||
        dt_type_is_float(product.result) != dt_type_is_float(factor) ||
        (product.saturates && dt_type_is_float(factor)))
        dt_wave_not_modelled(wave, "such a result");
    DT_EACH_LANE (lane, wave->active) {
        read_factor(wave, 0, 1, product.depth, lane, 1, &product.a);
        read_factor(wave, 1, 1, product.depth, lane, 1, &product.b);
        *dt_at(out, lane) = dt_product_at(&product, 0, 0, *dt_at(dt_wave_in(wave, 2), lane));
    }
}

const struct dt_wave_op dt_amd_matrix_wave_ops[] = {
    {AMDGCN("mfma.*"), run_mfma}, {AMDGCN("mfma.scale.*"), run_unscaled_mfma},
    {AMDGCN("wmma.*"), run_wmma}, {AMDGCN("fdot2"), run_dot},
    {AMDGCN("sdot4"), run_dot},   {NULL},
};
