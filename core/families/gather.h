/* gather: a workgroup copies one tile from global memory straight into LDS (AMD gfx942, gfx950).
 *
 * A row is the tile's last dimension; the others flatten, row-major, into the row number r.
 * Elements narrower than a byte are packed, so a count of elements is `count * bits / 8` bytes. */
#ifndef DT_CORE_FAMILIES_GATHER_H
#define DT_CORE_FAMILIES_GATHER_H

#include "core/family.h"

struct dt_gather_device {
    struct dt_device head;
    int64_t lanes;             /* in a wave */
    struct dt_ints lane_bytes; /* what one lane can load at once: some of 1, 2, 4, 12 and 16 */
    int64_t lds_bytes;
};

/* No stride or origin is negative, and no byte of the tensor lies past DT_MAX_NUMBER. */
struct dt_gather_case {
    struct dt_case head;
    struct dt_gather_device device;
    struct dt_type type;
    struct dt_window window;
    int64_t threads; /* whole waves */
    int64_t pad;     /* bytes wanted after each row; it can be kept only as whole elements */
    bool swizzle;    /* wanted, on any device; the program says which was applied, if any */
    /* The swizzle's unit is this or a lane's load, whichever has more elements. */
    int64_t read_elements;
    /* If not 0, asks that each run of so many elements be loaded by one group of waves. It changes
     * which wave loads what, never the result. */
    int64_t wave_tile;
    struct dt_window dynamic; /* divisors; see dt_is_dynamic */
    bool checks_dynamic;      /* the lowering answers for them, not its caller */
};

/* Column c of row r is stored at column ((c / unit) xor phase) * unit + c % unit, where the phase
 * is r / rows_per_phase % phases. */
struct dt_gather_swizzle {
    int64_t unit;           /* elements */
    int64_t phases;         /* both are 0 for no swizzle */
    int64_t rows_per_phase; /* 0 stands for 1 */
    bool restarts; /* r is the last index but one, so it is 0 again with each matrix of the tile */
};

/* One instruction of one wave. */
struct dt_gather_load {
    int64_t lds_address; /* where lane 0 writes, in bytes from the allocation's start */
    /* For each lane, bytes from the tensor's first element; DT_NONE for a masked lane, which writes
     * zeros. */
    DT_LIST(int64_t) sources;
};

struct dt_gather_program {
    int64_t lds_bytes;  /* allocated */
    int64_t pitch;      /* elements from one row to the next in LDS */
    int64_t lane_bytes; /* that each lane of each load reads */
    struct dt_gather_swizzle swizzle;
    DT_LIST(struct dt_gather_load) loads; /* each load of each wave, waves innermost */
    DT_LIST(int64_t) reads; /* as in struct dt_tdm_program; only for elements of whole bytes */
};

#endif
