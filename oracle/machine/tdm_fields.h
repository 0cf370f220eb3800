/* Reads the fields of a Tensor Data Mover descriptor. Dimension 0 is the innermost. */
#ifndef DT_ORACLE_MACHINE_TDM_FIELDS_H
#define DT_ORACLE_MACHINE_TDM_FIELDS_H

#include "core/descriptor.h"

enum { DT_TDM_DIMENSIONS = 5 };

enum dt_tdm_field {
    DT_TDM_COUNT,
    DT_TDM_TYPE,
    DT_TDM_GLOBAL_ADDR,
    DT_TDM_LDS_ADDR,
    DT_TDM_DATA_SIZE,
    DT_TDM_PAD_ENABLE,
    DT_TDM_PAD_INTERVAL,
    DT_TDM_PAD_AMOUNT,
    DT_TDM_TILE_DIM,
    DT_TDM_TENSOR_DIM = DT_TDM_TILE_DIM + DT_TDM_DIMENSIONS,
    /* Entry k is the step of dimension k + 1; that of dimension 0 is always one element. */
    DT_TDM_TENSOR_STRIDE = DT_TDM_TENSOR_DIM + DT_TDM_DIMENSIONS,
    DT_TDM_GATHER_MODE = DT_TDM_TENSOR_STRIDE + DT_TDM_DIMENSIONS - 1,
    DT_TDM_GATHER_INDEX_SIZE,
    DT_TDM_MULTICAST_MASK,
    DT_TDM_BARRIER_ENABLE,
    DT_TDM_BARRIER_ADDRESS,
    DT_TDM_ITERATE_ENABLE,
    DT_TDM_EARLY_TIMEOUT,
    DT_TDM_RESERVED,
    DT_TDM_FIELD_COUNT = DT_TDM_RESERVED + 3,
};

/* Values are raw: a pad_amount of 1 stands for 8 bytes. */
struct dt_tdm_fields {
    int64_t at[DT_TDM_FIELD_COUNT];
    const struct dt_named_value *misfit; /* one given by name that had to be cut, or NULL */
};

/* Fails on a wrong number of words or an unknown name. Where names are given, `count` defaults to
 * 1, `type` to 2 and the rest to 0. */
bool dt_tdm_decode(const struct dt_descriptor *descriptor, struct dt_tdm_fields *fields,
                   struct dt_error *error);

struct dt_tdm_reading {
    const char *name;
    int64_t value;
    const char *unit; /* or how the value is coded; may be empty */
};

/* One of the DT_TDM_FIELD_COUNT fields, for people to read. */
struct dt_tdm_reading dt_tdm_read_field(const struct dt_tdm_fields *fields, size_t field);

#endif
