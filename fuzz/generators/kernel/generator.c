#include "fuzz/generators/kernel/parts.h"

const struct dt_generator dt_kernel_generator = {
    .compose = dt_kernel_compose,
    .unfold = dt_kernel_unfold,
    .simplify = dt_kernel_simplify,
    .polish = dt_kernel_polish,
    .weight = dt_kernel_weight,
    .name_cause = dt_kernel_name_cause,
    .resembles = dt_kernel_resembles,
    .telling_weight = DT_WORKING_LINE_WEIGHT / 2, /* exposing a value adds an address */
};
