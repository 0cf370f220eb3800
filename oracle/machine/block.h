/* The unit that does 2D block loads. It sees operands and the device, never the case. */
#ifndef DT_ORACLE_MACHINE_BLOCK_H
#define DT_ORACLE_MACHINE_BLOCK_H

#include "core/families/block.h"

enum { DT_BLOCK_LANES = 16 };

/* Each makes a load undefined. */
enum dt_block_flaw {
    DT_BLOCK_UNALIGNED_BASE,
    DT_BLOCK_WIDTH_OUT_OF_RANGE,
    DT_BLOCK_UNALIGNED_WIDTH,
    DT_BLOCK_HEIGHT_OUT_OF_RANGE,
    DT_BLOCK_PITCH_UNDER_WIDTH,
    DT_BLOCK_UNALIGNED_PITCH,
    DT_BLOCK_PITCH_TOO_LARGE,
    DT_BLOCK_UNALIGNED_X,
    DT_BLOCK_NO_SUCH_TILE,
    DT_BLOCK_OPERAND_TOO_LARGE,
    DT_BLOCK_FLAW_COUNT,
};

/* Puts each expression's value in its operand. False if one has none. A load that is off is
 * left with an empty surface. */
bool dt_block_evaluate_operands(struct dt_block_load *load);

/* A bit for each flaw of a load whose operands are evaluated. */
unsigned dt_block_inspect(const struct dt_block_device *device, const struct dt_block_load *load);

/* One row of a load, over all its blocks: bytes outside the surface, bytes of memory, and bytes
 * outside again. */
struct dt_block_row {
    int64_t bytes_before, bytes_read, bytes_after;
    dt_wide address;
};

/* The load may have flaws, but its element and tile must be positive and of a modest size. */
struct dt_block_row dt_block_read_row(const struct dt_block_load *load, int64_t row);

/* What each lane receives of a load, or 0 if its blocks cannot be dealt evenly. */
int64_t dt_block_lane_bytes(const struct dt_block_load *load, int64_t lanes);

struct dt_block_byte {
    int64_t row, byte; /* in the rows of dt_block_read_row */
};

/* Where the lane's byte number `received` comes from. */
struct dt_block_byte dt_block_deal(const struct dt_block_load *load, int64_t lanes, int64_t lane,
                                   int64_t received);

#endif
