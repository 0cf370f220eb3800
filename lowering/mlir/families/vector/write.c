#include "lowering/mlir/families/vector/write.h"

#include "lowering/mlir/families/vector/passes.h"

#define TYPE(type) dt_vector_type_name(type, true).text

struct writer {
    FILE *out;
    struct dt_vector_function function;
    const char *pipeline;
    size_t index_arguments; /* how many have been used */
};

static bool is_transfer(const struct dt_vector_op *op) {
    return op->kind == DT_VECTOR_TRANSFER_READ || op->kind == DT_VECTOR_TRANSFER_WRITE;
}

/* An operation's numbers as MLIR takes them: some are never literals, and some operations are
 * given the dynamic extents of their result. */
static struct dt_vector_indices spelled(const struct dt_vector_op *op, size_t attribute) {
    struct dt_vector_indices indices = op->attributes[attribute];
    if (op->kind == DT_VECTOR_CREATE_MASK || op->kind == DT_VECTOR_TENSOR_EXTRACT ||
        (is_transfer(op) && attribute == 0))
        indices.constant = (uint8_t)~indices.dynamic;
    if (attribute == 0 && (op->kind == DT_VECTOR_EMPTY || op->kind == DT_VECTOR_SPLAT)) {
        for (size_t d = 0; d < op->type.rank; d++)
            if (op->type.dynamic >> d & 1) indices.at[indices.count++] = op->type.shape[d];
        indices.dynamic = UINT8_MAX;
    }
    return indices;
}

void dt_vector_list_index_arguments(const struct dt_vector_case *vector,
                                    struct dt_vector_index_arguments *arguments) {
    arguments->count = 0;
    for (size_t value = 0; value < vector->count; value++)
        for (size_t attribute = 0; attribute < DT_VECTOR_ATTRIBUTES; attribute++) {
            const struct dt_vector_indices indices = spelled(&vector->ops[value], attribute);
            for (size_t i = 0; i < indices.count; i++)
                if (indices.dynamic >> i & 1) arguments->at[arguments->count++] = indices.at[i];
        }
}

static const char *comma(size_t place) {
    return place > 0 ? ", " : "";
}

static void write_entries(struct writer *writer, const struct dt_vector_op *op, size_t attribute) {
    const struct dt_vector_indices indices = spelled(op, attribute);
    for (size_t i = 0; i < indices.count; i++) {
        if (indices.dynamic >> i & 1)
            fprintf(writer->out, "%s%%i%zu", comma(i), writer->index_arguments++);
        else
            fprintf(writer->out, "%s%s%d", comma(i), indices.constant >> i & 1 ? "%c" : "",
                    indices.at[i]);
    }
}

static void write_numbers(const struct writer *writer, struct dt_vector_span span,
                          const char *mark) {
    for (size_t i = 0; i < span.count; i++)
        fprintf(writer->out, "%s%s%" PRId64, comma(i), mark,
                dt_vector_numbers(&writer->function, span)[i]);
}

static void write_extents(FILE *out, const struct dt_vector_type *type, size_t count) {
    for (size_t d = 0; d < count; d++)
        fprintf(out, "%s%d", comma(d), type->shape[d]);
}

static void write_ones(FILE *out, size_t count) {
    for (size_t d = 0; d < count; d++)
        fprintf(out, "%s1", comma(d));
}

static void write_nested(FILE *out, const struct dt_vector_type *type, size_t depth,
                         const int64_t *elements) {
    if (depth == type->rank) {
        fprintf(out, dt_type_is_float(type->element) ? "0x%" PRIx64 : "%" PRIu64,
                (uint64_t)*elements);
        return;
    }
    fputc('[', out);
    for (ptrdiff_t i = 0; i < type->shape[depth]; i++) {
        fputs(comma((size_t)i), out);
        write_nested(out, type, depth + 1, elements + i * dt_vector_count_from(type, depth + 1));
    }
    fputc(']', out);
}

static void write_constant(const struct writer *writer, const struct dt_vector_op *op) {
    const bool is_dense = op->type.container != DT_IN_SCALAR;
    fputs(is_dense ? "dense<" : "", writer->out);
    write_nested(writer->out, &op->type, op->list.count == 1 ? op->type.rank : 0,
                 dt_vector_numbers(&writer->function, op->list));
    fputs(is_dense ? ">" : "", writer->out);
}

static void write_transfer_attributes(const struct writer *writer, const struct dt_vector_op *op) {
    FILE *out = writer->out;
    if (op->operands.count > 2)
        fprintf(out, ", %%%" PRId64, dt_vector_numbers(&writer->function, op->operands)[2]);
    fputs(" {in_bounds = [", out);
    for (size_t d = 0; d < op->in_bounds.count; d++)
        fprintf(out, "%s%s", comma(d), op->in_bounds.at[d] ? "true" : "false");
    fputs("], permutation_map = affine_map<(", out);
    for (size_t d = 0; d < op->indices.count; d++)
        fprintf(out, "%sd%zu", comma(d), d);
    fputs(") -> (", out);
    for (size_t d = 0; d < op->map.count; d++)
        fprintf(out, "%s%s%d", comma(d), op->map.at[d] < 0 ? "" : "d", DT_MAX(op->map.at[d], 0));
    fputs(")>}", out);
}

static void write_pad_body(const struct writer *writer, const struct dt_vector_op *op) {
    fputs("{\n  ^bb0(", writer->out);
    for (size_t d = 0; d < op->type.rank; d++)
        fprintf(writer->out, "%s%%d%zu: index", comma(d), d);
    fprintf(writer->out, "):\n    tensor.yield %%%" PRId64 " : %s\n  }",
            dt_vector_numbers(&writer->function, op->operands)[1],
            dt_type_name(op->type.element).text);
    dt_vector_write_pad_mark(writer->pipeline, &op->type, writer->out);
}

/* What follows each name. After a $: a and b are operands and o is all of them; A, B and R are the
 * types of a, b and the result; a digit is that attribute; the rest are in write_field. */
static const char *const syntax[DT_VECTOR_KIND_COUNT] = {
    [DT_VECTOR_CONSTANT] = " $v : $R",
    [DT_VECTOR_POISON] = " : $R",
    [DT_VECTOR_EMPTY] = "($0) : $R",
    [DT_VECTOR_CONSTANT_MASK] = " [$1] : $R",
    [DT_VECTOR_CREATE_MASK] = " $1 : $R",
    [DT_VECTOR_BROADCAST] = " $a : $A to $R",
    [DT_VECTOR_SPLAT] = " $a$d : $R",
    [DT_VECTOR_SHAPE_CAST] = " $a : $A to $R",
    [DT_VECTOR_CAST] = " $a : $A to $R",
    [DT_VECTOR_BITCAST] = " $a : $A to $R",
    [DT_VECTOR_TRANSPOSE] = " $a, [$0] : $A to $R",
    [DT_VECTOR_SHUFFLE] = " $o [$l] : $A, $B",
    [DT_VECTOR_INTERLEAVE] = " $o : $A -> $R",
    [DT_VECTOR_FROM_ELEMENTS] = " $o : $R",
    [DT_VECTOR_EXTRACT] = " $a[$0] : $R from $A",
    [DT_VECTOR_TENSOR_EXTRACT] = " $a[$0] : $A",
    [DT_VECTOR_INSERT] = " $o[$0] : $A into $B",
    [DT_VECTOR_EXTRACT_STRIDED_SLICE] =
        "($a) {offsets = [$0], sizes = [$s], strides = [$u]} : ($A) -> $R",
    [DT_VECTOR_INSERT_STRIDED_SLICE] = "($o) {offsets = [$0], strides = [$U]} : ($A, $B) -> $B",
    [DT_VECTOR_EXTRACT_SLICE] = " $a[$0] [$1] [$2] : $A to $R",
    [DT_VECTOR_INSERT_SLICE] = " $a into $b[$0] [$1] [$2] : $A into $B",
    [DT_VECTOR_PAD] = " $a low[$0] high[$1] $p : $A to $R",
    [DT_VECTOR_TRANSFER_READ] = " $a[$0], $b$t : $A, $R",
    [DT_VECTOR_TRANSFER_WRITE] = " $a, $b[$0]$t : $A, $B",
};

static void write_field(struct writer *writer, const struct dt_vector_op *op, char field) {
    FILE *out = writer->out;
    const struct dt_vector_function *function = &writer->function;
    switch (field) {
    case 'a':
    case 'b':
        fprintf(out, "%%%" PRId64, dt_vector_numbers(function, op->operands)[field - 'a']);
        break;
    case 'A':
    case 'B': fputs(TYPE(dt_vector_operand_type(function, op, (size_t)(field - 'A'))), out); break;
    case 'R': fputs(TYPE(&op->type), out); break;
    case 'o': write_numbers(writer, op->operands, "%"); break;
    case 'l': write_numbers(writer, op->list, ""); break;
    case 'v': write_constant(writer, op); break;
    case 's': write_extents(out, &op->type, op->offsets.count); break;
    case 'u': write_ones(out, op->offsets.count); break;
    case 'U': write_ones(out, dt_vector_operand_type(function, op, 0)->rank); break;
    case 'p': write_pad_body(writer, op); break;
    case 't': write_transfer_attributes(writer, op); break;
    case 'd':
        fputs(op->type.dynamic ? "[" : "", out);
        write_entries(writer, op, 0);
        fputs(op->type.dynamic ? "]" : "", out);
        break;
    default: write_entries(writer, op, (size_t)(field - '0'));
    }
}

static void write_op(struct writer *writer, size_t value) {
    const struct dt_vector_op *op = &writer->function.ops[value];
    /* No custom form of these two is read by every release. */
    const bool is_generic =
        op->kind == DT_VECTOR_EXTRACT_STRIDED_SLICE || op->kind == DT_VECTOR_INSERT_STRIDED_SLICE;
    fprintf(writer->out, is_generic ? "  %%%zu = \"%s\"" : "  %%%zu = %s", value,
            dt_vector_forms[op->kind].name);
    for (const char *at = syntax[op->kind]; *at; at++) {
        if (*at == '$')
            write_field(writer, op, *++at);
        else
            fputc(*at, writer->out);
    }
    fputc('\n', writer->out);
}

static void write_index_constants(const struct dt_vector_case *vector, FILE *out) {
    bool is_written[2 * DT_VECTOR_MAX_ELEMENTS + 1] = {false};
    for (size_t value = 0; value < vector->count; value++)
        for (size_t attribute = 0; attribute < DT_VECTOR_ATTRIBUTES; attribute++) {
            const struct dt_vector_indices indices = spelled(&vector->ops[value], attribute);
            for (size_t i = 0; i < indices.count; i++) {
                const int32_t number = indices.at[i];
                if (!(indices.constant >> i & 1) || is_written[DT_VECTOR_MAX_ELEMENTS + number])
                    continue;
                is_written[DT_VECTOR_MAX_ELEMENTS + number] = true;
                fprintf(out, "  %%c%d = arith.constant %d : index\n", number, number);
            }
        }
}

static void start_run_time_attribute(FILE *out, size_t argument, size_t *written) {
    fprintf(out, "%s" DT_RUN_TIME_ATTRIBUTE "%zu = array<i64: ",
            (*written)++ == 0 ? "\n    attributes {" : ">, ", argument);
}

static void write_run_time_attributes(const struct writer *writer,
                                      const struct dt_vector_index_arguments *indices) {
    size_t argument = 0, written = 0;
    for (size_t value = 0; value < writer->function.count; value++) {
        const struct dt_vector_op *op = &writer->function.ops[value];
        if (op->kind != DT_VECTOR_ARGUMENT) continue;
        if (op->type.dynamic || op->list.count > 0)
            start_run_time_attribute(writer->out, argument, &written);
        write_extents(writer->out, &op->type, op->type.dynamic ? op->type.rank : 0);
        write_numbers(writer, op->list, "");
        argument++;
    }
    for (size_t i = 0; i < indices->count; i++) {
        start_run_time_attribute(writer->out, argument++, &written);
        fprintf(writer->out, "%d", indices->at[i]);
    }
    if (written > 0) fputs(">}", writer->out);
}

void dt_vector_write_mlir(const struct dt_vector_case *vector, const char *symbol, FILE *out) {
    struct writer writer = {out, dt_vector_function_of(vector), vector->passes};
    const struct dt_vector_type *result = &vector->ops[vector->count - 1].type;
    struct dt_vector_index_arguments indices;
    dt_vector_list_index_arguments(vector, &indices);
    size_t arguments = 0;
    fprintf(out, "func.func @%s(", symbol);
    for (size_t value = 0; value < vector->count; value++)
        if (vector->ops[value].kind == DT_VECTOR_ARGUMENT)
            fprintf(out, "%s%%%zu: %s", comma(arguments++), value, TYPE(&vector->ops[value].type));
    for (size_t i = 0; i < indices.count; i++)
        fprintf(out, "%s%%i%zu: index", comma(arguments++), i);
    fprintf(out, ") -> %s", TYPE(result));
    write_run_time_attributes(&writer, &indices);
    fputs(" {\n", out);
    write_index_constants(vector, out);
    for (size_t value = 0; value < vector->count; value++)
        if (vector->ops[value].kind != DT_VECTOR_ARGUMENT) write_op(&writer, value);
    fprintf(out, "  return %%%zu : %s\n}\n", vector->count - 1, TYPE(result));
    dt_vector_write_scripts(vector->passes, out);
}
