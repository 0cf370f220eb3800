/* Operations that move or combine a tensor's elements. Those that move them keep their bounds. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_ELEMENTS = 4096, MOST_RANK = 4 };

dt_val dt_converted(struct dt_kernel_sketch *k, dt_val value, const char *layout) {
    const struct dt_form *form = dt_laid_out(k, value->form, layout);
    return dt_known_within(
        dt_make(&k->b, form, "ttg.convert_layout %s -> %s", value->typed, form->text), value->low,
        value->high);
}

dt_val dt_transposed(struct dt_kernel_sketch *k, dt_val value) {
    int order[DT_MAX_BUILT_RANK];
    struct dt_extents shape = value->form->shape;
    const char *attributes =
        dt_phrase(&k->b, " {order = array<i32: %s>}", dt_some_axes(k, shape.rank, order));
    for (int d = 0; d < shape.rank; d++)
        shape.at[d] = value->form->shape.at[order[d]];
    return dt_rearranged(k, "trans", value, attributes, dt_with_shape(&k->b, value->form, &shape));
}

const char *dt_some_commuting(struct dt_kernel_sketch *k, struct dt_type element) {
    return dt_phrase(&k->b, dt_type_is_float(element)
                                ? "`addf|addf|addf|maxnumf|minnumf|maximumf|minimumf`"
                                : "`addi|addi|addi|xori|maxsi|minsi|maxui|minui|andi|ori|muli`");
}

dt_val dt_combined(struct dt_kernel_sketch *k, const char *name, dt_val left, dt_val right) {
    return dt_make(&k->b, left->form, "arith.%s %s, %s", name, left->name, right->typed);
}

dt_val dt_reduced(struct dt_kernel_sketch *k, const char *name, dt_val value, int axis) {
    struct dt_builder *b = &k->b;
    const struct dt_form *scalar = dt_scalar_form(b, value->form->element);
    dt_val sum = dt_name_value(b, dt_without_axis(k, value->form, axis));
    dt_val left = dt_name_value(b, scalar), right = dt_name_value(b, scalar);
    dt_open_region(b, "%s = \"tt.reduce\"(%s) <{axis = %d : i32}> ({", sum->name, value->name,
                   axis);
    dt_say(b, "^bb0(%s, %s):", left->typed, right->typed);
    dt_say(b, "tt.reduce.return %s", dt_combined(k, name, left, right)->typed);
    dt_close_region(b, "}) : (%s) -> %s", value->form->text, sum->form->text);
    return dt_admit(b, sum);
}

dt_val dt_sum_along(struct dt_kernel_sketch *k, dt_val value, int axis) {
    return dt_reduced(k, dt_type_is_float(value->form->element) ? "addf" : "addi", value, axis);
}

dt_val dt_gathered(struct dt_kernel_sketch *k, dt_val from, int axis, dt_val places) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = dt_with_element(b, places->form, from->form->element);
    places = dt_arith_by(k, "andi", places, from->form->shape.at[axis] - 1);
    if (dt_one_in(b, 6)) places = dt_cast_to(b, places, DT_I64);
    return dt_known_within(dt_make(b, form, "tt.gather %s[%s] {axis = %d : i32} : (%s, %s) -> %s",
                                   from->name, places->name, axis, from->form->text,
                                   places->form->text, form->text),
                           from->low, from->high);
}

dt_val dt_reshaped(struct dt_kernel_sketch *k, dt_val value, const struct dt_extents *shape,
                   const char *words) {
    return dt_rearranged(k, "reshape", value, words, dt_with_shape(&k->b, value->form, shape));
}

dt_val dt_broadcast(struct dt_kernel_sketch *k, dt_val value) {
    struct dt_extents shape = value->form->shape;
    if (shape.rank >= MOST_RANK || dt_most_elements(&shape) > MOST_ELEMENTS / 4) return value;
    const int axis = dt_roll(&k->b, 0, shape.rank++);
    for (int d = shape.rank - 1; d > axis; d--)
        shape.at[d] = shape.at[d - 1];
    shape.at[axis] = dt_some_power(k, 1, 4);
    return dt_repeat_along(k, value, dt_with_shape(&k->b, value->form, &shape), axis);
}

dt_val dt_joined(struct dt_kernel_sketch *k, dt_val left, dt_val right) {
    struct dt_extents shape = left->form->shape;
    shape.at[shape.rank++] = 2;
    const struct dt_form *form = dt_with_shape(&k->b, left->form, &shape);
    return dt_known_within(
        dt_make(&k->b, form, "tt.join %s, %s -> %s", left->name, right->typed, form->text),
        DT_MIN(left->low, right->low), DT_MAX(left->high, right->high));
}

dt_val dt_half_of(struct dt_kernel_sketch *k, dt_val value) {
    struct dt_builder *b = &k->b;
    struct dt_extents shape = value->form->shape;
    if (shape.rank == 1 || shape.at[shape.rank - 1] != 2) {
        shape = dt_split_into(k, dt_most_elements(&shape) / 2, dt_roll(b, 1, 2));
        shape.at[shape.rank++] = 2;
        value = dt_reshaped(k, value, &shape, "");
    }
    const struct dt_form *form = dt_without_axis(k, value->form, shape.rank - 1);
    struct dt_built *halves[] = {dt_name_value(b, form), dt_name_value(b, form)};
    dt_say(b, "%s, %s = tt.split %s -> %s", halves[0]->name, halves[1]->name, value->typed,
           form->text);
    for (size_t i = 0; i < DT_COUNT(halves); i++)
        dt_admit(b, dt_known_within(halves[i], value->low, value->high));
    return halves[dt_one_in(b, 2)];
}
