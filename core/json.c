#include "core/json.h"

#include "core/limits.h"
#include "core/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define EXACT_IN_A_DOUBLE (INT64_C(1) << 53)

static bool number_from_text(const char *text, dt_wide *number, struct dt_error *error) {
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    const bool is_hex = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
    char *end = NULL;
    errno = 0;
    const uint64_t magnitude = strtoull(digits, &end, is_hex ? 16 : 10);
    if (!isdigit((unsigned char)digits[0]) || *end != '\0')
        return DT_FAIL(error, "\"%.40s\" is not an integer", text);
    if (errno == ERANGE) return DT_FAIL(error, "%.40s does not fit in 64 bits", text);
    *number = text[0] == '-' ? -(dt_wide)magnitude : magnitude;
    return true;
}

static bool wide_number(const json_t *json, dt_wide *number, struct dt_error *error) {
    if (json_is_string(json)) return number_from_text(json_string_value(json), number, error);
    if (json_is_integer(json)) {
        *number = json_integer_value(json);
        return true;
    }
    if (!json_is_real(json)) return DT_FAIL(error, "must be an integer");
    const double real = json_real_value(json);
    if (real != floor(real) || fabs(real) >= (double)EXACT_IN_A_DOUBLE)
        return DT_FAIL(error, "%g is not an exact integer", real);
    *number = (int64_t)real;
    return true;
}

bool dt_json_int(const json_t *json, int64_t min, int64_t max, int64_t *number,
                 struct dt_error *error) {
    dt_wide wide = 0;
    if (!wide_number(json, &wide, error)) return false;
    if (wide < min) return DT_FAIL(error, "must be at least %" PRId64, min);
    if (wide > max) return DT_FAIL(error, "is past the limit of %" PRId64, max);
    *number = (int64_t)wide;
    return true;
}

bool dt_json_bits(const json_t *json, uint64_t *bits, struct dt_error *error) {
    dt_wide wide = 0;
    if (!wide_number(json, &wide, error)) return false;
    if (wide < INT64_MIN) return DT_FAIL(error, "does not fit in 64 bits");
    *bits = (uint64_t)wide;
    return true;
}

bool dt_json_type(const json_t *json, struct dt_type *type, struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "must be a type's name, such as \"f16\"");
    if (dt_type_parse(json_string_value(json), json_string_length(json), type)) return true;
    return DT_FAIL(error, "unknown type \"%.40s\"; write one as MLIR does: i8, f16, bf16, f8E4M3FN",
                   json_string_value(json));
}

bool dt_json_choice(const json_t *json, const char *const *names, size_t *index,
                    struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "must be a word, such as \"%s\"", names[0]);
    struct dt_guess guess = {.typed = json_string_value(json)};
    for (*index = 0; names[*index] != NULL; ++*index)
        if (strcasecmp(names[*index], guess.typed) == 0) return true;
    for (size_t i = 0; names[i] != NULL; i++)
        dt_guess_offer(&guess, names[i]);
    return DT_FAIL_UNKNOWN(&guess, "value", error);
}

bool dt_json_keys(const json_t *json, const char *const *names, struct dt_error *error) {
    if (!json_is_object(json)) return DT_FAIL(error, "must be an object");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        size_t i = 0;
        while (names[i] != NULL && strcmp(names[i], key) != 0)
            i++;
        if (names[i] != NULL) continue;
        struct dt_guess guess = {.typed = key};
        for (i = 0; names[i] != NULL; i++)
            dt_guess_offer(&guess, names[i]);
        return DT_FAIL_UNKNOWN(&guess, "key", error);
    }
    return true;
}

json_t *dt_json_number(int64_t number) {
    if (number >= -EXACT_IN_A_DOUBLE && number <= EXACT_IN_A_DOUBLE) return json_integer(number);
    return json_sprintf("%" PRId64, number);
}

json_t *dt_json_text(const char *text) {
    json_t *string = json_string(text);
    if (string != NULL) return string;
    char *ascii = dt_allocated(strdup(text));
    for (char *at = ascii; *at != '\0'; at++)
        if ((unsigned char)*at >= 0x80) *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static bool nests_within(const json_t *json, size_t levels) {
    if (!json_is_array(json) && !json_is_object(json)) return true;
    if (levels == 0) return false;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!nests_within(json_array_get(json, i), levels - 1)) return false;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        if (!nests_within(value, levels - 1)) return false;
    }
    return true;
}

json_t *dt_json_parse(const char *text, size_t length, struct dt_error *error) {
    json_error_t cause;
    json_t *json = json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &cause);
    if (json != NULL && nests_within(json, DT_MAX_NESTING)) return json;
    if (json != NULL || json_error_code(&cause) == json_error_stack_overflow)
        dt_error_set(error, "JSON nests past the limit of %d levels", DT_MAX_NESTING);
    else if (json_error_code(&cause) == json_error_null_character)
        dt_error_set(error, "a string holds \\u0000, which is not allowed");
    else if (cause.line > 1)
        dt_error_set(error, "broken JSON in its line %d, column %d: %s", cause.line, cause.column,
                     cause.text);
    else
        dt_error_set(error, "broken JSON at column %d: %s", cause.column, cause.text);
    json_decref(json);
    return NULL;
}

char *dt_json_dump(json_t *json) {
    /* ASCII, so that no control code of a terminal survives in any encoding. */
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII |
                                      JSON_REAL_PRECISION(13));
    json_decref(json);
    return dt_allocated(text);
}

void dt_json_print(FILE *out, json_t *json) {
    char *text = dt_json_dump(json);
    fprintf(out, "%s\n", text);
    free(text);
}

const char *dt_json_in_arena(json_t *json, struct dt_arena *arena) {
    char *text = dt_json_dump(json);
    const char *kept = dt_arena_text(arena, text, strlen(text));
    free(text);
    return kept;
}
