/* The operands of LLVM IR. A constant becomes the operations that make it. */
#include "core/draft.h"
#include "core/floats.h"
#include "ir/llvm/reader.h"

#include <math.h>
#include <stdlib.h>

/* Stands for a local until its definition has been read. Its `position` is FORWARD. */
struct forward {
    struct dt_ir_value value;
    const char *name, *at;
};
#define FORWARD SIZE_MAX

struct dt_ir_op *dt_llvm_emit(struct dt_llvm_reader *reader, const char *name,
                              const struct dt_ir_type *result, size_t count,
                              const struct dt_ir_value *const *operands) {
    struct dt_ir_op *op = DT_NEW(reader->arena, struct dt_ir_op, 1);
    op->name = name;
    op->line = reader->line;
    if (result && !dt_llvm_is_void(result)) {
        op->results.at = DT_NEW(reader->arena, struct dt_ir_value, 1);
        op->results.at[op->results.count++].type = result;
    }
    for (size_t i = 0; i < count; i++)
        dt_llvm_add_operand(reader, op, operands[i]);
    op->next = *reader->link;
    *reader->link = op;
    reader->link = &op->next;
    return op;
}

void dt_llvm_add_operand(struct dt_llvm_reader *reader, struct dt_ir_op *op,
                         const struct dt_ir_value *operand) {
    *DT_APPEND(reader->arena, op->operands.at, op->operands.count) = operand;
}

void dt_llvm_add_attribute(struct dt_llvm_reader *reader, struct dt_ir_op *op, const char *name,
                           const char *text) {
    if (!text) return;
    *DT_APPEND(reader->arena, op->attributes.at, op->attributes.count) =
        (struct dt_ir_attribute){name, text, .is_property = true};
}

void dt_llvm_add_number(struct dt_llvm_reader *reader, struct dt_ir_op *op, const char *name,
                        int64_t number) {
    dt_llvm_add_attribute(reader, op, name,
                          dt_arena_printf(reader->arena, "%" PRId64 " : i64", number));
}

/* ---- Numbers ---- */

/* `+inf`, `-qnan`, `+nan(0x3F)`, `+snan(0x1)`. */
static bool read_special_float(struct dt_llvm_reader *reader, struct dt_type type, dt_uwide *bits) {
    const char *start = reader->at++;
    const int kind = dt_llvm_take_one_of(reader, "inf snan qnan nan ");
    if (kind < 0) {
        reader->at = start;
        return false;
    }
    *bits = dt_float_bits(*start == '-' ? -INFINITY : INFINITY, type);
    if (kind >= 2) *bits |= (dt_uwide)1 << (dt_float_format(type).fraction_bits - 1);
    if (dt_llvm_take(reader, "(")) {
        *bits |= (uint64_t)dt_llvm_number(reader);
        dt_llvm_expect(reader, ")");
    }
    return true;
}

/* Sixteen hex digits are a double, whatever the type; its NaN keeps the top of its payload. */
static dt_uwide narrowed(uint64_t wide, struct dt_type type) {
    const double number = dt_float_value(wide, (struct dt_type)DT_FLOAT(64));
    if (!isnan(number)) return dt_float_bits(number, type);
    return dt_float_bits(wide >> 63 ? -INFINITY : INFINITY, type) |
           (wide << 12 >> 12) >> (52 - dt_float_format(type).fraction_bits);
}

static bool read_float(struct dt_llvm_reader *reader, struct dt_type type, dt_uwide *bits) {
    const char *at = reader->at;
    char *end;
    if ((*at == '+' || *at == '-') && read_special_float(reader, type, bits)) return true;
    if (!strncmp(at, "f0x", 3) || !strncmp(at, "0xH", 3) || !strncmp(at, "0xR", 3))
        *bits = strtoull(at + 3, &end, 16);
    else if (!strncmp(at, "0x", 2) && !strpbrk((char[]){at[2], '\0'}, "KLM"))
        *bits = narrowed(strtoull(at, &end, 16), type);
    else if (dt_scan_is_digit(at[*at == '+' || *at == '-']))
        *bits = dt_float_bits(type.bits == 64 ? strtod(at, &end) : strtold(at, &end), type);
    else
        return false;
    reader->at = end;
    return true;
}

static bool read_bits(struct dt_llvm_reader *reader, const struct dt_ir_type *type,
                      dt_uwide *bits) {
    if (type->scalar != DT_IR_NUMBER || dt_llvm_peek(reader) == '\n') return false;
    const int truth = dt_llvm_take_one_of(reader, "false true ");
    *bits = truth > 0;
    if (truth >= 0 || dt_llvm_take(reader, "zeroinitializer")) return true;
    return dt_type_is_float(type->element) ? read_float(reader, type->element, bits)
                                           : dt_scan_bits(&reader->at, bits);
}

/* An integer of up to 64 bits is signed, as MLIR writes it; all else is hex. */
static const char *bits_text(struct dt_llvm_reader *reader, dt_uwide bits, struct dt_type type) {
    if (type.bits == 1) return bits & 1 ? "true" : "false";
    if (type.bits > 64)
        return dt_arena_printf(reader->arena, "0x%" PRIX64 "%016" PRIX64, (uint64_t)(bits >> 64),
                               (uint64_t)bits);
    if (dt_type_is_float(type)) return dt_arena_printf(reader->arena, "0x%" PRIX64, (uint64_t)bits);
    const unsigned spare = 64U - type.bits;
    return dt_arena_printf(reader->arena, "%" PRId64, (int64_t)((uint64_t)bits << spare) >> spare);
}

/* `c"ab\00"`, from its first quote. */
static const char *read_characters(struct dt_llvm_reader *reader) {
    const char *quoted = dt_llvm_word(reader);
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (const char *at = quoted + 1; at[0] && at[1]; at++) {
        long letter = (unsigned char)*at;
        fputs(at == quoted + 1 ? "[" : ", ", out);
        if (*at == '\\' && *++at != '\\' && at[1]) {
            letter = strtol((char[]){at[0], at[1], '\0'}, NULL, 16);
            at++;
        }
        fprintf(out, "%ld", letter);
    }
    fputs("]", out);
    return dt_draft_close(&draft, reader->arena);
}

static const char *read_list(struct dt_llvm_reader *reader, const struct dt_ir_type *item) {
    DT_LIST(const char *) entries = {0};
    do {
        dt_uwide bits;
        dt_llvm_type(reader);
        if (!read_bits(reader, item, &bits)) return NULL;
        *DT_APPEND(reader->arena, entries.at, entries.count) =
            bits_text(reader, bits, item->element);
    } while (dt_llvm_take(reader, ","));
    if (!dt_llvm_take(reader, ">")) dt_llvm_expect(reader, "]");
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (size_t i = 0; i < entries.count; i++)
        fprintf(out, "%s%s", i == 0 ? "[" : ", ", entries.at[i]);
    fputs("]", out);
    return dt_draft_close(&draft, reader->arena);
}

static const char *read_dense(struct dt_llvm_reader *reader, const struct dt_ir_type *item) {
    dt_uwide bits = 0;
    if (dt_llvm_take(reader, "<") || dt_llvm_take(reader, "[")) return read_list(reader, item);
    if (dt_llvm_take(reader, "c")) return read_characters(reader);
    if (dt_llvm_take(reader, "splat (")) {
        if (!read_bits(reader, dt_llvm_type(reader), &bits)) return NULL;
        dt_llvm_expect(reader, ")");
    } else if (!dt_llvm_take(reader, "zeroinitializer")) {
        return NULL;
    }
    return bits_text(reader, bits, item->element);
}

const char *dt_llvm_numbers(struct dt_llvm_reader *reader, const struct dt_ir_type *type) {
    const bool is_row = type->container == DT_IR_VECTOR || type->container == DT_IR_ARRAY;
    const char *start = reader->at, *dense;
    dt_uwide bits;
    if (type->container == DT_IR_SCALAR && read_bits(reader, type, &bits))
        return dt_arena_printf(reader->arena, "%s : %s", bits_text(reader, bits, type->element),
                               type->text);
    if (is_row && type->item->container == DT_IR_SCALAR && type->scalar == DT_IR_NUMBER &&
        (dense = read_dense(reader, type->item)))
        return dt_arena_printf(reader->arena, "dense<%s> : %s<%" PRId64 "x%s>", dense,
                               type->container == DT_IR_VECTOR ? "vector" : "tensor",
                               type->shape.at[0], type->item->text);
    reader->at = start;
    return NULL;
}

/* ---- Constants ---- */

/* An operation with no operand, made once in a function. `value` may be NULL. */
static const struct dt_ir_value *shared(struct dt_llvm_reader *reader, const char *name,
                                        const struct dt_ir_type *type, const char *value) {
    const char *key = value ? value : dt_arena_printf(reader->arena, "%s %s", name, type->text);
    const struct dt_ir_value *known = dt_table_find(&reader->numbers, key, strlen(key));
    if (known) return known;
    if (dt_llvm_is_void(type)) dt_llvm_fail(reader, "a type that has values");
    struct dt_ir_op **link = reader->link;
    const bool is_held =
        type->container < DT_IR_OPAQUE; /* else it stops only a run that gets here */
    if (is_held) reader->link = reader->numbers_link;
    struct dt_ir_op *op = dt_llvm_emit(reader, name, type, 0, NULL);
    dt_llvm_add_attribute(reader, op, "value", value);
    if (!is_held) return op->results.at;
    reader->numbers_link = reader->link;
    reader->link = link;
    dt_table_put(&reader->numbers, key, op->results.at, reader->arena);
    return op->results.at;
}

static const struct dt_ir_value *integer(struct dt_llvm_reader *reader,
                                         const struct dt_ir_type *type, dt_uwide bits) {
    return shared(reader, "llvm.mlir.constant", type,
                  dt_arena_printf(reader->arena,
                                  type->container == DT_IR_VECTOR ? "dense<%s> : %s" : "%s : %s",
                                  bits_text(reader, bits, type->element), type->text));
}

static const struct dt_ir_value *insert(struct dt_llvm_reader *reader,
                                        const struct dt_ir_value *whole,
                                        const struct dt_ir_value *part, size_t place) {
    const struct dt_ir_value *operands[] = {whole, part, NULL};
    if (whole->type->container == DT_IR_VECTOR) {
        operands[2] = integer(reader, dt_llvm_type_named(reader, "i32"), place);
        return dt_llvm_emit(reader, "llvm.insertelement", whole->type, 3, operands)->results.at;
    }
    struct dt_ir_op *op = dt_llvm_emit(reader, "llvm.insertvalue", whole->type, 2, operands);
    dt_llvm_add_attribute(reader, op, "position",
                          dt_arena_printf(reader->arena, "array<i64: %zu>", place));
    return op->results.at;
}

/* From after its opening bracket. */
static const struct dt_ir_value *read_aggregate(struct dt_llvm_reader *reader,
                                                const struct dt_ir_type *type, const char *close) {
    const struct dt_ir_value *whole = shared(reader, "llvm.mlir.poison", type, NULL);
    for (size_t place = 0; !dt_llvm_take(reader, close); place++) {
        if (place > 0) dt_llvm_expect(reader, ",");
        whole = insert(reader, whole, dt_llvm_operand(reader), place);
    }
    return whole;
}

static const struct dt_ir_value *read_splat(struct dt_llvm_reader *reader,
                                            const struct dt_ir_type *type) {
    const struct dt_ir_value *whole = shared(reader, "llvm.mlir.poison", type, NULL),
                             *part = dt_llvm_operand(reader);
    if (type->container != DT_IR_VECTOR || type->shape.at[0] > 64)
        dt_llvm_fail(reader, "a splat of a number");
    for (int64_t place = 0; place < type->shape.at[0]; place++)
        whole = insert(reader, whole, part, (size_t)place);
    dt_llvm_expect(reader, ")");
    return whole;
}

static const struct dt_ir_value *read_constant(struct dt_llvm_reader *reader,
                                               const struct dt_ir_type *type) {
    static const char *const names[] = {"llvm.mlir.poison", "llvm.mlir.undef", "llvm.mlir.zero",
                                        "llvm.mlir.zero"};
    static const char *const brackets[][2] = {{"<{", "}>"}, {"<", ">"}, {"[", "]"}, {"{", "}"}};
    if (dt_llvm_is_void(type)) dt_llvm_fail(reader, "a type that has values");
    const char *numbers = type->container <= DT_IR_VECTOR ? dt_llvm_numbers(reader, type) : NULL;
    if (numbers) return shared(reader, "llvm.mlir.constant", type, numbers);
    const int plain = dt_llvm_take_one_of(reader, "poison undef null zeroinitializer ");
    if (plain >= 0) return shared(reader, names[plain], type, NULL);
    if (dt_llvm_take(reader, "@")) {
        struct dt_ir_op *op = dt_llvm_emit(reader, "llvm.mlir.addressof", type, 0, NULL);
        dt_llvm_add_attribute(reader, op, "global_name",
                              dt_arena_printf(reader->arena, "@%s", dt_llvm_word(reader)));
        return op->results.at;
    }
    if (dt_llvm_take(reader, "splat (")) return read_splat(reader, type);
    for (size_t i = 0; i < DT_COUNT(brackets); i++)
        if (dt_llvm_take(reader, brackets[i][0]))
            return read_aggregate(reader, type, brackets[i][1]);
    const struct dt_ir_value *expression = dt_llvm_expression(reader);
    if (expression) return expression;
    const char *start = reader->at;
    if (!dt_scan_until(&reader->at, type->container == DT_IR_UNREAD ? ", \n" : ",\n") ||
        reader->at == start)
        dt_llvm_fail(reader, "a value");
    return dt_llvm_emit(reader, "llvm.constant of another kind", type, 0, NULL)->results.at;
}

/* ---- Operands ---- */

/* What an unknown instruction gives may be used as any type. */
static void check_type(struct dt_llvm_reader *reader, const struct dt_ir_type *defined,
                       const struct dt_ir_type *used) {
    if (defined != used && defined->container < DT_IR_OPAQUE &&
        strcmp(defined->text, used->text) != 0)
        dt_llvm_fail(reader, "a value of the type that is written");
}

const struct dt_ir_value *dt_llvm_value(struct dt_llvm_reader *reader,
                                        const struct dt_ir_type *type) {
    if (!dt_llvm_take(reader, "%")) {
        dt_llvm_descend(reader);
        const struct dt_ir_value *constant = read_constant(reader, type);
        reader->depth--;
        return constant;
    }
    const char *name = dt_llvm_word(reader);
    const struct dt_ir_value *known = dt_table_find(&reader->locals, name, strlen(name));
    if (known) {
        check_type(reader, known->type, type);
        return known;
    }
    const struct forward forward = {{type, .position = FORWARD}, name, reader->at};
    return dt_arena_copy(reader->arena, &forward, sizeof forward);
}

void dt_llvm_resolve(struct dt_llvm_reader *reader, struct dt_ir_op *op) {
    for (size_t i = 0; i < op->operands.count; i++) {
        if (op->operands.at[i]->position != FORWARD) continue;
        const struct forward *forward = (const struct forward *)op->operands.at[i];
        reader->at = forward->at;
        op->operands.at[i] = dt_table_find(&reader->locals, forward->name, strlen(forward->name));
        if (!op->operands.at[i]) dt_llvm_fail(reader, "a value that is defined");
        check_type(reader, op->operands.at[i]->type, forward->value.type);
    }
}

const struct dt_ir_value *dt_llvm_operand(struct dt_llvm_reader *reader) {
    const struct dt_ir_type *type = dt_llvm_type(reader);
    const struct dt_llvm_promises promises = dt_llvm_attributes(reader);
    return dt_llvm_promised(reader, dt_llvm_value(reader, type), &promises);
}

static const struct dt_ir_value *binary(struct dt_llvm_reader *reader, const char *name,
                                        const struct dt_ir_value *a, const struct dt_ir_value *b) {
    return dt_llvm_emit(reader, name, a->type, 2, (const struct dt_ir_value *[]){a, b})->results.at;
}

/* Reads `i32 0, 5`, or `i32 0, i32 5` and any more such pairs. Each is half open, and may wrap. */
static const struct dt_ir_value *is_in_range(struct dt_llvm_reader *reader,
                                             const struct dt_ir_value *value) {
    enum { UNSIGNED_BELOW = 6 };
    const struct dt_ir_value *inside = NULL;
    do {
        dt_uwide ends[2];
        for (size_t i = 0; i < 2; i++) {
            if (i > 0) dt_llvm_expect(reader, ",");
            if (dt_llvm_peek(reader) == 'i') dt_llvm_type(reader);
            if (!read_bits(reader, value->type->item, &ends[i])) dt_llvm_fail(reader, "a range");
        }
        const struct dt_ir_value *operands[2];
        operands[0] = binary(reader, "llvm.sub", value, integer(reader, value->type, ends[0]));
        operands[1] = integer(reader, value->type, ends[1] - ends[0]);
        struct dt_ir_op *below =
            dt_llvm_emit(reader, "llvm.icmp", dt_llvm_truth_type(reader, value->type), 2, operands);
        dt_llvm_add_number(reader, below, "predicate", UNSIGNED_BELOW);
        inside = inside ? binary(reader, "llvm.or", inside, below->results.at) : below->results.at;
    } while (dt_llvm_take(reader, ","));
    return inside;
}

const struct dt_ir_value *dt_llvm_promised(struct dt_llvm_reader *reader,
                                           const struct dt_ir_value *value,
                                           const struct dt_llvm_promises *promises) {
    if (value && promises->range && value->type->container <= DT_IR_VECTOR) {
        const char *after = reader->at;
        reader->at = promises->range;
        const struct dt_ir_value *operands[] = {is_in_range(reader, value), value, NULL};
        operands[2] = shared(reader, "llvm.mlir.poison", value->type, NULL);
        value = dt_llvm_emit(reader, "llvm.select", value->type, 3, operands)->results.at;
        reader->at = after;
    }
    /* MLIR has no such operation; the machine gives it its meaning. */
    if (value && promises->is_defined) dt_llvm_emit(reader, "llvm.noundef", NULL, 1, &value);
    return value;
}
