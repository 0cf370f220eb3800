/* Accesses that meet at one address: atomics, and loads and stores that must keep their order. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_TURNS = 5 };

static const char *some_ordering(struct dt_kernel_sketch *k) {
    return dt_phrase(&k->b, "`relaxed|acq_rel|acquire|release`, `gpu|gpu|cta|sys`");
}

static const struct dt_form *atomic_form(struct dt_kernel_sketch *k, size_t kinds) {
    static const struct dt_type elements[] = {DT_INT(32),   DT_INT(64),   DT_INT(32), DT_FLOAT(32),
                                              DT_FLOAT(16), DT_FLOAT(64), DT_BF16};
    struct dt_builder *b = &k->b;
    const struct dt_type element = elements[dt_draw(b->choices, DT_MIN(kinds, DT_COUNT(elements)))];
    return dt_one_in(b, 5) ? dt_scalar_form(b, element) : dt_with_element(b, k->tile, element);
}

/* Each element has an address of its own. */
static dt_val own_pointers(struct dt_kernel_sketch *k, const struct dt_form *form) {
    const int count = dt_most_elements(&form->shape);
    dt_val places = dt_places(k, form);
    if (dt_one_in(&k->b, 3))
        places = dt_arith_by(k, dt_phrase(&k->b, "`xori|addi|muli`"), places, dt_roll(&k->b, 1, 3));
    return dt_advance(k, dt_own_buffer(k, form->element, 4 * (int64_t)count), places);
}

static dt_val update(struct dt_kernel_sketch *k, dt_val pointers, const char *integer_updates) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = dt_with_element(b, pointers->form, pointers->form->element);
    dt_val value = dt_some(b, form);
    dt_val mask = dt_one_in(b, 2) ? dt_some_truth(k, form, dt_roll(b, 0, 1))
                                  : dt_integer(b, dt_with_element(b, form, DT_I1), 1);
    const char *ordering = some_ordering(k);
    return dt_make(b, form, "tt.atomic_rmw %s, %s, %s, %s, %s : (%s, %s, %s) -> %s",
                   dt_type_is_float(form->element) ? "fadd" : integer_updates, ordering,
                   pointers->name, value->name, mask->name, pointers->form->text, form->text,
                   mask->form->text, form->text);
}

static void atomic_apart(struct dt_kernel_sketch *k) {
    dt_val pointers = own_pointers(k, atomic_form(k, SIZE_MAX));
    dt_val old = update(k, pointers, "`add|add|and|or|xor|max|min|umax|umin|exch`");
    if (old->form->container == DT_IR_SCALAR && dt_one_in(&k->b, 2)) dt_spread(k, old, k->tile);
    if (dt_one_in(&k->b, 2))
        dt_add_step_of(k, &dt_kernel_shapes); /* other threads then need the old values */
    else if (dt_one_in(&k->b, 3))
        ((struct dt_built *)old)->is_used = true;
}

/* The old values come in no one order, so nothing uses them. */
static void atomic_together(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = atomic_form(k, SIZE_MAX);
    dt_val offsets = dt_some_offsets(k, dt_with_element(b, form, DT_I32), dt_roll(b, 0, 2));
    dt_val old = update(k, dt_pointers_at(k, form->element, offsets),
                        "`add|add|and|or|xor|max|min|umax|umin`");
    ((struct dt_built *)old)->is_used = true;
}

static void compare_and_swap(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = atomic_form(k, 5);
    dt_val pointers = own_pointers(k, form);
    dt_val expected = dt_one_in(b, 2) ? dt_integer(b, form, dt_roll(b, 0, 3)) : dt_fresh(k, form);
    dt_val value = dt_fresh(k, form);
    dt_make(b, form, "tt.atomic_cas %s, %s, %s, %s : (%s, %s, %s) -> %s", some_ordering(k),
            pointers->name, expected->name, value->name, pointers->form->text, form->text,
            form->text, form->text);
}

/* A load, a store over it, and a use of the loaded value that may tempt the load to follow it. */
static void overwrite(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form =
        dt_one_in(b, 5) ? dt_scalar_form(b, dt_some_element(b)) : dt_some_tile(k);
    dt_val pointers = own_pointers(k, form);
    const bool has_barriers = form->container == DT_IR_SCALAR || dt_one_in(b, 2);
    dt_val before = dt_load_from(k, pointers, NULL);
    if (has_barriers) dt_barrier(k);
    dt_val value = dt_fresh(k, form);
    dt_store_to(k, pointers, value, dt_maybe_mask(k, form));
    if (has_barriers) dt_barrier(k);
    if (dt_one_in(b, 2)) dt_mix(b, before, dt_load_from(k, pointers, NULL));
    if (dt_one_in(b, 2)) dt_add_steps(k, 1);
}

/* Each turn loads what an earlier one stored, or what a later one will overwrite. */
static void update_in_loop(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth > 1) return;
    const struct dt_form *form = dt_some_tile(k);
    const int64_t count = dt_most_elements(&form->shape);
    dt_val base = dt_own_buffer(k, form->element, (MOST_TURNS + 1) * count);
    dt_val from = dt_advance(k, base, dt_places(k, form));
    dt_val turns = dt_some_count(k, MOST_TURNS), zero = dt_integer(b, turns->form, 0);
    dt_val one = dt_integer(b, turns->form, 1);
    dt_val turn = dt_within(dt_name_value(b, turns->form), 0, MOST_TURNS);
    dt_open_region(b, "scf.for %s = %s to %s step %s : i32 {", turn->name, zero->name, turns->name,
                   one->name);
    if (dt_one_in(b, 2)) from = dt_advance(k, from, dt_arith_by(k, "muli", turn, count));
    dt_val to = dt_one_in(b, 2) ? from : dt_advance(k, from, dt_integer(b, turns->form, count));
    dt_val value = dt_load_from(k, from, dt_maybe_mask(k, form));
    dt_store_to(k, to, dt_mix(b, value, dt_spread(k, turn, form)), NULL);
    if (dt_one_in(b, 3)) dt_barrier(k);
    dt_close_region(b, k->is_ttgir
                           ? "}"
                           : "}`|| {tt.loop_unroll_factor = 2 : i32}| {tt.num_stages = 3 : i32}`");
}

static const struct dt_kernel_step steps[] = {
    {atomic_apart, 5}, {atomic_together, 4}, {compare_and_swap, 3},
    {overwrite, 3},    {update_in_loop, 2},
};

const struct dt_kernel_theme dt_kernel_aliases = {steps, DT_COUNT(steps), .weight = 3,
                                                  .most_steps = 2, .ttgir_in_8 = 2};
