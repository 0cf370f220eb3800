#include "core/families/kernel.h"

#include "core/device.h"
#include "core/json.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024, MAX_PROGRAMS = 4096, MAX_OPTIONS = 64, MAX_TARGET_BYTES = 32 };

static const struct dt_kernel_device devices[] = {
    {{"gfx942"}, DT_KERNEL_AMD, .lanes = 64, .lds_bytes = 65536},
    {{"gfx950"}, DT_KERNEL_AMD, .lanes = 64, .lds_bytes = 163840},
    {{"gfx1250"}, DT_KERNEL_AMD, .lanes = 32, .lds_bytes = 327680},
    {{"sm80"}, DT_KERNEL_NVIDIA, .lanes = 32, .lds_bytes = 166912},
    {{"sm90"}, DT_KERNEL_NVIDIA, .lanes = 32, .lds_bytes = 232448},
};
#define DEVICE_NAMES "gfx942, gfx950, gfx1250, sm80 and sm90"

static const char *const vendors[] = {[DT_KERNEL_AMD] = "amd", [DT_KERNEL_NVIDIA] = "nvidia", NULL};

static const struct dt_field device_fields[] = {
    {DT_FIELD(struct dt_kernel_device, vendor, CHOICE), .choices = vendors},
    {DT_FIELD(struct dt_kernel_device, lanes, INT), .min = 1},
    {DT_FIELD(struct dt_kernel_device, lds_bytes, INT), .min = 1},
};

const struct dt_kernel_device *dt_kernel_device_of(const char *target, struct dt_error *error) {
    for (size_t i = 0; i < DT_COUNT(devices); i++) {
        const char *name = devices[i].head.name;
        char known[MAX_TARGET_BYTES + sizeof devices[i].head.name];
        if (devices[i].vendor == DT_KERNEL_AMD)
            snprintf(known, sizeof known, "hip:%.31s", name);
        else
            snprintf(known, sizeof known, "cuda:%.29s", name + strlen("sm"));
        if (strcmp(target, known) == 0) return &devices[i];
    }
    dt_error_set(error, "is for %.32s, and the devices are " DEVICE_NAMES, target);
    return NULL;
}

/* Where the value of one of the module's attributes starts, or NULL. */
static const char *stated(const char *ir, const char *name) {
    for (const char *at = ir; (at = strstr(at, name)) != NULL; at++) {
        const char *newline = memrchr(ir, '\n', (size_t)(at - ir));
        const char *line = newline != NULL ? newline : ir;
        const char *after = at + strlen(name) + strspn(at + strlen(name), "\" \t\r\n");
        if (*after == '=' && memmem(line, (size_t)(at - line), "//", 2) == NULL)
            return after + strspn(after, "=\" \t\r\n");
    }
    return NULL;
}

bool dt_kernel_is_ttgir(const char *ir) {
    return stated(ir, "ttg.num-warps") != NULL;
}

/* TTGIR has been laid out for one device and one number of waves. */
static bool follow_module(struct dt_kernel_case *kernel, struct dt_error *error) {
    const char *target = stated(kernel->ir, "ttg.target");
    if (target != NULL) {
        char name[MAX_TARGET_BYTES];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(target, "\""), target);
        const struct dt_kernel_device *own = dt_kernel_device_of(name, error);
        if (own == NULL) return false;
        if (kernel->is_device_chosen && strcmp(own->head.name, kernel->device.head.name) != 0)
            return DT_FAIL(error, "is TTGIR for %s, not for %s", own->head.name,
                           kernel->device.head.name);
        kernel->device = *own;
    }
    const char *lanes = stated(kernel->ir, "ttg.threads-per-warp");
    if ((lanes != NULL ? strtoll(lanes, NULL, 10) : 32) != kernel->device.lanes)
        return DT_FAIL(error, "ttg.threads-per-warp must be %" PRId64 " on %s",
                       kernel->device.lanes, kernel->device.head.name);
    kernel->waves = strtoll(stated(kernel->ir, "ttg.num-warps"), NULL, 10);
    return true;
}

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_kernel_case *kernel = (struct dt_kernel_case *)any;
    const struct dt_device *built_in = dt_device_named(any->family, kernel->device.head.name);
    if (built_in == NULL) return DT_FAIL(error, "device: must be one of " DEVICE_NAMES);
    kernel->device = *(const struct dt_kernel_device *)built_in;
    if (kernel->ir == NULL) return DT_FAIL(error, "ir: is missing");
    if (kernel->entry != NULL && kernel->entry[0] == '@') kernel->entry++;
    if (dt_kernel_is_ttgir(kernel->ir) && !follow_module(kernel, error))
        return DT_FAIL_IN(error, "ir");
    const int64_t most = MAX_THREADS / kernel->device.lanes;
    if (kernel->waves < 1 || kernel->waves > most || (kernel->waves & (kernel->waves - 1)) != 0)
        return DT_FAIL(error, "waves: must be a power of two, up to %" PRId64 " on %s", most,
                       kernel->device.head.name);
    if (kernel->grid.count == 0) kernel->grid = (struct dt_ints){1, {1}};
    if (dt_ints_product(&kernel->grid) > MAX_PROGRAMS)
        return DT_FAIL_LIMIT(error, "grid: is past the limit of %d programs", MAX_PROGRAMS);
    return true;
}

static bool read_text(const json_t *json, const char **text, struct dt_arena *arena,
                      struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "must be a string");
    *text = dt_arena_text(arena, json_string_value(json), json_string_length(json));
    return true;
}

static bool read_device(const json_t *json, void *holder, struct dt_arena *arena,
                        struct dt_error *error) {
    (void)arena;
    struct dt_kernel_case *kernel = holder;
    kernel->is_device_chosen = true;
    if (!json_is_string(json)) return DT_FAIL(error, "must be one of " DEVICE_NAMES);
    return dt_device_read(&dt_kernel_family, json, &kernel->device.head, error);
}

static bool read_option(const char *name, const json_t *json, struct dt_kernel_option *option,
                        struct dt_error *error) {
    if (strcmp(name, "num_warps") == 0) return DT_FAIL(error, "is the case's `waves`");
    option->is_switch = json_is_boolean(json);
    if (!option->is_switch && !json_is_integer(json))
        return DT_FAIL(error, "must be a whole number, true or false");
    option->value = option->is_switch ? json_is_true(json) : json_integer_value(json);
    return true;
}

static bool read_options(const json_t *json, void *holder, struct dt_arena *arena,
                         struct dt_error *error) {
    struct dt_kernel_case *kernel = holder;
    if (!json_is_object(json) || json_object_size(json) > MAX_OPTIONS)
        return DT_FAIL(error, "must be an object of up to %d numbers and switches", MAX_OPTIONS);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)json, name, value) {
        struct dt_kernel_option *option =
            DT_APPEND(arena, kernel->options.at, kernel->options.count);
        option->name = dt_arena_text(arena, name, strlen(name));
        if (!read_option(name, value, option, error)) return DT_FAIL_IN(error, "%.64s", name);
    }
    return true;
}

static json_t *write_options(const void *holder) {
    const struct dt_kernel_case *kernel = holder;
    json_t *json = kernel->options.count > 0 ? json_object() : NULL;
    for (size_t i = 0; i < kernel->options.count; i++) {
        const struct dt_kernel_option *option = &kernel->options.at[i];
        json_object_set_new(json, option->name,
                            option->is_switch ? json_boolean(option->value)
                                              : json_integer(option->value));
    }
    return json;
}

static bool read_arguments(const json_t *json, void *holder, struct dt_arena *arena,
                           struct dt_error *error) {
    return dt_arguments_read(json, &((struct dt_kernel_case *)holder)->arguments, arena, error);
}

static json_t *write_arguments(const void *holder) {
    return dt_arguments_write(&((const struct dt_kernel_case *)holder)->arguments);
}

#define CASE(member, kind) DT_FIELD(struct dt_kernel_case, member, kind)
#define OWN_FORM(member) .read = read_##member, .write = write_##member

static const struct dt_field case_fields[] = {
    {CASE(device, DEVICE), .read = read_device},
    {CASE(waves, INT), .min = 1, .max = 32, .fallback = 4},
    {CASE(grid, INTS), .flags = DT_DERIVED, .min = 1, .min_count = 1, .max_count = 3},
    {CASE(options, CUSTOM), OWN_FORM(options)},
    {CASE(ir, STRING), .flags = DT_REQUIRED},
    {CASE(entry, STRING), .flags = DT_QUIET},
    {CASE(arguments, CUSTOM), OWN_FORM(arguments)},
};

static bool read_passes(const json_t *json, void *holder, struct dt_arena *arena,
                        struct dt_error *error) {
    struct dt_kernel_stages *stages = &((struct dt_kernel_program *)holder)->stages;
    if (!json_is_array(json)) return DT_FAIL(error, "must be a list");
    stages->count = json_array_size(json);
    stages->items = DT_NEW(arena, struct dt_kernel_stage, stages->count);
    for (size_t i = 0; i < stages->count; i++) {
        const json_t *stage = json_array_get(json, i);
        if (!read_text(json_object_get(stage, "pass"), &stages->items[i].pass, arena, error) ||
            !read_text(json_object_get(stage, "ir"), &stages->items[i].ir, arena, error))
            return DT_FAIL(error, "each must have the strings `pass` and `ir`");
    }
    return true;
}

static json_t *write_passes(const void *holder) {
    const struct dt_kernel_stages *stages = &((const struct dt_kernel_program *)holder)->stages;
    json_t *json = stages->count > 0 ? json_array() : NULL;
    for (size_t i = 0; i < stages->count; i++)
        json_array_append_new(json,
                              json_pack("{so so}", "pass", dt_json_text(stages->items[i].pass),
                                        "ir", dt_json_text(stages->items[i].ir)));
    return json;
}

#define PROGRAM(member, kind) DT_FIELD(struct dt_kernel_program, member, kind)

static const struct dt_field program_fields[] = {
    {PROGRAM(llvm, STRING), .flags = DT_REQUIRED},
    {PROGRAM(lds_bytes, INT), .max = 1 << 30},
    {PROGRAM(source, STRING), .flags = DT_QUIET},
    {DT_KEY("passes", struct dt_kernel_program, stages, CUSTOM), OWN_FORM(passes)},
};

const struct dt_family dt_kernel_family = {
    .id = DT_FAMILY_kernel,
    .name = "kernel",
    .summary = "a whole Triton kernel, compiled to LLVM IR (AMD and NVIDIA)",
    .case_record = DT_RECORD(struct dt_kernel_case, case_fields),
    .program_record = DT_RECORD(struct dt_kernel_program, program_fields),
    .device_record = DT_RECORD(struct dt_kernel_device, device_fields),
    .devices = devices,
    .device_count = DT_COUNT(devices),
    .complete = complete,
    .usual_target = "triton",
};
