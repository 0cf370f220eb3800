/* Runs a nest: the parallel loops outermost, so that each of their points is one iteration. */
#include "oracle/interp/dialects/linalg/nest.h"

#include "oracle/interp/combiner.h"
#include "oracle/interp/expression.h"

#include <math.h>
#include <string.h>

enum { LEAST_STEPS_A_POINT = 2 };

/* The order in which the points of the reduction loops are visited. */
enum order { FORWARD, BACKWARD, FIRST_LAST };

struct run {
    struct dt_thread *thread;
    const struct dt_ir_op *op;
    const struct dt_nest *nest;
    const struct dt_ir_block *body;
    struct dt_shaped operands[DT_MAX_NEST_OPERANDS]; /* a tensor's result stands for that output */
    int64_t extents[DT_MAX_NEST_LOOPS], counters[DT_MAX_NEST_LOOPS];
    int64_t parallel_points, reduced_points;
    bool touches_memory;
};

static bool is_shaped(const struct dt_ir_type *type) {
    return type->container == DT_IR_TENSOR || type->container == DT_IR_MEMREF;
}

size_t dt_nest_rank(const struct dt_ir_op *op, size_t operand) {
    const struct dt_ir_type *type = op->operands.at[operand]->type;
    return is_shaped(type) ? type->shape.count : 0;
}

static bool is_plain(const struct dt_subscript *subscript) {
    return !subscript->expression && subscript->stride == 0;
}

uint32_t dt_loops_of(const struct dt_ir_op *op, const struct dt_nest *nest, size_t operand) {
    uint32_t loops = 0;
    for (size_t d = 0; d < dt_nest_rank(op, operand); d++)
        if (is_plain(&nest->subscripts[operand][d]))
            loops |= 1U << nest->subscripts[operand][d].loop;
    return loops;
}

/* ---- Extents ---- */

static int64_t points_of(const struct run *run, uint32_t loops) {
    int64_t points = 1;
    for (size_t loop = 0; loop < run->nest->loop_count; loop++)
        if (loops >> loop & 1)
            points = (int64_t)DT_MIN((dt_wide)points * run->extents[loop], DT_MAX_NUMBER);
    return points;
}

/* As in the lowering, the first dimension that is just a loop's counter gives it its extent. */
static void find_extents(struct run *run) {
    struct dt_thread *thread = run->thread;
    uint32_t found = 0;
    for (size_t i = 0; i < run->op->operands.count; i++) {
        for (size_t d = 0; d < run->operands[i].shape.count; d++) {
            const struct dt_subscript *subscript = &run->nest->subscripts[i][d];
            const int64_t size = DT_MAX(run->operands[i].shape.at[d], 0);
            if (!is_plain(subscript)) continue;
            if (!(found >> subscript->loop & 1)) run->extents[subscript->loop] = size;
            found |= 1U << subscript->loop;
            DT_UNDEFINED_IF(run->extents[subscript->loop] != size && thread->world->is_source,
                            thread, "its operands' shapes do not fit its maps");
        }
    }
    if (found != (1U << run->nest->loop_count) - 1) dt_not_modelled(thread, "a loop of no extent");
    run->parallel_points = points_of(run, ~run->nest->reductions);
    run->reduced_points = points_of(run, run->nest->reductions);
}

static void set_counters(struct run *run, uint32_t loops, int64_t point) {
    for (size_t loop = run->nest->loop_count; loop-- > 0;) {
        if (!(loops >> loop & 1)) continue;
        run->counters[loop] = point % run->extents[loop];
        point /= run->extents[loop];
    }
}

/* ---- One point ---- */

static void find_index(const struct run *run, size_t operand, int64_t *index) {
    for (size_t d = 0; d < run->operands[operand].shape.count; d++) {
        const struct dt_subscript *subscript = &run->nest->subscripts[operand][d];
        index[d] = run->counters[subscript->loop];
        if (subscript->expression)
            index[d] = dt_steer(
                run->thread, dt_expression_value(run->thread, subscript->expression, run->counters),
                64);
        else if (subscript->stride != 0)
            index[d] = (int64_t)((uint64_t)index[d] * (uint64_t)subscript->stride +
                                 (uint64_t)run->counters[subscript->window] *
                                     (uint64_t)subscript->dilation);
    }
}

static void move_item(const struct run *run, size_t operand, const struct dt_value *item,
                      bool stores) {
    struct dt_thread *thread = run->thread;
    const struct dt_shaped *shaped = &run->operands[operand];
    int64_t index[DT_MAX_RANK] = {0};
    find_index(run, operand, index);
    if (!shaped->at && stores)
        dt_store_elements(thread, dt_memref_address(thread, &shaped->memref, index), item->type,
                          item->at);
    else if (!shaped->at)
        dt_load_elements(thread, dt_memref_address(thread, &shaped->memref, index), item->type,
                         item->at);
    else if (stores)
        dt_write(thread, shaped, index, item->at[0]);
    else
        item->at[0] = dt_read(thread, shaped, index);
}

static void run_point(const struct run *run) {
    struct dt_thread *thread = run->thread;
    const struct dt_ir_op *op = run->op;
    for (size_t i = 0; i < DT_MIN(run->body->arguments.count, op->operands.count); i++) {
        const struct dt_ir_value *argument = &run->body->arguments.at[i];
        if (is_shaped(op->operands.at[i]->type))
            move_item(run, i, dt_define(thread, dt_slot(thread, argument), argument->type, NULL),
                      false);
        else
            dt_set(thread, argument, dt_operand(thread, op, i));
    }
    const struct dt_ir_op *yield = dt_needed(thread, dt_evaluate(thread, op, 0));
    for (size_t i = run->nest->input_count; i < op->operands.count; i++)
        move_item(run, i, dt_operand(thread, yield, i - run->nest->input_count), true);
}

/* The frame that it enters holds the counters, and lets memory find a source's races. */
static void run_points(struct run *run, enum order order) {
    struct dt_thread *thread = run->thread;
    const int64_t count = run->reduced_points;
    dt_enter(thread, run->op, 0)->note = run;
    thread->reordering += run->nest->reductions != 0;
    for (int64_t point = 0; point < run->parallel_points && count > 0; point++) {
        set_counters(run, ~run->nest->reductions, point);
        if (run->touches_memory && thread->world->is_source) dt_begin_iteration(thread);
        for (int64_t n = 0; n < count; n++) {
            set_counters(run, run->nest->reductions,
                         order == FORWARD    ? n
                         : order == BACKWARD ? count - 1 - n
                                             : (n + 1) % count);
            run_point(run);
        }
    }
    thread->reordering -= run->nest->reductions != 0;
    dt_leave(thread);
}

void dt_give_counter(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_frame *frame = thread->frame;
    while (frame && !(frame->note && dt_starts_with(frame->owner->name, "linalg.")))
        frame = frame->outer;
    const struct run *run = frame ? frame->note : NULL;
    const int64_t loop = dt_ir_op_int(op, "dim", -1);
    if (!run || loop < 0 || loop >= (int64_t)run->nest->loop_count)
        dt_not_modelled(thread, "no such loop");
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(run->counters[loop], 64));
}

/* ---- Whether a source's result depends on the order ---- */

enum reach { COMPUTES, READS_MEMORY, HAS_EFFECTS };

static enum reach reach_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    enum reach reach = COMPUTES;
    for (const struct dt_ir_op *inner = op; (inner = dt_ir_walk(inner, op));) {
        dt_spend(thread, 1);
        if (!dt_plan_of(inner)->meaning || dt_ir_attribute(inner, "callee") ||
            dt_ir_is(inner, "vector.print"))
            return HAS_EFFECTS;
        for (size_t i = 0; i < inner->operands.count; i++) {
            if (inner->operands.at[i]->type->container != DT_IR_MEMREF) continue;
            if (inner->results.count == 0 || strstr(inner->name, "atomic")) return HAS_EFFECTS;
            reach = READS_MEMORY;
        }
    }
    return reach;
}

/* Whether an output is only ever combined with something else by a sum, a maximum or the like. */
static bool is_plain_total(const struct run *run, size_t operand) {
    const struct dt_ir_op *yield = run->body->last;
    const size_t place = operand - run->nest->input_count;
    if (operand >= run->body->arguments.count || !yield || place >= yield->operands.count)
        return false;
    const struct dt_ir_value *total = &run->body->arguments.at[operand],
                             *next = yield->operands.at[place];
    if (!next->op || !dt_is_combiner(next->op)) return false;
    size_t uses = 0;
    for (const struct dt_ir_op *inner = run->op; (inner = dt_ir_walk(inner, run->op));)
        for (size_t i = 0; i < inner->operands.count; i++)
            uses += inner->operands.at[i] == next || inner->operands.at[i] == total;
    return uses == 2 && (next->op->operands.at[0] == total || next->op->operands.at[1] == total);
}

/* Only for an output that some parallel loop does not plainly run along. */
static void check_one_writer(struct run *run, size_t operand) {
    struct dt_thread *thread = run->thread;
    const struct dt_ints *shape = &run->operands[operand].shape;
    if (dt_ints_product(shape) > DT_MAX_STEPS) dt_stop(thread, DT_END_LIMIT, "too large a value");
    int64_t *writers =
        dt_run_memory(thread, (dt_ints_product(shape) + 1) * (int64_t)sizeof(int64_t));
    for (int64_t point = 1; point <= run->parallel_points; point++) {
        set_counters(run, ~run->nest->reductions, point - 1);
        for (int64_t n = 0; n < run->reduced_points; n++) {
            int64_t index[DT_MAX_RANK] = {0};
            dt_spend(thread, 1);
            set_counters(run, run->nest->reductions, n);
            find_index(run, operand, index);
            const int64_t number = dt_number_in(shape, index);
            if (number == DT_NONE) return;
            if (writers[number] != 0 && writers[number] != point)
                dt_open_point(thread, "two parallel iterations write one element");
            writers[number] = point;
        }
    }
}

static bool shares_buffer_with_another(const struct run *run, size_t operand) {
    for (size_t i = 0; i < run->op->operands.count; i++)
        if (i != operand && run->operands[i].memref.allocated != 0 &&
            run->operands[i].memref.allocated == run->operands[operand].memref.allocated)
            return true;
    return false;
}

/* Runs the reduction in another order, on copies of the outputs, which it returns. */
static const struct run *rehearse(const struct run *real, enum order order) {
    struct dt_thread *thread = real->thread;
    struct run *run = dt_run_memory(thread, sizeof *run);
    *run = *real;
    for (size_t i = run->nest->input_count; i < run->op->operands.count; i++) {
        const int64_t count = DT_MIN(dt_ints_product(&run->operands[i].shape), DT_MAX_STEPS);
        dt_spend(thread, count);
        run->operands[i].at =
            dt_run_memory(thread, (count + 1) * (int64_t)sizeof(struct dt_element));
        dt_copy_shaped(thread, &run->operands[i], &real->operands[i]);
    }
    run_points(run, order);
    return run;
}

static bool allows(struct dt_element found, struct dt_element other,
                   const struct dt_ir_type *type) {
    if (found.mark != DT_EXACT || other.mark != DT_EXACT) return found.mark >= other.mark;
    if (found.bits == other.bits || !dt_ir_holds_floats(type)) return found.bits == other.bits;
    const double a = dt_real(found, type->element), b = dt_real(other, type->element);
    return a == b ? found.has_open_sign : fabs(a - b) <= found.slack || (isnan(a) && isnan(b));
}

static void compare_outputs(const struct run *run, const struct run *other) {
    for (size_t i = run->nest->input_count; i < run->op->operands.count; i++) {
        const struct dt_shaped *output = &run->operands[i];
        for (struct dt_place place = dt_first_place(&output->shape); !place.is_past;
             dt_next_place(&place))
            if (!allows(dt_read(run->thread, output, place.index.at),
                        other->operands[i].at[place.number], output->item))
                dt_open_point(run->thread, "a reduction depends on its order");
    }
}

static void run_source(struct run *run) {
    dt_foresee(run->thread, (dt_wide)points_of(run, UINT32_MAX) * LEAST_STEPS_A_POINT);
    const enum reach reach = reach_of(run->thread, run->op);
    bool is_plainly_ordered = reach == COMPUTES || !run->touches_memory;
    run->touches_memory |= reach != COMPUTES;
    for (size_t i = run->nest->input_count; i < run->op->operands.count; i++) {
        const uint32_t loops = dt_loops_of(run->op, run->nest, i);
        if (points_of(run, ~run->nest->reductions & ~loops) > 1) check_one_writer(run, i);
        is_plainly_ordered &= is_plain_total(run, i) && !shares_buffer_with_another(run, i);
    }
    if (run->reduced_points > 1 && reach == HAS_EFFECTS)
        dt_open_point(run->thread, "a reduction has effects");
    const bool is_in_doubt = run->reduced_points > 1 && !is_plainly_ordered;
    const struct run *others[] = {is_in_doubt ? rehearse(run, BACKWARD) : NULL,
                                  is_in_doubt ? rehearse(run, FIRST_LAST) : NULL};
    run_points(run, FORWARD);
    for (size_t i = 0; is_in_doubt && i < DT_COUNT(others); i++)
        compare_outputs(run, others[i]);
}

void dt_run_nest(struct dt_thread *thread, const struct dt_ir_op *op, const struct dt_nest *nest) {
    struct run run = {thread, op, nest, dt_body_with(thread, op, nest->input_count)};
    for (size_t i = 0, result = 0; i < op->operands.count; i++) {
        const struct dt_value *value = dt_operand(thread, op, i);
        const bool is_output = i >= nest->input_count;
        if (value->type->is_unranked || (is_output && !is_shaped(value->type)))
            dt_not_modelled(thread, "such an operand");
        if (is_output && value->type->container == DT_IR_TENSOR)
            value = dt_result_from(thread, op, result++, i);
        if (is_shaped(value->type)) run.operands[i] = dt_shaped_of(thread, value);
        run.touches_memory |= value->type->container == DT_IR_MEMREF;
    }
    find_extents(&run);
    if (run.parallel_points == 0 || run.reduced_points == 0) return;
    if (thread->world->is_source)
        run_source(&run);
    else
        run_points(&run, FORWARD);
}
