/* Tensor Data Mover loads: amdgpu's by their documented meaning, rocdl's word for word. */
#include "core/families/tdm.h"
#include "oracle/loads/reading.h"
#include "oracle/machine/tdm_fields.h"
#include "oracle/reference/tdm.h"

enum { WAVE_LANES = 32, DWORD_BYTES = 4 };

/* Of make_dma_descriptor. The three lists come right after the base. */
enum segment { PAD_AMOUNT = 6, PAD_INTERVAL, BARRIER, SEGMENT_COUNT = 13 };

/* The numbers of a base, which those of a descriptor start with. Lists are innermost first. */
enum number {
    SOURCE,
    LDS,
    ELEMENT_BITS,
    BASE_COUNT,
    RANK = BASE_COUNT,
    IS_PADDED,
    PAD_DWORDS,
    INTERVAL_DWORDS,
    SIZES,
    STRIDES = SIZES + DT_TDM_DIMENSIONS,
    TILE = STRIDES + DT_TDM_DIMENSIONS,
    DESCRIPTOR_COUNT = TILE + DT_TDM_DIMENSIONS,
};

static void make_base_in_lane(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_copy_ends ends = dt_copy_ends_of(thread, op);
    const int64_t numbers[] = {ends.source, ends.lds, op->operands.at[0]->type->element.bits};
    dt_give_numbers(thread, numbers, BASE_COUNT);
}

/* A workgroup mask and an early timeout do not change what this workgroup receives. */
static void make_descriptor_in_lane(struct dt_thread *thread, const struct dt_ir_op *op) {
    static const char *const lists[] = {"global_static_sizes", "global_static_strides",
                                        "shared_static_sizes"};
    int64_t numbers[DESCRIPTOR_COUNT] = {0};
    dt_take_numbers(thread, 0, numbers, BASE_COUNT);
    for (size_t i = 0, next = 1; i < DT_COUNT(lists); i++) {
        const struct dt_ints list = dt_mixed_ints(thread, op, lists[i], &next);
        if (list.count > DT_TDM_DIMENSIONS || (i > 0 && numbers[RANK] != (int64_t)list.count))
            dt_give_up(dt_reading_of(thread), op->name);
        numbers[RANK] = (int64_t)list.count;
        for (size_t k = 0; k < list.count; k++)
            numbers[SIZES + i * DT_TDM_DIMENSIONS + k] = list.at[list.count - 1 - k];
    }
    for (size_t i = BARRIER; i < SEGMENT_COUNT; i++)
        if (dt_ir_op_segment(op, i).count != 0)
            dt_give_up(dt_reading_of(thread), "a descriptor that iterates or signals");
    const struct dt_ir_segment amount = dt_ir_op_segment(op, PAD_AMOUNT);
    numbers[IS_PADDED] = amount.count == 1 && dt_ir_op_segment(op, PAD_INTERVAL).count == 1;
    for (size_t i = 0; numbers[IS_PADDED] && i < 2; i++)
        numbers[PAD_DWORDS + i] = (int32_t)dt_known_operand(thread, op, amount.first + i);
    dt_give_numbers(thread, numbers, DESCRIPTOR_COUNT);
}

static void make_base(struct dt_wave *wave) {
    dt_in_lanes(wave, make_base_in_lane);
}

static void make_descriptor(struct dt_wave *wave) {
    dt_in_lanes(wave, make_descriptor_in_lane);
}

static struct dt_descriptor *new_descriptor(struct dt_reading *reading) {
    /* The address is an argument, so the compiler never saw it. */
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)reading->any;
    if (!tdm->checks_dynamic && dt_tdm_base_is_too_high(tdm))
        dt_give_up(reading, DT_DYNAMIC_OUTSIDE_LIMITS);
    struct dt_descriptors *list = &((struct dt_tdm_program *)reading->program)->descriptors;
    if (list->count == DT_MAX_DESCRIPTORS) dt_give_up(reading, "too many loads");
    struct dt_descriptor *descriptor = DT_APPEND(reading->arena, list->at, list->count);
    *descriptor = (struct dt_descriptor){0};
    return descriptor;
}

/* For a number that is no power of two, -1: no field holds that, so the machine objects. */
static int64_t exact_log2(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0 ? __builtin_ctzll((uint64_t)number) : -1;
}

static void name_field(struct dt_reading *reading, struct dt_descriptor *descriptor, size_t field,
                       int64_t value) {
    const char *name = dt_tdm_read_field(&(struct dt_tdm_fields){0}, field).name;
    *DT_APPEND(reading->arena, descriptor->named.at, descriptor->named.count) =
        (struct dt_named_value){name, dt_program_number(value)};
}

/* A descriptor lives in scalar registers, which take the first active lane's values. */
static void load_described(struct dt_wave *wave) {
    struct dt_reading *reading = dt_reading_of(wave->thread);
    int64_t numbers[DESCRIPTOR_COUNT];
    dt_take_numbers(wave->thread, 0, numbers, DESCRIPTOR_COUNT);
    const size_t rank = DT_MIN((size_t)numbers[RANK], (size_t)DT_TDM_DIMENSIONS);
    struct dt_descriptor *descriptor = new_descriptor(reading);
    name_field(reading, descriptor, DT_TDM_GLOBAL_ADDR, numbers[SOURCE]);
    name_field(reading, descriptor, DT_TDM_LDS_ADDR, numbers[LDS]);
    name_field(reading, descriptor, DT_TDM_DATA_SIZE, exact_log2(numbers[ELEMENT_BITS]) - 3);
    for (size_t k = 0; k < rank; k++)
        name_field(reading, descriptor, DT_TDM_TENSOR_DIM + k, numbers[SIZES + k]);
    for (size_t k = 0; k < rank; k++)
        name_field(reading, descriptor, DT_TDM_TILE_DIM + k, numbers[TILE + k]);
    for (size_t k = 1; k < rank; k++)
        name_field(reading, descriptor, DT_TDM_TENSOR_STRIDE + k - 1, numbers[STRIDES + k]);
    if (!numbers[IS_PADDED]) return;
    const int64_t pad_dwords = (int32_t)numbers[PAD_DWORDS];
    const int64_t interval_dwords = (int32_t)numbers[INTERVAL_DWORDS];
    name_field(reading, descriptor, DT_TDM_PAD_ENABLE, 1);
    name_field(reading, descriptor, DT_TDM_PAD_INTERVAL, exact_log2(interval_dwords) - 1);
    name_field(reading, descriptor, DT_TDM_PAD_AMOUNT, pad_dwords - 1);
    struct dt_tdm_program *program = reading->program;
    program->pad = pad_dwords * DWORD_BYTES;
    program->pad_every = interval_dwords * DWORD_BYTES;
}

/* Groups that the operation leaves out are zero. An intrinsic has the cache policy after them. */
static void load_encoded(struct dt_wave *wave) {
    struct dt_reading *reading = dt_reading_of(wave->thread);
    if (reading->destination == 0 && !dt_told_text(reading, "difftest.lds_bytes"))
        dt_give_up(reading, "descriptor words without difftest.lds_bytes");
    struct dt_descriptor *descriptor = new_descriptor(reading);
    descriptor->word_count = DT_MAX_DESCRIPTOR_WORDS;
    for (size_t group = 0, place = 0; group < wave->op->operands.count; group++) {
        const struct dt_value *words = dt_operand(wave->thread, wave->op, group);
        for (size_t i = 0; words->type->container == DT_IR_VECTOR && i < words->count; i++)
            if (place < DT_MAX_DESCRIPTOR_WORDS)
                descriptor->words[place++] = (uint32_t)dt_known(wave->thread, words, i);
            else if (words->at[i].mark == DT_EXACT && words->at[i].bits != 0)
                dt_wave_not_modelled(wave, "a fifth group that is not 0");
    }
}

static void describe(struct dt_reading *reading) {
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)reading->any;
    reading->window = &tdm->window;
    reading->dynamic = &tdm->dynamic;
    reading->type = tdm->type;
    reading->address = tdm->global_address;
    reading->lds_address = tdm->lds_address;
    reading->lanes = WAVE_LANES;
    reading->block_size[0] = tdm->waves * WAVE_LANES;
}

/* Readers of the tile go by the destination's pitch, whatever the descriptors do. */
static void finish(struct dt_reading *reading) {
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)reading->any;
    struct dt_tdm_program *program = reading->program;
    const struct dt_ints *tile = &tdm->window.tile;
    const dt_wide row_bytes = (dt_wide)tile->at[tile->count - 1] * tdm->type.bits / 8;
    const int64_t pitch_bytes = reading->pitch_bits / 8;
    if (tile->count >= 2 && pitch_bytes >= row_bytes && tdm->pad_every == row_bytes) {
        program->pad = dt_program_number(pitch_bytes - tdm->pad_every);
        program->pad_every = tdm->pad_every;
    }
    program->lds_bytes = reading->lds_bytes;
    dt_told(reading, "difftest.pad", &program->pad, 1);
    dt_told(reading, "difftest.pad_every", &program->pad_every, 1);
    if (program->pad <= 0 || program->pad_every <= 0) program->pad = program->pad_every = 0;
}

static const struct dt_wave_op loads[] = {
    {"amdgpu.tensor_load_to_lds", load_described},
    {"rocdl.tensor.load.to.lds", load_encoded},
    {"rocdl.tensor.load.to.lds.d2", load_encoded},
    {NULL},
};

static const struct dt_wave_op descriptors[] = {
    {"amdgpu.make_dma_base", make_base},
    {"amdgpu.make_dma_descriptor", make_descriptor},
    {NULL},
};

const struct dt_load_family dt_tdm_loads = {loads, descriptors, describe, finish};
