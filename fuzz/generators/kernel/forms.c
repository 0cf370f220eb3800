/* The shapes and layouts of a kernel's tensors. Every extent is a power of two. */
#include "fuzz/generators/kernel/sketch.h"

#include <string.h>

enum { MOST_ELEMENTS = 2048 };

int dt_log2(int power) {
    return __builtin_ctz((unsigned)power);
}

int dt_some_power(struct dt_kernel_sketch *k, int low, int high) {
    return 1 << dt_roll(&k->b, dt_log2(low), dt_log2(high));
}

struct dt_extents dt_split_into(struct dt_kernel_sketch *k, int elements, int rank) {
    struct dt_extents shape = {rank};
    for (int d = 0; d < rank; d++)
        shape.at[d] = 1;
    while (elements > 1) {
        const int factor = dt_some_power(k, 2, DT_MIN(elements, 8));
        shape.at[dt_roll(&k->b, 0, rank - 1)] *= factor;
        elements /= factor;
    }
    return shape;
}

struct dt_extents dt_some_block_shape(struct dt_kernel_sketch *k, int rank) {
    static const int in_32nds[] = {128, 128, 128, 128, 64, 64, 256, 256, 32, 16, 8, 2};
    const int threads = (int)(k->kernel->waves * k->kernel->device.lanes);
    const int elements = threads * DT_PICK(k->b.choices, in_32nds) / 32;
    return dt_split_into(k, DT_MIN(elements, MOST_ELEMENTS), rank);
}

const char *dt_some_axes(struct dt_kernel_sketch *k, int rank, int order[DT_MAX_BUILT_RANK]) {
    for (int d = 0; d < DT_MAX_BUILT_RANK; d++)
        order[d] = rank - 1 - d;
    for (int d = rank - 1; d > 0; d--) {
        const int other = d - dt_roll(&k->b, 0, d), kept = order[d];
        order[d] = order[other];
        order[other] = kept;
    }
    return dt_int_list(&k->b, order, rank);
}

/* Mostly within what is `left` of the shape; past it, threads hold copies. */
static const char *share_out(struct dt_kernel_sketch *k, int count, struct dt_extents *left) {
    int shares[DT_MAX_BUILT_RANK] = {1, 1, 1, 1, 1, 1};
    for (int axis = 0; count > 1; count /= 2) {
        if (dt_one_in(&k->b, 2)) axis = dt_roll(&k->b, 0, left->rank - 1);
        for (int tries = 0; tries < 2 && left->at[axis] == 1; tries++)
            axis = dt_roll(&k->b, 0, left->rank - 1);
        shares[axis] *= 2;
        left->at[axis] = DT_MAX(left->at[axis] / 2, 1);
    }
    return dt_int_list(&k->b, shares, left->rank);
}

const char *dt_some_blocked(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    struct dt_extents left = *shape;
    int order[DT_MAX_BUILT_RANK];
    const char *elements = share_out(k, dt_some_power(k, 1, 8), &left);
    const char *lanes = share_out(k, (int)k->kernel->device.lanes, &left);
    const char *waves = share_out(k, (int)k->kernel->waves, &left);
    return dt_phrase(&k->b,
                     "#ttg.blocked<{sizePerThread = [%s], threadsPerWarp = [%s], "
                     "warpsPerCTA = [%s], order = [%s]}>",
                     elements, lanes, waves, dt_some_axes(k, shape->rank, order));
}

/* Each bit of an element's place is given by one bit of its register, lane or wave. */
static const char *some_linear(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    enum { MOST_BITS = 24 };
    struct dt_builder *b = &k->b;
    const int lanes = dt_log2((int)k->kernel->device.lanes),
              threads = lanes + dt_log2((int)k->kernel->waves);
    const int needed = dt_log2(dt_most_elements(shape));
    const int count = DT_MAX(needed + dt_one_in(b, 4), threads);
    int bases[MOST_BITS][DT_MAX_BUILT_RANK] = {{0}}, places[MOST_BITS] = {0}, next = 0;
    for (int d = 0; d < shape->rank; d++)
        for (int bit = 1; bit < shape->at[d]; bit *= 2)
            bases[next++][d] = bit;
    for (int i = 0; i < count; i++) {
        const int other = dt_roll(b, 0, i);
        places[i] = places[other];
        places[other] = i;
    }
    const char *lists[3] = {"", "", ""};
    for (int i = 0; i < count; i++) {
        const char **list = &lists[(i >= lanes) + (i >= threads)];
        if (i < threads || places[i] < needed)
            *list = dt_and(b, *list, "[%s]", dt_int_list(b, bases[places[i]], shape->rank));
    }
    return dt_phrase(b, "#ttg.linear<{register = [%s], lane = [%s], warp = [%s], block = []}>",
                     lists[2], lists[0], lists[1]);
}

/* Of a matrix instruction's result or of one of its factors. */
static const char *some_matrix_layout(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_kernel_device *device = &k->kernel->device;
    const int down = dt_some_power(k, 1, (int)k->kernel->waves),
              across = (int)k->kernel->waves / down;
    const char *layout =
        device->vendor == DT_KERNEL_NVIDIA
            ? dt_phrase(b,
                        "#ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [%d, "
                        "%d], instrShape = [16, 8]}>",
                        down, across)
            : dt_phrase(b,
                        "#ttg.amd_mfma<{version = %d, warpsPerCTA = [%d, %d], instrShape = [`32, "
                        "32, 8|16, 16, 16`], isTransposed = `true|false`}>",
                        strcmp(device->head.name, "gfx942") == 0 ? 3 : 4, down, across);
    return dt_one_in(b, 2)
               ? dt_phrase(b, "#ttg.dot_op<{opIdx = `0|1`, parent = %s, kWidth = `4|8`}>", layout)
               : layout;
}

const char *dt_some_layout(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    struct dt_builder *b = &k->b;
    const struct dt_kernel_device *device = &k->kernel->device;
    const bool has_matrices = !(k->lacks & DT_KERNEL_HAS_3_6) &&
                              (device->vendor == DT_KERNEL_NVIDIA || device->lanes == 64);
    if (dt_one_in(b, 6)) return some_linear(k, shape);
    if (has_matrices && shape->rank == 2 && dt_one_in(b, 4)) return some_matrix_layout(k);
    if (shape->rank > 2 || !dt_one_in(b, 6)) return dt_some_blocked(k, shape);
    struct dt_extents parent = *shape;
    const int axis = dt_roll(b, 0, parent.rank++);
    for (int d = parent.rank - 1; d > axis; d--)
        parent.at[d] = parent.at[d - 1];
    parent.at[axis] = dt_some_power(k, 1, 8);
    return dt_phrase(b, "#ttg.slice<{dim = %d, parent = %s}>", axis, dt_some_layout(k, &parent));
}

bool dt_same_shape(const struct dt_form *a, const struct dt_form *b) {
    return a->shape.rank == b->shape.rank &&
           memcmp(a->shape.at, b->shape.at, (size_t)a->shape.rank * sizeof *a->shape.at) == 0 &&
           (a->shape.rank == 0 || !a->rest || strcmp(a->rest, b->rest) == 0);
}

const struct dt_form *dt_laid_out(struct dt_kernel_sketch *k, const struct dt_form *form,
                                  const char *layout) {
    struct dt_form changed = *form;
    changed.rest = k->is_ttgir ? layout : NULL;
    return dt_form_of(&k->b, changed);
}

const struct dt_form *dt_tensor_form(struct dt_kernel_sketch *k, struct dt_type element,
                                     const struct dt_extents *shape) {
    const struct dt_form *form = dt_shaped_form(&k->b, DT_IR_TENSOR, element, shape);
    return k->is_ttgir ? dt_laid_out(k, form, dt_some_layout(k, shape)) : form;
}

const struct dt_form *dt_with_extent(struct dt_kernel_sketch *k, const struct dt_form *form,
                                     int axis, int extent) {
    struct dt_form changed = *form;
    changed.shape.at[axis] = extent;
    return dt_form_of(&k->b, changed);
}

const struct dt_form *dt_without_axis(struct dt_kernel_sketch *k, const struct dt_form *form,
                                      int axis) {
    struct dt_form changed = *form;
    changed.shape.rank--;
    for (int d = axis; d < changed.shape.rank; d++)
        changed.shape.at[d] = changed.shape.at[d + 1];
    if (changed.shape.rank == 0) changed.container = DT_IR_SCALAR;
    if (changed.rest)
        changed.rest = dt_phrase(&k->b, "#ttg.slice<{dim = %d, parent = %s}>", axis, form->rest);
    return dt_form_of(&k->b, changed);
}

const struct dt_form *dt_pointer_form(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_form changed = *form;
    changed.item = dt_phrase(&k->b, "!tt.ptr<%s>", dt_type_name(form->element).text);
    return dt_form_of(&k->b, changed);
}

const struct dt_form *dt_some_tile(struct dt_kernel_sketch *k) {
    return dt_with_element(&k->b, k->tile, dt_some_element(&k->b));
}
