/* A wave: lanes that run each operation together. Nothing here is particular to LLVM or a vendor.
 */
#ifndef DT_ORACLE_GPU_WAVE_H
#define DT_ORACLE_GPU_WAVE_H

#include "oracle/gpu/gpu.h"

enum { DT_MAX_LANES = 64, DT_MAX_WAVES = 32 };

/* One value in all the lanes of a wave. If they all hold the same, it is kept and computed once. */
struct dt_row {
    struct dt_element *at;
    uint32_t count;         /* of each lane's elements */
    uint32_t stride;        /* from one lane's to the next: `count`, or 0 if they share them */
    uint64_t defined;       /* a bit a lane */
    bool has_room;          /* for every lane's own */
    struct dt_value view;   /* of one lane's, for the interpreter */
    struct dt_value *apart; /* in place of all that, if the type does not fix `count` */
};

struct dt_lane {
    struct dt_thread thread; /* its values lie in the wave's rows */
    struct dt_wave *wave;
    unsigned number;
};

/* Lanes that are at one operation, and run until they come to `join`. NULL is the kernel's end. */
struct dt_path {
    uint64_t lanes;
    const struct dt_ir_op *next, *join;
};

/* What a wait counts. */
enum dt_counter { DT_COUNTS_LOADS, DT_COUNTS_ASYNC, DT_COUNTS_TENSORS, DT_COUNTER_COUNT };

struct dt_wave {
    struct dt_gpu *gpu;
    unsigned number, lane_count;
    uint64_t all_lanes;
    struct dt_lane *lanes;
    struct dt_row *rows; /* by the value's id */

    /* The operation that is running. */
    const struct dt_ir_op *op;
    int32_t variant; /* of its row in a table of struct dt_wave_op */
    uint64_t active;
    struct dt_thread *thread; /* of the first active lane */
    bool shares_results;

    struct dt_path paths[2 * DT_MAX_LANES]; /* a stack; the wave has ended when it is empty */
    size_t path_count;
    bool is_at_barrier;
    bool saturates_floats; /* a mode of AMD's, for conversions to 8 bits */

    struct dt_flight *flights; /* its unfinished copies */
    uint32_t issued[DT_COUNTER_COUNT], groups_closed;
};

enum dt_access { DT_READS, DT_WRITES, DT_UPDATES /* atomically */, DT_ACCESS_COUNT };

/* The machine, with the one workgroup that it is running. */
struct dt_gpu {
    const struct dt_gpu_launch *launch;
    struct dt_gpu_notes *notes;
    struct dt_world *world;
    int64_t grid[3], workgroup[3];
    struct dt_wave *waves;
    uint32_t epoch; /* rises at each barrier */

    struct dt_buffer *lds;
    struct dt_lds_byte *lds_bytes;
    struct dt_flight *spare_flights;
    DT_LIST(struct dt_global_page **) global_pages; /* for each of the caller's buffers */
    bool is_atomic, writes_no_one_value;            /* of the access that is being made */
    uint64_t access_count;

    /* If not NULL, it finds the running operation's row in place of dt_wave_op_of. */
    const struct dt_wave_op *(*row_of)(struct dt_wave *wave);

    struct dt_joins *joins;
    struct dt_buffer *launch_table; /* what a vendor tells a kernel of its launch */
    struct dt_element *registers;   /* for inline assembly */
};

/* A meaning that takes a whole wave, for an operation or for the function that it calls. */
struct dt_wave_op {
    /* Without the suffixes that name types. One that ends in `*` serves all that start so. */
    const char *name;
    /* One of these three. */
    void (*run)(struct dt_wave *wave);
    int32_t variant;
    const char *same_as; /* the name of a `scalar` row of the interpreter */
    void (*scalar)(struct dt_scalars *scalars);
};

/* NULL if the interpreter's own meaning serves (operations.c). */
const struct dt_wave_op *dt_wave_op_of(const struct dt_ir_op *op);

static inline unsigned dt_lane_from(uint64_t lanes, unsigned first) {
    return first < DT_MAX_LANES && lanes >> first
               ? first + (unsigned)__builtin_ctzll(lanes >> first)
               : DT_MAX_LANES;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DT_EACH_LANE(lane, lanes)                                     \
    for (unsigned lane = dt_lane_from(lanes, 0); lane < DT_MAX_LANES; \
         lane = dt_lane_from(lanes, lane + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline bool dt_is_active(const struct dt_wave *wave, unsigned lane) {
    return lane < DT_MAX_LANES && wave->active >> lane & 1;
}

static inline struct dt_thread *dt_lane_thread(struct dt_wave *wave, unsigned lane) {
    wave->lanes[lane].thread.op = wave->op;
    return &wave->lanes[lane].thread;
}

/* ---- Running (wave.c) ---- */

/* The wave starts as {0}. */
void dt_wave_make(struct dt_wave *wave, struct dt_gpu *gpu, unsigned lanes, struct dt_thread *host);

/* Puts every lane at the start of the kernel; and then gives them the launch's arguments. */
void dt_wave_begin(struct dt_wave *wave);
void dt_wave_take_arguments(struct dt_wave *wave);

/* Up to its next barrier, or its end. */
void dt_wave_run(struct dt_wave *wave);

/* Runs the operation as the interpreter would, in each active lane. */
void dt_wave_run_apart(struct dt_wave *wave);

/* Rows for the tables. */
void dt_wave_barrier(struct dt_wave *wave);
void dt_wave_do_nothing(struct dt_wave *wave);
void dt_wave_give_variant(struct dt_wave *wave);
enum dt_wave_id {
    DT_THREAD_ID,
    DT_LANE_ID,
    DT_WAVE_ID,
    DT_LANE_COUNT,
    DT_THREAD_COUNT,
    DT_WORKGROUP_ID,                     /* plus the axis */
    DT_GRID_EXTENT = DT_WORKGROUP_ID + 3 /* likewise */
};
void dt_wave_give_id(struct dt_wave *wave);

/* Ends the run as undefined, under one of the rules of struct dt_gpu_notes. */
_Noreturn DT_PRINTF(3) void dt_wave_break_rule(struct dt_wave *wave, const char *rule,
                                               const char *format, ...);

/* For a call, its callee without the `@`. */
const char *dt_wave_op_name(const struct dt_ir_op *op);
_Noreturn void dt_wave_not_modelled(struct dt_wave *wave, const char *form);
void dt_wave_needs_all_lanes(struct dt_wave *wave);

/* ---- Where lanes meet again (joins.c) ---- */

/* The nearest block that every way out of the region passes after `block`, or NULL. */
const struct dt_ir_block *dt_join_of(struct dt_wave *wave, const struct dt_ir_block *block);

/* ---- Values (rows.c) ---- */

static inline struct dt_element *dt_at(const struct dt_row *row, unsigned lane) {
    return row->at + (size_t)lane * row->stride;
}

/* An operand of the running operation, which has at least one element. */
const struct dt_row *dt_wave_in(struct dt_wave *wave, size_t place);

/* Readies a value for the active lanes to fill in. The others keep what they have. */
struct dt_row *dt_wave_define(struct dt_wave *wave, const struct dt_ir_value *value);
struct dt_row *dt_wave_out(struct dt_wave *wave);

/* Whether the active lanes have the same operands, and no other lane still needs its results. The
 * caller may then set `shares_results`, and fill in one lane for all. */
bool dt_wave_may_share(struct dt_wave *wave);

/* The `lane_slot` of a lane's thread. */
struct dt_value *dt_lane_slot(struct dt_thread *thread, const struct dt_ir_value *value,
                              bool is_written);

/* An operand that steers the run, zero-extended: a lane's, and the first active lane's. */
uint64_t dt_lane_number(struct dt_wave *wave, size_t place, unsigned lane);
uint64_t dt_wave_number(struct dt_wave *wave, size_t place);

/* Gives a lane of `to` what another, active or not, has in `from`. */
void dt_lane_copy(struct dt_wave *wave, struct dt_row *to, unsigned lane, const struct dt_row *from,
                  unsigned from_lane);
void dt_lane_fill(struct dt_row *to, unsigned lane, struct dt_element element);

/* A bit for each active lane whose operand is true. */
void dt_wave_ballot(struct dt_wave *wave, size_t place);

#endif
