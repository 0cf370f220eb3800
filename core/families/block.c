#include "core/families/block.h"

#include "core/json.h"

#define MAX_EXTENT                                                                \
    (1 << 24) /* the hardware keeps 24 bits of a width, height or pitch, less one \
               */
#define XE_LIMITS \
    .min_width = 64, .max_width = MAX_EXTENT, .max_height = MAX_EXTENT, .max_pitch = MAX_EXTENT

static const struct dt_block_device devices[] = {
    {{"portable"}, .base_alignment = 64, .pitch_multiple = 16, XE_LIMITS},
    {{"pvc"}, .base_alignment = 64, .pitch_multiple = 16, XE_LIMITS, .tiles = DT_BLOCK_WIDE_TILES},
    {{"bmg"}, .base_alignment = 64, .pitch_multiple = 16, XE_LIMITS, .tiles = DT_BLOCK_WIDE_TILES},
    {{"cri"}, .base_alignment = 4, .pitch_multiple = 16, XE_LIMITS, .tiles = DT_BLOCK_WIDE_TILES},
};

static const char *const tile_sets[] = {"opencl", "wide", NULL};
static const char *const layouts[] = {"plain", "transpose", "transform", NULL};
static const char *const paddings[] = {"zero", "nan", NULL};

#define DEVICE(member, kind) DT_FIELD(struct dt_block_device, member, kind)

static const struct dt_field device_fields[] = {
    {DEVICE(base_alignment, INT), .min = 4, .max = 4096},
    {DEVICE(pitch_multiple, INT), .min = 4, .max = 4096},
    {DEVICE(min_width, INT), .min = 4, .max = MAX_EXTENT},
    {DEVICE(max_width, INT), .min = 4, .max = MAX_EXTENT},
    {DEVICE(max_height, INT), .min = 1, .max = MAX_EXTENT},
    {DEVICE(max_pitch, INT), .min = 4, .max = MAX_EXTENT},
    {DEVICE(tiles, CHOICE), .choices = tile_sets},
};

/* A list of numbers whose last two may be expressions. */
static bool read_entries(const json_t *json, int64_t min, struct dt_ints *entries,
                         struct dt_fold_expression *expressions, struct dt_arena *arena,
                         struct dt_error *error) {
    const size_t count = json_array_size(json);
    if (count < 2 || count > DT_MAX_RANK)
        return DT_FAIL(error, "expected a list of 2 to %d entries", DT_MAX_RANK);
    entries->count = count;
    for (size_t i = 0; i < count; i++) {
        const json_t *entry = json_array_get(json, i);
        entries->at[i] = DT_NONE;
        if (!json_is_object(entry)) {
            if (!dt_json_int(entry, min, DT_MAX_NUMBER, &entries->at[i], error)) return false;
        } else if (i + 2 < count) {
            return DT_FAIL(error, "only the last two entries may be expressions");
        } else if (!dt_fold_expression_read(entry, &expressions[i + 2 - count], arena, error)) {
            return false;
        }
    }
    return true;
}

static json_t *write_entry(int64_t number, const struct dt_fold_expression *expression) {
    return number == DT_NONE ? dt_fold_expression_write(expression) : dt_json_number(number);
}

static json_t *write_entries(const struct dt_ints *entries,
                             const struct dt_fold_expression *expressions) {
    json_t *list = json_array();
    for (size_t i = 0; i < entries->count; i++) {
        const size_t axis = i + 1 == entries->count ? DT_BLOCK_COLUMNS : DT_BLOCK_ROWS;
        json_array_append_new(list, write_entry(entries->at[i], &expressions[axis]));
    }
    return list;
}

static bool read_shape(const json_t *json, void *holder, struct dt_arena *arena,
                       struct dt_error *error) {
    struct dt_block_case *block = holder;
    return read_entries(json, 0, &block->window.shape, block->shape_expressions, arena, error);
}

static json_t *write_shape(const void *holder) {
    const struct dt_block_case *block = holder;
    return write_entries(&block->window.shape, block->shape_expressions);
}

static bool read_strides(const json_t *json, void *holder, struct dt_arena *arena,
                         struct dt_error *error) {
    struct dt_block_case *block = holder;
    return read_entries(json, DT_ANY_SIGN, &block->window.strides, block->stride_expressions, arena,
                        error);
}

static json_t *write_strides(const void *holder) {
    const struct dt_block_case *block = holder;
    return write_entries(&block->window.strides, block->stride_expressions);
}

#define CASE(member, kind) DT_FIELD(struct dt_block_case, member, kind)
#define WINDOW(member) DT_KEY(#member, struct dt_block_case, window.member, INTS)

static const struct dt_field case_fields[] = {
    {CASE(device, DEVICE)},
    {CASE(type, TYPE), .flags = DT_REQUIRED},
    {WINDOW(shape), .flags = DT_PER_DIMENSION | DT_DERIVED | DT_NULL_ENTRIES, .read = read_shape,
     .write = write_shape},
    {WINDOW(strides), .flags = DT_PER_DIMENSION | DT_DERIVED | DT_NULL_ENTRIES, .min = DT_ANY_SIGN,
     .read = read_strides, .write = write_strides},
    {CASE(address, INT)},
    {CASE(offset, INT)},
    {WINDOW(origin), .flags = DT_PER_DIMENSION, .min = DT_ANY_SIGN},
    {WINDOW(tile), .flags = DT_REQUIRED, .min = 1, .min_count = 2, .max_count = 2},
    {CASE(blocks, INT), .min = 1, .fallback = 1},
    {CASE(layout, CHOICE), .choices = layouts},
    {CASE(padding, CHOICE), .flags = DT_QUIET, .choices = paddings},
    {CASE(dynamic, RECORD), .flags = DT_QUIET, .record = &dt_dynamic_window_record},
    {CASE(checks_dynamic, BOOL), .flags = DT_QUIET},
};

/* Drops an expression whose entry has become a number. */
static bool match_expressions(const struct dt_ints *entries, const struct dt_ints *divisors,
                              struct dt_fold_expression *expressions, struct dt_error *error) {
    for (size_t i = 0; i + 2 < entries->count; i++)
        if (entries->at[i] == DT_NONE) return DT_FAIL(error, "a batch entry must be a number");
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t entry = entries->count - 2 + axis;
        if (entries->at[entry] != DT_NONE)
            expressions[axis].count = 0;
        else if (expressions[axis].count == 0 || dt_is_dynamic(divisors, entry))
            return DT_FAIL(error, "an entry is a number, which may be dynamic, or an expression");
    }
    return true;
}

static bool complete_strides(struct dt_window *window, struct dt_error *error) {
    dt_wide stride = 1;
    window->strides.count = window->shape.count;
    for (size_t i = window->shape.count; i-- > 0;) {
        if (stride < 0 || stride > DT_MAX_NUMBER)
            return DT_FAIL(error, "strides: needed where the shape is huge or has an expression");
        window->strides.at[i] = (int64_t)stride;
        stride = window->shape.at[i] == DT_NONE ? -1 : stride * window->shape.at[i];
    }
    return true;
}

static bool complete_window(struct dt_window *window, struct dt_error *error) {
    if (window->tile.count != 2) return DT_FAIL(error, "tile: expected rows and columns");
    if (window->shape.count == 0) window->shape = window->tile;
    const size_t rank = window->shape.count;
    if (window->strides.count == 0 && !complete_strides(window, error)) return false;
    if (window->origin.count == 0) window->origin = (struct dt_ints){.count = rank};
    if (rank < 2 || window->strides.count != rank || window->origin.count != rank)
        return DT_FAIL(error, "shape, strides and origin must have one length, of 2 or more");
    return true;
}

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_block_case *block = (struct dt_block_case *)any;
    struct dt_window *window = &block->window;
    if (!complete_window(window, error)) return false;
    if ((dt_wide)dt_ints_product(&window->tile) * block->blocks > DT_MAX_ELEMENTS)
        return DT_FAIL(error, "tile: the limit is %" PRId64 " elements", DT_MAX_ELEMENTS);
    if (block->padding == DT_BLOCK_NAN && !dt_type_is_float(block->type))
        return DT_FAIL(error, "padding: %s has no NaN", dt_type_name(block->type).text);
    if (block->dynamic.tile.count != 0) return DT_FAIL(error, "dynamic: a tile is always static");
    if (!match_expressions(&window->shape, &block->dynamic.shape, block->shape_expressions, error))
        return DT_FAIL_IN(error, "shape");
    if (!match_expressions(&window->strides, &block->dynamic.strides, block->stride_expressions,
                           error))
        return DT_FAIL_IN(error, "strides");
    return true;
}

static bool read_operand(const json_t *json, int64_t *number,
                         const struct dt_fold_expression **expression, struct dt_arena *arena,
                         struct dt_error *error) {
    if (!json_is_object(json)) return dt_json_int(json, DT_ANY_SIGN, DT_MAX_NUMBER, number, error);
    struct dt_fold_expression *read = DT_NEW(arena, struct dt_fold_expression, 1);
    *number = DT_NONE;
    *expression = read;
    return dt_fold_expression_read(json, read, arena, error);
}

#define OPERAND_JSON(member)                                                                \
    static bool read_##member(const json_t *json, void *holder, struct dt_arena *arena,     \
                              struct dt_error *error) {                                     \
        struct dt_block_load *load = holder;                                                \
        return read_operand(json, &load->member, &load->member##_expression, arena, error); \
    }                                                                                       \
    static json_t *write_##member(const void *holder) {                                     \
        const struct dt_block_load *load = holder;                                          \
        return write_entry(load->member, load->member##_expression);                        \
    }

OPERAND_JSON(width)
OPERAND_JSON(height)
OPERAND_JSON(pitch)

#define LOAD(member, kind) DT_FIELD(struct dt_block_load, member, kind)
#define NUMBER(member) LOAD(member, INT), .min = DT_ANY_SIGN

static const struct dt_field load_fields[] = {
    {NUMBER(base), .flags = DT_REQUIRED},
    {NUMBER(width), .flags = DT_REQUIRED, .read = read_width, .write = write_width},
    {NUMBER(height), .flags = DT_REQUIRED, .read = read_height, .write = write_height},
    {NUMBER(pitch), .flags = DT_REQUIRED, .read = read_pitch, .write = write_pitch},
    {NUMBER(x)},
    {NUMBER(y)},
    {NUMBER(element_bytes), .flags = DT_REQUIRED},
    {NUMBER(tile_width), .flags = DT_REQUIRED},
    {NUMBER(tile_height), .flags = DT_REQUIRED},
    {NUMBER(blocks), .fallback = 1},
    {LOAD(layout, CHOICE), .choices = layouts},
    {LOAD(at, INTS), .flags = DT_QUIET | DT_NULLABLE, .min = DT_ANY_SIGN, .min_count = 2,
     .max_count = 2},
    {LOAD(off, BOOL), .flags = DT_QUIET},
};
static const struct dt_record load_record = DT_RECORD(struct dt_block_load, load_fields);

#define PROGRAM(member, kind) DT_FIELD(struct dt_block_program, member, kind)

static const struct dt_field program_fields[] = {
    {PROGRAM(loads, RECORDS), .flags = DT_REQUIRED, .record = &load_record,
     .max_count = DT_BLOCK_MAX_LOADS},
    {PROGRAM(fill, CHOICE), .flags = DT_QUIET, .choices = paddings},
    {PROGRAM(repeat_row, BOOL), .flags = DT_QUIET},
};

const struct dt_family dt_block_family = {
    .id = DT_FAMILY_block,
    .name = "block",
    .summary = "a tile of a matrix, read by 2D block loads (Intel Xe)",
    .case_record = DT_RECORD(struct dt_block_case, case_fields),
    .program_record = DT_RECORD(struct dt_block_program, program_fields),
    .device_record = DT_RECORD(struct dt_block_device, device_fields),
    .devices = devices,
    .device_count = DT_COUNT(devices),
    .complete = complete,
};
