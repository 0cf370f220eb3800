/* Runs one Tensor Data Mover descriptor, as AMD's emulator does. */
#ifndef DT_ORACLE_MACHINE_TDM_H
#define DT_ORACLE_MACHINE_TDM_H

#include "core/families/tdm.h"
#include "oracle/machine/tdm_fields.h"
#include "oracle/runs.h"

/* What the hardware may have against a descriptor. */
enum dt_tdm_objection {
    DT_TDM_BAD_COUNT,
    DT_TDM_BAD_TYPE,
    DT_TDM_RESERVED_BITS_SET,
    DT_TDM_GAP_IN_TILE,
    DT_TDM_RANK_TOO_HIGH,
    DT_TDM_TILE_TOO_LONG,
    DT_TDM_PAD_TOO_LONG,
    DT_TDM_INTERVAL_TOO_LONG,
    DT_TDM_PADS_ODD_ROWS,
    DT_TDM_OBJECTION_COUNT,
};

/* Bit n is set for objection n. */
unsigned dt_tdm_objections(const struct dt_tdm_fields *fields, const struct dt_tdm_device *device);
const char *dt_tdm_objection_text(enum dt_tdm_objection objection);

/* A feature that the descriptor uses and this machine does not model, or NULL. */
const char *dt_tdm_unmodelled(const struct dt_tdm_fields *fields);

/* Adds the global address of each LDS byte written, and returns how many elements it moved. It
 * stops after the first row that starts at or past `lds_end`, or that passes DT_MAX_ELEMENTS. */
int64_t dt_tdm_run(const struct dt_tdm_fields *fields, int64_t lds_end, struct dt_runs *lds);

#endif
