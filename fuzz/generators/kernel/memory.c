/* A kernel's parameters, and the pointers, loads and stores that lead to and from them. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_PLAIN_ARGUMENT = 512, MOST_SPAN = 1 << 16, ALIGNMENT = 16, TURNS_APART = 8 };

static struct dt_built *declare(struct dt_kernel_sketch *k, const struct dt_form *form,
                                const char *hints) {
    struct dt_built *value = dt_name_value(&k->b, form);
    k->signature = *hints && !k->is_callee
                       ? dt_and(&k->b, k->signature, "%s {%s}", value->typed, hints)
                       : dt_and(&k->b, k->signature, "%s", value->typed);
    dt_add_built(&k->b, &k->parameters, value);
    dt_admit(&k->b, value);
    return value;
}

dt_val dt_parameter(struct dt_kernel_sketch *k, const struct dt_form *form) {
    const bool is_size = !dt_type_is_float(form->element) && form->element.bits >= 32;
    struct dt_built *value = declare(
        k, form, is_size && dt_one_in(&k->b, 2) ? "tt.divisibility = `16|16|4|8` : i32" : "");
    if (!is_size) return value;
    dt_known_within(value, 1, MOST_PLAIN_ARGUMENT);
    if (dt_one_in(&k->b, 5)) dt_assume_something(k, value);
    return value;
}

dt_val dt_new_buffer(struct dt_kernel_sketch *k, struct dt_type element) {
    struct dt_builder *b = &k->b;
    const char *hints = dt_one_in(b, 10) ? "" : "tt.divisibility = 16 : i32";
    if (k->kernel->device.vendor == DT_KERNEL_AMD && dt_one_in(b, 2))
        hints = dt_and(b, hints, "tt.pointer_range = 32 : i32");
    return declare(k, dt_pointer_form(k, dt_scalar_form(b, element)), hints);
}

dt_val dt_aligned_buffer(struct dt_kernel_sketch *k, struct dt_type element) {
    return declare(k, dt_pointer_form(k, dt_scalar_form(&k->b, element)),
                   "tt.divisibility = 16 : i32");
}

dt_val dt_advance(struct dt_kernel_sketch *k, dt_val pointer, dt_val offsets) {
    pointer = dt_spread(k, pointer, offsets->form);
    offsets = dt_spread(k, offsets, pointer->form);
    return dt_make(&k->b, pointer->form, "tt.addptr %s, %s : %s, %s", pointer->name, offsets->name,
                   pointer->form->text, offsets->form->text);
}

dt_val dt_own_buffer(struct dt_kernel_sketch *k, struct dt_type element, int64_t elements) {
    dt_val base = dt_new_buffer(k, element);
    return k->has_grid ? dt_advance(k, base, dt_arith_by(k, "muli", dt_program_id(k), elements))
                       : base;
}

dt_val dt_pointers_at(struct dt_kernel_sketch *k, struct dt_type element, dt_val offsets) {
    struct dt_builder *b = &k->b;
    if (offsets->low < -MOST_SPAN / 4 || offsets->high > MOST_SPAN)
        offsets = dt_one_in(b, 2) ? dt_arith_by(k, "andi", offsets, 1023)
                                  : dt_arith_by(k, "remui", offsets, 1024);
    dt_val base = dt_new_buffer(k, element);
    if (offsets->low >= 0) return dt_advance(k, base, offsets);
    const int64_t lift = (ALIGNMENT - 1 - offsets->low) / ALIGNMENT * ALIGNMENT;
    dt_val up = dt_integer(b, dt_scalar_form(b, DT_I32), lift);
    return dt_one_in(b, 3) ? dt_advance(k, dt_advance(k, base, offsets), up)
                           : dt_advance(k, dt_advance(k, base, up), offsets);
}

dt_val dt_load_from(struct dt_kernel_sketch *k, dt_val pointers, dt_val mask) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = dt_with_element(b, pointers->form, pointers->form->element);
    if (!mask) return dt_make(b, form, "tt.load %s", pointers->typed);
    dt_val other = dt_one_in(b, 4) ? dt_cast_to(b, dt_places(k, form), form->element)
                                   : dt_integer(b, form, -dt_roll(b, 0, 2));
    return dt_make(b, form, "tt.load %s, %s, %s : %s", pointers->name, mask->name, other->name,
                   pointers->form->text);
}

void dt_store_to(struct dt_kernel_sketch *k, dt_val pointers, dt_val value, dt_val mask) {
    dt_say(&k->b, "tt.store %s, %s%s%s : %s", pointers->name, value->name, mask ? ", " : "",
           mask ? mask->name : "", pointers->form->text);
}

void dt_barrier(struct dt_kernel_sketch *k) {
    dt_say(&k->b, k->lacks & DT_KERNEL_HAS_3_7 ? "gpu.barrier" : "ttg.barrier all");
}

dt_val dt_maybe_mask(struct dt_kernel_sketch *k, const struct dt_form *form) {
    return dt_one_in(&k->b, 3) ? dt_some_truth(k, form, dt_roll(&k->b, 0, 1)) : NULL;
}

dt_val dt_fresh(struct dt_kernel_sketch *k, const struct dt_form *form) {
    if (form->element.bits == 1) return dt_some_truth(k, form, 0);
    if (form->container == DT_IR_SCALAR) return dt_parameter(k, form);
    dt_val base = dt_new_buffer(k, form->element);
    if (k->turn) {
        dt_val turn = dt_arith_by(k, "andi", k->turn, TURNS_APART - 1);
        base = dt_advance(k, base, dt_arith_by(k, "muli", turn, ALIGNMENT));
    }
    return dt_load_from(k, dt_advance(k, base, dt_places(k, form)), NULL);
}

static bool is_unused_tensor(dt_val value, const void *unused) {
    (void)unused;
    return value->form->container == DT_IR_TENSOR && !dt_is_pointer(value) && !value->is_used &&
           !value->is_constant;
}

dt_val dt_some_tensor(struct dt_kernel_sketch *k) {
    dt_val found = dt_find_built(&k->b, is_unused_tensor, NULL);
    if (found) return found;
    if (dt_one_in(&k->b, 5)) return dt_some_offsets(k, k->tile, 1);
    return dt_fresh(k, dt_some_tile(k));
}

void dt_observe(struct dt_kernel_sketch *k, dt_val value) {
    struct dt_builder *b = &k->b;
    if (value->form->element.bits == 1) value = dt_cast_to(b, value, (struct dt_type)DT_INT(8));
    const int count = dt_most_elements(&value->form->shape);
    dt_val base =
        dt_own_buffer(k, value->form->element, (int64_t)count * (k->turn ? TURNS_APART : 1));
    if (k->turn) {
        dt_val turn = dt_arith_by(k, "andi", k->turn, TURNS_APART - 1);
        base = dt_advance(k, base, dt_arith_by(k, "muli", turn, count));
    }
    if (value->form->container != DT_IR_SCALAR)
        base = dt_advance(k, base, dt_places(k, value->form));
    dt_store_to(k, base, value, NULL);
}
