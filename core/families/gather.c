#include "core/families/gather.h"

static const struct dt_gather_device devices[] = {
    {{"gfx950"}, .lanes = 64, .lane_bytes = {5, {1, 2, 4, 12, 16}}, .lds_bytes = 163840},
    {{"gfx942"}, .lanes = 64, .lane_bytes = {3, {1, 2, 4}}, .lds_bytes = 65536},
};

static const struct dt_field device_fields[] = {
    {DT_FIELD(struct dt_gather_device, lanes, INT), .min = 1, .max = 128},
    {DT_FIELD(struct dt_gather_device, lane_bytes, INTS), .min = 1, .max = 16, .min_count = 1},
    {DT_FIELD(struct dt_gather_device, lds_bytes, INT), .min = 1, .max = 1 << 19},
};

#define CASE(member, kind) DT_FIELD(struct dt_gather_case, member, kind)
#define WINDOW(member) DT_KEY(#member, struct dt_gather_case, window.member, INTS)

static const struct dt_field case_fields[] = {
    {CASE(device, DEVICE)},
    {CASE(type, TYPE), .flags = DT_REQUIRED},
    {WINDOW(shape), .flags = DT_PER_DIMENSION | DT_DERIVED},
    {WINDOW(strides), .flags = DT_PER_DIMENSION | DT_DERIVED},
    {WINDOW(origin), .flags = DT_PER_DIMENSION},
    {WINDOW(tile), .flags = DT_PER_DIMENSION | DT_REQUIRED, .min = 1, .min_count = 1},
    {CASE(threads, INT), .flags = DT_DERIVED, .min = 1, .max = 1024},
    {CASE(pad, INT)},
    {CASE(swizzle, BOOL)},
    {CASE(read_elements, INT), .flags = DT_QUIET},
    {CASE(wave_tile, INT), .flags = DT_QUIET},
    {CASE(dynamic, RECORD), .flags = DT_QUIET, .record = &dt_dynamic_window_record},
    {CASE(checks_dynamic, BOOL), .flags = DT_QUIET},
};

static bool check_lane_bytes(const struct dt_ints *sizes, struct dt_error *error) {
    for (size_t i = 0; i < sizes->count; i++) {
        const int64_t size = sizes->at[i];
        if (size != 1 && size != 2 && size != 4 && size != 12 && size != 16)
            return DT_FAIL(error, "device: lane_bytes: %" PRId64 " is not 1, 2, 4, 12 or 16", size);
    }
    return true;
}

static bool is_addressable(const struct dt_window *window, struct dt_type type) {
    dt_wide span_elements = 1;
    for (size_t k = 0; k < window->shape.count; k++) {
        span_elements += (dt_wide)DT_MAX(window->shape.at[k] - 1, 0) * window->strides.at[k];
        if (span_elements > DT_MAX_NUMBER) return false;
    }
    return span_elements * type.bits / 8 <= DT_MAX_NUMBER;
}

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_gather_case *gather = (struct dt_gather_case *)any;
    const int64_t lanes = gather->device.lanes;
    if (!check_lane_bytes(&gather->device.lane_bytes, error)) return false;
    if (!dt_window_complete(&gather->window, error)) return false;
    if (!is_addressable(&gather->window, gather->type))
        return DT_FAIL(error, "shape: the tensor spans more than 2^62 elements or bytes");
    if (gather->threads == DT_NONE) gather->threads = lanes;
    if (gather->threads % lanes != 0)
        return DT_FAIL(error, "threads: %" PRId64 " is not whole waves of %" PRId64 " lanes",
                       gather->threads, lanes);
    return true;
}

static const struct dt_field swizzle_fields[] = {
    {DT_FIELD(struct dt_gather_swizzle, unit, INT), .flags = DT_REQUIRED, .min = 1},
    {DT_FIELD(struct dt_gather_swizzle, phases, INT), .flags = DT_REQUIRED, .min = 1},
    {DT_FIELD(struct dt_gather_swizzle, rows_per_phase, INT), .flags = DT_QUIET, .min = 1},
    {DT_FIELD(struct dt_gather_swizzle, restarts, BOOL), .flags = DT_QUIET},
};
static const struct dt_record swizzle_record = DT_RECORD(struct dt_gather_swizzle, swizzle_fields);

static const struct dt_field load_fields[] = {
    {DT_FIELD(struct dt_gather_load, lds_address, INT), .flags = DT_REQUIRED, .min = DT_ANY_SIGN},
    {DT_FIELD(struct dt_gather_load, sources, NUMBERS), .flags = DT_REQUIRED | DT_NULL_ENTRIES,
     .min = DT_ANY_SIGN},
};
static const struct dt_record load_record = DT_RECORD(struct dt_gather_load, load_fields);

#define PROGRAM(member, kind) DT_FIELD(struct dt_gather_program, member, kind)

static const struct dt_field program_fields[] = {
    {PROGRAM(lds_bytes, INT), .flags = DT_REQUIRED},
    {PROGRAM(pitch, INT), .flags = DT_REQUIRED},
    {PROGRAM(lane_bytes, INT), .flags = DT_REQUIRED},
    {PROGRAM(swizzle, RECORD), .flags = DT_NULLABLE, .record = &swizzle_record},
    {PROGRAM(loads, RECORDS), .flags = DT_REQUIRED, .record = &load_record},
    {PROGRAM(reads, NUMBERS), .flags = DT_QUIET | DT_NULL_ENTRIES, .min = DT_ANY_SIGN},
};

const struct dt_family dt_gather_family = {
    .id = DT_FAMILY_gather,
    .name = "gather",
    .summary = "a copy from global memory straight into LDS (AMD gfx942 and gfx950)",
    .case_record = DT_RECORD(struct dt_gather_case, case_fields),
    .program_record = DT_RECORD(struct dt_gather_program, program_fields),
    .device_record = DT_RECORD(struct dt_gather_device, device_fields),
    .devices = devices,
    .device_count = DT_COUNT(devices),
    .complete = complete,
};
