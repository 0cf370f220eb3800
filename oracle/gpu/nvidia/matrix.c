/* NVIDIA: mma, and the loads and stores of 8x8 matrices that feed it. In each, a group of four
 * lanes shares a line. */
#include "oracle/gpu/matrix.h"
#include "oracle/gpu/nvidia/ptx.h"
#include "oracle/interp/layout.h"

#include <stdio.h>
#include <string.h>

enum { LANES = 32 };

/* ---- mma ---- */

/* A lane's registers go over the blocks of eight lines first, and then along k. */
static void read_factor(struct dt_ptx *ptx, size_t place, size_t lines, size_t depth,
                        struct dt_factor *factor) {
    const unsigned width = factor->format.type.bits, bits = DT_MAX(width, 32U);
    const size_t each = bits / width, blocks = lines / 8,
                 count = dt_ptx_operand(ptx, place)->terms.count;
    if (count * each * LANES != lines * depth || count % blocks != 0) dt_ptx_not_modelled(ptx);
    memset(factor->marks, DT_EXACT, sizeof factor->marks);
    for (unsigned lane = 0; lane < LANES; lane++)
        for (size_t reg = 0; reg < count; reg++)
            dt_factor_set(factor, lane / 4 + 8 * (reg % blocks),
                          (reg / blocks * 4 + lane % 4) * each, dt_ptx_get(ptx, place, reg, lane),
                          bits);
}

/* The opcode ends in the formats of D, A, B and C. Returns the rows of D. */
static size_t read_opcode(struct dt_ptx *ptx, struct dt_product *product) {
    const char *opcode = ptx->statement->opcode, *part = strstr(opcode, ".row.col.");
    unsigned rows, depth;
    if (!part || sscanf(opcode, "mma.sync.aligned.m%2un8k%3u", &rows, &depth) != 2 ||
        (rows != 8 && rows != 16) || depth > DT_MAX_MATRIX_DEPTH)
        dt_ptx_not_modelled(ptx);
    struct dt_matrix_format formats[4];
    size_t found = 0;
    for (; *part && found < 4; part += strcspn(part, "."))
        found += dt_matrix_format_named(++part, &formats[found]);
    if (found != 4 || !dt_type_equal(formats[0].type, formats[3].type) ||
        formats[0].type.bits < 16 ||
        dt_type_is_float(formats[0].type) != dt_type_is_float(formats[1].type) ||
        dt_type_is_float(formats[0].type) != dt_type_is_float(formats[2].type))
        dt_ptx_not_modelled(ptx);
    product->result = formats[0].type;
    product->a.format = formats[1];
    product->b.format = formats[2];
    product->depth = depth;
    product->saturates = dt_ptx_has(ptx, ".satfinite.");
    return rows;
}

void dt_ptx_multiply(struct dt_ptx *ptx) {
    struct dt_product product;
    const size_t rows = read_opcode(ptx, &product), count = rows / 4;
    const unsigned width = product.result.bits, bits = DT_MAX(width, 32U);
    const size_t registers = count * width / bits;
    dt_wave_needs_all_lanes(ptx->wave);
    read_factor(ptx, 1, rows, product.depth, &product.a);
    read_factor(ptx, 2, 8, product.depth, &product.b);
    dt_spend(ptx->wave->thread, (int64_t)(rows * (8 + product.depth)));
    for (unsigned lane = 0; lane < LANES; lane++) {
        struct dt_element packed[4], sums[4];
        for (size_t reg = 0; reg < registers; reg++)
            packed[reg] = dt_ptx_get(ptx, 3, reg, lane);
        dt_recut(ptx->wave->thread, packed, registers, bits, sums, width);
        for (size_t i = 0; i < count; i++)
            sums[i] = dt_product_at(&product, lane / 4 + 8 * (i / 2), (size_t)lane % 4 * 2 + i % 2,
                                    sums[i]);
        dt_recut(ptx->wave->thread, sums, count, width, packed, bits);
        for (size_t reg = 0; reg < registers; reg++)
            dt_ptx_set(ptx, 0, reg, lane, packed[reg]);
    }
}

/* ---- ldmatrix and stmatrix ---- */

/* Lane 8m + r points at row r of matrix m. Each lane has two halves of each matrix in a register.
 */
struct matrices {
    bool stores, is_transposed;
    unsigned count;
    uint64_t rows[LANES];
    struct dt_element registers[LANES][4];
};

/* False if the name is of another form. */
static bool read_form(const char *name, struct matrices *matrices) {
    const char *count = strstr(name, ".m8n8.x");
    matrices->stores = strstr(name, "stmatrix") != NULL;
    matrices->is_transposed = strstr(name, ".trans.") != NULL;
    matrices->count = count ? (unsigned)(count[strlen(".m8n8.x")] - '0') : 0;
    return matrices->count - 1 < 4 && strstr(name, ".b16");
}

static void move(struct dt_wave *wave, struct matrices *matrices) {
    for (size_t m = 0; m < matrices->count; m++)
        for (unsigned lane = 0; lane < LANES; lane++) {
            struct dt_element *reg = &matrices->registers[lane][m], halves[2];
            if (matrices->stores) dt_recut(wave->thread, reg, 1, 32, halves, 16);
            for (size_t half = 0; half < 2; half++) {
                const size_t line = lane / 4, place = (size_t)lane % 4 * 2 + half;
                const uint64_t address = matrices->is_transposed
                                             ? matrices->rows[8 * m + place] + 2 * line
                                             : matrices->rows[8 * m + line] + 2 * place;
                if (matrices->stores)
                    dt_lane_store(wave, lane, address, 16, &halves[half], 1);
                else
                    dt_lane_load(wave, lane, address, 16, &halves[half], 1);
            }
            if (!matrices->stores) dt_recut(wave->thread, halves, 2, 16, reg, 32);
        }
}

void dt_ptx_move_matrices(struct dt_ptx *ptx) {
    struct matrices matrices = {0};
    if (!read_form(ptx->statement->opcode, &matrices)) dt_ptx_not_modelled(ptx);
    dt_wave_needs_all_lanes(ptx->wave);
    for (unsigned lane = 0; lane < 8 * matrices.count; lane++)
        matrices.rows[lane] =
            dt_ptx_address(ptx, !matrices.stores, lane, dt_ptx_has(ptx, ".shared"), 16);
    for (unsigned i = 0; matrices.stores && i < LANES * matrices.count; i++)
        matrices.registers[i % LANES][i / LANES] = dt_ptx_get(ptx, 1, i / LANES, i % LANES);
    move(ptx->wave, &matrices);
    for (unsigned i = 0; !matrices.stores && i < LANES * matrices.count; i++)
        dt_ptx_set(ptx, 0, i / LANES, i % LANES, matrices.registers[i % LANES][i / LANES]);
}

void dt_nvidia_move_matrices(struct dt_wave *wave) {
    struct matrices matrices = {0};
    if (!read_form(dt_wave_op_name(wave->op), &matrices) || wave->lane_count != LANES)
        dt_stop(wave->thread, DT_END_UNSUPPORTED, "%s", dt_wave_op_name(wave->op));
    dt_wave_needs_all_lanes(wave);
    for (unsigned lane = 0; lane < 8 * matrices.count; lane++) {
        matrices.rows[lane] = dt_lane_address(wave, 0, lane, 16);
        dt_check_alignment(wave, matrices.rows[lane], 16);
    }
    for (unsigned i = 0; matrices.stores && i < LANES * matrices.count; i++)
        matrices.registers[i % LANES][i / LANES] =
            *dt_at(dt_wave_in(wave, 1 + i / LANES), i % LANES);
    move(wave, &matrices);
    if (matrices.stores) return;
    struct dt_row *out = dt_wave_out(wave);
    if (out->count != matrices.count) dt_wave_not_modelled(wave, "such a result");
    for (unsigned lane = 0; lane < LANES; lane++)
        memcpy(dt_at(out, lane), matrices.registers[lane], matrices.count * sizeof *out->at);
}
