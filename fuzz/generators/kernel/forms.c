/* The shapes and types of a kernel's tensors. Every extent is a power of two. */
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

bool dt_same_extents(const struct dt_form *a, const struct dt_form *b) {
    return a->shape.rank == b->shape.rank &&
           memcmp(a->shape.at, b->shape.at, (size_t)a->shape.rank * sizeof *a->shape.at) == 0;
}

bool dt_same_shape(const struct dt_form *a, const struct dt_form *b) {
    return dt_same_extents(a, b) &&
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

const struct dt_form *dt_opaque_form(struct dt_kernel_sketch *k, struct dt_type element,
                                     const char *text) {
    struct dt_form form = *dt_scalar_form(&k->b, element);
    form.item = text;
    return dt_form_of(&k->b, form);
}

const struct dt_form *dt_some_tile(struct dt_kernel_sketch *k) {
    return dt_with_element(&k->b, k->tile, dt_some_element(&k->b));
}
