/* Narrows a scope by what the user names: families, devices, a scope file. */
#include "core/device.h"
#include "core/file.h"
#include "core/json.h"
#include "core/scope.h"
#include "core/spelling.h"
#include "core/words.h"

#include <string.h>

static bool keep_families(struct dt_scope *scope, struct dt_words names, struct dt_error *error) {
    bool named[DT_FAMILY_COUNT] = {false};
    for (size_t i = 0; i < names.count; i++) {
        const struct dt_family *family = dt_family_named(names.at[i], error);
        if (family == NULL) return false;
        named[family->id] = true;
    }
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        scope->of[id].included =
            named[id] && (scope->of[id].included || scope->of[id].is_on_request);
        scope->of[id].is_on_request = false;
    }
    return names.count > 0 || DT_FAIL(error, "names no family");
}

bool dt_scope_keep_families(struct dt_scope *scope, const char *names, struct dt_error *error) {
    struct dt_arena arena = {0};
    const bool ok = keep_families(scope, dt_split_commas(names, &arena), error);
    dt_arena_free(&arena);
    return ok;
}

static bool has_devices(size_t id) {
    return dt_families[id]->device_count > 0;
}

static size_t count_known_keys(const struct dt_family *family, const json_t *json) {
    const char *base = json_string_value(json_object_get(json, "base"));
    const char *owner = json_string_value(json_object_get(json, "family"));
    if (owner != NULL) return strcasecmp(owner, family->name) == 0;
    if (base != NULL) return dt_device_named(family, base) != NULL;
    size_t count = 0;
    for (size_t i = 0; i < family->device_record.count; i++)
        count += json_object_get(json, family->device_record.fields[i].name) != NULL;
    return count;
}

/* An object belongs to the families that know the most of it. */
static bool add_object(struct dt_scope *kept, const json_t *json, struct dt_arena *arena,
                       struct dt_error *error) {
    size_t most = 0;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        if (has_devices(id)) most = DT_MAX(most, count_known_keys(dt_families[id], json));
    if (most == 0) return DT_FAIL(error, "is no device of any family; see `difftest devices`");
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        if (!has_devices(id) || count_known_keys(dt_families[id], json) < most) continue;
        struct dt_device *device = dt_arena_zeroed(arena, dt_families[id]->device_record.bytes);
        if (!dt_device_read(dt_families[id], json, device, error)) return false;
        *DT_APPEND(arena, kept->of[id].devices.at, kept->of[id].devices.count) = device;
    }
    return true;
}

static bool add_named(struct dt_scope *kept, const char *name, struct dt_arena *arena,
                      struct dt_error *error) {
    struct dt_guess guess = {.typed = name};
    bool found = false;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        if (!has_devices(id)) continue;
        for (size_t i = 0; i < dt_families[id]->device_count; i++)
            dt_guess_offer(&guess, dt_device_built_in(dt_families[id], i)->name);
        const struct dt_device *device = dt_device_named(dt_families[id], name);
        if (device == NULL) continue;
        *DT_APPEND(arena, kept->of[id].devices.at, kept->of[id].devices.count) = device;
        found = true;
    }
    return found || DT_FAIL_UNKNOWN(&guess, "device", error);
}

static bool add_file(struct dt_scope *kept, const char *path, struct dt_arena *arena,
                     struct dt_error *error) {
    json_t *json = dt_file_json(path, error);
    if (json == NULL) return false;
    const bool ok = add_object(kept, json, arena, error) || DT_FAIL_IN(error, "%s", path);
    json_decref(json);
    return ok;
}

/* Keeps those of the named devices that the scope has. */
static void keep_devices(struct dt_scope *scope, struct dt_scope *named) {
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_device **devices = named->of[id].devices.at;
        size_t count = 0;
        for (size_t i = 0; i < named->of[id].devices.count; i++)
            if (dt_scope_has_device(scope, dt_families[id], devices[i]))
                devices[count++] = devices[i];
        scope->of[id].devices.at = devices;
        scope->of[id].devices.count = count;
        if (has_devices(id) && count == 0) scope->of[id].included = false;
    }
}

bool dt_scope_keep_devices(struct dt_scope *scope, const char *names, struct dt_arena *arena,
                           struct dt_error *error) {
    struct dt_scope kept = {0};
    const struct dt_words words = dt_split_commas(names, arena);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.at[i];
        if (add_named(&kept, word, arena, error)) continue;
        if (!strpbrk(word, "./") || !add_file(&kept, word, arena, error)) return false;
    }
    keep_devices(scope, &kept);
    return words.count > 0 || DT_FAIL(error, "names no device");
}

static bool read_families(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                          struct dt_error *error) {
    struct dt_words names = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *name = json_string_value(json_array_get(json, i));
        if (name == NULL) return DT_FAIL(error, "entry %zu: must be a name", i);
        *DT_APPEND(arena, names.at, names.count) = name;
    }
    return keep_families(scope, names, error);
}

static bool read_devices(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                         struct dt_error *error) {
    struct dt_scope kept = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *entry = json_array_get(json, i);
        if (json_is_string(entry) ? !add_named(&kept, json_string_value(entry), arena, error)
                                  : !add_object(&kept, entry, arena, error))
            return DT_FAIL_IN(error, "entry %zu", i);
    }
    keep_devices(scope, &kept);
    return true;
}

static bool read_types(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                       struct dt_error *error) {
    struct dt_type *types = DT_NEW(arena, struct dt_type, json_array_size(json));
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!dt_json_type(json_array_get(json, i), &types[i], error)) return false;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        scope->of[id].types.at = types;
        scope->of[id].types.count = json_array_size(json);
    }
    return true;
}

static bool read_choices(struct dt_key_scope *key, const json_t *json, struct dt_error *error) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *entry = json_array_get(json, i);
        size_t choice = json_is_true(entry);
        if (key->field->kind == DT_FIELD_BOOL && !json_is_boolean(entry))
            return DT_FAIL(error, "entry %zu: must be true or false", i);
        if (key->field->kind == DT_FIELD_CHOICE &&
            !dt_json_choice(entry, key->field->choices, &choice, error))
            return false;
        key->choices |= UINT64_C(1) << choice;
    }
    return key->choices != 0 || DT_FAIL(error, "must be null, or a list of the values allowed");
}

static bool read_other_list(const struct dt_key_scope *key, const json_t *bounds, const char *name,
                            const struct dt_record *record, const struct dt_field **list,
                            struct dt_error *error) {
    const json_t *json = json_object_get(bounds, name);
    if (json == NULL) return true;
    *list = json_is_string(json) ? dt_record_find(record, json_string_value(json)) : NULL;
    return (*list != NULL && (*list)->kind == DT_FIELD_INTS && key->field->kind == DT_FIELD_INTS) ||
           DT_FAIL(error, "%s: is for a list of numbers, and names another, such as \"tile\"",
                   name);
}

static bool read_bounds(struct dt_key_scope *key, const json_t *json, struct dt_error *error) {
    static const struct dt_field fields[] = {
        {DT_FIELD(struct dt_key_scope, min, INT), .min = DT_ANY_SIGN},
        {DT_FIELD(struct dt_key_scope, max, INT), .min = DT_ANY_SIGN},
        {DT_FIELD(struct dt_key_scope, multiple, INT), .min = 1},
        {DT_FIELD(struct dt_key_scope, power_of_two, BOOL)},
        {DT_FIELD(struct dt_key_scope, or_default, BOOL)},
        {DT_FIELD(struct dt_key_scope, min_entries, INT), .max = DT_MAX_RANK},
        {DT_FIELD(struct dt_key_scope, max_entries, INT), .min = 1, .max = DT_MAX_RANK},
    };
    static const struct dt_record bounds = DT_RECORD(struct dt_key_scope, fields);
    static const char *const read_apart[] = {"multiple_of", "below", NULL};
    if (!dt_record_read(&bounds, json, read_apart, key, NULL, error)) return false;
    if (key->or_default && (key->field->flags & DT_REQUIRED))
        return DT_FAIL(error, "or_default: the key has no default");
    key->min = DT_MAX(key->min, key->field->min);
    key->max = DT_MIN(key->max, dt_field_max(key->field));
    if (key->field->kind == DT_FIELD_INT && key->min_entries + key->max_entries > 0)
        return DT_FAIL(error, "is no list, so it has no entries");
    if (key->max_entries > 0 && key->min_entries > key->max_entries)
        return DT_FAIL(error, "min_entries is above max_entries");
    return dt_key_allows_a_number(key) ||
           DT_FAIL(error, "these bounds allow no number that the key can hold");
}

static bool read_key(struct dt_key_scope *key, const json_t *json, const struct dt_record *record,
                     struct dt_error *error) {
    const enum dt_field_kind kind = key->field->kind;
    if (kind == DT_FIELD_CUSTOM || kind == DT_FIELD_DEVICE || kind == DT_FIELD_TYPE)
        return DT_FAIL(error, "cannot be bounded under `keys`");
    key->at_default = json_is_null(json);
    if (key->at_default)
        return !(key->field->flags & DT_REQUIRED) || DT_FAIL(error, "has no default");
    if (kind == DT_FIELD_CHOICE || kind == DT_FIELD_BOOL) return read_choices(key, json, error);
    if (strcmp(key->field->name, "dynamic") == 0) {
        key->has_dynamic_value = json_is_true(json);
        return key->has_dynamic_value || DT_FAIL(error, "can only be null or true");
    }
    if (kind == DT_FIELD_RECORD || kind == DT_FIELD_TEXT || kind == DT_FIELD_STRING)
        return DT_FAIL(error, "can only be null");
    return read_bounds(key, json, error) &&
           read_other_list(key, json, "multiple_of", record, &key->multiple_of, error) &&
           read_other_list(key, json, "below", record, &key->below, error);
}

static bool add_key(struct dt_scope *scope, const char *name, const json_t *json,
                    struct dt_arena *arena, struct dt_error *error) {
    struct dt_guess guess = {.typed = name};
    bool found = false;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_record *record = &dt_families[id]->case_record;
        for (size_t i = 0; i < record->count; i++)
            dt_guess_offer(&guess, record->fields[i].name);
        const struct dt_field *field = dt_record_find(record, name);
        found |= field != NULL;
        struct dt_family_scope *own = &scope->of[id];
        if (field == NULL || !own->included) continue;
        struct dt_key_scope key = {
            .field = field, .min = field->min, .max = dt_field_max(field), .multiple = 1};
        if (!read_key(&key, json, record, error)) return DT_FAIL_IN(error, "%s", name);
        /* The target's own list may have no room to grow. */
        struct dt_key_scope *keys = DT_NEW(arena, struct dt_key_scope, own->keys.count + 1);
        for (size_t i = 0; i < own->keys.count; i++)
            keys[i] = own->keys.at[i];
        keys[own->keys.count++] = key;
        own->keys.at = keys;
    }
    return found || DT_FAIL_UNKNOWN(&guess, "key", error);
}

static bool read_keys(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                      struct dt_error *error) {
    if (!json_is_object(json)) return DT_FAIL(error, "must be an object");
    const char *name = NULL;
    json_t *bounds = NULL;
    json_object_foreach((json_t *)json, name, bounds) {
        if (!add_key(scope, name, bounds, arena, error)) return false;
    }
    return true;
}

static bool read_name(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                      struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "must be a string");
    scope->name = dt_arena_text(arena, json_string_value(json), json_string_length(json));
    return true;
}

static bool read_checks_dynamic(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                                struct dt_error *error) {
    (void)arena;
    scope->checks_dynamic = json_is_true(json);
    return json_is_boolean(json) || DT_FAIL(error, "must be true or false");
}

bool dt_scope_read(struct dt_scope *scope, const json_t *json, struct dt_arena *arena,
                   struct dt_error *error) {
    static const char *const names[] = {"name", "families",       "devices", "types",
                                        "keys", "checks_dynamic", NULL};
    static const struct {
        bool is_list;
        bool (*read)(struct dt_scope *, const json_t *, struct dt_arena *, struct dt_error *);
    } parts[] = {{false, read_name}, {true, read_families}, {true, read_devices},
                 {true, read_types}, {false, read_keys},    {false, read_checks_dynamic}};
    if (!dt_json_keys(json, names, error)) return false;
    for (size_t i = 0; i < DT_COUNT(parts); i++) {
        const json_t *part = json_object_get(json, names[i]);
        if (part == NULL || json_is_null(part)) continue;
        if (parts[i].is_list && json_array_size(part) == 0)
            return DT_FAIL(error, "%s: must be a list of one or more", names[i]);
        if (!parts[i].read(scope, part, arena, error)) return DT_FAIL_IN(error, "%s", names[i]);
    }
    return true;
}
