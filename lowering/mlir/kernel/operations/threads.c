/* Where a thread is in its wave, its workgroup and the grid; and values passed between lanes. */
#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

enum place { THREAD_ID, BLOCK_ID, BLOCK_SIZE, LANE_ID, WAVE_ID, WAVE_SIZE, WAVE_COUNT };

/* The gpu dialect has the axis in an attribute; rocdl and xevm end the name with it. */
static size_t axis_of(const struct dt_ir_op *op) {
    const char *dimension = dt_ir_attribute(op, "dimension");
    const char *end = dimension ? strchr(dimension, '>') : strchr(op->name, '\0');
    if (end == NULL || end == dimension) return 0;
    return end[-1] == 'z' ? 2 : end[-1] == 'y';
}

static int64_t place_of(const struct dt_step *step) {
    const struct dt_wave *wave = step->wave;
    const int64_t *size = wave->block_size;
    const int64_t lanes = (int64_t)wave->lanes;
    const int64_t thread = wave->number * lanes + (int64_t)step->lane;
    const int64_t thread_id[] = {thread % size[0], thread / size[0] % size[1],
                                 thread / size[0] / size[1]};
    switch ((enum place)step->row->variant) {
    case THREAD_ID: return thread_id[axis_of(step->op)];
    case BLOCK_ID: return wave->block_id[axis_of(step->op)];
    case BLOCK_SIZE: return size[axis_of(step->op)];
    case LANE_ID: return (int64_t)step->lane;
    case WAVE_ID: return wave->number;
    case WAVE_SIZE: return lanes;
    default: return size[0] * size[1] * size[2] / lanes;
    }
}

static bool place(struct dt_step *step) {
    step->out[0] = dt_number_value(place_of(step));
    return true;
}

/* From the lane that a second operand names, or else from the first active one. */
static bool read_lane(struct dt_step *step) {
    struct dt_wave *wave = step->wave;
    size_t lane = dt_wave_first_active(wave);
    if (step->op->operands.count > 1) {
        if (!dt_are_numbers(&step->in[1], 1)) return false;
        lane = (size_t)step->in[1].number;
    }
    if (lane >= wave->lanes || !dt_wave_is_active(wave, lane)) return false;
    step->out[0] = dt_wave_lanes(wave, step->op->operands.at[0])[lane];
    return true;
}

#define XYZ(prefix) " " prefix ".x " prefix ".y " prefix ".z "

const struct dt_operation dt_thread_operations[] = {
    {" gpu.thread_id" XYZ("rocdl.workitem.id") XYZ("xevm.local_id"), place, .variant = THREAD_ID},
    {" gpu.block_id" XYZ("rocdl.workgroup.id") XYZ("xevm.group_id"), place, .variant = BLOCK_ID},
    {" gpu.block_dim" XYZ("xevm.local_size"), place, .variant = BLOCK_SIZE},
    {" gpu.lane_id xevm.lane_id ", place, .variant = LANE_ID},
    {" gpu.subgroup_id xevm.subgroup_id ", place, .variant = WAVE_ID},
    {" gpu.subgroup_size xevm.subgroup_size ", place, .variant = WAVE_SIZE},
    {" gpu.num_subgroups ", place, .variant = WAVE_COUNT},
    {" gpu.subgroup_broadcast rocdl.readfirstlane rocdl.readlane ", read_lane, 1,
     DT_TAKES_UNKNOWNS},
    {NULL},
};
