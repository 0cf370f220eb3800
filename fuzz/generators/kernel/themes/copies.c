/* Copies between global memory and LDS that are in flight until a wait finishes them. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_COPIES = 2 };

struct landing {
    struct dt_lds whole, part; /* the copy is of the part */
};

/* Rows of whole waves, in which neighbouring lanes hold neighbouring words: every device copies
 * that. */
static const struct dt_form *copied_form(struct dt_kernel_sketch *k, int *lane_elements) {
    struct dt_builder *b = &k->b;
    struct dt_type element = dt_some_element(b);
    if (element.bits > 32) element = DT_I32;
    *lane_elements = (dt_is_on(k, "gfx942") || dt_one_in(b, 2) ? 32 : 128) / element.bits;
    const int lanes = (int)k->kernel->device.lanes, across = dt_some_power(k, 4, lanes);
    const struct dt_extents shape = {
        2,
        {lanes / across * (int)k->kernel->waves * dt_some_power(k, 1, 2), across * *lane_elements}};
    return dt_laid_out(
        k, dt_shaped_form(b, DT_IR_TENSOR, element, &shape),
        dt_phrase(b,
                  "#ttg.blocked<{sizePerThread = [1, %d], threadsPerWarp = [%d, %d], "
                  "warpsPerCTA = [%" PRId64 ", 1], order = [1, 0]}>",
                  *lane_elements, lanes / across, across, k->kernel->waves));
}

static const char *copied_layout(struct dt_kernel_sketch *k, const struct dt_extents *shape,
                                 int unit) {
    struct dt_builder *b = &k->b;
    if (dt_has_pads(k) && dt_one_in(b, 4))
        return dt_padded(k, dt_phrase(b, "%d:+%d", unit * (int)k->kernel->device.lanes, unit),
                         "1, 0", shape);
    const int phases = dt_some_power(k, 1, 4);
    return dt_swizzled(k, unit, dt_some_power(k, 1, 2), phases, "1, 0");
}

/* A buffer that `form` is copied to: all of it, or some of its rows. */
static struct landing some_landing(struct dt_kernel_sketch *k, const struct dt_form *form, int unit,
                                   bool is_filled) {
    const bool is_part = dt_one_in(&k->b, 4);
    const struct dt_form *whole = dt_with_extent(k, form, 0, form->shape.at[0] << is_part);
    const char *layout = copied_layout(k, &whole->shape, unit);
    struct landing landing = {
        dt_new_lds(k, whole, layout, is_filled || is_part ? dt_fresh(k, whole) : NULL)};
    landing.part = is_part ? dt_box_of(k, &landing.whole, 0, 2) : landing.whole;
    return landing;
}

static void start_copy(struct dt_kernel_sketch *k, const struct dt_form *form,
                       const struct dt_lds *into, const char *token) {
    struct dt_builder *b = &k->b;
    dt_val base = dt_aligned_buffer(k, form->element), places = dt_places(k, form);
    if (k->turn)
        base = dt_advance(k, base, dt_arith_by(k, "muli", dt_arith_by(k, "andi", k->turn, 7), 16));
    dt_val mask = NULL, other = NULL;
    if (dt_one_in(b, 2)) {
        mask = dt_repeat_along(k, dt_some_truth(k, dt_without_axis(k, form, 1), 0), form, 1);
        /* NVIDIA's copy can only fill with zeros, and Triton never asks it for more. */
        other = dt_integer(b, form, k->kernel->device.vendor == DT_KERNEL_AMD && dt_one_in(b, 2));
    }
    if (k->kernel->device.lanes == 64 && dt_one_in(b, 3)) {
        dt_say(b, "%s = amdg.buffer_load_to_local %s[%s] %s into %s : %s[%s] %s -> %s", token,
               base->name, places->name,
               mask ? dt_phrase(b, "mask = %s other = %s", mask->name, other->name) : "",
               into->value->name, base->form->text, places->form->text, mask ? form->text : "",
               into->value->form->text);
        return;
    }
    dt_val pointers = dt_advance(k, base, places);
    dt_say(b, "%s = ttg.async_copy_global_to_local %s, %s %s : %s -> %s", token, pointers->name,
           into->value->name, mask ? dt_phrase(b, "mask %s other %s", mask->name, other->name) : "",
           pointers->form->text, into->value->form->text);
}

static const char *commit(struct dt_kernel_sketch *k, const char *token) {
    const char *group = dt_new_name(k);
    dt_say(&k->b, "%s = ttg.async_commit_group %s%s", group, token ? "tokens " : "",
           token ? token : "");
    return group;
}

static const char *copy_as_group(struct dt_kernel_sketch *k, const struct dt_form *form,
                                 const struct dt_lds *into) {
    const char *token = dt_new_name(k);
    start_copy(k, form, into, token);
    return commit(k, token);
}

/* The group is empty on one of the two paths. */
static const char *maybe_copy_as_group(struct dt_kernel_sketch *k, const struct dt_form *form,
                                       const struct dt_lds *into) {
    struct dt_builder *b = &k->b;
    dt_open_region(b, "scf.if %s {", dt_some_truth(k, dt_scalar_form(b, DT_I1), 0)->name);
    start_copy(k, form, into, dt_new_name(k));
    dt_close_region(b, "}");
    return commit(k, NULL);
}

static void await(struct dt_kernel_sketch *k, const char *group, int left) {
    dt_say(&k->b, "%s = ttg.async_wait %s {num = %d : i32}", dt_new_name(k), group, left);
}

/* Several groups are in flight, and each is read as soon as a wait has finished it. */
static void groups(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (k->lacks & DT_KERNEL_HAS_3_6) return;
    const int count = dt_roll(b, 1, MOST_COPIES);
    const bool has_tokens = dt_one_in(b, 2);
    struct landing landings[MOST_COPIES];
    const char *names[MOST_COPIES];
    for (int i = 0; i < count; i++) {
        int unit = 0;
        const struct dt_form *form = copied_form(k, &unit);
        const bool is_guarded = !has_tokens && dt_one_in(b, 3);
        landings[i] = some_landing(k, form, unit, is_guarded || dt_one_in(b, 4));
        names[i] = (is_guarded ? maybe_copy_as_group : copy_as_group)(k, form, &landings[i].part);
    }
    for (int i = 0; i < count; i++) {
        await(k, has_tokens ? names[i] : "", count - 1 - i);
        dt_observe(k, dt_read_view(k, &landings[i].whole));
    }
}

/* Double buffering by hand: each turn starts the next copy and then reads the last. */
static void fetch_ahead(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth > 1 || (k->lacks & DT_KERNEL_HAS_3_6)) return;
    int unit = 0;
    const struct dt_form *form = copied_form(k, &unit);
    const struct dt_lds slots = dt_new_slots(k, form, copied_layout(k, &form->shape, unit));
    struct dt_loop loop = {.is_while = dt_one_in(b, 5)};
    struct dt_carried *index =
        dt_add_carried(k, &loop, dt_integer(b, dt_scalar_form(b, DT_I32), 0));
    struct dt_lds slot = dt_slot_of(k, &slots, index->first);
    copy_as_group(k, form, &slot);
    dt_open_loop(k, &loop);
    index->next = dt_arith_by(k, "xori", index->inside, 1);
    slot = dt_slot_of(k, &slots, index->next);
    copy_as_group(k, form, &slot);
    await(k, "", 1);
    slot = dt_slot_of(k, &slots, index->inside);
    dt_observe(k, dt_read_view(k, &slot));
    dt_close_loop(k, &loop);
    await(k, "", 0);
    slot = dt_slot_of(k, &slots, index->result);
    dt_observe(k, dt_read_view(k, &slot));
}

/* ---- TDM ---- */

static void tdm_copy(struct dt_kernel_sketch *k, const struct dt_lds *view, bool is_store) {
    struct dt_builder *b = &k->b;
    const struct dt_described_tile window =
        dt_some_descriptor(k, view->element, &view->shape, view->layout, is_store);
    const char *token = dt_new_name(k),
               *source = dt_phrase(b, "%s[%s]", window.descriptor->name, window.origin);
    dt_val yes = dt_integer(b, dt_scalar_form(b, k->lacks & DT_KERNEL_HAS_3_7 ? DT_I1 : DT_I32), 1);
    const char *predicate = dt_phrase(b, ", %s", yes->name);
    if (!(k->lacks & DT_KERNEL_HAS_3_8)) {
        source = dt_new_name(k);
        dt_say(b,
               "%s = amdg.update_tensor_descriptor %s add_offsets = [%s] pred = %s {clamp_bounds} "
               ": %s",
               source, window.descriptor->name, window.origin, yes->name,
               window.descriptor->form->text);
        predicate = "";
    }
    if (is_store)
        dt_say(b, "amdg.async_tdm_copy_local_to_global %s from %s : %s -> %s", source,
               view->value->name, view->value->form->text, window.descriptor->form->text);
    else
        dt_say(b, "%s = amdg.async_tdm_copy_global_to_local %s into %s%s : %s -> %s", token, source,
               view->value->name, predicate, window.descriptor->form->text,
               view->value->form->text);
}

static struct landing some_tdm_landing(struct dt_kernel_sketch *k, bool is_store) {
    struct dt_builder *b = &k->b;
    const int rank = dt_one_in(b, 3) ? dt_roll(b, 1, 3) : 2, row = dt_some_power(k, 16, 64);
    struct dt_extents shape = {0};
    if (rank > 1) shape = dt_split_into(k, dt_some_power(k, 8, 32), rank - 1);
    shape.at[shape.rank++] = row;
    static const int reversed[] = {2, 1, 0};
    const char *order = dt_int_list(b, reversed + 3 - rank, rank);
    const struct dt_form *form = dt_tensor_form(k, dt_some_element(b), &shape);
    const int interval = dt_one_in(b, 3) ? dt_some_power(k, 16, 128) : row;
    const char *layout =
        is_store || dt_one_in(b, 2)
            ? dt_swizzled(k, 1, 1, 1, order)
            : dt_padded(k, dt_phrase(b, "%d:+%d", interval, dt_some_power(k, 4, 16)), order,
                        &shape);
    const bool is_part = dt_one_in(b, 4);
    struct landing landing = {
        dt_new_lds(k, form, layout, is_store || is_part ? dt_fresh(k, form) : NULL)};
    landing.part =
        is_part ? dt_box_of(k, &landing.whole, dt_roll(b, 0, rank - 1), 2) : landing.whole;
    return landing;
}

static void tdm(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (!dt_is_on(k, "gfx1250") || (k->lacks & DT_KERNEL_HAS_3_6)) {
        groups(k);
        return;
    }
    const int count = dt_roll(b, 1, MOST_COPIES);
    struct landing landings[MOST_COPIES];
    bool are_stores[MOST_COPIES];
    for (int i = 0; i < count; i++) {
        are_stores[i] = dt_one_in(b, 3);
        landings[i] = some_tdm_landing(k, are_stores[i]);
        tdm_copy(k, &landings[i].part, are_stores[i]);
    }
    for (int i = 0; i < count; i++) {
        dt_say(b, "%s = amdg.async_tdm_wait {num = %d : i32}", dt_new_name(k), count - 1 - i);
        if (are_stores[i] && dt_one_in(b, 2)) dt_write_view(k, &landings[i].whole);
        dt_observe(k, dt_read_view(k, &landings[i].whole));
    }
}

static const struct dt_kernel_step steps[] = {{groups, 3}, {fetch_ahead, 1}, {tdm, 4}};

const struct dt_kernel_theme dt_kernel_copies = {steps, DT_COUNT(steps), .weight = 3,
                                                 .most_steps = 1, .ttgir_in_8 = 8};
