#include "fuzz/generators/function/carried.h"

struct dt_builts dt_some_to_carry(struct dt_builder *b, int least, int most) {
    struct dt_builts values = {0};
    for (int left = dt_roll(b, least, most); left > 0; left--) {
        if (dt_may_use(b, "tensor.insert") && !dt_one_in(b, 3))
            dt_add_built(b, &values, dt_some_shaped(b, DT_IR_TENSOR, 1, 3, DT_NOT_EMPTY));
        else if (dt_may_use(b, "vector.arith") && dt_one_in(b, 2))
            dt_add_built(b, &values, dt_some_shaped(b, DT_IR_VECTOR, 1, 2, 0));
        else
            dt_add_built(b, &values, dt_some(b, dt_some_scalar_form(b)));
    }
    return values;
}

struct dt_carried dt_carry(struct dt_builder *b, struct dt_builts initial) {
    struct dt_carried carried = {initial, {0}, {0}, "", "", "", dt_types_of(b, &initial)};
    for (size_t i = 0; i < initial.count; i++) {
        dt_add_built(b, &carried.inside, dt_name_value(b, initial.at[i]->form));
        dt_add_built(b, &carried.results, dt_name_value(b, initial.at[i]->form));
        carried.bindings =
            dt_and(b, carried.bindings, "%s = %s", carried.inside.at[i]->name, initial.at[i]->name);
    }
    if (initial.count == 0) return carried;
    carried.assignment = dt_phrase(b, "%s = ", dt_names_of(b, &carried.results));
    carried.iter_args = dt_phrase(b, " iter_args(%s) -> (%s)", carried.bindings, carried.types);
    return carried;
}

void dt_admit_all(struct dt_builder *b, const struct dt_builts *values) {
    for (size_t i = 0; i < values->count; i++)
        dt_admit(b, values->at[i]);
}

static const struct dt_built *changed_tensor(struct dt_builder *b, const struct dt_built *tensor,
                                             const struct dt_built *scalar) {
    const struct dt_form *form = tensor->form;
    if (form->shape.rank > 0 && dt_one_in(b, 2)) {
        const struct dt_slice slice = dt_some_slice(b, form);
        const struct dt_built *part = dt_changed_by(b, dt_take_slice(b, tensor, slice), scalar);
        return dt_make(b, form, "tensor.insert_slice %s into %s%s : %s into %s", part->name,
                       tensor->name, slice.text, part->form->text, form->text);
    }
    for (int d = 0; d < form->shape.rank; d++)
        if (dt_least_extent(&form->shape, d) == 0) return tensor;
    const char *place = dt_some_place(b, &form->shape, 1);
    const struct dt_built *old =
        dt_make(b, dt_scalar_form(b, form->element), "tensor.extract %s[%s] : %s", tensor->name,
                place, form->text);
    const struct dt_built *item = dt_mix(b, old, scalar);
    if (dt_one_in(b, 3)) place = dt_some_place(b, &form->shape, 1);
    return dt_make(b, form, "tensor.insert %s into %s[%s] : %s", item->name, tensor->name, place,
                   form->text);
}

const struct dt_built *dt_changed_by(struct dt_builder *b, const struct dt_built *value,
                                     const struct dt_built *scalar) {
    const struct dt_form *form = value->form;
    if (form->container == DT_IR_TENSOR) return changed_tensor(b, value, scalar);
    if (form->container == DT_IR_SCALAR) return dt_mix(b, value, scalar);
    scalar = dt_cast_to(b, scalar, form->element);
    return dt_mix(b, value,
                  dt_make(b, form, "vector.broadcast %s to %s", scalar->typed, form->text));
}

void dt_yield_these(struct dt_builder *b, const char *terminator, const struct dt_builts *values) {
    if (values->count == 0)
        dt_say(b, "%s", terminator);
    else
        dt_say(b, "%s %s : %s", terminator, dt_names_of(b, values), dt_types_of(b, values));
}

static bool is_loose_number(const struct dt_built *value, const void *unused) {
    (void)unused;
    return value->form->container == DT_IR_SCALAR && !value->is_used && value->form->item[0] != 'c';
}

void dt_yield_changed(struct dt_builder *b, const char *terminator, const struct dt_builts *values,
                      const struct dt_built *scalar) {
    struct dt_builts next = {0};
    for (size_t i = 0; i < values->count; i++) {
        const struct dt_built *value = values->at[i],
                              *loose = dt_find_built(b, is_loose_number, NULL);
        if (dt_one_in(b, i == 0 ? 8 : 2)) {
            value = dt_one_in(b, 4) ? value : dt_some(b, value->form);
        } else {
            if (loose && loose != value && loose != scalar) value = dt_changed_by(b, value, loose);
            value = dt_changed_by(b, value, scalar);
        }
        dt_add_built(b, &next, value);
    }
    if (values->count == 0) dt_leave_trace(b, scalar);
    dt_yield_these(b, terminator, &next);
}

void dt_leave_trace(struct dt_builder *b, const struct dt_built *scalar) {
    const struct dt_built *memory = dt_some_shaped(b, DT_IR_MEMREF, 0, 3, DT_NOT_EMPTY);
    const char *at = dt_phrase(b, "%s[%s] : %s", memory->name,
                               dt_some_place(b, &memory->form->shape, 1), memory->form->text);
    const struct dt_built *old =
        dt_make(b, dt_scalar_form(b, memory->form->element), "memref.load %s", at);
    dt_say(b, "memref.store %s, %s", dt_mix(b, old, scalar)->name, at);
}
