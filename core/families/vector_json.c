/* The JSON form of a vector function: a list of operations, each an object. */
#include "core/families/vector.h"
#include "core/json.h"
#include "core/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const openings[] = {
    [DT_IN_SCALAR] = "",
    [DT_IN_VECTOR] = "vector<",
    [DT_IN_TENSOR] = "tensor<",
    [DT_IN_MEMREF] = "memref<",
};

struct dt_vector_type_name dt_vector_type_name(const struct dt_vector_type *type, bool for_mlir) {
    struct dt_vector_type_name name;
    char *at = stpcpy(name.text, openings[type->container]);
    for (size_t d = 0; d < type->rank; d++) {
        const bool is_dynamic = type->dynamic >> d & 1;
        if (is_dynamic) *at++ = '?';
        if (!is_dynamic || !for_mlir) at += sprintf(at, "%" PRId32, type->shape[d]);
        *at++ = 'x';
    }
    at = stpcpy(at, dt_type_name(type->element).text);
    if (type->container != DT_IN_SCALAR) stpcpy(at, ">");
    return name;
}

static bool parse_type(const char *text, struct dt_vector_type *type) {
    for (int container = DT_IN_VECTOR; container <= DT_IN_MEMREF; container++)
        if (strncmp(text, openings[container], strlen(openings[container])) == 0)
            type->container = (uint8_t)container;
    if (type->container == DT_IN_SCALAR) return dt_type_parse(text, strlen(text), &type->element);
    text += strlen(openings[type->container]);
    while (*text == '?' || isdigit((unsigned char)*text)) {
        if (type->rank == DT_VECTOR_MAX_RANK) return false;
        if (*text == '?') type->dynamic |= (uint8_t)(1 << type->rank);
        char *end;
        const long extent = strtol(text + (*text == '?'), &end, 10);
        if (*end != 'x' || extent < 1 || extent > DT_VECTOR_MAX_ELEMENTS) return false;
        type->shape[type->rank++] = (int32_t)extent;
        text = end + 1;
    }
    const size_t length = strcspn(text, ">");
    return strcmp(text + length, ">") == 0 && dt_type_parse(text, length, &type->element);
}

static bool read_type(const json_t *json, struct dt_vector_type *type, struct dt_error *error) {
    if (json_is_string(json) && parse_type(json_string_value(json), type)) return true;
    return DT_FAIL(error,
                   "type: expected one such as \"i8\", \"vector<2x3xi8>\" or \"tensor<?5xf32>\", "
                   "with at most %d extents from 1 to %d",
                   DT_VECTOR_MAX_RANK, DT_VECTOR_MAX_ELEMENTS);
}

static bool read_kind(const json_t *json, enum dt_vector_kind *kind, struct dt_error *error) {
    if (!json_is_string(json)) return DT_FAIL(error, "expected an object with an \"op\" name");
    struct dt_guess guess = {.typed = json_string_value(json)};
    for (*kind = 0; *kind < DT_VECTOR_KIND_COUNT; (*kind)++) {
        if (strcmp(guess.typed, dt_vector_forms[*kind].name) == 0) return true;
        dt_guess_offer(&guess, dt_vector_forms[*kind].name);
    }
    return DT_FAIL_UNKNOWN(&guess, "operation", error);
}

/* "?3" is an argument that is 3 at run time, and "%3" is a constant. */
static bool read_index(const json_t *json, struct dt_vector_indices *indices,
                       struct dt_error *error) {
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    const uint8_t bit = (uint8_t)(1 << indices->count);
    if (text[0] == '?') indices->dynamic |= bit;
    if (text[0] == '%') indices->constant |= bit;
    json_t *bare = text[0] == '?' || text[0] == '%' ? json_string(text + 1) : NULL;
    int64_t number = 0;
    const bool is_read = dt_json_int(bare ? bare : json, -DT_VECTOR_MAX_ELEMENTS,
                                     DT_VECTOR_MAX_ELEMENTS, &number, error);
    json_decref(bare);
    indices->at[indices->count++] = (int32_t)number;
    return is_read;
}

static bool read_indices(const json_t *json, struct dt_vector_indices *indices,
                         struct dt_error *error) {
    if (json && (!json_is_array(json) || json_array_size(json) > DT_VECTOR_MAX_RANK))
        return DT_FAIL(error, "expected a list of at most %d numbers", DT_VECTOR_MAX_RANK);
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!read_index(json_array_get(json, i), indices, error)) return false;
    return true;
}

/* Keeps the low `width` bits of each number. */
static bool read_span(const json_t *json, unsigned width, struct dt_vector_function *function,
                      struct dt_vector_span *span, struct dt_arena *arena, struct dt_error *error) {
    if (json && !json_is_array(json)) return DT_FAIL(error, "expected a list of numbers");
    *span =
        (struct dt_vector_span){(uint32_t)function->number_count, (uint32_t)json_array_size(json)};
    for (size_t i = 0; i < span->count; i++) {
        uint64_t bits;
        if (!dt_json_bits(json_array_get(json, i), &bits, error)) return false;
        const int64_t number = (int64_t)dt_vector_low_bits(bits, width);
        dt_vector_store(function, &number, 1, arena);
    }
    return true;
}

static bool has_only_its_keys(const json_t *json, const struct dt_vector_form *form,
                              struct dt_error *error) {
    const char *keys[5 + DT_VECTOR_ATTRIBUTES] = {"op", "type", "of"};
    size_t count = 3;
    if (form->list) keys[count++] = form->list;
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++)
        if (form->attributes[i]) keys[count++] = form->attributes[i];
    return dt_json_keys(json, keys, error);
}

static bool read_op(const json_t *json, struct dt_vector_function *function, struct dt_arena *arena,
                    struct dt_error *error) {
    enum dt_vector_kind kind;
    if (!read_kind(json_object_get(json, "op"), &kind, error)) return false;
    const struct dt_vector_form *form = &dt_vector_forms[kind];
    struct dt_vector_op *op = dt_vector_append(function, kind, arena);
    if (!has_only_its_keys(json, form, error)) return false;
    if (!read_type(json_object_get(json, "type"), &op->type, error)) return false;
    if (!read_span(json_object_get(json, "of"), 64, function, &op->operands, arena, error))
        return DT_FAIL_IN(error, "of");
    const unsigned width = form->max_operands == 0 ? op->type.element.bits : 64;
    if (form->list &&
        !read_span(json_object_get(json, form->list), width, function, &op->list, arena, error))
        return DT_FAIL_IN(error, "%s", form->list);
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++) {
        const char *key = form->attributes[i];
        if (key && !read_indices(json_object_get(json, key), &op->attributes[i], error))
            return DT_FAIL_IN(error, "%s", key);
    }
    return true;
}

bool dt_vector_function_read(const json_t *json, struct dt_vector_function *function,
                             struct dt_arena *arena, struct dt_error *error) {
    if (!json_is_array(json)) return DT_FAIL(error, "expected a list of operations");
    if (json_array_size(json) > DT_VECTOR_MAX_PROGRAM_OPS)
        return DT_FAIL_LIMIT(error, "expected a list of at most %d operations",
                             DT_VECTOR_MAX_PROGRAM_OPS);
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!read_op(json_array_get(json, i), function, arena, error))
            return DT_FAIL_IN(error, "operation %zu", i);
    return true;
}

static json_t *write_span(const struct dt_vector_function *function, struct dt_vector_span span) {
    json_t *list = json_array();
    for (size_t i = 0; i < span.count; i++)
        json_array_append_new(list, dt_json_number(dt_vector_numbers(function, span)[i]));
    return list;
}

static json_t *write_indices(const struct dt_vector_indices *indices) {
    json_t *list = json_array();
    for (size_t i = 0; i < indices->count; i++) {
        const int32_t number = indices->at[i];
        json_array_append_new(list, indices->dynamic >> i & 1    ? json_sprintf("?%d", number)
                                    : indices->constant >> i & 1 ? json_sprintf("%%%d", number)
                                                                 : json_integer(number));
    }
    return list;
}

static json_t *write_op(const struct dt_vector_function *function, const struct dt_vector_op *op) {
    const struct dt_vector_form *form = &dt_vector_forms[op->kind];
    json_t *json = json_pack("{ss}", "op", form->name);
    if (op->operands.count > 0) json_object_set_new(json, "of", write_span(function, op->operands));
    if (op->list.count > 0) json_object_set_new(json, form->list, write_span(function, op->list));
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++)
        if (form->attributes[i])
            json_object_set_new(json, form->attributes[i], write_indices(&op->attributes[i]));
    json_object_set_new(json, "type", json_string(dt_vector_type_name(&op->type, false).text));
    return json;
}

json_t *dt_vector_function_write(const struct dt_vector_function *function) {
    json_t *list = json_array();
    for (size_t i = 0; i < function->count; i++)
        json_array_append_new(list, write_op(function, &function->ops[i]));
    return list;
}
