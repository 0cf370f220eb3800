#include "cli/kernel_files.h"

#include "core/case.h"
#include "core/device.h"
#include "core/families/kernel.h"
#include "core/file.h"
#include "core/json.h"
#include "core/words.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, ending) == 0;
}

bool dt_is_kernel_path(const char *path) {
    return has_ending(path, ".ttir") || has_ending(path, ".ttgir");
}

/* The file of the same name with another ending; NULL if there is none. */
static const char *beside(const char *path, const char *ending, struct dt_arena *arena) {
    const char *other =
        dt_arena_printf(arena, "%.*s%s", (int)(strrchr(path, '.') - path), path, ending);
    return access(other, F_OK) == 0 ? other : NULL;
}

/* NULL if there is none. A file of cases that happens to have a kernel's name is none. */
static json_t *metadata_of(const char *path, struct dt_arena *arena) {
    const char *file = beside(path, ".json", arena);
    struct dt_error error;
    json_t *json = file != NULL ? dt_file_json(file, &error) : NULL;
    if (json_is_object(json) && json_object_get(json, "family") == NULL) return json;
    json_decref(json);
    return NULL;
}

bool dt_is_kernel_by_product(const char *path) {
    const bool is_json = has_ending(path, ".json");
    if (!is_json && !has_ending(path, ".ttgir")) return false;
    if (is_json && dt_starts_with(basename(path), "__grp__")) return true;
    struct dt_arena arena = {0};
    const bool has_kernel = beside(path, ".ttir", &arena) != NULL ||
                            (is_json && beside(path, ".ttgir", &arena) != NULL);
    json_t *metadata = has_kernel ? metadata_of(path, &arena) : NULL;
    const bool is_by_product = metadata != NULL;
    json_decref(metadata);
    dt_arena_free(&arena);
    return is_by_product;
}

static const struct dt_kernel_device *device_in(const json_t *target, struct dt_arena *arena,
                                                struct dt_error *error) {
    const char *backend = json_string_value(json_object_get(target, "backend"));
    const json_t *arch = json_object_get(target, "arch");
    const char *model = json_is_string(arch)
                            ? json_string_value(arch)
                            : dt_arena_printf(arena, "%lld", json_integer_value(arch));
    return dt_kernel_device_of(dt_arena_printf(arena, "%s:%s", backend ? backend : "", model),
                               error);
}

/* Those that change the code. Triton records its switches under their environment variables. */
static json_t *options_in(const json_t *metadata) {
    static const char *const names[] = {"num_stages", "num_ctas",          "enable_fp_fusion",
                                        "maxnreg",    "waves_per_eu",      "matrix_instr_nonkdim",
                                        "kpack",      "allow_flush_denorm"};
    static const struct {
        const char *variable, *name;
    } switches[] = {{"TRITON_HIP_USE_ASYNC_COPY", "use_async_copy"},
                    {"TRITON_HIP_USE_BLOCK_PINGPONG", "use_block_pingpong"},
                    {"TRITON_HIP_USE_IN_THREAD_TRANSPOSE", "use_in_thread_transpose"},
                    {"AMDGCN_USE_BUFFER_ATOMICS", "use_buffer_atomics"},
                    {"AMDGCN_USE_BUFFER_OPS", "use_buffer_ops"}};
    json_t *options = json_object();
    for (size_t i = 0; i < DT_COUNT(names); i++) {
        json_t *value = json_object_get(metadata, names[i]);
        if (json_is_integer(value) || json_is_boolean(value))
            json_object_set(options, names[i], value);
    }
    for (size_t i = 0; i < DT_COUNT(switches); i++) {
        const char *value = json_string_value(json_object_get(metadata, switches[i].variable));
        if (value != NULL)
            json_object_set_new(options, switches[i].name,
                                json_boolean(strcmp(value, "true") == 0));
    }
    return options;
}

static bool add_metadata(json_t *json, const json_t *metadata, const char *device,
                         struct dt_arena *arena, struct dt_error *error) {
    const json_t *target = json_object_get(metadata, "target");
    const struct dt_kernel_device *own = target != NULL ? device_in(target, arena, error) : NULL;
    if (target != NULL && own == NULL && device == NULL) {
        dt_error_set(error, "%s; name one with --device",
                     dt_arena_printf(arena, "%s", error->text));
        return false;
    }
    if (device == NULL && own != NULL)
        json_object_set_new(json, "device", json_string(own->head.name));
    if (json_object_get(metadata, "num_warps") != NULL)
        json_object_set(json, "waves", json_object_get(metadata, "num_warps"));
    /* One vendor's options mean nothing to the other. */
    const char *backend = json_string_value(json_object_get(target, "backend"));
    const struct dt_kernel_device *chosen =
        device ? (const struct dt_kernel_device *)dt_device_named(&dt_kernel_family, device) : own;
    if (backend == NULL || chosen == NULL ||
        (chosen->vendor == DT_KERNEL_AMD) == (strcmp(backend, "hip") == 0))
        json_object_set_new(json, "options", options_in(metadata));
    return true;
}

struct dt_case *dt_kernel_file_read(const char *path, const char *device, struct dt_arena *arena,
                                    struct dt_error *error) {
    const char *text = dt_file_text(path, DT_MAX_CASE_BYTES, arena, error);
    if (text == NULL) return NULL;
    json_t *json = json_pack("{ss so}", "family", "kernel", "ir", dt_json_text(text));
    if (device != NULL) json_object_set_new(json, "device", dt_json_text(device));
    json_t *metadata = metadata_of(path, arena);
    struct dt_case *any = add_metadata(json, metadata, device, arena, error)
                              ? dt_case_read(json, arena, error)
                              : NULL;
    json_decref(metadata);
    json_decref(json);
    return any;
}
