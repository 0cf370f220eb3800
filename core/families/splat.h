/* splat: a load unit spreads a few elements over a vector and sends it through a FIFO to a compute
 * unit (IBM Spyre). */
#ifndef DT_CORE_FAMILIES_SPLAT_H
#define DT_CORE_FAMILIES_SPLAT_H

#include "core/family.h"

enum { DT_SPLAT_MAX_TYPES = 8, DT_SPLAT_MAX_LANES = 4096 };

/* A JSON object from element type to a count, of any sign. No type is listed twice. */
struct dt_lane_map {
    size_t count;
    struct dt_lane_entry {
        struct dt_type type;
        int64_t lanes;
    } at[DT_SPLAT_MAX_TYPES];
};

struct dt_splat_device {
    struct dt_device head;
    struct dt_lane_map lanes;          /* in one vector; 0 for a type that is not listed */
    struct dt_lane_map sub_simd_lanes; /* in one group of the compute unit; likewise */
    bool splat, zero_pad;              /* what the load unit can do */
    int64_t word_size;                 /* bytes */
    struct dt_pairs accesses;          /* size and alignment, in words; none: any width will do */
};

enum dt_splat_mode { DT_SPLAT_REPEAT, DT_SPLAT_ZERO_PAD_BACK, DT_SPLAT_ZERO_PAD_FRONT };

/* How the compute unit holds what it reads from the FIFO. The lanes must be the same. */
enum dt_splat_read { DT_SPLAT_TENSOR, DT_SPLAT_MEMREF };

/* For each key: DT_NONE if it is static, else the divisor that the lowering knows of it. */
struct dt_splat_dynamic {
    int64_t view, start, count, stride;
};

/* Element i of the view, for i below `view`, is element i * stride of memory. The source is the
 * `count` elements of the view from `start`; it need not lie inside the view. */
struct dt_splat_case {
    struct dt_case head;
    struct dt_splat_device device;
    struct dt_type type;
    enum dt_splat_mode mode;
    int64_t view, start, count, stride;
    int64_t lanes; /* of the result, which must be one vector of the device or less */
    enum dt_splat_read read;
    struct dt_splat_device requires; /* a word_size of DT_NONE asks for none */
    struct dt_splat_dynamic dynamic;
    bool checks_dynamic; /* the lowering answers for them, not its caller */
};

/* Each unit has one vector register. The operations run in order. */
enum dt_splat_opcode {
    /* Load unit: lane i, for i below `lanes`, becomes memory element start + i * stride. `access`
     * is the device's access that moves them, or none. */
    DT_SPLAT_LOAD,
    /* Load unit, needs `splat`: the lanes that `indices` picks, `repeat` times over. The unit
     * repeats whole accesses: the load before it has to name one, if any fits, and to fill it. */
    DT_SPLAT_SHUFFLE,
    /* Load unit, needs `zero_pad`: the lanes that `indices` picks, where -1 gives zero. The load
     * before it may have any width. */
    DT_SPLAT_PAD,
    /* Load unit: puts its register in the FIFO. */
    DT_SPLAT_SEND,
    /* Compute unit: takes the oldest vector, of `lanes` lanes, from the FIFO. */
    DT_SPLAT_RECEIVE,
    /* Compute unit: in each group of `lanes` lanes, which is the device's sub_simd_lanes, all take
     * the first one's value. It is what first_subsimd_lane_to_each_subsimd on a read lowers to. */
    DT_SPLAT_SPREAD,
};

/* An operation ignores the fields that are not its own. */
struct dt_splat_operation {
    enum dt_splat_opcode op;
    int64_t start, stride, lanes;
    struct dt_ints access; /* size and alignment, or empty */
    DT_LIST(int64_t) indices;
    int64_t repeat;
};

/* The result is the compute unit's register at the end, when the FIFO must be empty. */
struct dt_splat_program {
    DT_LIST(struct dt_splat_operation) operations;
};

/* What the map lists for the type, or DT_NONE. */
int64_t dt_lane_map_find(const struct dt_lane_map *map, struct dt_type type);

#endif
