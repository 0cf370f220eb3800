#include "oracle/judge/block_assembly.h"

#include "oracle/machine/block.h"

/* Short of where the reference puts an address that no load can form, so the two never agree. */
#define LAST_UNIT (DT_MAX_NUMBER + DT_MAX_NUMBER / 4)

/* A lone load that lies straight goes into `tile` at once. Anything else is first painted on cells,
 * where a later write covers an earlier one. */
struct assembly {
    struct dt_trial *trial;
    const struct dt_block_matrix *matrix;
    struct dt_runs *tile;
    int64_t outside; /* the source of what lies outside a surface */
    int64_t *cells;
    int cell_shift; /* a cell is 2^cell_shift units */
};

static int64_t advanced(int64_t source, int64_t units) {
    return dt_is_address(source) ? source + units : source;
}

static int64_t unit_at(const struct assembly *assembly, dt_wide address) {
    const dt_wide near =
        DT_MAX(-LAST_UNIT, DT_MIN(address, LAST_UNIT)) * assembly->matrix->byte_units;
    return (int64_t)DT_MAX(-LAST_UNIT, DT_MIN(near, LAST_UNIT));
}

static void paint(struct assembly *assembly, int64_t destination, int64_t source, int64_t units) {
    if (assembly->cells == NULL) {
        dt_runs_add(assembly->tile, destination, source, units);
        return;
    }
    const int shift = assembly->cell_shift;
    const int64_t step = dt_is_address(source) ? INT64_C(1) << shift : 0;
    int64_t *cells = &assembly->cells[destination >> shift];
    for (int64_t i = 0; i < units >> shift; i++)
        cells[i] = source + i * step;
}

/* `start` counts units along tile row `line`, or if the load lies across, down tile column `line`.
 * What falls outside the tile is dropped. */
static void lay(struct assembly *assembly, bool is_across, int64_t line, dt_wide start,
                int64_t source, int64_t units) {
    const struct dt_block_matrix *matrix = assembly->matrix;
    const int64_t element_units = matrix->element_units, row_units = matrix->tile_row_units;
    const dt_wide wide_end =
        DT_MIN(start + units, is_across ? matrix->tile_rows * element_units : row_units);
    if (DT_MAX(start, 0) >= wide_end) return;
    const int64_t first = (int64_t)DT_MAX(start, 0), end = (int64_t)wide_end;
    source = advanced(source, first - (int64_t)start);
    if (!is_across) {
        paint(assembly, line * row_units + first, source, end - first);
        return;
    }
    for (int64_t row = first / element_units, at = first; at < end; row++) {
        const int64_t next = DT_MIN((row + 1) * element_units, end);
        paint(assembly, row * row_units + (line - row) * element_units + at,
              advanced(source, at - first), next - at);
        at = next;
    }
}

static bool lies_across(const struct dt_block_case *block, const struct dt_block_load *load) {
    return load->layout != block->layout;
}

static void lay_load(struct assembly *assembly, const struct dt_block_load *load, int64_t tile_row,
                     int64_t tile_column) {
    const struct dt_block_matrix *matrix = assembly->matrix;
    const bool is_across = lies_across(matrix->block, load);
    const int64_t first_line = is_across ? tile_column : tile_row, units = matrix->byte_units;
    const int64_t lines =
        is_across ? matrix->tile_row_units / matrix->element_units : matrix->tile_rows;
    const dt_wide start = (dt_wide)(is_across ? tile_row : tile_column) * matrix->element_units;
    for (int64_t r = DT_MAX(-first_line, 0); r < load->tile_height && first_line + r < lines; r++) {
        const struct dt_block_row row = dt_block_read_row(load, r);
        const int64_t line = first_line + r, before = row.bytes_before * units,
                      read = row.bytes_read * units;
        if (before > 0) lay(assembly, is_across, line, start, assembly->outside, before);
        lay(assembly, is_across, line, start + before, unit_at(assembly, row.address), read);
        if (row.bytes_after > 0)
            lay(assembly, is_across, line, start + before + read, assembly->outside,
                row.bytes_after * units);
    }
}

/* Sums of these distances, in units, are all the places where a load's runs start or end. Only
 * their low bits matter. */
static uint64_t edges_of(const struct dt_block_matrix *matrix, const struct dt_block_load *load,
                         int64_t tile_column) {
    const uint64_t load_units = (uint64_t)(load->element_bytes * matrix->byte_units);
    if (lies_across(matrix->block, load)) return load_units | (uint64_t)matrix->element_units;
    const int64_t columns =
        load->x | load->width / load->element_bytes | load->tile_width * load->blocks;
    return (uint64_t)columns * load_units | (uint64_t)tile_column * (uint64_t)matrix->element_units;
}

/* A cell is as large as it can be while no edge, and no row's end, lies inside one. */
static bool start_cells(struct assembly *assembly, uint64_t edges) {
    const struct dt_block_matrix *matrix = assembly->matrix;
    assembly->cell_shift = __builtin_ctzll(edges | (uint64_t)matrix->tile_row_units);
    const int64_t count = matrix->tile_rows * matrix->tile_row_units >> assembly->cell_shift;
    if (count > DT_MAX_ELEMENTS) {
        dt_conclude(assembly->trial, DT_UNSUPPORTED, "too many elements",
                    "the loads cut the tile into %" PRId64 " pieces", count);
        return false;
    }
    assembly->cells = dt_arena_take(assembly->trial->arena, (size_t)count * sizeof(int64_t));
    for (int64_t i = 0; i < count; i++)
        assembly->cells[i] = DT_SOURCE_UNTOUCHED;
    return true;
}

static void read_cells(const struct assembly *assembly, bool repeats_row) {
    const struct dt_block_matrix *matrix = assembly->matrix;
    const int shift = assembly->cell_shift;
    const int64_t row_cells = matrix->tile_row_units >> shift;
    for (int64_t row = 0; row < matrix->tile_rows; row++) {
        const int64_t *cells = &assembly->cells[repeats_row ? 0 : row * row_cells];
        for (int64_t first = 0, end; first < row_cells; first = end) {
            const int64_t step = dt_is_address(cells[first]) ? INT64_C(1) << shift : 0;
            for (end = first + 1; end < row_cells && cells[end] == cells[end - 1] + step;)
                end++;
            if (cells[first] != DT_SOURCE_UNTOUCHED)
                dt_runs_add(assembly->tile, (row * row_cells + first) << shift, cells[first],
                            (end - first) << shift);
        }
    }
}

static bool lay_loads(struct assembly *assembly, const struct dt_block_program *program) {
    const struct dt_block_case *block = assembly->matrix->block;
    const size_t count = program->loads.count;
    int64_t(*places)[2] = dt_arena_take(assembly->trial->arena, count * sizeof *places);
    int64_t next_column = 0;
    uint64_t edges = 0;
    bool needs_cells = count > 1 || program->repeat_row;
    for (size_t i = 0; i < count; i++) {
        const struct dt_block_load *load = &program->loads.at[i];
        const bool is_placed = load->at.count > 0;
        places[i][DT_BLOCK_ROWS] = is_placed ? load->at.at[DT_BLOCK_ROWS] : 0;
        places[i][DT_BLOCK_COLUMNS] = is_placed ? load->at.at[DT_BLOCK_COLUMNS] : next_column;
        if (!is_placed) next_column += load->blocks * block->window.tile.at[DT_BLOCK_COLUMNS];
        edges |= edges_of(assembly->matrix, load, places[i][DT_BLOCK_COLUMNS]);
        needs_cells |= lies_across(block, load);
    }
    if (needs_cells && !start_cells(assembly, edges)) return false;
    for (size_t i = 0; i < count; i++)
        lay_load(assembly, &program->loads.at[i], places[i][DT_BLOCK_ROWS],
                 places[i][DT_BLOCK_COLUMNS]);
    return true;
}

static void deal_load(struct assembly *assembly, const struct dt_block_load *load, int64_t lane,
                      const int32_t *tile_bytes) {
    const int64_t units = assembly->matrix->byte_units;
    for (int64_t i = 0, count = dt_block_lane_bytes(load, DT_BLOCK_LANES); i < count; i++) {
        const struct dt_block_byte from = dt_block_deal(load, DT_BLOCK_LANES, lane, i);
        const struct dt_block_row row = dt_block_read_row(load, from.row);
        const int64_t byte = from.byte - row.bytes_before;
        const bool is_read = byte >= 0 && byte < row.bytes_read;
        paint(assembly, tile_bytes[i] * units,
              is_read ? unit_at(assembly, row.address + byte) : assembly->outside, units);
    }
}

/* Loads that are not the case's own blocks are right if every lane receives the same bytes. */
static bool deal_loads(struct assembly *assembly, const struct dt_block_program *program) {
    const struct dt_block_matrix *matrix = assembly->matrix;
    if (!start_cells(assembly, (uint64_t)(matrix->byte_units | matrix->element_units)))
        return false;
    const int32_t *tile_bytes =
        dt_block_expect_lanes(matrix, DT_BLOCK_LANES, assembly->trial->arena);
    for (int64_t lane = 0; lane < DT_BLOCK_LANES; lane++)
        for (size_t i = 0; i < program->loads.count; i++) {
            const int64_t bytes = dt_block_lane_bytes(&program->loads.at[i], DT_BLOCK_LANES);
            if (tile_bytes == NULL || bytes == 0) {
                dt_conclude(assembly->trial, DT_UNSUPPORTED, "uneven deal",
                            "the blocks do not divide among the lanes; give each load an `at`");
                return false;
            }
            deal_load(assembly, &program->loads.at[i], lane, tile_bytes);
            tile_bytes += bytes;
        }
    return true;
}

static bool has_cases_blocks(const struct dt_block_case *block, const struct dt_block_load *load) {
    return load->layout == block->layout &&
           load->element_bytes == DT_MAX(block->type.bits / 8, 1) &&
           load->tile_height == block->window.tile.at[DT_BLOCK_ROWS] &&
           load->tile_width * load->element_bytes * 8 ==
               block->window.tile.at[DT_BLOCK_COLUMNS] * block->type.bits;
}

/* For loads with no `at`. */
static bool join_loads(struct assembly *assembly, const struct dt_block_program *program) {
    const struct dt_block_case *block = assembly->matrix->block;
    bool are_cases_blocks = true;
    int64_t bytes = 0;
    for (size_t i = 0; i < program->loads.count; i++) {
        const struct dt_block_load *load = &program->loads.at[i];
        are_cases_blocks &= has_cases_blocks(block, load);
        bytes += load->element_bytes * load->tile_width * load->tile_height * load->blocks;
    }
    const int64_t tile_bits =
        dt_ints_product(&block->window.tile) * block->blocks * block->type.bits;
    if (bytes * 8 == tile_bits)
        return are_cases_blocks ? lay_loads(assembly, program) : deal_loads(assembly, program);
    dt_conclude(assembly->trial, DT_WRONG_VALUE, "tile size",
                "the loads give %" PRId64 " bytes, and the tile has %" PRId64, bytes,
                (tile_bits + 7) / 8);
    return false;
}

static bool layouts_fit(struct dt_trial *trial, const struct dt_block_case *block,
                        const struct dt_block_program *program) {
    static const char *const kinds[] = {"plain", "transposed", "transformed"};
    for (size_t i = 0; i < program->loads.count; i++) {
        const enum dt_block_layout layout = program->loads.at[i].layout;
        if (layout == block->layout || layout == DT_BLOCK_TRANSPOSE ||
            (layout == DT_BLOCK_PLAIN && block->layout == DT_BLOCK_TRANSPOSE))
            continue;
        dt_conclude(trial, DT_WRONG_VALUE, "layout", "load %zu is %s, and the tile is to be %s", i,
                    kinds[layout], kinds[block->layout]);
        return false;
    }
    return true;
}

bool dt_block_assemble(struct dt_trial *trial, const struct dt_block_matrix *matrix,
                       const struct dt_block_program *program, struct dt_runs *tile) {
    size_t placed = 0, unplaced = 0;
    for (size_t i = 0; i < program->loads.count; i++) {
        placed += program->loads.at[i].at.count == 2;
        unplaced += program->loads.at[i].at.count == 0;
    }
    if (DT_MAX(placed, unplaced) != program->loads.count) {
        dt_conclude(trial, DT_CRASH, "nonsense", "either every load has `at`, or none has");
        return false;
    }
    struct assembly assembly = {
        .trial = trial,
        .matrix = matrix,
        .tile = tile,
        .outside = program->fill == DT_BLOCK_NAN ? DT_SOURCE_FILL : DT_SOURCE_ZERO,
    };
    /* A row that is repeated need not come from loads as tall as the tile. */
    const bool lays = placed > 0 || (program->repeat_row && program->loads.count == 1 &&
                                     !lies_across(matrix->block, program->loads.at));
    if (!layouts_fit(trial, matrix->block, program) ||
        !(lays ? lay_loads(&assembly, program) : join_loads(&assembly, program)))
        return false;
    if (assembly.cells != NULL) read_cells(&assembly, program->repeat_row);
    return true;
}
