/* block: a tile of a matrix, read by 2D block loads (Intel Xe). */
#ifndef DT_CORE_FAMILIES_BLOCK_H
#define DT_CORE_FAMILIES_BLOCK_H

#include "core/families/fold.h"
#include "core/family.h"

enum { DT_BLOCK_MAX_LOADS = 16384 };

enum dt_block_layout { DT_BLOCK_PLAIN, DT_BLOCK_TRANSPOSE, DT_BLOCK_TRANSFORM };
enum dt_block_padding { DT_BLOCK_ZERO, DT_BLOCK_NAN };

/* The tiles that one load may have: the OpenCL extension's table, or the wider set that Triton's
 * verifier allows. */
enum dt_block_tile_set { DT_BLOCK_OPENCL_TILES, DT_BLOCK_WIDE_TILES };

/* What a load's operands must meet; bounds are inclusive. A subgroup always has 16 lanes. */
struct dt_block_device {
    struct dt_device head;
    int64_t base_alignment; /* bytes */
    int64_t pitch_multiple; /* bytes */
    int64_t min_width;      /* bytes */
    int64_t max_width;      /* bytes */
    int64_t max_height;     /* rows */
    int64_t max_pitch;      /* bytes */
    enum dt_block_tile_set tiles;
};

/* Places in `tile`, in `at`, and among the last two entries of a case's lists. */
enum { DT_BLOCK_ROWS, DT_BLOCK_COLUMNS };

/* The tile has tile[0] rows and blocks * tile[1] columns, counted before any transpose. Its element
 * (r, c) is the source's at index origin + (0, .., r, c), or the padding if that is outside the
 * shape. That source element starts offset + sum(index * stride) elements after `address`. All this
 * holds whichever stride is 1. */
struct dt_block_case {
    struct dt_case head;
    struct dt_block_device device;
    struct dt_type type;
    /* `tile` has two entries. The other lists may have batch dimensions before their last two.
     * DT_NONE in the last two of `shape` or `strides` stands for the expression below. */
    struct dt_window window;
    int64_t address; /* bytes */
    int64_t offset;  /* elements */
    int64_t blocks;
    enum dt_block_layout layout;
    enum dt_block_padding padding; /* NaN only for a floating-point type */
    struct dt_window dynamic;      /* divisors, never of `tile`; see dt_is_dynamic */
    bool checks_dynamic;           /* the lowering answers for them, not its caller */
    /* By DT_BLOCK_ROWS and DT_BLOCK_COLUMNS. An expression's value is its result, read as signed.
     */
    struct dt_fold_expression shape_expressions[2], stride_expressions[2];
};

/* The operands as SPIR-V passes them, with no bias, and of any size or sign: the machine checks. */
struct dt_block_load {
    int64_t base;                 /* bytes */
    int64_t width, height, pitch; /* bytes, rows, bytes; DT_NONE stands for the expression below */
    int64_t x, y;                 /* this load's elements; rows */
    int64_t element_bytes, tile_width, tile_height, blocks;
    enum dt_block_layout layout;
    /* None, or [row, column] of the tile, in the case's elements and of any sign, where the load's
     * element (y, x) goes. Either every load of a program has it or none has.
     *
     * Without `at`, the blocks of all loads join in order, and must be the case's blocks.
     *
     * With it, bytes are compared by their place in the tile, so the element may be wider than the
     * case's. What falls outside the tile is dropped, and where loads overlap the later one counts.
     * A load of the case's layout lies straight: each of its rows, over all its blocks, runs along
     * a row of the tile. If just one of load and case is `transpose`, and the load is no
     * `transform`, it lies across: each of its rows runs down a column of the tile, as a
     * column-major source needs. Any other pair of layouts is wrong. */
    struct dt_ints at;
    /* A predicate keeps the load from running. It gives what it would outside its surface, and its
     * base, width, height, pitch, x and y may be anything. */
    bool off;
    const struct dt_fold_expression *width_expression, *height_expression, *pitch_expression;
};

struct dt_block_program {
    DT_LIST(struct dt_block_load) loads;
    enum dt_block_padding fill; /* replaces all that a load found outside its surface */
    bool repeat_row;            /* last of all, the tile's row 0 is copied over its other rows */
};

/* The bits of a scope's `lacks`. */
enum dt_block_feature {
    DT_BLOCK_HAS_EXPRESSIONS = 1 << 0,
    DT_BLOCK_HAS_NAN_PADDING = 1 << 1,
    /* Tiles that are not one load of the case's own element, size and layout. */
    DT_BLOCK_HAS_WHOLE_TILES = 1 << 2,
    DT_BLOCK_HAS_DYNAMIC = 1 << 3,
    DT_BLOCK_HAS_BATCHES = 1 << 4,
};

/* The place of DT_BLOCK_ROWS or DT_BLOCK_COLUMNS in `shape`, `strides` and `origin`. */
static inline size_t dt_block_entry(const struct dt_block_case *block, size_t axis) {
    return block->window.shape.count - 2 + axis;
}

#endif
