#include "fuzz/generator.h"

#include "core/case.h"
#include "core/device.h"

#include <stdio.h>
#include <string.h>

enum { TRIES_FOR_A_SCOPE = 64, CASES_AN_ALIAS = 32 };

#define ROW(name) &dt_##name##_generator,
const struct dt_generator *const dt_generators[DT_FAMILY_COUNT] = {DT_FAMILIES(ROW)};

bool dt_is_named_by_shrinking(const struct dt_trial *trial) {
    /* A target that hangs or talks nonsense seldom does so for the operations in one case. */
    const char *cause = trial->verdict.cause;
    return dt_generators[trial->any->family->id]->name_cause != NULL &&
           trial->verdict.outcome != DT_TIMEOUT && strcmp(cause, "nonsense") != 0 &&
           strcmp(cause, "flood") != 0 && strcmp(cause, DT_WORKER_DIED) != 0;
}

size_t dt_scope_device_count(const struct dt_family *family, const struct dt_scope *scope) {
    const size_t named = scope->of[family->id].devices.count;
    return named > 0 ? named : DT_MAX(family->device_count, (size_t)1);
}

struct dt_case *dt_case_on_device(const struct dt_family *family, const struct dt_scope *scope,
                                  size_t index, struct dt_arena *arena) {
    const struct dt_family_scope *own = &scope->of[family->id];
    struct dt_case *any = dt_case_new(family, arena);
    struct dt_device *device = dt_case_device(any);
    if (device != NULL)
        memcpy(device,
               own->devices.count > 0 ? own->devices.at[index] : dt_device_built_in(family, index),
               family->device_record.bytes);
    dt_scope_stamp(scope, any);
    return any;
}

bool dt_fit_to_scope(const struct dt_scope *scope, struct dt_case *any) {
    const char *fixed = scope->of[any->family->id].pipeline;
    char *pipeline = fixed != NULL ? dt_case_pipeline(any) : NULL;
    if (pipeline != NULL) snprintf(pipeline, DT_MAX_PIPELINE_BYTES, "%s", fixed);
    dt_scope_conform(scope, any);
    struct dt_error error;
    return dt_case_complete(any, &error) && dt_scope_holds(scope, any);
}

/* Adds 2^32 to any one number, so that a lowering which keeps it in 32 bits sees the case as it
 * was. That needs no knowledge of the family, and leaves no field out. */
static void alias_a_number(struct dt_choices *choices, struct dt_case *any) {
    const struct dt_record *record = &any->family->case_record;
    const struct dt_field *field = NULL;
    int64_t *numbers = NULL;
    size_t count = 0;
    for (size_t try = 0; try < record->count && count == 0; try++) {
        field = &record->fields[dt_draw(choices, record->count)];
        numbers = dt_field_numbers(field, any, &count);
    }
    if (count == 0) return;
    int64_t *number = &numbers[dt_draw(choices, count)];
    const int64_t before = *number, alias = before + (INT64_C(1) << 32);
    if (before < 0 || !dt_field_admits(field, alias)) return;
    *number = alias;
    struct dt_error error;
    if (!dt_case_complete(any, &error)) *number = before;
}

struct dt_case *dt_generate(const struct dt_family *family, struct dt_choices *choices,
                            const struct dt_scope *scope, struct dt_arena *arena) {
    const struct dt_generator *generator = dt_generators[family->id];
    const struct dt_family_scope *own = &scope->of[family->id];
    if (!generator->generate && !generator->compose) return NULL;
    for (size_t try = 0; try < TRIES_FOR_A_SCOPE; try++) {
        const size_t index = dt_draw(choices, dt_scope_device_count(family, scope));
        struct dt_case *any = dt_case_on_device(family, scope, index, arena);
        if (generator->draw_device && own->devices.count == 0 && dt_chance(choices, 1, 3)) {
            struct dt_device *device = dt_case_device(any);
            *device = (struct dt_device){{0}};
            generator->draw_device(choices, device);
        }
        if (generator->compose)
            generator->compose(choices, own, any, arena);
        else
            generator->generate(choices, own, any);
        if (generator->draw_device && !choices->is_uniform && dt_chance(choices, 1, CASES_AN_ALIAS))
            alias_a_number(choices, any);
        if (own->keys.count == 0 && own->pipeline == NULL ? dt_scope_holds(scope, any)
                                                          : dt_fit_to_scope(scope, any))
            return any;
    }
    return NULL;
}
