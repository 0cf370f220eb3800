/* One run of one program on one input: its memory, its limits, and how it ended. */
#ifndef DT_ORACLE_INTERP_WORLD_H
#define DT_ORACLE_INTERP_WORLD_H

#include "oracle/interp/value.h"

#include <setjmp.h>

/* An operation costs a step, and one more for each element that it makes or moves. */
enum { DT_MAX_STEPS = 1 << 24, DT_MAX_RUN_BYTES = 256 << 20, DT_MAX_FRAMES = 256 };

enum dt_end {
    DT_END_RETURNED,
    DT_END_UNDEFINED,
    DT_END_OUT_OF_BOUNDS, /* undefined behaviour that is an access outside memory or a tensor */
    DT_END_OPEN,          /* it met a point that the documents leave open */
    DT_END_LIMIT,
    DT_END_UNSUPPORTED,
    DT_END_DIVERGED, /* an effect was not the source's; see `effect` */
};

/* What a source did that some passes are entitled to assume it never does. */
enum dt_deed {
    DT_DID_USE_WIDE_INDEX = 1 << 0,    /* made an index that does not fit 32 signed bits */
    DT_DID_TRANSFER_FAR = 1 << 1,      /* a vector transfer started at such an index */
    DT_DID_PACK_NARROW_LANES = 1 << 2, /* moved a vector of sub-byte elements to or from a memref */
    DT_DID_MEET_SPECIAL_FLOAT = 1 << 3, /* computed with an infinity, a NaN or a subnormal */
    DT_DID_SKIP_LOOP = 1 << 4,
};

struct dt_thread;

struct dt_world {
    /* Set by the caller; the rest starts as 0. */
    struct dt_arena *arena;
    bool is_source;       /* the reference's run, which stops at whatever has no one answer */
    bool reorders_floats; /* any float operation may be regrouped or fused, as under fast math */
    int64_t steps_left;
    uint64_t seed; /* for the bits of unspecified elements */
    /* Runs a call to a function with no body, or an operation that has no meaning here. Returns
     * false if that is no effect, and so is unsupported. May be NULL. */
    bool (*effect)(struct dt_thread *thread, const struct dt_ir_op *op, const char *name);
    void *host;               /* the caller's own */
    bool approximates;        /* a function such as math.sin may be replaced by a polynomial */
    struct dt_launch *launch; /* set by dt_run_launch, for a Triton kernel */

    int64_t used_bytes;
    DT_LIST(struct dt_buffer *) buffers;
    DT_LIST(struct dt_global) globals;
    uint32_t turn; /* counts the iterations of parallel loops, which tell accesses apart */
    uint32_t deeds;
    uint64_t shared_address; /* on a GPU, of byte 0 of shared memory */

    enum dt_end end;
    const struct dt_ir_op *at; /* where it ended, or NULL */
    const char *why;           /* for `unsupported`, the cause to count: a name, with no number */
    jmp_buf exit;
};

/* Calls `body`, from which any of the functions below jumps straight back. Returns `world->end`. */
enum dt_end dt_world_try(struct dt_world *world, void (*body)(void *context), void *context);

_Noreturn DT_PRINTF(3) void dt_stop(struct dt_thread *thread, enum dt_end end, const char *format,
                                    ...);
#define DT_UNDEFINED_IF(condition, thread, ...) \
    ((condition) ? dt_stop(thread, DT_END_UNDEFINED, __VA_ARGS__) : (void)0)

/* A form of the running operation that is not modelled; the cause is "NAME with FORM". */
_Noreturn void dt_not_modelled(struct dt_thread *thread, const char *form);

/* Where the documents allow several readings. It stops a source. In a program it returns, and the
 * caller goes on with the most harmless reading. */
void dt_open_point(struct dt_thread *thread, const char *what);

/* Each stops the run at its limit. The memory is cleared, and lasts as long as the run. */
void dt_spend(struct dt_thread *thread, int64_t steps);
void *dt_run_memory(struct dt_thread *thread, int64_t bytes);

struct dt_element dt_unspecified(struct dt_thread *thread, unsigned width);

#endif
