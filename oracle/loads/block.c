/* 2D block loads: xegpu's by their documented meaning, xevm's operand for operand. */
#include "core/families/block.h"
#include "oracle/loads/reading.h"

#include <stdlib.h>
#include <string.h>

enum { SUBGROUP_LANES = 16 };

/* A load's result is poison, whose bits are this plus its number in the program. */
#define LOAD_MARK ((dt_uwide)1 << 127)

static bool have_same_operands(const struct dt_block_load *a, const struct dt_block_load *b) {
    return a->base == b->base && a->width == b->width && a->height == b->height &&
           a->pitch == b->pitch && a->x == b->x && a->y == b->y;
}

static void add_load(struct dt_wave *wave, struct dt_block_load (*load_of)(struct dt_thread *)) {
    struct dt_reading *reading = dt_reading_of(wave->thread);
    struct dt_block_program *program = reading->program;
    struct dt_block_load first = load_of(wave->thread);
    DT_EACH_LANE (lane, wave->active) {
        const struct dt_block_load load = load_of(dt_lane_thread(wave, lane));
        if (wave->active != wave->all_lanes || !have_same_operands(&first, &load))
            dt_give_up(reading, "a load that differs between lanes");
    }
    if (wave->op->results.count != 1) dt_wave_not_modelled(wave, "no result");
    dt_give_poison(wave, wave->op->results.at, LOAD_MARK + program->loads.count);
    if (dt_read_numbers(reading, dt_ir_attribute(wave->op, "difftest.at"), first.at.at, 2))
        first.at.count = 2;
    if (program->loads.count == DT_BLOCK_MAX_LOADS) dt_give_up(reading, "too many loads");
    *DT_APPEND(reading->arena, program->loads.at, program->loads.count) = first;
}

/* Casts between a load and its place change nothing. */
static void place(struct dt_wave *wave) {
    struct dt_thread *thread = wave->thread;
    struct dt_block_program *program = dt_reading_of(thread)->program;
    const struct dt_ir_value *loaded = wave->op->operands.at[0];
    for (; loaded->op && loaded->op->operands.count == 1 && strstr(loaded->op->name, "cast");
         loaded = loaded->op->operands.at[0])
        dt_spend(thread, 1);
    const struct dt_value *value = dt_lane_slot(thread, loaded, false);
    const dt_uwide number = value->count > 0 ? value->at[0].bits - LOAD_MARK : LOAD_MARK;
    if (wave->op->operands.count != 3 || number >= program->loads.count)
        dt_give_up(dt_reading_of(thread),
                   "a difftest.place that is not of a load, a row and a column");
    program->loads.at[number].at =
        (struct dt_ints){2,
                         {dt_program_number(dt_known_operand(thread, wave->op, 1)),
                          dt_program_number(dt_known_operand(thread, wave->op, 2))}};
}

static enum dt_block_layout layout_of(struct dt_thread *thread, bool transposes, bool packs) {
    if (transposes && packs) dt_give_up(dt_reading_of(thread), "a load both transposed and packed");
    return transposes ? DT_BLOCK_TRANSPOSE : packs ? DT_BLOCK_TRANSFORM : DT_BLOCK_PLAIN;
}

static struct dt_block_load xevm_load_of(struct dt_thread *thread) {
    const struct dt_ir_op *op = thread->op;
    struct dt_block_load load = {
        .element_bytes = dt_program_number(dt_ir_op_int(op, "elem_size_in_bits", 0) / 8),
        .tile_width = dt_program_number(dt_ir_op_int(op, "tile_width", 0)),
        .tile_height = dt_program_number(dt_ir_op_int(op, "tile_height", 0)),
        .blocks = dt_program_number(dt_ir_op_int(op, "v_blocks", 0)),
        .layout = layout_of(thread, dt_ir_op_int(op, "transpose", 0) != 0,
                            dt_ir_op_int(op, "pack_register", 0) != 0)};
    int64_t *const fields[] = {&load.base,  &load.width, &load.height,
                               &load.pitch, &load.x,     &load.y};
    for (size_t i = 0; i < DT_COUNT(fields); i++)
        *fields[i] = dt_program_number(dt_known_operand(thread, op, i));
    return load;
}

/* The numbers of an xegpu descriptor: a matrix, counted in elements. */
enum { BASE, ROWS, COLUMNS, ROW_STRIDE, MATRIX_COUNT };

static void need_one_block_load(struct dt_thread *thread, bool is_one) {
    if (!is_one) dt_give_up(dt_reading_of(thread), "an xegpu load that is not one 2D block load");
}

static void describe_matrix_in_lane(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    const bool is_memref = source->type->container == DT_IR_MEMREF;
    struct dt_memref matrix = is_memref ? dt_memref_of(thread, source) : (struct dt_memref){0};
    size_t next = 1;
    need_one_block_load(thread, !dt_ir_attribute(op, "const_offsets"));
    if (dt_ir_attribute(op, "const_shape"))
        matrix.sizes = dt_mixed_ints(thread, op, "const_shape", &next);
    if (dt_ir_attribute(op, "const_strides"))
        matrix.strides = dt_mixed_ints(thread, op, "const_strides", &next);
    need_one_block_load(thread,
                        matrix.sizes.count >= 2 && matrix.strides.count == matrix.sizes.count);
    const size_t rows = matrix.sizes.count - 2;
    const int64_t numbers[] = {
        is_memref ? dt_element_address(thread, op, 0, 0) : dt_known_operand(thread, op, 0),
        matrix.sizes.at[rows], matrix.sizes.at[rows + 1], matrix.strides.at[rows]};
    dt_give_numbers(thread, numbers, MATRIX_COUNT);
}

static int64_t in_units(struct dt_thread *thread, int64_t elements, int64_t element_bits,
                        int64_t unit_bits) {
    const dt_wide bits = (dt_wide)elements * element_bits;
    if (bits % unit_bits != 0)
        dt_give_up(dt_reading_of(thread), "an element that does not start a byte");
    return dt_program_number(bits / unit_bits);
}

/* The tile is in `!xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2 : i64>>`.
 */
static struct dt_block_load xegpu_load_of(struct dt_thread *thread) {
    static const char length_key[] = "array_length = ";
    const struct dt_ir_op *op = thread->op;
    int64_t matrix[MATRIX_COUNT];
    dt_take_numbers(thread, 0, matrix, MATRIX_COUNT);
    const struct dt_ir_type *tile = op->operands.at[0]->type;
    size_t next = 1;
    const struct dt_ints offsets = dt_ir_attribute(op, "const_offsets")
                                       ? dt_mixed_ints(thread, op, "const_offsets", &next)
                                       : (struct dt_ints){2};
    need_one_block_load(thread, offsets.count == 2 && tile->shape.count == 2 &&
                                    !strstr(tile->text, "sg_layout") &&
                                    !strstr(tile->text, "boundary_check = false"));
    const int64_t bits = tile->element.bits, unit_bits = DT_MAX(bits, 8);
    const char *length = strstr(tile->text, length_key), *order = dt_ir_attribute(op, "transpose");
    return (struct dt_block_load){
        .base = dt_program_number(matrix[BASE]),
        .width = in_units(thread, matrix[COLUMNS], bits, 8),
        .height = dt_program_number(matrix[ROWS]),
        .pitch = in_units(thread, matrix[ROW_STRIDE], bits, 8),
        .x = in_units(thread, offsets.at[1], bits, unit_bits),
        .y = dt_program_number(offsets.at[0]),
        .element_bytes = unit_bits / 8,
        .tile_width = in_units(thread, tile->shape.at[1], bits, unit_bits),
        .tile_height = dt_program_number(tile->shape.at[0]),
        .blocks = dt_program_number(length ? strtoll(length + strlen(length_key), NULL, 10) : 1),
        .layout =
            layout_of(thread, order && strstr(order, ": 1, 0"), dt_ir_attribute(op, "packed"))};
}

static void load_xevm(struct dt_wave *wave) {
    add_load(wave, xevm_load_of);
}

static void load_xegpu(struct dt_wave *wave) {
    add_load(wave, xegpu_load_of);
}

static void describe_matrix(struct dt_wave *wave) {
    dt_in_lanes(wave, describe_matrix_in_lane);
}

static void describe(struct dt_reading *reading) {
    const struct dt_block_case *block = (const struct dt_block_case *)reading->any;
    reading->window = &block->window;
    reading->dynamic = &block->dynamic;
    reading->type = block->type;
    reading->address = block->address;
    reading->offset = block->offset;
    reading->lanes = reading->block_size[0] = SUBGROUP_LANES;
}

static void finish(struct dt_reading *reading) {
    struct dt_block_program *program = reading->program;
    const char *fill = dt_told_text(reading, "difftest.fill");
    if (fill && strcmp(fill, "\"nan\"") == 0)
        program->fill = DT_BLOCK_NAN;
    else if (fill && strcmp(fill, "\"zero\"") != 0)
        dt_give_up(reading, "a malformed attribute");
    program->repeat_row = dt_told_text(reading, "difftest.repeat_row");
    for (size_t i = 1; i < program->loads.count; i++)
        if (program->loads.at[i].at.count != program->loads.at[0].at.count)
            dt_give_up(reading, "loads with and without a place");
}

static const struct dt_wave_op loads[] = {
    {"xevm.blockload2d", load_xevm},
    {"xegpu.load_nd", load_xegpu},
    {"difftest.place", place},
    {NULL},
};

static const struct dt_wave_op descriptors[] = {
    {"xegpu.create_nd_tdesc", describe_matrix},
    {NULL},
};

const struct dt_load_family dt_block_loads = {loads, descriptors, describe, finish};
