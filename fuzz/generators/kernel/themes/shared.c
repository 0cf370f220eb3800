/* TTGIR with explicit layouts: conversions, and LDS with its swizzles, pads, views and copies. */
#include "fuzz/generators/kernel/sketch.h"

#include <string.h>

enum { SLOTS = 2, MOST_TURNS = 5 };

/* A view of LDS. */
struct view {
    const char *name, *layout;
    struct dt_type element;
    struct dt_extents shape, whole; /* its own, and that of what it is a box in */
};

static const char *extents_text(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    const char *text = dt_phrase(&k->b, "%d", shape->at[0]);
    for (int d = 1; d < shape->rank; d++)
        text = dt_phrase(&k->b, "%sx%d", text, shape->at[d]);
    return text;
}

static const char *type_of(struct dt_kernel_sketch *k, const struct view *view) {
    const bool is_box = dt_most_elements(&view->shape) != dt_most_elements(&view->whole);
    return dt_phrase(&k->b, "!ttg.memdesc<%sx%s, %s, #ttg.shared_memory, mutable%s%s>",
                     extents_text(k, &view->shape), dt_type_name(view->element).text, view->layout,
                     is_box ? ", " : "", is_box ? extents_text(k, &view->whole) : "");
}

static const char *new_name(struct dt_kernel_sketch *k) {
    return dt_name_value(&k->b, k->tile)->name;
}

static const char *swizzled(struct dt_kernel_sketch *k, int unit, int rows, int phases,
                            const char *order) {
    return dt_phrase(&k->b,
                     "#ttg.swizzled_shared<{vec = %d, perPhase = %d, maxPhase = %d, order = [%s]}>",
                     unit, rows, phases, order);
}

static const char *padded(struct dt_kernel_sketch *k, const char *pads, const char *order,
                          const struct dt_extents *shape) {
    return dt_phrase(&k->b, "#ttg.padded_shared<[%s] {order = [%s], shape = [%s]}>", pads, order,
                     dt_int_list(&k->b, shape->at, shape->rank));
}

static bool has_pads(const struct dt_kernel_sketch *k) {
    return k->kernel->device.vendor == DT_KERNEL_AMD && !(k->lacks & DT_KERNEL_HAS_3_6);
}

static const char *some_pad(struct dt_kernel_sketch *k, int interval) {
    return dt_phrase(&k->b, "%d:+%d", interval, dt_one_in(&k->b, 4) ? dt_some_power(k, 1, 8) : 16);
}

static const char *some_shared_layout(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    struct dt_builder *b = &k->b;
    int axes[DT_MAX_BUILT_RANK];
    const char *order = dt_some_axes(k, shape->rank, axes);
    if (has_pads(k) && dt_one_in(b, 3)) {
        const int interval = dt_some_power(k, 2, 128);
        const char *pads = some_pad(k, interval);
        if (dt_one_in(b, 3))
            pads = dt_and(b, pads, "%s", some_pad(k, interval * dt_some_power(k, 2, 8)));
        return padded(k, pads, order, shape);
    }
    if (shape->rank == 1 || dt_one_in(b, 4)) return swizzled(k, 1, 1, 1, order);
    const int unit = dt_some_power(k, 1, 8), rows = dt_some_power(k, 1, 4);
    return swizzled(k, unit, rows, dt_some_power(k, 1, 8), order);
}

static struct view allocate(struct dt_kernel_sketch *k, const struct dt_form *form,
                            const char *layout, dt_val contents) {
    const struct view view = {new_name(k), layout, form->element, form->shape, form->shape};
    dt_say(&k->b, "%s = ttg.local_alloc %s : (%s) -> %s", view.name, contents ? contents->name : "",
           contents ? contents->form->text : "", type_of(k, &view));
    return view;
}

static struct view allocate_slots(struct dt_kernel_sketch *k, const struct dt_form *form,
                                  const char *layout) {
    struct dt_form slots = *form;
    slots.shape.rank++;
    slots.shape.at[0] = SLOTS;
    memcpy(&slots.shape.at[1], form->shape.at, (size_t)form->shape.rank * sizeof *form->shape.at);
    return allocate(k, &slots, layout, NULL);
}

static struct view slot_of(struct dt_kernel_sketch *k, const struct view *slots, dt_val index) {
    struct view view = {new_name(k), slots->layout, slots->element, {slots->shape.rank - 1}};
    memcpy(view.shape.at, &slots->shape.at[1], (size_t)view.shape.rank * sizeof *view.shape.at);
    view.whole = view.shape;
    dt_say(&k->b, "%s = ttg.memdesc_index %s[%s] : %s -> %s", view.name, slots->name, index->name,
           type_of(k, slots), type_of(k, &view));
    return view;
}

static struct view some_box(struct dt_kernel_sketch *k, const struct view *from) {
    struct view view = *from;
    int offsets[DT_MAX_BUILT_RANK] = {0};
    const int axis = dt_roll(&k->b, 0, view.shape.rank - 1);
    const int parts = dt_some_power(k, 2, 4);
    if (view.shape.at[axis] < parts || (k->lacks & DT_KERNEL_HAS_3_6)) return view;
    view.name = new_name(k);
    view.shape.at[axis] /= parts;
    offsets[axis] = view.shape.at[axis] * dt_roll(&k->b, 0, parts - 1);
    dt_say(&k->b, "%s = ttg.memdesc_subslice %s[%s] : %s -> %s", view.name, from->name,
           dt_int_list(&k->b, offsets, view.shape.rank), type_of(k, from), type_of(k, &view));
    return view;
}

static const struct dt_form *form_of(struct dt_kernel_sketch *k, const struct view *view) {
    return dt_tensor_form(k, view->element, &view->shape);
}

static dt_val read_view(struct dt_kernel_sketch *k, const struct view *view) {
    const struct dt_form *form = form_of(k, view);
    return dt_make(&k->b, form, "ttg.local_load %s : %s -> %s", view->name, type_of(k, view),
                   form->text);
}

static void write_view(struct dt_kernel_sketch *k, const struct view *view) {
    dt_val value = dt_fresh(k, form_of(k, view));
    dt_say(&k->b, "ttg.local_store %s, %s : %s -> %s", value->name, view->name, value->form->text,
           type_of(k, view));
}

static dt_val some_bytes(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    return value->form->element.bits == 1 ? dt_cast_to(&k->b, value, DT_I32) : value;
}

/* ---- Steps ---- */

static void convert(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    dt_converted(k, value, dt_some_layout(k, &value->form->shape));
}

static void round_trip(struct dt_kernel_sketch *k) {
    dt_val value = some_bytes(k);
    const struct view view =
        allocate(k, value->form, some_shared_layout(k, &value->form->shape), value);
    if (dt_one_in(&k->b, 4)) dt_add_steps(k, 1);
    read_view(k, &view);
    if (dt_one_in(&k->b, 3)) {
        write_view(k, &view);
        read_view(k, &view);
    }
    if (dt_one_in(&k->b, 3))
        dt_say(&k->b, "ttg.local_dealloc %s : %s", view.name, type_of(k, &view));
}

/* A box may not cut through a swizzle, so these have none. */
static void boxes(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val value = some_bytes(k);
    int axes[DT_MAX_BUILT_RANK];
    const char *layout = some_shared_layout(k, &value->form->shape);
    if (strstr(layout, "swizzled") && !dt_one_in(b, 4))
        layout = swizzled(k, 1, 1, 1, dt_some_axes(k, value->form->shape.rank, axes));
    const struct view whole = allocate(k, value->form, layout, value);
    for (int left = dt_roll(b, 1, 3); left > 0; left--) {
        struct view box = some_box(k, &whole);
        if (dt_one_in(b, 4)) box = some_box(k, &box);
        if (left > 1 && dt_one_in(b, 2))
            write_view(k, &box);
        else
            read_view(k, left == 1 && dt_one_in(b, 4) ? &whole : &box);
    }
}

static void transposed_view(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_extents shape = dt_some_block_shape(k, 2);
    dt_val value = dt_fresh(k, dt_tensor_form(k, dt_some_element(b), &shape));
    const int unit = dt_some_power(k, 1, 8), rows = dt_some_power(k, 1, 2),
              phases = dt_some_power(k, 1, 4);
    struct view view = allocate(k, value->form, swizzled(k, unit, rows, phases, "1, 0"), value);
    if (phases == 1) view = some_box(k, &view);
    const struct view turned = {new_name(k),
                                swizzled(k, unit, rows, phases, "0, 1"),
                                view.element,
                                {2, {view.shape.at[1], view.shape.at[0]}},
                                {2, {shape.at[1], shape.at[0]}}};
    dt_say(b, "%s = ttg.memdesc_trans %s {order = array<i32: 1, 0>} : %s -> %s", turned.name,
           view.name, type_of(k, &view), type_of(k, &turned));
    read_view(k, &turned);
}

/* Each turn reads one slot and fills another, so the barriers must reach round the loop. */
static void rotate_slots(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth > 1 || (k->lacks & DT_KERNEL_HAS_3_6)) return;
    const struct dt_form *form = dt_some_tile(k), *scalar = dt_scalar_form(b, DT_I32);
    const struct view slots = allocate_slots(k, form, some_shared_layout(k, &form->shape));
    for (int i = 0; i < SLOTS; i++) {
        const struct view slot = slot_of(k, &slots, dt_integer(b, scalar, i));
        write_view(k, &slot);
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
                              SLOTS - 1);
        const struct view slot = slot_of(k, &slots, index);
        if (i == reading)
            dt_observe(k, read_view(k, &slot));
        else
            write_view(k, &slot);
    }
    k->turn = outer;
    dt_close_region(b, "}");
}

/* ---- Copies in flight ---- */

static bool is_on(const struct dt_kernel_sketch *k, const char *device) {
    return strcmp(k->kernel->device.head.name, device) == 0;
}

/* Rows of whole waves, in which neighbouring lanes hold neighbouring words: every device copies
 * that. */
static const struct dt_form *copied_form(struct dt_kernel_sketch *k, int *lane_elements) {
    struct dt_builder *b = &k->b;
    struct dt_type element = dt_some_element(b);
    if (element.bits > 32) element = DT_I32;
    *lane_elements = (is_on(k, "gfx942") || dt_one_in(b, 2) ? 32 : 128) / element.bits;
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

static const char *start_copy(struct dt_kernel_sketch *k, const struct dt_form *form,
                              const struct view *into) {
    struct dt_builder *b = &k->b;
    const char *masking = "", *copy = new_name(k), *group = new_name(k);
    dt_val pointers = dt_advance(k, dt_aligned_buffer(k, form->element), dt_places(k, form));
    if (dt_one_in(b, 2)) {
        dt_val rows = dt_some_truth(k, dt_without_axis(k, form, 1), 0);
        dt_val mask = dt_repeat_along(k, rows, form, 1);
        masking = dt_phrase(b, " mask %s other %s", mask->name,
                            dt_integer(b, form, dt_one_in(b, 3))->name);
    }
    dt_say(b, "%s = ttg.async_copy_global_to_local %s, %s%s : %s -> %s", copy, pointers->name,
           into->name, masking, pointers->form->text, type_of(k, into));
    dt_say(b, "%s = ttg.async_commit_group tokens %s", group, copy);
    return group;
}

/* Several groups are in flight, and each is read as soon as a wait has finished it. */
static void copies(struct dt_kernel_sketch *k) {
    enum { MOST_COPIES = 2 };
    struct dt_builder *b = &k->b;
    if (k->lacks & DT_KERNEL_HAS_3_6) return;
    const int count = dt_roll(b, 1, MOST_COPIES);
    const bool has_tokens = dt_one_in(b, 2);
    struct view views[MOST_COPIES];
    const char *groups[MOST_COPIES];
    for (int i = 0; i < count; i++) {
        int unit = 0;
        const struct dt_form *form = copied_form(k, &unit);
        const int phases = dt_some_power(k, 1, 4);
        const char *layout =
            has_pads(k) && dt_one_in(b, 4)
                ? padded(k, dt_phrase(b, "%d:+%d", unit * (int)k->kernel->device.lanes, unit),
                         "1, 0", &form->shape)
                : swizzled(k, unit, dt_some_power(k, 1, 2), phases, "1, 0");
        views[i] = allocate(k, form, layout, dt_one_in(b, 4) ? dt_fresh(k, form) : NULL);
        groups[i] = start_copy(k, form, &views[i]);
    }
    for (int i = 0; i < count; i++) {
        dt_say(b, "%s = ttg.async_wait %s {num = %d : i32}", new_name(k),
               has_tokens ? groups[i] : "", count - 1 - i);
        dt_observe(k, read_view(k, &views[i]));
    }
}

static void tdm_copy(struct dt_kernel_sketch *k, const struct view *view, bool is_store) {
    struct dt_builder *b = &k->b;
    const struct dt_window_text window =
        dt_some_descriptor(k, view->element, &view->shape, view->layout, is_store);
    const char *token = new_name(k), *source = dt_phrase(b, "%s[%s]", window.name, window.origin);
    dt_val yes = dt_integer(b, dt_scalar_form(b, k->lacks & DT_KERNEL_HAS_3_7 ? DT_I1 : DT_I32), 1);
    const char *predicate = dt_phrase(b, ", %s", yes->name);
    if (!(k->lacks & DT_KERNEL_HAS_3_8)) {
        source = new_name(k);
        dt_say(b,
               "%s = amdg.update_tensor_descriptor %s add_offsets = [%s] pred = %s {clamp_bounds} "
               ": %s",
               source, window.name, window.origin, yes->name, window.type);
        predicate = "";
    }
    if (is_store)
        dt_say(b, "amdg.async_tdm_copy_local_to_global %s from %s : %s -> %s", source, view->name,
               type_of(k, view), window.type);
    else
        dt_say(b, "%s = amdg.async_tdm_copy_global_to_local %s into %s%s : %s -> %s", token, source,
               view->name, predicate, window.type, type_of(k, view));
}

static void tdm(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (!is_on(k, "gfx1250") || (k->lacks & DT_KERNEL_HAS_3_6)) {
        copies(k);
        return;
    }
    const bool is_store = dt_one_in(b, 3);
    const int count = is_store ? 1 : dt_roll(b, 1, 2);
    struct view views[2];
    for (int i = 0; i < count; i++) {
        struct dt_extents shape = {2, {dt_some_power(k, 8, 32)}};
        shape.at[1] = dt_some_power(k, 16, 64);
        const struct dt_form *form = dt_tensor_form(k, dt_some_element(b), &shape);
        const char *layout =
            is_store || dt_one_in(b, 2)
                ? swizzled(k, 1, 1, 1, "1, 0")
                : padded(k, dt_phrase(b, "%d:+%d", shape.at[1], dt_some_power(k, 4, 16)), "1, 0",
                         &shape);
        views[i] = allocate(k, form, layout, is_store ? dt_fresh(k, form) : NULL);
        tdm_copy(k, &views[i], is_store);
    }
    for (int i = 0; i < count; i++) {
        dt_say(b, "%s = amdg.async_tdm_wait {num = %d : i32}", new_name(k), count - 1 - i);
        if (!is_store) dt_observe(k, read_view(k, &views[i]));
    }
}

static const struct dt_kernel_step steps[] = {
    {convert, 8},      {round_trip, 5}, {boxes, 4}, {transposed_view, 2},
    {rotate_slots, 2}, {copies, 3},     {tdm, 2},
};

const struct dt_kernel_theme dt_kernel_shared = {steps, DT_COUNT(steps), .weight = 5,
                                                 .most_steps = 2, .ttgir_in_8 = 8};
