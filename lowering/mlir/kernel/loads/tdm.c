/* Tensor Data Mover loads: amdgpu's by their documented meaning, rocdl's word for word. */
#include "core/families/tdm.h"
#include "lowering/mlir/kernel/launch.h"
#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

enum { WAVE_LANES = 32, MAX_RANK = 5, DWORD_BYTES = 4 };

/* Of make_dma_descriptor. The three lists come right after the base. */
enum segment { PAD_AMOUNT = 6, PAD_INTERVAL, BARRIER, SEGMENT_COUNT = 13 };

struct request {
    struct dt_copy_ends ends;
    int64_t element_bits;
    struct dt_ints sizes, strides, tile;
    bool is_padded;
    int64_t pad_dwords, interval_dwords;
};

static struct dt_descriptor *new_descriptor(struct dt_launch *launch) {
    struct dt_descriptors *list = &((struct dt_tdm_program *)launch->program)->descriptors;
    if (list->count == DT_MAX_DESCRIPTORS) dt_wave_give_up(&launch->wave, "too many loads");
    struct dt_descriptor *descriptor = DT_APPEND(launch->arena, list->at, list->count);
    *descriptor = (struct dt_descriptor){0};
    return descriptor;
}

static bool read_list(struct dt_wave *wave, const struct dt_ir_op *op, const char *name,
                      struct dt_operands *operands, struct dt_ints *list) {
    struct dt_ir_numbers fixed;
    return dt_ir_ints(dt_ir_attribute(op, name), &fixed, &wave->scratch) &&
           dt_mixed_list(fixed, operands, list) && list->count >= 1 && list->count <= MAX_RANK;
}

/* A workgroup mask and an early timeout do not change what this workgroup receives. */
static bool read_request(struct dt_wave *wave, const struct dt_kept_operation *descriptor,
                         struct request *request) {
    const struct dt_ir_op *op = descriptor->op;
    struct dt_operands operands = {descriptor->operands + 1,
                                   descriptor->operands + op->operands.count};
    int64_t segments[SEGMENT_COUNT] = {0};
    if (!dt_wave_need(wave, &descriptor->operands[0], DT_VALUE_DESCRIPTOR) ||
        !dt_launch_numbers(wave->launch, dt_ir_attribute(op, "operandSegmentSizes"), segments,
                           SEGMENT_COUNT) ||
        !read_list(wave, op, "global_static_sizes", &operands, &request->sizes) ||
        !read_list(wave, op, "global_static_strides", &operands, &request->strides) ||
        !read_list(wave, op, "shared_static_sizes", &operands, &request->tile))
        return dt_wave_give_up(wave, op->name);
    for (size_t i = BARRIER; i < SEGMENT_COUNT; i++)
        if (segments[i] != 0) return dt_wave_give_up(wave, "a descriptor that iterates or signals");
    request->is_padded = segments[PAD_AMOUNT] == 1 && segments[PAD_INTERVAL] == 1;
    if (request->is_padded) {
        request->pad_dwords = operands.end[-2].number;
        request->interval_dwords = operands.end[-1].number;
    }
    const struct dt_kept_operation *base = descriptor->operands[0].descriptor;
    if (!dt_launch_copy_ends(wave->launch, base->operands, base->op->operands.count,
                             &request->ends))
        return false;
    request->element_bits = base->operands[0].view->element_bits;
    return true;
}

/* For a number that is no power of two, -1: no field holds that, so the machine objects. */
static int64_t exact_log2(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0 ? __builtin_ctzll((uint64_t)number) : -1;
}

static void name_field(struct dt_launch *launch, struct dt_descriptor *descriptor, const char *name,
                       int64_t value) {
    *DT_APPEND(launch->arena, descriptor->named.at, descriptor->named.count) =
        (struct dt_named_value){name, dt_program_number(value)};
}

static void name_dimensions(struct dt_launch *launch, struct dt_descriptor *descriptor,
                            const char *const *names, const struct dt_ints *list, size_t skipped) {
    for (size_t k = 0; k + skipped < list->count; k++)
        name_field(launch, descriptor, names[k], list->at[list->count - 1 - skipped - k]);
}

static void add_request(struct dt_launch *launch, const struct request *request) {
    static const char *const sizes[] = {"tensor_dim0", "tensor_dim1", "tensor_dim2", "tensor_dim3",
                                        "tensor_dim4"};
    static const char *const tiles[] = {"tile_dim0", "tile_dim1", "tile_dim2", "tile_dim3",
                                        "tile_dim4"};
    static const char *const strides[] = {"tensor_dim0_stride", "tensor_dim1_stride",
                                          "tensor_dim2_stride", "tensor_dim3_stride"};
    struct dt_descriptor *descriptor = new_descriptor(launch);
    name_field(launch, descriptor, "global_addr", request->ends.source);
    name_field(launch, descriptor, "lds_addr", request->ends.lds);
    name_field(launch, descriptor, "data_size", exact_log2(request->element_bits) - 3);
    name_dimensions(launch, descriptor, sizes, &request->sizes, 0);
    name_dimensions(launch, descriptor, tiles, &request->tile, 0);
    name_dimensions(launch, descriptor, strides, &request->strides, 1);
    if (!request->is_padded) return;
    name_field(launch, descriptor, "pad_enable", 1);
    name_field(launch, descriptor, "pad_interval", exact_log2(request->interval_dwords) - 1);
    name_field(launch, descriptor, "pad_amount", request->pad_dwords - 1);
    struct dt_tdm_program *program = launch->program;
    program->pad = request->pad_dwords * DWORD_BYTES;
    program->pad_every = request->interval_dwords * DWORD_BYTES;
}

/* A descriptor lives in scalar registers, which take the first active lane's values. */
static void read_described_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    struct dt_value operands[DT_KERNEL_MAX_OPERANDS] = {dt_unknown_value(op->name)};
    struct request request = {0};
    dt_wave_operands(wave, op, dt_wave_first_active(wave), operands);
    if (dt_launch_reads_source(wave->launch, &operands[0], DT_VALUE_DESCRIPTOR) &&
        read_request(wave, operands[0].descriptor, &request))
        add_request(wave->launch, &request);
}

/* Groups that the operation leaves out are zero. */
static void read_encoded_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    struct dt_value groups[DT_KERNEL_MAX_OPERANDS];
    uint32_t words[DT_MAX_DESCRIPTOR_WORDS] = {0};
    size_t count = 0;
    dt_wave_operands(wave, op, dt_wave_first_active(wave), groups);
    for (size_t group = 0; group < op->operands.count; group++) {
        if (!dt_launch_reads_source(wave->launch, &groups[group], DT_VALUE_VECTOR)) return;
        for (int64_t n = 0; n < groups[group].number && count < DT_COUNT(words); n++) {
            if (!dt_wave_need(wave, &groups[group].items[n], DT_VALUE_NUMBER)) return;
            words[count++] = (uint32_t)groups[group].items[n].number;
        }
    }
    struct dt_descriptor *descriptor = new_descriptor(wave->launch);
    descriptor->word_count = DT_COUNT(words);
    memcpy(descriptor->words, words, sizeof words);
}

static void describe(struct dt_launch *launch) {
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)launch->any;
    launch->window = &tdm->window;
    launch->dynamic = &tdm->dynamic;
    launch->type = tdm->type;
    launch->address = tdm->global_address;
    launch->threads = tdm->waves * WAVE_LANES;
    launch->wave.lanes = WAVE_LANES;
    launch->wave.lds_address = tdm->lds_address;
}

/* Readers of the tile go by the destination's pitch, whatever the descriptors do. */
static void pad_as_the_pitch_says(struct dt_launch *launch, struct dt_tdm_program *program) {
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)launch->any;
    const struct dt_ints *tile = &tdm->window.tile;
    const dt_wide row_bytes = (dt_wide)tile->at[tile->count - 1] * tdm->type.bits / 8;
    const int64_t pitch_bytes = launch->destination.pitch_bits / 8;
    if (tile->count < 2 || pitch_bytes < row_bytes || tdm->pad_every != row_bytes) return;
    program->pad = pitch_bytes - tdm->pad_every;
    program->pad_every = tdm->pad_every;
}

static size_t finish(struct dt_launch *launch) {
    struct dt_tdm_program *program = launch->program;
    const bool has_words = program->descriptors.count > 0 && program->descriptors.at->word_count;
    if (has_words && dt_launch_attribute(launch, "difftest.lds_bytes") == NULL)
        dt_wave_give_up(&launch->wave, "descriptor words without difftest.lds_bytes");
    program->lds_bytes = dt_launch_lds_bytes(launch);
    pad_as_the_pitch_says(launch, program);
    dt_launch_told(launch, "difftest.pad", &program->pad, 1);
    dt_launch_told(launch, "difftest.pad_every", &program->pad_every, 1);
    if (program->pad <= 0 || program->pad_every <= 0) program->pad = program->pad_every = 0;
    return program->descriptors.count;
}

static const struct dt_load_reader readers[] = {
    {"amdgpu.tensor_load_to_lds", read_described_load},
    {"rocdl.tensor.load.to.lds", read_encoded_load},
    {"rocdl.tensor.load.to.lds.d2", read_encoded_load},
    {NULL},
};

const struct dt_kernel_family dt_tdm_kernels = {readers, describe, finish};
