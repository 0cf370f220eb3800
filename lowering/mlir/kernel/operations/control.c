/* Loops and branches. Lanes that go different ways run one set after the other, as on a GPU. */
#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

/* Sets `to` from the operands of `op` that start at `first`, in the active lanes. */
static void hand_over(struct dt_wave *wave, const struct dt_ir_op *op, size_t first,
                      const struct dt_ir_value *to, size_t count) {
    if (op == NULL || op->operands.count != first + count) return;
    dt_wave_spend(wave, count * wave->lanes);
    for (size_t i = 0; i < count; i++) {
        const struct dt_value *from = dt_wave_lanes(wave, op->operands.at[first + i]);
        struct dt_value *lanes = dt_wave_lanes(wave, &to[i]);
        for (size_t lane = 0; lane < wave->lanes; lane++)
            if (dt_wave_is_active(wave, lane)) lanes[lane] = from[lane];
    }
}

static bool is_known_in_all(struct dt_wave *wave, const struct dt_ir_op *op, size_t operand_count) {
    if (op->operands.count < operand_count) return false;
    for (size_t i = 0; i < operand_count; i++)
        for (size_t lane = 0; lane < wave->lanes; lane++)
            if (dt_wave_is_active(wave, lane) &&
                !dt_are_numbers(&dt_wave_lanes(wave, op->operands.at[i])[lane], 1))
                return false;
    return true;
}

static bool run_if(struct dt_wave *wave, const struct dt_ir_op *op) {
    if (op->regions.count != 2 || !is_known_in_all(wave, op, 1)) return false;
    const dt_lane_set entering = wave->active;
    const struct dt_value *condition = dt_wave_lanes(wave, op->operands.at[0]);
    dt_lane_set taken = 0;
    for (size_t lane = 0; lane < wave->lanes; lane++)
        taken |= (dt_lane_set)(condition[lane].number != 0) << lane;
    for (size_t side = 0; side < 2; side++) {
        wave->active = entering & (side == 0 ? taken : ~taken);
        if (wave->active == 0 || op->regions.at[side].blocks.count != 1) continue;
        const struct dt_ir_op *yield = dt_wave_run_block(wave, op->regions.at[side].blocks.at);
        hand_over(wave, yield, 0, op->results.at, op->results.count);
    }
    wave->active = entering;
    return true;
}

struct range {
    dt_wide next, end, step;
};

/* The loop's results carry its values from one round to the next. */
static void run_loop(struct dt_wave *wave, const struct dt_ir_op *op, struct range *ranges) {
    const struct dt_ir_block *body = dt_ir_body(op);
    const size_t carried = op->results.count;
    const dt_lane_set entering = wave->active;
    hand_over(wave, op, op->operands.count - carried, op->results.at, carried);
    while (dt_wave_spend(wave, wave->lanes)) {
        for (size_t lane = 0; lane < wave->lanes; lane++) {
            if (ranges[lane].next >= ranges[lane].end) wave->active &= ~((dt_lane_set)1 << lane);
            dt_wave_lanes(wave, body->arguments.at)[lane] =
                dt_number_value((int64_t)ranges[lane].next);
            ranges[lane].next += ranges[lane].step;
        }
        if (wave->active == 0) break;
        for (size_t i = 0; i < carried; i++)
            memcpy(dt_wave_lanes(wave, &body->arguments.at[1 + i]),
                   dt_wave_lanes(wave, &op->results.at[i]), wave->lanes * sizeof(struct dt_value));
        hand_over(wave, dt_wave_run_block(wave, body), 0, op->results.at, carried);
    }
    wave->active = entering;
}

static bool scf_range(const struct dt_value *operands, size_t count, struct range *range) {
    if (count != 3) return false;
    *range = (struct range){operands[0].number, operands[1].number, operands[2].number};
    return true;
}

static bool read_bound(struct dt_wave *wave, const char *text, struct dt_ir_affine_map *map) {
    return text != NULL && dt_wave_spend(wave, 4 * strlen(text)) &&
           dt_ir_affine_map(text, map, &wave->scratch);
}

static bool affine_range(struct dt_wave *wave, const struct dt_ir_op *op,
                         const struct dt_value *operands, size_t count, struct range *range) {
    struct dt_ir_affine_map lower, upper;
    struct dt_ints starts, ends;
    int64_t step = 0;
    if (!read_bound(wave, dt_ir_attribute(op, "lowerBoundMap"), &lower) ||
        !read_bound(wave, dt_ir_attribute(op, "upperBoundMap"), &upper) ||
        !dt_ir_int(dt_ir_attribute(op, "step"), &step))
        return false;
    const size_t split = DT_MIN(lower.dimension_count + lower.symbol_count, count);
    if (!dt_apply_map(&lower, operands, split, &starts) ||
        !dt_apply_map(&upper, operands + split, count - split, &ends))
        return false;
    *range = (struct range){starts.at[0], ends.at[0], step};
    for (size_t i = 1; i < starts.count; i++)
        range->next = DT_MAX(range->next, starts.at[i]);
    for (size_t i = 1; i < ends.count; i++)
        range->end = DT_MIN(range->end, ends.at[i]);
    return true;
}

static bool run_for(struct dt_wave *wave, const struct dt_ir_op *op, bool is_affine) {
    const struct dt_ir_block *body = dt_ir_body(op);
    const size_t bound_count = op->operands.count - op->results.count;
    if (body == NULL || body->arguments.count != 1 + op->results.count ||
        bound_count > DT_KERNEL_MAX_OPERANDS || !is_known_in_all(wave, op, bound_count) ||
        dt_ir_attribute(op, "unsignedCmp"))
        return false;
    struct range ranges[DT_KERNEL_MAX_LANES] = {0};
    for (size_t lane = 0; lane < wave->lanes; lane++) {
        if (!dt_wave_is_active(wave, lane)) continue;
        struct dt_value bounds[DT_KERNEL_MAX_OPERANDS];
        for (size_t i = 0; i < bound_count; i++)
            bounds[i] = dt_wave_lanes(wave, op->operands.at[i])[lane];
        if (!(is_affine ? affine_range(wave, op, bounds, bound_count, &ranges[lane])
                        : scf_range(bounds, bound_count, &ranges[lane])) ||
            ranges[lane].step <= 0)
            return false;
    }
    run_loop(wave, op, ranges);
    return true;
}

bool dt_run_control(struct dt_wave *wave, const struct dt_ir_op *op) {
    if (op->regions.count == 0) return false;
    for (size_t i = 0; i < op->results.count; i++)
        for (size_t lane = 0; lane < wave->lanes; lane++)
            dt_wave_lanes(wave, &op->results.at[i])[lane] = dt_unknown_value(op->name);
    if (strcmp(op->name, "scf.if") == 0) return run_if(wave, op);
    if (strcmp(op->name, "scf.for") == 0) return run_for(wave, op, false);
    return strcmp(op->name, "affine.for") == 0 && run_for(wave, op, true);
}
