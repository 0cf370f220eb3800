#include "core/families/tdm.h"

static const struct dt_tdm_device devices[] = {
    {{"gfx1250"},
     .lds_bytes = 327680,
     .max_rank = 5,
     .max_tile = 65535,
     .max_pad = 512,
     .max_pad_every = 1024},
};

static const struct dt_field device_fields[] = {
    {DT_FIELD(struct dt_tdm_device, lds_bytes, INT), .min = 1, .max = 1 << 22},
    {DT_FIELD(struct dt_tdm_device, max_rank, INT), .min = 1, .max = 5},
    {DT_FIELD(struct dt_tdm_device, max_tile, INT), .min = 1, .max = 65535},
    {DT_FIELD(struct dt_tdm_device, max_pad, INT), .max = 512},
    {DT_FIELD(struct dt_tdm_device, max_pad_every, INT), .min = 8, .max = 1024},
};

#define CASE(member, kind) DT_FIELD(struct dt_tdm_case, member, kind)
#define WINDOW(member) DT_KEY(#member, struct dt_tdm_case, window.member, INTS)

static const struct dt_field case_fields[] = {
    {CASE(device, DEVICE)},
    {CASE(type, TYPE), .flags = DT_REQUIRED},
    {WINDOW(shape), .flags = DT_PER_DIMENSION | DT_DERIVED},
    {WINDOW(strides), .flags = DT_PER_DIMENSION | DT_DERIVED, .min = DT_ANY_SIGN},
    {WINDOW(origin), .flags = DT_PER_DIMENSION, .min = DT_ANY_SIGN},
    {WINDOW(tile), .flags = DT_PER_DIMENSION | DT_REQUIRED, .min_count = 1},
    {CASE(pad, INT)},
    {CASE(pad_every, INT), .flags = DT_DERIVED},
    {CASE(waves, INT), .min = 1, .max = 1024, .fallback = 1},
    {CASE(global_address, INT), .flags = DT_HEX},
    {CASE(lds_address, INT)},
    {CASE(dynamic, RECORD), .flags = DT_QUIET, .record = &dt_dynamic_window_record},
    {CASE(checks_dynamic, BOOL), .flags = DT_QUIET},
};

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_tdm_case *tdm = (struct dt_tdm_case *)any;
    if (!dt_window_complete(&tdm->window, error)) return false;
    if (tdm->pad_every == DT_NONE) {
        const struct dt_ints *tile = &tdm->window.tile;
        const dt_wide row_bytes = (dt_wide)tile->at[tile->count - 1] * tdm->type.bits / 8;
        tdm->pad_every = (int64_t)DT_MIN(row_bytes, DT_MAX_NUMBER);
    }
    return true;
}

static bool read_descriptors(const json_t *json, void *holder, struct dt_arena *arena,
                             struct dt_error *error) {
    return dt_descriptors_read(json, &((struct dt_tdm_program *)holder)->descriptors, arena, error);
}

static json_t *write_descriptors(const void *holder) {
    return dt_descriptors_write(&((const struct dt_tdm_program *)holder)->descriptors);
}

static const struct dt_field program_fields[] = {
    {DT_FIELD(struct dt_tdm_program, lds_bytes, INT), .flags = DT_REQUIRED},
    {DT_FIELD(struct dt_tdm_program, pad, INT)},
    {DT_FIELD(struct dt_tdm_program, pad_every, INT)},
    {DT_FIELD(struct dt_tdm_program, descriptors, CUSTOM), .flags = DT_REQUIRED,
     .read = read_descriptors, .write = write_descriptors},
    {DT_FIELD(struct dt_tdm_program, reads, NUMBERS), .flags = DT_QUIET | DT_NULL_ENTRIES,
     .min = DT_ANY_SIGN},
};

const struct dt_family dt_tdm_family = {
    .id = DT_FAMILY_tdm,
    .name = "tdm",
    .summary = "a Tensor Data Mover load into LDS, with hardware padding (AMD gfx1250)",
    .case_record = DT_RECORD(struct dt_tdm_case, case_fields),
    .program_record = DT_RECORD(struct dt_tdm_program, program_fields),
    .device_record = DT_RECORD(struct dt_tdm_device, device_fields),
    .devices = devices,
    .device_count = DT_COUNT(devices),
    .complete = complete,
};
