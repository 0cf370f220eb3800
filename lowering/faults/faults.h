/* Real past bugs, put back into the engine. They measure the harness. */
#ifndef DT_LOWERING_FAULTS_FAULTS_H
#define DT_LOWERING_FAULTS_FAULTS_H

#include "core/family.h"

struct dt_fault {
    const char *id;
    enum dt_family_id family;
    const char *source; /* the upstream repository and change */
    const char *summary;
    void (*plant)(void *rules); /* replaces one rule in a copy of the family's rules */
};

/* Defines plant_NUMBER, which puts the function `wrong` in place of one of a family's rules. */
#define DT_PLANT(family, number, rule, wrong)                  \
    static void plant_##number(void *rules) {                  \
        ((struct dt_##family##_rules *)rules)->rule = (wrong); \
    }

struct dt_faults {
    const struct dt_fault *at;
    size_t count;
};

#define DT_DECLARE_FAULTS(name) extern const struct dt_faults dt_##name##_faults;
DT_ENGINE_FAMILIES(DT_DECLARE_FAULTS)

/* Over all families; NULL past the last. */
const struct dt_fault *dt_fault_at(size_t index);
const struct dt_fault *dt_fault_named(const char *id, struct dt_error *error);

#endif
