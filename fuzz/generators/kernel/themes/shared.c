/* TTGIR with explicit layouts: conversions, and LDS with its swizzles, pads and views. */
#include "fuzz/generators/kernel/sketch.h"

#include <string.h>

enum { MOST_TURNS = 5 };

static dt_val some_bytes(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    return value->form->element.bits == 1 ? dt_cast_to(&k->b, value, DT_I32) : value;
}

static void convert(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    dt_converted(k, value, dt_some_layout(k, &value->form->shape));
}

static void round_trip(struct dt_kernel_sketch *k) {
    dt_val value = some_bytes(k);
    const struct dt_lds view =
        dt_new_lds(k, value->form, dt_some_shared_layout(k, value->form), value);
    if (dt_one_in(&k->b, 4)) dt_add_steps(k, 1);
    dt_read_view(k, &view);
    if (dt_one_in(&k->b, 3)) {
        dt_write_view(k, &view);
        dt_read_view(k, &view);
    }
    if (dt_one_in(&k->b, 3))
        dt_say(&k->b, "ttg.local_dealloc %s : %s", view.value->name, view.value->form->text);
}

/* A box may not cut through a swizzle, so these have none. */
static void boxes(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val value = some_bytes(k);
    int axes[DT_MAX_BUILT_RANK];
    const char *layout = dt_some_shared_layout(k, value->form);
    if (strstr(layout, "swizzled") && !dt_one_in(b, 4))
        layout = dt_swizzled(k, 1, 1, 1, dt_some_axes(k, value->form->shape.rank, axes));
    const struct dt_lds whole = dt_new_lds(k, value->form, layout, value);
    for (int left = dt_roll(b, 1, 3); left > 0; left--) {
        struct dt_lds box = dt_some_box(k, &whole);
        if (dt_one_in(b, 4)) box = dt_some_box(k, &box);
        if (left > 1 && dt_one_in(b, 2))
            dt_write_view(k, &box);
        else
            dt_read_view(k, left == 1 && dt_one_in(b, 4) ? &whole : &box);
    }
}

static void transposed_view(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_extents shape = dt_some_block_shape(k, 2);
    dt_val value = dt_fresh(k, dt_tensor_form(k, dt_some_element(b), &shape));
    const int unit = dt_some_power(k, 1, 8), rows = dt_some_power(k, 1, 2),
              phases = dt_some_power(k, 1, 4);
    struct dt_lds view =
        dt_new_lds(k, value->form, dt_swizzled(k, unit, rows, phases, "1, 0"), value);
    if (phases == 1) view = dt_some_box(k, &view);
    const struct dt_lds turned =
        dt_name_view(k, (struct dt_lds){dt_swizzled(k, unit, rows, phases, "0, 1"),
                                        view.element,
                                        {2, {view.shape.at[1], view.shape.at[0]}},
                                        {2, {shape.at[1], shape.at[0]}}});
    dt_say(b, "%s = ttg.memdesc_trans %s {order = array<i32: 1, 0>} : %s -> %s", turned.value->name,
           view.value->name, view.value->form->text, turned.value->form->text);
    if (dt_one_in(b, 3)) dt_write_view(k, &turned);
    dt_read_view(k, dt_one_in(b, 4) ? &view : &turned);
}

/* Each turn reads one slot and fills another, so the barriers must reach round the loop. */
static void rotate_slots(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth > 1 || (k->lacks & DT_KERNEL_HAS_3_6)) return;
    const struct dt_form *form = dt_some_tile(k), *scalar = dt_scalar_form(b, DT_I32);
    const struct dt_lds slots = dt_new_slots(k, form, dt_some_shared_layout(k, form));
    for (int i = 0; i < DT_SLOTS; i++) {
        const struct dt_lds slot = dt_slot_of(k, &slots, dt_integer(b, scalar, i));
        dt_write_view(k, &slot);
    }
    const struct dt_range range = dt_some_range(k, MOST_TURNS);
    dt_val outer = k->turn;
    dt_open_region(b, "scf.for %s : %s {", range.text, range.counter->form->text);
    k->turn = dt_cast_to(b, range.counter, DT_I32);
    const int reading = dt_roll(b, 0, 1);
    for (int i = 0; i < 2; i++) {
        dt_val index =
            dt_one_in(b, 4)
                ? dt_integer(b, scalar, dt_roll(b, 0, 1))
                : dt_arith_by(k, "andi", dt_arith_by(k, "addi", k->turn, dt_roll(b, 0, 1)),
                              DT_SLOTS - 1);
        const struct dt_lds slot = dt_slot_of(k, &slots, index);
        if (i == reading)
            dt_observe(k, dt_read_view(k, &slot));
        else
            dt_write_view(k, &slot);
    }
    k->turn = outer;
    dt_close_region(b, "}");
}

/* AMD's own operations, which take and put whole tiles of a layout without moving them. */
static void cut_and_join(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (!dt_has_pads(k)) {
        convert(k);
        return;
    }
    const int lanes = (int)k->kernel->device.lanes, waves = (int)k->kernel->waves;
    const int each = dt_some_power(k, 1, 2), across = dt_some_power(k, 1, lanes),
              down = dt_some_power(k, 1, waves);
    const struct dt_extents shape = {2, {lanes / across * down, each * across * waves / down}};
    const struct dt_form *part =
        dt_laid_out(k, dt_shaped_form(b, DT_IR_TENSOR, dt_some_element(b), &shape),
                    dt_phrase(b,
                              "#ttg.blocked<{sizePerThread = [1, %d], threadsPerWarp = [%d, %d], "
                              "warpsPerCTA = [%d, %d], order = [`1, 0|0, 1`]}>",
                              each, lanes / across, across, down, waves / down));
    const int rows = dt_some_power(k, 1, 2), columns = dt_some_power(k, 2 / rows, 2);
    const struct dt_form *whole =
        dt_with_extent(k, dt_with_extent(k, part, 0, rows * shape.at[0]), 1, columns * shape.at[1]);
    struct dt_builts parts = {0};
    dt_val from = dt_fresh(k, whole);
    for (int left = rows * columns; left > 0; left--) {
        const int row = dt_roll(b, 0, rows - 1), column = dt_roll(b, 0, columns - 1);
        dt_add_built(b, &parts,
                     dt_make(b, part, "amdg.extract_slice %s [%d, %d] : %s to %s", from->name,
                             row * shape.at[0], column * shape.at[1], whole->text, part->text));
    }
    if (dt_one_in(b, 2))
        dt_make(b, whole, "amdg.concat %s : %s -> %s", dt_names_of(b, &parts),
                dt_types_of(b, &parts), whole->text);
}

static const struct dt_kernel_step steps[] = {
    {convert, 8},         {round_trip, 5},   {boxes, 4},
    {transposed_view, 2}, {rotate_slots, 2}, {cut_and_join, 1},
};

const struct dt_kernel_theme dt_kernel_shared = {steps, DT_COUNT(steps), .weight = 4,
                                                 .most_steps = 2, .ttgir_in_8 = 8};
