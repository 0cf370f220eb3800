/* 2D block loads: xegpu's by their documented meaning, xevm's operand for operand. */
#include "core/families/block.h"
#include "lowering/mlir/kernel/launch.h"
#include "lowering/mlir/kernel/operations/operation.h"

#include <stdlib.h>
#include <string.h>

enum { SUBGROUP_LANES = 16 };

typedef bool lane_reader(struct dt_wave *wave, const struct dt_ir_op *op,
                         const struct dt_value *operands, struct dt_block_load *load);

static bool have_same_operands(const struct dt_block_load *a, const struct dt_block_load *b) {
    return a->base == b->base && a->width == b->width && a->height == b->height &&
           a->pitch == b->pitch && a->x == b->x && a->y == b->y;
}

/* The load's result becomes its number in the program, by which difftest.place finds it. */
static void add_load(struct dt_wave *wave, const struct dt_ir_op *op, lane_reader *read_lane) {
    struct dt_launch *launch = wave->launch;
    struct dt_block_program *program = launch->program;
    struct dt_block_load first = {0};
    if (op->results.count != 1 || op->operands.count == 0) return;
    struct dt_value *results = dt_wave_lanes(wave, op->results.at);
    for (size_t lane = 0; lane < wave->lanes; lane++)
        results[lane] = (struct dt_value){.kind = DT_VALUE_FOREIGN, .cause = op->name};
    for (size_t lane = 0; lane < wave->lanes; lane++) {
        struct dt_value operands[DT_KERNEL_MAX_OPERANDS];
        struct dt_block_load load = {.blocks = 1};
        dt_wave_operands(
            wave, op, dt_wave_is_active(wave, lane) ? lane : dt_wave_first_active(wave), operands);
        if (!dt_wave_spend(wave, 16) || !read_lane(wave, op, operands, &load)) return;
        if (lane == 0) first = load;
        if (!dt_wave_is_active(wave, lane) || !have_same_operands(&first, &load))
            dt_wave_give_up(wave, "a load that differs between lanes");
    }
    for (size_t lane = 0; lane < wave->lanes; lane++)
        results[lane] = (struct dt_value){.kind = DT_VALUE_UNKNOWN,
                                          .number = (int64_t)program->loads.count + 1,
                                          .cause = op->name};
    if (dt_launch_numbers(launch, dt_ir_attribute(op, "difftest.at"), first.at.at, 2))
        first.at.count = 2;
    if (program->loads.count == DT_BLOCK_MAX_LOADS) dt_wave_give_up(wave, "too many loads");
    *DT_APPEND(launch->arena, program->loads.at, program->loads.count) = first;
}

static void read_place(struct dt_wave *wave, const struct dt_ir_op *op) {
    struct dt_block_program *program = wave->launch->program;
    struct dt_value operands[DT_KERNEL_MAX_OPERANDS] = {{0}};
    dt_wave_operands(wave, op, dt_wave_first_active(wave), operands);
    if (operands[0].kind == DT_VALUE_FOREIGN) return;
    if (op->operands.count != 3 || operands[0].kind != DT_VALUE_UNKNOWN || operands[0].number == 0)
        dt_wave_give_up(wave, "a difftest.place that is not of a load, a row and a column");
    else if (dt_wave_need(wave, &operands[1], DT_VALUE_NUMBER) &&
             dt_wave_need(wave, &operands[2], DT_VALUE_NUMBER))
        program->loads.at[operands[0].number - 1].at = (struct dt_ints){
            2, {dt_program_number(operands[1].number), dt_program_number(operands[2].number)}};
}

static int64_t number_of(struct dt_wave *wave, const struct dt_ir_op *op, const char *name) {
    int64_t number = 0;
    dt_launch_numbers(wave->launch, dt_ir_attribute(op, name), &number, 1);
    return number;
}

static bool set_layout(struct dt_wave *wave, bool transposes, bool packs,
                       struct dt_block_load *load) {
    load->layout = transposes ? DT_BLOCK_TRANSPOSE : packs ? DT_BLOCK_TRANSFORM : DT_BLOCK_PLAIN;
    return !(transposes && packs) || dt_wave_give_up(wave, "a load both transposed and packed");
}

static bool read_xevm_lane(struct dt_wave *wave, const struct dt_ir_op *op,
                           const struct dt_value *operands, struct dt_block_load *load) {
    int64_t *const fields[] = {&load->base,  &load->width, &load->height,
                               &load->pitch, &load->x,     &load->y};
    if (op->operands.count != DT_COUNT(fields)) return dt_wave_give_up(wave, op->name);
    for (size_t i = 0; i < DT_COUNT(fields); i++) {
        if (!dt_launch_reads_source(wave->launch, &operands[i], DT_VALUE_NUMBER)) return false;
        *fields[i] = dt_program_number(operands[i].number);
    }
    load->element_bytes = number_of(wave, op, "elem_size_in_bits") / 8;
    load->tile_width = number_of(wave, op, "tile_width");
    load->tile_height = number_of(wave, op, "tile_height");
    load->blocks = number_of(wave, op, "v_blocks");
    return set_layout(wave, number_of(wave, op, "transpose") != 0,
                      number_of(wave, op, "pack_register") != 0, load);
}

/* An xegpu descriptor: a matrix, counted in elements, and the tile that each load takes of it. */
struct matrix {
    int64_t base;
    struct dt_ints shape, strides;
    struct dt_ir_type tile;
    int64_t blocks;
};

static bool read_list(struct dt_wave *wave, const struct dt_ir_op *op, const char *name,
                      struct dt_operands *operands, struct dt_ints *list) {
    struct dt_ir_numbers fixed;
    return !dt_ir_ints(dt_ir_attribute(op, name), &fixed, &wave->scratch) ||
           dt_mixed_list(fixed, operands, list);
}

/* Reads `!xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2 : i64>>`. */
static bool read_tile(struct dt_wave *wave, const char *type, struct matrix *matrix) {
    static const char length_key[] = "array_length = ";
    const char *shape = strchr(type, '<'), *length = strstr(type, length_key);
    if (shape == NULL || strstr(type, "sg_layout") || strstr(type, "boundary_check = false"))
        return false;
    matrix->blocks = length ? strtoll(length + sizeof length_key - 1, NULL, 10) : 1;
    const char *as_vector =
        dt_arena_printf(&wave->scratch, "vector%.*s>", (int)strcspn(shape, ",>"), shape);
    matrix->tile = *dt_ir_type_read(as_vector, strlen(as_vector), &wave->scratch);
    return dt_ir_is_plain(&matrix->tile) && matrix->tile.shape.count == 2;
}

static bool read_matrix(struct dt_wave *wave, const struct dt_kept_operation *descriptor,
                        struct matrix *matrix) {
    const struct dt_ir_op *op = descriptor->op;
    const struct dt_value *source = &descriptor->operands[0];
    struct dt_operands operands = {source + 1, source + op->operands.count};
    matrix->base = source->number;
    if (source->kind == DT_VALUE_VIEW) {
        matrix->shape = source->view->sizes;
        matrix->strides = source->view->strides;
        if (!dt_view_address(source->view, NULL, 0, &matrix->base)) return false;
    }
    return dt_ir_attribute(op, "const_offsets") == NULL &&
           read_list(wave, op, "const_shape", &operands, &matrix->shape) &&
           read_list(wave, op, "const_strides", &operands, &matrix->strides) &&
           matrix->shape.count >= 2 && matrix->strides.count == matrix->shape.count &&
           read_tile(wave, op->results.at[0].type->text, matrix);
}

/* In units of `unit_bits`; false unless that is exact. */
static bool convert(int64_t elements, int64_t element_bits, int64_t unit_bits, int64_t *units) {
    const dt_wide bits = (dt_wide)elements * element_bits;
    *units = (int64_t)DT_MAX(DT_MIN(bits / unit_bits, DT_MAX_NUMBER), -DT_MAX_NUMBER);
    return bits % unit_bits == 0;
}

static bool read_xegpu_lane(struct dt_wave *wave, const struct dt_ir_op *op,
                            const struct dt_value *operands, struct dt_block_load *load) {
    struct dt_operands offset_operands = {operands + 1, operands + op->operands.count};
    struct dt_ints offsets = {.count = 2};
    struct matrix matrix = {0};
    if (!dt_launch_reads_source(wave->launch, &operands[0], DT_VALUE_DESCRIPTOR)) return false;
    for (size_t i = 1; i < op->operands.count; i++)
        if (!dt_wave_need(wave, &operands[i], DT_VALUE_NUMBER)) return false;
    if (!read_matrix(wave, operands[0].descriptor, &matrix) ||
        !read_list(wave, op, "const_offsets", &offset_operands, &offsets) || offsets.count != 2)
        return dt_wave_give_up(wave, "an xegpu load that is not one 2D block load");
    const size_t rows = matrix.shape.count - 2;
    const int64_t bits = matrix.tile.element.bits, unit_bits = DT_MAX(bits, 8);
    const char *permutation = dt_ir_attribute(op, "transpose");
    load->base = dt_program_number(matrix.base);
    load->height = dt_program_number(matrix.shape.at[rows]);
    load->y = dt_program_number(offsets.at[0]);
    load->element_bytes = unit_bits / 8;
    load->tile_height = dt_program_number(matrix.tile.shape.at[0]);
    load->blocks = dt_program_number(matrix.blocks);
    if (!convert(matrix.shape.at[rows + 1], bits, 8, &load->width) ||
        !convert(matrix.strides.at[rows], bits, 8, &load->pitch) ||
        !convert(offsets.at[1], bits, unit_bits, &load->x) ||
        !convert(matrix.tile.shape.at[1], bits, unit_bits, &load->tile_width))
        return dt_wave_give_up(wave, "an element that does not start a byte");
    return set_layout(wave, permutation && strstr(permutation, ": 1, 0"),
                      dt_ir_attribute(op, "packed") != NULL, load);
}

static void read_xevm_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    add_load(wave, op, read_xevm_lane);
}

static void read_xegpu_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    add_load(wave, op, read_xegpu_lane);
}

static void describe(struct dt_launch *launch) {
    const struct dt_block_case *block = (const struct dt_block_case *)launch->any;
    launch->window = &block->window;
    launch->dynamic = &block->dynamic;
    launch->type = block->type;
    launch->address = block->address;
    launch->offset = block->offset;
    launch->threads = SUBGROUP_LANES;
    launch->wave.lanes = SUBGROUP_LANES;
}

static size_t finish(struct dt_launch *launch) {
    struct dt_block_program *program = launch->program;
    const char *fill = dt_launch_attribute(launch, "difftest.fill");
    if (fill != NULL && strcmp(fill, "\"nan\"") == 0)
        program->fill = DT_BLOCK_NAN;
    else if (fill != NULL && strcmp(fill, "\"zero\"") != 0)
        dt_wave_give_up(&launch->wave, "a malformed attribute");
    program->repeat_row = dt_launch_attribute(launch, "difftest.repeat_row") != NULL;
    for (size_t i = 1; i < program->loads.count; i++)
        if (program->loads.at[i].at.count != program->loads.at[0].at.count)
            dt_wave_give_up(&launch->wave, "loads with and without a place");
    return program->loads.count;
}

static const struct dt_load_reader readers[] = {
    {"xevm.blockload2d", read_xevm_load},
    {"xegpu.load_nd", read_xegpu_load},
    {"difftest.place", read_place},
    {NULL},
};

const struct dt_kernel_family dt_block_kernels = {readers, describe, finish};
