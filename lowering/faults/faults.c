#include "lowering/faults/faults.h"

#include "core/spelling.h"

#include <strings.h>

#define ROW(name) &dt_##name##_faults,
static const struct dt_faults *const catalogue[DT_ENGINE_FAMILY_COUNT] = {DT_ENGINE_FAMILIES(ROW)};

const struct dt_fault *dt_fault_at(size_t index) {
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++) {
        if (index < catalogue[id]->count) return &catalogue[id]->at[index];
        index -= catalogue[id]->count;
    }
    return NULL;
}

const struct dt_fault *dt_fault_named(const char *id, struct dt_error *error) {
    struct dt_guess guess = {.typed = id};
    const struct dt_fault *fault = NULL;
    for (size_t i = 0; (fault = dt_fault_at(i)) != NULL; i++) {
        if (strcasecmp(fault->id, id) == 0) return fault;
        dt_guess_offer(&guess, fault->id);
    }
    dt_guess_report(&guess, "fault", error);
    return NULL;
}
