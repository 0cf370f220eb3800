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

struct dt_window_text dt_some_descriptor(struct dt_kernel_sketch *k, struct dt_type element,
                                         const struct dt_extents *tile, const char *layout,
                                         bool is_store) {
    struct dt_builder *b = &k->b;
    /* By design, TDM takes a tile at a negative origin to be wholly outside its tensor. */
    const int least_origin =
        is_store || strcmp(k->kernel->device.head.name, "gfx1250") == 0 ? 0 : -1;
    const struct window window = some_window(k, element, tile, DT_I32, least_origin, is_store);
    const char *block =
        dt_laid_out(k, dt_shaped_form(b, DT_IR_TENSOR, element, tile), layout)->text;
    if (!(k->lacks & DT_KERNEL_HAS_3_8))
        block =
            dt_arena_text(b->arena, block + strlen("tensor<"), strlen(block) - strlen("tensor<>"));
    const char *name = dt_name_value(b, k->tile)->name;
    dt_say(b, "%s = tt.make_tensor_descriptor %s, [%s], [%s] : <%s>, <%s>", name, window.base->name,
           window.sizes, window.strides, dt_type_name(element).text, block);
    return (struct dt_window_text){name, dt_phrase(b, "!tt.tensordesc<%s>", block), window.origin};
}

static const struct dt_form *some_block(struct dt_kernel_sketch *k) {
    const int rank = dt_roll(&k->b, 1, 3), row = dt_some_power(k, ROW_STEP, 64);
    struct dt_extents shape = {0};
    if (rank > 1) shape = dt_split_into(k, dt_some_power(k, 2, 16), rank - 1);
    shape.at[shape.rank++] = row;
    return dt_tensor_form(k, dt_some_element(&k->b), &shape);
}

static void through_descriptor(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = some_block(k);
    /* On sm90 a descriptor becomes TMA, which the machine lacks. */
    if (strcmp(k->kernel->device.head.name, "sm90") == 0 || (k->lacks & DT_KERNEL_HAS_3_6)) return;
    const bool is_store = dt_one_in(b, 3);
    const struct dt_window_text window =
        dt_some_descriptor(k, form->element, &form->shape, NULL, is_store);
    if (is_store)
        dt_say(b, "tt.descriptor_store %s[%s], %s : %s, %s", window.name, window.origin,
               dt_fresh(k, form)->name, window.type, form->text);
    else
        dt_make(b, form, "tt.descriptor_load %s[%s] : %s -> %s", window.name, window.origin,
                window.type, form->text);
}

/* Triton 3.8 has dropped them. */
static void through_block_pointer(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (!(k->lacks & DT_KERNEL_HAS_3_8)) {
        through_descriptor(k);
        return;
    }
    const struct dt_form *form = some_block(k);
    const bool is_store = dt_one_in(b, 3);
    const struct window window = some_window(k, form->element, &form->shape, DT_I64, -1, is_store);
    static const int axes[] = {0, 1, 2}, reversed[] = {2, 1, 0};
    const int rank = form->shape.rank;
    const char *pointer = dt_name_value(b, form)->name;
    dt_say(b, "%s = tt.make_tensor_ptr %s, [%s], [%s], [%s] {order = array<i32: %s>} : <%s>",
           pointer, window.base->name, window.sizes, window.strides, window.origin,
           dt_int_list(b, reversed + 3 - rank, rank), form->text);
    if (dt_one_in(b, 2)) {
        const char *from = pointer, *moves = "";
        for (int d = 0; d < rank; d++)
            moves = dt_and(b, moves, "%s",
                           dt_integer(b, dt_scalar_form(b, DT_I32), dt_roll(b, -2, 4))->name);
        pointer = dt_name_value(b, form)->name;
        dt_say(b, "%s = tt.advance %s, [%s] : <%s>", pointer, from, moves, form->text);
    }
    const char *checked =
        dt_phrase(b, "boundaryCheck = array<i32: %s>", dt_int_list(b, axes, rank));
    if (is_store)
        dt_say(b, "tt.store %s, %s {%s} : !tt.ptr<%s>", pointer, dt_fresh(k, form)->name, checked,
               form->text);
    else
        dt_make(b, form, "tt.load %s {%s, padding = 1 : i32} : !tt.ptr<%s>", pointer, checked,
                form->text);
}

static const struct dt_kernel_step steps[] = {{through_descriptor, 2, true},
                                              {through_block_pointer, 1, true}};

const struct dt_kernel_theme dt_kernel_windows = {steps, DT_COUNT(steps), .weight = 1,
                                                  .most_steps = 1};
