/* A function's arguments and results, for a user's function and for a pass's output. */
#include "core/case.h"
#include "lowering/mlir/families/fold/reader.h"

#include <string.h>

#define CHANGED_SIGNATURE "a changed function type"

struct returned {
    size_t count;
    struct dt_mlir_fold_lanes at[DT_FOLD_MAX_RESULTS];
};

static const struct dt_ir_block *start(struct dt_mlir_fold_reader *reader) {
    reader->values = DT_NEW(reader->arena, struct dt_mlir_fold_lanes, reader->function->id_count);
    const struct dt_ir_block *body = dt_ir_body(reader->function);
    if (!body) dt_mlir_fold_give_up(reader, "a function with branches");
    return body;
}

/* Several results of an llvm.func are a chain of llvm.insertvalue, whose last word counts. */
static bool read_struct(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op,
                        struct returned *returned) {
    for (; op && strcmp(op->name, "llvm.insertvalue") == 0; op = op->operands.at[0]->op) {
        struct dt_ir_numbers position;
        if (op->operands.count != 2 || op->operands.at[0]->id >= op->results.at[0].id ||
            !dt_ir_ints(dt_ir_attribute(op, "position"), &position, reader->arena) ||
            position.count != 1 || position.at[0] < 0 || position.at[0] >= DT_FOLD_MAX_RESULTS)
            return false;
        size_t place = (size_t)position.at[0];
        returned->count = DT_MAX(returned->count, place + 1);
        if (returned->at[place].count == 0)
            returned->at[place] = dt_mlir_fold_lanes_of(reader, op->operands.at[1]);
    }
    return true;
}

static bool read_body(struct dt_mlir_fold_reader *reader, const struct dt_ir_block *body,
                      struct returned *returned) {
    const struct dt_ir_op *end = dt_mlir_fold_read_ops(reader, body);
    if (!end) return false;
    if (end->operands.count == 0) return dt_mlir_fold_give_up(reader, "a function with no result");
    if (end->operands.count > DT_FOLD_MAX_RESULTS)
        return dt_mlir_fold_give_up(reader, "a function with too many results");
    *returned = (struct returned){.count = end->operands.count};
    for (size_t i = 0; i < returned->count; i++)
        returned->at[i] = dt_mlir_fold_lanes_of(reader, end->operands.at[i]);
    bool is_known =
        returned->at[0].count > 0 || read_struct(reader, end->operands.at[0]->op, returned);
    for (size_t i = 0; i < returned->count; i++)
        is_known &= returned->at[i].count > 0;
    return is_known || dt_mlir_fold_give_up(reader, "a result of another kind");
}

/* ---- A user's function ---- */

static bool read_case(struct dt_mlir_fold_reader *reader, struct returned *returned) {
    const struct dt_ir_block *body = start(reader);
    if (!body) return false;
    if (body->arguments.count > DT_FOLD_MAX_ARGUMENTS)
        return dt_mlir_fold_give_up(reader, "a function with too many arguments");
    for (size_t i = 0; i < body->arguments.count; i++) {
        struct dt_fold_op argument = {.code = DT_FOLD_ARGUMENT};
        struct dt_mlir_fold_lanes *lanes =
            dt_mlir_fold_define(reader, &body->arguments.at[i], &argument.type);
        if (!lanes) return false;
        lanes->at[0] = dt_mlir_fold_emit(reader, argument);
    }
    return read_body(reader, body, returned) &&
           (reader->ops.count <= DT_FOLD_MAX_CASE_OPS ||
            dt_mlir_fold_give_up(reader, "a function with too many operations"));
}

struct dt_case *dt_mlir_fold_read_case(const struct dt_ir_op *function, struct dt_arena *arena,
                                       const char **unsupported) {
    struct dt_mlir_fold_reader reader = {arena, function, .keeps_vectors = true};
    struct returned returned = {0};
    if (!read_case(&reader, &returned)) {
        *unsupported = reader.unsupported;
        return NULL;
    }
    struct dt_fold_case *fold = (struct dt_fold_case *)dt_case_new(&dt_fold_family, arena);
    fold->count = reader.ops.count;
    for (size_t i = 0; i < fold->count; i++)
        fold->ops[i] = reader.ops.at[i];
    fold->result_count = returned.count;
    for (size_t i = 0; i < returned.count; i++)
        fold->results[i] = returned.at[i].at[0];
    return &fold->head;
}

/* ---- A pass's output. Wide-integer emulation turns each wide argument and result into a vector of
 * its two halves, the low one first; the program takes and gives them whole. ---- */

static uint16_t emit(struct dt_mlir_fold_reader *reader, enum dt_fold_code code,
                     struct dt_fold_type type, uint16_t first, uint16_t second) {
    return dt_mlir_fold_emit(
        reader,
        (struct dt_fold_op){.code = (uint8_t)code, .type = type, .operands = {first, second}});
}

static uint16_t emit_half_width(struct dt_mlir_fold_reader *reader, struct dt_fold_type wide) {
    return dt_mlir_fold_emit(
        reader,
        (struct dt_fold_op){.code = DT_FOLD_CONSTANT, .type = wide, .constant = wide.bits / 2U});
}

/* How many entries of `type` stand for one lane of `asked`: 1, 2, or 0 if they cannot. */
static size_t entries_a_lane(struct dt_fold_type asked, struct dt_fold_type type, size_t count) {
    size_t entries = type.bits == asked.bits ? 1 : 2 * type.bits == asked.bits ? 2 : 0;
    if (entries == 2 && asked.is_index) return 0;
    return count == entries * DT_MAX(asked.lanes, 1U) ? entries : 0;
}

static bool bind_argument(struct dt_mlir_fold_reader *reader, const struct dt_ir_value *value,
                          struct dt_fold_type asked) {
    struct dt_fold_type type;
    struct dt_mlir_fold_lanes *lanes = dt_mlir_fold_define(reader, value, &type);
    size_t entries = lanes ? entries_a_lane(asked, type, lanes->count) : 0;
    if (entries == 0) return dt_mlir_fold_give_up(reader, CHANGED_SIGNATURE);
    uint16_t whole = (uint16_t)value->position, parts[2] = {whole};
    asked.lanes = 0;
    if (entries == 2) {
        uint16_t high = emit(reader, DT_FOLD_SHRU, asked, whole, emit_half_width(reader, asked));
        parts[0] = emit(reader, DT_FOLD_TRUNC, type, whole, 0);
        parts[1] = emit(reader, DT_FOLD_TRUNC, type, high, 0);
    } else if (type.is_index != asked.is_index) {
        parts[0] = emit(reader, DT_FOLD_INDEX_CASTS, type, whole, 0);
    }
    for (size_t i = 0; i < lanes->count; i++)
        lanes->at[i] = parts[i % entries];
    return true;
}

static uint16_t join_halves(struct dt_mlir_fold_reader *reader, const uint16_t halves[2],
                            struct dt_fold_type wide) {
    uint16_t low = emit(reader, DT_FOLD_EXTU, wide, halves[0], 0);
    uint16_t high = emit(reader, DT_FOLD_EXTU, wide, halves[1], 0);
    high = emit(reader, DT_FOLD_SHL, wide, high, emit_half_width(reader, wide));
    return emit(reader, DT_FOLD_OR, wide, low, high);
}

static bool give_result(struct dt_mlir_fold_reader *reader, struct dt_mlir_fold_lanes lanes,
                        struct dt_fold_type asked, struct dt_mlir_fold_lanes *results) {
    size_t entries =
        lanes.at ? entries_a_lane(asked, reader->ops.at[lanes.at[0]].type, lanes.count) : 0;
    if (entries == 0) return dt_mlir_fold_give_up(reader, CHANGED_SIGNATURE);
    uint16_t given = 0;
    for (size_t i = 0; i < lanes.count; i += entries) {
        const uint16_t *parts = &lanes.at[i];
        if (i == 0 || memcmp(parts, parts - entries, entries * sizeof *parts) != 0)
            given = entries == 1 ? *parts : join_halves(reader, parts, dt_fold_int(asked.bits));
        *DT_APPEND(reader->arena, results->at, results->count) = given;
    }
    return true;
}

static bool read_output(struct dt_mlir_fold_reader *reader, const struct dt_fold_function *asked,
                        struct dt_mlir_fold_lanes *results) {
    const struct dt_ir_block *body = start(reader);
    size_t argument_count = dt_fold_argument_count(asked);
    if (!body || body->arguments.count != argument_count)
        return dt_mlir_fold_give_up(reader, CHANGED_SIGNATURE);
    for (size_t i = 0; i < argument_count; i++) {
        struct dt_fold_op scalar = asked->ops[i];
        scalar.type.lanes = 0;
        dt_mlir_fold_emit(reader, scalar);
    }
    for (size_t i = 0; i < argument_count; i++)
        if (!bind_argument(reader, &body->arguments.at[i], asked->ops[i].type)) return false;
    struct returned returned = {0};
    if (!read_body(reader, body, &returned)) return false;
    if (returned.count != asked->result_count)
        return dt_mlir_fold_give_up(reader, CHANGED_SIGNATURE);
    for (size_t i = 0; i < returned.count; i++)
        if (!give_result(reader, returned.at[i], asked->ops[asked->results[i]].type, results))
            return false;
    return !reader->unsupported;
}

const struct dt_fold_function *dt_mlir_fold_read_output(const struct dt_ir_op *function,
                                                        const struct dt_fold_function *asked,
                                                        struct dt_arena *arena,
                                                        const char **unsupported) {
    struct dt_mlir_fold_reader reader = {arena, function};
    struct dt_mlir_fold_lanes results = {0};
    if (read_output(&reader, asked, &results)) {
        const struct dt_fold_function program = {reader.ops.at, reader.ops.count, results.at,
                                                 results.count};
        struct dt_error error;
        if (dt_fold_check(&program, &error)) return dt_arena_copy(arena, &program, sizeof program);
        dt_mlir_fold_give_up(&reader, "output outside the family's typing rules or limits");
    }
    *unsupported = reader.unsupported;
    return NULL;
}
