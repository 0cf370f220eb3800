/* What a target takes, narrowed by what the user asks for. Generators and the shrinker stay inside
 * it, so that few cases are wasted as unsupported. */
#ifndef DT_CORE_SCOPE_H
#define DT_CORE_SCOPE_H

#include "core/family.h"

/* Bounds on every number under one key of a case, or the one value that the key keeps. */
struct dt_key_scope {
    const struct dt_field *field;
    bool at_default, power_of_two;
    bool or_default;        /* the default is allowed, whatever the bounds say */
    bool has_dynamic_value; /* for `dynamic`: every case has one */
    int64_t min, max, multiple;
    int64_t min_entries, max_entries;   /* of a list; a max of 0 sets no bound */
    const struct dt_field *multiple_of; /* a list whose entries divide these, innermost together */
    const struct dt_field *below;       /* likewise, one whose entries are greater */
    uint64_t choices; /* for a CHOICE or BOOL, a bit for each value allowed; 0 allows all */
};

/* An empty list sets no bound. */
struct dt_family_scope {
    bool included;
    bool is_on_request; /* included once --family or a scope file names it */
    DT_LIST(const struct dt_device *) devices;
    DT_LIST(struct dt_type) types;
    DT_LIST(struct dt_key_scope) keys;
    DT_LIST(const char *) passes; /* what pipelines are made of, each with its options */
    const char *pipeline;         /* the one that --passes fixes, or NULL */
    uint64_t lacks;               /* features that the target lacks; the family names the bits */
};

struct dt_scope {
    const char *name;    /* from a scope file, or NULL */
    bool checks_dynamic; /* the target, not its caller, answers for run-time values */
    struct dt_family_scope of[DT_FAMILY_COUNT];
};

/* Each narrows the scope. `names` are separated by commas; a device may be a JSON file. */
bool dt_scope_keep_families(struct dt_scope *scope, const char *names, struct dt_error *error);
bool dt_scope_keep_devices(struct dt_scope *scope, const char *names, struct dt_arena *arena,
                           struct dt_error *error);
bool dt_scope_read(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                   struct dt_error *error);

/* Writes the scope's `checks_dynamic` into a case, so that it is judged alike wherever it is kept.
 */
void dt_scope_stamp(const struct dt_scope *scope, struct dt_case *any);

/* Moves a case's numbers to the nearest that the scope allows. It must be completed again. */
void dt_scope_conform(const struct dt_scope *scope, struct dt_case *any);
bool dt_scope_holds(const struct dt_scope *scope, const struct dt_case *any);
bool dt_scope_has_device(const struct dt_scope *scope, const struct dt_family *family,
                         const struct dt_device *device);
bool dt_key_allows_a_number(const struct dt_key_scope *key);

#endif
