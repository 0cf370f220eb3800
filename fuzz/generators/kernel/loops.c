/* Loops, counted or with a condition, and the values that they carry. */
#include "fuzz/generators/kernel/sketch.h"

struct dt_range dt_some_range(struct dt_kernel_sketch *k, int most_turns) {
    struct dt_builder *b = &k->b;
    const struct dt_form *scalar = dt_scalar_form(b, DT_I32);
    const int least_step = dt_one_in(b, 2)   ? 1
                           : dt_one_in(b, 2) ? dt_some_power(k, 2, 32)
                                             : dt_roll(b, 2, 6);
    dt_val step = dt_one_in(b, 5) ? dt_arith_by(k, "addi", dt_some_count(k, 2), least_step)
                                  : dt_integer(b, scalar, least_step);
    dt_val start = dt_one_in(b, 4)
                       ? dt_arith_by(k, "subi", dt_some_count(k, 2 * least_step), dt_roll(b, 0, 2))
                       : dt_integer(b, scalar, dt_one_in(b, 2) ? dt_roll(b, -4, 8) : 0);
    /* The end may lie before the start, and need not be a whole number of steps from it. */
    const int longest = most_turns * least_step;
    dt_val end = dt_one_in(b, 3) ? dt_integer(b, scalar, start->low + dt_roll(b, 0, longest))
                                 : dt_arith_by(k, "addi", dt_some_count(k, longest),
                                               start->low - (dt_one_in(b, 4) ? least_step : 0));
    if (dt_one_in(b, 16)) { /* as near the end of the type as the counter can go */
        const int64_t shift = INT32_MAX - DT_MAX(DT_MAX(end->high, start->high), 0) - step->high;
        start = dt_arith_by(k, "addi", start, shift);
        end = dt_arith_by(k, "addi", end, shift);
    }
    if (dt_one_in(b, 10)) dt_assume_in_branch(k, end, start);
    const struct dt_type type = dt_one_in(b, 8) ? DT_I64 : DT_I32;
    dt_val counter = dt_within(dt_name_value(b, dt_scalar_form(b, type)), start->low,
                               DT_MAX(end->high - 1, start->low));
    start = dt_cast_to(b, start, type);
    end = dt_cast_to(b, end, type);
    step = dt_cast_to(b, step, type);
    return (struct dt_range){counter, dt_phrase(b, "%s = %s to %s step %s", counter->name,
                                                start->name, end->name, step->name)};
}

struct dt_carried *dt_add_carried(struct dt_kernel_sketch *k, struct dt_loop *loop, dt_val first) {
    struct dt_carried *carried = &loop->at[loop->count++];
    *carried = (struct dt_carried){first, dt_name_value(&k->b, first->form)};
    carried->result = dt_name_value(&k->b, first->form);
    carried->next = carried->inside;
    return carried;
}

struct lists {
    const char *results, *bindings, *names, *typed, *types, *next;
};

static struct lists lists_of(struct dt_builder *b, const struct dt_loop *loop) {
    struct lists lists = {"", "", "", "", "", ""};
    for (const struct dt_carried *one = loop->at; one < loop->at + loop->count; one++)
        lists = (struct lists){
            dt_and(b, lists.results, "%s", one->result->name),
            dt_and(b, lists.bindings, "%s = %s", one->inside->name, one->first->name),
            dt_and(b, lists.names, "%s", one->inside->name),
            dt_and(b, lists.typed, "%s", one->inside->typed),
            dt_and(b, lists.types, "%s", one->first->form->text),
            dt_and(b, lists.next, "%s", one->next->name),
        };
    return lists;
}

static dt_val open_for(struct dt_kernel_sketch *k, const struct dt_loop *loop) {
    const struct dt_range range = dt_some_range(k, DT_MOST_TURNS);
    const struct lists lists = lists_of(&k->b, loop);
    if (loop->count == 0)
        dt_open_region(&k->b, "scf.for %s : %s {", range.text, range.counter->form->text);
    else
        dt_open_region(&k->b, "%s = scf.for %s iter_args(%s) -> (%s) : %s {", lists.results,
                       range.text, lists.bindings, lists.types, range.counter->form->text);
    return range.counter;
}

/* Its counter is the last of what it carries. */
static dt_val open_while(struct dt_kernel_sketch *k, struct dt_loop *loop) {
    struct dt_builder *b = &k->b;
    dt_val end = dt_some_count(k, DT_MOST_TURNS);
    struct dt_carried *counter = dt_add_carried(k, loop, dt_integer(b, end->form, 0));
    dt_within(counter->inside, 0, DT_MOST_TURNS);
    dt_within(counter->result, 0, DT_MOST_TURNS);
    const struct lists lists = lists_of(b, loop);
    dt_open_region(b, "%s = scf.while (%s) : (%s) -> (%s) {", lists.results, lists.bindings,
                   lists.types, lists.types);
    dt_val goes_on = dt_cmpi(k, dt_phrase(b, "`slt|ne`"), counter->inside, end);
    dt_say(b, "scf.condition(%s) %s : %s", goes_on->name, lists.names, lists.types);
    dt_next_region(b, "} do {");
    dt_say(b, "^bb0(%s):", lists.typed);
    return counter->inside;
}

void dt_open_loop(struct dt_kernel_sketch *k, struct dt_loop *loop) {
    dt_val counter = loop->is_while ? open_while(k, loop) : open_for(k, loop);
    loop->outer_turn = k->turn;
    k->turn = dt_cast_to(&k->b, counter, DT_I32);
    if (loop->outer_turn && dt_one_in(&k->b, 2))
        k->turn = dt_arith(k, "addi", k->turn, loop->outer_turn);
}

static const char *attributes_of(struct dt_kernel_sketch *k, const struct dt_loop *loop) {
    struct dt_builder *b = &k->b;
    const char *all = "";
    if (k->is_ttgir || loop->is_while) return all;
    if (loop->is_nest && dt_one_in(b, 2)) all = "tt.flatten";
    if (dt_one_in(b, 6)) all = dt_and(b, all, "tt.loop_unroll_factor = `2|3|4` : i32");
    if (dt_one_in(b, loop->is_nest ? 4 : 2)) all = dt_and(b, all, "tt.num_stages = `2|3|4` : i32");
    return *all ? dt_phrase(b, " {%s}", all) : all;
}

void dt_close_loop(struct dt_kernel_sketch *k, struct dt_loop *loop) {
    if (loop->is_while) {
        struct dt_carried *counter = &loop->at[loop->count - 1];
        counter->next = dt_arith_by(k, "addi", counter->inside, 1);
    }
    const struct lists lists = lists_of(&k->b, loop);
    if (loop->count > 0) dt_say(&k->b, "scf.yield %s : %s", lists.next, lists.types);
    dt_close_region(&k->b, "}%s", attributes_of(k, loop));
    k->turn = loop->outer_turn;
}
