/* Loops that only read, and fold what they read into what they carry. Nothing in them pins an
 * order, so the compiler is free to hoist, merge, regroup and pipeline. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_DEPTH = 3, MOST_SUMS = 3, MOST_ELEMENTS = 2048 };

/* What a term may be made of. */
struct turn {
    struct dt_kernel_sketch *k;
    const struct dt_form *form;
    struct dt_loop *loop;
    size_t sums;
};

static dt_val some_term(const struct turn *turn);
static dt_val recurrence(struct dt_kernel_sketch *k, dt_val first);

static dt_val loaded(struct dt_kernel_sketch *k, const struct dt_form *form, dt_val start) {
    dt_val base = dt_new_buffer(k, form->element);
    if (start) base = dt_advance(k, base, start);
    dt_val pointers = dt_advance(k, base, dt_places(k, form));
    return dt_load_from(k, pointers, dt_maybe_mask(k, form));
}

static dt_val streamed(struct dt_kernel_sketch *k, const struct dt_form *form) {
    return loaded(k, form, dt_arith_by(k, "muli", dt_arith_by(k, "andi", k->turn, 7), 16));
}

static dt_val stream(const struct turn *turn) {
    return streamed(turn->k, turn->form);
}

static dt_val invariant(const struct turn *turn) {
    return loaded(turn->k, turn->form, NULL);
}

/* One load gives the addresses of another: a row's start, or each element's. */
static dt_val indirect(const struct turn *turn) {
    struct dt_kernel_sketch *k = turn->k;
    const struct dt_form *form = dt_one_in(&k->b, 2) ? dt_scalar_form(&k->b, DT_I32)
                                                     : dt_with_element(&k->b, turn->form, DT_I32);
    return loaded(k, turn->form, dt_arith_by(k, "andi", streamed(k, form), 48));
}

static dt_val reduced(const struct turn *turn) {
    struct dt_kernel_sketch *k = turn->k;
    struct dt_extents shape = turn->form->shape;
    const int most = MOST_ELEMENTS / dt_most_elements(&shape);
    if (most < 4) return stream(turn);
    const int axis = dt_one_in(&k->b, 3) ? dt_roll(&k->b, 0, shape.rank) : shape.rank;
    for (int d = shape.rank++; d > axis; d--)
        shape.at[d] = shape.at[d - 1];
    shape.at[axis] = dt_some_power(k, 4, DT_MIN(most, 128));
    dt_val block = streamed(k, dt_tensor_form(k, turn->form->element, &shape));
    return dt_reduced(k, dt_some_commuting(k, turn->form->element), block, axis);
}

static dt_val sibling(const struct turn *turn) {
    return turn->loop->at[dt_draw(turn->k->b.choices, turn->sums)].inside;
}

static dt_val counter(const struct turn *turn) {
    struct dt_kernel_sketch *k = turn->k;
    dt_val small = dt_arith_by(k, "remsi", k->turn, 16);
    return dt_spread(k, dt_cast_to(&k->b, small, turn->form->element), turn->form);
}

static dt_val now_and_then(const struct turn *turn) {
    struct dt_kernel_sketch *k = turn->k;
    struct dt_builder *b = &k->b;
    if (b->depth >= MOST_DEPTH) return stream(turn);
    dt_val condition = dt_some_truth(k, dt_scalar_form(b, DT_I1), 0);
    dt_val result = dt_name_value(b, turn->form);
    dt_open_region(b, "%s = scf.if %s -> (%s) {", result->name, condition->name, turn->form->text);
    dt_say(b, "scf.yield %s", some_term(turn)->typed);
    dt_next_region(b, "} else {");
    dt_say(b, "scf.yield %s", (dt_one_in(b, 2) ? sibling(turn) : some_term(turn))->typed);
    dt_close_region(b, "}");
    return result;
}

static dt_val some_start(struct dt_kernel_sketch *k, const struct dt_form *form) {
    return dt_one_in(&k->b, 4) ? dt_fresh(k, form) : dt_integer(&k->b, form, dt_roll(&k->b, 0, 2));
}

static dt_val inner_loop(const struct turn *turn) {
    struct dt_kernel_sketch *k = turn->k;
    if (k->b.depth >= MOST_DEPTH) return stream(turn);
    turn->loop->is_nest = true;
    return recurrence(k, dt_one_in(&k->b, 2) ? sibling(turn) : some_start(k, turn->form));
}

static dt_val some_term(const struct turn *turn) {
    static const struct {
        dt_val (*make)(const struct turn *turn);
        uint8_t weight;
    } rows[] = {{stream, 5},  {invariant, 3}, {indirect, 3},     {reduced, 6},
                {sibling, 2}, {counter, 2},   {now_and_then, 2}, {inner_loop, 3}};
    return DT_SOME_ROW(turn->k, rows)->make(turn);
}

static dt_val folded_in(struct dt_kernel_sketch *k, dt_val sum, dt_val term) {
    struct dt_builder *b = &k->b;
    const struct dt_type element = sum->form->element;
    if (dt_one_in(b, 6)) return term;
    if (dt_one_in(b, 4)) return dt_mix(b, sum, term);
    const char *name = !dt_one_in(b, 4)            ? dt_some_commuting(k, element)
                       : dt_type_is_float(element) ? "subf"
                                                   : "subi";
    return dt_one_in(b, 3) ? dt_combined(k, name, term, sum) : dt_combined(k, name, sum, term);
}

/* Gives the last sum. The others are mixed into it, since an inner loop may not store them. */
static dt_val recurrence(struct dt_kernel_sketch *k, dt_val first) {
    struct dt_builder *b = &k->b;
    struct dt_loop loop = {.is_while = dt_one_in(b, 8)};
    const struct turn turn = {k, first->form, &loop,
                              dt_one_in(b, 2) ? 1 : (size_t)dt_roll(b, 1, MOST_SUMS)};
    for (size_t i = 0; i < turn.sums; i++)
        dt_add_carried(k, &loop, i == 0 || dt_one_in(b, 2) ? first : some_start(k, turn.form));
    dt_open_loop(k, &loop);
    dt_val term = NULL;
    for (size_t i = 0; i < turn.sums; i++) {
        if (term == NULL || !dt_one_in(b, 4)) term = some_term(&turn);
        loop.at[i].next = folded_in(k, loop.at[i].inside, term);
    }
    dt_close_loop(k, &loop);
    dt_val all = loop.at[0].result;
    for (size_t i = 1; i < turn.sums; i++)
        if (!dt_one_in(b, 4)) all = dt_mix(b, all, loop.at[i].result);
    return all;
}

static void accumulate(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth >= MOST_DEPTH) return;
    const struct dt_form *form = dt_some_tile(k);
    if (dt_one_in(b, 2)) form = dt_without_axis(k, form, form->shape.rank - 1);
    dt_observe(k, recurrence(k, some_start(k, form)));
}

static const struct dt_kernel_step steps[] = {{accumulate, 1, true}};

const struct dt_kernel_theme dt_kernel_recurrences = {steps, DT_COUNT(steps), .weight = 5,
                                                      .most_steps = 1};
