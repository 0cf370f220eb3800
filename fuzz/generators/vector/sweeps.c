/* Every small case of a few shapes of function. */
#include "fuzz/generators/vector/chain.h"
#include "fuzz/generators/vector/parts.h"

#include <stdio.h>

static struct dt_vector_case *start(const struct dt_family_scope *scope, struct dt_case *any,
                                    struct dt_vector_type *type) {
    struct dt_vector_case *vector = (struct dt_vector_case *)any;
    if (scope->pipeline) snprintf(vector->passes, sizeof vector->passes, "%s", scope->pipeline);
    type->element = scope->types.count > 0 ? scope->types.at[0] : (struct dt_type)DT_INT(32);
    dt_chain_add(vector, DT_VECTOR_ARGUMENT, type, NULL, 0);
    return vector;
}

static int32_t below(struct dt_choices *choices, int32_t bound) {
    return (int32_t)dt_draw(choices, (uint64_t)bound);
}

/* The 15 shapes of rank 0 to 3 with extents of 1 and 2, by the bits below the leading one. */
static void set_small_shape(struct dt_vector_type *type, int32_t number) {
    type->rank = 0;
    for (number++; number > 1; number /= 2)
        type->shape[type->rank++] = 1 + number % 2;
}

/* One of 15 broadcasts, 15 shape casts, 6 transposes and 2 extracts; it may be ill typed. */
static void add_rearrangement(struct dt_vector_case *vector, int32_t number) {
    enum { SHAPES = 15, ORDERS = 6 };
    static const int32_t orders[ORDERS][3] = {{1, 0, 2}, {0, 2, 1}, {1, 2, 0},
                                              {2, 0, 1}, {2, 1, 0}, {0, 1, 2}};
    const int64_t last = (int64_t)vector->count - 1;
    const struct dt_vector_type *source = &vector->ops[last].type;
    struct dt_vector_op *op = dt_chain_add(vector, DT_VECTOR_EXTRACT, source, &last, 1);
    op->type.container = DT_IN_VECTOR;
    if (number < 2 * SHAPES) {
        op->kind = number < SHAPES ? DT_VECTOR_BROADCAST : DT_VECTOR_SHAPE_CAST;
        set_small_shape(&op->type, number % SHAPES);
    } else if (number < 2 * SHAPES + ORDERS) {
        op->kind = DT_VECTOR_TRANSPOSE;
        op->permutation.count = source->rank;
        for (size_t d = 0; d < source->rank; d++) {
            op->permutation.at[d] = orders[number - 2 * SHAPES][d];
            op->type.shape[d] = source->shape[op->permutation.at[d]];
        }
    } else {
        op->position = (struct dt_vector_indices){.count = 1, .at = {number % 2}};
        if (source->rank > 0) dt_type_remove_extent(&op->type, 0);
        if (op->type.rank == 0) op->type.container = DT_IN_SCALAR;
    }
}

static bool is_well_typed(const struct dt_vector_case *vector) {
    const struct dt_vector_function function = dt_vector_function_of(vector);
    struct dt_error error;
    return dt_vector_check(&function, true, &error);
}

static bool sweep_pairs(struct dt_choices *choices, const struct dt_family_scope *scope,
                        struct dt_case *any) {
    struct dt_vector_type type = {.container = DT_IN_VECTOR};
    set_small_shape(&type, below(choices, 15));
    struct dt_vector_case *vector = start(scope, any, &type);
    add_rearrangement(vector, below(choices, 38));
    add_rearrangement(vector, below(choices, 38));
    return is_well_typed(vector);
}

/* A row is padded, sliced, and read with a padding value that may be the same one. */
static bool sweep_padded_reads(struct dt_choices *choices, const struct dt_family_scope *scope,
                               struct dt_case *any) {
    struct dt_vector_type row = {
        .container = DT_IN_TENSOR, .rank = 1, .shape = {1 + below(choices, 2)}};
    struct dt_vector_case *vector = start(scope, any, &row);
    const struct dt_vector_type scalar = {.element = row.element};
    dt_chain_add(vector, DT_VECTOR_ARGUMENT, &scalar, NULL, 0);
    dt_chain_add(vector, DT_VECTOR_ARGUMENT, &scalar, NULL, 0);

    struct dt_vector_op *pad = dt_chain_add(vector, DT_VECTOR_PAD, &row, (int64_t[]){0, 1}, 2);
    pad->low = (struct dt_vector_indices){.count = 1, .at = {below(choices, 3)}};
    pad->high = (struct dt_vector_indices){.count = 1, .at = {below(choices, 3)}};
    pad->type.shape[0] += pad->low.at[0] + pad->high.at[0];

    row.shape[0] = 1 + below(choices, 3);
    struct dt_vector_op *slice =
        dt_chain_add(vector, DT_VECTOR_EXTRACT_SLICE, &row, (int64_t[]){3}, 1);
    slice->offsets = (struct dt_vector_indices){.count = 1, .at = {below(choices, 3)}};
    slice->sizes = (struct dt_vector_indices){.count = 1, .at = {row.shape[0]}};
    slice->strides = (struct dt_vector_indices){.count = 1, .at = {1 + below(choices, 2)}};

    row.container = DT_IN_VECTOR;
    row.shape[0] = 1 + below(choices, 4);
    const int64_t operands[] = {4, 1 + below(choices, 2)};
    struct dt_vector_op *read = dt_chain_add(vector, DT_VECTOR_TRANSFER_READ, &row, operands, 2);
    read->indices = (struct dt_vector_indices){.count = 1, .at = {below(choices, 2)}};
    read->map.count = read->in_bounds.count = 1;
    return is_well_typed(vector);
}

dt_sweep *const dt_vector_sweeps[] = {sweep_pairs, sweep_padded_reads, NULL};
