/* Tensors that change shape, and operations across their elements. Each makes the compiler move
 * values among registers, lanes and waves. */
#include "fuzz/generators/kernel/sketch.h"

#include "core/words.h"

enum { MOST_ELEMENTS = 4096, MOST_RANK = 4 };

static int some_axis(struct dt_kernel_sketch *k, dt_val value) {
    return dt_roll(&k->b, 0, value->form->shape.rank - 1);
}

static dt_val some_numbers(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    return value->form->element.bits == 1 && !dt_one_in(&k->b, 3) ? dt_cast_to(&k->b, value, DT_I32)
                                                                  : value;
}

/* ---- Reductions and scans ---- */

enum combiner { ONE_EACH, BEST_AND_PLACE, LAST_NONZERO, RECURRENCE };

static struct dt_builts combined(struct dt_kernel_sketch *k, enum combiner combiner,
                                 const dt_val *left, const dt_val *right, size_t count) {
    struct dt_builder *b = &k->b;
    struct dt_builts out = {0};
    if (combiner == BEST_AND_PLACE) {
        dt_val is_better = dt_cmpi(k, dt_phrase(b, "`sgt|slt|ugt`"), left[0], right[0]);
        dt_val is_level = dt_cmpi(k, "eq", left[0], right[0]);
        dt_val wins = dt_combined(k, "andi", is_level, dt_cmpi(k, "slt", left[1], right[1]));
        wins = dt_combined(k, "ori", is_better, wins);
        for (size_t i = 0; i < count; i++)
            dt_add_built(b, &out, dt_either(k, wins, left[i], right[i]));
    } else if (combiner == LAST_NONZERO) {
        dt_val is_zero = dt_cmpi(k, "eq", right[0], dt_integer(b, right[0]->form, 0));
        dt_add_built(b, &out, dt_either(k, is_zero, left[0], right[0]));
    } else if (combiner == RECURRENCE) {
        dt_add_built(b, &out, dt_combined(k, "muli", left[0], right[0]));
        dt_add_built(b, &out,
                     dt_combined(k, "addi", dt_combined(k, "muli", left[1], right[0]), right[1]));
    }
    for (size_t i = 0; combiner == ONE_EACH && i < count; i++)
        dt_add_built(
            b, &out,
            dt_combined(k, dt_some_commuting(k, left[i]->form->element), left[i], right[i]));
    return out;
}

static dt_val fold(struct dt_kernel_sketch *k, bool is_scan, dt_val first, int axis) {
    struct dt_builder *b = &k->b;
    const char *name = is_scan ? "scan" : "reduce";
    const bool is_plain = dt_type_is_float(first->form->element) || dt_one_in(b, 2);
    const enum combiner combiner =
        is_plain ? ONE_EACH : (enum combiner)dt_roll(b, 0, is_scan ? RECURRENCE : BEST_AND_PLACE);
    struct dt_builts in = {0}, out = {0};
    dt_add_built(b, &in, first);
    if (combiner == BEST_AND_PLACE) dt_add_built(b, &in, dt_range_along(k, first->form, axis, 0));
    if (combiner == RECURRENCE) dt_add_built(b, &in, dt_fresh(k, first->form));
    if (combiner == ONE_EACH && dt_one_in(b, 5))
        dt_add_built(b, &in, dt_fresh(k, dt_with_element(b, first->form, dt_some_element(b))));
    const char *typed = "";
    dt_val arguments[4] = {first, first, first, first};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < in.count; i++) {
            dt_val argument = dt_name_value(b, dt_scalar_form(b, in.at[i]->form->element));
            arguments[2 * side + i] = argument;
            typed = dt_and(b, typed, "%s", argument->typed);
        }
    for (size_t i = 0; i < in.count; i++)
        dt_add_built(
            b, &out,
            dt_name_value(b, is_scan ? in.at[i]->form : dt_without_axis(k, in.at[i]->form, axis)));
    dt_open_region(b, "%s = \"tt.%s\"(%s) <{axis = %d : i32%s}> ({", dt_names_of(b, &out), name,
                   dt_names_of(b, &in), axis, is_scan ? ", reverse = `false|false|true`" : "");
    dt_say(b, "^bb0(%s):", typed);
    const struct dt_builts results =
        combined(k, combiner, arguments, arguments + 2, DT_MIN(in.count, 2U));
    dt_say(b, "tt.%s.return %s : %s", name, dt_names_of(b, &results), dt_types_of(b, &results));
    dt_close_region(b, "}) : (%s) -> (%s)", dt_types_of(b, &in), dt_types_of(b, &out));
    for (size_t i = out.count; i-- > 0;)
        first = dt_admit(b, out.at[i]);
    return first;
}

static void reduce(struct dt_kernel_sketch *k) {
    dt_val value = some_numbers(k);
    const int axis = some_axis(k, value);
    dt_val reduced = fold(k, false, value, axis);
    if (dt_one_in(&k->b, 3)) dt_mix(&k->b, value, dt_repeat_along(k, reduced, value->form, axis));
}

static void scan(struct dt_kernel_sketch *k) {
    dt_val value = some_numbers(k);
    if (value->form->rest && !dt_starts_with(value->form->rest, "#ttg.blocked"))
        value = dt_converted(k, value, dt_some_blocked(k, &value->form->shape));
    fold(k, true, value, some_axis(k, value));
}

static void gather(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val from = some_numbers(k);
    const int axis = some_axis(k, from), extent = from->form->shape.at[axis];
    const int wanted =
        dt_one_in(b, 2) ? extent : dt_some_power(k, DT_MAX(extent / 8, 1), 2 * extent);
    const struct dt_form *numbers =
        dt_with_element(b, dt_with_extent(k, from->form, axis, wanted), DT_I32);
    if (dt_one_in(b, 3)) numbers = dt_tensor_form(k, DT_I32, &numbers->shape);
    dt_gathered(k, from, axis,
                dt_one_in(b, 2) ? dt_fresh(k, numbers) : dt_some_offsets(k, numbers, 1));
}

static void histogram(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_extents count = dt_some_block_shape(k, 1),
                            bins = {1, {dt_some_power(k, 2, 512)}};
    const struct dt_form *form = dt_tensor_form(k, DT_I32, &bins);
    dt_val values = dt_fresh(k, dt_tensor_form(k, DT_I32, &count));
    values = dt_arith_by(k, "andi", values, bins.at[0] - 1);
    dt_val mask = dt_maybe_mask(k, values->form);
    dt_make(b, form, "tt.histogram %s%s%s : %s -> %s", values->name, mask ? ", " : "",
            mask ? mask->name : "", values->form->text, form->text);
}

/* ---- Shapes ---- */

static dt_val reshaped(struct dt_kernel_sketch *k, dt_val value, int rank, const char *words) {
    const struct dt_extents shape = dt_split_into(k, dt_most_elements(&value->form->shape), rank);
    return dt_reshaped(k, value, &shape, words);
}

static void reshape(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    reshaped(k, value, dt_roll(&k->b, 1, MOST_RANK), "");
}

static void transpose(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    if (value->form->shape.rank == 1) value = reshaped(k, value, dt_roll(&k->b, 2, 3), "");
    dt_transposed(k, value);
}

static void broadcast(struct dt_kernel_sketch *k) {
    dt_val value = dt_broadcast(k, dt_some_tensor(k));
    if (dt_one_in(&k->b, 2)) dt_mix(&k->b, value, dt_fresh(k, value->form));
}

static void join(struct dt_kernel_sketch *k) {
    dt_val left = dt_some_tensor(k);
    const struct dt_extents *shape = &left->form->shape;
    if (shape->rank < MOST_RANK && dt_most_elements(shape) <= MOST_ELEMENTS / 2)
        dt_joined(k, left, dt_some(&k->b, left->form));
}

static void split(struct dt_kernel_sketch *k) {
    dt_val value = dt_some_tensor(k);
    if (dt_most_elements(&value->form->shape) >= 2) dt_half_of(k, value);
}

/* The order is the compiler's to choose, so only a reduction of it all is kept. */
static void reorder(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val value = reshaped(k, some_numbers(k), 1, " allow_reorder");
    if (dt_one_in(b, 2)) {
        const struct dt_form *form =
            dt_with_extent(k, value->form, 0, 2 * value->form->shape.at[0]);
        dt_val other = dt_fresh(k, value->form);
        value = dt_make(b, form, "tt.cat %s, %s -> %s", value->name, other->typed, form->text);
    }
    dt_sum_along(k, value, 0);
}

static void compute(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val value = dt_some_tensor(k);
    if (dt_one_in(b, 3))
        dt_cast_to(b, value, dt_some_element(b));
    else
        dt_compute(b, dt_one_in(b, 4) ? dt_with_element(b, value->form, dt_some_element(b))
                                      : value->form);
}

static const struct dt_kernel_step steps[] = {
    {reduce, 8},     {scan, 7},          {gather, 4},          {histogram, 2},
    {compute, 6},    {reshape, 5, true}, {transpose, 5, true}, {broadcast, 3, true},
    {join, 3, true}, {split, 3, true},   {reorder, 1, true},
};

const struct dt_kernel_theme dt_kernel_shapes = {steps, DT_COUNT(steps), .weight = 7,
                                                 .most_steps = 4, .ttgir_in_8 = 3};
