#include "core/families/vector.h"

#include <string.h>

enum {
    SCALAR = 1 << DT_IN_SCALAR,
    VECTOR = 1 << DT_IN_VECTOR,
    TENSOR = 1 << DT_IN_TENSOR,
    MEMREF = 1 << DT_IN_MEMREF,
};

// clang-format off
const struct dt_vector_form dt_vector_forms[DT_VECTOR_KIND_COUNT] = {
    [DT_VECTOR_ARGUMENT] = {"argument", .list = "values",
        .containers = SCALAR | VECTOR | TENSOR | MEMREF},
    [DT_VECTOR_CONSTANT] = {"arith.constant", .list = "values",
        .containers = SCALAR | VECTOR | TENSOR},
    [DT_VECTOR_POISON] = {"ub.poison", .containers = SCALAR | VECTOR},
    [DT_VECTOR_EMPTY] = {"tensor.empty", .containers = TENSOR},
    [DT_VECTOR_CONSTANT_MASK] = {"vector.constant_mask", .attributes = {NULL, "sizes"},
        .containers = VECTOR},
    [DT_VECTOR_CREATE_MASK] = {"vector.create_mask", .attributes = {NULL, "sizes"},
        .computed = 2, .containers = VECTOR},
    [DT_VECTOR_BROADCAST] = {"vector.broadcast", 1, 1, .containers = VECTOR},
    [DT_VECTOR_SPLAT] = {"tensor.splat", 1, 1, .containers = TENSOR},
    [DT_VECTOR_SHAPE_CAST] = {"vector.shape_cast", 1, 1, .containers = VECTOR},
    [DT_VECTOR_CAST] = {"tensor.cast", 1, 1, .containers = TENSOR},
    [DT_VECTOR_BITCAST] = {"vector.bitcast", 1, 1, .containers = VECTOR},
    [DT_VECTOR_TRANSPOSE] = {"vector.transpose", 1, 1, .attributes = {"permutation"},
        .containers = VECTOR},
    [DT_VECTOR_SHUFFLE] = {"vector.shuffle", 2, 2, .list = "mask", .containers = VECTOR},
    [DT_VECTOR_INTERLEAVE] = {"vector.interleave", 2, 2, .containers = VECTOR},
    [DT_VECTOR_FROM_ELEMENTS] = {"vector.from_elements", 1, DT_VECTOR_MAX_ELEMENTS,
        .containers = VECTOR},
    [DT_VECTOR_EXTRACT] = {"vector.extract", 1, 1, .attributes = {"position"},
        .computed = 1, .containers = SCALAR | VECTOR},
    [DT_VECTOR_TENSOR_EXTRACT] = {"tensor.extract", 1, 1, .attributes = {"position"},
        .computed = 1, .containers = SCALAR},
    [DT_VECTOR_INSERT] = {"vector.insert", 2, 2, .attributes = {"position"},
        .computed = 1, .containers = VECTOR},
    [DT_VECTOR_EXTRACT_STRIDED_SLICE] = {"vector.extract_strided_slice", 1, 1,
        .attributes = {"offsets"}, .containers = VECTOR},
    [DT_VECTOR_INSERT_STRIDED_SLICE] = {"vector.insert_strided_slice", 2, 2,
        .attributes = {"offsets"}, .containers = VECTOR},
    [DT_VECTOR_EXTRACT_SLICE] = {"tensor.extract_slice", 1, 1,
        .attributes = {"offsets", "sizes", "strides"}, .computed = 7, .containers = TENSOR},
    [DT_VECTOR_INSERT_SLICE] = {"tensor.insert_slice", 2, 2,
        .attributes = {"offsets", "sizes", "strides"}, .computed = 7, .containers = TENSOR},
    [DT_VECTOR_PAD] = {"tensor.pad", 2, 2, .attributes = {"low", "high"},
        .computed = 3, .containers = TENSOR},
    [DT_VECTOR_TRANSFER_READ] = {"vector.transfer_read", 2, 3,
        .attributes = {"indices", "map", "in_bounds"}, .computed = 1, .containers = VECTOR},
    [DT_VECTOR_TRANSFER_WRITE] = {"vector.transfer_write", 2, 3,
        .attributes = {"indices", "map", "in_bounds"}, .computed = 1, .containers = TENSOR},
    [DT_VECTOR_PERMUTE] = {"permute", 0, DT_VECTOR_MAX_ELEMENTS, .list = "units",
        .attributes = {"unit_bits"}},
};
// clang-format on

struct dt_vector_op *dt_vector_append(struct dt_vector_function *function, enum dt_vector_kind kind,
                                      struct dt_arena *arena) {
    struct dt_vector_op *op = DT_APPEND(arena, function->ops, function->count);
    memset(op, 0, sizeof *op);
    op->kind = kind;
    return op;
}

struct dt_vector_span dt_vector_store(struct dt_vector_function *function, const int64_t *numbers,
                                      size_t count, struct dt_arena *arena) {
    const struct dt_vector_span span = {(uint32_t)function->number_count, (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        *DT_APPEND(arena, function->numbers, function->number_count) = numbers[i];
    return span;
}

bool dt_vector_adopt(struct dt_vector_case *vector, const struct dt_vector_function *function,
                     struct dt_error *error) {
    if (function->count > DT_VECTOR_MAX_OPS)
        return DT_FAIL(error, "a case has at most %d operations", DT_VECTOR_MAX_OPS);
    if (function->number_count > DT_VECTOR_MAX_NUMBERS)
        return DT_FAIL(error, "a case has at most %d operands, values and mask entries",
                       DT_VECTOR_MAX_NUMBERS);
    vector->count = function->count;
    vector->number_count = function->number_count;
    for (size_t i = 0; i < function->count; i++)
        vector->ops[i] = function->ops[i];
    for (size_t i = 0; i < function->number_count; i++)
        vector->numbers[i] = function->numbers[i];
    return true;
}

static uint64_t scramble(uint64_t bits) {
    for (int step = 0; step < 3; step++)
        bits = (bits ^ bits >> 31) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return bits ^ bits >> 32;
}

uint64_t dt_vector_input(const struct dt_vector_function *function, size_t value, int32_t element,
                         int64_t round) {
    const struct dt_vector_op *op = &function->ops[value];
    if (op->list.count > 0)
        return (uint64_t)dt_vector_numbers(function, op->list)[(uint32_t)element % op->list.count];
    uint64_t bits = scramble((uint64_t)round << 40 | value << 20 | (uint64_t)element);
    /* A host may change a NaN as it moves it. With this bit of every nibble clear, none arises. */
    for (size_t i = 0; i < function->count; i++)
        if (dt_type_is_float(function->ops[i].type.element) && op->type.element.bits >= 4)
            bits &= UINT64_C(0xbbbbbbbbbbbbbbbb);
    return dt_vector_low_bits(bits, op->type.element.bits);
}

int64_t dt_vector_rounds(const struct dt_vector_function *function) {
    enum { TELLING_BITS = 32 };
    int64_t narrowest = function->ops[function->count - 1].type.element.bits;
    for (size_t i = 0; i < function->count; i++) {
        const struct dt_vector_op *op = &function->ops[i];
        const bool is_input = op->kind == DT_VECTOR_ARGUMENT && op->list.count == 0;
        if (is_input || op->kind == DT_VECTOR_BITCAST)
            narrowest = DT_MIN(narrowest, op->type.element.bits);
    }
    return (TELLING_BITS + narrowest - 1) / narrowest;
}

static bool read_case_ops(const json_t *json, void *holder, struct dt_arena *arena,
                          struct dt_error *error) {
    struct dt_vector_function function = {0};
    return dt_vector_function_read(json, &function, arena, error) &&
           dt_vector_adopt(holder, &function, error);
}

static json_t *write_case_ops(const void *holder) {
    const struct dt_vector_function function = dt_vector_function_of(holder);
    return dt_vector_function_write(&function);
}

static const struct dt_field case_fields[] = {
    {DT_FIELD(struct dt_vector_case, passes, TEXT), .max_count = DT_MAX_PIPELINE_BYTES},
    {DT_FIELD(struct dt_vector_case, ops, CUSTOM), .flags = DT_REQUIRED, .read = read_case_ops,
     .write = write_case_ops},
};

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_vector_case *vector = (struct dt_vector_case *)any;
    if (vector->passes[0] == '\0') strcpy(vector->passes, "canonicalize");
    const struct dt_vector_function function = dt_vector_function_of(vector);
    return dt_vector_check(&function, true, error);
}

static bool read_program_ops(const json_t *json, void *holder, struct dt_arena *arena,
                             struct dt_error *error) {
    struct dt_vector_program *program = holder;
    return dt_vector_function_read(json, &program->function, arena, error);
}

static json_t *write_program_ops(const void *holder) {
    const struct dt_vector_program *program = holder;
    return program->function.count > 0 ? dt_vector_function_write(&program->function) : NULL;
}

static const struct dt_field run_fields[] = {
    {DT_FIELD(struct dt_vector_run, shape, INTS)},
    {DT_FIELD(struct dt_vector_run, rounds, INT), .min = 1, .max = DT_VECTOR_MAX_ROUNDS,
     .fallback = 1},
    {DT_FIELD(struct dt_vector_run, elements, NUMBERS), .flags = DT_REQUIRED, .min = INT64_MIN,
     .max = INT64_MAX},
};

static const struct dt_record run_record = DT_RECORD(struct dt_vector_run, run_fields);

static const struct dt_field program_fields[] = {
    {DT_KEY("ops", struct dt_vector_program, function, CUSTOM), .read = read_program_ops,
     .write = write_program_ops},
    {DT_FIELD(struct dt_vector_program, runs, RECORDS), .flags = DT_QUIET, .record = &run_record},
    {DT_FIELD(struct dt_vector_program, mlir, STRING), .flags = DT_QUIET},
    {DT_FIELD(struct dt_vector_program, indices, NUMBERS), .flags = DT_QUIET, .min = DT_ANY_SIGN},
};

const struct dt_family dt_vector_family = {
    .id = DT_FAMILY_vector,
    .name = "vector",
    .summary = "a chain of MLIR vector and tensor operations that pad, splat and reshape",
    .case_record = DT_RECORD(struct dt_vector_case, case_fields),
    .program_record = DT_RECORD(struct dt_vector_program, program_fields),
    .complete = complete,
};
