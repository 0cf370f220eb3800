/* Branches, `while` loops and calls, and the passes that work on any control flow. */
#include "fuzz/generators/function/carried.h"

static void branch_body(struct dt_builder *b, const struct dt_carried *carried) {
    dt_take_steps(b, 0, 2);
    if (carried->initial.count > 0 && dt_one_in(b, 4))
        dt_yield_these(b, "scf.yield", &carried->initial);
    else
        dt_yield_changed(b, "scf.yield", &carried->initial, dt_some(b, dt_some_scalar_form(b)));
}

static void branch(struct dt_builder *b) {
    const struct dt_built *condition = dt_some_condition(b);
    const struct dt_carried carried = dt_carry(b, dt_some_to_carry(b, 0, 2));
    dt_open_region(b, "%sscf.if %s -> (%s) {", carried.assignment, condition->name, carried.types);
    branch_body(b, &carried);
    if (carried.initial.count > 0 || dt_one_in(b, 2)) {
        dt_next_region(b, "} else {");
        branch_body(b, &carried);
    }
    dt_close_region(b, "}");
    dt_admit_all(b, &carried.results);
}

static void index_switch(struct dt_builder *b) {
    const struct dt_form *index = dt_scalar_form(b, (struct dt_type)DT_INDEX);
    const struct dt_built *which = dt_one_in(b, 3) ? dt_some(b, index) : dt_some_index(b, -1, 4);
    const struct dt_carried carried = dt_carry(b, dt_some_to_carry(b, 1, 2));
    dt_say(b, "%sscf.index_switch %s -> %s", carried.assignment, which->name, carried.types);
    for (int64_t left = dt_roll(b, 0, 3), number = dt_roll(b, -2, 1); left > 0; left--) {
        number += dt_one_in(b, 8) ? 1 + dt_edge(b->choices, INT64_C(1) << 40) : dt_roll(b, 1, 2);
        dt_open_region(b, "case %" PRId64 " {", number);
        branch_body(b, &carried);
        dt_close_region(b, "}");
    }
    dt_open_region(b, "default {");
    branch_body(b, &carried);
    dt_close_region(b, "}");
    dt_admit_all(b, &carried.results);
}

/* The last value counts the turns, up or down, before or after the test. */
static void while_loop(struct dt_builder *b) {
    const struct dt_form *form =
        dt_scalar_form(b, dt_one_in(b, 2) ? (struct dt_type)DT_INDEX : (struct dt_type)DT_INT(32));
    const bool counts_down = dt_one_in(b, 5), counts_first = dt_one_in(b, 5);
    struct dt_builts initial = dt_some_to_carry(b, 1, 2);
    const struct dt_built *start = dt_some_within(b, form, -3, 6),
                          *limit = dt_some_within(b, form, -3, 9);
    const struct dt_built *step = dt_some_within(b, form, 1, 3);
    dt_add_built(b, &initial, start);
    const struct dt_carried before = dt_carry(b, initial), after = dt_carry(b, initial);
    const size_t last = initial.count - 1;
    const char *count = counts_down ? "arith.subi" : "arith.addi", *arguments = "";

    dt_open_region(b, "%sscf.while (%s) : (%s) -> (%s) {", before.assignment, before.bindings,
                   before.types, before.types);
    struct dt_builts passed = before.inside;
    if (counts_first)
        passed.at[last] = dt_make(b, form, "%s %s, %s", count, passed.at[last]->name, step->typed);
    const struct dt_built *goes_on =
        dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INT(1)), "arith.cmpi %s, %s, %s",
                counts_down ? "`sgt|sge`" : "`slt|slt|sle`", passed.at[last]->name, limit->typed);
    if (dt_one_in(b, 3)) passed.at[0] = dt_changed_by(b, passed.at[0], passed.at[last]);
    dt_yield_these(b, dt_phrase(b, "scf.condition(%s)", goes_on->name), &passed);

    dt_next_region(b, "} do {");
    for (size_t i = 0; i <= last; i++)
        arguments = dt_and(b, arguments, "%s", after.inside.at[i]->typed);
    dt_say(b, "^body(%s):", arguments);
    dt_admit_all(b, &after.inside);
    dt_take_steps(b, 0, 2);
    struct dt_builts next = after.inside;
    for (size_t i = 0; i < last; i++)
        next.at[i] = dt_one_in(b, 4) ? dt_some(b, next.at[i]->form)
                                     : dt_changed_by(b, next.at[i], next.at[last]);
    if (!counts_first)
        next.at[last] = dt_make(b, form, "%s %s, %s", count, next.at[last]->name, step->typed);
    dt_yield_these(b, "scf.yield", &next);
    dt_close_region(b, "}");
    dt_admit_all(b, &before.results);
}

/* A block with one argument, which changes it and jumps to one of the later blocks. */
static void basic_block(struct dt_builder *b, const struct dt_built *value, int number, int count) {
    const struct dt_form *i32 = dt_scalar_form(b, (struct dt_type)DT_INT(32));
    const char *jumps[3];
    dt_admit(b, value);
    if (dt_one_in(b, 2)) dt_take_steps(b, 1, 1);
    for (size_t i = 0; i < DT_COUNT(jumps); i++) {
        if (i == 0 ? !dt_one_in(b, 4) : dt_one_in(b, 3))
            value = dt_mix(b, value, dt_some(b, value->form));
        jumps[i] = dt_phrase(b, "^b%d(%s)", i == 0 ? number + 1 : dt_roll(b, number + 1, count),
                             value->typed);
    }
    switch (dt_roll(b, 0, 3)) {
    case 0: dt_say(b, "cf.br %s", jumps[0]); break;
    case 1:
        dt_say(b, "cf.switch %s, [default: %s, `-1|0`: %s, `1|2`: %s]",
               dt_some_within(b, i32, -1, 2)->typed, jumps[2], jumps[1], jumps[0]);
        break;
    default: dt_say(b, "cf.cond_br %s, %s, %s", dt_some_condition(b)->name, jumps[0], jumps[1]);
    }
}

static void blocks(struct dt_builder *b) {
    const struct dt_built *value = dt_some(b, dt_some_scalar_form(b));
    const struct dt_built *result = dt_name_value(b, value->form);
    /* Most regions, as those of loops, can have one block only. */
    const int count = b->depth == 0 ? dt_roll(b, 0, 4) : 0;
    dt_open_region(b, "%s = scf.execute_region -> %s {", result->name, value->form->text);
    for (int number = 0; number < count; number++) {
        basic_block(b, value, number, count);
        value = dt_name_value(b, value->form);
        dt_next_region(b, "^b%d(%s):", number + 1, value->typed);
    }
    dt_say(b, "scf.yield %s", dt_mix(b, value, dt_some(b, value->form))->typed);
    dt_close_region(b, "}");
    dt_admit(b, result);
}

static void assertion(struct dt_builder *b) {
    const struct dt_built *index = dt_some_index(b, 0, 7), *bound = dt_index_of(b, 8);
    const struct dt_built *holds =
        dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INT(1)), "arith.cmpi `ult|slt|ne`, %s, %s",
                index->name, bound->typed);
    dt_say(b, "cf.assert %s, \"in range\"", holds->name);
}

/* Every argument of a callee is passed a value of the caller. */
static const struct dt_built *callee_input(struct dt_builder *b, const struct dt_form *form) {
    const struct dt_built *argument = dt_admit(b, dt_name_value(b, form));
    dt_add_built(b, b->owner, argument);
    return argument;
}

static void call(struct dt_builder *b) {
    struct dt_builts parameters = {0}, returned = {0};
    struct dt_builder callee = {b->choices, b->arena, b->release, callee_input, &parameters};
    const char *name = dt_phrase(b, "@callee%zu", b->named.count), *signature = "";
    callee.elements[callee.element_count++] = dt_some_element(b);
    dt_builder_begin(&callee);
    const struct dt_form *form = dt_some_scalar_form(&callee);
    callee_input(&callee, form);
    for (int left = dt_roll(b, 1, 2); left > 0; left--)
        dt_add_built(b, &returned,
                     dt_one_in(b, 4) ? dt_some(&callee, form) : dt_compute(&callee, form));
    dt_yield_these(&callee, "return", &returned);
    for (size_t i = 0; i < parameters.count; i++)
        signature = dt_and(b, signature, "%s", parameters.at[i]->typed);
    dt_add_symbol(b, "func.func private %s(%s) -> (%s) {\n%s}", name, signature,
                  dt_types_of(b, &returned), dt_builder_end(&callee));

    const char *type =
        dt_phrase(b, "(%s) -> (%s)", dt_types_of(b, &parameters), dt_types_of(b, &returned));
    for (int left = dt_roll(b, 1, 2); left > 0; left--) {
        struct dt_builts arguments = {0};
        for (size_t i = 0; i < parameters.count; i++)
            dt_add_built(b, &arguments, dt_some(b, parameters.at[i]->form));
        const struct dt_carried results = dt_carry(b, returned);
        const char *held = dt_one_in(b, 6) ? dt_name_value(b, form)->name : NULL;
        if (held) dt_say(b, "%s = func.constant %s : %s", held, name, type);
        dt_say(b, "%sfunc.call%s %s(%s) : %s", results.assignment, held ? "_indirect" : "",
               held ? held : name, dt_names_of(b, &arguments), type);
        dt_admit_all(b, &results.results);
    }
}

static const struct dt_step steps[] = {
    {"scf.if", branch},
    {"scf.index_switch", index_switch},
    {"scf.while", while_loop},
    {"scf.execute_region", blocks},
    {"cf.assert", assertion},
    {"func.call", call},
    {NULL},
};

#define CONTROL "scf.if scf.index scf.while scf.execute scf.for/body memref.load memref.store"
#define INTEGERS "`i32|i8|i64|i16` `i32|i64`"

static const struct dt_recipe recipes[] = {
    {"canonicalize`|{region-simplify=aggressive}`", CONTROL " func. cf.",
     "`scf.if|scf.while|scf.for/body|scf.index scf.execute`", 19, 4},
    {"canonicalize", CONTROL " tensor.insert tensor.extract tensor.dim tensor.cast",
     "scf.if scf.while scf.for/body", .weight = 2},
    {"`sccp|cse|control-flow-sink`", CONTROL " func. constants", "scf.", .weight = 2},
    {"`inline|remove-dead-values|sccp`", CONTROL " func.", "func.", 19, 2},
    {"`int-range-optimizations|arith-unsigned-when-equivalent`", CONTROL " func.",
     "scf.for/body scf.while scf.if", 19, 3, .types = INTEGERS},
    {"arith-int-range-narrowing{int-bitwidths-supported=`8,16,32|16|32`}", CONTROL, "scf.for/body",
     22, .types = INTEGERS},
    {"convert-scf-to-cf`||,canonicalize|,cse|,sccp`", CONTROL, CONTROL " scf.parallel scf.for/",
     .weight = 3},
    {"convert-scf-to-cf,`lift-cf-to-scf|remove-dead-values|int-range-optimizations|mem2reg`",
     CONTROL " memref.alloc", CONTROL, 19, 2},
    {"convert-scf-to-cf,convert-arith-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm,convert-"
     "cf-to-llvm,reconcile-unrealized-casts",
     CONTROL " func.", CONTROL, 19},
    {NULL},
};

const struct dt_theme dt_control_theme = {steps, recipes};
