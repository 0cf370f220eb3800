/* NVIDIA: mma and wgmma, and the loads and stores of 8x8 matrices that feed them. In each, a group
 * of four lanes shares a line. */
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

/* The opcode names the formats of D, A and B in turn. */
static void read_formats(struct dt_ptx *ptx, size_t depth, struct dt_product *product) {
    struct dt_matrix_format formats[4];
    size_t found = 0;
    for (const char *part = ptx->statement->opcode; (part = strchr(part, '.')) && found < 4;)
        found += dt_matrix_format_named(++part, &formats[found]);
    if (found < 3 || (found == 4 && !dt_type_equal(formats[0].type, formats[3].type)) ||
        depth > DT_MAX_MATRIX_DEPTH || formats[0].type.bits < 16 ||
        dt_type_is_float(formats[0].type) != dt_type_is_float(formats[1].type) ||
        dt_type_is_float(formats[0].type) != dt_type_is_float(formats[2].type))
        dt_ptx_not_modelled(ptx);
    product->result = formats[0].type;
    product->a.format = formats[1];
    product->b.format = formats[2];
    product->depth = depth;
    product->saturates = dt_ptx_has(ptx, ".satfinite.");
    dt_wave_needs_all_lanes(ptx->wave);
}

/* Gives D its block of eight columns. `addend` is the place of C, which is 0 if it is NO_ADDEND. */
enum { NO_ADDEND = DT_PTX_MAX_OPERANDS };
static void sum_block(struct dt_ptx *ptx, const struct dt_product *product, size_t rows,
                      size_t block, size_t addend) {
    const unsigned width = product->result.bits, bits = DT_MAX(width, 32U);
    const size_t count = rows / 4, registers = count * width / bits;
    dt_spend(ptx->wave->thread, (int64_t)(rows * (8 + product->depth)));
    for (size_t lane = 0; lane < LANES; lane++) {
        struct dt_element packed[4] = {{0}}, sums[4];
        for (size_t reg = 0; addend != NO_ADDEND && reg < registers; reg++)
            packed[reg] = dt_ptx_get(ptx, addend, block * registers + reg, (unsigned)lane);
        dt_recut(ptx->wave->thread, packed, registers, bits, sums, width);
        for (size_t i = 0; i < count; i++)
            sums[i] = dt_product_at(product, lane / 4 + 8 * (i / 2), lane % 4 * 2 + i % 2, sums[i]);
        dt_recut(ptx->wave->thread, sums, count, width, packed, bits);
        for (size_t reg = 0; reg < registers; reg++)
            dt_ptx_set(ptx, 0, block * registers + reg, (unsigned)lane, packed[reg]);
    }
}

void dt_ptx_multiply(struct dt_ptx *ptx) {
    struct dt_product product;
    unsigned rows, depth;
    if (sscanf(ptx->statement->opcode, "mma.sync.aligned.m%2un8k%3u", &rows, &depth) != 2 ||
        (rows != 8 && rows != 16) || !dt_ptx_has(ptx, ".row.col."))
        dt_ptx_not_modelled(ptx);
    read_formats(ptx, depth, &product);
    read_factor(ptx, 1, rows, depth, &product.a);
    read_factor(ptx, 2, 8, depth, &product.b);
    sum_block(ptx, &product, rows, 0, 3);
}

/* ---- wgmma. Each of four waves computes 16 rows, at once. ---- */

/* The offset in LDS of a line's element k, by a matrix descriptor. Eight rows of 16 bytes, or of
 * the swizzle's width, make a tile; a row runs along k, or along the lines if it is transposed. */
static uint32_t described_offset(uint64_t descriptor, bool is_transposed, size_t element_bytes,
                                 size_t line, size_t k) {
    const size_t start = 16 * (descriptor & 0x3FFF), mode = descriptor >> 62;
    const size_t leading = 16 * (descriptor >> 16 & 0x3FFF),
                 stride = 16 * (descriptor >> 32 & 0x3FFF);
    const size_t row_bytes = mode == 0 ? 16 : 256U >> mode;
    const size_t row = is_transposed ? k : line, along = (is_transposed ? line : k) * element_bytes;
    const bool trades_steps = is_transposed && mode == 0;
    const size_t offset = start + row % 8 * row_bytes + along % row_bytes +
                          row / 8 * (trades_steps ? leading : stride) +
                          along / row_bytes * (trades_steps ? stride : leading);
    return (uint32_t)(offset ^ (offset >> 7 & (row_bytes / 16 - 1)) << 4);
}

static int64_t common_number(struct dt_ptx *ptx, size_t place) {
    return dt_steer(ptx->wave->thread, dt_ptx_get(ptx, place, 0, 0), 64);
}

static void load_factor(struct dt_ptx *ptx, size_t place, bool is_transposed, size_t first_line,
                        size_t lines, size_t depth, struct dt_factor *factor) {
    const uint64_t descriptor = (uint64_t)common_number(ptx, place);
    const unsigned width = factor->format.type.bits;
    if (descriptor >> 49 & 7) dt_wave_not_modelled(ptx->wave, "a descriptor's base offset");
    memset(factor->marks, DT_EXACT, sizeof factor->marks);
    for (size_t line = 0; line < lines; line++)
        for (size_t k = 0; k < depth; k++) {
            const uint32_t offset =
                described_offset(descriptor, is_transposed, width / 8, first_line + line, k);
            struct dt_element element;
            dt_lane_load(ptx->wave, 0, dt_lds_address(ptx->wave, offset, width / 8), width,
                         &element, 1);
            dt_factor_set(factor, line, k, element, width);
        }
}

/* After D, A and B come whether to add to D, the signs of A and B, and whether each that is in LDS
 * is transposed. */
void dt_ptx_multiply_in_group(struct dt_ptx *ptx) {
    enum { ROWS = 16, FIRST_SIGN = 4, FIRST_TRANSPOSE = 6 };
    struct dt_product product;
    unsigned columns, depth;
    if (sscanf(ptx->statement->opcode, "wgmma.mma_async.sync.aligned.m64n%3uk%3u", &columns,
               &depth) != 2)
        dt_ptx_not_modelled(ptx);
    read_formats(ptx, depth, &product);
    const size_t count = ptx->statement->count, addend = common_number(ptx, 3) & 1 ? 0 : NO_ADDEND;
    for (size_t place = FIRST_SIGN; place < DT_MIN(count, (size_t)FIRST_TRANSPOSE); place++)
        if (common_number(ptx, place) != 1) dt_wave_not_modelled(ptx->wave, "a negated factor");
    const bool may_transpose = count > FIRST_TRANSPOSE;
    if (dt_ptx_operand(ptx, 1)->terms.count > 1)
        read_factor(ptx, 1, ROWS, depth, &product.a);
    else
        load_factor(ptx, 1, may_transpose && common_number(ptx, FIRST_TRANSPOSE),
                    (size_t)ptx->wave->number % 4 * ROWS, ROWS, depth, &product.a);
    for (size_t block = 0; block < columns / 8; block++) {
        load_factor(ptx, 2, may_transpose && common_number(ptx, count - 1), 8 * block, 8, depth,
                    &product.b);
        sum_block(ptx, &product, ROWS, block, addend);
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
