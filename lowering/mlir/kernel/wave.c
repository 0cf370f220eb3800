#include "lowering/mlir/kernel/wave.h"

#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

struct dt_slot {
    struct dt_value *lanes;
    bool is_prepared;
    struct dt_step *step; /* of the operation whose first result this is */
};

void dt_wave_open(struct dt_wave *wave) {
    wave->slots = DT_NEW(&wave->scratch, struct dt_slot, wave->function->id_count + 1);
}

void dt_wave_close(struct dt_wave *wave) {
    dt_arena_free(&wave->scratch);
}

bool dt_wave_give_up(struct dt_wave *wave, const char *cause) {
    if (wave->unsupported == NULL) wave->unsupported = cause;
    return false;
}

bool dt_wave_need(struct dt_wave *wave, const struct dt_value *value, enum dt_value_kind kind) {
    if (value->kind == kind) return true;
    return dt_wave_give_up(wave, dt_value_is_known(value) ? "an operand of an unexpected type"
                                                          : value->cause);
}

bool dt_wave_spend(struct dt_wave *wave, size_t steps) {
    wave->steps += (int64_t)steps;
    if (wave->steps > DT_KERNEL_MAX_STEPS) dt_wave_give_up(wave, "a kernel that runs too long");
    return wave->unsupported == NULL;
}

/* Values from outside the function share the last slot, which stays unknown. */
static struct dt_slot *slot_of(const struct dt_wave *wave, const struct dt_ir_value *value) {
    const size_t place = value->id - wave->function->first_id;
    return &wave->slots[DT_MIN(place, wave->function->id_count)];
}

struct dt_value *dt_wave_lanes(struct dt_wave *wave, const struct dt_ir_value *value) {
    struct dt_slot *slot = slot_of(wave, value);
    if (slot->lanes != NULL) return slot->lanes;
    dt_wave_spend(wave, wave->lanes * sizeof *slot->lanes / sizeof(int64_t));
    slot->lanes = dt_arena_take(&wave->scratch, wave->lanes * sizeof *slot->lanes);
    for (size_t lane = 0; lane < wave->lanes; lane++)
        slot->lanes[lane] = dt_unknown_value(value->op ? value->op->name : "an unbound argument");
    return slot->lanes;
}

void dt_wave_operands(struct dt_wave *wave, const struct dt_ir_op *op, size_t lane,
                      struct dt_value *operands) {
    for (size_t i = 0; i < op->operands.count; i++)
        operands[i] = dt_wave_lanes(wave, op->operands.at[i])[lane];
}

size_t dt_wave_first_active(const struct dt_wave *wave) {
    size_t lane = 0;
    while (lane + 1 < wave->lanes && !dt_wave_is_active(wave, lane))
        lane++;
    return lane;
}

const struct dt_load_reader *dt_load_reader_named(const struct dt_load_reader *readers,
                                                  const char *name) {
    for (const struct dt_load_reader *reader = readers; reader->name; reader++)
        if (strcmp(reader->name, name) == 0) return reader;
    return NULL;
}

static bool holds_load(struct dt_wave *wave, const struct dt_ir_op *op) {
    dt_wave_spend(wave, 1);
    for (size_t r = 0; r < op->regions.count; r++)
        for (size_t b = 0; b < op->regions.at[r].blocks.count; b++)
            for (const struct dt_ir_op *inner = op->regions.at[r].blocks.at[b].first; inner;
                 inner = inner->next)
                if (dt_load_reader_named(wave->readers, inner->name) || holds_load(wave, inner))
                    return true;
    return false;
}

static bool may_write_lds(struct dt_wave *wave, const struct dt_ir_op *op) {
    if (op->results.count > 0 || strcmp(op->name, "memref.dealloc") == 0) return false;
    for (size_t i = 0; i < op->operands.count; i++) {
        const struct dt_value *value =
            &dt_wave_lanes(wave, op->operands.at[i])[dt_wave_first_active(wave)];
        if (value->kind == DT_VALUE_VIEW && value->view->memory && value->view->memory->is_lds)
            return true;
    }
    return false;
}

/* Passing over an operation is sound only if it cannot be part of the copy. */
static void pass_over(struct dt_wave *wave, const struct dt_ir_op *op) {
    if (holds_load(wave, op) || may_write_lds(wave, op) || dt_ir_attribute(op, "callee"))
        dt_wave_give_up(wave, op->name);
}

static struct dt_step *step_of(struct dt_wave *wave, const struct dt_ir_op *op) {
    if (op->results.count == 0) return NULL;
    struct dt_slot *slot = slot_of(wave, &op->results.at[0]);
    if (!slot->is_prepared) slot->step = dt_step_prepare(wave, op);
    slot->is_prepared = true;
    return slot->step;
}

static void run_operation(struct dt_wave *wave, const struct dt_ir_op *op) {
    if (op->operands.count > DT_KERNEL_MAX_OPERANDS && op->regions.count == 0) {
        pass_over(wave, op);
        return;
    }
    struct dt_step *step = step_of(wave, op);
    const struct dt_load_reader *reader =
        step ? NULL : dt_load_reader_named(wave->readers, op->name);
    if (step != NULL)
        dt_step_run(step);
    else if (reader != NULL && op->regions.count == 0)
        reader->read(wave, op);
    else if (!dt_run_control(wave, op))
        pass_over(wave, op);
}

const struct dt_ir_op *dt_wave_run_block(struct dt_wave *wave, const struct dt_ir_block *block) {
    const struct dt_ir_op *op = block->first;
    for (; op != NULL && op->next != NULL; op = op->next) {
        if (!dt_wave_spend(wave, wave->lanes * (1 + (op->operands.count + op->results.count) / 4)))
            return NULL;
        run_operation(wave, op);
    }
    return wave->unsupported ? NULL : op;
}

bool dt_wave_go_on(struct dt_wave *wave) {
    wave->active = dt_wave_all_lanes(wave);
    dt_wave_run_block(wave, dt_ir_body(wave->function));
    return wave->unsupported == NULL;
}
