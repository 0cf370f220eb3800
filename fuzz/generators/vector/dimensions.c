/* Edits a dimension throughout a function, so that it mostly stays well typed. */
#include "fuzz/generators/vector/chain.h"
#include "fuzz/generators/vector/parts.h"

enum { RESULT, A, B, MASK, ROLES, NOWHERE = -1 };

/* The dimensions of an operation's result and operands that run the same way, and the entry of
 * its attributes that speaks of them. */
struct axis {
    int32_t dimension[ROLES];
    int32_t entry;
};

struct axes {
    size_t count;
    struct axis at[2 * DT_VECTOR_MAX_RANK];
    int64_t values[ROLES];
};

static struct axis *add_axis(struct axes *axes, int32_t entry) {
    axes->at[axes->count] = (struct axis){{NOWHERE, NOWHERE, NOWHERE, NOWHERE}, entry};
    return &axes->at[axes->count++];
}

static void tie_at_the_right(const struct dt_vector_case *vector, struct axes *axes) {
    int32_t rank = 0;
    for (size_t role = RESULT; role < MASK; role++)
        if (axes->values[role] != NOWHERE)
            rank = DT_MAX(rank, vector->ops[axes->values[role]].type.rank);
    for (int32_t d = 0; d < rank; d++) {
        struct axis *axis = add_axis(axes, d);
        for (size_t role = RESULT; role < MASK; role++)
            if (axes->values[role] != NOWHERE)
                axis->dimension[role] =
                    DT_MAX(d - rank + vector->ops[axes->values[role]].type.rank, NOWHERE);
    }
}

/* Adds an axis for each dimension of the tensor, and returns the role of the other value. */
static size_t tie_tensor(const struct dt_vector_case *vector, const struct dt_vector_op *op,
                         struct axes *axes) {
    const bool updates = dt_vector_updates(op->kind);
    for (int32_t d = 0; d < vector->ops[axes->values[updates ? B : A]].type.rank; d++) {
        struct axis *axis = add_axis(axes, d);
        axis->dimension[updates ? B : A] = d;
        if (updates) axis->dimension[RESULT] = d;
    }
    return updates ? A : RESULT;
}

static void tie_slice(const struct dt_vector_case *vector, const struct dt_vector_op *op,
                      struct axes *axes) {
    const size_t role = tie_tensor(vector, op, axes);
    const struct dt_vector_type *part = &vector->ops[axes->values[role]].type;
    for (int32_t d = 0, kept = 0; d < op->sizes.count && kept < part->rank; d++)
        if (op->sizes.at[d] == part->shape[kept]) axes->at[d].dimension[role] = kept++;
}

static void tie_transfer(const struct dt_vector_case *vector, const struct dt_vector_op *op,
                         struct axes *axes) {
    const size_t role = tie_tensor(vector, op, axes);
    for (int32_t d = 0; d < op->map.count; d++)
        (op->map.at[d] < 0 ? add_axis(axes, NOWHERE) : &axes->at[op->map.at[d]])->dimension[role] =
            d;
    for (int32_t d = 0, kept = 0; axes->values[MASK] != NOWHERE && d < op->indices.count; d++)
        if (axes->at[d].dimension[role] != NOWHERE) axes->at[d].dimension[MASK] = kept++;
}

/* A shape cast ties nothing. */
static struct axes find_axes(const struct dt_vector_case *vector, size_t value) {
    const struct dt_vector_op *op = &vector->ops[value];
    struct axes axes = {.values = {(int64_t)value, NOWHERE, NOWHERE, NOWHERE}};
    for (size_t i = 0; i < op->operands.count && A + i < ROLES; i++)
        axes.values[A + i] = vector->numbers[op->operands.first + i];
    switch (op->kind) {
    case DT_VECTOR_SHAPE_CAST: break;
    case DT_VECTOR_TRANSPOSE:
        for (int32_t d = 0; d < op->type.rank; d++)
            axes.at[axes.count++] = (struct axis){{d, op->permutation.at[d], NOWHERE, NOWHERE}, d};
        break;
    case DT_VECTOR_EXTRACT_SLICE:
    case DT_VECTOR_INSERT_SLICE: tie_slice(vector, op, &axes); break;
    case DT_VECTOR_TRANSFER_READ:
    case DT_VECTOR_TRANSFER_WRITE: tie_transfer(vector, op, &axes); break;
    default: tie_at_the_right(vector, &axes);
    }
    return axes;
}

/* The new extent of each dimension of each value: 0 while it stays, and DROPPED if it goes. */
enum { DROPPED = -1 };

struct edit {
    const struct dt_vector_case *vector;
    struct axes axes[DT_VECTOR_MAX_OPS];
    int32_t extents[DT_VECTOR_MAX_OPS][DT_VECTOR_MAX_RANK];
};

static void spread(struct edit *edit, int64_t value, int32_t dimension, int32_t extent);

static int32_t extent_of(const struct edit *edit, int64_t value, int32_t dimension) {
    return edit->vector->ops[value].type.shape[dimension];
}

static int64_t count_after(const struct edit *edit, int64_t value) {
    int64_t count = 1;
    for (int32_t d = 0; d < edit->vector->ops[value].type.rank; d++) {
        const int32_t extent = edit->extents[value][d];
        count *= extent == 0 ? extent_of(edit, value, d) : DT_MAX(extent, 1);
    }
    return count;
}

/* Gives `to` as few elements as `from` now has: by an extent like the one that changed if it has
 * one, else by any that can. */
static void spread_over_cast(struct edit *edit, int64_t from, int64_t to, int32_t old_extent) {
    const int64_t wanted = count_after(edit, from), count = count_after(edit, to);
    int32_t best = NOWHERE;
    for (int32_t d = 0; wanted < count && d < edit->vector->ops[to].type.rank; d++) {
        if (edit->extents[to][d] != 0 || extent_of(edit, to, d) * wanted % count != 0) continue;
        if (best == NOWHERE ||
            (extent_of(edit, to, d) == old_extent && extent_of(edit, to, best) != old_extent))
            best = d;
    }
    if (best != NOWHERE)
        spread(edit, to, best, (int32_t)(extent_of(edit, to, best) * wanted / count));
}

static void spread_along(struct edit *edit, size_t user, const struct axis *axis,
                         int32_t old_extent, int32_t extent) {
    const enum dt_vector_kind kind = edit->vector->ops[user].kind;
    const bool scales = kind == DT_VECTOR_BITCAST || kind == DT_VECTOR_INTERLEAVE;
    for (size_t role = RESULT; role < ROLES; role++) {
        if (axis->dimension[role] == NOWHERE) continue;
        const int64_t value = edit->axes[user].values[role];
        const int32_t own = extent_of(edit, value, axis->dimension[role]);
        if (extent == DROPPED || own == old_extent)
            spread(edit, value, axis->dimension[role], extent);
        else if (scales && own * extent % old_extent == 0)
            spread(edit, value, axis->dimension[role], own * extent / old_extent);
    }
}

static void spread(struct edit *edit, int64_t value, int32_t dimension, int32_t extent) {
    if (edit->extents[value][dimension] != 0) return;
    edit->extents[value][dimension] = extent;
    const int32_t old_extent = extent_of(edit, value, dimension);
    for (size_t user = 0; user < edit->vector->count; user++) {
        const struct axes *axes = &edit->axes[user];
        for (size_t role = RESULT; role < ROLES; role++) {
            if (axes->values[role] != value) continue;
            if (edit->vector->ops[user].kind == DT_VECTOR_SHAPE_CAST)
                spread_over_cast(edit, value, axes->values[role == A ? RESULT : A], old_extent);
            for (size_t i = 0; i < axes->count; i++)
                if (axes->at[i].dimension[role] == dimension)
                    spread_along(edit, user, &axes->at[i], old_extent, extent);
        }
    }
}

static void remove_entry(struct dt_vector_indices *indices, int32_t entry) {
    if (entry == NOWHERE || entry >= indices->count) return;
    indices->count--;
    for (int32_t i = entry; i < indices->count; i++)
        indices->at[i] = indices->at[i + 1];
    indices->constant = dt_without_bit(indices->constant, (size_t)entry);
    indices->dynamic = dt_without_bit(indices->dynamic, (size_t)entry);
}

/* For a list of dimensions, of which one has gone. */
static void renumber(struct dt_vector_indices *dimensions, int32_t gone) {
    for (size_t i = 0; gone != NOWHERE && i < dimensions->count; i++)
        dimensions->at[i] -= dimensions->at[i] > gone;
}

static void remove_axis(struct dt_vector_op *op, const struct axis *axis) {
    if (op->kind == DT_VECTOR_TRANSFER_READ || op->kind == DT_VECTOR_TRANSFER_WRITE) {
        const int32_t lane = axis->dimension[op->kind == DT_VECTOR_TRANSFER_READ ? RESULT : A];
        remove_entry(&op->indices, axis->entry);
        remove_entry(&op->map, lane);
        remove_entry(&op->in_bounds, lane);
        renumber(&op->map, axis->entry);
        return;
    }
    for (size_t i = 0; i < DT_VECTOR_ATTRIBUTES; i++)
        remove_entry(&op->attributes[i], axis->entry);
    if (op->kind == DT_VECTOR_TRANSPOSE) renumber(&op->permutation, axis->dimension[A]);
}

/* The extent that a value will have along an axis: 1 if it has no such dimension. */
static int32_t extent_after(const struct edit *edit, size_t user, const struct axis *axis,
                            size_t role) {
    if (axis->dimension[role] == NOWHERE) return 1;
    const int64_t value = edit->axes[user].values[role];
    const int32_t extent = edit->extents[value][axis->dimension[role]];
    return extent != 0 ? extent : extent_of(edit, value, axis->dimension[role]);
}

/* Pulls the operation's numbers along one axis back inside the new extents. */
static void refit_axis(const struct edit *edit, size_t user, const struct axis *axis,
                       struct dt_vector_op *op) {
    const int32_t r = extent_after(edit, user, axis, RESULT), a = extent_after(edit, user, axis, A);
    const int32_t whole = dt_vector_updates(op->kind) ? r : a,
                  part = dt_vector_updates(op->kind) ? a : r;
    const int32_t d = axis->entry;
    if (r == DROPPED || a == DROPPED) {
        remove_axis(op, axis);
    } else if (op->kind == DT_VECTOR_PAD) {
        op->low.at[d] = DT_MIN(op->low.at[d], r - a);
        op->high.at[d] = r - a - op->low.at[d];
    } else if (op->kind == DT_VECTOR_CONSTANT_MASK) {
        op->sizes.at[d] = DT_MIN(op->sizes.at[d], r);
    } else if (op->kind == DT_VECTOR_TRANSFER_READ || op->kind == DT_VECTOR_TRANSFER_WRITE) {
        if (d != NOWHERE) op->indices.at[d] = DT_MIN(op->indices.at[d], whole - 1);
    } else if (op->kind != DT_VECTOR_TRANSPOSE && d < op->offsets.count) {
        const int32_t stride = d < op->strides.count ? op->strides.at[d] : 1;
        op->offsets.at[d] = DT_MIN(op->offsets.at[d], whole - 1 - (part - 1) * stride);
        if (d < op->sizes.count) op->sizes.at[d] = part;
    }
}

/* Shortens the lists that have an entry for each element or row. */
static void refit_lists(struct dt_vector_case *vector, struct dt_vector_op *op) {
    const struct dt_vector_function function = dt_vector_function_of(vector);
    const uint32_t count = (uint32_t)dt_vector_count(&op->type);
    if (op->kind == DT_VECTOR_FROM_ELEMENTS) op->operands.count = count;
    op->list.count = DT_MIN(op->list.count, count);
    if (op->kind != DT_VECTOR_SHUFFLE || dt_vector_operand_type(&function, op, 0)->rank == 0)
        return;
    const int32_t rows = dt_vector_operand_type(&function, op, 0)->shape[0] +
                         dt_vector_operand_type(&function, op, 1)->shape[0];
    op->list.count = DT_MIN(op->list.count, (uint32_t)op->type.shape[0]);
    for (size_t i = 0; i < op->list.count; i++)
        vector->numbers[op->list.first + i] %= rows;
}

static void edit_dimension(struct dt_vector_case *vector, size_t value, size_t dimension,
                           int32_t extent) {
    struct edit edit = {.vector = vector};
    for (size_t user = 0; user < vector->count; user++)
        edit.axes[user] = find_axes(vector, user);
    spread(&edit, (int64_t)value, (int32_t)dimension, extent);
    for (size_t user = 0; user < vector->count; user++)
        for (size_t i = edit.axes[user].count; i-- > 0;)
            refit_axis(&edit, user, &edit.axes[user].at[i], &vector->ops[user]);
    for (size_t user = 0; user < vector->count; user++) {
        struct dt_vector_op *op = &vector->ops[user];
        const bool had_dimensions = op->type.rank > 0;
        for (size_t d = op->type.rank; d-- > 0;) {
            if (edit.extents[user][d] > 0) op->type.shape[d] = edit.extents[user][d];
            if (edit.extents[user][d] == DROPPED) dt_type_remove_extent(&op->type, d);
        }
        if (had_dimensions && op->type.rank == 0 && op->kind == DT_VECTOR_EXTRACT)
            op->type.container = DT_IN_SCALAR;
        refit_lists(vector, op);
    }
}

void dt_vector_drop_dimension(struct dt_vector_case *vector, size_t value, size_t dimension) {
    edit_dimension(vector, value, dimension, DROPPED);
}

void dt_vector_lower_extent(struct dt_vector_case *vector, size_t value, size_t dimension,
                            int32_t extent) {
    edit_dimension(vector, value, dimension, extent);
}
