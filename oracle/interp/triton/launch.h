/* A Triton kernel run over its grid, one program after another, on whole tensors. This folder holds
 * what the dialects tt, ttg and amdg share. */
#ifndef DT_ORACLE_INTERP_TRITON_LAUNCH_H
#define DT_ORACLE_INTERP_TRITON_LAUNCH_H

#include "oracle/interp/memory.h"

enum dt_use {
    DT_USE_READ = 1 << 0,
    DT_USE_WRITE = 1 << 1,
    DT_USE_ATOMIC = 1 << 2,
    DT_USE_SHARED = 1 << 3, /* by several programs */
    /* By two operations of one program with no barrier between, one of them to write. They are in
     * order only if one thread does both, which is the compiler's choice. */
    DT_USE_TWICE = 1 << 4,
    DT_USE_CONTENDED = 1 << 5, /* by atomics that come in no one order */
    DT_USE_CLASHED = 1 << 6,   /* what it ends as depends on that order, or on the programs' */
};

/* What a source has done to one global byte. */
struct dt_byte_use {
    uint32_t access; /* the latest, by its number in the launch */
    uint32_t place;  /* in the tensor of the latest atomic */
    uint8_t uses;    /* of enum dt_use */
    uint8_t recent;  /* the same, since the program's last barrier */
    uint8_t update;  /* the latest atomic's enum dt_update */
};

/* What a source has done to one buffer. */
struct dt_traffic {
    struct dt_byte_use *at;
    int64_t capacity_bytes, reach_bytes; /* of `at`; up to the last byte that was touched */
    uint8_t uses;
};

/* Copies to or from LDS, which finish in the order of their numbers, from 1. */
struct dt_copy_queue {
    uint32_t started, finished;
    DT_LIST(uint32_t) groups; /* the last copy of each */
};

struct dt_launch {
    /* Set by the caller; the rest starts as 0. */
    const struct dt_ir_op *kernel;
    struct dt_ints grid;
    const struct dt_element *arguments; /* one for each of the kernel's */
    uint64_t shuffle; /* picks an order where any is allowed; 0 for the plainest */
    /* The same run, made before, which tells the first atomic on a byte that others will follow. */
    const struct dt_launch *rehearsal;
    /* May be NULL. Called before an access past a buffer's end, and may lengthen it. */
    void (*extend)(struct dt_thread *thread, struct dt_buffer *buffer, int64_t bytes);

    struct dt_traffic *traffic; /* for each buffer of the world; only of a source */
    bool needs_rehearsal;       /* an atomic had rivals, which the first of them did not know */
    bool chose_order;           /* `shuffle` had a say */
    const struct dt_ir_op *overflow; /* the first signed 32-bit sum or product that wrapped */
    bool may_load_early; /* a pipelined loop loaded what was written, with no barrier between */
    bool has_negative_origin; /* of a descriptor's tile */
    size_t awaited_buffers;   /* of LDS: each was in a copy, and nothing has used it since */

    struct dt_ints program;                         /* the one that is running */
    uint32_t access, program_began, barrier_passed; /* each counts accesses to global memory */
    bool is_staged; /* the latest of them is in a loop that may be pipelined */
    struct dt_copy_queue copies, tdm_copies;
    DT_LIST(struct dt_handle) handles;
    struct dt_treatment *treatments; /* of the latest operations */
    void *room;                      /* see dt_launch_room */
    size_t room_bytes;
    struct dt_value staging; /* the elements of one copy */
};

/* Runs every program. Only under dt_world_try, in a world that holds the buffers. */
void dt_run_launch(struct dt_thread *thread, struct dt_launch *launch);

/* ---- For the dialects ---- */

/* Outside a launch, the running operation is not modelled. */
struct dt_launch *dt_launch_of(struct dt_thread *thread);

/* Memory that lasts until the next call. */
void *dt_launch_room(struct dt_thread *thread, size_t bytes);

/* As dt_evaluate, under the rules of a kernel. It returns the terminator. */
const struct dt_ir_op *dt_evaluate_in_launch(struct dt_thread *thread, const struct dt_ir_op *op);

/* An operand that must have this many elements. */
const struct dt_value *dt_operand_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                     size_t place, size_t count);

/* That of a group of `operandSegmentSizes`, or else at that place; NULL if it is left out. */
const struct dt_value *dt_optional_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                           size_t group, size_t count);

/* A descriptor, a block pointer or a view of LDS is the number of one of these. */
struct dt_handle {
    enum dt_handle_kind { DT_HANDLE_BLOCK, DT_HANDLE_VIEW } kind;
    const void *content;
};

void dt_give_handle(struct dt_thread *thread, const struct dt_ir_op *op, enum dt_handle_kind kind,
                    const void *content, size_t bytes);
const void *dt_handled_by(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand,
                          enum dt_handle_kind kind);

/* The row-major number of the element that `order` brings to this index of the transposed shape. */
size_t dt_transposed_from(struct dt_thread *thread, const struct dt_ir_op *op,
                          const struct dt_ints *shape, const struct dt_ints *index);

/* The same for an index of a box, which must lie inside the shape. A box of lower rank has lost the
 * outer dimensions. */
size_t dt_sliced_from(struct dt_thread *thread, const struct dt_ints *shape,
                      const struct dt_ints *offsets, const struct dt_ints *index);

#endif
