/* The operations of `gpu`, `rocdl`, `xevm`, `amdgpu` and `stream` that every family's kernels use.
 */
#include "oracle/loads/reading.h"

#include <string.h>

const struct dt_wave_op *dt_row_named(const struct dt_wave_op *rows, const char *name) {
    for (; rows->name; rows++)
        if (rows->name[0] == name[0] && strcmp(rows->name, name) == 0) return rows;
    return NULL;
}

/* ---- Values ---- */

void dt_in_lanes(struct dt_wave *wave, void (*run)(struct dt_thread *, const struct dt_ir_op *)) {
    wave->shares_results = dt_wave_may_share(wave);
    DT_EACH_LANE (lane, wave->shares_results ? wave->active & -wave->active : wave->active)
        run(dt_lane_thread(wave, lane), wave->op);
}

void dt_give_poison(struct dt_wave *wave, const struct dt_ir_value *to, dt_uwide bits) {
    DT_EACH_LANE (lane, wave->active)
        dt_set_element(dt_lane_thread(wave, lane), to,
                       (struct dt_element){bits, .mark = DT_POISON});
}

int64_t dt_known(struct dt_thread *thread, const struct dt_value *value, size_t element) {
    if (element >= value->count || value->at[element].mark != DT_EXACT)
        dt_not_modelled(thread, "an operand that has no value");
    const bool is_number =
        value->type->container <= DT_IR_VECTOR && value->type->scalar == DT_IR_NUMBER;
    return dt_steer(thread, value->at[element], is_number ? value->type->element.bits : 64);
}

int64_t dt_known_operand(struct dt_thread *thread, const struct dt_ir_op *op, size_t place) {
    return dt_known(thread, dt_operand(thread, op, place), 0);
}

void dt_give_numbers(struct dt_thread *thread, const int64_t *numbers, size_t count) {
    const struct dt_ir_op *op = thread->op;
    if (op->results.count != 1 || op->results.at[0].type->container != DT_IR_OPAQUE)
        dt_not_modelled(thread, "such a result");
    struct dt_value *row = dt_slot(thread, op->results.at);
    dt_define_row(thread, row, op->results.at[0].type, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        row->at[i] = dt_exact(numbers[i], 64);
}

void dt_take_numbers(struct dt_thread *thread, size_t operand, int64_t *numbers, size_t count) {
    const struct dt_value *row = dt_operand(thread, thread->op, operand);
    if (row->count != count) dt_not_modelled(thread, "such a descriptor");
    for (size_t i = 0; i < count; i++)
        numbers[i] = dt_known(thread, row, i);
}

static void pass_over(struct dt_wave *wave) {
    for (size_t i = 0; i < wave->op->results.count; i++)
        if (dt_reading_of(wave->thread)->facts[wave->op->results.at[i].id].is_carried)
            dt_give_poison(wave, &wave->op->results.at[i], 0);
}

/* ---- Threads ---- */

enum place { THREAD_ID, BLOCK_ID, BLOCK_SIZE, LANE_ID, WAVE_ID, WAVE_SIZE, WAVE_COUNT };

/* The gpu dialect has the axis in an attribute; rocdl and xevm end the name with it. */
static size_t axis_of(const struct dt_ir_op *op) {
    const char *dimension = dt_ir_attribute(op, "dimension");
    const char *end = dimension ? strchr(dimension, '>') : strchr(op->name, '\0');
    if (!end || end == dimension) return 0;
    return end[-1] == 'z' ? 2 : end[-1] == 'y';
}

static void give_place(struct dt_wave *wave) {
    const struct dt_reading *reading = dt_reading_of(wave->thread);
    const int64_t *size = reading->block_size, lanes = wave->lane_count;
    const size_t axis = axis_of(wave->op);
    const int64_t strides[] = {1, size[0], size[0] * size[1]};
    wave->shares_results =
        wave->variant != THREAD_ID && wave->variant != LANE_ID && dt_wave_may_share(wave);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const int64_t places[] = {
            [THREAD_ID] = (wave->number * lanes + lane) / strides[axis] % size[axis],
            [BLOCK_ID] = reading->block_id[axis],
            [BLOCK_SIZE] = size[axis],
            [LANE_ID] = lane,
            [WAVE_ID] = wave->number,
            [WAVE_SIZE] = lanes,
            [WAVE_COUNT] = strides[2] * size[2] / lanes,
        };
        dt_lane_fill(out, lane, dt_exact(places[wave->variant], out->view.type->element.bits));
    }
}

/* From the lane that a second operand names, or else from the first active one. */
static void read_lane(struct dt_wave *wave) {
    const int64_t source = wave->op->operands.count > 1
                               ? dt_known_operand(wave->thread, wave->op, 1)
                               : dt_lane_from(wave->active, 0);
    if (source < 0 || source >= DT_MAX_LANES || !dt_is_active(wave, (unsigned)source))
        dt_wave_not_modelled(wave, "a lane that is not active");
    const struct dt_row *in = dt_wave_in(wave, 0);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_copy(wave, out, lane, in, (unsigned)source);
}

/* ---- Memory ---- */

static void allocate_in_lane(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (op->results.count != 1 || !dt_is_in_lds(op->results.at[0].type))
        dt_give_up(dt_reading_of(thread), op->name);
    dt_define_lds(thread, op->results.at);
}

static void allocate(struct dt_wave *wave) {
    dt_in_lanes(wave, allocate_in_lane);
}

static void view_binding(struct dt_wave *wave) {
    dt_in_lanes(wave, dt_view_binding);
}

static void cast_to_buffer(struct dt_wave *wave) {
    dt_in_lanes(wave, dt_cast_to_buffer);
}

// clang-format off
#define AXES(name, place) \
    {name ".x", give_place, place}, {name ".y", give_place, place}, {name ".z", give_place, place}
// clang-format on

const struct dt_wave_op dt_kernel_wave_ops[] = {
    {DT_PASSED_OVER, pass_over},
    {"gpu.thread_id", give_place, THREAD_ID},
    {"gpu.block_id", give_place, BLOCK_ID},
    {"gpu.block_dim", give_place, BLOCK_SIZE},
    {"gpu.lane_id", give_place, LANE_ID},
    {"gpu.subgroup_id", give_place, WAVE_ID},
    {"gpu.subgroup_size", give_place, WAVE_SIZE},
    {"gpu.num_subgroups", give_place, WAVE_COUNT},
    {"gpu.subgroup_broadcast", read_lane},
    AXES("rocdl.workitem.id", THREAD_ID),
    AXES("rocdl.workgroup.id", BLOCK_ID),
    {"rocdl.wave.id", give_place, WAVE_ID},
    {"rocdl.readfirstlane", read_lane},
    {"rocdl.readlane", read_lane},
    AXES("xevm.local_id", THREAD_ID),
    AXES("xevm.group_id", BLOCK_ID),
    AXES("xevm.local_size", BLOCK_SIZE),
    {"xevm.lane_id", give_place, LANE_ID},
    {"xevm.subgroup_id", give_place, WAVE_ID},
    {"xevm.subgroup_size", give_place, WAVE_SIZE},
    {"memref.alloc", allocate},
    {"memref.alloca", allocate},
    {"memref.get_global", allocate},
    {"amdgpu.fat_raw_buffer_cast", cast_to_buffer},
    {"stream.binding.subspan", view_binding},
    {NULL},
};
