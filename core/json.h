/* JSON values as users type them. */
#ifndef DT_CORE_JSON_H
#define DT_CORE_JSON_H

#include "core/arena.h"
#include "core/error.h"
#include "core/type.h"

#include <jansson.h>
#include <stdio.h>

/* An integer, or a string such as "0x1234" or "-5". `bits` takes -2^63 to 2^64-1, and wraps. */
bool dt_json_int(const json_t *json, int64_t min, int64_t max, int64_t *number,
                 struct dt_error *error);
bool dt_json_bits(const json_t *json, uint64_t *bits, struct dt_error *error);
bool dt_json_type(const json_t *json, struct dt_type *type, struct dt_error *error);

/* The place of a string among `names`, which ends with NULL. Letter case does not matter. */
bool dt_json_choice(const json_t *json, const char *const *names, size_t *index,
                    struct dt_error *error);

/* Fails on a key that is not among `names`, which ends with NULL, or if `json` is no object. */
bool dt_json_keys(const json_t *json, const char *const *names, struct dt_error *error);

/* A number that survives readers that hold doubles: past 2^53 it is a string. */
json_t *dt_json_number(int64_t number);

/* A string from bytes that may not be UTF-8, such as a compiler's output. */
json_t *dt_json_text(const char *text);

/* Parses one value, refusing repeated keys and nesting past the limit. */
json_t *dt_json_parse(const char *text, size_t length, struct dt_error *error);

/* Each releases `json` and gives it as one line. The caller frees what `dump` returns. */
void dt_json_print(FILE *out, json_t *json);
char *dt_json_dump(json_t *json);
const char *dt_json_in_arena(json_t *json, struct dt_arena *arena);

#endif
