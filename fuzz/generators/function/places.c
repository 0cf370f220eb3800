/* Shapes, indices, slices and reshapes that stay in bounds whatever the input. */
#include "fuzz/generators/function/sketch.h"

#include <string.h>

enum { MOST_ELEMENTS = 200 };

void dt_add_extent(struct dt_extents *shape, const struct dt_extents *from, int dimension) {
    shape->at[shape->rank] = from->at[dimension];
    shape->sizes[shape->rank++] = from->sizes[dimension];
}

static const struct dt_built *some_size(struct dt_builder *b, int most) {
    if (dt_one_in(b, 4)) return dt_index_of(b, most);
    const int least = dt_one_in(b, 4) ? 0 : dt_roll(b, 1, DT_MAX(most - 1, 1));
    return dt_unknown_within(b, dt_scalar_form(b, (struct dt_type)DT_INDEX), least, most);
}

void dt_add_some_extent(struct dt_builder *b, struct dt_extents *shape, bool may_be_dynamic) {
    static const int usual[] = {2, 1, 1, 2, 3, 3, 4, 4, 4, 5, 6, 7, 8};
    int extent = DT_PICK(b->choices, usual);
    if (extent * dt_most_elements(shape) > MOST_ELEMENTS / 3) extent = 1 + extent % 2;
    shape->at[shape->rank] = extent;
    shape->sizes[shape->rank++] = may_be_dynamic && dt_one_in(b, 5) ? some_size(b, extent) : NULL;
}

struct dt_extents dt_some_extents(struct dt_builder *b, int rank, bool may_be_dynamic) {
    struct dt_extents shape = {0};
    while (shape.rank < rank)
        dt_add_some_extent(b, &shape, may_be_dynamic);
    return shape;
}

int dt_least_extent(const struct dt_extents *shape, int dimension) {
    return shape->sizes[dimension] ? (int)shape->sizes[dimension]->low : shape->at[dimension];
}

const char *dt_extent_text(struct dt_builder *b, const struct dt_extents *shape, int dimension) {
    return shape->sizes[dimension] ? shape->sizes[dimension]->name
                                   : dt_phrase(b, "%d", shape->at[dimension]);
}

const char *dt_dynamic_sizes(struct dt_builder *b, const struct dt_extents *shape) {
    const char *sizes = "";
    for (int d = 0; d < shape->rank; d++)
        if (shape->sizes[d]) sizes = dt_and(b, sizes, "%s", shape->sizes[d]->name);
    return sizes;
}

void dt_some_order(struct dt_builder *b, int *order, int count) {
    for (int i = 0; i < count; i++) {
        const int other = i - dt_roll(b, 0, i);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

struct dt_extents dt_in_order(const struct dt_extents *shape, const int *order) {
    struct dt_extents ordered = {0};
    for (int d = 0; d < shape->rank; d++)
        dt_add_extent(&ordered, shape, order[d]);
    return ordered;
}

struct wish {
    enum dt_ir_container container;
    int least_rank, most_rank;
    uint32_t needs;
};

static bool element_fits(struct dt_type element, uint32_t needs) {
    return !(needs & (dt_type_is_float(element) ? DT_OF_INTEGERS : DT_OF_FLOATS));
}

static bool fits(const struct dt_built *value, const void *context) {
    const struct wish *wish = context;
    const struct dt_form *form = value->form;
    if (form->container != wish->container || form->shape.rank < wish->least_rank ||
        form->shape.rank > wish->most_rank || !element_fits(form->element, wish->needs) ||
        form->element.bits == 1 || form->element.format == DT_FORMAT_INDEX ||
        dt_most_elements(&form->shape) > MOST_ELEMENTS)
        return false;
    for (int d = 0; d < form->shape.rank; d++)
        if ((wish->needs & DT_NOT_EMPTY) && dt_least_extent(&form->shape, d) == 0) return false;
    return !((wish->needs & DT_STATIC) && !dt_is_static(&form->shape)) &&
           !((wish->needs & DT_CONTIGUOUS) && form->rest);
}

const struct dt_built *dt_some_shaped(struct dt_builder *b, enum dt_ir_container container,
                                      int least_rank, int most_rank, uint32_t needs) {
    const struct wish wish = {container, least_rank, most_rank, needs};
    const struct dt_built *found = dt_find_built(b, fits, &wish);
    if (found && !dt_one_in(b, 8)) return found;

    struct dt_type element = dt_some_element(b);
    if (!element_fits(element, needs))
        element = needs & DT_OF_FLOATS ? (struct dt_type)DT_FLOAT(32) : (struct dt_type)DT_INT(32);
    const int usual_least = DT_MIN(DT_MAX(least_rank, 1), most_rank);
    const int rank = dt_one_in(b, 12)
                         ? least_rank
                         : dt_roll(b, usual_least, DT_MAX(DT_MIN(most_rank, 3), usual_least));
    struct dt_extents shape = dt_some_extents(
        b, rank, container != DT_IR_VECTOR && !(needs & (DT_STATIC | DT_CONTIGUOUS)));
    for (int d = 0; d < rank; d++)
        if ((needs & DT_NOT_EMPTY) && dt_least_extent(&shape, d) == 0) shape.sizes[d] = NULL;
    return dt_some(b, dt_shaped_form(b, container, element, &shape));
}

const struct dt_built *dt_empty_tensor(struct dt_builder *b, const struct dt_form *form) {
    const struct dt_built *empty = dt_name_value(b, form);
    dt_say(b, "%s = tensor.empty(%s) : %s", empty->name, dt_dynamic_sizes(b, &form->shape),
           form->text);
    return empty;
}

const char *dt_some_place(struct dt_builder *b, const struct dt_extents *shape, int last_span) {
    const char *indices = "";
    for (int d = 0; d < shape->rank; d++) {
        const int last = dt_least_extent(shape, d) - (d + 1 == shape->rank ? last_span : 1);
        indices = dt_and(b, indices, "%s", dt_some_index(b, 0, last)->name);
    }
    return indices;
}

const struct dt_ir_type *dt_read_form(struct dt_builder *b, const struct dt_form *form) {
    return dt_ir_type_read(form->text, strlen(form->text), b->arena);
}

static const char *number_or_open(struct dt_builder *b, int64_t number) {
    return number == DT_NONE ? "?" : dt_phrase(b, "%" PRId64, number);
}

const char *dt_strided_layout(struct dt_builder *b, const int64_t *strides, int rank,
                              int64_t offset) {
    const char *list = "";
    for (int d = 0; d < rank; d++)
        list = dt_and(b, list, "%s", number_or_open(b, strides[d]));
    return offset == 0 ? dt_phrase(b, "strided<[%s]>", list)
                       : dt_phrase(b, "strided<[%s], offset: %s>", list, number_or_open(b, offset));
}

static int64_t times(int64_t a, int64_t b) {
    return a == 0 || b == 0 ? 0 : a == DT_NONE || b == DT_NONE ? DT_NONE : a * b;
}

/* An entry of each list that is dynamic has its value in `sizes`. */
static struct dt_slice slice_at(struct dt_builder *b, const struct dt_form *whole,
                                const struct dt_extents lists[3], bool may_drop) {
    const struct dt_extents *offsets = &lists[0], *sizes = &lists[1], *steps = &lists[2];
    const struct dt_ir_type *type = dt_read_form(b, whole);
    const char *texts[3] = {"", "", ""};
    struct dt_form form = *whole;
    int64_t strides[DT_MAX_BUILT_RANK], offset = type->offset;
    form.shape = (struct dt_extents){0};
    for (int d = 0; d < sizes->rank; d++) {
        for (size_t i = 0; i < DT_COUNT(texts); i++)
            texts[i] = dt_and(b, texts[i], "%s", dt_extent_text(b, &lists[i], d));
        const int64_t moved =
            times(type->strides.at[d], offsets->sizes[d] ? DT_NONE : offsets->at[d]);
        offset = moved == DT_NONE || offset == DT_NONE ? DT_NONE : offset + moved;
        if (may_drop && sizes->at[d] == 1 && !sizes->sizes[d] && !dt_one_in(b, 3)) continue;
        strides[form.shape.rank] =
            times(type->strides.at[d], steps->sizes[d] ? DT_NONE : steps->at[d]);
        dt_add_extent(&form.shape, sizes, d);
    }
    if (form.container == DT_IR_MEMREF)
        form.rest = dt_strided_layout(b, strides, form.shape.rank, offset);
    return (struct dt_slice){dt_phrase(b, "[%s] [%s] [%s]", texts[0], texts[1], texts[2]),
                             dt_form_of(b, form)};
}

struct dt_slice dt_leading_slice(struct dt_builder *b, const struct dt_form *whole,
                                 const struct dt_extents *part) {
    const struct dt_extents lists[3] = {{part->rank}, *part, {part->rank, {1, 1, 1, 1, 1, 1}}};
    return slice_at(b, whole, lists, false);
}

struct dt_slice dt_some_slice(struct dt_builder *b, const struct dt_form *whole) {
    const int rank = whole->shape.rank;
    struct dt_extents lists[3] = {{rank}, whole->shape, {rank, {1, 1, 1, 1, 1, 1}}};
    const bool has_steps = dt_one_in(b, 3);
    for (int d = 0; d < rank; d++) {
        const int extent = dt_least_extent(&whole->shape, d);
        if (extent == 0 || dt_one_in(b, 4)) continue;
        const int step = lists[2].at[d] = has_steps ? dt_roll(b, 1, 3) : 1;
        const int size = lists[1].at[d] = dt_roll(b, 1, (extent - 1) / step + 1);
        const int room = extent - 1 - (size - 1) * step;
        lists[0].at[d] = dt_roll(b, 0, room);
        lists[0].sizes[d] = dt_one_in(b, 3) ? dt_some_index(b, 0, room) : NULL;
        lists[1].sizes[d] = dt_one_in(b, 6) ? some_size(b, size) : NULL;
        lists[2].sizes[d] = has_steps && dt_one_in(b, 4) ? dt_some_index(b, 1, step) : NULL;
    }
    return slice_at(b, whole, lists, dt_one_in(b, 2));
}

const struct dt_built *dt_take_slice(struct dt_builder *b, const struct dt_built *whole,
                                     struct dt_slice slice) {
    return dt_make(b, slice.form, "%s %s%s : %s to %s",
                   whole->form->container == DT_IR_MEMREF ? "memref.subview"
                                                          : "tensor.extract_slice",
                   whole->name, slice.text, whole->form->text, slice.form->text);
}

/* Extent `d` of `shape` becomes the product of itself and one of `from`. */
static void multiply_extent(struct dt_builder *b, struct dt_extents *shape, int d,
                            const struct dt_extents *from, int dimension) {
    const int most = shape->at[d] * from->at[dimension];
    if (shape->sizes[d] || from->sizes[dimension]) {
        const struct dt_built *left =
            shape->sizes[d] ? shape->sizes[d] : dt_index_of(b, shape->at[d]);
        const struct dt_built *right =
            from->sizes[dimension] ? from->sizes[dimension] : dt_index_of(b, from->at[dimension]);
        shape->sizes[d] =
            dt_known_within(dt_make(b, left->form, "arith.muli %s, %s", left->name, right->typed),
                            left->low * right->low, most);
    }
    shape->at[d] = most;
}

/* Joins runs of neighbouring extents, and returns the runs as text. */
static const char *some_groups(struct dt_builder *b, const struct dt_extents *fine,
                               struct dt_extents *coarse) {
    const char *groups = "[0";
    *coarse = (struct dt_extents){0};
    dt_add_extent(coarse, fine, 0);
    for (int d = 1, joined = dt_roll(b, 1, fine->rank - 1); d < fine->rank; d++) {
        const bool joins = d == joined || dt_one_in(b, 3);
        groups = dt_phrase(b, joins ? "%s, %d" : "%s], [%d", groups, d);
        if (joins)
            multiply_extent(b, coarse, coarse->rank - 1, fine, d);
        else
            dt_add_extent(coarse, fine, d);
    }
    return dt_phrase(b, "[%s]]", groups);
}

void dt_collapse_shape(struct dt_builder *b, enum dt_ir_container container) {
    const struct dt_built *from =
        dt_some_shaped(b, container, 2, 5, container == DT_IR_MEMREF ? DT_CONTIGUOUS : 0);
    struct dt_extents shape;
    const char *groups = some_groups(b, &from->form->shape, &shape);
    const struct dt_form *form = dt_with_shape(b, from->form, &shape);
    dt_make(b, form, "%s.collapse_shape %s %s : %s into %s", dt_dialect_of(form), from->name,
            groups, from->form->text, form->text);
}

void dt_expand_shape(struct dt_builder *b, enum dt_ir_container container) {
    const struct dt_built *from = dt_some_shaped(b, container, 1, 3, 0);
    const struct dt_extents *coarse = &from->form->shape;
    const struct dt_ir_type *type = dt_read_form(b, from->form);
    struct dt_form form = *from->form;
    struct dt_extents *fine = &form.shape;
    int64_t strides[DT_MAX_BUILT_RANK + 1];
    const char *groups = "", *sizes = "";
    *fine = (struct dt_extents){0};
    for (int d = 0, split = dt_roll(b, 0, coarse->rank - 1); d < coarse->rank; d++) {
        const int first = fine->rank;
        strides[first] = strides[first + 1] = type->strides.at[d];
        dt_add_extent(fine, coarse, d);
        if (d != split && !dt_one_in(b, 4)) {
            groups = dt_and(b, groups, "[%d]", first);
            continue;
        }
        int inner = coarse->sizes[d] ? 1 : dt_roll(b, 1, coarse->at[d]);
        while (coarse->at[d] % inner != 0)
            inner++;
        fine->at[first] /= inner;
        fine->at[fine->rank++] = inner;
        strides[first] = times(strides[first], inner);
        groups = dt_and(b, groups, "[%d, %d]", first, first + 1);
    }
    for (int d = 0; d < fine->rank; d++)
        sizes = dt_and(b, sizes, "%s", dt_extent_text(b, fine, d));
    const bool is_identity = coarse->rank == 1 && type->strides.at[0] == 1 && type->offset == 0;
    form.rest =
        form.rest && !is_identity ? dt_strided_layout(b, strides, fine->rank, type->offset) : NULL;
    const struct dt_form *result = dt_form_of(b, form);
    dt_make(b, result, "%s.expand_shape %s [%s]%s : %s into %s", dt_dialect_of(result), from->name,
            groups, b->release < 19 ? "" : dt_phrase(b, " output_shape [%s]", sizes),
            from->form->text, result->text);
}

void dt_cast_shape(struct dt_builder *b, enum dt_ir_container container) {
    static const int64_t open[DT_MAX_BUILT_RANK] = {DT_NONE, DT_NONE, DT_NONE,
                                                    DT_NONE, DT_NONE, DT_NONE};
    const struct dt_built *from = dt_some_shaped(b, container, 1, 4, 0);
    struct dt_form form = *from->form;
    for (int d = 0; d < form.shape.rank; d++) {
        const struct dt_built **size = &form.shape.sizes[d];
        if (dt_one_in(b, 3)) continue;
        if (*size == NULL)
            *size = dt_index_of(b, form.shape.at[d]);
        else if ((*size)->low == form.shape.at[d])
            *size = NULL;
    }
    if (container == DT_IR_MEMREF && dt_one_in(b, 2))
        form.rest = dt_strided_layout(b, open, form.shape.rank, DT_NONE);
    const struct dt_form *result = dt_form_of(b, form);
    dt_make(b, result, "%s.cast %s to %s", dt_dialect_of(result), from->typed, result->text);
}

void dt_ask_shape(struct dt_builder *b, enum dt_ir_container container) {
    const struct dt_built *of = dt_some_shaped(b, container, 1, DT_MAX_BUILT_RANK, 0);
    const struct dt_extents *shape = &of->form->shape;
    int d = dt_roll(b, 0, shape->rank - 1);
    for (int other = 0; other < shape->rank; other++)
        if (shape->sizes[other] && !shape->sizes[d]) d = other;
    const struct dt_built *which = dt_index_of(b, d);
    if (dt_one_in(b, 10))
        dt_make(b, which->form, "%s.rank %s", dt_dialect_of(of->form), of->typed);
    else
        dt_known_within(dt_make(b, which->form, "%s.dim %s, %s : %s", dt_dialect_of(of->form),
                                of->name, which->name, of->form->text),
                        dt_least_extent(shape, d), shape->at[d]);
}
