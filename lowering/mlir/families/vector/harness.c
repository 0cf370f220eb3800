#include "lowering/mlir/families/vector/harness.h"

#include "lowering/mlir/families/vector/write.h"

#include <string.h>

enum { ALIGNMENT = 16, WORD_BYTES = 8, DESCRIPTOR_HEAD_WORDS = 3 };

/* @drive calls a function once a round and prints each result. @memrefCopy is what a strided
 * memref.copy becomes; it is here because not every installation has MLIR's run-time library. */
static const char support[] =
    "llvm.func @write(i32, !llvm.ptr, i64) -> i64\n"
    "llvm.func @drive(%call: !llvm.ptr, %inputs: !llvm.ptr, %step: i64, %bytes: i64, %rounds: i64) "
    "{\n"
    "  %zero = llvm.mlir.constant(0 : i64) : i64\n"
    "  %one = llvm.mlir.constant(1 : i64) : i64\n"
    "  %stdout = llvm.mlir.constant(1 : i32) : i32\n"
    "  %out = llvm.alloca %bytes x i8 {alignment = 16} : (i64) -> !llvm.ptr\n"
    "  llvm.br ^round(%zero, %inputs : i64, !llvm.ptr)\n"
    "^round(%n: i64, %in: !llvm.ptr):\n"
    "  llvm.call %call(%in, %out) : !llvm.ptr, (!llvm.ptr, !llvm.ptr) -> ()\n"
    "  %written = llvm.call @write(%stdout, %out, %bytes) : (i32, !llvm.ptr, i64) -> i64\n"
    "  %next = llvm.add %n, %one : i64\n"
    "  %next_in = llvm.getelementptr %in[%step] : (!llvm.ptr, i64) -> !llvm.ptr, i8\n"
    "  %more = llvm.icmp \"slt\" %next, %rounds : i64\n"
    "  llvm.cond_br %more, ^round(%next, %next_in : i64, !llvm.ptr), ^done\n"
    "^done:\n"
    "  llvm.return\n"
    "}\n"
    "llvm.func @word(%words: !llvm.ptr, %n: i64) -> i64 {\n"
    "  %at = llvm.getelementptr %words[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i64\n"
    "  %word = llvm.load %at : !llvm.ptr -> i64\n"
    "  llvm.return %word : i64\n"
    "}\n"
    "llvm.func @address(%memref: !llvm.ptr, %element: i64, %bytes: i64) -> !llvm.ptr {\n"
    "  %zero = llvm.mlir.constant(0 : i64) : i64\n"
    "  %one = llvm.mlir.constant(1 : i64) : i64\n"
    "  %two = llvm.mlir.constant(2 : i64) : i64\n"
    "  %rank = llvm.call @word(%memref, %zero) : (!llvm.ptr, i64) -> i64\n"
    "  %pointer = llvm.call @word(%memref, %one) : (!llvm.ptr, i64) -> i64\n"
    "  %fields = llvm.inttoptr %pointer : i64 to !llvm.ptr\n"
    "  %base = llvm.call @word(%fields, %one) : (!llvm.ptr, i64) -> i64\n"
    "  %offset = llvm.call @word(%fields, %two) : (!llvm.ptr, i64) -> i64\n"
    "  llvm.br ^test(%rank, %element, %offset : i64, i64, i64)\n"
    "^test(%left: i64, %rest: i64, %sum: i64):\n"
    "  %more = llvm.icmp \"sgt\" %left, %zero : i64\n"
    "  llvm.cond_br %more, ^dimension, ^last\n"
    "^dimension:\n"
    "  %size_at = llvm.add %left, %two : i64\n"
    "  %stride_at = llvm.add %size_at, %rank : i64\n"
    "  %size = llvm.call @word(%fields, %size_at) : (!llvm.ptr, i64) -> i64\n"
    "  %stride = llvm.call @word(%fields, %stride_at) : (!llvm.ptr, i64) -> i64\n"
    "  %is_empty = llvm.icmp \"sle\" %size, %zero : i64\n"
    "  llvm.cond_br %is_empty, ^past, ^divide\n"
    "^divide:\n"
    "  %index = llvm.urem %rest, %size : i64\n"
    "  %outer = llvm.udiv %rest, %size : i64\n"
    "  %term = llvm.mul %index, %stride : i64\n"
    "  %total = llvm.add %sum, %term : i64\n"
    "  %fewer = llvm.sub %left, %one : i64\n"
    "  llvm.br ^test(%fewer, %outer, %total : i64, i64, i64)\n"
    "^last:\n"
    "  %is_inside = llvm.icmp \"eq\" %rest, %zero : i64\n"
    "  llvm.cond_br %is_inside, ^inside, ^past\n"
    "^inside:\n"
    "  %distance = llvm.mul %sum, %bytes : i64\n"
    "  %number = llvm.add %base, %distance : i64\n"
    "  %address = llvm.inttoptr %number : i64 to !llvm.ptr\n"
    "  llvm.return %address : !llvm.ptr\n"
    "^past:\n"
    "  %null = llvm.mlir.zero : !llvm.ptr\n"
    "  llvm.return %null : !llvm.ptr\n"
    "}\n"
    "llvm.func @memrefCopy(%bytes: i64, %source: !llvm.ptr, %target: !llvm.ptr) {\n"
    "  %zero = llvm.mlir.constant(0 : i64) : i64\n"
    "  %one = llvm.mlir.constant(1 : i64) : i64\n"
    "  %null = llvm.mlir.zero : !llvm.ptr\n"
    "  llvm.br ^test(%zero : i64)\n"
    "^test(%n: i64):\n"
    "  %from = llvm.call @address(%source, %n, %bytes) : (!llvm.ptr, i64, i64) -> !llvm.ptr\n"
    "  %more = llvm.icmp \"ne\" %from, %null : !llvm.ptr\n"
    "  llvm.cond_br %more, ^copy, ^done\n"
    "^copy:\n"
    "  %to = llvm.call @address(%target, %n, %bytes) : (!llvm.ptr, i64, i64) -> !llvm.ptr\n"
    "  \"llvm.intr.memmove\"(%to, %from, %bytes) {isVolatile = false} : (!llvm.ptr, !llvm.ptr, "
    "i64) -> ()\n"
    "  %next = llvm.add %n, %one : i64\n"
    "  llvm.br ^test(%next : i64)\n"
    "^done:\n"
    "  llvm.return\n"
    "}\n";

static bool is_in_memory(const struct dt_vector_type *type) {
    return type->container >= DT_IN_TENSOR;
}

/* LLVM packs the innermost row of a vector bit by bit, and gives that row, like any element in
 * memory, a power of two of bytes. */
struct layout {
    size_t row_length, row_bytes, bytes;
};

static struct layout layout_of(const struct dt_vector_type *type) {
    const bool has_rows = type->container == DT_IN_VECTOR && type->rank > 0;
    struct layout layout = {has_rows ? (size_t)type->shape[type->rank - 1] : 1, .row_bytes = 1};
    while (layout.row_bytes * 8 < layout.row_length * type->element.bits)
        layout.row_bytes *= 2;
    layout.bytes = (size_t)dt_vector_count(type) / layout.row_length * layout.row_bytes;
    return layout;
}

static size_t first_bit(const struct dt_vector_type *type, struct layout layout, size_t element) {
    return element / layout.row_length * layout.row_bytes * 8 +
           element % layout.row_length * type->element.bits;
}

const char *dt_vector_why_not_run(const struct dt_vector_case *vector) {
    for (size_t value = 0; value < vector->count; value++) {
        const struct dt_vector_op *op = &vector->ops[value];
        const unsigned bits = op->type.element.bits;
        if ((op->kind == DT_VECTOR_TRANSFER_READ || op->kind == DT_VECTOR_TRANSFER_WRITE) &&
            (bits < 8 || (bits & (bits - 1)) != 0))
            return "a transfer of elements that vectors pack more tightly than memory does";
        if (op->type.element.format > DT_FORMAT_BRAIN) return "a float type that the host lacks";
    }
    return NULL;
}

static const struct dt_vector_type *result_of(const struct dt_vector_case *vector) {
    return &vector->ops[vector->count - 1].type;
}

/* A tensor is printed as its memref descriptor, and then its elements. */
static size_t descriptor_bytes(const struct dt_vector_type *type) {
    return is_in_memory(type) ? (DESCRIPTOR_HEAD_WORDS + 2 * (size_t)type->rank) * WORD_BYTES : 0;
}

static size_t result_bytes(const struct dt_vector_type *type) {
    return descriptor_bytes(type) + layout_of(type).bytes;
}

static int64_t rounds_of(const struct dt_vector_case *vector) {
    const struct dt_vector_function function = dt_vector_function_of(vector);
    return dt_vector_rounds(&function);
}

size_t dt_vector_printed_bytes(const struct dt_vector_case *vector) {
    return (size_t)rounds_of(vector) * result_bytes(result_of(vector));
}

/* Where an argument starts among one round's inputs; past the last value, their size. */
static size_t input_offset(const struct dt_vector_case *vector, size_t value) {
    size_t offset = 0;
    for (size_t earlier = 0; earlier < value; earlier++)
        if (vector->ops[earlier].kind == DT_VECTOR_ARGUMENT)
            offset += (layout_of(&vector->ops[earlier].type).bytes / ALIGNMENT + 1) * ALIGNMENT;
    return offset;
}

static void pack_input(const struct dt_vector_function *function, size_t value, int64_t round,
                       uint8_t *bytes) {
    const struct dt_vector_type *type = &function->ops[value].type;
    const struct layout layout = layout_of(type);
    for (int32_t element = 0; element < dt_vector_count(type); element++) {
        const uint64_t bits = dt_vector_input(function, value, element, round);
        for (size_t bit = 0, at = first_bit(type, layout, (size_t)element);
             bit < type->element.bits; bit++, at++)
            bytes[at / 8] |= (uint8_t)((bits >> bit & 1) << at % 8);
    }
}

static void write_inputs(const struct dt_vector_call *call, FILE *out, struct dt_arena *arena) {
    const struct dt_vector_function function = dt_vector_function_of(call->vector);
    const size_t step = input_offset(call->vector, function.count);
    const int64_t rounds = dt_vector_rounds(&function);
    uint8_t *bytes = DT_NEW(arena, uint8_t, step * (size_t)rounds + 1);
    for (size_t value = 0; value < function.count; value++)
        for (int64_t round = 0; function.ops[value].kind == DT_VECTOR_ARGUMENT && round < rounds;
             round++)
            pack_input(&function, value, round,
                       bytes + (size_t)round * step + input_offset(call->vector, value));
    fprintf(out, "llvm.mlir.global internal @%s_inputs(\"", call->symbol);
    for (size_t i = 0; i <= step * (size_t)rounds; i++)
        fprintf(out, "\\%02X", bytes[i]);
    fprintf(out, "\") {alignment = %d}\n", ALIGNMENT);
}

static const char *llvm_type(const struct dt_vector_type *type, struct dt_arena *arena) {
    if (is_in_memory(type))
        return type->rank == 0
                   ? "!llvm.struct<(ptr, ptr, i64)>"
                   : dt_arena_printf(
                         arena, "!llvm.struct<(ptr, ptr, i64, array<%d x i64>, array<%d x i64>)>",
                         type->rank, type->rank);
    const char *text = dt_arena_printf(arena, "%s", dt_type_name(type->element).text);
    if (type->container == DT_IN_SCALAR) return text;
    text = dt_arena_printf(arena, "vector<%zux%s>", layout_of(type).row_length, text);
    for (int d = type->rank - 2; d >= 0; d--)
        text = dt_arena_printf(arena, "!llvm.array<%d x %s>", type->shape[d], text);
    return text;
}

/* The operands of a call, each added with a comma before it. */
struct operands {
    FILE *out;
    struct dt_arena *arena;
    const char *names, *types;
    size_t numbers;
};

static void add_operand(struct operands *operands, const char *prefix, size_t number,
                        const char *type) {
    const char *comma = *operands->names ? ", " : "";
    operands->names =
        dt_arena_printf(operands->arena, "%s%s%%%s%zu", operands->names, comma, prefix, number);
    operands->types = dt_arena_printf(operands->arena, "%s%s%s", operands->types, comma, type);
}

static void add_number(struct operands *operands, int32_t number) {
    fprintf(operands->out, "  %%n%zu = llvm.mlir.constant(%d : i64) : i64\n", operands->numbers,
            number);
    add_operand(operands, "n", operands->numbers++, "i64");
}

static void add_argument(struct operands *operands, const struct dt_vector_case *vector,
                         size_t value) {
    const struct dt_vector_type *type = &vector->ops[value].type;
    fprintf(operands->out,
            "  %%at%zu = llvm.getelementptr %%in[%zu] : (!llvm.ptr) -> !llvm.ptr, i8\n", value,
            input_offset(vector, value));
    if (!is_in_memory(type)) {
        const char *name = llvm_type(type, operands->arena);
        fprintf(operands->out, "  %%v%zu = llvm.load %%at%zu {alignment = 1} : !llvm.ptr -> %s\n",
                value, value, name);
        add_operand(operands, "v", value, name);
        return;
    }
    add_operand(operands, "at", value, "!llvm.ptr");
    add_operand(operands, "at", value, "!llvm.ptr");
    add_number(operands, 0);
    for (size_t d = 0; d < type->rank; d++)
        add_number(operands, type->shape[d]);
    for (size_t d = 0; d < type->rank; d++)
        add_number(operands, dt_vector_count_from(type, d + 1));
}

static void write_caller(const struct dt_vector_call *call, FILE *out, struct dt_arena *arena) {
    const struct dt_vector_type *result = result_of(call->vector);
    const char *type = llvm_type(result, arena);
    struct operands operands = {out, arena, "", ""};
    struct dt_vector_index_arguments indices;
    dt_vector_list_index_arguments(call->vector, &indices);
    fprintf(out, "llvm.func @%s_call(%%in: !llvm.ptr, %%out: !llvm.ptr) {\n", call->symbol);
    for (size_t value = 0; value < call->vector->count; value++)
        if (call->vector->ops[value].kind == DT_VECTOR_ARGUMENT)
            add_argument(&operands, call->vector, value);
    for (size_t i = 0; i < indices.count; i++)
        add_number(&operands, indices.at[i]);
    fprintf(out, "  %%result = llvm.call @%s(%s) : (%s) -> %s\n", call->symbol, operands.names,
            operands.types, type);
    fprintf(out, "  llvm.store %%result, %%out {alignment = 1} : %s, !llvm.ptr\n", type);
    if (is_in_memory(result))
        fprintf(out,
                "  %%from = llvm.extractvalue %%result[1] : %s\n"
                "  %%to = llvm.getelementptr %%out[%zu] : (!llvm.ptr) -> !llvm.ptr, i8\n"
                "  %%bytes = llvm.mlir.constant(%zu : i64) : i64\n"
                "  \"llvm.intr.memcpy\"(%%to, %%from, %%bytes) {isVolatile = false}"
                " : (!llvm.ptr, !llvm.ptr, i64) -> ()\n",
                type, descriptor_bytes(result), layout_of(result).bytes);
    fputs("  llvm.return\n}\n", out);
}

static void write_drive(const struct dt_vector_call *call, size_t n, FILE *out) {
    const struct dt_vector_case *vector = call->vector;
    fprintf(out, "  %%call%zu = llvm.mlir.addressof @%s_call : !llvm.ptr\n", n, call->symbol);
    fprintf(out, "  %%in%zu = llvm.mlir.addressof @%s_inputs : !llvm.ptr\n", n, call->symbol);
    fprintf(out, "  %%step%zu = llvm.mlir.constant(%zu : i64) : i64\n", n,
            input_offset(vector, vector->count));
    fprintf(out, "  %%bytes%zu = llvm.mlir.constant(%zu : i64) : i64\n", n,
            result_bytes(result_of(vector)));
    fprintf(out, "  %%rounds%zu = llvm.mlir.constant(%" PRId64 " : i64) : i64\n", n,
            rounds_of(vector));
    fprintf(out,
            "  llvm.call @drive(%%call%zu, %%in%zu, %%step%zu, %%bytes%zu, %%rounds%zu)"
            " : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()\n",
            n, n, n, n, n);
}

void dt_vector_write_harness(const struct dt_vector_call *calls, size_t count, FILE *out,
                             struct dt_arena *arena) {
    fputs(support, out);
    for (size_t i = 0; i < count; i++) {
        write_inputs(&calls[i], out, arena);
        write_caller(&calls[i], out, arena);
    }
    fputs("llvm.func @main() {\n"
          "  %stdout = llvm.mlir.constant(1 : i32) : i32\n"
          "  %one = llvm.mlir.constant(1 : i64) : i64\n"
          "  %byte = llvm.alloca %one x i8 : (i64) -> !llvm.ptr\n"
          "  %written = llvm.call @write(%stdout, %byte, %one) : (i32, !llvm.ptr, i64) -> i64\n",
          out);
    for (size_t i = 0; i < count; i++)
        write_drive(&calls[i], i, out);
    fputs("  llvm.return\n}\n", out);
}

static bool read_shape(const struct dt_vector_type *type, const char *printed,
                       struct dt_ints *shape) {
    int64_t words[DESCRIPTOR_HEAD_WORDS + 2 * DT_VECTOR_MAX_RANK] = {0};
    memcpy(words, printed, descriptor_bytes(type));
    const int64_t *sizes = words + DESCRIPTOR_HEAD_WORDS, *strides = sizes + type->rank;
    bool is_expected = true, is_dense = words[DESCRIPTOR_HEAD_WORDS - 1] == 0;
    shape->count = type->rank;
    for (size_t d = 0; d < type->rank; d++) {
        shape->at[d] = is_in_memory(type) ? sizes[d] : type->shape[d];
        is_expected = is_expected && shape->at[d] == type->shape[d];
        if (sizes[d] > 1 && strides[d] != dt_vector_count_from(type, d + 1)) is_dense = false;
    }
    return is_dense || !is_expected;
}

bool dt_vector_read_printed(const struct dt_vector_case *vector, const char *printed,
                            struct dt_vector_run *run, struct dt_arena *arena) {
    const struct dt_vector_type *type = result_of(vector);
    const struct layout layout = layout_of(type);
    const size_t count = (size_t)dt_vector_count(type);
    run->rounds = rounds_of(vector);
    run->elements.count = (size_t)run->rounds * count;
    run->elements.at = DT_NEW(arena, int64_t, run->elements.count);
    for (size_t n = 0; n < run->elements.count; n++) {
        const char *bytes = printed + n / count * result_bytes(type) + descriptor_bytes(type);
        uint64_t bits = 0;
        for (size_t bit = 0, at = first_bit(type, layout, n % count); bit < type->element.bits;
             bit++, at++)
            bits |= (uint64_t)((uint8_t)bytes[at / 8] >> at % 8 & 1) << bit;
        run->elements.at[n] = (int64_t)bits;
    }
    return read_shape(type, printed, &run->shape);
}
