/* A workgroup's memory. LDS is a buffer of the world, so every access to it, by whatever operation,
 * is held to the rules on races. */
#ifndef DT_ORACLE_GPU_MEMORY_H
#define DT_ORACLE_GPU_MEMORY_H

#include "oracle/gpu/wave.h"

enum { DT_LDS_SPACE = 3 };

/* ---- Accesses (memory.c). An address is the world's. ---- */

/* The address of bytes of LDS, which must lie in the allocation. */
uint64_t dt_lds_address(struct dt_wave *wave, uint32_t offset, int64_t bytes);

/* Where a lane's operand points, whatever its address space. */
uint64_t dt_lane_address(struct dt_wave *wave, size_t place, unsigned lane, int64_t bytes);

void dt_check_alignment(struct dt_wave *wave, uint64_t address, int64_t alignment);

/* Elements of whole bytes, side by side. */
void dt_lane_load(struct dt_wave *wave, unsigned lane, uint64_t address, unsigned width,
                  struct dt_element *elements, size_t count);
void dt_lane_store(struct dt_wave *wave, unsigned lane, uint64_t address, unsigned width,
                   const struct dt_element *elements, size_t count);

/* An atomic, which gives the old value. */
struct dt_update {
    struct dt_type type;
    const char *combiner; /* a row of the interpreter; NULL stores `value` itself */
    struct dt_element value;
    const struct dt_element *expected; /* if not NULL, it stores only over this */
};
struct dt_element dt_lane_update(struct dt_wave *wave, unsigned lane, uint64_t address,
                                 const struct dt_update *update);

/* ---- LDS and its races (lds.c) ---- */

void dt_lds_make(struct dt_gpu *gpu, struct dt_thread *host);
/* For a new workgroup. */
void dt_lds_forget(struct dt_gpu *gpu, struct dt_thread *host);

/* Bytes of LDS that an unfinished copy writes or reads. */
struct dt_flight {
    const struct dt_ir_op *op;
    uint32_t offset, bytes;
    enum dt_access access;
    enum dt_counter counter;
    uint32_t issue; /* its instruction's number on that counter, from 1 */
    uint32_t group; /* how many were closed before it */
    struct dt_flight *next;
};

void dt_lds_take_off(struct dt_wave *wave, const struct dt_flight *flight);
void dt_lds_land(struct dt_wave *wave, const struct dt_flight *flight);

/* ---- Copies that finish later (copies.c) ---- */

/* One instruction issues once, and then names its bytes. A source of 0 gives zeros. */
void dt_issue_copy(struct dt_wave *wave, enum dt_counter counter);
void dt_copy_to_lds(struct dt_wave *wave, unsigned lane, enum dt_counter counter, uint32_t offset,
                    uint64_t source, int64_t bytes);
void dt_copy_from_lds(struct dt_wave *wave, unsigned lane, enum dt_counter counter,
                      uint64_t destination, uint32_t offset, int64_t bytes);

/* Each finishes the oldest, until `left` instructions or closed groups are unfinished. */
void dt_wait_for_copies(struct dt_wave *wave, enum dt_counter counter, uint64_t left);
void dt_wait_for_groups(struct dt_wave *wave, uint64_t left);
void dt_close_group(struct dt_wave *wave);
void dt_finish_all_copies(struct dt_wave *wave);

/* ---- Global bytes that threads contest (global.c) ---- */

/* Starts to watch the buffers that the world has. */
void dt_global_watch(struct dt_gpu *gpu, struct dt_thread *host);

#endif
