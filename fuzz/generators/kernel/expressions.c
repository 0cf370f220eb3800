/* Offsets, masks and scalars. The compiler deduces their contiguity, constancy, divisibility and
 * range, so they are made of runs, powers of two, and what breaks those by a little. */
#include "fuzz/generators/kernel/sketch.h"

enum { NEAR = 1 << 14 };

struct wish {
    struct dt_kernel_sketch *k;
    const struct dt_form *form;
    int depth; /* left for the operands */
    const char *name;
};

static dt_val operand(const struct wish *wish) {
    return dt_some_offsets(wish->k, wish->form, wish->depth);
}

static int64_t some_number(struct dt_kernel_sketch *k) {
    const int64_t power = dt_some_power(k, 2, dt_one_in(&k->b, 3) ? 256 : 16);
    switch (dt_roll(&k->b, -2, 7)) {
    case 4: return power * dt_roll(&k->b, 3, 7);
    case 5: return power + 1;
    case 6: return DT_MAX(power - 1, 1);
    case 7: return dt_roll(&k->b, 1, 12);
    default: return power;
    }
}

static dt_val constant(const struct wish *wish) {
    struct dt_builder *b = &wish->k->b;
    const int64_t number = dt_one_in(b, 12)   ? 0
                           : dt_one_in(b, 16) ? dt_edge(b->choices, INT64_C(1) << 32)
                                              : some_number(wish->k);
    return dt_integer(b, wish->form, dt_one_in(b, 4) ? -number : number);
}

static bool is_near(dt_val value, const void *form) {
    return dt_same_form(value->form, form) && !value->is_constant && value->low >= -NEAR &&
           value->high <= NEAR;
}

/* One value in every element. */
static dt_val uniform(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    if (dt_chance(k->b.choices, 3, 5)) return constant(wish);
    dt_val scalar = dt_cast_to(&k->b, dt_some_scalar(k, dt_one_in(&k->b, 3)), wish->form->element);
    return dt_spread(k, scalar, wish->form);
}

static dt_val scalar_leaf(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    if (k->turn && dt_one_in(b, 2)) return dt_cast_to(b, k->turn, form->element);
    if (k->has_grid && dt_one_in(b, 2))
        return dt_cast_to(b, dt_one_in(b, 4) ? dt_program_count(k) : dt_program_id(k),
                          form->element);
    dt_val given = dt_parameter(k, dt_one_in(b, 2) ? form : dt_scalar_form(b, DT_I32));
    return dt_cast_to(b, given, form->element);
}

static int long_axis(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    const int one = dt_roll(&k->b, 0, shape->rank - 1), last = shape->rank - 1;
    return shape->at[last] >= 4 && dt_one_in(&k->b, 2) ? last : one;
}

/* What the compiler knows most about, and so can be most wrong about: a run that starts at a round
 * number of either sign, or the steps or the multiples that are made of one. */
static dt_val tensor_leaf(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    const int axis = long_axis(k, &form->shape);
    dt_val run = form->shape.rank > 1 && dt_one_in(b, 4)
                     ? dt_places(k, form)
                     : dt_range_along(k, form, axis, dt_one_in(b, 8) ? (int)some_number(k) : 0);
    if (dt_one_in(b, 2)) {
        const int64_t unit = dt_one_in(b, 4) ? 1 : dt_some_power(k, 4, 64);
        dt_val start = dt_one_in(b, 4)
                           ? dt_spread(k, dt_arith_by(k, "muli", dt_some_count(k, 5), unit), form)
                           : dt_integer(b, run->form, unit * dt_roll(b, 1, 4));
        run = dt_arith(k, dt_phrase(b, "`addi|subi`"), run, start);
    }
    if (dt_one_in(b, 4))
        run = dt_arith_by(k, run->low >= 0 && dt_one_in(b, 2) ? "divsi" : "muli", run,
                          dt_some_power(k, 2, 16));
    return dt_cast_to(b, run, form->element);
}

static dt_val leaf(const struct wish *wish) {
    dt_val found = dt_find_built(&wish->k->b, is_near, wish->form);
    const bool is_scalar = wish->form->container == DT_IR_SCALAR;
    if (found && dt_one_in(&wish->k->b, !found->is_used ? 1 : is_scalar ? 2 : 6)) return found;
    return is_scalar ? scalar_leaf(wish->k, wish->form) : tensor_leaf(wish->k, wish->form);
}

static dt_val binary(const struct wish *wish) {
    struct dt_builder *b = &wish->k->b;
    dt_val left = operand(wish);
    dt_val right =
        dt_one_in(b, 3) ? dt_some_offsets(wish->k, wish->form, wish->depth - 1) : uniform(wish);
    return dt_one_in(b, 3) ? dt_arith(wish->k, wish->name, right, left)
                           : dt_arith(wish->k, wish->name, left, right);
}

static dt_val division(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    dt_val left = dt_one_in(&k->b, 16) ? uniform(wish) : operand(wish);
    dt_val right = dt_one_in(&k->b, 8) ? leaf(wish) : uniform(wish);
    if (right->low <= 0 && right->high >= -1)
        right = right->low > -NEAR && right->high < NEAR && wish->form->element.bits > 8
                    ? dt_arith_by(k, "addi", right, some_number(k) - right->low)
                    : dt_integer(&k->b, wish->form, 4);
    return dt_arith(k, wish->name, left, right);
}

static dt_val shift(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    dt_val left = dt_one_in(&k->b, 8) ? uniform(wish) : operand(wish);
    if (!dt_one_in(&k->b, 4)) return dt_arith_by(k, wish->name, left, dt_roll(&k->b, 0, 5));
    dt_val amount = dt_one_in(&k->b, 2) ? leaf(wish) : uniform(wish);
    return dt_arith(k, wish->name, left, dt_arith_by(k, "andi", amount, 3));
}

static dt_val choice(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    dt_val condition = dt_some_truth(
        k, dt_one_in(&k->b, 3) ? dt_scalar_form(&k->b, DT_I1) : wish->form, wish->depth - 1);
    dt_val yes = operand(wish);
    dt_val no = dt_one_in(&k->b, 3)   ? uniform(wish)
                : dt_one_in(&k->b, 2) ? dt_arith(k, "addi", yes, uniform(wish))
                                      : operand(wish);
    return dt_one_in(&k->b, 2) ? dt_either(k, condition, no, yes)
                               : dt_either(k, condition, yes, no);
}

static dt_val widened(struct dt_kernel_sketch *k, dt_val value, const struct dt_form *form) {
    if (value->form->element.bits >= form->element.bits || dt_one_in(&k->b, 2))
        return dt_cast_to(&k->b, value, form->element);
    struct dt_built *made = dt_make(&k->b, form, "arith.extui %s to %s", value->typed, form->text);
    return value->low >= 0 ? dt_within(made, value->low, value->high)
                           : dt_within(made, 0, ((dt_wide)1 << value->form->element.bits) - 1);
}

static dt_val other_width(const struct wish *wish) {
    static const struct dt_type widths[] = {DT_INT(64), DT_INT(8), DT_INT(8), DT_INT(16),
                                            DT_INT(32)};
    struct dt_kernel_sketch *k = wish->k;
    const struct dt_form *form = dt_with_element(&k->b, wish->form, DT_PICK(k->b.choices, widths));
    return widened(k, dt_some_offsets(k, form, wish->depth), wish->form);
}

static dt_val counted_truth(const struct wish *wish) {
    dt_val truth =
        widened(wish->k, dt_some_truth(wish->k, wish->form, wish->depth - 1), wish->form);
    return dt_arith(wish->k, "addi", operand(wish), truth);
}

static dt_val repeated(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    if (wish->form->shape.rank < 2) return operand(wish);
    const int axis = dt_roll(&k->b, 0, wish->form->shape.rank - 1);
    dt_val fewer = dt_some_offsets(k, dt_without_axis(k, wish->form, axis), wish->depth);
    fewer = dt_repeat_along(k, fewer, wish->form, axis);
    if (dt_one_in(&k->b, 3)) return fewer;
    dt_val along = dt_cast_to(&k->b, dt_range_along(k, wish->form, axis, 0), wish->form->element);
    return dt_arith(k, "addi", fewer, along);
}

static dt_val rearranged(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    struct dt_builder *b = &k->b;
    const struct dt_form *form = wish->form;
    if (form->container == DT_IR_SCALAR) return operand(wish);
    struct dt_extents shape = form->shape;
    const char *name = "ttg.convert_layout", *attributes = "";
    if (!k->is_ttgir && shape.rank > 1 && dt_one_in(b, 2)) {
        int order[DT_MAX_BUILT_RANK];
        name = "tt.trans";
        attributes = dt_phrase(b, " {order = array<i32: %s>}", dt_some_axes(k, shape.rank, order));
        for (int d = 0; d < shape.rank; d++)
            shape.at[order[d]] = form->shape.at[d];
    } else if (!k->is_ttgir) {
        name = "tt.reshape";
        shape = dt_split_into(k, dt_most_elements(&shape), dt_roll(b, 1, 3));
    }
    dt_val from = dt_some_offsets(k, dt_tensor_form(k, form->element, &shape), wish->depth);
    return dt_known_within(dt_make(b, form, "%s %s%s : %s -> %s", name, from->name, attributes,
                                   from->form->text, form->text),
                           from->low, from->high);
}

static dt_val looked_up(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    dt_val pointers = dt_pointers_at(k, wish->form->element, operand(wish));
    dt_val loaded = dt_load_from(k, pointers, dt_maybe_mask(k, wish->form));
    return dt_arith_by(k, "andi", loaded, dt_one_in(&k->b, 2) ? 60 : 63);
}

/* Through operations across elements, which need rules of their own in each analysis. */
static dt_val crossed(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    struct dt_builder *b = &k->b;
    const struct dt_form *form = wish->form;
    dt_val from = operand(wish);
    if (form->container == DT_IR_SCALAR) return from;
    const int axis = long_axis(k, &form->shape);
    if (dt_one_in(b, 3)) {
        dt_val extreme = dt_reduced(k, dt_phrase(b, "`minsi|maxsi`"), from, axis);
        dt_known_within((struct dt_built *)extreme, from->low, from->high);
        return dt_arith(k, "addi", dt_repeat_along(k, extreme, form, axis), leaf(wish));
    }
    if (k->is_ttgir || dt_one_in(b, 2)) {
        dt_val places = dt_some_offsets(k, dt_with_element(b, form, DT_I32), 0);
        return dt_gathered(k, from, axis, places);
    }
    dt_val pairs = dt_joined(k, from, dt_one_in(b, 2) ? uniform(wish) : operand(wish));
    if (dt_one_in(b, 2))
        pairs = dt_reshaped(k, pairs, &(struct dt_extents){1, {2 * dt_most_elements(&form->shape)}},
                            "");
    else
        pairs = dt_transposed(k, pairs);
    return dt_reshaped(k, dt_half_of(k, pairs), &form->shape, "");
}

/* Runs of one length that start at multiples of it, with hints that say so. */
static dt_val hinted(const struct wish *wish) {
    struct dt_kernel_sketch *k = wish->k;
    struct dt_builder *b = &k->b;
    const struct dt_form *form = wish->form;
    if (form->shape.rank != 1 || form->element.bits < 32) return operand(wish);
    const int run = dt_some_power(k, 1, DT_MIN(form->shape.at[0], 16));
    dt_val range = dt_cast_to(b, dt_range_along(k, form, 0, 0), form->element);
    dt_val start = dt_arith_by(k, "divui", range, run);
    start = dt_arith_by(k, "muli", dt_arith(k, "xori", start, uniform(wish)), run);
    const bool counts = !dt_one_in(b, 3);
    dt_val rest = counts ? dt_arith_by(k, "remui", range, run) : uniform(wish);
    const char *hint = dt_phrase(b, "dense<%d> : tensor<1xi32>", run);
    return dt_within(counts ? dt_make(b, form,
                                      "arith.ori %s, %s {tt.contiguity = %s, tt.divisibility = %s} "
                                      ": %s",
                                      start->name, rest->name, hint, hint, form->text)
                            : dt_make(b, form, "arith.addi %s, %s {tt.constancy = %s} : %s",
                                      start->name, rest->name, hint, form->text),
                     (dt_wide)start->low + rest->low, (dt_wide)start->high + rest->high);
}

dt_val dt_some_offsets(struct dt_kernel_sketch *k, const struct dt_form *form, int depth) {
    static const struct {
        dt_val (*make)(const struct wish *wish);
        uint8_t weight;
        const char *name;
    } rows[] = {
        {binary, 4, "addi"},    {binary, 5, "subi"},
        {binary, 6, "muli"},    {binary, 3, "addi"},
        {binary, 4, "subi"},    {division, 7, "divsi"},
        {division, 4, "divui"}, {division, 7, "remsi"},
        {division, 4, "remui"}, {binary, 3, "andi"},
        {binary, 3, "ori"},     {binary, 3, "xori"},
        {shift, 3, "shli"},     {shift, 3, "shrsi"},
        {shift, 2, "shrui"},    {binary, 2, "minsi"},
        {binary, 2, "maxsi"},   {binary, 1, "minui"},
        {binary, 1, "maxui"},   {choice, 8},
        {other_width, 9},       {counted_truth, 2},
        {repeated, 6},          {rearranged, 4},
        {looked_up, 2},         {hinted, 1},
        {crossed, 4},
    };
    struct wish wish = {k, form, depth - 1};
    if (depth <= 0) return leaf(&wish);
    const size_t row = (size_t)(DT_SOME_ROW(k, rows) - rows);
    wish.name = rows[row].name;
    return rows[row].make(&wish);
}

dt_val dt_some_truth(struct dt_kernel_sketch *k, const struct dt_form *form, int depth) {
    struct dt_builder *b = &k->b;
    if (depth > 0 && dt_one_in(b, 4)) {
        dt_val left = dt_some_truth(k, form, depth - 1), right = dt_some_truth(k, form, depth - 1);
        return dt_make(b, left->form, "arith.`andi|andi|ori|xori` %s, %s", left->name,
                       right->typed);
    }
    if (form->container != DT_IR_SCALAR && dt_one_in(b, 10))
        return dt_spread(k, dt_some_truth(k, dt_scalar_form(b, DT_I1), depth), form);
    const struct wish wish = {k, dt_with_element(b, form, DT_I32), depth};
    dt_val left = operand(&wish), right;
    if (dt_one_in(b, 2) && is_near(left, left->form)) {
        const int64_t cut = dt_between(b->choices, left->low, DT_MIN(left->high, left->low + 64));
        right = dt_integer(b, wish.form, cut & -(int64_t)dt_some_power(k, 1, 16));
    } else {
        right = dt_one_in(b, 4) ? dt_some_offsets(k, wish.form, depth - 1) : uniform(&wish);
    }
    const char *predicate = dt_phrase(b, "`slt|slt|sle|sgt|sge|eq|ne|ult|ule|ugt|uge`");
    return dt_one_in(b, 3) ? dt_cmpi(k, predicate, right, left)
                           : dt_cmpi(k, predicate, left, right);
}

dt_val dt_some_scalar(struct dt_kernel_sketch *k, int depth) {
    return dt_some_offsets(k, dt_scalar_form(&k->b, DT_I32), depth);
}

dt_val dt_some_count(struct dt_kernel_sketch *k, int most) {
    dt_val scalar = dt_some_scalar(k, 0);
    if (dt_one_in(&k->b, 4))
        return dt_arith_by(k, "minsi", dt_arith_by(k, "maxsi", scalar, 0), most);
    return dt_arith_by(k, "remui", scalar, most + 1);
}

void dt_assume_something(struct dt_kernel_sketch *k, dt_val scalar) {
    struct dt_builder *b = &k->b;
    if (!is_near(scalar, scalar->form) || scalar->form->element.bits < 32) return;
    const bool is_floor = !dt_one_in(b, 3), is_strict = dt_one_in(b, 2);
    const int64_t slack = is_strict + (dt_one_in(b, 2) ? some_number(k) : 0);
    const int64_t bound = is_floor ? scalar->low - slack : scalar->high + slack;
    const bool is_swapped = dt_one_in(b, 4);
    const char *predicate = dt_phrase(b, "%s%c%c", scalar->low >= 0 && bound >= 0 ? "`s|s|u`" : "s",
                                      is_floor != is_swapped ? 'g' : 'l', is_strict ? 't' : 'e');
    dt_val limit = dt_integer(b, scalar->form, bound);
    dt_val holds =
        is_swapped ? dt_cmpi(k, predicate, limit, scalar) : dt_cmpi(k, predicate, scalar, limit);
    dt_say(b, "llvm.intr.assume %s", holds->typed);
}

void dt_assume_in_branch(struct dt_kernel_sketch *k, dt_val left, dt_val right) {
    struct dt_builder *b = &k->b;
    const char *predicate = dt_phrase(b, "`sgt|sgt|sge|slt|sle|eq|ult`");
    dt_val holds = dt_cmpi(k, predicate, left, right);
    dt_open_region(b, "scf.if %s {", holds->name);
    dt_say(b, "llvm.intr.assume %s", holds->typed);
    dt_observe(k, left);
    dt_close_region(b, "}");
}
