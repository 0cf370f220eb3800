#include "core/families/splat.h"

#include "core/json.h"

#include <string.h>

// clang-format off
#define F16(lanes) {DT_FLOAT(16), (lanes)}
#define F32(lanes) {DT_FLOAT(32), (lanes)}
#define I32(lanes) {DT_INT(32), (lanes)}
#define LOAD_UNIT .splat = true, .zero_pad = true, .word_size = 1

static const struct dt_splat_device devices[] = {
    {{"spyre"}, LOAD_UNIT, .accesses = {3, {{128, 2}, {16, 2}, {2, 2}}},
     .lanes = {3, {F16(64), F32(32), I32(32)}}, .sub_simd_lanes = {3, {F16(8), F32(4), I32(4)}}},
    {{"sample"}, LOAD_UNIT, .accesses = {2, {{64, 64}, {2, 2}}},
     .lanes = {1, {F16(64)}}},
    {{"sample-groups"}, LOAD_UNIT, .accesses = {3, {{64, 64}, {8, 8}, {2, 2}}},
     .lanes = {2, {F16(64), F32(32)}}, .sub_simd_lanes = {2, {F16(8), F32(4)}}},
    {{"fp32-splat"}, LOAD_UNIT, .accesses = {3, {{128, 2}, {16, 2}, {2, 2}}},
     .lanes = {3, {F16(64), F32(32), I32(32)}}, .sub_simd_lanes = {1, {F32(4)}}},
    {{"intrinsics"}, LOAD_UNIT, .accesses = {2, {{1, 1}, {128, 128}}},
     .lanes = {2, {F16(8), F32(4)}}},
};
// clang-format on

int64_t dt_lane_map_find(const struct dt_lane_map *map, struct dt_type type) {
    for (size_t i = 0; i < map->count; i++)
        if (dt_type_equal(map->at[i].type, type)) return map->at[i].lanes;
    return DT_NONE;
}

static bool read_map(const json_t *json, struct dt_lane_map *map, struct dt_error *error) {
    if (!json_is_object(json)) return DT_FAIL(error, "must be a map from element type to a count");
    if (json_object_size(json) > DT_SPLAT_MAX_TYPES)
        return DT_FAIL(error, "lists more than %d types", DT_SPLAT_MAX_TYPES);
    memset(map, 0, sizeof *map);
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach((json_t *)json, name, count) {
        struct dt_lane_entry *entry = &map->at[map->count];
        json_t *key = json_string(name);
        const bool is_type = dt_json_type(key, &entry->type, error);
        json_decref(key);
        if (!is_type) return false;
        if (dt_lane_map_find(map, entry->type) != DT_NONE)
            return DT_FAIL(error, "lists %s twice", name);
        if (!dt_json_int(count, DT_ANY_SIGN, DT_MAX_NUMBER, &entry->lanes, error))
            return DT_FAIL_IN(error, "%s", name);
        map->count++;
    }
    return true;
}

static json_t *write_map(const struct dt_lane_map *map) {
    json_t *json = json_object();
    for (size_t i = 0; i < map->count; i++)
        json_object_set_new(json, dt_type_name(map->at[i].type).text,
                            dt_json_number(map->at[i].lanes));
    return json;
}

static bool read_lanes(const json_t *json, void *holder, struct dt_arena *arena,
                       struct dt_error *error) {
    (void)arena;
    return read_map(json, &((struct dt_splat_device *)holder)->lanes, error);
}

static bool read_groups(const json_t *json, void *holder, struct dt_arena *arena,
                        struct dt_error *error) {
    (void)arena;
    return read_map(json, &((struct dt_splat_device *)holder)->sub_simd_lanes, error);
}

static json_t *write_lanes(const void *holder) {
    return write_map(&((const struct dt_splat_device *)holder)->lanes);
}

static json_t *write_groups(const void *holder) {
    return write_map(&((const struct dt_splat_device *)holder)->sub_simd_lanes);
}

enum { MAX_WORDS = 1 << 20 };

#define DEVICE(member, kind) DT_FIELD(struct dt_splat_device, member, kind)

/* A device and a requirement differ only in what a missing word size means. */
// clang-format off
#define FEATURES(...) { \
    {DEVICE(lanes, CUSTOM), .read = read_lanes, .write = write_lanes}, \
    {DEVICE(sub_simd_lanes, CUSTOM), .read = read_groups, .write = write_groups}, \
    {DEVICE(splat, BOOL)}, \
    {DEVICE(zero_pad, BOOL)}, \
    {DEVICE(word_size, INT), .min = 1, .max = MAX_WORDS, __VA_ARGS__}, \
    {DEVICE(accesses, PAIRS), .min = 1, .max = MAX_WORDS}, \
}
// clang-format on

static const struct dt_field device_fields[] = FEATURES(.fallback = 1);
static const struct dt_field required_fields[] = FEATURES(.flags = DT_NULLABLE | DT_QUIET);
static const struct dt_record required_record = DT_RECORD(struct dt_splat_device, required_fields);

#define DIVISOR(member) \
    DT_FIELD(struct dt_splat_dynamic, member, INT), .flags = DT_NULLABLE | DT_QUIET, .min = 1

static const struct dt_field dynamic_fields[] = {
    {DIVISOR(view)},
    {DIVISOR(start)},
    {DIVISOR(count)},
    {DIVISOR(stride)},
};
static const struct dt_record dynamic_record = DT_RECORD(struct dt_splat_dynamic, dynamic_fields);

/* A feature that an object leaves out is absent, unless the object has a base. */
static const struct dt_splat_device bare_device = {.word_size = 1};

static const char *const modes[] = {"splat", "zero_pad_back", "zero_pad_front", NULL};
static const char *const reads[] = {"tensor", "memref", NULL};

#define CASE(member, kind) DT_FIELD(struct dt_splat_case, member, kind)

/* These keep every memory index below DT_MAX_NUMBER. */
#define MAX_INDEX (INT64_C(1) << 40)
#define MAX_STRIDE (INT64_C(1) << 20)

static const struct dt_field case_fields[] = {
    {CASE(device, DEVICE)},
    {CASE(type, TYPE), .flags = DT_REQUIRED},
    {CASE(mode, CHOICE), .choices = modes},
    {CASE(view, INT), .flags = DT_DERIVED, .max = MAX_INDEX},
    {CASE(start, INT), .min = -MAX_INDEX, .max = MAX_INDEX},
    {CASE(count, INT), .min = 1, .max = MAX_INDEX, .fallback = 1},
    {CASE(stride, INT), .min = 1, .max = MAX_STRIDE, .fallback = 1},
    {CASE(lanes, INT), .flags = DT_DERIVED, .min = 1, .max = DT_SPLAT_MAX_LANES},
    {CASE(read, CHOICE), .choices = reads},
    {CASE(requires, RECORD), .flags = DT_QUIET | DT_NULLABLE, .record = &required_record},
    {CASE(dynamic, RECORD), .flags = DT_QUIET, .record = &dynamic_record},
    {CASE(checks_dynamic, BOOL), .flags = DT_QUIET},
};

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_splat_case *splat = (struct dt_splat_case *)any;
    if (splat->view == DT_NONE)
        splat->view = DT_MIN(DT_MAX(splat->start, 0) + splat->count, MAX_INDEX);
    if (splat->lanes == DT_NONE) {
        splat->lanes = dt_lane_map_find(&splat->device.lanes, splat->type);
        if (splat->lanes < 1 || splat->lanes > DT_SPLAT_MAX_LANES)
            return DT_FAIL(error, "lanes: is needed, as the device gives no default for %s",
                           dt_type_name(splat->type).text);
    }
    return true;
}

static const char *const opcodes[] = {"load", "shuffle", "pad", "send", "receive", "spread", NULL};

#define OPERATION(member, kind) DT_FIELD(struct dt_splat_operation, member, kind)

static const struct dt_field operation_fields[] = {
    {OPERATION(op, CHOICE), .flags = DT_REQUIRED, .choices = opcodes},
    {OPERATION(start, INT), .flags = DT_QUIET, .min = DT_ANY_SIGN},
    {OPERATION(stride, INT), .flags = DT_QUIET, .min = 1, .max = MAX_STRIDE, .fallback = 1},
    {OPERATION(lanes, INT), .flags = DT_QUIET},
    {OPERATION(access, INTS), .flags = DT_QUIET | DT_NULLABLE, .min = 1, .max = MAX_WORDS,
     .min_count = 2, .max_count = 2},
    {OPERATION(indices, NUMBERS), .flags = DT_QUIET, .min = DT_ANY_SIGN},
    {OPERATION(repeat, INT), .flags = DT_QUIET, .fallback = 1},
};
static const struct dt_record operation_record =
    DT_RECORD(struct dt_splat_operation, operation_fields);

static const struct dt_field program_fields[] = {
    {DT_FIELD(struct dt_splat_program, operations, RECORDS), .flags = DT_REQUIRED,
     .record = &operation_record},
};

const struct dt_family dt_splat_family = {
    .id = DT_FAMILY_splat,
    .name = "splat",
    .summary = "a few elements to a full vector, through a load unit and a FIFO (IBM Spyre)",
    .case_record = DT_RECORD(struct dt_splat_case, case_fields),
    .program_record = DT_RECORD(struct dt_splat_program, program_fields),
    .device_record = DT_RECORD(struct dt_splat_device, device_fields),
    .devices = devices,
    .bare_device = &bare_device,
    .device_count = DT_COUNT(devices),
    .complete = complete,
};
