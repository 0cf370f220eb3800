/* Index, mask and pointer arithmetic that feeds loads and stores. What the compiler believes of it
 * decides how wide an access is, which elements are computed once, and what a buffer offset holds.
 */
#include "fuzz/generators/kernel/sketch.h"

static dt_val some_offsets(struct dt_kernel_sketch *k, int most_depth) {
    const struct dt_form *form =
        dt_one_in(&k->b, 8) ? dt_with_element(&k->b, k->tile, DT_I64) : k->tile;
    return dt_some_offsets(k, form, dt_roll(&k->b, 1, most_depth));
}

static void load_at_offsets(struct dt_kernel_sketch *k) {
    dt_val offsets = some_offsets(k, 3);
    dt_val pointers = dt_pointers_at(k, dt_some_element(&k->b), offsets);
    dt_load_from(k, pointers, dt_one_in(&k->b, 2) ? dt_maybe_mask(k, k->tile) : NULL);
}

static void load_under_mask(struct dt_kernel_sketch *k) {
    dt_val mask = dt_some_truth(k, k->tile, dt_roll(&k->b, 0, 2));
    dt_val places = dt_places(k, k->tile);
    dt_load_from(k, dt_pointers_at(k, dt_some_element(&k->b), places), mask);
}

/* Only the mask keeps these offsets inside the buffer. */
static dt_val guard(struct dt_kernel_sketch *k, dt_val offsets, int64_t end) {
    dt_val limit = dt_integer(&k->b, offsets->form, end);
    if (dt_one_in(&k->b, 3)) return dt_cmpi(k, "ult", offsets, limit);
    dt_val below = dt_cmpi(k, "slt", offsets, limit);
    dt_val above = dt_cmpi(k, "sge", offsets, dt_integer(&k->b, offsets->form, 0));
    return dt_arith(k, "andi", above, below);
}

static void load_guarded(struct dt_kernel_sketch *k) {
    dt_val offsets = some_offsets(k, 2);
    dt_val mask = guard(k, offsets, dt_some_power(k, 16, 1024));
    dt_load_from(k, dt_advance(k, dt_new_buffer(k, dt_some_element(&k->b)), offsets), mask);
}

/* Elements that meet at one address have one value. */
static void store_at_offsets(struct dt_kernel_sketch *k) {
    enum { ELEMENTS = 1024 };
    dt_val offsets = some_offsets(k, 2);
    dt_val mask = offsets->low >= 0 && offsets->high < ELEMENTS ? dt_maybe_mask(k, k->tile)
                                                                : guard(k, offsets, ELEMENTS);
    dt_val value = dt_cast_to(&k->b, offsets, dt_some_element(&k->b));
    dt_store_to(k, dt_advance(k, dt_own_buffer(k, value->form->element, ELEMENTS), offsets), value,
                mask);
    dt_observe(k, offsets);
}

static void store_under_mask(struct dt_kernel_sketch *k) {
    dt_val mask = dt_some_truth(k, k->tile, dt_roll(&k->b, 0, 2));
    dt_val places = dt_places(k, k->tile);
    dt_val value = dt_cast_to(&k->b, places, dt_some_element(&k->b));
    dt_val base = dt_own_buffer(k, value->form->element, places->high + 1);
    dt_store_to(k, dt_advance(k, base, places), value, mask);
    dt_observe(k, mask);
}

/* A false belief about an expression shows where it is a value (constancy), an offset (contiguity)
 * or the start of a row (divisibility). Compiling costs more than an operation does, so one kernel
 * tries several. */
static void probe(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    for (int left = dt_roll(b, 2, 4); left > 0; left--) {
        dt_val offsets = some_offsets(k, dt_one_in(b, 4) ? 3 : 1);
        dt_observe(k, offsets);
        dt_observe(k, dt_load_from(k, dt_pointers_at(k, dt_some_element(b), offsets), NULL));
    }
}

static void probe_rows(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const int threads = (int)(k->kernel->waves * k->kernel->device.lanes);
    const struct dt_extents shape = {2, {threads / dt_some_power(k, 1, 2), 4}};
    const struct dt_form *form = dt_tensor_form(k, DT_I32, &shape);
    dt_val columns = dt_range_along(k, form, 1, 0);
    for (int left = dt_roll(b, 2, 4); left > 0; left--) {
        dt_val starts = dt_some_offsets(k, dt_without_axis(k, form, 1), 1 + dt_one_in(b, 3));
        dt_val offsets = dt_arith(k, "addi", dt_repeat_along(k, starts, form, 1), columns);
        dt_observe(k, dt_load_from(k, dt_pointers_at(k, dt_some_element(b), offsets), NULL));
    }
}

static void probe_masks(struct dt_kernel_sketch *k) {
    for (int left = dt_roll(&k->b, 2, 4); left > 0; left--)
        dt_observe(k, dt_some_truth(k, k->tile, dt_one_in(&k->b, 3)));
}

/* Offsets of any width and sign, added one after another, to scalars and to tensors. */
static dt_val walked_pointers(struct dt_kernel_sketch *k, dt_val pointer) {
    static const struct dt_type widths[] = {DT_INT(32), DT_INT(32), DT_INT(32),
                                            DT_INT(64), DT_INT(16), DT_INT(8)};
    struct dt_builder *b = &k->b;
    int64_t low = 0;
    for (int left = dt_roll(b, 2, 3); left > 0; left--) {
        const struct dt_type width = DT_PICK(b->choices, widths);
        const struct dt_form *form = left > 1 && dt_one_in(b, 2)
                                         ? dt_scalar_form(b, width)
                                         : dt_with_element(b, k->tile, width);
        dt_val offsets = dt_one_in(b, 4) ? dt_integer(b, form, dt_roll(b, -128, 127))
                                         : dt_some_offsets(k, form, dt_roll(b, 0, 1));
        if (offsets->low < -4096 || offsets->high > 8192)
            offsets = dt_arith_by(k, "remsi", offsets, 64);
        low += offsets->low;
        pointer = dt_advance(k, pointer, offsets);
    }
    if (low >= 0) return pointer;
    return dt_advance(k, pointer, dt_integer(b, dt_scalar_form(b, DT_I32), (15 - low) / 16 * 16));
}

static void load_after_walk(struct dt_kernel_sketch *k) {
    dt_val pointers = walked_pointers(k, dt_new_buffer(k, dt_some_element(&k->b)));
    dt_load_from(k, pointers, dt_maybe_mask(k, k->tile));
}

static void load_from_either(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_type element = dt_some_element(b);
    dt_val yes = dt_pointers_at(k, element, some_offsets(k, 1));
    dt_val no = dt_one_in(b, 2) ? dt_pointers_at(k, element, some_offsets(k, 1))
                                : dt_advance(k, yes, dt_some_count(k, 8));
    dt_val condition = dt_some_truth(k, dt_one_in(b, 2) ? k->tile : dt_scalar_form(b, DT_I1), 0);
    dt_load_from(k, dt_either(k, condition, yes, no), NULL);
}

/* The same addresses, as pointers to something no wider, or by way of integers. */
static void load_through_cast(struct dt_kernel_sketch *k) {
    static const struct dt_type widths[] = {DT_INT(8), DT_INT(16), DT_INT(32), DT_INT(64)};
    struct dt_builder *b = &k->b;
    const int wide = dt_roll(b, 0, 3), narrow = dt_roll(b, 0, wide);
    dt_val from = dt_pointers_at(k, widths[wide], some_offsets(k, 1));
    const struct dt_form *form = dt_pointer_form(k, dt_with_element(b, k->tile, widths[narrow]));
    const char *name = "bitcast";
    if (dt_one_in(b, 2)) {
        const struct dt_form *numbers = dt_with_element(b, k->tile, DT_I64);
        from = dt_make(b, numbers, "tt.ptr_to_int %s -> %s", from->typed, numbers->text);
        if (dt_one_in(b, 2)) from = dt_arith_by(k, "addi", from, dt_roll(b, 1, 4) << narrow);
        name = "int_to_ptr";
    }
    dt_load_from(k, dt_make(b, form, "tt.%s %s -> %s", name, from->typed, form->text), NULL);
}

static void select_around_load(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val condition = dt_some_truth(k, dt_one_in(b, 2) ? k->tile : dt_scalar_form(b, DT_I1), 0);
    dt_val mask = dt_spread(k, condition, k->tile);
    if (dt_one_in(b, 3)) mask = dt_arith(k, "andi", mask, dt_some_truth(k, k->tile, 0));
    dt_val offsets = some_offsets(k, 1);
    dt_val loaded = dt_load_from(k, dt_pointers_at(k, dt_some_element(b), offsets), mask);
    dt_either(k, condition, loaded, dt_some(b, loaded->form));
}

static void compare_after_assuming(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val scalar = dt_arith_by(k, "subi", dt_some_scalar(k, dt_roll(b, 0, 1)), dt_roll(b, 0, 8));
    dt_val bound =
        dt_one_in(b, 3) ? dt_some_scalar(k, 0) : dt_integer(b, scalar->form, dt_roll(b, -1, 8));
    if (dt_one_in(b, 2))
        dt_assume_something(k, scalar);
    else
        dt_assume_in_branch(k, scalar, bound);
    dt_observe(k, dt_cmpi(k, dt_phrase(b, "`slt|sle|sgt|sge|eq|ne|ult|uge`"), scalar, bound));
    dt_val offsets = dt_arith(k, "addi", dt_spread(k, scalar, k->tile), dt_places(k, k->tile));
    dt_load_from(k, dt_pointers_at(k, dt_some_element(b), offsets), NULL);
}

/* Far away and back again. No one offset passes 32 bits, but a sum of two may. */
static void load_after_detour(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val pointer = dt_new_buffer(k, dt_some_element(b));
    int64_t distance = 0;
    for (int left = dt_roll(b, 1, 3); left > 0; left--) {
        const int64_t size = (int64_t)dt_roll(b, 2, 7) << 28, leg = dt_one_in(b, 3) ? -size : size;
        const struct dt_form *form = dt_one_in(b, 2) ? k->tile : dt_scalar_form(b, DT_I32);
        dt_val offsets = dt_integer(b, form, leg);
        if (dt_one_in(b, 2))
            offsets = dt_arith(k, "addi", offsets, dt_spread(k, dt_some_count(k, 3), form));
        pointer = dt_advance(k, pointer, offsets);
        distance += leg;
    }
    pointer = dt_advance(k, pointer, dt_integer(b, dt_scalar_form(b, DT_I64), -distance));
    dt_load_from(k, dt_advance(k, pointer, dt_places(k, k->tile)), NULL);
}

static const struct dt_kernel_step steps[] = {
    {load_at_offsets, 6},
    {load_under_mask, 4},
    {load_guarded, 3},
    {store_at_offsets, 2},
    {store_under_mask, 2},
    {probe, 20},
    {probe_rows, 10},
    {probe_masks, 5},
    {load_after_walk, 4},
    {load_from_either, 2},
    {load_through_cast, 2},
    {select_around_load, 1},
    {compare_after_assuming, 3},
    {load_after_detour, 1},
};

const struct dt_kernel_theme dt_kernel_addresses = {steps, DT_COUNT(steps), .weight = 10,
                                                    .most_steps = 2, .ttgir_in_8 = 1};
