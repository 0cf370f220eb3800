/* Calls: of functions, of intrinsics and of inline assembly. */
#include "core/words.h"
#include "ir/llvm/reader.h"

/* `v4f32`, `i8`, `bf16`, `p3`. */
static bool is_type_suffix(const char *at, size_t length) {
    const char *end = at + length;
    if (*at == 'v') at += 1 + strspn(at + 1, "0123456789");
    if (*at == 'b') at++;
    return at + 1 < end && strchr("ifp", *at) && at + 1 + strspn(at + 1, "0123456789") == end;
}

size_t dt_llvm_untyped_length(const char *name) {
    size_t length = strlen(name);
    for (const char *dot; (dot = memrchr(name, '.', length)) &&
                          is_type_suffix(dot + 1, (size_t)(name + length - dot - 1));)
        length = (size_t)(dot - name);
    return length;
}

/* MLIR makes an operation of an intrinsic that is no target's own. NULL for any other callee. */
static const char *operation_of(struct dt_llvm_reader *reader, const char *callee) {
    if (!dt_starts_with(callee, "llvm.") || dt_starts_with(callee, "llvm.amdgcn.") ||
        dt_starts_with(callee, "llvm.nvvm."))
        return NULL;
    const char *name = callee + strlen("llvm.");
    return dt_arena_printf(reader->arena, "llvm.intr.%.*s", (int)dt_llvm_untyped_length(name),
                           name);
}

/* The attribute that stands for an intrinsic's operand, or NULL. */
static const char *attribute_for(const char *operation, size_t place) {
    static const struct {
        const char *operation;
        size_t place;
        const char *attribute;
    } rows[] = {
        {"llvm.intr.abs", 1, "is_int_min_poison"}, {"llvm.intr.ctlz", 1, "is_zero_poison"},
        {"llvm.intr.cttz", 1, "is_zero_poison"},   {"llvm.intr.is.fpclass", 1, "bit"},
        {"llvm.intr.memcpy", 3, "isVolatile"},     {"llvm.intr.memmove", 3, "isVolatile"},
        {"llvm.intr.memset", 3, "isVolatile"},
    };
    for (size_t i = 0; operation && i < DT_COUNT(rows); i++)
        if (rows[i].place == place && strcmp(rows[i].operation, operation) == 0)
            return rows[i].attribute;
    return NULL;
}

static bool has_no_effect(const char *callee) {
    return dt_starts_with(callee, "llvm.dbg.") || dt_starts_with(callee, "llvm.lifetime.") ||
           dt_starts_with(callee, "llvm.experimental.noalias.") ||
           strcmp(callee, "llvm.donothing") == 0 || strcmp(callee, "llvm.sideeffect") == 0;
}

/* The operations that make constant arguments must come first, so they gather in `call`. */
static void read_arguments(struct dt_llvm_reader *reader, const char *operation,
                           struct dt_ir_op *call) {
    dt_llvm_expect(reader, "(");
    for (size_t place = 0; !dt_llvm_take(reader, ")"); place++) {
        if (place > 0) dt_llvm_expect(reader, ",");
        const char *attribute = attribute_for(operation, place);
        if (!attribute) {
            dt_llvm_add_operand(reader, call, dt_llvm_operand(reader));
            continue;
        }
        const struct dt_ir_type *type = dt_llvm_type(reader);
        dt_llvm_attributes(reader);
        const char *word = dt_llvm_word(reader);
        dt_llvm_add_attribute(reader, call, attribute,
                              type->element.bits == 1
                                  ? word
                                  : dt_arena_printf(reader->arena, "%s : %s", word, type->text));
    }
}

const struct dt_ir_value *dt_llvm_call(struct dt_llvm_reader *reader) {
    const struct dt_llvm_promises promises = dt_llvm_attributes(reader);
    const struct dt_ir_type *result = dt_llvm_type(reader);
    if (dt_llvm_take(reader, "(") && dt_scan_until(&reader->at, "")) dt_llvm_expect(reader, ")");
    struct dt_ir_op call = {0};
    if (dt_llvm_take(reader, "asm")) {
        call.name = "llvm.inline_asm";
        dt_llvm_attributes(reader);
        dt_llvm_add_attribute(reader, &call, "asm_string", dt_llvm_word(reader));
        dt_llvm_expect(reader, ",");
        dt_llvm_add_attribute(reader, &call, "constraints", dt_llvm_word(reader));
        read_arguments(reader, NULL, &call);
    } else if (dt_llvm_take(reader, "@")) {
        const char *callee = dt_llvm_word(reader), *operation = operation_of(reader, callee);
        if (has_no_effect(callee)) return NULL;
        call.name = operation ? operation : "llvm.call";
        if (!operation)
            dt_llvm_add_attribute(reader, &call, "callee",
                                  dt_arena_printf(reader->arena, "@%s", callee));
        read_arguments(reader, operation, &call);
    } else {
        call.name = "llvm.call through a pointer";
    }
    dt_llvm_add_attribute(reader, &call, "fastmathFlags", promises.fast_math);
    struct dt_ir_op *op = dt_llvm_emit(reader, call.name, result, 0, NULL);
    op->operands = call.operands;
    op->attributes = call.attributes;
    return dt_llvm_promised(reader, op->results.at, &promises);
}
