#include "oracle/reference/block.h"

#include "oracle/reference/fold.h"

/* Past every address that a load can form. */
#define FAR_UNIT (DT_MAX_NUMBER + DT_MAX_NUMBER / 2)

static int64_t as_source(dt_wide unit) {
    return (int64_t)DT_MAX(-FAR_UNIT, DT_MIN(unit, FAR_UNIT));
}

/* The product, held to a size at which a few of them can be summed and scaled. */
static dt_wide elements_along(dt_wide index, int64_t stride) {
    const dt_wide far = (dt_wide)1 << 100;
    return DT_MAX(-far, DT_MIN(index * stride, far));
}

static bool evaluate(int64_t entry, const struct dt_fold_expression *expression, int64_t *value) {
    *value = entry;
    return entry != DT_NONE || dt_fold_expression_value(expression, value);
}

bool dt_block_matrix_of(const struct dt_block_case *block, struct dt_block_matrix *matrix) {
    const struct dt_window *window = &block->window;
    const int64_t bits = block->type.bits, unit_bits = DT_MIN(bits & -bits, 8);
    *matrix = (struct dt_block_matrix){
        .block = block,
        .byte_units = 8 / unit_bits,
        .element_units = bits / unit_bits,
        .tile_rows = window->tile.at[DT_BLOCK_ROWS],
        .tile_row_units = block->blocks * window->tile.at[DT_BLOCK_COLUMNS] * (bits / unit_bits),
        .is_in_batch = true,
    };
    dt_wide elements = block->offset;
    for (size_t batch = 0; batch + 2 < window->shape.count; batch++) {
        const int64_t index = window->origin.at[batch];
        matrix->is_in_batch &= index >= 0 && index < window->shape.at[batch];
        elements += elements_along(index, window->strides.at[batch]);
    }
    matrix->first_unit =
        (dt_wide)block->address * matrix->byte_units + elements * matrix->element_units;

    for (size_t axis = 0; axis < 2; axis++) {
        const size_t entry = dt_block_entry(block, axis);
        matrix->origin[axis] = window->origin.at[entry];
        if (!evaluate(window->shape.at[entry], &block->shape_expressions[axis],
                      &matrix->shape[axis]) ||
            !evaluate(window->strides.at[entry], &block->stride_expressions[axis],
                      &matrix->strides[axis]) ||
            matrix->shape[axis] < 0)
            return false;
    }
    return true;
}

void dt_block_expect(const struct dt_block_matrix *matrix, struct dt_runs *tile) {
    const int64_t units = matrix->element_units, tile_columns = matrix->tile_row_units / units;
    const int64_t padding =
        matrix->block->padding == DT_BLOCK_NAN ? DT_SOURCE_FILL : DT_SOURCE_ZERO;
    const dt_wide column_units = (dt_wide)matrix->strides[DT_BLOCK_COLUMNS] * units;
    const dt_wide left =
        elements_along(matrix->origin[DT_BLOCK_COLUMNS], matrix->strides[DT_BLOCK_COLUMNS]);
    struct dt_pen pen = {tile};
    for (int64_t r = 0; r < matrix->tile_rows; r++) {
        const int64_t row = matrix->origin[DT_BLOCK_ROWS] + r;
        const bool row_is_inside =
            matrix->is_in_batch && row >= 0 && row < matrix->shape[DT_BLOCK_ROWS];
        dt_wide unit = matrix->first_unit +
                       (elements_along(row, matrix->strides[DT_BLOCK_ROWS]) + left) * units;
        for (int64_t c = 0; c < tile_columns; c++, unit += column_units) {
            const int64_t column = matrix->origin[DT_BLOCK_COLUMNS] + c;
            const bool is_inside =
                row_is_inside && column >= 0 && column < matrix->shape[DT_BLOCK_COLUMNS];
            dt_pen_add(&pen, (r * tile_columns + c) * units, is_inside ? as_source(unit) : padding,
                       units);
        }
    }
    dt_pen_lift(&pen);
}

void dt_block_source_span(const struct dt_block_matrix *matrix, int64_t *first, int64_t *end) {
    const struct dt_block_case *block = matrix->block;
    const size_t batches = block->window.shape.count - 2;
    dt_wide lowest = block->offset, highest = block->offset;
    for (size_t d = 0; d < batches + 2; d++) {
        const int64_t extent = d < batches ? block->window.shape.at[d] : matrix->shape[d - batches];
        const int64_t stride =
            d < batches ? block->window.strides.at[d] : matrix->strides[d - batches];
        const dt_wide reach = elements_along(DT_MAX(extent - 1, 0), stride);
        lowest += DT_MIN(reach, 0);
        highest += DT_MAX(reach, 0);
    }
    const dt_wide address = (dt_wide)block->address * matrix->byte_units;
    *first = as_source(address + lowest * matrix->element_units);
    *end = as_source(address + (highest + 1) * matrix->element_units);
}

/* One block after its transpose or transform: `rows` of `columns` items. */
struct arrangement {
    int64_t rows, columns, item_bytes;
};

/* The lane that receives item (row, column); `place` is its place among that lane's items. */
static int64_t lane_of(struct arrangement out, int64_t lanes, int64_t row, int64_t column,
                       int64_t *place) {
    if (out.columns < lanes) {
        const int64_t rows_together = lanes / out.columns;
        *place = row / rows_together;
        return row % rows_together * out.columns + column;
    }
    const int64_t share = out.columns / lanes;
    *place = row * share + column % share;
    return column / share;
}

const int32_t *dt_block_expect_lanes(const struct dt_block_matrix *matrix, int64_t lanes,
                                     struct dt_arena *arena) {
    const struct dt_block_case *block = matrix->block;
    const int64_t block_row_bits = block->window.tile.at[DT_BLOCK_COLUMNS] * block->type.bits;
    const int64_t bytes = DT_MAX(block->type.bits / 8, 1), width = block_row_bits / 8 / bytes;
    const int64_t packed = block->layout == DT_BLOCK_TRANSFORM ? DT_MAX(4 / bytes, 1) : 1;
    const bool transposes = block->layout == DT_BLOCK_TRANSPOSE;
    const struct arrangement out = {
        .rows = transposes ? width : matrix->tile_rows / packed,
        .columns = transposes ? matrix->tile_rows : width,
        .item_bytes = bytes * packed,
    };
    if (width * bytes * 8 != block_row_bits || matrix->tile_rows % packed != 0 ||
        (out.columns & (out.columns - 1)) != 0 || out.rows * out.columns % lanes != 0)
        return NULL;

    const int64_t block_items = out.rows * out.columns / lanes;
    const int64_t lane_items = block_items * block->blocks;
    int32_t *tile_bytes = DT_NEW(arena, int32_t, lanes * lane_items * out.item_bytes);
    int32_t tile_byte = 0;
    for (int64_t r = 0; r < matrix->tile_rows; r++)
        for (int64_t c = 0; c < block->blocks * width; c++) {
            int64_t place;
            const int64_t lane = transposes ? lane_of(out, lanes, c % width, r, &place)
                                            : lane_of(out, lanes, r / packed, c % width, &place);
            const int64_t item = lane * lane_items + c / width * block_items + place;
            for (int64_t byte = 0; byte < bytes; byte++)
                tile_bytes[item * out.item_bytes + r % packed * bytes + byte] = tile_byte++;
        }
    return tile_bytes;
}
