/* Lock step. The wave keeps the place of each group of lanes; a lane's own frames are brought up to
 * date only for an operation that may lead elsewhere than to the next. */
#include "oracle/gpu/wave.h"

#include <string.h>

/* ---- Ends ---- */

const char *dt_wave_op_name(const struct dt_ir_op *op) {
    const char *callee = dt_ir_attribute(op, "callee");
    return callee ? callee + 1 : op->name;
}

void dt_wave_not_modelled(struct dt_wave *wave, const char *form) {
    dt_stop(wave->thread, DT_END_UNSUPPORTED, "%s with %s", dt_wave_op_name(wave->op), form);
}

void dt_wave_break_rule(struct dt_wave *wave, const char *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *why = dt_arena_vprintf(wave->gpu->world->arena, format, arguments);
    va_end(arguments);
    wave->gpu->notes->rule = rule;
    dt_stop(wave->thread, DT_END_UNDEFINED, "%s", why);
}

void dt_wave_needs_all_lanes(struct dt_wave *wave) {
    if (wave->active != wave->all_lanes) dt_wave_not_modelled(wave, "lanes that are not active");
}

/* ---- Meanings that every vendor has ---- */

void dt_wave_barrier(struct dt_wave *wave) {
    if (wave->active != wave->all_lanes)
        dt_wave_break_rule(wave, "divergent barrier", "only %d lanes of wave %u reach a barrier",
                           __builtin_popcountll(wave->active), wave->number);
    wave->is_at_barrier = true;
}

void dt_wave_do_nothing(struct dt_wave *wave) {
    if (wave->op->results.count > 0) dt_wave_not_modelled(wave, "a result");
}

/* Each lane gets `first`, plus its own number if the result `counts`. */
static void give(struct dt_wave *wave, int64_t first, bool counts) {
    wave->shares_results = !counts && dt_wave_may_share(wave);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_fill(out, lane,
                     dt_exact(first + (counts ? lane : 0), out->view.type->element.bits));
}

void dt_wave_give_variant(struct dt_wave *wave) {
    give(wave, wave->variant, false);
}

void dt_wave_give_id(struct dt_wave *wave) {
    const struct dt_gpu *gpu = wave->gpu;
    const int64_t lanes = wave->lane_count;
    const int64_t ids[] = {
        [DT_THREAD_ID] = wave->number * lanes,
        [DT_LANE_ID] = 0,
        [DT_WAVE_ID] = wave->number,
        [DT_LANE_COUNT] = lanes,
        [DT_THREAD_COUNT] = gpu->launch->waves * lanes,
        [DT_WORKGROUP_ID] = gpu->workgroup[0],
        gpu->workgroup[1],
        gpu->workgroup[2],
        [DT_GRID_EXTENT] = gpu->grid[0],
        gpu->grid[1],
        gpu->grid[2],
    };
    give(wave, ids[wave->variant], wave->variant <= DT_LANE_ID);
}

/* ---- Operations that lead to the next ---- */

static uint64_t first_only(uint64_t lanes) {
    return lanes & -lanes;
}

/* Whether the operands and the results are all scalars, or all vectors of one length. */
static bool is_elementwise(const struct dt_ir_op *op) {
    if (op->operands.count - 1 >= DT_MAX_SCALAR_OPERANDS ||
        op->results.count - 1 >= DT_MAX_SCALAR_RESULTS)
        return false;
    const struct dt_ir_type *first = op->results.at[0].type;
    for (size_t i = 0; i < op->operands.count + op->results.count; i++) {
        const struct dt_ir_type *type = i < op->operands.count
                                            ? op->operands.at[i]->type
                                            : op->results.at[i - op->operands.count].type;
        if (type->container > DT_IR_VECTOR || type->container != first->container ||
            (type->container == DT_IR_VECTOR && !dt_same_ints(&type->shape, &first->shape)))
            return false;
    }
    return true;
}

static void run_elementwise(struct dt_wave *wave, const struct dt_meaning *meaning) {
    const struct dt_ir_op *op = wave->op;
    const struct dt_plan *plan = dt_plan_of(op);
    const size_t count = op->operands.count, result_count = op->results.count;
    const struct dt_row *in[DT_MAX_SCALAR_OPERANDS];
    struct dt_row *out[DT_MAX_SCALAR_RESULTS];
    for (size_t i = 0; i < count; i++)
        in[i] = dt_wave_in(wave, i);
    wave->shares_results = dt_wave_may_share(wave);
    for (size_t i = 0; i < result_count; i++)
        out[i] = dt_wave_define(wave, &op->results.at[i]);
    struct dt_scalars scalars = {wave->thread,
                                 op,
                                 op->operands.at[0]->type->element,
                                 op->results.at[0].type->element,
                                 plan->flags,
                                 meaning->variant != 0 ? meaning->variant : plan->variant,
                                 count};
    const uint64_t lanes = wave->shares_results ? first_only(wave->active) : wave->active;
    const size_t length = dt_wave_in(wave, 0)->count;
    dt_spend(wave->thread, (int64_t)length * __builtin_popcountll(lanes));
    DT_EACH_LANE (lane, lanes)
        for (size_t place = 0; place < length; place++) {
            for (size_t i = 0; i < count; i++)
                scalars.in[i] = dt_at(in[i], lane)[place];
            dt_run_scalars(meaning, &scalars);
            for (size_t i = 0; i < result_count; i++)
                dt_at(out[i], lane)[place] = scalars.out[i];
        }
}

static void run_in_lane(struct dt_wave *wave, unsigned lane) {
    struct dt_thread *thread = dt_lane_thread(wave, lane);
    thread->frame->next = wave->op;
    dt_step(thread);
}

/* The first lane stands for all if they have the same operands, and it turns out to use no memory.
 */
void dt_wave_run_apart(struct dt_wave *wave) {
    const struct dt_gpu *gpu = wave->gpu;
    const uint64_t uses = gpu->access_count + gpu->world->buffers.count;
    const bool may_share = wave->shares_results =
        wave->op->results.count > 0 && dt_wave_may_share(wave);
    run_in_lane(wave, dt_lane_from(wave->active, 0));
    wave->shares_results = false;
    if (may_share && uses == gpu->access_count + gpu->world->buffers.count) return;
    DT_EACH_LANE (lane, wave->active & (wave->active - 1))
        run_in_lane(wave, lane);
}

static void run_wave_op(struct dt_wave *wave, const struct dt_wave_op *row) {
    if (row->run) {
        dt_spend(wave->thread, wave->lane_count);
        wave->variant = row->variant;
        row->run(wave);
        return;
    }
    const struct dt_meaning own = {row->name, NULL, row->scalar, .variant = row->variant};
    if (!is_elementwise(wave->op)) dt_wave_not_modelled(wave, "such types");
    run_elementwise(wave, row->same_as ? dt_meaning_named(row->same_as) : &own);
}

/* ---- Control ---- */

static bool may_lead_elsewhere(const struct dt_ir_op *op) {
    return !op->next || op->regions.count > 0 || dt_ir_attribute(op, "callee");
}

static const struct dt_ir_op *place_of(struct dt_wave *wave, unsigned lane) {
    const struct dt_frame *frame = wave->lanes[lane].thread.frame;
    if (frame && !frame->next) dt_wave_not_modelled(wave, "no terminator after it");
    return frame ? frame->next : NULL;
}

/* A wave has one row for each value, so a function cannot be running twice. */
static void refuse_recursion(struct dt_wave *wave) {
    const struct dt_frame *frame = wave->thread->frame;
    if (!frame || frame->owner != wave->op || wave->op->regions.count > 0) return;
    for (const struct dt_frame *outer = frame->outer; outer; outer = outer->outer)
        if (outer->function == frame->function) dt_not_modelled(wave->thread, "recursion");
}

/* Where lanes that part at the running operation meet again. `owner` ran the region that it is in.
 */
static const struct dt_ir_op *join_after(struct dt_wave *wave, const struct dt_ir_op *owner) {
    const struct dt_ir_op *op = wave->op;
    if (op->next) return op->next;
    const struct dt_ir_block *join = op->successors.count > 0 ? dt_join_of(wave, op->block) : NULL;
    return join ? join->first : owner ? owner->next : NULL;
}

static void run_control(struct dt_wave *wave) {
    const struct dt_ir_op *owner = wave->thread->frame->owner;
    DT_EACH_LANE (lane, wave->active)
        run_in_lane(wave, lane);
    refuse_recursion(wave);
    struct dt_path *path = &wave->paths[wave->path_count - 1];
    const struct dt_ir_op *join = NULL;
    for (uint64_t left = wave->active, together; left; left &= ~together) {
        const struct dt_ir_op *next = place_of(wave, dt_lane_from(left, 0));
        together = 0;
        DT_EACH_LANE (lane, left)
            together |= (uint64_t)(place_of(wave, lane) == next) << lane;
        if (together == wave->active) {
            path->next = next;
            return;
        }
        if (left == wave->active) {
            path->next = join = join_after(wave, owner);
            wave->path_count -= join == path->join;
        }
        if (next != join) wave->paths[wave->path_count++] = (struct dt_path){together, next, join};
    }
}

/* ---- The wave ---- */

static void make_active(struct dt_wave *wave, uint64_t lanes, const struct dt_ir_op *op) {
    wave->op = op;
    wave->active = lanes;
    wave->thread = dt_lane_thread(wave, dt_lane_from(lanes, 0));
    wave->shares_results = false;
}

void dt_wave_make(struct dt_wave *wave, struct dt_gpu *gpu, unsigned lanes,
                  struct dt_thread *host) {
    const size_t values = gpu->launch->kernel->module->value_count;
    wave->gpu = gpu;
    wave->lane_count = lanes;
    wave->all_lanes = UINT64_MAX >> (DT_MAX_LANES - lanes);
    wave->rows = dt_run_memory(host, (int64_t)(values * sizeof *wave->rows));
    wave->lanes = dt_run_memory(host, lanes * (int64_t)sizeof *wave->lanes);
    for (unsigned l = 0; l < lanes; l++)
        wave->lanes[l] = (struct dt_lane){
            {gpu->world, .lane = &wave->lanes[l], .lane_slot = dt_lane_slot}, wave, l};
}

void dt_wave_begin(struct dt_wave *wave) {
    const struct dt_gpu_launch *launch = wave->gpu->launch;
    make_active(wave, wave->all_lanes, launch->kernel);
    dt_spend(wave->thread, (int64_t)launch->kernel->module->value_count);
    for (size_t id = 0; id < launch->kernel->module->value_count; id++)
        wave->rows[id].defined = 0;
    DT_EACH_LANE (lane, wave->all_lanes)
        dt_begin(&wave->lanes[lane].thread, launch->kernel);
    wave->paths[0] = (struct dt_path){wave->all_lanes, place_of(wave, 0)};
    wave->path_count = 1;
    wave->saturates_floats = false;
}

void dt_wave_take_arguments(struct dt_wave *wave) {
    const struct dt_gpu_launch *launch = wave->gpu->launch;
    const struct dt_ir_block *entry = dt_ir_entry(launch->kernel, 0);
    if (entry->arguments.count < launch->argument_count)
        dt_stop(wave->thread, DT_END_UNSUPPORTED, "a kernel with fewer arguments than its source");
    wave->shares_results = true;
    for (size_t i = 0; i < entry->arguments.count; i++) {
        const struct dt_ir_type *type = entry->arguments.at[i].type;
        if (type->container != DT_IR_SCALAR)
            dt_stop(wave->thread, DT_END_UNSUPPORTED, "an argument of type %s", type->text);
        struct dt_element *argument = dt_wave_define(wave, &entry->arguments.at[i])->at;
        *argument = i < launch->argument_count ? launch->arguments[i] : (struct dt_element){0};
        argument->bits = dt_wrapped(argument->bits, type->element.bits);
    }
}

void dt_wave_run(struct dt_wave *wave) {
    for (wave->is_at_barrier = false; wave->path_count > 0 && !wave->is_at_barrier;) {
        struct dt_path *path = &wave->paths[wave->path_count - 1];
        const struct dt_ir_op *op = path->next;
        if (!op || op == path->join) {
            wave->path_count--;
            continue;
        }
        make_active(wave, path->lanes, op);
        if (!wave->thread->frame) dt_wave_not_modelled(wave, "lanes that have ended");
        const struct dt_meaning *meaning = dt_plan_of(op)->meaning;
        const struct dt_wave_op *row = NULL;
        if (op->next) row = wave->gpu->row_of ? wave->gpu->row_of(wave) : dt_wave_op_of(op);
        path->next = op->next;
        if (row)
            run_wave_op(wave, row);
        else if (may_lead_elsewhere(op))
            run_control(wave);
        else if (meaning && meaning->scalar && is_elementwise(op))
            run_elementwise(wave, meaning);
        else
            dt_wave_run_apart(wave);
    }
}
