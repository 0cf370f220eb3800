/* One channel of an AI Engine tile's DMA. It sees descriptors, never the case. */
#ifndef DT_ORACLE_MACHINE_DMA_H
#define DT_ORACLE_MACHINE_DMA_H

#include "oracle/machine/dma_fields.h"
#include "oracle/runs.h"

enum { DT_DMA_WORD_BYTES = 4 };

struct dt_dma_channel {
    const struct dt_dma_device *device;
    enum dt_dma_tile_kind tile_kind;
    enum dt_dma_direction direction;
};

/* Decoded descriptors, and how the channel is told to run them. One descriptor alone is
 * {.bds = &bd, .count = 1, .repeat = 1}. */
struct dt_dma_task {
    const struct dt_bd *bds;
    size_t count;
    int64_t repeat, patch_bytes, pad_value;
    const size_t
        *places; /* of each of `bds` in the list that it came from; NULL if it is that list */
};

static inline size_t dt_dma_place(const struct dt_dma_task *task, size_t i) {
    return task->places != NULL && i < task->count ? task->places[i] : i;
}

/* Writes the task's descriptors at these ids, where a later one replaces an earlier, and leaves
 * those that run from `first`, in their order. The chain ends with a descriptor that has no NEXT,
 * or whose NEXT was not written or has already run. */
void dt_dma_follow(struct dt_dma_task *task, const int64_t *ids, int64_t first,
                   struct dt_arena *arena);

enum dt_dma_flaw_kind {
    DT_DMA_NOT_VALID,
    DT_DMA_BAD_WRAP,
    DT_DMA_BAD_STEP,
    DT_DMA_BAD_LENGTH,
    DT_DMA_BAD_PAD,
    DT_DMA_UNREACHED_PAD,
    DT_DMA_BAD_NEXT,
    DT_DMA_EMPTY_PACKET,
    DT_DMA_BAD_LOCK,
    DT_DMA_BAD_ITERATION,
    DT_DMA_FLAW_KINDS,
};

/* What the channel cannot take of a descriptor: a bit for each kind, and a field that shows it. */
struct dt_dma_flaws {
    unsigned kinds;
    enum dt_bd_field field[DT_DMA_FLAW_KINDS];
};

struct dt_dma_flaws dt_dma_inspect(const struct dt_dma_channel *channel, const struct dt_bd *bd);

bool dt_dma_has_pad_register(const struct dt_dma_channel *channel);

/* The tile's own number for the lock in ACQ_ID or REL_ID. A neighbour's lies outside 0 to 63. */
int64_t dt_dma_local_lock(const struct dt_dma_channel *channel, int64_t lock_id);

dt_wide dt_dma_stream_bytes(const struct dt_dma_task *task);

/* Gives each byte of the stream its address in the tile's own memory, in either direction. It stops
 * after `max_words`, or soon after the stream has `max_runs`. */
void dt_dma_run(const struct dt_dma_channel *channel, const struct dt_dma_task *task,
                int64_t max_words, size_t max_runs, struct dt_runs *stream);

#endif
