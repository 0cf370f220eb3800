/* Values that a lowering sees only at run time. */
#ifndef DT_ORACLE_REFERENCE_DYNAMIC_H
#define DT_ORACLE_REFERENCE_DYNAMIC_H

#include "core/list.h"

static inline bool dt_any_dynamic(const struct dt_ints *divisors) {
    for (size_t k = 0; k < divisors->count; k++)
        if (dt_is_dynamic(divisors, k)) return true;
    return false;
}

/* What a lowering can rely on: an entry itself or, if it is dynamic, its divisor. */
static inline int64_t dt_known(const struct dt_ints *values, const struct dt_ints *divisors,
                               size_t k) {
    return dt_is_dynamic(divisors, k) ? divisors->at[k] : values->at[k];
}

/* 0, which is a multiple of everything, for a static entry. */
static inline int64_t dt_divisor(const struct dt_ints *divisors, size_t k) {
    return dt_is_dynamic(divisors, k) ? divisors->at[k] : 0;
}

#endif
