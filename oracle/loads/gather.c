/* Copies from global memory to LDS: amdgpu's by their documented meaning, rocdl's by address. */
#include "core/families/gather.h"
#include "oracle/loads/reading.h"

enum { FAT_BUFFER_SPACE = 7 };

/* A buffer's offsets have 32 bits, and what lies outside its range reads as zero. */
static int64_t source_of(struct dt_reading *reading, struct dt_copy_ends ends, int64_t lane_bytes) {
    if (!ends.range) return dt_program_number(ends.source);
    const int64_t offset = (uint32_t)((uint64_t)ends.source - (uint64_t)ends.range->first);
    if (offset >= ends.range->bytes) return DT_NONE;
    if (offset + lane_bytes > ends.range->bytes)
        dt_give_up(reading, "a load across the end of a buffer's range");
    return dt_program_number((dt_wide)ends.range->first + offset);
}

/* The hardware takes the LDS address from the first lane. */
static void add_load(struct dt_wave *wave, int64_t lane_bytes,
                     struct dt_copy_ends (*ends_of)(struct dt_thread *, const struct dt_ir_op *)) {
    struct dt_reading *reading = dt_reading_of(wave->thread);
    struct dt_gather_program *program = reading->program;
    if (wave->active != wave->all_lanes) dt_give_up(reading, "a load that some lanes skip");
    if (program->loads.count > 0 && program->lane_bytes != lane_bytes)
        dt_give_up(reading, "loads of several widths");
    struct dt_gather_load load = {
        .sources = {wave->lane_count, DT_NEW(reading->arena, int64_t, wave->lane_count)}};
    DT_EACH_LANE (lane, wave->active) {
        const struct dt_copy_ends ends = ends_of(dt_lane_thread(wave, lane), wave->op);
        if (lane == 0) load.lds_address = dt_program_number(ends.lds);
        load.sources.at[lane] = source_of(reading, ends, lane_bytes);
    }
    program->lane_bytes = lane_bytes;
    *DT_APPEND(reading->arena, program->loads.at, program->loads.count) = load;
}

static void load_indexed(struct dt_wave *wave) {
    const struct dt_ir_type *type = dt_ir_op_type(wave->op, "transferType");
    if (!type || !dt_ir_is_plain(type) || type->container > DT_IR_VECTOR)
        dt_wave_not_modelled(wave, "such a type");
    add_load(wave, dt_program_number((dt_wide)dt_element_count(type) * type->element.bits / 8),
             dt_copy_ends_of);
}

/* An operation has as attributes what an intrinsic has as operands. */
static int64_t immediate(struct dt_thread *thread, const char *name, size_t place) {
    const struct dt_ir_op *op = thread->op;
    return dt_program_number(place < op->operands.count ? dt_known_operand(thread, op, place)
                                                        : dt_ir_op_int(op, name, 0));
}

/* The immediate offset moves both ends. */
static struct dt_copy_ends pointers_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_reading *reading = dt_reading_of(thread);
    const dt_wide offset = immediate(thread, "offset", 3);
    const dt_wide source = dt_known_operand(thread, op, 0);
    if (reading->destination == 0) dt_give_up(reading, "a destination of unknown origin");
    if (op->operands.at[0]->type->address_space == FAT_BUFFER_SPACE)
        dt_not_modelled(thread, "a buffer pointer");
    return (struct dt_copy_ends){
        dt_program_number(source + offset),
        dt_program_number(dt_known_operand(thread, op, 1) + offset - reading->lds_offset)};
}

static void load_addressed(struct dt_wave *wave) {
    add_load(wave, immediate(wave->thread, "size", 2), pointers_of);
}

static void describe(struct dt_reading *reading) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)reading->any;
    reading->window = &gather->window;
    reading->dynamic = &gather->dynamic;
    reading->type = gather->type;
    reading->lanes = gather->device.lanes;
    reading->block_size[0] = gather->threads;
    if (!reading->call) return;
    while (reading->lanes > DT_MAX_LANES || gather->device.lanes % reading->lanes != 0)
        reading->lanes--;
    reading->turns =
        reading->call->plan->loads.count * (size_t)(gather->device.lanes / reading->lanes);
}

/* Of a planned copy, the function gives only the addresses, for part of a wave at a time. */
static void follow_plan(struct dt_reading *reading, const struct dt_gather_program *plan) {
    struct dt_gather_program *program = reading->program;
    const size_t part_lanes = (size_t)reading->lanes;
    if (program->loads.count != reading->turns) dt_give_up(reading, "loads that were not planned");
    const struct dt_gather_load *part = program->loads.at;
    for (size_t i = 0; i < plan->loads.count; i++) {
        struct dt_gather_load load = {part->lds_address, {plan->loads.at[i].sources.count}};
        load.sources.at = DT_NEW(reading->arena, int64_t, load.sources.count);
        for (size_t lane = 0; lane < load.sources.count; lane++)
            load.sources.at[lane] = plan->loads.at[i].sources.at[lane] == DT_NONE
                                        ? DT_NONE
                                        : part[lane / part_lanes].sources.at[lane % part_lanes];
        part += load.sources.count / part_lanes;
        program->loads.at[i] = load;
    }
    program->loads.count = plan->loads.count;
    program->lds_bytes = plan->lds_bytes;
    program->pitch = plan->pitch;
    program->swizzle = plan->swizzle;
}

static void finish(struct dt_reading *reading) {
    struct dt_gather_program *program = reading->program;
    const struct dt_ints *tile = &reading->window->tile;
    const int64_t pitch_bits = tile->count > 1 ? reading->pitch_bits : 0;
    int64_t swizzle[2] = {0, 0};
    program->lds_bytes = reading->lds_bytes;
    program->pitch = pitch_bits > 0 ? pitch_bits / reading->type.bits : tile->at[tile->count - 1];
    dt_told(reading, "difftest.pitch", &program->pitch, 1);
    program->pitch = DT_MAX(dt_program_number(program->pitch), 0);
    if (dt_told(reading, "difftest.swizzle", swizzle, 2) && DT_MIN(swizzle[0], swizzle[1]) < 1)
        dt_give_up(reading, "a malformed attribute");
    program->swizzle = (struct dt_gather_swizzle){swizzle[0], swizzle[1]};
    if (dt_told(reading, "difftest.rows_per_phase", &program->swizzle.rows_per_phase, 1) &&
        (program->swizzle.rows_per_phase < 1 || swizzle[1] == 0))
        dt_give_up(reading, "a malformed attribute");
    program->swizzle.restarts =
        swizzle[1] > 0 && dt_told_text(reading, "difftest.swizzle_restarts");
    if (reading->call) follow_plan(reading, reading->call->plan);
}

static const struct dt_wave_op loads[] = {
    {"amdgpu.gather_to_lds", load_indexed},
    {"rocdl.load.to.lds", load_addressed},
    {"rocdl.global.load.lds", load_addressed},
    {NULL},
};

static const struct dt_wave_op no_descriptors[] = {{NULL}};

const struct dt_load_family dt_gather_loads = {loads, no_descriptors, describe, finish};
