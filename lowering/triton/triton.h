/* The target `triton`: the Triton that a Python imports, driven by driver.py. */
#ifndef DT_LOWERING_TRITON_TRITON_H
#define DT_LOWERING_TRITON_TRITON_H

#include "lowering/target.h"

enum dt_opening dt_triton_open(const struct dt_target_options *options, struct dt_target **target,
                               struct dt_error *error);

#endif
