/* Follows a kernel that copies its tile from LDS to another tensor, to see where its readers expect
 * each element. A read gives poison, whose bits are READ_MARK plus the address that it read. */
#include "core/families/gather.h"
#include "core/families/tdm.h"
#include "oracle/loads/reading.h"

#define READ_MARK ((dt_uwide)1 << 127)

enum { MAX_TILE_ELEMENTS = 1 << 20, MAX_PHASES = 64 };

/* ---- Running ---- */

/* Of an access whose memref is that operand. The indices follow it, and then any mask. */
static size_t mask_place(const struct dt_ir_op *op, size_t memref) {
    return memref + 1 + op->operands.at[memref]->type->shape.count;
}

static int64_t element_bytes(struct dt_thread *thread, const struct dt_ir_type *memref,
                             const struct dt_value *moved) {
    const struct dt_type type = dt_reading_of(thread)->type;
    if (type.bits % 8 != 0 || memref->element.bits != type.bits ||
        memref->item->container != DT_IR_SCALAR || moved->type->shape.count > 1)
        dt_not_modelled(thread, "such types");
    return type.bits / 8;
}

static void read_in_lane(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_reading *reading = dt_reading_of(thread);
    const size_t mask = mask_place(op, 0);
    const int64_t first = dt_element_address(thread, op, 0, mask - 1);
    if (reading->read_pitch_bits == 0)
        reading->read_pitch_bits = dt_pitch_bits(thread, op->operands.at[0]);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const int64_t bytes = element_bytes(thread, op->operands.at[0]->type, result);
    for (size_t i = 0; i < result->count; i++) {
        const bool is_read =
            mask >= op->operands.count || dt_known(thread, dt_operand(thread, op, mask), i);
        const uint64_t address = (uint64_t)first + i * (uint64_t)bytes;
        result->at[i] = (struct dt_element){is_read ? READ_MARK + address : 0, .mark = DT_POISON};
    }
}

/* The element's row-major number in the tile, or DT_NONE. The copy has the tensor's shape. */
static int64_t place_in_tile(const struct dt_window *window, int64_t element) {
    struct dt_ints index = {window->shape.count};
    for (size_t k = index.count; k-- > 0;) {
        if (element < 0 || window->shape.at[k] < 1) return DT_NONE;
        index.at[k] = element % window->shape.at[k] - window->origin.at[k];
        element /= window->shape.at[k];
    }
    return element == 0 ? dt_number_in(&window->tile, index.at) : DT_NONE;
}

static void store_in_lane(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_reading *reading = dt_reading_of(thread);
    const bool is_masked = dt_ir_is(op, "vector.maskedstore");
    const size_t memref = !is_masked;
    const struct dt_value *stored = dt_operand(thread, op, is_masked ? op->operands.count - 1 : 0);
    const struct dt_ir_type *type = dt_operand(thread, op, memref)->type;
    const size_t mask = mask_place(op, memref);
    const int64_t first = dt_element_address(thread, op, memref, mask - memref - 1) /
                          element_bytes(thread, type, stored);
    /* A row past the copy's last is no row of the next matrix. */
    const struct dt_memref copy = dt_memref_of(thread, dt_operand(thread, op, memref));
    for (size_t k = 0; k + 1 < copy.sizes.count; k++)
        if ((uint64_t)dt_known_operand(thread, op, memref + 1 + k) >= (uint64_t)copy.sizes.at[k])
            return;
    dt_spend(thread, stored->count);
    for (size_t i = 0; i < stored->count; i++) {
        if (is_masked && !dt_known(thread, dt_operand(thread, op, mask), i)) continue;
        const int64_t place = place_in_tile(reading->window, dt_program_number(first) + (int64_t)i);
        if (place == DT_NONE) continue;
        const dt_uwide address = stored->at[i].bits - READ_MARK;
        if (address > UINT64_MAX) dt_give_up(reading, "a copy of what was not read from the tile");
        const int64_t byte = dt_program_number((dt_wide)(int64_t)address - reading->lds_address -
                                               reading->lds_offset);
        int64_t *read = &reading->reads[place];
        if (*read != DT_NONE && *read != byte) read += dt_ints_product(&reading->window->tile);
        *read = byte;
    }
}

static void read_tile(struct dt_wave *wave) {
    dt_in_lanes(wave, read_in_lane);
}

static void store_copy(struct dt_wave *wave) {
    dt_in_lanes(wave, store_in_lane);
}

const struct dt_wave_op dt_reader_wave_ops[] = {
    {"memref.load", read_tile, DT_READS},
    {"vector.load", read_tile, DT_READS},
    {"vector.maskedload", read_tile, DT_READS},
    {"memref.store", store_copy, DT_WRITES},
    {"vector.store", store_copy, DT_WRITES},
    {"vector.maskedstore", store_copy, DT_WRITES},
    {NULL},
};

void dt_expect_readers(struct dt_reading *reading) {
    const int64_t count = dt_ints_product(&reading->window->tile);
    if (count < 1 || count > MAX_TILE_ELEMENTS || reading->any->family == &dt_block_family)
        dt_give_up(reading, "a difftest.copy of such a tile");
    reading->reads = DT_NEW(reading->arena, int64_t, 2 * (size_t)count);
    for (int64_t i = 0; i < 2 * count; i++)
        reading->reads[i] = DT_NONE;
}

/* ---- The layout that they follow ---- */

/* Counted in elements. */
struct layout {
    int64_t columns, pitch;
    struct dt_gather_swizzle swizzle;
};

static int64_t phase_of(const struct dt_ints *tile, struct dt_gather_swizzle swizzle, int64_t row) {
    return (swizzle.restarts ? row % tile->at[tile->count - 2] : row) % swizzle.phases;
}

static bool explains(struct dt_reading *reading, struct layout layout) {
    const struct dt_ints *tile = &reading->window->tile;
    const int64_t count = dt_ints_product(tile), unit = layout.swizzle.unit;
    dt_spend(reading->thread, count / 16);
    for (int64_t place = 0; place < count; place++) {
        const int64_t row = place / layout.columns, read = reading->reads[place];
        int64_t column = place % layout.columns;
        if (unit > 0)
            column = (column / unit ^ phase_of(tile, layout.swizzle, row)) * unit + column % unit;
        const dt_wide byte = ((dt_wide)row * layout.pitch + column) * (reading->type.bits / 8);
        if ((read != DT_NONE && read != byte) || reading->reads[count + place] != DT_NONE)
            return false;
    }
    return true;
}

/* The first row whose column 0 is elsewhere has it one unit along, for each phase. */
static bool find_swizzle(struct dt_reading *reading, struct layout *layout) {
    const struct dt_ints *tile = &reading->window->tile;
    int64_t row = 0, shift = 0;
    while (shift == 0 && ++row < dt_ints_product(tile) / layout->columns)
        if (reading->reads[row * layout->columns] != DT_NONE)
            shift =
                dt_program_number(reading->reads[row * layout->columns] / (reading->type.bits / 8) -
                                  (dt_wide)row * layout->pitch);
    for (int64_t n = 4; shift > 0 && shift < MAX_TILE_ELEMENTS && n / 2 <= MAX_PHASES; n++) {
        struct layout tried = *layout;
        tried.swizzle = (struct dt_gather_swizzle){.phases = n / 2, .restarts = n % 2};
        tried.swizzle.unit = shift / DT_MAX(phase_of(tile, tried.swizzle, row), 1);
        if (!explains(reading, tried)) continue;
        *layout = tried;
        return true;
    }
    return false;
}

static void need_every_element_read(struct dt_reading *reading) {
    const struct dt_window *window = reading->window;
    for (struct dt_place place = dt_first_place(&window->tile); !place.is_past;
         dt_next_place(&place)) {
        struct dt_ints index = place.index;
        for (size_t k = 0; k < window->tile.count; k++)
            index.at[k] += window->origin.at[k];
        if (reading->reads[place.number] == DT_NONE &&
            dt_number_in(&window->shape, index.at) != DT_NONE)
            dt_give_up(reading, "a copy of only part of the tile");
    }
}

void dt_follow_readers(struct dt_reading *reading) {
    need_every_element_read(reading);
    const struct dt_ints *tile = &reading->window->tile;
    const int64_t columns = tile->at[tile->count - 1], bytes = reading->type.bits / 8;
    const int64_t pitch_bits =
        reading->read_pitch_bits ? reading->read_pitch_bits : reading->pitch_bits;
    struct layout layout = {columns, columns};
    if (tile->count > 1 && pitch_bits > 0)
        layout.pitch = dt_program_number(pitch_bits / reading->type.bits);
    layout.pitch = DT_MAX(layout.pitch, columns);
    const size_t read_count = 2 * (size_t)dt_ints_product(tile);
    if (reading->any->family == &dt_gather_family) {
        struct dt_gather_program *program = reading->program;
        if (!explains(reading, layout) && !find_swizzle(reading, &layout))
            program->reads.count = read_count;
        program->reads.at = reading->reads;
        program->pitch = layout.pitch;
        program->swizzle = layout.swizzle;
    } else {
        struct dt_tdm_program *program = reading->program;
        if (!explains(reading, layout)) program->reads.count = read_count;
        program->reads.at = reading->reads;
        program->pad = dt_program_number((dt_wide)(layout.pitch - columns) * bytes);
        program->pad_every = program->pad > 0 ? columns * bytes : 0;
    }
}
