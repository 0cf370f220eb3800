#include "fuzz/generators/function/parts.h"

const struct dt_generator dt_function_generator = {
    .compose = dt_function_compose,
    .unfold = dt_function_unfold,
    .simplify = dt_function_simplify,
    .polish = dt_function_polish,
    .weight = dt_function_weight,
    .name_cause = dt_function_name_cause,
    .resembles = dt_function_resembles,
};
