/* What a splat case means, and whether its device allows it. */
#ifndef DT_ORACLE_REFERENCE_SPLAT_H
#define DT_ORACLE_REFERENCE_SPLAT_H

#include "core/families/splat.h"
#include "oracle/oracle.h"
#include "oracle/runs.h"

enum dt_splat_rule {
    DT_SPLAT_RULE_MEANING,
    DT_SPLAT_RULE_CAN_SPLAT,
    DT_SPLAT_RULE_COUNT_FITS,
    DT_SPLAT_RULE_ONE_VECTOR,
    DT_SPLAT_RULE_ONE_ELEMENT,
    DT_SPLAT_RULE_WIDTHS_NEST,
    DT_SPLAT_RULE_CONTIGUOUS,
    DT_SPLAT_RULE_IN_VIEW,
    DT_SPLAT_RULE_CAN_PAD,
    DT_SPLAT_RULE_REQUIRES,
    /* Only a program can break the rest. */
    DT_SPLAT_RULE_GROUPS,
    DT_SPLAT_RULE_ACCESS,
    DT_SPLAT_RULE_ALIGNMENT,
    DT_SPLAT_RULE_INDICES,
    DT_SPLAT_RULE_FIFO,
    DT_SPLAT_RULE_COUNT,
};

struct dt_legality dt_splat_legality(const struct dt_case *any, struct dt_arena *arena);

/* The first key under `requires` that the device does not meet, or NULL. */
const char *dt_splat_unmet_requirement(const struct dt_splat_case *splat);

/* The memory element behind each lane. */
void dt_splat_reference(const struct dt_splat_case *splat, struct dt_runs *lanes);

#endif
