#include "core/device.h"

#include "core/json.h"
#include "core/spelling.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const struct dt_device *dt_device_built_in(const struct dt_family *family, size_t index) {
    return (const void *)((const char *)family->devices + index * family->device_record.bytes);
}

const struct dt_device *dt_device_named(const struct dt_family *family, const char *name) {
    for (size_t i = 0; i < family->device_count; i++)
        if (strcasecmp(dt_device_built_in(family, i)->name, name) == 0)
            return dt_device_built_in(family, i);
    return NULL;
}

static bool copy_named(const struct dt_family *family, const json_t *name, struct dt_device *device,
                       struct dt_error *error) {
    if (!json_is_string(name)) return DT_FAIL(error, "must be a device's name");
    struct dt_guess guess = {.typed = json_string_value(name)};
    const struct dt_device *built_in = dt_device_named(family, guess.typed);
    if (built_in != NULL) {
        memcpy(device, built_in, family->device_record.bytes);
        return true;
    }
    for (size_t i = 0; i < family->device_count; i++)
        dt_guess_offer(&guess, dt_device_built_in(family, i)->name);
    return DT_FAIL_UNKNOWN(&guess, "device", error);
}

static bool read_labels(const struct dt_family *family, const json_t *json,
                        struct dt_device *device, struct dt_error *error) {
    const json_t *owner = json_object_get(json, "family"), *name = json_object_get(json, "name");
    if (owner &&
        (!json_is_string(owner) || strcasecmp(json_string_value(owner), family->name) != 0))
        return DT_FAIL(error, "family: is not \"%s\"", family->name);
    if (name && (!json_is_string(name) || json_string_length(name) >= sizeof device->name))
        return DT_FAIL(error, "name: must be a string of under %zu bytes", sizeof device->name);
    memset(device->name, 0, sizeof device->name);
    if (name != NULL) memcpy(device->name, json_string_value(name), json_string_length(name));
    return true;
}

bool dt_device_read(const struct dt_family *family, const json_t *json, struct dt_device *device,
                    struct dt_error *error) {
    static const char *const labels[] = {"base", "name", "family", NULL};
    if (json_is_string(json)) return copy_named(family, json, device, error);
    if (!json_is_object(json)) return DT_FAIL(error, "must be a name or an object");
    const json_t *base = json_object_get(json, "base");
    memcpy(device, family->bare_device ? family->bare_device : family->devices,
           family->device_record.bytes);
    if (base && !copy_named(family, base, device, error)) return DT_FAIL_IN(error, "base");
    return read_labels(family, json, device, error) &&
           dt_record_read(&family->device_record, json, labels, device, NULL, error);
}

json_t *dt_device_spell(const struct dt_family *family, const struct dt_device *device) {
    json_t *json = json_object();
    if (device->name[0] != '\0') json_object_set_new(json, "name", dt_json_text(device->name));
    json_object_update_new(json, dt_record_write(&family->device_record, device));
    return json;
}

json_t *dt_device_write(const struct dt_family *family, const struct dt_device *device) {
    const struct dt_device *built_in = dt_device_named(family, device->name);
    if (built_in == NULL) return dt_device_spell(family, device);
    json_t *spelled = dt_device_spell(family, device), *known = dt_device_spell(family, built_in);
    const bool is_built_in = json_equal(spelled, known);
    json_decref(known);
    if (!is_built_in) return spelled;
    json_decref(spelled);
    return json_string(built_in->name);
}
