/* Copies from global memory to LDS: amdgpu's by their documented meaning, rocdl's by address. */
#include "core/families/gather.h"
#include "lowering/mlir/kernel/launch.h"

/* One lane's part of a load. */
struct access {
    struct dt_copy_ends ends;
    const struct dt_memory *range; /* of a buffer descriptor, or NULL */
};

typedef bool lane_reader(struct dt_wave *wave, const struct dt_ir_op *op,
                         const struct dt_value *operands, struct access *access);

/* A buffer's offsets have 32 bits, and what lies outside its range reads as zero. */
static int64_t source_of(struct dt_wave *wave, const struct access *access, int64_t lane_bytes) {
    const struct dt_memory *range = access->range;
    if (range == NULL) return dt_program_number(access->ends.source);
    const int64_t offset = (uint32_t)dt_add_product(access->ends.source, range->first, -1);
    if (offset >= range->bytes) return DT_NONE;
    if (offset + lane_bytes > range->bytes)
        dt_wave_give_up(wave, "a load across the end of a buffer's range");
    return dt_program_number(dt_add_product(range->first, offset, 1));
}

/* The hardware takes the LDS address from the first lane. */
static void add_load(struct dt_wave *wave, const struct dt_ir_op *op, int64_t lane_bytes,
                     lane_reader *read_lane) {
    struct dt_launch *launch = wave->launch;
    struct dt_gather_program *program = launch->program;
    struct dt_gather_load load = {.sources = {wave->lanes}};
    if (!dt_wave_spend(wave, wave->lanes)) return;
    load.sources.at = DT_NEW(launch->arena, int64_t, wave->lanes);
    for (size_t lane = 0; lane < wave->lanes; lane++) {
        if (!dt_wave_is_active(wave, lane)) continue;
        struct dt_value operands[DT_KERNEL_MAX_OPERANDS];
        struct access access = {0};
        dt_wave_operands(wave, op, lane, operands);
        if (op->operands.count < 2 || !read_lane(wave, op, operands, &access)) return;
        if (lane == 0) load.lds_address = dt_program_number(access.ends.lds);
        load.sources.at[lane] = source_of(wave, &access, lane_bytes);
    }
    if (wave->active != dt_wave_all_lanes(wave))
        dt_wave_give_up(wave, "a load that some lanes skip");
    if (program->loads.count > 0 && program->lane_bytes != lane_bytes)
        dt_wave_give_up(wave, "loads of several widths");
    program->lane_bytes = lane_bytes;
    *DT_APPEND(launch->arena, program->loads.at, program->loads.count) = load;
}

static bool read_indices(struct dt_wave *wave, const struct dt_ir_op *op,
                         const struct dt_value *operands, struct access *access) {
    if (!dt_launch_reads_source(wave->launch, &operands[0], DT_VALUE_VIEW)) return false;
    access->range = operands[0].view->memory;
    return dt_launch_copy_ends(wave->launch, operands, op->operands.count, &access->ends);
}

static void read_indexed_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    const struct dt_ir_type *transfer = dt_ir_op_type(op, "transferType");
    if (transfer && dt_ir_is_plain(transfer) &&
        dt_ints_product(&transfer->shape) <= DT_KERNEL_MAX_VECTOR)
        add_load(wave, op, dt_ints_product(&transfer->shape) * transfer->element.bits / 8,
                 read_indices);
    else
        dt_wave_give_up(wave, op->name);
}

/* The immediate offset moves both ends. */
static bool read_pointers(struct dt_wave *wave, const struct dt_ir_op *op,
                          const struct dt_value *operands, struct access *access) {
    struct dt_launch *launch = wave->launch;
    int64_t offset = 0, tile_start = 0;
    dt_launch_numbers(launch, dt_ir_attribute(op, "offset"), &offset, 1);
    dt_launch_told(launch, "difftest.lds_offset", &tile_start, 1);
    if (!dt_launch_reads_source(launch, &operands[0], DT_VALUE_NUMBER) ||
        !dt_wave_need(wave, &operands[1], DT_VALUE_NUMBER))
        return false;
    access->range = operands[0].memory;
    access->ends.source = dt_add_product(operands[0].number, offset, 1);
    access->ends.lds =
        dt_add_product(dt_add_product(operands[1].number, offset, 1), tile_start, -1);
    return dt_launch_writes(launch, &(struct dt_view){.memory = operands[1].memory});
}

static void read_addressed_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    int64_t lane_bytes = 0;
    dt_launch_numbers(wave->launch, dt_ir_attribute(op, "size"), &lane_bytes, 1);
    add_load(wave, op, lane_bytes, read_pointers);
}

static void describe(struct dt_launch *launch) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)launch->any;
    launch->window = &gather->window;
    launch->dynamic = &gather->dynamic;
    launch->type = gather->type;
    launch->threads = gather->threads;
    launch->wave.lanes = (size_t)gather->device.lanes;
}

static size_t finish(struct dt_launch *launch) {
    struct dt_gather_program *program = launch->program;
    const struct dt_ints *tile = &launch->window->tile;
    const int64_t pitch_bits = tile->count > 1 ? launch->destination.pitch_bits : 0;
    int64_t swizzle[2] = {0, 0};
    program->lds_bytes = dt_launch_lds_bytes(launch);
    program->pitch = pitch_bits > 0 ? pitch_bits / launch->type.bits : tile->at[tile->count - 1];
    dt_launch_told(launch, "difftest.pitch", &program->pitch, 1);
    program->pitch = DT_MAX(dt_program_number(program->pitch), 0);
    if (dt_launch_told(launch, "difftest.swizzle", swizzle, 2) &&
        DT_MIN(swizzle[0], swizzle[1]) < 1)
        dt_wave_give_up(&launch->wave, "a malformed attribute");
    program->swizzle = (struct dt_gather_swizzle){swizzle[0], swizzle[1]};
    return program->loads.count;
}

static const struct dt_load_reader readers[] = {
    {"amdgpu.gather_to_lds", read_indexed_load},
    {"rocdl.load.to.lds", read_addressed_load},
    {"rocdl.global.load.lds", read_addressed_load},
    {NULL},
};

const struct dt_kernel_family dt_gather_kernels = {readers, describe, finish};
