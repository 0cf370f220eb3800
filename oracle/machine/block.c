#include "oracle/machine/block.h"

#include "oracle/reference/fold.h"

/* Every size is a power of two, so a set of sizes is their sum. */
struct tile_kind {
    enum dt_block_layout layout;
    int64_t element_bytes, widths, heights, blocks;
};

enum { ANY_HEIGHT = 1 | 2 | 4 | 8 | 16 | 32, MAX_ROW_BYTES = 64 };

static const struct tile_kind opencl_tiles[] = {
    {DT_BLOCK_PLAIN, 1, .widths = 32, .heights = ANY_HEIGHT, .blocks = 1 | 2},
    {DT_BLOCK_PLAIN, 1, .widths = 16, .heights = 8 | 16 | 32, .blocks = 4},
    {DT_BLOCK_PLAIN, 2, .widths = 16, .heights = ANY_HEIGHT, .blocks = 1 | 2},
    {DT_BLOCK_PLAIN, 4, .widths = 8, .heights = ANY_HEIGHT, .blocks = 1 | 2},
    {DT_BLOCK_PLAIN, 4, .widths = 16, .heights = ANY_HEIGHT, .blocks = 1},
    {DT_BLOCK_TRANSFORM, 1, .widths = 16, .heights = 32, .blocks = 1 | 2 | 4},
    {DT_BLOCK_TRANSFORM, 2, .widths = 16, .heights = 16 | 32, .blocks = 1 | 2},
    {DT_BLOCK_TRANSPOSE, 4, .widths = 8, .heights = 16 | 32, .blocks = 1},
    {0},
};

static const struct tile_kind wide_tiles[] = {
    {DT_BLOCK_PLAIN, 1, .widths = 4 | 8 | 16 | 32 | 64, .heights = ANY_HEIGHT, .blocks = 1 | 2 | 4},
    {DT_BLOCK_PLAIN, 2, .widths = 2 | 4 | 8 | 16 | 32, .heights = ANY_HEIGHT, .blocks = 1 | 2 | 4},
    {DT_BLOCK_PLAIN, 4, .widths = 1 | 2 | 4 | 8 | 16, .heights = ANY_HEIGHT, .blocks = 1 | 2},
    {DT_BLOCK_PLAIN, 8, .widths = 1 | 2 | 4 | 8, .heights = ANY_HEIGHT, .blocks = 1},
    {DT_BLOCK_TRANSFORM, 1, .widths = 4 | 8 | 16 | 32 | 64, .heights = 4 | 8 | 16 | 32,
     .blocks = 1 | 2 | 4},
    {DT_BLOCK_TRANSFORM, 2, .widths = 2 | 4 | 8 | 16 | 32, .heights = 2 | 4 | 8 | 16 | 32,
     .blocks = 1 | 2 | 4},
    {DT_BLOCK_TRANSPOSE, 4, .widths = 1 | 2 | 4 | 8, .heights = ANY_HEIGHT, .blocks = 1},
    {DT_BLOCK_TRANSPOSE, 8, .widths = 1 | 2 | 4, .heights = 8, .blocks = 1},
    {0},
};

static bool is_among(int64_t size, int64_t sizes) {
    return (size & sizes) != 0 && (size & (size - 1)) == 0;
}

static bool has_tile(const struct dt_block_device *device, const struct dt_block_load *load) {
    const struct tile_kind *kind = device->tiles == DT_BLOCK_WIDE_TILES ? wide_tiles : opencl_tiles;
    for (; kind->element_bytes != 0; kind++)
        if (kind->layout == load->layout && kind->element_bytes == load->element_bytes &&
            is_among(load->tile_width, kind->widths) &&
            is_among(load->tile_height, kind->heights) && is_among(load->blocks, kind->blocks))
            return load->element_bytes * load->tile_width * load->blocks <= MAX_ROW_BYTES;
    return false;
}

static bool evaluate_operand(int64_t *operand, const struct dt_fold_expression *expression) {
    return *operand != DT_NONE || dt_fold_expression_value(expression, operand);
}

bool dt_block_evaluate_operands(struct dt_block_load *load) {
    if (load->off) load->base = load->width = load->height = load->pitch = load->x = load->y = 0;
    return evaluate_operand(&load->width, load->width_expression) &&
           evaluate_operand(&load->height, load->height_expression) &&
           evaluate_operand(&load->pitch, load->pitch_expression);
}

unsigned dt_block_inspect(const struct dt_block_device *device, const struct dt_block_load *load) {
    if (load->off) return (unsigned)!has_tile(device, load) << DT_BLOCK_NO_SUCH_TILE;
    const bool has[DT_BLOCK_FLAW_COUNT] = {
        [DT_BLOCK_UNALIGNED_BASE] = load->base % device->base_alignment != 0,
        [DT_BLOCK_WIDTH_OUT_OF_RANGE] =
            load->width < device->min_width || load->width > device->max_width,
        [DT_BLOCK_UNALIGNED_WIDTH] = load->width % DT_MAX(load->element_bytes, 4) != 0,
        [DT_BLOCK_HEIGHT_OUT_OF_RANGE] = load->height < 1 || load->height > device->max_height,
        [DT_BLOCK_PITCH_UNDER_WIDTH] =
            load->pitch<load->width,
                        [DT_BLOCK_UNALIGNED_PITCH] = load->pitch % device->pitch_multiple != 0,
                        [DT_BLOCK_PITCH_TOO_LARGE] = load->pitch>
                device->max_pitch,
        [DT_BLOCK_UNALIGNED_X] = (dt_wide)load->x * load->element_bytes % 4 != 0,
        [DT_BLOCK_NO_SUCH_TILE] = !has_tile(device, load),
        [DT_BLOCK_OPERAND_TOO_LARGE] = load->base < 0 || DT_MIN(load->x, load->y) < INT32_MIN ||
                                       DT_MAX(load->x, load->y) > INT32_MAX,
    };
    unsigned flaws = 0;
    for (unsigned flaw = 0; flaw < DT_BLOCK_FLAW_COUNT; flaw++)
        flaws |= (unsigned)has[flaw] << flaw;
    return flaws;
}

struct dt_block_row dt_block_read_row(const struct dt_block_load *load, int64_t row) {
    const int64_t bytes = load->element_bytes, count = load->tile_width * load->blocks;
    const int64_t y = load->y + row, first = DT_MAX(load->x, 0);
    const int64_t end = DT_MIN(load->x + count, load->width / bytes);
    if (y < 0 || y >= load->height || end <= first)
        return (struct dt_block_row){.bytes_before = count * bytes};
    return (struct dt_block_row){
        .bytes_before = (first - load->x) * bytes,
        .bytes_read = (end - first) * bytes,
        .bytes_after = (load->x + count - end) * bytes,
        .address = load->base + (dt_wide)y * load->pitch + (dt_wide)first * bytes,
    };
}

/* How many rows share one item. */
static int64_t packing(const struct dt_block_load *load) {
    return load->layout == DT_BLOCK_TRANSFORM && load->element_bytes < 4 ? 4 / load->element_bytes
                                                                         : 1;
}

static int64_t items_in_a_row(const struct dt_block_load *load) {
    return load->layout == DT_BLOCK_TRANSPOSE ? load->tile_height : load->tile_width;
}

int64_t dt_block_lane_bytes(const struct dt_block_load *load, int64_t lanes) {
    const int64_t elements = load->tile_width * load->tile_height;
    const bool is_even = is_among(items_in_a_row(load), INT64_MAX) &&
                         load->tile_height % packing(load) == 0 &&
                         elements / packing(load) % lanes == 0;
    return is_even ? elements / lanes * load->element_bytes * load->blocks : 0;
}

struct dt_block_byte dt_block_deal(const struct dt_block_load *load, int64_t lanes, int64_t lane,
                                   int64_t received) {
    const int64_t bytes = load->element_bytes, packed = packing(load),
                  columns = items_in_a_row(load);
    const int64_t block_bytes = load->tile_width * load->tile_height / lanes * bytes;
    const int64_t element = received % block_bytes / bytes, item = element / packed;
    /* The items go round in row-major order, `share` to a lane at each turn. */
    const int64_t share = DT_MAX(columns / lanes, 1);
    const int64_t place = (item / share * lanes + lane) * share + item % share;
    const bool transposes = load->layout == DT_BLOCK_TRANSPOSE;
    const int64_t row = transposes ? place % columns : place / columns * packed + element % packed;
    const int64_t column = transposes ? place / columns : place % columns;
    return (struct dt_block_byte){
        .row = row,
        .byte = (received / block_bytes * load->tile_width + column) * bytes + received % bytes,
    };
}
