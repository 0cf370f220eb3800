/* The target `wave`: the Wave that a Python imports, driven by driver.py. */
#ifndef DT_LOWERING_WAVE_WAVE_H
#define DT_LOWERING_WAVE_WAVE_H

#include "lowering/target.h"

enum dt_opening dt_wave_open(const struct dt_target_options *options, struct dt_target **target,
                             struct dt_error *error);

#endif
