/* The simpler cases to try: fewer passes, then fewer operations, lower ranks and smaller extents.
 * Operations also turn into plainer ones, so that one bug ends up as one shape of function. */
#include "fuzz/generators/vector/chain.h"
#include "fuzz/generators/vector/parts.h"
#include "oracle/reference/vector.h"

#include <stdlib.h>
#include <string.h>

static const struct dt_type plain_element = DT_INT(32);

/* Of the pass that `pipeline` starts with, options and nested passes included. */
static size_t pass_length(const char *pipeline) {
    size_t length = 0;
    for (int depth = 0; pipeline[length] != '\0' && (depth > 0 || pipeline[length] != ',');
         length++)
        depth +=
            (strchr("({", pipeline[length]) != NULL) - (strchr(")}", pipeline[length]) != NULL);
    return length;
}

static void simplify_pipeline(const struct dt_vector_case *vector,
                              struct dt_candidates *candidates) {
    struct dt_vector_case *plain = dt_candidate(candidates);
    strcpy(plain->passes, DT_VECTOR_PLAIN_PIPELINE);
    struct dt_vector_case *folds = dt_candidate(candidates);
    strcpy(folds->passes, DT_VECTOR_FOLDS_PIPELINE);
    const size_t total = strlen(vector->passes);
    for (size_t start = 0, length; start < total; start += length + 1) {
        length = pass_length(vector->passes + start);
        if (length == total) return;
        char *passes = ((struct dt_vector_case *)dt_candidate(candidates))->passes;
        if (start + length == total)
            passes[start - 1] = '\0';
        else
            memmove(passes + start, passes + start + length + 1, total - start - length);
    }
}

static int64_t *operands_of(const struct dt_vector_case *vector, size_t value) {
    return (int64_t *)vector->numbers + vector->ops[value].operands.first;
}

/* Keeps only what `result` is made of. */
static void prune(struct dt_vector_case *vector, size_t result) {
    bool is_live[DT_VECTOR_MAX_OPS] = {false};
    is_live[result] = true;
    for (size_t value = result + 1; value-- > 0;)
        for (size_t i = 0; is_live[value] && i < vector->ops[value].operands.count; i++)
            is_live[operands_of(vector, value)[i]] = true;
    int64_t renumbered[DT_VECTOR_MAX_OPS] = {0};
    vector->count = 0;
    for (size_t value = 0; value <= result; value++) {
        if (!is_live[value]) continue;
        for (size_t i = 0; i < vector->ops[value].operands.count; i++)
            operands_of(vector, value)[i] = renumbered[operands_of(vector, value)[i]];
        renumbered[value] = (int64_t)vector->count;
        vector->ops[vector->count++] = vector->ops[value];
    }
}

/* Makes a value an argument, or an operation with no attributes on one of its operands. */
static void offer_as(struct dt_candidates *candidates, size_t value, enum dt_vector_kind kind,
                     size_t operand) {
    struct dt_vector_case *edited = dt_candidate(candidates);
    struct dt_vector_op *op = &edited->ops[value];
    op->kind = kind;
    op->operands.first += (uint32_t)operand;
    op->operands.count = dt_vector_forms[kind].min_operands;
    op->list.count = 0;
    memset(op->attributes, 0, sizeof op->attributes);
    prune(edited, edited->count - 1);
}

/* The users of a value take its operand. */
static void offer_bypass(struct dt_candidates *candidates, size_t value, size_t operand) {
    struct dt_vector_case *edited = dt_candidate(candidates);
    const int64_t source = operands_of(edited, value)[operand];
    for (size_t user = value + 1; user < edited->count; user++)
        for (size_t i = 0; i < edited->ops[user].operands.count; i++)
            if (operands_of(edited, user)[i] == (int64_t)value)
                operands_of(edited, user)[i] = source;
    prune(edited, edited->count - 1);
}

static bool is_mask(const struct dt_vector_case *vector, size_t value) {
    for (size_t user = value + 1; user < vector->count; user++)
        if (vector->ops[user].kind != DT_VECTOR_FROM_ELEMENTS &&
            vector->ops[user].operands.count == 3 && operands_of(vector, user)[2] == (int64_t)value)
            return true;
    return false;
}

/* A mask that is worked out becomes the constant that it comes to. */
static void offer_known_mask(const struct dt_vector_case *vector, size_t value,
                             struct dt_candidates *candidates) {
    struct dt_vector_function head = dt_vector_function_of(vector);
    head.count = value + 1;
    struct dt_arena arena = {0};
    const struct dt_vector_outcome mask =
        dt_vector_evaluate(&head, true, dt_vector_grain_bits(&head, 0), &arena);
    if (mask.ending == DT_VECTOR_RETURNED &&
        vector->number_count + (size_t)mask.result.count <= DT_VECTOR_MAX_NUMBERS) {
        struct dt_vector_case *edited = dt_candidate(candidates);
        edited->ops[value] = (struct dt_vector_op){
            DT_VECTOR_CONSTANT, vector->ops[value].type,
            .list = {(uint32_t)edited->number_count, (uint32_t)mask.result.count}};
        for (int32_t n = 0; n < mask.result.count; n++)
            edited->numbers[edited->number_count++] = mask.result.at[n].bits == 1;
        prune(edited, edited->count - 1);
    }
    dt_arena_free(&arena);
}

static void simplify_operation(const struct dt_vector_case *vector, size_t value,
                               struct dt_candidates *candidates) {
    const struct dt_vector_op *op = &vector->ops[value];
    prune(dt_candidate(candidates), value);
    if (is_mask(vector, value)) {
        if (op->operands.count > 0) offer_known_mask(vector, value, candidates);
        return;
    }
    offer_as(candidates, value, DT_VECTOR_ARGUMENT, 0);
    for (size_t operand = 0; operand < DT_MIN(op->operands.count, 2); operand++) {
        offer_bypass(candidates, value, operand);
        offer_as(candidates, value, DT_VECTOR_BROADCAST, operand);
        offer_as(candidates, value, DT_VECTOR_SHAPE_CAST, operand);
    }
    if (op->operands.count == 3) {
        struct dt_vector_case *unmasked = dt_candidate(candidates);
        unmasked->ops[value].operands.count--;
        prune(unmasked, unmasked->count - 1);
    }
}

static struct dt_vector_op *offer_op(struct dt_candidates *candidates, size_t value) {
    return &((struct dt_vector_case *)dt_candidate(candidates))->ops[value];
}

static void simplify_numbers(const struct dt_vector_op *op, size_t value,
                             struct dt_candidates *candidates) {
    if (op->type.container == DT_IN_MEMREF)
        offer_op(candidates, value)->type.container = DT_IN_TENSOR;
    if (op->type.dynamic) offer_op(candidates, value)->type.dynamic = 0;
    if (op->kind == DT_VECTOR_CONSTANT) offer_op(candidates, value)->list.count = 1;
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++) {
        const struct dt_vector_indices *indices = &op->attributes[i];
        if (indices->constant | indices->dynamic) {
            struct dt_vector_indices *literal = &offer_op(candidates, value)->attributes[i];
            literal->constant = literal->dynamic = 0;
        }
        for (size_t entry = 0; entry < indices->count; entry++) {
            if (indices->at[entry] > 0) offer_op(candidates, value)->attributes[i].at[entry] = 0;
            if (indices->at[entry] > 1) offer_op(candidates, value)->attributes[i].at[entry] = 1;
        }
    }
}

static void simplify_shape(const struct dt_vector_type *type, size_t value,
                           struct dt_candidates *candidates) {
    for (size_t d = 0; d < type->rank; d++) {
        const int32_t extent = type->shape[d];
        dt_vector_drop_dimension(dt_candidate(candidates), value, d);
        if (extent > 1) dt_vector_lower_extent(dt_candidate(candidates), value, d, 1);
        if (extent > 2) dt_vector_lower_extent(dt_candidate(candidates), value, d, 2);
        if (extent > 3)
            dt_vector_lower_extent(dt_candidate(candidates), value, d,
                                   extent > 5 ? extent / 2 : extent - 1);
    }
}

static void offer_all_static(struct dt_candidates *candidates) {
    struct dt_vector_case *edited = dt_candidate(candidates);
    for (size_t value = 0; value < edited->count; value++) {
        struct dt_vector_op *op = &edited->ops[value];
        op->type.dynamic = 0;
        for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++)
            op->attributes[i].constant = op->attributes[i].dynamic = 0;
    }
}

static void offer_plain_elements(struct dt_candidates *candidates) {
    struct dt_vector_case *edited = dt_candidate(candidates);
    for (size_t value = 0; value < edited->count; value++) {
        struct dt_vector_op *op = &edited->ops[value];
        if (is_mask(edited, value)) continue;
        op->type.element = plain_element;
        for (size_t i = 0; op->operands.count == 0 && i < op->list.count; i++)
            edited->numbers[op->list.first + i] = (int64_t)(value * 10 + i + 1);
    }
}

void dt_vector_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                        struct dt_candidates *candidates) {
    const struct dt_vector_case *vector = (const struct dt_vector_case *)any;
    if (!scope->pipeline) simplify_pipeline(vector, candidates);
    for (size_t value = 0; value < vector->count; value++)
        simplify_operation(vector, value, candidates);
    offer_all_static(candidates);
    if (scope->types.count == 0) offer_plain_elements(candidates);
    for (size_t value = 0; value < vector->count; value++)
        simplify_shape(&vector->ops[value].type, value, candidates);
    for (size_t value = 0; value < vector->count; value++)
        simplify_numbers(&vector->ops[value], value, candidates);
}

static uint64_t weigh_numbers(const struct dt_vector_op *op) {
    uint64_t weight = op->list.count + (op->type.container == DT_IN_MEMREF) +
                      8 * (uint64_t)__builtin_popcount(op->type.dynamic) +
                      8 * (uint64_t)!dt_type_equal(op->type.element, plain_element);
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++) {
        const struct dt_vector_indices *indices = &op->attributes[i];
        weight += 8 * (uint64_t)__builtin_popcount(indices->constant | indices->dynamic);
        for (size_t entry = 0; entry < indices->count; entry++)
            weight += (uint64_t)abs(indices->at[entry]);
    }
    return weight;
}

/* Kinds are declared from the plainest on. */
uint64_t dt_vector_weight(const struct dt_case *any) {
    enum { PASS = 1 << 26, OPERATION = 1 << 20, KIND = 1 << 14, DIMENSION = 1 << 9, ELEMENT = 16 };
    const struct dt_vector_case *vector = (const struct dt_vector_case *)any;
    uint64_t weight = strcmp(vector->passes, DT_VECTOR_PLAIN_PIPELINE) == 0 ? 0 : PASS;
    if (strcmp(vector->passes, DT_VECTOR_FOLDS_PIPELINE) == 0) weight /= 2;
    for (const char *comma = vector->passes; (comma = strchr(comma, ',')) != NULL; comma++)
        weight += PASS;
    for (size_t value = 0; value < vector->count; value++) {
        const struct dt_vector_op *op = &vector->ops[value];
        weight += (uint64_t)(op->operands.count + 1) * OPERATION + (uint64_t)op->kind * KIND +
                  (uint64_t)op->type.rank * DIMENSION +
                  (uint64_t)dt_vector_count(&op->type) * ELEMENT + weigh_numbers(op);
    }
    return weight;
}
