/* A loop keeps only a count of its turns: its bounds are values that it cannot change. */
#include "oracle/interp/thread.h"

static const struct dt_ir_block *body_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                         size_t region, size_t least_arguments) {
    const struct dt_ir_block *body = dt_ir_entry(op, region);
    if (!body || body->arguments.count < least_arguments) dt_not_modelled(thread, "such a region");
    return body;
}

/* ---- Regions that run once ---- */

static void give_results(struct dt_thread *thread, const struct dt_ir_op *op,
                         const struct dt_ir_op *yield) {
    dt_pass(thread, yield, 0, op->results.at, op->results.count);
    dt_leave(thread);
}

static void execute_region(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_enter(thread, op, 0);
}

static void if_else(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t region = dt_index(thread, op, 0) == 0;
    if (dt_ir_entry(op, region)) dt_enter(thread, op, region);
}

static void index_switch(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_numbers *cases = dt_needed(thread, dt_ir_op_ints(op, "cases"));
    const int64_t index = dt_index(thread, op, 0);
    size_t region = cases->count;
    while (region > 0 && cases->at[region - 1] != index)
        region--;
    dt_enter(thread, op, region);
}

/* ---- for and while ---- */

enum { LOWER, UPPER, STEP, FIRST_CARRIED };

static dt_wide bound_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand) {
    const struct dt_value *value = dt_operand(thread, op, operand);
    const unsigned width = value->type->element.bits;
    if (width > 64) dt_not_modelled(thread, "a counter of more than 64 bits");
    const int64_t number = dt_index(thread, op, operand);
    return dt_ir_attribute(op, "unsignedCmp") ? (dt_wide)value->at[0].bits : number;
}

/* The counter's last step may pass the upper bound, and the lowering lets it wrap there. */
static bool counts_on(struct dt_thread *thread, const struct dt_ir_op *op, int64_t turn) {
    const struct dt_ir_value *counter = body_of(thread, op, 0, 1 + op->results.count)->arguments.at;
    const unsigned width = counter->type->element.bits;
    const dt_wide step = bound_of(thread, op, STEP), upper = bound_of(thread, op, UPPER);
    const dt_wide count = bound_of(thread, op, LOWER) + turn * step;
    /* In a program, a loop with such a step and no turn to make does no harm. */
    DT_UNDEFINED_IF(step <= 0 && (thread->world->is_source || count < upper), thread,
                    "its step is not positive");
    if (count >= (dt_wide)1 << (dt_ir_attribute(op, "unsignedCmp") ? width : width - 1))
        dt_open_point(thread, "a loop's counter overflows");
    dt_set_element(thread, counter, dt_exact(count, width));
    return count < upper;
}

static void begin_for(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool goes_on = counts_on(thread, op, 0);
    dt_pass(thread, op, FIRST_CARRIED,
            goes_on ? dt_ir_entry(op, 0)->arguments.at + 1 : op->results.at, op->results.count);
    if (goes_on) dt_enter(thread, op, 0);
}

static void resume_for(struct dt_thread *thread, const struct dt_ir_op *op,
                       const struct dt_ir_op *yield) {
    /* The counter may be among what is yielded, so it moves last. */
    dt_pass(thread, yield, 0, dt_ir_entry(op, 0)->arguments.at + 1, op->results.count);
    if (counts_on(thread, op, ++thread->frame->turn)) {
        dt_repeat(thread, 0);
        return;
    }
    for (size_t i = 0; i < op->results.count; i++)
        dt_set(thread, &op->results.at[i],
               dt_slot(thread, &dt_ir_entry(op, 0)->arguments.at[1 + i]));
    dt_leave(thread);
}

static void begin_while(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_block *before = body_of(thread, op, 0, 0);
    dt_pass(thread, op, 0, before->arguments.at, before->arguments.count);
    dt_enter(thread, op, 0);
}

static void resume_while(struct dt_thread *thread, const struct dt_ir_op *op,
                         const struct dt_ir_op *terminator) {
    const size_t region = terminator->block->region == 0;
    if (region == 1 && dt_index(thread, terminator, 0) == 0) {
        dt_pass(thread, terminator, 1, op->results.at, op->results.count);
        dt_leave(thread);
        return;
    }
    const struct dt_ir_block *next = body_of(thread, op, region, 0);
    dt_pass(thread, terminator, region, next->arguments.at, next->arguments.count);
    dt_repeat(thread, region);
}

/* ---- parallel and forall ---- */

struct grid {
    struct dt_ints lower, upper, steps;
    size_t first_other; /* of the operands: the initial values, or the shared outputs */
};

static struct grid grid_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct grid grid = {0};
    if (dt_ir_is(op, "scf.forall")) {
        grid.lower = dt_mixed_ints(thread, op, "staticLowerBound", &grid.first_other);
        grid.upper = dt_mixed_ints(thread, op, "staticUpperBound", &grid.first_other);
        grid.steps = dt_mixed_ints(thread, op, "staticStep", &grid.first_other);
        return grid;
    }
    const size_t rank = dt_ir_op_segment(op, 0).count;
    grid.lower = dt_indices(thread, op, 0, rank);
    grid.upper = dt_indices(thread, op, rank, rank);
    grid.steps = dt_indices(thread, op, 2 * rank, rank);
    grid.first_other = 3 * rank;
    return grid;
}

/* Sets the counters for a turn, the last of them moving fastest. False past the last turn. */
static bool visits(struct dt_thread *thread, const struct dt_ir_op *op, const struct grid *grid,
                   int64_t turn) {
    const struct dt_ir_block *body = body_of(thread, op, 0, grid->lower.count);
    bool is_empty = false;
    for (size_t d = grid->lower.count; d-- > 0;) {
        const dt_wide step = grid->steps.at[d];
        DT_UNDEFINED_IF(step <= 0, thread, "its step is not positive");
        const dt_wide trips = ((dt_wide)grid->upper.at[d] - grid->lower.at[d] + step - 1) / step;
        is_empty |= trips <= 0;
        if (trips <= 0) continue;
        if (grid->lower.at[d] + trips * step > INT64_MAX)
            dt_open_point(thread, "a loop's counter overflows");
        dt_set_number(thread, &body->arguments.at[d],
                      (int64_t)(grid->lower.at[d] + turn % trips * step));
        turn = (int64_t)(turn / trips);
    }
    return !is_empty && turn == 0;
}

/* Each iteration of a forall sees its outputs as they were; what it inserts goes to the results. */
static void begin_parallel(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct grid grid = grid_of(thread, op);
    const struct dt_ir_block *body = body_of(thread, op, 0, grid.lower.count);
    dt_pass(thread, op, grid.first_other, op->results.at, op->results.count);
    dt_pass(thread, op, grid.first_other, body->arguments.at + grid.lower.count,
            body->arguments.count - grid.lower.count);
    if (!visits(thread, op, &grid, 0)) return;
    dt_enter(thread, op, 0);
    dt_begin_iteration(thread);
}

static void resume_parallel(struct dt_thread *thread, const struct dt_ir_op *op,
                            const struct dt_ir_op *terminator) {
    const struct grid grid = grid_of(thread, op);
    if (dt_ir_is(terminator, "scf.forall.in_parallel")) dt_evaluate(thread, terminator, 0);
    if (!visits(thread, op, &grid, ++thread->frame->turn)) {
        dt_leave(thread);
        return;
    }
    dt_repeat(thread, 0);
    dt_begin_iteration(thread);
}

/* The iterations may be combined in any order, so a source's region must at least commute. */
static void reduce_one(struct dt_thread *thread, const struct dt_ir_op *op, size_t place,
                       const struct dt_ir_value *total) {
    const struct dt_ir_value *sides = body_of(thread, op, place, 2)->arguments.at;
    struct dt_element swapped = {0};
    const struct dt_value *combined = NULL;
    thread->reordering++;
    for (size_t left = 1 + thread->world->is_source; left-- > 0;) {
        if (combined) swapped = combined->at[0];
        dt_set(thread, &sides[left], dt_slot(thread, total));
        dt_set(thread, &sides[1 - left], dt_operand(thread, op, place));
        combined = dt_operand(thread, dt_needed(thread, dt_evaluate(thread, op, place)), 0);
    }
    thread->reordering--;
    if (swapped.bits != combined->at[0].bits) dt_open_point(thread, "a reduction does not commute");
    dt_set(thread, total, combined);
}

/* Before MLIR 18 it is no terminator, and each result has one of its own. */
static void reduce(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_op *loop = dt_ir_parent(op);
    size_t first = 0;
    for (const struct dt_ir_op *earlier = op->block->first; earlier != op; earlier = earlier->next)
        first += dt_ir_is(earlier, op->name);
    if (first + op->operands.count > loop->results.count) dt_not_modelled(thread, "no result");
    for (size_t i = 0; i < op->operands.count; i++)
        reduce_one(thread, op, i, &loop->results.at[first + i]);
    if (!op->next) dt_yield(thread, op);
}

const struct dt_meaning dt_scf_meanings[] = {
    {"scf.condition", dt_yield},
    {"scf.execute_region", execute_region, .resume = give_results},
    {"scf.for", begin_for, .resume = resume_for},
    {"scf.forall", begin_parallel, .resume = resume_parallel},
    {"scf.forall.in_parallel", dt_yield},
    {"scf.if", if_else, .resume = give_results},
    {"scf.index_switch", index_switch, .resume = give_results},
    {"scf.parallel", begin_parallel, .resume = resume_parallel},
    {"scf.reduce", reduce},
    {"scf.reduce.return", dt_yield},
    {"scf.while", begin_while, .resume = resume_while},
    {"scf.yield", dt_yield},
    {NULL},
};
