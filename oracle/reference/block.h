/* What a block case means, and whether block loads have to be able to do it. */
#ifndef DT_ORACLE_REFERENCE_BLOCK_H
#define DT_ORACLE_REFERENCE_BLOCK_H

#include "core/families/block.h"
#include "oracle/oracle.h"
#include "oracle/runs.h"

/* The rows of the family's rules. */
enum dt_block_rule {
    DT_BLOCK_MEANING,
    DT_BLOCK_RULE_UNIT_STRIDE,
    DT_BLOCK_RULE_WHOLE_BYTES,
    DT_BLOCK_L1,
    DT_BLOCK_L2,
    DT_BLOCK_L3,
    DT_BLOCK_L4,
    DT_BLOCK_L5,
    DT_BLOCK_L6,
    DT_BLOCK_L7,
    DT_BLOCK_L8,
    DT_BLOCK_L9,
    DT_BLOCK_RULE_FITS,
    DT_BLOCK_RULE_ONE_LOAD, /* binds only a target that promises its best */
    DT_BLOCK_RULE_COUNT,
};

/* A case's matrix, with its expressions evaluated and its batch chosen. Memory and the tile are
 * counted in units: bytes, or for an element that is no whole bytes, the parts of one. */
struct dt_block_matrix {
    const struct dt_block_case *block;
    int64_t shape[2], strides[2], origin[2]; /* by DT_BLOCK_ROWS and DT_BLOCK_COLUMNS */
    int64_t byte_units, element_units;
    dt_wide first_unit; /* of element (0, 0) */
    int64_t tile_rows, tile_row_units;
    bool is_in_batch; /* every batch index is inside the shape; else the tile is all padding */
};

/* False if an expression has no value, or gives a negative extent. */
bool dt_block_matrix_of(const struct dt_block_case *block, struct dt_block_matrix *matrix);

/* A destination is a unit of the tile, row by row and before any transpose. */
void dt_block_expect(const struct dt_block_matrix *matrix, struct dt_runs *tile);

/* From the lowest unit of any element, in any batch, to just past the highest. */
void dt_block_source_span(const struct dt_block_matrix *matrix, int64_t *first, int64_t *end);

/* The tile's byte that each lane must receive, lane after lane. NULL if its blocks cannot be dealt
 * evenly. */
const int32_t *dt_block_expect_lanes(const struct dt_block_matrix *matrix, int64_t lanes,
                                     struct dt_arena *arena);

struct dt_legality dt_block_legality(const struct dt_case *any, struct dt_arena *arena);

/* Whether the device has a load of the case's own element, size and layout, and it can do the job.
 */
bool dt_block_takes_one_load(const struct dt_block_matrix *matrix);

#endif
