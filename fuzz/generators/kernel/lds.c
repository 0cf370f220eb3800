/* Buffers in LDS: their layouts, and views of them. */
#include "fuzz/generators/kernel/sketch.h"

#include <string.h>

const char *dt_swizzled(struct dt_kernel_sketch *k, int unit, int rows, int phases,
                        const char *order) {
    return dt_phrase(&k->b,
                     "#ttg.swizzled_shared<{vec = %d, perPhase = %d, maxPhase = %d, order = [%s]}>",
                     unit, rows, phases, order);
}

const char *dt_padded(struct dt_kernel_sketch *k, const char *pads, const char *order,
                      const struct dt_extents *shape) {
    return dt_phrase(&k->b, "#ttg.padded_shared<[%s] {order = [%s], shape = [%s]}>", pads, order,
                     dt_int_list(&k->b, shape->at, shape->rank));
}

bool dt_has_pads(const struct dt_kernel_sketch *k) {
    return k->kernel->device.vendor == DT_KERNEL_AMD && !(k->lacks & DT_KERNEL_HAS_3_6);
}

static const char *some_pads(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const char *pads = "";
    for (int left = 1 + dt_one_in(b, 3), interval = dt_some_power(k, 2, 128); left > 0; left--) {
        pads = dt_and(b, pads, "%d:+%d", interval, dt_one_in(b, 4) ? dt_some_power(k, 1, 8) : 16);
        interval *= dt_some_power(k, 2, 8);
    }
    return pads;
}

/* The element that each bit of an offset stands for: rows in order, but for a few swaps, and a few
 * bits that also flip a lower one. */
static const char *some_bases(struct dt_kernel_sketch *k, const struct dt_extents *shape,
                              bool may_flip) {
    enum { MOST_BITS = 24 };
    struct dt_builder *b = &k->b;
    const int count = dt_log2(dt_most_elements(shape));
    int places[MOST_BITS] = {0};
    for (int i = 0; i < count; i++) {
        const int other = dt_one_in(b, 4) ? dt_roll(b, 0, i) : i;
        places[i] = places[other];
        places[other] = 1 << i;
    }
    const char *bases = "";
    for (int i = 0; i < count; i++) {
        int place = places[i], index[DT_MAX_BUILT_RANK] = {0};
        if (may_flip && i > 0 && dt_one_in(b, 3)) place ^= places[dt_roll(b, 0, i - 1)];
        for (int d = shape->rank; d-- > 0; place /= shape->at[d])
            index[d] = place % shape->at[d];
        bases = dt_and(b, bases, "[%s]", dt_int_list(b, index, shape->rank));
    }
    return bases;
}

/* As NVIDIA's matrix instructions want: eight rows or more, of at least the swizzle's width. */
static const char *maybe_for_matrices(struct dt_kernel_sketch *k, const struct dt_form *form) {
    const bool is_turned = dt_one_in(&k->b, 2);
    const int bytes = dt_some_power(k, 32, 128), bits = form->element.bits;
    if (bits > 32 || form->shape.at[is_turned] < 8 || form->shape.at[!is_turned] * bits < 8 * bytes)
        return NULL;
    return dt_phrase(
        &k->b,
        "#ttg.nvmma_shared<{swizzlingByteWidth = %d, transposed = %s, elementBitWidth = %d}>",
        bytes, is_turned ? "true" : "false", bits);
}

const char *dt_some_shared_layout(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    const struct dt_extents *shape = &form->shape;
    const bool is_amd = k->kernel->device.vendor == DT_KERNEL_AMD;
    int axes[DT_MAX_BUILT_RANK];
    const char *order = dt_some_axes(k, shape->rank, axes);
    const bool has_bases = !(k->lacks & DT_KERNEL_HAS_3_6) && dt_most_elements(shape) > 1;
    if (dt_has_pads(k) && dt_one_in(b, 3)) {
        const char *pads = some_pads(k);
        return has_bases && dt_one_in(b, 4)
                   ? dt_phrase(b, "#ttg.padded_shared<[%s] {offset = [%s], block = []}>", pads,
                               some_bases(k, shape, false))
                   : dt_padded(k, pads, order, shape);
    }
    if (has_bases && dt_one_in(b, 8))
        return dt_phrase(b, "#ttg.shared_linear<{offset = [%s]}, alignment = 16>",
                         some_bases(k, shape, true));
    const char *matrices =
        !is_amd && shape->rank == 2 && dt_one_in(b, 2) ? maybe_for_matrices(k, form) : NULL;
    if (matrices) return matrices;
    if (shape->rank == 1 || dt_one_in(b, 4)) return dt_swizzled(k, 1, 1, 1, order);
    const int unit = dt_some_power(k, 1, 8), rows = dt_some_power(k, 1, 4),
              phases = dt_some_power(k, 1, 8);
    if (is_amd && dt_one_in(b, 6))
        return dt_phrase(
            b, "#ttg.amd_rotating_shared<{vec = %d, perPhase = %d, maxPhase = %d, order = [%s]}>",
            unit, rows, phases, order);
    return dt_swizzled(k, unit, rows, phases, order);
}

/* ---- Views ---- */

static const char *extents_text(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    const char *text = dt_phrase(&k->b, "%d", shape->at[0]);
    for (int d = 1; d < shape->rank; d++)
        text = dt_phrase(&k->b, "%sx%d", text, shape->at[d]);
    return text;
}

struct dt_lds dt_name_view(struct dt_kernel_sketch *k, struct dt_lds view) {
    const bool is_box = dt_most_elements(&view.shape) != dt_most_elements(&view.whole);
    const char *type =
        dt_phrase(&k->b, "!ttg.memdesc<%sx%s, %s, #ttg.shared_memory, mutable%s%s>",
                  extents_text(k, &view.shape), dt_type_name(view.element).text, view.layout,
                  is_box ? ", " : "", is_box ? extents_text(k, &view.whole) : "");
    view.value = dt_name_value(&k->b, dt_opaque_form(k, view.element, type));
    return view;
}

struct dt_lds dt_new_lds(struct dt_kernel_sketch *k, const struct dt_form *form, const char *layout,
                         dt_val contents) {
    const struct dt_lds view =
        dt_name_view(k, (struct dt_lds){layout, form->element, form->shape, form->shape});
    dt_say(&k->b, "%s = ttg.local_alloc %s : (%s) -> %s", view.value->name,
           contents ? contents->name : "", contents ? contents->form->text : "",
           view.value->form->text);
    return view;
}

struct dt_lds dt_new_slots(struct dt_kernel_sketch *k, const struct dt_form *form,
                           const char *layout) {
    struct dt_form slots = *form;
    slots.shape.rank++;
    slots.shape.at[0] = DT_SLOTS;
    memcpy(&slots.shape.at[1], form->shape.at, (size_t)form->shape.rank * sizeof *form->shape.at);
    return dt_new_lds(k, &slots, layout, NULL);
}

struct dt_lds dt_slot_of(struct dt_kernel_sketch *k, const struct dt_lds *slots, dt_val index) {
    struct dt_lds view = {slots->layout, slots->element, {slots->shape.rank - 1}};
    memcpy(view.shape.at, &slots->shape.at[1], (size_t)view.shape.rank * sizeof *view.shape.at);
    view.whole = view.shape;
    view = dt_name_view(k, view);
    dt_say(&k->b, "%s = ttg.memdesc_index %s[%s] : %s -> %s", view.value->name, slots->value->name,
           index->name, slots->value->form->text, view.value->form->text);
    return view;
}

struct dt_lds dt_box_of(struct dt_kernel_sketch *k, const struct dt_lds *from, int axis,
                        int parts) {
    struct dt_lds view = *from;
    int offsets[DT_MAX_BUILT_RANK] = {0};
    if (view.shape.at[axis] < parts || (k->lacks & DT_KERNEL_HAS_3_6)) return view;
    view.shape.at[axis] /= parts;
    offsets[axis] = view.shape.at[axis] * dt_roll(&k->b, 0, parts - 1);
    view = dt_name_view(k, view);
    dt_say(&k->b, "%s = ttg.memdesc_subslice %s[%s] : %s -> %s", view.value->name,
           from->value->name, dt_int_list(&k->b, offsets, view.shape.rank), from->value->form->text,
           view.value->form->text);
    return view;
}

struct dt_lds dt_some_box(struct dt_kernel_sketch *k, const struct dt_lds *from) {
    const int axis = dt_roll(&k->b, 0, from->shape.rank - 1);
    return dt_box_of(k, from, axis, dt_some_power(k, 2, 4));
}

dt_val dt_read_view(struct dt_kernel_sketch *k, const struct dt_lds *view) {
    const struct dt_form *form = dt_tensor_form(k, view->element, &view->shape);
    return dt_make(&k->b, form, "ttg.local_load %s -> %s", view->value->typed, form->text);
}

void dt_write_view(struct dt_kernel_sketch *k, const struct dt_lds *view) {
    dt_val value = dt_fresh(k, dt_tensor_form(k, view->element, &view->shape));
    dt_say(&k->b, "ttg.local_store %s, %s : %s -> %s", value->name, view->value->name,
           value->form->text, view->value->form->text);
}
