#include "core/descriptor.h"

#include "core/json.h"

#include <string.h>

static bool read_words(const json_t *json, struct dt_descriptor *descriptor,
                       struct dt_error *error) {
    descriptor->word_count = json_array_size(json);
    if (descriptor->word_count == 0 || descriptor->word_count > DT_MAX_DESCRIPTOR_WORDS)
        return DT_FAIL(error, "must be a list of 1 to %d words, or an object of named fields",
                       DT_MAX_DESCRIPTOR_WORDS);
    for (size_t i = 0; i < descriptor->word_count; i++) {
        int64_t word = 0; /* LLVM prints words signed */
        if (!dt_json_int(json_array_get(json, i), INT32_MIN, UINT32_MAX, &word, error))
            return DT_FAIL_IN(error, "word %zu", i);
        descriptor->words[i] = (uint32_t)word;
    }
    return true;
}

static bool read_named(const json_t *json, struct dt_descriptor *descriptor, struct dt_arena *arena,
                       struct dt_error *error) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        struct dt_named_value *named =
            DT_APPEND(arena, descriptor->named.at, descriptor->named.count);
        *named =
            (struct dt_named_value){dt_arena_text(arena, key, strlen(key)), json_is_true(value)};
        if (!json_is_boolean(value) &&
            !dt_json_int(value, -DT_MAX_NUMBER, DT_MAX_NUMBER, &named->value, error))
            return DT_FAIL_IN(error, "%.64s", key);
    }
    return true;
}

bool dt_descriptors_read(const json_t *json, struct dt_descriptors *descriptors,
                         struct dt_arena *arena, struct dt_error *error) {
    if (!json_is_array(json)) return DT_FAIL(error, "must be a list of descriptors");
    if (json_array_size(json) > DT_MAX_DESCRIPTORS)
        return DT_FAIL_LIMIT(error, "must be a list of at most %d descriptors", DT_MAX_DESCRIPTORS);
    descriptors->count = json_array_size(json);
    descriptors->at = DT_NEW(arena, struct dt_descriptor, descriptors->count);
    for (size_t i = 0; i < descriptors->count; i++) {
        const json_t *entry = json_array_get(json, i);
        if (json_is_object(entry) ? !read_named(entry, &descriptors->at[i], arena, error)
                                  : !read_words(entry, &descriptors->at[i], error))
            return DT_FAIL_IN(error, "entry %zu", i);
    }
    return true;
}

static json_t *write_descriptor(const struct dt_descriptor *descriptor) {
    json_t *json = descriptor->word_count > 0 ? json_array() : json_object();
    for (size_t i = 0; i < descriptor->word_count; i++)
        json_array_append_new(json, json_sprintf("0x%08" PRIx32, descriptor->words[i]));
    for (size_t i = 0; descriptor->word_count == 0 && i < descriptor->named.count; i++)
        json_object_set_new(json, descriptor->named.at[i].name,
                            dt_json_number(descriptor->named.at[i].value));
    return json;
}

json_t *dt_descriptors_write(const struct dt_descriptors *descriptors) {
    json_t *json = json_array();
    for (size_t i = 0; i < descriptors->count; i++)
        json_array_append_new(json, write_descriptor(&descriptors->at[i]));
    return json;
}
