#include "lowering/engine/block.h"

enum { DWORD_BYTES = 4 };

static bool compensation(const struct dt_block_device *device, int64_t base, int64_t unit_bytes,
                         int64_t *bytes) {
    *bytes = base % device->base_alignment;
    return *bytes % unit_bytes == 0;
}

static bool is_wide_enough(const struct dt_block_device *device,
                           const struct dt_block_surface *surface) {
    const dt_wide width =
        dt_block_is_tested(&surface->width) ? surface->width.value : device->min_width;
    return width >= device->min_width &&
           (!dt_block_is_tested(&surface->pitch) || surface->pitch.value >= width);
}

static bool is_in_range(const struct dt_block_device *device,
                        const struct dt_block_surface *surface) {
    return dt_block_at_most(&surface->width, device->max_width) &&
           dt_block_at_most(&surface->pitch, device->max_pitch) &&
           dt_block_within(&surface->height, 1, device->max_height);
}

static bool is_aligned(const struct dt_block_device *device, const struct dt_block_surface *surface,
                       int64_t unit_bytes) {
    return surface->width.divisor % unit_bytes == 0 &&
           surface->pitch.divisor % device->pitch_multiple == 0;
}

static bool x_is_aligned(const struct dt_block_amount *x_bytes, int64_t unit_bytes) {
    return x_bytes->divisor % unit_bytes == 0;
}

static void finish_broadcast(struct dt_block_program *program) {
    program->repeat_row = true;
}

static void finish_padding(const struct dt_block_case *block, struct dt_block_program *program) {
    program->fill = block->padding;
}

const struct dt_block_rules dt_block_right_rules = {
    .compensation = compensation,
    .is_wide_enough = is_wide_enough,
    .is_in_range = is_in_range,
    .is_aligned = is_aligned,
    .x_is_aligned = x_is_aligned,
    .is_one_load = dt_block_device_has,
    .finish_broadcast = finish_broadcast,
    .finish_padding = finish_padding,
};

/* One case on its way to loads. Each step below returns why it refuses, or NULL. */
struct lowering {
    const struct dt_rulebook *book;
    const struct dt_block_rules *rules;
    const struct dt_block_case *block;
    struct dt_arena *arena;
    struct dt_block_surface surface;
    struct dt_block_amount x_bytes, y;
    struct dt_block_amount source_rows; /* of a broadcast, whose surface has only one */
    struct dt_block_tile tile;          /* of each load */
    int64_t base, unit_bytes;
    int64_t rows, row_bytes; /* of the surface, that the loads have to cover */
    bool lies_across;  /* the source is column-major: the surface's rows are the tile's columns */
    bool is_broadcast; /* the stride between rows is 0, so each load fills one row */
    bool repeats_row;  /* a broadcast with no row of padding: the first row is copied */
    bool is_one_load;
    bool is_off; /* a batch index is outside the shape, which the surface cannot mask */
};

static struct dt_block_amount amount_of(const struct lowering *work, const struct dt_ints *list,
                                        const struct dt_ints *divisors, size_t entry,
                                        const struct dt_fold_expression *expression) {
    struct dt_block_amount amount =
        dt_block_amount_of(work->book, list, divisors, entry, expression, work->arena);
    amount.is_guarded = work->block->checks_dynamic && dt_is_dynamic(divisors, entry);
    return amount;
}

static struct dt_block_amount size_of(const struct lowering *work, size_t axis) {
    const struct dt_block_case *block = work->block;
    return amount_of(work, &block->window.shape, &block->dynamic.shape, dt_block_entry(block, axis),
                     &block->shape_expressions[axis]);
}

static struct dt_block_amount stride_of(const struct lowering *work, size_t axis) {
    const struct dt_block_case *block = work->block;
    return amount_of(work, &block->window.strides, &block->dynamic.strides,
                     dt_block_entry(block, axis), &block->stride_expressions[axis]);
}

static struct dt_block_amount index_of(const struct lowering *work, size_t entry) {
    const struct dt_block_case *block = work->block;
    return amount_of(work, &block->window.origin, &block->dynamic.origin, entry, NULL);
}

static bool is_exactly(const struct dt_block_amount *amount, int64_t value) {
    return amount->is_known && amount->value == value;
}

static const char *find_surface(struct lowering *work) {
    const struct dt_block_case *block = work->block;
    const struct dt_block_amount strides[] = {stride_of(work, DT_BLOCK_ROWS),
                                              stride_of(work, DT_BLOCK_COLUMNS)};
    work->lies_across = !is_exactly(&strides[DT_BLOCK_COLUMNS], 1);
    const size_t along = work->lies_across ? DT_BLOCK_ROWS : DT_BLOCK_COLUMNS, down = 1 - along;
    if (!is_exactly(&strides[along], 1)) return "neither dimension is known to have stride 1";
    work->surface = (struct dt_block_surface){
        .width = size_of(work, along), .pitch = strides[down], .height = size_of(work, down)};
    work->x_bytes = index_of(work, dt_block_entry(block, along));
    work->y = index_of(work, dt_block_entry(block, down));

    const int64_t *tile = block->window.tile.at, bits = block->type.bits;
    const int64_t extents[] = {tile[DT_BLOCK_ROWS], tile[DT_BLOCK_COLUMNS] * block->blocks};
    work->rows = extents[down];
    work->row_bytes = extents[along] * bits / 8;
    if (tile[along] * bits % 8 != 0 || !dt_block_to_bytes(&work->surface.width, bits) ||
        !dt_block_to_bytes(&work->surface.pitch, bits) || !dt_block_to_bytes(&work->x_bytes, bits))
        return "a row does not start and end on a byte";
    return NULL;
}

static const char *plan_broadcast(struct lowering *work) {
    const struct dt_block_device *device = &work->block->device;
    work->is_broadcast = is_exactly(&work->surface.pitch, 0);
    if (!work->is_broadcast) return NULL;
    work->source_rows = work->surface.height;
    if (work->source_rows.expression) return "the rows of a broadcast cannot be counted";
    work->surface.height = dt_block_known(1);
    /* No second row is read, so any legal pitch will do, and the largest suits every width. */
    work->surface.pitch =
        dt_block_known(device->max_pitch - device->max_pitch % device->pitch_multiple);
    work->repeats_row = !work->lies_across && work->y.is_known && work->source_rows.is_known &&
                        work->y.value >= 0 && work->y.value + work->rows <= work->source_rows.value;
    if (work->repeats_row) work->rows = 1;
    return NULL;
}

static const char *choose_tile(struct lowering *work) {
    const struct dt_block_case *block = work->block;
    const int64_t bits = block->type.bits, element_bytes = bits == 4 ? 1 : bits / 8;
    if (bits % 8 != 0 && (bits != 4 || work->lies_across)) return "no load has such an element";
    if (block->layout == DT_BLOCK_TRANSFORM && element_bytes >= DWORD_BYTES)
        return "only elements narrower than 32 bits can be packed";
    work->tile = (struct dt_block_tile){
        .layout = block->layout,
        .element_bytes = element_bytes,
        .width = block->window.tile.at[DT_BLOCK_COLUMNS] * bits / 8 / element_bytes,
        .height = block->window.tile.at[DT_BLOCK_ROWS],
        .blocks = block->blocks,
    };
    work->is_one_load = !work->lies_across && work->is_broadcast == work->repeats_row &&
                        work->rules->is_one_load(&block->device, &work->tile);
    if (work->lies_across)
        work->tile.layout =
            block->layout == DT_BLOCK_TRANSPOSE ? DT_BLOCK_PLAIN : DT_BLOCK_TRANSPOSE;
    /* The hardware transposes nothing narrower than 32 bits, so 16-bit elements go in pairs. */
    if (work->tile.layout == DT_BLOCK_TRANSPOSE && bits == 16) work->tile.element_bytes *= 2;
    work->unit_bytes = DT_MAX(work->tile.element_bytes, DWORD_BYTES);
    if (!work->is_one_load &&
        !dt_block_choose_tile(&block->device, work->is_broadcast ? 1 : work->rows, work->row_bytes,
                              &work->tile))
        return "the device has no load of this layout and element";
    return NULL;
}

/* The offset and the batch indices go into the base, and the indices into a predicate. */
static const char *find_base(struct lowering *work) {
    const struct dt_block_case *block = work->block;
    dt_wide elements = block->offset;
    for (size_t entry = 0; entry < dt_block_entry(block, DT_BLOCK_ROWS); entry++) {
        const struct dt_block_amount index = index_of(work, entry);
        const struct dt_block_amount stride =
            amount_of(work, &block->window.strides, &block->dynamic.strides, entry, NULL);
        if (!(index.is_known && stride.is_known) &&
            index.divisor * stride.divisor % (work->unit_bytes * 8 / block->type.bits) != 0)
            return "a batch is not known to start on a whole unit";
        work->is_off |= index.value < 0 || index.value >= block->window.shape.at[entry];
        elements += index.value * stride.value;
    }
    const dt_wide base_bits =
        (dt_wide)block->address * 8 + (dt_wide)dt_block_operand(elements) * block->type.bits;
    if (elements != dt_block_operand(elements) || base_bits < 0 || base_bits / 8 > DT_MAX_NUMBER)
        return "the base is no address";
    if (base_bits % 8 != 0) return "the first element does not start a byte";
    work->base = (int64_t)(base_bits / 8);
    return NULL;
}

static const char *compensate(struct lowering *work) {
    const struct dt_block_device *device = &work->block->device;
    int64_t bytes = 0;
    if (!work->rules->is_aligned(device, &work->surface, work->unit_bytes))
        return "the width or the pitch is not known to be aligned";
    if (!work->rules->x_is_aligned(&work->x_bytes, work->unit_bytes))
        return "the first column is not known to be aligned";
    if (!work->rules->compensation(device, work->base, work->unit_bytes, &bytes))
        return "the base cannot be aligned";
    if (bytes != 0 && !(work->x_bytes.is_known && work->x_bytes.value >= 0))
        return "aligning the base could put data where padding belongs";
    work->base -= bytes;
    work->surface.width.value += bytes;
    work->x_bytes.value += bytes;
    return NULL;
}

static int64_t load_row_bytes(const struct lowering *work) {
    return work->tile.width * work->tile.blocks * work->tile.element_bytes;
}

static int64_t rows_a_load(const struct lowering *work) {
    return work->is_broadcast ? 1 : work->tile.height;
}

static const char *check_operands(struct lowering *work) {
    const struct dt_block_device *device = &work->block->device;
    if (!work->rules->is_wide_enough(device, &work->surface))
        return "the width or the pitch is too small";
    if (!work->rules->is_in_range(device, &work->surface))
        return "the width, the height or the pitch is out of range";
    const int64_t element_bytes = work->tile.element_bytes;
    const int64_t to_last_x = (work->row_bytes - 1) / load_row_bytes(work) * load_row_bytes(work);
    const int64_t to_last_y = (work->rows - 1) / rows_a_load(work) * rows_a_load(work);
    if (!dt_block_within(&work->x_bytes, INT32_MIN * element_bytes,
                         INT32_MAX * element_bytes - to_last_x))
        return "x does not fit 32 bits";
    if (!work->is_broadcast && !dt_block_within(&work->y, INT32_MIN, INT32_MAX - to_last_y))
        return "y does not fit 32 bits";
    return NULL;
}

/* Gives the load the piece that starts at this row and byte of the area to cover. A broadcast reads
 * its one row, or the padding below it; the next load covers whatever else this one brings. */
static void place_load(const struct lowering *work, int64_t row, int64_t byte,
                       struct dt_block_load *load) {
    dt_wide y = work->y.value + row;
    if (work->is_broadcast) y = y >= 0 && y < work->source_rows.value ? 0 : 1;
    load->y = dt_block_operand(y);
    load->x = dt_block_operand((work->x_bytes.value + byte) / work->tile.element_bytes);
    if (work->is_one_load) return;
    const int64_t element = byte * 8 / work->block->type.bits;
    load->at = work->lies_across ? (struct dt_ints){2, {element, row}}
                                 : (struct dt_ints){2, {row, element}};
}

static struct dt_answer emit_loads(const struct lowering *work) {
    const struct dt_block_surface *surface = &work->surface;
    struct dt_block_load load = {
        .base = work->base,
        .element_bytes = work->tile.element_bytes,
        .tile_width = work->tile.width,
        .tile_height = work->tile.height,
        .blocks = work->tile.blocks,
        .layout = work->tile.layout,
        .off = work->is_off,
    };
    if (!dt_block_emit(&surface->width, &load.width, &load.width_expression, work->arena) ||
        !dt_block_emit(&surface->height, &load.height, &load.height_expression, work->arena) ||
        !dt_block_emit(&surface->pitch, &load.pitch, &load.pitch_expression, work->arena))
        return dt_unsupported("an expression too long for an operand");
    const int64_t count = dt_block_pieces(work->rows, rows_a_load(work)) *
                          dt_block_pieces(work->row_bytes, load_row_bytes(work));
    if (count > DT_BLOCK_MAX_LOADS) return dt_unsupported("more loads than a program may have");

    struct dt_block_program *program = DT_NEW(work->arena, struct dt_block_program, 1);
    program->loads.at = dt_arena_take(work->arena, (size_t)count * sizeof load);
    for (int64_t row = 0; row < work->rows; row += rows_a_load(work))
        for (int64_t byte = 0; byte < work->row_bytes; byte += load_row_bytes(work)) {
            place_load(work, row, byte, &load);
            program->loads.at[program->loads.count++] = load;
        }
    work->rules->finish_padding(work->block, program);
    if (work->repeats_row) work->rules->finish_broadcast(program);
    return dt_lowered(program);
}

static const char *(*const steps[])(struct lowering *) = {
    find_surface, plan_broadcast, choose_tile, find_base, compensate, check_operands,
};

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    struct lowering work = {
        .book = book,
        .rules = book->of[DT_FAMILY_block],
        .block = (const struct dt_block_case *)any,
        .arena = arena,
    };
    for (size_t i = 0; i < DT_COUNT(steps); i++) {
        const char *refusal = steps[i](&work);
        if (refusal) return dt_refused(refusal);
    }
    return emit_loads(&work);
}

const struct dt_engine dt_block_engine = {
    .rules = &dt_block_right_rules,
    .rules_bytes = sizeof dt_block_right_rules,
    .lower = lower,
};
