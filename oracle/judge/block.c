#include "oracle/machine/block.h"
#include "oracle/compare.h"
#include "oracle/judge/block_assembly.h"

static const struct dt_rule rules[DT_BLOCK_RULE_COUNT] = {
    [DT_BLOCK_MEANING] =
        {"meaning", DT_BASIS_VENDOR,
         "Each element of the tile is the matrix's, or the padding outside its shape."},
    [DT_BLOCK_RULE_UNIT_STRIDE] = {"unit-stride", DT_BASIS_VENDOR,
                                   "The rows or the columns of the matrix have stride 1."},
    [DT_BLOCK_RULE_WHOLE_BYTES] = {"whole-bytes", DT_BASIS_OURS,
                                   "The offset, the origin, a row and its stride are whole bytes."},
    [DT_BLOCK_L1] = {"L1", DT_BASIS_VENDOR, "The base has the device's alignment."},
    [DT_BLOCK_L2] = {"L2", DT_BASIS_VENDOR,
                     "The width is in the device's range: 64 to 2^24 bytes on Xe."},
    [DT_BLOCK_L3] = {"L3", DT_BASIS_VENDOR, "The width is whole 32-bit words and whole elements."},
    [DT_BLOCK_L4] = {"L4", DT_BASIS_VENDOR,
                     "The height is in the device's range: 1 to 2^24 rows on Xe."},
    [DT_BLOCK_L5] = {"L5", DT_BASIS_VENDOR, "The pitch is no less than the width."},
    [DT_BLOCK_L6] = {"L6", DT_BASIS_VENDOR, "The pitch has the device's alignment."},
    [DT_BLOCK_L7] = {"L7", DT_BASIS_VENDOR,
                     "The pitch is within the device's limit: 2^24 bytes on Xe."},
    [DT_BLOCK_L8] = {"L8", DT_BASIS_VENDOR,
                     "A load starts a whole number of 32-bit words into its row."},
    [DT_BLOCK_L9] = {"L9", DT_BASIS_VENDOR,
                     "The device has a load of this element, size and layout."},
    [DT_BLOCK_RULE_FITS] = {"fits", DT_BASIS_VENDOR,
                            "The base is an address, and x and y fit 32 signed bits."},
    [DT_BLOCK_RULE_ONE_LOAD] = {"one-load", DT_BASIS_OURS,
                                "The engine neither splits nor places a tile that is one load."},
};

static const struct {
    enum dt_block_rule rule;
    const char *complaint;
} flaw_rules[DT_BLOCK_FLAW_COUNT] = {
    [DT_BLOCK_UNALIGNED_BASE] = {DT_BLOCK_L1, "an unaligned base"},
    [DT_BLOCK_WIDTH_OUT_OF_RANGE] = {DT_BLOCK_L2, "a width out of range"},
    [DT_BLOCK_UNALIGNED_WIDTH] = {DT_BLOCK_L3, "an unaligned width"},
    [DT_BLOCK_HEIGHT_OUT_OF_RANGE] = {DT_BLOCK_L4, "a height out of range"},
    [DT_BLOCK_PITCH_UNDER_WIDTH] = {DT_BLOCK_L5, "a pitch under its width"},
    [DT_BLOCK_UNALIGNED_PITCH] = {DT_BLOCK_L6, "an unaligned pitch"},
    [DT_BLOCK_PITCH_TOO_LARGE] = {DT_BLOCK_L7, "too large a pitch"},
    [DT_BLOCK_UNALIGNED_X] = {DT_BLOCK_L8, "an unaligned x"},
    [DT_BLOCK_NO_SUCH_TILE] = {DT_BLOCK_L9, "a tile that the device lacks"},
    [DT_BLOCK_OPERAND_TOO_LARGE] = {DT_BLOCK_RULE_FITS, "an operand that does not fit"},
};

enum {
    MAX_LOADED_BYTES = 1 << 26, /* by a whole program; only a waiver of L9 lets one get there */
    CACHE_LINE_BYTES = 64,      /* a read that shares a line with the source cannot fault */
};

static bool breaks_rule(struct dt_trial *trial, const struct dt_block_load *load, size_t index,
                        unsigned flaw) {
    return dt_breaks(trial, DT_UNDEFINED, flaw_rules[flaw].rule,
                     "load %zu has %s, which is undefined: base %" PRId64 ", width %" PRId64
                     ", height %" PRId64 ", pitch %" PRId64 ", x %" PRId64 ", y %" PRId64
                     ", %" PRId64 " x %" PRId64 " elements of %" PRId64 " bytes, blocks %" PRId64,
                     index, flaw_rules[flaw].complaint, load->base, load->width, load->height,
                     load->pitch, load->x, load->y, load->tile_height, load->tile_width,
                     load->element_bytes, load->blocks);
}

/* MAX_LOADED_BYTES + 1 for a load that is larger than that, or empty. */
static int64_t loaded_bytes(const struct dt_block_load *load) {
    const int64_t sizes[] = {load->element_bytes, load->tile_width, load->tile_height,
                             load->blocks};
    int64_t bytes = 1;
    for (size_t i = 0; i < DT_COUNT(sizes); i++) {
        if (sizes[i] < 1 || (dt_wide)bytes * sizes[i] > MAX_LOADED_BYTES)
            return MAX_LOADED_BYTES + 1;
        bytes *= sizes[i];
    }
    return bytes;
}

/* Evaluates the operands in place. False once it has given a verdict. */
static bool loads_can_run(struct dt_trial *trial, const struct dt_block_matrix *matrix,
                          struct dt_block_program *program) {
    int64_t bytes = 0;
    for (size_t i = 0; i < program->loads.count; i++) {
        struct dt_block_load *load = &program->loads.at[i];
        if (!dt_block_evaluate_operands(load)) {
            dt_conclude(trial, DT_UNDEFINED, "undefined operand",
                        "an expression in load %zu is poison or undefined", i);
            return false;
        }
        const unsigned flaws = dt_block_inspect(&matrix->block->device, load);
        for (unsigned flaw = 0; flaws >> flaw != 0; flaw++)
            if ((flaws >> flaw & 1) && breaks_rule(trial, load, i, flaw)) return false;
        bytes += loaded_bytes(load);
    }
    if (bytes <= MAX_LOADED_BYTES) return true;
    dt_conclude(trial, DT_UNSUPPORTED, "load size",
                "a load is empty, or together they pass %d bytes", MAX_LOADED_BYTES);
    return false;
}

/* Bytes that are dropped or covered never reach the tile, yet reading them can fault. */
static void check_unused_reads(struct dt_trial *trial, const struct dt_block_matrix *matrix,
                               const struct dt_block_program *program) {
    const int64_t first = trial->comparison->source_first / matrix->byte_units & -CACHE_LINE_BYTES;
    const int64_t last =
        (trial->comparison->source_end - 1) / matrix->byte_units | (CACHE_LINE_BYTES - 1);
    for (size_t i = 0; i < program->loads.count; i++) {
        const struct dt_block_load *load = &program->loads.at[i];
        const int64_t top = DT_MAX(-load->y, 0);
        const dt_wide bottom = DT_MIN(load->tile_height, (dt_wide)load->height - load->y) - 1;
        if (bottom < top) continue;
        const struct dt_block_row rows[] = {dt_block_read_row(load, top),
                                            dt_block_read_row(load, (int64_t)bottom)};
        for (size_t r = 0; r < DT_COUNT(rows); r++) {
            if (rows[r].bytes_read == 0 ||
                (rows[r].address >= first && rows[r].address + rows[r].bytes_read - 1 <= last))
                continue;
            dt_conclude(trial, DT_OUT_OF_BOUNDS, "read-outside",
                        "load %zu reads outside bytes %" PRId64 " to %" PRId64
                        ", which hold the source, though the tile keeps none of it",
                        i, first, last);
            return;
        }
    }
}

static const char *name_element(const struct dt_trial *trial, int64_t source) {
    struct dt_block_matrix matrix;
    if (!dt_block_matrix_of((const struct dt_block_case *)trial->any, &matrix) ||
        !matrix.is_in_batch || source < matrix.first_unit)
        return NULL;
    const size_t inner = matrix.strides[DT_BLOCK_COLUMNS] == 1 ? DT_BLOCK_COLUMNS : DT_BLOCK_ROWS;
    const size_t outer = 1 - inner;
    const dt_wide element = (source - matrix.first_unit) / matrix.element_units;
    dt_wide index[2];
    index[outer] = matrix.strides[outer] > 0 ? element / matrix.strides[outer] : 0;
    index[inner] = element - index[outer] * matrix.strides[outer];
    if (matrix.strides[inner] != 1 || index[0] >= matrix.shape[0] || index[1] >= matrix.shape[1])
        return NULL;
    return dt_arena_printf(trial->arena, "[%" PRId64 ", %" PRId64 "]", (int64_t)index[0],
                           (int64_t)index[1]);
}

/* By the number of units in a byte. */
static const struct {
    const char *in_tile, *in_memory;
} unit_names[] = {
    [1] = {"tile byte", "memory byte"},
    [2] = {"tile nibble", "memory nibble"},
    [4] = {"tile bit pair", "memory bit pair"},
    [8] = {"tile bit", "memory bit"},
};

static void judge(struct dt_trial *trial, const void *any_program) {
    struct dt_arena *arena = trial->arena;
    struct dt_block_matrix matrix;
    dt_block_matrix_of((const struct dt_block_case *)trial->any, &matrix);
    struct dt_block_program program = *(const struct dt_block_program *)any_program;
    if (program.loads.count > 0)
        program.loads.at =
            dt_arena_copy(arena, program.loads.at, program.loads.count * sizeof *program.loads.at);
    if (!loads_can_run(trial, &matrix, &program)) return;

    const struct dt_comparison frame = {
        .end = matrix.tile_rows * matrix.tile_row_units,
        .place = unit_names[matrix.byte_units].in_tile,
        .source_place = unit_names[matrix.byte_units].in_memory,
        .element_length = matrix.element_units,
        .row_length = matrix.tile_row_units,
        .name_source = name_element,
    };
    struct dt_comparison *comparison = dt_comparison_new(
        trial, matrix.tile_rows * matrix.tile_row_units / matrix.element_units, frame);
    if (!dt_block_assemble(trial, &matrix, &program, &comparison->actual)) return;
    dt_block_source_span(&matrix, &comparison->source_first, &comparison->source_end);
    dt_block_expect(&matrix, &comparison->expected);
    if (!dt_compare(trial, comparison)) return;
    if (dt_forbids_fallback(trial->terms) && trial->legality.broken == 0 &&
        dt_block_takes_one_load(&matrix) && program.loads.at[0].at.count > 0)
        dt_breaks(trial, DT_WASTEFUL, DT_BLOCK_RULE_ONE_LOAD,
                  "the tile is put together from %zu placed loads, though the device has it as one",
                  program.loads.count);
    check_unused_reads(trial, &matrix, &program);
}

const struct dt_oracle dt_block_oracle = {rules, DT_COUNT(rules), dt_block_legality, judge};
