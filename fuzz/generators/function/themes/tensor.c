/* Tensors: their folds, and bufferization, where a value that is used twice must survive. */
#include "fuzz/generators/function/carried.h"

static const struct dt_built *some_tensor(struct dt_builder *b, int least_rank, uint32_t needs) {
    return dt_some_shaped(b, DT_IR_TENSOR, least_rank, 4, needs);
}

static const struct dt_form *new_form(struct dt_builder *b, int least_rank, bool may_be_dynamic) {
    const struct dt_extents shape = dt_some_extents(b, dt_roll(b, least_rank, 2), may_be_dynamic);
    return dt_shaped_form(b, DT_IR_TENSOR, dt_some_element(b), &shape);
}

static void extract(struct dt_builder *b) {
    const struct dt_built *from = some_tensor(b, 0, DT_NOT_EMPTY);
    dt_make(b, dt_scalar_form(b, from->form->element), "tensor.extract %s[%s] : %s", from->name,
            dt_some_place(b, &from->form->shape, 1), from->form->text);
}

static void insert(struct dt_builder *b) {
    const struct dt_built *into = some_tensor(b, 0, DT_NOT_EMPTY),
                          *item = dt_some_item(b, into->form);
    dt_make(b, into->form, "tensor.insert %s into %s[%s] : %s", item->name, into->name,
            dt_some_place(b, &into->form->shape, 1), into->form->text);
}

static void extract_slice(struct dt_builder *b) {
    const struct dt_built *whole = some_tensor(b, 1, 0);
    dt_take_slice(b, whole, dt_some_slice(b, whole->form));
}

static const struct dt_built *put_slice(struct dt_builder *b, const struct dt_built *part,
                                        const struct dt_built *whole, struct dt_slice slice) {
    return dt_make(b, whole->form, "tensor.insert_slice %s into %s%s : %s into %s", part->name,
                   whole->name, slice.text, part->form->text, whole->form->text);
}

static const struct dt_built *some_part(struct dt_builder *b, const struct dt_built *whole,
                                        struct dt_slice slice) {
    switch (dt_roll(b, 0, 4)) {
    case 1: return dt_take_slice(b, dt_some(b, whole->form), slice);
    case 2: {
        const struct dt_built *part = dt_take_slice(b, whole, slice);
        return dt_changed_by(b, part, dt_some_item(b, whole->form));
    }
    case 3: {
        const struct dt_built *part = dt_some(b, slice.form);
        if (slice.form->shape.rank == 0) return part;
        const struct dt_slice inner = dt_some_slice(b, slice.form);
        return put_slice(b, dt_some(b, inner.form), part, inner);
    }
    default: return dt_some(b, slice.form);
    }
}

static void insert_slice(struct dt_builder *b) {
    const struct dt_built *whole = some_tensor(b, 1, 0);
    const struct dt_slice slice = dt_some_slice(b, whole->form);
    whole = put_slice(b, some_part(b, whole, slice), whole, slice);
    if (dt_one_in(b, 5)) whole = put_slice(b, some_part(b, whole, slice), whole, slice);
    if (dt_one_in(b, 5)) dt_take_slice(b, whole, slice);
}

static void collapse(struct dt_builder *b) {
    dt_collapse_shape(b, DT_IR_TENSOR);
}

static void expand(struct dt_builder *b) {
    dt_expand_shape(b, DT_IR_TENSOR);
}

static void cast(struct dt_builder *b) {
    dt_cast_shape(b, DT_IR_TENSOR);
}

static void dim(struct dt_builder *b) {
    dt_ask_shape(b, DT_IR_TENSOR);
}

/* The block of an operation that gives each element: `item`, or else one made from its indices. */
static void yield_element(struct dt_builder *b, const struct dt_form *form,
                          const struct dt_built *item) {
    struct dt_builts indices = {0};
    const char *arguments = "";
    for (int d = 0; d < form->shape.rank; d++) {
        dt_add_built(b, &indices, dt_name_value(b, dt_scalar_form(b, (struct dt_type)DT_INDEX)));
        arguments = dt_and(b, arguments, "%s", indices.at[d]->typed);
    }
    dt_say(b, "^at(%s):", arguments);
    dt_say(b, "tensor.yield %s", (item ? item : dt_work_on(b, &indices, form->element))->typed);
}

static void generate(struct dt_builder *b) {
    const struct dt_built *result = dt_name_value(b, new_form(b, 1, true));
    dt_open_region(b, "%s = tensor.generate %s {", result->name,
                   dt_dynamic_sizes(b, &result->form->shape));
    yield_element(b, result->form, NULL);
    dt_close_region(b, "} : %s", result->form->text);
    dt_admit(b, result);
}

/* Adds to an extent a number, or a value that is at most that. */
static void grow(struct dt_builder *b, struct dt_extents *shape, int d, int most,
                 const struct dt_built *more) {
    if (more || shape->sizes[d]) {
        const struct dt_built *size =
            shape->sizes[d] ? shape->sizes[d] : dt_index_of(b, shape->at[d]);
        if (more == NULL) more = dt_index_of(b, most);
        shape->sizes[d] =
            dt_known_within(dt_make(b, size->form, "arith.addi %s, %s", size->name, more->typed),
                            size->low + more->low, size->high + more->high);
    }
    shape->at[d] += most;
}

static void pad(struct dt_builder *b) {
    const struct dt_built *from = dt_some_shaped(b, DT_IR_TENSOR, 1, 3, 0);
    const struct dt_built *item = dt_one_in(b, 6) ? NULL : dt_some_item(b, from->form);
    struct dt_extents shape = from->form->shape;
    const char *sides[2] = {"", ""};
    for (int d = 0; d < shape.rank; d++)
        for (size_t side = 0; side < DT_COUNT(sides); side++) {
            const int most = dt_one_in(b, 2) ? dt_roll(b, 1, 3) : 0;
            const struct dt_built *more = dt_one_in(b, 8) ? dt_some_index(b, 0, most) : NULL;
            sides[side] = more ? dt_and(b, sides[side], "%s", more->name)
                               : dt_and(b, sides[side], "%d", most);
            if (more || most > 0) grow(b, &shape, d, most, more);
        }
    const struct dt_built *result = dt_name_value(b, dt_with_shape(b, from->form, &shape));
    dt_open_region(b, "%s = tensor.pad %s `||||nofold `low[%s] high[%s] {", result->name,
                   from->name, sides[0], sides[1]);
    yield_element(b, result->form, item);
    dt_close_region(b, "} : %s to %s", from->form->text, result->form->text);
    dt_admit(b, result);
}

static void concat(struct dt_builder *b) {
    struct dt_builts parts = {0};
    dt_add_built(b, &parts, some_tensor(b, 1, 0));
    const struct dt_form *first = parts.at[0]->form;
    struct dt_extents shape = first->shape;
    const int d = dt_roll(b, 0, shape.rank - 1);
    for (int left = dt_roll(b, 0, 2); left > 0; left--) {
        struct dt_extents part = first->shape;
        if (dt_one_in(b, 2)) {
            part.at[d] = dt_roll(b, 1, 3);
            part.sizes[d] = dt_one_in(b, 4) ? dt_some_index(b, 0, part.at[d]) : NULL;
        }
        dt_add_built(b, &parts, dt_some(b, dt_with_shape(b, first, &part)));
        grow(b, &shape, d, part.at[d], part.sizes[d]);
    }
    const struct dt_form *form = dt_with_shape(b, first, &shape);
    dt_make(b, form, "tensor.concat dim(%d) %s : (%s) -> %s", d, dt_names_of(b, &parts),
            dt_types_of(b, &parts), form->text);
}

static void from_elements(struct dt_builder *b) {
    struct dt_extents shape = {dt_roll(b, 0, 2)};
    for (int d = 0; d < shape.rank; d++)
        shape.at[d] = dt_roll(b, 1, 3);
    const struct dt_form *form = dt_shaped_form(b, DT_IR_TENSOR, dt_some_element(b), &shape);
    struct dt_builts items = {0};
    for (int left = dt_most_elements(&shape); left > 0; left--)
        dt_add_built(b, &items, dt_some_item(b, form));
    dt_make(b, form, "tensor.from_elements %s : %s", dt_names_of(b, &items), form->text);
}

static void splat(struct dt_builder *b) {
    const struct dt_form *form = new_form(b, 0, b->release >= 19);
    const char *sizes = dt_dynamic_sizes(b, &form->shape);
    dt_make(b, form, "tensor.splat %s%s : %s", dt_some_item(b, form)->name,
            *sizes ? dt_phrase(b, "[%s]", sizes) : "", form->text);
}

static void constant(struct dt_builder *b) {
    dt_some_constant(b, new_form(b, 1, false));
}

/* Every element of it is then written, in two parts. */
static void fill_empty(struct dt_builder *b) {
    const struct dt_extents row = {1, {dt_roll(b, 1, 4)}}, shape = {2, {2, row.at[0]}};
    const struct dt_form *form = dt_shaped_form(b, DT_IR_TENSOR, dt_some_element(b), &shape),
                         *part = dt_with_shape(b, form, &row);
    const struct dt_built *whole = dt_empty_tensor(b, form), *empty = dt_empty_tensor(b, part);
    for (int i = 0; i < 2; i++) {
        const struct dt_built *item = dt_some_item(b, form), *next = dt_name_value(b, form);
        if (dt_one_in(b, 2)) empty = dt_empty_tensor(b, part);
        const struct dt_built *filled = dt_make(b, part, "linalg.fill ins(%s) outs(%s) -> %s",
                                                item->typed, empty->typed, part->text);
        dt_say(b, "%s = tensor.insert_slice %s into %s[%d, 0] [1, %d] [1, 1] : %s into %s",
               next->name, filled->name, whole->name, i, row.at[0], part->text, form->text);
        whole = next;
    }
    dt_admit(b, whole);
}

static void reshape(struct dt_builder *b) {
    const struct dt_built *from = some_tensor(b, 1, DT_STATIC);
    const struct dt_extents *old = &from->form->shape, pair = {1, {2}};
    const struct dt_extents shape = {2, {dt_most_elements(old) / old->at[0], old->at[0]}};
    const struct dt_built *sizes =
        dt_name_value(b, dt_shaped_form(b, DT_IR_TENSOR, (struct dt_type)DT_INDEX, &pair));
    const struct dt_form *form = dt_with_shape(b, from->form, &shape);
    dt_say(b, "%s = arith.constant dense<[%d, %d]> : %s", sizes->name, shape.at[0], shape.at[1],
           sizes->form->text);
    dt_make(b, form, "tensor.reshape %s(%s) : (%s, %s) -> %s", from->name, sizes->name,
            from->form->text, sizes->form->text, form->text);
}

static void elementwise(struct dt_builder *b) {
    dt_compute(b, some_tensor(b, 0, DT_STATIC)->form);
}

static void choose(struct dt_builder *b) {
    const struct dt_built *first = some_tensor(b, 0, 0), *second = dt_some(b, first->form);
    dt_make(b, first->form, "arith.select %s, %s, %s", dt_some_condition(b)->name, first->name,
            second->typed);
}

static void copy_and_place(struct dt_builder *b) {
    const struct dt_built *from = some_tensor(b, 0, 0);
    const struct dt_built *copy = dt_make(
        b, from->form, "bufferization.alloc_tensor() copy(%s) : %s", from->name, from->form->text);
    if (dt_one_in(b, 4)) {
        const char *spare = dt_name_value(b, from->form)->name;
        dt_say(b, "%s = bufferization.alloc_tensor() copy(%s) : %s", spare, from->name,
               from->form->text);
        dt_say(b, "bufferization.dealloc_tensor %s : %s", spare, from->form->text);
    }
    if (dt_one_in(b, 2)) return;
    const struct dt_built *place = dt_empty_tensor(b, from->form);
    dt_make(b, from->form, "bufferization.materialize_in_destination %s in %s : (%s, %s) -> %s",
            copy->name, place->name, from->form->text, from->form->text, from->form->text);
}

/* The first buffer is only read, and nothing else names the last. */
static void through_buffer(struct dt_builder *b) {
    const struct dt_built *from = some_tensor(b, 1, DT_STATIC);
    const struct dt_form *form =
        dt_shaped_form(b, DT_IR_MEMREF, from->form->element, &from->form->shape);
    const struct dt_built *buffer = dt_name_value(b, form), *clone = dt_name_value(b, form),
                          *spare = dt_name_value(b, form), *own = dt_name_value(b, form);
    dt_say(b, "%s = bufferization.to_buffer %s read_only : %s to %s", buffer->name, from->name,
           from->form->text, form->text);
    dt_say(b, "%s = bufferization.clone %s to %s", clone->name, buffer->typed, form->text);
    dt_say(b, "%s = memref.alloc() : %s", own->name, form->text);
    dt_say(b, "memref.copy %s, %s : %s to %s", clone->name, own->name, form->text, form->text);
    dt_say(b, "%s = memref.alloc() : %s", spare->name, form->text);
    dt_say(b, "bufferization.dealloc (%s) if (%s)", spare->typed, dt_some_condition(b)->name);
    dt_make(b, from->form, "bufferization.to_tensor %s restrict : %s to %s", own->name, form->text,
            from->form->text);
}

static const struct dt_step steps[] = {
    {"tensor.extract/one", extract},
    {"tensor.insert/one", insert},
    {"tensor.extract_slice", extract_slice},
    {"tensor.insert_slice", insert_slice},
    {"tensor.collapse_shape", collapse},
    {"tensor.expand_shape", expand},
    {"tensor.cast", cast},
    {"tensor.dim", dim},
    {"tensor.generate", generate},
    {"tensor.pad", pad},
    {"tensor.concat", concat, 19},
    {"tensor.from_elements", from_elements},
    {"tensor.splat", splat},
    {"tensor.constant", constant},
    {"tensor.empty", fill_empty},
    {"tensor.reshape", reshape},
    {"tensor.select", choose},
    {"elementwise.tensors", elementwise},
    {"bufferization.alloc_tensor", copy_and_place, 19},
    {"buffers.to_tensor", through_buffer, 22},
    {NULL},
};

#define SLICES "tensor.extract_slice tensor.insert_slice"
#define RESHAPES "tensor.collapse tensor.expand"
#define IN_PLACE                                                                                 \
    "tensor.insert tensor.extract tensor.select tensor.constant linalg.generic/any linalg.fill " \
    "scf.for/body scf.if scf.while "
#define BUFFERIZE "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops"

static const struct dt_recipe recipes[] = {
    {"canonicalize", "tensor.",
     "`" SLICES "|" RESHAPES " tensor.cast|tensor.pad tensor.extract_slice tensor.cast|tensor.dim "
     "tensor.concat tensor.cast|tensor.constant tensor.extract`",
     .weight = 6},
    {"canonicalize",
     "tensor.splat tensor.constant tensor.extract elementwise. buffers. bufferization.",
     "elementwise. buffers."},
    {"fold-tensor-subset-ops", SLICES " vector.transfer/tensor", SLICES, 19, 2},
    {"`resolve-shaped-type-result-dims|resolve-ranked-shaped-type-result-dims`",
     "tensor. linalg.generic/any", "tensor.dim"},
    {"convert-tensor-to-linalg", "tensor.", "tensor.pad"},
    {"convert-elementwise-to-linalg", "tensor. math.", "elementwise."},
    {DT_SCRIPTED, "tensor.", SLICES, 19, 2,
     .patterns = "tensor.`merge_consecutive_insert_extract_slice|drop_redundant_insert_slice_rank_"
                 "expansion|fold_tensor_subset_ops`"},
    {DT_SCRIPTED, SLICES " " RESHAPES, SLICES " " RESHAPES, 22, 2,
     .patterns = "tensor.`reassociative_reshape_folding|bubble_up_extract_slice`"},
    {DT_SCRIPTED, "tensor.", "tensor.concat tensor.pad tensor.constant", 19,
     .patterns = "tensor.decompose_concat,tensor.rewrite_as_constant"},
    {BUFFERIZE
     "`|| function-boundary-type-conversion=identity-layout-map| analysis-heuristic=top-down`}",
     IN_PLACE "`tensor.|vector.transfer/tensor|bufferization.|scf.forall/tensor`",
     "`scf.for/body|tensor.insert|scf.if scf.while|linalg.generic/any`", 19, 6},
    {"eliminate-empty-tensors`|," BUFFERIZE "}`", IN_PLACE, "tensor.empty", 19, 2},
    {NULL},
};

const struct dt_theme dt_tensor_theme = {steps, recipes};
