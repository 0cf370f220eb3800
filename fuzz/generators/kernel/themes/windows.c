/* Tiles that are loaded and stored through a descriptor or a block pointer, and that may hang over
 * the edges of their tensor. */
#include "fuzz/generators/kernel/sketch.h"

#include <string.h>

enum { ROW_STEP = 16 /* elements: rows then start at multiples of 16 bytes */ };

struct window {
    dt_val base;
    const char *sizes, *strides, *origin;
};

static struct window some_window(struct dt_kernel_sketch *k, struct dt_type element,
                                 const struct dt_extents *tile, struct dt_type size_type,
                                 int least_origin, bool is_store) {
    struct dt_builder *b = &k->b;
    const struct dt_form *scalar = dt_scalar_form(b, DT_I32);
    struct window window = {NULL, "", "", ""};
    int64_t strides[DT_MAX_BUILT_RANK], span = 1;
    for (int d = tile->rank; d-- > 0;) {
        strides[d] = span;
        span *= 2 * tile->at[d] + 1;
        if (d == tile->rank - 1) span = (span + ROW_STEP - 1) / ROW_STEP * ROW_STEP;
    }
    for (int d = 0; d < tile->rank; d++) {
        const int extent = tile->at[d], step = d == tile->rank - 1 ? ROW_STEP : 1;
        dt_val size = dt_one_in(b, 2)
                          ? dt_arith_by(k, "addi", dt_some_count(k, 2 * extent), 1)
                          : dt_integer(b, scalar, dt_roll(b, extent / 2 + 1, 2 * extent));
        dt_val origin =
            dt_one_in(b, 3)
                ? dt_arith_by(k, "muli", dt_some_count(k, extent / step), step)
                : dt_integer(b, scalar,
                             (int64_t)step * dt_roll(b, least_origin, extent / step / 2));
        window.sizes = dt_and(b, window.sizes, "%s", dt_cast_to(b, size, size_type)->name);
        window.origin = dt_and(b, window.origin, "%s", origin->name);
        window.strides = dt_and(b, window.strides, "%s",
                                dt_integer(b, dt_scalar_form(b, DT_I64), strides[d])->name);
    }
    window.base = is_store ? dt_own_buffer(k, element, span) : dt_aligned_buffer(k, element);
    return window;
}

struct dt_described_tile dt_some_descriptor(struct dt_kernel_sketch *k, struct dt_type element,
                                            const struct dt_extents *tile, const char *layout,
                                            bool is_store) {
    struct dt_builder *b = &k->b;
    /* By design, TDM takes a tile at a negative origin to be wholly outside its tensor. */
    const int least_origin = is_store || dt_is_on(k, "gfx1250") ? 0 : -1;
    const struct window window = some_window(k, element, tile, DT_I32, least_origin, is_store);
    const char *block =
        dt_laid_out(k, dt_shaped_form(b, DT_IR_TENSOR, element, tile), layout)->text;
    if (!(k->lacks & DT_KERNEL_HAS_3_8))
        block =
            dt_arena_text(b->arena, block + strlen("tensor<"), strlen(block) - strlen("tensor<>"));
    const bool pads_with_nans = !layout && dt_type_is_float(element) && dt_one_in(b, 3);
    dt_val descriptor =
        dt_make(b, dt_opaque_form(k, element, dt_phrase(b, "!tt.tensordesc<%s>", block)),
                "tt.make_tensor_descriptor %s, [%s], [%s]%s : <%s>, <%s>", window.base->name,
                window.sizes, window.strides, pads_with_nans ? " {padding = 2 : i32}" : "",
                dt_type_name(element).text, block);
    return (struct dt_described_tile){descriptor, window.origin};
}

static const struct dt_form *some_block(struct dt_kernel_sketch *k) {
    const int rank = dt_roll(&k->b, 1, 3), row = dt_some_power(k, ROW_STEP, 64);
    struct dt_extents shape = {0};
    if (rank > 1) shape = dt_split_into(k, dt_some_power(k, 2, 16), rank - 1);
    shape.at[shape.rank++] = row;
    return dt_tensor_form(k, dt_some_element(&k->b), &shape);
}

/* One of two windows, by a `select` or by a branch. */
static dt_val one_of(struct dt_kernel_sketch *k, dt_val yes, dt_val no, bool may_select) {
    struct dt_builder *b = &k->b;
    dt_val condition = dt_some_truth(k, dt_scalar_form(b, DT_I1), 0);
    if (may_select && dt_one_in(b, 2)) return dt_either(k, condition, yes, no);
    dt_val chosen = dt_name_value(b, yes->form);
    dt_open_region(b, "%s = scf.if %s -> (%s) {", chosen->name, condition->name, yes->form->text);
    dt_observe(k, condition); /* or the branch would become a `select` */
    dt_say(b, "scf.yield %s", yes->typed);
    dt_next_region(b, "} else {");
    dt_say(b, "scf.yield %s", no->typed);
    dt_close_region(b, "}");
    return chosen;
}

static void load_by_descriptor(struct dt_kernel_sketch *k, dt_val descriptor, const char *origin,
                               const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    dt_val tile = dt_make(b, form, "tt.descriptor_load %s[%s] : %s -> %s", descriptor->name, origin,
                          descriptor->form->text, form->text);
    if (dt_one_in(b, 4)) dt_add_step_of(k, &dt_kernel_shapes);
    if (!tile->is_used) dt_observe(k, tile);
}

/* Each turn loads the next tile, from a descriptor that may be swapped for another. */
static void load_in_loop(struct dt_kernel_sketch *k, dt_val descriptor, dt_val other,
                         const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    struct dt_loop loop = {.is_while = dt_one_in(b, 6)};
    if (other) {
        struct dt_carried *carried = dt_add_carried(k, &loop, descriptor);
        descriptor = carried->inside;
        carried->next = other;
    }
    dt_open_loop(k, &loop);
    const size_t mark = b->pool_count;
    const char *origin = "";
    for (int d = 0, moving = dt_roll(b, 0, form->shape.rank - 1); d < form->shape.rank; d++)
        origin = dt_and(b, origin, "%s",
                        dt_arith_by(k, "muli", dt_arith_by(k, "andi", k->turn, 3),
                                    d == moving ? form->shape.at[d] : 0)
                            ->name);
    load_by_descriptor(k, descriptor, origin, form);
    dt_observe_since(k, mark);
    dt_close_loop(k, &loop);
}

static void through_descriptor(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = some_block(k);
    /* On sm90 a descriptor becomes TMA, which the machine lacks. */
    if (dt_is_on(k, "sm90") || (k->lacks & DT_KERNEL_HAS_3_6)) return;
    const bool is_store = dt_one_in(b, 4);
    const struct dt_described_tile window =
        dt_some_descriptor(k, form->element, &form->shape, NULL, is_store);
    dt_val descriptor = window.descriptor;
    dt_val other =
        dt_one_in(b, 3)
            ? dt_some_descriptor(k, form->element, &form->shape, NULL, is_store).descriptor
            : NULL;
    if (!is_store && b->depth < 2 && dt_one_in(b, 2)) {
        load_in_loop(k, descriptor, other, form);
        return;
    }
    if (other) descriptor = one_of(k, descriptor, other, true);
    if (is_store)
        dt_say(b, "tt.descriptor_store %s[%s], %s : %s, %s", descriptor->name, window.origin,
               dt_fresh(k, form)->name, descriptor->form->text, form->text);
    else
        load_by_descriptor(k, descriptor, window.origin, form);
}

/* ---- Block pointers, which Triton 3.8 has dropped ---- */

static dt_val some_block_pointer(struct dt_kernel_sketch *k, const struct dt_form *form,
                                 bool is_store) {
    static const int reversed[] = {2, 1, 0};
    struct dt_builder *b = &k->b;
    const struct window window = some_window(k, form->element, &form->shape, DT_I64, -1, is_store);
    return dt_make(b, dt_opaque_form(k, form->element, dt_phrase(b, "!tt.ptr<%s>", form->text)),
                   "tt.make_tensor_ptr %s, [%s], [%s], [%s] {order = array<i32: %s>} : <%s>",
                   window.base->name, window.sizes, window.strides, window.origin,
                   dt_int_list(b, reversed + 3 - form->shape.rank, form->shape.rank), form->text);
}

static dt_val moved(struct dt_kernel_sketch *k, dt_val pointer, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    const char *moves = "";
    for (int d = 0; d < form->shape.rank; d++)
        moves = dt_and(b, moves, "%s",
                       dt_integer(b, dt_scalar_form(b, DT_I32), dt_roll(b, -2, 4))->name);
    return dt_make(b, pointer->form, "tt.advance %s, [%s] : <%s>", pointer->name, moves,
                   form->text);
}

static void access_block(struct dt_kernel_sketch *k, dt_val pointer, const struct dt_form *form,
                         bool is_store) {
    static const int axes[] = {0, 1, 2};
    struct dt_builder *b = &k->b;
    const char *checked =
        dt_phrase(b, "boundaryCheck = array<i32: %s>", dt_int_list(b, axes, form->shape.rank));
    if (is_store)
        dt_say(b, "tt.store %s, %s {%s} : %s", pointer->name, dt_fresh(k, form)->name, checked,
               pointer->form->text);
    else
        dt_observe(k, dt_make(b, form, "tt.load %s {%s, padding = %s : i32} : %s", pointer->name,
                              checked, dt_type_is_float(form->element) ? "`1|1|2`" : "1",
                              pointer->form->text));
}

static void through_block_pointer(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (!(k->lacks & DT_KERNEL_HAS_3_8)) {
        through_descriptor(k);
        return;
    }
    const struct dt_form *form = some_block(k);
    const bool is_store = dt_one_in(b, 3);
    dt_val pointer = some_block_pointer(k, form, is_store);
    if (dt_one_in(b, 2)) pointer = moved(k, pointer, form);
    if (dt_one_in(b, 3))
        pointer = one_of(k, pointer,
                         dt_one_in(b, 2) ? moved(k, pointer, form)
                                         : some_block_pointer(k, form, is_store),
                         false);
    if (b->depth < 2 && dt_one_in(b, 2)) {
        struct dt_loop loop = {0};
        struct dt_carried *carried = dt_add_carried(k, &loop, pointer);
        dt_open_loop(k, &loop);
        if (!is_store) access_block(k, carried->inside, form, false);
        carried->next = dt_one_in(b, 4) ? some_block_pointer(k, form, is_store)
                                        : moved(k, carried->inside, form);
        dt_close_loop(k, &loop);
        pointer = carried->result;
    }
    access_block(k, pointer, form, is_store);
}

static const struct dt_kernel_step steps[] = {{through_descriptor, 2, true},
                                              {through_block_pointer, 1, true}};

const struct dt_kernel_theme dt_kernel_windows = {steps, DT_COUNT(steps), .weight = 2,
                                                  .most_steps = 1};
