/* What a tdm case means, and whether its device allows it. */
#ifndef DT_ORACLE_REFERENCE_TDM_H
#define DT_ORACLE_REFERENCE_TDM_H

#include "core/families/tdm.h"
#include "oracle/oracle.h"
#include "oracle/runs.h"

enum dt_tdm_rule {
    DT_TDM_RULE_MEANING,
    DT_TDM_RULE_ELEMENT,
    DT_TDM_RULE_RANK,
    DT_TDM_RULE_TILE,
    DT_TDM_RULE_EXTENT,
    DT_TDM_RULE_INNER_STRIDE,
    DT_TDM_RULE_STRIDE,
    DT_TDM_RULE_ORIGIN,
    DT_TDM_RULE_ADDRESS,
    DT_TDM_RULE_WAVES,
    DT_TDM_RULE_PIECE_RUN,
    DT_TDM_RULE_PIECE_PAD,
    DT_TDM_RULE_LDS,
    /* Only a program can break the rest. */
    DT_TDM_RULE_FIELD_WIDTH,
    DT_TDM_RULE_COUNT_FIELD,
    DT_TDM_RULE_TYPE_FIELD,
    DT_TDM_RULE_RESERVED,
    DT_TDM_RULE_TILE_GAP,
    DT_TDM_RULE_PAD_AMOUNT,
    DT_TDM_RULE_PAD_INTERVAL,
    DT_TDM_RULE_PAD_ROW,
    DT_TDM_RULE_PAD_AS_ASKED,
    DT_TDM_RULE_PAD_KEPT,
    DT_TDM_RULE_ALLOCATION,
    DT_TDM_RULE_COUNT,
};

/* `bytes` are skipped after every `every_bytes` of data; both are 0 for no padding. */
struct dt_tdm_padding {
    int64_t bytes, every_bytes;
};

struct dt_legality dt_tdm_legality(const struct dt_case *any, struct dt_arena *arena);

/* Whether `global_address` alone takes the tile past the last address. */
bool dt_tdm_base_is_too_high(const struct dt_tdm_case *tdm);

/* Whether dropping the case's padding is a waste. */
bool dt_tdm_must_keep_padding(const struct dt_tdm_case *tdm);

/* The tile's bytes with a pad after every interval, also after a last one that is not full. */
dt_wide dt_tdm_allocation_bytes(const struct dt_tdm_case *tdm, struct dt_tdm_padding padding);

/* Whether every byte that the case reads has an address on the device. */
bool dt_tdm_reads_are_addressable(const struct dt_tdm_case *tdm);

/* The global address of each LDS byte. Elements must be whole bytes and at most DT_MAX_ELEMENTS,
 * the reads addressable, and the allocation must end below DT_MAX_NUMBER. */
void dt_tdm_reference(const struct dt_tdm_case *tdm, struct dt_tdm_padding padding,
                      struct dt_runs *lds);

#endif
