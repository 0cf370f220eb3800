#include "fuzz/generators/kernel/parts.h"
#include "oracle/judge/kernel/kernel.h"

/* The case of a finding holds its witness. */
static void polish(const struct dt_trial *trial, struct dt_candidates *candidates) {
    const struct dt_kernel_witness *witness = trial->witness;
    if (witness != NULL) *(struct dt_kernel_case *)dt_candidate(candidates) = witness->any;
}

const struct dt_generator dt_kernel_generator = {.compose = dt_kernel_compose, .polish = polish};
