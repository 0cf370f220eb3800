/* Runs a function for the lanes of one wave, in step, and hands each load to a reader. */
#ifndef DT_LOWERING_MLIR_KERNEL_WAVE_H
#define DT_LOWERING_MLIR_KERNEL_WAVE_H

#include "lowering/mlir/kernel/value.h"

/* For one case: an operation costs a step for each lane, and one more for each word it builds. */
enum { DT_KERNEL_MAX_STEPS = 1 << 24, DT_KERNEL_MAX_VECTOR = 1024, DT_KERNEL_MAX_LANES = 128 };

typedef dt_uwide dt_lane_set;

struct dt_wave;

/* What to do at a load. `read` may call dt_wave_give_up. */
struct dt_load_reader {
    const char *name; /* NULL ends a table */
    void (*read)(struct dt_wave *wave, const struct dt_ir_op *op);
};

const struct dt_load_reader *dt_load_reader_named(const struct dt_load_reader *readers,
                                                  const char *name);

struct dt_wave {
    /* Set by the caller. */
    const struct dt_ir_op *function; /* it has one block */
    const struct dt_load_reader *readers;
    struct dt_launch *launch; /* for the readers */
    size_t lanes;
    int64_t number; /* of this wave in its workgroup */
    int64_t block_size[3], block_id[3];
    int64_t lds_address; /* of any allocation that the function makes */

    const char *unsupported; /* why evaluation stopped, or NULL */
    dt_lane_set active;
    int64_t steps;
    struct dt_arena scratch;
    struct dt_slot *slots; /* by value id */
};

void dt_wave_open(struct dt_wave *wave);
void dt_wave_close(struct dt_wave *wave);

/* A value in each lane. The caller fills in the function's arguments through this. */
struct dt_value *dt_wave_lanes(struct dt_wave *wave, const struct dt_ir_value *value);

/* May be called again, with other arguments or as another wave. False once it has given up. */
bool dt_wave_go_on(struct dt_wave *wave);

/* Keeps the first cause. Returns false. */
bool dt_wave_give_up(struct dt_wave *wave, const char *cause);

/* Gives up unless `value` is of that kind. */
bool dt_wave_need(struct dt_wave *wave, const struct dt_value *value, enum dt_value_kind kind);

/* Counts steps; false, having given up, past DT_KERNEL_MAX_STEPS. */
bool dt_wave_spend(struct dt_wave *wave, size_t steps);

/* One lane's operands, in `operands`, which has room for DT_KERNEL_MAX_OPERANDS. */
enum { DT_KERNEL_MAX_OPERANDS = 64 };
void dt_wave_operands(struct dt_wave *wave, const struct dt_ir_op *op, size_t lane,
                      struct dt_value *operands);

static inline bool dt_wave_is_active(const struct dt_wave *wave, size_t lane) {
    return wave->active >> lane & 1;
}

static inline dt_lane_set dt_wave_all_lanes(const struct dt_wave *wave) {
    return wave->lanes < DT_KERNEL_MAX_LANES ? ((dt_lane_set)1 << wave->lanes) - 1
                                             : ~(dt_lane_set)0;
}

size_t dt_wave_first_active(const struct dt_wave *wave);

/* For control.c: runs a block's operations for the active lanes, and returns its terminator. */
const struct dt_ir_op *dt_wave_run_block(struct dt_wave *wave, const struct dt_ir_block *block);

#endif
