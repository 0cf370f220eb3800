#include "cli/commands.h"
#include "core/device.h"
#include "core/json.h"

static void put_device(const struct dt_call *call, const struct dt_family *family,
                       const struct dt_device *device) {
    json_t *parameters = dt_device_spell(family, device);
    if (DT_GIVEN(call, JSON)) {
        json_t *json = json_pack("{ss}", "family", family->name);
        json_object_update_new(json, parameters);
        dt_json_print(stdout, json);
        return;
    }
    json_object_del(parameters, "name");
    printf("  %-10s ", device->name);
    dt_json_print(stdout, parameters);
}

enum dt_exit dt_devices_command(struct dt_call *call) {
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_family *family = dt_families[id];
        if (family->device_count > 0 && !DT_GIVEN(call, JSON))
            printf("%s: %s\n", family->name, family->summary);
        for (size_t i = 0; i < family->device_count; i++)
            put_device(call, family, dt_device_built_in(family, i));
    }
    return DT_EXIT_CLEAN;
}
