#include "core/families/dma.h"

#define SHIM_BYTES (INT64_C(1) << 48)

/* Each row: memory bytes, wrap, step, length, descriptors, locks. */
#define AIE_ML_LIMITS                                                           \
    .tiles = {[DT_DMA_MEM] = {524288, 1023, 131072, 131071, 48, 64},            \
              [DT_DMA_CORE] = {65536, 255, 8192, 16383, 16, 16},                \
              [DT_DMA_SHIM] = {SHIM_BYTES, 1023, 1048576, UINT32_MAX, 16, 16}}, \
    .max_pad = {63, 31, 15}

static const struct dt_dma_device devices[] = {
    {{"npu1"}, AIE_ML_LIMITS},
    {{"npu2"}, AIE_ML_LIMITS, .has_pad_value = true},
};

#define LIMIT(member, most) \
    { DT_FIELD(struct dt_dma_tile, member, INT), .min = 1, .max = (most) }

static const struct dt_field mem_fields[] = {
    LIMIT(memory_bytes, 524288), LIMIT(max_wrap, 1023), LIMIT(max_step, 131072),
    LIMIT(max_length, 131071),   LIMIT(bd_count, 48),   LIMIT(lock_count, 64),
};
static const struct dt_field core_fields[] = {
    LIMIT(memory_bytes, 65536), LIMIT(max_wrap, 255), LIMIT(max_step, 8192),
    LIMIT(max_length, 16383),   LIMIT(bd_count, 16),  LIMIT(lock_count, 16),
};
static const struct dt_field shim_fields[] = {
    LIMIT(memory_bytes, SHIM_BYTES), LIMIT(max_wrap, 1023), LIMIT(max_step, 1048576),
    LIMIT(max_length, UINT32_MAX),   LIMIT(bd_count, 16),   LIMIT(lock_count, 16),
};
static const struct dt_record mem_record = DT_RECORD(struct dt_dma_tile, mem_fields);
static const struct dt_record core_record = DT_RECORD(struct dt_dma_tile, core_fields);
static const struct dt_record shim_record = DT_RECORD(struct dt_dma_tile, shim_fields);

#define DEVICE(key, member, kind) DT_KEY(key, struct dt_dma_device, member, kind)

static const struct dt_field device_fields[] = {
    {DEVICE("mem", tiles[DT_DMA_MEM], RECORD), .record = &mem_record},
    {DEVICE("core", tiles[DT_DMA_CORE], RECORD), .record = &core_record},
    {DEVICE("shim", tiles[DT_DMA_SHIM], RECORD), .record = &shim_record},
    {DEVICE("max_pad_d0", max_pad[0], INT), .max = 63},
    {DEVICE("max_pad_d1", max_pad[1], INT), .max = 31},
    {DEVICE("max_pad_d2", max_pad[2], INT), .max = 15},
    {DT_FIELD(struct dt_dma_device, has_pad_value, BOOL)},
};

static const char *const tile_kinds[] = {"mem", "core", "shim", NULL};
static const char *const directions[] = {"mm2s", "s2mm", NULL};

#define CASE(member, kind) DT_FIELD(struct dt_dma_case, member, kind)
#define TUPLE(member, entries) \
    CASE(member, INTS), .flags = DT_NULLABLE, .min_count = (entries), .max_count = (entries)

static const struct dt_field case_fields[] = {
    {CASE(device, DEVICE)},
    {CASE(tile_kind, CHOICE), .choices = tile_kinds},
    {CASE(direction, CHOICE), .choices = directions},
    {CASE(type, TYPE), .flags = DT_REQUIRED},
    {CASE(address, INT)},
    {CASE(elements, INT)},
    {CASE(offset, INT)},
    {CASE(len, INT), .flags = DT_DERIVED},
    {CASE(dims, PAIRS), .flags = DT_PER_DIMENSION, .min = DT_ANY_SIGN},
    {CASE(pads, PAIRS), .flags = DT_PER_DIMENSION},
    {CASE(next_bd, INT), .flags = DT_NULLABLE},
    {TUPLE(locks, 4), .min = DT_ANY_SIGN},
    {TUPLE(packet, 2)},
    {TUPLE(iteration, 3)},
    {CASE(pad_value, INT), .flags = DT_QUIET, .max = UINT32_MAX},
    {CASE(out_of_order_id, INT), .flags = DT_QUIET, .max = 63},
    {CASE(tlast_suppress, BOOL), .flags = DT_QUIET},
};

static int64_t default_len(const struct dt_dma_case *dma) {
    if (dma->dims.count == 0) return DT_MAX(dma->elements - dma->offset, 0);
    dt_wide product = 1;
    for (size_t i = 0; i < dma->dims.count; i++) {
        dt_wide padded = DT_MAX(dma->dims.at[i][DT_DMA_SIZE], 0);
        if (i < dma->pads.count)
            padded += (dt_wide)dma->pads.at[i][DT_DMA_BEFORE] + dma->pads.at[i][DT_DMA_AFTER];
        product = DT_MIN(product * padded, DT_MAX_NUMBER);
    }
    return (int64_t)product;
}

static bool is_off_or_whole(const struct dt_ints *tuple, size_t entries) {
    return tuple->count == 0 || tuple->count == entries;
}

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_dma_case *dma = (struct dt_dma_case *)any;
    if (dma->type.bits % 8 != 0)
        return DT_FAIL(error, "type: dma moves elements of whole bytes, not %s",
                       dt_type_name(dma->type).text);
    if (!is_off_or_whole(&dma->locks, 4) || !is_off_or_whole(&dma->packet, 2) ||
        !is_off_or_whole(&dma->iteration, 3))
        return DT_FAIL(error, "locks has 4 entries, packet 2 and iteration 3");
    if (dma->len == DT_NONE) dma->len = default_len(dma);
    return true;
}

static bool read_descriptors(const json_t *json, void *holder, struct dt_arena *arena,
                             struct dt_error *error) {
    return dt_descriptors_read(json, &((struct dt_dma_program *)holder)->descriptors, arena, error);
}

static json_t *write_descriptors(const void *holder) {
    return dt_descriptors_write(&((const struct dt_dma_program *)holder)->descriptors);
}

#define PROGRAM(member, kind) DT_FIELD(struct dt_dma_program, member, kind)

static const struct dt_field program_fields[] = {
    {PROGRAM(descriptors, CUSTOM), .flags = DT_REQUIRED, .read = read_descriptors,
     .write = write_descriptors},
    {PROGRAM(ids, NUMBERS), .flags = DT_QUIET, .min = DT_ANY_SIGN},
    {PROGRAM(first, INT), .flags = DT_QUIET | DT_NULLABLE, .min = DT_ANY_SIGN},
    {PROGRAM(repeat, INT), .flags = DT_QUIET, .min = 1, .max = DT_MAX_ELEMENTS, .fallback = 1},
    {PROGRAM(patch, INT), .flags = DT_QUIET, .min = DT_ANY_SIGN},
    {PROGRAM(pad_value, INT), .flags = DT_QUIET, .max = UINT32_MAX},
};

const struct dt_family dt_dma_family = {
    .id = DT_FAMILY_dma,
    .name = "dma",
    .summary = "a buffer descriptor with n-d addressing and zero padding (AMD AI Engine)",
    .case_record = DT_RECORD(struct dt_dma_case, case_fields),
    .program_record = DT_RECORD(struct dt_dma_program, program_fields),
    .device_record = DT_RECORD(struct dt_dma_device, device_fields),
    .devices = devices,
    .device_count = DT_COUNT(devices),
    .complete = complete,
};
