/* What the judge of a kernel leaves in `trial->witness` when it finds the program wrong. */
#ifndef DT_ORACLE_JUDGE_KERNEL_KERNEL_H
#define DT_ORACLE_JUDGE_KERNEL_KERNEL_H

#include "core/families/kernel.h"

struct dt_kernel_witness {
    /* The case, with the grid and the arguments that show it. Those too large for a case file are
     * left out: the same are drawn again. */
    struct dt_kernel_case any;
    const char *pass; /* at fault */
    /* The first wrong element; `expected` is NULL if the program did not run to its end. */
    size_t argument;
    int64_t element;
    const char *expected, *actual;
};

#endif
