/* Operations that compute, in the arith, index, affine and LLVM dialects. */
#include "ir/affine.h"
#include "lowering/mlir/families/fold/reader.h"

#include <string.h>

enum { MAX_ENTRIES = 2 * DT_FOLD_MAX_LANES }; /* wide-integer emulation doubles the lanes */

uint16_t dt_mlir_fold_emit(struct dt_mlir_fold_reader *reader, struct dt_fold_op op) {
    if (reader->ops.count == DT_FOLD_MAX_PROGRAM_OPS)
        dt_mlir_fold_give_up(reader, "a function with too many operations");
    else
        *DT_APPEND(reader->arena, reader->ops.at, reader->ops.count) = op;
    return (uint16_t)(reader->ops.count - 1);
}

static const char *why_not_type(const struct dt_ir_type *type, bool keeps_vectors) {
    if (!dt_ir_is_plain(type))
        return strstr(type->text, "vector") ? "a vector of another kind" : "a type of another kind";
    if (type->container == DT_IR_TENSOR) return "a tensor";
    if (type->container == DT_IR_MEMREF) return "a memref";
    if (dt_type_is_float(type->element))
        return type->container == DT_IR_VECTOR ? "a vector of floats" : "a float";
    if (type->element.bits > 64) return "an integer of more than 64 bits";
    if (keeps_vectors && type->container == DT_IR_VECTOR && type->shape.count != 1)
        return "a vector whose rank is not one";
    for (size_t i = 0; i < type->shape.count; i++)
        if (type->shape.at[i] <= 0) return "a vector of another kind";
    return dt_ints_product(&type->shape) > MAX_ENTRIES ? "a vector with too many lanes" : NULL;
}

struct dt_mlir_fold_lanes *dt_mlir_fold_define(struct dt_mlir_fold_reader *reader,
                                               const struct dt_ir_value *value,
                                               struct dt_fold_type *type) {
    const struct dt_ir_type *parsed = value->type;
    const char *why = why_not_type(parsed, reader->keeps_vectors);
    if (why) {
        dt_mlir_fold_give_up(reader, why);
        return NULL;
    }
    *type = (struct dt_fold_type){.bits = (uint8_t)parsed->element.bits,
                                  .is_index = parsed->element.format == DT_FORMAT_INDEX};
    size_t count = (size_t)dt_ints_product(&parsed->shape);
    if (reader->keeps_vectors && parsed->container == DT_IR_VECTOR) type->lanes = (uint16_t)count;
    struct dt_mlir_fold_lanes *lanes = &reader->values[value->id - reader->function->first_id];
    lanes->count = reader->keeps_vectors ? 1 : count;
    lanes->at = DT_NEW(reader->arena, uint16_t, lanes->count);
    return lanes;
}

struct dt_mlir_fold_lanes dt_mlir_fold_lanes_of(const struct dt_mlir_fold_reader *reader,
                                                const struct dt_ir_value *value) {
    size_t place = value->id - reader->function->first_id;
    return place < reader->function->id_count ? reader->values[place]
                                              : (struct dt_mlir_fold_lanes){0};
}

/* Lanes of a splat, and the halves of an emulated one, repeat; one operation serves them all. */
static void emit_lane(struct dt_mlir_fold_reader *reader, struct dt_mlir_fold_lanes *lanes,
                      size_t lane, struct dt_fold_op op) {
    for (size_t back = 1; back <= 2 && back <= lane; back++) {
        const struct dt_fold_op *earlier = &reader->ops.at[lanes->at[lane - back]];
        if (earlier->constant == op.constant &&
            memcmp(earlier->operands, op.operands, sizeof op.operands) == 0) {
            lanes->at[lane] = lanes->at[lane - back];
            return;
        }
    }
    lanes->at[lane] = dt_mlir_fold_emit(reader, op);
}

/* ---- Attributes ---- */

static uint8_t read_flags(const struct dt_ir_op *op) {
    const char *overflow = dt_ir_attribute(op, "overflowFlags");
    int64_t flags = 0; /* the LLVM dialect may give a number, whose bits are ours */
    if (overflow && !dt_ir_int(overflow, &flags))
        flags = (dt_ir_has_word(overflow, "nsw") ? DT_FOLD_NSW : 0) |
                (dt_ir_has_word(overflow, "nuw") ? DT_FOLD_NUW : 0);
    flags &= DT_FOLD_NSW | DT_FOLD_NUW;
    return (uint8_t)(flags | (dt_ir_attribute(op, "isExact") ? DT_FOLD_EXACT : 0));
}

static bool has_unknown_flag(const struct dt_ir_op *op) {
    return dt_ir_attribute(op, "isDisjoint") || dt_ir_attribute(op, "nonNeg");
}

static bool read_predicate(const struct dt_ir_op *op, uint8_t *predicate) {
    int64_t number = -1;
    dt_ir_int(dt_ir_attribute(op, "predicate"), &number);
    const char *named = dt_ir_attribute(op, "pred");
    for (*predicate = 0; *predicate < DT_FOLD_PREDICATE_COUNT; ++*predicate)
        if (*predicate == number || dt_ir_has_word(named, dt_fold_predicate_names[*predicate]))
            return true;
    return false;
}

/* ---- Operations. `like` has all but the operands. ---- */

static bool read_constant(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op,
                          struct dt_fold_op like, struct dt_mlir_fold_lanes *result) {
    const char *text = dt_ir_attribute(op, "value");
    int64_t scalar;
    struct dt_ir_numbers numbers = {1, &scalar};
    if (!dt_ir_int(text, &scalar) && !dt_ir_elements(text, &numbers, reader->arena)) return false;
    for (size_t i = 1; reader->keeps_vectors && i < numbers.count; i++)
        if (numbers.at[i] != numbers.at[0])
            return dt_mlir_fold_give_up(reader, "a vector constant that is not a splat");
    /* MLIR 16's arith-expand makes these, and cannot parse them again. */
    if (numbers.count < result->count)
        return dt_mlir_fold_give_up(reader, "a vector constant whose value is a scalar");
    for (size_t lane = 0; lane < result->count; lane++) {
        like.constant = (uint64_t)numbers.at[lane] & UINT64_MAX >> (64 - like.type.bits);
        emit_lane(reader, result, lane, like);
    }
    return true;
}

static uint16_t emit_term(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op,
                          const struct dt_ir_affine *term, size_t dimension_count) {
    static const uint8_t codes[] = {[DT_IR_AFFINE_CONSTANT] = DT_FOLD_TERM_CONSTANT,
                                    [DT_IR_AFFINE_OPERAND] = DT_FOLD_TERM_DIM,
                                    [DT_IR_AFFINE_ADD] = DT_FOLD_TERM_ADD,
                                    [DT_IR_AFFINE_MUL] = DT_FOLD_TERM_MUL,
                                    [DT_IR_AFFINE_FLOORDIV] = DT_FOLD_TERM_FLOORDIV,
                                    [DT_IR_AFFINE_CEILDIV] = DT_FOLD_TERM_CEILDIV,
                                    [DT_IR_AFFINE_MOD] = DT_FOLD_TERM_MOD};
    struct dt_fold_op made = {.code = codes[term->kind], .type = dt_fold_index()};
    if (term->kind == DT_IR_AFFINE_CONSTANT) {
        made.constant = (uint64_t)term->value;
    } else if (term->kind == DT_IR_AFFINE_OPERAND) {
        if ((size_t)term->value >= dimension_count) made.code = DT_FOLD_TERM_SYMBOL;
        size_t id = op->operands.at[term->value]->id;
        made.operands[0] = reader->values[id - reader->function->first_id].at[0];
    } else {
        made.operands[0] = emit_term(reader, op, term->left, dimension_count);
        made.operands[1] = emit_term(reader, op, term->right, dimension_count);
    }
    return dt_mlir_fold_emit(reader, made);
}

static bool read_apply(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op,
                       struct dt_fold_op like, struct dt_mlir_fold_lanes *result) {
    struct dt_ir_affine_map map;
    if (!dt_ir_affine_map(dt_ir_attribute(op, "map"), &map, reader->arena) ||
        map.results.count != 1 || map.dimension_count + map.symbol_count != op->operands.count)
        return false;
    like.operands[0] = emit_term(reader, op, map.results.at[0], map.dimension_count);
    result->at[0] = dt_mlir_fold_emit(reader, like);
    return true;
}

static bool read_second_result(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op,
                               const struct dt_mlir_fold_lanes *first) {
    struct dt_fold_op second = {.code = DT_FOLD_SECOND};
    struct dt_mlir_fold_lanes *result =
        dt_mlir_fold_define(reader, &op->results.at[1], &second.type);
    if (!result || result->count != first->count) return false;
    for (size_t lane = 0; lane < result->count; lane++) {
        second.operands[0] = first->at[lane];
        emit_lane(reader, result, lane, second);
    }
    return true;
}

static bool read_elementwise(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op,
                             struct dt_fold_op like, struct dt_mlir_fold_lanes *result) {
    if (op->operands.count != dt_fold_kinds[like.code].operand_count) return false;
    if (like.code == DT_FOLD_CMP && !read_predicate(op, &like.predicate)) return false;
    like.flags = read_flags(op);
    for (size_t lane = 0; lane < result->count; lane++) {
        for (size_t i = 0; i < op->operands.count; i++) {
            struct dt_mlir_fold_lanes operand = dt_mlir_fold_lanes_of(reader, op->operands.at[i]);
            if (operand.count != 1 && operand.count != result->count) return false;
            like.operands[i] = operand.at[operand.count == 1 ? 0 : lane];
        }
        if (like.code == DT_FOLD_BITCAST &&
            reader->ops.at[like.operands[0]].type.bits != like.type.bits)
            return false;
        emit_lane(reader, result, lane, like);
    }
    return !dt_fold_is_extended(&like) || read_second_result(reader, op, result);
}

static bool name_op(const struct dt_mlir_fold_reader *reader, const char *name,
                    struct dt_fold_op *op) {
    bool is_llvm = strncmp(name, "llvm.", strlen("llvm.")) == 0;
    if (reader->keeps_vectors && is_llvm != (strcmp(reader->function->name, "llvm.func") == 0))
        return false;
    if (!is_llvm)
        return dt_fold_op_named(name, strlen(name), op) && op->code != DT_FOLD_ARGUMENT &&
               op->code != DT_FOLD_SECOND && !dt_fold_is_term(op);
    for (op->code = 0; op->code < DT_FOLD_CODE_COUNT; op->code++)
        if (dt_mlir_fold_llvm_names[op->code] &&
            strcmp(name, dt_mlir_fold_llvm_names[op->code]) == 0)
            return true;
    return false;
}

static bool read_op(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op) {
    for (size_t i = 0; i < op->operands.count; i++)
        if (dt_mlir_fold_lanes_of(reader, op->operands.at[i]).count == 0) return false;
    struct dt_fold_op like = {0};
    if (!name_op(reader, op->name, &like) ||
        (like.code == DT_FOLD_BROADCAST && !reader->keeps_vectors))
        return !reader->keeps_vectors && dt_mlir_fold_read_move(reader, op);
    if (op->results.count != 1U + dt_fold_is_extended(&like) || has_unknown_flag(op)) return false;
    struct dt_mlir_fold_lanes *result = dt_mlir_fold_define(reader, op->results.at, &like.type);
    if (!result) return false;
    if (like.code == DT_FOLD_CONSTANT) return read_constant(reader, op, like, result);
    if (like.code == DT_FOLD_APPLY) return read_apply(reader, op, like, result);
    return read_elementwise(reader, op, like, result);
}

/* The struct of an llvm.func's results has no lanes; the reader of results looks through it. */
static bool builds_struct(const struct dt_ir_op *op) {
    return op->results.count == 1 && op->results.at[0].type->container == DT_IR_STRUCT &&
           (strcmp(op->name, "llvm.insertvalue") == 0 || strcmp(op->name, "llvm.mlir.undef") == 0 ||
            strcmp(op->name, "llvm.mlir.poison") == 0);
}

const struct dt_ir_op *dt_mlir_fold_read_ops(struct dt_mlir_fold_reader *reader,
                                             const struct dt_ir_block *block) {
    for (const struct dt_ir_op *op = block->first; op && !reader->unsupported; op = op->next) {
        if (strcmp(op->name, "func.return") == 0 || strcmp(op->name, "llvm.return") == 0) return op;
        if (!builds_struct(op) && !read_op(reader, op)) dt_mlir_fold_give_up(reader, op->name);
    }
    dt_mlir_fold_give_up(reader, "a function that does not return");
    return NULL;
}
