#include "core/families/fold_json.h"

#include "core/spelling.h"

#include <stdlib.h>
#include <string.h>

static const char return_name[] = "func.return";
static const char second_suffix[] = "#1";

struct reader {
    struct dt_arena *arena;
    struct dt_error *error;
    size_t max_ops;
    json_t *places; /* from an id to the place of its value */
    DT_LIST(struct dt_fold_op) ops;
    DT_LIST(uint16_t) results;
};

static bool add(struct reader *reader, struct dt_fold_op op, uint16_t *place) {
    if (reader->ops.count == reader->max_ops)
        return DT_FAIL_LIMIT(reader->error, "more than %zu operations", reader->max_ops);
    *place = (uint16_t)reader->ops.count;
    *DT_APPEND(reader->arena, reader->ops.at, reader->ops.count) = op;
    return true;
}

/* "r#1" is the second result of r, which becomes an operation when it is first used. */
static bool read_use(struct reader *reader, const json_t *json, uint16_t *place) {
    const char *id = json_string_value(json);
    if (id == NULL) return DT_FAIL(reader->error, "an operand must be the id of an operation");
    const json_t *known = json_object_get(reader->places, id);
    if (known != NULL) {
        *place = (uint16_t)json_integer_value(known);
        return true;
    }
    const char *suffix = strrchr(id, '#');
    if (reader->ops.count > 0 && suffix != NULL && strcmp(suffix, second_suffix) == 0)
        known = json_object_get(reader->places,
                                dt_arena_text(reader->arena, id, (size_t)(suffix - id)));
    if (known == NULL) return DT_FAIL(reader->error, "no earlier operation has the id \"%s\"", id);
    const uint16_t first = (uint16_t)json_integer_value(known);
    struct dt_fold_op second = {DT_FOLD_SECOND, .type = reader->ops.at[first].type,
                                .operands = {first}};
    if (reader->ops.at[first].code == DT_FOLD_ADDU_EXTENDED)
        second.type = (struct dt_fold_type){.bits = 1, .lanes = second.type.lanes};
    if (!add(reader, second, place)) return false;
    json_object_set_new(reader->places, id, json_integer(*place));
    return true;
}

static bool read_term(struct reader *reader, const json_t *json, uint16_t *place) {
    struct dt_fold_op term = {DT_FOLD_TERM_CONSTANT, .type = dt_fold_index()};
    if (json == NULL) return DT_FAIL(reader->error, "\"expr\" is missing");
    if (!json_is_array(json))
        return dt_json_bits(json, &term.constant, reader->error) && add(reader, term, place);

    const char *signs[DT_FOLD_CODE_COUNT - DT_FOLD_TERM_DIM + 1] = {NULL};
    for (size_t code = DT_FOLD_TERM_DIM; code < DT_FOLD_CODE_COUNT; code++)
        signs[code - DT_FOLD_TERM_DIM] = dt_fold_kinds[code].name;
    size_t sign;
    if (json_array_size(json) < 2)
        return DT_FAIL(reader->error, "a term is a number, or a sign and its operands");
    if (!dt_json_choice(json_array_get(json, 0), signs, &sign, reader->error)) return false;
    term.code = (uint8_t)(DT_FOLD_TERM_DIM + sign);
    const size_t count = dt_fold_kinds[term.code].operand_count;
    if (json_array_size(json) != count + 1)
        return DT_FAIL(reader->error, "\"%s\" takes %zu operands", signs[sign], count);
    for (size_t i = 0; i < count; i++)
        if (!(count == 1 ? read_use : read_term)(reader, json_array_get(json, i + 1),
                                                 &term.operands[i]))
            return false;
    return add(reader, term, place);
}

static bool read_name(const char *name, struct dt_fold_op *op, struct dt_error *error) {
    if (name == NULL) return DT_FAIL(error, "\"op\" must be the name of an operation");
    if (strcmp(name, dt_fold_kinds[DT_FOLD_ARGUMENT].name) == 0) return true;
    if (dt_fold_op_named(name, strlen(name), op)) return true;
    struct dt_guess guess = {.typed = name};
    dt_guess_offer(&guess, return_name);
    for (size_t code = 0; code <= DT_FOLD_APPLY; code++) {
        if (code != DT_FOLD_SECOND) dt_guess_offer(&guess, dt_fold_kinds[code].name);
        if (dt_fold_kinds[code].index_name) dt_guess_offer(&guess, dt_fold_kinds[code].index_name);
    }
    return DT_FAIL_UNKNOWN(&guess, "operation", error);
}

static bool read_type(const json_t *json, struct dt_fold_op *op, struct dt_error *error) {
    if (json_is_string(json) &&
        dt_fold_type_parse(json_string_value(json), json_string_length(json), &op->type))
        return true;
    return DT_FAIL(error, "\"type\" must be i1 to i64, index, or a vector of 1 to %d of them",
                   DT_FOLD_MAX_LANES);
}

/* The value may be written signed or unsigned. */
static bool read_constant(const json_t *json, struct dt_fold_op *op, struct dt_error *error) {
    uint64_t bits = json_is_true(json);
    if (json == NULL) return DT_FAIL(error, "\"value\" is missing");
    if (!json_is_boolean(json) && !dt_json_bits(json, &bits, error))
        return DT_FAIL_IN(error, "value");
    const unsigned top = op->type.bits - 1u;
    if (bits >> top > 1 && ~bits >> top != 0)
        return DT_FAIL(error, "the value does not fit %s", dt_fold_type_name(op->type).text);
    op->constant = bits & UINT64_MAX >> (63 - top);
    return true;
}

static bool read_predicate(const json_t *json, struct dt_fold_op *op, struct dt_error *error) {
    size_t predicate;
    if (json == NULL) return DT_FAIL(error, "\"predicate\" is missing");
    if (!dt_json_choice(json, dt_fold_predicate_names, &predicate, error))
        return DT_FAIL_IN(error, "predicate");
    op->predicate = (uint8_t)predicate;
    return true;
}

static bool read_flags(const json_t *json, struct dt_fold_op *op, struct dt_error *error) {
    if (json != NULL && !json_is_array(json)) return DT_FAIL(error, "\"flags\" must be a list");
    for (size_t i = 0, flag; i < json_array_size(json); i++) {
        if (!dt_json_choice(json_array_get(json, i), dt_fold_flag_names, &flag, error))
            return DT_FAIL_IN(error, "flags");
        op->flags |= (uint8_t)(1u << flag);
    }
    return true;
}

static bool read_operands(struct reader *reader, const json_t *json, struct dt_fold_op *op) {
    const size_t count = dt_fold_kinds[op->code].operand_count;
    if (json_array_size(json) != count)
        return DT_FAIL(reader->error, "\"args\" must list %zu operands", count);
    for (size_t i = 0; i < count; i++)
        if (!read_use(reader, json_array_get(json, i), &op->operands[i])) return false;
    return true;
}

/* The keys that only some operations have. */
static bool read_particulars(struct reader *reader, const json_t *json, struct dt_fold_op *op) {
    const char *own = op->code == DT_FOLD_CONSTANT ? "value"
                      : op->code == DT_FOLD_APPLY  ? "expr"
                      : op->code == DT_FOLD_CMP    ? "predicate"
                                                   : "flags";
    const bool has_args = op->code != DT_FOLD_APPLY && dt_fold_kinds[op->code].operand_count > 0;
    const char *const keys[] = {"id", "op", "type", own, has_args ? "args" : NULL, NULL};
    const json_t *value = json_object_get(json, own);
    if (!dt_json_keys(json, keys, reader->error)) return false;
    if (has_args && !read_operands(reader, json_object_get(json, "args"), op)) return false;
    switch (op->code) {
    case DT_FOLD_CONSTANT: return read_constant(value, op, reader->error);
    case DT_FOLD_APPLY: return read_term(reader, value, &op->operands[0]);
    case DT_FOLD_CMP: return read_predicate(value, op, reader->error);
    default: return read_flags(value, op, reader->error);
    }
}

static bool read_return(struct reader *reader, const json_t *json) {
    static const char *const keys[] = {"op", "args", NULL};
    const json_t *args = json_object_get(json, "args");
    if (!dt_json_keys(json, keys, reader->error)) return false;
    if (json_array_size(args) == 0) return DT_FAIL(reader->error, "\"args\" must list the results");
    for (size_t i = 0; i < json_array_size(args); i++)
        if (!read_use(reader, json_array_get(args, i),
                      DT_APPEND(reader->arena, reader->results.at, reader->results.count)))
            return false;
    return true;
}

static bool read_op(struct reader *reader, const json_t *json) {
    const char *name = json_string_value(json_object_get(json, "op"));
    if (reader->results.count > 0) return DT_FAIL(reader->error, "it follows %s", return_name);
    if (name != NULL && strcmp(name, return_name) == 0) return read_return(reader, json);

    struct dt_fold_op op = {.code = DT_FOLD_ARGUMENT};
    uint16_t place;
    if (!read_name(name, &op, reader->error) ||
        !read_type(json_object_get(json, "type"), &op, reader->error) ||
        !read_particulars(reader, json, &op) || !add(reader, op, &place))
        return false;
    const json_t *id = json_object_get(json, "id");
    if (id == NULL) return true;
    if (!json_is_string(id) || json_object_get(reader->places, json_string_value(id)) != NULL)
        return DT_FAIL(reader->error, "\"id\" must be a string that no other operation has");
    json_object_set_new(reader->places, json_string_value(id), json_integer(place));
    return true;
}

static bool read_ops(struct reader *reader, const json_t *json) {
    if (json_array_size(json) == 0) return DT_FAIL(reader->error, "must be a list of operations");
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!read_op(reader, json_array_get(json, i)))
            return DT_FAIL_IN(reader->error, "entry %zu", i);
    if (reader->results.count == 0)
        *DT_APPEND(reader->arena, reader->results.at, reader->results.count) =
            (uint16_t)(reader->ops.count - 1);
    return true;
}

bool dt_fold_read(const json_t *json, size_t max_ops, struct dt_fold_function *function,
                  struct dt_arena *arena, struct dt_error *error) {
    struct reader reader = {
        .arena = arena, .error = error, .max_ops = max_ops, .places = json_object()};
    const bool was_read = read_ops(&reader, json);
    json_decref(reader.places);
    *function = (struct dt_fold_function){reader.ops.at, reader.ops.count, reader.results.at,
                                          reader.results.count};
    return was_read && dt_fold_check(function, error);
}

struct writer {
    const struct dt_fold_op *ops;
    uint16_t *entries; /* of each operation, its place in the JSON list */
};

static json_t *write_id(const struct writer *writer, size_t at) {
    const struct dt_fold_op *op = &writer->ops[at];
    if (op->code == DT_FOLD_SECOND)
        return json_sprintf("v%u%s", writer->entries[op->operands[0]], second_suffix);
    return json_sprintf("%c%u", op->code == DT_FOLD_ARGUMENT ? 'x' : 'v', writer->entries[at]);
}

static json_t *write_ids(const struct writer *writer, const uint16_t *places, size_t count) {
    json_t *ids = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(ids, write_id(writer, places[i]));
    return ids;
}

static json_t *write_term(const struct writer *writer, size_t at) {
    const struct dt_fold_op *term = &writer->ops[at];
    const char *sign = dt_fold_kinds[term->code].name;
    if (term->code == DT_FOLD_TERM_CONSTANT) return dt_json_number((int64_t)term->constant);
    if (term->code < DT_FOLD_TERM_CONSTANT)
        return json_pack("[so]", sign, write_id(writer, term->operands[0]));
    return json_pack("[soo]", sign, write_term(writer, term->operands[0]),
                     write_term(writer, term->operands[1]));
}

static json_t *write_flags(unsigned flags) {
    json_t *names = json_array();
    for (size_t flag = 0; dt_fold_flag_names[flag] != NULL; flag++)
        if (flags >> flag & 1) json_array_append_new(names, json_string(dt_fold_flag_names[flag]));
    return names;
}

static json_t *write_op(const struct writer *writer, size_t at) {
    const struct dt_fold_op *op = &writer->ops[at];
    const size_t operand_count = dt_fold_kinds[op->code].operand_count;
    json_t *json = json_pack("{soss}", "id", write_id(writer, at), "op", dt_fold_op_name(op));
    if (op->flags != 0) json_object_set_new(json, "flags", write_flags(op->flags));
    if (op->code == DT_FOLD_CMP)
        json_object_set_new(json, "predicate", json_string(dt_fold_predicate_names[op->predicate]));
    if (op->code == DT_FOLD_CONSTANT)
        json_object_set_new(json, "value", dt_json_number(dt_fold_printed(op->constant, op->type)));
    else if (op->code == DT_FOLD_APPLY)
        json_object_set_new(json, "expr", write_term(writer, op->operands[0]));
    else if (operand_count > 0)
        json_object_set_new(json, "args", write_ids(writer, op->operands, operand_count));
    json_object_set_new(json, "type", json_string(dt_fold_type_name(op->type).text));
    return json;
}

json_t *dt_fold_write(const struct dt_fold_function *function) {
    const struct writer writer = {function->ops,
                                  dt_allocated(calloc(function->count + 1, sizeof(uint16_t)))};
    json_t *list = json_array();
    for (size_t at = 0; at < function->count; at++) {
        if (function->ops[at].code == DT_FOLD_SECOND || dt_fold_is_term(&function->ops[at]))
            continue;
        writer.entries[at] = (uint16_t)json_array_size(list);
        json_array_append_new(list, write_op(&writer, at));
    }
    json_array_append_new(list,
                          json_pack("{ssso}", "op", return_name, "args",
                                    write_ids(&writer, function->results, function->result_count)));
    free(writer.entries);
    return list;
}
