/* dma: an AI Engine buffer descriptor that moves words between memory and a stream, with n-d
 * addressing and zero padding (AMD NPU1 and NPU2). */
#ifndef DT_CORE_FAMILIES_DMA_H
#define DT_CORE_FAMILIES_DMA_H

#include "core/descriptor.h"
#include "core/family.h"

enum dt_dma_tile_kind { DT_DMA_MEM, DT_DMA_CORE, DT_DMA_SHIM, DT_DMA_TILE_KINDS };
enum dt_dma_direction { DT_DMA_MM2S, DT_DMA_S2MM };

/* What one kind of tile allows; bounds are inclusive. They may be tighter than the descriptor's
 * fields, never wider. The layout of the words and the number of dimensions never change. */
struct dt_dma_tile {
    int64_t memory_bytes; /* a buffer lies in bytes 0 to memory_bytes - 1 of its tile */
    int64_t max_wrap;     /* of every dimension that has a wrap field, as stored */
    int64_t max_step;     /* words, of every dimension and of the iteration */
    int64_t max_length;   /* words */
    int64_t bd_count;     /* `next_bd` is below it */
    int64_t lock_count;   /* local lock ids are below it */
};

struct dt_dma_device {
    struct dt_device head;
    struct dt_dma_tile tiles[DT_DMA_TILE_KINDS]; /* under the keys `mem`, `core` and `shim` */
    /* Of a memory tile, before and after each: D0 in words, D1 in rows, D2 in planes. */
    int64_t max_pad[3];
    bool has_pad_value; /* a memory tile's channel has a register for the word that pads */
};

/* Places in `dims` and `pads` entries, and in `locks`, `packet` and `iteration`. */
enum { DT_DMA_SIZE, DT_DMA_STRIDE };
enum { DT_DMA_BEFORE, DT_DMA_AFTER };
enum { DT_DMA_ACQUIRE_ID, DT_DMA_ACQUIRE_VALUE, DT_DMA_RELEASE_ID, DT_DMA_RELEASE_VALUE };
enum { DT_DMA_PACKET_ID, DT_DMA_PACKET_TYPE };
enum { DT_DMA_ITERATION_WRAP, DT_DMA_ITERATION_STEP, DT_DMA_ITERATION_CURRENT };

struct dt_dma_case {
    struct dt_case head;
    struct dt_dma_device device;
    enum dt_dma_tile_kind tile_kind;
    enum dt_dma_direction direction;
    struct dt_type type; /* whole bytes */
    int64_t address;     /* of the buffer, in bytes from the start of its tile's own memory */
    int64_t elements;    /* the buffer's size */
    int64_t offset;      /* elements from `address` to the first one moved */
    /* Elements of the stream, padding included. It defaults to the padded product, at most
     * DT_MAX_NUMBER, and with no `dims` to the rest of the buffer. */
    int64_t len;
    struct dt_pairs dims; /* [size, stride] in elements, of any sign; none: a linear transfer */
    /* [before, after]: elements for the innermost, padded slices for the others. None, or for a
     * legal case one for each of `dims`. */
    struct dt_pairs pads;
    int64_t next_bd;          /* or DT_NONE */
    struct dt_ints locks;     /* none or four; ids are local, values are as the fields hold them */
    struct dt_ints packet;    /* none or two */
    struct dt_ints iteration; /* none or three; the step counts words */
    /* The word that pads. One other than 0 is legal only on a memory tile's MM2S channel of a
     * device that has the register. */
    int64_t pad_value;
    int64_t out_of_order_id; /* for OOO_ID; 0 to 63 */
    bool tlast_suppress;     /* for TLAST_SUPPRESS */
};

struct dt_dma_program {
    struct dt_descriptors descriptors; /* without `ids`, they run once each, in order */
    /* Where each descriptor is written. The channel then starts at `first` and follows NEXT. */
    DT_LIST(int64_t) ids;
    int64_t first; /* DT_NONE for the first of `ids` */
    /* How often the whole chain runs, 1 by default. After each run of a descriptor its ITER_CURRENT
     * advances, and goes back to 0 at its wrap. */
    int64_t repeat;
    int64_t patch;     /* bytes, of any sign, added to the address in every descriptor's BASE */
    int64_t pad_value; /* written to the channel's register; 0 leaves it as reset */
};

#endif
