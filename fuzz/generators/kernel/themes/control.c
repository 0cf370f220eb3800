/* Loops and branches with bounds that are known only at run time, what they carry, and calls. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_TURNS = 7, MOST_DEPTH = 3, MOST_CARRIED = 3, ROOM_BELOW = 1024 };

/* ---- What a loop carries ---- */

struct carried {
    enum { SUM, POINTERS, OFFSETS, COUNTER, PREVIOUS, KIND_COUNT } kind;
    dt_val first, inside, result;
    dt_val stride; /* by which it moves in a turn, if it is an address or a part of one */
};

struct loop {
    size_t count;
    struct carried at[MOST_CARRIED];
    const char *results, *bindings, *types;
};

static dt_val some_stride(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    if (dt_one_in(b, 4)) return dt_spread(k, dt_some_count(k, 16), form);
    if (dt_one_in(b, 6)) return dt_arith_by(k, "andi", dt_some_offsets(k, form, 1), 15);
    const int size = dt_one_in(b, 2) ? dt_some_power(k, 1, 64) : dt_roll(b, 1, 6);
    return dt_integer(b, form, dt_one_in(b, 5) ? -size : size);
}

static dt_val first_pointers(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    dt_val offsets = dt_one_in(b, 3) ? dt_some_offsets(k, k->tile, 1) : dt_places(k, k->tile);
    if (dt_one_in(b, 4)) return dt_new_buffer(k, dt_some_element(b));
    return dt_pointers_at(k, dt_some_element(b), offsets);
}

static struct carried some_carried(struct dt_kernel_sketch *k, bool is_first) {
    struct dt_builder *b = &k->b;
    const struct dt_form *scalar = dt_scalar_form(b, DT_I32);
    struct carried carried = {
        is_first && dt_one_in(b, 2) ? SUM : (uint32_t)dt_roll(b, 0, KIND_COUNT - 1)};
    if (carried.kind == POINTERS) {
        carried.first = first_pointers(k);
        carried.stride = some_stride(k, dt_with_element(b, carried.first->form, DT_I32));
        if (carried.stride->low < 0)
            carried.first = dt_advance(k, carried.first, dt_integer(b, scalar, ROOM_BELOW));
    } else if (carried.kind == OFFSETS || carried.kind == COUNTER) {
        const struct dt_form *form = carried.kind == COUNTER ? scalar : k->tile;
        carried.first = dt_one_in(b, 4) ? dt_integer(b, form, 0) : dt_some_offsets(k, form, 0);
        carried.stride = some_stride(k, form);
    } else {
        const struct dt_form *form = dt_some_tile(k);
        carried.first = dt_one_in(b, 4) ? dt_fresh(k, form) : dt_integer(b, form, dt_roll(b, 0, 1));
    }
    return carried;
}

static dt_val named_after(struct dt_kernel_sketch *k, const struct carried *carried) {
    struct dt_built *value = dt_name_value(&k->b, carried->first->form);
    if (!carried->stride || carried->kind == POINTERS) return value;
    return dt_within(
        value, (dt_wide)carried->first->low + (dt_wide)MOST_TURNS * DT_MIN(carried->stride->low, 0),
        (dt_wide)carried->first->high + (dt_wide)MOST_TURNS * DT_MAX(carried->stride->high, 0));
}

static struct loop some_loop(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    struct loop loop = {(size_t)dt_roll(b, 1, MOST_CARRIED), .results = "", .bindings = "",
                        .types = ""};
    for (size_t i = 0; i < loop.count; i++) {
        struct carried *carried = &loop.at[i];
        *carried = some_carried(k, i == 0);
        carried->inside = named_after(k, carried);
        carried->result = named_after(k, carried);
        loop.results = dt_and(b, loop.results, "%s", carried->result->name);
        loop.bindings =
            dt_and(b, loop.bindings, "%s = %s", carried->inside->name, carried->first->name);
        loop.types = dt_and(b, loop.types, "%s", carried->first->form->text);
    }
    return loop;
}

/* Makes a carried or chosen value matter: an address is loaded from. */
static void put_to_use(struct dt_kernel_sketch *k, dt_val value, bool is_offset) {
    struct dt_builder *b = &k->b;
    if (!dt_is_pointer(value)) {
        if (!is_offset || dt_one_in(b, 3)) {
            dt_admit(b, value);
            return;
        }
        if (dt_one_in(b, 3)) {
            const int64_t cut = dt_between(b->choices, DT_MAX(value->low, -64),
                                           DT_MIN(value->high, DT_MAX(value->low, 64)));
            dt_cmpi(k, dt_phrase(b, "`slt|sle|sgt|sge|eq|ne|ult`"), value,
                    dt_integer(b, value->form, cut));
            return;
        }
        value = dt_pointers_at(k, dt_some_element(b), value);
    }
    if (value->form->container == DT_IR_SCALAR && !dt_one_in(b, 4))
        value = dt_advance(k, value, dt_places(k, k->tile));
    dt_load_from(k, value, dt_maybe_mask(k, value->form));
}

static bool is_unused_like(dt_val value, const void *form) {
    return !value->is_used && !value->is_constant && !dt_is_pointer(value) &&
           dt_same_shape(value->form, form);
}

static dt_val next_of(struct dt_kernel_sketch *k, const struct carried *carried) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = carried->inside->form;
    if (carried->kind == POINTERS) return dt_advance(k, carried->inside, carried->stride);
    if (carried->stride) return dt_arith(k, "addi", carried->inside, carried->stride);
    dt_val fresh = dt_find_built(b, is_unused_like, form);
    if (fresh == NULL) fresh = dt_fresh(k, form);
    if (carried->kind == SUM) return dt_mix(b, carried->inside, fresh);
    dt_observe(k, carried->inside);
    return dt_cast_to(b, fresh, form->element);
}

static void nest(struct dt_kernel_sketch *k);

/* The names of what the next turn gets. */
static const char *loop_body(struct dt_kernel_sketch *k, const struct loop *loop, dt_val counter,
                             bool is_nest) {
    struct dt_builder *b = &k->b;
    const size_t mark = b->pool_count;
    dt_val outer = k->turn;
    const char *next = "";
    k->turn = dt_cast_to(b, counter, DT_I32);
    if (outer && dt_one_in(b, 2)) k->turn = dt_arith(k, "addi", k->turn, outer);
    for (size_t i = 0; i < loop->count; i++)
        if (loop->at[i].stride) put_to_use(k, loop->at[i].inside, true);
    if (dt_one_in(b, 3)) put_to_use(k, k->turn, true);
    if (is_nest)
        nest(k);
    else if (dt_one_in(b, 2))
        dt_add_steps(k, 1);
    for (size_t i = 0; i < loop->count; i++)
        next = dt_and(b, next, "%s", next_of(k, &loop->at[i])->name);
    dt_observe_since(k, mark);
    k->turn = outer;
    return next;
}

static void after(struct dt_kernel_sketch *k, const struct loop *loop) {
    for (size_t i = 0; i < loop->count; i++)
        if (!loop->at[i].stride || dt_one_in(&k->b, 2))
            put_to_use(k, loop->at[i].result, loop->at[i].stride != NULL);
}

/* ---- Loops ---- */

static const char *loop_attributes(struct dt_kernel_sketch *k, bool is_nest) {
    struct dt_builder *b = &k->b;
    const char *all = "";
    if (k->is_ttgir) return all;
    if (is_nest && dt_one_in(b, 2)) all = "tt.flatten";
    if (dt_one_in(b, 6)) all = dt_and(b, all, "tt.loop_unroll_factor = `2|3|4` : i32");
    if (dt_one_in(b, is_nest ? 4 : 2)) all = dt_and(b, all, "tt.num_stages = `2|3|4` : i32");
    return *all ? dt_phrase(b, " {%s}", all) : all;
}

static void counted_loop(struct dt_kernel_sketch *k, bool is_nest) {
    struct dt_builder *b = &k->b;
    const struct loop loop = some_loop(k);
    const struct dt_range range = dt_some_range(k, MOST_TURNS);
    dt_open_region(b, "%s = scf.for %s iter_args(%s) -> (%s) : %s {", loop.results, range.text,
                   loop.bindings, loop.types, range.counter->form->text);
    dt_say(b, "scf.yield %s : %s", loop_body(k, &loop, range.counter, is_nest), loop.types);
    dt_close_region(b, "}%s", loop_attributes(k, is_nest));
    after(k, &loop);
}

static void nest(struct dt_kernel_sketch *k) {
    counted_loop(k, false);
}

static void for_loop(struct dt_kernel_sketch *k) {
    if (k->b.depth + 1 < MOST_DEPTH) counted_loop(k, false);
}

static void nested_loops(struct dt_kernel_sketch *k) {
    if (k->b.depth + 2 < MOST_DEPTH) counted_loop(k, true);
}

static void while_loop(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth + 1 >= MOST_DEPTH) return;
    const struct loop loop = some_loop(k);
    dt_val end = dt_some_count(k, MOST_TURNS), zero = dt_integer(b, end->form, 0);
    dt_val counter = dt_within(dt_name_value(b, end->form), 0, MOST_TURNS);
    dt_val last = dt_within(dt_name_value(b, end->form), 0, MOST_TURNS);
    const char *names = counter->name, *typed = counter->typed;
    for (size_t i = 0; i < loop.count; i++) {
        names = dt_and(b, names, "%s", loop.at[i].inside->name);
        typed = dt_and(b, typed, "%s", loop.at[i].inside->typed);
    }
    dt_open_region(b, "%s, %s = scf.while (%s = %s, %s) : (i32, %s) -> (i32, %s) {", last->name,
                   loop.results, counter->name, zero->name, loop.bindings, loop.types, loop.types);
    dt_val goes_on = dt_cmpi(k, dt_phrase(b, "`slt|ne`"), counter, end);
    dt_say(b, "scf.condition(%s) %s : i32, %s", goes_on->name, names, loop.types);
    dt_next_region(b, "} do {");
    dt_say(b, "^bb0(%s):", typed);
    const char *next = loop_body(k, &loop, counter, false);
    dt_say(b, "scf.yield %s, %s : i32, %s", dt_arith_by(k, "addi", counter, 1)->name, next,
           loop.types);
    dt_close_region(b, "}");
    if (dt_one_in(b, 2)) put_to_use(k, last, true);
    after(k, &loop);
}

/* ---- Branches ---- */

static dt_val arm(struct dt_kernel_sketch *k, const struct dt_form *form, dt_val known) {
    struct dt_builder *b = &k->b;
    const size_t mark = b->pool_count;
    if (known) dt_say(b, "llvm.intr.assume %s", known->typed);
    if (dt_one_in(b, 2)) dt_add_steps(k, 1);
    dt_val value = NULL;
    if (form->item[0] == '!')
        value =
            dt_pointers_at(k, form->element,
                           dt_some_offsets(k, dt_with_element(b, form, DT_I32), dt_roll(b, 0, 1)));
    else if (dt_type_equal(form->element, DT_I32))
        value = dt_some_offsets(k, form, dt_roll(b, 0, 1));
    else
        value = dt_some(b, form);
    ((struct dt_built *)value)->is_used = true;
    dt_observe_since(k, mark);
    dt_say(b, "scf.yield %s", value->typed);
    return value;
}

static void branch(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth >= MOST_DEPTH) return;
    const struct dt_form *form = dt_one_in(b, 2) ? dt_some_tile(k) : k->tile;
    if (dt_one_in(b, 4)) form = dt_scalar_form(b, form->element);
    if (dt_one_in(b, 3)) form = dt_pointer_form(k, form);
    dt_val condition = dt_some_truth(k, dt_scalar_form(b, DT_I1), dt_roll(b, 0, 1));
    struct dt_built *result = dt_name_value(b, form);
    dt_open_region(b, "%s = scf.if %s -> (%s) {", result->name, condition->name, form->text);
    dt_val yes = arm(k, form, dt_one_in(b, 4) ? condition : NULL);
    dt_next_region(b, "} else {");
    dt_val no = arm(k, form, NULL);
    dt_close_region(b, "}");
    dt_known_within(result, DT_MIN(yes->low, no->low), DT_MAX(yes->high, no->high));
    put_to_use(k, result, dt_type_equal(form->element, DT_I32));
}

static void return_early(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth > 0 || k->is_callee) return;
    dt_val count = dt_some_count(k, 3);
    dt_val leaves = dt_cmpi(k, "eq", count, dt_integer(b, count->form, 1));
    const size_t label = b->named.count;
    dt_say(b, "cf.cond_br %s, ^out%zu, ^on%zu", leaves->name, label, label);
    dt_open_region(b, "^out%zu:", label);
    dt_observe(k, dt_some_tensor(k));
    dt_say(b, "tt.return");
    dt_close_region(b, "^on%zu:", label);
    dt_add_steps(k, 1);
}

/* ---- Calls ---- */

/* As in Triton's language, a function that stays one takes and gives only scalars. */
static void call(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (k->is_callee) return;
    struct dt_kernel_sketch callee = *k;
    callee.b = (struct dt_builder){b->choices, b->arena, .element_count = 1,
                                   .elements = {dt_some_element(b)}};
    callee.parameters = (struct dt_builts){0};
    callee.turn = NULL;
    callee.is_callee = true;
    dt_kernel_begin(&callee);
    callee.theme = dt_one_in(b, 2) ? &dt_kernel_addresses : &dt_kernel_shapes;
    dt_add_steps(&callee, 1);
    dt_observe_since(&callee, 0);
    dt_val given = dt_some_scalar(&callee, 1);
    const char *name = dt_phrase(b, "@f%zu", b->named.count);
    k->callees = dt_phrase(
        b, "%stt.func private %s(%s) -> i32 attributes {noinline = %s} {\n%s  tt.return %s\n}\n",
        k->callees, name, callee.signature, k->is_ttgir ? "true" : "`true|true|true|false`",
        dt_builder_end(&callee.b), given->typed);
    for (int calls = dt_roll(b, 1, 2); calls > 0; calls--) {
        struct dt_builts passed = {0};
        for (size_t i = 0; i < callee.parameters.count; i++) {
            dt_val wanted = callee.parameters.at[i];
            dt_val value = dt_is_pointer(wanted) ? dt_new_buffer(k, wanted->form->element)
                                                 : dt_parameter(k, wanted->form);
            if (dt_is_pointer(wanted) && dt_one_in(b, 4))
                value = dt_advance(k, value, dt_some_count(k, 4));
            if (wanted->low == 1 && dt_one_in(b, 3))
                value = dt_integer(b, wanted->form, dt_some_power(k, 1, 64));
            dt_add_built(b, &passed, value);
        }
        dt_known_within(dt_make(b, given->form, "tt.call %s(%s) : (%s) -> i32", name,
                                dt_names_of(b, &passed), dt_types_of(b, &passed)),
                        given->low, given->high);
    }
}

static const struct dt_kernel_step steps[] = {
    {for_loop, 8}, {nested_loops, 4}, {while_loop, 2}, {branch, 4}, {return_early, 1}, {call, 3},
};

const struct dt_kernel_theme dt_kernel_control = {steps, DT_COUNT(steps), .weight = 7,
                                                  .most_steps = 1, .ttgir_in_8 = 1};
