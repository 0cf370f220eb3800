/* Loops and branches with bounds that are known only at run time, what they carry, and calls. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_DEPTH = 3, MOST_CARRIED = 3, ROOM_BELOW = 1024 };

/* ---- What a loop carries ---- */

struct role {
    enum { SUM, POINTERS, OFFSETS, COUNTER, PREVIOUS, KIND_COUNT } kind;
    dt_val stride; /* by which it moves in a turn, if it is an address or a part of one */
    struct dt_carried *value;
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

static struct role carry_something(struct dt_kernel_sketch *k, struct dt_loop *loop) {
    struct dt_builder *b = &k->b;
    const struct dt_form *scalar = dt_scalar_form(b, DT_I32);
    struct role role = {
        loop->count == 0 && dt_one_in(b, 2) ? SUM : (uint32_t)dt_roll(b, 0, KIND_COUNT - 1)};
    if (role.kind == POINTERS) {
        dt_val first = first_pointers(k);
        role.stride = some_stride(k, dt_with_element(b, first->form, DT_I32));
        if (role.stride->low < 0) first = dt_advance(k, first, dt_integer(b, scalar, ROOM_BELOW));
        role.value = dt_add_carried(k, loop, first);
    } else if (role.kind == OFFSETS || role.kind == COUNTER) {
        const struct dt_form *form = role.kind == COUNTER ? scalar : k->tile;
        dt_val first = dt_one_in(b, 4) ? dt_integer(b, form, 0) : dt_some_offsets(k, form, 0);
        role.stride = some_stride(k, form);
        role.value = dt_add_carried(k, loop, first);
        const dt_wide low = first->low + (dt_wide)DT_MOST_TURNS * DT_MIN(role.stride->low, 0);
        const dt_wide high = first->high + (dt_wide)DT_MOST_TURNS * DT_MAX(role.stride->high, 0);
        dt_within(role.value->inside, low, high);
        dt_within(role.value->result, low, high);
    } else {
        const struct dt_form *form = dt_some_tile(k);
        role.value = dt_add_carried(
            k, loop, dt_one_in(b, 4) ? dt_fresh(k, form) : dt_integer(b, form, dt_roll(b, 0, 1)));
    }
    return role;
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

static dt_val next_of(struct dt_kernel_sketch *k, const struct role *role) {
    struct dt_builder *b = &k->b;
    dt_val now = role->value->inside;
    if (role->kind == POINTERS) return dt_advance(k, now, role->stride);
    if (role->stride) return dt_arith(k, "addi", now, role->stride);
    dt_val fresh = dt_find_built(b, is_unused_like, now->form);
    if (fresh == NULL) fresh = dt_fresh(k, now->form);
    if (role->kind == SUM) return dt_mix(b, now, fresh);
    dt_observe(k, now);
    return dt_cast_to(b, fresh, now->form->element);
}

/* ---- Loops ---- */

static void write_loop(struct dt_kernel_sketch *k, struct dt_loop loop) {
    struct dt_builder *b = &k->b;
    if (b->depth + 1 + loop.is_nest >= MOST_DEPTH) return;
    struct role roles[MOST_CARRIED];
    const int count = dt_roll(b, 1, MOST_CARRIED);
    for (int i = 0; i < count; i++)
        roles[i] = carry_something(k, &loop);
    dt_open_loop(k, &loop);
    const size_t mark = b->pool_count;
    for (int i = 0; i < count; i++)
        if (roles[i].stride) put_to_use(k, roles[i].value->inside, true);
    if (dt_one_in(b, 3)) put_to_use(k, k->turn, true);
    for (int inner = loop.is_nest ? 1 + dt_one_in(b, 5) : 0; inner > 0; inner--)
        write_loop(k, (struct dt_loop){0});
    if (!loop.is_nest && dt_one_in(b, 2)) dt_add_steps(k, 1);
    for (int i = 0; i < count; i++) {
        roles[i].value->next = next_of(k, &roles[i]);
        ((struct dt_built *)roles[i].value->next)->is_used = true;
    }
    dt_observe_since(k, mark);
    dt_close_loop(k, &loop);
    for (int i = 0; i < count; i++)
        if (!roles[i].stride || dt_one_in(b, 2))
            put_to_use(k, roles[i].value->result, roles[i].stride != NULL);
    if (loop.is_while && dt_one_in(b, 2)) put_to_use(k, loop.at[count].result, true);
}

static void for_loop(struct dt_kernel_sketch *k) {
    write_loop(k, (struct dt_loop){0});
}

static void nested_loops(struct dt_kernel_sketch *k) {
    write_loop(k, (struct dt_loop){.is_nest = true});
}

static void while_loop(struct dt_kernel_sketch *k) {
    write_loop(k, (struct dt_loop){.is_while = true});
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
