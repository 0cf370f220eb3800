/* A device is a built-in name, or an object of parameters that may start from one. */
#ifndef DT_CORE_DEVICE_H
#define DT_CORE_DEVICE_H

#include "core/family.h"

const struct dt_device *dt_device_built_in(const struct dt_family *family, size_t index);

/* The built-in device of that name, or NULL. */
const struct dt_device *dt_device_named(const struct dt_family *family, const char *name);

/* Parameters that an object leaves out come from its `base`, or else from the default device. */
bool dt_device_read(const struct dt_family *family, const json_t *json, struct dt_device *device,
                    struct dt_error *error);

/* By name if it is built in; `spell` always gives the object. */
json_t *dt_device_write(const struct dt_family *family, const struct dt_device *device);
json_t *dt_device_spell(const struct dt_family *family, const struct dt_device *device);

#endif
