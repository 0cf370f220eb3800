/* The named operations of linalg, by their signatures, which linalg.c explains. */
#ifndef DT_FUZZ_GENERATORS_FUNCTION_THEMES_LINALG_H
#define DT_FUZZ_GENERATORS_FUNCTION_THEMES_LINALG_H

#include "fuzz/generators/function/sketch.h"

struct dt_linalg_named {
    const char *name, *signature;
    int since;
    uint32_t needs; /* DT_OF_INTEGERS, DT_OF_FLOATS or 0 */
};

/* Each is in the order of `since`, and ends with a NULL name. */
extern const struct dt_linalg_named dt_linalg_contractions[], dt_linalg_convolutions[],
    dt_linalg_poolings[], dt_linalg_elementwise[];

#endif
