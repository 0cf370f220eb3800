/* The fields of a buffer descriptor, and where each kind of tile keeps them. */
#ifndef DT_ORACLE_MACHINE_DMA_FIELDS_H
#define DT_ORACLE_MACHINE_DMA_FIELDS_H

#include "core/families/dma.h"

/* Each with its unit. A dimension's four fields are DT_BD_DIMENSION_FIELDS after the last one's. */
#define DT_BD_FIELDS(ROW)                 \
    ROW(VALID, "")                        \
    ROW(BASE, "words")                    \
    ROW(BASE_HIGH, "times 2^32 bytes")    \
    ROW(LENGTH, "words")                  \
    ROW(D0_STEP, "words, less one")       \
    ROW(D0_WRAP, "words; 0 never wraps")  \
    ROW(D0_BEFORE, "words")               \
    ROW(D0_AFTER, "words")                \
    ROW(D1_STEP, "words, less one")       \
    ROW(D1_WRAP, "rows; 0 never wraps")   \
    ROW(D1_BEFORE, "rows")                \
    ROW(D1_AFTER, "rows")                 \
    ROW(D2_STEP, "words, less one")       \
    ROW(D2_WRAP, "planes; 0 never wraps") \
    ROW(D2_BEFORE, "planes")              \
    ROW(D2_AFTER, "planes")               \
    ROW(D3_STEP, "words, less one")       \
    ROW(D3_WRAP, "")                      \
    ROW(D3_BEFORE, "")                    \
    ROW(D3_AFTER, "")                     \
    ROW(ITER_STEP, "words, less one")     \
    ROW(ITER_WRAP, "runs, less one")      \
    ROW(ITER_CURRENT, "runs")             \
    ROW(USE_NEXT, "")                     \
    ROW(NEXT, "descriptor")               \
    ROW(ACQ_EN, "")                       \
    ROW(ACQ_ID, "lock")                   \
    ROW(ACQ_VALUE, "-n is at least n")    \
    ROW(REL_ID, "lock")                   \
    ROW(REL_VALUE, "0 releases nothing")  \
    ROW(PKT_EN, "")                       \
    ROW(PKT_ID, "")                       \
    ROW(PKT_TYPE, "")                     \
    ROW(OOO_ID, "descriptor")             \
    ROW(TLAST_SUPPRESS, "")               \
    ROW(COMPRESS, "")                     \
    ROW(BURST, "")                        \
    ROW(SECURE, "")                       \
    ROW(SMID, "")                         \
    ROW(AXCACHE, "")                      \
    ROW(AXQOS, "")

#define DT_BD_FIELD_ID(name, unit) DT_BD_##name,
enum dt_bd_field { DT_BD_FIELDS(DT_BD_FIELD_ID) DT_BD_FIELD_COUNT };

enum { DT_BD_DIMENSIONS = 4, DT_BD_DIMENSION_FIELDS = DT_BD_D1_STEP - DT_BD_D0_STEP };

extern const char *const dt_bd_field_names[DT_BD_FIELD_COUNT];

/* A decoded descriptor. Values are as stored, with the lock values' sign extended; a field that the
 * tile lacks is 0. */
struct dt_bd {
    int64_t field[DT_BD_FIELD_COUNT];
};

/* After the two in the middle, the descriptor holds what the hardware would keep. */
enum dt_bd_decoding { DT_BD_DECODED, DT_BD_DOES_NOT_FIT, DT_BD_RESERVED_BITS, DT_BD_NONSENSE };

/* Fields that a descriptor given by name leaves out are 0, but VALID is 1. */
enum dt_bd_decoding dt_bd_decode(enum dt_dma_tile_kind tile_kind,
                                 const struct dt_descriptor *descriptor, struct dt_bd *bd,
                                 struct dt_error *error);

struct dt_bd_entry {
    const char *name;
    int64_t value;
    const char *unit; /* may be empty */
};

/* Lists the fields that this kind of tile has, and returns how many. */
size_t dt_bd_describe(enum dt_dma_tile_kind tile_kind, const struct dt_bd *bd,
                      struct dt_bd_entry entries[DT_BD_FIELD_COUNT]);

#endif
