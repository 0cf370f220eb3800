#include "core/family.h"

#include "core/spelling.h"

#include <strings.h>

#define ROW(name) &dt_##name##_family,
const struct dt_family *const dt_families[DT_FAMILY_COUNT] = {DT_FAMILIES(ROW)};

const struct dt_family *dt_family_named(const char *name, struct dt_error *error) {
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        if (strcasecmp(dt_families[id]->name, name) == 0) return dt_families[id];
    struct dt_guess guess = {.typed = name};
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        dt_guess_offer(&guess, dt_families[id]->name);
    dt_guess_report(&guess, "family", error);
    return NULL;
}
