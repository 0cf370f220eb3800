/* The order in which one case is simpler than another. Shrinking ends because it only goes down. */
#ifndef DT_FUZZ_SHRINK_WEIGHT_H
#define DT_FUZZ_SHRINK_WEIGHT_H

#include "core/family.h"

uint64_t dt_case_weight(const struct dt_case *any);

#endif
