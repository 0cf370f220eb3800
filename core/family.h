/* A family is one kind of lowering. This layer knows only how its cases and programs are written.
 */
#ifndef DT_CORE_FAMILY_H
#define DT_CORE_FAMILY_H

#include "core/field.h"

/* Every layer makes its table from these lists. The engine lowers the first, whose cases are plain
 * numbers; the cases of the others hold IR as text. */
// clang-format off
#define DT_ENGINE_FAMILIES(ROW) ROW(tdm) ROW(gather) ROW(splat) ROW(dma) ROW(block) ROW(fold) ROW(vector)
#define DT_FAMILIES(ROW) DT_ENGINE_FAMILIES(ROW) ROW(function) ROW(kernel)
// clang-format on

#define DT_FAMILY_ID(name) DT_FAMILY_##name,
enum dt_family_id { DT_FAMILIES(DT_FAMILY_ID) DT_FAMILY_COUNT };
enum { DT_ENGINE_FAMILY_COUNT = DT_FAMILY_function };

/* The first member of every family's case. memcpy copies a case; the copy shares its texts. */
struct dt_case {
    const struct dt_family *family;
};

/* The first member of every family's device. */
struct dt_device {
    char name[32]; /* empty for a device that is known by its parameters alone */
};

struct dt_family {
    enum dt_family_id id;
    const char *name;
    const char *summary;
    struct dt_record case_record, program_record;
    struct dt_record device_record; /* empty if the family has no device */
    const void *devices;            /* the built-in ones; the first is the default */
    size_t device_count;
    const void *bare_device; /* what an object with no base starts from; NULL for the default */
    /* Fills in defaults that depend on other fields, then checks that the case is well formed and
     * inside the product's limits. Whether it is legal on its device is the reference's matter. */
    bool (*complete)(struct dt_case *any, struct dt_error *error);
    /* Of a family whose cases hold text: the target that takes them unless another is named. Its
     * program is the answer itself, known by the first of its keys. NULL for the engine's. */
    const char *usual_target;
};

#define DT_DECLARE_FAMILY(name) extern const struct dt_family dt_##name##_family;
DT_FAMILIES(DT_DECLARE_FAMILY)

extern const struct dt_family *const dt_families[DT_FAMILY_COUNT];

const struct dt_family *dt_family_named(const char *name, struct dt_error *error);

#endif
